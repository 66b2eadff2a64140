/* cg/profile/pairing/places.h: matches the positions of a file's namesakes in two runs.
 *
 * An edit moves everything after it by the same distance, and a sampled run sees only some of the
 * functions. So we find the distance by which most places moved, and pair those. The ranges between
 * them are matched in the same way. If no distance is more common than another, places are paired
 * in order. */
#ifndef CG_PLACES_H
#define CG_PLACES_H

#include "cg/base/memory.h"

typedef struct {
    const uint64_t *items; /* rising */
    size_t count;
} cg_sorted_places;

/* By place of `second`: the index of its partner in `first`, or CG_NONE. Partners keep their order.
 * Nothing before `unmoved_until` is thought to have moved. The caller frees the array. */
cg_id *cg_places_match(cg_sorted_places first, cg_sorted_places second, uint64_t unmoved_until);

#endif
