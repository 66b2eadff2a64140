/* formats/perf/locate.h: finds the source files and lines of the frames that perf printed, in the
 * objects' debugging information or in the output of -F +srcline. */
#ifndef CG_PERF_LOCATE_H
#define CG_PERF_LOCATE_H

#include "formats/perf/occurrences.h"

/* How to find the right build of each object. perf.data has this, and the text of perf script does
 * not. */
typedef struct {
    cg_span build_ids; /* the output of `perf buildid-list` */
    cg_span cache;     /* perf's build-id folder */
} cg_perf_builds;

/* Gives functions their files and, if lines are wanted, rebuilds the profile with them. An object
 * that is missing or has changed gets a note instead. `texts` is the pool that the occurrences
 * refer to. */
void cg_perf_locate(cg_reading *reading, const cg_perf_occurrences *occurrences, cg_pool *texts,
                    cg_perf_builds builds);

#endif
