/* cflow declares each function once, in depth-first order, and lists its calls right after that:
 *
 *     main [label="int main (void)
 *     a.c:8"]
 *     main -> helper
 *
 * A function without a definition has the label "name()". */
#include "formats/dot/cflow.h"

#include "cg/names/parts.h"
#include "formats/dot/label.h"

typedef enum { OTHER, DECLARATION, CALL } statement_kind;

typedef struct {
    statement_kind kind;
    cg_span name; /* the declared function, or the caller */
    cg_span rest; /* the label and all after it, or the callee */
    cg_span file; /* of a declaration; empty without a definition */
} statement;

/* What is known of all the functions that have one name. */
typedef struct {
    size_t count, external_count;
    cg_span file, external_file; /* of the last of each */
} namesakes;

typedef struct {
    cg_pool names;
    CG_ARRAY(namesakes) by_name;
    cg_pool defined, called; /* keys of a name and the file that defines it, or that calls it */
    bool is_reversed, main_is_head, main_is_tail;
    cg_span ambiguous; /* the first callee that could not be told from its namesakes */
    cg_buffer key;
} survey;

static bool is_identifier(cg_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!cg_is_name_char(text.data[i]))
            return false;
    }
    return text.length > 0;
}

/* `following` is the text after the line. */
static statement statement_of(cg_span line, cg_span following)
{
    statement found = {OTHER, .rest = line};
    cg_span first, second;
    line = cg_span_trim(line);
    if (cg_span_cut(line, " -> ", &first, &second) && is_identifier(first) && is_identifier(second))
        return (statement){CALL, first, .rest = second};
    if (!cg_span_cut(line, " [label=", &first, &second) || !is_identifier(first))
        return found;
    cg_function function = {0};
    cg_span position = cg_span_take_line(&following);
    if (!cg_span_ends(line, "\"]") && cg_span_take_suffix(&position, "\"]"))
        cg_dot_take_position(position, ":", &function);
    return (statement){DECLARATION, first, second, function.file};
}

static statement take_statement(cg_span *text)
{
    cg_span line = cg_span_take_line(text);
    return statement_of(line, *text);
}

static cg_span key_of(survey *s, cg_span name, cg_span file)
{
    cg_buffer_truncate(&s->key, 0);
    cg_buffer_add(&s->key, name);
    cg_buffer_add_char(&s->key, ' ');
    cg_buffer_add(&s->key, file);
    return cg_buffer_span(&s->key);
}

static namesakes *namesakes_of(survey *s, cg_span name)
{
    cg_id id = cg_pool_add(&s->names, name);
    if (id == s->by_name.count)
        CG_PUSH(s->by_name, (namesakes){0});
    return &s->by_name.items[id];
}

static void note_declaration(survey *s, statement declared)
{
    size_t known = s->defined.strings.count;
    if (cg_pool_add(&s->defined, key_of(s, declared.name, declared.file)) < known)
        return; /* a header's function is declared for each file that includes it */
    namesakes *all = namesakes_of(s, declared.name);
    all->count++;
    all->file = declared.file;
    /* If nothing in its own file has called it yet, it was reached from another, so it is not
     * static. */
    if (cg_pool_find(&s->called, key_of(s, declared.name, declared.file)) == CG_NONE) {
        all->external_count++;
        all->external_file = declared.file;
    }
}

/* Nothing marks the output of -r, but in it functions without a definition have edges, and those of
 * `main` all point inwards. */
static void take_survey(survey *s, cg_span text)
{
    for (statement declared = {0}; text.length;) {
        statement next = take_statement(&text);
        if (next.kind == DECLARATION) {
            note_declaration(s, declared = next);
        } else if (next.kind == CALL) {
            cg_pool_add(&s->called, key_of(s, next.rest, declared.file));
            s->is_reversed |=
                cg_span_equal(declared.name, next.name) && cg_span_ends(declared.rest, "()\"]");
            s->main_is_tail |= cg_span_is(next.name, "main");
            s->main_is_head |= cg_span_is(next.rest, "main");
        }
    }
    s->is_reversed |= s->main_is_head && !s->main_is_tail;
}

/* The file of the function that an edge from `file` leads to; empty if it has none, or if the graph
 * does not say. In a reversed graph that is a caller, which may be static in any file. */
static cg_span file_of_head(survey *s, cg_span name, cg_span file)
{
    const namesakes *all = namesakes_of(s, name);
    if (all->count <= 1)
        return all->file;
    if (!s->is_reversed && cg_pool_find(&s->defined, key_of(s, name, file)) != CG_NONE)
        return file;
    if (!s->is_reversed && all->external_count == 1)
        return all->external_file;
    if (!s->ambiguous.length)
        s->ambiguous = name;
    return (cg_span){0};
}

/* The name, and a number for the file. */
static void add_id(cg_buffer *out, survey *s, cg_span name, cg_span file)
{
    cg_buffer_format(out, "\"%.*s %u\"", (int)name.length, name.data,
                     cg_pool_find(&s->defined, key_of(s, name, file)));
}

static void rewrite(survey *s, cg_span text, cg_buffer *out)
{
    for (statement declared = {0}; text.length; cg_buffer_add_char(out, '\n')) {
        statement next = take_statement(&text);
        if (next.kind == CALL) {
            bool is_declared = cg_span_equal(declared.name, next.name);
            add_id(out, s, next.name,
                   is_declared ? declared.file : file_of_head(s, next.name, declared.file));
            cg_buffer_add_text(out, " -> ");
            add_id(out, s, next.rest, file_of_head(s, next.rest, declared.file));
            cg_buffer_add_text(out, s->is_reversed ? " [dir=back]" : "");
            continue;
        }
        if (next.kind == DECLARATION) {
            declared = next;
            add_id(out, s, next.name, next.file);
            cg_buffer_add_text(out, " [label=");
        }
        cg_buffer_add(out, next.rest);
    }
}

void cg_cflow_repair(cg_reading *reading, cg_buffer *source)
{
    if (!cg_span_starts(cg_buffer_span(source), "digraph cflow "))
        return;
    survey s = {0};
    cg_buffer repaired = {0};
    take_survey(&s, cg_buffer_span(source));
    rewrite(&s, cg_buffer_span(source), &repaired);
    if (s.ambiguous.length)
        cg_reading_warn(
            reading, 0,
            "cflow does not say which '%.*s' some calls mean, so they go to a node without a file",
            CG_SHOW(s.ambiguous));
    cg_buffer_free(source);
    *source = repaired;
    cg_pool_free(&s.names);
    cg_pool_free(&s.defined);
    cg_pool_free(&s.called);
    free(s.by_name.items);
    cg_buffer_free(&s.key);
}

static bool is_cflow(const cg_dot_graph *graph)
{
    return cg_span_is(graph->name, "cflow");
}

static bool describe_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box)
{
    (void)scratch;
    cg_span id = node->id;
    box->function.name = cg_span_take_word(&id);
    while (lines.length)
        cg_dot_take_position(cg_span_take_line(&lines), ":", &box->function);
    return true;
}

const cg_dot_dialect cg_dot_cflow = {is_cflow, describe_node, .edges_are_possible = true};
