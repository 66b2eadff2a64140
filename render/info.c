/* -info and -summary: what an input holds, as text or as JSON. */
#include "cg/base/text.h"
#include "render/registry.h"
#include "render/text/grid.h"
#include "render/text/heading.h"
#include "render/text/json_text.h"
#include "render/text/order.h"

enum { ROWS_IN_OVERVIEW = 25 };

static const char *family_name(const cg_profile *profile)
{
    static const char *const names[] = {[CG_FAMILY_STACKS] = "stacks",
                                        [CG_FAMILY_CONTAINMENT] = "containment",
                                        [CG_FAMILY_ARCS] = "arcs",
                                        [CG_FAMILY_STATIC] = "static"};
    return names[profile->family];
}

/* *chosen is the table that -summary names, or NULL without that option. */
static bool choose_summary(const cg_writing *writing, const cg_summary **chosen)
{
    const cg_profile *profile = writing->view->graph->profile;
    const char *name = writing->style->summary;
    *chosen = NULL;
    if (!name)
        return true;
    for (size_t i = 0; i < profile->summaries.count; i++) {
        *chosen = profile->summaries.items[i];
        if (strcmp((*chosen)->layout->name, name) == 0)
            return true;
    }
    cg_choices choices = {.nearest.word = cg_span_of(name)};
    for (size_t i = 0; i < profile->summaries.count; i++)
        cg_choices_offer(&choices, profile->summaries.items[i]->layout->name);
    return cg_fail_usage(writing->err, "-summary: %s", cg_choices_explain(&choices, "table").text);
}

static void write_metrics(const cg_graph *graph, FILE *out)
{
    cg_grid grid = {0};
    cg_grid_add_column(&grid, "metric", CG_ALIGN_LEFT);
    cg_grid_add_column(&grid, "total", CG_ALIGN_RIGHT);
    cg_grid_add_column(&grid, "unit", CG_ALIGN_LEFT);
    cg_id_list metrics = cg_metrics_in_order(graph->profile);
    for (size_t i = 0; i < metrics.count; i++) {
        const cg_metric *metric = &graph->profile->metrics.items[metrics.items[i]];
        cg_grid_add_cell(&grid, metric->name);
        cg_grid_add_cell(&grid, cg_amount_grouped(metric->total, cg_metric_scale(metric)).text);
        cg_grid_add_cell(&grid, metric->unit);
    }
    free(metrics.items);
    cg_grid_finish(&grid, out);
}

static void write_overview(const cg_graph *graph, FILE *out)
{
    const cg_profile *profile = graph->profile;
    fprintf(out, "format: %s (%s)\ninputs: %zu\n%ss: %s, in %s copies\nmetric: %s\n",
            profile->format, family_name(profile), profile->runs, profile->noun,
            cg_amount_grouped(profile->masters.count, CG_SCALE_WHOLE).text,
            cg_amount_grouped(profile->copies.count, CG_SCALE_WHOLE).text, graph->metric_name);
    if (graph->title)
        fprintf(out, "program: %s\n", graph->title);
    cg_buffer line = {0};
    cg_id *attributes = cg_attributes_in_order(profile);
    for (size_t i = 0; i < profile->attributes.count; i++) {
        cg_buffer_add_text(&line, i ? ", " : "");
        cg_text_add_clean(&line, cg_span_of(profile->attributes.items[attributes[i]].key));
    }
    fprintf(out, "attributes: %s\n", line.length ? line.data : "none");
    free(attributes);
    cg_buffer_free(&line);
    for (size_t i = 0; i < profile->caveats.count; i++)
        fprintf(out, "%s\n", profile->caveats.items[i]);
    fputc('\n', out);
    write_metrics(graph, out);
    for (size_t i = 0; i < profile->summaries.count; i++) {
        fprintf(out, "\n[%s] ", profile->summaries.items[i]->layout->name);
        cg_summary_write(profile->summaries.items[i], ROWS_IN_OVERVIEW, out);
    }
}

static bool write_info(const cg_writing *writing, FILE *out)
{
    const cg_summary *chosen;
    if (!choose_summary(writing, &chosen))
        return false;
    if (chosen)
        cg_summary_write(chosen, SIZE_MAX, out);
    else
        write_overview(writing->view->graph, out);
    return true;
}

static void add_metrics_json(cg_json_text *json, const cg_profile *profile)
{
    cg_id_list metrics = cg_metrics_in_order(profile);
    cg_json_open_line(json, " ", "metrics", '[');
    for (size_t i = 0; i < metrics.count; i++) {
        const cg_metric *metric = &profile->metrics.items[metrics.items[i]];
        cg_json_open_line(json, "  ", NULL, '{');
        cg_json_add_text(json, "name", metric->name);
        cg_json_add_text(json, "unit", metric->unit);
        cg_json_add_figure(json, "total", cg_exact(metric->total), cg_metric_scale(metric));
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
    free(metrics.items);
}

static void add_summary_json(cg_json_text *json, const cg_summary *summary)
{
    const cg_summary_layout *layout = summary->layout;
    cg_json_open_line(json, "  ", NULL, '{');
    cg_json_add_text(json, "name", layout->name);
    cg_json_add_text(json, "title", layout->title);
    cg_json_add_text(json, "key", layout->key);
    cg_json_open(json, "columns", '[');
    for (size_t column = 0; column < summary->column_count; column++) {
        cg_json_open(json, NULL, '{');
        cg_json_add_text(json, "name", layout->columns[column].name);
        cg_json_add_text(json, "unit", layout->columns[column].unit);
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
    cg_json_open(json, "rows", '[');
    cg_id *rows = cg_summary_ordered_rows(summary);
    for (size_t i = 0; i < summary->keys.strings.count; i++) {
        cg_json_open_line(json, "   ", NULL, '{');
        cg_json_add_text(json, "key", cg_pool_text(&summary->keys, rows[i]));
        for (size_t column = 0; column < summary->column_count; column++)
            cg_json_add_figure(json, layout->columns[column].name,
                               cg_summary_cell(summary, rows[i], column), CG_SCALE_WHOLE);
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
    cg_json_close(json, '}');
    free(rows);
}

static void add_overview_json(cg_json_text *json, const cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    cg_json_add_count(json, "schema", CG_JSON_SCHEMA);
    cg_json_add_text(json, "format", profile->format);
    cg_json_add_text(json, "family", family_name(profile));
    cg_json_add_text(json, "program", graph->title);
    cg_json_add_count(json, "inputs", profile->runs);
    cg_json_add_count(json, "functions", profile->masters.count);
    cg_json_add_count(json, "copies", profile->copies.count);
    cg_json_add_text(json, "metric", graph->metric_name);
    cg_id *attributes = cg_attributes_in_order(profile);
    cg_json_open(json, "attributes", '[');
    for (size_t i = 0; i < profile->attributes.count; i++)
        cg_json_add_text(json, NULL, profile->attributes.items[attributes[i]].key);
    cg_json_close(json, ']');
    free(attributes);
    cg_json_add_texts(json, "caveats", profile->caveats.items, profile->caveats.count);
    add_metrics_json(json, profile);
}

static bool write_info_json(const cg_writing *writing, FILE *out)
{
    const cg_profile *profile = writing->view->graph->profile;
    const cg_summary *chosen;
    if (!choose_summary(writing, &chosen))
        return false;
    cg_buffer text = {0};
    cg_json_text json = {.out = &text};
    cg_json_open(&json, NULL, '{');
    add_overview_json(&json, writing->view->graph);
    cg_json_open_line(&json, " ", "summaries", '[');
    for (size_t i = 0; i < profile->summaries.count; i++) {
        if (!chosen || chosen == profile->summaries.items[i])
            add_summary_json(&json, profile->summaries.items[i]);
    }
    cg_json_close(&json, ']');
    cg_json_close(&json, '}');
    fprintf(out, "%s\n", cg_buffer_text(&text));
    cg_buffer_free(&text);
    return true;
}

const cg_writer cg_info_writer = {
    .name = "info", .needs_labels = true, .needs_threads = true, .write = write_info};
const cg_writer cg_info_json_writer = {
    .name = "info", .needs_labels = true, .needs_threads = true, .write = write_info_json};
