/* cli/pipeline_views.h: the steps of the pipeline from the profile to what is shown. */
#ifndef CG_PIPELINE_VIEWS_H
#define CG_PIPELINE_VIEWS_H

#include "cli/pipeline_state.h"

/* Sets `graph`, with -split and -group applied. */
bool cg_pipeline_make_graph(cg_pipeline *run);

/* Applies -keep, -cluster, -highlight and -max-nodes, and finds the edges if they are needed. */
bool cg_pipeline_make_views(cg_pipeline *run);

const cg_view *cg_pipeline_shown_view(const cg_pipeline *run);

/* Releases the views and their graph. */
void cg_pipeline_free_views(cg_pipeline *run);

#endif
