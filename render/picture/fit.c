/* Runs the three stages: words, geometry, SVG. It repeats the first two to decide how much to draw:
 * as many nodes as read well in the width, or all that the user asked for. */
#include <math.h>

#include "cg/view/budget.h"
#include "render/picture/geometry/geometry.h"
#include "render/picture/picture.h"
#include "render/picture/svg/svg.h"

enum {
    USUAL_NODES = 30, /* at the usual width */
    USUAL_WIDTH_PT = 800,
    FEWEST_NODES = 3,
    MOST_FITTED_NODES = 250,
    ALWAYS_DRAWN_NODES = 12,    /* a profile this small is drawn with even its idle functions */
    WHOLE_SELECTION_NODES = 60, /* a -keep selection this small is drawn whole */
    EFFORT = 800                /* for cg_geometry_search: about five layouts of the usual size */
};

static const double TALLEST = 1.35; /* a picture's height, in widths, before it sheds nodes */

typedef struct {
    const cg_writing *writing;
    cg_page page;  /* inside the margins */
    cg_view *view; /* our own, projected */
    cg_words *words;
} fitter;

/* Takes over the view. */
static bool set_view(fitter *f, cg_view *view, bool thin, size_t most_span)
{
    cg_words_free(f->words);
    cg_view_free(f->view);
    f->words = NULL;
    f->view = view;
    if (!cg_view_project(view, f->writing->err))
        return false;
    f->words = cg_words_new(view, f->writing->style, thin);
    cg_geometry_choose_edges(&f->words->scene, most_span);
    return true;
}

static cg_search_result search(fitter *f, bool settle)
{
    if (f->view->nodes.count > MOST_FITTED_NODES)
        return CG_TOO_WIDE;
    return cg_geometry_search(&f->words->scene, &f->page, EFFORT, settle);
}

static bool lay_out_freely(fitter *f)
{
    cg_page page = f->page;
    /* Very many small parts make a square rather than a ribbon. */
    if (f->view->nodes.count > MOST_FITTED_NODES)
        page.width = fmax(page.width, 100 * sqrt((double)f->view->nodes.count));
    if (cg_geometry_lay_out(&f->words->scene, &page))
        return true;
    cg_error_prefix(page.err, "cannot draw this graph (try a smaller -max-nodes, or -T dot, which "
                              "needs no layout)");
    return false;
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
    while ((ok = set_view(f, cg_budget_take(selection, &ranking, count), true, CG_QUICK_SPAN))) {
        cg_search_result result = search(f, count <= FEWEST_NODES);
        if (result == CG_LAID_OUT) {
            bool is_tall = f->words->scene.height > TALLEST * fmax(f->page.width, USUAL_WIDTH_PT);
            if (!is_tall || shows_idle || count <= CG_MAX(room * 3 / 5, FEWEST_NODES))
                break;
        } else if (count <= FEWEST_NODES || result == CG_LAYOUT_FAILED) {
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
    bool is_patient = f->writing->style->max_nodes == 0 && view->nodes.count <= CG_QUICK_SPAN;
    size_t most_span = is_patient ? CG_PATIENT_SPAN : CG_QUICK_SPAN;
    return set_view(f, view, !with_every_edge, most_span) &&
           (search(f, true) == CG_LAID_OUT || lay_out_freely(f));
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
    bool was_slow = f->words->scene.edge_count < f->words->order.edges.count;
    if (lacks_nodes || cg_legend_drawn_edges(f->words) < f->view->edges.count)
        cg_note(f->writing->notes, "the picture shows %s; %s",
                cg_legend_coverage(f->words, ", and "),
                was_slow ? "more edges would take too long to lay out (-T dot has them all)"
                         : "-keep, -max-nodes or -width shows others");
}

bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg)
{
    double width = (double)writing->style->width_pt - 2 * CG_MARGIN_PT;
    fitter f = {writing, .page = {width, writing->host, writing->err}};
    bool ok = arrange(&f);
    if (ok) {
        cg_scene *scene = &f.words->scene;
        cg_words_add_loops(f.words);
        cg_geometry_place_marks(scene);
        cg_legend legend = cg_legend_of(f.words);
        cg_buffer drawing = {0};
        cg_svg_graph(&drawing, f.words);
        cg_svg_page(svg, &legend, width, cg_buffer_span(&drawing),
                    (cg_point){scene->width, scene->height});
        cg_buffer_free(&drawing);
        note_omissions(&f);
    }
    cg_words_free(f.words);
    cg_view_free(f.view);
    return ok;
}

bool cg_picture_place(const cg_writing *writing, cg_point *centres)
{
    size_t count = writing->view->nodes.count;
    cg_words *words = cg_words_new(writing->view, writing->style, true);
    cg_page page = {160 * sqrt((double)count), writing->host, writing->err};
    cg_geometry_choose_edges(&words->scene, CG_QUICK_SPAN / 2);
    bool ok = cg_geometry_lay_out(&words->scene, &page);
    for (size_t i = 0; ok && i < count; i++)
        centres[i] = words->scene.nodes[i].centre;
    cg_words_free(words);
    return ok;
}
