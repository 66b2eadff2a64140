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

void cg_buffer_grow(cg_buffer *buffer, size_t extra)
{
    buffer->data = cg_grow(buffer->data, &buffer->capacity, buffer->length + extra + 1, 1);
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
        vsnprintf(cg_buffer_extend(buffer, (size_t)length), (size_t)length + 1, format, again);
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
