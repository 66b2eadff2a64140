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
    bool numbers;  /* false: names only */
    bool absolute; /* costs instead of shares */
    cg_short_names names;
} cg_report;

/* Appends the node's name; in Markdown, as code. */
void cg_report_add_name(cg_buffer *out, const cg_report *report, cg_id node, bool in_table);

/* Appends "added", "removed" or "renamed from" and a name, if one of them applies. */
void cg_report_add_history(cg_buffer *out, const cg_report *report, cg_id node, bool in_table);

/* Appends a sentence that names the costliest renamed functions. There must be some. */
void cg_report_add_renames(cg_buffer *out, const cg_report *report);

/* A cost as a share of the total, or as an amount if the report is absolute. It is not escaped. */
cg_amount cg_report_cost(const cg_report *report, cg_figure cost);

/* Appends what a failed gate selected, such as "selects 3 functions". */
void cg_report_add_selection(cg_buffer *out, const cg_report *report);

/* Appends lines on any change that affects nearly every function, on the causes with their call
 * paths, and on what else the gate selected. */
void cg_report_add_findings(cg_buffer *out, const cg_report *report);

/* Appends the sentences on noise, and on how many runs it would take to detect a change as small as
 * the gate's threshold. */
void cg_report_add_limits(cg_buffer *out, const cg_report *report);

#endif
