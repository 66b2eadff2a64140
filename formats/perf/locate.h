/* formats/perf/locate.h: from sites to files and lines, by the objects' debugging information, or
 * as -F +srcline printed them. */
#ifndef CG_PERF_LOCATE_H
#define CG_PERF_LOCATE_H

#include "formats/perf/sites.h"

/* What a recording knows of its objects, and a text does not. */
typedef struct {
    cg_span build_ids; /* the output of `perf buildid-list` */
    cg_span cache;     /* perf's build-id folder */
} cg_perf_origins;

/* Gives functions their files, and if lines are wanted rebuilds the profile with those. An object
 * that is missing or has changed gives neither, and a note. `texts` are those of the sites. */
void cg_perf_locate(cg_reading *reading, const cg_perf_sites *sites, cg_pool *texts,
                    cg_perf_origins origins);

#endif
