/* formats/perf/sites.h: the distinct addresses of a profile, kept when its files or lines are
 * wanted.
 *
 * Whether an object is still the one that ran shows only once all its frames were seen. So while
 * the samples are read, a frame's "line" is the number of its site, plus 1; formats/perf/locate.h
 * then puts the real lines in their place. */
#ifndef CG_PERF_SITES_H
#define CG_PERF_SITES_H

#include "formats/perf/line.h"
#include "formats/samples.h"

/* What perf printed of a frame's position. These structs have no padding: they are hashed. */
typedef struct {
    uint64_t address, offset; /* the second may be CG_PERF_NO_OFFSET */
    cg_id file;               /* of -F +srcline, in the stack's texts; or CG_NONE */
    uint32_t line;
} cg_perf_spot;

enum {
    CG_SITE_INNERMOST = 1, /* perf printed nothing as inlined into it */
    CG_SITE_CALLER = 2,    /* its address is where a call returns to, or just before that */
    CG_SITE_NO_OBJECT = 4  /* perf printed even the real frame as inlined */
};

typedef struct {
    cg_id spot, master;
    cg_id symbol, object; /* of the real frame, in the stack's texts */
    uint32_t level;       /* 0 for the real frame, 1 for what is inlined into that, and so on */
    uint32_t traits;      /* CG_SITE_s */
} cg_perf_site;

/* Start from all zeros; release with cg_perf_sites_free. */
typedef struct {
    cg_pool spot_ids, site_ids;
    CG_ARRAY(cg_perf_spot) spots;
    CG_ARRAY(cg_perf_site) sites;
    cg_id_list frame_lines; /* by site */
} cg_perf_sites;

void cg_perf_sites_free(cg_perf_sites *sites);

cg_id cg_perf_sites_spot(cg_perf_sites *sites, cg_perf_spot spot);

/* Keeps the site, and returns the `line` for its frame. */
cg_id cg_perf_sites_line(cg_perf_sites *sites, cg_reading *reading, cg_perf_site site);

#endif
