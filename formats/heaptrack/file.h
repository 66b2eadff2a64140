/* formats/heaptrack/file.h: the tables of a heaptrack recording, and what each stack allocated.
 *
 * A recording is text, with one record on each line: a letter, then numbers in hexadecimal.
 * Strings, addresses and traces are numbered from 1 in the order of their records, and 0 means
 * none. Each table here starts with an empty row, so the file's numbers are its indexes. All
 * indexes have been checked, and a trace's caller comes before it. */
#ifndef CG_HEAPTRACK_FILE_H
#define CG_HEAPTRACK_FILE_H

#include "formats/reader.h"

typedef enum {
    CG_HEAPTRACK_PEAK, /* bytes that were live when the whole heap first reached its largest size */
    CG_HEAPTRACK_LEAKED, /* bytes that were live at the end, before any suppression */
    CG_HEAPTRACK_ALLOCATED,
    CG_HEAPTRACK_ALLOCATIONS,
    CG_HEAPTRACK_TEMPORARY, /* allocations that were freed before anything else was done */
    CG_HEAPTRACK_FIGURES
} cg_heaptrack_figure;

typedef struct {
    cg_id function, file; /* strings */
    uint32_t line;        /* the one that was running */
} cg_heaptrack_frame;

/* A code address, with one frame for each function that is inlined there, innermost first. */
typedef struct {
    cg_id module; /* a string */
    cg_id first_frame, frame_count;
} cg_heaptrack_address;

/* A stack, as its innermost address and the trace of the rest. */
typedef struct {
    cg_id address, caller;
    uint64_t peaks_seen; /* used by file.c while it reads */
    cg_cost figures[CG_HEAPTRACK_FIGURES];
} cg_heaptrack_trace;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_span) strings;
    CG_ARRAY(cg_heaptrack_frame) frames;
    CG_ARRAY(cg_heaptrack_address) addresses;
    CG_ARRAY(cg_heaptrack_trace) traces;
} cg_heaptrack_file;

bool cg_heaptrack_sniff(cg_span head);

/* Reads the whole input into a file that is all zeros, and sets the profile's title. Free the file
 * even after a failure. */
bool cg_heaptrack_file_read(cg_heaptrack_file *file, cg_reading *reading);
void cg_heaptrack_file_free(cg_heaptrack_file *file);

#endif
