/* The callgrind export: a block of cost lines for each function.
 *
 * callgrind_annotate and KCachegrind take the sum of the calls to a function for its inclusive
 * cost. So a call shows only the cost that no enclosing call of that function has shown, and what
 * a function costs without being called comes from one made-up caller, "(entry)". */
#include <inttypes.h>

#include "cg/base/text.h"
#include "render/callgrind/file.h"
#include "render/writer.h"

typedef struct {
    cg_callgrind_file file;
    const cg_profile *profile;
    cg_column *shown; /* by event, then copy: the sum of the calls to it */
    bool *is_called;  /* by copy */
    const char *line_file;
    cg_figure *figures; /* by event: of the line being written... */
    cg_cost *costs;     /* ...and what it shows of them */
} exporter;

static size_t event_count(const exporter *job)
{
    return job->profile->metrics.count;
}

static const cg_metric *event(const exporter *job, size_t column)
{
    return &job->profile->metrics.items[job->file.events[column]];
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

static void write_costs(const exporter *job)
{
    for (size_t column = 0; column < event_count(job); column++)
        fprintf(job->file.out, " %" PRIu64, job->costs[column]);
    fputc('\n', job->file.out);
}

static void remark_on_costs(const exporter *job)
{
    bool shows_all = true;
    for (size_t column = 0; column < event_count(job); column++) {
        cg_figure figure = job->figures[column];
        shows_all = shows_all && figure.exact && figure.value == job->costs[column];
    }
    if (!shows_all)
        write_figures(job->file.out, "costs", job->figures, event_count(job));
}

/* Bounds on a function's inclusive cost, which meet where that is recorded. */
static cg_cost least_inclusive(const exporter *job, size_t column, cg_id copy)
{
    const cg_metric *metric = event(job, column);
    return CG_MAX(cg_column_value(&metric->self, copy), cg_column_value(&metric->stack, copy));
}

static cg_cost most_inclusive(const exporter *job, size_t column, cg_id copy)
{
    cg_cost least = least_inclusive(job, column, copy);
    return CG_MAX(least, cg_column_value(&job->file.flat.ceilings[job->file.events[column]], copy));
}

/* Lowers a call's fresh cost to what the earlier calls left of the callee's inclusive cost. */
static void fit_call(exporter *job, cg_id site, cg_id callee)
{
    for (size_t column = 0; column < event_count(job); column++) {
        cg_column *fresh = &job->file.flat.fresh[job->file.events[column]];
        cg_cost room =
            most_inclusive(job, column, callee) - cg_column_value(&job->shown[column], callee);
        if (cg_column_value(fresh, site) > room)
            fresh->values[site] = room;
        cg_column_add(&job->shown[column], callee, cg_column_value(fresh, site));
    }
    job->is_called[callee] = true;
}

/* Calls into a cycle go first: it is those inside it that overlap. */
static void fit_calls(exporter *job, const cg_id *order)
{
    const cg_id *cycle_of = job->file.flat.cycles.of;
    for (int inside = 0; inside <= 1; inside++) {
        for (size_t i = 0; i < job->profile->sites.count; i++) {
            const cg_site *site = &job->profile->sites.items[order[i]];
            if (site->callee != CG_NONE &&
                (cycle_of[site->copy] == cycle_of[site->callee]) == inside)
                fit_call(job, order[i], site->callee);
        }
    }
}

static void write_callee(exporter *job, const char *module, cg_id callee)
{
    cg_callgrind_file *file = &job->file;
    const cg_master *master = cg_callgrind_master(file, callee);
    if (master->module != module)
        cg_callgrind_write_path(file, "cob", &file->objects, master->module);
    if (master->file != job->line_file)
        cg_callgrind_write_path(file, "cfi", &file->files, master->file);
    cg_callgrind_write_name(file, "cfn", callee);
}

/* callgrind_annotate would take the cost after calls=0 for self cost. */
static void write_call(exporter *job, cg_id id)
{
    cg_callgrind_file *file = &job->file;
    const cg_site *site = &job->profile->sites.items[id];
    cg_figure calls = cg_column_figure(&job->profile->site_calls, id);
    for (size_t column = 0; column < event_count(job); column++)
        job->costs[column] = cg_column_value(&file->flat.fresh[file->events[column]], id);
    remark_on_costs(job);
    if (file->flat.has_calls && (!calls.exact || !calls.value))
        write_figures(file->out, "calls", &calls, 1);
    if (file->flat.kinds.items[id] != CG_EDGE_CALL)
        fprintf(file->out, "#: %s\n", cg_edge_kind_name((cg_edge_kind)file->flat.kinds.items[id]));
    write_callee(job, cg_callgrind_master(file, site->copy)->module, site->callee);
    fprintf(file->out, "calls=%" PRIu64 " %" PRIu32 "\n", CG_MAX(calls.value, 1),
            cg_callgrind_master(file, site->callee)->line);
}

static void move_to_file(exporter *job, const char *own, const char *wanted)
{
    if (wanted != job->line_file)
        cg_callgrind_write_path(&job->file, wanted == own ? "fe" : "fi", &job->file.files, wanted);
    job->line_file = wanted;
}

static void write_site(exporter *job, cg_id id, bool even_if_free)
{
    const cg_site *site = &job->profile->sites.items[id];
    const char *own = cg_callgrind_master(&job->file, site->copy)->file;
    bool tells = even_if_free || site->callee != CG_NONE;
    for (size_t column = 0; column < event_count(job); column++) {
        job->figures[column] = cg_column_figure(&event(job, column)->site, id);
        job->costs[column] = job->figures[column].value;
        tells = tells || job->costs[column] || !job->figures[column].exact;
    }
    if (!tells)
        return;
    move_to_file(job, own, site->file ? site->file : own);
    if (site->callee == CG_NONE)
        remark_on_costs(job);
    else
        write_call(job, id);
    fprintf(job->file.out, "%" PRIu32, site->line);
    write_costs(job);
}

/* It opens the block, so that it gives the function's line when read back. */
static bool is_first_line(const exporter *job, const cg_site *site)
{
    return site->callee == CG_NONE && !site->file &&
           site->line == cg_callgrind_master(&job->file, site->copy)->line;
}

static int by_position(const void *context, cg_id a, cg_id b)
{
    const exporter *job = context;
    const cg_site *x = &job->profile->sites.items[a], *y = &job->profile->sites.items[b];
    const cg_id *place = job->file.place;
    if (x->copy != y->copy)
        return CG_COMPARE(place[x->copy], place[y->copy]);
    if (is_first_line(job, x) != is_first_line(job, y))
        return is_first_line(job, x) ? -1 : 1;
    if (x->file != y->file)
        return cg_text_compare(x->file, y->file);
    if (x->line != y->line)
        return CG_COMPARE(x->line, y->line);
    return CG_COMPARE(x->callee == CG_NONE ? 0 : place[x->callee] + 1,
                      y->callee == CG_NONE ? 0 : place[y->callee] + 1);
}

static void open_block(exporter *job, const char *module, const char *source)
{
    cg_callgrind_file *file = &job->file;
    fputc('\n', file->out);
    if (module || file->objects.keys.count)
        cg_callgrind_write_path(file, "ob", &file->objects, module);
    cg_callgrind_write_path(file, "fl", &file->files, source);
    job->line_file = source;
}

static void write_block(exporter *job, cg_id copy, const cg_id *sites, size_t count)
{
    const cg_master *master = cg_callgrind_master(&job->file, copy);
    open_block(job, master->module, master->file);
    cg_callgrind_write_name(&job->file, "fn", copy);
    for (size_t i = 0; i < count; i++)
        write_site(job, sites[i], i == 0);
    move_to_file(job, master->file, master->file);
    if (job->profile->stack_rule != CG_STACK_RECORDED)
        return;
    for (size_t column = 0; column < event_count(job); column++)
        job->figures[column] = cg_column_figure(&event(job, column)->stack, copy);
    write_figures(job->file.out, "inclusive", job->figures, event_count(job));
}

static void write_blocks(exporter *job)
{
    const cg_site *sites = job->profile->sites.items;
    size_t count = job->profile->sites.count;
    cg_id *order = cg_ids_in_order(count, by_position, job);
    fit_calls(job, order);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sites[order[end]].copy == sites[order[start]].copy)
            end++;
        write_block(job, sites[order[start]].copy, order + start, end - start);
    }
    free(order);
}

/* Sets `costs` to the part of a function's inclusive cost that no call has shown. */
static bool has_unshown_cost(exporter *job, cg_id copy)
{
    bool any = false;
    for (size_t column = 0; column < event_count(job); column++) {
        cg_cost least = least_inclusive(job, column, copy);
        job->costs[column] = least - CG_MIN(least, cg_column_value(&job->shown[column], copy));
        any = any || job->costs[column];
    }
    return any;
}

static void write_entry(exporter *job)
{
    size_t count = job->profile->copies.count;
    bool opened = false;
    for (size_t place = 0; place < count; place++) {
        cg_id copy = job->file.functions[place];
        if (!job->is_called[copy] || !has_unshown_cost(job, copy))
            continue;
        if (!opened) {
            open_block(job, NULL, NULL);
            fprintf(job->file.out, "fn=(%zu) (entry)\n", count + 1);
        }
        opened = true;
        write_callee(job, NULL, copy);
        fprintf(job->file.out, "calls=1 %" PRIu32 "\n0",
                cg_callgrind_master(&job->file, copy)->line);
        write_costs(job);
    }
}

static void write_totals(exporter *job)
{
    for (size_t column = 0; column < event_count(job); column++) {
        const cg_column *self = &event(job, column)->self;
        job->costs[column] = 0;
        for (size_t copy = 0; copy < self->value_count; copy++)
            job->costs[column] = cg_cost_saturating_add(job->costs[column], self->values[copy]);
    }
    fputs("\ntotals:", job->file.out);
    write_costs(job);
}

static void release(exporter *job)
{
    cg_callgrind_file *file = &job->file;
    for (size_t column = 0; column < event_count(job); column++)
        cg_column_free(&job->shown[column]);
    void *arrays[] = {job->shown,      job->is_called, job->figures,    job->costs,    file->events,
                      file->functions, file->place,    file->namesakes, file->is_named};
    for (size_t i = 0; i < CG_COUNT(arrays); i++)
        free(arrays[i]);
    cg_numbering_free(&file->files);
    cg_numbering_free(&file->objects);
    cg_flat_free(&file->flat);
}

static bool write_callgrind(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    exporter job = {.file = {.out = out, .flat = cg_flat_new(graph->profile)}};
    job.profile = job.file.flat.profile;
    job.shown = CG_NEW(cg_column, event_count(&job));
    job.figures = CG_NEW(cg_figure, event_count(&job));
    job.costs = CG_NEW(cg_cost, event_count(&job));
    job.is_called = CG_NEW(bool, job.profile->copies.count);
    cg_callgrind_order_functions(&job.file);
    cg_callgrind_write_header(&job.file, graph->metric);
    write_blocks(&job);
    fputs("\n#: end\n", out);
    write_entry(&job);
    write_totals(&job);
    release(&job);
    return true;
}

const cg_writer cg_callgrind_writer = {
    .name = "callgrind",
    .description = "the merged profile, for KCachegrind and callgrind_annotate",
    .needs_lines = true,
    .is_export = true,
    .write = write_callgrind,
};
