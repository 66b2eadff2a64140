/* render/text/caption.h: a node's name and figures as the plain-text outputs spell them. */
#ifndef CG_CAPTION_H
#define CG_CAPTION_H

#include "render/writer.h"

/* Appends the node's name, and as much of its id as distinguishes it from other nodes of that
 * name. */
void cg_caption_add_name(cg_buffer *out, const cg_graph *graph, const cg_node *node);

/* mlprof's cells: cur, and stack and GC where there are any, each followed by its raw value under
 * -raw. */
typedef struct {
    size_t count;
    const char *headings[6];
    cg_amount texts[6];
} cg_cells;

cg_cells cg_caption_cells(const cg_graph *graph, const cg_node *node, const cg_style *style);

/* Whether mlprof would print figures for it. */
bool cg_caption_has_cost(const cg_node *node);

/* Formats MLton's ticks, which are hundredths of a second, as seconds: "1.74". */
cg_amount cg_caption_seconds(cg_cost ticks);

/* The amount, after a "~" if it is an estimate. */
cg_amount cg_caption_estimate(cg_amount amount, bool is_estimate);

/* A figure with its unit, "~" before an estimate, and "-" if unknown. */
cg_amount cg_caption_amount(cg_figure figure, cg_scale scale, const char *unit);

/* A cost of the graph as the user asked for it: a share of the total, or with -absolute an amount.
 */
cg_amount cg_caption_cost(const cg_graph *graph, const cg_style *style, cg_figure cost);

/* Like cg_caption_amount, but without a unit and with every digit. */
cg_amount cg_caption_count(cg_figure figure, cg_scale scale);

/* A change in percent of the base total; in parentheses if it is within noise. */
cg_amount cg_caption_change(double percent, bool significant, int decimals);

/* Formats an interval as "+3.1% to +9.4%". */
cg_amount cg_caption_interval(cg_interval interval, int decimals);

/* Whether a comparison is of memory that is still in use. Its changes are given in bytes, because
 * the size of a leak says more than its share of whatever was in use before. */
bool cg_caption_has_changes_in_bytes(const cg_graph *graph);

/* Like cg_caption_change and cg_caption_interval, but such changes are in bytes: "+20.4 MB". */
cg_amount cg_caption_growth(const cg_graph *graph, double percent, bool significant, int decimals);
cg_amount cg_caption_growth_interval(const cg_graph *graph, cg_interval interval, int decimals);

#endif
