/* formats/names/glibc.h: the names that programs call glibc's functions by. */
#ifndef CG_GLIBC_H
#define CG_GLIBC_H

#include "cg/base/span.h"

/* glibc gives one function several symbols, such as malloc, __libc_malloc and __GI___libc_malloc,
 * and which of them a profiler prints depends on the debugging information at hand. If the name is
 * such an alias, replaces it by the public one, and returns true. */
bool cg_glibc_resolve_alias(cg_span *name);

#endif
