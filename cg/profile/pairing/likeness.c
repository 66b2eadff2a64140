/* Each kind of evidence gives points for or against, and a pair needs two more for than against. */
#include "cg/profile/pairing/likeness.h"

#include "cg/names/parts.h"

enum {
    ENOUGH_POINTS = 2,
    PREDICTED_NAME_POINTS = 3,
    FEW_CALLERS = 3,    /* that two functions share a callee with more callers says little */
    MOST_LEVELS = 4,    /* of unpaired callers that are looked through */
    LONGEST_WORDS = 200 /* bytes of a name that are compared */
};

/* Two sets of callers or callees agree if at least this share of their members is in both. */
#define AGREEMENT 0.5

typedef struct {
    cg_surroundings *sides;
    const cg_id *partners;
    cg_id functions[CG_SIDE_COUNT];
} candidate;

/* The callers or callees that the two have in common, among those that both sides have. */
typedef struct {
    cg_id shared;
    double share;
    bool is_comparable;   /* each of the two has some */
    bool has_rare_callee; /* one of the shared has few callers */
} overlap;

const char *cg_likeness_words(const cg_master *master, cg_pool *texts)
{
    cg_span leaf = cg_span_of(master->stem ? master->stem : master->name), scope;
    cg_name_cut_scope(leaf, &scope, &leaf);
    cg_buffer words = {0};
    bool starts_word = true;
    for (size_t at = 0; at < CG_MIN(leaf.length, LONGEST_WORDS); at++) {
        char c = leaf.data[at];
        if (at && cg_is_one_of(c, "(<["))
            break;
        bool is_gap = !cg_is_name_char(c) || c == '_';
        if (!is_gap && (starts_word || (cg_is_upper(c) && !cg_is_upper(leaf.data[at - 1]))))
            cg_buffer_add_char(&words, ' ');
        if (!is_gap)
            cg_buffer_add_char(&words, (char)(cg_is_upper(c) ? c - 'A' + 'a' : c));
        starts_word = is_gap;
    }
    cg_buffer_add_text(&words, words.length ? " " : "");
    const char *kept = cg_pool_intern(texts, cg_span_of(cg_buffer_text(&words)));
    cg_buffer_free(&words);
    return kept;
}

static const cg_surrounding *surrounding_on(const candidate *pair, cg_side side)
{
    return &pair->sides[side].of[pair->functions[side]];
}

static cg_id count_links(const candidate *pair, cg_side side, cg_direction way)
{
    const cg_id *first = &pair->sides[side].links[way].first[pair->functions[side]];
    return first[1] - first[0];
}

static overlap find_overlap(const candidate *pair, cg_direction way)
{
    bool base_has_fewer =
        count_links(pair, CG_SIDE_BASE, way) <= count_links(pair, CG_SIDE_NEW, way);
    cg_side side = base_has_fewer ? CG_SIDE_BASE : CG_SIDE_NEW;
    cg_side other = base_has_fewer ? CG_SIDE_NEW : CG_SIDE_BASE;
    const cg_links *links = &pair->sides[side].links[way];
    const cg_id *first = &links->first[pair->functions[side]];
    overlap found = {0};
    for (cg_id link = first[0]; link < first[1]; link++) {
        cg_id partner = pair->partners[links->target[link]];
        if (partner == CG_NONE ||
            !cg_surroundings_link(&pair->sides[other], pair->functions[other], way, partner))
            continue;
        const cg_id *callers = &pair->sides[other].links[CG_TO_CALLERS].first[partner];
        found.has_rare_callee |= callers[1] - callers[0] <= FEW_CALLERS;
        found.shared++;
    }
    double own = surrounding_on(pair, side)->neighbour_counts[way];
    double others = surrounding_on(pair, other)->neighbour_counts[way];
    found.is_comparable = own > 0 && others > 0;
    found.share = found.is_comparable ? 2 * found.shared / (own + others) : 0;
    return found;
}

/* Where a function was renamed along with its caller, neither is paired yet. So follow both upwards
 * while each has a single caller, and see whether they arrive at one function. */
static bool have_same_ancestor(candidate pair)
{
    for (int level = 0; level < MOST_LEVELS; level++) {
        for (cg_side side = 0; side < CG_SIDE_COUNT; side++) {
            const cg_links *callers = &pair.sides[side].links[CG_TO_CALLERS];
            if (count_links(&pair, side, CG_TO_CALLERS) != 1)
                return false;
            pair.functions[side] = callers->target[callers->first[pair.functions[side]]];
        }
        cg_id partner = pair.partners[pair.functions[CG_SIDE_BASE]];
        if (partner != CG_NONE || pair.partners[pair.functions[CG_SIDE_NEW]] != CG_NONE)
            return partner == pair.functions[CG_SIDE_NEW];
    }
    return false;
}

static int points_for_callers(const candidate *pair, overlap callers)
{
    if (callers.is_comparable)
        return callers.share >= AGREEMENT ? 1 : -1;
    bool are_roots = !count_links(pair, CG_SIDE_BASE, CG_TO_CALLERS) &&
                     !count_links(pair, CG_SIDE_NEW, CG_TO_CALLERS);
    return are_roots || have_same_ancestor(*pair);
}

static int points_for_callees(overlap callees)
{
    if (callees.share < AGREEMENT)
        return callees.is_comparable ? -1 : 0;
    return callees.has_rare_callee + (callees.shared > 1);
}

/* Whether the two are equally far from one function of their file. */
static bool are_equally_far(const candidate *pair, cg_id old_neighbour, cg_id new_neighbour)
{
    return old_neighbour != CG_NONE && new_neighbour != CG_NONE &&
           pair->partners[old_neighbour] == new_neighbour &&
           surrounding_on(pair, CG_SIDE_BASE)->line -
                   pair->sides[CG_SIDE_BASE].of[old_neighbour].line ==
               surrounding_on(pair, CG_SIDE_NEW)->line -
                   pair->sides[CG_SIDE_NEW].of[new_neighbour].line;
}

static cg_id partner_of(const candidate *pair, cg_id function)
{
    return function == CG_NONE ? CG_NONE : pair->partners[function];
}

static int points_for_place(const candidate *pair)
{
    const cg_surrounding *old = surrounding_on(pair, CG_SIDE_BASE);
    const cg_surrounding *new = surrounding_on(pair, CG_SIDE_NEW);
    if (are_equally_far(pair, old->above, new->above) ||
        are_equally_far(pair, old->below, new->below))
        return 1;
    if (old->file != new->file)
        return old->file && new->file ? -1 : 0;
    if (!old->line || !new->line)
        return 0;
    if (partner_of(pair, old->above) != new->above && partner_of(pair, old->below) != new->below)
        return -1;
    /* If the function above has moved, then an equal line is a coincidence. */
    return old->line == new->line && (old->above == CG_NONE || new->above == CG_NONE);
}

static bool contains_words(const char *whole, const char *part)
{
    return *part && strstr(whole, part);
}

double cg_likeness(cg_surroundings *sides, const cg_id *partners, const cg_unpaired *old,
                   const cg_unpaired *new)
{
    bool is_predicted = old->new_name == new->new_name;
    if (!is_predicted && (old->is_doubtful || new->is_doubtful))
        return 0;
    candidate pair = {sides, partners, {old->function, new->function}};
    overlap callers = find_overlap(&pair, CG_TO_CALLERS);
    overlap callees = find_overlap(&pair, CG_TO_CALLEES);
    int for_name = is_predicted ? PREDICTED_NAME_POINTS
                                : contains_words(old->words, new->words) ||
                                      contains_words(new->words, old->words);
    int for_place = points_for_place(&pair);
    /* A function that kept its name may well have been moved. */
    bool kept_name = is_predicted || (for_name && old->words == new->words);
    int points = points_for_callers(&pair, callers) + points_for_callees(callees) + for_name +
                 (kept_name ? CG_MAX(for_place, 0) : for_place);
    /* The fraction, which is below 1, only decides between pairs with equal points. */
    return points < ENOUGH_POINTS ? 0 : points + (callers.share + callees.share + kept_name) / 4;
}
