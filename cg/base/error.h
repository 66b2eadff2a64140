/* cg/base/error.h: failures and remarks as values. Only cli/ prints them. */
#ifndef CG_ERROR_H
#define CG_ERROR_H

#include <stdarg.h>

#include "cg/base/memory.h"

/* Messages may quote input as it is: they are made safe for the terminal when printed. */
typedef struct {
    bool usage;          /* the command line is to blame: exit status 2 rather than 1 */
    bool is_broken_pipe; /* the reader of an output has gone, which is no news to the user */
    char message[1024];  /* with its place, as in "run.perf:812: expected a period, found 'x'" */
    char excerpt[160];   /* if not empty, shown below the message with a caret... */
    size_t caret;        /* ...under this byte of it */
} cg_error;

/* `path` may be NULL, and `line` 0, when no file or no line is to blame. */
void cg_error_set(cg_error *err, const char *path, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void cg_error_vset(cg_error *err, const char *path, uint64_t line, const char *format,
                   va_list arguments) __attribute__((format(printf, 4, 0)));
void cg_error_set_usage(cg_error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the excerpt to the line of `text` around this byte, and the caret under it. */
void cg_error_point_at(cg_error *err, const char *text, size_t offset);

/* Puts "prefix: " before the message. */
void cg_error_prefix(cg_error *err, const char *prefix);

static inline bool cg_false(void)
{
    return false;
}

/* These fill *err and yield false, so that a step can end with
 *     return cg_fail(err, path, line, "expected a count, found '%s'", word);
 * They are macros so that static analysis sees the result. */
#define cg_fail(...) (cg_error_set(__VA_ARGS__), cg_false())
#define cg_fail_usage(...) (cg_error_set_usage(__VA_ARGS__), cg_false())

typedef struct {
    bool warning; /* -quiet shows only warnings */
    char *text;
} cg_remark;

/* Notes and warnings that do not stop the run. Start from all zeros. */
typedef CG_ARRAY(cg_remark) cg_notes;

/* Adds a note unless an identical one exists. Past a limit, further warnings are dropped. */
void cg_notes_add(cg_notes *notes, bool warning, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define cg_note(notes, ...) cg_notes_add(notes, false, __VA_ARGS__)
#define cg_warn(notes, ...) cg_notes_add(notes, true, __VA_ARGS__)
void cg_notes_free(cg_notes *notes);

#endif
