/* Runs the three stages: words, geometry, SVG. It repeats the first two to decide how much to draw:
 * as many nodes as read well in the width, or all that the user asked for. */
#include <math.h>

#include "cg/view/budget.h"
#include "cg/view/estimate.h"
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

static const double TALLEST = 1.25; /* a picture's height, in widths, before it sheds nodes */

static const double MUCH_HIDDEN_PERCENT = 9;

typedef struct {
    const cg_writing *writing;
    cg_page page;     /* inside the margins */
    cg_stacks stacks; /* by cost, if boxes can hide any */
    cg_view *view;    /* our own, projected */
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
    f->words = cg_words_new(view, f->stacks.count ? &f->stacks : NULL, f->writing->style, thin);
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

/* With its idle functions too, which a budget finds not worth a box. */
static bool is_drawn_entire(const cg_writing *writing, size_t room)
{
    return writing->view->nodes.count <= (writing->style->numbers ? ALWAYS_DRAWN_NODES : room);
}

/* In one box, or under none. */
static bool hides_much(const fitter *f)
{
    double unowned = 100 - cg_percent(cg_view_self_cost(f->view), f->view->graph->total), most = 0;
    for (size_t i = 0; i < f->view->nodes.count; i++) {
        most = fmax(most, f->words->accounts[i].hidden);
        unowned -= f->words->accounts[i].hidden;
    }
    bool could_own_all = f->stacks.count && !f->writing->style->selected;
    return fmax(most, could_own_all ? unowned : 0) > MUCH_HIDDEN_PERCENT;
}

/* The thinned view of so many nodes, or with a budget of fewer if the others are not worth it. */
static bool set_count(fitter *f, cg_budget *budget, size_t count)
{
    cg_view *view =
        budget ? cg_budget_take(budget, count) : cg_budget_choose(f->writing->view, count);
    return set_view(f, view, true, CG_QUICK_SPAN);
}

static size_t fewer(const fitter *f)
{
    return f->view->nodes.count - CG_MAX(f->view->nodes.count / 12, 1);
}

/* Sheds nodes until the view that is set is laid out. */
static bool make_narrow(fitter *f, cg_budget *budget)
{
    for (;;) {
        bool is_last_try = f->view->nodes.count <= FEWEST_NODES;
        cg_search_result result = search(f, is_last_try);
        if (result == CG_LAID_OUT)
            return true;
        if (is_last_try || result == CG_LAYOUT_FAILED)
            return lay_out_freely(f);
        if (!set_count(f, budget, fewer(f)))
            return false;
    }
}

/* A tall picture is better than one that explains too little. */
static void make_short(fitter *f, cg_budget *budget, size_t fewest)
{
    double tallest = TALLEST * fmax(f->page.width, USUAL_WIDTH_PT);
    while (f->words->scene.height > tallest && f->view->nodes.count > fewest) {
        fitter shorter = {f->writing, f->page, .stacks = f->stacks};
        bool is_enough = set_count(&shorter, budget, fewer(f)) && !hides_much(&shorter) &&
                         make_narrow(&shorter, budget) && !hides_much(&shorter);
        fitter *loser = is_enough ? f : &shorter;
        cg_words_free(loser->words);
        cg_view_free(loser->view);
        if (!is_enough)
            return;
        *f = shorter;
    }
}

static bool fit_to_width(fitter *f)
{
    size_t room = room_for(f->writing->style->width_pt);
    cg_budget *budget =
        is_drawn_entire(f->writing, room) ? NULL : cg_budget_new(f->writing->view, room);
    bool ok = set_count(f, budget, room) && make_narrow(f, budget);
    if (ok && budget)
        make_short(f, budget, CG_MAX(room * 3 / 5, FEWEST_NODES));
    cg_budget_free(budget);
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
    const cg_profile *profile = f->view->graph->profile;
    if (profile->stack_rule == CG_STACK_NONE && profile->traits.stack_advice &&
        f->writing->style->numbers)
        cg_note(f->writing->notes,
                "boxes have self costs only; to see what each function costs with "
                "its callees, and which calls carry it, %s",
                profile->traits.stack_advice);
}

bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg)
{
    double width = (double)writing->style->width_pt - 2 * CG_MARGIN_PT;
    fitter f = {writing, .page = {width, writing->host, writing->err}};
    const cg_graph *graph = writing->view->graph;
    if (graph->has_stack && !graph->comparison && writing->style->numbers)
        f.stacks = cg_stacks_of(graph, CG_BY_COST);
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
    free(f.stacks.items);
    return ok;
}

bool cg_picture_place(const cg_writing *writing, cg_point *centres)
{
    size_t count = writing->view->nodes.count;
    cg_words *words = cg_words_new(writing->view, NULL, writing->style, true);
    cg_page page = {160 * sqrt((double)count), writing->host, writing->err};
    cg_geometry_choose_edges(&words->scene, CG_QUICK_SPAN / 2);
    bool ok = cg_geometry_lay_out(&words->scene, &page);
    for (size_t i = 0; ok && i < count; i++)
        centres[i] = words->scene.nodes[i].centre;
    cg_words_free(words);
    return ok;
}
