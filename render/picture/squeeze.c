/* A small layout takes dot milliseconds, and its quality is largely luck. So we try several: with
 * ever shorter rows, with and without shelves, and then with the edges in other orders. The effort
 * is counted in rows spanned, never in time, so that the result is the same on every machine. */
#include <math.h>

#include "render/picture/arrange.h"
#include "render/picture/shelves.h"

enum {
    MOST_SPAN = 900,    /* of one layout; see cg_rows_assign: about a tenth of a second */
    ROWS_EFFORT = 900,  /* spent on shorter rows once a layout fits */
    ORDER_EFFORT = 900, /* spent on other orders */
    WHOLE_ORDER_EFFORT = 5000,
    START_EFFORT = 80, /* of starting any layout */
    SECONDS = 5
};

static const double UNFIT = 1e12;
static const double HOPELESS_WIDTH = 1.15; /* in widths: another order will not make it fit */

typedef struct {
    double row_width;
    bool is_shelved;
    unsigned shuffle;
} plan;

typedef struct {
    cg_scene *scene;
    cg_shelves *shelves; /* or NULL */
    const cg_writing *writing;
    double width;
    plan best;
    double least; /* its demerit */
    bool best_is_last, best_is_plain, failed;
} search;

static cg_scene *subject_of(const search *s, plan p)
{
    return p.is_shelved ? cg_shelves_stand_in(s->shelves) : s->scene;
}

static bool carry_out(search *s, plan p)
{
    s->writing->host->progress("laying out the picture", 0, 0);
    cg_rows_assign(subject_of(s, p), p.row_width);
    cg_layout_options options = {.width = s->width - 4, .shuffle = p.shuffle, .seconds = SECONDS};
    s->failed = !cg_layout_run(subject_of(s, p), options, s->writing->host, s->writing->err);
    if (s->failed)
        return false;
    if (p.is_shelved)
        cg_shelves_apply(s->shelves);
    cg_pack_parts(s->scene, s->width);
    return true;
}

/* Any scene that fits beats all that do not; of those, the nearest to a page. */
static void try_plan(search *s, plan p)
{
    if (!carry_out(s, p))
        return;
    const cg_scene *scene = s->scene;
    cg_tangle tangle = cg_tangle_of(scene);
    bool fits = scene->width <= s->width;
    double demerit = fits ? tangle.total : UNFIT + fmax(scene->width, scene->height / CG_TALLEST);
    /* A node out of its natural place is a surprise, which a small gain does not make up for. */
    s->best_is_last = demerit < (fits ? 0.97 * s->least : s->least);
    if (s->best_is_last) {
        s->least = demerit;
        s->best = p;
        s->best_is_plain = fits && tangle.is_plain;
    }
}

static void try_rows(search *s, bool is_shelved)
{
    static const double fills[] = {0.96, 0.88, 0.8, 0.72, 0.62, 0.5};
    size_t last_span = SIZE_MAX, spent = 0;
    for (size_t i = 0; i < CG_COUNT(fills) && !s->failed; i++) {
        plan p = {fills[i] * s->width, is_shelved, 0};
        size_t span = cg_rows_assign(subject_of(s, p), p.row_width);
        if (span > MOST_SPAN || (s->least < UNFIT && spent >= ROWS_EFFORT))
            return;
        if (span == last_span)
            continue;
        spent += last_span = span;
        try_plan(s, p);
    }
}

/* The row width of the best plan so far, and its neighbours by turns. */
static void try_orders(search *s, size_t effort)
{
    static const double nudges[] = {1, 0.92, 1.04};
    plan first = s->best;
    size_t spent = 0;
    for (unsigned i = 0; !s->best_is_plain && !s->failed; i++) {
        plan p = {first.row_width * nudges[i % CG_COUNT(nudges)], first.is_shelved, i + 1};
        size_t span = cg_rows_assign(subject_of(s, p), p.row_width);
        spent += span + START_EFFORT;
        if (span > MOST_SPAN || spent > effort)
            return;
        try_plan(s, p);
    }
}

cg_squeeze_result cg_squeeze(cg_scene *scene, const cg_writing *writing, double width, bool settle)
{
    search s = {.scene = scene,
                .shelves = cg_shelves_new(scene),
                .writing = writing,
                .width = width,
                .least = INFINITY};
    try_rows(&s, false);
    if (s.shelves)
        try_rows(&s, true);
    if (isfinite(s.least) && (settle || s.least < UNFIT + HOPELESS_WIDTH * width))
        try_orders(&s, settle ? WHOLE_ORDER_EFFORT : ORDER_EFFORT);
    bool is_done = !s.failed && (settle ? isfinite(s.least) : s.least < UNFIT) &&
                   (s.best_is_last || carry_out(&s, s.best));
    cg_shelves_free(s.shelves);
    return is_done ? CG_SQUEEZED : s.failed ? CG_LAYOUT_FAILED : CG_TOO_WIDE;
}
