/* Costs and changes as a box words them. Nothing under -numbers false. */
#include "cg/view/gc.h"
#include "render/picture/words/parts.h"

static const double LEAST_ESTIMATED_PERCENT = 0.5; /* of hidden cost */

double cg_figures_emphasis(const cg_words *w, cg_id node)
{
    const cg_change *change = cg_words_change(w, node);
    if (change && w->graph->profile->traits.has_no_costs)
        return CG_HOT_PERCENT * (change->added - change->removed);
    if (!w->style->numbers)
        return 0;
    if (!change) {
        double self = cg_percent(cg_view_node(w->view, node)->self.value, w->graph->total) +
                      w->accounts[node].own_gc;
        return self >= CG_HOT_PERCENT ? self : 0;
    }
    double blamed = change->significant_self ? change->self_percent : 0;
    const cg_cause *cause = cg_words_cause_at(w, node);
    if (cause)
        blamed = cause->percent;
    return fabs(blamed) >= CG_HOT_CHANGE_PERCENT ? blamed : 0;
}

static bool rounds_to_zero(cg_amount amount)
{
    return !strpbrk(amount.text, "123456789");
}

/* In three digits at most: "12.3k". */
static const char *rounded_count(cg_words *w, long double count)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t step = 0;
    for (; count >= 999.5L && step + 1 < CG_COUNT(prefixes); step++)
        count /= 1000;
    return cg_words_format(w, "%.3Lg%s", count, prefixes[step]);
}

typedef enum { BOTH_BOLD, SECOND_BOLD, NONE_BOLD } boldness;

/* One line of two figures, either of which may be empty. */
static void add_figures(cg_words *w, cg_id node, const char *first, const char *second,
                        boldness bold)
{
    const char *line =
        cg_words_format(w, "%s%s%s", first, *first && *second ? CG_SEPARATOR : "", second);
    size_t plain =
        bold == BOTH_BOLD ? 0 : strlen(line) - (bold == SECOND_BOLD ? strlen(second) : 0);
    cg_words_add_line(w, node, CG_LINE_FIGURES, cg_words_format(w, "%.*s", (int)plain, line),
                      line + plain);
}

/* Of a hot function the next question is whether it is slow or only busy. */
static void add_calls(cg_words *w, cg_id node, bool is_hot)
{
    cg_figure calls = cg_view_node(w->view, node)->calls;
    bool is_call = w->graph->profile->family != CG_FAMILY_CONTAINMENT;
    if (!is_call || !calls.value || (!is_hot && !w->style->raw))
        return;
    cg_amount whole = cg_amount_grouped(calls.value, CG_SCALE_WHOLE);
    const char *count = w->style->raw || calls.value < 10000
                            ? whole.text
                            : rounded_count(w, (long double)calls.value);
    add_figures(w, node,
                cg_words_format(w, "%s%s call%s", calls.exact ? "" : "~", count,
                                calls.value == 1 ? "" : "s"),
                "", NONE_BOLD);
}

/* "0.0%" would say that nothing was seen. */
static cg_amount visible_share(const cg_words *w, cg_figure figure)
{
    cg_amount amount = cg_amount_percent(figure, w->graph->total, w->style->precision);
    if (figure.value && rounds_to_zero(amount))
        snprintf(amount.text, sizeof amount.text, "<%.*f%%", w->style->precision,
                 pow(10, -w->style->precision));
    return amount;
}

/* Where events are counted by the thing that they befell, their number says more than a share. */
static bool add_tally(cg_words *w, cg_id node, bool is_hot)
{
    const cg_node *about = cg_view_node(w->view, node);
    bool is_mixed = about->self.value && about->stack.value > about->self.value;
    cg_figure count = about->self.value ? about->self : about->stack;
    cg_span events = cg_span_of(w->graph->metric_name);
    if (w->graph->profile->family != CG_FAMILY_CONTAINMENT ||
        strcmp(w->graph->unit, "count") != 0 || is_mixed || !count.value || w->style->raw)
        return false;
    cg_amount number = cg_amount_grouped(count.value, w->graph->scale);
    if (strcmp(number.text, "1") == 0)
        cg_span_take_suffix(&events, "s");
    const char *text =
        cg_words_format(w, "%s%s %.*s", count.exact ? "" : "~", number.text, CG_SHOW(events));
    add_figures(w, node, text, "", is_hot ? BOTH_BOLD : NONE_BOLD);
    cg_cost hidden =
        (cg_cost)fmin(round(w->accounts[node].hidden / 100 * (double)w->graph->total), 0x1p63);
    if (hidden)
        add_figures(
            w, node,
            cg_words_format(w, "%s hidden", cg_amount_grouped(hidden, w->graph->scale).text), "",
            NONE_BOLD);
    return true;
}

static const char *share_text(cg_words *w, double percent, bool is_exact)
{
    cg_amount amount = cg_amount_fixed(percent, w->style->precision);
    return rounds_to_zero(amount) ? ""
                                  : cg_words_format(w, "%s%s%%", is_exact ? "" : "~", amount.text);
}

const char *cg_figures_hidden(cg_words *w, cg_id node)
{
    bool is_exact = w->graph->tree != NULL;
    double hidden = w->accounts[node].hidden;
    return is_exact || hidden >= LEAST_ESTIMATED_PERCENT ? share_text(w, hidden, is_exact) : "";
}

/* On the line of the stack cost, if that has it to itself; else on a line of its own. */
static void add_beside_stack(cg_words *w, cg_id node, const char *text)
{
    cg_node_words *box = &w->nodes[node];
    const char *stack = "";
    const cg_label_line *last = box->lines.count ? &box->lines.items[box->lines.count - 1] : NULL;
    if (last && last->role == CG_LINE_FIGURES && !*last->bold_text && !strchr(last->text, ' ') &&
        !w->style->raw) {
        stack = last->text;
        box->lines.count--;
    }
    add_figures(w, node, stack, text, NONE_BOLD);
}

/* Says "all" rather than the stack cost a second time. */
static void add_hidden(cg_words *w, cg_id node, const char *stack)
{
    const char *hidden = cg_figures_hidden(w, node);
    if (!*hidden)
        return;
    bool is_all = strcmp(hidden + (hidden[0] == '~'), stack + (stack[0] == '~')) == 0;
    const char *text = is_all ? "all hidden" : cg_words_format(w, "hidden %s", hidden);
    add_beside_stack(w, node, text);
}

static void add_gc(cg_words *w, cg_id node, bool is_hot)
{
    cg_cost gc = cg_node_caused_gc(cg_view_node(w->view, node));
    double own = w->accounts[node].own_gc;
    bool is_bold = is_hot && (own >= CG_HOT_PERCENT || 2 * own >= cg_figures_emphasis(w, node));
    if (gc)
        add_figures(w, node, cg_words_format(w, "GC %s", visible_share(w, cg_exact(gc)).text), "",
                    is_bold ? BOTH_BOLD : NONE_BOLD);
}

static void add_routing(cg_words *w, cg_id node)
{
    const char *in = share_text(w, w->accounts[node].unseen_in, true);
    const char *out = share_text(w, w->accounts[node].unseen_out, true);
    if (*in)
        cg_words_add_line(w, node, CG_LINE_PLACE, cg_words_format(w, "%s from elsewhere", in), "");
    if (*out)
        cg_words_add_line(w, node, CG_LINE_PLACE, cg_words_format(w, "%s to other boxes", out), "");
    if (cg_view_bypasses(w->view, w->view->nodes.items[node]))
        cg_words_add_line(w, node, CG_LINE_PLACE, "callees drawn at callers", "");
}

static void add_costs(cg_words *w, cg_id node, bool is_hot)
{
    const cg_node *about = cg_view_node(w->view, node);
    cg_amount stack = visible_share(w, about->stack), self = visible_share(w, about->self);
    bool has_stack = w->graph->has_stack && about->stack.known;
    bool has_callees = has_stack && about->stack.value > about->self.value;
    bool is_leaf = !has_callees || strcmp(stack.text, self.text) == 0;
    bool shows_self = about->self.value && (is_leaf || self.text[0] != '<' || w->style->raw);
    bool shows_stack = has_stack && about->stack.value && !(is_leaf && shows_self);
    add_figures(w, node, shows_stack ? stack.text : "",
                shows_self ? cg_words_format(w, "self %s", self.text) : "",
                is_hot ? SECOND_BOLD : NONE_BOLD);
    add_hidden(w, node, stack.text);
    if (!w->style->raw)
        return;
    stack = cg_amount_grouped(about->stack.value, w->graph->scale);
    self = cg_amount_grouped(about->self.value, w->graph->scale);
    add_figures(w, node, has_callees ? stack.text : "",
                shows_self ? cg_words_format(w, "self %s", self.text) : "", NONE_BOLD);
}

/* Three digits at most, so that two amounts fit a line; the legend gives a count's unit. */
static const char *brief(cg_words *w, cg_figure figure, cg_scale scale)
{
    cg_amount grouped = cg_amount_grouped(figure.value, scale);
    cg_amount readable = cg_amount_readable(figure.value, scale, w->graph->unit);
    const char *text = readable.text;
    if (!figure.value)
        text = figure.known ? "0" : "-";
    else if (w->style->raw)
        text = grouped.text;
    else if (cg_span_starts(cg_span_of(readable.text), grouped.text))
        text = rounded_count(w, cg_amount_value(figure.value, scale));
    return cg_words_format(w, "%s%s", figure.known && !figure.exact ? "~" : "", text);
}

const char *cg_figures_before_and_after(cg_words *w, cg_figure before, cg_figure after)
{
    return cg_words_format(w, "%s" CG_ARROW "%s", brief(w, before, w->graph->comparison->scale),
                           brief(w, after, w->graph->scale));
}

static const char *direction_mark(double change)
{
    return change > 0 ? CG_UP " " : CG_DOWN " ";
}

static void add_changes(cg_words *w, cg_id node, const cg_change *change, bool is_hot)
{
    const cg_node *about = cg_view_node(w->view, node);
    bool has_stack = w->graph->has_stack && about->stack.known;
    const char *amounts = has_stack
                              ? cg_figures_before_and_after(w, change->base_stack, about->stack)
                              : cg_figures_before_and_after(w, change->base_self, about->self);
    add_figures(w, node, amounts, "", NONE_BOLD);

    cg_amount self = cg_amount_change(change->self_percent, w->style->precision);
    cg_amount stack = cg_amount_change(change->stack_percent, w->style->precision);
    bool shows_self = change->significant_self && !rounds_to_zero(self);
    bool shows_stack = has_stack && change->significant_stack && !rounds_to_zero(stack) &&
                       !(shows_self && strcmp(self.text, stack.text) == 0);
    const char *first = "", *second = "";
    if (shows_stack)
        first = cg_words_format(w, "%s%s", direction_mark(change->stack_percent), stack.text);
    if (shows_self)
        second = cg_words_format(
            w, "%sself %s", shows_stack ? "" : direction_mark(change->self_percent), self.text);
    if (!shows_self && !shows_stack && !rounds_to_zero(has_stack ? stack : self))
        first = cg_words_format(w, "%s, noise", has_stack ? stack.text : self.text);
    const cg_cause *cause = cg_words_cause_at(w, node);
    boldness hot = cause && cause->is_stack ? BOTH_BOLD : SECOND_BOLD;
    add_figures(w, node, first, second, is_hot ? hot : NONE_BOLD);
}

void cg_figures_add(cg_words *w, cg_id node)
{
    const cg_change *change = cg_words_change(w, node);
    bool is_hot = cg_figures_emphasis(w, node) != 0;
    if (change && (change->added || change->removed))
        add_figures(w, node, change->added ? "added" : "removed", "", BOTH_BOLD);
    if (!w->style->numbers)
        return;
    if (change) {
        add_changes(w, node, change, is_hot);
    } else if (w->graph->total && !add_tally(w, node, is_hot)) {
        add_costs(w, node, is_hot);
        add_gc(w, node, is_hot);
        add_calls(w, node, is_hot);
    }
    add_routing(w, node);
}
