/* A small layout takes dot milliseconds, and its quality is largely luck. So we try several: with
 * ever shorter rows, with and without pairs of leaves, and then variations of the best. The effort
 * is counted in rows spanned, never in time, so that the result is the same on every machine. */
#include "render/picture/geometry/steps.h"

enum {
    /* The largest span of one layout, which takes about 0.1 s; see cg_rows_assign. */
    MOST_SPAN = 900,
    ALWAYS_FITTED_NODES = 36, /* up to this many nodes, any layout that fits is clear enough */
    START_EFFORT = 80,        /* the fixed effort that each layout is charged */
    MOST_WIDENINGS = 3,
    SECONDS = 5
};

static const double UNFIT = 1e12;
/* The width that is as bad as one cluster label with an edge through it. Where boxes cannot be
 * dropped, almost any width is better. */
static const double COVERING_LABEL_PT = 100, FINAL_COVERING_LABEL_PT = 2000;
static const double OVERFLOW_COST = 1.3;   /* the penalty factor for exceeding the page's width */
static const double HOPELESS_WIDTH = 1.15; /* no variation fits a layout of this many page widths */

typedef struct {
    cg_row_options rows;
    bool pairs_leaves;
    unsigned shuffle;
} plan;

typedef struct {
    cg_scene *scene;
    cg_leaf_pairs pairs;
    const cg_page *page;
    bool may_overflow;
    double covering_label_pt;
    plan best;
    cg_scene best_scene;    /* a copy, with its positions */
    double least;           /* the penalty of best_scene */
    size_t covering_labels; /* of clusters, in the latest layout */
    bool best_is_plain, failed;
} search;

static cg_scene *subject_of(search *s, plan p)
{
    return p.pairs_leaves ? &s->pairs.scene : s->scene;
}

/* Returns whether any cluster was widened. */
static bool widen_clusters(cg_scene *scene)
{
    bool has_changed = false;
    for (size_t i = 0; i < scene->cluster_count; i++) {
        cg_scene_cluster *cluster = &scene->clusters[i];
        has_changed |= cluster->label_covers && !cluster->is_widened;
        cluster->is_widened |= cluster->label_covers;
    }
    return has_changed;
}

/* Repeats the layout with wider clusters while their labels cover edges. Returns false if dot
 * failed. */
static bool run_dot(search *s, cg_scene *scene, cg_dot_options options)
{
    for (size_t i = 0; i < scene->cluster_count; i++)
        scene->clusters[i].is_widened = false;
    for (int round = 0; round < MOST_WIDENINGS; round++) {
        if (!cg_dot_lay_out(scene, options, s->page))
            return false;
        s->covering_labels = cg_clusters_place_labels(scene);
        if (!widen_clusters(scene))
            break;
    }
    return true;
}

static bool carry_out(search *s, plan p)
{
    cg_rows_assign(subject_of(s, p), p.rows);
    cg_dot_options options = {
        .width = fmax(s->page->width - 4, p.rows.width), .shuffle = p.shuffle, .seconds = SECONDS};
    s->failed = !run_dot(s, subject_of(s, p), options);
    if (s->failed)
        return false;
    if (p.pairs_leaves)
        cg_leaf_pairs_apply(&s->pairs, s->scene);
    cg_pack_parts(s->scene, s->page->width);
    return true;
}

/* Scores a layout; lower is better. Unless overflow is allowed, any layout that fits the page beats
 * all that do not. A layout with an edge through a box or a cluster's label counts as not fitting.
 */
static double penalty_of(const search *s, cg_clutter clutter)
{
    double excess = s->scene->width / s->page->width;
    size_t struck = s->covering_labels + clutter.edges_across_boxes;
    if (struck)
        return UNFIT + s->scene->width + s->covering_label_pt * (double)struck;
    if (excess <= 1)
        return clutter.total;
    return s->may_overflow ? OVERFLOW_COST * excess * clutter.total : UNFIT + s->scene->width;
}

/* Both scenes must have room for the same nodes, edges and clusters. */
static void copy_positions(cg_scene *to, const cg_scene *from)
{
    memcpy(to->clusters, from->clusters, from->cluster_count * sizeof *to->clusters);
    memcpy(to->nodes, from->nodes, from->node_count * sizeof *to->nodes);
    for (size_t i = 0; i < from->edge_count; i++) {
        cg_scene_edge *edge = &to->edges[i];
        free(edge->path.items);
        *edge = from->edges[i];
        memset(&edge->path, 0, sizeof edge->path);
        for (size_t point = 0; point < from->edges[i].path.count; point++)
            CG_PUSH(edge->path, from->edges[i].path.items[point]);
    }
    to->cluster_count = from->cluster_count;
    to->node_count = from->node_count;
    to->edge_count = from->edge_count;
    to->width = from->width;
    to->height = from->height;
}

static void try_plan(search *s, plan p)
{
    if (!carry_out(s, p))
        return;
    cg_clutter clutter = cg_clutter_of(s->scene);
    double penalty = penalty_of(s, clutter);
    /* Readers expect nodes in their natural places, so a small gain is not always enough to replace
     * the best layout. */
    if (penalty >= (penalty < UNFIT && !p.shuffle ? 0.95 * s->least : s->least))
        return;
    s->least = penalty;
    s->best = p;
    s->best_is_plain = s->scene->width <= s->page->width && clutter.is_plain && !s->covering_labels;
    copy_positions(&s->best_scene, s->scene);
}

/* Once a layout fits, shorter rows only make it taller. */
static void try_rows(search *s, bool pairs_leaves)
{
    static const double fills[] = {0.96, 0.86, 0.76, 0.66, 0.52};
    size_t last_span = SIZE_MAX;
    for (size_t i = 0; i < CG_COUNT(fills) && !s->failed; i++) {
        plan p = {.rows.width = fills[i] * s->page->width, .pairs_leaves = pairs_leaves};
        size_t span = cg_rows_assign(subject_of(s, p), p.rows);
        if (span > MOST_SPAN)
            return;
        if (span == last_span)
            continue;
        last_span = span;
        try_plan(s, p);
        if (s->scene->width <= s->page->width && !s->covering_labels)
            return;
    }
}

/* Where calls run to the right, the width depends on their depth, and a column may be any height.
 */
static void try_columns(search *s)
{
    plan p = {.rows.width = INFINITY};
    if (cg_rows_assign(s->scene, p.rows) <= MOST_SPAN)
        try_plan(s, p);
}

static void try_wider_rows(search *s)
{
    static const double fills[] = {1.3, 1.9};
    for (size_t i = 0; i < CG_COUNT(fills) && !s->best_is_plain && !s->failed; i++) {
        plan p = {.rows.width = fills[i] * s->page->width, .pairs_leaves = s->best.pairs_leaves};
        if (cg_rows_assign(subject_of(s, p), p.rows) <= MOST_SPAN)
            try_plan(s, p);
    }
}

/* Returns a variation of a plan. Each one shuffles the edges differently, and most also change one
 * other setting. */
static plan variation_of(plan p, unsigned number)
{
    enum { URGENCY, ORDER_ONLY, BINDING, NARROWER, WIDER, KINDS };
    p.shuffle = number + 1;
    p.rows.heavy_first ^= number % KINDS == URGENCY;
    p.rows.is_binding ^= number % KINDS == BINDING;
    p.rows.width *= number % KINDS == NARROWER ? 0.92 : number % KINDS == WIDER ? 1.04 : 1;
    return p;
}

static void try_variations(search *s, size_t effort)
{
    size_t spent = 0;
    for (unsigned i = 0; !s->best_is_plain && !s->failed; i++) {
        plan p = variation_of(s->best, i);
        size_t span = cg_rows_assign(subject_of(s, p), p.rows);
        spent += span + START_EFFORT;
        if (spent > effort)
            return;
        if (span <= MOST_SPAN)
            try_plan(s, p);
    }
}

cg_search_result cg_geometry_search(cg_scene *scene, const cg_page *page, size_t effort,
                                    bool allow_wider)
{
    search s = {.scene = scene,
                .pairs = cg_leaf_pairs_of(scene),
                .page = page,
                .may_overflow = allow_wider && scene->node_count > ALWAYS_FITTED_NODES,
                .covering_label_pt = allow_wider ? FINAL_COVERING_LABEL_PT : COVERING_LABEL_PT,
                .best_scene = {.clusters = CG_NEW(cg_scene_cluster, scene->cluster_count),
                               .nodes = CG_NEW(cg_scene_node, scene->node_count),
                               .edges = CG_NEW(cg_scene_edge, scene->edge_count),
                               .offered_count = scene->edge_count},
                .least = INFINITY};
    if (scene->runs_right)
        try_columns(&s);
    else
        try_rows(&s, false);
    if (s.pairs.count)
        try_rows(&s, true);
    if (s.may_overflow && !scene->runs_right)
        try_wider_rows(&s);
    if (isfinite(s.least) && (allow_wider || s.least < UNFIT + HOPELESS_WIDTH * page->width))
        try_variations(&s, effort);
    bool is_done = !s.failed && (allow_wider ? isfinite(s.least) : s.least < UNFIT);
    if (is_done)
        copy_positions(scene, &s.best_scene);
    cg_scene_free(&s.best_scene);
    cg_leaf_pairs_free(&s.pairs);
    return is_done ? CG_LAID_OUT : s.failed ? CG_LAYOUT_FAILED : CG_TOO_WIDE;
}
