#include "render/text/history.h"

#include "cg/names/abridge.h"

/* In columns. The former name shares a row or a box with the present one. */
enum { FORMER_NAME_WIDTH = 40, FORMER_NAME_HEAD = 16 };

const char *cg_history_words(const cg_graph *graph, cg_id node)
{
    if (!graph->comparison)
        return NULL;
    const cg_change *change = &graph->comparison->changes[node];
    if (change->renamed_from)
        return "renamed from";
    if (change->added)
        return "added";
    return change->removed ? "removed" : NULL;
}

void cg_history_add_former_name(cg_buffer *out, const cg_graph *graph, cg_id node)
{
    const char *former = graph->comparison->changes[node].renamed_from;
    if (!former)
        return;
    cg_span name = cg_span_of(former);
    cg_buffer abridged = {0};
    if (cg_text_width(name) > FORMER_NAME_WIDTH) {
        cg_name_abridge(&abridged, name, false);
        name = cg_buffer_span(&abridged);
    }
    cg_name_add_cut(out, name, FORMER_NAME_WIDTH, FORMER_NAME_HEAD);
    cg_buffer_free(&abridged);
}

void cg_history_add(cg_buffer *out, const cg_graph *graph, cg_id node)
{
    const char *words = cg_history_words(graph, node);
    if (!words)
        return;
    cg_buffer_add_text(out, words);
    cg_buffer_add_text(out, graph->comparison->changes[node].renamed_from ? " " : "");
    cg_history_add_former_name(out, graph, node);
}

bool cg_history_has_renames(const cg_graph *graph)
{
    for (size_t i = 0; graph->comparison && i < graph->nodes.count; i++) {
        if (graph->comparison->changes[i].renamed_from)
            return true;
    }
    return false;
}
