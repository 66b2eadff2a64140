#include "formats/perf/recording.h"

#include <sys/stat.h>
#include <unistd.h>

#include "formats/perf/data/read.h"
#include "formats/perf/script.h"

#define WITHOUT_PERF                                                                               \
    "only perf can decode this recording; install perf, or run 'perf script > run.perf' where it " \
    "was made "                                                                                    \
    "and pass run.perf"

/* perf runs without the user's settings, which can reverse or truncate stacks, and without
 * debuginfod, which would use the network. */
static const char *const plain_environment[] = {"PERF_CONFIG=/dev/null", "DEBUGINFOD_URLS=", NULL};

typedef struct {
    cg_reading *reading;
    cg_buffer path, cache, complaints, build_ids;
} recording;

/* perf record --threads writes a folder, whose file `data` has only the header. If that file was
 * named, perf is given the folder. */
static void choose_path(recording *run)
{
    cg_buffer *path = &run->path;
    cg_path_add_as_operand(path, run->reading->input->name);
    size_t whole = path->length;
    if (!cg_span_ends(cg_buffer_span(path), "/data"))
        return;
    cg_buffer_add_text(path, ".0");
    cg_buffer_truncate(path, access(path->data, F_OK) == 0 ? whole - strlen("data") : whole);
}

static bool may_have_settings(const char *home)
{
    cg_buffer path = {0};
    cg_buffer_format(&path, "%s/.perfconfig", home);
    bool exists = getenv("PERF_CONFIG") || access(path.data, F_OK) == 0 ||
                  access("/etc/perfconfig", F_OK) == 0;
    cg_buffer_free(&path);
    return exists;
}

/* Finds the folder where perf keeps its copies of the objects. This is the only setting of the
 * user's that we keep. */
static void find_cache(recording *run)
{
    cg_job job = {.name = "perf config",
                  .argv = (const char *const[]){"perf", "config", "buildid.dir", NULL}};
    cg_error ignored; /* perf need not be installed */
    const char *home = getenv("HOME");
    if (!home)
        home = ".";
    cg_input *answer =
        may_have_settings(home)
            ? cg_input_open_job(job.name, &job, run->reading->options->host, &ignored)
            : NULL;
    cg_span setting;
    if (answer && cg_input_line(answer, &setting) && cg_span_take(&setting, "buildid.dir="))
        cg_buffer_add(&run->cache, setting);
    else
        cg_buffer_format(&run->cache, "%s/.debug", home);
    cg_input_close(answer);
}

/* A failure is harmless: objects are then checked by their symbols and times, as for a text. */
static void list_build_ids(recording *run)
{
    const char *const argv[] = {
        "perf", "--buildid-dir", run->cache.data, "buildid-list", "-i", run->path.data, NULL};
    cg_job job = {.name = "perf buildid-list", .argv = argv, .environment = plain_environment};
    cg_error ignored;
    cg_host_run(run->reading->options->host, &job, &run->build_ids, &ignored);
}

static bool read_output(cg_reading *reading)
{
    return cg_perf_script_read(reading->context);
}

static bool run_script(recording *run, cg_perf_script *script)
{
    /* A sample has at most 64 KiB, and so fewer frames than this. Tracepoints have their periods
     * and frames only on request. */
    const char *const argv[] = {"perf",
                                "--buildid-dir",
                                run->cache.data,
                                "script",
                                "--max-stack=8192",
                                "--fields=+pid,+period,+ip,+sym,+symoff,+dso",
                                "--show-lost-events",
                                "--show-task-events",
                                "--show-switch-events",
                                "-i",
                                run->path.data,
                                NULL};
    cg_job job = {.name = "perf script",
                  .argv = argv,
                  .environment = plain_environment,
                  .complaints = &run->complaints,
                  .if_missing = WITHOUT_PERF};
    run->reading->context = script;
    if (cg_reading_through_job(run->reading, &job, read_output))
        return true;
    if (cg_span_find(cg_buffer_span(&run->complaints), "not owned by current user or root"))
        cg_error_set(run->reading->err, run->reading->input->name, 0,
                     "perf reads only recordings that are yours or root's; if you trust this one, "
                     "pass a copy of it");
    return false;
}

static uint64_t little_endian_at(cg_span bytes, size_t at)
{
    uint64_t value = 0;
    for (size_t i = sizeof value; i-- > 0;)
        value = value << 8 | (unsigned char)bytes.data[at + i];
    return value;
}

/* perf writes the size of the data into the header when it finishes, so a size of 0, or one past
 * the end of the file, means a cut recording. A piped recording has a short header without that
 * size. */
static bool is_cut(const recording *run)
{
    enum { HEADER_SIZE_AT = 8, DATA_START_AT = 40, DATA_SIZE_AT = 48, HEADER_BYTES = 104 };
    cg_input *input = run->reading->input;
    cg_span head = cg_input_head(input);
    if (head.length < HEADER_BYTES || little_endian_at(head, HEADER_SIZE_AT) != HEADER_BYTES)
        return false;
    uint64_t size = little_endian_at(head, DATA_SIZE_AT);
    struct stat status;
    return !size || (stat(input->name, &status) == 0 && S_ISREG(status.st_mode) &&
                     cg_cost_saturating_add(little_endian_at(head, DATA_START_AT), size) >
                         (uint64_t)status.st_size);
}

static void pass_on_messages(const recording *run, cg_perf_script *script)
{
    cg_span first = {0};
    size_t count = 0;
    for (cg_span rest = cg_buffer_span(&run->complaints); rest.length;) {
        cg_span line = cg_span_trim(cg_span_take_line(&rest));
        if (line.length && !cg_span_is(line, "Warning:") &&
            !cg_perf_script_read_message(script, line) && !count++)
            first = line;
    }
    int length = (int)CG_MIN(first.length, 300);
    if (count == 1)
        cg_reading_warn(run->reading, 0, "perf script says: %.*s", length, first.data);
    else if (count)
        cg_reading_warn(run->reading, 0, "perf script says, in the first of %zu lines: %.*s", count,
                        length, first.data);
}

static bool read_through_perf(recording *run, cg_perf_script *script)
{
    if (!run->reading->input->is_plain_file)
        return cg_fail(run->reading->err, run->reading->input->name, 0,
                       "only perf can decode this recording, and only as a plain file; save "
                       "it uncompressed, or pass the output of 'perf script'");
    choose_path(run);
    bool is_whole = !is_cut(run);
    if (!run_script(run, script)) {
        if (!is_whole)
            cg_error_prefix(run->reading->err, "the recording is cut short");
        return false;
    }
    if (!is_whole)
        cg_reading_warn_cut(run->reading, 0, CG_PERF_CUT_SHORT);
    pass_on_messages(run, script);
    if (run->reading->options->want_files)
        list_build_ids(run);
    return cg_perf_script_finish(
        script, (cg_perf_builds){cg_buffer_span(&run->build_ids), cg_buffer_span(&run->cache)});
}

bool cg_perf_read_recording(cg_reading *reading)
{
    recording run = {.reading = reading};
    find_cache(&run);
    cg_perf_data_result result = cg_perf_data_read(reading, cg_buffer_span(&run.cache));
    bool ok = result == CG_PERF_DATA_READ;
    if (result == CG_PERF_DATA_UNSUPPORTED) {
        cg_perf_script *script = cg_perf_script_new(reading);
        ok = read_through_perf(&run, script);
        cg_perf_script_free(script);
    }
    cg_buffer_free(&run.path);
    cg_buffer_free(&run.cache);
    cg_buffer_free(&run.complaints);
    cg_buffer_free(&run.build_ids);
    return ok;
}
