/* Runs the three stages: words, geometry, SVG. It repeats the first two to decide how much to draw:
 * as many nodes as read well in the width, or all that the user asked for. */
#include <math.h>

#include "cg/choose/chooser.h"
#include "render/picture/geometry/geometry.h"
#include "render/picture/picture.h"
#include "render/picture/svg/auto_theme.h"
#include "render/picture/svg/svg.h"

enum {
    USUAL_NODES = 30, /* at the usual width */
    USUAL_WIDTH_PT = 800,
    FEWEST_NODES = 3,
    MOST_FITTED_NODES = 250,
    WHOLE_SELECTION_NODES = 60, /* a -keep selection this small is drawn whole */
    WHOLE_PROGRAM_NODES = 32,   /* the same for a selection of the whole program */
    EFFORT = 800                /* for cg_geometry_search: about five layouts of the usual size */
};

/* A picture sheds boxes if it is taller than this, in widths, or has more arrows for each box. */
static const double TALLEST = 1.15, MOST_ARROWS_A_BOX = 1.5;

typedef struct {
    const cg_writing *writing;
    cg_page page; /* inside the margins */
    cg_diagram *diagram;
    cg_words *words;
} fitter;

static void release(fitter *f)
{
    cg_words_free(f->words);
    cg_diagram_free(f->diagram);
    f->words = NULL;
    f->diagram = NULL;
}

/* Takes over the diagram, which is NULL if making it failed. */
static bool set_diagram(fitter *f, cg_diagram *diagram, size_t most_span)
{
    release(f);
    if (!diagram)
        return false;
    f->diagram = diagram;
    f->words = cg_words_new(diagram, f->writing->style);
    cg_geometry_choose_edges(&f->words->scene, most_span);
    return true;
}

static cg_search_result search(fitter *f, bool settle)
{
    if (f->diagram->boxes.count > MOST_FITTED_NODES)
        return CG_TOO_WIDE;
    return cg_geometry_search(&f->words->scene, &f->page, EFFORT, settle);
}

static bool lay_out_freely(fitter *f)
{
    cg_page page = f->page;
    /* Very many small parts make a square rather than a ribbon. */
    if (f->diagram->boxes.count > MOST_FITTED_NODES)
        page.width = fmax(page.width, 100 * sqrt((double)f->diagram->boxes.count));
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

/* The most cost that one box hides, or that lies under none although it could. */
static double most_hidden(const fitter *f)
{
    double most = 0, under_no_box = 100;
    for (size_t i = 0; i < f->diagram->boxes.count; i++) {
        most = fmax(most, f->diagram->boxes.items[i].hidden);
        under_no_box -= cg_box_ending_cost(&f->diagram->boxes.items[i]);
    }
    return f->writing->style->selected ? most : fmax(most, under_no_box);
}

static bool set_count(fitter *f, cg_chooser *chooser, size_t count)
{
    const cg_writing *writing = f->writing;
    return set_diagram(f, cg_chooser_take(chooser, count, writing->style->numbers, writing->err),
                       CG_QUICK_SPAN);
}

static size_t fewer(const fitter *f)
{
    return f->diagram->boxes.count - CG_MAX(f->diagram->boxes.count / 12, 1);
}

/* Sheds boxes until the diagram is laid out within the width. */
static bool make_narrow(fitter *f, cg_chooser *chooser)
{
    for (;;) {
        bool is_last_try = f->diagram->boxes.count <= FEWEST_NODES;
        cg_search_result result = search(f, is_last_try);
        if (result == CG_LAID_OUT)
            return true;
        if (is_last_try || result == CG_LAYOUT_FAILED)
            return lay_out_freely(f);
        /* Where calls run to the right, it is their depth that makes a picture wide. */
        bool is_shorter = f->words->scene.runs_right && cg_chooser_shorten(chooser, f->diagram);
        if (!set_count(f, chooser, is_shorter ? f->diagram->boxes.count - 1 : fewer(f)))
            return false;
    }
}

/* Replaces the diagram by one with fewer boxes, unless that would explain too little. */
static bool try_fewer(fitter *f, cg_chooser *chooser, bool needs_layout)
{
    fitter smaller = {f->writing, f->page, NULL, NULL};
    bool is_comparison = f->diagram->graph->comparison != NULL;
    double allowed = is_comparison ? INFINITY : CG_MOST_HIDDEN_PERCENT;
    bool is_enough = set_count(&smaller, chooser, fewer(f)) && most_hidden(&smaller) <= allowed &&
                     (!needs_layout || make_narrow(&smaller, chooser)) &&
                     most_hidden(&smaller) <= allowed;
    release(is_enough ? f : &smaller);
    if (is_enough)
        *f = smaller;
    return is_enough;
}

static bool is_tangled(const cg_diagram *diagram)
{
    return (double)diagram->arrows.count > MOST_ARROWS_A_BOX * (double)diagram->boxes.count;
}

static bool fit_to_width(fitter *f)
{
    size_t room = room_for(f->writing->style->width_pt), fewest = CG_MAX(room / 3, FEWEST_NODES);
    double tallest = TALLEST * fmax(f->page.width, USUAL_WIDTH_PT);
    cg_chooser *chooser = cg_chooser_new(f->writing->view, room);
    bool ok = set_count(f, chooser, room);
    for (bool may_shed = ok; may_shed && is_tangled(f->diagram) && fewer(f) >= fewest;)
        may_shed = try_fewer(f, chooser, false);
    ok = ok && make_narrow(f, chooser);
    for (bool may_shed = ok; may_shed && f->words->scene.height > tallest && fewer(f) >= fewest;)
        may_shed = try_fewer(f, chooser, true);
    cg_chooser_free(chooser);
    return ok;
}

static bool draw_every_node(fitter *f, bool with_every_edge)
{
    const cg_writing *writing = f->writing;
    bool is_patient = writing->style->max_nodes == 0 && writing->view->nodes.count <= CG_QUICK_SPAN;
    cg_diagram_options options = {writing->style->numbers, with_every_edge};
    return set_diagram(f, cg_diagram_of_all(writing->view, options, writing->err),
                       is_patient ? CG_PATIENT_SPAN : CG_QUICK_SPAN) &&
           (search(f, true) == CG_LAID_OUT || lay_out_freely(f));
}

/* A compiler's graph has every function, so (from "main") is then the whole program with all that
 * never ran. The user who selects that has not asked for each function. */
static bool is_whole_program(const cg_view *view)
{
    static const double nearly_all = 0.95;
    const cg_graph *graph = view->graph;
    cg_cost gc = graph->profile->metrics.items[graph->metric].gc_total;
    return graph->flows && view->nodes.count > WHOLE_PROGRAM_NODES &&
           (double)cg_view_self_cost(view) >= nearly_all * (double)(graph->total - gc);
}

static bool arrange(fitter *f)
{
    const cg_style *style = f->writing->style;
    const cg_view *view = f->writing->view;
    bool is_small_selection = style->selected && !view->omitted_nodes &&
                              view->nodes.count <= WHOLE_SELECTION_NODES &&
                              !(style->numbers && is_whole_program(view));
    if (is_small_selection || style->max_nodes == 0)
        return draw_every_node(f, true);
    if (style->max_nodes != CG_MAX_NODES_UNSET)
        return draw_every_node(f, false);
    /* Without figures, a picture that can show everything must not depend on the costs. */
    if (!style->numbers && view->nodes.count <= room_for(style->width_pt) &&
        draw_every_node(f, false) && f->words->scene.width <= f->page.width)
        return true;
    return fit_to_width(f);
}

static void note_omissions(const fitter *f)
{
    const cg_writing *writing = f->writing;
    size_t drawn = f->words->scene.edge_count, chosen = f->diagram->arrows.count;
    if (drawn < chosen)
        cg_note(writing->notes,
                "the picture shows %zu of %zu edges; more edges would take too long to lay out "
                "(-T dot has them all)",
                drawn, chosen);
    if (!writing->style->legend && f->diagram->omitted_nodes > writing->view->omitted_nodes)
        cg_note(writing->notes, "the picture has %s; -keep, -max-nodes or -width shows others",
                cg_legend_coverage(f->words));
    const cg_profile *profile = writing->view->graph->profile;
    if (profile->stack_rule == CG_STACK_NONE && profile->traits.stack_advice &&
        writing->style->numbers)
        cg_note(writing->notes,
                "boxes have self costs only; to see what each function costs with "
                "its callees, and which calls carry it, %s",
                profile->traits.stack_advice);
}

static double drawing_width(const cg_style *style)
{
    return (double)style->width_pt - 2 * CG_MARGIN_PT;
}

static bool add_picture(const cg_writing *writing, cg_picture_language *language, cg_buffer *out)
{
    fitter f = {writing, .page = {drawing_width(writing->style), writing->host, writing->err}};
    bool ok = arrange(&f);
    if (ok) {
        cg_geometry_place_marks(&f.words->scene);
        language(out, f.words);
        note_omissions(&f);
    }
    release(&f);
    return ok;
}

static void add_svg(cg_buffer *svg, cg_words *words)
{
    cg_legend legend = cg_legend_of(words);
    cg_buffer drawing = {0};
    cg_svg_graph(&drawing, words);
    cg_svg_page(svg, &legend, drawing_width(words->style), cg_buffer_span(&drawing),
                (cg_point){words->scene.width, words->scene.height});
    cg_buffer_free(&drawing);
}

/* Both themes use the light one's layout. */
static void add_svg_in_both_themes(cg_buffer *svg, cg_words *words)
{
    cg_style dark_style = *words->style;
    dark_style.theme = CG_THEME_DARK;
    cg_words *dark_words = cg_words_new(words->diagram, &dark_style);
    cg_scene unused = dark_words->scene;
    dark_words->scene = words->scene;
    cg_buffer light = {0}, dark = {0};
    add_svg(&light, words);
    add_svg(&dark, dark_words);
    cg_svg_join_themes(svg, cg_buffer_span(&light), cg_buffer_span(&dark));
    dark_words->scene = unused;
    cg_words_free(dark_words);
    cg_buffer_free(&light);
    cg_buffer_free(&dark);
}

bool cg_picture_draw(const cg_writing *writing, cg_buffer *svg)
{
    bool is_auto = writing->style->theme == CG_THEME_AUTO;
    return add_picture(writing, is_auto ? add_svg_in_both_themes : add_svg, svg);
}

bool cg_picture_write_as(const cg_writing *writing, cg_picture_language *language, FILE *out)
{
    cg_buffer text = {0};
    bool ok = add_picture(writing, language, &text);
    cg_emit(&text, out);
    cg_buffer_free(&text);
    return ok;
}

bool cg_picture_add_small(const cg_writing *writing, size_t most_boxes,
                          cg_picture_language *language, cg_buffer *out)
{
    fitter f = {.writing = writing};
    cg_chooser *chooser = cg_chooser_new(writing->view, most_boxes);
    bool ok = set_count(&f, chooser, most_boxes);
    if (ok)
        language(out, f.words);
    cg_chooser_free(chooser);
    release(&f);
    return ok;
}

bool cg_picture_place(const cg_writing *writing, cg_point *centres)
{
    size_t count = writing->view->nodes.count;
    fitter f = {writing, .page = {160 * sqrt((double)count), writing->host, writing->err}};
    cg_diagram_options options = {.by_cost = writing->style->numbers};
    bool ok = set_diagram(&f, cg_diagram_of_all(writing->view, options, writing->err),
                          CG_QUICK_SPAN / 2) &&
              cg_geometry_lay_out(&f.words->scene, &f.page);
    for (size_t i = 0; ok && i < count; i++)
        centres[i] = f.words->scene.nodes[i].centre;
    release(&f);
    return ok;
}
