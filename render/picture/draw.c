#include "render/picture/draw.h"

#include <inttypes.h>
#include <math.h>

#include "render/picture/figures.h"
#include "render/picture/labels.h"
#include "render/picture/legend.h"
#include "render/picture/strokes.h"
#include "render/text/escape.h"
#include "render/text/link.h"

static const double CORNER_RADIUS_PT = 6;
static const double LEAST_LEGEND_WIDTH_PT = 660;

typedef struct {
    const cg_scene *scene;
    const cg_palette *palette;
    cg_buffer *svg;
    cg_buffer text; /* scratch */
} painter;

/* Escapes and empties the scratch text. Line ends become references: a blank or indented line would
 * end the element for a Markdown processor. */
static void flush_text(painter *p)
{
    for (cg_span rest = cg_buffer_span(&p->text); rest.length;) {
        cg_escape_xml(p->svg, cg_span_take_line(&rest));
        cg_buffer_add_text(p->svg, rest.length ? "&#10;" : "");
    }
    cg_buffer_truncate(&p->text, 0);
}

/* The outer group's title is its id, as in Graphviz's SVG. Browsers show the inner one's. */
static void open_titled(painter *p, const char *tag)
{
    cg_buffer_format(p->svg, "%s<title>", tag);
    flush_text(p);
    cg_buffer_add_text(p->svg, "</title>\n");
}

static void open_edge(painter *p, const cg_edge *edge)
{
    const cg_node *nodes = p->scene->view->graph->nodes.items;
    cg_buffer_format(&p->text, "%s->%s", nodes[edge->from].id, nodes[edge->to].id);
    open_titled(p, "<g class=\"edge\">");
    cg_figures_describe_edge(&p->text, p->scene, edge);
    open_titled(p, "<g>");
}

static void draw_edge(painter *p, const cg_scene_edge *edge)
{
    cg_stroke stroke = cg_strokes_edge(p->scene, edge);
    open_edge(p, edge->edge);
    cg_shape_curve(p->svg, edge->path.items, edge->path.count, stroke);
    cg_shape_arrowhead(p->svg, edge->path.items[edge->path.count - 1], edge->tip, stroke.colour,
                       edge->edge->kind == CG_EDGE_INLINE ? p->palette->page : stroke.colour);
    if (edge->figure.text[0])
        cg_shape_text(p->svg, (cg_point){edge->figure_box.left, edge->figure_box.bottom - 0.5},
                      (cg_type){.font = CG_SMALL_FONT, .colour = p->palette->page_text},
                      cg_span_of(edge->figure.text), (cg_span){0});
    cg_buffer_add_text(p->svg, "</g></g>\n");
}

static void draw_loop(painter *p, const cg_scene_node *node)
{
    cg_point corner = {node->centre.x + node->loop_corner.x * (node->width / 2 - 0.5),
                       node->centre.y + node->loop_corner.y * (node->height / 2 - 0.5)};
    if (node->loop) {
        open_edge(p, node->loop);
    } else {
        cg_buffer_add_text(&p->text, "recursive, by way of other nodes");
        open_titled(p, "<g class=\"recursion\"><g>");
    }
    bool is_direct = node->loop && node->loop->direct;
    cg_stroke stroke = {p->palette->line, 1, is_direct ? CG_SOLID : CG_FINELY_DASHED};
    if (node->loop && cg_strokes_is_faint(p->scene, node->loop))
        stroke.colour = cg_strokes_unseen(p->scene, is_direct).colour;
    cg_shape_loop(p->svg, corner, node->loop_corner, stroke);
    cg_buffer_add_text(p->svg, "</g></g>\n");
}

static bool open_link(painter *p, const cg_node *node)
{
    if (!p->scene->style->link || !cg_link_expand(&p->text, p->scene->style->link, node)) {
        cg_buffer_truncate(&p->text, 0);
        return false;
    }
    cg_buffer_add_text(p->svg, "<a target=\"_top\" xlink:href=\"");
    flush_text(p);
    cg_buffer_add_text(p->svg, "\">");
    return true;
}

static cg_rgb fill_of(const painter *p, cg_id node)
{
    const cg_scene *scene = p->scene;
    if (scene->style->numbers && node == scene->culprit.position && scene->culprit.is_stack)
        return cg_palette_shade_change(p->palette, scene->culprit.percent, 0);
    return cg_node_fill(scene->view->graph, scene->view->nodes.items[node], scene->style);
}

static void draw_node(painter *p, cg_id position)
{
    const cg_view *view = p->scene->view;
    const cg_scene_node *node = &p->scene->nodes[position];
    cg_buffer_add_text(&p->text, cg_view_node(view, position)->id);
    open_titled(p, "<g class=\"node\">");
    bool is_linked = open_link(p, cg_view_node(view, position));
    cg_figures_describe_node(&p->text, p->scene, position);
    open_titled(p, "<g>");
    cg_box box = cg_scene_box(node);
    cg_shape_box(p->svg, box, CORNER_RADIUS_PT, fill_of(p, position),
                 cg_strokes_outline(p->scene, position));
    double bottom = box.top + CG_LABEL_PADDING_PT;
    for (size_t i = 0; i < node->lines.count; i++) {
        const cg_label_line *line = &node->lines.items[i];
        cg_type type = {cg_label_font(line->role), p->palette->text, line->role == CG_LINE_PLACE,
                        true};
        bottom += cg_label_line_height(line->role);
        cg_shape_text(p->svg, (cg_point){node->centre.x, bottom - 2.8}, type,
                      cg_span_of(line->text), cg_span_of(line->bold_text));
    }
    cg_buffer_add_text(p->svg, is_linked ? "</g></a></g>\n" : "</g></g>\n");
}

static void draw_graph(painter *p, cg_point origin)
{
    const cg_scene *scene = p->scene;
    cg_buffer_format(p->svg, "<g class=\"graph\" transform=\"translate(%.0f %.0f)\">\n", origin.x,
                     origin.y);
    for (size_t i = scene->edges.count; i--;)
        draw_edge(p, &scene->edges.items[i]);
    for (cg_id i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].shows_recursion)
            draw_loop(p, &scene->nodes[i]);
    }
    for (cg_id i = 0; i < scene->node_count; i++)
        draw_node(p, i);
    cg_buffer_add_text(p->svg, "</g>\n");
}

void cg_draw_scene(const cg_scene *scene, cg_buffer *svg)
{
    cg_buffer body = {0};
    painter p = {.scene = scene, .palette = cg_palette_of(scene->style), .svg = &body};
    double allowed = (double)scene->style->width_pt - 2 * CG_MARGIN_PT;
    cg_point legend =
        cg_legend_draw(scene, fmax(scene->width, fmin(allowed, LEAST_LEGEND_WIDTH_PT)), &body);
    double width = ceil(fmax(scene->width + CG_MARGIN_PT, legend.x) + CG_MARGIN_PT);
    double top = ceil(legend.y) + CG_MARGIN_PT, height = ceil(top + scene->height + CG_MARGIN_PT);
    draw_graph(&p, (cg_point){(width - scene->width) / 2, top});

    p.svg = svg;
    cg_buffer_format(svg,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\""
                     " xmlns:xlink=\"http://www.w3.org/1999/xlink\" id=\"cgraph-%016" PRIx64 "\""
                     " width=\"%.0fpt\" height=\"%.0fpt\" viewBox=\"0 0 %.0f %.0f\""
                     " font-family=\"" CG_FONT_FAMILY "\">\n",
                     cg_hash_bytes(cg_buffer_span(&body)), width, height, width, height);
    cg_buffer_add_text(&p.text, cg_legend_title(scene));
    open_titled(&p, "");
    cg_buffer_format(svg, "<rect width=\"%.0f\" height=\"%.0f\" fill=\"#%06" PRIx32 "\"/>\n", width,
                     height, p.palette->page);
    cg_buffer_add(svg, cg_buffer_span(&body));
    cg_buffer_add_text(svg, "</svg>\n");
    cg_buffer_free(&body);
    cg_buffer_free(&p.text);
}
