#include "formats/perf/occurrences.h"

void cg_perf_occurrences_free(cg_perf_occurrences *occurrences)
{
    cg_pool_free(&occurrences->location_ids);
    cg_pool_free(&occurrences->occurrence_ids);
    free(occurrences->locations.items);
    free(occurrences->all.items);
    free(occurrences->latest.items);
    free(occurrences->frame_lines.items);
}

cg_id cg_perf_occurrences_add_location(cg_perf_occurrences *occurrences, cg_perf_location location)
{
    cg_id id = cg_pool_add(&occurrences->location_ids,
                           (cg_span){(const char *)&location, sizeof location});
    if (id == occurrences->locations.count) {
        CG_PUSH(occurrences->locations, location);
        CG_PUSH(occurrences->latest, CG_NONE);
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
    cg_id id = occurrences->latest.items[occurrence.location];
    if (id != CG_NONE && is_same(&occurrences->all.items[id], &occurrence))
        return occurrences->frame_lines.items[id];
    id = cg_pool_add(&occurrences->occurrence_ids,
                     (cg_span){(const char *)&occurrence, sizeof occurrence});
    occurrences->latest.items[occurrence.location] = id;
    if (id == occurrences->all.count) {
        CG_PUSH(occurrences->all, occurrence);
        CG_PUSH(occurrences->frame_lines, cg_reading_line(reading, (cg_span){0}, id + 1));
    }
    return occurrences->frame_lines.items[id];
}
