#include "formats/trace/async.h"

static int by_track_name_and_time(const void *context, cg_id a, cg_id b)
{
    const cg_trace_async_mark *marks = context;
    int order = CG_COMPARE(marks[a].track, marks[b].track);
    order = order ? order : CG_COMPARE(marks[a].name, marks[b].name);
    return order ? order : CG_COMPARE(marks[a].time_ns, marks[b].time_ns);
}

/* An end closes the latest open span of its track and name. Browsers date some spans back to
 * before the recording, and only the part within it counts. */
void cg_trace_pair_async_marks(cg_trace_file *file)
{
    const cg_trace_async_mark *marks = file->async_marks.items;
    cg_id *order = cg_ids_in_order(file->async_marks.count, by_track_name_and_time, marks);
    cg_id_list open = {0};
    for (size_t i = 0; i < file->async_marks.count; i++) {
        const cg_trace_async_mark *mark = &marks[order[i]];
        if (i &&
            (mark->track != marks[order[i - 1]].track || mark->name != marks[order[i - 1]].name))
            open.count = 0;
        if (mark->opens) {
            CG_PUSH(open, order[i]);
        } else if (open.count) {
            const cg_trace_async_mark *begin = &marks[open.items[--open.count]];
            cg_trace_span span = {CG_MAX(begin->time_ns, file->origin_ns),
                                  CG_MAX(mark->time_ns, file->origin_ns), mark->name, CG_NONE};
            CG_PUSH(file->async_spans, (cg_trace_async_span){span, mark->track, begin->thread});
        }
    }
    free(open.items);
    free(order);
}

bool cg_trace_add_async_spans(cg_trace_nesting *nesting)
{
    const cg_trace_async_span *spans = nesting->file->async_spans.items;
    size_t count = nesting->file->async_spans.count;
    bool ok = true;
    for (size_t start = 0, end = 0; ok && start < count; start = end) {
        cg_trace_thread track = {0};
        for (; end < count && spans[end].track == spans[start].track; end++)
            CG_PUSH(track.spans, spans[end].span);
        cg_trace_label_thread(nesting->file, nesting->samples, spans[start].thread);
        ok = cg_trace_add_spans(nesting, &track);
    }
    return ok;
}
