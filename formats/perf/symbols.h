/* formats/perf/symbols.h: finds the function that perf printed in an object's symbol table.
 *
 * Depending on its version and on whether there are call chains, perf prints an offset in the file
 * or an address in memory. In both, the position within a page is the same as in the object. The
 * name that it prints is any one of the function's aliases, without the parameters that tell
 * overloads apart. The position and the name together nearly always identify the function. */
#ifndef CG_PERF_SYMBOLS_H
#define CG_PERF_SYMBOLS_H

#include "cg/base/buffer.h"
#include "formats/native/objects.h"
#include "formats/perf/line.h"

/* Start from {.object = ...}; release with cg_perf_symbols_free. */
typedef struct {
    cg_object *object;
    cg_id *first, *next; /* lists of the symbols that start at each frame within a page */
    cg_id *tidy_names;   /* by symbol: in `names`, or CG_NONE until it is needed */
    cg_pool names;
    cg_buffer scratch;
    cg_native_frames frames;
} cg_perf_symbols;

void cg_perf_symbols_free(cg_perf_symbols *symbols);

typedef struct {
    cg_span name;       /* as cg_symbol_tidy gives it */
    bool is_debug_name; /* perf took it from the debugging information, which may lack its scope */
    uint64_t address, offset;
} cg_perf_query;

typedef enum {
    CG_PERF_MATCHED,
    CG_PERF_UNSURE,      /* several functions fit, or only one whose name may be spelt otherwise */
    CG_PERF_CONTRADICTED /* this is not the object that perf saw */
} cg_perf_match;

/* If matched, sets *address to the one in the object. */
cg_perf_match cg_perf_symbols_find(cg_perf_symbols *symbols, cg_perf_query query,
                                   uint64_t *address);

#endif
