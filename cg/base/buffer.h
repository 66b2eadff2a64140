/* cg/base/buffer.h: text under construction. */
#ifndef CG_BUFFER_H
#define CG_BUFFER_H

#include <stdarg.h>

#include "cg/base/span.h"

/* Start from all zeros; release with cg_buffer_free, which leaves it ready for reuse. */
typedef struct {
    char *data; /* NULL until something is added; then always terminated */
    size_t length, capacity;
} cg_buffer;

void cg_buffer_free(cg_buffer *buffer);

/* Keeps the first `length` bytes, and the allocation. */
void cg_buffer_truncate(cg_buffer *buffer, size_t length);

/* Makes room for `extra` more bytes. Only cg_buffer_extend should call it. */
void cg_buffer_grow(cg_buffer *buffer, size_t extra);

/* Lengthens the text by `extra` bytes and returns where they go. */
static inline char *cg_buffer_extend(cg_buffer *buffer, size_t extra)
{
    if (!buffer->data || buffer->length + extra >= buffer->capacity)
        cg_buffer_grow(buffer, extra);
    char *room = buffer->data + buffer->length;
    buffer->length += extra;
    room[extra] = '\0';
    return room;
}

/* The bytes to add must not point into the buffer itself, which may move. These functions are
 * inline so that the compiler knows the length of a literal. */
static inline void cg_buffer_add(cg_buffer *buffer, cg_span bytes)
{
    char *room = cg_buffer_extend(buffer, bytes.length);
    if (bytes.data)
        memcpy(room, bytes.data, bytes.length);
}

static inline void cg_buffer_add_text(cg_buffer *buffer, const char *text)
{
    cg_buffer_add(buffer, cg_span_of(text));
}

static inline void cg_buffer_add_char(cg_buffer *buffer, char c)
{
    *cg_buffer_extend(buffer, 1) = c;
}

void cg_buffer_format(cg_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void cg_buffer_vformat(cg_buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Both are borrowed until the buffer next changes. The text is never NULL. */
const char *cg_buffer_text(const cg_buffer *buffer);
cg_span cg_buffer_span(const cg_buffer *buffer);

#endif
