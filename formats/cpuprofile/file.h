/* formats/cpuprofile/file.h: a V8 CPU profile as its JSON states it. Current versions list the
 * nodes flat, and older ones nest them under `head`. */
#ifndef CG_CPUPROFILE_FILE_H
#define CG_CPUPROFILE_FILE_H

#include "formats/cpuprofile/call_frame.h"

typedef struct {
    uint64_t id, hits;
    uint64_t offset; /* in the input */
    cg_id function;
    cg_id parent; /* an index in `nodes`; the flat layout leaves this to `links` */
} cg_v8_node;

/* A node's reference to its parent or to a child, by id. */
typedef struct {
    uint64_t id;
    cg_id node;
    bool is_parent; /* else a child */
} cg_v8_link;

typedef struct {
    uint32_t line, column;
} cg_v8_position;

/* How many of a node's hits were on one line. */
typedef struct {
    cg_id node;
    uint32_t line, column; /* the column is 0 if unknown */
    uint64_t count;
} cg_v8_ticks;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_v8_function) functions;
    CG_ARRAY(cg_v8_node) nodes;
    CG_ARRAY(cg_v8_link) links;
    CG_ARRAY(cg_v8_ticks) ticks; /* node by node; only if lines are wanted */
    CG_ARRAY(uint64_t) samples;  /* node ids */
    /* By sample, from 1, or 0 if unknown. Only a trace has these, and only if lines are wanted. */
    CG_ARRAY(cg_v8_position) positions;
    uint64_t samples_offset;
    CG_ARRAY(int64_t) times_ns; /* of the samples: since `start` if `has_deltas`, else absolute */
    cg_decimal start, end;      /* microseconds, or seconds in the nested layout */
    bool is_nested, has_deltas;
    bool may_lack_nodes; /* it was joined from the chunks of a trace, which can lose some */
} cg_v8_file;

/* Start from all zeros, and free the file whatever the result. */
bool cg_v8_file_read(cg_v8_file *file, cg_reading *reading);
void cg_v8_file_free(cg_v8_file *file);

/* The state of reading V8's nodes. Start from {.file = ..., .node = CG_NONE}. */
typedef struct {
    cg_v8_file *file;
    cg_id node; /* the innermost one that is open */
    size_t depth;
    cg_v8_ticks ignored_ticks; /* takes the positionTicks when lines are not wanted */
    cg_pool frames;            /* the JSON text of each distinct callFrame, for the fast path */
    cg_id_list first_nodes;    /* for each of those, the first node that has it */
} cg_v8_parsing;

/* For JSON that holds V8's nodes and samples among other things. The cg_json's `context` must start
 * with a cg_v8_parsing, and its `texts` must be the file's. */
extern const cg_json_shape cg_v8_node_shape, cg_v8_sample_shape;

/* Converts a time whose unit is `unit_ns` nanoseconds. False if the result exceeds 2^62. */
bool cg_v8_nanoseconds(cg_decimal time, uint64_t unit_ns, int64_t *ns);

#endif
