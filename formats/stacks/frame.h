/* formats/stacks/frame.h: what one line of a stack from bpftrace, DTrace or bcc stands for. */
#ifndef CG_STACKS_FRAME_H
#define CG_STACKS_FRAME_H

#include "formats/names/frame.h"

typedef struct {
    cg_id first_frame, frame_count; /* several if a Java agent names inlined methods */
    bool is_inlined;
    bool is_kernel; /* false if the line does not show it */
} cg_stacks_line;

/* Start from {.namer.reading = ...}; release with cg_stacks_lines_free. */
typedef struct {
    cg_frame_namer namer;
    cg_pool texts;
    CG_ARRAY(cg_stacks_line) parsed; /* by id in `texts` */
    CG_ARRAY(cg_frame) frames;
    bool lacks_modules; /* some inlined frames were printed without the module that others have */
} cg_stacks_lines;

void cg_stacks_lines_free(cg_stacks_lines *lines);

/* Returns the line's index in `parsed`. The line includes its indentation. */
cg_id cg_stacks_lines_add(cg_stacks_lines *lines, cg_span line);

/* Enters the frames of a line. Returns false, with a message, if the stack is too deep. */
bool cg_stacks_lines_enter(const cg_stacks_lines *lines, cg_id id, cg_samples *samples);

/* Removes the b'...' that some versions of bcc print around a name. */
cg_span cg_stacks_unquote(cg_span text);

/* Whether the text is a hexadecimal number with 0x. */
bool cg_stacks_is_address(cg_span text);

#endif
