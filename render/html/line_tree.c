/* A frame of this tree is a line, the call that led to it, and the context (contexts.c) that it
 * lies in. The context tells the script whether the frame's own samples count.
 *
 * A record has two keys, both chosen to be small numbers: the step from the previous record's
 * context, and a place in "pairs", which lists the pairs of a line and a call, commonest first. */
#include "render/html/line_tree.h"

#include "render/html/packed.h"

typedef struct {
    cg_numbering line_and_call; /* pairs of the two */
    cg_id *context, *pair;      /* by frame */
    cg_call_tree tree;
    cg_id *uses, *rank; /* by pair of a line and a call */
} line_tree;

static bool has_cost(const line_tree *work, cg_id frame)
{
    return work->tree.items[frame].total.before || work->tree.items[frame].total.after;
}

static int by_falling_keys(const void *tree, cg_id a, cg_id b)
{
    const line_tree *work = tree;
    int order = CG_COMPARE(work->context[b], work->context[a]);
    return order ? order : CG_COMPARE(work->rank[work->pair[b]], work->rank[work->pair[a]]);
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
    cg_numbering labels = {0}; /* a frame has one of these in place of a node */
    work->context = CG_NEW(cg_id, profile->copies.count + 1);
    work->pair = CG_NEW(cg_id, profile->copies.count + 1);
    cg_id *frame_of_copy = cg_ids_new(profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id line = number_at(numbers.of_line, lines->line_of_copy[copy]);
        cg_id call = number_at(numbers.of_call, lines->call_of_copy[copy]);
        cg_id pair = cg_numbering_add(&work->line_and_call, cg_pair(line, call));
        cg_id label = cg_numbering_add(&labels, cg_pair(numbers.of_copy[copy], pair));
        cg_id caller = profile->copies.items[copy].parent;
        frame_of_copy[copy] =
            cg_frames_enter(&frames, caller == CG_NONE ? 0 : frame_of_copy[caller], label);
        work->context[frame_of_copy[copy]] = numbers.of_copy[copy];
        work->pair[frame_of_copy[copy]] = pair;
    }
    cg_numbering_free(&labels);
    work->tree = cg_call_tree_of_frames(graph, &frames, frame_of_copy);
    cg_frames_free(&frames);
    free(frame_of_copy);
}

static int commonest_first(const void *context, cg_id a, cg_id b)
{
    const line_tree *work = context;
    const uint64_t *pairs = work->line_and_call.keys.items;
    int order = CG_COMPARE(work->uses[b], work->uses[a]);
    return order ? order : CG_COMPARE(pairs[a], pairs[b]);
}

/* Adds "pairs" as [line, call, line, call, ...], and ranks them. */
static void add_pairs(cg_json_text *json, line_tree *work)
{
    size_t count = work->line_and_call.keys.count;
    work->uses = CG_NEW(cg_id, count);
    work->rank = CG_NEW(cg_id, count);
    for (cg_id frame = 1; frame < work->tree.count; frame++)
        work->uses[work->pair[frame]] += has_cost(work, frame);
    cg_id *order = cg_ids_in_order(count, commonest_first, work);
    cg_json_open(json, "pairs", '[');
    for (cg_id rank = 0; rank < count && work->uses[order[rank]]; rank++) {
        uint64_t pair = work->line_and_call.keys.items[order[rank]];
        cg_json_add_count(json, NULL, cg_pair_high(pair));
        cg_json_add_count(json, NULL, cg_pair_low(pair));
        work->rank[order[rank]] = rank;
    }
    cg_json_close(json, ']');
    free(order);
}

/* Twice the distance, plus 1 for a step back. */
static uint64_t step_between(uint64_t from, uint64_t to)
{
    return to >= from ? 2 * (to - from) : 2 * (from - to) + 1;
}

/* Children are sorted, so that the order of the samples in the profile changes nothing. */
static cg_packed_tree pack(const line_tree *work)
{
    const cg_call_frame *frames = work->tree.items;
    cg_packed_tree packed = {0};
    cg_id_list waiting = {0};
    cg_id previous = 0;
    CG_PUSH(waiting, 0);
    while (waiting.count) {
        cg_id frame = waiting.items[--waiting.count];
        size_t first = waiting.count;
        for (cg_id child = frames[frame].first_child; child != CG_NONE;
             child = frames[child].next_sibling) {
            if (has_cost(work, child))
                CG_PUSH(waiting, child);
        }
        size_t children = waiting.count - first;
        cg_ids_sort(waiting.items + first, children, by_falling_keys, work);
        cg_packed_add_record(&packed, children, cg_cost_outside_children(&work->tree, frame),
                             (cg_call_cost){0});
        cg_id context = work->context[frame];
        cg_packed_add_key(&packed, step_between(previous, context));
        cg_packed_add_key(&packed, frame ? work->rank[work->pair[frame]] : 0);
        previous = context;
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
        cg_json_open_line(json, "", "tree", '{');
        add_pairs(json, &work);
        cg_packed_tree packed = pack(&work);
        cg_packed_finish(&packed, json);
        cg_json_close(json, '}');
    }
    cg_numbering_free(&work.line_and_call);
    cg_free_all((void *[]){work.tree.items, work.uses, work.rank, work.context, work.pair}, 5);
}
