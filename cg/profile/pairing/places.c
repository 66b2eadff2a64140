#include "cg/profile/pairing/places.h"

#include "cg/base/hash.h"

/* Together these keep the time linear: how many neighbours a place is tried with, and how often a
 * stretch is divided. */
enum { REACH = 24, MOST_LEVELS = 16 };

/* Distances wrap, so that one type serves for moves in both directions. */
typedef uint64_t distance;

typedef struct {
    size_t first, first_end, second, second_end;
    distance expected; /* by which the places around it have moved */
    unsigned level;
} stretch;

typedef struct {
    const uint64_t *first, *second;
    uint64_t unmoved_until;
    cg_id *partners;
    CG_ARRAY(stretch) pending;
} matching;

static uint64_t gap(distance a, distance b)
{
    return CG_MIN(a - b, b - a);
}

static bool any_moved_by(const matching *work, stretch s, distance moved)
{
    while (s.first < s.first_end && s.second < s.second_end) {
        int64_t ahead = (int64_t)(work->second[s.second] - work->first[s.first] - moved);
        if (!ahead)
            return true;
        if (ahead > 0)
            s.first++;
        else
            s.second++;
    }
    return false;
}

/* Finds the distance by which most places moved; of equally common distances, the one nearest to
 * the expected. Returns how many pairs it would match. */
static size_t find_commonest_distance(const matching *work, stretch s, distance *commonest)
{
    cg_numbering distances = {0};
    cg_id_list votes = {0};
    size_t firsts = s.first_end - s.first, seconds = s.second_end - s.second, most = 0;
    size_t reach = REACH * (1 + firsts / seconds);
    for (size_t j = 0; j < seconds; j++) {
        size_t middle = j * firsts / seconds;
        for (size_t i = middle - CG_MIN(middle, reach); i < CG_MIN(firsts, middle + reach); i++) {
            distance moved = work->second[s.second + j] - work->first[s.first + i];
            cg_id id = cg_numbering_add(&distances, moved);
            if (id >= votes.count)
                CG_PUSH(votes, 0);
            size_t count = ++votes.items[id];
            if (count > most ||
                (count == most && gap(moved, s.expected) < gap(*commonest, s.expected))) {
                most = count;
                *commonest = moved;
            }
        }
    }
    cg_numbering_free(&distances);
    free(votes.items);
    return most;
}

static void add_pending(matching *work, stretch s)
{
    if (s.first < s.first_end && s.second < s.second_end)
        CG_PUSH(work->pending, s);
}

static void pair_at_distance(matching *work, stretch s, distance moved)
{
    stretch between = {
        .first = s.first, .second = s.second, .expected = moved, .level = s.level + 1};
    while (s.first < s.first_end && s.second < s.second_end) {
        int64_t ahead = (int64_t)(work->second[s.second] - work->first[s.first] - moved);
        if (!ahead) {
            work->partners[s.second] = (cg_id)s.first;
            between.first_end = s.first;
            between.second_end = s.second;
            add_pending(work, between);
            between.first = s.first + 1;
            between.second = s.second + 1;
        }
        s.first += ahead >= 0;
        s.second += ahead <= 0;
    }
    between.first_end = s.first_end;
    between.second_end = s.second_end;
    add_pending(work, between);
}

/* If the first two or more places moved by the expected distance, they lie before any edit in the
 * stretch, so pair them. */
static bool pair_undisturbed_start(matching *work, stretch s)
{
    size_t count = 0, most = CG_MIN(s.first_end - s.first, s.second_end - s.second);
    while (count < most &&
           work->second[s.second + count] - work->first[s.first + count] == s.expected)
        count++;
    if (count < 2)
        return false;
    while (count--)
        work->partners[s.second++] = (cg_id)s.first++;
    add_pending(work, s);
    return true;
}

static void match_stretch(matching *work, stretch s)
{
    if (pair_undisturbed_start(work, s))
        return;
    if (work->second[s.second] <= work->unmoved_until && any_moved_by(work, s, 0)) {
        pair_at_distance(work, s, 0);
        return;
    }
    distance moved = 0;
    size_t pairs = find_commonest_distance(work, s, &moved);
    bool are_as_many = s.first_end - s.first == s.second_end - s.second;
    bool is_ambiguous = pairs == 1 && moved != s.expected && are_as_many;
    if (!is_ambiguous && s.level < MOST_LEVELS) {
        pair_at_distance(work, s, moved);
        return;
    }
    while (s.first < s.first_end && s.second < s.second_end)
        work->partners[s.second++] = (cg_id)s.first++;
}

cg_id *cg_places_match(cg_sorted_places first, cg_sorted_places second, uint64_t unmoved_until)
{
    matching work = {first.items, second.items, unmoved_until, cg_ids_new(second.count), {0}};
    add_pending(&work, (stretch){.first_end = first.count, .second_end = second.count});
    while (work.pending.count)
        match_stretch(&work, work.pending.items[--work.pending.count]);
    free(work.pending.items);
    return work.partners;
}
