#include "cg/graph/short_names.h"

#include "cg/names/abridge.h"
#include "cg/names/namesakes.h"
#include "cg/names/parts.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum { LONGEST_UNABRIDGED = 40, MOST_WORDS = 2, MOST_WORD_BYTES = 20, LEAST_CUT_WIDTH = 16 };

cg_span cg_node_full_name(const cg_graph *graph, const cg_node *node)
{
    cg_span id = cg_span_of(node->id), hash;
    if (cg_node_is_split(graph, node))
        cg_span_cut_last(id, "@", &id, &hash);
    /* An id that was cut short no longer starts with the name. */
    return cg_span_starts(id, node->name) ? id : cg_span_of(node->name);
}

typedef struct {
    const cg_graph *graph;
    cg_short_names names;
    cg_id *first_node_of_function; /* by node; only that first node is named, the others copy it */
    size_t *head_bytes;            /* by node: the length of its name before any words were added */
    size_t *name_bytes; /* by node: the same without what its id adds, such as the file */
    cg_buffer scratch;
} naming;

static const cg_node *node_at(const naming *work, cg_id node)
{
    return &work->graph->nodes.items[node];
}

static bool is_longer(cg_span text, size_t width)
{
    return text.length > width && cg_text_width(text) > width;
}

static bool names_paths(const cg_graph *graph)
{
    return graph->grouped && strcmp(graph->noun, "namespace") != 0;
}

static const char *whole_name(naming *work, cg_id node)
{
    cg_span name = cg_node_full_name(work->graph, node_at(work, node));
    return name.data[name.length] ? cg_pool_intern(&work->names.texts, name) : name.data;
}

static naming start_naming(const cg_graph *graph)
{
    size_t count = graph->nodes.count;
    naming work = {.graph = graph,
                   .names.of = CG_NEW(const char *, count),
                   .first_node_of_function = CG_NEW(cg_id, count),
                   .head_bytes = CG_NEW(size_t, count),
                   .name_bytes = CG_NEW(size_t, count)};
    cg_id *first = cg_ids_new(graph->profile->masters.count);
    for (cg_id node = 0; node < count; node++) {
        cg_id master = graph->nodes.items[node].master;
        if (master != CG_NONE && first[master] == CG_NONE)
            first[master] = node;
        work.first_node_of_function[node] = master == CG_NONE ? node : first[master];
        if (work.first_node_of_function[node] == node)
            work.names.of[node] = whole_name(&work, node);
    }
    free(first);
    return work;
}

static const char *keep_scratch(naming *work)
{
    const char *text = cg_pool_intern(&work->names.texts, cg_buffer_span(&work->scratch));
    cg_buffer_truncate(&work->scratch, 0);
    return text;
}

/* Rewrites "from CALLER" with the caller's short name. The first copy of a split node is never a
 * recursive call, so its parent is the caller. */
static void name_contexts(naming *work)
{
    const cg_graph *graph = work->graph;
    const char **contexts = work->names.context_of = CG_NEW(const char *, graph->nodes.count);
    for (size_t node = 0; node < graph->nodes.count; node++)
        contexts[node] = graph->nodes.items[node].context;
    if (!graph->is_split || graph->profile->family != CG_FAMILY_STACKS)
        return;
    bool *is_seen = CG_NEW(bool, graph->nodes.count);
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++) {
        cg_id node = graph->node_of[copy], parent = graph->profile->copies.items[copy].parent;
        bool is_first = !is_seen[node];
        is_seen[node] = true;
        if (!is_first || !contexts[node] || parent == CG_NONE)
            continue;
        cg_id caller = graph->node_of[parent];
        if (cg_span_starts(cg_span_of(work->names.of[caller]), node_at(work, caller)->name))
            continue;
        cg_buffer_format(&work->scratch, "from %s", work->names.of[caller]);
        contexts[node] = keep_scratch(work);
    }
    free(is_seen);
}

static cg_short_names finish_naming(naming *work)
{
    for (size_t node = 0; node < work->graph->nodes.count; node++)
        work->names.of[node] = work->names.of[work->first_node_of_function[node]];
    name_contexts(work);
    free(work->first_node_of_function);
    free(work->head_bytes);
    free(work->name_bytes);
    cg_buffer_free(&work->scratch);
    return work->names;
}

/* The first word that is not wholly among the first `shared` bytes, without its scope. */
static cg_span word_after(const char *name, size_t shared)
{
    const char *start = name + shared;
    while (start > name && cg_is_name_char(*start) && cg_is_name_char(start[-1]))
        start--;
    for (;;) {
        while (*start && !cg_is_name_char(*start) && !cg_is_one_of(*start, "&*"))
            start++;
        const char *end = start;
        while (cg_is_name_char(*end))
            end++;
        if (end == start)
            return (cg_span){start, strspn(start, "&*")};
        if (end[0] != ':' || end[1] != ':')
            return cg_span_between(start, end);
        start = end;
    }
}

static void add_word(naming *work, cg_id node, size_t shared)
{
    cg_span word = cg_text_head(word_after(node_at(work, node)->name, shared), MOST_WORD_BYTES);
    cg_span name = cg_span_of(work->names.of[node]);
    if (!word.length)
        return;
    bool has_words = name.length > work->head_bytes[node];
    cg_buffer_add(&work->scratch, (cg_span){name.data, name.length - has_words});
    cg_buffer_format(&work->scratch, "%s%.*s" ELLIPSIS ")", has_words ? "" : " (" ELLIPSIS,
                     CG_SHOW(word));
    work->names.of[node] = keep_scratch(work);
}

/* Appends to each name the first word in which the full names differ. They are sorted, so the
 * prefix that the first and the last share is common to all. */
static void add_words(void *work, const cg_id *alike, size_t count)
{
    const char *first = node_at(work, alike[0])->name;
    const char *last = node_at(work, alike[count - 1])->name;
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    for (size_t i = 0; i < count; i++)
        add_word(work, alike[i], shared);
}

static void add_numbers(void *context, const cg_id *alike, size_t count)
{
    naming *work = context;
    for (size_t i = 0; i < count; i++) {
        cg_buffer_format(&work->scratch, "%s #%zu", work->names.of[alike[i]], i + 1);
        work->names.of[alike[i]] = keep_scratch(work);
    }
}

static int compare_full_names(const void *work, cg_id a, cg_id b)
{
    return strcmp(node_at(work, a)->name, node_at(work, b)->name);
}

/* Keeps only the nodes whose short name is ambiguous, and qualifies those. A group may have a
 * single member, since its namesake may be a node whose name was never abridged. */
static void tell_apart(naming *work, cg_id_list *nodes, cg_namesakes_qualifier *qualify)
{
    cg_namesakes namesakes = {work->names.of, work->graph->nodes.count, compare_full_names, work};
    cg_namesakes_keep_ambiguous(&namesakes, nodes);
    cg_namesakes_qualify(&namesakes, nodes, 1, qualify);
}

static void abridge_long_names(naming *work)
{
    cg_id_list nodes = {0};
    for (cg_id node = 0; node < work->graph->nodes.count; node++) {
        cg_span rest = cg_span_of(work->names.of[node]);
        work->name_bytes[node] = strlen(node_at(work, node)->name);
        if (!names_paths(work->graph) && is_longer(rest, LONGEST_UNABRIDGED)) {
            cg_name_abridge(&work->scratch, cg_span_of(node_at(work, node)->name), false);
            work->name_bytes[node] = work->scratch.length;
            cg_span_take(&rest, node_at(work, node)->name);
            cg_buffer_add(&work->scratch, rest);
            work->names.of[node] = keep_scratch(work);
            CG_PUSH(nodes, node);
        }
        work->head_bytes[node] = cg_span_of(work->names.of[node]).length;
    }
    for (int round = 0; nodes.count && round < MOST_WORDS; round++)
        tell_apart(work, &nodes, add_words);
    if (nodes.count)
        tell_apart(work, &nodes, add_numbers);
    free(nodes.items);
}

cg_short_names cg_short_names_uncut(const cg_graph *graph)
{
    naming work = start_naming(graph);
    abridge_long_names(&work);
    work.names.name_bytes = CG_NEW(size_t, graph->nodes.count);
    for (size_t node = 0; node < graph->nodes.count; node++)
        work.names.name_bytes[node] = work.name_bytes[work.first_node_of_function[node]];
    return finish_naming(&work);
}

/* Where the "#2" of an id or the " #2" of add_numbers starts in what follows a name; else its end.
 */
static size_t start_of_number(cg_span suffix)
{
    cg_span before, digits;
    if (!cg_span_cut_last(suffix, "#", &before, &digits) || !digits.length ||
        strspn(digits.data, "0123456789") < digits.length)
        return suffix.length;
    cg_span_take_suffix(&before, " ");
    return before.length;
}

cg_short_name_parts cg_short_names_parts(const cg_short_names *names, cg_id node)
{
    cg_span whole = cg_span_of(names->of[node]);
    /* A function without a name goes by its id. */
    size_t name_bytes = names->name_bytes[node] ? names->name_bytes[node] : whole.length;
    cg_span suffix = cg_span_from(whole, name_bytes);
    size_t number = start_of_number(suffix);
    return (cg_short_name_parts){
        {whole.data, name_bytes}, {suffix.data, number}, cg_span_from(suffix, number)};
}

/* Cuts only the name itself, and keeps the words that were added to tell it from its namesakes. */
static const char *cut_name(naming *work, cg_id node, size_t width)
{
    cg_span name = cg_span_of(work->names.of[node]), head = {name.data, work->head_bytes[node]};
    cg_span words = cg_span_from(name, head.length);
    size_t room = CG_MAX(width - CG_MIN(width, cg_text_width(words)), LEAST_CUT_WIDTH);
    cg_name_add_cut(&work->scratch, head, room, names_paths(work->graph) ? 0 : room / 3);
    cg_buffer_add(&work->scratch, words);
    return keep_scratch(work);
}

/* Cuts names to the width, except those that the cut would make ambiguous. Reuses the list. */
static void fit_names(naming *work, cg_id_list *too_long, size_t width)
{
    size_t count = work->graph->nodes.count;
    const char **shown = CG_NEW(const char *, count);
    memcpy(shown, work->names.of, count * sizeof *shown);
    abridge_long_names(work);
    for (size_t i = 0; i < too_long->count; i++)
        shown[too_long->items[i]] = cut_name(work, too_long->items[i], width);
    cg_namesakes_keep_ambiguous(&(cg_namesakes){.names = shown, .count = count}, too_long);
    for (size_t i = 0; i < too_long->count; i++)
        shown[too_long->items[i]] = work->names.of[too_long->items[i]];
    free(work->names.of);
    work->names.of = shown;
}

cg_short_names cg_short_names_new(const cg_graph *graph, size_t width)
{
    naming work = start_naming(graph);
    cg_id_list too_long = {0};
    for (cg_id node = 0; width && node < graph->nodes.count; node++) {
        if (is_longer(cg_span_of(work.names.of[node]), width))
            CG_PUSH(too_long, node);
    }
    if (too_long.count)
        fit_names(&work, &too_long, width);
    free(too_long.items);
    return finish_naming(&work);
}

void cg_short_names_free(cg_short_names *names)
{
    free(names->of);
    free(names->context_of);
    free(names->name_bytes);
    cg_pool_free(&names->texts);
}
