/* Getting the table out of an MLton executable. Any other program would really run, with all its
 * effects, so one is started only if it holds the MLton runtime's keyword, and never where it could
 * overwrite the user's mlmon.out. */
#include "formats/mlton/mlton.h"

#include <errno.h>
#include <unistd.h>

#define KEYWORD "@MLton"
enum { TIME_LIMIT_SECONDS = 10, MAX_TABLE_BYTES = 64 << 20 };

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

/* Takes all of its output before any is parsed, so that a flood is cut off at a known size. */
static bool run_program(const cg_host *host, const char *path, cg_buffer *table, cg_error *err)
{
    const char *argv[] = {path, KEYWORD, "show-sources", NULL};
    cg_job job = {.name = "its run with @MLton show-sources",
                  .argv = argv,
                  .wall_seconds = TIME_LIMIT_SECONDS,
                  .in_empty_folder = true};
    cg_child *child = host->start(&job, err);
    if (!child)
        return false;
    char block[16384];
    size_t got;
    while (table->length <= MAX_TABLE_BYTES && (got = host->read(child, block, sizeof block)))
        cg_buffer_add(table, (cg_span){block, got});
    bool ok = host->finish(child, err);
    if (table->length > MAX_TABLE_BYTES)
        return cg_fail(err, NULL, 0, "%s printed more than the limit of 64 MiB", job.name);
    return ok;
}

static bool read_table(cg_reading *reading, cg_span table)
{
    cg_input *program = reading->input;
    reading->input = cg_input_open_bytes(program->name, table);
    bool ok = cg_mlton_read_table(reading);
    ok = cg_input_check(reading->input, reading->err) && ok;
    cg_input_close(reading->input);
    reading->input = program;
    return ok;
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
    if (access(input->name, X_OK) != 0)
        return refuse(reading, "this program lacks the permission to execute");
    char *path = realpath(input->name, NULL);
    if (!path)
        return cg_reading_fail(reading, "cannot find it: %s", strerror(errno));
    cg_buffer table = {0};
    bool ok = run_program(reading->options->host, path, &table, reading->err);
    if (!ok)
        cg_error_prefix(reading->err, input->name);
    ok = ok && read_table(reading, cg_buffer_span(&table));
    cg_buffer_free(&table);
    free(path);
    return ok;
}
