/* A record of this tree is a line, the call that led to it, and the context (contexts.c) that it
 * lies in. The context tells the script whether the record's own samples count.
 *
 * A record's key is a place in "pairs", which lists the pairs of a line and a call. After the key
 * comes the step from the previous record's context. */
#include "render/html/line_tree.h"

#include "render/html/packed.h"

/* Copies that have the same record: a run of `members`. */
typedef struct {
    cg_id first, end;
    cg_id parent_key;
} copy_group;

typedef struct {
    const cg_lines *lines;
    cg_page_numbers numbers;
    const cg_column *after, *before;   /* self costs, by copy */
    cg_id *first_child, *next_sibling; /* by copy; only those with a cost in or below them */
    cg_id_list members;
    CG_ARRAY(copy_group) waiting; /* the last is the next to be packed */
    cg_numbering pairs;
    cg_packed_tree packed;
    cg_id previous_context;
    cg_id *record_of_copy;
} line_tree;

static cg_id number_at(const cg_id *numbers, cg_id place)
{
    return place == CG_NONE ? 0 : numbers[place];
}

static uint64_t line_and_call(const line_tree *work, cg_id copy)
{
    return cg_pair(number_at(work->numbers.of_line, work->lines->line_of_copy[copy]),
                   number_at(work->numbers.of_call, work->lines->call_of_copy[copy]));
}

static int by_falling_keys(const void *tree, cg_id a, cg_id b)
{
    const line_tree *work = tree;
    int order = CG_COMPARE(work->numbers.of_copy[b], work->numbers.of_copy[a]);
    return order ? order : CG_COMPARE(line_and_call(work, b), line_and_call(work, a));
}

/* The outermost copies become the first members. */
static void link_copies(line_tree *work, const cg_profile *profile)
{
    work->first_child = cg_ids_new(profile->copies.count);
    work->next_sibling = cg_ids_new(profile->copies.count);
    for (cg_id copy = (cg_id)profile->copies.count; copy-- > 0;) {
        if (work->first_child[copy] == CG_NONE && !cg_column_value(work->after, copy) &&
            !cg_column_value(work->before, copy))
            continue;
        cg_id parent = profile->copies.items[copy].parent;
        if (parent == CG_NONE) {
            CG_PUSH(work->members, copy);
        } else {
            work->next_sibling[copy] = work->first_child[parent];
            work->first_child[parent] = copy;
        }
    }
}

/* Packs a record whose children are the members from `first_child` on, and makes those the next to
 * be packed. They are sorted, so that the order of the samples in the profile changes nothing. */
static void pack_record(line_tree *work, cg_call_cost cost, cg_id first_child, cg_id parent_key,
                        cg_id key)
{
    cg_id *members = work->members.items, count = (cg_id)work->members.count;
    size_t earlier = work->waiting.count;
    if (count - first_child > 1)
        cg_ids_sort(members + first_child, count - first_child, by_falling_keys, work);
    for (cg_id first = first_child, end = first; first < count; first = end) {
        while (++end < count && by_falling_keys(work, members[first], members[end]) == 0)
            continue;
        CG_PUSH(work->waiting, (copy_group){first, end, key});
    }
    cg_packed_add_record(&work->packed, work->waiting.count - earlier, cost, (cg_call_cost){0});
    cg_packed_add_key(&work->packed, parent_key, key);
}

static void pack_context(line_tree *work, cg_id context)
{
    cg_pack_step(&work->packed.text, work->previous_context, context);
    work->previous_context = context;
}

static void pack_group(line_tree *work, copy_group group)
{
    cg_id first_child = (cg_id)work->members.count;
    cg_call_cost cost = {0};
    for (cg_id at = group.first; at < group.end; at++) {
        cg_id copy = work->members.items[at];
        work->record_of_copy[copy] = (cg_id)work->packed.count;
        cg_call_cost_add(&cost, (cg_call_cost){.before = cg_column_value(work->before, copy),
                                               .after = cg_column_value(work->after, copy)});
        for (cg_id child = work->first_child[copy]; child != CG_NONE;
             child = work->next_sibling[child])
            CG_PUSH(work->members, child);
    }
    cg_id any = work->members.items[group.first];
    pack_record(work, cost, first_child, group.parent_key,
                cg_numbering_add(&work->pairs, line_and_call(work, any)));
    pack_context(work, work->numbers.of_copy[any]);
}

/* The pairs are [line, call, line, call, ...]. */
static void add_tree(cg_json_text *json, line_tree *work)
{
    cg_json_open_line(json, "", "tree", '{');
    cg_json_open(json, "pairs", '[');
    for (size_t i = 0; i < work->pairs.keys.count; i++) {
        cg_json_add_count(json, NULL, cg_pair_high(work->pairs.keys.items[i]));
        cg_json_add_count(json, NULL, cg_pair_low(work->pairs.keys.items[i]));
    }
    cg_json_close(json, ']');
    cg_packed_add_to_json(&work->packed, json);
    cg_json_close(json, '}');
}

cg_id *cg_html_add_line_tree(cg_json_text *json, const cg_graph *graph, const cg_lines *lines,
                             cg_page_numbers numbers)
{
    line_tree work = {
        .lines = lines,
        .numbers = numbers,
        .after = &graph->profile->metrics.items[graph->metric].self,
        .before = graph->comparison ? &graph->comparison->base->self : &(cg_column){0},
        .record_of_copy = cg_ids_new(graph->profile->copies.count),
    };
    link_copies(&work, graph->profile);
    pack_record(&work, (cg_call_cost){0}, 0, 0, cg_numbering_add(&work.pairs, cg_pair(0, 0)));
    pack_context(&work, 0);
    while (work.waiting.count && work.packed.count < CG_MOST_RECORDS)
        pack_group(&work, work.waiting.items[--work.waiting.count]);
    if (work.waiting.count) {
        free(work.record_of_copy);
        work.record_of_copy = NULL;
    } else {
        add_tree(json, &work);
    }
    cg_packed_free(&work.packed);
    cg_numbering_free(&work.pairs);
    cg_free_all(
        (void *[]){work.first_child, work.next_sibling, work.members.items, work.waiting.items}, 4);
    return work.record_of_copy;
}
