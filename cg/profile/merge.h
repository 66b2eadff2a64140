/* cg/profile/merge.h: adding one profile to another. */
#ifndef CG_MERGE_H
#define CG_MERGE_H

#include "cg/base/error.h"
#include "cg/profile/profile.h"

/* False, saying how they differ, unless the two share family, and name and unit of the default
 * metric. */
bool cg_profiles_agree(const cg_profile *first, const cg_profile *second, cg_error *err);

typedef enum {
    CG_MERGE_EXACT,        /* functions are the same only at the very same place */
    CG_MERGE_ACROSS_BUILDS /* if they have moved, they are paired as in cg/profile/pairing.h */
} cg_merge_mode;

/* Adds a further run. Metrics that only one of the two has are hidden. `other` may be rescaled. If
 * the two do not agree nothing changes; after an overflow `profile` is fit only to be freed. */
bool cg_profile_merge(cg_profile *profile, cg_profile *other, cg_merge_mode mode, cg_error *err);

/* Where the parts of one profile go in another. */
typedef struct {
    const cg_id *master; /* by the source's master */
    const cg_id *metric; /* by the source's metric; CG_NONE leaves one out */
    bool is_base;        /* leave out calls and sites, which describe the new side alone */
} cg_merge_plan;

/* Adds copies, arcs, attributes and costs as planned. False on overflow. */
bool cg_profile_absorb(cg_profile *profile, cg_profile *other, const cg_merge_plan *plan);

/* The master in the form that adds it to another profile. */
cg_function cg_master_as_function(const cg_master *master);

#endif
