#include "cli/narrow.h"

#include "predicates/predicate.h"

static void copy_caveats(cg_profile *narrow, const cg_profile *whole, bool with_lines)
{
    memset(&narrow->caveats, 0, sizeof narrow->caveats);
    for (size_t i = 0; i < whole->caveats.count; i++) {
        const char *caveat = whole->caveats.items[i];
        if (with_lines || !cg_span_starts(cg_span_of(caveat), CG_CAVEAT_OF_LINES))
            CG_PUSH(narrow->caveats, caveat);
    }
}

/* A hidden attribute keeps its id, and has no values. */
static void copy_attributes(cg_profile *narrow, const cg_profile *whole, bool with_threads)
{
    narrow->attributes.items = CG_NEW(cg_attribute, whole->attributes.count);
    for (size_t i = 0; i < whole->attributes.count; i++) {
        cg_attribute attribute = whole->attributes.items[i];
        if (!with_threads && cg_is_thread_key(cg_span_of(attribute.key)))
            attribute = (cg_attribute){.key = attribute.key};
        narrow->attributes.items[i] = attribute;
    }
}

static bool was_looked_up(const cg_master *master)
{
    return !master->file && master->found_file;
}

static void copy_nodes(cg_graph *narrow, const cg_graph *whole, bool with_files)
{
    narrow->nodes.items = CG_NEW(cg_node, whole->nodes.count);
    for (size_t i = 0; i < whole->nodes.count; i++) {
        cg_node node = whole->nodes.items[i];
        if (!with_files && node.master != CG_NONE &&
            was_looked_up(&whole->profile->masters.items[node.master])) {
            node.file = NULL;
            node.line = 0;
        }
        narrow->nodes.items[i] = node;
    }
}

void cg_narrow(cg_narrowed *narrowed, const cg_view *view, const cg_read_options *asked,
               const cg_writer *writer)
{
    const cg_graph *graph = view->graph;
    *narrowed = (cg_narrowed){*graph->profile, *graph, *view};
    narrowed->graph.profile = &narrowed->profile;
    narrowed->view.graph = &narrowed->graph;
    copy_caveats(&narrowed->profile, graph->profile, asked->want_lines || writer->needs_lines);
    copy_attributes(&narrowed->profile, graph->profile,
                    asked->want_threads || writer->needs_threads ||
                        graph->profile->traits.threads_are_labels);
    copy_nodes(&narrowed->graph, graph,
               asked->want_files || writer->needs_files || writer->needs_lines);
}

void cg_narrowed_free(cg_narrowed *narrowed)
{
    free(narrowed->profile.caveats.items);
    free(narrowed->profile.attributes.items);
    free(narrowed->graph.nodes.items);
}
