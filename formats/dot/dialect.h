/* formats/dot/dialect.h: what the labels of each writer of call graphs mean. */
#ifndef CG_DOT_DIALECT_H
#define CG_DOT_DIALECT_H

#include "formats/dot/parse.h"

/* A percentage, or a cost in a graph that has a `total` attribute. */
typedef struct {
    cg_decimal number;
    bool known, is_estimate;
} cg_dot_figure;

typedef struct {
    cg_dot_figure self, stack, gc; /* an edge has only `stack` */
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

/* Work space for describing the nodes and edges of one graph. */
typedef struct {
    const cg_dot_graph *graph;
    bool raw_names;
    cg_buffer name;
} cg_dot_scratch;

/* `lines` is the text of the label, with an LF after each line. The results start as all zeros. */
typedef struct {
    bool (*recognizes)(const cg_dot_graph *graph);
    /* False for a node that is not a function, such as a legend or LLVM's external node. */
    bool (*describe_node)(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box);
    /* False for an edge that is not a call. NULL if every edge is a plain call. */
    bool (*describe_edge)(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                          cg_dot_arrow *arrow);
    bool edges_are_possible; /* see cg_traits */
} cg_dot_dialect;

extern const cg_dot_dialect cg_dot_ours, cg_dot_pprof, cg_dot_jeprof, cg_dot_llvm, cg_dot_cflow,
    cg_dot_doxygen, cg_dot_pyan, cg_dot_code2flow, cg_dot_go_callvis;

/* Recognizes every graph. A label that is not gprof2dot's gives its first line as the name. */
extern const cg_dot_dialect cg_dot_gprof2dot_or_plain;

const cg_dot_dialect *cg_dot_dialect_of(const cg_dot_graph *graph);

#endif
