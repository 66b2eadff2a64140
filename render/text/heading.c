#include "render/text/heading.h"

#include <math.h>

#include "cg/graph/short_names.h"
#include "render/text/caption.h"
#include "render/text/grid.h"
#include "render/text/total.h"

enum { WIDEST_KEY = 80 };

static void write_mlprof_total(const cg_graph *graph, FILE *out)
{
    cg_cost gc = graph->profile->metrics.items[graph->metric].gc_total, rest = graph->total - gc;
    if (strcmp(graph->unit, "ticks") == 0)
        fprintf(out, "%s seconds of CPU time (%s seconds GC)\n", cg_caption_seconds(rest).text,
                cg_caption_seconds(gc).text);
    else if (strcmp(graph->unit, "bytes") == 0)
        fprintf(out, "%s bytes allocated (%s bytes by GC)\n",
                cg_amount_grouped(rest, graph->scale).text,
                cg_amount_grouped(gc, graph->scale).text);
    else if (graph->profile->runs)
        fprintf(out, "%s ticks\n", cg_amount_grouped(rest, graph->scale).text);
}

static void write_total(const cg_graph *graph, const cg_style *style, FILE *out)
{
    cg_buffer total = {0};
    cg_total_add(&total, graph, graph->total, graph->scale, style->raw);
    fputs(cg_buffer_text(&total), out);
    cg_buffer_free(&total);
    if (graph->profile->runs > 1)
        fprintf(out, " in %s inputs", cg_amount_grouped(graph->profile->runs, CG_SCALE_WHOLE).text);
    cg_cost listed = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        listed = cg_cost_saturating_add(listed, graph->nodes.items[i].self.value);
    cg_amount rest =
        cg_caption_cost(graph, style, cg_exact(graph->total - CG_MIN(listed, graph->total)));
    if (strpbrk(rest.text, "123456789"))
        fprintf(out, " (%s %s)", rest.text, graph->profile->filtered ? "filtered out" : "unlisted");
    fputc('\n', out);
}

bool cg_heading_has_only_shares(const cg_graph *graph)
{
    return strcmp(graph->unit, "percent") == 0;
}

const char *cg_heading_change_unit(const cg_graph *graph)
{
    return cg_heading_has_only_shares(graph) ? "percentage points of share"
                                             : "percent of the base total";
}

void cg_heading_add_total_change(cg_buffer *out, const cg_graph *graph, int decimals)
{
    if (cg_heading_has_only_shares(graph)) {
        cg_buffer_add_text(out, "an unknown amount");
        return;
    }
    const cg_comparison *comparison = graph->comparison;
    if (cg_caption_has_changes_in_bytes(graph))
        cg_buffer_format(out, "%s, or ",
                         cg_caption_growth(graph, comparison->total_percent, true, decimals).text);
    cg_buffer_add_text(out, cg_amount_change(comparison->total_percent, decimals).text);
    if (comparison->tested && !comparison->normalized)
        cg_buffer_format(out, "%s (%s)", comparison->significant_total ? "" : ", within noise",
                         cg_caption_interval(comparison->total_interval, decimals).text);
}

void cg_heading_add_overall_change(cg_buffer *out, const cg_graph *graph)
{
    double percent = graph->comparison->overall_percent;
    if (percent != 0 && cg_heading_has_only_shares(graph))
        cg_buffer_format(out, "Nearly every %s has a %s share than it had.",
                         graph->grouped ? "group" : graph->noun,
                         percent > 0 ? "larger" : "smaller");
    else if (percent != 0)
        cg_buffer_format(out, "Nearly every %s costs about %.0f%% %s than it did.",
                         graph->grouped ? "group" : graph->noun, fabs(percent),
                         percent > 0 ? "more" : "less");
}

void cg_heading_add_cause_figures(cg_buffer *out, const cg_graph *graph, const cg_cause *cause,
                                  int decimals)
{
    cg_buffer_format(out, "%s %s", cause->is_stack ? "stack" : "self",
                     cg_caption_growth(graph, cause->percent, true, decimals).text);
    if (!cg_caption_has_changes_in_bytes(graph))
        cg_buffer_add_text(out,
                           cg_heading_has_only_shares(graph) ? " in share" : " of the base total");
    if (graph->comparison->tested)
        cg_buffer_format(out, " (%s)",
                         cg_caption_growth_interval(graph, cause->interval, decimals).text);
}

const char *cg_heading_verdict_without_cause(const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    bool has_changed = comparison->significant_total, has_moved = false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_change *change = &comparison->changes[i];
        has_changed |= change->net_self_percent != 0 || change->net_stack_percent != 0;
        has_moved |= change->significant_self || change->significant_stack;
    }
    if (has_changed)
        return "No one function explains the change";
    return has_moved ? "Cost only moved between functions" : "No significant change";
}

static void add_largest_cause(cg_buffer *out, const cg_graph *graph, int decimals)
{
    if (!graph->comparison->causes.count)
        return;
    const cg_cause *cause = graph->comparison->causes.items;
    cg_short_names names = cg_short_names_new(graph, CG_NAME_WIDTH);
    cg_buffer_format(out, "Largest change: %s", names.of[cause->node]);
    if (names.context_of[cause->node])
        cg_buffer_format(out, " [%s]", names.context_of[cause->node]);
    cg_buffer_add_text(out, ", ");
    cg_heading_add_cause_figures(out, graph, cause, decimals);
    cg_buffer_add_text(out, ".\n");
    cg_short_names_free(&names);
}

static void add_kinds_of_noise(cg_buffer *out, const cg_comparison *comparison)
{
    const cg_noise *noise = &comparison->noise;
    bool allows_for_speed = !comparison->normalized && !noise->is_memory;
    cg_buffer_add_text(out, "Allowed for ");
    if (noise->is_sampled)
        cg_buffer_format(out, "sampling (%s and %s samples)%s ",
                         cg_amount_grouped(comparison->base_samples, CG_SCALE_WHOLE).text,
                         cg_amount_grouped(comparison->new_samples, CG_SCALE_WHOLE).text,
                         allows_for_speed ? "," : " and");
    cg_buffer_add_text(out, "the spread between runs");
    if (noise->repeats[CG_SIDE_BASE] + noise->repeats[CG_SIDE_NEW] == 0)
        cg_buffer_add_text(out, " (guessed from one pair)");
    if (allows_for_speed)
        cg_buffer_add_text(out, " and the machine's speed");
    if (fabs(comparison->machine_percent) >= 5)
        cg_buffer_format(out, " (most costs moved by %+.0f%%)", comparison->machine_percent);
}

static cg_amount least_growth(const cg_comparison *comparison, double share)
{
    double percent = 100 * cg_noise_least_growth(&comparison->noise, share);
    return cg_amount_fixed(percent, percent < 0.1 ? 3 : percent < 10);
}

void cg_heading_add_noise_rule(cg_buffer *out, const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    if (cg_heading_has_only_shares(graph)) {
        cg_buffer_add_text(
            out, "A share also moves when other costs do, and is not tested for noise. To compare "
                 "costs, give the profiles, or DOT files written with -absolute.");
        return;
    }
    if (!comparison->tested) {
        cg_buffer_format(out, "%s: every change counts, however small.",
                         comparison->is_measured ? "Not tested for noise"
                                                 : "Exact counts have no noise");
        return;
    }
    add_kinds_of_noise(out, comparison);
    cg_buffer_format(
        out,
        ". Smallest detectable growth, as a share of the base total: %s%% in new code, "
        "%s%% in a function that took a tenth of the run",
        least_growth(comparison, 0).text, least_growth(comparison, CG_TYPICAL_SHARE).text);
    if (!comparison->normalized)
        cg_buffer_format(out, ", %s%% if spread over the whole program",
                         least_growth(comparison, 1).text);
    cg_buffer_add_char(out, '.');
}

static void write_comparison(const cg_graph *graph, const cg_style *style, FILE *out)
{
    const cg_comparison *comparison = graph->comparison;
    cg_buffer text = {0};
    bool has_only_shares = cg_heading_has_only_shares(graph);
    if (has_only_shares) {
        cg_buffer_add_text(&text, CG_ONLY_SHARES ", since the inputs have no totals.");
    } else {
        cg_total_add_both_sides(&text, graph);
        cg_buffer_add_text(&text, ": ");
        cg_heading_add_total_change(&text, graph, style->precision);
    }
    cg_buffer_add_char(&text, '\n');
    cg_heading_add_overall_change(&text, graph);
    cg_buffer_add_text(&text, comparison->overall_percent != 0 ? "\n" : "");
    add_largest_cause(&text, graph, style->precision);
    cg_heading_add_noise_rule(&text, graph);
    if (!cg_caption_has_changes_in_bytes(graph))
        cg_buffer_format(&text, "\nChanges are in %s%s.", cg_heading_change_unit(graph),
                         comparison->tested ? "; those in parentheses are within noise" : "");
    else if (comparison->tested)
        cg_buffer_add_text(&text, "\nChanges in parentheses are within noise.");
    fprintf(out, "%s\n", text.data);
    cg_buffer_free(&text);
}

static void add_summary_columns(cg_grid *grid, const cg_summary *summary)
{
    cg_buffer heading = {0};
    cg_grid_add_column(grid, summary->layout->key, CG_ALIGN_LEFT);
    for (size_t i = 0; i < summary->column_count; i++) {
        const cg_summary_column *column = &summary->layout->columns[i];
        cg_buffer_truncate(&heading, 0);
        cg_buffer_add_text(&heading, column->name);
        if (column->unit && strcmp(column->unit, "count") != 0 &&
            strcmp(column->unit, column->name) != 0)
            cg_buffer_format(&heading, " (%s)", column->unit);
        cg_grid_add_column(grid, cg_buffer_text(&heading), CG_ALIGN_RIGHT);
    }
    cg_buffer_free(&heading);
}

void cg_summary_write(const cg_summary *summary, size_t most_rows, FILE *out)
{
    size_t count = summary->keys.strings.count;
    cg_grid grid = {.widest = WIDEST_KEY};
    add_summary_columns(&grid, summary);
    cg_id *rows = cg_summary_ordered_rows(summary);
    for (size_t i = 0; i < CG_MIN(count, most_rows); i++) {
        cg_grid_add_cell(&grid, cg_pool_text(&summary->keys, rows[i]));
        for (size_t column = 0; column < summary->column_count; column++)
            cg_grid_add_cell(
                &grid,
                cg_caption_count(cg_summary_cell(summary, rows[i], column), CG_SCALE_WHOLE).text);
    }
    free(rows);
    fprintf(out, "%s\n", summary->layout->title);
    cg_grid_finish(&grid, out);
    if (count > most_rows)
        fprintf(out, "... and %zu more; -summary %s shows all\n", count - most_rows,
                summary->layout->name);
}

void cg_heading_write(const cg_graph *graph, const cg_style *style, FILE *out)
{
    const cg_profile *profile = graph->profile;
    if (graph->comparison)
        write_comparison(graph, style, out);
    else if (profile->traits.reports_like_mlprof)
        write_mlprof_total(graph, out);
    else
        write_total(graph, style, out);
    bool has_more = profile->caveats.count > 0;
    /* A comparison shows no summaries: they are sums over the new runs, and would be misleading
     * beside the means of both sides. */
    for (size_t i = 0; !graph->comparison && i < profile->summaries.count; i++) {
        if (profile->summaries.items[i]->layout->headline) {
            cg_summary_write(profile->summaries.items[i], SIZE_MAX, out);
            has_more = true;
        }
    }
    for (size_t i = 0; i < profile->caveats.count; i++)
        fprintf(out, "%s\n", profile->caveats.items[i]);
    if (has_more)
        fputc('\n', out);
}
