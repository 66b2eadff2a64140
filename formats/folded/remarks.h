/* formats/folded/remarks.h: the comments in which Austin and our export say what the stacks mean.
 * docs/formats/folded.md lists ours. */
#ifndef CG_FOLDED_REMARKS_H
#define CG_FOLDED_REMARKS_H

#include "formats/reader.h"

#define CG_FOLDED_EXPORT_SIGN "# cgraph-prof;"

typedef enum {
    CG_WEIGHT_PLAIN,
    CG_WEIGHT_MEMORY, /* a negative one is memory that was freed */
    CG_WEIGHT_FULL    /* "time,idle,memory" */
} cg_folded_weight;

/* The metrics under CG_WEIGHT_FULL. Under CG_WEIGHT_MEMORY there are only the last two. */
enum { CG_FOLDED_WALL, CG_FOLDED_CPU, CG_FOLDED_ALLOCATED, CG_FOLDED_FREED };

/* Start from {.reading = ...}, once the profile has its first metric, which the remarks describe;
 * release with cg_folded_remarks_free. */
typedef struct {
    cg_reading *reading;
    cg_folded_weight weight;
    bool is_described; /* so the weights are neither of unknown meaning nor in two columns */
    bool is_austin, has_duration;
    uint64_t interval_us, runs;
    long double stated_total;
    cg_pool texts; /* of decoded fields */
} cg_folded_remarks;

void cg_folded_remarks_free(cg_folded_remarks *remarks);

/* Takes in any comment. If it says which function a frame stands for, sets *frame to the frame's
 * text and *master; else *master is CG_NONE. False, with a message, for a bad one. */
bool cg_folded_remark(cg_folded_remarks *remarks, cg_span comment, cg_span *frame, cg_id *master);

/* Completes the profile, and warns if the remarks show that it was cut short. */
void cg_folded_remarks_finish(cg_folded_remarks *remarks);

#endif
