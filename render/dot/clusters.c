#include "render/dot/clusters.h"

#include "cg/graph/clusters.h"
#include "render/text/caption.h"
#include "render/text/colour.h"
#include "render/text/escape.h"

/* Under -margin a cluster has no figure, because that would change with every run. */
void cg_dot_members_add(cg_dot_members *members, const cg_writing *writing, cg_id node)
{
    const cg_graph *graph = writing->view->graph;
    cg_id cluster = cg_cluster_of(graph, node);
    if (cluster == CG_NONE)
        return;
    const cg_node *group = cg_cluster_group(graph, cluster);
    bool has_figure = writing->style->numbers && !writing->margin;
    CG_PUSH(*members,
            (cg_dot_member){group->id, graph->nodes.items[node].id, has_figure ? group : NULL});
}

static int by_cluster_and_node(const void *first, const void *second)
{
    const cg_dot_member *a = first, *b = second;
    int order = strcmp(a->cluster, b->cluster);
    return order ? order : strcmp(a->node, b->node);
}

static void add_figure(cg_buffer *out, const cg_writing *writing, const cg_node *group)
{
    const cg_graph *groups = writing->view->graph->clusters->groups;
    bool has_stack = groups->has_stack && group->stack.known;
    cg_amount figure =
        cg_caption_cost(groups, writing->style, has_stack ? group->stack : group->self);
    if (groups->comparison) {
        const cg_change *change = &groups->comparison->changes[group - groups->nodes.items];
        figure = cg_caption_change(has_stack ? change->stack_percent : change->self_percent,
                                   has_stack ? change->significant_stack : change->significant_self,
                                   writing->style->precision);
    }
    cg_buffer_add_text(out, has_stack ? " " : " self ");
    cg_escape_dot_label(out, figure.text);
}

static void open_cluster(cg_buffer *out, const cg_writing *writing, const cg_dot_member *member)
{
    cg_buffer id = {0};
    cg_buffer_format(&id, CG_DOT_CLUSTER_PREFIX "%s", member->cluster);
    cg_buffer_add_text(out, "  subgraph ");
    cg_escape_dot_id(out, id.data);
    cg_buffer_free(&id);
    cg_buffer_add_text(out, " {\n    graph [label=\"");
    cg_escape_dot_label(out, member->cluster);
    if (member->group)
        add_figure(out, writing, member->group);
    cg_buffer_format(out, "\", labeljust=l, fontsize=11, style=rounded, color=\"#%06x\"];\n",
                     (unsigned)cg_palette_of(writing->style)->line);
}

void cg_dot_add_clusters(cg_buffer *out, const cg_writing *writing, cg_dot_members *members)
{
    cg_sort(members->items, members->count, sizeof *members->items, by_cluster_and_node);
    for (size_t i = 0; i < members->count; i++) {
        const cg_dot_member *member = &members->items[i];
        if (!i || strcmp(member[-1].cluster, member->cluster) != 0)
            open_cluster(out, writing, member);
        cg_buffer_add_text(out, "    ");
        cg_escape_dot_id(out, member->node);
        cg_buffer_add_text(out, ";\n");
        if (i + 1 == members->count || strcmp(member[1].cluster, member->cluster) != 0)
            cg_buffer_add_text(out, "  }\n");
    }
}
