#include "formats/trace/profiles.h"

#include "formats/cpuprofile/read.h"

typedef struct {
    const cg_id *chunks; /* in order of time */
    size_t count;
    const cg_trace_chunk *first;
    int64_t end_ns; /* the time of its last sample */
} chunk_list;

static int64_t add_delta(int64_t time_ns, int64_t delta_ns)
{
    return CG_MAX(CG_MIN(time_ns + delta_ns, INT64_MAX / 2), INT64_MIN / 2);
}

static int compare_chunks(const void *context, cg_id a, cg_id b)
{
    const cg_trace_chunk *chunks = context;
    int order = CG_COMPARE(chunks[a].profile, chunks[b].profile);
    order = order ? order : CG_COMPARE(chunks[b].opens, chunks[a].opens);
    return order ? order : CG_COMPARE(chunks[a].time_ns, chunks[b].time_ns);
}

/* Chrome leaves out a chunk's lines if none is known, and older versions write no columns. */
static void join_positions(cg_v8_file *joined, const cg_trace_file *file,
                           const cg_trace_chunk *chunk)
{
    for (size_t i = 0; i < chunk->end.samples - chunk->first.samples; i++) {
        size_t line = chunk->first.lines + i, column = chunk->first.columns + i;
        CG_PUSH(joined->positions,
                (cg_v8_position){line < chunk->end.lines ? file->lines.items[line] : 0,
                                 column < chunk->end.columns ? file->columns.items[column] : 0});
    }
}

static void join_chunk(cg_v8_file *joined, const cg_trace_file *file, const cg_trace_chunk *chunk,
                       int64_t *now_ns)
{
    for (size_t i = chunk->first.links; i < chunk->end.links; i++) {
        cg_v8_link link = file->v8.links.items[i];
        link.node = (cg_id)(link.node - chunk->first.nodes + joined->nodes.count);
        CG_PUSH(joined->links, link);
    }
    for (size_t i = chunk->first.nodes; i < chunk->end.nodes; i++) {
        cg_v8_node node = file->v8.nodes.items[i];
        CG_PUSH(joined->functions, file->v8.functions.items[node.function]);
        node.function = (cg_id)joined->functions.count - 1;
        CG_PUSH(joined->nodes, node);
    }
    for (size_t i = chunk->first.samples; i < chunk->end.samples; i++)
        CG_PUSH(joined->samples, file->v8.samples.items[i]);
    if (file->lines.count)
        join_positions(joined, file, chunk);
    for (size_t i = chunk->first.deltas; i < chunk->end.deltas; i++) {
        *now_ns = add_delta(*now_ns, file->deltas_ns.items[i]);
        CG_PUSH(joined->times_ns, *now_ns);
    }
}

static bool add_profile(cg_trace_file *file, cg_samples *samples, const chunk_list *profile)
{
    cg_v8_file joined = {.texts = file->v8.texts,
                         .samples_offset = profile->first->offset,
                         .has_deltas = true,
                         .may_lack_nodes = true};

    int64_t now_ns = CG_MIN(profile->first->start_ns - file->origin_ns, INT64_MAX / 2);
    for (size_t i = 0; i < profile->count; i++)
        join_chunk(&joined, file, &file->chunks.items[profile->chunks[i]], &now_ns);
    cg_trace_label_thread(file, samples, profile->first->thread);
    bool ok = !joined.nodes.count || cg_v8_add_profile(samples, &joined);
    void *own[] = {joined.nodes.items,    joined.links.items,     joined.samples.items,
                   joined.times_ns.items, joined.positions.items, joined.ticks.items,
                   joined.functions.items};
    cg_free_all(own, CG_COUNT(own));
    return ok;
}

/* Takes the chunks of one profile from the start of `order`. */
static chunk_list first_profile(const cg_trace_file *file, const cg_id *order, size_t count)
{
    const cg_trace_chunk *chunks = file->chunks.items, *first = &chunks[order[0]];
    chunk_list profile = {order, 0, first, first->start_ns};
    for (; profile.count < count && chunks[order[profile.count]].profile == first->profile;
         profile.count++) {
        const cg_trace_chunk *chunk = &chunks[order[profile.count]];
        for (size_t i = chunk->first.deltas; i < chunk->end.deltas; i++)
            profile.end_ns = add_delta(profile.end_ns, file->deltas_ns.items[i]);
    }
    return profile;
}

static int by_thread_then_preference(const void *context, cg_id a, cg_id b)
{
    const chunk_list *profiles = context;
    const cg_trace_chunk *x = profiles[a].first, *y = profiles[b].first;
    int order = CG_COMPARE(x->thread, y->thread);
    order = order ? order : CG_COMPARE(x->source, y->source);
    return order ? order : CG_COMPARE(x->start_ns, y->start_ns);
}

/* console.profile() and the self-profiling API start a second profile of a thread that is already
 * being profiled. Like DevTools, we prefer the recording's own. */
static bool add_each_moment_once(cg_trace_file *file, cg_samples *samples,
                                 const chunk_list *profiles, size_t count)
{
    cg_id *order = cg_ids_in_order(count, by_thread_then_preference, profiles);
    cg_id thread = CG_NONE;
    int64_t covered_from_ns = 0, covered_until_ns = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const chunk_list *profile = &profiles[order[i]];
        int64_t start_ns = profile->first->start_ns;
        bool is_first = profile->first->thread != thread || covered_from_ns == covered_until_ns;
        if (!is_first && start_ns < covered_until_ns && profile->end_ns > covered_from_ns)
            continue;
        thread = profile->first->thread;
        covered_from_ns = is_first ? start_ns : CG_MIN(covered_from_ns, start_ns);
        covered_until_ns = is_first ? profile->end_ns : CG_MAX(covered_until_ns, profile->end_ns);
        ok = add_profile(file, samples, profile);
    }
    free(order);
    return ok;
}

bool cg_trace_add_profiles(cg_trace_file *file, cg_samples *samples)
{
    size_t count = file->chunks.count;
    cg_id *order = cg_ids_in_order(count, compare_chunks, file->chunks.items);
    CG_ARRAY(chunk_list) profiles = {0};
    for (size_t done = 0; done < count; done += profiles.items[profiles.count - 1].count)
        CG_PUSH(profiles, first_profile(file, order + done, count - done));
    bool ok = add_each_moment_once(file, samples, profiles.items, profiles.count);
    free(profiles.items);
    free(order);
    return ok;
}
