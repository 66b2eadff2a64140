/* What the band above the drawing says. */
#include "cg/view/gc.h"
#include "render/picture/words/parts.h"
#include "render/text/caption.h"
#include "render/text/heading.h"

static const char *title_of(const cg_words *w)
{
    if (w->style->title || w->graph->title)
        return w->style->title ? w->style->title : w->graph->title;
    if (w->graph->comparison)
        return "Change from the base";
    return w->graph->profile->family == CG_FAMILY_CONTAINMENT ? "Profile" : "Call graph";
}

static const char *plural(cg_words *w, const char *noun)
{
    cg_span stem = cg_span_of(noun);
    bool has_y = !cg_span_ends(stem, "ey") && cg_span_take_suffix(&stem, "y");
    return cg_words_format(w, "%.*s%s", (int)stem.length, noun,
                           has_y                     ? "ies"
                           : cg_span_ends(stem, "s") ? "es"
                                                     : "s");
}

static void add_count(cg_buffer *out, cg_words *w, size_t shown, size_t all, const char *noun)
{
    if (shown < all)
        cg_buffer_format(out, "%s of ", cg_amount_grouped(shown, CG_SCALE_WHOLE).text);
    cg_buffer_format(out, "%s %s", cg_amount_grouped(all, CG_SCALE_WHOLE).text,
                     all == 1 ? noun : plural(w, noun));
}

/* What only gathers others, as a class does methods, is not one of them. */
static const char *noun_of(const cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    if (profile->family != CG_FAMILY_CONTAINMENT || graph->grouped)
        return graph->noun;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        const cg_node *node = &graph->nodes.items[graph->node_of[copy]];
        if (profile->copies.items[copy].parent == CG_NONE && !node->file)
            return "node";
    }
    return graph->noun;
}

size_t cg_legend_drawn_edges(const cg_words *w)
{
    size_t count = w->scene.edge_count;
    for (size_t i = 0; i < w->scene.node_count; i++)
        count += w->nodes[i].has_self_edge;
    return count;
}

static void add_share_of_run(cg_buffer *out, const cg_words *w)
{
    double hidden = 0, gc = 0;
    bool has_collector = false;
    for (size_t i = 0; i < w->view->nodes.count; i++) {
        hidden += w->accounts[i].hidden;
        gc += w->accounts[i].own_gc;
        has_collector |= cg_node_is_collector(cg_view_node(w->view, i));
    }
    gc = has_collector ? 0 : gc;
    double shown = cg_percent(cg_view_self_cost(w->view), w->graph->total) + hidden + gc;
    bool is_part = shown > 0 && shown < 99.95;
    cg_buffer_format(out, ", accounting for %s%.0f%% of the run",
                     is_part && shown < 0.5 ? "under " : "",
                     is_part ? fmax(fmin(round(shown), 99), 1) : fmin(round(shown), 100));
    if (hidden > 0 || gc > 0)
        cg_buffer_format(out, " (self%s%s)", hidden > 0 ? " + hidden" : "", gc > 0 ? " + GC" : "");
}

const char *cg_legend_coverage(cg_words *w, const char *separator)
{
    const cg_view *view = w->view;
    cg_buffer text = {0};
    add_count(&text, w, view->nodes.count, view->nodes.count + view->omitted_nodes,
              noun_of(w->graph));
    cg_buffer_add_text(&text, w->style->selected ? " selected" : "");
    if (w->style->numbers && w->graph->total && view->nodes.count && !w->graph->comparison)
        add_share_of_run(&text, w);
    if (view->edges.count) {
        cg_buffer_add_text(&text, separator);
        add_count(&text, w, cg_legend_drawn_edges(w), view->edges.count, "edge");
    }
    return cg_words_keep(w, &text);
}

static const char *totals_of(cg_words *w)
{
    const cg_graph *graph = w->graph;
    const cg_comparison *base = graph->comparison;
    if (!graph->total && !base)
        return "No cost was recorded";
    cg_amount total = cg_amount_readable(graph->total, graph->scale, graph->unit);
    cg_span metric = cg_font_head(CG_SUMMARY_FONT, cg_span_of(graph->metric_name), 160);
    /* "cpu: 970 ms", but "285 samples". */
    bool is_bare = !strchr(total.text, ' ');
    bool is_nameless = cg_span_is(metric, "count") || cg_span_is(metric, "none");
    cg_buffer text = {0};
    if (is_bare && is_nameless)
        cg_buffer_add_text(&text, "count: ");
    else if (!is_bare && !cg_span_is(metric, graph->unit) &&
             !cg_span_ends(cg_span_of(total.text), graph->metric_name))
        cg_buffer_format(&text, "%.*s: ", CG_SHOW(metric));
    if (base)
        cg_buffer_format(&text, "%s" CG_ARROW,
                         cg_amount_readable(base->base_total, base->scale, graph->unit).text);
    cg_buffer_add_text(&text, total.text);
    if (is_bare && !is_nameless)
        cg_buffer_format(&text, " %.*s", CG_SHOW(metric));
    if (base && base->normalized)
        cg_buffer_add_text(&text, " (base scaled to match)");
    else if (base && base->base_total) {
        cg_buffer_add_text(&text, ", ");
        cg_heading_add_total_change(&text, graph, w->style->precision);
    }
    cg_cost gc = graph->profile->metrics.items[graph->metric].gc_total;
    if (gc && !base)
        cg_buffer_format(&text, ", %s of it GC",
                         cg_amount_percent(cg_exact(gc), graph->total, w->style->precision).text);
    return cg_words_keep(w, &text);
}

static void add_cause(cg_buffer *text, cg_words *w, const cg_cause *cause)
{
    cg_buffer name = {0};
    cg_name_abridge(&name, cg_span_of(w->graph->nodes.items[cause->node].name), false);
    cg_buffer_add_text(text, "Largest change: ");
    cg_font_add_fitted(text, CG_SUMMARY_FONT, cg_span_of(cg_words_keep(w, &name)), 220);
    cg_buffer_format(text, ", %s %s of the base total", cause->is_stack ? "stack" : "self",
                     cg_amount_change(cause->percent, w->style->precision).text);
    if (w->graph->comparison->tested)
        cg_buffer_format(text, " (%s)",
                         cg_caption_interval(cause->interval, w->style->precision).text);
}

static const char *verdict_without_cause(const cg_words *w)
{
    const cg_comparison *comparison = w->graph->comparison;
    if (comparison->causes.count)
        return "The change arose outside the selection";
    bool has_changed = comparison->significant_total;
    for (size_t i = 0; i < w->graph->nodes.count; i++)
        has_changed |=
            comparison->changes[i].significant_self || comparison->changes[i].significant_stack;
    return has_changed ? "No one function explains the change" : "No significant change";
}

/* Names the cause, so that nobody has to look for it. */
static const char *verdict_of(cg_words *w)
{
    cg_buffer text = {0};
    cg_heading_add_overall_change(&text, w->graph);
    if (w->cause) {
        cg_buffer_add_text(&text, text.length ? " " : "");
        add_cause(&text, w, w->cause);
    } else if (!text.length) {
        cg_buffer_add_text(&text, verdict_without_cause(w));
    }
    return cg_words_keep(w, &text);
}

static const char *remarks_of(cg_words *w)
{
    const cg_profile *profile = w->graph->profile;
    cg_buffer text = {0};
    if (profile->filtered)
        cg_buffer_add_text(&text, "Some samples are left out; percentages are of the whole run.");
    else if (w->style->selected)
        cg_buffer_add_text(&text, "Figures cover the whole run, not only the selection.");
    for (size_t i = 0; i < profile->caveats.count; i++) {
        cg_buffer_add_text(&text, text.length ? " " : "");
        cg_text_add_clean(&text, cg_span_of(profile->caveats.items[i]));
        cg_buffer_add_text(&text, cg_span_ends(cg_buffer_span(&text), ".") ? "" : ".");
    }
    return cg_words_keep(w, &text);
}

/* What the drawing holds that needs explaining. */
typedef struct {
    bool kinds[CG_EDGE_CONTAINS + 1];
    bool dashed, unseen, hot, recursion, estimate, more_than_self, hidden, gc, part;
} inventory;

static inventory take_inventory(cg_words *w)
{
    inventory found = {0};
    for (size_t i = 0; i < w->scene.edge_count; i++) {
        const cg_edge_words *edge = &w->edges[i];
        found.dashed |= edge->stroke.dashes == CG_DASHED;
        found.unseen |= cg_words_is_unseen(w, edge->edge);
        found.kinds[edge->edge->kind] = true;
        found.part |= w->scene.edges[i].has_label && !edge->edge->side;
        found.estimate |= w->scene.edges[i].has_label && edge->label[0] == '~';
    }
    for (cg_id i = 0; i < w->scene.node_count; i++) {
        const cg_node *node = cg_view_node(w->view, i);
        found.hot |= cg_figures_emphasis(w, i) != 0;
        found.recursion |= w->scene.nodes[i].has_loop;
        found.estimate |= w->style->numbers && !cg_node_is_exact(node);
        const char *hidden = cg_figures_hidden(w, i);
        found.hidden |= hidden[0] != '\0';
        found.estimate |= hidden[0] == '~';
        found.gc |= cg_node_caused_gc(node) > 0;
        found.more_than_self |= node->stack.value > node->self.value;
    }
    return found;
}

static void explain(cg_legend *legend, cg_key_sample sample, cg_rgb fill, cg_stroke stroke,
                    const char *meaning)
{
    legend->key[legend->key_count++] = (cg_key_entry){sample, meaning, fill, stroke};
}

static void explain_costs(cg_legend *legend, cg_words *w, const inventory *found)
{
    const cg_palette *palette = w->palette;
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    const char *inclusive = contains ? "with contents" : "with callees";
    explain(legend, CG_KEY_RAMP, 0, (cg_stroke){palette->line, 0.5, CG_SOLID},
            found->more_than_self ? inclusive : "self cost");
    if (found->hot)
        explain(legend, CG_KEY_BOX, palette->stops[0],
                (cg_stroke){palette->hot_line, 1.8, CG_SOLID},
                found->gc ? "self + own GC " CG_AT_LEAST " 5%" : "self " CG_AT_LEAST " 5%");
    if (found->hidden)
        explain(legend, CG_KEY_TEXT, 0, (cg_stroke){0},
                cg_words_format(w, "hidden: in %s not drawn", contains ? "contents" : "callees"));
    if (found->gc)
        explain(legend, CG_KEY_TEXT, 0, (cg_stroke){0},
                "GC: caused here or in callees, on top of the rest");
}

static void explain_changes(cg_legend *legend, cg_words *w)
{
    const cg_palette *palette = w->palette;
    explain(legend, CG_KEY_RAMP, 0, (cg_stroke){palette->line, 0.5, CG_SOLID}, "where it arose");
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    cg_rgb indirect =
        cg_palette_shade_change(palette, 0, w->cause && w->cause->percent < 0 ? -100 : 100);
    if (w->graph->has_stack)
        explain(legend, CG_KEY_BOX, indirect, (cg_stroke){palette->line, 0.6, CG_SOLID},
                contains ? "in its contents" : "via callees");
    explain(legend, CG_KEY_TEXT, 0, (cg_stroke){0}, CG_UP " grew, " CG_DOWN " shrank");
}

static void explain_edges(cg_legend *legend, cg_words *w, const inventory *found)
{
    const cg_profile *profile = w->graph->profile;
    cg_stroke solid = {w->palette->line, 1, CG_SOLID}, unseen = cg_words_unseen_stroke(w, true);
    if (found->kinds[CG_EDGE_CONTAINS])
        explain(legend, CG_KEY_ARROW, solid.colour, solid, "contains");
    if (found->kinds[CG_EDGE_INLINE])
        explain(legend, CG_KEY_ARROW, w->palette->page, solid, "inlines");
    if (found->dashed)
        explain(legend, CG_KEY_ARROW, solid.colour, (cg_stroke){solid.colour, 1, CG_DASHED},
                cg_words_format(w, "via hidden %s", plural(w, w->graph->noun)));
    if (found->part)
        explain(legend, CG_KEY_ARROW, solid.colour, solid, "with a figure: brings only that part");
    if (found->unseen)
        explain(legend, CG_KEY_ARROW, unseen.colour, unseen, "possible, no cost seen");
    const char *recursive = profile->traits.edges_are_possible ? "can recurse" : "recursive";
    if (found->recursion)
        explain(legend, CG_KEY_LOOP, w->palette->page, solid,
                profile->family == CG_FAMILY_CONTAINMENT ? "nested in itself" : recursive);
}

static void set_ramp(cg_legend *legend, cg_words *w)
{
    static const int costs[CG_RAMP_STOPS] = {1, 10, 25, 50, 100};
    static const int changes[CG_RAMP_STOPS] = {-25, -5, 0, 5, 25};
    const cg_comparison *comparison = w->graph->comparison;
    for (size_t i = 0; i < CG_RAMP_STOPS; i++) {
        if (!comparison) {
            legend->ramp_fills[i] = cg_palette_shade(w->palette, costs[i]);
            legend->ramp_texts[i] = cg_words_format(w, "%d%%", costs[i]);
            continue;
        }
        const char *none = comparison->tested ? "noise" : "same";
        legend->ramp_fills[i] = cg_palette_shade_change(w->palette, changes[i], 0);
        legend->ramp_texts[i] = changes[i] ? cg_words_format(w, "%+d%%", changes[i]) : none;
    }
}

cg_legend cg_legend_basics(cg_words *w)
{
    cg_legend legend = {w->palette, .name = title_of(w), .title = w->style->title};
    if (!w->style->legend)
        return legend;
    legend.title = legend.name;
    if (!w->style->numbers)
        return legend;
    legend.summary = totals_of(w);
    legend.verdict = w->graph->comparison ? verdict_of(w) : NULL;
    legend.remarks = remarks_of(w);
    set_ramp(&legend, w);
    return legend;
}

cg_legend cg_legend_of(cg_words *w)
{
    cg_legend legend = cg_legend_basics(w);
    if (!w->style->legend)
        return legend;
    const char *coverage = cg_legend_coverage(w, CG_SEPARATOR);
    legend.summary = legend.summary
                         ? cg_words_format(w, "%s" CG_SEPARATOR "%s", legend.summary, coverage)
                         : coverage;
    if (!w->scene.node_count)
        return legend;
    inventory found = take_inventory(w);
    if (w->style->numbers && w->graph->comparison)
        explain_changes(&legend, w);
    else if (w->style->numbers && w->graph->total)
        explain_costs(&legend, w, &found);
    explain_edges(&legend, w, &found);
    if (w->marks_own_code)
        explain(&legend, CG_KEY_TEXT, 0, (cg_stroke){0}, "plain names: runtime or library");
    if (found.estimate)
        explain(&legend, CG_KEY_TEXT, 0, (cg_stroke){0}, "~ estimate");
    return legend;
}
