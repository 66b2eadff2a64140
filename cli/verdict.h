/* cli/verdict.h: the gate of -fail-if. */
#ifndef CG_CLI_VERDICT_H
#define CG_CLI_VERDICT_H

#include "cli/request.h"
#include "render/writer.h"

/* Evaluates the gate and fills *verdict, whose `selected` the caller frees. If a gate on changes
 * fails, the causes in the graph are replaced by those among the selected nodes. `runs` is empty
 * without a base. A gate that cannot work is an error. */
bool cg_verdict_reach(cg_verdict *verdict, const cg_request *request, cg_graph *graph,
                      const cg_runs *runs, cg_notes *notes, cg_error *err);

/* Appends the report of a gate that fails. One that passes leaves only a note. */
void cg_verdict_report(cg_buffer *out, const cg_verdict *verdict, const cg_graph *graph,
                       const cg_style *style, cg_notes *notes);

#endif
