/* formats/trace/file.h: the useful parts of a file of Chrome trace events: spans, samples and
 * the pieces of V8's profiles. Events come in any order, so nothing can be nested until the end. */
#ifndef CG_TRACE_FILE_H
#define CG_TRACE_FILE_H

#include "formats/cpuprofile/file.h"
#include "formats/samples.h"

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

/* A b, e, S or F event. Those of one process, category and id form a track. */
typedef struct {
    int64_t time_ns;
    cg_id track, thread, name;
    bool opens;
} cg_trace_async_mark;

typedef struct {
    cg_trace_span span;
    cg_id track, thread;
} cg_trace_async_span;

/* A member of `stackFrames`. All are texts in `v8.texts`, or CG_NONE. */
typedef struct {
    cg_id id, parent, name;
    cg_id line, column; /* where the function starts */
} cg_trace_stack_frame;

/* An item of `samples`. */
typedef struct {
    int64_t time_ns;
    cg_decimal weight;
    cg_id thread, frame; /* the frame's id is a text in `v8.texts` */
} cg_trace_stack_sample;

/* What started a V8 profile, in order of preference. */
typedef enum { CG_TRACE_INTERNAL, CG_TRACE_INSPECTOR, CG_TRACE_OTHER_SOURCE } cg_trace_source;

/* A position in each of the arrays that a chunk adds to. */
typedef struct {
    size_t nodes, links, samples, deltas, lines, columns;
} cg_trace_extent;

/* One event's part of a V8 profile: a range of each of the arrays of `v8`, and of `deltas_ns`,
 * `lines` and `columns`. */
typedef struct {
    cg_id profile; /* the same for one process and id */
    cg_id thread;
    int64_t time_ns;
    bool opens; /* the first chunk, which gives the profiled thread and the start time */
    int64_t start_ns;
    cg_trace_source source;
    uint64_t offset;
    cg_trace_extent first, end;
} cg_trace_chunk;

typedef struct {
    cg_pool texts;
    cg_numbering thread_ids;
    CG_ARRAY(cg_trace_thread) threads;
    cg_numbering process_ids;
    cg_id_list process_names; /* by id in `process_ids` */
    int64_t origin_ns;        /* the start of the recording, which read.c finds */

    CG_ARRAY(cg_trace_async_mark) async_marks;
    CG_ARRAY(cg_trace_async_span) async_spans; /* track by track; see async.h */

    CG_ARRAY(cg_trace_stack_frame) stack_frames;
    CG_ARRAY(cg_trace_stack_sample) stack_samples;

    cg_numbering profile_ids;
    CG_ARRAY(cg_trace_chunk) chunks;
    cg_v8_file v8;
    CG_ARRAY(int64_t) deltas_ns;
    cg_id_list lines, columns; /* that the samples were running; only if lines are wanted */
} cg_trace_file;

/* Start from all zeros, and free the file whatever the result. */
bool cg_trace_file_read(cg_trace_file *file, cg_reading *reading);
void cg_trace_file_free(cg_trace_file *file);

/* Makes this the thread, and its process the process, of the following samples. */
void cg_trace_label_thread(cg_trace_file *file, cg_samples *samples, cg_id thread);

#endif
