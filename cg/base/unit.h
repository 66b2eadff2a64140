/* cg/base/unit.h: the units that costs are measured in. */
#ifndef CG_UNIT_H
#define CG_UNIT_H

#include "cg/base/span.h"

/* Units of one dimension can be converted into each other. A timer's ticks are a dimension of their
 * own, because each profiler chooses their length (see `tick_ns` in cg_scale). */
typedef enum {
    CG_DIMENSION_TIME,
    CG_DIMENSION_MEMORY,
    CG_DIMENSION_CYCLES,
    CG_DIMENSION_TICKS,
    CG_DIMENSION_SHARE_OF_TIME
} cg_dimension;

typedef struct {
    const char *name; /* as we write it: "ms" */
    cg_dimension dimension;
    uint64_t size;              /* in the finest unit of the dimension, such as nanoseconds */
    const char *long_name;      /* as pprof and speedscope write it: "milliseconds"; or NULL */
    const char *other_names[3]; /* that files use too */
} cg_unit;

/* Finds a unit by any of its names, ignoring case. Returns NULL for a plain count, and for a unit
 * that we do not know. The result is static. */
const cg_unit *cg_unit_find(cg_span name);

/* The units that we know; NULL past the last. */
const cg_unit *cg_unit_at(size_t index);

/* The length of a unit of time in nanoseconds, or 0 for any other unit. */
uint64_t cg_unit_nanoseconds(const char *name);

/* Whether the unit is a plain count, whose amounts are shown as bare numbers. */
bool cg_unit_is_count(const char *name);

#endif
