/* render/text/heading.h: the lines that open a text report. */
#ifndef CG_HEADING_H
#define CG_HEADING_H

#include "render/writer.h"

/* The total or the comparison, then any headline summaries and caveats. */
void cg_heading_write(const cg_graph *graph, const cg_style *style, FILE *out);

/* Appends the change of the total with its verdict: "+25.8%, within noise (-9.0% to +60.6%)". */
void cg_heading_add_total_change(cg_buffer *out, const cg_graph *graph, int decimals);

/* Appends a sentence if nearly every function became slower, or faster; otherwise nothing. */
void cg_heading_add_overall_change(cg_buffer *out, const cg_graph *graph);

/* Appends the figures of a cause: "stack +36.1% of the base total (+10.1% to +66.2%)". */
void cg_heading_add_cause_figures(cg_buffer *out, const cg_graph *graph, const cg_cause *cause,
                                  int decimals);

/* What a headline says of a comparison that has neither a cause nor an overall change. It speaks of
 * all the nodes, selected or not. */
const char *cg_heading_verdict_without_cause(const cg_graph *graph);

/* Appends sentences that say how changes were tested for noise, and how small a change the test
 * could detect. */
void cg_heading_add_noise_rule(cg_buffer *out, const cg_graph *graph);

/* A summary table under its title, with at most `most_rows` rows. */
void cg_summary_write(const cg_summary *summary, size_t most_rows, FILE *out);

/* Whether the inputs give only percentages, as most graphs in DOT do. Nothing is then known about
 * the totals, or about whether any function's cost changed. */
bool cg_heading_has_only_shares(const cg_graph *graph);

/* What a change is measured in, such as "percent of the base total". */
const char *cg_heading_change_unit(const cg_graph *graph);

#define CG_ONLY_SHARES "Only shares are compared"

#endif
