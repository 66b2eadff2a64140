#include "formats/perf/occurrences.h"

void cg_perf_occurrences_free(cg_perf_occurrences *occurrences)
{
    cg_pool_free(&occurrences->location_ids);
    cg_pool_free(&occurrences->occurrence_ids);
    free(occurrences->locations.items);
    free(occurrences->all.items);
    free(occurrences->frame_lines.items);
}

cg_id cg_perf_occurrences_add_location(cg_perf_occurrences *occurrences, cg_perf_location location)
{
    cg_id id = cg_pool_add(&occurrences->location_ids,
                           (cg_span){(const char *)&location, sizeof location});
    if (id == occurrences->locations.count)
        CG_PUSH(occurrences->locations, location);
    return id;
}

cg_id cg_perf_occurrences_add(cg_perf_occurrences *occurrences, cg_reading *reading,
                              cg_perf_occurrence occurrence)
{
    cg_id id = cg_pool_add(&occurrences->occurrence_ids,
                           (cg_span){(const char *)&occurrence, sizeof occurrence});
    if (id == occurrences->all.count) {
        CG_PUSH(occurrences->all, occurrence);
        CG_PUSH(occurrences->frame_lines, cg_reading_line(reading, (cg_span){0}, id + 1));
    }
    return occurrences->frame_lines.items[id];
}
