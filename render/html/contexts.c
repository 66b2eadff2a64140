/* The page gets the view's call tree, with two distinctions that its script adds up again for
 * display. Each pair of process and thread has its own subtree, so that the user can choose one.
 * And the stacks in which a function called itself have their own frame, so that the cost of that
 * edge can be counted again after a focus. A frame of this finer tree is called a context. */
#include "render/html/contexts.h"

#include "render/html/packed.h"

/* The key of the root, of a thread, and of a context that stands for all of its parent's children
 * that were too small to keep. */
enum { NO_NODE_KEY = 0 };

enum { PROCESS, THREAD, LABELS };
static const char *const label_keys[LABELS] = {"process", "thread"};

typedef struct {
    const cg_profile *profile;
    cg_id attributes[LABELS];
    cg_numbering pairs; /* of the labels' text ids */
} thread_list;

static cg_id find_thread(thread_list *threads, cg_id copy)
{
    cg_id values[LABELS];
    for (size_t i = 0; i < LABELS; i++) {
        cg_id attribute = threads->attributes[i];
        values[i] = attribute == CG_NONE
                        ? CG_NONE
                        : cg_profile_attribute_of(threads->profile, attribute, copy);
    }
    return cg_numbering_add(&threads->pairs, cg_pair(values[PROCESS], values[THREAD]));
}

static const char *label_of(const thread_list *threads, cg_id thread, size_t label)
{
    uint64_t pair = threads->pairs.keys.items[thread];
    return cg_pool_text(&threads->profile->texts,
                        label == PROCESS ? cg_pair_high(pair) : cg_pair_low(pair));
}

static int compare_threads(const void *threads, cg_id a, cg_id b)
{
    int order = cg_text_compare(label_of(threads, a, PROCESS), label_of(threads, b, PROCESS));
    return order ? order
                 : cg_text_compare(label_of(threads, a, THREAD), label_of(threads, b, THREAD));
}

/* Writes the threads, sorted by name, and gives each a frame in that order. Returns the frame of
 * each outermost copy's thread, by copy. */
static cg_id *add_threads(cg_json_text *json, const cg_profile *profile, cg_frames *frames)
{
    thread_list threads = {.profile = profile};
    for (size_t i = 0; i < LABELS; i++)
        threads.attributes[i] = cg_profile_find_attribute(profile, label_keys[i]);
    cg_id *of_copy =
        cg_ids_new(profile->copies.count); /* first its thread, then that one's frame */
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (profile->copies.items[copy].parent == CG_NONE)
            of_copy[copy] = find_thread(&threads, copy);
    }
    size_t count = threads.pairs.keys.count;
    cg_id *order = cg_ids_in_order(count, compare_threads, &threads);
    cg_id *frame_of_thread = cg_ids_new(count);
    cg_json_open(json, "threads", '[');
    for (cg_id rank = 0; rank < count; rank++) {
        frame_of_thread[order[rank]] = cg_frames_enter_subset(frames, rank);
        cg_json_open(json, NULL, '{');
        for (size_t i = 0; i < LABELS; i++)
            cg_json_add_text(json, label_keys[i], label_of(&threads, order[rank], i));
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (of_copy[copy] != CG_NONE)
            of_copy[copy] = frame_of_thread[of_copy[copy]];
    }
    free(frame_of_thread);
    free(order);
    cg_numbering_free(&threads.pairs);
    return of_copy;
}

typedef struct {
    const cg_view *view;
    cg_frames frames;
    cg_call_tree tree;
    bool merges;        /* whether the tree is too large for the page */
    cg_cost too_small;  /* if so, contexts of at most this weight are merged */
    cg_id_list waiting; /* contexts still to be packed; the last is the next */
    cg_packed_tree packed;
    cg_id *place; /* by context: the number of its record */
} packer;

static cg_cost weight_of(const cg_call_tree *tree, cg_id context)
{
    cg_call_cost total = tree->items[context].total;
    return cg_cost_saturating_add(total.before, total.after);
}

static int by_falling_weight(const void *tree, cg_id a, cg_id b)
{
    return CG_COMPARE(weight_of(tree, b), weight_of(tree, a));
}

/* Only half of CG_MOST_RECORDS can be kept, since each of them may gain a merged child. */
static cg_cost heaviest_merged_weight(const cg_call_tree *tree)
{
    cg_id *order = cg_ids_in_order(tree->count, by_falling_weight, tree);
    cg_cost weight = weight_of(tree, order[CG_MOST_RECORDS / 2]);
    free(order);
    return weight;
}

/* Twice the node's position in the view, counting from 1, plus 1 if it called itself. */
static cg_id key_of(const packer *work, cg_id context)
{
    cg_id node = context == CG_NONE ? CG_NONE : work->tree.items[context].node;
    if (node == CG_NONE)
        return NO_NODE_KEY;
    return 2 * (work->view->position[node] + 1) + cg_frames_is_recursive(&work->frames, context);
}

/* Threads have no keys, but their frames are in order already. */
static int by_falling_key(const void *work, cg_id a, cg_id b)
{
    int order = CG_COMPARE(key_of(work, b), key_of(work, a));
    return order ? order : CG_COMPARE(b, a);
}

static cg_call_cost cost_without(cg_call_cost cost, cg_call_cost part)
{
    cost.before -= CG_MIN(cost.before, part.before);
    cost.after -= CG_MIN(cost.after, part.after);
    return cost;
}

/* Packs a context and any merged child, and makes its other children the next to be packed. They
 * are sorted, so that the order of the samples in the profile changes nothing. */
static void pack_context(packer *work, cg_id context)
{
    const cg_call_frame *frames = work->tree.items, *frame = &frames[context];
    cg_call_cost hidden = cost_without(frame->total, frame->self);
    cg_call_cost merged = {0};
    bool has_merged = false;
    size_t first = work->waiting.count;
    for (cg_id child = frame->first_child; child != CG_NONE; child = frames[child].next_sibling) {
        bool is_thread = context == 0;
        hidden = cost_without(hidden, frames[child].total);
        if (work->merges && !is_thread && weight_of(&work->tree, child) <= work->too_small) {
            cg_call_cost_add(&merged, frames[child].total);
            has_merged = true;
            work->place[child] = (cg_id)work->packed.count + 1;
        } else {
            CG_PUSH(work->waiting, child);
        }
    }
    size_t children = work->waiting.count - first;
    cg_ids_sort(work->waiting.items + first, children, by_falling_key, work);
    work->place[context] = (cg_id)work->packed.count;
    cg_packed_add_record(&work->packed, children + has_merged, frame->self, hidden);
    cg_id key = key_of(work, context);
    cg_packed_add_key(&work->packed, key_of(work, frame->parent), key);
    if (has_merged) {
        cg_packed_add_record(&work->packed, 0, merged, (cg_call_cost){0});
        cg_packed_add_key(&work->packed, key, NO_NODE_KEY);
    }
}

static void add_packed(cg_json_text *json, packer *work)
{
    work->merges = work->tree.count > CG_MOST_RECORDS;
    if (work->merges) {
        cg_json_add_count(json, "countBeforeMerging", work->tree.count);
        work->too_small = heaviest_merged_weight(&work->tree);
    }
    CG_PUSH(work->waiting, 0);
    while (work->waiting.count)
        pack_context(work, work->waiting.items[--work->waiting.count]);
    cg_packed_add_to_json(&work->packed, json);
    cg_packed_free(&work->packed);
    for (cg_id context = 1; work->merges && context < work->tree.count; context++) {
        if (work->place[context] == CG_NONE) /* it lies below a merged one */
            work->place[context] = work->place[work->tree.items[context].parent];
    }
}

cg_page_contexts cg_html_add_contexts(cg_json_text *json, const cg_view *view)
{
    const cg_graph *graph = view->graph;
    packer work = {.view = view, .frames = cg_frames_new()};
    work.frames.separates_recursion = !graph->grouped; /* a group has no edge to itself */
    cg_json_open_line(json, "", "contexts", '{');
    cg_id *start_of_copy = add_threads(json, graph->profile, &work.frames);
    cg_id *frame_of_copy = cg_frames_enter_copies(&work.frames, graph, view->kept, start_of_copy);
    work.tree = cg_call_tree_of_frames(graph, &work.frames, frame_of_copy);
    work.place = cg_ids_new(work.tree.count);
    add_packed(json, &work);
    cg_json_close(json, '}');
    cg_page_contexts contexts = {cg_ids_new(graph->profile->copies.count), work.merges};
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++)
        contexts.of_copy[copy] = work.place[frame_of_copy[copy]];
    cg_frames_free(&work.frames);
    void *arrays[] = {start_of_copy, frame_of_copy, work.tree.items, work.waiting.items,
                      work.place};
    cg_free_all(arrays, CG_COUNT(arrays));
    return contexts;
}
