#include "cg/graph/partition.h"

#include "cg/base/text.h"
#include "cg/graph/ids.h"
#include "cg/profile/tree.h"

typedef struct {
    cg_graph *graph;
    const char **master_ids;
    cg_id *node_of_master; /* for a split master in a stack: the node of its outermost frame */
    cg_id *first_node;     /* by master */
    cg_id *open_end;       /* by master; see cg/profile/tree.h */
    cg_numbering contexts; /* pairs of a caller's node and a split master */
    cg_id_list node_of_context;
} partitioning;

static cg_node describe_master(cg_graph *graph, cg_id id)
{
    const cg_master *master = &graph->profile->masters.items[id];
    cg_node node = {.name = cg_graph_clean(graph, master->name),
                    .module = cg_graph_clean(graph, master->module),
                    .master = id,
                    .library = master->library};
    cg_position position = {cg_graph_clean(graph, cg_master_file(master)), master->line};
    bool was_looked_up = !master->file && master->found_file;
    if (was_looked_up && !graph->shows_found_files) {
        node.found = position;
    } else {
        node.file = position.file;
        node.line = position.line;
    }
    return node;
}

static cg_id add_node(partitioning *work, cg_id master_id)
{
    cg_graph *graph = work->graph;
    cg_id *first = &work->first_node[master_id];
    /* Describe each master only once, since its name may be long and shared by many nodes. */
    if (*first != CG_NONE) {
        CG_PUSH(graph->nodes, graph->nodes.items[*first]);
    } else {
        *first = (cg_id)graph->nodes.count;
        CG_PUSH(graph->nodes, describe_master(graph, master_id));
    }
    graph->nodes.items[graph->nodes.count - 1].id = work->master_ids[master_id];
    return (cg_id)graph->nodes.count - 1;
}

static cg_id add_split_node(partitioning *work, const cg_copy *copy, const char *context)
{
    cg_graph *graph = work->graph;
    /* All frames of a function under one caller share a node, even if their lines or labels
     * differ. */
    uint64_t hash =
        cg_hash_bytes(cg_span_of(graph->profile->family == CG_FAMILY_STACKS ? NULL : context));
    if (copy->parent != CG_NONE) {
        const char *caller_id = graph->nodes.items[graph->node_of[copy->parent]].id;
        hash = cg_hash_mix(hash, cg_hash_bytes(cg_span_of(caller_id)));
    }
    cg_id added = add_node(work, copy->master);
    cg_node *node = &graph->nodes.items[added];
    node->id = cg_id_of_split(graph, node->id, hash);
    node->context = cg_graph_clean(graph, context);
    return added;
}

static const char *describe_caller(cg_graph *graph, cg_id caller)
{
    if (caller == CG_NONE)
        return "outermost";
    cg_buffer text = {0};
    const char *name = graph->nodes.items[caller].name;
    cg_span start = {name, strnlen(name, CG_MAX_ID_BYTES + 1)};
    cg_buffer_add_text(&text, "from ");
    cg_buffer_add(&text, cg_text_head(start, CG_MAX_ID_BYTES));
    cg_buffer_add_text(&text, start.length > CG_MAX_ID_BYTES ? "\xe2\x80\xa6" : "");
    const char *description = cg_pool_intern(&graph->texts, cg_buffer_span(&text));
    cg_buffer_free(&text);
    return description;
}

static cg_id node_of_split_frame(partitioning *work, const cg_copy *copy, cg_id position)
{
    cg_graph *graph = work->graph;
    if (cg_tree_enter(graph->tree, position, &work->open_end[copy->master])) {
        cg_id caller = copy->parent == CG_NONE ? CG_NONE : graph->node_of[copy->parent];
        cg_id context = cg_numbering_add(&work->contexts, cg_pair(caller, copy->master));
        if (context >= work->node_of_context.count)
            CG_PUSH(work->node_of_context,
                    add_split_node(work, copy, describe_caller(graph, caller)));
        work->node_of_master[copy->master] = work->node_of_context.items[context];
    }
    return work->node_of_master[copy->master];
}

static inline cg_id node_of_whole_master(partitioning *work, cg_id master)
{
    if (work->node_of_master[master] == CG_NONE)
        work->node_of_master[master] = add_node(work, master);
    return work->node_of_master[master];
}

static void partition_whole(partitioning *work)
{
    const cg_profile *profile = work->graph->profile;
    const cg_copy *copies = profile->copies.items;
    cg_id *node_of = work->graph->node_of;
    for (size_t copy = 0, count = profile->copies.count; copy < count; copy++)
        node_of[copy] = node_of_whole_master(work, copies[copy].master);
}

static void partition_with_splits(partitioning *work)
{
    cg_graph *graph = work->graph;
    const cg_profile *profile = graph->profile;
    bool splits_by_caller = profile->family == CG_FAMILY_STACKS;
    for (cg_id position = 0; position < profile->copies.count; position++) {
        cg_id id = splits_by_caller ? cg_tree_copy(graph->tree, position) : position;
        const cg_copy *copy = &profile->copies.items[id];
        if (!graph->is_split[copy->master])
            graph->node_of[id] = node_of_whole_master(work, copy->master);
        else if (splits_by_caller)
            graph->node_of[id] = node_of_split_frame(work, copy, position);
        else
            graph->node_of[id] =
                add_split_node(work, copy, cg_context_of(profile, copy).description);
    }
}

void cg_partition_by_master(cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    partitioning work = {.graph = graph,
                         .master_ids = cg_ids_of_masters(graph),
                         .node_of_master = cg_ids_new(profile->masters.count),
                         .first_node = cg_ids_new(profile->masters.count),
                         .open_end = CG_NEW(cg_id, profile->masters.count)};
    if (graph->is_split)
        partition_with_splits(&work);
    else
        partition_whole(&work);
    free(work.master_ids);
    free(work.node_of_master);
    free(work.first_node);
    free(work.open_end);
    free(work.node_of_context.items);
    cg_numbering_free(&work.contexts);
}
