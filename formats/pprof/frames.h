/* formats/pprof/frames.h: the functions that a location stands for. */
#ifndef CG_PPROF_FRAMES_H
#define CG_PPROF_FRAMES_H

#include "formats/pprof/filter.h"
#include "formats/pprof/namesakes.h"
#include "formats/samples.h"

/* A function within one mapping. It becomes a master only when some stack keeps it. */
typedef struct {
    cg_span name, file, module;
    cg_span file_of_lines; /* empty if that is the function's own */
    cg_id master;          /* CG_NONE until cg_pprof_intern */
    uint32_t line;         /* 0 if the file does not say where it starts */
    uint64_t address;      /* of code without a name */
    bool has_namesake; /* its file has a function of the same name that starts on another line */
    bool dropped;      /* the profile asks to remove it and all that it calls */
    bool is_piece;     /* under a frame of the same master it is that frame, not a recursive call */
    uint64_t variant;  /* stated only in our own export */
    cg_span stem;      /* likewise */
} cg_pprof_symbol;

typedef struct {
    cg_id symbol;
    uint32_t line;  /* the one being run */
    cg_frame known; /* the finished frame; its master is CG_NONE until the first use */
} cg_pprof_frame;

/* A run of `frames`, innermost first: all but the last are inlined. */
typedef struct {
    uint32_t first, count;
} cg_pprof_chain;

/* Release with cg_pprof_frames_free, even if opening failed. */
typedef struct {
    cg_pprof_file *file;
    cg_pprof_chain *chains; /* by location; empty until it is first asked for */
    CG_ARRAY(cg_pprof_frame) frames;
    CG_ARRAY(cg_pprof_symbol) symbols;
    cg_numbering symbol_keys;
    cg_id *last_symbols;           /* by function, which is nearly always in one mapping only */
    cg_pprof_identity *identities; /* by function */
    cg_id_list first_lines;        /* by master */
    cg_pprof_filter *filter;
    cg_buffer scratch;
    bool is_our_export;
    bool has_unnamed;
} cg_pprof_frames;

bool cg_pprof_frames_open(cg_pprof_frames *frames, cg_pprof_file *file);
void cg_pprof_frames_free(cg_pprof_frames *frames);

/* Fills chains[location], which then has at least one frame. */
bool cg_pprof_resolve(cg_pprof_frames *frames, cg_id location);

/* Gives the symbol its master. */
void cg_pprof_intern(cg_pprof_frames *frames, cg_pprof_symbol *symbol);

#endif
