#include "cg/graph/program_name.h"

#include "cg/names/parts.h"

/* The node's file or module, or NULL. Placeholders such as "<string>" and "[vdso]" do not count. */
static const char *place_of(const cg_node *node)
{
    const char *place = node->file ? node->file : node->module;
    return place && !cg_is_one_of(place[0], "<[") ? place : NULL;
}

/* A package's entry point is named by its folder. */
static cg_span name_of_place(const char *place)
{
    cg_span folder = cg_folder_of_entry_file(cg_span_of(place));
    return folder.length ? folder : cg_name_of_path(place);
}

/* Java's profiles name no files, but the class of the main method will do. */
static cg_span program_of(const cg_graph *graph, const cg_node *node)
{
    cg_span scope = {0}, leaf;
    if (place_of(node))
        return name_of_place(place_of(node));
    if (graph->profile->family == CG_FAMILY_STACKS)
        cg_name_cut_scope(cg_span_of(node->name), &scope, &leaf);
    return cg_span_has(scope, ' ') ? (cg_span){0} : scope;
}

cg_span cg_graph_program_name(const cg_graph *graph, bool by_cost)
{
    if (graph->title || !by_cost || graph->grouped)
        return cg_span_of(graph->title);
    /* A function that holds little of the run need not be in the program's main file. */
    double least = graph->has_stack ? 25 : 0;
    const cg_node *best = NULL;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_node *node = &graph->nodes.items[i];
        if (!node->library && program_of(graph, node).length &&
            cg_graph_heat(graph, node) > (best ? cg_graph_heat(graph, best) : least))
            best = node;
    }
    return best ? program_of(graph, best) : cg_span_of(graph->profile->traits.usual_title);
}
