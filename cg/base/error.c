#include "cg/base/error.h"

#include <inttypes.h>
#include <stdio.h>

#include "cg/base/buffer.h"

enum { MAX_WARNINGS = 100 };

static void set_message(cg_error *err, cg_buffer *text)
{
    snprintf(err->message, sizeof err->message, "%s", cg_buffer_text(text));
    cg_buffer_free(text);
}

void cg_error_vset(cg_error *err, const char *path, uint64_t line, const char *format,
                   va_list arguments)
{
    cg_buffer text = {0};
    if (path && line)
        cg_buffer_format(&text, "%.400s:%" PRIu64 ": ", path, line);
    else if (path)
        cg_buffer_format(&text, "%.400s: ", path);
    cg_buffer_vformat(&text, format, arguments);
    *err = (cg_error){0};
    set_message(err, &text);
}

void cg_error_set(cg_error *err, const char *path, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cg_error_vset(err, path, line, format, arguments);
    va_end(arguments);
}

void cg_error_set_usage(cg_error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cg_error_vset(err, NULL, 0, format, arguments);
    va_end(arguments);
    err->usage = true;
}

void cg_error_point_at(cg_error *err, const char *text, size_t offset)
{
    enum { CONTEXT_BYTES = 60 };
    size_t start = offset;
    while (start && text[start - 1] != '\n' && offset - start < CONTEXT_BYTES)
        start--;
    size_t end = offset + CG_MIN(strcspn(text + offset, "\r\n"), CONTEXT_BYTES);
    snprintf(err->excerpt, sizeof err->excerpt, "%.*s", (int)(end - start), text + start);
    for (char *tab; (tab = strchr(err->excerpt, '\t'));)
        *tab = ' ';
    err->caret = offset - start;
}

void cg_error_prefix(cg_error *err, const char *prefix)
{
    cg_buffer text = {0};
    cg_buffer_format(&text, "%.400s: %s", prefix, err->message);
    set_message(err, &text);
}

void cg_notes_add(cg_notes *notes, bool warning, const char *format, ...)
{
    cg_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    if (warning && notes->count >= MAX_WARNINGS)
        cg_buffer_add_text(&text, "further warnings are not shown");
    else
        cg_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->items[i].text, text.data) == 0) {
            cg_buffer_free(&text);
            return;
        }
    }
    CG_PUSH(*notes, (cg_remark){warning, text.data});
}

void cg_notes_free(cg_notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i].text);
    free(notes->items);
    *notes = (cg_notes){0};
}
