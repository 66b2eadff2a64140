/* cg/view/chooser.h: the boxes that one weighing asks for, the most telling first.
 *
 * A few are needed whatever else is drawn. After them comes, one at a time, the one that is worth
 * most (cg/view/worth.h). */
#ifndef CG_CHOOSER_H
#define CG_CHOOSER_H

#include "cg/view/division.h"

typedef struct {
    const cg_graph *graph;
    cg_candidates candidates;
    cg_division *division;
    bool *is_needed, *is_barred; /* by candidate */
    cg_id_list chosen;           /* candidates */
    size_t started_count;        /* so many of them were there at the start */
    size_t barred_count;
} cg_chooser;

/* Starts with the needed ones: any causes of a change, the hottest, the entry and, unless it is
 * only for `context`, large calls into libraries. The chooser must not be moved. */
void cg_chooser_start(cg_chooser *chooser, const cg_view *selection, cg_weighing weighing,
                      size_t room, bool context);
/* Accepts one of all zeros. */
void cg_chooser_free(cg_chooser *chooser);

/* Drops the last, or adds more while they are worthwhile. */
void cg_chooser_resize(cg_chooser *chooser, size_t count);

/* These take a node of the graph, which need not be a candidate. */
void cg_chooser_add(cg_chooser *chooser, cg_id node);
bool cg_chooser_needs(const cg_chooser *chooser, cg_id node);
/* Drops it for good, and with it some of the choices that it swayed. */
void cg_chooser_bar(cg_chooser *chooser, cg_id node);

#endif
