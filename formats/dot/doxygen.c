#include "formats/dot/doxygen.h"

#include "cg/profile/remap.h"
#include "formats/dot/label.h"

/* The context of a subject's copy, until it is joined. */
#define SUBJECT "subject of a Doxygen graph"

/* ---- Reading one graph */

static bool is_doxygen(const cg_dot_graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cg_dot_node *node = &graph->nodes.items[i];
        if (!cg_dot_is_numbered(node->id, "Node") || cg_span_find(node->label, "\\n"))
            return false;
    }
    return true;
}

/* Appends the file that a page such as "net__io_8c.html" documents: "net_io.c". A page of a class,
 * a namespace or a group adds nothing. */
static void add_file_of_page(cg_buffer *out, cg_span page)
{
    if (!cg_span_find(page, "_8") || !cg_span_take_suffix(&page, ".html"))
        return;
    for (size_t i = 0; i < page.length; i++) {
        char c = page.data[i];
        if (c == '_' && i + 1 < page.length) {
            c = page.data[++i];
            c = (char)(c == '8' ? '.' : c == '2' ? '/' : cg_is_lower(c) ? c - 'a' + 'A' : c);
        }
        cg_buffer_add_char(out, c);
    }
}

/* Subjects of one name stay apart unless their graphs start alike. */
static uint64_t hash_of_first_calls(const cg_dot_graph *graph)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < graph->edges.count && graph->edges.items[i].tail == 0; i++) {
        const cg_dot_edge *edge = &graph->edges.items[i];
        const cg_dot_node *head = &graph->nodes.items[edge->head];
        hash += cg_hash_mix(cg_hash_bytes(head->url.length ? head->url : head->label),
                            cg_hash_bytes(edge->dir));
    }
    return hash;
}

static bool describe_node(cg_dot_scratch *scratch, const cg_dot_node *node, cg_span lines,
                          cg_dot_box *box)
{
    cg_buffer *texts = &scratch->name;
    cg_buffer_truncate(texts, 0);
    while (lines.length) /* a long name is broken into lines */
        cg_buffer_add(texts, cg_span_take_line(&lines));
    size_t name_length = texts->length;
    cg_span link = cg_span_base_name(node->url), before, page, anchor;
    cg_span_cut_last(link, "$", &before, &link);
    if (cg_span_cut(link, "#", &page, &anchor)) {
        add_file_of_page(texts, page);
        box->function.variant = cg_hash_bytes(link);
    } else if (node == scratch->graph->nodes.items) {
        box->function.variant = hash_of_first_calls(scratch->graph);
        box->context = cg_span_of(SUBJECT);
    }
    box->function.name = (cg_span){texts->data, name_length};
    box->function.file = cg_span_from(cg_buffer_span(texts), name_length);
    box->is_symbol = cg_span_starts(box->function.name, "_");
    return true;
}

const cg_dot_dialect cg_dot_doxygen = {is_doxygen, describe_node, .edges_are_possible = false};

/* ---- Joining the graphs */

typedef struct {
    bool is_subject, has_callees, has_callers;
    cg_id_list calls; /* of a subject: its arcs */
} function_facts;

typedef struct {
    const cg_profile *profile;
    function_facts *functions;  /* by master */
    cg_numbering calls;         /* the masters at the ends of each arc */
    cg_numbering calls_by_name; /* see key_by_name; only where the other end is a subject */
    cg_numbering names;         /* the addresses of the interned names */
    cg_id_list *candidates;     /* by name: the masters that a subject may be merged into */
} joining;

static cg_id master_of(const joining *work, cg_id copy)
{
    return work->profile->copies.items[copy].master;
}

/* The key of an arc from or to `master`, in which the other end has only its name. */
static uint64_t key_by_name(joining *work, cg_id master, cg_id other, bool is_caller)
{
    cg_id name =
        cg_numbering_add(&work->names, (uintptr_t)work->profile->masters.items[other].name);
    return cg_pair(master, 2 * name + is_caller);
}

static void index_calls(joining *work)
{
    for (cg_id id = 0; id < work->profile->arcs.count; id++) {
        const cg_arc *arc = &work->profile->arcs.items[id];
        cg_id ends[] = {master_of(work, arc->from), master_of(work, arc->to)};
        cg_numbering_add(&work->calls, cg_pair(ends[0], ends[1]));
        work->functions[ends[0]].has_callees = work->functions[ends[1]].has_callers = true;
        for (size_t i = 0; i < CG_COUNT(ends); i++) {
            if (!work->functions[ends[i]].is_subject)
                continue;
            CG_PUSH(work->functions[ends[i]].calls, id);
            cg_numbering_add(&work->calls_by_name, key_by_name(work, ends[1 - i], ends[i], i == 1));
        }
    }
}

/* How many of a subject's calls a candidate has too. The other end of the candidate's call may
 * itself be a subject, and then only its name can be compared. */
typedef struct {
    size_t exactly, by_name;
} shared_calls;

static shared_calls count_shared_calls(joining *work, cg_id subject, cg_id candidate)
{
    const cg_id_list *calls = &work->functions[subject].calls;
    shared_calls shared = {0};
    for (size_t i = 0; i < calls->count; i++) {
        const cg_arc *arc = &work->profile->arcs.items[calls->items[i]];
        cg_id from = master_of(work, arc->from), to = master_of(work, arc->to);
        uint64_t call = cg_pair(from == subject ? candidate : from, to == subject ? candidate : to);
        uint64_t by_name =
            key_by_name(work, candidate, from == subject ? to : from, from == subject);
        shared.exactly += cg_numbering_find(&work->calls, call) != CG_NONE;
        shared.by_name += cg_numbering_find(&work->calls_by_name, by_name) != CG_NONE;
    }
    return shared;
}

/* Whether some graph shows the candidate's calls in the same direction as the subject's. */
static bool shows_same_direction(const joining *work, cg_id subject, cg_id candidate)
{
    const function_facts *a = &work->functions[subject], *b = &work->functions[candidate];
    return (a->has_callees && b->has_callees) || (a->has_callers && b->has_callers);
}

/* Returns the candidate that shares the most calls with the subject. Failing that, it is the only
 * one that could be the same function; or else the subject itself. */
static cg_id identify(joining *work, cg_id subject, const cg_id_list *candidates)
{
    cg_id best = subject, possible = subject;
    size_t most = 0, possible_count = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        cg_id candidate = candidates->items[i];
        shared_calls shared = count_shared_calls(work, subject, candidate);
        if (shared.exactly > most) {
            most = shared.exactly;
            best = candidate;
        }
        if (shared.by_name ||
            (candidates->count == 1 && !shows_same_direction(work, subject, candidate))) {
            possible = candidate;
            possible_count++;
        }
    }
    return most || possible_count != 1 ? best : possible;
}

/* Functions with a URL come first. The order does not depend on that of the inputs. */
static int compare_masters(const void *context, cg_id first, cg_id second)
{
    const joining *work = context;
    const cg_master *masters = work->profile->masters.items;
    int order = CG_COMPARE(work->functions[first].is_subject, work->functions[second].is_subject);
    return order ? order : CG_COMPARE(masters[first].variant, masters[second].variant);
}

/* Returns, for each master, the one in `joined` that it becomes. */
static cg_id *identify_all(joining *work, cg_profile *joined)
{
    size_t count = work->profile->masters.count;
    cg_id *order = cg_ids_new(count), *targets = cg_ids_new(count);
    for (cg_id id = 0; id < count; id++)
        order[id] = id;
    cg_ids_sort(order, count, compare_masters, work);
    for (size_t i = 0; i < count; i++) {
        cg_id id = order[i];
        const cg_master *master = &work->profile->masters.items[id];
        cg_id_list *candidates =
            &work->candidates[cg_numbering_add(&work->names, (uintptr_t)master->name)];
        cg_id same = work->functions[id].is_subject ? identify(work, id, candidates) : id;
        targets[id] = same == id ? cg_profile_append_master(joined, master) : targets[same];
        if (same == id)
            CG_PUSH(*candidates, id);
    }
    free(order);
    return targets;
}

static bool mark_subjects(joining *work)
{
    bool has_any = false;
    for (size_t i = 0; i < work->profile->copies.count; i++) {
        const cg_copy *copy = &work->profile->copies.items[i];
        if (cg_span_is(cg_span_of(cg_context_of(work->profile, copy).description), SUBJECT))
            has_any = work->functions[copy->master].is_subject = true;
    }
    return has_any;
}

void cg_doxygen_join_subjects(cg_profile *profile)
{
    size_t count = profile->masters.count;
    joining work = {profile, CG_NEW(function_facts, count),
                    .candidates = CG_NEW(cg_id_list, count)};
    if (mark_subjects(&work)) {
        index_calls(&work);
        cg_profile *joined = cg_profile_new_like(profile);
        cg_id *targets = identify_all(&work, joined);
        cg_remap_plan plan = {.masters = targets, .without_contexts = true};
        cg_profile_replace(profile, cg_remap_into(joined, profile, plan));
        free(targets);
    }
    for (size_t i = 0; i < count; i++) {
        free(work.functions[i].calls.items);
        free(work.candidates[i].items);
    }
    free(work.functions);
    free(work.candidates);
    cg_numbering_free(&work.calls);
    cg_numbering_free(&work.calls_by_name);
    cg_numbering_free(&work.names);
}
