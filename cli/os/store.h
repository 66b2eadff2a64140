/* cli/os/store.h: the host's store, which is an unnamed file under TMPDIR that disappears when the
 * process ends. */
#ifndef CG_STORE_H
#define CG_STORE_H

#include "cg/base/span.h"

/* These implement `store` and `fetch` of cg_host. */
bool cg_store_add(cg_span bytes, uint64_t *place);
bool cg_store_fetch(uint64_t place, void *into, size_t size);

#endif
