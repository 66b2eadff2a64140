/* render/pprof/types.h: a profile's metrics as the sample types of profile.proto. */
#ifndef CG_PPROF_TYPES_H
#define CG_PPROF_TYPES_H

#include "render/pprof/tables.h"

/* The metrics by name, but the chosen one last, where older tools look for the default. The caller
 * frees the array. */
cg_id *cg_pprof_order_metrics(const cg_profile *profile, cg_id chosen);

/* A cost as a whole number of its type's unit. */
uint64_t cg_pprof_value(const cg_metric *metric, cg_cost cost);

void cg_pprof_add_types(cg_pprof_tables *tables, const cg_id *order);

#endif
