#include "render/callgrind/flat.h"

#include "cg/base/text.h"

/* A link is one copy's calls of another: an arc, or in a tree the way to a copy from its parent,
 * which then has the copy's id. */
typedef struct {
    cg_id from, to; /* `from` is CG_NONE for a root */
    cg_edge_kind kind;
    bool reenters; /* the callee's function is running already */
    bool repeats;  /* in a tree, so is a call between the same two functions */
} call_link;

typedef struct {
    const cg_profile *source;
    cg_flat flat;
    cg_id *function_of; /* by copy */
    CG_ARRAY(call_link) links;
    cg_id *line_of_site, *link_of_site; /* by site of the source; CG_NONE if there is none */
    bool *link_has_site;
    cg_links calls; /* between the functions of the file */
    cg_buffer clean[4];
} flattener;

static cg_span clean(cg_buffer *into, const char *text)
{
    cg_buffer_truncate(into, 0);
    cg_text_add_clean(into, cg_span_of(text));
    return cg_buffer_span(into);
}

static const char *clean_text(flattener *work, const char *text)
{
    return cg_profile_text(work->flat.profile, clean(&work->clean[0], text));
}

/* Cleaning loses bytes, so functions that it would make equal get their hash as a variant. */
static uint64_t keep_apart(uint64_t variant, const char *text)
{
    cg_span bytes = cg_span_of(text);
    return cg_text_is_clean(bytes) ? variant : cg_hash_mix(variant, cg_hash_bytes(bytes));
}

static cg_id add_master(flattener *work, const cg_master *master)
{
    cg_function function = {
        .name = clean(&work->clean[0], master->name),
        .file = clean(&work->clean[1], master->file),
        .module = clean(&work->clean[2], master->module),
        .stem = clean(&work->clean[3], master->stem),
        .variant = keep_apart(keep_apart(keep_apart(master->variant, master->name), master->file),
                              master->module),
        .line = master->line,
        .library = master->library,
    };
    return cg_profile_master(work->flat.profile, &function);
}

/* Contexts stay where the arcs give stack costs. Elsewhere those are known for whole masters. */
static void add_functions(flattener *work)
{
    const cg_profile *source = work->source;
    cg_profile *flat = work->flat.profile;
    bool keeps_contexts = source->family == CG_FAMILY_ARCS && flat->stack_rule != CG_STACK_RECORDED;
    cg_id *master_of = cg_ids_new(source->masters.count);
    work->function_of = cg_ids_new(source->copies.count);
    for (cg_id id = 0; id < source->copies.count; id++) {
        const cg_copy *copy = &source->copies.items[id];
        if (master_of[copy->master] == CG_NONE)
            master_of[copy->master] = add_master(work, &source->masters.items[copy->master]);
        const char *context = keeps_contexts ? cg_pool_text(&source->texts, copy->context) : NULL;
        cg_id function = cg_profile_copy(flat, CG_NONE, master_of[copy->master],
                                         clean(&work->clean[0], context));
        flat->copies.items[function].nested = keeps_contexts && copy->nested;
        work->function_of[id] = function;
    }
    free(master_of);
}

/* Walks the tree, counting the functions and the pairs of them that are on the path. */
static void find_recursion(flattener *work)
{
    size_t count = work->links.count;
    call_link *links = work->links.items;
    cg_id *first_child = cg_ids_new(count), *sibling = cg_ids_new(count), at = CG_NONE;
    cg_id *pair_of = cg_ids_new(count);
    cg_numbering pairs = {0};
    for (cg_id id = 0; id < count; id++) {
        cg_id parent = links[id].from, *first = parent == CG_NONE ? &at : &first_child[parent];
        sibling[id] = *first;
        *first = id;
        cg_id caller = parent == CG_NONE ? CG_NONE : work->function_of[parent];
        pair_of[id] = cg_numbering_add(&pairs, cg_pair(caller, work->function_of[id]));
    }
    uint32_t *open_functions = CG_NEW(uint32_t, count), *open_pairs = CG_NEW(uint32_t, count);
    while (at != CG_NONE) {
        links[at].reenters = open_functions[work->function_of[at]]++ > 0;
        links[at].repeats = open_pairs[pair_of[at]]++ > 0;
        cg_id next = first_child[at];
        for (; next == CG_NONE && at != CG_NONE; at = links[at].from) {
            open_functions[work->function_of[at]]--;
            open_pairs[pair_of[at]]--;
            next = sibling[at];
        }
        at = next;
    }
    cg_numbering_free(&pairs);
    void *arrays[] = {first_child, sibling, pair_of, open_functions, open_pairs};
    for (size_t i = 0; i < CG_COUNT(arrays); i++)
        free(arrays[i]);
}

static void add_links(flattener *work)
{
    const cg_profile *source = work->source;
    if (cg_profile_is_tree(source)) {
        for (cg_id id = 0; id < source->copies.count; id++) {
            const cg_copy *copy = &source->copies.items[id];
            CG_PUSH(work->links,
                    (call_link){copy->parent, id, (cg_edge_kind)copy->kind, false, false});
        }
        find_recursion(work);
        return;
    }
    for (cg_id id = 0; id < source->arcs.count; id++) {
        cg_arc arc = source->arcs.items[id];
        bool is_loop = work->function_of[arc.from] == work->function_of[arc.to];
        CG_PUSH(work->links, (call_link){arc.from, arc.to, arc.kind, is_loop, false});
    }
}

static cg_id add_line(flattener *work, cg_site site, cg_edge_kind kind)
{
    cg_id_list *kinds = &work->flat.kinds;
    site.copy = work->function_of[site.copy];
    site.callee = site.callee == CG_NONE ? CG_NONE : work->function_of[site.callee];
    cg_id line = cg_profile_site(work->flat.profile, site);
    if (line == kinds->count)
        CG_PUSH(*kinds, kind);
    kinds->items[line] = CG_MIN(kinds->items[line], (cg_id)kind);
    return line;
}

/* What no site accounts for is put on the function's first line. */
static cg_id first_line(flattener *work, cg_id copy, cg_id callee, cg_edge_kind kind)
{
    const cg_master *master = &work->source->masters.items[work->source->copies.items[copy].master];
    return add_line(work, (cg_site){copy, callee, NULL, master->line}, kind);
}

static void add_sites(flattener *work)
{
    const cg_profile *source = work->source;
    cg_numbering ends = {0};
    cg_id_list link_of_ends = {0};
    for (cg_id id = 0; source->sites.count && id < work->links.count; id++) {
        const call_link *next = &work->links.items[id];
        if (cg_numbering_add(&ends, cg_pair(next->from, next->to)) == link_of_ends.count)
            CG_PUSH(link_of_ends, id);
    }
    work->line_of_site = cg_ids_new(source->sites.count);
    work->link_of_site = cg_ids_new(source->sites.count);
    work->link_has_site = CG_NEW(bool, work->links.count);
    for (cg_id id = 0; id < source->sites.count; id++) {
        cg_site site = source->sites.items[id];
        cg_edge_kind kind = CG_EDGE_CALL;
        if (site.callee != CG_NONE) {
            cg_id found = cg_numbering_find(&ends, cg_pair(site.copy, site.callee));
            if (found >= link_of_ends.count)
                continue;
            work->link_of_site[id] = link_of_ends.items[found];
            work->link_has_site[work->link_of_site[id]] = true;
            kind = work->links.items[work->link_of_site[id]].kind;
        }
        site.file = site.file ? clean_text(work, site.file) : NULL;
        work->line_of_site[id] = add_line(work, site, kind);
    }
    cg_numbering_free(&ends);
    free(link_of_ends.items);
}

static void add_cell(cg_column *column, cg_id at, cg_cost cost, uint8_t marks)
{
    if (!cg_column_add(column, at, cost)) {
        column->values[at] = UINT64_MAX;
        marks |= CG_MARK_ESTIMATE;
    }
    if (marks)
        cg_column_mark(column, at, marks);
}

/* Takes a site's part out of what is left of its copy's, or link's, whole. */
static cg_cost draw(const cg_column *whole, cg_cost *drawn, cg_id from, cg_cost wanted)
{
    cg_cost part = CG_MIN(wanted, cg_column_value(whole, from) - drawn[from]);
    drawn[from] += part;
    return part;
}

static void spread_self(flattener *work, const cg_metric *source, cg_metric *flat)
{
    const cg_profile *profile = work->source;
    cg_cost *drawn = CG_NEW(cg_cost, profile->copies.count);
    bool by_master = source->master_self.values; /* then the copies' figures count for nothing */
    bool *master_done = CG_NEW(bool, profile->masters.count);
    for (cg_id site = 0; !by_master && site < profile->sites.count; site++) {
        if (profile->sites.items[site].callee == CG_NONE)
            add_cell(&flat->site, work->line_of_site[site],
                     draw(&source->self, drawn, profile->sites.items[site].copy,
                          cg_column_value(&source->site, site)),
                     0);
    }
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id master = profile->copies.items[copy].master, at = by_master ? master : copy;
        const cg_column *self = by_master ? &source->master_self : &source->self;
        if (by_master && master_done[master])
            continue;
        master_done[master] = true;
        add_cell(&flat->self, work->function_of[copy], cg_column_value(self, at), 0);
        add_cell(&flat->site, first_line(work, copy, CG_NONE, CG_EDGE_CALL),
                 cg_column_value(self, at) - drawn[copy], cg_column_marks(self, at));
    }
    free(drawn);
    free(master_done);
}

/* A figure of each link, on its way to the lines of the calls. */
typedef struct {
    const cg_column *by_link, *by_site;
    cg_column *by_line;
    cg_column *fresh; /* NULL for call counts, which recursion does not repeat */
} link_figure;

static void add_call(const flattener *work, link_figure figure, cg_id id, cg_id line, cg_cost part)
{
    const call_link *call = &work->links.items[id];
    uint8_t marks = figure.by_link->values ? cg_column_marks(figure.by_link, id) : CG_MARK_UNKNOWN;
    add_cell(figure.by_line, line, figure.fresh && call->repeats ? 0 : part, marks);
    if (figure.fresh && !call->reenters)
        add_cell(figure.fresh, line, part, 0);
}

static void spread_links(flattener *work, link_figure figure)
{
    cg_cost *drawn = CG_NEW(cg_cost, work->links.count);
    for (cg_id site = 0; site < work->source->sites.count; site++) {
        cg_id id = work->link_of_site[site];
        if (id != CG_NONE)
            add_call(work, figure, id, work->line_of_site[site],
                     draw(figure.by_link, drawn, id, cg_column_value(figure.by_site, site)));
    }
    for (cg_id id = 0; id < work->links.count; id++) {
        const call_link *call = &work->links.items[id];
        cg_cost rest = cg_column_value(figure.by_link, id) - drawn[id];
        if (call->from != CG_NONE && (rest || !work->link_has_site[id]))
            add_call(work, figure, id, first_line(work, call->from, call->to, call->kind), rest);
    }
    free(drawn);
}

/* The cost of each subtree, which is also that of the link into it. */
static cg_column sum_subtrees(flattener *work, const cg_metric *source, cg_metric *flat)
{
    cg_column sums = {0};
    for (cg_id copy = (cg_id)work->links.count; copy-- > 0;) {
        const call_link *call = &work->links.items[copy];
        add_cell(&sums, copy, cg_column_value(&source->self, copy),
                 cg_column_marks(&source->self, copy));
        cg_cost sum = cg_column_value(&sums, copy);
        if (call->from != CG_NONE)
            add_cell(&sums, call->from, sum, cg_column_marks(&sums, copy));
        if (!call->reenters)
            add_cell(&flat->stack, work->function_of[copy], sum, cg_column_marks(&sums, copy));
    }
    return sums;
}

static void copy_recorded_stack(flattener *work, const cg_metric *source, cg_metric *flat)
{
    bool by_master = source->master_stack.values;
    const cg_column *stack = by_master ? &source->master_stack : &source->stack;
    bool *master_done = CG_NEW(bool, work->source->masters.count);
    for (cg_id copy = 0; copy < work->source->copies.count; copy++) {
        cg_id master = work->source->copies.items[copy].master, at = by_master ? master : copy;
        if (!by_master || !master_done[master])
            add_cell(&flat->stack, work->function_of[copy], cg_column_value(stack, at),
                     cg_column_marks(stack, at));
        master_done[master] = true;
    }
    free(master_done);
}

/* No function costs more than its cycle, with all that the cycle calls. */
static void find_ceilings(flattener *work, cg_id id)
{
    const cg_metric *source = &work->source->metrics.items[id];
    const cg_metric *flat = &work->flat.profile->metrics.items[id];
    size_t count = work->flat.profile->copies.count;
    const cg_links calls = work->calls;
    const cg_components cycles = work->flat.cycles;
    cg_column costs = {0};
    for (cg_id function = 0; function < count; function++) {
        cg_id cycle = cycles.of[function];
        add_cell(&costs, cycle, cg_column_value(&flat->self, function), 0);
        for (cg_id at = calls.first[function]; at < calls.first[function + 1]; at++) {
            if (cycles.of[calls.target[at]] != cycle)
                add_cell(&costs, cycle, cg_column_value(&source->arc, calls.arc[at]), 0);
        }
    }
    for (cg_id function = 0; function < count; function++) {
        cg_id cycle = cycles.of[function];
        cg_cost most = cycles.is_cycle[cycle] ? cg_column_value(&costs, cycle) : UINT64_MAX;
        add_cell(&work->flat.ceilings[id], function, CG_MIN(most, source->total), 0);
    }
    cg_column_free(&costs);
}

static void add_metric(flattener *work, cg_id id)
{
    const cg_metric *source = &work->source->metrics.items[id];
    cg_profile *profile = work->flat.profile;
    const char *name = clean_text(work, source->name), *unit = clean_text(work, source->unit);
    CG_PUSH(profile->metrics, (cg_metric){.name = name ? name : "",
                                          .unit = unit ? unit : "count",
                                          .fractional = source->fractional,
                                          .hidden = source->hidden,
                                          .samples = source->samples,
                                          .total = source->total});
    cg_metric *flat = &profile->metrics.items[id];
    spread_self(work, source, flat);
    bool is_tree = cg_profile_is_tree(work->source);
    cg_column subtrees = is_tree ? sum_subtrees(work, source, flat) : (cg_column){0};
    if (profile->stack_rule != CG_STACK_RECORDED)
        find_ceilings(work, id);
    else if (!is_tree)
        copy_recorded_stack(work, source, flat);
    spread_links(work, (link_figure){is_tree ? &subtrees : &source->arc, &source->site, &flat->site,
                                     &work->flat.fresh[id]});
    cg_column_free(&subtrees);
}

cg_flat cg_flat_new(const cg_profile *source)
{
    bool is_tree = cg_profile_is_tree(source);
    const cg_column *calls = is_tree ? &source->copy_calls : &source->arc_calls;
    cg_profile *profile = cg_profile_new(source->format, CG_FAMILY_ARCS);
    flattener work = {.source = source,
                      .flat = {.profile = profile,
                               .fresh = CG_NEW(cg_column, source->metrics.count),
                               .ceilings = CG_NEW(cg_column, source->metrics.count),
                               .has_calls = calls->values}};
    profile->title = clean_text(&work, source->title);
    profile->runs = source->runs;
    profile->stack_rule = is_tree ? CG_STACK_RECORDED : source->stack_rule;
    add_functions(&work);
    add_links(&work);
    add_sites(&work);
    work.calls =
        cg_links_of_classes(source, work.function_of, profile->copies.count, CG_TO_CALLEES);
    work.flat.cycles = cg_components_of(&work.calls);
    for (cg_id metric = 0; metric < source->metrics.count; metric++)
        add_metric(&work, metric);
    spread_links(&work, (link_figure){calls, &source->site_calls, &profile->site_calls, NULL});

    for (size_t i = 0; i < CG_COUNT(work.clean); i++)
        cg_buffer_free(&work.clean[i]);
    cg_links_free(&work.calls);
    free(work.function_of);
    free(work.links.items);
    free(work.line_of_site);
    free(work.link_of_site);
    free(work.link_has_site);
    return work.flat;
}

void cg_flat_free(cg_flat *flat)
{
    for (size_t i = 0; i < flat->profile->metrics.count; i++) {
        cg_column_free(&flat->fresh[i]);
        cg_column_free(&flat->ceilings[i]);
    }
    free(flat->ceilings);
    cg_components_free(&flat->cycles);
    free(flat->fresh);
    free(flat->kinds.items);
    cg_profile_free(flat->profile);
}
