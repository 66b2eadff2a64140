#include "formats/perf/data/counters.h"

void cg_perf_counters_free(cg_perf_counters *counters)
{
    cg_numbering_free(&counters->keys);
    free(counters->totals.items);
}

/* An event that is inherited has a total for each thread, under one stream id. */
static uint64_t *total_of(cg_perf_counters *counters, cg_id stream, uint32_t thread)
{
    cg_id id = cg_numbering_add(&counters->keys, cg_pair(stream, thread));
    if (id == counters->totals.count)
        CG_PUSH(counters->totals, 0);
    return &counters->totals.items[id];
}

bool cg_perf_counters_take(cg_perf_counters *counters, cg_perf_setup *setup, cg_perf_sample *sample,
                           cg_perf_advance *member)
{
    const cg_perf_attr *leader = &setup->attrs.items[sample->attr];
    uint32_t thread = leader->flags & CG_ATTR_INHERIT ? sample->tid : 0;
    for (uint64_t total, stream_id;
         cg_perf_sample_take_count(leader, sample, &total, &stream_id);) {
        cg_id stream = cg_numbering_find(&setup->stream_ids, stream_id);
        if (stream == CG_NONE)
            continue;
        uint64_t *last = total_of(counters, stream, thread);
        member->attr = setup->attr_of_stream.items[stream];
        /* The total falls when a new thread gets the id of one that has ended. */
        member->period = total >= *last ? total - *last : total;
        *last = total;
        if (member->period)
            return true;
    }
    return false;
}
