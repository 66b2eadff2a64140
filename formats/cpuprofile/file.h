/* formats/cpuprofile/file.h: a V8 CPU profile as its JSON states it, in either layout. */
#ifndef CG_CPUPROFILE_FILE_H
#define CG_CPUPROFILE_FILE_H

#include "formats/input/json.h"

typedef struct {
    cg_id name, url;       /* in `texts` */
    uint32_t line, column; /* the file's numbers plus one; 0 if unknown */
} cg_v8_function;

typedef struct {
    uint64_t id, hits;
    uint64_t offset; /* in the input */
    cg_id function;
    cg_id parent; /* a place in `nodes`; the flat layout leaves this to `links` */
} cg_v8_node;

/* A node's mention of another by id. */
typedef struct {
    uint64_t id;
    cg_id node;
    bool is_parent; /* else a child */
} cg_v8_link;

/* How many of a node's hits were on one line. */
typedef struct {
    cg_id node;
    uint32_t line;
    uint64_t count;
} cg_v8_ticks;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_v8_function) functions;
    CG_ARRAY(cg_v8_node) nodes;
    CG_ARRAY(cg_v8_link) links;
    CG_ARRAY(cg_v8_ticks) ticks; /* node by node; only if lines are wanted */
    CG_ARRAY(uint64_t) samples;  /* node ids */
    uint64_t samples_offset;
    CG_ARRAY(int64_t) times_ns; /* of the samples: since `start` if `has_deltas`, else absolute */
    cg_decimal start, end;      /* microseconds, or seconds in the nested layout */
    bool is_nested, has_deltas;
} cg_v8_file;

/* Start from all zeros, and free the file whatever the result. */
bool cg_v8_file_read(cg_v8_file *file, cg_reading *reading);
void cg_v8_file_free(cg_v8_file *file);

/* For JSON that holds V8's nodes among other things: it describes them by this shape, and passes on
 * their events, which are below CG_V8_EVENTS. Start from {.file = ..., .node = CG_NONE}. */
typedef struct {
    cg_v8_file *file;
    cg_id node; /* the innermost one that is open */
    size_t depth;
    cg_pool frames;         /* the spellings of call frames, for skimming */
    cg_id_list first_nodes; /* by spelling: the node from which the parser read it */
} cg_v8_parsing;

enum { CG_V8_EVENTS = 64 };
extern const cg_json_shape cg_v8_node_shape;
bool cg_v8_visit(cg_json *json, cg_v8_parsing *state, int event, cg_span text);

/* A time in nanoseconds, given how many make its unit. False if it passes 2^62. */
bool cg_v8_nanoseconds(cg_decimal time, uint64_t unit_ns, int64_t *ns);

#endif
