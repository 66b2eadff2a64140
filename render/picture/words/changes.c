/* A comparison's figures as a box gives them: the cost before and after, and a significant change.
 */
#include "render/picture/words/parts.h"
#include "render/text/caption.h"
#include "render/text/history.h"

/* In three digits at most: "12.3k". */
static const char *rounded_count(cg_words *w, long double count)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t step = 0;
    for (; count >= 999.5L && step + 1 < CG_COUNT(prefixes); step++)
        count /= 1000;
    return cg_words_format(w, "%.3Lg%s", count, prefixes[step]);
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

const char *cg_changes_before_and_after(cg_words *w, cg_figure before, cg_figure after)
{
    return cg_words_format(w, "%s" CG_ARROW "%s", brief(w, before, w->graph->comparison->scale),
                           brief(w, after, w->graph->scale));
}

/* The word for a function that only one side has. A compiler's table lists every function, but a
 * recording lists only those that were seen to run, so one that it lacks may still be in the
 * program. */
static const char *word_for_side(const cg_graph *graph, const cg_change *change)
{
    bool lists_all =
        graph->profile->family == CG_FAMILY_STATIC && !graph->grouped && !graph->is_split;
    if (!lists_all)
        return "";
    return change->added ? "added" : change->removed ? "removed" : "";
}

/* Adds the change in stack cost. It adds the change in self cost instead if that is why the box is
 * highlighted, or if there is no significant change in stack cost to show. */
static void add_change(cg_words *w, cg_id box, bool by_stack, bool is_hot)
{
    const cg_change *change = cg_words_change(w, box);
    const cg_cause *cause = cg_words_cause_at(w, box);
    bool is_self =
        !by_stack || !change->significant_stack || (is_hot && !(cause && cause->is_stack));
    double percent = is_self ? change->self_percent : change->stack_percent;
    cg_amount amount =
        cg_caption_growth(w->graph, percent, true, cg_figures_decimals(w->style, percent));
    if ((is_self && !change->significant_self) || !strpbrk(amount.text, "123456789"))
        return;
    const char *text = cg_words_format(w, "%s %s%s", percent > 0 ? CG_UP : CG_DOWN,
                                       is_self ? "self " : "", amount.text);
    cg_words_add_line(w, box, CG_LINE_FIGURES, is_hot ? "" : text, is_hot ? text : "");
}

static void add_former_name(cg_words *w, cg_id box)
{
    cg_buffer history = {0};
    cg_history_add(&history, w->graph, cg_words_box(w, box)->node);
    cg_words_add_line(w, box, CG_LINE_FIGURES, cg_buffer_text(&history), "");
    cg_buffer_free(&history);
}

void cg_changes_add(cg_words *w, cg_id box, bool is_hot)
{
    const cg_change *change = cg_words_change(w, box);
    const cg_node *node = cg_words_node(w, box);
    cg_words_add_line(w, box, CG_LINE_FIGURES, "", word_for_side(w->graph, change));
    if (change->renamed_from)
        add_former_name(w, box);
    if (!w->style->numbers)
        return;
    bool by_stack =
        node->stack.known && !cg_graph_change_goes_by_self(w->graph, cg_words_box(w, box)->node);
    const char *amounts = by_stack ? cg_changes_before_and_after(w, change->base_stack, node->stack)
                                   : cg_changes_before_and_after(w, change->base_self, node->self);
    if (!cg_words_is_idle(w, box))
        cg_words_add_line(w, box, CG_LINE_FIGURES, amounts, "");
    add_change(w, box, by_stack, is_hot);
}
