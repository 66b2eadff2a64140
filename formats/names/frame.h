/* formats/names/frame.h: what the text of a stack frame stands for, in perf's output and in folded
 * stacks. docs/names.md lists the dialects. */
#ifndef CG_FRAME_H
#define CG_FRAME_H

#include "formats/samples.h"

#define CG_UNKNOWN_SYMBOL "[unknown]"

/* Work space. Start from {.reading = ...}; release with cg_frame_namer_free. */
typedef struct {
    cg_reading *reading;
    cg_buffer symbol, name;
} cg_frame_namer;

void cg_frame_namer_free(cg_frame_namer *namer);

/* The frame of a native or JIT symbol, given as `function.name`, with whatever else is known. */
cg_frame cg_frame_of_symbol(cg_frame_namer *namer, cg_function function);

/* Java agents write "La/B;::f->La/C;::g" for g inlined into f. This moves the outermost method of
 * such a symbol, or else the whole symbol, to *name. Returns whether more methods remain. */
bool cg_frame_take_java_caller(const cg_reading *reading, cg_span *symbol, cg_span *name);

/* Whether a frame only says what its caller was doing, as [self] and CPU_TIME do. Unless names are
 * raw, its cost is the caller's. */
bool cg_frame_is_marker(cg_span name);

/* Names an anonymous JavaScript function after its source position, since a graph may have dozens
 * of them. The new name is borrowed from `name`. A column of 0 means unknown. */
void cg_frame_name_anonymous(const cg_reading *reading, cg_function *function, uint32_t column,
                             cg_buffer *name);

/* Splits "before (inside)" at the last balanced parentheses, which a space must precede unless they
 * start the text. False, and nothing set, if it has another form. */
bool cg_frame_cut_parentheses(cg_span text, cg_span *before, cg_span *inside);

/* Removes a final separator and number, and says whether there was one. */
bool cg_frame_take_number(cg_span *text, const char *separator, uint32_t *number);

/* Removes a final +0x1f, and says whether there was one. */
bool cg_frame_take_offset(cg_span *symbol);

#endif
