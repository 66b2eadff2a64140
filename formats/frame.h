/* formats/frame.h: what the text of a stack frame stands for, in perf's output and in folded
 * stacks, and how a stack of such frames enters the tree. docs/names.md lists the dialects. */
#ifndef CG_FRAME_H
#define CG_FRAME_H

#include "formats/reader.h"

#define CG_UNKNOWN_SYMBOL "[unknown]"

typedef enum {
    CG_FRAME_WHOLE,  /* a function */
    CG_FRAME_PIECE,  /* a part of one, which the function itself calls without recursing */
    CG_FRAME_UNKNOWN /* any nameless code of one object: two in a row are no recursion either */
} cg_frame_extent;

typedef struct {
    cg_id master;
    uint8_t kind;   /* a cg_edge_kind */
    uint8_t extent; /* a cg_frame_extent */
} cg_frame;

/* Work space. Start from {.reading = ...}; release with cg_frame_namer_free. */
typedef struct {
    cg_reading *reading;
    cg_buffer symbol, name;
} cg_frame_namer;

void cg_frame_namer_free(cg_frame_namer *namer);

/* The frame of a native or JIT symbol, given as `function.name`, with whatever else is known. */
cg_frame cg_frame_of_symbol(cg_frame_namer *namer, cg_function function);

/* The frame of one text between the semicolons of a folded stack. */
cg_frame cg_frame_of_folded(cg_frame_namer *namer, cg_span text);

/* Splits "before (inside)" at the last balanced parentheses, which a space must precede unless they
 * start the text. False, and nothing set, if it has another form. */
bool cg_frame_cut_parentheses(cg_span text, cg_span *before, cg_span *inside);

/* Removes a final +0x1f, and says whether there was one. */
bool cg_frame_take_offset(cg_span *symbol);

/* Where a walk down a stack stands. */
typedef struct {
    cg_id copy;
    cg_frame frame;
} cg_stack_place;

#define CG_STACK_START ((cg_stack_place){CG_NONE, {CG_NONE, CG_EDGE_CALL, CG_FRAME_WHOLE}})

/* Moves one frame inwards. False, with a message, past the greatest depth. */
static inline bool cg_stack_enter(cg_reading *reading, cg_stack_place *place, cg_frame frame)
{
    bool continues = frame.master == place->frame.master &&
                     (frame.extent == CG_FRAME_UNKNOWN ||
                      (frame.extent == CG_FRAME_PIECE && place->frame.extent == CG_FRAME_WHOLE));
    if (!continues)
        place->copy = cg_reading_frame(reading, place->copy, frame.master, frame.kind);
    place->frame = frame;
    return place->copy != CG_NONE;
}

#endif
