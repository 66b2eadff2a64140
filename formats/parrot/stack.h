/* formats/parrot/stack.h: the call stack, rebuilt from a trace that records only switches of
 * context. */
#ifndef CG_PARROT_STACK_H
#define CG_PARROT_STACK_H

#include "formats/samples.h"

/* The profile's metrics, in the order of their ids. */
enum { CG_PARROT_TIME_CLEAN, CG_PARROT_OPS, CG_PARROT_TIME, CG_PARROT_CALLS };

/* What the latest op says about the switch that follows it. */
typedef enum {
    CG_PARROT_PLAIN,
    CG_PARROT_CALL,
    CG_PARROT_TAIL_CALL,
    CG_PARROT_RETURN,
    CG_PARROT_YIELD,
    CG_PARROT_RESULTS
} cg_parrot_op_kind;

cg_parrot_op_kind cg_parrot_op_kind_of(cg_span op);

/* The fields of a CS line. */
typedef struct {
    cg_span ns, file, sub, ctx;
} cg_parrot_context;

typedef struct {
    cg_id copy, master; /* the copy is that of its latest op */
    cg_id file;         /* in the stack's `files` */
    uint32_t line;      /* of its latest op */

    uint64_t hash; /* of its key: sub and ctx, or the name where addresses say nothing */
    size_t key_start, sub_length, ctx_length;
    cg_id shadowed; /* the next frame down in the same bucket */
} cg_parrot_frame;

typedef struct {
    cg_id master, file;
} cg_parrot_sub;

/* Start from all zeros, with `reading` set both here and in `samples`. */
typedef struct {
    cg_reading *reading;
    uint64_t version;
    cg_parrot_op_kind last;
    bool runloop_ended; /* and no op has run since */
    unsigned runloop;
    struct {
        unsigned number; /* from 1; 0 before any */
        cg_id attribute, text;
    } last_marked; /* the latest runloop that a copy was marked with */

    CG_ARRAY(cg_parrot_frame) frames;
    cg_buffer keys; /* the keys of all the frames, concatenated */
    cg_id *buckets; /* the topmost frame for each hash, so that no switch walks the stack */
    cg_pool files, spellings;
    CG_ARRAY(cg_parrot_sub) subs; /* by spelling */
    cg_buffer scratch;
    cg_samples samples;
} cg_parrot_stack;

void cg_parrot_stack_free(cg_parrot_stack *stack);

/* Pushes or pops frames, depending on whether the switch is a call or a return. On failure it sets
 * a message. */
bool cg_parrot_stack_switch(cg_parrot_stack *stack, const cg_parrot_context *context);

/* Notes the line of the op that the innermost frame runs. */
void cg_parrot_stack_run_line(cg_parrot_stack *stack, uint32_t line);

#endif
