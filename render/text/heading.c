#include "render/text/heading.h"

#include "render/text/caption.h"
#include "render/text/grid.h"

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

static bool names_unit(const cg_graph *graph)
{
    return *graph->unit && strcmp(graph->unit, "count") != 0 &&
           strcmp(graph->unit, graph->metric_name) != 0;
}

static void write_amount(const cg_graph *graph, bool rounded, FILE *out)
{
    cg_amount exact = cg_amount_grouped(graph->total, graph->scale);
    if (rounded && names_unit(graph))
        fprintf(out, "%s of %s", cg_amount_readable(graph->total, graph->scale, graph->unit).text,
                graph->metric_name);
    else if (rounded && strcmp(graph->unit, "count") != 0 && *graph->unit)
        fputs(cg_amount_readable(graph->total, graph->scale, graph->unit).text, out);
    else if (names_unit(graph))
        fprintf(out, "%s %s of %s", exact.text, graph->unit, graph->metric_name);
    else
        fprintf(out, "%s %s", exact.text, graph->metric_name);
}

static void write_total(const cg_graph *graph, const cg_style *style, bool rounded, FILE *out)
{
    write_amount(graph, rounded && !style->raw, out);
    if (graph->profile->runs > 1)
        fprintf(out, " in %s inputs", cg_amount_grouped(graph->profile->runs, CG_SCALE_WHOLE).text);
    cg_cost listed = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        listed = cg_cost_saturating_add(listed, graph->nodes.items[i].self.value);
    cg_amount rest = cg_amount_percent(cg_exact(graph->total - CG_MIN(listed, graph->total)),
                                       graph->total, style->precision);
    if (strpbrk(rest.text, "123456789"))
        fprintf(out, " (%s %s)", rest.text, graph->profile->filtered ? "filtered out" : "unlisted");
    fputc('\n', out);
}

void cg_heading_add_total_change(cg_buffer *out, const cg_graph *graph, int decimals)
{
    const cg_comparison *comparison = graph->comparison;
    cg_buffer_add_text(out, cg_amount_change(comparison->total_percent, decimals).text);
    if (comparison->tested && !comparison->normalized)
        cg_buffer_format(out, "%s (%s)", comparison->significant_total ? "" : ", within noise",
                         cg_caption_interval(comparison->total_interval, decimals).text);
}

void cg_heading_add_overall_change(cg_buffer *out, const cg_graph *graph)
{
    double percent = graph->comparison->overall_percent;
    if (percent != 0)
        cg_buffer_format(out, "Nearly every %s costs %s, by about %.0f%%.", graph->noun,
                         percent > 0 ? "more" : "less", percent > 0 ? percent : -percent);
}

void cg_heading_add_noise_rule(cg_buffer *out, const cg_graph *graph)
{
    const cg_comparison *comparison = graph->comparison;
    if (!comparison->tested) {
        cg_buffer_add_text(out, "Not tested for noise: every change counts, however small.");
        return;
    }
    cg_buffer_format(out,
                     "Tested for noise on %s and %s samples. Smallest detectable growth: %.3g%% of "
                     "the base total from nothing, %.3g%% from a tenth of it.",
                     cg_amount_grouped(comparison->base_samples, CG_SCALE_WHOLE).text,
                     cg_amount_grouped(comparison->new_samples, CG_SCALE_WHOLE).text,
                     comparison->detectable_percent, comparison->detectable_at_tenth_percent);
}

static void write_side(const char *side, cg_cost total, cg_scale scale, const cg_graph *graph,
                       size_t runs, FILE *out)
{
    fprintf(out, "%s %s", cg_amount_readable(total, scale, graph->unit).text, side);
    if (runs > 1)
        fprintf(out, " (mean of %zu runs)", runs);
}

static void write_comparison(const cg_graph *graph, const cg_style *style, FILE *out)
{
    const cg_comparison *comparison = graph->comparison;
    fprintf(out, "%s: ", graph->metric_name);
    write_side(comparison->normalized ? "before, normalized" : "before", comparison->base_total,
               comparison->scale, graph, comparison->base_runs, out);
    fputs(", ", out);
    write_side("after", graph->total, graph->scale, graph, comparison->new_runs, out);
    cg_buffer rule = {0};
    cg_heading_add_noise_rule(&rule, graph);
    fprintf(out, ": %s\n%s\nChanges are in percent of the base total%s.\n",
            cg_amount_change(comparison->total_percent, style->precision).text, rule.data,
            comparison->tested ? "; those in parentheses are within noise" : "");
    cg_buffer_free(&rule);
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

void cg_heading_write(const cg_graph *graph, const cg_style *style, bool rounded, FILE *out)
{
    const cg_profile *profile = graph->profile;
    if (graph->comparison)
        write_comparison(graph, style, out);
    else if (profile->traits.follows_mlprof)
        write_mlprof_total(graph, out);
    else
        write_total(graph, style, rounded, out);
    bool has_more = profile->caveats.count > 0;
    /* In a comparison they would be sums over one side, beside means of both. */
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
