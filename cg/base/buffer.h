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

/* What is added must not lie in the buffer itself. */
void cg_buffer_add(cg_buffer *buffer, cg_span bytes);
void cg_buffer_add_text(cg_buffer *buffer, const char *text);
void cg_buffer_add_char(cg_buffer *buffer, char c);
void cg_buffer_format(cg_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void cg_buffer_vformat(cg_buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Both are borrowed until the buffer next changes. The text is never NULL. */
const char *cg_buffer_text(const cg_buffer *buffer);
cg_span cg_buffer_span(const cg_buffer *buffer);

#endif
