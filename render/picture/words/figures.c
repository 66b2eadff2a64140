/* Costs as a box gives them: its stack cost, and its self cost or GC only where those are large.
 * The bar and the tooltip have the rest. There are no figures under -numbers false. */
#include "render/picture/words/parts.h"
#include "render/text/caption.h"

static const double LEAST_DETAIL_PERCENT = 2;

bool cg_figures_are_counts(const cg_graph *graph)
{
    return graph->profile->traits.counts_events && cg_unit_is_count(graph->unit);
}

double cg_figures_emphasis(const cg_words *w, cg_id box)
{
    const cg_change *change = cg_words_change(w, box);
    if (change && w->graph->profile->traits.has_no_costs)
        return CG_HOT_PERCENT * (change->added - change->removed);
    if (!w->style->numbers)
        return 0;
    if (!change && w->graph->profile->traits.jit_key)
        return w->nodes[box].is_flagged ? 2 * CG_HOT_PERCENT : 0;
    if (!change) {
        double own = cg_words_box(w, box)->self + cg_words_box(w, box)->gc;
        return own >= CG_HOT_PERCENT ? own : 0;
    }
    const cg_cause *cause = cg_words_cause_at(w, box);
    bool is_own = 2 * fabs(change->net_self_percent) >= fabs(change->stack_percent);
    double blamed = cause ? cause->percent : is_own ? change->net_self_percent : 0;
    return fabs(blamed) >= CG_HOT_CHANGE_PERCENT ? blamed : 0;
}

static int largest_first(const void *first, const void *second)
{
    return CG_COMPARE(*(const double *)second, *(const double *)first);
}

/* Chooses the threshold so that at most one self or GC figure appears for every two boxes. More of
 * them would no longer stand out. */
double cg_figures_least_detail(const cg_diagram *diagram)
{
    CG_ARRAY(double) details = {0};
    for (size_t i = 0; i < diagram->boxes.count; i++) {
        const cg_diagram_box *box = &diagram->boxes.items[i];
        if (box->shown.stack.value > box->shown.self.value)
            CG_PUSH(details, box->self);
        CG_PUSH(details, box->gc);
    }
    cg_sort(details.items, details.count, sizeof(double), largest_first);
    size_t most = (diagram->boxes.count + 1) / 2;
    double least = most < details.count ? nextafter(details.items[most], INFINITY) : 0;
    free(details.items);
    return fmax(least, LEAST_DETAIL_PERCENT);
}

/* A small share is never rounded to "0.0%", which would suggest that there is no cost. */
cg_amount cg_figures_share(const cg_words *w, cg_figure figure)
{
    if (w->style->absolute)
        return cg_caption_cost(w->graph, w->style, figure);
    int decimals = cg_figures_decimals(w->style, cg_percent(figure.value, w->graph->total));
    cg_amount amount = cg_amount_percent(figure, w->graph->total, decimals);
    if (figure.value && !strpbrk(amount.text, "123456789"))
        snprintf(amount.text, sizeof amount.text, "<%.*f%%", decimals, pow(10, -decimals));
    return amount;
}

cg_amount cg_figures_of_percent(const cg_words *w, double percent, int decimals)
{
    if (w->style->absolute) {
        cg_cost cost = (cg_cost)roundl(fmin(percent, 100) / 100.0L * w->graph->total);
        return cg_caption_cost(w->graph, w->style, cg_exact(cost));
    }
    cg_amount share;
    snprintf(share.text, sizeof share.text, "%.80s%%", cg_amount_fixed(percent, decimals).text);
    return share;
}

/* One line. Either text may be empty, and the second is bold if `is_hot`. */
static void add_pair(cg_words *w, cg_id box, const char *first, const char *second, bool is_hot)
{
    const char *start = cg_words_format(w, "%s%s", first, *first && *second ? CG_SEPARATOR : "");
    if (is_hot)
        cg_words_add_line(w, box, CG_LINE_FIGURES, start, second);
    else
        cg_words_add_line(w, box, CG_LINE_FIGURES, cg_words_format(w, "%s%s", start, second), "");
}

static void add_count_of_events(cg_words *w, cg_id box)
{
    const cg_node *node = cg_words_node(w, box);
    cg_figure count = node->stack.value > node->self.value ? node->stack : node->self;
    cg_amount number = cg_amount_grouped(count.value, w->graph->scale);
    cg_span events = cg_span_of(w->graph->metric_name);
    if (strcmp(number.text, "1") == 0)
        cg_span_take_suffix(&events, "s");
    if (count.value)
        add_pair(
            w, box,
            cg_words_format(w, "%s%s %.*s", count.exact ? "" : "~", number.text, CG_SHOW(events)),
            "", false);
}

static void add_raw_costs(cg_words *w, cg_id box)
{
    const cg_node *node = cg_words_node(w, box);
    cg_amount stack = cg_amount_grouped(node->stack.value, w->graph->scale);
    cg_amount self = cg_amount_grouped(node->self.value, w->graph->scale);
    add_pair(w, box, node->stack.value > node->self.value ? stack.text : "",
             node->self.value ? cg_words_format(w, "self %s", self.text) : "", false);
    if (node->calls.value && w->graph->profile->family != CG_FAMILY_CONTAINMENT)
        add_pair(w, box,
                 cg_words_format(w, "%s%s call%s", node->calls.exact ? "" : "~",
                                 cg_amount_grouped(node->calls.value, CG_SCALE_WHOLE).text,
                                 node->calls.value == 1 ? "" : "s"),
                 "", false);
}

/* Whether its share is not 0, but would be printed as 0. */
static bool is_tiny(const cg_words *w, cg_figure figure)
{
    return figure.value &&
           cg_round_fixed(cg_percent(figure.value, w->graph->total), w->style->precision) == 0;
}

/* Where self cost is all of the stack cost, one figure gives both. */
static void add_shares(cg_words *w, cg_id id)
{
    const cg_diagram_box *box = cg_words_box(w, id);
    const cg_node *node = &box->shown;
    cg_amount stack = cg_figures_share(w, node->stack), self = cg_figures_share(w, node->self);
    bool is_all_self = node->stack.value <= node->self.value || strcmp(stack.text, self.text) == 0;
    if (!w->graph->has_stack && is_tiny(w, node->self) && box->stack > box->self)
        return; /* it is drawn for its callees, whose cost is not known */
    bool shows_self = is_all_self ? box->self >= LEAST_DETAIL_PERCENT || !w->graph->has_stack
                                  : box->self >= w->least_detail;
    const char *first = !is_all_self                      ? stack.text
                        : !shows_self && node->self.value ? self.text
                                                          : "";
    const char *second =
        shows_self && node->self.value ? cg_words_format(w, "self %s", self.text) : "";
    add_pair(w, id, first, second, box->self >= CG_HOT_PERCENT);
    if (box->gc < w->least_detail)
        return;
    cg_amount gc = cg_figures_of_percent(w, box->gc, cg_figures_decimals(w->style, box->gc));
    add_pair(w, id, "", cg_words_format(w, "GC %s", gc.text), box->gc >= CG_HOT_PERCENT);
}

void cg_figures_add(cg_words *w, cg_id box)
{
    if (w->graph->comparison) {
        cg_changes_add(w, box, cg_figures_emphasis(w, box) != 0);
    } else if (w->style->numbers && cg_figures_are_counts(w->graph)) {
        add_count_of_events(w, box);
    } else if (w->style->numbers && w->graph->total) {
        add_shares(w, box);
        if (w->style->raw)
            add_raw_costs(w, box);
    }
}
