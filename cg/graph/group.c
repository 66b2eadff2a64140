/* -group: one node for each file, line, directory, module, namespace, package or attribute value.
 */
#include "cg/graph/partition.h"

#include <inttypes.h>

#include "cg/graph/keys.h"
#include "cg/names/thread_pool.h"
#include "cg/profile/line_table.h"

typedef struct {
    cg_graph *graph;
    cg_key key;
    cg_pool values; /* a value's id is its node */
} grouping;

static cg_id node_of_value(grouping *work, cg_span value, const cg_master *master)
{
    cg_graph *graph = work->graph;
    cg_span name = value.length ? value : cg_span_of("(unknown)");
    cg_id id = cg_pool_add(&work->values, name);
    if (id >= graph->nodes.count) {
        const char *clean = cg_graph_clean(graph, cg_pool_intern(&graph->texts, name));
        cg_node node = {.id = clean, .name = clean, .master = CG_NONE, .library = true};
        bool by_line = work->key.kind == CG_KEY_LINE;
        if (value.length && (by_line || work->key.kind == CG_KEY_FILE)) {
            node.file = cg_graph_clean(graph, cg_master_file(master));
            node.line = by_line ? master->line : 0;
        }
        CG_PUSH(graph->nodes, node);
    }
    graph->nodes.items[id].library &= master->library;
    return id;
}

/* By the id of a thread's name in the profile's texts: the id of its pool's name in `pools`, or
 * CG_NONE if no other thread is in that pool. The caller frees the array. */
static cg_id *find_thread_pools(const cg_profile *profile, cg_id attribute, cg_pool *pools)
{
    cg_numbering threads = {0};
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        cg_numbering_add(&threads, cg_profile_attribute_of(profile, attribute, copy));
    cg_id *pool_of = cg_ids_new(profile->texts.strings.count);
    size_t *members = CG_NEW(size_t, threads.keys.count);
    cg_buffer name = {0};
    for (size_t i = 0; i < threads.keys.count; i++) {
        cg_id thread = (cg_id)threads.keys.items[i];
        cg_buffer_truncate(&name, 0);
        if (!cg_thread_add_pool_name(&name, cg_pool_span(&profile->texts, thread)))
            continue;
        pool_of[thread] = cg_pool_add(pools, cg_buffer_span(&name));
        members[pool_of[thread]]++;
    }
    for (size_t text = 0; text < profile->texts.strings.count; text++) {
        if (pool_of[text] != CG_NONE && members[pool_of[text]] == 1)
            pool_of[text] = CG_NONE;
    }
    cg_buffer_free(&name);
    free(members);
    cg_numbering_free(&threads);
    return pool_of;
}

static void assign_by_attribute(grouping *work, bool joins_pools)
{
    const cg_profile *profile = work->graph->profile;
    cg_pool pools = {0};
    cg_id *pool_of = joins_pools ? find_thread_pools(profile, work->key.attribute, &pools) : NULL;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id value = cg_profile_attribute_of(profile, work->key.attribute, copy);
        cg_id pool = pools.strings.count && value != CG_NONE ? pool_of[value] : CG_NONE;
        cg_span name =
            pool == CG_NONE ? cg_pool_span(&profile->texts, value) : cg_pool_span(&pools, pool);
        work->graph->node_of[copy] =
            node_of_value(work, name, &profile->masters.items[profile->copies.items[copy].master]);
    }
    free(pool_of);
    cg_pool_free(&pools);
}

static void assign_by_master(grouping *work)
{
    const cg_profile *profile = work->graph->profile;
    cg_pool texts = {0};
    const char **values = cg_key_values_of_masters(work->key, profile, &texts);
    cg_id *node_of_master = cg_ids_new(profile->masters.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id master = profile->copies.items[copy].master;
        if (node_of_master[master] == CG_NONE)
            node_of_master[master] =
                node_of_value(work, cg_span_of(values[master]), &profile->masters.items[master]);
        work->graph->node_of[copy] = node_of_master[master];
    }
    free(node_of_master);
    free(values);
    cg_pool_free(&texts);
}

/* The node for the line that the copy was running, rather than the line where its function
 * starts. */
static cg_id node_of_running_line(grouping *work, cg_id copy)
{
    const cg_profile *profile = work->graph->profile;
    cg_master moved = profile->masters.items[profile->copies.items[copy].master];
    cg_position position = cg_copy_position(profile, copy);
    moved.file = position.file;
    moved.line = position.line;
    const char *file = cg_master_file(&moved);
    cg_buffer value = {0};
    if (file && moved.line)
        cg_buffer_format(&value, "%s:%" PRIu32, file, moved.line);
    else if (file)
        cg_buffer_format(&value, "%s:?", file);
    cg_id node = node_of_value(work, cg_buffer_span(&value), &moved);
    cg_buffer_free(&value);
    return node;
}

static void assign_by_running_line(grouping *work)
{
    const cg_profile *profile = work->graph->profile;
    cg_numbering files = {0}, positions = {0};
    cg_id *node_of_position = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_position position = cg_copy_position(profile, copy);
        size_t known = positions.keys.count;
        cg_id file = cg_numbering_add(&files, (uintptr_t)position.file);
        cg_id id = cg_numbering_add(&positions, cg_pair(file, position.line));
        if (id == known)
            node_of_position[id] = node_of_running_line(work, copy);
        cg_id node = work->graph->node_of[copy] = node_of_position[id];
        if (!profile->masters.items[profile->copies.items[copy].master].library)
            work->graph->nodes.items[node].library = false;
    }
    free(node_of_position);
    cg_numbering_free(&positions);
    cg_numbering_free(&files);
}

bool cg_partition_by_group(cg_graph *graph, const cg_graph_options *options, cg_error *err)
{
    grouping work = {.graph = graph};
    if (!cg_key_parse(&work.key, options->group, graph->profile, "-group", err))
        return false;
    graph->grouped = true;
    graph->noun = work.key.noun;
    if (work.key.kind == CG_KEY_ATTRIBUTE) {
        assign_by_attribute(&work,
                            options->joins_thread_pools && strcmp(options->group, "thread") == 0);
    } else if (work.key.kind == CG_KEY_LINE && cg_profile_has_lines(graph->profile)) {
        graph->noun = "line";
        /* Calls all go to a function's first line, so no stacks can be estimated for lines. */
        graph->has_stack = graph->tree || graph->profile->stack_rule == CG_STACK_RECORDED;
        graph->estimates_stacks = graph->has_gc = false;
        assign_by_running_line(&work);
    } else {
        assign_by_master(&work);
    }
    cg_pool_free(&work.values);
    return true;
}
