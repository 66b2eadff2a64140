/* formats/firefox/frames.h: the functions that a row of the frame table stands for. */
#ifndef CG_FIREFOX_FRAMES_H
#define CG_FIREFOX_FRAMES_H

#include "formats/firefox/symbols.h"
#include "formats/names/frame.h"

/* Start from {.file = ..., .symbols = ..., .namer.reading = ...}. */
typedef struct {
    const cg_fx_file *file;
    cg_fx_symbols *symbols;
    cg_frame_namer namer;
    CG_ARRAY(cg_frame) frames;
    const char *nameless_library; /* the alphabetically first with unnamed addresses, or NULL */
    cg_fx_places places;
} cg_fx_frames;

void cg_fx_frames_free(cg_fx_frames *frames);

/* Appends the row's frames, the outermost first. Gecko's (root) has none. */
void cg_fx_frames_add(cg_fx_frames *frames, const cg_fx_thread *thread, int64_t row);

#endif
