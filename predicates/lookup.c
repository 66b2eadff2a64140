#include "predicates/lookup.h"

#include "cg/graph/short_names.h"
#include "cg/names/abridge.h"

#define ELLIPSIS "\xe2\x80\xa6"

typedef enum {
    AS_RECORDED,
    WITH_POSITION, /* "name  file: line", as mlprof and -show-line have it */
    ABRIDGED,
    ABRIDGED_IN_DETAIL
} spelling;

typedef struct {
    cg_name_query query;
    const cg_profile *profile;
    cg_name_matches found;
    cg_buffer name;
} search;

typedef bool name_test(const cg_name_query *query, cg_span name);

static bool is_equal(const cg_name_query *query, cg_span name)
{
    return cg_span_is(name, query->text);
}

static bool fits_pattern(const cg_name_query *query, cg_span name)
{
    return query->pattern && cg_pattern_matches(query->pattern, name);
}

/* Compares the query with a name. An ellipsis in the query matches whatever was left out there. */
static bool looks_like(const cg_name_query *query, cg_span name)
{
    cg_span rest = cg_span_of(query->text), piece;
    if (!cg_span_cut(rest, ELLIPSIS, &piece, &rest))
        return is_equal(query, name);
    if (name.length < piece.length || !cg_span_equal(piece, (cg_span){name.data, piece.length}))
        return false;
    name = cg_span_from(name, piece.length);
    while (cg_span_cut(rest, ELLIPSIS, &piece, &rest)) {
        const char *at = memmem(name.data, name.length, piece.data, piece.length);
        if (!at)
            return false;
        name = cg_span_between(at + piece.length, cg_span_end(name));
    }
    return cg_span_ends(name, rest.length ? rest.data : "");
}

static cg_span spell(search *work, const cg_master *master, spelling how)
{
    if (how == AS_RECORDED)
        return cg_span_of(master->name);
    cg_buffer_truncate(&work->name, 0);
    if (how == WITH_POSITION) {
        cg_buffer_format(&work->name, "%s%s", master->name, master->file ? "  " : "");
        cg_position_add(&work->name, master->file, master->line);
    } else {
        cg_name_abridge(&work->name, cg_span_of(master->name), how == ABRIDGED_IN_DETAIL);
    }
    return cg_buffer_span(&work->name);
}

static void add_match(search *work, cg_id master)
{
    work->found.count += !work->found.masters[master];
    work->found.masters[master] = true;
}

/* Marks the functions whose name, spelled as `how` says, passes the test. Returns whether any
 * did. */
static bool try_names(search *work, spelling how, name_test *passes)
{
    for (cg_id id = 0; id < work->profile->masters.count; id++) {
        if (passes(&work->query, spell(work, &work->profile->masters.items[id], how)))
            add_match(work, id);
    }
    return work->found.count;
}

/* Functions that share a name are shown with the end of their id, as in "visit (ast.py)#1", so
 * accept that spelling too. */
static bool try_ids(search *work, const cg_graph *graph, spelling how)
{
    for (size_t i = 0; graph && i < graph->nodes.count; i++) {
        const cg_node *node = &graph->nodes.items[i];
        if (node->master == CG_NONE)
            continue;
        cg_span id = cg_span_of(node->id), hash;
        if (cg_node_is_split(graph, node))
            cg_span_cut_last(id, "@", &id, &hash);
        if (how != AS_RECORDED && cg_span_take(&id, node->name)) {
            spell(work, &work->profile->masters.items[node->master], how);
            cg_buffer_add(&work->name, id);
            id = cg_buffer_span(&work->name);
        }
        if (looks_like(&work->query, id))
            add_match(work, node->master);
    }
    return work->found.count;
}

/* Long names that look alike are shown with the words that differ, as in "get (…int…)", so accept
 * that spelling too. */
static bool try_short_names(search *work, const cg_graph *graph, name_test *passes)
{
    if (!graph)
        return false;
    cg_short_names names = cg_short_names_uncut(graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cg_id master = graph->nodes.items[i].master;
        if (master != CG_NONE && passes(&work->query, cg_span_of(names.of[i])))
            add_match(work, master);
    }
    cg_short_names_free(&names);
    return work->found.count;
}

static bool try_as_recorded(search *work)
{
    bool patterns_match_position = work->profile->traits.patterns_match_position;
    if (!work->query.pattern)
        return try_names(work, AS_RECORDED, is_equal);
    if (work->query.is_word && try_names(work, AS_RECORDED, is_equal))
        return true;
    /* An unquoted word is first tried as a whole name: `score` means score(json const&), and not
     * score_all(). */
    if (work->query.is_word && !patterns_match_position && try_names(work, ABRIDGED, is_equal))
        return true;
    return try_names(work, patterns_match_position ? WITH_POSITION : AS_RECORDED, fits_pattern);
}

static bool try_split_ids(search *work, const cg_graph *graph)
{
    for (size_t i = 0; graph && strchr(work->query.text, '@') && i < graph->nodes.count; i++) {
        const cg_node *node = &graph->nodes.items[i];
        if (node->master != CG_NONE && cg_node_is_split(graph, node) &&
            is_equal(&work->query, cg_span_of(node->id))) {
            add_match(work, node->master);
            work->found.split = node;
            return true;
        }
    }
    return false;
}

static bool try_as_shown(search *work, const cg_graph *graph)
{
    static const spelling spellings[] = {AS_RECORDED, ABRIDGED_IN_DETAIL, ABRIDGED};
    if (try_short_names(work, graph, is_equal) || try_short_names(work, graph, looks_like))
        return true;
    for (size_t i = 0; i < CG_COUNT(spellings); i++) {
        if (try_names(work, spellings[i], looks_like) || try_ids(work, graph, spellings[i]))
            return true;
    }
    /* Skip the last attempt where patterns work as in mlprof. There the position follows the name,
     * so "name$" must select nothing. */
    return try_names(work, WITH_POSITION, looks_like) ||
           (!work->profile->traits.patterns_match_position &&
            try_names(work, ABRIDGED, fits_pattern));
}

cg_name_matches cg_lookup_functions(cg_name_query query, const cg_profile *profile,
                                    const cg_graph *graph)
{
    search work = {query, profile, {.masters = CG_NEW(bool, profile->masters.count)}, {0}};
    work.found.is_as_shown =
        !try_as_recorded(&work) && !try_split_ids(&work, graph) && try_as_shown(&work, graph);
    cg_buffer_free(&work.name);
    return work.found;
}
