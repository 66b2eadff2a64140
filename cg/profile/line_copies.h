/* cg/profile/line_copies.h: turns arcs between functions into arcs between their lines. */
#ifndef CG_LINE_COPIES_H
#define CG_LINE_COPIES_H

#include "cg/profile/profile.h"

/* Gives a profile that has sites one copy for each line of each function, as a tree has, with
 * recorded stack costs. A call leads from its line to the first line of the callee, which contains
 * the callee's other lines. The masters keep their ids; all other ids, and all texts, change. */
void cg_make_line_copies(cg_profile *profile);

#endif
