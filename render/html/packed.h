/* render/html/packed.h: a tree with costs, packed into text for script/packed.js. */
#ifndef CG_HTML_PACKED_H
#define CG_HTML_PACKED_H

#include "cg/tree/call_tree.h"
#include "render/text/json_text.h"

/* With more records than this, the page would be slow to answer a click. */
enum { CG_MOST_RECORDS = 600000 };

/* Starts as all zeros. */
typedef struct {
    cg_buffer text;
    size_t count;
} cg_packed_tree;

/* Adds the next record in depth-first order. `hidden` is the cost of the callees that the view does
 * not keep. */
void cg_packed_add_record(cg_packed_tree *tree, size_t children, cg_call_cost self,
                          cg_call_cost hidden);

/* Adds a number to the last record, to say what it stands for. */
void cg_packed_add_key(cg_packed_tree *tree, uint64_t key);

/* Adds the members "count" and "packed", and releases the tree. */
void cg_packed_finish(cg_packed_tree *tree, cg_json_text *json);

/* A frame's total without those of its children. */
cg_call_cost cg_cost_outside_children(const cg_call_tree *tree, cg_id frame);

static inline cg_call_cost cg_cost_without(cg_call_cost cost, cg_call_cost part)
{
    cost.before -= CG_MIN(cost.before, part.before);
    cost.after -= CG_MIN(cost.after, part.after);
    return cost;
}

#endif
