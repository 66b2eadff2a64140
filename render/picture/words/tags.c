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
        cg_buffer_format(out, "\n%s: %s", what, cg_changes_before_and_after(w, *before, cost));
    else if (w->style->absolute)
        cg_buffer_format(out, "\n%s: %s", what, cg_caption_cost(w->graph, w->style, cost).text);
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

static void add_change(cg_buffer *out, const cg_words *w, const char *what, double percent,
                       cg_interval interval, bool is_significant)
{
    if (!w->style->numbers)
        return;
    cg_buffer_format(out, "\nchange of %s: %s", what,
                     cg_caption_growth(w->graph, percent, true, w->style->precision).text);
    if (w->graph->comparison->tested)
        cg_buffer_format(out, " (%s)%s",
                         cg_caption_growth_interval(w->graph, interval, w->style->precision).text,
                         is_significant ? "" : ", within noise");
}

/* `node` is the graph's node `id`, or one part of it if the function is split by caller. */
static void describe_node(cg_buffer *out, cg_words *w, const cg_node *node, cg_id id)
{
    const cg_change *change = w->graph->comparison ? &w->graph->comparison->changes[id] : NULL;
    add_name(out, "", node->name);
    add_name(out, "\nrenamed from ", change ? change->renamed_from : NULL);
    add_name(out, "\n", node->context);
    add_name(out, "\n", node->module);
    add_name(out, "\n", node->file);
    if (node->file && node->line)
        cg_buffer_format(out, ": %lu", (unsigned long)node->line);
    add_cost(out, w, "self", node->self, change ? &change->base_self : NULL);
    if (w->graph->has_stack)
        add_cost(out, w, "stack", node->stack, change ? &change->base_stack : NULL);
    if (change)
        add_change(out, w, "self", change->self_percent, change->self_interval,
                   change->significant_self);
    if (change && w->graph->has_stack)
        add_change(out, w, "stack", change->stack_percent, change->stack_interval,
                   change->significant_stack);
    if (w->graph->has_gc && node->gc.value)
        add_cost(out, w, "GC, with callees", node->gc, NULL);
    add_calls(out, w, node->calls);
}

/* Frees the tooltip buffer. */
static cg_tag tag_with(cg_words *w, const cg_node *node, cg_buffer *tooltip)
{
    cg_buffer link = {0};
    bool is_linked = w->style->link && cg_link_expand(&link, w->style->link, node);
    const char *address = cg_words_keep(w, &link);
    return (cg_tag){node->id, cg_words_keep(w, tooltip), is_linked ? address : NULL};
}

cg_tag cg_tag_of_node(cg_words *w, cg_id node)
{
    cg_buffer tooltip = {0};
    describe_node(&tooltip, w, &w->graph->nodes.items[node], node);
    return tag_with(w, &w->graph->nodes.items[node], &tooltip);
}

static void add_share(cg_buffer *out, const cg_words *w, const char *what, double percent)
{
    if (w->style->numbers && !w->graph->comparison && percent > 0)
        cg_buffer_format(out, "\n%s: %s%s", what, w->graph->tree ? "" : "~",
                         cg_figures_of_percent(w, percent, w->style->precision).text);
}

cg_tag cg_tag_of_box(cg_words *w, cg_id id)
{
    const cg_diagram_box *box = cg_words_box(w, id);
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    cg_buffer tooltip = {0};
    describe_node(&tooltip, w, &box->shown, box->node);
    add_share(&tooltip, w, contains ? "in contents not shown" : "in callees not shown",
              box->hidden);
    add_share(&tooltip, w, "GC caused here", box->gc);
    if (box->is_part)
        cg_buffer_add_text(&tooltip, "\nThese are the figures for this caller alone.");
    return tag_with(w, &box->shown, &tooltip);
}

cg_tag cg_tag_of_arrow(cg_words *w, const cg_arrow *arrow)
{
    static const char *const verbs[] = {[CG_EDGE_CALL] = " calls ",
                                        [CG_EDGE_INLINE] = " inlines ",
                                        [CG_EDGE_CONTAINS] = " contains "};
    const cg_edge *edge = &arrow->edge;
    const cg_diagram_box *from = cg_words_box(w, arrow->from), *to = cg_words_box(w, arrow->to);
    bool is_possible = w->graph->profile->traits.edges_are_possible;
    cg_buffer tooltip = {0};
    add_name(&tooltip, "", from->shown.name);
    add_name(&tooltip, is_possible ? " can call " : verbs[edge->kind], to->shown.name);
    if (edge->elided)
        cg_buffer_format(&tooltip, "\n%sthrough %s not shown", edge->direct ? "directly, and " : "",
                         cg_words_plural(w, w->graph->noun));
    bool is_whole = !from->is_part && !to->is_part;
    if (is_whole && edge->weight.known && (edge->weight.exact || w->graph->comparison))
        add_cost(&tooltip, w, "cost", edge->weight, &edge->base_weight);
    else if (cg_words_arrows_have_costs(w))
        add_share(&tooltip, w, "cost", arrow->percent);
    if (is_whole)
        add_calls(&tooltip, w, edge->calls);
    return (cg_tag){cg_words_format(w, "%s->%s", from->shown.id, to->shown.id),
                    cg_words_keep(w, &tooltip), NULL};
}
