#include "render/dot/costs.h"

#include "cg/profile/sampling.h"
#include "render/text/escape.h"
#include "render/text/total.h"

bool cg_dot_has_costs(const cg_writing *writing)
{
    return writing->style->absolute && writing->style->numbers && !writing->view->graph->comparison;
}

void cg_dot_add_cost(cg_buffer *line, const cg_graph *graph, const char *name, cg_figure cost)
{
    if (cost.known)
        cg_buffer_format(line, cost.exact ? ", %s=%s" : ", %s=\"~%s\"", name,
                         cg_amount_exact(cost.value, graph->scale).text);
}

static void add_kind(cg_buffer *line, const cg_graph *graph)
{
    cg_buffer_add_text(line, ", metric=");
    cg_escape_dot_id(line, graph->metric_name);
    cg_buffer_add_text(line, ", unit=");
    cg_escape_dot_id(line, graph->unit);
    if (graph->scale.tick_ns)
        cg_buffer_format(line, ", tick_ns=%llu", (unsigned long long)graph->scale.tick_ns);
    if (!cg_metric_is_measured(&graph->profile->metrics.items[graph->metric]))
        cg_buffer_add_text(line, ", noise=none");
}

void cg_dot_add_total(cg_buffer *line, const cg_writing *writing)
{
    if (!cg_dot_has_costs(writing))
        return;
    const cg_graph *graph = writing->view->graph;
    cg_buffer_format(line, CG_DOT_TOTAL_START "%s",
                     cg_amount_exact(graph->total, graph->scale).text);
    double samples = cg_profile_sample_count(graph->profile);
    if (samples >= 1)
        cg_buffer_format(line, ", samples=%.0f", samples);
    cg_buffer words = {0};
    cg_total_add(&words, graph, graph->total, graph->scale, false);
    cg_buffer_add_text(line, ", comment=");
    cg_escape_dot_id(line, cg_buffer_text(&words));
    cg_buffer_free(&words);
    add_kind(line, graph);
    cg_buffer_add_text(line, "];\n");
}

double cg_dot_cost_in(cg_span attributes, const char *lead)
{
    cg_span before, number;
    cg_decimal cost;
    if (!cg_span_cut(attributes, lead, &before, &number))
        return 0;
    cg_span_take(&number, "\"~");
    size_t length = 0;
    while (length < number.length && cg_is_one_of(number.data[length], "0123456789."))
        length++;
    number.length = length;
    return cg_decimal_parse(number, &cost) ? (double)cost.whole + cost.billionths / 1e9 : 0;
}

cg_span cg_dot_kind_of_total(cg_span line)
{
    cg_span before, kind = {0};
    cg_span_cut(cg_span_trim(line), "\", metric=", &before, &kind);
    return kind;
}
