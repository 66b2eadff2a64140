/* What the band above the drawing says. */
#include "render/picture/words/parts.h"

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

const char *cg_legend_coverage(cg_words *w, const char *separator)
{
    const cg_view *view = w->view;
    cg_buffer text = {0};
    add_count(&text, w, view->nodes.count, view->nodes.count + view->omitted_nodes,
              noun_of(w->graph));
    cg_buffer_add_text(&text, w->style->selected ? " selected" : "");
    cg_cost shown = cg_view_self_cost(view), total = w->graph->total;
    if (w->style->numbers && total && view->nodes.count) {
        double percent = round(cg_percent(shown, total));
        cg_buffer_format(&text, ", holding %s%.0f%% of self cost",
                         shown && percent < 1 ? "under " : "",
                         shown && shown < total ? fmax(fmin(percent, 99), 1) : percent);
    }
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
    else if (base && base->base_total)
        cg_buffer_format(&text, " (%s)",
                         cg_amount_change(base->total_percent, w->style->precision).text);
    return cg_words_keep(w, &text);
}

/* Names the culprit, so that nobody has to look for it. */
static const char *verdict_of(cg_words *w)
{
    if (w->culprit.node == CG_NONE)
        return "No significant change";
    cg_buffer text = {0}, name = {0};
    cg_name_abridge(&name, cg_span_of(cg_view_node(w->view, w->culprit.node)->name), false);
    cg_buffer_add_text(&text, "Largest change: ");
    cg_font_add_fitted(&text, CG_SUMMARY_FONT, cg_span_of(cg_words_keep(w, &name)), 220);
    cg_buffer_format(&text, ", %s %s of the base total", w->culprit.is_stack ? "stack" : "self",
                     cg_amount_change(w->culprit.percent, w->style->precision).text);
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
    bool dashed, unseen, hot, recursion, estimate, more_than_self;
} inventory;

static inventory take_inventory(const cg_words *w)
{
    inventory found = {0};
    for (size_t i = 0; i < w->scene.edge_count; i++) {
        const cg_edge_words *edge = &w->edges[i];
        found.dashed |= edge->stroke.dashes == CG_DASHED;
        found.unseen |= cg_words_is_unseen(w, edge->edge);
        found.kinds[edge->edge->kind] = true;
        found.estimate |= w->scene.edges[i].has_label && edge->label[0] == '~';
    }
    for (cg_id i = 0; i < w->scene.node_count; i++) {
        const cg_node *node = cg_view_node(w->view, i);
        found.hot |= cg_figures_emphasis(w, i) != 0;
        found.recursion |= w->scene.nodes[i].has_loop;
        found.estimate |= w->style->numbers && !cg_node_is_exact(node);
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
    static const int percents[CG_RAMP_STOPS] = {1, 10, 25, 50, 100};
    const cg_palette *palette = w->palette;
    for (size_t i = 0; i < CG_RAMP_STOPS; i++) {
        legend->ramp_fills[i] = cg_palette_shade(palette, percents[i]);
        legend->ramp_texts[i] = cg_words_format(w, "%d%%", percents[i]);
    }
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    const char *inclusive = contains ? "with contents" : "with callees";
    explain(legend, CG_KEY_RAMP, 0, (cg_stroke){palette->line, 0.5, CG_SOLID},
            found->more_than_self ? inclusive : "self cost");
    if (found->hot)
        explain(legend, CG_KEY_BOX, palette->stops[0],
                (cg_stroke){palette->hot_line, 1.8, CG_SOLID}, "self " CG_AT_LEAST " 5%");
}

static void explain_changes(cg_legend *legend, cg_words *w)
{
    static const int percents[CG_RAMP_STOPS] = {-25, -5, 0, 5, 25};
    const cg_palette *palette = w->palette;
    const char *none = w->graph->comparison->tested ? "noise" : "same";
    for (size_t i = 0; i < CG_RAMP_STOPS; i++) {
        legend->ramp_fills[i] = cg_palette_shade_change(palette, percents[i], 0);
        legend->ramp_texts[i] = percents[i] ? cg_words_format(w, "%+d%%", percents[i]) : none;
    }
    explain(legend, CG_KEY_RAMP, 0, (cg_stroke){palette->line, 0.5, CG_SOLID}, "where it arose");
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    cg_rgb indirect = cg_palette_shade_change(palette, 0, w->culprit.percent < 0 ? -100 : 100);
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
    if (found->unseen)
        explain(legend, CG_KEY_ARROW, unseen.colour, unseen, "possible, no cost seen");
    const char *recursive = profile->traits.edges_are_possible ? "can recurse" : "recursive";
    if (found->recursion)
        explain(legend, CG_KEY_LOOP, w->palette->page, solid,
                profile->family == CG_FAMILY_CONTAINMENT ? "nested in itself" : recursive);
}

cg_legend cg_legend_of(cg_words *w)
{
    cg_legend legend = {w->palette, .name = title_of(w), .title = w->style->title};
    if (!w->style->legend)
        return legend;
    legend.title = legend.name;
    legend.summary = cg_legend_coverage(w, CG_SEPARATOR);
    if (w->style->numbers) {
        legend.summary = cg_words_format(w, "%s" CG_SEPARATOR "%s", totals_of(w), legend.summary);
        legend.verdict = w->graph->comparison ? verdict_of(w) : NULL;
    }
    if (!w->scene.node_count)
        return legend;
    inventory found = take_inventory(w);
    if (w->style->numbers && w->graph->comparison)
        explain_changes(&legend, w);
    else if (w->style->numbers && w->graph->total)
        explain_costs(&legend, w, &found);
    explain_edges(&legend, w, &found);
    if (found.estimate)
        explain(&legend, CG_KEY_TEXT, 0, (cg_stroke){0}, "~ estimate");
    legend.remarks = w->style->numbers ? remarks_of(w) : NULL;
    return legend;
}
