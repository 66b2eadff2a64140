#include "tests/fuzz/fuzz.h"

#include "cli/os/child.h"

static cg_child *refuse_job(const cg_job *job, cg_error *err)
{
    cg_error_set(err, NULL, 0, "%s is not run while fuzzing", job->name);
    return NULL;
}

static cg_child *start_layout(const cg_job *job, cg_error *err)
{
    return job->argv ? refuse_job(job, err) : cg_real_host.start(job, err);
}

static size_t read_child(cg_child *child, char *into, size_t size)
{
    return cg_real_host.read(child, into, size);
}

static bool finish_child(cg_child *child, cg_error *err)
{
    return cg_real_host.finish(child, err);
}

static void ignore_progress(const char *activity, uint64_t done, uint64_t whole)
{
    (void)activity, (void)done, (void)whole;
}

static bool refuse_to_store(cg_span bytes, uint64_t *place)
{
    (void)bytes;
    *place = 0;
    return false;
}

const cg_host fuzz_host = {refuse_job,      read_child,      finish_child,
                           ignore_progress, refuse_to_store, NULL};
const cg_host fuzz_host_with_layout = {start_layout,    read_child,      finish_child,
                                       ignore_progress, refuse_to_store, NULL};

cg_profile *fuzz_load(cg_span bytes, bool twice, const cg_load_options *options)
{
    cg_span files[3];
    size_t count = 0;
    const char *counters = cg_span_find(bytes, "MLton prof");
    if (counters && (cg_span_starts(bytes, "\177ELF") || cg_span_starts(bytes, "0x"))) {
        files[count++] = cg_span_between(bytes.data, counters);
        bytes = cg_span_between(counters, cg_span_end(bytes));
    }
    files[count++] = bytes;
    if (twice)
        files[count++] = bytes;
    cg_notes notes = {0};
    cg_error err = {0};
    cg_profile *profile = cg_load_bytes(files, count, options, &notes, &err);
    cg_notes_free(&notes);
    if (!profile && !err.message[0])
        abort(); /* every refusal says why */
    return profile;
}
