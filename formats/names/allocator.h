/* formats/names/allocator.h: takes the memory allocator's own frames out of a native heap profile,
 * so that each cost lies with the function that asked for the memory. */
#ifndef CG_NAMES_ALLOCATOR_H
#define CG_NAMES_ALLOCATOR_H

#include "formats/reader.h"

/* A heap reader calls this last, when all its stacks are in the profile. It removes malloc,
 * operator new and the like together with all that they call, and then the standard library's
 * wrappers of those from the inner end of each stack. The outermost frame always stays, and so does
 * every frame if names are raw. Totals do not change, but ids and texts may.
 *
 * Do not call it for a profile of time, where the allocator's cost is its own. */
void cg_fold_allocator_frames(cg_reading *reading);

/* Whether every stack ends in the function with which jemalloc takes its samples. That shows folded
 * stacks, which do not say what they measure, to be a heap profile. */
bool cg_stacks_end_in_jemalloc(const cg_profile *profile);

#endif
