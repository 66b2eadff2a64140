/* render/dot/margin.h: bringing an earlier DOT file up to date, without the jitter of sampling. */
#ifndef CG_DOT_MARGIN_H
#define CG_DOT_MARGIN_H

#include "render/dot/baseline.h"
#include "render/writer.h"

/* Writes the whole updated file, using the margin in writing->margin. */
bool cg_dot_write_update(const cg_writing *writing, cg_baseline *baseline, FILE *out);

#endif
