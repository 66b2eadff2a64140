/* cg/profile/remap.h: copies one profile into another, with all its columns.
 *
 * Merging, comparing, filtering, exporting and the repairs that some readers make all use this.
 * They differ only in the plan. */
#ifndef CG_REMAP_H
#define CG_REMAP_H

#include "cg/profile/profile.h"

/* Flags that say what to do with a copy. An arc or a site is dropped if one of its ends is. */
enum {
    CG_REMAP_DROP = 1,         /* in a tree, all that is below it must be dropped too */
    CG_REMAP_FOLD = 2,         /* in a tree, its parent takes its self cost and its children */
    CG_REMAP_NO_SELF_COST = 4, /* the copy stays, without its self cost */
    CG_REMAP_NOT_A_CALL = 8,   /* with FOLD: it was part of its parent, not a callee */
};

typedef struct {
    const cg_id *masters;   /* by the source's master: the target's. NULL if the ids are the same */
    const uint8_t *actions; /* by the source's copy: the flags above. NULL keeps every copy */
    bool without_contexts, without_parents; /* copies that differ only in these become one */
    const cg_context *contexts;             /* replacements for the source's, by id; or NULL */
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

/* Copies the attributes of masters and copies. Unless `sides` is 0, only masters that are on
 * exactly those sides get them. Only the target's copies from `first_copy` on get them. */
void cg_remap_attributes(const cg_remap *map, cg_side_set sides, cg_id first_copy);

/* Adds all that was recorded: each metric that the target has too, calls, attributes, summaries,
 * health and the number of runs. False on overflow. */
bool cg_remap_all(const cg_remap *map);

/* A profile of no runs and no functions, with the source's description and metrics. */
cg_profile *cg_profile_new_like(const cg_profile *source);

/* The same with the source's masters, under their ids. */
cg_profile *cg_profile_new_with_masters(const cg_profile *source);

/* Copies everything into an empty target, and returns the target. Only call counts can overflow,
 * and they stop at 2^64 - 1. */
cg_profile *cg_remap_into(cg_profile *target, const cg_profile *source, cg_remap_plan plan);

/* The same into a new profile, in which the masters keep their ids. */
cg_profile *cg_remapped(const cg_profile *source, cg_remap_plan plan);

/* Call this after rewriting the texts of masters or contexts in place. Those that are now alike
 * become one, so ids may change. */
void cg_profile_rebuild(cg_profile *profile);

#endif
