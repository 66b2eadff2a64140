/* cg/tree/frames.h: which frames the stacks of a view have. Every tree of stacks takes its shape
 * from here: those of -T tree, the flame graph and the HTML page (call_tree.h), and the one on
 * which a picture's boxes are chosen (stacks.h).
 *
 * A frame is a node of the graph, reached by one path from the root. Two rules apply, in this
 * order:
 *  - A node that the view does not keep is taken out of every stack. Its cost goes to the nearest
 *    kept frame above it, but is not that frame's self cost.
 *  - A node that directly follows itself stays in one frame. Mutual recursion is not folded. */
#ifndef CG_FRAMES_H
#define CG_FRAMES_H

#include "cg/base/hash.h"
#include "cg/graph/graph.h"

/* Frames are numbered from 0, each after its parent. Frame 0 is the root, above all stacks. */
typedef struct {
    CG_ARRAY(uint64_t) keys; /* by frame */
    cg_index index;
    /* Keeps the stacks in which a node called itself apart from those in which it did not, as two
     * sibling frames of that node. Adding up such siblings gives the usual tree. */
    bool separates_recursion;
} cg_frames;

/* Has only the root. */
cg_frames cg_frames_new(void);
void cg_frames_free(cg_frames *frames);

/* Finds or adds the frame in which `node` runs when `parent` calls it. Pass CG_NONE for a node that
 * is not kept. */
cg_id cg_frames_enter(cg_frames *frames, cg_id parent, cg_id node);

/* Finds or adds the frame for a caller's own numbered set of stacks, such as those of one thread.
 * It is a child of the root, and has no node. */
cg_id cg_frames_enter_subset(cg_frames *frames, cg_id subset);

/* Enters all the stacks of a graph that has a tree, and returns each copy's frame in an array that
 * the caller frees. `kept` is by node. A stack starts below the frame that `start_of_copy` gives
 * for its outermost copy, or below the root if that is NULL. O(copies). */
cg_id *cg_frames_enter_copies(cg_frames *frames, const cg_graph *graph, const bool *kept,
                              const cg_id *start_of_copy);

static inline size_t cg_frames_count(const cg_frames *frames)
{
    return frames->keys.count;
}

/* CG_NONE for the root. */
cg_id cg_frames_parent(const cg_frames *frames, size_t frame);

/* CG_NONE for the root and for a subset. */
cg_id cg_frames_node(const cg_frames *frames, size_t frame);

/* Whether this is the sibling in which the node called itself; see `separates_recursion`. */
bool cg_frames_is_recursive(const cg_frames *frames, size_t frame);

#endif
