/* formats/folded/command.h: py-spy's frames for processes, as in `process 7:"python app.py"`.
 *
 * py-spy escapes nothing in the command line, so it may hold quotes, semicolons and line breaks.
 * All of it must stay in the one frame, or arguments would be published as the names of functions.
 */
#ifndef CG_FOLDED_COMMAND_H
#define CG_FOLDED_COMMAND_H

#include "formats/input/input.h"

/* Returns the length of the stack's first frame if that is such a frame, and otherwise 0. */
size_t cg_folded_command_length(cg_span stack);

/* Returns the line. If it ends inside a command line, also reads the lines that continue it, and
 * returns them all, joined by spaces in `joined`. */
cg_span cg_folded_complete_command(cg_input *input, cg_span line, cg_buffer *joined);

#endif
