#include "cg/graph/lines.h"

#include "cg/graph/measure.h"
#include "cg/profile/line_table.h"

typedef struct {
    const cg_graph *graph;
    cg_line_table table;
    cg_line_costs costs, base_costs;
    bool has_base;
    cg_id *place;      /* by line of the table: its place among the items, or CG_NONE */
    cg_id *call_place; /* the same by call of the table */
} gathering;

static bool is_own_file(const gathering *work, const cg_owned_line *line)
{
    cg_id master = work->graph->nodes.items[line->owner].master;
    return master != CG_NONE &&
           cg_master_file(&work->graph->profile->masters.items[master]) == line->position.file;
}

static int compare_lines(const void *context, cg_id first, cg_id second)
{
    const gathering *work = context;
    const cg_owned_line *a = &work->table.lines.items[first], *b = &work->table.lines.items[second];
    if (a->owner != b->owner)
        return CG_COMPARE(a->owner, b->owner);
    if (a->position.file == b->position.file)
        return CG_COMPARE(a->position.line, b->position.line);
    int order = CG_COMPARE(is_own_file(work, b), is_own_file(work, a));
    return order ? order : cg_text_compare(a->position.file, b->position.file);
}

static int compare_calls(const void *context, cg_id a, cg_id b)
{
    const gathering *work = context;
    const cg_line_table *table = &work->table;
    const cg_column *costs = &work->costs.call;
    int order = CG_COMPARE(work->place[cg_line_table_caller(table, a)],
                           work->place[cg_line_table_caller(table, b)]);
    order = order ? order : CG_COMPARE(cg_column_value(costs, b), cg_column_value(costs, a));
    return order ? order
                 : CG_COMPARE(cg_line_table_callee(table, a), cg_line_table_callee(table, b));
}

static cg_figure figure_if(bool is_known, const cg_column *column, cg_id at)
{
    return is_known ? cg_column_figure(column, at) : (cg_figure){0};
}

static void gather_lines(gathering *work, cg_lines *lines)
{
    cg_id_list order = {0};
    for (cg_id id = 0; id < work->table.lines.count; id++) {
        if (cg_column_value(&work->costs.stack, id) || cg_column_value(&work->base_costs.stack, id))
            CG_PUSH(order, id);
    }
    cg_ids_sort(order.items, order.count, compare_lines, work);
    lines->items = CG_NEW(cg_line, order.count);
    bool has_stack = work->graph->has_stack;
    for (cg_id at = 0; at < order.count; at++) {
        cg_id id = order.items[at];
        const cg_owned_line *line = &work->table.lines.items[id];
        work->place[id] = at;
        lines->first[line->owner + 1]++;
        lines->items[at] = (cg_line){
            .file = cg_text_clean(&lines->texts, line->position.file),
            .line = line->position.line,
            .self = cg_column_figure(&work->costs.self, id),
            .stack = figure_if(has_stack, &work->costs.stack, id),
            .base_self = figure_if(work->has_base, &work->base_costs.self, id),
            .base_stack = figure_if(work->has_base && has_stack, &work->base_costs.stack, id)};
    }
    for (size_t node = 0; node < work->graph->nodes.count; node++)
        lines->first[node + 1] += lines->first[node];
    free(order.items);
}

static void gather_calls(const gathering *work, cg_lines *lines)
{
    cg_id_list order = {0};
    for (cg_id id = 0; id < work->table.calls.keys.count; id++) {
        if (work->place[cg_line_table_caller(&work->table, id)] != CG_NONE &&
            (cg_column_value(&work->costs.call, id) || cg_column_value(&work->base_costs.call, id)))
            CG_PUSH(order, id);
    }
    cg_ids_sort(order.items, order.count, compare_calls, work);
    lines->calls = CG_NEW(cg_line_call, order.count);
    lines->call_count = order.count;
    for (cg_id at = 0; at < order.count; at++) {
        cg_id id = order.items[at];
        work->call_place[id] = at;
        lines->calls[at] = (cg_line_call){cg_line_table_callee(&work->table, id),
                                          cg_column_figure(&work->costs.call, id),
                                          figure_if(work->has_base, &work->base_costs.call, id)};
        cg_line *line = &lines->items[work->place[cg_line_table_caller(&work->table, id)]];
        if (!line->call_count++)
            line->calls = &lines->calls[at];
    }
    free(order.items);
}

static void place_copies(const gathering *work, cg_lines *lines)
{
    size_t count = work->graph->profile->copies.count;
    lines->line_of_copy = cg_ids_new(count);
    lines->call_of_copy = cg_ids_new(count);
    for (cg_id copy = 0; copy < count; copy++) {
        cg_id call = work->table.call_of_edge[copy];
        lines->line_of_copy[copy] = work->place[work->table.line_of_copy[copy]];
        if (call != CG_NONE)
            lines->call_of_copy[copy] = work->call_place[call];
    }
}

cg_lines cg_lines_new(const cg_graph *graph, const cg_metric *base)
{
    cg_classes nodes = cg_graph_classes(graph);
    gathering work = {.graph = graph, .table = cg_line_table_new(&nodes), .has_base = base != NULL};
    work.costs = cg_line_table_measure(&work.table, &graph->profile->metrics.items[graph->metric]);
    if (base)
        work.base_costs = cg_line_table_measure(&work.table, base);
    work.place = cg_ids_new(work.table.lines.count);
    work.call_place = cg_ids_new(work.table.calls.keys.count);
    cg_lines lines = {.are_known = cg_profile_has_lines(graph->profile),
                      .first = CG_NEW(size_t, graph->nodes.count + 1)};
    gather_lines(&work, &lines);
    gather_calls(&work, &lines);
    if (graph->tree)
        place_copies(&work, &lines);
    free(work.place);
    free(work.call_place);
    cg_line_costs_free(&work.costs);
    cg_line_costs_free(&work.base_costs);
    cg_line_table_free(&work.table);
    return lines;
}

void cg_lines_free(cg_lines *lines)
{
    free(lines->items);
    free(lines->first);
    free(lines->calls);
    free(lines->line_of_copy);
    free(lines->call_of_copy);
    cg_pool_free(&lines->texts);
}
