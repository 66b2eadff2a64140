#include "cg/base/buffer.h"

#include <stdio.h>

#include "cg/base/memory.h"

void cg_buffer_free(cg_buffer *buffer)
{
    free(buffer->data);
    *buffer = (cg_buffer){0};
}

void cg_buffer_truncate(cg_buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

/* Lengthens the text by `extra` bytes and returns where they go. */
static char *extend(cg_buffer *buffer, size_t extra)
{
    size_t start = buffer->length;
    if (!buffer->data || start + extra >= buffer->capacity)
        buffer->data = cg_grow(buffer->data, &buffer->capacity, start + extra + 1, 1);
    buffer->length += extra;
    buffer->data[buffer->length] = '\0';
    return buffer->data + start;
}

void cg_buffer_add(cg_buffer *buffer, cg_span bytes)
{
    char *room = extend(buffer, bytes.length);
    if (bytes.length)
        memcpy(room, bytes.data, bytes.length);
}

void cg_buffer_add_text(cg_buffer *buffer, const char *text)
{
    cg_buffer_add(buffer, cg_span_of(text));
}

void cg_buffer_add_char(cg_buffer *buffer, char c)
{
    *extend(buffer, 1) = c;
}

void cg_buffer_vformat(cg_buffer *buffer, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    if (length < 0)
        cg_memory_exhausted();
    if ((size_t)length < sizeof small)
        cg_buffer_add(buffer, (cg_span){small, (size_t)length});
    else
        vsnprintf(extend(buffer, (size_t)length), (size_t)length + 1, format, again);
    va_end(again);
}

void cg_buffer_format(cg_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cg_buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *cg_buffer_text(const cg_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

cg_span cg_buffer_span(const cg_buffer *buffer)
{
    return (cg_span){cg_buffer_text(buffer), buffer->length};
}
