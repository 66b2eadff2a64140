#include "formats/load.h"

#include "cg/base/text.h"
#include "cg/profile/merge.h"
#include "cg/profile/remap.h"
#include "cg/profile/units.h"
#include "formats/near_miss.h"
#include "formats/registry.h"

typedef struct {
    const cg_load_options *options;
    cg_notes *notes;
    cg_error *err;
    cg_profile *profile; /* the sum so far; with `runs`, only a program that holds the functions */
    const char *program; /* the path of the program that came first, if one did */
    const cg_format *program_format; /* if that holds the functions */
    cg_span program_bytes;
    bool is_spoilt; /* a failure has changed the sum, so it cannot be tolerated */
    cg_runs *runs;  /* takes each run, unless they are added up */
    uint8_t side;
    const cg_profile *first_run;
    cg_objects objects;
} loading;

static cg_reading start_reading(loading *work, cg_input *input, cg_profile *profile)
{
    return (cg_reading){.options = &work->options->read,
                        .input = input,
                        .profile = profile,
                        .program = work->program,
                        .objects = &work->objects,
                        .notes = work->notes,
                        .err = work->err,
                        .is_first_input = !work->profile && !work->first_run,
                        .has_chosen_metric = work->options->metric != NULL};
}

static bool is_executable(cg_span head)
{
    static const char *const magics[] = {
        "\177ELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90", "#!/", "#! /"};
    for (size_t i = 0; i < CG_COUNT(magics); i++) {
        if (cg_span_starts(head, magics[i]))
            return true;
    }
    return false;
}

static void explain_unknown(cg_input *input, cg_span head, cg_error *err)
{
    const char *known = !cg_span_trim(head).length ? "the input is empty"
                        : is_executable(head)      ? "this is a program, which can only come first"
                                                   : cg_near_miss(head);
    cg_buffer names = {0};
    for (size_t i = 0; cg_format_at(i); i++)
        cg_buffer_format(&names, "%s%s", i ? ", " : "", cg_format_at(i)->name);
    if (known)
        cg_error_set(err, input->name, 0, "%s", known);
    else
        cg_error_set(err, input->name, 0,
                     "not a profile in a known format (%s); -format NAME skips detection and says "
                     "what is wrong",
                     names.data);
    cg_buffer_free(&names);
}

static const cg_format *choose_format(const loading *work, cg_input *input)
{
    cg_span head = cg_input_head(input);
    const cg_format *format = work->options->format;
    if (!format || !cg_span_trim(head).length)
        format = cg_format_detect(head);
    if (!format && cg_input_check(input, work->err))
        explain_unknown(input, head, work->err);
    return format;
}

/* A fault of the input explains any complaint of the reader, and so replaces it. */
static bool conclude(cg_reading *reading, const cg_format *format, bool was_read)
{
    cg_input *input = reading->input;
    /* A reader may stop before the end, where the checksum of compressed data is. */
    for (cg_span rest; was_read && !input->is_plain_file && cg_input_chunk(input, &rest);)
        continue;
    if (was_read && format->is_log && input->fault.cut_off) {
        cg_reading_warn_cut(reading, 0, "%s; what is whole was kept", input->fault.message);
        return true;
    }
    return cg_input_check(input, reading->err) && was_read;
}

static cg_id metric_called(const cg_profile *profile, const char *name)
{
    cg_id found = cg_profile_find_metric(profile, name);
    for (cg_id id = 0; found == CG_NONE && id < profile->metrics.count; id++) {
        if (cg_text_compare(profile->metrics.items[id].alias, name) == 0)
            found = id;
    }
    return found;
}

static bool choose_metric(const loading *work, cg_profile *profile)
{
    const char *name = work->options->metric;
    cg_id found = name ? metric_called(profile, name) : profile->default_metric;
    if (found != CG_NONE && !profile->metrics.items[found].hidden) {
        profile->default_metric = found;
        return true;
    }
    cg_choices choices = {.nearest.word = cg_span_of(name)};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        if (!profile->metrics.items[i].hidden)
            cg_choices_offer(&choices, profile->metrics.items[i].name);
    }
    return cg_fail_usage(work->err, "%s", cg_choices_explain(&choices, "metric").text);
}

/* A sum takes the finer unit. The runs of a comparison are put away one by one, so they take that
 * of the first. */
static bool reconcile_units(loading *work, cg_profile *run)
{
    bool fits = true;
    if (work->runs && work->runs->each.count) {
        fits = cg_profile_adopt_units(run, work->runs->each.items[0].profile, CG_ANY_UNIT);
    } else if (!work->runs && work->profile) {
        work->is_spoilt = !cg_profile_adopt_units(work->profile, run, CG_FINER_UNIT);
        fits = !work->is_spoilt && cg_profile_adopt_units(run, work->profile, CG_FINER_UNIT);
    }
    return fits || cg_fail(work->err, NULL, 0, CG_COST_OVERFLOW);
}

static cg_profile *completed(const loading *work, cg_profile *profile)
{
    const cg_format *format = cg_format_named(profile->format);
    if (work->options->infer_calls && format && format->infer_calls)
        format->infer_calls(profile);
    return profile;
}

/* Takes over the run. */
static bool add_run(loading *work, cg_profile *run, const char *name)
{
    const cg_profile *earlier = work->runs ? work->first_run : work->profile;
    bool ok = choose_metric(work, run) && reconcile_units(work, run) &&
              (!earlier || cg_profiles_agree(earlier, run, work->err));
    if (ok && work->runs) {
        cg_runs_add(work->runs, completed(work, run), work->side);
        work->first_run = earlier ? earlier : run;
        return true;
    }
    if (ok && !earlier) {
        work->profile = run;
        return true;
    }
    if (ok && !cg_profile_merge(work->profile, run)) {
        ok = cg_fail(work->err, NULL, 0, CG_COST_OVERFLOW);
        work->is_spoilt = true;
    }
    if (!ok && earlier) {
        work->err->usage = false;
        cg_error_prefix(work->err, "cannot be added to the inputs before it");
        cg_error_prefix(work->err, name);
    }
    cg_profile_free(run);
    return ok;
}

static cg_profile *new_profile(const cg_format *format)
{
    cg_profile *profile = cg_profile_new(format->name, format->family);
    profile->traits = format->traits;
    return profile;
}

/* A span of time that cannot be applied must not pass for one that was. */
static bool check_time_span(cg_reading *reading)
{
    if (!reading->options->until_ns)
        return true;
    if (!reading->has_times)
        return cg_fail_usage(reading->err, "-time: %.200s does not say when its samples were taken",
                             reading->input->name);
    if (reading->latest_ns < reading->options->from_ns)
        cg_reading_warn(reading, 0, "-time starts after the last sample, which is at %.3f s",
                        (double)reading->latest_ns / 1e9);
    return true;
}

static bool read_as(cg_reading *reading, const cg_format *format, bool was_detected)
{
    /* What has no signature can be mistaken for something else, which then explains a failure. */
    const char *lookalike = was_detected && cg_format_is_last_resort(format)
                                ? cg_near_miss(cg_input_head(reading->input))
                                : NULL;
    bool was_read = format->read(reading);
    if (lookalike && (!was_read || reading->strays.count))
        was_read = cg_fail(reading->err, reading->input->name, 0, "%s", lookalike);
    return conclude(reading, format, was_read) && check_time_span(reading);
}

static bool read_profile(loading *work, cg_input *input)
{
    const cg_format *format = choose_format(work, input);
    if (!format)
        return false;
    cg_profile *run = new_profile(format);
    cg_reading reading = start_reading(work, input, run);
    if (!read_as(&reading, format, !work->options->format)) {
        cg_profile_free(run);
        return false;
    }
    if (format->program.read_run && !work->profile && !work->first_run) {
        work->profile = run; /* a program's table, which says nothing of a metric yet */
        return true;
    }
    return add_run(work, run, input->name);
}

static bool add_profile_or_run(loading *work, cg_input *input)
{
    const cg_format *format = work->profile ? cg_format_named(work->profile->format) : NULL;
    if (!format || !format->program.read_run)
        return read_profile(work, input);
    cg_profile *run = work->runs ? cg_remapped(work->profile, (cg_remap_plan){0}) : work->profile;
    cg_reading reading = start_reading(work, input, run);
    if (format->program.read_run(&reading))
        return !work->runs || add_run(work, run, input->name);
    cg_input_check(input, work->err);
    cg_profile_free(work->runs ? run : NULL);
    return false;
}

/* `run` may be NULL. The functions that were read with the help of a bad run are not kept. */
static bool read_program_with(loading *work, cg_input *run)
{
    work->profile = new_profile(work->program_format);
    cg_reading reading = start_reading(work, run, work->profile);
    if (work->program_format->program.read_program(&reading, work->program_bytes) &&
        (!run || add_profile_or_run(work, run)))
        return true;
    cg_profile_free(work->profile);
    work->profile = NULL;
    return false;
}

static bool add_input(loading *work, cg_input *input)
{
    if (work->program_format && !work->profile)
        return read_program_with(work, input);
    return add_profile_or_run(work, input);
}

bool cg_load_input(cg_profile **profile, cg_input *input, const cg_load_options *options,
                   cg_notes *notes, cg_error *err)
{
    loading work = {options, notes, err, .profile = *profile};
    bool ok = add_input(&work, input);
    *profile = work.profile;
    cg_objects_free(&work.objects);
    return ok;
}

/* What follows a program tells whose it is. Failing that, it may hold functions of its own. */
static const cg_format *format_of_program(cg_input *next)
{
    const cg_format *format, *self_describing = NULL;
    for (size_t i = 0; (format = cg_format_at(i)); i++) {
        if (next && format->program.is_needed_by &&
            format->program.is_needed_by(cg_input_head(next)))
            return format;
        self_describing = format->program.read_program ? format : self_describing;
    }
    format = next ? cg_format_detect(cg_input_head(next)) : NULL;
    return format && !cg_format_is_last_resort(format) ? format : self_describing;
}

/* The program must stay open while its runs are added. */
static bool add_program(loading *work, cg_input *program, cg_input *next)
{
    const cg_format *format =
        work->options->format ? work->options->format : format_of_program(next);
    work->program = program->name;
    if (format->program.read_program) {
        work->program_format = format;
        cg_reading reading = start_reading(work, program, NULL);
        cg_input_whole(program, &work->program_bytes);
        return cg_input_check(program, work->err) && check_time_span(&reading);
    }
    if (!next)
        return cg_fail(work->err, program->name, 0, "this is a program, not a profile");
    return work->options->format ||
           (format->program.is_needed_by && format->program.is_needed_by(cg_input_head(next))) ||
           cg_fail(work->err, program->name, 0,
                   "this is a program, and a %s profile needs none; give %.200s alone",
                   format->name, next->name);
}

cg_profile *cg_load_program(cg_input *program, cg_input *run, const cg_load_options *options,
                            cg_notes *notes, cg_error *err)
{
    loading work = {options, notes, .err = err};
    if (add_program(&work, program, run) && add_input(&work, run))
        return completed(&work, work.profile);
    cg_profile_free(work.profile);
    return NULL;
}

static bool tolerate(loading *work, size_t *skipped)
{
    if (!work->options->tolerant || work->is_spoilt || work->err->usage)
        return false;
    cg_warn(work->notes, "skipped %s", work->err->message);
    ++*skipped;
    return true;
}

/* Adds the inputs from `start` on, and closes the first of them, which is `opened` unless that
 * failed. */
static bool add_inputs(loading *work, cg_input *opened, const char *const *paths, size_t start,
                       size_t count)
{
    const cg_host *host = work->options->read.host;
    size_t skipped = 0;
    for (size_t i = start; i < count; i++) {
        cg_input *input = i == start ? opened : cg_input_open(paths[i], host, work->err);
        bool ok = input && add_input(work, input);
        cg_input_close(input);
        if (!ok && !tolerate(work, &skipped))
            return false;
        if (count > 1)
            host->progress("merging", i + 1, count);
    }
    if (!work->first_run && (!work->profile || (skipped && !work->profile->runs)))
        return cg_fail(work->err, NULL, 0, "every input was rejected");
    return work->first_run || choose_metric(work, work->profile);
}

static bool add_program_and_inputs(loading *work, cg_input *program, const char *const *paths,
                                   size_t count)
{
    if (count == 1)
        return add_program(work, program, NULL) && read_program_with(work, NULL) &&
               choose_metric(work, work->profile);
    cg_input *next = cg_input_open(paths[1], work->options->read.host, work->err);
    if ((next || work->options->tolerant) && add_program(work, program, next))
        return add_inputs(work, next, paths, 1, count);
    cg_input_close(next);
    return false;
}

static bool add_all(loading *work, const char *const *paths, size_t count)
{
    cg_input *first = cg_input_open(paths[0], work->options->read.host, work->err);
    if (!first || !is_executable(cg_input_head(first)))
        return add_inputs(work, first, paths, 0, count);
    bool ok = add_program_and_inputs(work, first, paths, count);
    cg_input_close(first);
    return ok;
}

bool cg_load_side(cg_runs *runs, uint8_t side, const char *const *paths, size_t count,
                  const cg_load_options *options, cg_notes *notes, cg_error *err)
{
    loading work = {options, notes, err, .runs = runs, .side = side};
    bool ok = add_all(&work, paths, count);
    cg_objects_free(&work.objects);
    if (ok && !work.first_run)
        cg_runs_add(runs, completed(&work, work.profile), side); /* a program without runs */
    else
        cg_profile_free(work.profile);
    return ok;
}

cg_profile *cg_load(const char *const *paths, size_t count, const cg_load_options *options,
                    cg_notes *notes, cg_error *err)
{
    loading work = {options, notes, .err = err};
    bool ok = add_all(&work, paths, count);
    cg_objects_free(&work.objects);
    if (ok)
        return completed(&work, work.profile);
    cg_profile_free(work.profile);
    return NULL;
}
