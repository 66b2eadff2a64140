/* formats/ghc/ghc.h: what the text and the JSON of GHC's time and allocation profile share. */
#ifndef CG_GHC_H
#define CG_GHC_H

#include "formats/samples.h"

#define CG_GHC_TITLE "Time and Allocation Profiling Report"

enum { CG_GHC_TICKS, CG_GHC_ALLOC }; /* the metrics */

/* One node of the tree of cost centres, with its own costs. */
typedef struct {
    cg_id master;
    cg_cost entries, ticks, alloc;
} cg_ghc_node;

/* `source` is "A.hs:5:1-54", "A.hs:(17,1)-(21,22)", a remark in angle brackets, or empty. */
cg_id cg_ghc_master(cg_reading *reading, cg_span label, cg_span module, cg_span source);

/* Returns its copy; CG_NONE, with a message, on failure. */
cg_id cg_ghc_add_node(cg_samples *samples, cg_id caller, const cg_ghc_node *node);

bool cg_ghc_read_text(cg_reading *reading);
bool cg_ghc_read_json(cg_reading *reading);

#endif
