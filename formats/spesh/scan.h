/* formats/spesh/scan.h: the few lines of a spesh log that can matter.
 *
 * Nine lines in ten are indented detail that no figure depends on. The scanner passes over them
 * sixteen bytes at a time, and never buffers the runs of NUL that a child process leaves. */
#ifndef CG_SPESH_SCAN_H
#define CG_SPESH_SCAN_H

#include "cg/base/buffer.h"
#include "formats/input/input.h"

/* Start from {.input = ...}; release `partial` with cg_buffer_free. */
typedef struct {
    cg_input *input;
    cg_span lines;     /* whole lines, not yet looked at */
    cg_span rest;      /* what follows them in the input's chunk */
    cg_buffer partial; /* a line that began in an earlier chunk */
} cg_spesh_scanner;

typedef enum {
    CG_SPESH_LINE,
    CG_SPESH_NUL_BYTES, /* the line that they interrupt is lost */
    CG_SPESH_TOO_LONG,
    CG_SPESH_END
} cg_spesh_scanned;

/* Finds the next line that starts in column 0 or contains ', # or s(. It may also return other
 * lines, and with `every` it skips none. Keeps the input's `line` and `unterminated` up to date. */
cg_spesh_scanned cg_spesh_scan(cg_spesh_scanner *scanner, bool every, cg_span *line);

#endif
