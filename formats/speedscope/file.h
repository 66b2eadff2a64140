/* formats/speedscope/file.h: a speedscope file, boiled down to distinct stacks and their weights.
 *
 * The frames and the exporter often follow the profiles, and a profile's unit may follow its
 * samples, so neither functions nor metrics can be made while the JSON streams past. */
#ifndef CG_SPEEDSCOPE_FILE_H
#define CG_SPEEDSCOPE_FILE_H

#include "formats/reader.h"
#include "formats/speedscope/stacks.h"

typedef struct {
    cg_id name, file; /* in `texts`, or CG_NONE */
    uint32_t line, column;
} cg_scope_frame;

/* What the samples of one stack add up to in one profile. */
typedef struct {
    cg_id stack;
    cg_id copy; /* of the stack, if formats/speedscope/tree.h knows it ahead; else CG_NONE */
    cg_decimal weight;
    uint64_t samples;
} cg_scope_tally;

typedef struct {
    cg_id name, unit; /* in `texts`, or CG_NONE */
    bool is_evented;  /* then the weight of the empty stack is the time with no open frame */
    long double start, first_event;
    size_t first_tally, end_tally;
} cg_scope_profile;

typedef struct {
    cg_pool texts;
    const char *exporter; /* or NULL */
    CG_ARRAY(cg_scope_frame) frames;
    cg_scope_stacks stacks;
    CG_ARRAY(cg_scope_profile) profiles;
    CG_ARRAY(cg_scope_tally) tallies;
    bool keeps_order; /* for -time: each tally is one sample, which starts as the last one ends */
} cg_scope_file;

/* Start from all zeros, and free the file whatever the result. Frame indices are checked. */
bool cg_scope_file_read(cg_scope_file *file, cg_reading *reading);
void cg_scope_file_free(cg_scope_file *file);

#endif
