#include "cg/profile/line_table.h"

#include "cg/profile/links.h"

bool cg_profile_has_lines(const cg_profile *profile)
{
    if (profile->family == CG_FAMILY_CONTAINMENT)
        return true;
    for (size_t i = 0; i < profile->contexts.count; i++) {
        if (profile->contexts.items[i].line)
            return true;
    }
    for (size_t i = 0; i < profile->sites.count; i++) {
        if (profile->sites.items[i].line)
            return true;
    }
    return false;
}

static cg_position position_in(const cg_profile *profile, cg_id copy, const char *file,
                               uint32_t line)
{
    const cg_master *master = &profile->masters.items[profile->copies.items[copy].master];
    return (cg_position){file && line ? file : cg_master_file(master), line};
}

cg_position cg_copy_position(const cg_profile *profile, cg_id copy)
{
    cg_context context = cg_context_of(profile, &profile->copies.items[copy]);
    if (profile->family == CG_FAMILY_CONTAINMENT)
        context.line = profile->masters.items[profile->copies.items[copy].master].line;
    return position_in(profile, copy, context.file, context.line);
}

static cg_id add_line(cg_line_table *table, cg_id copy, cg_position position)
{
    cg_id owner = table->classes.of[copy];
    cg_probe probe = cg_index_probe(
        &table->index, cg_hash_mix((uintptr_t)position.file, cg_pair(owner, position.line)));
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        const cg_owned_line *old = &table->lines.items[id];
        if (old->owner == owner && old->position.file == position.file &&
            old->position.line == position.line)
            return id;
    }
    cg_probe_insert(&probe, (cg_id)table->lines.count);
    CG_PUSH(table->lines, (cg_owned_line){owner, position});
    return (cg_id)table->lines.count - 1;
}

static cg_id add_call(cg_line_table *table, cg_id line, cg_id callee)
{
    return cg_numbering_add(&table->calls, cg_pair(line, table->classes.of[callee]));
}

cg_line_table cg_line_table_new(const cg_classes *classes)
{
    const cg_profile *profile = classes->profile;
    cg_line_table table = {
        .classes = *classes,
        .line_of_copy = cg_ids_new(profile->copies.count),
        .line_of_site = cg_ids_new(profile->sites.count),
        .call_of_edge = cg_ids_new(classes->tree ? profile->copies.count : profile->arcs.count),
        .call_of_site = cg_ids_new(profile->sites.count)};
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id parent = profile->copies.items[copy].parent;
        table.line_of_copy[copy] = add_line(&table, copy, cg_copy_position(profile, copy));
        if (parent != CG_NONE)
            table.call_of_edge[copy] = add_call(&table, table.line_of_copy[parent], copy);
    }
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        table.call_of_edge[id] = add_call(&table, table.line_of_copy[arc->from], arc->to);
    }
    for (cg_id id = 0; id < profile->sites.count; id++) {
        const cg_site *site = &profile->sites.items[id];
        table.line_of_site[id] =
            add_line(&table, site->copy, position_in(profile, site->copy, site->file, site->line));
        if (site->callee != CG_NONE)
            table.call_of_site[id] = add_call(&table, table.line_of_site[id], site->callee);
    }
    return table;
}

void cg_line_table_free(cg_line_table *table)
{
    void *arrays[] = {table->lines.items,  table->line_of_copy, table->line_of_site,
                      table->call_of_edge, table->call_of_site, table->index.slots};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_numbering_free(&table->calls);
}

static void add_cell(cg_column *column, cg_id at, cg_cost cost, uint8_t marks)
{
    cg_column_add_product(column, at, cost, 1);
    cg_column_mark(column, at, marks);
}

static void add_from(cg_column *column, cg_id at, const cg_column *source, cg_id source_at)
{
    add_cell(column, at, cg_column_value(source, source_at), cg_column_marks(source, source_at));
}

static void measure_tree(const cg_line_table *table, const cg_metric *metric, cg_line_costs *costs)
{
    cg_tree *tree = table->classes.tree;
    const cg_column *subtrees = cg_tree_sum(tree, table->classes.profile, &metric->self);
    cg_id *open_lines = CG_NEW(cg_id, table->lines.count);
    cg_id *open_calls = CG_NEW(cg_id, table->calls.keys.count);
    for (cg_id position = 0; position < tree->count; position++) {
        cg_id copy = cg_tree_copy(tree, position);
        cg_id line = table->line_of_copy[copy], call = table->call_of_edge[copy];
        add_from(&costs->self, line, &metric->self, copy);
        if (cg_tree_enter(tree, position, &open_lines[line]))
            add_from(&costs->stack, line, subtrees, copy);
        if (call != CG_NONE && cg_tree_enter(tree, position, &open_calls[call]))
            add_from(&costs->call, call, subtrees, copy);
    }
    free(open_lines);
    free(open_calls);
}

typedef struct {
    const cg_line_table *table;
    const cg_metric *metric;
    cg_line_costs *costs;
    cg_column outermost; /* by call: the part that copies which are not nested made */
} arc_measuring;

static void charge_call(arc_measuring *work, cg_id call, cg_id copy, cg_cost cost, uint8_t marks)
{
    const cg_profile *profile = work->table->classes.profile;
    if (!work->metric->arc.values)
        marks |= CG_MARK_UNKNOWN;
    else if (profile->stack_rule == CG_STACK_GUESSED)
        marks |= CG_MARK_ESTIMATE;
    add_cell(&work->costs->call, call, cost, marks);
    if (!profile->copies.items[copy].nested)
        add_cell(&work->outermost, call, cost, 0);
}

/* Charges each site to its line. Any cost of a copy or an arc that its sites do not account for
 * goes to line 0. */
static void charge_arcs(arc_measuring *work)
{
    const cg_line_table *table = work->table;
    const cg_profile *profile = table->classes.profile;
    const cg_metric *metric = work->metric;
    cg_numbering ends = {0};
    cg_column placed_self = {0}, placed_calls = {0}; /* by copy, and by `ends` */
    for (cg_id id = 0; id < profile->sites.count; id++) {
        const cg_site *site = &profile->sites.items[id];
        cg_cost cost = cg_column_value(&metric->site, id);
        if (site->callee == CG_NONE) {
            add_from(&work->costs->self, table->line_of_site[id], &metric->site, id);
            add_cell(&placed_self, site->copy, cost, 0);
            continue;
        }
        charge_call(work, table->call_of_site[id], site->copy, cost,
                    cg_column_marks(&metric->site, id));
        add_cell(&placed_calls, cg_numbering_add(&ends, cg_pair(site->copy, site->callee)), cost,
                 0);
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_cost self = cg_column_value(&metric->self, copy);
        cg_cost placed = cg_column_value(&placed_self, copy);
        if (self > placed || !placed)
            add_cell(&work->costs->self, table->line_of_copy[copy], self - placed,
                     cg_column_marks(&metric->self, copy));
    }
    for (cg_id id = 0; id < profile->arcs.count; id++) {
        const cg_arc *arc = &profile->arcs.items[id];
        cg_id pair = cg_numbering_find(&ends, cg_pair(arc->from, arc->to));
        cg_cost cost = cg_column_value(&metric->arc, id);
        cg_cost placed = CG_MIN(cost, cg_column_value(&placed_calls, pair));
        if (placed)
            placed_calls.values[pair] -= placed;
        if (cost > placed || pair == CG_NONE)
            charge_call(work, table->call_of_edge[id], arc->from, cost - placed,
                        cg_column_marks(&metric->arc, id));
    }
    cg_column_free(&placed_self);
    cg_column_free(&placed_calls);
    cg_numbering_free(&ends);
}

/* Calls within a cycle run inside one another, so their costs overlap and are only estimates. Calls
 * made by the outermost activation do not overlap, so we use those if the file tells them apart. */
static void settle_recursive_calls(arc_measuring *work)
{
    const cg_line_table *table = work->table;
    const cg_classes *classes = &table->classes;
    cg_links links =
        cg_links_of_classes(classes->profile, classes->of, classes->count, CG_TO_CALLEES);
    cg_components cycles = cg_components_of(&links);
    for (cg_id call = 0; call < table->calls.keys.count; call++) {
        cg_id caller = table->lines.items[cg_line_table_caller(table, call)].owner;
        if (cycles.of[caller] != cycles.of[cg_line_table_callee(table, call)] ||
            !cg_column_value(&work->costs->call, call))
            continue;
        cg_column_mark(&work->costs->call, call, CG_MARK_ESTIMATE);
        if (cg_column_value(&work->outermost, call))
            work->costs->call.values[call] = cg_column_value(&work->outermost, call);
    }
    cg_components_free(&cycles);
    cg_links_free(&links);
}

static void cap(cg_column *column, cg_id at, cg_figure ceiling)
{
    if (ceiling.known && cg_column_value(column, at) > ceiling.value) {
        column->values[at] = ceiling.value;
        cg_column_mark(column, at, CG_MARK_ESTIMATE);
    }
}

/* Adds up each line's stack cost. No line or call may cost more than its function does. */
static void add_up_stacks(const cg_line_table *table, const cg_metric *metric, cg_line_costs *costs)
{
    cg_costs *owners = cg_figures_of_classes(&table->classes, metric);
    for (cg_id call = 0; call < table->calls.keys.count; call++) {
        cg_id line = cg_line_table_caller(table, call);
        cap(&costs->call, call, owners[table->lines.items[line].owner].stack);
        cap(&costs->call, call, owners[cg_line_table_callee(table, call)].stack);
        add_from(&costs->stack, line, &costs->call, call);
    }
    for (cg_id line = 0; line < table->lines.count; line++) {
        add_from(&costs->stack, line, &costs->self, line);
        cap(&costs->stack, line, owners[table->lines.items[line].owner].stack);
    }
    free(owners);
}

cg_line_costs cg_line_table_measure(const cg_line_table *table, const cg_metric *metric)
{
    cg_line_costs costs = {0};
    if (table->classes.tree) {
        measure_tree(table, metric, &costs);
        return costs;
    }
    arc_measuring work = {.table = table, .metric = metric, .costs = &costs};
    charge_arcs(&work);
    settle_recursive_calls(&work);
    add_up_stacks(table, metric, &costs);
    cg_column_free(&work.outermost);
    return costs;
}

void cg_line_costs_free(cg_line_costs *costs)
{
    cg_column_free(&costs->self);
    cg_column_free(&costs->stack);
    cg_column_free(&costs->call);
}
