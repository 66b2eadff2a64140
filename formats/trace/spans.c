#include "formats/trace/spans.h"

void cg_trace_nesting_start(cg_trace_nesting *nesting)
{
    size_t texts = nesting->file->texts.strings.count;
    nesting->namer.reading = nesting->samples->reading;
    /* Index 0 is for spans without a name, so the others are shifted by one. */
    nesting->masters = cg_ids_new(texts + 1);
    nesting->open_counts = CG_NEW(cg_id, texts + 1);
}

void cg_trace_nesting_free(cg_trace_nesting *nesting)
{
    cg_frame_namer_free(&nesting->namer);
    free(nesting->masters);
    free(nesting->open_counts);
}

static int earliest_mark_first(const void *context, cg_id a, cg_id b)
{
    const cg_trace_mark *marks = context;
    return CG_COMPARE(marks[a].time_ns, marks[b].time_ns);
}

static cg_id close_mark(cg_trace_nesting *nesting, cg_trace_thread *thread, cg_id mark, int64_t ns)
{
    const cg_trace_mark *open = &thread->marks.items[mark];
    CG_PUSH(thread->spans, (cg_trace_span){open->time_ns, ns, open->name, open->detail - 1U});
    nesting->open_counts[open->name + 1]--;
    return open->name;
}

/* An E closes the innermost open span; with a name, the innermost of that name and all inside it.
 */
static void pair_marks(cg_trace_nesting *nesting, cg_trace_thread *thread)
{
    const cg_trace_mark *marks = thread->marks.items;
    cg_id *order = cg_ids_in_order(thread->marks.count, earliest_mark_first, marks);
    int64_t last_ns = INT64_MIN;
    for (size_t i = 0; i < thread->spans.count; i++)
        last_ns = CG_MAX(last_ns, thread->spans.items[i].end_ns);
    cg_id_list open = {0};
    for (size_t i = 0; i < thread->marks.count; i++) {
        const cg_trace_mark *mark = &marks[order[i]];
        last_ns = CG_MAX(last_ns, mark->time_ns);
        if (mark->opens) {
            CG_PUSH(open, order[i]);
            nesting->open_counts[mark->name + 1]++;
            continue;
        }
        bool closes = mark->name == CG_NONE || nesting->open_counts[mark->name + 1];
        while (closes && open.count)
            closes = close_mark(nesting, thread, open.items[--open.count], mark->time_ns) !=
                         mark->name &&
                     mark->name != CG_NONE;
    }
    while (open.count)
        close_mark(nesting, thread, open.items[--open.count], last_ns);
    free(open.items);
    free(order);
    free(thread->marks.items);
    memset(&thread->marks, 0, sizeof thread->marks);
}

/* A writer emits a span when it ends, so of two equal ones the later holds the earlier. */
static int outermost_first(const void *context, cg_id a, cg_id b)
{
    const cg_trace_span *spans = context;
    if (spans[a].start_ns != spans[b].start_ns)
        return CG_COMPARE(spans[a].start_ns, spans[b].start_ns);
    return spans[a].end_ns != spans[b].end_ns ? CG_COMPARE(spans[b].end_ns, spans[a].end_ns)
                                              : CG_COMPARE(b, a);
}

/* Produces the order of outermost_first in linear time, provided that the spans are sorted by their
 * ends and nest properly. Each span is moved in front of the spans that it contains. The caller
 * frees the array. */
static cg_id *put_parents_first(const cg_trace_span *spans, size_t count)
{
    cg_id *first_descendant = CG_NEW(cg_id, count), *order = CG_NEW(cg_id, count);
    for (cg_id id = 0; id < count; id++) {
        cg_id first = id;
        while (first && outermost_first(spans, id, first - 1) < 0)
            first = first_descendant[first - 1];
        first_descendant[id] = first;
    }
    cg_id_list parents = {0};
    for (cg_id id = (cg_id)count; id-- > 0;) {
        while (parents.count && first_descendant[parents.items[parents.count - 1]] > id)
            parents.count--;
        order[first_descendant[id] + parents.count] = id;
        CG_PUSH(parents, id);
    }
    free(parents.items);
    free(first_descendant);
    return order;
}

/* VizTracer writes "f (file.py:12)", with the function's first line. */
static cg_id master_of(cg_trace_nesting *nesting, cg_id name)
{
    cg_id *master = &nesting->masters[name + 1];
    if (*master != CG_NONE)
        return *master;
    cg_function function = {.name = cg_pool_span(&nesting->file->texts, name)};
    cg_span bare, place;
    if (!nesting->namer.reading->options->raw_names &&
        cg_frame_cut_parentheses(function.name, &bare, &place) && bare.length &&
        cg_frame_take_number(&place, ":", &function.line)) {
        function.name = bare;
        function.file = place;
        function.variant = function.line;
    }
    function.library =
        cg_span_starts(function.name, "builtins.") || cg_span_starts(function.name, "linux:");
    *master = cg_frame_of_symbol(&nesting->namer, function).master;
    return *master;
}

/* Charges the time from *now_ns to the current stack. */
static bool advance(cg_trace_nesting *nesting, int64_t *now_ns, int64_t until_ns)
{
    cg_samples *samples = nesting->samples;
    uint64_t from = (uint64_t)(*now_ns - nesting->file->origin_ns);
    uint64_t until = (uint64_t)(until_ns - nesting->file->origin_ns);
    *now_ns = until_ns;
    if (!samples->depth || from >= until)
        return true;
    cg_samples_period(samples, from, until);
    return cg_samples_charge(samples, nesting->metric, until - from);
}

static bool is_marker(const cg_trace_nesting *nesting, cg_id name)
{
    return nesting->masters[name + 1] == CG_NONE && !nesting->namer.reading->options->raw_names &&
           cg_frame_is_marker(cg_pool_span(&nesting->file->texts, name));
}

static bool enter_span(cg_trace_nesting *nesting, const cg_trace_span *span, bool is_call)
{
    cg_samples *samples = nesting->samples;
    cg_profile *profile = samples->reading->profile;
    cg_span detail = cg_pool_span(&nesting->file->texts, span->detail);
    if (samples->depth && is_marker(nesting, span->name)) {
        cg_frame caller = samples->path[samples->depth - 1].frame;
        caller.extent = CG_FRAME_UNKNOWN; /* the marker's time stays with its caller */
        return cg_samples_enter(samples, caller);
    }
    cg_frame frame = {.master = master_of(nesting, span->name)};
    if (detail.length)
        frame.line = cg_profile_context(profile, detail, (cg_span){0}, 0) + 1;
    if (!cg_samples_enter(samples, frame))
        return false;
    cg_samples_time(samples, (uint64_t)(span->start_ns - nesting->file->origin_ns));
    cg_id copy = cg_samples_leaf(samples);
    if (copy != CG_NONE && detail.length)
        cg_profile_set_copy_attribute(profile, cg_profile_attribute(profile, "detail"), copy,
                                      detail);
    return copy == CG_NONE || !is_call || !nesting->counts_calls ||
           cg_reading_add(samples->reading, &profile->copy_calls, copy, 1);
}

typedef struct {
    cg_trace_span span;
    int64_t until_ns; /* when it leaves the stack, which is before its end if it overlaps another */
} open_span;

/* One pass over a thread's spans in order of time. */
typedef struct {
    cg_trace_nesting *nesting;
    CG_ARRAY(open_span) open; /* outermost first */
    int64_t now_ns;
    bool has_remainder;
    cg_trace_span remainder; /* of a span that outlasts its caller, waiting to be entered again */
} sweep;

static bool holds(const open_span *open, const cg_trace_span *span)
{
    return span->start_ns < open->until_ns ||
           (span->end_ns == open->until_ns && open->span.start_ns < open->until_ns);
}

static bool close_innermost(sweep *pass)
{
    /* Writers that round to microseconds let a span outlast its caller by this much. */
    const int64_t rounding_ns = 1000;
    open_span closed = pass->open.items[--pass->open.count];
    if (closed.span.end_ns - closed.until_ns > rounding_ns &&
        (!pass->has_remainder || closed.span.end_ns > pass->remainder.end_ns)) {
        pass->has_remainder = true;
        pass->remainder = closed.span;
        pass->remainder.start_ns = closed.until_ns;
    }
    bool ok = advance(pass->nesting, &pass->now_ns, closed.until_ns);
    cg_samples_start(pass->nesting->samples, pass->open.count);
    return ok;
}

/* Whether a span is a callee of the open one: it must lie at least half within it. If it overlaps
 * less, the open one is made to end where this one starts. */
static bool takes_as_callee(sweep *pass, open_span *open, const cg_trace_span *span)
{
    if (!holds(open, span))
        return false;
    int64_t within = open->until_ns - span->start_ns, beyond = span->end_ns - open->until_ns;
    if (beyond <= 0)
        return true;
    pass->nesting->overlap_ns =
        cg_cost_saturating_add(pass->nesting->overlap_ns, (cg_cost)CG_MIN(within, beyond));
    if (within >= beyond)
        return true;
    open->until_ns = span->start_ns;
    if (open->span.end_ns <= span->end_ns)
        open->span.end_ns = span->start_ns;
    return false;
}

static bool open_innermost(sweep *pass, cg_trace_span span, bool is_call)
{
    int64_t limit_ns =
        pass->open.count ? pass->open.items[pass->open.count - 1].until_ns : INT64_MAX;
    CG_PUSH(pass->open, (open_span){span, CG_MIN(span.end_ns, limit_ns)});
    return advance(pass->nesting, &pass->now_ns, span.start_ns) &&
           enter_span(pass->nesting, &span, is_call);
}

static bool comes_before(const cg_trace_span *a, const cg_trace_span *b)
{
    return a->start_ns != b->start_ns ? a->start_ns < b->start_ns : a->end_ns >= b->end_ns;
}

static bool nest(cg_trace_nesting *nesting, const cg_trace_span *spans, const cg_id *order,
                 size_t count)
{
    sweep pass = {nesting, .now_ns = nesting->file->origin_ns};
    bool ok = true;
    cg_samples_start(nesting->samples, 0);
    for (size_t i = 0; ok;) {
        const cg_trace_span *next = i < count ? &spans[order[i]] : NULL;
        bool resumes = pass.has_remainder && (!next || comes_before(&pass.remainder, next));
        if (resumes)
            next = &pass.remainder;
        if (pass.open.count &&
            !(next && takes_as_callee(&pass, &pass.open.items[pass.open.count - 1], next))) {
            ok = close_innermost(&pass);
            continue;
        }
        if (!next)
            break;
        ok = open_innermost(&pass, *next, !resumes);
        if (resumes)
            pass.has_remainder = false;
        else
            i++;
    }
    free(pass.open.items);
    return ok;
}

bool cg_trace_add_spans(cg_trace_nesting *nesting, cg_trace_thread *thread)
{
    pair_marks(nesting, thread);
    size_t count = thread->spans.count;
    cg_id *order = put_parents_first(thread->spans.items, count);
    cg_ids_sort(order, count, outermost_first, thread->spans.items);
    bool ok = nest(nesting, thread->spans.items, order, count);
    free(order);
    free(thread->spans.items);
    memset(&thread->spans, 0, sizeof thread->spans);
    return ok;
}
