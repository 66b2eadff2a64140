/* What the band above the drawing says. */
#include "cg/graph/program_name.h"
#include "render/picture/words/parts.h"
#include "render/text/caption.h"
#include "render/text/heading.h"
#include "render/text/total.h"

static const char *title_of(cg_words *w)
{
    if (w->style->title)
        return w->style->title;
    cg_span program = cg_graph_program_name(w->graph, w->style->numbers);
    if (program.length)
        return cg_words_format(w, "%.*s", (int)program.length, program.data);
    if (w->graph->comparison)
        return "Change from the base";
    return w->graph->profile->family == CG_FAMILY_CONTAINMENT ? "Profile" : "Call graph";
}

/* The word for the things that the boxes show. It is "node" if some of them only contain others, as
 * a class contains methods, since the graph's own noun would be wrong for those. */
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

/* Says how much of the run the boxes cover, but only if they leave out much of it. */
static void add_share_of_run(cg_buffer *out, const cg_words *w)
{
    static const double nearly_all_percent = 85;
    double shown = 0;
    for (cg_id i = 0; i < w->diagram->boxes.count; i++)
        shown += cg_box_ending_cost(cg_words_box(w, i));
    if (shown < nearly_all_percent && !w->graph->profile->filtered &&
        !cg_figures_are_counts(w->graph))
        cg_buffer_format(out, ", with %s%.0f%% of the total",
                         shown > 0 && shown < 0.5 ? "under " : "", shown > 0 ? fmax(shown, 1) : 0);
}

const char *cg_legend_coverage(cg_words *w)
{
    const cg_diagram *diagram = w->diagram;
    size_t all = diagram->node_count + diagram->omitted_nodes;
    const char *noun = noun_of(w->graph);
    cg_buffer text = {0};
    if (diagram->omitted_nodes)
        cg_buffer_format(&text, "%s of ",
                         cg_amount_grouped(diagram->node_count, CG_SCALE_WHOLE).text);
    cg_buffer_format(&text, "%s %s%s%s", cg_amount_grouped(all, CG_SCALE_WHOLE).text,
                     w->style->selected ? "selected " : "",
                     all == 1 ? noun : cg_words_plural(w, noun),
                     diagram->omitted_nodes ? " shown" : "");
    if (w->style->numbers && w->graph->total && all && !w->graph->comparison)
        add_share_of_run(&text, w);
    return cg_words_keep(w, &text);
}

static const char *totals_of(cg_words *w)
{
    const cg_graph *graph = w->graph;
    const cg_comparison *base = graph->comparison;
    if (!graph->total && !base)
        return "No cost was recorded";
    cg_buffer text = {0};
    if (base && cg_heading_has_only_shares(graph))
        return CG_ONLY_SHARES;
    if (base)
        cg_buffer_format(&text, "%s" CG_ARROW,
                         cg_amount_readable(base->base_total, base->scale, graph->unit).text);
    cg_total_add(&text, graph, graph->total, graph->scale, false);
    if (base && base->normalized)
        cg_buffer_add_text(&text, " (base scaled to match)");
    else if (base && base->base_total) {
        cg_buffer_add_text(&text, ", ");
        cg_heading_add_total_change(&text, graph, w->style->precision);
    }
    cg_cost gc = graph->profile->metrics.items[graph->metric].gc_total;
    if (gc && !base)
        cg_buffer_format(
            &text, ", %s of it in garbage collection (GC)",
            cg_figures_of_percent(w, cg_percent(gc, graph->total),
                                  cg_figures_decimals(w->style, cg_percent(gc, graph->total)))
                .text);
    return cg_words_keep(w, &text);
}

static void add_cause(cg_buffer *text, cg_words *w, const cg_cause *cause)
{
    cg_buffer name = {0};
    cg_name_abridge(&name, cg_span_of(w->graph->nodes.items[cause->node].name), false);
    cg_buffer_add_text(text, "Largest change: ");
    cg_font_add_fitted(text, CG_SUMMARY_FONT, cg_span_of(cg_words_keep(w, &name)), 220);
    cg_buffer_add_text(text, cause == w->cause ? ", " : " (not shown), ");
    cg_heading_add_cause_figures(text, w->graph, cause, w->style->precision);
}

/* Names the cause, so that nobody has to look for it. */
static const char *verdict_of(cg_words *w)
{
    const cg_profile *profile = w->graph->profile;
    cg_buffer text = {0};
    if (!w->graph->comparison) {
        if (profile->traits.add_verdict)
            profile->traits.add_verdict(&text, profile);
        const char *verdict = cg_text_clean(&w->texts, cg_words_keep(w, &text));
        return *verdict ? verdict : NULL;
    }
    cg_heading_add_overall_change(&text, w->graph);
    if (w->graph->comparison->causes.count) {
        cg_buffer_add_text(&text, text.length ? " " : "");
        add_cause(&text, w, w->graph->comparison->causes.items);
    } else if (!text.length) {
        cg_buffer_add_text(&text, cg_heading_verdict_without_cause(w->graph));
    }
    return cg_words_keep(w, &text);
}

static const char *remarks_of(cg_words *w)
{
    const cg_profile *profile = w->graph->profile;
    cg_buffer text = {0};
    if (profile->filtered)
        cg_buffer_format(&text, "Some samples are left out; %s of the whole run.",
                         w->style->absolute ? "the total is that" : "percentages are");
    for (size_t i = 0; i < profile->caveats.count; i++) {
        cg_buffer_add_text(&text, text.length ? " " : "");
        cg_text_add_clean(&text, cg_span_of(profile->caveats.items[i]));
        cg_buffer_add_text(&text, cg_span_ends(cg_buffer_span(&text), ".") ? "" : ".");
    }
    return cg_words_keep(w, &text);
}

static int compare_ending_costs(const void *words, cg_id left, cg_id right)
{
    double a = cg_box_ending_cost(cg_words_box(words, left));
    double b = cg_box_ending_cost(cg_words_box(words, right));
    return a != b ? CG_COMPARE(b, a) : CG_COMPARE(left, right);
}

/* Names the first few boxes: those in which most cost ends, if the picture shows costs. */
static void add_main_boxes(cg_buffer *text, cg_words *w, bool by_cost)
{
    enum { MOST_NAMED = 5 };
    size_t count = w->diagram->boxes.count;
    cg_id *boxes = by_cost ? cg_ids_in_order(count, compare_ending_costs, w) : NULL;
    for (size_t i = 0; i < CG_MIN(count, MOST_NAMED); i++) {
        cg_id box = by_cost ? boxes[i] : (cg_id)i;
        double cost = cg_box_ending_cost(cg_words_box(w, box));
        if (i && by_cost && cost < 1)
            break;
        cg_buffer name = {0};
        cg_name_abridge(&name, cg_span_of(cg_words_node(w, box)->name), false);
        cg_buffer_add_text(text, i         ? ", "
                                 : by_cost ? " The most cost ends in "
                                           : " Among them are ");
        cg_font_add_fitted(text, CG_SUMMARY_FONT, cg_span_of(cg_words_keep(w, &name)), 300);
        if (by_cost)
            cg_buffer_format(text, " (%s)", cg_figures_of_percent(w, cost, 0).text);
    }
    cg_buffer_add_text(text, count ? "." : "");
    free(boxes);
}

static const char *description_of(cg_words *w)
{
    bool has_costs = w->style->numbers && w->graph->total && !cg_figures_are_counts(w->graph);
    cg_buffer text = {0};
    cg_buffer_format(&text, "Boxes and arrows: %s.", cg_legend_coverage(w));
    if (w->graph->comparison && w->style->numbers)
        cg_buffer_format(&text, " %s", verdict_of(w));
    else
        add_main_boxes(&text, w, has_costs);
    return cg_words_keep(w, &text);
}

static void set_ramp(cg_legend *legend, cg_words *w)
{
    static const int costs[CG_RAMP_STOPS] = {1, 10, 25, 50, 100};
    static const int changes[CG_RAMP_STOPS] = {-25, -5, 0, 5, 25};
    const cg_comparison *comparison = w->graph->comparison;
    for (size_t i = 0; i < CG_RAMP_STOPS; i++) {
        if (!comparison) {
            legend->ramp_fills[i] = cg_palette_shade(w->palette, costs[i]);
            legend->ramp_texts[i] =
                cg_words_format(w, "%s", cg_figures_of_percent(w, costs[i], 0).text);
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
    legend.verdict = verdict_of(w);
    legend.remarks = remarks_of(w);
    set_ramp(&legend, w);
    return legend;
}

cg_legend cg_legend_of(cg_words *w)
{
    cg_legend legend = cg_legend_basics(w);
    legend.description = description_of(w);
    if (!w->style->legend)
        return legend;
    cg_buffer summary = {0};
    if (legend.summary)
        cg_buffer_format(&summary, "%s" CG_SEPARATOR, legend.summary);
    cg_buffer_add_text(&summary, cg_legend_coverage(w));
    if (legend.summary && w->style->selected && !w->graph->profile->filtered)
        cg_buffer_add_text(&summary, CG_SEPARATOR "figures cover the whole run");
    legend.summary = cg_words_keep(w, &summary);
    if (w->scene.node_count)
        cg_key_fill(&legend, w);
    return legend;
}
