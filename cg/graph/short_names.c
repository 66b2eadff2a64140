#include "cg/graph/short_names.h"

#include "cg/base/abridge.h"
#include "cg/base/name.h"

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
    cg_id *speaker;     /* by node: the first of its master, which is named for them all */
    size_t *head_bytes; /* by node: the length of its name before any words were added */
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
                   .speaker = CG_NEW(cg_id, count),
                   .head_bytes = CG_NEW(size_t, count)};
    cg_id *first = cg_ids_new(graph->profile->masters.count);
    for (cg_id node = 0; node < count; node++) {
        cg_id master = graph->nodes.items[node].master;
        if (master != CG_NONE && first[master] == CG_NONE)
            first[master] = node;
        work.speaker[node] = master == CG_NONE ? node : first[master];
        if (work.speaker[node] == node)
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

/* The first frame of a split node is an outermost one, so its parent is the caller. */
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
        work->names.of[node] = work->names.of[work->speaker[node]];
    name_contexts(work);
    free(work->speaker);
    free(work->head_bytes);
    cg_buffer_free(&work->scratch);
    return work->names;
}

/* Those of the nodes whose text is also another node's, of all that have one. Sorted as given. */
static cg_id_list find_alike(const naming *work, const char **texts, const cg_id_list *nodes)
{
    size_t count = work->graph->nodes.count;
    cg_numbering hashes = {0};
    cg_id *hash_of = CG_NEW(cg_id, count), *uses = CG_NEW(cg_id, count);
    for (cg_id node = 0; node < count; node++) {
        if (!texts[node])
            continue;
        hash_of[node] = cg_numbering_add(&hashes, cg_hash_bytes(cg_span_of(texts[node])));
        uses[hash_of[node]]++;
    }
    cg_id_list alike = {0};
    for (size_t i = 0; i < nodes->count; i++) {
        if (uses[hash_of[nodes->items[i]]] > 1)
            CG_PUSH(alike, nodes->items[i]);
    }
    cg_numbering_free(&hashes);
    free(hash_of);
    free(uses);
    return alike;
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

/* The nodes are sorted by name, so what the first and the last share, all do. */
static void add_words(naming *work, const cg_id *alike, size_t count)
{
    const char *first = node_at(work, alike[0])->name;
    const char *last = node_at(work, alike[count - 1])->name;
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    for (size_t i = 0; i < count; i++)
        add_word(work, alike[i], shared);
}

static void add_numbers(naming *work, const cg_id *alike, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cg_buffer_format(&work->scratch, "%s #%zu", work->names.of[alike[i]], i + 1);
        work->names.of[alike[i]] = keep_scratch(work);
    }
}

static int compare_alike(const void *context, cg_id a, cg_id b)
{
    const naming *work = context;
    int order = strcmp(work->names.of[a], work->names.of[b]);
    return order ? order : strcmp(node_at(work, a)->name, node_at(work, b)->name);
}

/* Keeps only the nodes that look like another, and qualifies each set of them. */
static void tell_apart(naming *work, cg_id_list *nodes,
                       void (*qualify)(naming *, const cg_id *alike, size_t count))
{
    cg_id_list alike = find_alike(work, work->names.of, nodes);
    cg_ids_sort(alike.items, alike.count, compare_alike, work);
    for (size_t start = 0, end = 0; start < alike.count; start = end) {
        const char *name = work->names.of[alike.items[start]];
        while (end < alike.count && strcmp(work->names.of[alike.items[end]], name) == 0)
            end++;
        qualify(work, alike.items + start, end - start);
    }
    free(nodes->items);
    *nodes = alike;
}

static void abridge_long_names(naming *work)
{
    cg_id_list nodes = {0};
    for (cg_id node = 0; node < work->graph->nodes.count; node++) {
        cg_span rest = cg_span_of(work->names.of[node]);
        if (!names_paths(work->graph) && is_longer(rest, LONGEST_UNABRIDGED)) {
            cg_name_abridge(&work->scratch, cg_span_of(node_at(work, node)->name), false);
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
    return finish_naming(&work);
}

/* What was added to tell the name apart stays whole. */
static const char *cut_name(naming *work, cg_id node, size_t width)
{
    cg_span name = cg_span_of(work->names.of[node]), head = {name.data, work->head_bytes[node]};
    cg_span words = cg_span_from(name, head.length);
    size_t room = CG_MAX(width - CG_MIN(width, cg_text_width(words)), LEAST_CUT_WIDTH);
    cg_name_add_cut(&work->scratch, head, room, names_paths(work->graph) ? 0 : room / 3);
    cg_buffer_add(&work->scratch, words);
    return keep_scratch(work);
}

static void fit_names(naming *work, const cg_id_list *too_long, size_t width)
{
    size_t count = work->graph->nodes.count;
    const char **shown = CG_NEW(const char *, count);
    memcpy(shown, work->names.of, count * sizeof *shown);
    abridge_long_names(work);
    for (size_t i = 0; i < too_long->count; i++)
        shown[too_long->items[i]] = cut_name(work, too_long->items[i], width);
    cg_id_list alike = find_alike(work, shown, too_long);
    for (size_t i = 0; i < alike.count; i++)
        shown[alike.items[i]] = work->names.of[alike.items[i]];
    free(alike.items);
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
    cg_pool_free(&names->texts);
}
