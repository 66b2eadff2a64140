/* formats/names/demangle.h: demangles C++ and Rust symbols, with limits on time and memory. */
#ifndef CG_SYMBOL_DEMANGLE_H
#define CG_SYMBOL_DEMANGLE_H

#include "cg/base/buffer.h"

/* Replaces the contents of `out` with what a C++ (_Z) or Rust (_R) symbol stands for. False for any
 * other symbol, and for one that is too long or would expand beyond reason. */
bool cg_symbol_demangle(cg_span symbol, cg_buffer *out);

/* The same without the parameters and the return type of a C++ function, as perf spells it. */
bool cg_symbol_demangle_without_parameters(cg_span symbol, cg_buffer *out);

#endif
