#include "cg/profile/line_copies.h"

#include "cg/profile/line_table.h"
#include "cg/profile/remap.h"

typedef struct {
    cg_profile *target;
    cg_line_table table;  /* by master */
    cg_line_costs *costs; /* by metric */
    cg_id *entry;         /* by master: the copy of its first line, or CG_NONE */
    cg_id *copy_of_line;
} conversion;

static cg_id copy_at(conversion *work, cg_id master, cg_position position)
{
    cg_profile *target = work->target;
    const char *own = cg_master_file(&work->table.classes.profile->masters.items[master]);
    cg_span file = cg_span_of(position.file == own ? NULL : position.file);
    cg_copy copy = {.master = master,
                    .parent = CG_NONE,
                    .context = cg_profile_context(target, (cg_span){0}, file, position.line)};
    return cg_profile_copy_like(target, &copy);
}

static cg_id entry_of(conversion *work, cg_id id)
{
    const cg_master *master = &work->table.classes.profile->masters.items[id];
    if (work->entry[id] == CG_NONE)
        work->entry[id] = copy_at(work, id, (cg_position){cg_master_file(master), master->line});
    return work->entry[id];
}

static void add_from(cg_column *column, cg_id at, const cg_column *source, cg_id source_at)
{
    cg_column_add_product(column, at, cg_column_value(source, source_at), 1);
    cg_column_mark(column, at, cg_column_marks(source, source_at));
}

static bool line_has_cost(const conversion *work, cg_id line)
{
    for (size_t i = 0; i < work->target->metrics.count; i++) {
        if (cg_column_value(&work->costs[i].stack, line))
            return true;
    }
    return false;
}

static bool call_has_cost(const conversion *work, cg_id call)
{
    for (size_t i = 0; i < work->target->metrics.count; i++) {
        if (cg_column_value(&work->costs[i].call, call))
            return true;
    }
    return false;
}

static void add_line(conversion *work, cg_id id)
{
    const cg_owned_line *line = &work->table.lines.items[id];
    cg_id entry = entry_of(work, line->owner);
    cg_id copy = work->copy_of_line[id] = copy_at(work, line->owner, line->position);
    cg_id arc =
        copy == entry ? CG_NONE : cg_profile_arc(work->target, entry, copy, CG_EDGE_CONTAINS);
    for (size_t i = 0; i < work->target->metrics.count; i++) {
        cg_metric *metric = &work->target->metrics.items[i];
        add_from(&metric->self, copy, &work->costs[i].self, id);
        add_from(&metric->stack, copy, &work->costs[i].stack, id);
        if (arc != CG_NONE)
            add_from(&metric->arc, arc, &work->costs[i].stack, id);
    }
}

static void add_call(conversion *work, cg_id call)
{
    cg_id from = work->copy_of_line[cg_line_table_caller(&work->table, call)];
    if (from == CG_NONE)
        return;
    cg_id to = entry_of(work, cg_line_table_callee(&work->table, call));
    cg_id arc = cg_profile_arc(work->target, from, to, CG_EDGE_CALL);
    for (size_t i = 0; i < work->target->metrics.count; i++)
        add_from(&work->target->metrics.items[i].arc, arc, &work->costs[i].call, call);
}

/* Templates and inlining put one source line into several functions. One of them may run below a
 * call that another makes on that line, so the line's stack cost may count some cost twice. */
static void mark_shared_lines_as_estimates(cg_profile *profile)
{
    cg_numbering files = {0}, positions = {0};
    cg_id *position_of = CG_NEW(cg_id, profile->copies.count);
    cg_id *uses = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_position position = cg_copy_position(profile, copy);
        cg_id file = cg_numbering_add(&files, (uintptr_t)position.file);
        position_of[copy] = cg_numbering_add(&positions, cg_pair(file, position.line));
        uses[position_of[copy]]++;
    }
    for (size_t i = 0; i < profile->arcs.count; i++) {
        const cg_arc *arc = &profile->arcs.items[i];
        if (arc->kind != CG_EDGE_CALL || uses[position_of[arc->from]] == 1)
            continue;
        for (size_t metric = 0; metric < profile->metrics.count; metric++)
            cg_column_mark(&profile->metrics.items[metric].stack, arc->from, CG_MARK_ESTIMATE);
    }
    cg_numbering_free(&files);
    cg_numbering_free(&positions);
    free(position_of);
    free(uses);
}

/* A profile with everything but the copies: totals, summaries and the figures of masters. */
static cg_profile *new_profile_without_copies(const cg_profile *profile)
{
    uint8_t *actions = CG_NEW(uint8_t, profile->copies.count);
    memset(actions, CG_REMAP_DROP, profile->copies.count);
    cg_profile *shell = cg_remapped(profile, (cg_remap_plan){.actions = actions});
    shell->stack_rule = CG_STACK_RECORDED;
    free(actions);
    return shell;
}

static void convert(conversion *work)
{
    const cg_profile *source = work->table.classes.profile;
    for (size_t i = 0; i < source->metrics.count; i++)
        work->costs[i] = cg_line_table_measure(&work->table, &source->metrics.items[i]);
    for (cg_id line = 0; line < work->table.lines.count; line++) {
        if (line_has_cost(work, line))
            add_line(work, line);
    }
    for (cg_id call = 0; call < work->table.calls.keys.count; call++) {
        if (call_has_cost(work, call))
            add_call(work, call);
    }
    mark_shared_lines_as_estimates(work->target);
    for (size_t i = 0; i < source->metrics.count; i++)
        cg_line_costs_free(&work->costs[i]);
}

void cg_make_line_copies(cg_profile *profile)
{
    size_t count = profile->masters.count;
    cg_id *master_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        master_of[copy] = profile->copies.items[copy].master;
    bool *is_master = CG_NEW(bool, count);
    memset(is_master, true, count);
    cg_classes masters = {profile, NULL, master_of, count, is_master, .has_stack = true};
    conversion work = {.target = new_profile_without_copies(profile),
                       .table = cg_line_table_new(&masters),
                       .costs = CG_NEW(cg_line_costs, profile->metrics.count),
                       .entry = cg_ids_new(count)};
    work.copy_of_line = cg_ids_new(work.table.lines.count);
    convert(&work);
    cg_line_table_free(&work.table);
    cg_profile_replace(profile, work.target);
    void *arrays[] = {master_of, is_master, work.costs, work.entry, work.copy_of_line};
    cg_free_all(arrays, CG_COUNT(arrays));
}
