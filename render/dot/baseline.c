#include "render/dot/baseline.h"

#include "cg/base/cost.h"
#include "cg/base/text.h"
#include "render/dot/clusters.h"
#include "render/dot/costs.h"
#include "render/dot/lines.h"

/* Consumes a string up to and including its closing quote. *inside gets its content, still
 * escaped. */
static bool take_until_quote(cg_span *text, cg_span *inside)
{
    for (size_t at = 0; at < text->length; at++) {
        if (text->data[at] == '\\') {
            at++;
        } else if (text->data[at] == '"') {
            *inside = (cg_span){text->data, at};
            *text = cg_span_from(*text, at + 1);
            return true;
        }
    }
    return false;
}

/* Undoes cg_escape_dot_id. NULL if the text does not start with an id. */
static const char *take_id(cg_span *text, cg_pool *ids)
{
    cg_span escaped, before;
    if (!cg_span_take(text, "\"") || !take_until_quote(text, &escaped))
        return NULL;
    cg_buffer id = {0};
    while (cg_span_cut(escaped, "\\\"", &before, &escaped)) {
        cg_buffer_add(&id, before);
        cg_buffer_add_char(&id, '"');
    }
    cg_buffer_add(&id, escaped);
    const char *interned = cg_pool_intern(ids, cg_buffer_span(&id));
    cg_buffer_free(&id);
    return interned;
}

/* Parses a label's figures, such as "~22.1% (1,024) · self - · GC 3.0%". An unknown figure stays
 * 0. */
static void read_figures(cg_dot_line *line, cg_span text)
{
    size_t count = 0;
    line->has_figures = true;
    for (cg_span word;
         count < CG_COUNT(line->figures) && (word = cg_span_take_word(&text)).length;) {
        cg_span_take(&word, "~");
        if (cg_span_ends(word, "%"))
            line->figures[count++] = strtod(word.data, NULL);
        else if (cg_span_is(word, "-"))
            count++;
    }
}

/* With -absolute the attributes have the costs, and the label has no percentages. */
static void read_costs(cg_dot_line *line, cg_span attributes)
{
    const char *leads[] = {line->head ? ", cost=" : ", stack=", ", self=", ", gc="};
    for (size_t i = 0; i < CG_COUNT(leads); i++) {
        if (cg_span_find(attributes, leads[i]))
            line->figures[i] = cg_dot_cost_in(attributes, leads[i]);
    }
}

static bool read_label(cg_dot_line *line, cg_span rest)
{
    cg_span caption, last;
    if (!cg_span_take(&rest, " [label=\"") || !take_until_quote(&rest, &line->caption))
        return false;
    if (cg_span_cut_last(line->caption, "\\n", &caption, &last) &&
        (cg_span_starts(last, "self ") || cg_span_find(last, " \xc2\xb7 self "))) {
        line->caption = caption;
        read_figures(line, last);
    }
    read_costs(line, rest);
    line->is_highlighted = cg_span_find(rest, CG_DOT_HIGHLIGHT) != NULL;
    return true;
}

bool cg_dot_line_parse(cg_dot_line *line, cg_span text, cg_pool *ids)
{
    *line = (cg_dot_line){.text = text};
    cg_span rest = cg_span_trim(text), before, weight;
    if (!cg_span_ends(rest, ";") || !(line->tail = take_id(&rest, ids)))
        return false;
    if (!cg_span_take(&rest, " -> "))
        return read_label(line, rest);
    line->head = take_id(&rest, ids);
    line->is_highlighted = cg_span_find(rest, CG_DOT_HIGHLIGHT) != NULL;
    if (cg_span_cut(rest, "xlabel=\"", &before, &rest) && take_until_quote(&rest, &weight))
        read_figures(line, weight);
    read_costs(line, rest);
    return line->head != NULL;
}

/* A newline can separate the two ids in a key, because ids are clean text and never contain one. */
static void add_key(cg_buffer *key, const char *tail, const char *head)
{
    cg_buffer_format(key, "%s\n%s", tail, head ? head : "");
}

const cg_dot_line *cg_baseline_find(cg_baseline *baseline, const char *tail, const char *head)
{
    cg_buffer key = {0};
    add_key(&key, tail, head);
    cg_id found = cg_pool_find(&baseline->keys, cg_buffer_span(&key));
    cg_buffer_free(&key);
    return found == CG_NONE ? NULL : &baseline->lines.items[found];
}

static bool add_line(cg_baseline *baseline, cg_span text)
{
    cg_dot_line line;
    if (!cg_dot_line_parse(&line, text, &baseline->ids))
        return false;
    cg_buffer key = {0};
    add_key(&key, line.tail, line.head);
    if (cg_pool_add(&baseline->keys, cg_buffer_span(&key)) == baseline->lines.count)
        CG_PUSH(baseline->lines, line);
    cg_buffer_free(&key);
    return true;
}

/* Reads a line after the opening. *cluster is the id of the subgraph that is open, or NULL. */
static bool read_statement(cg_baseline *baseline, cg_span text, const char **cluster)
{
    if (!cg_text_is_clean(text))
        return false;
    if (!*cluster && !cg_span_take(&text, "  subgraph "))
        return add_line(baseline, text);
    text = cg_span_trim(text);
    if (!*cluster) {
        cg_span id = cg_span_of(take_id(&text, &baseline->ids));
        *cluster = cg_span_take(&id, CG_DOT_CLUSTER_PREFIX) ? id.data : NULL;
        return *cluster != NULL;
    }
    if (cg_span_is(text, "}"))
        *cluster = NULL;
    if (!*cluster || cg_span_starts(text, "graph ["))
        return true;
    const char *member = take_id(&text, &baseline->ids);
    const cg_dot_line *node = member ? cg_baseline_find(baseline, member, NULL) : NULL;
    if (node)
        baseline->lines.items[node - baseline->lines.items].cluster = *cluster;
    return member != NULL;
}

bool cg_baseline_read(cg_baseline *baseline, const char *path, cg_span text, cg_error *err)
{
    static const char *const opening[] = {"digraph profile {", "  graph [", "  node [", "  edge ["};
    size_t opened = 0;
    bool is_closed = false;
    const char *cluster = NULL;
    for (uint64_t number = 1; text.length; number++) {
        cg_span line = cg_span_take_line(&text);
        if (!cg_span_trim(line).length)
            continue;
        if (opened < CG_COUNT(opening) && cg_span_starts(line, opening[opened])) {
            cg_buffer_add(&baseline->opening, line);
            cg_buffer_add_char(&baseline->opening, '\n');
            opened++;
        } else if (opened == CG_COUNT(opening) && !is_closed &&
                   cg_span_starts(line, CG_DOT_TOTAL_START) && cg_text_is_clean(line)) {
            baseline->total_line = line;
        } else if (opened == CG_COUNT(opening) && cg_span_is(line, "}")) {
            is_closed = true;
        } else if (opened < CG_COUNT(opening) || is_closed ||
                   !read_statement(baseline, line, &cluster)) {
            return cg_fail(err, path, number,
                           "-margin: expected DOT as cgraph-prof writes it, found '%.*s'",
                           CG_SHOW(line));
        }
    }
    return is_closed || !opened ||
           cg_fail(err, path, 0, "-margin: expected a closing brace; the file is cut off");
}

void cg_baseline_free(cg_baseline *baseline)
{
    cg_buffer_free(&baseline->opening);
    free(baseline->lines.items);
    cg_pool_free(&baseline->keys);
    cg_pool_free(&baseline->ids);
}
