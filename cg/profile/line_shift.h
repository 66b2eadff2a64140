/* cg/profile/line_shift.h: how far each function has moved in its file between two builds. */
#ifndef CG_LINE_SHIFT_H
#define CG_LINE_SHIFT_H

#include "cg/profile/profile.h"

/* The lines that ran in their functions' own files, as pairs of a master and a line. */
cg_numbering cg_lines_that_ran(const cg_profile *profile);

/* By master of `run`: what to add to its lines to get those of the same function in `later`, whose
 * lines that ran are given. That is how far its first line moved, but only if more lines then
 * agree: some formats know no more of a first line than the lowest that was sampled. Costs play no
 * part. The caller frees the array. */
int64_t *cg_find_line_shifts(const cg_profile *run, const cg_id *functions, const cg_profile *later,
                             cg_numbering *later_lines);

#endif
