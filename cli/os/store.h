/* cli/os/store.h: the host's store, a nameless file under TMPDIR that goes with the process. */
#ifndef CG_STORE_H
#define CG_STORE_H

#include "cg/base/span.h"

/* As cg_host has them. */
bool cg_store_add(cg_span bytes, uint64_t *place);
bool cg_store_fetch(uint64_t place, void *into, size_t size);

#endif
