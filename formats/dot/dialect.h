/* formats/dot/dialect.h: what the labels of each writer of call graphs mean. */
#ifndef CG_DOT_DIALECT_H
#define CG_DOT_DIALECT_H

#include "formats/dot/parse.h"

typedef struct {
    cg_decimal percent;
    bool known, is_estimate;
} cg_dot_share;

typedef struct {
    cg_dot_share self, stack; /* an edge has only `stack` */
    bool has_calls;
    uint64_t calls;
} cg_dot_figures;

typedef struct {
    cg_function function; /* borrowed until the next node is described */
    cg_span context;      /* likewise */
    cg_dot_figures figures;
    bool is_symbol; /* the name may be mangled */
} cg_dot_box;

typedef struct {
    cg_dot_figures figures;
    cg_edge_kind kind;
    bool is_elided;
} cg_dot_arrow;

typedef enum {
    CG_DOT_OTHER, /* includes gprof2dot, which is recognised label by label */
    CG_DOT_OURS,
    CG_DOT_PPROF,
    CG_DOT_LLVM,
    CG_DOT_CFLOW
} cg_dot_writer_kind;

typedef struct {
    cg_dot_writer_kind writer;
    bool raw_names;
    double pprof_total; /* in the smallest unit; 0 if unknown */
    cg_buffer text, name;
} cg_dot_dialect;

/* Release it with cg_dot_dialect_free. */
cg_dot_dialect cg_dot_dialect_of(const cg_dot_graph *graph, bool raw_names);
void cg_dot_dialect_free(cg_dot_dialect *dialect);

/* False for a node that is not a function, such as a legend, a tag or LLVM's external node. */
bool cg_dot_describe_node(cg_dot_dialect *dialect, const cg_dot_node *node, cg_dot_box *box);
cg_dot_arrow cg_dot_describe_edge(cg_dot_dialect *dialect, const cg_dot_edge *edge);

#endif
