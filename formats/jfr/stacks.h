/* formats/jfr/stacks.h: a chunk's stack traces and methods, as frames of samples. */
#ifndef CG_JFR_STACKS_H
#define CG_JFR_STACKS_H

#include "formats/jfr/chunk.h"
#include "formats/names/frame.h"

typedef struct {
    cg_frame frame;
    cg_id descriptor;  /* in the chunk's texts */
    const char *file;  /* where its lines presumably are, if they are wanted */
    bool is_synthetic; /* made by the JVM to reach a lambda or method handle */
} cg_jfr_method;

/* Start from {.chunk = ..., .namer.reading = ...}; release with cg_jfr_stacks_free. */
typedef struct {
    cg_jfr_chunk *chunk;
    uint64_t depth_limit; /* for a profiler that does not mark the stacks that it cuts; else 0 */
    cg_frame_namer namer;
    cg_numbering method_keys;
    CG_ARRAY(cg_jfr_method) methods; /* as numbered by their keys */
    CG_ARRAY(cg_frame) frames;       /* of the stack last decoded, innermost first */
    bool is_truncated;
    enum { CG_JFR_UNSEEN, CG_JFR_CALLED, CG_JFR_INLINED } frame_types[16]; /* by key, for speed */
    cg_buffer name;
} cg_jfr_stacks;

void cg_jfr_stacks_free(cg_jfr_stacks *stacks);

/* Decodes the stack of an event, which must have one. */
void cg_jfr_decode_stack(cg_jfr_stacks *stacks, const cg_jfr_record *event);

/* Appends a class as Java spells it, with dots. Unless names are raw, the parts that differ from
 * run to run are left out. */
void cg_jfr_add_class(cg_buffer *out, cg_span class, bool raw);

#endif
