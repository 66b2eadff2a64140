/* cli/pipeline.h: from a request to its outputs. */
#ifndef CG_PIPELINE_H
#define CG_PIPELINE_H

#include "cli/request.h"

/* If -fail-if selects anything, `verdict` gets the lines that say what. */
bool cg_pipeline_run(cg_request *request, cg_buffer *verdict, cg_notes *notes, cg_error *err);

/* cli/verdict.c: appends the report on the nodes that -fail-if selected; nothing if there are none.
 */
bool cg_verdict_add(cg_buffer *verdict, const cg_request *request, const cg_view *selected,
                    cg_notes *notes, cg_error *err);

#endif
