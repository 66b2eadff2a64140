/* Reading the table out of an MLton executable, which is never run. */
#include "formats/mlton/mlton.h"

#include <inttypes.h>

#include "formats/mlton/arrays.h"

#define SAVE_THE_TABLE                                                                             \
    "Save its table with 'PROGRAM @MLton show-sources > sources.txt', and pass that in its place"

typedef struct {
    cg_reading *reading;
    const char *path;
    cg_image image;
    cg_mlton_arrays arrays;
    cg_mlton_signature run; /* all 0 without one */
} extraction;

static bool refuse(const extraction *work, const char *reason)
{
    return cg_fail(work->reading->err, work->path, 0, "%s", reason);
}

static bool open_image(extraction *work, cg_span file)
{
    if (cg_span_starts(file, "#!"))
        return refuse(work, "expected an MLton executable, found a script. " SAVE_THE_TABLE);
    if (!cg_span_starts(file, ELFMAG))
        return refuse(work, "expected an ELF executable, found one for macOS or Windows. If MLton "
                            "built it, run it there. " SAVE_THE_TABLE);
    if (!cg_image_open(&work->image, work->path, file, work->reading->err))
        return false;
    return cg_span_find(file, "@MLton") ||
           refuse(work, "this is not a profile, but a program that MLton did not build");
}

static bool find_arrays(extraction *work, bool has_symbols)
{
    const cg_input *run = work->reading->input;
    if (has_symbols ||
        (run && cg_mlton_arrays_by_content(&work->image, work->run.copies, &work->arrays)))
        return true;
    if (!run)
        return refuse(work, "this program is stripped, so its table can be found only with an "
                            "mlmon file that it wrote; give that file after the program");
    return cg_fail(work->reading->err, work->path, 0,
                   "found no table with the %" PRIu64 " copies that %.200s counts: another "
                   "program wrote that file, or this program is damaged",
                   work->run.copies, run->name);
}

/* Checks that this program wrote the mlmon file. The magic number has no symbol, so we cannot read
 * it from the program, but we can search for the file's. */
static bool check_run(extraction *work)
{
    cg_reading *reading = work->reading;
    if (!reading->input)
        return true;
    return cg_mlton_peek_signature(reading, &work->run) &&
           (cg_image_may_hold_constant(&work->image, work->run.magic) ||
            cg_fail(reading->err, reading->input->name, CG_MLTON_MAGIC_LINE,
                    "written by another program: %.200s does not hold the magic number "
                    "0x%08" PRIx32,
                    work->path, work->run.magic));
}

static bool read_table(const extraction *work)
{
    cg_buffer table = {0}, name = {0};
    cg_buffer_format(&table, "0x%08" PRIx32 "\n", work->run.magic);
    cg_mlton_arrays_print(&work->image, &work->arrays, &table);
    cg_buffer_format(&name, "the table in %s", work->path);
    cg_reading reading = *work->reading;
    reading.input = cg_input_open_bytes(name.data, cg_buffer_span(&table));
    bool ok = cg_mlton_read_table(&reading);
    ok = cg_input_check(reading.input, reading.err) && ok;
    cg_input_close(reading.input);
    cg_buffer_free(&table);
    cg_buffer_free(&name);
    return ok;
}

static bool extract(extraction *work)
{
    bool has_symbols = cg_mlton_arrays_by_symbols(&work->image, &work->arrays);
    if (!has_symbols && !cg_mlton_is_profiled(&work->image))
        return refuse(work, CG_MLTON_NOT_PROFILED);
    return check_run(work) && find_arrays(work, has_symbols) && read_table(work);
}

bool cg_mlton_read_program(cg_reading *reading, cg_span file)
{
    extraction work = {.reading = reading, .path = reading->program};
    bool ok = open_image(&work, file) && extract(&work);
    cg_image_close(&work.image);
    return ok;
}
