#include "cg/profile/profile.h"

#include "cg/profile/append.h"

#include <inttypes.h>

cg_profile *cg_profile_new(const char *format, cg_family family)
{
    cg_profile *profile = CG_NEW(cg_profile, 1);
    profile->format = format;
    profile->noun = "function";
    profile->family = family;
    profile->runs = 1;
    return profile;
}

cg_column *cg_metric_column(cg_metric *metric, size_t which)
{
    cg_column *const columns[CG_METRIC_COLUMNS] = {
        &metric->self,         &metric->stack,     &metric->gc,  &metric->master_self,
        &metric->master_stack, &metric->master_gc, &metric->arc, &metric->site};
    return columns[which];
}

void cg_metric_free(cg_metric *metric)
{
    for (size_t which = 0; which < CG_METRIC_COLUMNS; which++)
        cg_column_free(cg_metric_column(metric, which));
    cg_times_free(&metric->times);
}

void cg_profile_free(cg_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->metrics.count; i++)
        cg_metric_free(&profile->metrics.items[i]);
    for (size_t i = 0; i < profile->attributes.count; i++) {
        free(profile->attributes.items[i].of_master.items);
        free(profile->attributes.items[i].of_copy.items);
    }
    for (size_t i = 0; i < profile->summaries.count; i++)
        cg_summary_free(profile->summaries.items[i]);
    cg_column_free(&profile->copy_calls);
    cg_column_free(&profile->arc_calls);
    cg_column_free(&profile->site_calls);
    cg_pool_free(&profile->texts);
    void *arrays[] = {
        profile->masters.items,    profile->copies.items,       profile->arcs.items,
        profile->sites.items,      profile->metrics.items,      profile->attributes.items,
        profile->summaries.items,  profile->caveats.items,      profile->master_index.slots,
        profile->copy_index.slots, profile->arc_index.slots,    profile->site_index.slots,
        profile->contexts.items,   profile->context_index.slots};
    cg_free_all(arrays, CG_COUNT(arrays));
    free(profile);
}

void cg_profile_replace(cg_profile *profile, cg_profile *successor)
{
    cg_profile old = *profile;
    *profile = *successor;
    *successor = old;
    cg_profile_free(successor);
}

cg_id cg_profile_text_id(cg_profile *profile, cg_span text)
{
    if (!text.length)
        return CG_NONE;
    if (!memchr(text.data, '\0', text.length))
        return cg_pool_add(&profile->texts, text);
    cg_buffer copy = {0};
    for (size_t i = 0; i < text.length; i++)
        cg_buffer_add_char(&copy, (char)(text.data[i] ? text.data[i] : '\xc0'));
    cg_id id = cg_pool_add(&profile->texts, cg_buffer_span(&copy));
    cg_buffer_free(&copy);
    return id;
}

const char *cg_profile_text(cg_profile *profile, cg_span text)
{
    return cg_pool_text(&profile->texts, cg_profile_text_id(profile, text));
}

static const char *text_or_empty(cg_profile *profile, cg_span text)
{
    const char *copy = cg_profile_text(profile, text);
    return copy ? copy : "";
}

cg_id cg_profile_find_metric(const cg_profile *profile, const char *name)
{
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        if (strcmp(profile->metrics.items[id].name, name) == 0)
            return id;
    }
    return CG_NONE;
}

cg_id cg_profile_metric(cg_profile *profile, cg_span name, cg_span unit)
{
    cg_metric metric = {.name = text_or_empty(profile, name), .samples = CG_NONE};
    cg_id id = cg_profile_find_metric(profile, metric.name);
    if (id != CG_NONE)
        return id;
    metric.unit = text_or_empty(profile, unit);
    CG_PUSH(profile->metrics, metric);
    return (cg_id)profile->metrics.count - 1;
}

bool cg_metric_make_fractional(cg_metric *metric)
{
    if (metric->fractional)
        return true;
    metric->fractional = true;
    for (size_t which = 0; which < CG_METRIC_COLUMNS; which++) {
        if (!cg_column_scale(cg_metric_column(metric, which), CG_BILLION))
            return false;
    }
    for (size_t i = 0; i < metric->times.costs.count; i++)
        metric->times.costs.items[i].cost *= CG_BILLION; /* none exceeds the total */
    return !__builtin_mul_overflow(metric->total, CG_BILLION, &metric->total) &&
           !__builtin_mul_overflow(metric->gc_total, CG_BILLION, &metric->gc_total);
}

cg_function cg_master_as_function(const cg_master *master)
{
    return (cg_function){.name = cg_span_of(master->name),
                         .file = cg_span_of(master->file),
                         .module = cg_span_of(master->module),
                         .stem = cg_span_of(master->stem),
                         .found_file = cg_span_of(master->found_file),
                         .variant = master->variant,
                         .line = master->line,
                         .library = master->library};
}

static cg_master intern_master(cg_profile *profile, const cg_function *function)
{
    return (cg_master){.name = text_or_empty(profile, function->name),
                       .file = cg_profile_text(profile, function->file),
                       .module = cg_profile_text(profile, function->module),
                       .stem = cg_profile_text(profile, function->stem),
                       .found_file = cg_profile_text(profile, function->found_file),
                       .variant = function->variant,
                       .line = function->line,
                       .library = function->library};
}

static cg_probe probe_master(cg_profile *profile, const cg_master *key)
{
    return cg_index_probe(&profile->master_index,
                          cg_hash_mix(cg_hash_mix((uintptr_t)key->name, (uintptr_t)key->file),
                                      cg_hash_mix((uintptr_t)key->module, key->variant)));
}

cg_id cg_profile_append_master(cg_profile *profile, const cg_master *master)
{
    cg_function function = cg_master_as_function(master);
    cg_master added = intern_master(profile, &function);
    added.sides = master->sides;
    added.long_name = cg_profile_text(profile, cg_span_of(master->long_name));
    cg_probe probe = probe_master(profile, &added);
    while (cg_probe_next(&probe) != CG_NONE)
        continue;
    cg_probe_insert(&probe, (cg_id)profile->masters.count);
    CG_PUSH(profile->masters, added);
    return (cg_id)profile->masters.count - 1;
}

void cg_profile_amend_master(cg_profile *profile, cg_id master, const cg_function *function)
{
    cg_master *amended = &profile->masters.items[master];
    const char *file = cg_profile_text(profile, function->found_file);
    if (file && (!amended->found_file || strcmp(file, amended->found_file) < 0)) {
        amended->found_file = file;
        amended->line = function->line;
    }
    if (file == amended->found_file && function->line &&
        (!amended->line || function->line < amended->line))
        amended->line = function->line;
    amended->library |= function->library;
}

cg_id cg_profile_master(cg_profile *profile, const cg_function *function)
{
    cg_master key = intern_master(profile, function);
    cg_probe probe = probe_master(profile, &key);
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        const cg_master *master = &profile->masters.items[id];
        if (master->name != key.name || master->file != key.file || master->module != key.module ||
            master->variant != key.variant)
            continue;
        cg_profile_amend_master(profile, id, function);
        return id;
    }
    cg_probe_insert(&probe, (cg_id)profile->masters.count);
    CG_PUSH(profile->masters, key);
    return (cg_id)profile->masters.count - 1;
}

cg_id cg_profile_context(cg_profile *profile, cg_span description, cg_span file, uint32_t line)
{
    if (!description.length && !file.length && !line)
        return CG_NONE;
    cg_context key = {cg_profile_text(profile, description), cg_profile_text(profile, file), line};
    cg_probe probe = cg_index_probe(
        &profile->context_index,
        cg_hash_mix((uintptr_t)key.description, cg_hash_mix((uintptr_t)key.file, key.line)));
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        const cg_context *old = &profile->contexts.items[id];
        if (old->description == key.description && old->file == key.file && old->line == key.line)
            return id;
    }
    cg_probe_insert(&probe, (cg_id)profile->contexts.count);
    CG_PUSH(profile->contexts, key);
    return (cg_id)profile->contexts.count - 1;
}

static inline bool revisit(cg_copy *copy, cg_id parent, cg_id master, cg_id context,
                           cg_edge_kind kind)
{
    if (copy->parent != parent || copy->master != master || copy->context != context)
        return false;
    if (kind < copy->kind)
        copy->kind = kind & 3;
    return true;
}

static inline cg_probe probe_copy(cg_profile *profile, cg_id parent, cg_id master, cg_id context)
{
    return cg_index_probe(&profile->copy_index, cg_hash_mix(cg_pair(parent, master), context));
}

/* Starts the index, with the copies that a reader has appended (cg/profile/append.h). */
static void index_copies(cg_profile *profile)
{
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        if (copy->parent + 1 == id)
            continue;
        cg_probe probe = probe_copy(profile, copy->parent, copy->master, copy->context);
        while (cg_probe_next(&probe) != CG_NONE)
            ;
        cg_probe_insert(&probe, id);
    }
}

/* Most copies come directly after their parent. Such a copy is found by looking there, so it need
 * not be in the hash index. */
CG_INLINE cg_id find_or_add_copy(cg_profile *profile, cg_id parent, cg_id master, cg_id context,
                                 cg_edge_kind kind)
{
    cg_id next = parent + 1; /* 0 for CG_NONE */
    if (next < profile->copies.count) {
        if (revisit(&profile->copies.items[next], parent, master, context, kind))
            return next;
        if (!profile->copy_index.slots)
            index_copies(profile);
        cg_probe probe = probe_copy(profile, parent, master, context);
        for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
            if (revisit(&profile->copies.items[id], parent, master, context, kind))
                return id;
        }
        cg_probe_insert(&probe, (cg_id)profile->copies.count);
    }
    return cg_profile_append_copy(profile, parent, master, context, kind);
}

cg_id cg_profile_frame(cg_profile *profile, cg_id parent, cg_id master, cg_id context,
                       cg_edge_kind kind)
{
    return find_or_add_copy(profile, parent, master, context, kind);
}

cg_id cg_profile_copy(cg_profile *profile, cg_id parent, cg_id master, cg_span description)
{
    cg_id context = cg_profile_context(profile, description, (cg_span){0}, 0);
    return find_or_add_copy(profile, parent, master, context, CG_EDGE_CONTAINS);
}

cg_id cg_profile_copy_like(cg_profile *profile, const cg_copy *copy)
{
    cg_id id = find_or_add_copy(profile, copy->parent, copy->master, copy->context, copy->kind);
    if (copy->nested)
        profile->copies.items[id].nested = true;
    return id;
}

cg_id cg_profile_arc_like(cg_profile *profile, cg_arc arc)
{
    cg_probe probe =
        cg_index_probe(&profile->arc_index, cg_hash_mix(cg_pair(arc.from, arc.to), arc.kind));
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        const cg_arc *known = &profile->arcs.items[id];
        if (known->from == arc.from && known->to == arc.to && known->kind == arc.kind &&
            known->elided == arc.elided)
            return id;
    }
    cg_probe_insert(&probe, (cg_id)profile->arcs.count);
    CG_PUSH(profile->arcs, arc);
    return (cg_id)profile->arcs.count - 1;
}

cg_id cg_profile_arc(cg_profile *profile, cg_id from, cg_id to, cg_edge_kind kind)
{
    return cg_profile_arc_like(profile, (cg_arc){from, to, .kind = kind});
}

cg_id cg_profile_site(cg_profile *profile, cg_site site)
{
    /* Neighbouring lines come one after another, so they share a line of the processor's cache. */
    enum { NEIGHBOURS = 8 };
    uint64_t hash = cg_hash_mix(cg_pair(site.copy, site.callee),
                                cg_hash_mix((uintptr_t)site.file, site.line / NEIGHBOURS)) ^
                    (site.line % NEIGHBOURS);
    cg_probe probe = cg_index_probe(&profile->site_index, hash);
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        const cg_site *old = &profile->sites.items[id];
        if (old->copy == site.copy && old->callee == site.callee && old->file == site.file &&
            old->line == site.line)
            return id;
    }
    cg_probe_insert(&probe, (cg_id)profile->sites.count);
    CG_PUSH(profile->sites, site);
    return (cg_id)profile->sites.count - 1;
}

cg_summary *cg_profile_summary(cg_profile *profile, const cg_summary_layout *layout)
{
    for (size_t i = 0; i < profile->summaries.count; i++) {
        if (profile->summaries.items[i]->layout == layout)
            return profile->summaries.items[i];
    }
    cg_summary *summary = cg_summary_new(layout);
    CG_PUSH(profile->summaries, summary);
    return summary;
}

void cg_profile_caveat(cg_profile *profile, const char *sentence)
{
    for (size_t i = 0; i < profile->caveats.count; i++) {
        if (strcmp(profile->caveats.items[i], sentence) == 0)
            return;
    }
    CG_PUSH(profile->caveats, sentence);
}

cg_id cg_profile_find_attribute(const cg_profile *profile, const char *key)
{
    for (cg_id id = 0; id < profile->attributes.count; id++) {
        if (strcmp(profile->attributes.items[id].key, key) == 0)
            return id;
    }
    return CG_NONE;
}

cg_id cg_profile_attribute(cg_profile *profile, const char *key)
{
    cg_id id = cg_profile_find_attribute(profile, key);
    if (id != CG_NONE)
        return id;
    CG_PUSH(profile->attributes, (cg_attribute){.key = text_or_empty(profile, cg_span_of(key))});
    return (cg_id)profile->attributes.count - 1;
}

static void set_value(cg_id_list *values, cg_id at, cg_id value)
{
    while (values->count <= at)
        CG_PUSH(*values, CG_NONE);
    values->items[at] = value;
}

void cg_profile_offer_value(const cg_profile *profile, cg_id_list *values, cg_id at, cg_id value)
{
    cg_id old = at < values->count ? values->items[at] : CG_NONE;
    if (value != CG_NONE && (old == CG_NONE || strcmp(cg_pool_text(&profile->texts, value),
                                                      cg_pool_text(&profile->texts, old)) < 0))
        set_value(values, at, value);
}

void cg_profile_set_master_attribute(cg_profile *profile, cg_id attribute, cg_id master,
                                     cg_span value)
{
    set_value(&profile->attributes.items[attribute].of_master, master,
              cg_profile_text_id(profile, value));
}

void cg_profile_set_copy_attribute(cg_profile *profile, cg_id attribute, cg_id copy, cg_span value)
{
    set_value(&profile->attributes.items[attribute].of_copy, copy,
              cg_profile_text_id(profile, value));
}

cg_id cg_profile_attribute_of(const cg_profile *profile, cg_id attribute, cg_id copy)
{
    const cg_attribute *values = &profile->attributes.items[attribute];
    if (copy < values->of_copy.count && values->of_copy.items[copy] != CG_NONE)
        return values->of_copy.items[copy];
    cg_id master = profile->copies.items[copy].master;
    return master < values->of_master.count ? values->of_master.items[master] : CG_NONE;
}

void cg_position_add(cg_buffer *out, const char *file, uint32_t line)
{
    cg_buffer_add_text(out, file);
    if (file && line)
        cg_buffer_format(out, ": %" PRIu32, line);
}
