/* formats/spesh/verdict.h: whether the JIT compiled the user's code, in one sentence. */
#ifndef CG_SPESH_VERDICT_H
#define CG_SPESH_VERDICT_H

#include "cg/profile/profile.h"

/* See cg_traits. It describes the user's frames, or the runtime's if the log has no others. */
void cg_spesh_add_verdict(cg_buffer *out, const cg_profile *profile);

#endif
