/* cg/graph/graph.h: a profile's copies gathered into nodes, with one metric's figures.
 *
 * Nodes and their figures cover the whole run; cg/view/view.h selects among them. Every text here
 * is clean (cg/base/text.h), and lives as long as the graph and its profile do. */
#ifndef CG_GRAPH_H
#define CG_GRAPH_H

#include "cg/base/amount.h"
#include "cg/base/error.h"
#include "cg/base/text.h"
#include "cg/profile/profile.h"

typedef struct {
    const char *id; /* unique, stable between runs, and at most CG_MAX_ID_BYTES long */
    const char *name;
    const char *file, *module; /* NULL if unknown */
    const char *context;       /* which copy a split node is, for its label; else NULL */
    uint32_t line;             /* 0 if unknown */
    cg_id master;              /* CG_NONE for a group */
    cg_figure self, stack, gc, calls;
    bool recursive, library;
    /* A position that was looked up in the program, perhaps only for the sake of another output.
     * Unless the graph `shows_found_files`, it is here instead of in `file` and `line`. */
    cg_position found;
} cg_node;

/* Where the node's source text is, for the writers that show it and therefore set `needs_lines`. */
static inline cg_position cg_node_source(const cg_node *node)
{
    return node->found.file ? node->found : (cg_position){node->file, node->line};
}

enum { CG_MAX_ID_BYTES = 240 };

/* At most one for each ordered pair of nodes. It is drawn dashed unless it is direct. */
typedef struct {
    cg_id from, to;    /* nodes of the graph; equal for a self-loop */
    cg_edge_kind kind; /* only CG_EDGE_CALL may be called a call */
    bool direct;       /* one node leads straight to the other */
    bool elided;       /* a path joins them through dropped copies alone */
    cg_figure weight;  /* the cost that passes along it, either way */
    /* Where graphs without costs are compared, CG_ONLY_BASE or CG_ONLY_NEW if one side lacks it;
     * else 0. */
    cg_side_set only_on;
    cg_figure base_weight;
    double change_percent; /* of the weight, in percent of the base total; 0 if either is unknown */
    cg_figure calls;       /* direct calls */
    /* For ranking edges, also where the weight is unknown: then it is the estimated flow
     * (static family), or else the number of calls. */
    cg_cost strength;
} cg_edge;

typedef struct cg_clusters cg_clusters;     /* cg/graph/clusters.h */
typedef struct cg_comparison cg_comparison; /* cg/compare/compare.h */
typedef struct cg_flows cg_flows;           /* cg/graph/flows.h */
typedef struct cg_tree cg_tree;

typedef struct {
    const cg_profile *profile; /* borrowed */
    cg_id metric;
    const char *metric_name, *unit;
    const char *title; /* the profile's, or NULL */
    const char *noun;  /* what a node is, singular: "function", "file" */
    cg_cost total;
    cg_scale scale;
    bool has_stack, has_gc, has_calls; /* whether any node can have these figures */
    bool grouped;
    bool estimates_stacks;  /* those of groups, in a profile without whole stacks */
    bool shows_found_files; /* see cg_graph_options */
    bool has_stated_owner;  /* -own decided which functions are library code */

    CG_ARRAY(cg_node) nodes;   /* sorted bytewise by id, so ties can go by number */
    cg_id *node_of;            /* by copy */
    cg_comparison *comparison; /* NULL unless there is a base */

    /* Whoever made the graph may set these before making views of it, and frees them. */
    cg_clusters *clusters;      /* -cluster, or NULL */
    bool *is_highlighted;       /* -highlight, by node; or NULL */
    bool has_only_direct_edges; /* -edges direct: views have no edges for paths */

    cg_tree *tree;      /* tree families only; see cg/profile/tree.h */
    cg_flows *flows;    /* static family only, if it has costs; read it with cg_graph_flows */
    bool *is_split;     /* by master; NULL if none is */
    bool *is_master;    /* by node: it is a whole master */
    bool *is_recursive; /* by master */
    cg_pool texts;
} cg_graph;

typedef struct {
    cg_id metric;
    const bool *split; /* by master: one node for each copy. May be NULL */
    const char *group; /* a key (cg/graph/keys.h). May be NULL */
    /* The command itself asks about files, so nodes take those that were looked up in the program
     * as their own. */
    bool shows_found_files;
    bool joins_thread_pools; /* when grouping by thread, the threads of a pool are one node */
} cg_graph_options;

/* O(copies + arcs). NULL, with a usage error, for an unknown group key. */
cg_graph *cg_graph_new(const cg_profile *profile, const cg_graph_options *options, cg_error *err);
void cg_graph_free(cg_graph *graph);

/* Returns the text itself if it is clean or NULL, and otherwise a clean copy that the graph
 * owns. */
static inline const char *cg_graph_clean(cg_graph *graph, const char *text)
{
    return cg_text_clean(&graph->texts, text);
}

/* The percentage that a node is shaded by: its stack cost, or self cost where that is larger. */
static inline double cg_graph_heat(const cg_graph *graph, const cg_node *node)
{
    return cg_percent(CG_MAX(node->self.value, node->stack.value), graph->total);
}

static inline bool cg_node_is_highlighted(const cg_graph *graph, cg_id node)
{
    return graph->is_highlighted && graph->is_highlighted[node];
}

static inline bool cg_edge_is_highlighted(const cg_graph *graph, const cg_edge *edge)
{
    return cg_node_is_highlighted(graph, edge->from) && cg_node_is_highlighted(graph, edge->to);
}

/* Whether the node is the garbage collector; see cg_copy_is_collector. */
static inline bool cg_node_is_collector(const cg_node *node)
{
    return node->gc.value && node->self.value == node->gc.value && !node->stack.value;
}

/* The heat, plus the garbage collection that took place while the node was on the stack. */
static inline double cg_graph_heat_with_gc(const cg_graph *graph, const cg_node *node)
{
    cg_cost gc = cg_node_is_collector(node) ? 0 : node->gc.value;
    return cg_graph_heat(graph, node) + cg_percent(gc, graph->total);
}

/* Whether the node stands for any number of functions, because the profiler could not name its
 * frames. */
bool cg_node_is_many_functions(const cg_graph *graph, cg_id node);

/* One sample as a percentage of the total; 0 if the profile does not count samples. */
double cg_graph_percent_of_a_sample(const cg_graph *graph);

static inline bool cg_node_is_split(const cg_graph *graph, const cg_node *node)
{
    return graph->is_split && node->master != CG_NONE && graph->is_split[node->master];
}

/* Whether none of the node's figures is an estimate. */
static inline bool cg_node_is_exact(const cg_node *node)
{
    return (node->self.exact || !node->self.known) && (node->stack.exact || !node->stack.known);
}

/* The nodes' values of one attribute, by node; NULL where there is none. Where a node's copies
 * differ, the first few values are listed with commas. O(copies). The texts are clean and belong to
 * `texts`; the caller frees the array. */
const char **cg_graph_attribute_values(const cg_graph *graph, cg_id attribute, cg_pool *texts);

#endif
