#include "render/picture/figures.h"

#include <math.h>

#include "cg/base/text.h"
#include "render/picture/labels.h"

enum { LONGEST_TOOLTIP_NAME = 2000 };

static const cg_change *change_of(const cg_scene *scene, cg_id node)
{
    const cg_comparison *comparison = scene->view->graph->comparison;
    return comparison ? &comparison->changes[scene->view->nodes.items[node]] : NULL;
}

double cg_figures_emphasis(const cg_scene *scene, cg_id node)
{
    const cg_change *change = change_of(scene, node);
    if (!scene->style->numbers)
        return 0;
    if (node == scene->culprit.position && scene->culprit.is_stack)
        return fabs(scene->culprit.percent) >= CG_HOT_CHANGE_PERCENT ? scene->culprit.percent : 0;
    if (change)
        return change->significant_self && fabs(change->self_percent) >= CG_HOT_CHANGE_PERCENT
                   ? change->self_percent
                   : 0;
    double self =
        cg_percent(cg_view_node(scene->view, node)->self.value, scene->view->graph->total);
    return self >= CG_HOT_PERCENT ? self : 0;
}

static cg_amount share(const cg_scene *scene, cg_figure figure)
{
    return cg_amount_percent(figure, scene->view->graph->total, scene->style->precision);
}

static cg_amount raw_amount(const cg_scene *scene, cg_figure figure)
{
    return cg_amount_grouped(figure.value, scene->view->graph->scale);
}

static bool rounds_to_zero(cg_amount amount)
{
    return !strpbrk(amount.text, "123456789");
}

/* In three digits at most: "12.3k". */
static void add_rounded_count(cg_buffer *out, long double count)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t step = 0;
    for (; count >= 999.5L && step + 1 < CG_COUNT(prefixes); step++)
        count /= 1000;
    cg_buffer_format(out, "%.3Lg%s", count, prefixes[step]);
}

/* Of a hot function the next question is whether it is slow or only busy. */
static void add_calls(cg_scene *scene, cg_id node)
{
    cg_figure calls = cg_view_node(scene->view, node)->calls;
    bool is_call = scene->view->graph->profile->family != CG_FAMILY_CONTAINMENT;
    if (!is_call || !calls.value || (cg_figures_emphasis(scene, node) == 0 && !scene->style->raw))
        return;
    cg_buffer text = {0};
    cg_buffer_add_text(&text, calls.exact ? "" : "~");
    if (scene->style->raw || calls.value < 10000)
        cg_buffer_add_text(&text, cg_amount_grouped(calls.value, CG_SCALE_WHOLE).text);
    else
        add_rounded_count(&text, (long double)calls.value);
    cg_buffer_add_text(&text, calls.value == 1 ? " call" : " calls");
    cg_label_add(scene, node, CG_LINE_FIGURES, cg_buffer_text(&text), "");
    cg_buffer_free(&text);
}

/* "STACK · self SELF", where either may be NULL. */
static void add_pair(cg_scene *scene, cg_id node, const char *stack, const char *self, bool is_hot)
{
    cg_buffer plain = {0}, bold = {0};
    cg_buffer_format(&plain, "%s%s", stack ? stack : "", stack && self ? CG_SEPARATOR : "");
    if (self)
        cg_buffer_format(is_hot ? &bold : &plain, "self %s", self);
    cg_label_add(scene, node, CG_LINE_FIGURES, cg_buffer_text(&plain), cg_buffer_text(&bold));
    cg_buffer_free(&plain);
    cg_buffer_free(&bold);
}

/* "0.0%" would say that nothing was seen. */
static cg_amount visible_share(const cg_scene *scene, cg_figure figure)
{
    cg_amount amount = share(scene, figure);
    if (figure.value && rounds_to_zero(amount))
        snprintf(amount.text, sizeof amount.text, "<%.*f%%", scene->style->precision,
                 pow(10, -scene->style->precision));
    return amount;
}

/* Where events are counted by the thing that they befell, their number says more than a share. */
static bool add_tally(cg_scene *scene, cg_id node)
{
    const cg_graph *graph = scene->view->graph;
    const cg_node *about = cg_view_node(scene->view, node);
    bool is_mixed = about->self.value && about->stack.value > about->self.value;
    cg_figure count = about->self.value ? about->self : about->stack;
    cg_span events = cg_span_of(graph->metric_name);
    if (graph->profile->family != CG_FAMILY_CONTAINMENT || strcmp(graph->unit, "count") != 0 ||
        is_mixed || !count.value || scene->style->raw)
        return false;
    cg_amount number = raw_amount(scene, count);
    if (strcmp(number.text, "1") == 0)
        cg_span_take_suffix(&events, "s");
    cg_buffer text = {0};
    cg_buffer_format(&text, "%s%s %.*s", count.exact ? "" : "~", number.text, CG_SHOW(events));
    bool is_hot = cg_figures_emphasis(scene, node) != 0;
    cg_label_add(scene, node, CG_LINE_FIGURES, is_hot ? "" : cg_buffer_text(&text),
                 is_hot ? cg_buffer_text(&text) : "");
    cg_buffer_free(&text);
    return true;
}

static void add_costs(cg_scene *scene, cg_id node)
{
    const cg_node *about = cg_view_node(scene->view, node);
    cg_amount stack = visible_share(scene, about->stack), self = visible_share(scene, about->self);
    bool has_stack = scene->view->graph->has_stack && about->stack.known;
    bool is_leaf =
        !has_stack || about->stack.value <= about->self.value || strcmp(stack.text, self.text) == 0;
    bool shows_self = about->self.value && (is_leaf || self.text[0] != '<' || scene->style->raw);
    bool shows_stack = has_stack && about->stack.value && !(is_leaf && shows_self);
    add_pair(scene, node, shows_stack ? stack.text : NULL, shows_self ? self.text : NULL,
             cg_figures_emphasis(scene, node) != 0);
    if (!scene->style->raw)
        return;
    stack = raw_amount(scene, about->stack);
    self = raw_amount(scene, about->self);
    shows_stack |= has_stack && about->stack.value > about->self.value;
    add_pair(scene, node, shows_stack ? stack.text : NULL, shows_self ? self.text : NULL, false);
}

/* Three digits at most, so that two amounts fit a line; the legend gives a count's unit. */
static void add_brief(cg_buffer *out, const cg_scene *scene, cg_figure figure, cg_scale scale)
{
    cg_amount grouped = cg_amount_grouped(figure.value, scale);
    cg_amount readable = cg_amount_readable(figure.value, scale, scene->view->graph->unit);
    bool is_count = cg_span_starts(cg_span_of(readable.text), grouped.text);
    cg_buffer_add_text(out, figure.known && !figure.exact ? "~" : "");
    if (!figure.value)
        cg_buffer_add_text(out, figure.known ? "0" : "-");
    else if (scene->style->raw)
        cg_buffer_add_text(out, grouped.text);
    else if (is_count)
        add_rounded_count(out, cg_amount_value(figure.value, scale));
    else
        cg_buffer_add_text(out, readable.text);
}

static void add_before_and_after(cg_buffer *out, const cg_scene *scene, cg_figure before,
                                 cg_figure after)
{
    add_brief(out, scene, before, scene->view->graph->comparison->scale);
    cg_buffer_add_text(out, CG_ARROW);
    add_brief(out, scene, after, scene->view->graph->scale);
}

static const char *direction_mark(double change)
{
    return change > 0 ? CG_UP " " : CG_DOWN " ";
}

static void add_changes(cg_scene *scene, cg_id node)
{
    const cg_node *about = cg_view_node(scene->view, node);
    const cg_change *change = change_of(scene, node);
    bool has_stack = scene->view->graph->has_stack && about->stack.known;
    cg_buffer plain = {0}, bold = {0};
    add_before_and_after(&plain, scene, has_stack ? change->base_stack : change->base_self,
                         has_stack ? about->stack : about->self);
    cg_label_add(scene, node, CG_LINE_FIGURES, cg_buffer_text(&plain), "");
    cg_buffer_truncate(&plain, 0);

    cg_amount self = cg_amount_change(change->self_percent, scene->style->precision);
    cg_amount stack = cg_amount_change(change->stack_percent, scene->style->precision);
    bool shows_self = change->significant_self && !rounds_to_zero(self);
    bool shows_stack = has_stack && change->significant_stack && !rounds_to_zero(stack) &&
                       !(shows_self && strcmp(self.text, stack.text) == 0);
    bool is_hot = cg_figures_emphasis(scene, node) != 0;
    bool is_hot_stack = is_hot && node == scene->culprit.position && scene->culprit.is_stack;
    if (shows_stack)
        cg_buffer_format(is_hot_stack ? &bold : &plain, "%s%s%s",
                         direction_mark(change->stack_percent), stack.text,
                         shows_self ? CG_SEPARATOR : "");
    if (shows_self)
        cg_buffer_format(is_hot ? &bold : &plain, "%sself %s",
                         shows_stack ? "" : direction_mark(change->self_percent), self.text);
    if (!shows_self && !shows_stack && !rounds_to_zero(has_stack ? stack : self))
        cg_buffer_format(&plain, "%s, noise", has_stack ? stack.text : self.text);
    cg_label_add(scene, node, CG_LINE_FIGURES, cg_buffer_text(&plain), cg_buffer_text(&bold));
    cg_buffer_free(&plain);
    cg_buffer_free(&bold);
}

void cg_figures_add(cg_scene *scene, cg_id node)
{
    const cg_change *change = change_of(scene, node);
    if (change && (change->added || change->removed))
        cg_label_add(scene, node, CG_LINE_FIGURES, "", change->added ? "added" : "removed");
    if (!scene->style->numbers)
        return;
    if (change) {
        add_changes(scene, node);
    } else if (scene->view->graph->total && !add_tally(scene, node)) {
        add_costs(scene, node);
        add_calls(scene, node);
    }
}

double cg_figures_edge_change(const cg_scene *scene, const cg_edge *edge)
{
    const cg_graph *graph = scene->view->graph;
    const cg_comparison *comparison = graph->comparison;
    if (!comparison || !scene->style->numbers || !comparison->base_total || !edge->weight.known ||
        !edge->base_weight.known || !comparison->changes[edge->to].significant_stack)
        return 0;
    double change = (double)(100 *
                             (cg_amount_value(edge->weight.value, graph->scale) -
                              cg_amount_value(edge->base_weight.value, comparison->scale)) /
                             cg_amount_value(comparison->base_total, comparison->scale));
    double part_of_callee = change / comparison->changes[edge->to].stack_percent;
    return fabs(change) >= CG_HOT_CHANGE_PERCENT && part_of_callee >= 0.2 ? change : 0;
}

static void add_long_text(cg_buffer *out, const char *text)
{
    cg_span whole = cg_span_of(text), head = cg_text_head(whole, LONGEST_TOOLTIP_NAME);
    cg_buffer_add(out, head);
    cg_buffer_add_text(out, head.length < whole.length ? CG_ELLIPSIS : "");
}

/* `before` is used only in a comparison. */
static void describe_cost(cg_buffer *out, const cg_scene *scene, const char *what, cg_figure cost,
                          const cg_figure *before)
{
    const cg_graph *graph = scene->view->graph;
    if (!cost.known)
        return;
    cg_buffer_format(out, "\n%s: ", what);
    if (graph->comparison && before)
        add_before_and_after(out, scene, *before, cost);
    else
        cg_buffer_format(out, "%s (%s)", share(scene, cost).text,
                         cg_amount_readable(cost.value, graph->scale, graph->unit).text);
}

static void describe_calls(cg_buffer *out, const cg_scene *scene, cg_figure calls)
{
    bool is_call = scene->view->graph->profile->family != CG_FAMILY_CONTAINMENT;
    if (calls.known && calls.value)
        cg_buffer_format(out, "\n%s: %s", is_call ? "calls" : "count",
                         cg_amount_grouped(calls.value, CG_SCALE_WHOLE).text);
}

void cg_figures_describe_node(cg_buffer *out, const cg_scene *scene, cg_id node)
{
    const cg_graph *graph = scene->view->graph;
    const cg_node *about = cg_view_node(scene->view, node);
    const cg_change *change = change_of(scene, node);
    add_long_text(out, about->name);
    const char *const places[] = {about->context, about->module, about->file};
    for (size_t i = 0; i < CG_COUNT(places); i++) {
        cg_buffer_add_text(out, places[i] ? "\n" : "");
        add_long_text(out, places[i]);
    }
    if (about->file && about->line)
        cg_buffer_format(out, ": %lu", (unsigned long)about->line);
    if (!scene->style->numbers)
        return;
    describe_cost(out, scene, "self", about->self, change ? &change->base_self : NULL);
    if (graph->has_stack)
        describe_cost(out, scene, "stack", about->stack, change ? &change->base_stack : NULL);
    if (graph->has_gc && about->gc.value)
        describe_cost(out, scene, "GC", about->gc, NULL);
    describe_calls(out, scene, about->calls);
}

void cg_figures_describe_edge(cg_buffer *out, const cg_scene *scene, const cg_edge *edge)
{
    static const char *const verbs[] = {
        [CG_EDGE_CALL] = "calls", [CG_EDGE_INLINE] = "inlines", [CG_EDGE_CONTAINS] = "contains"};
    const cg_graph *graph = scene->view->graph;
    bool is_possible = graph->profile->traits.edges_are_possible;
    add_long_text(out, graph->nodes.items[edge->from].name);
    cg_buffer_format(out, " %s ", is_possible ? "can call" : verbs[edge->kind]);
    add_long_text(out, graph->nodes.items[edge->to].name);
    if (edge->elided)
        cg_buffer_format(out, "\n%svia hidden nodes", edge->direct ? "directly, and " : "");
    if (!scene->style->numbers)
        return;
    describe_cost(out, scene, "cost", edge->weight, &edge->base_weight);
    describe_calls(out, scene, edge->calls);
}
