/* Within each set of namesakes, the runs of one side are matched with each other first, since they
 * usually come from one build. Then the two sides are matched. */
#include "cg/profile/pairing/pairing.h"

#include "cg/names/kind.h"
#include "cg/profile/master.h"
#include "cg/profile/pairing/namesake_sets.h"
#include "cg/profile/pairing/places.h"

/* Functions of one name, sorted by their place in the file. */
typedef struct {
    CG_ARRAY(uint64_t) places;
    cg_id_list functions;
} function_list;

/* The members of a set that come from one run, as a range of the sorted members. */
typedef struct {
    size_t start, count;
} run_range;

typedef struct {
    cg_run *runs;
    cg_namesake_sets sets;
    cg_id *order;       /* the members, by set, side (new first), run and place */
    uint64_t *places;   /* beside `order` */
    cg_id *functions;   /* beside `order` */
    cg_id_list aliases; /* by function: the function that it was paired with, or itself */
    uint64_t
        *unmoved_until; /* by file: the place of the last function that is known to have stayed */
    CG_ARRAY(run_range) ranges; /* of the current set and side */
} pairing;

static const cg_member *member_at(const pairing *work, size_t at)
{
    return &work->sets.members.items[work->order[at]];
}

static const cg_master *master_of(const pairing *work, const cg_member *member)
{
    return &work->runs[member->run].profile->masters.items[member->master];
}

/* A number that orders functions within a file: the line, with the column if the variant has one.
 * Without a line it is the address or the variant. */
static uint64_t place_of(const cg_master *master)
{
    if (cg_name_is_address(master->name))
        return strtoull(master->name, NULL, 16);
    if (!master->line)
        return master->variant;
    return master->variant >> 32 == master->line ? master->variant : cg_pair(master->line, 0);
}

static int compare_members(const void *context, cg_id first, cg_id second)
{
    const pairing *work = context;
    const cg_member *members = work->sets.members.items;
    const cg_member *a = &members[first], *b = &members[second];
    int order = CG_COMPARE(a->set, b->set);
    order = order ? order : CG_COMPARE(work->runs[b->run].side, work->runs[a->run].side);
    order = order ? order : CG_COMPARE(a->run, b->run);
    order = order ? order : CG_COMPARE(place_of(master_of(work, a)), place_of(master_of(work, b)));
    return order ? order : cg_master_compare_position(master_of(work, a), master_of(work, b));
}

static size_t end_of_set(const pairing *work, size_t start)
{
    size_t end = start;
    while (end < work->sets.members.count &&
           member_at(work, end)->set == member_at(work, start)->set)
        end++;
    return end;
}

static cg_side side_at(const pairing *work, size_t at)
{
    return work->runs[member_at(work, at)->run].side;
}

/* If a function has no namesakes and is on the same line in every run, nothing above it in its file
 * has moved. */
static void note_if_unmoved(pairing *work, size_t start, size_t end)
{
    bool has_stayed = master_of(work, member_at(work, start))->line &&
                      side_at(work, start) != side_at(work, end - 1);
    for (size_t at = start + 1; at < end; at++)
        has_stayed &= work->places[at] == work->places[start] &&
                      member_at(work, at)->run != member_at(work, at - 1)->run;
    for (size_t at = start; has_stayed && at < end; at++) {
        uint64_t *until = &work->unmoved_until[member_at(work, at)->file];
        *until = CG_MAX(*until, work->places[at]);
    }
}

static void add_to_list(function_list *list, uint64_t place, cg_id function)
{
    uint64_t least = list->places.count ? list->places.items[list->places.count - 1] : 0;
    CG_PUSH(list->places, CG_MAX(place, least));
    CG_PUSH(list->functions, function);
}

static void free_list(function_list *list)
{
    free(list->places.items);
    free(list->functions.items);
}

static cg_sorted_places places_of(const function_list *list)
{
    return (cg_sorted_places){list->places.items, list->places.count};
}

/* Matches one run's members with the functions known so far. A member without a partner is a new
 * function, and is added to the list at the place that it would have in the list's build. */
static void merge_range(pairing *work, function_list *known, run_range seen, uint64_t unmoved_until)
{
    const uint64_t *places = work->places + seen.start;
    cg_id *partners =
        cg_places_match(places_of(known), (cg_sorted_places){places, seen.count}, unmoved_until);
    function_list joined = {0};
    CG_RESERVE(joined.places, known->places.count + seen.count);
    CG_RESERVE(joined.functions, known->places.count + seen.count);
    size_t next = 0, paired = 0; /* the next known function; the next member with a partner */
    uint64_t moved = 0;
    for (size_t i = 0; i < seen.count; i++) {
        if (partners[i] != CG_NONE) {
            moved = places[i] - known->places.items[partners[i]];
            work->functions[seen.start + i] = known->functions.items[partners[i]];
        }
        while (paired < seen.count && (paired < i || partners[paired] == CG_NONE))
            paired++;
        size_t limit = paired < seen.count ? partners[paired] : known->places.count;
        limit += paired == i;
        for (; next < limit && known->places.items[next] <= places[i] - moved; next++)
            add_to_list(&joined, known->places.items[next], known->functions.items[next]);
        if (partners[i] == CG_NONE) {
            work->functions[seen.start + i] = (cg_id)work->aliases.count;
            CG_PUSH(work->aliases, work->functions[seen.start + i]);
            add_to_list(&joined, places[i] - moved, work->functions[seen.start + i]);
        }
    }
    for (; next < known->places.count; next++)
        add_to_list(&joined, known->places.items[next], known->functions.items[next]);
    free_list(known);
    *known = joined;
    free(partners);
}

/* Runs with more members come first, and ties go by place, so that the order of the inputs does not
 * matter. */
static int compare_ranges(const void *context, cg_id first, cg_id second)
{
    const pairing *work = context;
    run_range a = work->ranges.items[first], b = work->ranges.items[second];
    int order = CG_COMPARE(b.count, a.count);
    for (size_t i = 0; !order && i < a.count; i++)
        order = CG_COMPARE(work->places[a.start + i], work->places[b.start + i]);
    return order;
}

static function_list list_side(pairing *work, size_t start, size_t end, uint64_t unmoved_until)
{
    work->ranges.count = 0;
    for (size_t at = start; at < end; at++) {
        if (at == start || member_at(work, at)->run != member_at(work, at - 1)->run)
            CG_PUSH(work->ranges, (run_range){at, 0});
        work->ranges.items[work->ranges.count - 1].count++;
    }
    cg_id *order = cg_ids_in_order(work->ranges.count, compare_ranges, work);
    function_list known = {0};
    CG_RESERVE(known.places, 1);
    CG_RESERVE(known.functions, 1);
    for (size_t i = 0; i < work->ranges.count; i++) {
        run_range seen = work->ranges.items[order[i]];
        if (i && !compare_ranges(work, order[i - 1], order[i]))
            memcpy(work->functions + seen.start,
                   work->functions + work->ranges.items[order[i - 1]].start,
                   seen.count * sizeof(cg_id));
        else
            merge_range(work, &known, seen, unmoved_until);
    }
    free(order);
    return known;
}

static void pair_set(pairing *work, size_t start, size_t end)
{
    size_t middle = start;
    uint64_t unmoved_until = UINT64_MAX;
    for (size_t at = start; at < end; at++) {
        middle += side_at(work, at) == CG_SIDE_NEW;
        unmoved_until = CG_MIN(unmoved_until, work->unmoved_until[member_at(work, at)->file]);
    }
    function_list new = list_side(work, start, middle, unmoved_until);
    function_list base = list_side(work, middle, end, unmoved_until);
    cg_id *partners = cg_places_match(places_of(&new), places_of(&base), unmoved_until);
    for (size_t i = 0; i < base.functions.count; i++) {
        if (partners[i] != CG_NONE)
            work->aliases.items[base.functions.items[i]] = new.functions.items[partners[i]];
    }
    free(partners);
    free_list(&new);
    free_list(&base);
}

static bool describes_better(const cg_master *a, const cg_master *b)
{
    int order = CG_COMPARE(a->sides != CG_ONLY_NEW, b->sides != CG_ONLY_NEW);
    order = order ? order : CG_COMPARE(!a->line, !b->line);
    return (order ? order : cg_master_compare_position(a, b)) < 0;
}

static void add_masters(pairing *work, cg_profile *sum)
{
    size_t count = work->sets.members.count;
    cg_master *best = CG_NEW(cg_master, work->aliases.count);
    for (size_t at = 0; at < count; at++) {
        cg_master master = *master_of(work, member_at(work, at));
        master.sides = cg_side_set_of(side_at(work, at));
        cg_master *chosen = &best[work->aliases.items[work->functions[at]]];
        if (!chosen->name || describes_better(&master, chosen))
            *chosen = master;
    }
    cg_id *master_ids = cg_ids_new(work->aliases.count);
    for (cg_id function = 0; function < work->aliases.count; function++) {
        if (best[function].name)
            master_ids[function] = cg_profile_append_master(sum, &best[function]);
    }
    for (size_t at = 0; at < count; at++) {
        const cg_member *member = member_at(work, at);
        cg_id id = master_ids[work->aliases.items[work->functions[at]]];
        work->runs[member->run].functions[member->master] = id;
        sum->masters.items[id].sides |= cg_side_set_of(side_at(work, at));
        if (side_at(work, at) == CG_SIDE_NEW || !(sum->masters.items[id].sides & CG_ONLY_NEW))
            sum->masters.items[id].library |= master_of(work, member)->library;
    }
    free(master_ids);
    free(best);
}

void cg_pair_functions(cg_run *runs, size_t count, cg_profile *sum)
{
    pairing work = {.runs = runs, .sets = cg_namesake_sets_of(runs, count)};
    size_t members = work.sets.members.count;
    work.order = cg_ids_in_order(members, compare_members, &work);
    work.places = CG_NEW(uint64_t, members);
    work.functions = CG_NEW(cg_id, members);
    work.unmoved_until = CG_NEW(uint64_t, work.sets.file_count);
    CG_RESERVE(work.aliases, 1);
    for (size_t at = 0; at < members; at++)
        work.places[at] = place_of(master_of(&work, member_at(&work, at)));
    for (size_t start = 0; start < members; start = end_of_set(&work, start))
        note_if_unmoved(&work, start, end_of_set(&work, start));
    for (size_t start = 0; start < members; start = end_of_set(&work, start))
        pair_set(&work, start, end_of_set(&work, start));
    for (size_t i = 0; i < count; i++)
        runs[i].functions = cg_ids_new(runs[i].profile->masters.count);
    add_masters(&work, sum);
    void *arrays[] = {work.sets.members.items, work.order,         work.places,      work.functions,
                      work.aliases.items,      work.unmoved_until, work.ranges.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}
