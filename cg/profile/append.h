/* cg/profile/append.h: adds a copy to a profile without searching for it first. */
#ifndef CG_PROFILE_APPEND_H
#define CG_PROFILE_APPEND_H

#include "cg/profile/profile.h"

/* For a reader that knows the copy to be new. The profile indexes its copies when it is first
 * searched, so a reader may call this only before any call such as cg_profile_frame. */
static inline cg_id cg_profile_append_copy(cg_profile *profile, cg_id parent, cg_id master,
                                           cg_id context, cg_edge_kind kind)
{
    unsigned depth = parent == CG_NONE ? 1 : profile->copies.items[parent].depth + 1U;
    CG_PUSH(profile->copies,
            (cg_copy){master, parent, context, depth & CG_DEPTH_MASK, kind & 3, 0});
    return (cg_id)profile->copies.count - 1;
}

#endif
