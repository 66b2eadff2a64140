#include "cg/graph/ids.h"

#include <inttypes.h>

#include "cg/base/text.h"
#include "cg/graph/landmarks.h"
#include "cg/names/namesakes.h"
#include "cg/names/parts.h"
#include "cg/profile/master.h"

typedef struct {
    cg_graph *graph;
    const char **ids; /* by master */
    cg_buffer scratch;
    cg_landmarks *landmarks; /* by master; found on first use */
} master_naming;

static const cg_master *master_at(const master_naming *naming, cg_id master)
{
    return &naming->graph->profile->masters.items[master];
}

static int compare_positions(const void *naming, cg_id a, cg_id b)
{
    return cg_master_compare_position(master_at(naming, a), master_at(naming, b));
}

static void extend_id(master_naming *naming, cg_id master, const char *open, cg_span text,
                      const char *close)
{
    if (!text.length)
        return;
    cg_buffer *id = &naming->scratch;
    cg_buffer_truncate(id, 0);
    cg_buffer_add_text(id, naming->ids[master]);
    cg_buffer_add_text(id, open);
    cg_text_add_clean(id, text);
    cg_buffer_add_text(id, close);
    naming->ids[master] = cg_pool_intern(&naming->graph->texts, cg_buffer_span(id));
}

static void add_files(void *naming, const cg_id *alike, size_t count)
{
    for (size_t i = 0; i < count; i++)
        extend_id(naming, alike[i], " (", cg_name_of_path(master_at(naming, alike[i])->file), ")");
}

/* Modules are added only if they differ, so that renaming the executable changes no id. */
static void add_modules(void *naming, const cg_id *alike, size_t count)
{
    cg_span first = cg_name_of_path(master_at(naming, alike[0])->module);
    bool differ = false;
    for (size_t i = 1; i < count; i++)
        differ |= !cg_span_equal(first, cg_name_of_path(master_at(naming, alike[i])->module));
    for (size_t i = 0; differ && i < count; i++)
        extend_id(naming, alike[i], " [", cg_name_of_path(master_at(naming, alike[i])->module),
                  "]");
}

static bool is_lambda(const master_naming *naming, cg_id master)
{
    return cg_master_is_lambda(naming->graph->profile, master_at(naming, master));
}

static void add_landmarks(master_naming *naming, cg_id master)
{
    if (!naming->landmarks)
        naming->landmarks = cg_landmarks_find(naming->graph->profile);
    const cg_landmarks *near = &naming->landmarks[master];
    const char *const words[] = {" after ", " from ", " to "};
    const char *const names[] = {near->preceding, near->caller, near->callee};
    for (size_t i = 0; i < CG_COUNT(names); i++) {
        cg_span name = {names[i], names[i] ? strnlen(names[i], CG_MAX_ID_BYTES) : 0};
        extend_id(naming, master, words[i], name, "");
    }
}

/* The first lambda gets no number, so that its id stays the same when a second one is written. */
static void add_ordinals(void *naming, const cg_id *alike, size_t count)
{
    for (size_t i = is_lambda(naming, alike[0]); i < count; i++)
        extend_id(naming, alike[i], "#", cg_span_of(cg_amount_exact(i + 1, CG_SCALE_WHOLE).text),
                  "");
}

/* Leaves room for the hash that marks a shortened id, and for the number that resolves a clash. */
enum { MAX_STEM_BYTES = CG_MAX_ID_BYTES - 40 };

/* Adds at most MAX_STEM_BYTES of the text, and a hash of the whole if that is not all. DOT cannot
 * write an odd run of backslashes before a quote or at the end, so such a run gets a space. */
static void add_dot_safe_text(cg_buffer *id, cg_span text)
{
    size_t backslashes = 0, at = 0;
    for (; at < text.length; at++) {
        char c = text.data[at];
        if (id->length >= MAX_STEM_BYTES && ((unsigned char)c & 0xc0) != 0x80)
            break;
        if (c == '"' && backslashes % 2)
            cg_buffer_add_char(id, ' ');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        cg_buffer_add_char(id, c);
    }
    if (at < text.length)
        cg_buffer_format(id, "\xe2\x80\xa6%08" PRIx32, (uint32_t)cg_hash_bytes(text));
    else if (backslashes % 2)
        cg_buffer_add_char(id, ' ');
}

static const char *dot_safe_id(cg_graph *graph, const char *id)
{
    cg_span text = cg_span_of(id);
    if (text.length <= MAX_STEM_BYTES && !strchr(id, '\\'))
        return id;
    cg_buffer safe = {0};
    add_dot_safe_text(&safe, text);
    id = cg_pool_intern(&graph->texts, cg_buffer_span(&safe));
    cg_buffer_free(&safe);
    return id;
}

const char **cg_ids_of_masters(cg_graph *graph)
{
    size_t count = graph->profile->masters.count;
    master_naming naming = {graph, CG_NEW(const char *, count), {0}, NULL};
    cg_id_list repeats = {0};
    for (cg_id master = 0; master < count; master++) {
        const char *name = master_at(&naming, master)->name;
        naming.ids[master] = *name ? cg_graph_clean(graph, name) : "(unnamed)";
        CG_PUSH(repeats, master);
    }
    cg_namesakes namesakes = {naming.ids, count, compare_positions, &naming};
    cg_namesakes_keep_ambiguous(&namesakes, &repeats);
    cg_namesakes_qualify(&namesakes, &repeats, 2, add_files);
    cg_namesakes_qualify(&namesakes, &repeats, 2, add_modules);
    for (size_t i = 0; i < repeats.count; i++) {
        if (is_lambda(&naming, repeats.items[i]))
            add_landmarks(&naming, repeats.items[i]);
    }
    cg_namesakes_qualify(&namesakes, &repeats, 2, add_ordinals);
    for (cg_id master = 0; master < count; master++)
        naming.ids[master] = dot_safe_id(graph, naming.ids[master]);
    free(repeats.items);
    free(naming.landmarks);
    cg_buffer_free(&naming.scratch);
    return naming.ids;
}

const char *cg_id_of_split(cg_graph *graph, const char *master_id, uint64_t context_hash)
{
    cg_buffer text = {0};
    cg_buffer_format(&text, "%s@%08" PRIx32, master_id, (uint32_t)context_hash);
    const char *id = cg_pool_intern(&graph->texts, cg_buffer_span(&text));
    cg_buffer_free(&text);
    return id;
}

static int compare_nodes(const void *context, cg_id a, cg_id b)
{
    const cg_node *nodes = context;
    int order = strcmp(nodes[a].id, nodes[b].id);
    order = order ? order : strcmp(nodes[a].name, nodes[b].name);
    return order ? order : cg_text_compare(nodes[a].context, nodes[b].context);
}

/* Two ids can still be equal, if a name looks like another function's qualified id or two hashes
 * collide. Appends "~2", "~3" and so on, and returns whether it had to. */
static bool resolve_clashes(cg_graph *graph, const cg_id *order)
{
    bool clashed = false;
    const char *previous = NULL;
    size_t repeat = 1;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cg_node *node = &graph->nodes.items[order[i]];
        repeat = cg_text_compare(previous, node->id) == 0 ? repeat + 1 : 1;
        previous = node->id;
        if (repeat == 1)
            continue;
        cg_buffer id = {0};
        cg_buffer_format(&id, "%s~%zu", node->id, repeat);
        node->id = cg_pool_intern(&graph->texts, cg_buffer_span(&id));
        if (id.length > CG_MAX_ID_BYTES)
            node->id = dot_safe_id(graph, node->id);
        cg_buffer_free(&id);
        clashed = true;
    }
    return clashed;
}

static void renumber(cg_graph *graph, const cg_id *order)
{
    size_t count = graph->nodes.count;
    cg_node *sorted = CG_NEW(cg_node, count);
    cg_id *new_number = CG_NEW(cg_id, count);
    for (cg_id i = 0; i < count; i++) {
        sorted[i] = graph->nodes.items[order[i]];
        new_number[order[i]] = i;
    }
    for (size_t copy = 0; copy < graph->profile->copies.count; copy++)
        graph->node_of[copy] = new_number[graph->node_of[copy]];
    free(graph->nodes.items);
    graph->nodes.items = sorted;
    graph->nodes.capacity = count;
    free(new_number);
}

void cg_ids_settle(cg_graph *graph)
{
    cg_id *order = CG_NEW(cg_id, graph->nodes.count);
    for (cg_id i = 0; i < graph->nodes.count; i++) {
        cg_node *node = &graph->nodes.items[i];
        order[i] = i;
        if (graph->grouped)
            node->id = dot_safe_id(graph, node->id);
    }
    do
        cg_ids_sort(order, graph->nodes.count, compare_nodes, graph->nodes.items);
    while (resolve_clashes(graph, order));
    renumber(graph, order);
    free(order);
}
