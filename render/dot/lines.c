/* The lines of the DOT output. Shades and widths are computed from the rounded figures, so that a
 * line changes only when a figure printed on it does. Both stand for shares of the total, so
 * -absolute has neither. */
#include "render/dot/lines.h"

#include <math.h>

#include "render/dot/costs.h"
#include "render/text/caption.h"
#include "render/text/colour.h"
#include "render/text/escape.h"
#include "render/text/history.h"

static double as_printed(double percent, const cg_style *style)
{
    return cg_round_fixed(fmin(percent, 100), style->precision);
}

static void add_figure(cg_buffer *line, const char *prefix, cg_figure figure,
                       const cg_writing *writing)
{
    const cg_graph *graph = writing->view->graph;
    cg_buffer_add_text(line, prefix);
    cg_escape_dot_label(line, cg_caption_cost(graph, writing->style, figure).text);
    if (writing->style->raw && figure.known)
        cg_buffer_format(line, " (%s)", cg_amount_grouped(figure.value, graph->scale).text);
}

static void add_before_and_after(cg_buffer *line, const cg_graph *graph, cg_figure before,
                                 cg_figure after)
{
    cg_escape_dot_label(line,
                        cg_caption_amount(before, graph->comparison->scale, graph->unit).text);
    cg_buffer_add_text(line, " \xe2\x86\x92 ");
    cg_escape_dot_label(line, cg_caption_amount(after, graph->scale, graph->unit).text);
}

static void add_change(cg_buffer *line, const char *what, cg_figure before, cg_figure after,
                       double percent, bool significant, const cg_writing *writing)
{
    const cg_graph *graph = writing->view->graph;
    cg_buffer_format(line, "\\n%s ", what);
    add_before_and_after(line, graph, before, after);
    if (before.known && after.known)
        cg_buffer_format(line, " %s",
                         cg_caption_change(percent, significant, writing->style->precision).text);
}

static void add_figures(cg_buffer *line, const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    if (!graph->comparison) {
        if (graph->has_stack)
            add_figure(line, "\\n", node->stack, writing);
        add_figure(line, graph->has_stack ? " \xc2\xb7 self " : "\\nself ", node->self, writing);
        if (node->gc.value)
            add_figure(line, " \xc2\xb7 GC ", node->gc, writing);
        return;
    }
    const cg_change *change = &graph->comparison->changes[id];
    if (graph->has_stack)
        add_change(line, "stack", change->base_stack, node->stack, change->stack_percent,
                   change->significant_stack, writing);
    add_change(line, "self", change->base_self, node->self, change->self_percent,
               change->significant_self, writing);
}

static void add_label(cg_buffer *line, const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    cg_buffer text = {0};
    cg_caption_add_name(&text, graph, node);
    cg_escape_dot_label(line, cg_buffer_text(&text));
    cg_buffer_truncate(&text, 0);
    if (writing->style->show_line)
        cg_position_add(&text, node->file, node->line);
    cg_buffer history = {0};
    cg_history_add(&history, graph, id);
    const char *details[] = {text.length ? text.data : NULL, node->context,
                             history.length ? history.data : NULL};
    for (size_t i = 0; i < CG_COUNT(details); i++) {
        cg_buffer_add_text(line, details[i] ? "\\n" : "");
        cg_escape_dot_label(line, details[i]);
    }
    cg_buffer_free(&text);
    cg_buffer_free(&history);
    if (writing->style->numbers)
        add_figures(line, writing, id);
}

static cg_rgb fill_of(const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_style *style = writing->style;
    if (graph->comparison || !style->numbers)
        return cg_node_fill(graph, id, style);
    double heat = style->absolute ? 0 : cg_graph_heat(graph, &graph->nodes.items[id]);
    return cg_palette_shade(cg_palette_of(style), as_printed(heat, style));
}

static void add_costs(cg_buffer *line, const cg_graph *graph, const cg_node *node)
{
    if (graph->has_stack)
        cg_dot_add_cost(line, graph, "stack", node->stack);
    cg_dot_add_cost(line, graph, "self", node->self);
    if (node->gc.value)
        cg_dot_add_cost(line, graph, "gc", node->gc);
}

static void add_highlight(cg_buffer *line, const cg_style *style)
{
    const cg_palette *palette = cg_palette_of(style);
    cg_buffer_format(line, CG_DOT_HIGHLIGHT ", color=\"#%06x\"", (unsigned)palette->page_text);
}

void cg_dot_add_node(cg_buffer *line, const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    cg_buffer_add_text(line, "  ");
    cg_escape_dot_id(line, node->id);
    cg_buffer_add_text(line, " [label=\"");
    add_label(line, writing, id);
    cg_buffer_format(line, "\", fillcolor=\"#%06x\"", (unsigned)fill_of(writing, id));
    if (cg_dot_has_costs(writing))
        add_costs(line, graph, node);
    if (cg_node_is_highlighted(graph, id)) {
        cg_buffer_add_text(line, ", penwidth=2, ");
        add_highlight(line, writing->style);
    }
    cg_buffer_add_text(line, "];\n");
}

/* The weight is written as an xlabel, since a plain label would make dot double the number of
 * ranks. */
static void add_weight(cg_buffer *line, const cg_writing *writing, const cg_edge *edge)
{
    const cg_graph *graph = writing->view->graph;
    double percent = as_printed(cg_percent(edge->weight.value, graph->total), writing->style);
    cg_buffer_add_text(line, "xlabel=\"");
    if (graph->comparison)
        add_before_and_after(line, graph, edge->base_weight, edge->weight);
    else
        cg_escape_dot_label(line, cg_caption_cost(graph, writing->style, edge->weight).text);
    cg_buffer_add_char(line, '"');
    if (cg_dot_has_costs(writing)) {
        cg_dot_add_cost(line, graph, "cost", edge->weight);
        return;
    }
    cg_buffer_add_text(line, ", penwidth=");
    cg_buffer_add_text(line, cg_amount_fixed(0.7 + 3.3 * percent / 100, 1).text);
}

void cg_dot_add_edge(cg_buffer *line, const cg_writing *writing, const cg_edge *edge)
{
    const cg_graph *graph = writing->view->graph;
    cg_buffer_add_text(line, "  ");
    cg_escape_dot_id(line, graph->nodes.items[edge->from].id);
    cg_buffer_add_text(line, " -> ");
    cg_escape_dot_id(line, graph->nodes.items[edge->to].id);
    size_t start = line->length;
    if (!edge->direct)
        cg_buffer_add_text(line, " [style=dashed");
    if (edge->kind != CG_EDGE_CALL)
        cg_buffer_format(line, "%sclass=%s, arrowhead=%s", line->length > start ? ", " : " [",
                         cg_edge_kind_name(edge->kind),
                         edge->kind == CG_EDGE_INLINE ? "empty" : "odot");
    if (edge->only_on)
        cg_buffer_format(line, "%sxlabel=%s", line->length > start ? ", " : " [",
                         edge->only_on == CG_ONLY_NEW ? "added" : "removed");
    if (writing->style->numbers && edge->weight.known) {
        cg_buffer_add_text(line, line->length > start ? ", " : " [");
        add_weight(line, writing, edge);
    }
    if (cg_edge_is_highlighted(graph, edge)) {
        cg_buffer_add_text(line, line->length > start ? ", " : " [");
        add_highlight(line, writing->style);
    }
    cg_buffer_add_text(line, line->length > start ? "];\n" : ";\n");
}

void cg_dot_add_opening(cg_buffer *line, const cg_writing *writing)
{
    const cg_style *style = writing->style;
    const cg_palette *palette = cg_palette_of(style);
    unsigned text = palette->text, stroke = palette->line;
    if (writing->view->graph->is_highlighted) /* lines that are not highlighted recede */
        stroke = cg_rgb_blend(palette->line, palette->page, 0.5);
    cg_buffer_format(
        line, "digraph profile {\n  graph [bgcolor=\"#%06x\", fontname=Arial, fontcolor=\"#%06x\"",
        (unsigned)palette->page, text);
    if (style->direction == CG_DIRECTION_RIGHT)
        cg_buffer_add_text(line, ", rankdir=LR");
    if (writing->view->graph->clusters) /* dot's older ranking can fail on clusters */
        cg_buffer_add_text(line, ", newrank=true");
    if (style->title) {
        cg_buffer_add_text(line, ", labelloc=t, label=\"");
        cg_escape_dot_label(line, style->title);
        cg_buffer_add_char(line, '"');
    }
    cg_buffer_format(
        line,
        "];\n  node [shape=box, style=\"filled,rounded\", fontname=Arial, fontsize=12, "
        "color=\"#%06x\", fontcolor=\"#%06x\"];\n"
        "  edge [fontname=Arial, fontsize=10, color=\"#%06x\", fontcolor=\"#%06x\"];\n",
        stroke, text, stroke, text);
}
