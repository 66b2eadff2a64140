#include "formats/perf/data/queue.h"

static void drop_first(cg_perf_queue *queue, size_t count)
{
    cg_perf_queued *items = queue->waiting.items;
    for (size_t i = 0; i < count; i++) {
        if (items[i].owns_body)
            free((void *)items[i].record.body.data);
    }
    queue->waiting.count -= count;
    if (count)
        memmove(items, items + count, queue->waiting.count * sizeof *items);
    queue->taken = 0;
}

void cg_perf_queue_free(cg_perf_queue *queue)
{
    drop_first(queue, queue->waiting.count);
    free(queue->waiting.items);
}

void cg_perf_queue_add(cg_perf_queue *queue, cg_perf_record record, uint64_t time_ns,
                       bool is_lasting)
{
    cg_span *body = &record.body;
    bool is_copied = !is_lasting && body->length;
    if (is_copied)
        body->data = memcpy(cg_resize(NULL, body->length, 1), body->data, body->length);
    CG_PUSH(queue->waiting, (cg_perf_queued){time_ns, queue->sequence++, record, is_copied});
}

static int compare_queued(const void *first, const void *second)
{
    const cg_perf_queued *a = first, *b = second;
    return a->time_ns != b->time_ns ? CG_COMPARE(a->time_ns, b->time_ns)
                                    : CG_COMPARE(a->sequence, b->sequence);
}

static bool is_sorted(const cg_perf_queue *queue)
{
    for (size_t i = 1; i < queue->waiting.count; i++) {
        if (queue->waiting.items[i].time_ns < queue->waiting.items[i - 1].time_ns)
            return false;
    }
    return true;
}

void cg_perf_queue_end_round(cg_perf_queue *queue, uint64_t reached_ns)
{
    if (!is_sorted(queue))
        cg_sort(queue->waiting.items, queue->waiting.count, sizeof(cg_perf_queued), compare_queued);
    queue->ready_ns = reached_ns == UINT64_MAX ? reached_ns : queue->previous_round_ns;
    queue->previous_round_ns = reached_ns;
}

bool cg_perf_queue_take(cg_perf_queue *queue, cg_perf_record *record)
{
    if (queue->taken < queue->waiting.count &&
        queue->waiting.items[queue->taken].time_ns <= queue->ready_ns) {
        *record = queue->waiting.items[queue->taken++].record;
        return true;
    }
    drop_first(queue, queue->taken);
    return false;
}
