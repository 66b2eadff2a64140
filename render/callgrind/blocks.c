/* The callgrind export: a block of cost lines for each function.
 *
 * callgrind_annotate and KCachegrind take the sum of the calls to a function for its inclusive
 * cost. So a call shows only the cost that no enclosing call of that function has shown, and what
 * a function costs without being called comes from one made-up caller, "(entry)". */
#include <inttypes.h>

#include "cg/base/text.h"
#include "render/callgrind/file.h"
#include "render/writer.h"

static size_t event_count(const cg_callgrind_file *file)
{
    return file->profile->metrics.count;
}

static const cg_metric *event(const cg_callgrind_file *file, size_t column)
{
    return &file->profile->metrics.items[file->events[column]];
}

static void write_figures(FILE *out, const char *key, const cg_figure *figures, size_t count)
{
    fprintf(out, "#: %s", key);
    for (size_t i = 0; i < count; i++) {
        if (figures[i].known)
            fprintf(out, " %s%" PRIu64, figures[i].exact ? "" : "~", figures[i].value);
        else
            fputs(" ?", out);
    }
    fputc('\n', out);
}

static void write_costs(const cg_callgrind_file *file)
{
    for (size_t column = 0; column < event_count(file); column++)
        fprintf(file->out, " %" PRIu64, file->costs[column]);
    fputc('\n', file->out);
}

static void remark_on_costs(const cg_callgrind_file *file)
{
    bool shows_all = true;
    for (size_t column = 0; column < event_count(file); column++) {
        cg_figure figure = file->figures[column];
        shows_all = shows_all && figure.exact && figure.value == file->costs[column];
    }
    if (!shows_all)
        write_figures(file->out, "costs", file->figures, event_count(file));
}

/* Returns a lower bound on a function's inclusive cost. */
static cg_cost least_inclusive(const cg_callgrind_file *file, size_t column, cg_id copy)
{
    const cg_metric *metric = event(file, column);
    return CG_MAX(cg_column_value(&metric->self, copy), cg_column_value(&metric->stack, copy));
}

/* Caps a call's cost, so that the calls to a function add up to no more than its inclusive cost. */
static void fit_call(cg_callgrind_file *file, cg_id site, cg_id callee)
{
    for (size_t column = 0; column < event_count(file); column++) {
        cg_column *uncounted = &file->flat.uncounted[file->events[column]];
        cg_cost ceiling = cg_column_value(&file->flat.ceilings[file->events[column]], callee);
        cg_cost room = CG_MAX(ceiling, least_inclusive(file, column, callee)) -
                       cg_column_value(&file->shown[column], callee);
        if (cg_column_value(uncounted, site) > room)
            uncounted->values[site] = room;
        cg_column_add(&file->shown[column], callee, cg_column_value(uncounted, site));
    }
    file->is_called[callee] = true;
}

/* Calls into a cycle are handled first and keep their cost, because only the calls inside a cycle
 * count the same cost twice. */
static void fit_calls(cg_callgrind_file *file, const cg_id *order)
{
    const cg_id *cycle_of = file->flat.cycles.of;
    for (int inside = 0; inside <= 1; inside++) {
        for (size_t i = 0; i < file->profile->sites.count; i++) {
            const cg_site *site = &file->profile->sites.items[order[i]];
            if (site->callee != CG_NONE &&
                (cycle_of[site->copy] == cycle_of[site->callee]) == inside)
                fit_call(file, order[i], site->callee);
        }
    }
}

static void write_callee(cg_callgrind_file *file, const char *module, cg_id callee)
{
    const cg_master *master = cg_callgrind_master(file, callee);
    if (master->module != module)
        cg_callgrind_write_path(file, "cob", &file->objects, master->module);
    if (master->file != file->line_file)
        cg_callgrind_write_path(file, "cfi", &file->files, master->file);
    cg_callgrind_write_name(file, "cfn", callee);
}

/* Never writes calls=0, because callgrind_annotate would take the cost that follows it for self
 * cost. */
static void write_call(cg_callgrind_file *file, cg_id id)
{
    const cg_site *site = &file->profile->sites.items[id];
    cg_figure calls = cg_column_figure(&file->profile->site_calls, id);
    for (size_t column = 0; column < event_count(file); column++)
        file->costs[column] = cg_column_value(&file->flat.uncounted[file->events[column]], id);
    remark_on_costs(file);
    if (file->flat.has_calls && (!calls.exact || !calls.value))
        write_figures(file->out, "calls", &calls, 1);
    if (file->flat.kinds.items[id] != CG_EDGE_CALL)
        fprintf(file->out, "#: %s\n", cg_edge_kind_name((cg_edge_kind)file->flat.kinds.items[id]));
    write_callee(file, cg_callgrind_master(file, site->copy)->module, site->callee);
    fprintf(file->out, "calls=%" PRIu64 " %" PRIu32 "\n", CG_MAX(calls.value, 1),
            cg_callgrind_master(file, site->callee)->line);
}

static void move_to_file(cg_callgrind_file *file, const char *own, const char *wanted)
{
    if (wanted != file->line_file)
        cg_callgrind_write_path(file, wanted == own ? "fe" : "fi", &file->files, wanted);
    file->line_file = wanted;
}

static void write_site(cg_callgrind_file *file, cg_id id, bool even_if_free)
{
    const cg_site *site = &file->profile->sites.items[id];
    const char *own = cg_callgrind_master(file, site->copy)->file;
    bool tells = even_if_free || site->callee != CG_NONE;
    for (size_t column = 0; column < event_count(file); column++) {
        file->figures[column] = cg_column_figure(&event(file, column)->site, id);
        file->costs[column] = file->figures[column].value;
        tells = tells || file->costs[column] || !file->figures[column].exact;
    }
    if (!tells)
        return;
    move_to_file(file, own, site->file ? site->file : own);
    if (site->callee == CG_NONE)
        remark_on_costs(file);
    else
        write_call(file, id);
    fprintf(file->out, "%" PRIu32, site->line);
    write_costs(file);
}

/* Whether the site is the function's first line. That one is written first, because a reader takes
 * the function's line from it. */
static bool is_first_line(const cg_callgrind_file *file, const cg_site *site)
{
    return site->callee == CG_NONE && !site->file &&
           site->line == cg_callgrind_master(file, site->copy)->line;
}

static int by_position(const void *context, cg_id a, cg_id b)
{
    const cg_callgrind_file *file = context;
    const cg_site *x = &file->profile->sites.items[a], *y = &file->profile->sites.items[b];
    const cg_id *place = file->place;
    if (x->copy != y->copy)
        return CG_COMPARE(place[x->copy], place[y->copy]);
    if (is_first_line(file, x) != is_first_line(file, y))
        return is_first_line(file, x) ? -1 : 1;
    if (x->file != y->file)
        return cg_text_compare(x->file, y->file);
    if (x->line != y->line)
        return CG_COMPARE(x->line, y->line);
    return CG_COMPARE(x->callee == CG_NONE ? 0 : place[x->callee] + 1,
                      y->callee == CG_NONE ? 0 : place[y->callee] + 1);
}

static void open_block(cg_callgrind_file *file, const char *module, const char *source)
{
    fputc('\n', file->out);
    if (module || file->objects.keys.count)
        cg_callgrind_write_path(file, "ob", &file->objects, module);
    cg_callgrind_write_path(file, "fl", &file->files, source);
    file->line_file = source;
}

static void write_block(cg_callgrind_file *file, cg_id copy, const cg_id *sites, size_t count)
{
    const cg_master *master = cg_callgrind_master(file, copy);
    open_block(file, master->module, master->file);
    cg_callgrind_write_name(file, "fn", copy);
    for (size_t i = 0; i < count; i++)
        write_site(file, sites[i], i == 0);
    move_to_file(file, master->file, master->file);
    if (file->profile->stack_rule != CG_STACK_RECORDED)
        return;
    for (size_t column = 0; column < event_count(file); column++)
        file->figures[column] = cg_column_figure(&event(file, column)->stack, copy);
    write_figures(file->out, "inclusive", file->figures, event_count(file));
}

static void write_blocks(cg_callgrind_file *file)
{
    const cg_site *sites = file->profile->sites.items;
    size_t count = file->profile->sites.count;
    cg_id *order = cg_ids_in_order(count, by_position, file);
    fit_calls(file, order);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sites[order[end]].copy == sites[order[start]].copy)
            end++;
        write_block(file, sites[order[start]].copy, order + start, end - start);
    }
    free(order);
}

/* Sets `costs` to the part of a function's inclusive cost that no call has shown. */
static bool has_unshown_cost(cg_callgrind_file *file, cg_id copy)
{
    bool any = false;
    for (size_t column = 0; column < event_count(file); column++) {
        cg_cost least = least_inclusive(file, column, copy);
        file->costs[column] = least - CG_MIN(least, cg_column_value(&file->shown[column], copy));
        any = any || file->costs[column];
    }
    return any;
}

static void write_entry(cg_callgrind_file *file)
{
    size_t count = file->profile->copies.count;
    bool opened = false;
    for (size_t place = 0; place < count; place++) {
        cg_id copy = file->functions[place];
        if (!file->is_called[copy] || !has_unshown_cost(file, copy))
            continue;
        if (!opened) {
            open_block(file, NULL, NULL);
            fprintf(file->out, "fn=(%zu) (entry)\n", count + 1);
        }
        opened = true;
        write_callee(file, NULL, copy);
        fprintf(file->out, "calls=1 %" PRIu32 "\n0", cg_callgrind_master(file, copy)->line);
        write_costs(file);
    }
}

static void write_totals(cg_callgrind_file *file)
{
    for (size_t column = 0; column < event_count(file); column++) {
        const cg_column *self = &event(file, column)->self;
        file->costs[column] = 0;
        for (size_t copy = 0; copy < self->value_count; copy++)
            file->costs[column] = cg_cost_saturating_add(file->costs[column], self->values[copy]);
    }
    fputs("\ntotals:", file->out);
    write_costs(file);
}

static void release(cg_callgrind_file *file)
{
    for (size_t column = 0; column < event_count(file); column++)
        cg_column_free(&file->shown[column]);
    void *arrays[] = {file->shown, file->is_called, file->figures,
                      file->costs, file->events,    file->functions,
                      file->place, file->namesakes, file->is_named};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_numbering_free(&file->files);
    cg_numbering_free(&file->objects);
    cg_flat_free(&file->flat);
}

static bool write_callgrind(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    cg_callgrind_file file = {.out = out, .flat = cg_flat_new(graph->profile)};
    file.profile = file.flat.profile;
    file.shown = CG_NEW(cg_column, event_count(&file));
    file.figures = CG_NEW(cg_figure, event_count(&file));
    file.costs = CG_NEW(cg_cost, event_count(&file));
    file.is_called = CG_NEW(bool, file.profile->copies.count);
    cg_callgrind_order_functions(&file);
    cg_callgrind_write_header(&file, graph->metric);
    write_blocks(&file);
    fputs("\n#: end\n", out);
    write_entry(&file);
    write_totals(&file);
    release(&file);
    return true;
}

const cg_writer cg_callgrind_writer = {
    .name = "callgrind",
    .description = "the merged profile, for KCachegrind and callgrind_annotate",
    .needs_lines = true,
    .is_export = true,
    .write = write_callgrind,
};
