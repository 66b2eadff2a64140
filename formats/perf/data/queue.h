/* formats/perf/data/queue.h: puts a recording's records in order of time.
 *
 * perf copies the buffer of each CPU in turn, and marks the end of each such round. A record can be
 * older than one of the round before, but not than one of the round before that. */
#ifndef CG_PERF_QUEUE_H
#define CG_PERF_QUEUE_H

#include "formats/perf/data/record.h"

typedef struct {
    uint64_t time_ns, sequence;
    cg_perf_record record;
    bool owns_body;
} cg_perf_queued;

/* Start from all zeros; release with cg_perf_queue_free. */
typedef struct {
    CG_ARRAY(cg_perf_queued) waiting;
    size_t taken; /* so many at the start of `waiting` */
    uint64_t sequence, previous_round_ns, ready_ns;
} cg_perf_queue;

void cg_perf_queue_free(cg_perf_queue *queue);

/* The body is copied unless it is `lasting`, which means that it outlives the queue. */
void cg_perf_queue_add(cg_perf_queue *queue, cg_perf_record record, uint64_t time_ns,
                       bool is_lasting);

/* Ends a round in which the records reached `reached_ns`, and makes those ready that no later one
 * can precede. UINT64_MAX ends the last round, which makes them all ready. */
void cg_perf_queue_end_round(cg_perf_queue *queue, uint64_t reached_ns);

/* Takes the oldest record that is ready. After each round, call it until it returns false, which
 * releases the records that were taken. */
bool cg_perf_queue_take(cg_perf_queue *queue, cg_perf_record *record);

#endif
