/* cg/profile/remap.h: carrying one profile into another, with every column.
 *
 * Merging, comparing, shaping, exporting and the readers' own repairs all go through here. They
 * differ only in the plan. */
#ifndef CG_REMAP_H
#define CG_REMAP_H

#include "cg/profile/profile.h"

/* What becomes of a copy. Arcs and sites go with their ends. */
enum {
    CG_FATE_DROPPED = 1,  /* in a tree, all that is below it must be dropped too */
    CG_FATE_FOLDED = 2,   /* in a tree, its parent takes its self cost and its children */
    CG_FATE_COSTLESS = 4, /* its self cost is left behind */
    CG_FATE_PIECE = 8,    /* with FOLDED: it was a part of its parent, not a call from there */
};

typedef struct {
    const cg_id *masters; /* by the source's master: the target's. NULL if the ids are the same */
    const uint8_t *fates; /* by the source's copy: CG_FATE_s. NULL if all go over as they are */
    bool without_contexts, without_parents; /* copies that differ only in these become one */
    const cg_context *contexts;             /* to stand for the source's, by their ids; or NULL */
    /* By the source's master: added to the lines in its own file, which becomes that of the
     * target's master. May be NULL. */
    const int64_t *line_shifts;
} cg_remap_plan;

typedef struct {
    cg_profile *target;
    const cg_profile *source;
    cg_remap_plan plan;
    cg_id *copy, *arc, *site; /* by the source's: the target's, or CG_NONE */
} cg_remap;

/* Adds the source's copies, arcs and sites to the target, without their figures. Expected time
 * O(copies + arcs + sites). The plan's arrays must outlive the result. */
cg_remap cg_remap_new(cg_profile *target, const cg_profile *source, cg_remap_plan plan);
void cg_remap_free(cg_remap *map);

/* Adds a metric of the source, and its total, to one that goes by the target's ids. False on
 * overflow. */
bool cg_remap_metric(const cg_remap *map, cg_metric *sum, const cg_metric *metric);

/* Carries the attributes of the target's masters that are on `sides` alone, or of all if that is 0,
 * and of its copies from `first_copy` on. */
void cg_remap_attributes(const cg_remap *map, cg_side_set sides, cg_id first_copy);

/* Adds all that was recorded: each metric that the target has too, calls, attributes, summaries,
 * health and the number of runs. False on overflow. */
bool cg_remap_all(const cg_remap *map);

/* A profile of no runs and no functions, with the source's description and metrics. */
cg_profile *cg_profile_new_like(const cg_profile *source);

/* The same with the source's masters, under their ids. */
cg_profile *cg_profile_new_with_masters(const cg_profile *source);

/* Carries everything into an empty target, which it returns. Only counts of calls can overflow, and
 * stop at 2^64 - 1. */
cg_profile *cg_remap_into(cg_profile *target, const cg_profile *source, cg_remap_plan plan);

/* The same into a new profile, in which the masters keep their ids. */
cg_profile *cg_remapped(const cg_profile *source, cg_remap_plan plan);

#endif
