/* cg/profile/pairing/surroundings.h: what one side of a comparison shows around each function: its
 * callers, its callees, and its neighbours in its file. Functions have the numbers that pairing by
 * name gave them. */
#ifndef CG_SURROUNDINGS_H
#define CG_SURROUNDINGS_H

#include "cg/profile/links.h"
#include "cg/profile/pairing/pairing.h"

typedef struct {
    uint64_t file; /* a hash of its base name, since directories change; 0 if it is unknown */
    uint32_t line; /* 0 if unknown */
    /* How many samples the function was on the stack for; infinite if the runs were not sampled. */
    double samples;

    /* The rest is set by cg_surroundings_update, and counts only functions that both sides have. */
    cg_id neighbour_counts[2]; /* by cg_direction */
    cg_id above, below;        /* the nearest functions in its file, or CG_NONE */
} cg_surrounding;

typedef struct {
    size_t count;
    cg_surrounding *of;  /* by function */
    cg_numbering calls;  /* cg_pair(caller, callee), without calls of a function to itself */
    cg_links links[2];   /* the same by cg_direction */
    cg_id_list by_place; /* the functions that have a line, in order of file and line */
} cg_surroundings;

/* Add each run of the side, then call cg_surroundings_finish. */
cg_surroundings cg_surroundings_new(size_t function_count);
void cg_surroundings_add_run(cg_surroundings *side, const cg_run *run);
void cg_surroundings_finish(cg_surroundings *side);
void cg_surroundings_free(cg_surroundings *side);

/* `partners` is by function: what it is on the other side, or CG_NONE. O(functions + calls). */
void cg_surroundings_update(cg_surroundings *side, const cg_id *partners);

/* Whether `neighbour` is a callee or a caller of the function, as `way` says. */
bool cg_surroundings_link(cg_surroundings *side, cg_id function, cg_direction way, cg_id neighbour);

#endif
