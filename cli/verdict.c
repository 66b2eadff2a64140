/* The report of -fail-if. */
#include "cli/pipeline.h"

#include <math.h>

#include "cg/compare/compare.h"
#include "render/text/caption.h"
#include "render/text/heading.h"

static int compare_heat(const void *context, cg_id a, cg_id b)
{
    const cg_node *nodes = context;
    int order = CG_COMPARE(nodes[b].self.value, nodes[a].self.value);
    return order ? order : CG_COMPARE(nodes[b].stack.value, nodes[a].stack.value);
}

static void add_change(cg_buffer *line, const cg_graph *graph, const char *what, cg_figure before,
                       cg_figure after, cg_amount change)
{
    cg_buffer_format(line, "%s %s (%s to %s)", what, change.text,
                     cg_caption_amount(before, graph->comparison->scale, graph->unit).text,
                     cg_caption_amount(after, graph->scale, graph->unit).text);
}

static void add_figures(cg_buffer *line, const cg_graph *graph, cg_id id, int decimals)
{
    const cg_node *node = &graph->nodes.items[id];
    if (graph->profile->traits.has_no_costs) {
        const char *side = cg_caption_side(graph, id);
        cg_buffer_add_text(line, side ? side : "selected");
        return;
    }
    if (!graph->comparison) {
        if (graph->has_stack)
            cg_buffer_format(line, "stack %s, ",
                             cg_amount_percent(node->stack, graph->total, decimals).text);
        cg_buffer_format(line, "self %s",
                         cg_amount_percent(node->self, graph->total, decimals).text);
        return;
    }
    const cg_change *change = &graph->comparison->changes[id];
    cg_buffer_add_text(line, change->added ? "added, " : change->removed ? "removed, " : "");
    bool shows_stack = !cg_graph_change_goes_by_self(graph, id);
    cg_amount of_self = cg_amount_change(change->self_percent, decimals);
    if (shows_stack)
        add_change(line, graph, "stack", change->base_stack, node->stack,
                   cg_amount_change(change->stack_percent, decimals));
    if (!shows_stack || (change->significant_self && of_self.text[0] != '0'))
        add_change(line, graph, shows_stack ? ", self" : "self", change->base_self, node->self,
                   of_self);
}

static cg_id *order_nodes(const cg_view *selected, cg_error *err)
{
    if (selected->graph->comparison)
        return cg_view_rank_causes(selected, err);
    cg_id *nodes = CG_NEW(cg_id, selected->nodes.count);
    memcpy(nodes, selected->nodes.items, selected->nodes.count * sizeof *nodes);
    cg_ids_sort(nodes, selected->nodes.count, compare_heat, selected->graph->nodes.items);
    return nodes;
}

/* A growth that is spread over many roots shows in no function, so the total is reported too. */
static void note_pass(const cg_graph *graph, int decimals, cg_notes *notes)
{
    const double alarming_percent = 20;
    const cg_comparison *comparison = graph->comparison;
    if (!comparison || graph->profile->traits.has_no_costs)
        return;
    cg_buffer rule = {0};
    cg_heading_add_noise_rule(&rule, graph);
    cg_amount change = cg_amount_change(comparison->total_percent, decimals);
    if (comparison->total_percent >=
        fmax(alarming_percent, 4 * comparison->detectable_at_tenth_percent))
        cg_warn(notes, "-fail-if selects nothing, although the total changed by %s. %s",
                change.text, rule.data);
    else
        cg_note(notes, "-fail-if selects nothing; the total changed by %s. %s", change.text,
                rule.data);
    cg_buffer_free(&rule);
}

bool cg_verdict_add(cg_buffer *verdict, const cg_request *request, const cg_view *selected,
                    cg_notes *notes, cg_error *err)
{
    const cg_graph *graph = selected->graph;
    size_t count = selected->nodes.count;
    if (!count) {
        note_pass(graph, request->style.precision, notes);
        return true;
    }
    cg_id *nodes = order_nodes(selected, err);
    if (!nodes)
        return false;
    bool compares_costs = graph->comparison && !graph->profile->traits.has_no_costs;
    cg_buffer_format(verdict, "cgraph-prof: -fail-if selects %zu %s%s%s:\n", count, graph->noun,
                     count == 1 ? "" : "s",
                     compares_costs ? ", with changes in percent of the base total" : "");
    for (size_t i = 0; i < count; i++) {
        const cg_node *node = &graph->nodes.items[nodes[i]];
        cg_buffer_add_text(verdict, "  ");
        cg_caption_add_name(verdict, graph, node);
        if (node->context)
            cg_buffer_format(verdict, " [%s]", node->context);
        cg_buffer_add_text(verdict, ": ");
        add_figures(verdict, graph, nodes[i], request->style.precision);
        cg_buffer_add_char(verdict, '\n');
    }
    if (compares_costs) {
        cg_heading_add_noise_rule(verdict, graph);
        cg_buffer_add_char(verdict, '\n');
    }
    free(nodes);
    return true;
}
