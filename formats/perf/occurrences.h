/* formats/perf/occurrences.h: the distinct places at which each function occurs in the stacks. They
 * are kept only if files or lines are wanted.
 *
 * We know whether an object is still the one that ran only after all its frames have been checked.
 * So while the samples are read, a frame's line number holds the index of its occurrence plus 1,
 * and formats/perf/locate.h later replaces that by the real line. */
#ifndef CG_PERF_OCCURRENCES_H
#define CG_PERF_OCCURRENCES_H

#include "formats/perf/line.h"
#include "formats/samples.h"

/* What perf printed about a frame's position. This struct and the next are hashed as bytes, so they
 * must have no padding. */
typedef struct {
    uint64_t address, offset; /* the second may be CG_PERF_NO_OFFSET */
    cg_id file;               /* of -F +srcline, in the stack's texts; or CG_NONE */
    uint32_t line;
} cg_perf_location;

enum {
    CG_PERF_INNERMOST = 1, /* perf printed no function inlined into it */
    CG_PERF_CALLER = 2,    /* its address is where a call returns to, or just before that */
    CG_PERF_NO_OBJECT = 4  /* perf printed even the real frame as inlined */
};

/* One function at one location. Inlining puts several functions at the same location. */
typedef struct {
    cg_id location, master;
    cg_id symbol, object; /* of the real frame, in the stack's texts */
    uint32_t level;       /* 0 for the real frame, 1 for what is inlined into that, and so on */
    uint32_t flags;       /* the flags above */
} cg_perf_occurrence;

/* The occurrence that was last found at a location; at first its master is CG_NONE. */
typedef struct {
    cg_perf_occurrence occurrence;
    cg_id frame_line;
} cg_perf_latest;

/* Start from all zeros; release with cg_perf_occurrences_free. */
typedef struct {
    cg_pool location_ids, occurrence_ids;
    CG_ARRAY(cg_perf_location) locations;
    CG_ARRAY(cg_perf_occurrence) all;
    CG_ARRAY(cg_perf_latest) latest; /* by location */
} cg_perf_occurrences;

void cg_perf_occurrences_free(cg_perf_occurrences *occurrences);

cg_id cg_perf_occurrences_add_location(cg_perf_occurrences *occurrences, cg_perf_location location);

/* Records the occurrence, and returns the value for `line` in its cg_frame. */
cg_id cg_perf_occurrences_add(cg_perf_occurrences *occurrences, cg_reading *reading,
                              cg_perf_occurrence occurrence);

#endif
