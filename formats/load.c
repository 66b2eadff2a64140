#include "formats/load.h"

#include "cg/base/text.h"
#include "cg/profile/foreign_runs.h"
#include "cg/profile/merge.h"
#include "cg/profile/redact.h"
#include "cg/profile/stripped.h"
#include "cg/profile/units.h"
#include "formats/completeness.h"
#include "formats/dump/series.h"
#include "formats/program.h"
#include "formats/read_profile.h"
#include "formats/registry.h"
#include "formats/source_map/scripts.h"

typedef struct {
    const cg_load_options *options;
    cg_notes *notes;
    cg_error *err;
    cg_runs *runs; /* receives each run; if NULL, the runs are added up in `sum` */
    cg_side side;
    CG_ARRAY(cg_id) run_names; /* of the runs of this side, in `names` */
    cg_pool names;
    cg_profile *sum;
    const cg_profile *first_run; /* NULL until a run has been accepted */
    bool is_sum_damaged;         /* a failure left the sum half changed, so it cannot be skipped */
    size_t skipped;
    cg_program program;
    cg_objects objects;
    cg_scripts scripts;
} loading;

/* ---- Adding a run to those before it */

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

static void warn_of_unused_unit(const loading *work, const cg_profile *run, const char *name)
{
    const cg_metric *metric = &run->metrics.items[run->default_metric];
    const cg_unit *unit = work->options->unit;
    if (unit && name && !work->first_run && unit != cg_unit_find(cg_span_of(metric->unit)))
        cg_warn(work->notes,
                "-unit is ignored, because %.200s says what it measures: %.80s (%.40s)", name,
                metric->name, metric->unit);
}

/* A sum takes the finer of two units. The runs of a comparison are stored as they come, so they all
 * take the unit of the first. */
static bool reconcile_units(loading *work, cg_profile *run)
{
    bool fits = true;
    if (work->runs && work->runs->each.count) {
        fits = cg_profile_adopt_units(run, work->runs->each.items[0].profile, CG_ANY_UNIT);
    } else if (!work->runs && work->sum) {
        work->is_sum_damaged = !cg_profile_adopt_units(work->sum, run, CG_FINER_UNIT);
        fits = !work->is_sum_damaged && cg_profile_adopt_units(run, work->sum, CG_FINER_UNIT);
    }
    return fits || cg_fail(work->err, NULL, 0, CG_COST_OVERFLOW);
}

static cg_profile *finished(const loading *work, cg_profile *profile)
{
    const cg_format *format = cg_format_named(profile->format);
    if (format && format->finish)
        format->finish(profile);
    if (work->options->infer_calls && format && format->infer_calls)
        format->infer_calls(profile);
    return profile;
}

/* Takes over the run. */
static bool add_run(loading *work, cg_profile *run, const char *name)
{
    const cg_profile *earlier = work->first_run;
    if (work->options->unit)
        cg_profile_state_unit(run, work->options->unit);
    bool ok = choose_metric(work, run) && reconcile_units(work, run) &&
              (!earlier || cg_profiles_agree(earlier, run, work->err));
    if (ok)
        cg_completeness_find_nameless_cost(run);
    if (ok && !work->options->read.raw_names)
        cg_profile_redact(run);
    if (ok && !work->options->read.raw_names && work->runs && !work->options->is_one_build)
        cg_profile_join_stripped(run);
    if (ok)
        warn_of_unused_unit(work, run, name);
    if (ok && !earlier)
        work->first_run = run;
    if (ok && work->runs) {
        cg_runs_add(work->runs, finished(work, run), work->side);
        CG_PUSH(work->run_names, cg_pool_add(&work->names, cg_span_of(name)));
        return true;
    }
    if (ok && !earlier) {
        work->sum = run;
        return true;
    }
    if (ok && !cg_profile_merge(work->sum, run)) {
        ok = cg_fail(work->err, NULL, 0, CG_COST_OVERFLOW);
        work->is_sum_damaged = true;
    }
    if (!ok && earlier) {
        work->err->usage = false;
        cg_error_prefix(work->err, "cannot be added to the inputs before it");
        cg_error_prefix(work->err, name);
    }
    cg_profile_free(run);
    return ok;
}

/* ---- The loop over the inputs */

static loading start_loading(const cg_load_options *options, cg_runs *runs, cg_notes *notes,
                             cg_error *err)
{
    return (loading){
        options,
        notes,
        err,
        runs,
        .objects.symbol_paths = options->symbol_paths,
        .scripts.options = options->source_maps,
        .program = {.named_format = options->format, .keeps_runs_apart = runs != NULL}};
}

static cg_reading start_reading(loading *work, cg_input *input)
{
    return (cg_reading){.options = &work->options->read,
                        .input = input,

                        .objects = &work->objects,
                        .scripts = work->options->source_maps.is_enabled ? &work->scripts : NULL,
                        .notes = work->notes,
                        .err = work->err,
                        .is_first_input = !work->first_run,
                        .has_chosen_metric = work->options->metric != NULL};
}

static bool read_input(loading *work, cg_input *input)
{
    cg_reading reading = start_reading(work, input);
    cg_profile *run;
    if (cg_program_is_given(&work->program))
        return cg_program_read_run(&work->program, &reading, &run) &&
               (!run || add_run(work, run, input->name));
    run = cg_read_profile(&reading, work->options->format);
    if (run && !work->first_run && cg_program_take_table(&work->program, run))
        return true;
    return run && add_run(work, run, input->name);
}

/* Takes over the input, which is NULL if it could not be opened. */
static bool add_input(loading *work, cg_input *input, bool is_first)
{
    if (input && is_first && cg_program_take_executable(&work->program, input))
        return true;
    bool ok = input && read_input(work, input);
    cg_input_close(input);
    if (ok || !work->options->tolerant || work->is_sum_damaged || work->err->usage)
        return ok;
    cg_warn(work->notes, "skipped %s", work->err->message);
    work->skipped++;
    return true;
}

/* If no input gave a run of its own, the result is the table of the program that came first. */
static bool finish_inputs(loading *work, size_t count)
{
    if (work->first_run)
        return true;
    cg_reading reading = start_reading(work, NULL);
    if (count == 1 && work->program.executable && !cg_program_read_alone(&work->program, &reading))
        return false;
    const cg_profile *table = work->program.table;
    if (!table || (work->skipped && !table->runs))
        return cg_fail(work->err, NULL, 0, "every input was rejected");
    return add_run(work, cg_program_release_table(&work->program), NULL);
}

static bool add_paths(loading *work, const char *const *paths, size_t count)
{
    const cg_host *host = work->options->read.host;
    bool *is_superseded = cg_find_superseded_dumps(paths, count, work->notes), ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = is_superseded[i] || add_input(work, cg_input_open(paths[i], host, work->err), i == 0);
        if (count > 1)
            host->progress("merging", i + 1, count);
    }
    free(is_superseded);
    return ok && finish_inputs(work, count);
}

/* A file that only reads as a profile would lower the mean of its side, and could hide a
 * regression. */
static bool reject_foreign_runs(loading *work)
{
    size_t first = work->runs->each.count - work->run_names.count;
    size_t model = cg_runs_fullest(work->runs, work->side);
    const char *model_name = cg_pool_text(&work->names, work->run_names.items[model - first]);
    bool *is_foreign = cg_runs_foreign_to(work->runs, model), ok = true;
    for (size_t i = 0; ok && i < work->run_names.count; i++) {
        if (!is_foreign[first + i])
            continue;
        cg_error_set(work->err, cg_pool_text(&work->names, work->run_names.items[i]), 0,
                     "not a run of the same program as %.200s: they have no function in common",
                     model_name);
        ok = work->options->tolerant;
        if (ok)
            cg_warn(work->notes, "skipped %s", work->err->message);
    }
    cg_runs_drop(work->runs, is_foreign);
    free(is_foreign);
    return ok;
}

/* Releases what the loading holds, and returns the sum if there is one and all went well. */
static cg_profile *end_loading(loading *work, bool ok)
{
    cg_program_free(&work->program);
    cg_objects_free(&work->objects);
    cg_scripts_free(&work->scripts);
    cg_pool_free(&work->names);
    free(work->run_names.items);
    if (ok && work->sum)
        return finished(work, work->sum);
    cg_profile_free(work->sum);
    return NULL;
}

cg_profile *cg_load(const char *const *paths, size_t count, const cg_load_options *options,
                    cg_notes *notes, cg_error *err)
{
    loading work = start_loading(options, NULL, notes, err);
    return end_loading(&work, add_paths(&work, paths, count));
}

bool cg_load_side(cg_runs *runs, cg_side side, const char *const *paths, size_t count,
                  const cg_load_options *options, cg_notes *notes, cg_error *err)
{
    loading work = start_loading(options, runs, notes, err);
    work.side = side;
    if (side == CG_SIDE_BASE) /* lines are shown in the new text */
        work.scripts.options.embedded = NULL;
    bool ok = add_paths(&work, paths, count) && reject_foreign_runs(&work);
    end_loading(&work, ok);
    return ok;
}

cg_profile *cg_load_bytes(const cg_span *files, size_t count, const cg_load_options *options,
                          cg_notes *notes, cg_error *err)
{
    loading work = start_loading(options, NULL, notes, err);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_input(&work, cg_input_open_bytes("(memory)", files[i]), i == 0);
    return end_loading(&work, ok && finish_inputs(&work, count));
}
