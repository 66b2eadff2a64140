#include "render/text/caption.h"

#include <math.h>

#include "cg/graph/short_names.h"

void cg_caption_add_name(cg_buffer *out, const cg_graph *graph, const cg_node *node)
{
    cg_buffer_add(out, cg_node_full_name(graph, node));
}

static cg_amount surround(const char *before, cg_amount amount, const char *after)
{
    cg_amount result;
    snprintf(result.text, sizeof result.text, "%s%.80s%s", before, amount.text, after);
    return result;
}

cg_amount cg_caption_estimate(cg_amount amount, bool is_estimate)
{
    return is_estimate ? surround("~", amount, "") : amount;
}

static cg_amount qualify(cg_figure figure, cg_amount amount)
{
    return figure.known ? cg_caption_estimate(amount, !figure.exact) : (cg_amount){"-"};
}

cg_amount cg_caption_amount(cg_figure figure, cg_scale scale, const char *unit)
{
    return qualify(figure, cg_amount_readable(figure.value, scale, unit));
}

cg_amount cg_caption_cost(const cg_graph *graph, const cg_style *style, cg_figure cost)
{
    return style->absolute ? cg_caption_amount(cost, graph->scale, graph->unit)
                           : cg_amount_percent(cost, graph->total, style->precision);
}

cg_amount cg_caption_count(cg_figure figure, cg_scale scale)
{
    return qualify(figure, cg_amount_grouped(figure.value, scale));
}

cg_amount cg_caption_change(double percent, bool significant, int decimals)
{
    cg_amount change = cg_amount_change(percent, decimals);
    return significant || percent == 0 ? change : surround("(", change, ")");
}

static cg_amount range_of(cg_amount low, cg_amount high)
{
    cg_amount text;
    snprintf(text.text, sizeof text.text, "%.40s to %.40s", low.text, high.text);
    return text;
}

cg_amount cg_caption_interval(cg_interval interval, int decimals)
{
    return range_of(cg_amount_change(interval.low, decimals),
                    cg_amount_change(interval.high, decimals));
}

bool cg_caption_has_changes_in_bytes(const cg_graph *graph)
{
    cg_span metric = cg_span_of(graph->metric_name);
    return graph->comparison && !graph->comparison->normalized &&
           strcmp(graph->unit, "bytes") == 0 &&
           (cg_span_is(metric, "inuse_space") || cg_span_is(metric, "leaked") ||
            cg_span_is(metric, "end_bytes"));
}

cg_amount cg_caption_growth(const cg_graph *graph, double percent, bool significant, int decimals)
{
    if (!cg_caption_has_changes_in_bytes(graph))
        return cg_caption_change(percent, significant, decimals);
    const cg_comparison *comparison = graph->comparison;
    double base_bytes = (double)cg_amount_value(comparison->base_total, comparison->scale);
    const double most = 1e19; /* about the largest cg_cost */
    cg_cost bytes = (cg_cost)fmin(round(fabs(percent) / 100 * base_bytes), most);
    cg_amount size = cg_amount_readable(bytes, CG_SCALE_WHOLE, graph->unit);
    if (!bytes)
        return size;
    cg_amount change = surround(percent > 0 ? "+" : "-", size, "");
    return significant ? change : surround("(", change, ")");
}

cg_amount cg_caption_growth_interval(const cg_graph *graph, cg_interval interval, int decimals)
{
    return range_of(cg_caption_growth(graph, interval.low, true, decimals),
                    cg_caption_growth(graph, interval.high, true, decimals));
}

cg_amount cg_caption_seconds(cg_cost ticks)
{
    cg_amount amount;
    snprintf(amount.text, sizeof amount.text, "%.2f", (double)ticks / 100.0);
    return amount;
}

static cg_amount raw_cell(const cg_graph *graph, cg_figure figure)
{
    if (!figure.known)
        return (cg_amount){"-"};
    if (graph->profile->traits.reports_like_mlprof && strcmp(graph->unit, "ticks") == 0)
        return surround("(", cg_caption_seconds(figure.value), "s)");
    return surround("(", cg_caption_count(figure, graph->scale), ")");
}

static void add_cell(cg_cells *cells, const char *heading, cg_figure figure, const cg_graph *graph,
                     const cg_style *style)
{
    cells->headings[cells->count] = heading;
    cells->texts[cells->count++] = cg_caption_cost(graph, style, figure);
    if (style->raw) {
        cells->headings[cells->count] = "raw";
        cells->texts[cells->count++] = raw_cell(graph, figure);
    }
}

cg_cells cg_caption_cells(const cg_graph *graph, const cg_node *node, const cg_style *style)
{
    cg_cells cells = {0};
    if (!style->numbers)
        return cells;
    add_cell(&cells, "cur", node->self, graph, style);
    if (graph->has_stack)
        add_cell(&cells, "stack", node->stack, graph, style);
    if (graph->has_gc)
        add_cell(&cells, "GC", node->gc, graph, style);
    return cells;
}

bool cg_caption_has_cost(const cg_node *node)
{
    return node->self.value || node->stack.value || node->gc.value;
}
