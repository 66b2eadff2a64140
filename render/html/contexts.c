/* The page's tree has one root, below it a context for each pair of process and thread, and below
 * those the frames, as nodes of the view. Copies that differ only by line, label or kind of edge
 * are one context. */
#include "render/html/contexts.h"

#include "cg/base/hash.h"

/* Past this many, a click would keep the user waiting. */
enum { MOST_CONTEXTS = 600000 };

/* A frame's key is its node's position in the view plus FIRST_NODE_KEY. */
enum {
    HIDDEN_KEY, /* a run of frames that the view leaves out */
    MERGED_KEY, /* all of a context's subtrees that were too small to keep */
    FIRST_NODE_KEY
};

enum { NEW, BASE, SIDES };
enum { PROCESS, THREAD, LABELS };
static const char *const label_keys[LABELS] = {"process", "thread"};

typedef struct {
    cg_id parent, key;
    cg_cost self[SIDES];
} context;

/* A context's parent has a smaller id. */
typedef struct {
    CG_ARRAY(context) all;
    cg_numbering ids;
} context_tree;

typedef struct {
    const cg_profile *profile;
    cg_id attributes[LABELS];
    cg_numbering pairs; /* of the labels' text ids */
} thread_list;

static cg_id find_context(context_tree *tree, cg_id parent, cg_id key)
{
    cg_id id = cg_numbering_add(&tree->ids, cg_pair(parent, key));
    if (id >= tree->all.count)
        CG_PUSH(tree->all, (context){.parent = parent, .key = key});
    return id;
}

static void free_tree(context_tree *tree)
{
    free(tree->all.items);
    cg_numbering_free(&tree->ids);
}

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
    return cg_pool_text(&threads->profile->texts, (cg_id)(label == PROCESS ? pair >> 32 : pair));
}

static int compare_threads(const void *threads, cg_id a, cg_id b)
{
    int order = cg_text_compare(label_of(threads, a, PROCESS), label_of(threads, b, PROCESS));
    return order ? order
                 : cg_text_compare(label_of(threads, a, THREAD), label_of(threads, b, THREAD));
}

/* Lists the threads by name, and gives each its context, in that order. Returns those, by thread.
 */
static cg_id *add_threads(cg_json_text *json, thread_list *threads, context_tree *tree)
{
    for (cg_id copy = 0; copy < threads->profile->copies.count; copy++) {
        if (threads->profile->copies.items[copy].parent == CG_NONE)
            find_thread(threads, copy);
    }
    size_t count = threads->pairs.keys.count;
    cg_id *order = cg_ids_in_order(count, compare_threads, threads), *contexts = cg_ids_new(count);
    cg_id root = find_context(tree, CG_NONE, 0);
    cg_json_open(json, "threads", '[');
    for (cg_id rank = 0; rank < count; rank++) {
        contexts[order[rank]] = find_context(tree, root, rank);
        cg_json_open(json, NULL, '{');
        for (size_t i = 0; i < LABELS; i++)
            cg_json_add_text(json, label_keys[i], label_of(threads, order[rank], i));
        cg_json_close(json, '}');
    }
    cg_json_close(json, ']');
    free(order);
    return contexts;
}

static cg_id place_below(context_tree *tree, cg_id caller, cg_id key, bool is_grouped)
{
    bool continues = tree->all.items[caller].key == key && (key == HIDDEN_KEY || is_grouped);
    return continues ? caller : find_context(tree, caller, key);
}

static void add_frames(context_tree *tree, const cg_view *view, thread_list *threads,
                       const cg_id *thread_contexts)
{
    const cg_graph *graph = view->graph;
    const cg_profile *profile = graph->profile;
    cg_id *context_of = cg_ids_new(profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id parent = profile->copies.items[copy].parent;
        cg_id position = view->position[graph->node_of[copy]];
        cg_id key = position == CG_NONE ? HIDDEN_KEY : position + FIRST_NODE_KEY;
        if (parent == CG_NONE)
            context_of[copy] = find_context(tree, thread_contexts[find_thread(threads, copy)], key);
        else
            context_of[copy] = place_below(tree, context_of[parent], key, graph->grouped);
        cg_cost *self = tree->all.items[context_of[copy]].self;
        self[NEW] += cg_column_value(&profile->metrics.items[graph->metric].self, copy);
        if (graph->comparison)
            self[BASE] += cg_column_value(&graph->comparison->base->self, copy);
    }
    free(context_of);
}

/* By context: its subtree's cost on both sides. */
static cg_cost *weigh(const context_tree *tree)
{
    cg_cost *weights = CG_NEW(cg_cost, tree->all.count);
    for (size_t id = tree->all.count; id-- > 1;) {
        const context *each = &tree->all.items[id];
        cg_cost own = cg_cost_saturating_add(each->self[NEW], each->self[BASE]);
        weights[id] = cg_cost_saturating_add(weights[id], own);
        weights[each->parent] = cg_cost_saturating_add(weights[each->parent], weights[id]);
    }
    return weights;
}

static int compare_weights(const void *weights, cg_id a, cg_id b)
{
    return CG_COMPARE(((const cg_cost *)weights)[b], ((const cg_cost *)weights)[a]);
}

/* Keeps the heaviest half of MOST_CONTEXTS, since each may gain a child for the rest. */
static void merge_small_contexts(context_tree *tree)
{
    cg_cost *weights = weigh(tree);
    cg_id *order = cg_ids_in_order(tree->all.count, compare_weights, weights);
    cg_cost too_small = weights[order[MOST_CONTEXTS / 2]];
    context_tree kept = {0};
    cg_id *kept_as = cg_ids_new(tree->all.count);
    kept_as[0] = find_context(&kept, CG_NONE, 0);
    for (cg_id id = 1; id < tree->all.count; id++) {
        const context *each = &tree->all.items[id];
        cg_id parent = kept_as[each->parent];
        bool is_thread = each->parent == 0;
        bool is_below_thread = tree->all.items[each->parent].parent == 0;
        if (is_thread || weights[id] > too_small)
            kept_as[id] = find_context(&kept, parent, each->key);
        else if (is_below_thread || weights[each->parent] > too_small)
            kept_as[id] = find_context(&kept, parent, MERGED_KEY);
        else
            kept_as[id] = parent;
        for (size_t side = 0; side < SIDES; side++)
            kept.all.items[kept_as[id]].self[side] += each->self[side];
    }
    free(kept_as);
    free(order);
    free(weights);
    free_tree(tree);
    *tree = kept;
}

static int compare_places(const void *contexts, cg_id a, cg_id b)
{
    const context *first = (const context *)contexts + a, *second = (const context *)contexts + b;
    return CG_COMPARE(cg_pair(first->parent, first->key), cg_pair(second->parent, second->key));
}

/* Depth first, with children by key, so that the order of the samples changes nothing. */
static cg_id *order_depth_first(const context_tree *tree)
{
    size_t count = tree->all.count;
    const context *all = tree->all.items;
    cg_id *descendants = CG_NEW(cg_id, count), *next_place = CG_NEW(cg_id, count);
    for (size_t id = count; id-- > 1;)
        descendants[all[id].parent] += descendants[id] + 1;
    cg_id *by_parent = cg_ids_in_order(count, compare_places, all), *order = CG_NEW(cg_id, count);
    next_place[0] = 1;
    /* The root, whose parent is CG_NONE, sorts last. */
    for (size_t i = 0; i + 1 < count; i++) {
        cg_id id = by_parent[i], place = next_place[all[id].parent];
        order[place] = id;
        next_place[id] = place + 1;
        next_place[all[id].parent] += descendants[id] + 1;
    }
    free(by_parent);
    free(next_place);
    free(descendants);
    return order;
}

/* Five bits to a character, the lowest first. The alphabet's second half says that more follow. */
static void pack_number(cg_buffer *out, uint64_t number)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (; number >= 32; number /= 32)
        cg_buffer_add_char(out, alphabet[32 + number % 32]);
    cg_buffer_add_char(out, alphabet[number]);
}

/* For each context: its key; four times its number of children, plus a bit for each side that has
 * self cost; and those costs. */
static void add_packed(cg_json_text *json, const context_tree *tree)
{
    cg_id *order = order_depth_first(tree), *children = CG_NEW(cg_id, tree->all.count);
    for (size_t id = 1; id < tree->all.count; id++)
        children[tree->all.items[id].parent]++;
    cg_buffer packed = {0};
    for (size_t place = 0; place < tree->all.count; place++) {
        const context *each = &tree->all.items[order[place]];
        uint64_t sides = (each->self[NEW] ? 1U : 0U) | (each->self[BASE] ? 2U : 0U);
        pack_number(&packed, each->key);
        pack_number(&packed, 4 * (uint64_t)children[order[place]] + sides);
        for (size_t side = 0; side < SIDES; side++) {
            if (each->self[side])
                pack_number(&packed, each->self[side]);
        }
    }
    cg_json_add_count(json, "count", tree->all.count);
    cg_json_add_text(json, "packed", cg_buffer_text(&packed));
    cg_buffer_free(&packed);
    free(children);
    free(order);
}

void cg_html_add_contexts(cg_json_text *json, const cg_view *view)
{
    thread_list threads = {.profile = view->graph->profile};
    for (size_t i = 0; i < LABELS; i++)
        threads.attributes[i] = cg_profile_find_attribute(threads.profile, label_keys[i]);
    context_tree tree = {0};
    cg_json_open_line(json, "", "contexts", '{');
    cg_id *thread_contexts = add_threads(json, &threads, &tree);
    add_frames(&tree, view, &threads, thread_contexts);
    if (tree.all.count > MOST_CONTEXTS) {
        cg_json_add_count(json, "countBeforeMerging", tree.all.count);
        merge_small_contexts(&tree);
    }
    add_packed(json, &tree);
    cg_json_close(json, '}');
    free(thread_contexts);
    cg_numbering_free(&threads.pairs);
    free_tree(&tree);
}
