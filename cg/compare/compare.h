/* cg/compare/compare.h: comparing a profile with earlier runs. */
#ifndef CG_COMPARE_H
#define CG_COMPARE_H

#include "cg/view/view.h"

/* Where a united profile keeps its base. */
typedef struct {
    cg_id base_metric; /* hidden; its `samples` are the base's */
    size_t base_runs;
} cg_sides;

/* Makes `profile` the union of the two, with the base's default metric as a further one. Fails if
 * they cannot be compared. The base is fit only to be freed afterwards. */
bool cg_compare_unite(cg_profile *profile, cg_profile *base, cg_sides *sides, cg_error *err);

/* Sets graph->comparison, and turns the graph's scale into the mean of its runs. */
void cg_compare_measure(cg_graph *graph, const cg_sides *sides, bool normalize, bool test_noise);

/* New minus base, in percent of the base total; 0 if either is unknown. */
double cg_change_percent(const cg_graph *graph, cg_figure before, cg_figure after);

/* The view's nodes, with first the one that explains most growth that none below it in the view
 * does. The caller frees the array. NULL on failure. */
cg_id *cg_compare_rank_causes(const cg_view *view, cg_error *err);

#endif
