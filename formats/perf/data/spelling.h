/* formats/perf/data/spelling.h: demangles a symbol as perf does. */
#ifndef CG_PERF_SPELLING_H
#define CG_PERF_SPELLING_H

#include "cg/base/buffer.h"

/* The name of a symbol of C++, Rust, OCaml or Java, in `scratch`; or any other symbol as it is. */
cg_span cg_perf_spell(cg_span symbol, cg_buffer *scratch);

#endif
