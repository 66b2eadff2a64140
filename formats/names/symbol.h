/* formats/names/symbol.h: one readable name for the many spellings of a native function. */
#ifndef CG_SYMBOL_H
#define CG_SYMBOL_H

#include "cg/base/buffer.h"

typedef struct {
    cg_span name; /* in the text, or in the scratch buffer */
    /* The symbol named a piece that the compiler split off (.cold, .part.0) or a stub (@plt). When
     * its own function calls it, that is no recursion. */
    bool is_piece;
    bool is_library; /* the original spelling showed it to be library code, which the tidy name may
                        not */
} cg_symbol;

/* Demangles C++ and Rust, and drops return types, clone suffixes, symbol versions and Rust's
 * hashes, and resolves glibc's aliases. Parameters stay, since they tell overloads apart. Any other
 * name comes back as it is. */
cg_symbol cg_symbol_tidy(cg_span text, cg_buffer *scratch);

#endif
