/* formats/folded/dialect.h: how the writers of folded stacks spell a frame. See docs/names.md. */
#ifndef CG_FOLDED_DIALECT_H
#define CG_FOLDED_DIALECT_H

#include "formats/names/frame.h"

/* The frame of one text between the semicolons of a stack. */
cg_frame cg_folded_frame(cg_frame_namer *namer, cg_span text);

#endif
