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

static bool load_part(cg_profile **profile, cg_span bytes, const cg_load_options *options)
{
    cg_notes notes = {0};
    cg_error err = {0};
    cg_input *input = cg_input_open_bytes("fuzz", bytes);
    bool ok = cg_load_input(profile, input, options, &notes, &err);
    cg_input_close(input);
    cg_notes_free(&notes);
    if (ok)
        return true;
    if (!err.message[0])
        abort(); /* every refusal says why */
    cg_profile_free(*profile);
    *profile = NULL;
    return false;
}

static cg_profile *load_program(cg_span program_bytes, cg_span run_bytes,
                                const cg_load_options *options)
{
    cg_notes notes = {0};
    cg_error err = {0};
    cg_input *program = cg_input_open_bytes("a.out", program_bytes);
    cg_input *run = cg_input_open_bytes("fuzz", run_bytes);
    cg_profile *profile = cg_load_program(program, run, options, &notes, &err);
    cg_input_close(program);
    cg_input_close(run);
    cg_notes_free(&notes);
    if (!profile && !err.message[0])
        abort();
    return profile;
}

void fuzz_load(cg_profile **profile, cg_span bytes, const cg_load_options *options)
{
    const char *counters = cg_span_find(bytes, "MLton prof");
    bool is_program = cg_span_starts(bytes, "\177ELF");
    if (!counters || !(is_program || cg_span_starts(bytes, "0x"))) {
        load_part(profile, bytes, options);
        return;
    }
    cg_span table = cg_span_between(bytes.data, counters);
    cg_span run = cg_span_between(counters, cg_span_end(bytes));
    if (is_program && !*profile)
        *profile = load_program(table, run, options);
    else if (*profile || load_part(profile, table, options))
        load_part(profile, run, options);
}
