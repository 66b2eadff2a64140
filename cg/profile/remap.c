#include "cg/profile/remap.h"

static uint8_t action_of(const cg_remap *map, cg_id copy)
{
    return map->plan.actions ? map->plan.actions[copy] : 0;
}

static cg_id new_id(const cg_id *new_ids, cg_id id)
{
    return new_ids && id != CG_NONE ? new_ids[id] : id;
}

static cg_id *place_contexts(const cg_remap *map)
{
    const cg_profile *source = map->source;
    const cg_context *given = map->plan.contexts ? map->plan.contexts : source->contexts.items;
    cg_id *contexts = cg_ids_new(source->contexts.count);
    for (size_t i = 0; !map->plan.without_contexts && i < source->contexts.count; i++) {
        const cg_context *context = &given[i];
        contexts[i] = cg_profile_context(map->target, cg_span_of(context->description),
                                         cg_span_of(context->file), context->line);
    }
    return contexts;
}

/* Shifts a line of one of the source's masters as the plan says. Returns false if the plan has no
 * shift for that line. */
static bool shift_line(const cg_remap *map, cg_id master, const char **file, uint32_t *line)
{
    if (!map->plan.line_shifts || !*line ||
        (*file && *file != cg_master_file(&map->source->masters.items[master])))
        return false;
    int64_t shifted = *line + map->plan.line_shifts[master];
    *line = shifted > 0 && shifted <= UINT32_MAX ? (uint32_t)shifted : 0;
    if (*file)
        *file = cg_master_file(&map->target->masters.items[new_id(map->plan.masters, master)]);
    return true;
}

static cg_id place_context(const cg_remap *map, const cg_copy *copy, const cg_id *contexts)
{
    cg_context context = cg_context_of(map->source, copy);
    if (!shift_line(map, copy->master, &context.file, &context.line))
        return new_id(contexts, copy->context);
    return cg_profile_context(map->target, cg_span_of(context.description),
                              cg_span_of(context.file), context.line);
}

static void place_copies(cg_remap *map)
{
    const cg_profile *source = map->source;
    cg_id *contexts = place_contexts(map);
    /* If a function was called and is now folded away, the code that it inlined becomes a call from
     * its parent. */
    bool *is_folded_call = CG_NEW(bool, source->copies.count);
    for (cg_id id = 0; id < source->copies.count; id++) {
        cg_copy copy = source->copies.items[id];
        if (action_of(map, id) & CG_REMAP_DROP)
            continue;
        if (copy.parent != CG_NONE && is_folded_call[copy.parent])
            copy.kind = CG_EDGE_CALL;
        copy.parent = map->plan.without_parents ? CG_NONE : new_id(map->copy, copy.parent);
        if (action_of(map, id) & CG_REMAP_FOLD) {
            is_folded_call[id] =
                copy.kind == CG_EDGE_CALL && !(action_of(map, id) & CG_REMAP_NOT_A_CALL);
            map->copy[id] = copy.parent;
            continue;
        }
        copy.context = place_context(map, &copy, contexts);
        copy.master = new_id(map->plan.masters, copy.master);
        if (map->plan.without_contexts)
            copy.nested = false;
        map->copy[id] = cg_profile_copy_like(map->target, &copy);
    }
    free(is_folded_call);
    free(contexts);
}

static void place_arcs_and_sites(cg_remap *map)
{
    const cg_profile *source = map->source;
    for (cg_id id = 0; id < source->arcs.count; id++) {
        const cg_arc *arc = &source->arcs.items[id];
        cg_id from = map->copy[arc->from], to = map->copy[arc->to];
        if (from != CG_NONE && to != CG_NONE)
            map->arc[id] = cg_profile_arc_like(
                map->target, (cg_arc){from, to, arc->kind, .elided = arc->elided});
    }
    for (cg_id id = 0; id < source->sites.count; id++) {
        const cg_site *site = &source->sites.items[id];
        cg_site placed = {map->copy[site->copy], new_id(map->copy, site->callee), site->file,
                          site->line};
        shift_line(map, source->copies.items[site->copy].master, &placed.file, &placed.line);
        placed.file = cg_profile_text(map->target, cg_span_of(placed.file));
        if (placed.copy != CG_NONE && (placed.callee != CG_NONE || site->callee == CG_NONE))
            map->site[id] = cg_profile_site(map->target, placed);
    }
}

cg_remap cg_remap_new(cg_profile *target, const cg_profile *source, cg_remap_plan plan)
{
    cg_remap map = {.target = target,
                    .source = source,
                    .plan = plan,
                    .copy = cg_ids_new(source->copies.count),
                    .arc = cg_ids_new(source->arcs.count),
                    .site = cg_ids_new(source->sites.count)};
    place_copies(&map);
    place_arcs_and_sites(&map);
    return map;
}

void cg_remap_free(cg_remap *map)
{
    free(map->copy);
    free(map->arc);
    free(map->site);
}

/* Where the cells of a column go. */
typedef struct {
    const cg_id *new_ids;
    size_t count;
    const uint8_t *actions; /* may be NULL */
    uint8_t skipped;        /* cells of copies with one of these actions are not copied */
    cg_cost factor;
} column_mapping;

static bool add_column(cg_column *sum, const cg_column *source, column_mapping mapping)
{
    bool fits = true;
    for (cg_id id = 0; (source->values || source->marks) && id < mapping.count; id++) {
        cg_id at = new_id(mapping.new_ids, id);
        if (at == CG_NONE || (mapping.actions && mapping.actions[id] & mapping.skipped))
            continue;
        cg_column_mark(sum, at, cg_column_marks(source, id));
        if (source->values)
            fits &= cg_column_add_product(sum, at, cg_column_value(source, id), mapping.factor);
    }
    return fits;
}

/* No cost exceeds its metric's total, which the caller checks for overflow. */
static void add_times(cg_times *sum, const cg_times *source, column_mapping mapping)
{
    cg_times_adopt_limits(sum, source);
    for (size_t i = 0; i < source->costs.count; i++) {
        cg_timed_cost timed = source->costs.items[i];
        if (!mapping.actions || !(mapping.actions[timed.copy] & mapping.skipped))
            cg_times_add(sum, (cg_timed_cost){timed.period, timed.cost * mapping.factor,
                                              mapping.new_ids[timed.copy]});
    }
}

static bool add_total(cg_cost *sum, cg_cost total, cg_cost factor)
{
    return !__builtin_mul_overflow(total, factor, &total) &&
           !__builtin_add_overflow(*sum, total, sum);
}

bool cg_remap_metric(const cg_remap *map, cg_metric *sum, const cg_metric *metric)
{
    if (metric->fractional && !cg_metric_make_fractional(sum))
        return false;
    const cg_profile *source = map->source;
    cg_cost factor = sum->fractional && !metric->fractional ? CG_BILLION : 1;
    column_mapping copies = {map->copy, source->copies.count, map->plan.actions,
                             CG_REMAP_NO_SELF_COST, factor};
    column_mapping masters = {map->plan.masters, source->masters.count, .factor = factor};
    add_times(&sum->times, &metric->times, copies);
    return add_total(&sum->total, metric->total, factor) &&
           add_total(&sum->gc_total, metric->gc_total, factor) &&
           add_column(&sum->self, &metric->self, copies) &&
           add_column(&sum->stack, &metric->stack, copies) &&
           add_column(&sum->gc, &metric->gc, copies) &&
           add_column(&sum->master_self, &metric->master_self, masters) &&
           add_column(&sum->master_stack, &metric->master_stack, masters) &&
           add_column(&sum->master_gc, &metric->master_gc, masters) &&
           add_column(&sum->arc, &metric->arc,
                      (column_mapping){map->arc, source->arcs.count, .factor = factor}) &&
           add_column(&sum->site, &metric->site,
                      (column_mapping){map->site, source->sites.count, .factor = factor});
}

static bool add_calls(const cg_remap *map)
{
    const cg_profile *source = map->source;
    cg_profile *target = map->target;
    bool fits = add_column(
        &target->copy_calls, &source->copy_calls,
        (column_mapping){map->copy, source->copies.count, map->plan.actions, CG_REMAP_FOLD, 1});
    fits &= add_column(&target->arc_calls, &source->arc_calls,
                       (column_mapping){map->arc, source->arcs.count, .factor = 1});
    fits &= add_column(&target->site_calls, &source->site_calls,
                       (column_mapping){map->site, source->sites.count, .factor = 1});
    return fits;
}

static void offer_value(const cg_remap *map, cg_id_list *values, cg_id at, cg_id value)
{
    cg_span text = cg_span_of(cg_pool_text(&map->source->texts, value));
    cg_profile_offer_value(map->target, values, at, cg_profile_text_id(map->target, text));
}

void cg_remap_attributes(const cg_remap *map, cg_side_set sides, cg_id first_copy)
{
    cg_profile *target = map->target;
    for (size_t i = 0; i < map->source->attributes.count; i++) {
        const cg_attribute *values = &map->source->attributes.items[i];
        cg_id attribute = cg_profile_attribute(target, values->key);
        cg_attribute *sum = &target->attributes.items[attribute];
        for (cg_id id = 0; id < values->of_master.count; id++) {
            cg_id master = new_id(map->plan.masters, id);
            if (master != CG_NONE && (!sides || target->masters.items[master].sides == sides))
                offer_value(map, &sum->of_master, master, values->of_master.items[id]);
        }
        for (cg_id id = 0; id < values->of_copy.count; id++) {
            cg_id copy = map->copy[id];
            if (copy != CG_NONE && copy >= first_copy && !(action_of(map, id) & CG_REMAP_FOLD))
                offer_value(map, &sum->of_copy, copy, values->of_copy.items[id]);
        }
    }
}

bool cg_remap_all(const cg_remap *map)
{
    const cg_profile *source = map->source;
    cg_profile *target = map->target;
    bool fits = add_calls(map);
    for (size_t i = 0; i < target->metrics.count; i++) {
        cg_metric *sum = &target->metrics.items[i];
        cg_id metric = cg_profile_find_metric(source, sum->name);
        if (metric != CG_NONE)
            fits &= cg_remap_metric(map, sum, &source->metrics.items[metric]);
    }
    cg_remap_attributes(map, 0, 0);
    for (size_t i = 0; i < source->summaries.count; i++) {
        const cg_summary *summary = source->summaries.items[i];
        fits &= cg_summary_merge(cg_profile_summary(target, summary->layout), summary);
    }
    cg_health_add(&target->health, &source->health);
    cg_profile_offer_date(target, source->date_ns);
    target->runs += source->runs;
    return fits;
}

static const char *own_text(cg_profile *profile, const char *text)
{
    return text ? cg_pool_intern(&profile->texts, cg_span_of(text)) : NULL;
}

cg_profile *cg_profile_new_like(const cg_profile *source)
{
    cg_profile *profile = cg_profile_new(source->format, source->family);
    profile->noun = source->noun;
    profile->title = own_text(profile, source->title);
    profile->traits = source->traits;
    profile->stack_rule = source->stack_rule;
    profile->has_gc = source->has_gc;
    profile->filtered = source->filtered;
    profile->is_cut = source->is_cut;
    profile->line_caveat = source->line_caveat;
    profile->runs = 0;
    profile->build_id = source->build_id;
    profile->default_metric = source->default_metric;
    for (size_t i = 0; i < source->metrics.count; i++) {
        const cg_metric *metric = &source->metrics.items[i];
        CG_PUSH(profile->metrics, (cg_metric){.name = own_text(profile, metric->name),
                                              .unit = own_text(profile, metric->unit),
                                              .fractional = metric->fractional,
                                              .hidden = metric->hidden,
                                              .samples = metric->samples,
                                              .sample_size = metric->sample_size,
                                              .tick_ns = metric->tick_ns,
                                              .noise = metric->noise});
    }
    for (size_t i = 0; i < source->caveats.count; i++)
        cg_profile_caveat(profile, source->caveats.items[i]);
    return profile;
}

cg_profile *cg_profile_new_with_masters(const cg_profile *source)
{
    cg_profile *profile = cg_profile_new_like(source);
    for (size_t i = 0; i < source->masters.count; i++)
        cg_profile_append_master(profile, &source->masters.items[i]);
    return profile;
}

cg_profile *cg_remap_into(cg_profile *target, const cg_profile *source, cg_remap_plan plan)
{
    cg_remap map = cg_remap_new(target, source, plan);
    cg_remap_all(&map);
    cg_remap_free(&map);
    return target;
}

cg_profile *cg_remapped(const cg_profile *source, cg_remap_plan plan)
{
    return cg_remap_into(cg_profile_new_with_masters(source), source, plan);
}

void cg_profile_rebuild(cg_profile *profile)
{
    cg_profile *rebuilt = cg_profile_new_like(profile);
    cg_id *masters = cg_ids_new(profile->masters.count);
    for (cg_id id = 0; id < profile->masters.count; id++) {
        cg_function function = cg_master_as_function(&profile->masters.items[id]);
        masters[id] = cg_profile_master(rebuilt, &function);
    }
    cg_remap_into(rebuilt, profile, (cg_remap_plan){.masters = masters});
    cg_profile_replace(profile, rebuilt);
    free(masters);
}
