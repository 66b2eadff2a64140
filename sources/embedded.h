/* sources/embedded.h: the source text that source maps hold, on its way from the readers to the
 * outputs that show it. */
#ifndef CG_EMBEDDED_H
#define CG_EMBEDDED_H

#include "cg/base/buffer.h"
#include "cg/base/pool.h"

/* Start from all zeros; release with cg_embedded_free. */
typedef struct cg_embedded {
    cg_pool files;
    CG_ARRAY(cg_buffer) texts; /* by file */
} cg_embedded;

void cg_embedded_free(cg_embedded *embedded);

/* Copies the text, unless the file has one already, or is of a kind that may hold secrets. */
void cg_embedded_add(cg_embedded *embedded, cg_span file, cg_span text);

/* Empty if the file has none. Accepts NULL. */
cg_span cg_embedded_text(cg_embedded *embedded, cg_span file);

#endif
