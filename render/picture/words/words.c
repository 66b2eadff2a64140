/* The look and size of each box and arrow. */
#include "render/picture/words/parts.h"

/* Graphviz cannot lay out many more arrows than one for each box plus this many. */
enum { MOST_EXTRA_ARROWS = 5000 };
static const double SIDE_PADDING_PT = 8, IDLE_PADDING_PT = 4, LEAST_WIDTH_PT = 36;
static const double LONGEST_BAR_PT = 72, MOST_BAR_PT_A_PERCENT = 6, SHORTEST_BAR_PT = 1.5;
static const double BAR_GAP_PT = 2.5;
static const double THINNEST_PEN_PT = 0.7, WIDEST_PEN_PT = 5;
static const double SIDED_PEN_PT = 1.8; /* of an edge that was added or removed */

static cg_rgb line_colour(const cg_palette *palette, double emphasis)
{
    return emphasis > 0 ? palette->hot_line : emphasis < 0 ? palette->shrunk_line : palette->line;
}

static cg_scene_node box_around(const cg_node_words *node, double padding)
{
    double bar = cg_bar_length(node);
    cg_scene_node box = {.width = fmax(LEAST_WIDTH_PT, ceil(bar + 2 * padding)),
                         .height = 2 * CG_LABEL_PADDING_PT};
    box.height += bar > 0 ? CG_BAR_HEIGHT_PT + BAR_GAP_PT : 0;
    for (size_t i = 0; i < node->lines.count; i++) {
        const cg_label_line *line = &node->lines.items[i];
        cg_font font = cg_label_font(line->role);
        double width = cg_font_width(font, cg_span_of(line->text)) +
                       cg_font_width((cg_font){font.size_pt, true}, cg_span_of(line->bold_text));
        box.width = fmax(box.width, ceil(width + 2 * padding));
        box.height += cg_label_line_height(line->role);
    }
    return box;
}

/* All bars share one scale. Without stack costs they leave out the cost of undrawn callees, which
 * would be a guess. */
static void set_bars(cg_words *w)
{
    bool knows_hidden = w->graph->has_stack;
    double longest = 0;
    for (cg_id i = 0; i < w->diagram->boxes.count; i++) {
        const cg_diagram_box *box = cg_words_box(w, i);
        longest = fmax(longest, knows_hidden ? cg_box_ending_cost(box) : box->self);
    }
    double scale = LONGEST_BAR_PT / fmax(longest, LONGEST_BAR_PT / MOST_BAR_PT_A_PERCENT);
    for (cg_id i = 0; i < w->diagram->boxes.count; i++) {
        const cg_diagram_box *box = cg_words_box(w, i);
        const double percents[] = {box->self, knows_hidden ? box->hidden : 0, box->gc};
        for (cg_bar_part part = 0; part < CG_BAR_PARTS; part++) {
            if (scale * percents[part] >= SHORTEST_BAR_PT)
                w->nodes[i].bar_pt[part] = scale * percents[part];
        }
    }
}

/* Makes a box small and pale, while keeping its text readable. */
static void deemphasize(cg_words *w, cg_node_words *own)
{
    for (size_t i = 0; i < own->lines.count; i++) {
        if (own->lines.items[i].role == CG_LINE_NAME)
            own->lines.items[i].role = CG_LINE_SMALL_NAME;
    }
    own->fill = w->palette->page;
    own->ink = w->palette->line;
    own->outline.colour = cg_rgb_blend(w->palette->line, w->palette->page, 0.6);
}

static void embolden_name(cg_node_words *own)
{
    for (cg_label_line *line = own->lines.items; line < own->lines.items + own->lines.count;
         line++) {
        if (line->role == CG_LINE_NAME)
            *line = (cg_label_line){line->role, "", line->text};
    }
}

/* Counts are spread over many functions, so shares of the total would all be pale. Shades are
 * relative to the highest count drawn instead. */
static double shade_of_count(const cg_words *w, cg_id box)
{
    static const double darkest_percent = 50;
    double heat = cg_graph_heat(w->graph, cg_words_node(w, box));
    return w->highest_heat > 0 ? darkest_percent * heat / w->highest_heat : 0;
}

static cg_rgb fill_of(const cg_words *w, cg_id id)
{
    const cg_diagram_box *box = cg_words_box(w, id);
    const cg_cause *cause = cg_words_cause_at(w, id);
    if (w->style->numbers && cause && cause->is_stack)
        return cg_palette_shade_change(w->palette, cause->percent, 0);
    if (w->style->numbers && !w->graph->comparison && cg_figures_are_counts(w->graph))
        return cg_palette_shade(w->palette, shade_of_count(w, id));
    if (box->is_part)
        return cg_palette_shade(w->palette, box->stack);
    return cg_node_fill(w->graph, box->node, w->style);
}

static bool recedes(const cg_words *w, cg_id box)
{
    bool is_negligible =
        w->graph->flows && w->style->numbers && cg_words_box(w, box)->stack < CG_NEGLIGIBLE_PERCENT;
    return (is_negligible || cg_words_is_idle(w, box)) && !w->nodes[box].is_flagged;
}

static void finish_box(cg_words *w, cg_id box)
{
    cg_node_words *own = &w->nodes[box];
    const cg_change *change = cg_words_change(w, box);
    double emphasis = cg_figures_emphasis(w, box);
    cg_figures_add(w, box);
    own->tag = cg_tag_of_box(w, box);
    own->ink = w->palette->text;
    own->fill = fill_of(w, box);
    own->outline = (cg_stroke){line_colour(w->palette, emphasis),
                               emphasis != 0 ? 1.4 + fmin(fabs(emphasis), 30) / 20 : 0.6,
                               change && change->removed ? CG_DASHED : CG_SOLID};
    bool is_idle = recedes(w, box);
    if (is_idle)
        deemphasize(w, own);
    if (w->marks_own_code && !cg_words_node(w, box)->library)
        embolden_name(own);
    w->scene.nodes[box] = box_around(own, is_idle ? IDLE_PADDING_PT : SIDE_PADDING_PT);
}

/* Whether the arrow carries no cost, and is drawn only because every edge was asked for. */
static bool is_faint(const cg_words *w, const cg_arrow *arrow)
{
    return !w->diagram->is_thinned && cg_words_is_unseen(w, arrow);
}

static void add_loop(cg_words *w, const cg_arrow *loop)
{
    cg_node_words *own = &w->nodes[loop->from];
    w->scene.nodes[loop->from].has_loop = true;
    own->loop_tag = cg_tag_of_arrow(w, loop);
    own->loop_stroke = (cg_stroke){w->palette->line, 0.8, loop->edge.direct ? CG_SOLID : CG_DASHED};
    if (is_faint(w, loop))
        own->loop_stroke.colour = cg_words_unseen_stroke(w, true).colour;
}

/* The line width of an arrow. Most arrows have small shares, so the scale spreads those out. */
static double pen_of(const cg_arrow *arrow)
{
    if (arrow->percent < 0)
        return 1;
    double share = fmin(arrow->percent / 100, 1);
    return THINNEST_PEN_PT + (WIDEST_PEN_PT - THINNEST_PEN_PT) * pow(share, 0.75);
}

static cg_stroke stroke_of(const cg_words *w, const cg_arrow *arrow)
{
    const cg_edge *edge = &arrow->edge;
    cg_dashes dashes = edge->direct ? CG_SOLID : CG_DASHED;
    if (edge->only_on)
        return (cg_stroke){line_colour(w->palette, edge->only_on == CG_ONLY_NEW ? 1 : -1),
                           SIDED_PEN_PT, dashes};
    if (cg_words_is_unseen(w, arrow))
        return cg_words_unseen_stroke(w, edge->direct);
    return (cg_stroke){line_colour(w->palette, arrow->carries_change ? edge->change_percent : 0),
                       pen_of(arrow), dashes};
}

static void add_arrow(cg_words *w, size_t index)
{
    const cg_arrow *arrow = &w->diagram->arrows.items[index];
    const cg_edge *edge = &arrow->edge;
    cg_stroke stroke = stroke_of(w, arrow);
    const char *label = !edge->only_on ? "" : edge->only_on == CG_ONLY_NEW ? "added" : "removed";
    w->edges[index] =
        (cg_edge_words){label, cg_tag_of_arrow(w, arrow), stroke,
                        edge->kind == CG_EDGE_INLINE ? w->palette->page : stroke.colour};
    w->scene.edges[index] = (cg_scene_edge){
        .tail = arrow->from,
        .head = arrow->to,
        .upward = arrow->is_upward,
        .pen = stroke.width,
        .importance = fmin(fmax(arrow->percent / 100, 0), 1),
        .is_faint = is_faint(w, arrow),
        .look = (uint64_t)edge->direct << 32 | (uint64_t)stroke.dashes << 24 | stroke.colour,
        .label_size = {cg_font_width(CG_SMALL_FONT, cg_span_of(label)),
                       0.8 * CG_SMALL_FONT.size_pt}};
}

/* Among many of a library's functions, the user's own are hard to find. */
static bool is_mostly_library(const cg_diagram *diagram)
{
    size_t own = 0;
    for (size_t i = 0; i < diagram->boxes.count; i++)
        own += !diagram->boxes.items[i].shown.library;
    size_t most = diagram->graph->profile->traits.is_mostly_start_up ? diagram->boxes.count - 1
                                                                     : diagram->boxes.count / 3;
    return own && own <= most;
}

static const cg_cause *first_cause_with_a_box(const cg_diagram *diagram)
{
    bool *has_box = CG_NEW(bool, diagram->graph->nodes.count);
    for (size_t i = 0; i < diagram->boxes.count; i++)
        has_box[diagram->boxes.items[i].node] = true;
    const cg_cause *cause = cg_words_first_cause(diagram->graph, has_box);
    free(has_box);
    return cause;
}

cg_words *cg_words_new(const cg_diagram *diagram, const cg_style *style)
{
    size_t boxes = diagram->boxes.count;
    size_t arrows = CG_MIN(diagram->arrows.count, diagram->forest_count + MOST_EXTRA_ARROWS);
    cg_words *w = CG_NEW(cg_words, 1);
    *w = (cg_words){.diagram = diagram,
                    .graph = diagram->graph,
                    .style = style,
                    .palette = cg_palette_of(style),
                    .cause = first_cause_with_a_box(diagram),
                    .marks_own_code = is_mostly_library(diagram),
                    .least_detail = cg_figures_least_detail(diagram),
                    .nodes = CG_NEW(cg_node_words, boxes),
                    .edges = CG_NEW(cg_edge_words, arrows)};
    w->scene = (cg_scene){.nodes = CG_NEW(cg_scene_node, boxes),
                          .node_order = cg_diagram_costliest_first(diagram),
                          .node_count = boxes,
                          .runs_right = style->direction == CG_DIRECTION_RIGHT,
                          .edges = CG_NEW(cg_scene_edge, arrows),
                          .forest_count = diagram->forest_count,
                          .offered_count = arrows};
    for (cg_id box = 0; box < boxes; box++)
        w->highest_heat = fmax(w->highest_heat, cg_graph_heat(w->graph, cg_words_node(w, box)));
    cg_labels_add_names(w);
    cg_labels_add_jit(w);
    if (style->numbers && !w->graph->comparison && !cg_figures_are_counts(w->graph))
        set_bars(w);
    for (cg_id box = 0; box < boxes; box++)
        finish_box(w, box);
    for (size_t i = 0; i < arrows; i++)
        add_arrow(w, i);
    for (size_t i = 0; i < diagram->loops.count; i++)
        add_loop(w, &diagram->loops.items[i]);
    cg_clusters_add(w);
    cg_highlight_apply(w);
    return w;
}

void cg_words_free(cg_words *words)
{
    if (!words)
        return;
    for (size_t i = 0; i < words->scene.node_count; i++)
        free(words->nodes[i].lines.items);
    cg_scene_free(&words->scene);
    free(words->clusters);
    cg_pool_free(&words->texts);
    cg_free_all((void *[]){words->scene.node_order, words->nodes, words->edges, words}, 4);
}
