/* formats/folded/dialect.h: how the writers of folded stacks spell a frame. See docs/names.md. */
#ifndef CG_FOLDED_DIALECT_H
#define CG_FOLDED_DIALECT_H

#include "formats/names/frame.h"

/* Returns the length of the first frame of a stack. The format has no escapes, so some semicolons
 * are part of a name. */
size_t cg_folded_frame_length(cg_span stack);

/* Moves the file, line, module and offset that are part of the name out of it. False if there were
 * none. The line is the one that was running, unless the function gets a variant. */
bool cg_folded_take_place(cg_function *function);

/* Returns the frame for the text between two semicolons of a stack. */
cg_frame cg_folded_frame(cg_frame_namer *namer, cg_span text);

#endif
