/* Chrome's trace events: DevTools' V8 profiles, and the spans of clang, uftrace and VizTracer. The
 * two are different metrics, and are never added. */
#include "formats/cpuprofile/read.h"
#include "formats/trace/spans.h"

typedef struct {
    cg_trace_file file;
    cg_samples samples;
    int64_t origin_ns;
} trace;

static void label_thread(trace *reader, const cg_trace_thread *thread)
{
    cg_trace_file *file = &reader->file;
    cg_id known = cg_numbering_find(&file->process_ids, thread->pid);
    cg_id process = known < file->process_names.count ? file->process_names.items[known] : CG_NONE;
    const cg_pool *texts = &file->texts;
    cg_task task = {
        cg_name_or_number(cg_pool_span(texts, thread->name), cg_pool_span(texts, thread->tid)),
        cg_name_or_number(cg_pool_span(texts, process), cg_pool_span(texts, thread->pid))};
    cg_samples_task(&reader->samples, task);
}

static int compare_chunks(const void *context, cg_id a, cg_id b)
{
    const cg_trace_chunk *chunks = context;
    int order = CG_COMPARE(chunks[a].profile, chunks[b].profile);
    order = order ? order : CG_COMPARE(chunks[b].opens, chunks[a].opens);
    return order ? order : CG_COMPARE(chunks[a].time_ns, chunks[b].time_ns);
}

static void join_chunk(cg_v8_file *joined, const cg_trace_file *file, const cg_trace_chunk *chunk,
                       int64_t *now_ns)
{
    for (size_t i = chunk->first.links; i < chunk->end.links; i++) {
        cg_v8_link link = file->v8.links.items[i];
        link.node = (cg_id)(link.node - chunk->first.nodes + joined->nodes.count);
        CG_PUSH(joined->links, link);
    }
    for (size_t i = chunk->first.nodes; i < chunk->end.nodes; i++)
        CG_PUSH(joined->nodes, file->v8.nodes.items[i]);
    for (size_t i = chunk->first.samples; i < chunk->end.samples; i++)
        CG_PUSH(joined->samples, file->v8.samples.items[i]);
    for (size_t i = chunk->first.deltas; i < chunk->end.deltas; i++) {
        *now_ns = CG_MAX(CG_MIN(*now_ns + file->deltas_ns.items[i], INT64_MAX / 2), INT64_MIN / 2);
        CG_PUSH(joined->times_ns, *now_ns);
    }
}

static bool add_profile(trace *reader, const cg_id *chunks, size_t count)
{
    const cg_trace_file *file = &reader->file;
    const cg_trace_chunk *first = &file->chunks.items[chunks[0]];
    cg_v8_file joined = {
        .texts = file->v8.texts, .samples_offset = first->offset, .has_deltas = true};
    joined.functions = file->v8.functions;
    int64_t now_ns = CG_MIN(first->start_ns - reader->origin_ns, INT64_MAX / 2);
    for (size_t i = 0; i < count; i++)
        join_chunk(&joined, file, &file->chunks.items[chunks[i]], &now_ns);
    label_thread(reader, &file->threads.items[first->thread]);
    bool ok = !joined.nodes.count || cg_v8_add_profile(&reader->samples, &joined);
    void *own[] = {joined.nodes.items, joined.links.items, joined.samples.items,
                   joined.times_ns.items};
    cg_free_all(own, CG_COUNT(own));
    return ok;
}

static bool add_profiles(trace *reader)
{
    const cg_trace_chunk *chunks = reader->file.chunks.items;
    size_t count = reader->file.chunks.count;
    cg_id *order = cg_ids_in_order(count, compare_chunks, chunks);
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        while (end < count && chunks[order[end]].profile == chunks[order[start]].profile)
            end++;
        ok = add_profile(reader, order + start, end - start);
    }
    free(order);
    return ok;
}

/* Nanoseconds become the file's microseconds: with fractions if there are any, and room for them.
 */
static void convert_to_microseconds(cg_metric *metric)
{
    const cg_cost billionths = CG_BILLION / 1000;
    cg_cost *values = metric->self.values, unlisted = metric->total;
    for (size_t i = 0; i < metric->self.value_count; i++) {
        metric->fractional |= values[i] % 1000 && metric->total <= UINT64_MAX / billionths / 16;
        unlisted -= values[i];
    }
    metric->total = metric->fractional ? unlisted * billionths : unlisted / 1000;
    for (size_t i = 0; i < metric->self.value_count; i++) {
        values[i] = metric->fractional ? values[i] * billionths
                                       : values[i] / 1000 + (values[i] % 1000 >= 500);
        metric->total += values[i];
    }
}

static bool add_spans(trace *reader)
{
    cg_profile *profile = reader->samples.reading->profile;
    /* Beside samples, which have no calls, a column of calls would mostly read 0. */
    cg_trace_nesting nesting = {.file = &reader->file,
                                .samples = &reader->samples,
                                .counts_calls = !profile->metrics.count,
                                .origin_ns = reader->origin_ns};
    nesting.metric = cg_profile_metric(profile, cg_span_of("duration"), cg_span_of("us"));
    cg_trace_nesting_start(&nesting);
    bool ok = true;
    for (size_t i = 0; ok && i < reader->file.threads.count; i++) {
        label_thread(reader, &reader->file.threads.items[i]);
        ok = cg_trace_add_spans(&nesting, &reader->file.threads.items[i]);
    }
    cg_trace_nesting_free(&nesting);
    if (ok)
        convert_to_microseconds(&profile->metrics.items[nesting.metric]);
    return ok;
}

/* Returns whether there are spans. */
static bool find_origin(trace *reader)
{
    const cg_trace_file *file = &reader->file;
    int64_t first_ns = INT64_MAX;
    for (size_t i = 0; i < file->threads.count; i++) {
        const cg_trace_thread *thread = &file->threads.items[i];
        for (size_t k = 0; k < thread->spans.count; k++)
            first_ns = CG_MIN(first_ns, thread->spans.items[k].start_ns);
        for (size_t k = 0; k < thread->marks.count; k++)
            first_ns = CG_MIN(first_ns, thread->marks.items[k].time_ns);
    }
    reader->origin_ns = first_ns;
    for (size_t i = 0; i < file->chunks.count; i++)
        reader->origin_ns = CG_MIN(reader->origin_ns, file->chunks.items[i].start_ns);
    return first_ns != INT64_MAX;
}

static bool build(trace *reader, cg_reading *reading)
{
    bool has_spans = find_origin(reader);
    if (!add_profiles(reader) || (has_spans && !add_spans(reader)))
        return false;
    return reading->profile->metrics.count ||
           cg_fail(reading->err, reading->input->name, 0,
                   "this trace has neither JavaScript samples nor duration events (X, B and E)");
}

static bool read_trace(cg_reading *reading)
{
    trace reader = {.samples.reading = reading};
    bool ok = cg_trace_file_read(&reader.file, reading) && build(&reader, reading);
    cg_samples_free(&reader.samples);
    cg_trace_file_free(&reader.file);
    return ok;
}

/* DevTools puts a `metadata` first, which can fill the head. */
static bool sniff(cg_span head)
{
    cg_span list = cg_span_trim(head);
    if (cg_span_take(&list, "["))
        return cg_span_starts(cg_span_trim(list), "{") && cg_span_find(list, "\"ph\"");
    return cg_json_has_member(head, "traceEvents") ||
           (cg_json_has_member(head, "metadata") && cg_span_find(head, "\"DevTools\""));
}

const cg_format cg_trace_format = {
    .name = "trace",
    .description = "trace events: DevTools, clang -ftime-trace, uftrace, VizTracer",
    .family = CG_FAMILY_STACKS,
    .is_log = true,
    .sniff = sniff,
    .read = read_trace,
};
