/* render/picture/flame/frames.h: the tree that a flame graph draws.
 *
 * A frame is a node on one path from a root, whatever lines or labels its copies differ by. Nodes
 * that the view drops are taken out of every stack. */
#ifndef CG_FLAME_FRAMES_H
#define CG_FLAME_FRAMES_H

#include "cg/view/view.h"

/* `before` is the base's, and 0 without one. */
typedef struct {
    cg_cost before, after;
} cg_flame_cost;

typedef struct {
    cg_id node, parent; /* the parent is a smaller frame */
    cg_flame_cost total;
    cg_flame_cost own;  /* of the stacks that end here */
    cg_flame_cost self; /* the part of that which no dropped node had */
    uint8_t marks;
} cg_flame_frame;

/* Frame 0 stands above all stacks, and has no node. Release with free(frames.items). */
typedef CG_ARRAY(cg_flame_frame) cg_flame_frames;

/* The graph must have a tree. O(copies). */
cg_flame_frames cg_flame_frames_of(const cg_view *view);

/* The same stacks from their ends. That tree can be far larger, so it stops below frames that hold
 * less than `least_share` of it, and after `most_rows`. */
cg_flame_frames cg_flame_frames_invert(const cg_graph *graph, const cg_flame_frames *frames,
                                       double least_share, size_t most_rows);

/* What a width stands for: both sides of a comparison, so that what was removed has one too. */
double cg_flame_weight(const cg_graph *graph, cg_flame_cost cost);

#endif
