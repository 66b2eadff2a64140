/* cli/pipeline_state.h: what the steps of the pipeline share. */
#ifndef CG_PIPELINE_STATE_H
#define CG_PIPELINE_STATE_H

#include "cg/compare/verdict.h"
#include "cg/profile/runs.h"
#include "cli/request.h"

typedef struct {
    cg_request *request;
    const cg_options *options;
    cg_notes *notes;
    cg_error *err;
    cg_profile *profile; /* with a base, the sum of `runs` */
    cg_id metric;        /* CG_NONE for the one that was chosen as the profile was loaded */
    cg_runs runs;
    cg_profile *exported;          /* what exports write, if that is not `profile` */
    cg_buffer health, base_health; /* caveats of the profile */
    cg_graph *graph;
    cg_verdict verdict;
    cg_view *selection, *limited; /* the second only if -max-nodes dropped nodes */
} cg_pipeline;

/* Whether any output is an export, or with `is_export` false, whether any is not. */
bool cg_pipeline_has_destination(const cg_pipeline *run, bool is_export);

/* Whether this profile is the sum of a comparison's runs. */
bool cg_pipeline_compares(const cg_pipeline *run, const cg_profile *profile);

bool cg_pipeline_groups_by_line(const cg_pipeline *run);

/* A new graph of the profile in the current metric, with its changes if it is compared. `split` and
 * `group` may be NULL. Returns NULL on failure. */
cg_graph *cg_pipeline_graph_of(cg_pipeline *run, const cg_profile *profile, const bool *split,
                               const char *group);

#endif
