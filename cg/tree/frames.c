#include "cg/tree/frames.h"

/* A frame's key is the pair of its parent and a label. The label is a multiple of KINDS for the
 * number of the node or subset, plus one of these. */
typedef enum { PLAIN, RECURSIVE, WITHOUT_NODE, KINDS = 4 } frame_kind;

/* Most frames come directly after their parent. Such a frame is found by looking there, so it need
 * not be in the hash index. */
static cg_id find_or_add(cg_frames *frames, cg_id parent, cg_id number, frame_kind kind)
{
    uint64_t key = cg_pair(parent, number * KINDS + kind);
    cg_id next = parent + 1, added = (cg_id)frames->keys.count; /* `next` is 0 for CG_NONE */
    if (next < added) {
        if (frames->keys.items[next] == key)
            return next;
        cg_probe probe = cg_index_probe(&frames->index, cg_hash_mix(key, 0));
        for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
            if (frames->keys.items[id] == key)
                return id;
        }
        cg_probe_insert(&probe, added);
    }
    CG_PUSH(frames->keys, key);
    return added;
}

static cg_id label_of(const cg_frames *frames, size_t frame)
{
    return cg_pair_low(frames->keys.items[frame]);
}

cg_id cg_frames_parent(const cg_frames *frames, size_t frame)
{
    return cg_pair_high(frames->keys.items[frame]);
}

cg_id cg_frames_node(const cg_frames *frames, size_t frame)
{
    cg_id label = label_of(frames, frame);
    return label % KINDS == WITHOUT_NODE ? CG_NONE : label / KINDS;
}

bool cg_frames_is_recursive(const cg_frames *frames, size_t frame)
{
    return label_of(frames, frame) % KINDS == RECURSIVE;
}

cg_frames cg_frames_new(void)
{
    cg_frames frames = {0};
    find_or_add(&frames, CG_NONE, 0, WITHOUT_NODE);
    return frames;
}

void cg_frames_free(cg_frames *frames)
{
    free(frames->keys.items);
    free(frames->index.slots);
    *frames = (cg_frames){0};
}

cg_id cg_frames_enter(cg_frames *frames, cg_id parent, cg_id node)
{
    if (node == CG_NONE)
        return parent;
    if (node != cg_frames_node(frames, parent))
        return find_or_add(frames, parent, node, PLAIN);
    if (frames->separates_recursion)
        return find_or_add(frames, cg_frames_parent(frames, parent), node, RECURSIVE);
    return parent;
}

cg_id cg_frames_enter_subset(cg_frames *frames, cg_id subset)
{
    return find_or_add(frames, 0, subset, WITHOUT_NODE);
}

cg_id *cg_frames_enter_copies(cg_frames *frames, const cg_graph *graph, const bool *kept,
                              const cg_id *start_of_copy)
{
    const cg_profile *profile = graph->profile;
    cg_id *frame_of = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id caller = profile->copies.items[copy].parent, node = graph->node_of[copy];
        cg_id above = 0;
        if (caller != CG_NONE)
            above = frame_of[caller];
        else if (start_of_copy)
            above = start_of_copy[copy];
        frame_of[copy] = kept[node] ? cg_frames_enter(frames, above, node) : above;
    }
    return frame_of;
}
