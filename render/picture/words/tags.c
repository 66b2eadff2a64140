/* Ids, tooltips and links. */
#include "render/picture/words/parts.h"
#include "render/text/caption.h"
#include "render/text/link.h"

enum { LONGEST_TOOLTIP_NAME = 2000 };

static void add_name(cg_buffer *out, const char *before, const char *name)
{
    cg_span whole = cg_span_of(name), head = cg_text_head(whole, LONGEST_TOOLTIP_NAME);
    if (name)
        cg_buffer_format(out, "%s%.*s%s", before, (int)head.length, name,
                         head.length < whole.length ? CG_ELLIPSIS : "");
}

/* `before` is used only in a comparison. */
static void add_cost(cg_buffer *out, cg_words *w, const char *what, cg_figure cost,
                     const cg_figure *before)
{
    if (!w->style->numbers || !cost.known)
        return;
    if (w->graph->comparison && before)
        cg_buffer_format(out, "\n%s: %s", what, cg_figures_before_and_after(w, *before, cost));
    else
        cg_buffer_format(out, "\n%s: %s (%s)", what,
                         cg_amount_percent(cost, w->graph->total, w->style->precision).text,
                         cg_amount_readable(cost.value, w->graph->scale, w->graph->unit).text);
}

static void add_calls(cg_buffer *out, const cg_words *w, cg_figure calls)
{
    bool is_call = w->graph->profile->family != CG_FAMILY_CONTAINMENT;
    if (w->style->numbers && calls.known && calls.value)
        cg_buffer_format(out, "\n%s: %s", is_call ? "calls" : "count",
                         cg_amount_grouped(calls.value, CG_SCALE_WHOLE).text);
}

static void add_interval(cg_buffer *out, const cg_words *w, const char *what, cg_interval interval)
{
    if (w->style->numbers && w->graph->comparison->tested)
        cg_buffer_format(out, "\nchange of %s: %s", what,
                         cg_caption_interval(interval, w->style->precision).text);
}

cg_tag cg_tag_of_node(cg_words *w, cg_id node)
{
    const cg_node *about = cg_view_node(w->view, node);
    const cg_change *change = cg_words_change(w, node);
    cg_buffer tooltip = {0}, link = {0};
    add_name(&tooltip, "", about->name);
    add_name(&tooltip, "\n", about->context);
    add_name(&tooltip, "\n", about->module);
    add_name(&tooltip, "\n", about->file);
    if (about->file && about->line)
        cg_buffer_format(&tooltip, ": %lu", (unsigned long)about->line);
    add_cost(&tooltip, w, "self", about->self, change ? &change->base_self : NULL);
    if (w->graph->has_stack)
        add_cost(&tooltip, w, "stack", about->stack, change ? &change->base_stack : NULL);
    if (change)
        add_interval(&tooltip, w, "self", change->self_interval);
    if (change && w->graph->has_stack)
        add_interval(&tooltip, w, "stack", change->stack_interval);
    if (w->graph->has_gc && about->gc.value)
        add_cost(&tooltip, w, "GC", about->gc, NULL);
    add_calls(&tooltip, w, about->calls);
    bool is_linked = w->style->link && cg_link_expand(&link, w->style->link, about);
    const char *address = cg_words_keep(w, &link);
    return (cg_tag){about->id, cg_words_keep(w, &tooltip), is_linked ? address : NULL};
}

cg_tag cg_tag_of_edge(cg_words *w, const cg_edge *edge)
{
    static const char *const verbs[] = {[CG_EDGE_CALL] = " calls ",
                                        [CG_EDGE_INLINE] = " inlines ",
                                        [CG_EDGE_CONTAINS] = " contains "};
    const cg_node *from = &w->graph->nodes.items[edge->from],
                  *to = &w->graph->nodes.items[edge->to];
    cg_buffer tooltip = {0};
    add_name(&tooltip, "", from->name);
    add_name(&tooltip,
             w->graph->profile->traits.edges_are_possible ? " can call " : verbs[edge->kind],
             to->name);
    if (edge->elided)
        cg_buffer_format(&tooltip, "\n%svia hidden nodes", edge->direct ? "directly, and " : "");
    add_cost(&tooltip, w, "cost", edge->weight, &edge->base_weight);
    add_calls(&tooltip, w, edge->calls);
    return (cg_tag){cg_words_format(w, "%s->%s", from->id, to->id), cg_words_keep(w, &tooltip),
                    NULL};
}
