/* Getting the table out of an MLton executable. Any other program would really run, with all its
 * effects, so one is started only if it holds the MLton runtime's keyword, and never where it could
 * overwrite the user's mlmon.out. */
#include "formats/mlton.h"

#include <errno.h>

#define KEYWORD "@MLton"
enum { TIME_LIMIT_SECONDS = 10 };

static bool holds_keyword(cg_input *input)
{
    size_t overlap = strlen(KEYWORD) - 1;
    cg_buffer window = {0};
    bool found = false;
    for (cg_span chunk; !found && cg_input_chunk(input, &chunk);) {
        if (window.length > overlap) {
            memmove(window.data, window.data + window.length - overlap, overlap);
            cg_buffer_truncate(&window, overlap);
        }
        cg_buffer_add(&window, chunk);
        found = cg_span_find(cg_buffer_span(&window), KEYWORD) != NULL;
    }
    cg_buffer_free(&window);
    return found;
}

static bool refuse(cg_reading *reading, const char *reason)
{
    cg_buffer command = {0};
    cg_path_add_as_operand(&command, reading->input->name);
    cg_error_set(reading->err, reading->input->name, 0,
                 "%s, so it was not run. If it can print MLton's table, save that with "
                 "'%.200s @MLton show-sources > sources.txt' and pass sources.txt in its place",
                 reason, command.data);
    cg_buffer_free(&command);
    return false;
}

bool cg_mlton_read_program(cg_reading *reading)
{
    cg_input *input = reading->input;
    if (cg_span_starts(cg_input_head(input), "#!"))
        return refuse(reading, "this is a script");
    if (!input->is_plain_file)
        return refuse(reading, "this program is compressed or piped");
    if (!holds_keyword(input))
        return cg_input_check(input, reading->err) &&
               refuse(reading, "this program was not built by MLton");
    char *path = realpath(input->name, NULL);
    if (!path)
        return cg_reading_fail(reading, "cannot find it: %s", strerror(errno));
    const char *argv[] = {path, KEYWORD, "show-sources", NULL};
    cg_job job = {.name = "its run with @MLton show-sources",
                  .argv = argv,
                  .wall_seconds = TIME_LIMIT_SECONDS,
                  .in_empty_folder = true};
    bool ok = cg_reading_through_job(reading, &job, cg_mlton_format.read);
    free(path);
    return ok;
}
