/* The graphs of LLVM, pyan, code2flow and go-callvis, which come from code and have no costs. */
#include "formats/dot/label.h"

/* ---- LLVM */

static bool is_llvm(const cg_dot_graph *graph)
{
    return cg_span_starts(graph->name, "Call graph") && graph->nodes.count &&
           cg_span_starts(graph->nodes.items[0].id, "Node0x");
}

static bool describe_llvm_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                               cg_dot_box *box)
{
    cg_span name = box->function.name = cg_span_take_line(&lines);
    box->is_symbol = true;
    /* Most intrinsics, such as those that mark a variable's lifetime, are not real calls. */
    box->function.library = cg_span_starts(name, "llvm.");
    return node->label.length && !cg_span_starts(name, "external ") &&
           (scratch->raw_names || !box->function.library);
}

const cg_dot_dialect cg_dot_llvm = {is_llvm, describe_llvm_node, .edges_are_possible = true};

/* ---- pyan */

static bool is_pyan(const cg_dot_graph *graph)
{
    return cg_span_is(graph->name, "G") && graph->has_cluster_g;
}

/* Recent versions have "file:line" as the second line of the tooltip. */
static bool describe_pyan_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                               cg_dot_box *box)
{
    box->function.name = cg_span_take_line(&lines);
    cg_dot_plain_text(node->tooltip, &scratch->name);
    cg_span tooltip = cg_buffer_span(&scratch->name);
    cg_span_take_line(&tooltip);
    cg_dot_take_position(cg_span_take_line(&tooltip), ":", &box->function);
    return true;
}

/* A dashed edge says that a module or a class defines a name. */
static bool describe_pyan_edge(cg_dot_scratch *scratch, const cg_dot_edge *edge, cg_span lines,
                               cg_dot_arrow *arrow)
{
    (void)scratch;
    (void)lines;
    (void)arrow;
    return !cg_span_is(edge->style, "dashed");
}

const cg_dot_dialect cg_dot_pyan = {is_pyan, describe_pyan_node, describe_pyan_edge,
                                    .edges_are_possible = false};

/* ---- code2flow: the label is "6: add()", and the attribute `name` is "shop::Cart.add" */

static bool is_code2flow(const cg_dot_graph *graph)
{
    if (!graph->nodes.count)
        return false;
    const cg_dot_node *last = &graph->nodes.items[graph->nodes.count - 1];
    return cg_span_starts(last->id, "node_") && cg_span_find(last->name, "::");
}

static bool describe_code2flow_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                                    cg_dot_box *box)
{
    (void)scratch;
    uint64_t line;
    if (cg_span_take_u64(&lines, &line) && line <= UINT32_MAX)
        box->function.line = (uint32_t)line;
    return cg_span_cut(node->name, "::", &box->function.file, &box->function.name);
}

const cg_dot_dialect cg_dot_code2flow = {is_code2flow, describe_code2flow_node,
                                         .edges_are_possible = false};

/* ---- go-callvis: only the id has the package and the receiver, however the graph is grouped */

static bool is_go_callvis(const cg_dot_graph *graph)
{
    return cg_span_is(graph->name, "gocallvis");
}

static bool describe_go_callvis_node(cg_dot_scratch *scratch, const cg_dot_node *node,
                                     cg_span lines, cg_dot_box *box)
{
    (void)scratch;
    (void)lines;
    box->function.name = node->id;
    return true;
}

const cg_dot_dialect cg_dot_go_callvis = {is_go_callvis, describe_go_callvis_node,
                                          .edges_are_possible = false};
