#include "render/picture/mermaid.h"

#include <inttypes.h>

#include "render/picture/picture.h"
#include "render/text/home_folders.h"

static bool is_word_character(char c)
{
    return cg_is_letter(c) || cg_is_digit(c) || (c & 0x80);
}

/* Mermaid acts on these words wherever they stand in a line, even between quotes. */
static bool starts_with_keyword(cg_span text)
{
    return cg_span_starts(text, "style") || cg_span_starts(text, "classDef") ||
           cg_span_starts(text, "direction");
}

/* Mermaid reads a label as Markdown and as HTML, and searches the whole text for directives (%%)
 * and formulas ($$). Punctuation is kept only where it can start none of those. */
static bool is_inert(cg_span text, size_t at)
{
    char c = text.data[at], before = ' ', after = ' ';
    if (at)
        before = text.data[at - 1];
    if (at + 1 < text.length)
        after = text.data[at + 1];
    if (is_word_character(c) || cg_is_one_of(c, ",():"))
        return !starts_with_keyword(cg_span_from(text, at));
    if (c == '-' || c == '+')
        return is_word_character(after);
    if (c == ' ')
        return before != ' ';
    if (c == '%')
        return cg_is_digit(before);
    bool could_be_link = c == '.' && cg_span_find(text, "www");
    return cg_is_one_of(c, "._") && is_word_character(before) && is_word_character(after) &&
           !could_be_link;
}

/* Mermaid looks for formulas, icons and \n once more, after it has decoded the entities. */
static bool needs_separator(cg_span before, cg_span after)
{
    return (cg_span_ends(before, "$") && cg_span_starts(after, "$")) ||
           (cg_span_ends(before, ":") && cg_span_starts(after, "fa-")) ||
           (cg_span_ends(before, "\\") && cg_span_starts(after, "n"));
}

static void add_text(cg_buffer *out, const char *clean)
{
    cg_span text = cg_span_of(clean);
    for (size_t at = 0; at < text.length; at++) {
        if (needs_separator((cg_span){text.data, at}, cg_span_from(text, at)))
            cg_buffer_add_text(out, "#8288;"); /* the word joiner, which is invisible */
        if (is_inert(text, at))
            cg_buffer_add_char(out, text.data[at]);
        else
            cg_buffer_format(out, "#%d;", text.data[at]);
    }
}

static void add_line(cg_buffer *out, const cg_label_line *line)
{
    bool is_italic = line->role == CG_LINE_PLACE;
    cg_buffer_add_text(out, is_italic ? "<i>" : "");
    add_text(out, line->text);
    if (*line->bold_text) {
        cg_buffer_add_text(out, "<b>");
        add_text(out, line->bold_text);
        cg_buffer_add_text(out, "</b>");
    }
    cg_buffer_add_text(out, is_italic ? "</i>" : "");
}

static void add_box(cg_buffer *out, const cg_words *words, size_t box, int indent)
{
    const cg_node_words *own = &words->nodes[box];
    cg_buffer_format(out, "%*sn%zu(\"", indent, "", box);
    for (size_t i = 0; i < own->lines.count; i++) {
        cg_buffer_add_text(out, i ? "<br>" : "");
        add_line(out, &own->lines.items[i]);
    }
    cg_buffer_add_text(out, own->lines.count ? "\")\n" : " \")\n");
}

static void add_boxes_of(cg_buffer *out, const cg_words *words, cg_id cluster)
{
    for (size_t i = 0; i < words->scene.node_count; i++) {
        if (words->diagram->boxes.items[i].cluster == cluster)
            add_box(out, words, i, cluster == CG_NONE ? 2 : 4);
    }
}

static void add_cluster(cg_buffer *out, const cg_words *words, cg_id cluster)
{
    const cg_cluster_words *own = &words->clusters[cluster];
    cg_buffer_format(out, "  subgraph c%" PRIu32 "[\"", cluster);
    add_text(out, own->name);
    cg_buffer_add_char(out, ' ');
    add_text(out, own->figure);
    cg_buffer_add_text(out, "\"]\n");
    add_boxes_of(out, words, cluster);
    cg_buffer_format(out,
                     "  end\n  style c%" PRIu32 " fill:#%06" PRIx32 ",color:#%06" PRIx32
                     ",stroke:#%06" PRIx32 "\n",
                     cluster, own->fill, own->ink, own->outline.colour);
}

static void add_arrow(cg_buffer *out, const cg_arrow *arrow, const char *label)
{
    cg_buffer_format(out, "  n%" PRIu32 " %s", arrow->from, arrow->edge.direct ? "-->" : "-.->");
    if (*label)
        cg_buffer_format(out, "|%s|", label);
    cg_buffer_format(out, " n%" PRIu32 "\n", arrow->to);
}

static void add_styles(cg_buffer *out, const cg_words *words)
{
    for (size_t i = 0; i < words->scene.node_count; i++) {
        const cg_node_words *own = &words->nodes[i];
        cg_buffer_format(out,
                         "  style n%zu fill:#%06" PRIx32 ",color:#%06" PRIx32 ",stroke:#%06" PRIx32
                         ",stroke-width:%.1fpx%s\n",
                         i, own->fill, own->ink, own->outline.colour, own->outline.width,
                         own->outline.dashes == CG_DASHED ? ",stroke-dasharray:4 2" : "");
    }
    for (size_t i = 0; i < words->scene.edge_count; i++) {
        cg_stroke stroke = words->edges[i].stroke;
        cg_buffer_format(out, "  linkStyle %zu stroke:#%06" PRIx32 ",stroke-width:%.1fpx\n", i,
                         stroke.colour, stroke.width);
    }
}

/* Loops are left out, because Mermaid draws each as a large detour. */
void cg_mermaid_add(cg_buffer *out, cg_words *words)
{
    cg_legend legend = cg_legend_of(words);
    cg_buffer_add_text(
        out, "---\nconfig:\n  flowchart: {nodeSpacing: 20, rankSpacing: 30, padding: 6}\n---\n");
    cg_buffer_format(out, "flowchart %s\n  accTitle: ",
                     words->style->direction == CG_DIRECTION_RIGHT ? "LR" : "TB");
    add_text(out, *legend.name ? legend.name : "Call graph");
    cg_buffer_add_text(out, "\n  accDescr: ");
    add_text(out, legend.description);
    cg_buffer_add_char(out, '\n');
    add_boxes_of(out, words, CG_NONE);
    for (cg_id cluster = 0; cluster < words->scene.cluster_count; cluster++)
        add_cluster(out, words, cluster);
    for (size_t i = 0; i < words->scene.edge_count; i++)
        add_arrow(out, &words->diagram->arrows.items[i], words->edges[i].label);
    add_styles(out, words);
}

static bool write_mermaid(const cg_writing *writing, FILE *out)
{
    cg_writing *published = cg_without_homes_new(writing);
    bool ok = cg_picture_write_as(published, cg_mermaid_add, out);
    cg_without_homes_free(published);
    return ok;
}

const cg_writer cg_mermaid_writer = {
    .name = "mermaid",
    .alias = "mmd",
    .description = "the picture as a Mermaid flowchart",
    .write = write_mermaid,
};
