/* formats/folded/comments.h: reads the comments in which Austin and our own export describe the
 * stacks. docs/formats/folded.md lists ours. */
#ifndef CG_FOLDED_COMMENTS_H
#define CG_FOLDED_COMMENTS_H

#include "formats/reader.h"

#define CG_FOLDED_EXPORT_SIGN "# cgraph-prof;"

typedef enum {
    CG_WEIGHT_PLAIN,
    CG_WEIGHT_MEMORY, /* a negative one is memory that was freed */
    CG_WEIGHT_FULL    /* "time,idle,memory" */
} cg_folded_weight;

/* The metrics under CG_WEIGHT_FULL. Under CG_WEIGHT_MEMORY there are only the last two. */
enum { CG_FOLDED_WALL, CG_FOLDED_CPU, CG_FOLDED_ALLOCATED, CG_FOLDED_FREED };

/* Start from {.reading = ...}, once the profile has its first metric, which the comments describe;
 * release with cg_folded_comments_free. */
typedef struct {
    cg_reading *reading;
    cg_folded_weight weight;
    bool is_described; /* a comment has named the metric, so each line has one weight */
    bool is_austin, has_duration;
    uint64_t interval_us, runs;
    long double stated_total;
    cg_pool texts; /* of decoded fields */
} cg_folded_comments;

void cg_folded_comments_free(cg_folded_comments *comments);

/* Reads any comment. If it declares the function that a frame stands for, sets *frame to the
 * frame's text and *master to the function; otherwise *master is CG_NONE. Returns false, with a
 * message, for an invalid comment. */
bool cg_folded_read_comment(cg_folded_comments *comments, cg_span comment, cg_span *frame,
                            cg_id *master);

/* Completes the profile, and warns if the comments show that it was cut short. */
void cg_folded_comments_finish(cg_folded_comments *comments);

#endif
