/* The look and size of each box and edge. */
#include "cg/view/closure.h"
#include "render/picture/words/parts.h"

/* Edges beyond a forest may close cycles, and finding those takes quadratic room. */
enum { MOST_NODES_WITH_CYCLES = 4096, MOST_EXTRA_EDGES = 5000 };
static const double SIDE_PADDING_PT = 7, LEAST_WIDTH_PT = 36;
static const double SIDED_PEN_PT = 1.8; /* of an edge that was added or removed */
static const double IDLE_PADDING_PT = 4;
static const double WHOLE_SHARE = 0.95; /* of its callee's cost, needs no figure on an edge */
static const double LEAST_LABELLED_SHARE = 0.01; /* where every edge is drawn */

static cg_rgb line_colour(const cg_palette *palette, double emphasis)
{
    return emphasis > 0 ? palette->hot_line : emphasis < 0 ? palette->shrunk_line : palette->line;
}

static cg_scene_node box_around(const cg_node_words *node, double padding)
{
    cg_scene_node box = {.width = LEAST_WIDTH_PT, .height = 2 * CG_LABEL_PADDING_PT};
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

/* Small and pale, with no less contrast than text needs. */
static void recede(cg_words *w, cg_node_words *own)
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

static void finish_node(cg_words *w, cg_id node)
{
    cg_node_words *own = &w->nodes[node];
    const cg_change *change = cg_words_change(w, node);
    double emphasis = cg_figures_emphasis(w, node);
    cg_figures_add(w, node);
    own->tag = cg_tag_of_node(w, node);
    const cg_cause *cause = cg_words_cause_at(w, node);
    own->ink = w->palette->text;
    own->fill = w->style->numbers && cause && cause->is_stack
                    ? cg_palette_shade_change(w->palette, cause->percent, 0)
                    : cg_node_fill(w->graph, w->view->nodes.items[node], w->style);
    own->outline = (cg_stroke){line_colour(w->palette, emphasis),
                               emphasis != 0 ? 1.4 + fmin(fabs(emphasis), 30) / 20 : 0.6,
                               change && change->removed ? CG_DASHED : CG_SOLID};
    own->loop_tag.tooltip = "recursive, by way of other nodes";
    own->loop_stroke = (cg_stroke){w->palette->line, 1, CG_FINELY_DASHED};
    bool is_idle = w->accounts[node].is_idle;
    if (is_idle)
        recede(w, own);
    if (w->marks_own_code && !cg_view_node(w->view, node)->library)
        embolden_name(own);
    w->scene.nodes[node] = box_around(own, is_idle ? IDLE_PADDING_PT : SIDE_PADDING_PT);
}

/* Unseen, and drawn only because every edge is. */
static bool is_faint(const cg_words *w, const cg_edge *edge)
{
    return !w->is_thinned && cg_words_is_unseen(w, edge);
}

static void add_self_edge(cg_words *w, const cg_edge *edge)
{
    cg_id node = w->view->position[edge->from];
    w->nodes[node].has_self_edge = true;
    w->nodes[node].loop_tag = cg_tag_of_edge(w, edge);
    if (edge->direct)
        w->nodes[node].loop_stroke.dashes = CG_SOLID;
    if (is_faint(w, edge))
        w->nodes[node].loop_stroke.colour = cg_words_unseen_stroke(w, true).colour;
}

/* The part of its callee's change that came along an edge, if both are large; else 0. */
static double part_of_change(const cg_words *w, const cg_edge *edge)
{
    const cg_change *callee = cg_words_change(w, w->view->position[edge->to]);
    if (!w->style->numbers || !callee || !callee->significant_stack ||
        fabs(edge->change_percent) < CG_HOT_CHANGE_PERCENT)
        return 0;
    double part = edge->change_percent / callee->stack_percent;
    return part >= 0.2 ? part : 0;
}

/* An edge without a figure brings all of its callee's cost, or change. */
static cg_amount edge_label(const cg_words *w, const cg_edge *edge, double share)
{
    if (edge->side)
        return edge->side == CG_SIDE_NEW ? (cg_amount){"added"} : (cg_amount){"removed"};
    double part = part_of_change(w, edge);
    if (part != 0 && fabs(part - 1) > 0.1)
        return cg_amount_change(edge->change_percent, w->style->precision);
    double callee = cg_graph_heat(w->graph, &w->graph->nodes.items[edge->to]) / 100;
    double least = w->is_thinned ? pow(10, -w->style->precision) / 200 : LEAST_LABELLED_SHARE;
    if (!w->graph->comparison && edge->weight.known && share >= least &&
        share < WHOLE_SHARE * callee)
        return cg_amount_percent(edge->weight, w->graph->total, w->style->precision);
    return (cg_amount){""};
}

/* Without a weight, a share is only the most that can have passed, which a width must not claim. */
static double pen_of(const cg_words *w, const cg_edge *edge, double share)
{
    if (share < 0)
        return 1;
    if (edge->weight.known)
        return share < 0.002 && !w->is_thinned ? 0.5 : 0.8 + 2.6 * share;
    return share < 0.01 ? 0.6 : 1.2;
}

static void add_edge(cg_words *w, size_t index, const cg_edge *edge)
{
    double share = w->style->numbers ? cg_edge_share(w->graph, edge) : -1;
    double pen = pen_of(w, edge, share);
    cg_stroke stroke = {
        line_colour(w->palette, part_of_change(w, edge) != 0 ? edge->change_percent : 0), pen,
        edge->direct ? CG_SOLID : CG_DASHED};
    if (edge->side) {
        pen = SIDED_PEN_PT;
        stroke = (cg_stroke){line_colour(w->palette, edge->side == CG_SIDE_NEW ? 1 : -1), pen,
                             stroke.dashes};
    }
    if (cg_words_is_unseen(w, edge))
        stroke = cg_words_unseen_stroke(w, edge->direct);
    const char *label = cg_words_format(w, "%s", edge_label(w, edge, share).text);
    w->edges[index] =
        (cg_edge_words){edge, label, cg_tag_of_edge(w, edge), stroke,
                        edge->kind == CG_EDGE_INLINE ? w->palette->page : stroke.colour};
    w->scene.edges[index] = (cg_scene_edge){
        .tail = w->view->position[edge->from],
        .head = w->view->position[edge->to],
        .pen = pen,
        .importance = fmax(share, 0),
        .is_faint = is_faint(w, edge),
        .look = (uint64_t)edge->direct << 32 | (uint64_t)stroke.dashes << 24 | stroke.colour,
        .label_size = {cg_font_width(CG_SMALL_FONT, cg_span_of(label)),
                       0.8 * CG_SMALL_FONT.size_pt}};
}

/* Of the edges of a cycle, the last to come, which is the lightest, points up. */
static void break_cycles(cg_scene *scene)
{
    cg_closure *downward = cg_closure_new(scene->node_count);
    for (cg_scene_edge *edge = scene->edges; edge < scene->edges + scene->offered_count; edge++) {
        edge->upward = cg_closure_leads(downward, edge->head, edge->tail);
        if (!edge->upward)
            cg_closure_add(downward, edge->tail, edge->head);
    }
    cg_closure_free(downward);
}

void cg_words_add_loops(cg_words *w)
{
    cg_scene *scene = &w->scene;
    cg_closure *drawn =
        scene->edge_count > scene->forest_count ? cg_closure_new(scene->node_count) : NULL;
    for (size_t i = 0; drawn && i < scene->edge_count; i++)
        cg_closure_add(drawn, scene->edges[i].tail, scene->edges[i].head);
    /* In a tree `recursive` is what the run did; elsewhere it only says that arcs form a cycle. */
    bool is_tree = cg_profile_is_tree(w->graph->profile);
    for (cg_id i = 0; i < scene->node_count; i++) {
        bool is_shown = drawn && cg_closure_leads(drawn, i, i);
        scene->nodes[i].has_loop = w->nodes[i].has_self_edge ||
                                   (is_tree && cg_view_node(w->view, i)->recursive && !is_shown);
    }
    cg_closure_free(drawn);
}

const cg_cause *cg_words_first_cause(const cg_view *view)
{
    const cg_comparison *comparison = view->graph->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.count; i++) {
        if (view->kept[comparison->causes.items[i].node])
            return &comparison->causes.items[i];
    }
    return NULL;
}

/* Among many of a library's functions, the user's own are hard to find. */
static bool is_mostly_library(const cg_view *view)
{
    size_t own = 0;
    for (size_t i = 0; i < view->nodes.count; i++)
        own += !cg_view_node(view, i)->library;
    return own && 3 * own <= view->nodes.count;
}

cg_words *cg_words_new(const cg_view *view, const cg_stacks *stacks, const cg_style *style,
                       bool thin)
{
    cg_edge_order order = cg_edge_order_of(view, style->numbers);
    if (thin)
        cg_edge_order_thin(&order, view, style->numbers);
    size_t nodes = view->nodes.count;
    size_t extra = nodes <= MOST_NODES_WITH_CYCLES ? MOST_EXTRA_EDGES : 0;
    size_t edges = CG_MIN(order.edges.count, order.forest_count + extra);
    cg_words *w = CG_NEW(cg_words, 1);
    *w = (cg_words){view,
                    view->graph,
                    style,
                    cg_palette_of(style),
                    thin,
                    order,
                    cg_words_first_cause(view),
                    .marks_own_code = is_mostly_library(view),
                    .nodes = CG_NEW(cg_node_words, nodes),
                    .edges = CG_NEW(cg_edge_words, edges)};
    w->scene = (cg_scene){CG_NEW(cg_scene_node, nodes), order.nodes.items,  nodes,
                          CG_NEW(cg_scene_edge, edges), order.forest_count, .offered_count = edges};
    cg_accounts_draw_up(w, stacks);
    cg_labels_add_names(w);
    cg_labels_add_jit(w);
    for (cg_id node = 0; node < nodes; node++)
        finish_node(w, node);
    for (size_t i = 0; i < edges; i++)
        add_edge(w, i, &view->edges.items[order.edges.items[i]]);
    for (size_t i = 0; i < view->edges.count; i++) {
        if (view->edges.items[i].from == view->edges.items[i].to)
            add_self_edge(w, &view->edges.items[i]);
    }
    if (edges > order.forest_count)
        break_cycles(&w->scene);
    return w;
}

void cg_words_free(cg_words *words)
{
    if (!words)
        return;
    for (size_t i = 0; i < words->scene.node_count; i++)
        free(words->nodes[i].lines.items);
    cg_scene_free(&words->scene);
    cg_edge_order_free(&words->order);
    cg_pool_free(&words->texts);
    cg_free_all((void *[]){words->accounts, words->nodes, words->edges, words}, 4);
}
