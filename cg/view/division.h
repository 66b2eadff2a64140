/* cg/view/division.h: how well some boxes divide a run, and how much each further one would help.
 *
 * A stack belongs to the deepest box on it. What a box holds beyond its self cost is a lump that
 * the reader cannot see into, and one large lump is worse than two of half its size. A new box
 * helps by cutting lumps, or by gathering boxes into a part of the run that has no name yet. */
#ifndef CG_DIVISION_H
#define CG_DIVISION_H

#include "cg/view/candidates.h"

/* What one more box would do; costs are in percent of what the selection covers. */
typedef struct {
    double relief;        /* how much less the lumps would weigh; a lump of 1% weighs 1 */
    double lump;          /* the largest that it would cut */
    double novel;         /* the least by which its stacks differ from those of any box */
    double largest_below; /* the most that it shares with one smaller box */
    double spread;   /* the part of what it would own that is not from its main owner, up to 1 */
    double gathered; /* what the boxes below it hold beyond the largest, as far as it is novel */
} cg_help;

typedef struct cg_division cg_division;

/* With no boxes yet. The candidates are borrowed. */
cg_division *cg_division_new(const cg_candidates *candidates);
void cg_division_free(cg_division *division);

/* O(frames). */
void cg_division_add(cg_division *division, cg_id candidate);
void cg_division_remove(cg_division *division, cg_id candidate);
size_t cg_division_count(const cg_division *division);
bool cg_division_has(const cg_division *division, cg_id candidate);

/* By candidate; it lasts until the next call. O(frames + candidates * boxes). */
const cg_help *cg_division_help(cg_division *division);

#endif
