/* formats/near_miss.h: recognizes files that users often pass by mistake, to give a helpful error.
 */
#ifndef CG_NEAR_MISS_H
#define CG_NEAR_MISS_H

#include "cg/base/span.h"

/* A sentence that says what the file is and what to do; NULL if it is none that we know. */
const char *cg_near_miss(cg_span head);

#endif
