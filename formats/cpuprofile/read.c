/* formats/cpuprofile/read.c: V8's call tree and samples, as a tree of calling contexts. */
#include <inttypes.h>

#include "formats/cpuprofile/read.h"
#include "formats/input/id_table.h"
#include "formats/source_map/origins.h"

enum { SAMPLES, TIME, METRICS };

typedef struct {
    cg_id place; /* of its node */
    uint64_t ns;
    cg_cost duration_us;
} timed_sample;

typedef struct {
    cg_reading *reading;
    cg_samples *samples;
    cg_v8_file *file;
    cg_id_table places;     /* of nodes, by id */
    cg_id *masters;         /* by function */
    size_t climbed;         /* how many times a node's parent was asked for */
    cg_id *place_of_sample; /* NULL unless the samples have lines */
    cg_origins origins;
    bool lacks_nodes;
    cg_id metric_count;
    cg_column costs[METRICS];   /* by node */
    cg_column earlier[METRICS]; /* by node: the costs before the samples at hand */
    /* These are filled only if the command needs times. */
    CG_ARRAY(timed_sample) timed; /* in order of time */
    cg_id *first_tick;            /* by node; CG_NONE unless its cost is shared among lines */
    cg_id *copy_of_tick;
} v8;

static bool index_nodes(v8 *reader)
{
    cg_v8_file *file = reader->file;
    reader->places = cg_id_table_new(file->nodes.count);
    if (file->is_nested && !file->samples.count)
        return true; /* nothing refers to the ids, and there may be none */
    for (cg_id place = 0; place < file->nodes.count; place++) {
        const cg_v8_node *node = &file->nodes.items[place];
        if (!cg_id_table_put(&reader->places, node->id, place))
            return cg_reading_fail_at_byte(reader->reading, node->offset,
                                           "expected a new node id, found %" PRIu64 " again",
                                           node->id);
    }
    return true;
}

static bool link_nodes(v8 *reader)
{
    cg_v8_node *nodes = reader->file->nodes.items;
    for (size_t i = 0; i < reader->file->links.count; i++) {
        cg_v8_link link = reader->file->links.items[i];
        cg_id other = cg_id_table_get(&reader->places, link.id);
        if (other == CG_NONE && link.is_parent && !link.id)
            continue; /* some writers give the root the parent 0 */
        if (other == CG_NONE && reader->file->may_lack_nodes) {
            reader->lacks_nodes = true;
            continue;
        }
        if (other == CG_NONE)
            return cg_reading_fail_at_byte(reader->reading, nodes[link.node].offset,
                                           "expected the id of a node as a %s, found %" PRIu64,
                                           link.is_parent ? "parent" : "child", link.id);
        cg_v8_node *child = &nodes[link.is_parent ? link.node : other];
        cg_id parent = link.is_parent ? other : link.node;
        if (child->parent != CG_NONE && child->parent != parent)
            return cg_reading_fail_at_byte(reader->reading, nodes[link.node].offset,
                                           "expected a tree, found two parents of node %" PRIu64,
                                           child->id);
        child->parent = parent;
    }
    return true;
}

/* A trace says at which line and column each sample was taken. For each such position, a node gets
 * a sibling whose only tick is there, and the samples move to that sibling. */
static void split_nodes_by_position(v8 *reader)
{
    cg_v8_file *file = reader->file;
    size_t first_new = file->nodes.count;
    cg_numbering positions = {0}, siblings = {0};
    reader->place_of_sample = cg_ids_new(file->samples.count);
    for (size_t i = 0; i < file->samples.count; i++) {
        cg_id place = cg_id_table_get(&reader->places, file->samples.items[i]);
        cg_v8_position at = file->positions.items[i];
        if (place != CG_NONE && at.line) {
            cg_v8_node node = file->nodes.items[place];
            cg_id position = cg_numbering_add(&positions, cg_pair(at.line, at.column));
            place = (cg_id)first_new + cg_numbering_add(&siblings, cg_pair(place, position));
            if (place == file->nodes.count) {
                CG_PUSH(file->nodes, node);
                CG_PUSH(file->ticks, (cg_v8_ticks){place, at.line, at.column, 1});
            }
        }
        reader->place_of_sample[i] = place;
    }
    cg_numbering_free(&positions);
    cg_numbering_free(&siblings);
}

static cg_id master_of(v8 *reader, const cg_v8_node *node)
{
    cg_id *master = &reader->masters[node->function];
    if (*master == CG_NONE)
        *master =
            cg_origins_master(&reader->origins, &reader->file->functions.items[node->function]);
    return *master;
}

static bool is_root(const v8 *reader, const cg_v8_node *node)
{
    return node->parent == CG_NONE &&
           cg_span_is(cg_pool_span(&reader->file->texts,
                                   reader->file->functions.items[node->function].name),
                      "(root)");
}

static int64_t parent_row(const cg_v8_node *node)
{
    return node->parent == CG_NONE ? -1 : (int64_t)node->parent;
}

/* In a tree, each node is asked for its parent at most once. */
static bool find_parent(void *context, int64_t row, int64_t *parent)
{
    v8 *reader = context;
    const cg_v8_node *node = &reader->file->nodes.items[row];
    *parent = parent_row(node);
    return reader->climbed++ < reader->file->nodes.count ||
           cg_reading_fail_at_byte(reader->reading, node->offset,
                                   "expected a tree, found a cycle through node %" PRIu64,
                                   node->id);
}

/* Returns the copy of a node other than the root, or CG_NONE on failure. */
static cg_id place_node(v8 *reader, cg_id caller, const cg_v8_node *node, cg_id line)
{
    return cg_samples_place(reader->samples, caller,
                            (cg_frame){.master = master_of(reader, node), .line = line});
}

static bool place_row(void *context, int64_t row, cg_id *copy)
{
    v8 *reader = context;
    const cg_v8_node *node = &reader->file->nodes.items[row];
    return is_root(reader, node) || (*copy = place_node(reader, *copy, node, 0)) != CG_NONE;
}

/* V8 counts a node's hits by line, but does not say which sample was on which line. So the node's
 * cost is shared among its lines in proportion to their ticks. Rounding must not depend on how the
 * run is divided by -time. So we share the node's running total from before and from after the
 * samples at hand, and each line gets the difference. */
typedef struct {
    cg_cost before, after; /* the parts of those two totals that no line has taken yet */
    uint64_t ticks;        /* of the lines that are left */
} line_sharing;

static line_sharing start_sharing(const v8 *reader, cg_id metric, cg_id place, cg_cost cost,
                                  uint64_t ticks)
{
    cg_cost before = cg_column_value(&reader->earlier[metric], place);
    return (line_sharing){before, cg_cost_saturating_add(before, cost), ticks};
}

static cg_cost take_share(line_sharing *left, uint64_t ticks)
{
    ticks = CG_MIN(ticks, left->ticks);
    if (!ticks)
        return 0;
    cg_cost before = cg_cost_share(left->before, ticks, left->ticks);
    cg_cost after = cg_cost_share(left->after, ticks, left->ticks);
    *left = (line_sharing){left->before - before, left->after - after, left->ticks - ticks};
    return after - before;
}

/* Returns the sum of a node's ticks, and moves *at past them. */
static uint64_t count_ticks(const cg_v8_file *file, cg_id place, size_t *at)
{
    uint64_t ticks = 0;
    for (; *at < file->ticks.count && file->ticks.items[*at].node == place; ++*at)
        ticks = cg_cost_saturating_add(ticks, file->ticks.items[*at].count);
    return ticks;
}

static bool charge_lines(v8 *reader, size_t first, size_t end, uint64_t all)
{
    cg_reading *reading = reader->reading;
    const cg_v8_ticks *ticks = reader->file->ticks.items;
    cg_id place = ticks[first].node, parent;
    const cg_v8_node *node = &reader->file->nodes.items[place];
    if (!cg_samples_find_row(reader->samples, parent_row(node), &parent))
        return false;
    line_sharing left[METRICS];
    for (cg_id metric = 0; metric < METRICS; metric++)
        left[metric] = start_sharing(reader, metric, place,
                                     cg_column_value(&reader->costs[metric], place), all);
    for (size_t i = first; i < end; i++) {
        cg_id line =
            cg_origins_line(&reader->origins, &reader->file->functions.items[node->function],
                            master_of(reader, node), ticks[i].line, ticks[i].column);
        cg_id copy = place_node(reader, parent, node, line);
        if (copy == CG_NONE)
            return false;
        for (cg_id metric = 0; metric < reader->metric_count; metric++) {
            if (!cg_reading_charge(reading, metric, copy,
                                   take_share(&left[metric], ticks[i].count)))
                return false;
        }
        if (reader->timed.count) {
            reader->first_tick[place] = (cg_id)first;
            reader->copy_of_tick[i] = copy;
        }
    }
    if (!reading->profile->line_caveat && !reader->place_of_sample)
        reading->profile->line_caveat =
            "By line: V8 counts lines apart from samples: a function's cost is "
            "shared among its lines by those counts, over the whole run.";
    return true;
}

static bool charge_node(v8 *reader, cg_id place)
{
    cg_id copy;
    bool ok = cg_samples_find_row(reader->samples, place, &copy);
    for (cg_id metric = 0; ok && metric < reader->metric_count; metric++)
        ok = cg_reading_charge(reader->reading, metric, copy,
                               cg_column_value(&reader->costs[metric], place));
    return ok;
}

static bool charge_nodes(v8 *reader)
{
    const cg_v8_file *file = reader->file;
    size_t end = 0;
    for (cg_id place = 0; place < file->nodes.count; place++) {
        size_t start = end;
        uint64_t ticks = count_ticks(file, place, &end);
        if (!cg_column_value(&reader->costs[SAMPLES], place))
            continue;
        if (ticks && !is_root(reader, &file->nodes.items[place])
                ? !charge_lines(reader, start, end, ticks)
                : !charge_node(reader, place))
            return false;
    }
    return true;
}

static void record_time_by_line(v8 *reader, cg_id metric, cg_id place, cg_cost cost)
{
    cg_times *times = &reader->reading->profile->metrics.items[metric].times;
    size_t end = reader->first_tick[place];
    line_sharing left =
        start_sharing(reader, metric, place, cost, count_ticks(reader->file, place, &end));
    for (size_t i = reader->first_tick[place]; i < end && left.after > left.before; i++)
        cg_samples_record_time(reader->samples, times, reader->copy_of_tick[i],
                               take_share(&left, reader->file->ticks.items[i].count));
    cg_column_add(&reader->earlier[metric], place, cost);
}

/* The nodes have been charged, so this adds no copy. */
static bool record_time(v8 *reader, const timed_sample *sample)
{
    cg_metric *metrics = reader->reading->profile->metrics.items;
    const cg_cost costs[METRICS] = {[SAMPLES] = 1, [TIME] = sample->duration_us};
    bool has_lines = reader->first_tick[sample->place] != CG_NONE;
    cg_id copy = CG_NONE;
    if (!has_lines && !cg_samples_find_row(reader->samples, sample->place, &copy))
        return false;
    cg_samples_time(reader->samples, sample->ns);
    for (cg_id metric = 0; metric < METRICS; metric++) {
        if (has_lines)
            record_time_by_line(reader, metric, sample->place, costs[metric]);
        else
            cg_samples_record_time(reader->samples, &metrics[metric].times, copy, costs[metric]);
    }
    return true;
}

static void count_hits(v8 *reader)
{
    for (cg_id place = 0; place < reader->file->nodes.count; place++)
        cg_column_add(&reader->costs[SAMPLES], place, reader->file->nodes.items[place].hits);
}

/* A time of the header in nanoseconds; 0 if the file does not say. */
static int64_t header_ns(const cg_v8_file *file, cg_decimal time)
{
    int64_t ns;
    return !time.negative && cg_v8_nanoseconds(time, file->is_nested ? CG_BILLION : 1000, &ns) ? ns
                                                                                               : 0;
}

/* When the profile ended, on the clock of its samples; the earliest time if it does not say. */
static int64_t end_ns(const cg_v8_file *file)
{
    if (file->times_ns.count > file->samples.count)
        return file->times_ns.items[file->samples.count];
    if (!header_ns(file, file->end) || file->start.negative)
        return INT64_MIN / 2;
    return header_ns(file, file->end) - (file->has_deltas ? header_ns(file, file->start) : 0);
}

static int by_time(const void *context, cg_id a, cg_id b)
{
    const int64_t *times_ns = context;
    return CG_COMPARE(times_ns[a], times_ns[b]);
}

static bool add_time_metric(v8 *reader)
{
    const cg_v8_file *file = reader->file;
    cg_profile *profile = reader->reading->profile;
    /* Some writers add a time stamp for the end of the last sample. */
    if (file->times_ns.count == file->samples.count ||
        (!file->has_deltas && file->times_ns.count == file->samples.count + 1)) {
        cg_profile_metric(profile, cg_span_of("time"), cg_span_of("us"));
        profile->metrics.items[TIME].samples = SAMPLES;
        return true;
    }
    if (file->times_ns.count) {
        cg_reading_warn(reader->reading, 0, "%zu samples have %zu times, so time is left out",
                        file->samples.count, file->times_ns.count);
    }
    return false;
}

static bool count_cost(v8 *reader, cg_id metric, cg_id place, cg_cost cost)
{
    const cg_samples *samples = reader->samples;
    if (place != CG_NONE && samples->period.from_ns < reader->reading->options->from_ns)
        cg_column_add(&reader->earlier[metric], place, cost);
    if (samples->is_out_of_time || place == CG_NONE)
        return cg_reading_charge(reader->reading, metric, CG_NONE, cost);
    return cg_reading_add(reader->reading, &reader->costs[metric], place, cost);
}

static bool count_sample(v8 *reader, size_t sample, cg_cost duration_us)
{
    const cg_v8_file *file = reader->file;
    cg_id place = reader->place_of_sample
                      ? reader->place_of_sample[sample]
                      : cg_id_table_get(&reader->places, file->samples.items[sample]);
    reader->lacks_nodes |= place == CG_NONE;
    if (place == CG_NONE && !file->may_lack_nodes)
        return cg_reading_fail_at_byte(reader->reading, file->samples_offset,
                                       "expected the id of a node in samples[%zu], found %" PRIu64,
                                       sample, file->samples.items[sample]);
    if (reader->reading->options->want_times && reader->metric_count > TIME && place != CG_NONE &&
        !reader->samples->is_out_of_time)
        CG_PUSH(reader->timed, (timed_sample){place, reader->samples->period.from_ns, duration_us});
    return count_cost(reader, SAMPLES, place, 1) &&
           (reader->metric_count <= TIME || count_cost(reader, TIME, place, duration_us));
}

/* Samples can be out of order. Each lasts until the next in time, as in DevTools. */
static bool count_timed_samples(v8 *reader)
{
    const cg_v8_file *file = reader->file;
    const int64_t *times_ns = file->times_ns.items;
    size_t count = file->samples.count;
    cg_id *order = cg_ids_in_order(count, by_time, times_ns);
    int64_t origin_ns = file->has_deltas ? 0 : header_ns(file, file->start);
    if (!file->has_deltas && !origin_ns)
        origin_ns = times_ns[order[0]];
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        int64_t now_ns = times_ns[order[i]];
        int64_t next_ns = i + 1 < count ? times_ns[order[i + 1]] : CG_MAX(now_ns, end_ns(file));
        cg_samples_time(reader->samples, now_ns > origin_ns ? (uint64_t)(now_ns - origin_ns) : 0);
        ok = count_sample(reader, order[i], (cg_cost)(next_ns / 1000 - now_ns / 1000));
    }
    free(order);
    return ok;
}

static bool count_samples(v8 *reader)
{
    if (reader->file->samples.count && add_time_metric(reader)) {
        reader->metric_count = METRICS;
        return count_timed_samples(reader);
    }
    for (size_t i = 0; i < reader->file->samples.count; i++) {
        if (!count_sample(reader, i, 0))
            return false;
    }
    return true;
}

static void note_idle_time(cg_reading *reading)
{
    const cg_profile *profile = reading->profile;
    const cg_metric *samples = &profile->metrics.items[SAMPLES];
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        if (copy->parent == CG_NONE && cg_column_value(&samples->self, id) > samples->total / 2 &&
            strcmp(profile->masters.items[copy->master].name, "(idle)") == 0)
            cg_note(reading->notes,
                    "most samples are (idle): the program was waiting, and percentages are shares "
                    "of the whole run; -ignore '(is \"(idle)\")' hides that node");
    }
}

/* V8 itself counted lines from 1 in the nested layout, and so gave the root line 0. */
static void correct_nested_lines(v8 *reader)
{
    cg_v8_file *file = reader->file;
    cg_v8_function *functions = file->functions.items;
    const cg_v8_node *first = &file->nodes.items[0];
    if (!file->is_nested || !is_root(reader, first) || functions[first->function].line != 1)
        return;
    for (size_t i = 0; i < file->functions.count; i++)
        functions[i].line -= functions[i].line > 0;
}

static bool build_tree(v8 *reader)
{
    const cg_v8_file *file = reader->file;
    correct_nested_lines(reader);
    if (file->positions.count)
        split_nodes_by_position(reader);
    reader->masters = cg_ids_new(file->functions.count);
    reader->origins = cg_origins_find(reader->reading, &file->texts, file->functions.items,
                                      file->functions.count);
    cg_samples_use_table(reader->samples, (cg_stack_table){reader, find_parent, place_row});
    /* hitCount disagrees with the samples, so it serves only where they were not recorded. */
    if (!file->samples.count)
        count_hits(reader);
    if (!count_samples(reader))
        return false;
    if (reader->timed.count) {
        reader->first_tick = cg_ids_new(file->nodes.count);
        reader->copy_of_tick = cg_ids_new(file->ticks.count);
    }
    bool ok = charge_nodes(reader);
    for (size_t i = 0; ok && i < reader->timed.count; i++)
        ok = record_time(reader, &reader->timed.items[i]);
    return ok;
}

bool cg_v8_add_profile(cg_samples *samples, cg_v8_file *file)
{
    cg_reading *reading = samples->reading;
    v8 reader = {reading, samples, .file = file, .metric_count = 1};
    cg_profile_metric(reading->profile, cg_span_of("samples"), cg_span_of("count"));
    reading->profile->metrics.items[SAMPLES].samples = SAMPLES;
    bool ok = index_nodes(&reader) && link_nodes(&reader) && build_tree(&reader);
    if (ok && reader.lacks_nodes)
        cg_reading_warn_cut(reading, 0,
                            "a part of a JavaScript profile is missing from the trace, so some "
                            "stacks are incomplete");
    cg_id_table_free(&reader.places);
    for (size_t metric = 0; metric < METRICS; metric++) {
        cg_column_free(&reader.costs[metric]);
        cg_column_free(&reader.earlier[metric]);
    }
    void *arrays[] = {reader.masters,     reader.place_of_sample, reader.origins.scripts,
                      reader.timed.items, reader.first_tick,      reader.copy_of_tick};
    cg_free_all(arrays, CG_COUNT(arrays));
    return ok;
}

static bool read_cpuprofile(cg_reading *reading)
{
    cg_v8_file file = {0};
    cg_samples samples = {.reading = reading};
    bool ok = cg_v8_file_read(&file, reading) && cg_v8_add_profile(&samples, &file);
    if (ok)
        note_idle_time(reading);
    cg_samples_free(&samples);
    cg_v8_file_free(&file);
    return ok;
}

/* startTime usually follows the nodes, far beyond the head; so might the nodes follow samples. */
static bool sniff_cpuprofile(cg_span head)
{
    if (cg_json_has_member(head, "head"))
        return cg_span_find(head, "\"functionName\"") && !cg_span_find(head, "\"selfSize\"");
    if (cg_json_has_member(head, "nodes"))
        return cg_span_find(head, "\"callFrame\"") || cg_json_has_member(head, "startTime");
    if (cg_json_has_member(head, "profile"))
        return cg_span_find(head, "\"callFrame\"") && !cg_span_find(head, "\"selfSize\"");
    return cg_json_has_member(head, "timeDeltas") ||
           (cg_json_has_member(head, "startTime") && cg_json_has_member(head, "samples"));
}

const cg_format cg_cpuprofile_format = {.name = "cpuprofile",
                                        .description = "V8: node --cpu-prof, Chrome, Deno",
                                        .family = CG_FAMILY_STACKS,
                                        .sniff = sniff_cpuprofile,
                                        .read = read_cpuprofile};
