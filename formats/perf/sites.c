#include "formats/perf/sites.h"

void cg_perf_sites_free(cg_perf_sites *sites)
{
    cg_pool_free(&sites->spot_ids);
    cg_pool_free(&sites->site_ids);
    free(sites->spots.items);
    free(sites->sites.items);
    free(sites->frame_lines.items);
}

cg_id cg_perf_sites_spot(cg_perf_sites *sites, cg_perf_spot spot)
{
    cg_id id = cg_pool_add(&sites->spot_ids, (cg_span){(const char *)&spot, sizeof spot});
    if (id == sites->spots.count)
        CG_PUSH(sites->spots, spot);
    return id;
}

cg_id cg_perf_sites_line(cg_perf_sites *sites, cg_reading *reading, cg_perf_site site)
{
    cg_id id = cg_pool_add(&sites->site_ids, (cg_span){(const char *)&site, sizeof site});
    if (id == sites->sites.count) {
        CG_PUSH(sites->sites, site);
        CG_PUSH(sites->frame_lines, cg_reading_line(reading, (cg_span){0}, id + 1));
    }
    return sites->frame_lines.items[id];
}
