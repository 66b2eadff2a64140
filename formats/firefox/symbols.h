/* formats/firefox/symbols.h: names for the bare addresses that samply saves. They come from the
 * .syms.json file that it writes beside the profile, or else from the libraries themselves. */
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

/* Reads the .syms.json file, if there is one. Returns NULL, with a message, if it is damaged. */
cg_fx_symbols *cg_fx_symbols_open(cg_reading *reading);
void cg_fx_symbols_free(cg_fx_symbols *symbols);

/* Fills `places` with the function at this offset from the library's start, followed by those that
 * are inlined there. It is left empty if the address is unknown. The texts last as long as
 * `symbols`. */
void cg_fx_symbols_find(cg_fx_symbols *symbols, const cg_fx_file *file,
                        const cg_fx_library *library, uint64_t address, cg_fx_places *places);

#endif
