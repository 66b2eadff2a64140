/* cg/profile/redact.h: removes from a profile what cg/names/private.h says must not be published.
 */
#ifndef CG_REDACT_H
#define CG_REDACT_H

#include "cg/profile/profile.h"

/* Rewrites the names, files, attributes, title and summaries. Functions and copies that are then
 * alike become one, so ids may change. If there is nothing to remove, as is usual, it only reads
 * each distinct text once. */
void cg_profile_redact(cg_profile *profile);

#endif
