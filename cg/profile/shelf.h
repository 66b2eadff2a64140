/* cg/profile/shelf.h: keeping the bulk of many profiles out of memory until each is needed. */
#ifndef CG_SHELF_H
#define CG_SHELF_H

#include "cg/base/host.h"
#include "cg/profile/profile.h"

/* Where a profile's copies, arcs, sites and columns are. Start from all zeros, which means that
 * they are in memory. */
typedef struct {
    bool is_stored;
    CG_ARRAY(uint64_t) places; /* of each array, in the host's store */
} cg_shelf;

size_t cg_shelf_bulk_bytes(cg_profile *profile);

/* Moves the bulk to the host's store, if that has room. The masters and all that describes the
 * profile stay. From then on nothing can be added to it. */
void cg_shelf_store(cg_shelf *shelf, cg_profile *profile, const cg_host *host);

/* Between these two the bulk may be read. They do nothing unless it is stored. */
void cg_shelf_take(const cg_shelf *shelf, cg_profile *profile, const cg_host *host);
void cg_shelf_put_back(const cg_shelf *shelf, cg_profile *profile);

void cg_shelf_free(cg_shelf *shelf);

#endif
