/* The picture as DOT, for Graphviz's own tools to restyle: its boxes and arrows as they are drawn,
 * with their data as attributes. Baselines use render/dot/, which holds the whole selection. */
#include <inttypes.h>
#include <math.h>

#include "render/picture/picture.h"
#include "render/text/escape.h"
#include "render/text/home_folders.h"

/* Graphviz interprets backslashes in a label, a tooltip or a link, but not in other attributes. */
static void add_label(cg_buffer *out, const char *name, const char *text)
{
    cg_buffer line = {0};
    cg_buffer_format(out, "%s=\"", name);
    for (cg_span rest = cg_span_of(text); rest.length;) {
        cg_buffer_truncate(&line, 0);
        cg_buffer_add(&line, cg_span_take_line(&rest));
        cg_escape_dot_label(out, cg_buffer_text(&line));
        cg_buffer_add_text(out, rest.length ? "\\n" : "");
    }
    cg_buffer_add_char(out, '"');
    cg_buffer_free(&line);
}

static void add_datum(cg_buffer *out, const char *name, const char *text)
{
    enum { LONGEST_BYTES = 2000 }; /* DOT's parser limits the length of a string */
    if (!text)
        return;
    cg_span kept = cg_text_head(cg_span_of(text), LONGEST_BYTES);
    cg_buffer head = {0};
    for (size_t i = 0; i < kept.length; i++) {
        cg_buffer_add_char(&head, kept.data[i]);
        /* DOT has no way to write a backslash directly before a quote. */
        if (kept.data[i] == '\\' && (i + 1 == kept.length || kept.data[i + 1] == '"'))
            cg_buffer_add_char(&head, ' ');
    }
    cg_buffer_format(out, ", %s=", name);
    cg_escape_dot_id(out, cg_buffer_text(&head));
    cg_buffer_free(&head);
}

static void add_figure(cg_buffer *out, const cg_words *words, const char *name, cg_figure figure)
{
    const cg_graph *graph = words->graph;
    if (!words->style->numbers || !figure.known)
        return;
    cg_buffer_format(
        out, ", %s=%s, %s_cost=%s", name,
        cg_amount_fixed(cg_percent(figure.value, graph->total), words->style->precision).text, name,
        cg_amount_exact(figure.value, graph->scale).text);
}

static void add_stroke(cg_buffer *out, cg_stroke stroke)
{
    cg_buffer_format(out, "color=\"#%06" PRIx32 "\", penwidth=%.1f", stroke.colour, stroke.width);
}

static void add_box_label(cg_buffer *out, const cg_node_words *own)
{
    cg_buffer text = {0};
    for (size_t i = 0; i < own->lines.count; i++)
        cg_buffer_format(&text, "%s%s%s", i ? "\n" : "", own->lines.items[i].text,
                         own->lines.items[i].bold_text);
    add_label(out, "label", cg_buffer_text(&text));
    cg_buffer_free(&text);
}

static void add_box(cg_buffer *out, cg_words *words, size_t box, const char *package)
{
    const cg_node_words *own = &words->nodes[box];
    const cg_node *node = &words->diagram->boxes.items[box].shown;
    cg_buffer_add_text(out, words->diagram->boxes.items[box].cluster == CG_NONE ? "  " : "    ");
    cg_escape_dot_id(out, node->id);
    cg_buffer_add_text(out, " [");
    add_box_label(out, own);
    cg_buffer_format(out, ", fillcolor=\"#%06" PRIx32 "\", fontcolor=\"#%06" PRIx32 "\", ",
                     own->fill, own->ink);
    add_stroke(out, own->outline);
    cg_buffer_add_text(out, own->outline.dashes == CG_DASHED ? ", style=\"filled,rounded,dashed\", "
                                                             : ", ");
    add_label(out, "tooltip", own->tag.tooltip);
    if (own->tag.link) {
        cg_buffer_add_text(out, ", ");
        add_label(out, "URL", own->tag.link);
    }
    add_datum(out, "package", package);
    add_datum(out, "file", node->file);
    if (node->line)
        cg_buffer_format(out, ", line=%" PRIu32, node->line);
    add_figure(out, words, "self", node->self);
    add_figure(out, words, "stack", node->stack);
    cg_buffer_add_text(out, "]\n");
}

/* `packages` is by node of the graph. */
static void add_boxes_of(cg_buffer *out, cg_words *words, cg_id cluster, const char **packages)
{
    for (size_t i = 0; i < words->diagram->boxes.count; i++) {
        const cg_diagram_box *box = &words->diagram->boxes.items[i];
        if (box->cluster == cluster)
            add_box(out, words, i, packages[box->node]);
    }
}

static void add_cluster(cg_buffer *out, cg_words *words, cg_id cluster, const char **packages)
{
    const cg_cluster_words *own = &words->clusters[cluster];
    cg_buffer label = {0};
    cg_buffer_format(&label, "%s%s%s", own->name, *own->figure ? "  " : "", own->figure);
    cg_buffer_format(out, "  subgraph cluster_%" PRIu32 " {\n    graph [", cluster);
    add_label(out, "label", cg_buffer_text(&label));
    cg_buffer_format(out,
                     ", labeljust=l, fontsize=11, style=\"filled,rounded\", fillcolor=\"#%06" PRIx32
                     "\", fontcolor=\"#%06" PRIx32 "\", ",
                     own->fill, own->ink);
    add_stroke(out, own->outline);
    cg_buffer_add_text(out, "]\n");
    add_boxes_of(out, words, cluster, packages);
    cg_buffer_add_text(out, "  }\n");
    cg_buffer_free(&label);
}

static void add_boxes(cg_buffer *out, cg_words *words)
{
    const char **packages =
        cg_key_values_of_nodes((cg_key){.kind = CG_KEY_PACKAGE}, words->graph, &words->texts);
    add_boxes_of(out, words, CG_NONE, packages);
    for (cg_id cluster = 0; cluster < words->scene.cluster_count; cluster++)
        add_cluster(out, words, cluster, packages);
    free((void *)packages);
}

/* A heavy arrow is kept short and straight, as in our own layout. */
static void add_arrow(cg_buffer *out, const cg_words *words, const cg_arrow *arrow,
                      const cg_edge_words *look)
{
    static const char *const styles[] = {
        [CG_SOLID] = "", [CG_DASHED] = ", style=dashed", [CG_DOTTED] = ", style=dotted"};
    cg_buffer_add_text(out, "  ");
    cg_escape_dot_id(out, words->diagram->boxes.items[arrow->from].shown.id);
    cg_buffer_add_text(out, " -> ");
    cg_escape_dot_id(out, words->diagram->boxes.items[arrow->to].shown.id);
    cg_buffer_add_text(out, " [");
    add_stroke(out, look->stroke);
    cg_buffer_add_text(out, styles[look->stroke.dashes]);
    if (arrow->edge.kind == CG_EDGE_INLINE)
        cg_buffer_add_text(out, ", arrowhead=empty");
    if (arrow->is_upward)
        cg_buffer_add_text(out, ", constraint=false");
    if (*look->label)
        cg_buffer_format(out, ", label=%s", look->label);
    if (arrow->percent >= 0 && cg_words_arrows_have_costs(words))
        cg_buffer_format(out, ", weight=%.0f, share=%s", 1 + floor(fmin(arrow->percent, 100) / 10),
                         cg_amount_fixed(arrow->percent, words->style->precision).text);
    cg_buffer_add_text(out, "]\n");
}

static void add_defaults(cg_buffer *out, cg_words *words)
{
    cg_legend legend = cg_legend_of(words);
    cg_buffer_format(out,
                     "  graph [fontname=Arial, fontsize=12, nodesep=0.17, ranksep=0.39, "
                     "bgcolor=\"#%06" PRIx32 "\", fontcolor=\"#%06" PRIx32 "\"",
                     words->palette->page, words->palette->page_text);
    if (words->style->direction == CG_DIRECTION_RIGHT)
        cg_buffer_add_text(out, ", rankdir=LR");
    if (legend.title) {
        cg_buffer heading = {0};
        cg_buffer_format(&heading, "%s\n%s", legend.title, legend.summary ? legend.summary : "");
        cg_buffer_add_text(out, ", labelloc=t, ");
        add_label(out, "label", heading.data);
        cg_buffer_free(&heading);
    }
    cg_buffer_format(out,
                     "]\n  node [shape=box, style=\"filled,rounded\", fontname=Arial, fontsize=11, "
                     "margin=\"0.09,0.055\", height=0.3]\n"
                     "  edge [fontname=Arial, fontsize=10, arrowsize=0.7, fontcolor=\"#%06" PRIx32
                     "\"]\n",
                     words->palette->page_text);
}

static void add_graph(cg_buffer *out, cg_words *words)
{
    const cg_diagram *diagram = words->diagram;
    cg_buffer_add_text(out, "digraph picture {\n");
    add_defaults(out, words);
    add_boxes(out, words);
    for (size_t i = 0; i < words->scene.edge_count; i++)
        add_arrow(out, words, &diagram->arrows.items[i], &words->edges[i]);
    for (size_t i = 0; i < diagram->loops.count; i++) {
        const cg_arrow *loop = &diagram->loops.items[i];
        cg_edge_words look = {.label = "", .stroke = words->nodes[loop->from].loop_stroke};
        add_arrow(out, words, loop, &look);
    }
    cg_buffer_add_text(out, "}\n");
}

static bool write_picture_dot(const cg_writing *writing, FILE *out)
{
    cg_writing *published = cg_without_homes_new(writing);
    bool ok = cg_picture_write_as(published, add_graph, out);
    cg_without_homes_free(published);
    return ok;
}

const cg_writer cg_picture_dot_writer = {
    .name = "picture.dot",
    .description = "the picture as DOT, to restyle with Graphviz's tools",
    .write = write_picture_dot,
};
