/* Rebuilds whole stacks from Xdebug's blocks.
 *
 * Xdebug writes a block as each call ends, with one line for each call that it made. The blocks of
 * those calls came earlier, so a finished call waits here until a later block lists it. Calls that
 * no block lists are roots: {main}, and the shutdown functions and destructors that run after it.
 *
 * The file is read as caller and callee pairs at the same time. Those remain the result if its
 * blocks turn out not to fit together, as when fibers take turns or another tool has summed them.
 */
#include "cg/profile/remap.h"
#include "formats/callgrind/callgrind.h"
#include "formats/samples.h"

enum {
    MOST_METRICS = 2, /* time and memory */
    FEWEST_NODES_TO_MERGE = 4096
};

#define CALLER_UNKNOWN (CG_NONE - 1)

/* Calls of one function that have the same stack. */
typedef struct {
    cg_id parent; /* a later node, CG_NONE for a root, or CALLER_UNKNOWN */
    cg_id master;
    uint32_t own_line; /* where Xdebug puts the self cost */
    union {
        uint32_t call_line; /* in the parent */
        cg_id process;      /* of a root: a text of the profile, or CG_NONE */
    };
    uint64_t calls;
    cg_cost self[MOST_METRICS];
} call_node;

/* A call whose block has been read, but not yet its caller's. */
typedef struct {
    cg_id node;
    cg_id name;
    uint32_t depth;    /* of the deepest stack that starts with it */
    uint32_t rounding; /* by how much the caller may state another time */
    cg_cost time;      /* with its callees */
} waiting_call;

/* A call as its caller's block lists it. */
typedef struct {
    cg_id name;
    uint32_t line;
    cg_cost time;
} listed_call;

struct cg_xdebug {
    CG_ARRAY(call_node) nodes;
    size_t merged_count; /* how many nodes the latest merge left */
    CG_ARRAY(waiting_call) waiting;

    /* The block that is being read, once it has had its self cost. */
    bool has_block;
    call_node block;
    cg_id block_name;
    CG_ARRAY(listed_call) listed;
};

void cg_xdebug_free(cg_xdebug *stacks)
{
    if (!stacks)
        return;
    free(stacks->nodes.items);
    free(stacks->waiting.items);
    free(stacks->listed.items);
    free(stacks);
}

void cg_xdebug_start(cg_callgrind *reader)
{
    if (!reader->stacks && !reader->reading->profile->copies.count)
        reader->stacks = CG_NEW(cg_xdebug, 1);
}

void cg_xdebug_give_up(cg_callgrind *reader)
{
    if (reader->stacks)
        cg_reading_warn(reader->reading, reader->reading->input->line,
                        "the calls before this line do not form whole stacks, as happens with "
                        "fibers, so the file is read "
                        "as caller and callee pairs");
    cg_xdebug_free(reader->stacks);
    reader->stacks = NULL;
}

static void add_figures(call_node *sum, const call_node *node)
{
    sum->calls += node->calls;
    for (size_t metric = 0; metric < MOST_METRICS; metric++)
        sum->self[metric] += node->self[metric]; /* at most the metric's total, which fits */
}

/* Merges the nodes that have the same stack, so that memory grows with the number of distinct
 * stacks below each waiting call, and not with the number of calls. Parents are visited first, and
 * the merged nodes gather at the end of the array. */
static void merge_nodes(cg_xdebug *stacks)
{
    call_node *nodes = stacks->nodes.items;
    cg_id count = (cg_id)stacks->nodes.count, first = count;
    cg_id *moved_to = cg_ids_new(count);
    cg_numbering sites = {0}, distinct = {0};
    for (cg_id id = count; id-- > 0;) {
        call_node node = nodes[id];
        if (node.parent < CALLER_UNKNOWN)
            node.parent = moved_to[node.parent];
        cg_id site = node.parent == CALLER_UNKNOWN
                         ? id /* merges with no other */
                         : cg_numbering_add(&sites, cg_pair(node.master, node.call_line));
        moved_to[id] = count - 1 - cg_numbering_add(&distinct, cg_pair(node.parent, site));
        if (moved_to[id] < first)
            nodes[--first] = node;
        else
            add_figures(&nodes[moved_to[id]], &node);
    }
    stacks->nodes.count = stacks->merged_count = count - first;
    for (cg_id id = 0; id < stacks->nodes.count; id++) {
        nodes[id] = nodes[first + id];
        if (nodes[id].parent < CALLER_UNKNOWN)
            nodes[id].parent -= first;
    }
    for (size_t i = 0; i < stacks->waiting.count; i++)
        stacks->waiting.items[i].node = moved_to[stacks->waiting.items[i].node] - first;
    cg_numbering_free(&sites);
    cg_numbering_free(&distinct);
    free(moved_to);
}

static bool is_same_call(const waiting_call *call, const listed_call *listed)
{
    return call->name == listed->name &&
           CG_MAX(call->time, listed->time) - CG_MIN(call->time, listed->time) <= call->rounding;
}

/* Makes the last waiting calls the children of `caller`, if they are the ones that its block lists.
 * Where fibers take turns they are not. Searching further back would be guessing, because calls in
 * two fibers often have the same name and time. */
static bool adopt_callees(cg_xdebug *stacks, waiting_call *caller)
{
    if (stacks->listed.count > stacks->waiting.count)
        return false;
    stacks->waiting.count -= stacks->listed.count;
    for (size_t i = 0; i < stacks->listed.count; i++) {
        const listed_call *listed = &stacks->listed.items[i];
        const waiting_call *callee = &stacks->waiting.items[stacks->waiting.count + i];
        if (!is_same_call(callee, listed))
            return false;
        stacks->nodes.items[callee->node].parent = caller->node;
        stacks->nodes.items[callee->node].call_line = listed->line;
        caller->depth = CG_MAX(caller->depth, callee->depth + 1);
        caller->time = cg_cost_saturating_add(caller->time, listed->time);
    }
    return true;
}

void cg_xdebug_end_block(cg_callgrind *reader)
{
    cg_xdebug *stacks = reader->stacks;
    if (!stacks->has_block)
        return;
    /* Xdebug rounds each time that it writes, so their sum may be off by one for each. */
    uint32_t callees = (uint32_t)stacks->listed.count;
    waiting_call call = {.node = (cg_id)stacks->nodes.count,
                         .name = stacks->block_name,
                         .depth = 1,
                         .rounding = callees ? callees + 1 : 0,
                         .time = stacks->block.self[0]};
    if (!adopt_callees(stacks, &call) || call.depth > CG_MAX_STACK_DEPTH) {
        cg_xdebug_give_up(reader);
        return;
    }
    CG_PUSH(stacks->nodes, stacks->block);
    CG_PUSH(stacks->waiting, call);
    stacks->has_block = false;
    if (stacks->nodes.count >= 2 * stacks->merged_count + FEWEST_NODES_TO_MERGE)
        merge_nodes(stacks);
}

/* Whether a cost line is as Xdebug writes it: a block has one self cost, and then single calls. */
static bool is_usual_line(const cg_callgrind *reader, bool is_call)
{
    const cg_profile *profile = reader->reading->profile;
    return is_call == reader->stacks->has_block && (!is_call || reader->calls == 1) &&
           reader->line_file == reader->current.file && profile->metrics.count <= MOST_METRICS &&
           reader->events.items[0] == 0 && !profile->metrics.items[0].fractional &&
           !profile->metrics.items[profile->metrics.count - 1].fractional;
}

void cg_xdebug_cost_line(cg_callgrind *reader, bool is_call, uint32_t line)
{
    cg_xdebug *stacks = reader->stacks;
    if (!is_usual_line(reader, is_call)) {
        cg_xdebug_give_up(reader);
        return;
    }
    cg_id spelling = is_call ? reader->callee.spelling : reader->current.spelling;
    cg_id name = reader->spellings.items[spelling].base;
    cg_cost *costs = reader->line_costs;
    if (is_call) {
        CG_PUSH(stacks->listed, (listed_call){name, line, costs[0]});
    } else {
        cg_id master = reader->reading->profile->copies.items[reader->copy].master;
        stacks->block = (call_node){.parent = CALLER_UNKNOWN,
                                    .master = master,
                                    .own_line = line,
                                    .calls = 1,
                                    .self = {costs[0], costs[1]}};
        stacks->block_name = name;
        stacks->has_block = true;
        stacks->listed.count = 0;
    }
    costs[0] = costs[1] = 0; /* the next line may leave out trailing zeros */
    reader->ends_in_blank_line = false;
}

void cg_xdebug_end_run(cg_callgrind *reader)
{
    cg_xdebug *stacks = reader->stacks;
    /* A block that was cut off lacks some of its callees. It is left out, like the calls that were
     * still running. */
    if (!reader->ends_in_blank_line && !reader->has_summary)
        stacks->has_block = false;
    cg_xdebug_end_block(reader);
    if (!reader->stacks)
        return;
    for (size_t i = 0; i < stacks->waiting.count; i++) {
        call_node *root = &stacks->nodes.items[stacks->waiting.items[i].node];
        root->parent = CG_NONE;
        root->process = reader->command;
    }
    stacks->waiting.count = 0;
}

static cg_id place(cg_samples *samples, cg_id caller, cg_id master, uint32_t line)
{
    cg_frame frame = {.master = master,
                      .line = cg_reading_line(samples->reading, (cg_span){0}, line)};
    return cg_samples_place(samples, caller, frame);
}

/* Where lines are wanted, a frame is one copy for each line that it was running. So each node
 * remembers its caller's copy, below which its children place it again with their own line. No
 * step can fail, since the depths and the totals have been checked. */
static void place_nodes(const cg_xdebug *stacks, const cg_profile *pairs, cg_samples *samples)
{
    cg_profile *tree = samples->reading->profile;
    const call_node *nodes = stacks->nodes.items;
    cg_id *callers = cg_ids_new(stacks->nodes.count), *roots = cg_ids_new(stacks->nodes.count);
    for (cg_id id = (cg_id)stacks->nodes.count; id-- > 0;) {
        const call_node *node = &nodes[id];
        roots[id] = node->parent == CG_NONE ? id : roots[node->parent];
        cg_span process = cg_pool_span(&pairs->texts, nodes[roots[id]].process);
        cg_samples_task(samples, (cg_task){.process = process});
        if (node->parent != CG_NONE)
            callers[id] =
                place(samples, callers[node->parent], nodes[node->parent].master, node->call_line);
        cg_id copy = place(samples, callers[id], node->master, node->own_line);
        cg_column_add(&tree->copy_calls, copy, node->calls);
        for (cg_id metric = 0; metric < tree->metrics.count; metric++)
            cg_profile_charge(tree, metric, copy, node->self[metric]);
    }
    free(callers);
    free(roots);
}

bool cg_xdebug_finish(cg_callgrind *reader)
{
    cg_profile *pairs = reader->reading->profile;
    cg_xdebug_end_run(reader);
    if (!reader->stacks || pairs->metrics.count > MOST_METRICS)
        return false;
    cg_reading reading = *reader->reading;
    cg_profile *tree = reading.profile = cg_profile_new_with_masters(pairs);
    tree->family = CG_FAMILY_STACKS;
    tree->stack_rule = CG_STACK_NONE; /* a tree needs no rule */
    tree->runs = 1;
    cg_samples samples = {.reading = &reading};
    place_nodes(reader->stacks, pairs, &samples);
    cg_samples_free(&samples);
    cg_profile_replace(pairs, tree);
    return true;
}
