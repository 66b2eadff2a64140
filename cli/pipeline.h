/* cli/pipeline.h: the steps from a request to its outputs: load, filter, compare, select and write.
 */
#ifndef CG_PIPELINE_H
#define CG_PIPELINE_H

#include "cli/request.h"

/* If -fail-if selects anything, `verdict` gets the lines that say what. */
bool cg_pipeline_run(cg_request *request, cg_buffer *verdict, cg_notes *notes, cg_error *err);

#endif
