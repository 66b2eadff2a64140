/* The attributes of a node, gathered from its copies. */
#include "cg/graph/graph.h"

#include "cg/base/text.h"

enum { MOST_LISTED_VALUES = 6 };

typedef struct {
    const cg_pool *texts;
    const uint64_t *pairs; /* of a node and a value */
} value_list;

static cg_id node_at(const value_list *list, cg_id pair)
{
    return (cg_id)(list->pairs[pair] >> 32);
}

static cg_span value_at(const value_list *list, cg_id pair)
{
    return list->texts->strings.items[(cg_id)list->pairs[pair]];
}

/* Shorter values first, so that numbers sort as numbers. */
static int compare_pairs(const void *context, cg_id a, cg_id b)
{
    const value_list *list = context;
    int order = CG_COMPARE(node_at(list, a), node_at(list, b));
    order = order ? order : CG_COMPARE(value_at(list, a).length, value_at(list, b).length);
    return order ? order : strcmp(value_at(list, a).data, value_at(list, b).data);
}

static const char *join_values(const value_list *list, const cg_id *pairs, size_t count,
                               cg_pool *texts)
{
    cg_buffer joined = {0};
    for (size_t i = 0; i < CG_MIN(count, MOST_LISTED_VALUES); i++) {
        cg_span value = value_at(list, pairs[i]);
        /* Without a space, 106 and 116 would read as the one number 106,116. */
        if (i)
            cg_buffer_add_text(&joined, cg_is_digit(value.data[0]) ? ", " : ",");
        cg_text_add_clean(&joined, value);
    }
    if (count > MOST_LISTED_VALUES)
        cg_buffer_add_text(&joined, ",\xe2\x80\xa6");
    const char *text = cg_pool_intern(texts, cg_buffer_span(&joined));
    cg_buffer_free(&joined);
    return text;
}

const char **cg_graph_attribute_values(const cg_graph *graph, cg_id attribute, cg_pool *texts)
{
    cg_numbering distinct = {0};
    for (cg_id copy = 0; copy < graph->profile->copies.count; copy++) {
        cg_id value = cg_profile_attribute_of(graph->profile, attribute, copy);
        if (value != CG_NONE)
            cg_numbering_add(&distinct, cg_pair(graph->node_of[copy], value));
    }
    size_t count = distinct.keys.count;
    value_list list = {&graph->profile->texts, distinct.keys.items};
    cg_id *order = cg_ids_in_order(count, compare_pairs, &list);
    const char **values = CG_NEW(const char *, graph->nodes.count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        cg_id node = node_at(&list, order[start]);
        while (end < count && node_at(&list, order[end]) == node)
            end++;
        values[node] = join_values(&list, order + start, end - start, texts);
    }
    free(order);
    cg_numbering_free(&distinct);
    return values;
}
