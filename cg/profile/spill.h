/* cg/profile/spill.h: moves a profile's large arrays to disk until they are needed, so that a
 * comparison of many runs fits in memory. The large arrays are the copies, arcs, sites and columns.
 */
#ifndef CG_SPILL_H
#define CG_SPILL_H

#include "cg/base/host.h"
#include "cg/profile/profile.h"

/* Where the large arrays are. Start from all zeros, which means that they are in memory. */
typedef struct {
    bool is_stored;
    CG_ARRAY(uint64_t) offsets; /* of each array, in the host's store */
} cg_spill;

size_t cg_spill_bytes(cg_profile *profile);

/* Moves the large arrays to the host's store, if that has room. The masters and the description of
 * the profile stay in memory. Afterwards nothing can be added to the profile. */
void cg_spill_store(cg_spill *spill, cg_profile *profile, const cg_host *host);

/* The large arrays may be read between these two calls. Both do nothing unless the arrays are
 * stored. */
void cg_spill_load(const cg_spill *spill, cg_profile *profile, const cg_host *host);
void cg_spill_unload(const cg_spill *spill, cg_profile *profile);

void cg_spill_free(cg_spill *spill);

#endif
