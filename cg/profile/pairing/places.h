/* cg/profile/pairing/places.h: matching the places of a file's namesakes in two runs.
 *
 * An edit moves all that follows it by the same distance, and a sampled run sees only some of the
 * functions. So the distance that most places have moved by pairs those, and the stretches between
 * them are matched likewise; where nothing tells, they pair in order. */
#ifndef CG_PLACES_H
#define CG_PLACES_H

#include "cg/base/memory.h"

typedef struct {
    const uint64_t *items; /* rising */
    size_t count;
} cg_places;

/* By place of `second`: the index of its partner in `first`, or CG_NONE. Partners keep their order.
 * Nothing before `unmoved_until` is thought to have moved. The caller frees the array. */
cg_id *cg_places_match(cg_places first, cg_places second, uint64_t unmoved_until);

#endif
