/* cg/profile/runs.h: a comparison's two sets of runs, and their sum.
 *
 * Each run stays a profile of its own, so that its figures can be told from the others'. Only the
 * first few megabytes of them stay in memory, so memory follows functions times runs. */
#ifndef CG_RUNS_H
#define CG_RUNS_H

#include "cg/profile/figures.h"
#include "cg/profile/pairing/pairing.h"
#include "cg/profile/shape.h"
#include "cg/profile/shelf.h"

/* Start from {.host = ...}; release with cg_runs_free. */
typedef struct {
    const cg_host *host;
    CG_ARRAY(cg_run) each;      /* of a profile only the masters and the description may be read */
    CG_ARRAY(cg_shelf) shelves; /* beside `each` */
    size_t bytes_in_memory;

    /* Once they are united. The sum has the functions, copies and arcs of both sides, and the costs
     * of the new one. */
    cg_profile *sum;
    cg_metric base;    /* the base's costs in the default metric, by the ids of the sum */
    size_t base_count; /* of runs; an exported file may hold several */
} cg_runs;

void cg_runs_free(cg_runs *runs);

/* Takes over the profile, which must agree (cg/profile/merge.h) with the others of its side. */
void cg_runs_add(cg_runs *runs, cg_profile *profile, cg_side side);

/* Pairs the functions and makes the sum. Each side must have a run. Fails if the two cannot be
 * compared. */
bool cg_runs_unite(cg_runs *runs, cg_error *err);

/* Shapes every run, by sets of the sum's copies, and adds them up again in the same `sum`. */
void cg_runs_shape(cg_runs *runs, const cg_shaping *shaping);

/* One run's figures, in one of its own metrics, by classes of the sum's copies. O(the run's size +
 * classes). The caller frees the array. */
cg_costs *cg_runs_measure(cg_runs *runs, size_t run, const cg_classes *classes, cg_id metric);

/* The new runs merged, as if there were no base. The caller frees the profile. */
cg_profile *cg_runs_merge_new(cg_runs *runs);

#endif
