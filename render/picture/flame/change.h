/* render/picture/flame/change.h: how much of a frame's change is more than noise. */
#ifndef CG_FLAME_CHANGE_H
#define CG_FLAME_CHANGE_H

#include "render/picture/flame/bars.h"

/* In percent of the base total; each is 0 unless it is significant. */
typedef struct {
    double total;
    double own;      /* the part that arose in this frame itself */
    bool is_removed; /* it is gone with all its callees, but its caller remains */
} cg_flame_change;

/* How far a significant change lies from the end of its interval that is nearer to 0. */
double cg_flame_margin(double percent, cg_interval interval);

/* By bar; all 0 without a comparison. The caller frees the array. */
cg_flame_change *cg_flame_changes(const cg_graph *graph, const cg_flame_layout *layout,
                                  bool inverted);

#endif
