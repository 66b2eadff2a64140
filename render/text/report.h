/* render/text/report.h: what a gate or a comparison found, as plain text or as Markdown. */
#ifndef CG_REPORT_H
#define CG_REPORT_H

#include "cg/graph/short_names.h"
#include "render/writer.h"

typedef struct {
    const cg_graph *graph;
    const cg_verdict *verdict; /* NULL without a gate */
    int decimals;
    bool is_markdown;
    bool numbers; /* false: names only */
    cg_short_names names;
} cg_report;

/* Appends the node's name; in Markdown, as code. */
void cg_report_add_name(cg_buffer *out, const cg_report *report, cg_id node, bool in_table);

/* For a gate that fails, "selects 3 functions". */
void cg_report_add_selection(cg_buffer *out, const cg_report *report);

/* Appends lines: a change of nearly everything, the causes with their paths, and what else the gate
 * selected. */
void cg_report_add_findings(cg_buffer *out, const cg_report *report);

/* Appends the sentences on noise, and on the runs that the gate's threshold would take. */
void cg_report_add_limits(cg_buffer *out, const cg_report *report);

#endif
