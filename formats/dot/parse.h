/* formats/dot/parse.h: the DOT language, parsed by Graphviz in a limited child process, since its
 * parser keeps global state and has no bounds of its own. */
#ifndef CG_DOT_PARSE_H
#define CG_DOT_PARSE_H

#include "formats/reader.h"

/* Attributes are as the file spells them, and empty if it does not. */
typedef struct {
    cg_span id, label, shape, tooltip, url, name, self, stack, gc;
    bool has_html_label;
} cg_dot_node;

typedef struct {
    cg_id tail, head; /* in the nodes of its graph */
    cg_span style, label, xlabel, class, dir, color, cost;
} cg_dot_edge;

typedef struct {
    cg_span name;
    cg_span total, metric, unit, tick_ns, samples, noise; /* see render/dot/costs.h */
    bool has_cluster_g;                                   /* it has a subgraph named cluster_G */
    CG_ARRAY(cg_dot_node) nodes;
    CG_ARRAY(cg_dot_edge) edges;
} cg_dot_graph;

/* Start from all zeros. */
typedef struct {
    CG_ARRAY(cg_dot_graph) graphs;
    cg_buffer texts;
} cg_dot_file;

/* Reads the whole input, which may hold several directed graphs. Call cg_dot_file_free whatever the
 * result. */
bool cg_dot_parse(cg_dot_file *file, cg_reading *reading);
void cg_dot_file_free(cg_dot_file *file);

#endif
