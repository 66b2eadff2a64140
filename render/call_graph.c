/* -call-graph: mlprof's DOT, for the scripts of its users. */
#include <math.h>

#include "render/registry.h"
#include "render/text/caption.h"
#include "render/text/escape.h"

static void add_label_line(cg_buffer *line, const char *text)
{
    cg_escape_dot_label(line, text);
    cg_buffer_add_text(line, "\\n");
}

static void add_label(cg_buffer *line, const cg_writing *writing, const cg_node *node)
{
    const cg_graph *graph = writing->view->graph;
    add_label_line(line, node->name);
    if (writing->style->show_line && node->file) {
        cg_buffer position = {0};
        cg_position_add(&position, node->file, node->line);
        add_label_line(line, position.data);
        cg_buffer_free(&position);
    }
    if (node->context && !graph->profile->traits.reports_like_mlprof)
        add_label_line(line, node->context);
    cg_cells cells = cg_caption_cells(graph, node, writing->style);
    for (size_t i = 0; cg_caption_has_cost(node) && i < cells.count; i++)
        cg_buffer_format(line, "%s%s", cells.texts[i].text, i + 1 < cells.count ? " " : "\\n");
}

static void add_outline(cg_buffer *line, const cg_writing *writing, const cg_node *node)
{
    const cg_graph *graph = writing->view->graph;
    double percent = cg_percent((graph->has_stack ? node->stack : node->self).value, graph->total);
    if (writing->style->gray && writing->style->numbers)
        cg_buffer_format(line, "Gray%d", 100 - (int)nearbyint(fmin(percent, 100)));
    else
        cg_buffer_add_text(line, "Black");
}

static void add_title(cg_buffer *line, const cg_style *style)
{
    cg_buffer_add_char(line, '"');
    cg_escape_dot_label(line, style->title ? style->title : style->program);
    cg_buffer_add_text(line, style->title ? "\"" : " call-stack graph\"");
}

static bool write_call_graph(const cg_writing *writing, FILE *out)
{
    const cg_view *view = writing->view;
    cg_buffer line = {0};
    cg_buffer_add_text(&line, "digraph ");
    add_title(&line, writing->style);
    cg_buffer_add_text(&line, " {\nlabel = ");
    add_title(&line, writing->style);
    cg_buffer_add_char(&line, '\n');
    size_t next_edge = 0;
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_buffer_format(&line, "n%zu [shape = \"box\", label = \"", i);
        add_label(&line, writing, cg_view_node(view, i));
        cg_buffer_add_text(&line, "\", color = \"");
        add_outline(&line, writing, cg_view_node(view, i));
        cg_buffer_add_text(&line, "\"]\n");
        for (; next_edge < view->edges.count; next_edge++) {
            const cg_edge *edge = &view->edges.items[next_edge];
            if (edge->from != view->nodes.items[i])
                break;
            cg_buffer_format(&line, "n%zu -> n%zu [%s]\n", i, (size_t)view->position[edge->to],
                             edge->elided ? "style = \"dashed\"" : "");
        }
        cg_emit(&line, out);
    }
    cg_buffer_add_char(&line, '}');
    cg_emit(&line, out);
    cg_buffer_free(&line);
    return true;
}

const cg_writer cg_call_graph_writer = {
    .name = "call-graph", .needs_edges = true, .write = write_call_graph};
