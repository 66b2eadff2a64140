/* A frame of this tree is a line, the call that led to it, and the context (contexts.c) that it
 * lies in. The context tells the script whether the frame's own samples count. */
#include "render/html/line_tree.h"

#include "render/html/packed.h"

enum { CONTEXT, LINE, CALL, KEYS };

typedef struct {
    cg_numbering line_and_call; /* pairs of the two */
    cg_numbering labels; /* pairs of a context and one of those; a frame has one as its node */
    cg_call_tree tree;
} line_tree;

static cg_id key_of(const line_tree *work, cg_id frame, size_t key)
{
    if (frame == 0)
        return 0;
    uint64_t label = work->labels.keys.items[work->tree.items[frame].node];
    if (key == CONTEXT)
        return cg_pair_high(label);
    uint64_t pair = work->line_and_call.keys.items[cg_pair_low(label)];
    return key == LINE ? cg_pair_high(pair) : cg_pair_low(pair);
}

static int by_falling_keys(const void *work, cg_id a, cg_id b)
{
    int order = 0;
    for (size_t key = 0; !order && key < KEYS; key++)
        order = CG_COMPARE(key_of(work, b, key), key_of(work, a, key));
    return order;
}

static cg_id number_at(const cg_id *numbers, cg_id place)
{
    return place == CG_NONE ? 0 : numbers[place];
}

static void build(line_tree *work, const cg_graph *graph, const cg_lines *lines,
                  cg_page_numbers numbers)
{
    const cg_profile *profile = graph->profile;
    cg_frames frames = cg_frames_new();
    cg_id *frame_of_copy = cg_ids_new(profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id line = number_at(numbers.of_line, lines->line_of_copy[copy]);
        cg_id call = number_at(numbers.of_call, lines->call_of_copy[copy]);
        cg_id pair = cg_numbering_add(&work->line_and_call, cg_pair(line, call));
        cg_id label = cg_numbering_add(&work->labels, cg_pair(numbers.of_copy[copy], pair));
        cg_id caller = profile->copies.items[copy].parent;
        frame_of_copy[copy] =
            cg_frames_enter(&frames, caller == CG_NONE ? 0 : frame_of_copy[caller], label);
    }
    work->tree = cg_call_tree_of_frames(graph, &frames, frame_of_copy);
    cg_frames_free(&frames);
    free(frame_of_copy);
}

/* Children are sorted, so that the order of the samples in the profile changes nothing. */
static cg_packed_tree pack(const line_tree *work)
{
    const cg_call_frame *frames = work->tree.items;
    cg_packed_tree packed = {0};
    cg_id_list waiting = {0};
    CG_PUSH(waiting, 0);
    while (waiting.count) {
        cg_id frame = waiting.items[--waiting.count];
        size_t first = waiting.count;
        for (cg_id child = frames[frame].first_child; child != CG_NONE;
             child = frames[child].next_sibling) {
            if (frames[child].total.before || frames[child].total.after)
                CG_PUSH(waiting, child);
        }
        size_t children = waiting.count - first;
        cg_ids_sort(waiting.items + first, children, by_falling_keys, work);
        cg_packed_add_record(&packed, children, cg_cost_outside_children(&work->tree, frame),
                             (cg_call_cost){0});
        for (size_t key = 0; key < KEYS; key++)
            cg_packed_add_key(&packed, key_of(work, frame, key));
    }
    free(waiting.items);
    return packed;
}

void cg_html_add_line_tree(cg_json_text *json, const cg_graph *graph, const cg_lines *lines,
                           cg_page_numbers numbers)
{
    line_tree work = {0};
    build(&work, graph, lines, numbers);
    if (work.tree.count <= CG_MOST_RECORDS) {
        cg_packed_tree packed = pack(&work);
        cg_json_open_line(json, "", "tree", '{');
        cg_packed_finish(&packed, json);
        cg_json_close(json, '}');
    }
    cg_numbering_free(&work.line_and_call);
    cg_numbering_free(&work.labels);
    free(work.tree.items);
}
