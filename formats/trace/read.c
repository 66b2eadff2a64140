/* Chrome's trace events: the samples of V8 and Hermes, and the spans of clang, uftrace, PyTorch and
 * VizTracer. Samples, spans and asynchronous spans are different metrics, and are never added. */
#include "formats/trace/async.h"
#include "formats/trace/profiles.h"
#include "formats/trace/stack_samples.h"

enum { BILLIONTHS_PER_NS = CG_BILLION / 1000 };

static cg_cost in_microseconds(const cg_metric *metric, cg_cost ns)
{
    return metric->fractional ? ns * BILLIONTHS_PER_NS : ns / 1000 + (ns % 1000 >= 500);
}

/* Nanoseconds become the file's microseconds: with fractions if there are any, and room for them.
 */
static void convert_to_microseconds(cg_metric *metric)
{
    cg_cost *values = metric->self.values, unlisted = metric->total;
    for (size_t i = 0; i < metric->self.value_count; i++) {
        metric->fractional |=
            values[i] % 1000 && metric->total <= UINT64_MAX / BILLIONTHS_PER_NS / 16;
        unlisted -= values[i];
    }
    metric->total = metric->fractional ? unlisted * BILLIONTHS_PER_NS : unlisted / 1000;
    for (size_t i = 0; i < metric->self.value_count; i++) {
        values[i] = in_microseconds(metric, values[i]);
        metric->total += values[i];
    }
    cg_timed_cost *timed = metric->times.costs.items;
    for (size_t i = 0; i < metric->times.costs.count; i++)
        timed[i].cost = in_microseconds(metric, timed[i].cost);
}

static bool add_thread_spans(cg_trace_nesting *nesting)
{
    for (cg_id thread = 0; thread < nesting->file->threads.count; thread++) {
        cg_trace_label_thread(nesting->file, nesting->samples, thread);
        if (!cg_trace_add_spans(nesting, &nesting->file->threads.items[thread]))
            return false;
    }
    return true;
}

static bool add_span_metric(cg_trace_file *file, cg_samples *samples, const char *name,
                            bool (*add_spans)(cg_trace_nesting *))
{
    cg_profile *profile = samples->reading->profile;
    bool is_default = !profile->metrics.count;
    /* Beside samples, which have no calls, a column of calls would mostly read 0. */
    cg_trace_nesting nesting = {.file = file, .samples = samples, .counts_calls = is_default};
    nesting.metric = cg_profile_metric(profile, cg_span_of(name), cg_span_of("us"));
    cg_trace_nesting_start(&nesting);
    bool ok = add_spans(&nesting);
    cg_trace_nesting_free(&nesting);
    cg_metric *metric = &profile->metrics.items[nesting.metric];
    if (is_default && nesting.overlap_ns > metric->total / 20)
        cg_profile_caveat(profile, "Some spans overlap without nesting. The time that they share "
                                   "counts once, for the span that began later.");
    if (ok)
        convert_to_microseconds(metric);
    return ok;
}

/* The earliest time of a thread's span, or INT64_MAX if there are none. */
static int64_t first_span_ns(const cg_trace_file *file)
{
    int64_t first_ns = INT64_MAX;
    for (size_t i = 0; i < file->threads.count; i++) {
        const cg_trace_thread *thread = &file->threads.items[i];
        for (size_t k = 0; k < thread->spans.count; k++)
            first_ns = CG_MIN(first_ns, thread->spans.items[k].start_ns);
        for (size_t k = 0; k < thread->marks.count; k++)
            first_ns = CG_MIN(first_ns, thread->marks.items[k].time_ns);
    }
    return first_ns;
}

/* Asynchronous spans can be dated back to long before the recording, so they are the last resort.
 */
static int64_t origin_of(const cg_trace_file *file, int64_t first_ns)
{
    for (size_t i = 0; i < file->chunks.count; i++)
        first_ns = CG_MIN(first_ns, file->chunks.items[i].start_ns);
    for (size_t i = 0; i < file->stack_samples.count; i++)
        first_ns = CG_MIN(first_ns, file->stack_samples.items[i].time_ns);
    if (first_ns != INT64_MAX)
        return first_ns;
    for (size_t i = 0; i < file->async_marks.count; i++)
        first_ns = CG_MIN(first_ns, file->async_marks.items[i].time_ns);
    return first_ns;
}

static bool build(cg_trace_file *file, cg_samples *samples)
{
    cg_reading *reading = samples->reading;
    int64_t first_ns = first_span_ns(file);
    file->origin_ns = origin_of(file, first_ns);
    cg_trace_pair_async_marks(file);
    if (!cg_trace_add_profiles(file, samples) || !cg_trace_add_stack_samples(file, samples))
        return false;
    if (first_ns != INT64_MAX && !add_span_metric(file, samples, "duration", add_thread_spans))
        return false;
    if (file->async_spans.count &&
        !add_span_metric(file, samples, "async_duration", cg_trace_add_async_spans))
        return false;
    return reading->profile->metrics.count ||
           cg_fail(reading->err, reading->input->name, 0,
                   "this trace has neither JavaScript samples nor duration events (X, B and E)");
}

static bool read_trace(cg_reading *reading)
{
    cg_trace_file file = {0};
    cg_samples samples = {.reading = reading};
    bool ok = cg_trace_file_read(&file, reading) && build(&file, &samples);
    cg_samples_free(&samples);
    cg_trace_file_free(&file);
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
