/* cg/view/project.h: finding a view's edges, which is called projecting it. This is what view.c
 * shares with project_tree.c and project_arcs.c. */
#ifndef CG_PROJECT_H
#define CG_PROJECT_H

#include "cg/view/view.h"

/* A way describes the paths between two nodes. It is a set of bits: one for each cg_edge_kind that
 * occurs on a path, and the following. */
enum {
    CG_WAY_DIRECT = 1 << (CG_EDGE_CONTAINS + 1),
    CG_WAY_ELIDED = 2 * CG_WAY_DIRECT,
    CG_WAY_WEIGHED = 4 * CG_WAY_DIRECT /* its cost is in the weight */
};

static inline unsigned cg_way_of(cg_edge_kind kind, bool direct)
{
    return 1U << kind | (direct ? CG_WAY_DIRECT : CG_WAY_ELIDED);
}

/* An edge's figures for one metric, while they are being added up. One is updated for almost every
 * copy of a large tree, so the struct is kept small enough to stay in the cache. */
typedef struct {
    uint64_t ends; /* cg_pair(from, to) */
    cg_cost weight;
    cg_id open_end; /* for a tree; see cg/profile/tree.h */
    uint8_t ways;
    uint8_t weight_marks, calls_marks;
    cg_side_set sides; /* of its arcs */
    cg_cost strength, calls;
} cg_edge_sums;

typedef struct {
    const cg_view *view;
    const cg_metric *metric;
    CG_ARRAY(cg_edge_sums) sums; /* in order of discovery */
    cg_index index;
    bool too_many; /* CG_MAX_VIEW_EDGES was passed: the method may stop */
} cg_projection;

static inline bool cg_projection_excludes(const cg_projection *projection, unsigned way)
{
    return way & CG_WAY_ELIDED && projection->view->graph->has_only_direct_edges;
}

/* Records a way between a pair of kept nodes, and returns the sums of their edge, which are valid
 * until the next call. Returns NULL for an excluded way, for an edge from a group to itself, and
 * once there are too many edges. */
cg_edge_sums *cg_projection_join(cg_projection *projection, uint64_t ends, unsigned way);

static inline uint64_t cg_projection_hash(uint64_t ends)
{
    return ends * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

/* A faster cg_projection_join that tries only the first slot of the hash table. If it returns NULL,
 * call cg_projection_join. */
static inline cg_edge_sums *cg_projection_rejoin(const cg_projection *projection, uint64_t ends,
                                                 unsigned way)
{
    cg_id id = cg_index_guess(&projection->index, cg_projection_hash(ends));
    if (id == CG_NONE || projection->sums.items[id].ends != ends)
        return NULL;
    projection->sums.items[id].ways |= (uint8_t)way;
    return &projection->sums.items[id];
}

/* The edge without its figures. */
cg_edge cg_edge_of_sums(const cg_edge_sums *sums);

/* The places in `sums`, sorted by tail and then by head. The caller frees the array. */
cg_id *cg_projection_order(const cg_projection *projection);

void cg_project_tree(cg_projection *projection);
void cg_project_arcs(cg_projection *projection);

#endif
