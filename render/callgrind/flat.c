#include "render/callgrind/flat.h"

#include "cg/base/text.h"
#include "cg/profile/line_table.h"
#include "cg/profile/remap.h"

/* In a tree, the call that a copy stands for. */
typedef struct {
    cg_id site;    /* CG_NONE for a root */
    bool reenters; /* the callee is already on the stack */
    bool repeats;  /* a call between the same two functions is already on the stack */
} tree_call;

typedef struct {
    const cg_profile *source;
    cg_flat flat;
    cg_remap map;
    cg_tree *tree;    /* of the source, or NULL */
    tree_call *calls; /* in a tree, by copy */
    cg_links links;   /* between the functions of the file */
} flattener;

static const char *clean_text(flattener *work, const char *text)
{
    cg_profile *flat = work->flat.profile;
    return cg_profile_text(flat, cg_span_of(cg_text_clean(&flat->texts, text)));
}

/* Cleaning a name can make two different names equal. To keep such functions apart, the hash of the
 * original text goes into the variant. */
static uint64_t keep_apart(uint64_t variant, const char *text)
{
    cg_span bytes = cg_span_of(text);
    return cg_text_is_clean(bytes) ? variant : cg_hash_mix(variant, cg_hash_bytes(bytes));
}

static cg_id add_master(flattener *work, const cg_master *master)
{
    cg_function function = cg_master_as_function(master);
    cg_span *texts[] = {&function.name, &function.file, &function.module, &function.stem};
    for (size_t i = 0; i < CG_COUNT(texts); i++)
        *texts[i] = cg_span_of(clean_text(work, texts[i]->data));
    function.variant = keep_apart(
        keep_apart(keep_apart(master->variant, master->name), master->file), master->module);
    return cg_profile_master(work->flat.profile, &function);
}

static void clean_texts(flattener *work)
{
    cg_profile *flat = work->flat.profile;
    flat->title = clean_text(work, flat->title);
    for (size_t i = 0; i < flat->metrics.count; i++) {
        cg_metric *metric = &flat->metrics.items[i];
        metric->name = *metric->name ? clean_text(work, metric->name) : "";
        metric->unit = *metric->unit ? clean_text(work, metric->unit) : "count";
    }
    for (size_t i = 0; i < flat->contexts.count; i++)
        flat->contexts.items[i].description = clean_text(work, flat->contexts.items[i].description);
    for (size_t i = 0; i < flat->sites.count; i++)
        flat->sites.items[i].file = clean_text(work, flat->sites.items[i].file);
}

/* Adds a cost line. If the profile has no line numbers, the cost goes on the function's first line,
 * so that viewers still open the right place. */
static cg_id add_site(flattener *work, cg_site site, cg_edge_kind kind)
{
    cg_profile *flat = work->flat.profile;
    const cg_master *master = &flat->masters.items[flat->copies.items[site.copy].master];
    if (site.file == master->file || !work->flat.has_lines)
        site.file = NULL;
    if (!work->flat.has_lines)
        site.line = master->line;
    cg_id id = cg_profile_site(flat, site);
    while (work->flat.kinds.count <= id)
        CG_PUSH(work->flat.kinds, CG_EDGE_CONTAINS);
    work->flat.kinds.items[id] = CG_MIN(work->flat.kinds.items[id], (cg_id)kind);
    return id;
}

/* Adds a function's first line even if it has no cost, since it opens the function's block. */
static void add_first_line(flattener *work, cg_id copy)
{
    const cg_profile *flat = work->flat.profile;
    const cg_master *master = &flat->masters.items[flat->copies.items[copy].master];
    add_site(work, (cg_site){copy, CG_NONE, NULL, master->line}, CG_EDGE_CALL);
}

static cg_id site_in_tree(flattener *work, cg_id copy, cg_id callee, cg_edge_kind kind)
{
    cg_position place = cg_copy_position(work->source, copy);
    return add_site(
        work, (cg_site){work->map.copy[copy], callee, clean_text(work, place.file), place.line},
        kind);
}

static void find_calls_in_tree(flattener *work)
{
    const cg_tree *tree = work->tree;
    work->calls = CG_NEW(tree_call, tree->count);
    cg_id *open_functions = CG_NEW(cg_id, tree->count), *open_pairs = CG_NEW(cg_id, tree->count);
    cg_numbering pairs = {0};
    for (cg_id position = 0; position < tree->count; position++) {
        cg_id id = cg_tree_copy(tree, position), function = work->map.copy[id];
        const cg_copy *copy = &work->source->copies.items[id];
        tree_call *call = &work->calls[id];
        *call =
            (tree_call){CG_NONE, !cg_tree_enter(tree, position, &open_functions[function]), false};
        if (copy->parent == CG_NONE)
            continue;
        cg_id pair = cg_numbering_add(&pairs, cg_pair(work->map.copy[copy->parent], function));
        call->repeats = !cg_tree_enter(tree, position, &open_pairs[pair]);
        call->site = site_in_tree(work, copy->parent, function, copy->kind);
    }
    cg_numbering_free(&pairs);
    free(open_functions);
    free(open_pairs);
}

static void add_cell(cg_column *column, cg_id at, cg_cost cost, uint8_t marks)
{
    if (!cg_column_add_product(column, at, cost, 1))
        marks |= CG_MARK_ESTIMATE;
    cg_column_mark(column, at, marks);
}

static uint8_t marks_of_call(const cg_column *column, cg_id at)
{
    return column->values ? cg_column_marks(column, at) : CG_MARK_UNKNOWN;
}

static void spread_tree(flattener *work, const cg_metric *source, cg_metric *flat,
                        cg_column *uncounted)
{
    const cg_column *subtrees = cg_tree_sum(work->tree, work->source, &source->self);
    for (cg_id copy = 0; copy < work->tree->count; copy++) {
        const tree_call *call = &work->calls[copy];
        cg_cost self = cg_column_value(&source->self, copy), sum = subtrees->values[copy];
        if (self)
            add_cell(&flat->site, site_in_tree(work, copy, CG_NONE, CG_EDGE_CALL), self, 0);
        if (call->site == CG_NONE)
            continue;
        add_cell(&flat->site, call->site, call->repeats ? 0 : sum, cg_column_marks(subtrees, copy));
        add_cell(uncounted, call->site, call->reenters ? 0 : sum, 0);
    }
}

/* Any part of an arc's figure that belongs to no known line is put on line 0 of the caller. */
static void spread_arcs(flattener *work, const cg_column *by_arc, cg_column *by_site)
{
    const cg_profile *flat = work->flat.profile;
    cg_numbering ends = {0};
    cg_column placed = {0}; /* by `ends` */
    for (cg_id id = 0; id < flat->sites.count; id++) {
        const cg_site *site = &flat->sites.items[id];
        add_cell(&placed, cg_numbering_add(&ends, cg_pair(site->copy, site->callee)),
                 cg_column_value(by_site, id), 0);
    }
    for (cg_id id = 0; id < flat->arcs.count; id++) {
        const cg_arc *arc = &flat->arcs.items[id];
        cg_id pair = cg_numbering_find(&ends, cg_pair(arc->from, arc->to));
        cg_cost whole = cg_column_value(by_arc, id);
        cg_cost part = CG_MIN(whole, cg_column_value(&placed, pair));
        if (part)
            placed.values[pair] -= part;
        if (pair != CG_NONE)
            cg_column_mark(&placed, pair, marks_of_call(by_arc, id));
        if (pair == CG_NONE || part < whole)
            add_cell(by_site, add_site(work, (cg_site){arc->from, arc->to, NULL, 0}, arc->kind),
                     whole - part, marks_of_call(by_arc, id));
    }
    for (cg_id id = 0; id < flat->sites.count; id++) {
        const cg_site *site = &flat->sites.items[id];
        cg_id pair = cg_numbering_find(&ends, cg_pair(site->copy, site->callee));
        cg_column_mark(by_site, id, cg_column_marks(&placed, pair));
    }
    cg_column_free(&placed);
    cg_numbering_free(&ends);
}

static uint8_t marks_of(cg_figure figure)
{
    return !figure.known ? CG_MARK_UNKNOWN : figure.exact ? 0 : CG_MARK_ESTIMATE;
}

/* Sets each function's figures. Self cost that belongs to no known line is put on line 0. */
static void total_functions(flattener *work, const cg_metric *source, cg_metric *flat)
{
    const cg_profile *profile = work->flat.profile;
    size_t count = profile->copies.count;
    bool *is_master = CG_NEW(bool, count), is_recorded = profile->stack_rule == CG_STACK_RECORDED;
    memset(is_master, work->map.plan.without_contexts, count);
    cg_classes functions = {work->source, work->tree, work->map.copy,
                            count,        is_master,  .has_stack = is_recorded};
    cg_metric uncapped = *source; /* a recorded figure is passed on even if it exceeds the total */
    uncapped.total = UINT64_MAX;
    cg_costs *costs = cg_figures_of_classes(&functions, work->tree ? source : &uncapped);
    cg_column placed = {0};
    for (cg_id id = 0; id < profile->sites.count; id++) {
        if (profile->sites.items[id].callee == CG_NONE)
            add_cell(&placed, profile->sites.items[id].copy, cg_column_value(&flat->site, id), 0);
    }
    cg_column_free(&flat->self);
    cg_column_free(&flat->stack);
    for (cg_id id = 0; id < count; id++) {
        cg_figure self = costs[id].self;
        add_cell(&flat->self, id, self.value, 0);
        add_first_line(work, id);
        add_cell(&flat->site, add_site(work, (cg_site){id, CG_NONE, NULL, 0}, CG_EDGE_CALL),
                 self.value - CG_MIN(self.value, cg_column_value(&placed, id)), marks_of(self));
        if (is_recorded)
            add_cell(&flat->stack, id, costs[id].stack.value, marks_of(costs[id].stack));
    }
    cg_column_free(&placed);
    free(costs);
    free(is_master);
}

/* Finds an upper bound on each function's inclusive cost: the cost of its cycle and of everything
 * that the cycle calls. */
static void find_ceilings(flattener *work, const cg_metric *flat, cg_column *ceilings)
{
    const cg_links *links = &work->links;
    const cg_components *cycles = &work->flat.cycles;
    cg_column costs = {0};
    for (cg_id function = 0; function < links->count; function++) {
        cg_id cycle = cycles->of[function];
        add_cell(&costs, cycle, cg_column_value(&flat->self, function), 0);
        for (cg_id at = links->first[function]; at < links->first[function + 1]; at++) {
            if (cycles->of[links->target[at]] != cycle)
                add_cell(&costs, cycle, cg_column_value(&flat->arc, links->arc[at]), 0);
        }
    }
    for (cg_id function = 0; function < links->count; function++) {
        cg_id cycle = cycles->of[function];
        cg_cost most = cycles->is_cycle[cycle] ? cg_column_value(&costs, cycle) : UINT64_MAX;
        add_cell(ceilings, function, CG_MIN(most, flat->total), 0);
    }
    cg_column_free(&costs);
}

static void add_metric(flattener *work, cg_id id)
{
    const cg_metric *source = &work->source->metrics.items[id];
    cg_profile *profile = work->flat.profile;
    cg_metric *flat = &profile->metrics.items[id];
    if (work->tree)
        spread_tree(work, source, flat, &work->flat.uncounted[id]);
    else
        spread_arcs(work, &flat->arc, &flat->site);
    for (cg_id at = 0; !work->tree && at < profile->sites.count; at++) {
        if (profile->sites.items[at].copy != profile->sites.items[at].callee)
            add_cell(&work->flat.uncounted[id], at, cg_column_value(&flat->site, at), 0);
    }
    total_functions(work, source, flat);
    if (profile->stack_rule != CG_STACK_RECORDED)
        find_ceilings(work, flat, &work->flat.ceilings[id]);
}

static void add_calls(flattener *work)
{
    cg_profile *flat = work->flat.profile;
    const cg_column *calls = work->tree ? &work->source->copy_calls : &flat->arc_calls;
    work->flat.has_calls = calls->values;
    if (!work->tree)
        spread_arcs(work, calls, &flat->site_calls);
    for (cg_id copy = 0; work->tree && copy < work->tree->count; copy++) {
        if (work->calls[copy].site != CG_NONE)
            add_cell(&flat->site_calls, work->calls[copy].site, cg_column_value(calls, copy),
                     marks_of_call(calls, copy));
    }
}

/* Adds the file's functions. Calling contexts are kept apart only if stack costs come from the
 * arcs. Otherwise stack costs are known only for whole masters, so each master becomes one
 * function. */
static void add_functions(flattener *work, cg_id *masters)
{
    const cg_profile *source = work->source;
    cg_profile *flat = work->flat.profile;
    for (size_t i = 0; i < source->copies.count; i++) {
        cg_id master = source->copies.items[i].master;
        if (masters[master] == CG_NONE)
            masters[master] = add_master(work, &source->masters.items[master]);
    }
    bool keeps_contexts = source->family == CG_FAMILY_ARCS && flat->stack_rule != CG_STACK_RECORDED;
    work->map = cg_remap_new(flat, source,
                             (cg_remap_plan){.masters = masters,
                                             .without_contexts = !keeps_contexts,
                                             .without_parents = true});
    cg_remap_all(&work->map);
    clean_texts(work);
    for (size_t i = 0; i < flat->sites.count; i++)
        CG_PUSH(work->flat.kinds, CG_EDGE_CALL);
}

cg_flat cg_flat_new(const cg_profile *source)
{
    cg_profile *profile = cg_profile_new_like(source);
    flattener work = {.source = source,
                      .flat = {.profile = profile,
                               .has_lines = cg_profile_has_lines(source),
                               .uncounted = CG_NEW(cg_column, source->metrics.count),
                               .ceilings = CG_NEW(cg_column, source->metrics.count)},
                      .tree = cg_profile_is_tree(source) ? cg_tree_new(source) : NULL};
    profile->family = CG_FAMILY_ARCS;
    profile->stack_rule = work.tree ? CG_STACK_RECORDED : source->stack_rule;
    cg_id *masters = cg_ids_new(source->masters.count);
    add_functions(&work, masters);
    if (work.tree)
        find_calls_in_tree(&work);
    work.links =
        work.tree ? cg_links_of_classes(source, work.map.copy, profile->copies.count, CG_TO_CALLEES)
                  : cg_links_of_copies(profile, CG_TO_CALLEES);
    work.flat.cycles = cg_components_of(&work.links);
    for (cg_id metric = 0; metric < source->metrics.count; metric++)
        add_metric(&work, metric);
    add_calls(&work);

    cg_links_free(&work.links);
    cg_remap_free(&work.map);
    cg_tree_free(work.tree);
    free(work.calls);
    free(masters);
    return work.flat;
}

void cg_flat_free(cg_flat *flat)
{
    for (size_t i = 0; i < flat->profile->metrics.count; i++) {
        cg_column_free(&flat->uncounted[i]);
        cg_column_free(&flat->ceilings[i]);
    }
    free(flat->ceilings);
    cg_components_free(&flat->cycles);
    free(flat->uncounted);
    free(flat->kinds.items);
    cg_profile_free(flat->profile);
}
