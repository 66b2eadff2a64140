/* formats/trace/file.h: the useful parts of a file of Chrome trace events: each thread's spans, and
 * the pieces of V8's profiles. Events come in any order, so nothing can be nested until the end. */
#ifndef CG_TRACE_FILE_H
#define CG_TRACE_FILE_H

#include "formats/cpuprofile/file.h"

typedef struct {
    int64_t start_ns, end_ns;
    cg_id name, detail; /* in `texts`; the detail may be CG_NONE */
} cg_trace_span;

/* A B or E event. */
typedef struct {
    int64_t time_ns;
    cg_id name;                   /* CG_NONE for an E that has none */
    cg_id detail : 31, opens : 1; /* the detail plus one */
} cg_trace_mark;

/* Ids and names are in `texts`; a name is CG_NONE if the file has none. */
typedef struct {
    cg_id pid, tid, name;
    CG_ARRAY(cg_trace_span) spans;
    CG_ARRAY(cg_trace_mark) marks;
} cg_trace_thread;

/* A position in each of the arrays that a chunk adds to. */
typedef struct {
    size_t nodes, links, samples, deltas;
} cg_trace_extent;

/* One event's part of a V8 profile: a range of each of the arrays of `v8`, and of `deltas_ns`. */
typedef struct {
    cg_id profile; /* the same for one process and id */
    cg_id thread;
    int64_t time_ns;
    bool opens; /* the first chunk, which gives the profiled thread and the start time */
    int64_t start_ns;
    uint64_t offset;
    cg_trace_extent first, end;
} cg_trace_chunk;

typedef struct {
    cg_pool texts;
    cg_numbering thread_ids;
    CG_ARRAY(cg_trace_thread) threads;
    cg_numbering process_ids;
    cg_id_list process_names; /* by id in `process_ids` */

    cg_numbering profile_ids;
    CG_ARRAY(cg_trace_chunk) chunks;
    cg_v8_file v8;
    CG_ARRAY(int64_t) deltas_ns;
} cg_trace_file;

/* Start from all zeros, and free the file whatever the result. */
bool cg_trace_file_read(cg_trace_file *file, cg_reading *reading);
void cg_trace_file_free(cg_trace_file *file);

#endif
