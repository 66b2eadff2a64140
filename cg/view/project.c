#include "cg/view/project.h"

#include "cg/base/limits.h"

static cg_id find_or_add(cg_projection *projection, uint64_t ends)
{
    cg_probe probe = cg_index_probe(&projection->index, cg_projection_hash(ends));
    for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
        if (projection->sums.items[id].ends == ends)
            return id;
    }
    cg_id id = (cg_id)projection->sums.count;
    if (ends >> 32 == (cg_id)ends && projection->view->graph->grouped)
        return CG_NONE;
    if (id == CG_MAX_VIEW_EDGES) {
        projection->too_many = true;
        return CG_NONE;
    }
    CG_PUSH(projection->sums, (cg_edge_sums){.ends = ends});
    cg_probe_insert(&probe, id);
    return id;
}

cg_edge_sums *cg_projection_join(cg_projection *projection, uint64_t ends, unsigned way)
{
    if (cg_projection_excludes(projection, way))
        return NULL;
    cg_id id = find_or_add(projection, ends);
    if (id == CG_NONE)
        return NULL;
    projection->sums.items[id].ways |= (uint8_t)way;
    return &projection->sums.items[id];
}

cg_edge cg_edge_of_sums(const cg_edge_sums *sums)
{
    return (cg_edge){.from = (cg_id)(sums->ends >> 32),
                     .to = (cg_id)sums->ends,
                     .kind =
                         (cg_edge_kind)__builtin_ctz(sums->ways), /* a call wins over other kinds */
                     .direct = sums->ways & CG_WAY_DIRECT,
                     .elided = sums->ways & CG_WAY_ELIDED};
}

/* A stable counting sort by the edges' heads (shift 0) or tails (shift 32). It frees `order`, the
 * result of the previous pass, which is NULL for the first. */
static cg_id *sort_by_end(const cg_projection *projection, cg_id *order, int shift)
{
    const cg_edge_sums *sums = projection->sums.items;
    size_t count = projection->sums.count, nodes = projection->view->graph->nodes.count;
    cg_id *sorted = CG_NEW(cg_id, count), *next = CG_NEW(cg_id, nodes + 1);
    for (size_t id = 0; id < count; id++)
        next[(cg_id)(sums[id].ends >> shift) + 1]++;
    for (size_t node = 1; node < nodes; node++)
        next[node] += next[node - 1];
    for (cg_id at = 0; at < count; at++) {
        cg_id id = order ? order[at] : at;
        sorted[next[(cg_id)(sums[id].ends >> shift)]++] = id;
    }
    free(next);
    free(order);
    return sorted;
}

cg_id *cg_projection_order(const cg_projection *projection)
{
    return sort_by_end(projection, sort_by_end(projection, NULL, 0), 32);
}
