/* The pprof export: a sample for each copy with self cost. The tree is walked in sorted order, so
 * the output does not depend on the order of the inputs. */
#include "cg/profile/links.h"
#include "cg/profile/master.h"
#include "render/pprof/types.h"
#include "render/pprof/wire.h"
#include "render/writer.h"

enum { SAMPLE = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };

typedef struct {
    const cg_profile *profile;
    cg_pprof_tables tables;
    cg_gzip *gzip;
    cg_id *metrics, *attributes; /* in order */
    cg_id *ranks;                /* by master */
    cg_id *locations;            /* by copy */
    cg_id *callers;              /* by copy: its nearest caller outside its own location */
    bool *is_written;            /* by master, where the file states the cost of whole masters */
    cg_cost *listed;             /* by metric */
    cg_buffer out, sample, part;
} exporting;

static int compare_masters(const void *masters, cg_id first, cg_id second)
{
    const cg_master *a = (const cg_master *)masters + first,
                    *b = (const cg_master *)masters + second;
    int order = strcmp(a->name, b->name);
    return order ? order : cg_master_compare_position(a, b);
}

static cg_id *rank_masters(const cg_profile *profile)
{
    cg_id *order = cg_ids_in_order(profile->masters.count, compare_masters, profile->masters.items);
    cg_id *ranks = CG_NEW(cg_id, profile->masters.count);
    for (cg_id i = 0; i < profile->masters.count; i++)
        ranks[order[i]] = i;
    free(order);
    return ranks;
}

static int compare_copies(const void *context, cg_id first, cg_id second)
{
    const exporting *work = context;
    const cg_copy *a = &work->profile->copies.items[first],
                  *b = &work->profile->copies.items[second];
    cg_context x = cg_context_of(work->profile, a), y = cg_context_of(work->profile, b);
    int order = CG_COMPARE(work->ranks[a->master], work->ranks[b->master]);
    order = order ? order : CG_COMPARE(cg_pair(x.line, a->kind), cg_pair(y.line, b->kind));
    order = order ? order : cg_text_compare(x.file, y.file);
    return order ? order : cg_text_compare(x.description, y.description);
}

static int compare_attributes(const void *attributes, cg_id a, cg_id b)
{
    const cg_attribute *all = attributes;
    return strcmp(all[a].key, all[b].key);
}

static void add_labels(exporting *work, cg_id copy)
{
    const cg_profile *profile = work->profile;
    for (size_t i = 0; i < profile->attributes.count; i++) {
        const cg_attribute *attribute = &profile->attributes.items[work->attributes[i]];
        if (copy >= attribute->of_copy.count || attribute->of_copy.items[copy] == CG_NONE)
            continue;
        const char *text = cg_pool_text(&profile->texts, attribute->of_copy.items[copy]);
        cg_wire_add_number(&work->part, LABEL_KEY,
                           cg_pprof_string_index(&work->tables, attribute->key));
        cg_wire_add_number(&work->part, LABEL_TEXT, cg_pprof_string_index(&work->tables, text));
        cg_wire_move(&work->sample, SAMPLE_LABEL, &work->part);
    }
}

/* Returns a copy's self cost in the metric `id`. For CG_NONE, returns the cost that belongs to no
 * function. */
static cg_cost cost_of(const exporting *work, cg_id id, cg_id copy)
{
    const cg_metric *metric = &work->profile->metrics.items[id];
    if (copy == CG_NONE)
        return work->profile->filtered ? 0
                                       : metric->total - CG_MIN(work->listed[id], metric->total);
    cg_id master = work->profile->copies.items[copy].master;
    if (metric->master_self.values)
        return work->is_written[master] ? 0 : cg_column_value(&metric->master_self, master);
    return cg_column_value(&metric->self, copy);
}

static void add_sample(exporting *work, cg_id copy)
{
    bool has_cost = false;
    cg_buffer_truncate(&work->part, 0);
    for (size_t i = 0; i < work->profile->metrics.count; i++) {
        cg_id metric = work->metrics[i];
        cg_cost cost = cost_of(work, metric, copy);
        work->listed[metric] = cg_cost_saturating_add(work->listed[metric], cost);
        has_cost |= cost > 0;
        cg_wire_add_varint(&work->part,
                           cg_pprof_value(&work->profile->metrics.items[metric], cost));
    }
    if (!has_cost)
        return;
    cg_wire_move(&work->sample, SAMPLE_VALUES, &work->part);
    if (copy != CG_NONE) {
        for (cg_id frame = copy; frame != CG_NONE; frame = work->callers[frame])
            cg_wire_add_varint(&work->part, work->locations[frame]);
        cg_wire_move(&work->sample, SAMPLE_LOCATIONS, &work->part);
        add_labels(work, copy);
    }
    cg_wire_move(&work->out, SAMPLE, &work->sample);
}

/* Assigns a copy its pprof location. A location lies in one object file, so a function inlined from
 * another object gets its own. */
static void locate(exporting *work, cg_id id)
{
    const cg_copy *copies = work->profile->copies.items, *copy = &copies[id];
    const cg_master *masters = work->profile->masters.items;
    bool is_inlined = copy->kind == CG_EDGE_INLINE && copy->parent != CG_NONE &&
                      masters[copy->master].module == masters[copies[copy->parent].master].module;
    work->callers[id] = is_inlined ? work->callers[copy->parent] : copy->parent;
    work->locations[id] =
        cg_pprof_location_id(&work->tables, copy, is_inlined ? work->locations[copy->parent] : 0);
}

static void add_samples(exporting *work)
{
    const cg_profile *profile = work->profile;
    cg_links children = cg_links_of_copies(profile, CG_TO_CALLEES);
    cg_id_list pending = {0};
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (profile->copies.items[copy].parent == CG_NONE)
            CG_PUSH(pending, copy);
    }
    cg_ids_sort(pending.items, pending.count, compare_copies, work);
    while (pending.count) {
        cg_id copy = pending.items[--pending.count];
        locate(work, copy);
        add_sample(work, copy);
        work->is_written[profile->copies.items[copy].master] = true;
        cg_gzip_emit(work->gzip, &work->out);
        size_t first = pending.count;
        for (cg_id link = children.first[copy];
             cg_profile_is_tree(profile) && link < children.first[copy + 1]; link++)
            CG_PUSH(pending, children.target[link]);
        cg_ids_sort(pending.items + first, pending.count - first, compare_copies, work);
    }
    add_sample(work, CG_NONE);
    cg_gzip_emit(work->gzip, &work->out);
    free(pending.items);
    cg_links_free(&children);
}

static bool check_exportable(const cg_profile *profile, const cg_writing *writing)
{
    if (profile->traits.has_no_costs)
        return cg_fail_usage(writing->err, "pprof output needs costs, and this graph has none");
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const cg_metric *metric = &profile->metrics.items[i];
        if (cg_pprof_value(metric, metric->total) > INT64_MAX)
            return cg_fail(writing->err, NULL, 0,
                           "the total of %.80s exceeds pprof's limit of 2^63 - 1", metric->name);
    }
    if (!cg_profile_is_tree(profile))
        cg_warn(writing->notes,
                "this %s profile has no whole stacks, so the pprof output holds self costs alone; "
                "-T callgrind keeps the calls",
                profile->format);
    return true;
}

static bool write_pprof(const cg_writing *writing, FILE *out)
{
    const cg_profile *profile = writing->view->graph->profile;
    if (!check_exportable(profile, writing))
        return false;
    exporting work = {.profile = profile,
                      .gzip = cg_gzip_start(out),
                      .metrics = cg_pprof_order_metrics(profile, writing->view->graph->metric),
                      .attributes = cg_ids_in_order(profile->attributes.count, compare_attributes,
                                                    profile->attributes.items),
                      .ranks = rank_masters(profile),
                      .locations = CG_NEW(cg_id, profile->copies.count),
                      .callers = CG_NEW(cg_id, profile->copies.count),
                      .is_written = CG_NEW(bool, profile->masters.count),
                      .listed = CG_NEW(cg_cost, profile->metrics.count)};
    cg_pprof_tables_open(&work.tables, profile, &work.out);
    cg_pprof_add_types(&work.tables, work.metrics);
    add_samples(&work);
    cg_gzip_finish(work.gzip);
    cg_pprof_tables_free(&work.tables);
    void *arrays[] = {work.metrics,     work.attributes, work.ranks,  work.locations,
                      work.callers,     work.is_written, work.listed, work.out.data,
                      work.sample.data, work.part.data};
    cg_free_all(arrays, CG_COUNT(arrays));
    return true;
}

const cg_writer cg_pprof_writer = {.name = "pprof",
                                   .alias = "pb.gz",
                                   .description = "profile.proto, for pprof, Pyroscope and Parca",
                                   .needs_lines = true,
                                   .needs_labels = true,
                                   .needs_threads = true,
                                   .is_export = true,
                                   .is_binary = true,
                                   .write = write_pprof};
