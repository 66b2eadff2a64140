/* The lines that say which function a box is. */
#include <inttypes.h>

#include "cg/names/kind.h"
#include "render/picture/words/parts.h"

static void add_place(cg_words *w, cg_id node, cg_span text)
{
    cg_buffer fitted = {0};
    cg_font_add_fitted(&fitted, CG_DETAIL_FONT, text, CG_LINE_WIDTH_PT);
    cg_words_add_line(w, node, CG_LINE_PLACE, cg_words_keep(w, &fitted), "");
}

/* Some names include their position, as in "(anonymous app.js:12)" or "fib (lib/a.jsonnet)".
 * Returns that part of the name, with its folders and the space before it, or an empty span. */
static cg_span embedded_position(const cg_node *node)
{
    cg_span name = cg_span_of(node->name), file = cg_span_of(node->file);
    const char *base = file.length ? cg_span_base_name(file).data : "";
    const char *start = *base ? cg_span_find_last(name, base) : NULL;
    if (!start)
        return (cg_span){0};
    const char *end = start + strlen(base), *whole = cg_span_find_last(name, node->file);
    size_t numbers = *end == ':' ? strspn(end, ":0123456789?") : 0;
    start = whole ? whole : start;
    while (start > name.data && *start != ' ')
        start--;
    if (start == name.data)
        return (cg_span){0};
    if (start[1] == '(' && strcmp(end, ")") == 0)
        return cg_span_between(start, end + 1);
    return numbers > 1 ? cg_span_between(start, end + numbers) : (cg_span){0};
}

enum { LONGEST_WHOLE_GROUP = 24 };

/* A group with a longer name may be a path, of which the last two parts will do. */
static cg_span end_of_path(cg_span name)
{
    cg_span folder, base, above;
    if (!cg_span_cut_last(name, "/", &folder, &base) ||
        !cg_span_cut_last(folder, "/", &above, &folder) || !above.length)
        return name;
    return cg_span_between(folder.data, cg_span_end(name));
}

/* Empties the label, and starts it with the name. */
static void set_name(cg_words *w, cg_id node, bool in_detail)
{
    w->nodes[node].lines.count = 0;
    const cg_node *about = cg_words_node(w, node);
    cg_span name = cg_span_of(about->name), position = embedded_position(about);
    cg_buffer abridged = {0}, first = {0}, second = {0};
    if (w->graph->grouped) {
        name = cg_clusters_drop_prefix(w, node, name);
        cg_buffer_add(&abridged,
                      in_detail || name.length <= LONGEST_WHOLE_GROUP ? name : end_of_path(name));
    } else if (position.length) {
        cg_buffer_add(&abridged, cg_span_between(name.data, position.data));
        cg_buffer_add_text(&abridged, cg_span_end(position));
    } else {
        cg_name_abridge(&abridged, name, in_detail);
    }
    cg_span shown = cg_buffer_span(&abridged);
    cg_name_wrap(w->graph->grouped ? shown : cg_clusters_drop_prefix(w, node, shown), &first,
                 &second);
    cg_words_add_line(w, node, CG_LINE_NAME, cg_words_keep(w, &first), "");
    cg_words_add_line(w, node, CG_LINE_NAME, cg_words_keep(w, &second), "");
    cg_buffer_free(&abridged);
}

/* Sets each box's twin: another node of its cluster whose label is the same so far, or NULL if
 * there is none. A twin with a different full name is preferred, because the label can then show
 * the difference. */
static void find_twins(const cg_words *w, const cg_node **twins)
{
    cg_id *first = cg_ids_new(w->diagram->boxes.count);
    cg_pool labels = {0};
    cg_buffer key = {0};
    for (cg_id node = 0; node < w->diagram->boxes.count; node++) {
        const cg_node *about = cg_words_node(w, node);
        cg_buffer_truncate(&key, 0);
        cg_buffer_format(&key, "%" PRIu32 " %s", cg_words_box(w, node)->cluster,
                         about->context ? about->context : "");
        for (size_t i = 0; i < w->nodes[node].lines.count; i++)
            cg_buffer_format(&key, "\n%s", w->nodes[node].lines.items[i].text);
        cg_id label = cg_pool_add(&labels, cg_buffer_span(&key)), other = first[label];
        /* The boxes of a split function are told apart by their arrows. */
        if (other != CG_NONE && cg_words_box(w, other)->node == cg_words_box(w, node)->node) {
            twins[node] = twins[other];
            continue;
        }
        twins[node] = other == CG_NONE ? NULL : cg_words_node(w, other);
        if (other == CG_NONE)
            first[label] = node;
        else if (!twins[other] || strcmp(about->name, twins[node]->name) != 0)
            twins[other] = about;
    }
    cg_buffer_free(&key);
    cg_pool_free(&labels);
    free(first);
}

/* Scripts have plain names, which mean little without their file. Compiled code has a module. */
static bool is_named_by_file(const cg_node *node)
{
    return node->file && !node->module && !strpbrk(node->name, ".:");
}

/* The file that holds at least three quarters of the functions that are named by file, or NULL.
 * Labels leave it out. */
static const char *usual_file(const cg_words *w)
{
    /* Boyer and Moore's vote finds the only file that can have a majority. */
    size_t lead = 0, votes = 0, voters = 0;
    const char *usual = NULL;
    for (cg_id i = 0; i < w->diagram->boxes.count; i++) {
        const cg_node *node = cg_words_node(w, i);
        if (!is_named_by_file(node))
            continue;
        usual = lead ? usual : node->file;
        lead = cg_text_compare(usual, node->file) == 0 ? lead + 1 : lead - 1;
        voters++;
    }
    for (cg_id i = 0; i < w->diagram->boxes.count; i++) {
        const cg_node *node = cg_words_node(w, i);
        votes += is_named_by_file(node) && cg_text_compare(usual, node->file) == 0;
    }
    return 4 * votes >= 3 * voters ? usual : NULL;
}

static void add_position(cg_words *w, cg_id node, const cg_node *twin, const char *usual)
{
    const cg_node *about = cg_words_node(w, node);
    cg_span file = cg_words_short_path(about->file);
    bool shares_file = twin && cg_span_equal(file, cg_words_short_path(twin->file));
    bool wants_line = w->style->show_line || shares_file || cg_name_is_anonymous(about->name);
    bool has_dotted_names = w->graph->profile->traits.has_dotted_names;
    bool wants_file = wants_line || twin ||
                      (is_named_by_file(about) && !has_dotted_names &&
                       !cg_clusters_name_file(w, node) && cg_text_compare(about->file, usual) != 0);
    cg_span embedded = w->graph->grouped ? (cg_span){0} : embedded_position(about);
    cg_buffer place = {0};
    if (embedded.length) {
        if (cg_span_take(&embedded, " ("))
            cg_span_take_suffix(&embedded, ")");
        cg_buffer_add(&place, cg_span_base_name(cg_span_trim(embedded)));
    } else if (file.length && wants_file && !cg_span_find(cg_span_of(about->name), about->file)) {
        cg_buffer_add(&place, file);
        if (wants_line && about->line)
            cg_buffer_format(&place, ": %" PRIu32, about->line);
    } else if (about->module && ((twin && cg_text_compare(twin->module, about->module) != 0) ||
                                 w->style->show_line || cg_name_lacks_symbol(about->name))) {
        cg_span module = cg_span_base_name(cg_span_of(about->module));
        if (!cg_span_find(cg_span_of(about->name), module.data))
            cg_buffer_add(&place, module);
    }
    add_place(w, node, cg_buffer_span(&place));
    cg_buffer_free(&place);
}

/* As a last resort, adds the end of the id, from the first word in which it differs from the
 * twin's. */
static void add_difference(cg_words *w, cg_id node, const cg_node *twin)
{
    const cg_node *about = cg_words_node(w, node);
    /* A long id has lost the middle of the name. */
    bool is_cut = !cg_span_starts(cg_span_of(about->id), about->name);
    bool by_name = is_cut && strcmp(about->name, twin->name) != 0;
    const char *id = by_name ? about->name : about->id, *other = by_name ? twin->name : twin->id;
    size_t start = 0;
    for (size_t at = 0; id[at] && (!at || id[at - 1] == other[at - 1]); at++) {
        if (strchr("(<[#@ ,./:", id[at]))
            start = at + !strchr("(<[#", id[at]);
    }
    cg_span rest = cg_span_trim(cg_span_of(id + start));
    cg_span head = cg_font_head(CG_DETAIL_FONT, rest, CG_LINE_WIDTH_PT * 0.8);
    const char *text = cg_words_format(w, "%.*s%s", (int)head.length, head.data,
                                       head.length < rest.length ? CG_ELLIPSIS : "");
    cg_node_words *box = &w->nodes[node];
    if (box->lines.count && box->lines.items[box->lines.count - 1].role == CG_LINE_PLACE &&
        text[0] == '#') {
        box->lines.count--;
        text = cg_words_format(w, "%s %s", box->lines.items[box->lines.count].text, text);
    }
    add_place(w, node, cg_span_of(text));
}

/* Whether the name with its template arguments and package differs from the twin's, and is still
 * short enough to show. */
static bool gains_by_detail(const cg_node *node, const cg_node *twin)
{
    cg_buffer own = {0}, other = {0};
    cg_name_abridge(&own, cg_span_of(node->name), true);
    cg_name_abridge(&other, cg_span_of(twin->name), true);
    bool gains = !cg_span_equal(cg_buffer_span(&own), cg_buffer_span(&other)) &&
                 cg_font_width(CG_NAME_FONT, cg_buffer_span(&own)) < 1.7 * CG_LINE_WIDTH_PT;
    cg_buffer_free(&own);
    cg_buffer_free(&other);
    return gains;
}

void cg_labels_add_names(cg_words *w)
{
    size_t count = w->diagram->boxes.count;
    const cg_node **twins = CG_NEW(const cg_node *, count);
    for (cg_id node = 0; node < count; node++)
        set_name(w, node, false);
    find_twins(w, twins);
    for (cg_id node = 0; node < count; node++) {
        if (twins[node] && gains_by_detail(cg_words_node(w, node), twins[node]))
            set_name(w, node, true);
    }
    find_twins(w, twins);
    const char *usual = usual_file(w);
    for (cg_id node = 0; node < count; node++)
        add_position(w, node, twins[node], usual);
    find_twins(w, twins);
    for (cg_id node = 0; node < count; node++) {
        if (twins[node])
            add_difference(w, node, twins[node]);
        add_place(w, node, cg_span_of(cg_words_node(w, node)->context));
    }
    free(twins);
}
