/* formats/perf/stack.h: turns the frames that perf prints for a sample into a stack of the profile.
 */
#ifndef CG_PERF_STACK_H
#define CG_PERF_STACK_H

#include "formats/names/frame.h"
#include "formats/perf/occurrences.h"
#include "formats/perf/problems.h"

/* A frame as printed: a symbol of an object, at an address. */
typedef struct {
    cg_id symbol;
    unsigned location : 31; /* in `occurrences`, if files are wanted */
    unsigned inlined : 1;
    uint64_t address;
} cg_perf_entry;

typedef struct {
    cg_id name, object; /* in `texts` */
    cg_id first_frame;  /* in `frames`; CG_NONE until the symbol is used */
    cg_id frame_count;  /* more than one for a chain of inlined Java methods */
} cg_perf_symbol;

/* Start from {.namer.reading = ...}; release with cg_perf_stack_free. */
typedef struct {
    CG_ARRAY(cg_perf_entry) entries; /* the sample being read, innermost first */
    bool has_inlined;                /* any entry so far was inlined */
    bool is_exact; /* the entries come from perf.data, and lack the flaws of perf's text */

    cg_frame_namer namer;
    cg_pool texts;
    cg_numbering symbol_ids;
    CG_ARRAY(cg_perf_symbol) symbols;
    CG_ARRAY(cg_frame) frames;
    cg_perf_occurrences occurrences;
} cg_perf_stack;

void cg_perf_stack_free(cg_perf_stack *stack);

cg_perf_entry cg_perf_stack_entry(cg_perf_stack *stack, const cg_perf_frame *frame);

/* Reads the line that -F +srcline prints under a frame. Any other line is ignored. */
void cg_perf_stack_annotate(cg_perf_stack *stack, cg_perf_entry *entry, cg_span line);

/* How the call chain in `entries` ends. It must not be empty. */
cg_perf_ending cg_perf_stack_ending(const cg_perf_stack *stack);

/* Makes `entries` the builder's current stack, and empties them. */
bool cg_perf_stack_finish(cg_perf_stack *stack, cg_samples *samples);

#endif
