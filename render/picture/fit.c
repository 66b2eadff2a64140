/* Decides how much to draw: as many nodes as read well in the width, or all that the user asked
 * for, with as many of their edges as Graphviz can lay out in good time. */
#include <math.h>

#include "cg/view/budget.h"
#include "render/picture/arrange.h"
#include "render/picture/draw.h"
#include "render/picture/legend.h"

enum {
    USUAL_NODES = 30, /* at the usual width */
    USUAL_WIDTH_PT = 800,
    FEWEST_NODES = 3,
    MOST_FITTED_NODES = 250,
    ALWAYS_DRAWN_NODES = 12,    /* a profile this small is drawn with even its idle functions */
    WHOLE_SELECTION_NODES = 60, /* a -keep selection this small is drawn whole */
    MOST_PLACED_NODES = 600,
    LARGEST_DOT_FOREST = 1000, /* in edges */
    QUICK_SPAN = 2500,         /* see cg_rows_assign: about a second */
    PATIENT_SPAN = 5000,       /* a few seconds */
    QUICK_SECONDS = 5,
    PATIENT_SECONDS = 20
};

static const double TALLEST = 1.35; /* a picture's height, in widths, before it sheds nodes */

typedef struct {
    const cg_writing *writing;
    double width;  /* inside the margins */
    cg_view *view; /* our own, projected */
    cg_scene *scene;
    bool is_troubled; /* a layout failed, so there is no use in trying many more */
    bool was_slow;    /* edges were left out only for the sake of time */
} fitter;

static void release(fitter *f)
{
    cg_scene_free(f->scene);
    cg_view_free(f->view);
    f->scene = NULL;
    f->view = NULL;
}

/* Takes every edge if they stay within the span. Only that is worth a long wait, so otherwise it
 * takes as many as are quick. */
static void set_edges_within(fitter *f, size_t most_span)
{
    cg_scene *scene = f->scene;
    size_t fitting = scene->order.forest_count;
    cg_scene_set_edges(scene, scene->order.edges.count);
    if (cg_rows_assign(scene, CG_NATURAL_ROWS) > most_span) {
        size_t too_many = fitting > LARGEST_DOT_FOREST ? fitting : scene->edges.count;
        while (fitting + 1 < too_many) {
            size_t middle = fitting + (too_many - fitting) / 2;
            cg_scene_set_edges(scene, middle);
            bool fits = cg_rows_assign(scene, CG_NATURAL_ROWS) <= CG_MIN(most_span, QUICK_SPAN);
            *(fits ? &fitting : &too_many) = middle;
        }
        cg_scene_set_edges(scene, fitting);
    }
    f->was_slow = scene->edges.count < scene->order.edges.count;
}

/* Takes over the view. */
static bool set_scene(fitter *f, cg_view *view, bool thin, size_t most_span)
{
    release(f);
    f->view = view;
    if (!cg_view_project(view, f->writing->err))
        return false;
    f->scene = cg_scene_new(view, f->writing->style);
    f->scene->is_thinned = thin;
    if (thin)
        cg_edge_order_thin(&f->scene->order, view, f->writing->style->numbers);
    set_edges_within(f, most_span);
    return true;
}

/* Very many small parts make a square rather than a ribbon. */
static void pack(fitter *f)
{
    size_t count = f->scene->node_count;
    cg_pack_parts(f->scene,
                  fmax(f->width, count > MOST_FITTED_NODES ? 100 * sqrt((double)count) : 0));
}

static bool lay_out(fitter *f)
{
    f->writing->host->progress("laying out the picture", 0, 0);
    bool is_quick = cg_rows_assign(f->scene, CG_NATURAL_ROWS) <= QUICK_SPAN;
    cg_layout_options options = {.width = INFINITY,
                                 .seconds = is_quick ? QUICK_SECONDS : PATIENT_SECONDS};
    if (!cg_layout_run(f->scene, options, f->writing->host, f->writing->err))
        return false;
    pack(f);
    return true;
}

/* As dot sees fit; failing that, only the heaviest caller of each node. */
static bool lay_out_freely(fitter *f)
{
    cg_scene *scene = f->scene;
    size_t forest = scene->order.forest_count;
    if (scene->edges.count > forest) {
        if (lay_out(f))
            return true;
        f->was_slow = true;
        cg_scene_set_edges(scene, forest);
    }
    if (forest > LARGEST_DOT_FOREST) {
        cg_blocks_lay_out(scene);
        pack(f);
    } else if (!lay_out(f)) {
        cg_error_prefix(f->writing->err, "cannot draw this graph (try a smaller -max-nodes, or "
                                         "-T dot, which needs no layout)");
        return false;
    }
    return true;
}

static bool squeeze(fitter *f, bool settle)
{
    if (f->scene->node_count > MOST_FITTED_NODES)
        return false;
    cg_squeeze_result result = cg_squeeze(f->scene, f->writing, f->width, settle);
    f->is_troubled |= result == CG_LAYOUT_FAILED;
    return result == CG_SQUEEZED;
}

static size_t room_for(unsigned width_pt)
{
    double nodes =
        USUAL_NODES * pow((double)width_pt / USUAL_WIDTH_PT, width_pt < USUAL_WIDTH_PT ? 1 : 1.3);
    return (size_t)fmax(fmin(round(nodes), MOST_FITTED_NODES), 4);
}

static bool fit_to_width(fitter *f)
{
    const cg_view *selection = f->writing->view;
    size_t room = room_for(f->writing->style->width_pt);
    cg_ranking ranking;
    if (!cg_budget_rank(selection, room, &ranking, f->writing->err))
        return false;
    bool shows_idle =
        ranking.order.count <= (f->writing->style->numbers ? ALWAYS_DRAWN_NODES : room);
    size_t count = CG_MIN(shows_idle ? ranking.order.count : ranking.worthwhile, room);
    bool ok;
    while ((ok = set_scene(f, cg_budget_take(selection, &ranking, count), true, QUICK_SPAN))) {
        if (squeeze(f, count <= FEWEST_NODES)) {
            bool is_tall = f->scene->height > TALLEST * fmax(f->width, USUAL_WIDTH_PT);
            if (!is_tall || shows_idle || count <= CG_MAX(room * 3 / 5, FEWEST_NODES))
                break;
        } else if (count <= FEWEST_NODES || f->is_troubled) {
            ok = lay_out_freely(f);
            break;
        }
        count -= CG_MAX(count / 12, 1);
    }
    free(ranking.order.items);
    return ok;
}

static bool draw_every_node(fitter *f, bool with_every_edge)
{
    const cg_view *selection = f->writing->view;
    cg_view *view = cg_view_new(selection->graph, selection->kept);
    view->omitted_nodes = selection->omitted_nodes;
    bool is_patient = f->writing->style->max_nodes == 0 && view->nodes.count <= QUICK_SPAN;
    size_t most_span = is_patient ? PATIENT_SPAN : QUICK_SPAN;
    return set_scene(f, view, !with_every_edge, most_span) &&
           (squeeze(f, true) || lay_out_freely(f));
}

static bool arrange(fitter *f)
{
    const cg_style *style = f->writing->style;
    const cg_view *view = f->writing->view;
    bool is_small_selection =
        style->selected && !view->omitted_nodes && view->nodes.count <= WHOLE_SELECTION_NODES;
    if (is_small_selection || style->max_nodes == 0)
        return draw_every_node(f, true);
    return style->max_nodes == CG_MAX_NODES_UNSET ? fit_to_width(f) : draw_every_node(f, false);
}

static void note_omissions(const fitter *f)
{
    bool lacks_nodes = f->view->omitted_nodes > f->writing->view->omitted_nodes;
    if (!lacks_nodes && cg_scene_drawn_edges(f->scene) == f->view->edges.count)
        return;
    cg_buffer coverage = {0};
    cg_legend_add_coverage(&coverage, f->scene, ", and ");
    cg_note(f->writing->notes, "the picture shows %s; %s", cg_buffer_text(&coverage),
            f->was_slow ? "more edges would take too long to lay out (-T dot has them all)"
                        : "-keep, -max-nodes or -width shows others");
    cg_buffer_free(&coverage);
}

bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg)
{
    fitter f = {.writing = writing, .width = (double)writing->style->width_pt - 2 * CG_MARGIN_PT};
    bool ok = arrange(&f);
    if (ok) {
        cg_marks_place(f.scene);
        cg_draw_scene(f.scene, svg);
        note_omissions(&f);
    }
    release(&f);
    return ok;
}

bool cg_picture_place(const cg_writing *writing, cg_point *centres)
{
    if (writing->view->nodes.count > MOST_PLACED_NODES)
        return cg_fail(writing->err, NULL, 0, "too many nodes for a quick layout");
    fitter f = {.writing = writing, .scene = cg_scene_new(writing->view, writing->style)};
    f.width = 160 * sqrt((double)f.scene->node_count);
    cg_edge_order_thin(&f.scene->order, writing->view, writing->style->numbers);
    set_edges_within(&f, QUICK_SPAN / 2);
    bool ok = lay_out(&f);
    for (size_t i = 0; ok && i < f.scene->node_count; i++)
        centres[i] = f.scene->nodes[i].centre;
    release(&f);
    return ok;
}
