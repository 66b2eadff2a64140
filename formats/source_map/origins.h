/* formats/source_map/origins.h: the functions and lines of one V8 profile, as the user wrote them.
 * Those of a script that has no source map stay as V8 gives them. */
#ifndef CG_ORIGINS_H
#define CG_ORIGINS_H

#include "formats/cpuprofile/call_frame.h"
#include "formats/source_map/scripts.h"

typedef struct {
    cg_reading *reading;
    const cg_pool *texts;
    cg_script **scripts; /* by the id of a URL in `texts`; NULL where no map applies */
} cg_origins;

/* Finds the maps that fit these functions, with notes on those that do not or seem to be missing.
 * Release the result with free(origins.scripts). */
cg_origins cg_origins_find(cg_reading *reading, const cg_pool *texts,
                           const cg_v8_function *functions, size_t count);

cg_id cg_origins_master(const cg_origins *origins, const cg_v8_function *function);

/* cg_reading_line for a place in the function's script, counted from 1. The column may be 0. */
cg_id cg_origins_line(const cg_origins *origins, const cg_v8_function *function, cg_id master,
                      uint32_t line, uint32_t column);

#endif
