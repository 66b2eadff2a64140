/* formats/speedscope/file.h: parses a speedscope file into its distinct stacks and their weights.
 *
 * The frames and the exporter often follow the profiles, and a profile's unit may follow its
 * samples. Functions and metrics can therefore be made only when the whole file has been read. */
#ifndef CG_SPEEDSCOPE_FILE_H
#define CG_SPEEDSCOPE_FILE_H

#include "formats/reader.h"
#include "formats/speedscope/stacks.h"

typedef struct {
    cg_id name, file; /* in `texts`, or CG_NONE */
    uint32_t line, column;
} cg_speedscope_frame;

/* The sum of the samples that one profile has of one stack. */
typedef struct {
    cg_id stack; /* in an evented profile, the empty stack has the time when no frame was open */
    cg_decimal weight;
    uint64_t samples;
} cg_speedscope_tally;

typedef struct {
    cg_id name, unit; /* in `texts`, or CG_NONE */
    bool is_evented;  /* it lists the opening and closing of frames instead of samples */
    cg_decimal start, first_event;
    size_t first_tally, end_tally;
    size_t first_in_order, end_in_order;
} cg_speedscope_profile;

typedef struct {
    cg_pool texts;
    cg_id exporter; /* in `texts`, or CG_NONE */
    CG_ARRAY(cg_speedscope_frame) frames;
    cg_speedscope_stacks stacks;
    CG_ARRAY(cg_speedscope_profile) profiles;
    CG_ARRAY(cg_speedscope_tally) tallies;
    /* Set for -time. Each tally is then one sample, which starts when the previous one ends. */
    bool keeps_order;
    /* Each single sample, if the command needs times. Other figures still come from the tallies,
     * whose sums are rounded only once. */
    CG_ARRAY(cg_speedscope_tally) in_order;
} cg_speedscope_file;

/* Fills *file, which the caller must free even on failure. On success, all frame indices are valid.
 */
bool cg_speedscope_file_read(cg_speedscope_file *file, cg_reading *reading);
void cg_speedscope_file_free(cg_speedscope_file *file);

#endif
