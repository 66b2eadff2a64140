/* formats/near_miss.h: files that people will try, and that no format reads. */
#ifndef CG_NEAR_MISS_H
#define CG_NEAR_MISS_H

#include "cg/base/span.h"

/* A sentence that says what the file is and what to do; NULL if it is none that we know. */
const char *cg_near_miss(cg_span head);

#endif
