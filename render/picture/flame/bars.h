/* render/picture/flame/bars.h: where the frames of a flame graph lie. */
#ifndef CG_FLAME_BARS_H
#define CG_FLAME_BARS_H

#include "cg/tree/call_tree.h"

/* One frame, or all the siblings that are too thin or too deep to draw. */
typedef struct {
    const cg_call_frame *frame; /* NULL for merged ones */
    cg_id above;                /* the parent's bar; CG_NONE in the first row */
    size_t merged_count;
    cg_call_cost total;
    size_t row;
    double left, right; /* in points */
} cg_flame_bar;

typedef struct {
    CG_ARRAY(cg_flame_bar) bars; /* row by row, from the left */
    size_t rows;
} cg_flame_layout;

typedef struct {
    double width, least_width; /* in points */
    size_t most_rows;          /* of frames; merged ones may take one more */
} cg_flame_room;

/* Siblings go by falling weight, then by id. Release with free(layout.bars.items). */
cg_flame_layout cg_flame_lay_out(const cg_graph *graph, const cg_call_tree *frames,
                                 cg_flame_room room);

/* The cost that a width stands for. In a comparison it is the sum of both sides, so that removed
 * code has a width too. */
double cg_flame_weight(const cg_graph *graph, cg_call_cost cost);

#endif
