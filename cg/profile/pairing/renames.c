/* Comparing every function that went with every one that came would take quadratic time. Instead
 * each is filed under its features, such as a callee or a line, and only those that share a rare
 * feature are compared. Two are paired if each is like the other more than like any third. A new
 * pair is evidence about its neighbours, so this is repeated a few times. */
#include "cg/profile/pairing/renames.h"

#include "cg/names/kind.h"
#include "cg/profile/pairing/likeness.h"
#include "cg/profile/pairing/renamed_scopes.h"
#include "cg/profile/sampling.h"

enum { MOST_ROUNDS = 8, MOST_WITH_RARE_FEATURE = 8 /* on each side */ };

typedef enum { CALLEE, CALLER, WORDS, NEW_NAME, LINE, FROM_ABOVE, FROM_BELOW } feature_kind;

typedef struct {
    cg_id index; /* in the other side's list; CG_NONE if there is none, or several are as good */
    double likeness;
} match;

typedef struct {
    CG_ARRAY(cg_unpaired) unpaired;
    CG_ARRAY(uint64_t) features; /* in this round: cg_pair(feature, index in `unpaired`) */
    match *best;                 /* in this round: beside `unpaired` */
} side_list;

typedef struct {
    const cg_profile *functions;
    cg_surroundings *sides;
    cg_id *partners;
    side_list lists[CG_SIDE_COUNT];
    cg_numbering features; /* in this round */
    cg_renamed_scopes scopes;
    cg_pool texts;
} search;

bool cg_renames_are_possible(const cg_profile *functions)
{
    cg_side_set lone_sides = 0;
    for (size_t i = 0; i < functions->masters.count; i++) {
        if (functions->masters.items[i].sides != CG_BOTH_SIDES)
            lone_sides |= functions->masters.items[i].sides;
    }
    return lone_sides == CG_BOTH_SIDES;
}

static const char *name_of(const search *work, cg_id function)
{
    return work->functions->masters.items[function].name;
}

static void add_unpaired(search *work, cg_id function, const cg_master *master)
{
    cg_side side = master->sides == CG_ONLY_BASE ? CG_SIDE_BASE : CG_SIDE_NEW;
    bool is_rare = work->sides[side].of[function].samples < CG_FEWEST_SAMPLES - 0.5;
    cg_unpaired unpaired = {.function = function, .is_doubtful = is_rare || master->library};
    unpaired.words = unpaired.is_doubtful ? "" : cg_likeness_words(master, &work->texts);
    if (side == CG_SIDE_NEW)
        unpaired.new_name = cg_hash_bytes(cg_span_of(master->name));
    CG_PUSH(work->lists[side].unpaired, unpaired);
}

static void predict_names(search *work)
{
    cg_buffer name = {0};
    for (size_t i = 0; i < work->lists[CG_SIDE_BASE].unpaired.count; i++) {
        cg_unpaired *old = &work->lists[CG_SIDE_BASE].unpaired.items[i];
        if (cg_renamed_scopes_predict(&work->scopes, name_of(work, old->function), &name))
            old->new_name = cg_hash_bytes(cg_buffer_span(&name));
    }
    cg_buffer_free(&name);
}

/* The base is filed first, so a feature that only the new side has need not be kept. */
static void add_feature(search *work, cg_side side, cg_id index, feature_kind kind, uint64_t value)
{
    uint64_t key = cg_hash_mix(kind + 1, value);
    cg_id feature = side == CG_SIDE_BASE ? cg_numbering_add(&work->features, key)
                                         : cg_numbering_find(&work->features, key);
    if (feature != CG_NONE)
        CG_PUSH(work->lists[side].features, cg_pair(feature, index));
}

/* A function that both sides have is known in features by its number on the new side. */
static cg_id on_new_side(const search *work, cg_side side, cg_id function)
{
    return side == CG_SIDE_NEW ? function : work->partners[function];
}

static void file_by_place(search *work, cg_side side, cg_id index)
{
    const cg_surrounding *of = work->sides[side].of;
    const cg_surrounding *own = &of[work->lists[side].unpaired.items[index].function];
    if (own->line)
        add_feature(work, side, index, LINE, cg_hash_mix(own->file, own->line));
    for (feature_kind kind = FROM_ABOVE; kind <= FROM_BELOW; kind++) {
        cg_id neighbour = kind == FROM_ABOVE ? own->above : own->below;
        if (neighbour != CG_NONE)
            add_feature(
                work, side, index, kind,
                cg_pair(on_new_side(work, side, neighbour), own->line - of[neighbour].line));
    }
}

static void file_by_calls(search *work, cg_side side, cg_id index, cg_direction way)
{
    const cg_links *links = &work->sides[side].links[way];
    cg_id function = work->lists[side].unpaired.items[index].function;
    for (cg_id link = links->first[function]; link < links->first[function + 1]; link++) {
        if (work->partners[links->target[link]] != CG_NONE)
            add_feature(work, side, index, way == CG_TO_CALLEES ? CALLEE : CALLER,
                        on_new_side(work, side, links->target[link]));
    }
}

/* Returns links from each feature to the functions of the side that have it. */
static cg_links file_side(search *work, cg_side side)
{
    side_list *list = &work->lists[side];
    list->features.count = 0;
    for (cg_id index = 0; index < list->unpaired.count; index++) {
        const cg_unpaired *unpaired = &list->unpaired.items[index];
        list->best[index] = (match){CG_NONE, 0};
        if (work->partners[unpaired->function] != CG_NONE ||
            (unpaired->is_doubtful && !unpaired->new_name))
            continue;
        if (unpaired->new_name)
            add_feature(work, side, index, NEW_NAME, unpaired->new_name);
        file_by_place(work, side, index);
        if (unpaired->is_doubtful)
            continue;
        add_feature(work, side, index, WORDS, cg_hash_bytes(cg_span_of(unpaired->words)));
        file_by_calls(work, side, index, CG_TO_CALLEES);
        file_by_calls(work, side, index, CG_TO_CALLERS);
    }
    return cg_links_of_pairs(list->features.items, list->features.count, work->features.keys.count);
}

/* The pairs that share a rare feature, as cg_pair(index in the base, index on the new side). */
static cg_numbering find_candidates(search *work)
{
    cg_links old = file_side(work, CG_SIDE_BASE);
    cg_links new = file_side(work, CG_SIDE_NEW);
    cg_numbering candidates = {0};
    for (cg_id feature = 0; feature < old.count; feature++) {
        if (old.first[feature + 1] - old.first[feature] > MOST_WITH_RARE_FEATURE ||
            new.first[feature + 1] - new.first[feature] > MOST_WITH_RARE_FEATURE)
            continue;
        for (cg_id i = old.first[feature]; i < old.first[feature + 1]; i++) {
            for (cg_id j = new.first[feature]; j < new.first[feature + 1]; j++)
                cg_numbering_add(&candidates, cg_pair(old.target[i], new.target[j]));
        }
    }
    cg_links_free(&old);
    cg_links_free(&new);
    cg_numbering_free(&work->features);
    work->features = (cg_numbering){0};
    return candidates;
}

static void offer(match *best, cg_id index, double likeness)
{
    if (likeness >= best->likeness)
        *best = (match){likeness > best->likeness ? index : CG_NONE, likeness};
}

static void find_best_matches(search *work)
{
    side_list *base = &work->lists[CG_SIDE_BASE], *new = &work->lists[CG_SIDE_NEW];
    cg_numbering candidates = find_candidates(work);
    for (size_t at = 0; at < candidates.keys.count; at++) {
        cg_id i = cg_pair_high(candidates.keys.items[at]);
        cg_id j = cg_pair_low(candidates.keys.items[at]);
        double likeness = cg_likeness(work->sides, work->partners, &base->unpaired.items[i],
                                      &new->unpaired.items[j]);
        offer(&base->best[i], j, likeness);
        offer(&new->best[j], i, likeness);
    }
    cg_numbering_free(&candidates);
}

/* Returns whether there were any. */
static bool pair_mutual_matches(search *work)
{
    const side_list *base = &work->lists[CG_SIDE_BASE], *new = &work->lists[CG_SIDE_NEW];
    bool has_paired = false;
    for (cg_id i = 0; i < base->unpaired.count; i++) {
        cg_id j = base->best[i].index;
        if (j == CG_NONE || new->best[j].index != i)
            continue;
        cg_id went = base->unpaired.items[i].function, came = new->unpaired.items[j].function;
        work->partners[went] = came;
        work->partners[came] = went;
        cg_renamed_scopes_learn(&work->scopes, name_of(work, went), name_of(work, came));
        has_paired = true;
    }
    return has_paired;
}

static bool run_round(search *work)
{
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        cg_surroundings_update(&work->sides[side], work->partners);
    predict_names(work);
    find_best_matches(work);
    return pair_mutual_matches(work);
}

cg_id *cg_find_renames(const cg_profile *functions, cg_surroundings *sides)
{
    search work = {functions, sides, cg_ids_new(functions->masters.count),
                   .scopes = {.functions = functions}};
    for (cg_id function = 0; function < functions->masters.count; function++) {
        const cg_master *master = &functions->masters.items[function];
        if (master->sides == CG_BOTH_SIDES)
            work.partners[function] = function;
        else if (!cg_name_lacks_symbol(master->name))
            add_unpaired(&work, function, master);
    }
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++)
        work.lists[side].best = CG_NEW(match, work.lists[side].unpaired.count);
    for (int round = 0; round < MOST_ROUNDS && run_round(&work); round++)
        continue;
    for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
        side_list *list = &work.lists[side];
        cg_free_all((void *[]){list->unpaired.items, list->features.items, list->best}, 3);
    }
    cg_renamed_scopes_free(&work.scopes);
    cg_pool_free(&work.texts);
    return work.partners;
}
