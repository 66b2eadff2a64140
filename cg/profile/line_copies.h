/* cg/profile/line_copies.h: arcs between functions, recast as arcs between their lines. */
#ifndef CG_LINE_COPIES_H
#define CG_LINE_COPIES_H

#include "cg/profile/profile.h"

/* Gives a profile with sites one copy for each line of each function, as a tree has them, with
 * recorded stack costs. A call leads from its line to the callee's first, which contains the
 * others. The masters keep their ids; all other ids, and all texts, change. */
void cg_make_line_copies(cg_profile *profile);

#endif
