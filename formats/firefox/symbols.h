/* formats/firefox/symbols.h: names for the bare addresses that samply saves. They come from its
 * side file, or else from the libraries themselves. */
#ifndef CG_FIREFOX_SYMBOLS_H
#define CG_FIREFOX_SYMBOLS_H

#include "formats/firefox/file.h"

typedef struct {
    cg_span name, file; /* the file may be empty */
    uint32_t line;      /* the one that was running, in `line_file` */
    cg_span line_file;
} cg_fx_place;

typedef CG_ARRAY(cg_fx_place) cg_fx_places;
typedef struct cg_fx_symbols cg_fx_symbols;

/* Reads the side file beside the input, if there is one. NULL if that is damaged. */
cg_fx_symbols *cg_fx_symbols_open(cg_reading *reading);
void cg_fx_symbols_free(cg_fx_symbols *symbols);

/* Replaces `places` by the function at this distance from the library's start, and then those that
 * are inlined there; by none if nothing knows it. The texts last as long as the symbols. */
void cg_fx_symbols_find(cg_fx_symbols *symbols, const cg_fx_file *file,
                        const cg_fx_library *library, uint64_t address, cg_fx_places *places);

#endif
