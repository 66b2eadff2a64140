/* cg/profile/runs.h: the two sets of runs in a comparison, and their sum.
 *
 * Each run stays a profile of its own, so that the test for noise can see how runs differ. Beyond
 * the first few megabytes, runs are spilled to disk and only their functions stay in memory. */
#ifndef CG_RUNS_H
#define CG_RUNS_H

#include "cg/profile/figures.h"
#include "cg/profile/pairing/pairing.h"
#include "cg/profile/shape.h"
#include "cg/profile/spill.h"

/* Start from {.host = ...}; release with cg_runs_free. */
typedef struct {
    const cg_host *host;
    CG_ARRAY(cg_run) each;     /* may be spilled, so read only masters and descriptions */
    CG_ARRAY(cg_spill) spills; /* by run */
    size_t bytes_in_memory;

    /* The remaining fields are set by cg_runs_unite. The sum has the functions, copies and arcs of
     * both sides, but only the costs of the new side. */
    cg_profile *sum;
    cg_metric base;    /* the base's costs in the default metric, by the ids of the sum */
    size_t base_count; /* of runs; an exported file may hold several */
    /* By master of the sum: its name in the base if that differs, or else NULL. The array is NULL
     * if no function could have been renamed. */
    const char **former_names;
    cg_pool texts; /* holds those names */
} cg_runs;

void cg_runs_free(cg_runs *runs);

/* Takes over the profile, which must agree (cg/profile/merge.h) with the others of its side. */
void cg_runs_add(cg_runs *runs, cg_profile *profile, cg_side side);

/* Releases the runs that are marked, by index. Call it before cg_runs_unite. */
void cg_runs_drop(cg_runs *runs, const bool *is_dropped);

/* Pairs the functions and makes the sum. Each side must have a run. Fails if the two cannot be
 * compared. */
bool cg_runs_unite(cg_runs *runs, cg_error *err);

/* Applies -focus, -ignore and -fold to every run, and adds the runs up again in the same `sum`. The
 * sets in `shaping` are of the copies of the sum. */
void cg_runs_shape(cg_runs *runs, const cg_shaping *shaping);

/* One run's figures for the classes in which it has a copy. The other classes cost nothing there.
 */
typedef struct {
    size_t count;
    cg_id *classes; /* in rising order */
    cg_costs *costs;
} cg_run_costs;

/* Measures one run, in one of its own metrics, by classes of the sum's copies. The time depends on
 * the size of the run alone, not on that of the sum. */
cg_run_costs cg_runs_measure(cg_runs *runs, size_t run, const cg_classes *classes, cg_id metric);
void cg_run_costs_free(cg_run_costs *costs);

/* The new runs merged, as if there were no base. The caller frees the profile. */
cg_profile *cg_runs_merge_new(cg_runs *runs);

#endif
