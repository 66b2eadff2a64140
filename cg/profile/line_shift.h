/* cg/profile/line_shift.h: how far each function has moved in its file between two builds. */
#ifndef CG_LINE_SHIFT_H
#define CG_LINE_SHIFT_H

#include "cg/profile/profile.h"

/* The lines that ran in their functions' own files, as pairs of a master and a line. */
cg_numbering cg_lines_that_ran(const cg_profile *profile);

/* Returns, for each master of `run`, the number to add to its lines to get those of the same
 * function in `later`. `later_lines` is cg_lines_that_ran of `later`. The shift is the distance
 * that the function's first line moved, but it is used only if it makes more lines agree, because
 * some formats give the lowest sampled line as the first. Costs are not used. The caller frees the
 * array. */
int64_t *cg_find_line_shifts(const cg_profile *run, const cg_id *functions, const cg_profile *later,
                             cg_numbering *later_lines);

#endif
