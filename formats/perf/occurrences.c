#include "formats/perf/occurrences.h"

void cg_perf_occurrences_free(cg_perf_occurrences *occurrences)
{
    cg_pool_free(&occurrences->location_ids);
    cg_pool_free(&occurrences->occurrence_ids);
    free(occurrences->locations.items);
    free(occurrences->all.items);
    free(occurrences->latest.items);
}

cg_id cg_perf_occurrences_add_location(cg_perf_occurrences *occurrences, cg_perf_location location)
{
    cg_id id = cg_pool_add(&occurrences->location_ids,
                           (cg_span){(const char *)&location, sizeof location});
    if (id == occurrences->locations.count) {
        CG_PUSH(occurrences->locations, location);
        CG_PUSH(occurrences->latest, (cg_perf_latest){.occurrence.master = CG_NONE});
    }
    return id;
}

/* For two occurrences at one location. */
static bool is_same(const cg_perf_occurrence *a, const cg_perf_occurrence *b)
{
    return a->master == b->master && a->symbol == b->symbol && a->object == b->object &&
           a->level == b->level && a->flags == b->flags;
}

cg_id cg_perf_occurrences_add(cg_perf_occurrences *occurrences, cg_reading *reading,
                              cg_perf_occurrence occurrence)
{
    /* Most locations have only one occurrence, which is then found without hashing. */
    cg_perf_latest *latest = &occurrences->latest.items[occurrence.location];
    if (is_same(&latest->occurrence, &occurrence))
        return latest->frame_line;
    cg_id id = cg_pool_add(&occurrences->occurrence_ids,
                           (cg_span){(const char *)&occurrence, sizeof occurrence});
    if (id == occurrences->all.count)
        CG_PUSH(occurrences->all, occurrence);
    *latest = (cg_perf_latest){occurrence, cg_reading_line(reading, (cg_span){0}, id + 1)};
    return latest->frame_line;
}
