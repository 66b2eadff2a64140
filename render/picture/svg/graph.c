#include "render/picture/svg/shapes.h"
#include "render/picture/svg/svg.h"

static const double CORNER_RADIUS_PT = 6;

static void draw_label(cg_buffer *svg, const cg_scene_edge *edge, const char *label,
                       const cg_palette *palette)
{
    cg_box box = edge->label_box;
    if (edge->label_covers)
        cg_shape_box(svg, (cg_box){box.left - 1, box.top - 1.5, box.right + 1, box.bottom + 1.5}, 2,
                     palette->page, (cg_stroke){palette->page, 0, CG_SOLID});
    cg_shape_text(svg, (cg_point){box.left, box.bottom - 0.5},
                  (cg_type){.font = CG_SMALL_FONT, .colour = palette->page_text}, cg_span_of(label),
                  (cg_span){0});
}

static void draw_edge(cg_buffer *svg, const cg_scene_edge *edge, const cg_edge_words *words,
                      const cg_palette *palette)
{
    cg_shape_open(svg, "edge", words->tag);
    cg_shape_curve(svg, edge->path.items, edge->path.count, words->stroke);
    cg_shape_arrowhead(svg, edge->path.items[edge->path.count - 1], edge->tip, words->stroke.colour,
                       words->arrow_fill);
    if (edge->has_label)
        draw_label(svg, edge, words->label, palette);
    cg_shape_close(svg, words->tag);
}

static void draw_loop(cg_buffer *svg, const cg_scene_node *node, const cg_node_words *words)
{
    cg_point corner = {node->centre.x + node->loop_corner.x * (node->width / 2 - 0.5),
                       node->centre.y + node->loop_corner.y * (node->height / 2 - 0.5)};
    cg_shape_open(svg, "edge", words->loop_tag);
    cg_shape_loop(svg, corner, node->loop_corner, words->loop_stroke);
    cg_shape_close(svg, words->loop_tag);
}

static void draw_bar(cg_buffer *svg, cg_point top_centre, const cg_node_words *words,
                     const cg_palette *palette)
{
    static const char *const classes[] = {"self", "hidden", "gc"};
    double left = top_centre.x - cg_bar_length(words) / 2;
    for (cg_bar_part part = 0; part < CG_BAR_PARTS; part++) {
        cg_box box = {left, top_centre.y, left + words->bar_pt[part],
                      top_centre.y + CG_BAR_HEIGHT_PT};
        cg_rgb fill = cg_rgb_blend(cg_bar_fill(palette, part), words->fill, words->fading);
        cg_stroke outline = cg_bar_outline(palette, part);
        outline.colour = cg_rgb_blend(outline.colour, words->fill, words->fading);
        if (words->bar_pt[part] > 0)
            cg_shape_bar(svg, box, classes[part], fill, outline);
        left = box.right;
    }
}

static void draw_node(cg_buffer *svg, const cg_scene_node *node, const cg_node_words *words,
                      const cg_palette *palette)
{
    cg_box box = cg_scene_box(node);
    cg_shape_open(svg, "node", words->tag);
    cg_shape_box(svg, box, CORNER_RADIUS_PT, words->fill, words->outline);
    double bottom = box.top + CG_LABEL_PADDING_PT;
    for (size_t i = 0; i < words->lines.count; i++) {
        const cg_label_line *line = &words->lines.items[i];
        cg_type type = {cg_label_font(line->role), words->ink, line->role == CG_LINE_PLACE, true};
        bottom += cg_label_line_height(line->role);
        cg_shape_text(svg, (cg_point){node->centre.x, bottom - 2.8}, type, cg_span_of(line->text),
                      cg_span_of(line->bold_text));
    }
    draw_bar(svg, (cg_point){node->centre.x, bottom + 1}, words, palette);
    cg_shape_close(svg, words->tag);
}

static void draw_cluster_label(cg_buffer *svg, const cg_scene_cluster *cluster,
                               const cg_cluster_words *words)
{
    cg_point at = {cluster->label_box.left, cluster->label_box.bottom - 2};
    cg_shape_text(svg, at, (cg_type){.font = CG_CLUSTER_FONT, .colour = words->ink},
                  cg_span_of(words->name), (cg_span){0});
    at.x += cg_font_width(CG_CLUSTER_FONT, cg_span_of(words->name)) + CG_CLUSTER_FIGURE_GAP_PT;
    if (*words->figure)
        cg_shape_text(svg, at, (cg_type){.font = CG_DETAIL_FONT, .colour = words->ink},
                      cg_span_of(words->figure), (cg_span){0});
}

static void draw_cluster(cg_buffer *svg, const cg_scene_cluster *cluster,
                         const cg_cluster_words *words)
{
    cg_shape_open(svg, "cluster", words->tag);
    cg_shape_box(svg, cluster->frame, CORNER_RADIUS_PT, words->fill, words->outline);
    draw_cluster_label(svg, cluster, words);
    cg_shape_close(svg, words->tag);
}

/* Draws the label again, on top of the edges that cross it. */
static void uncover_cluster_label(cg_buffer *svg, const cg_scene_cluster *cluster,
                                  const cg_cluster_words *words)
{
    cg_shape_box(svg, cg_box_grown(cluster->label_box, 1), 2, words->fill,
                 (cg_stroke){words->fill, 0, CG_SOLID});
    draw_cluster_label(svg, cluster, words);
}

void cg_svg_graph(cg_buffer *svg, const cg_words *words)
{
    const cg_scene *scene = &words->scene;
    for (size_t i = 0; i < scene->cluster_count; i++)
        draw_cluster(svg, &scene->clusters[i], &words->clusters[i]);
    /* Labels that cover lines come last, so that no line crosses them. */
    for (int covers = 0; covers <= 1; covers++) {
        for (size_t i = scene->edge_count; i--;) {
            if (scene->edges[i].label_covers == covers)
                draw_edge(svg, &scene->edges[i], &words->edges[i], words->palette);
        }
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        if (scene->clusters[i].label_covers)
            uncover_cluster_label(svg, &scene->clusters[i], &words->clusters[i]);
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].has_loop)
            draw_loop(svg, &scene->nodes[i], &words->nodes[i]);
    }
    for (size_t i = 0; i < scene->node_count; i++)
        draw_node(svg, &scene->nodes[i], &words->nodes[i], words->palette);
}
