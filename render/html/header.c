#include "render/html/header.h"

#include "cg/names/abridge.h"
#include "render/text/heading.h"
#include "render/text/total.h"

static void add_buffer(cg_json_text *json, const char *key, cg_buffer *text)
{
    cg_json_add_text(json, key, text->length ? cg_buffer_text(text) : NULL);
    cg_buffer_free(text);
}

static void add_comparison_note(cg_json_text *json, const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    cg_buffer note = {0};
    if (comparison->base_runs > 1 || comparison->new_runs > 1)
        cg_buffer_format(&note, "Each side is the mean of its runs: %zu before, %zu after. ",
                         comparison->base_runs, comparison->new_runs);
    if (cg_heading_has_only_shares(graph))
        cg_buffer_add_text(&note, CG_ONLY_SHARES ". ");
    if (comparison->normalized)
        cg_buffer_add_text(&note, "Costs before are scaled to the total after. ");
    cg_heading_add_noise_rule(&note, graph);
    add_buffer(json, NULL, &note);
}

static void add_notes(cg_json_text *json, const cg_graph *graph, const cg_style *style)
{
    const cg_profile *profile = graph->profile;
    cg_json_open(json, "notes", '[');
    if (graph->comparison && style->numbers)
        add_comparison_note(json, graph);
    for (size_t i = 0; i < profile->caveats.count; i++)
        cg_json_add_text(json, NULL, profile->caveats.items[i]);
    if (profile->line_caveat)
        cg_json_add_text(json, NULL, profile->line_caveat);
    cg_json_close(json, ']');
}

static void add_positions(cg_json_text *json, const char *key, const cg_view *view,
                          const cg_id_list *nodes)
{
    cg_json_open(json, key, '[');
    for (size_t i = 0; i < nodes->count; i++) {
        if (view->kept[nodes->items[i]])
            cg_json_add_count(json, NULL, view->position[nodes->items[i]]);
    }
    cg_json_close(json, ']');
}

/* The script links to the largest cause itself, but it knows only the nodes of the view. */
static void add_verdict_without_link(cg_buffer *out, const cg_view *view, int precision)
{
    const cg_graph *graph = view->graph;
    const cg_causes *causes = &graph->comparison->causes;
    if (!causes->count) {
        if (graph->comparison->overall_percent == 0)
            cg_buffer_format(out, "%s.", cg_heading_verdict_without_cause(graph));
    } else if (!view->kept[causes->items->node]) {
        cg_buffer_add_text(out, "Where it arose: ");
        cg_name_abridge(out, cg_span_of(graph->nodes.items[causes->items->node].name), false);
        cg_buffer_add_text(out, " (not shown), ");
        cg_heading_add_cause_figures(out, graph, causes->items, precision);
    }
}

static void add_findings(cg_json_text *json, const cg_view *view, int precision)
{
    cg_buffer words = {0};
    cg_heading_add_total_change(&words, view->graph, precision);
    add_buffer(json, "totalChange", &words);
    cg_heading_add_overall_change(&words, view->graph);
    add_buffer(json, "overallChange", &words);
    add_verdict_without_link(&words, view, precision);
    add_buffer(json, "verdict", &words);
    cg_json_add_flag(json, "hasNoise", view->graph->comparison->tested);
    const cg_causes *causes = &view->graph->comparison->causes;
    cg_json_open(json, "causes", '[');
    for (size_t i = 0; i < causes->count; i++) {
        const cg_cause *cause = &causes->items[i];
        if (!view->kept[cause->node])
            continue;
        cg_json_open(json, NULL, '{');
        cg_json_add_count(json, "node", view->position[cause->node]);
        cg_json_add_flag(json, "isStack", cause->is_stack);
        add_positions(json, "path", view, &cause->path);
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
}

/* Adds what the script needs to format the costs that it counts itself. `stackless` is the cost of
 * samples without a stack, which stays in the total under -relative. */
static void add_scale(cg_json_text *json, const char *key, const cg_profile *profile,
                      const cg_metric *metric, cg_scale scale)
{
    cg_cost listed = 0;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        listed = cg_cost_saturating_add(listed, cg_column_value(&metric->self, copy));
    cg_buffer factor = {0};
    cg_buffer_format(&factor, "%.17Lg", scale.factor);
    cg_json_open(json, key, '{');
    add_buffer(json, "factor", &factor);
    cg_json_add_flag(json, "fractional", scale.fractional);
    cg_json_add_count(json, "total", metric->total);
    cg_json_add_count(json, "stackless",
                      profile->filtered ? 0 : metric->total - CG_MIN(listed, metric->total));
    cg_json_close(json, '}');
}

/* The unit of exact costs, spelled out. Nobody counts in "10ns", so the script moves the decimal
 * point of such a cost by "exactShift" places and shows nanoseconds. */
static void add_exact_unit(cg_json_text *json, const char *name)
{
    const cg_unit *unit = cg_unit_find(cg_span_of(name));
    uint64_t shift = 0;
    if (unit && unit->long_name) {
        name = unit->long_name;
    } else if (unit && unit->dimension == CG_DIMENSION_TIME) {
        name = "nanoseconds";
        for (uint64_t size = unit->size; size > 1; size /= 10)
            shift++;
    }
    cg_json_add_text(json, "exactUnit", name);
    cg_json_add_count(json, "exactShift", shift);
}

static void add_unit(cg_json_text *json, const char *unit, cg_scale scale)
{
    cg_prefixes prefixes = cg_prefixes_of(unit, scale);
    cg_json_add_text(json, "unit", unit);
    cg_json_add_flag(json, "isCount", cg_unit_is_count(unit));
    add_exact_unit(json, unit);
    if (!prefixes.names)
        return;
    cg_json_add_real(json, "unitSize", prefixes.size);
    cg_json_open(json, "unitNames", '[');
    for (const char *const *name = prefixes.names; *name; name++)
        cg_json_add_text(json, NULL, *name);
    cg_json_close(json, ']');
}

static void add_total_in_words(cg_json_text *json, const char *key, const cg_graph *graph,
                               cg_cost total, cg_scale scale)
{
    cg_buffer text = {0};
    cg_total_add(&text, graph, total, scale, false);
    cg_json_add_text(json, key, cg_buffer_text(&text));
    cg_buffer_free(&text);
}

static void add_command(cg_json_text *json, const cg_command *command, const cg_profile *profile)
{
    cg_json_open(json, "command", '{');
    cg_json_add_texts(json, "words", command->words.items, command->words.count);
    cg_json_add_text(json, "metric", command->metric);
    cg_json_add_text(json, "focus", command->focus);
    cg_json_add_text(json, "ignore", command->ignore);
    cg_json_add_text(json, "time", command->time);
    cg_json_add_text(json, "group", command->group);
    cg_json_add_flag(json, "groupsByAttribute",
                     command->group &&
                         cg_profile_find_attribute(profile, command->group) != CG_NONE);
    cg_json_add_flag(json, "relative", command->relative);
    cg_json_add_flag(json, "normalize", command->normalize);
    cg_json_close(json, '}');
}

static void add_abilities(cg_json_text *json, const cg_graph *graph, const cg_style *style)
{
    const cg_profile *profile = graph->profile;
    bool has_calls = profile->family != CG_FAMILY_CONTAINMENT;
    cg_json_add_text(json, "usualKind",
                     cg_edge_kind_name(has_calls ? CG_EDGE_CALL : CG_EDGE_CONTAINS));
    cg_json_add_text(json, "callNoun",
                     profile->traits.call_noun ? profile->traits.call_noun : "call");
    cg_json_add_flag(json, "edgesArePossible", profile->traits.edges_are_possible);
    cg_json_add_flag(json, "hasStack", graph->has_stack);
    cg_json_add_flag(json, "hasGc", graph->has_gc);
    cg_json_add_flag(json, "hasCalls", graph->has_calls && style->numbers);
    cg_json_add_flag(json, "canFocus", profile->family == CG_FAMILY_STACKS && style->numbers);
}

void cg_html_add_header(cg_json_text *json, const cg_view *view, const cg_style *style)
{
    const cg_graph *graph = view->graph;
    const cg_profile *profile = graph->profile;
    cg_json_add_text(json, "format", profile->format);
    cg_json_add_text(json, "metric", graph->metric_name);
    cg_json_add_text(json, "noun", graph->noun);
    cg_json_add_count(json, "graphNodes", graph->nodes.count);
    cg_json_add_text(json, "sort",
                     style->sort == CG_SORT_STACK && graph->has_stack ? "stack" : "self");
    cg_json_add_flag(json, "isAbsolute", style->absolute);
    cg_json_add_flag(json, "hasOnlyShares", cg_heading_has_only_shares(graph));
    cg_json_add_flag(json, "isInverted", style->invert);
    cg_json_add_count(json, "precision", (uint64_t)style->precision);
    add_unit(json, graph->unit, graph->scale);
    add_abilities(json, graph, style);
    add_notes(json, graph, style);
    add_command(json, &style->command, profile);
    if (!style->numbers)
        return;
    add_total_in_words(json, "totalText", graph, graph->total, graph->scale);
    add_scale(json, "scale", profile, &profile->metrics.items[graph->metric], graph->scale);
    if (!graph->comparison)
        return;
    add_total_in_words(json, "baseTotalText", graph, graph->comparison->base_total,
                       graph->comparison->scale);
    add_scale(json, "baseScale", profile, graph->comparison->base, graph->comparison->scale);
    add_findings(json, view, style->precision);
}
