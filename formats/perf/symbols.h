/* formats/perf/symbols.h: finding, in an object, the function that perf printed.
 *
 * perf's address is an offset in the file, or an address in memory, by its version and by whether
 * there are call chains. Either keeps the frame within a page. Its name is one of a function's
 * aliases, and has no parameters to tell overloads apart. Together they nearly always suffice. */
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
    cg_span name;       /* tidy */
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
