/* formats/speedscope/file.h: a speedscope file, boiled down to one tree of frame indices.
 *
 * The frames often follow the profiles, and a profile's unit may follow its samples, so neither
 * functions nor metrics can be made while the JSON streams past. */
#ifndef CG_SPEEDSCOPE_FILE_H
#define CG_SPEEDSCOPE_FILE_H

#include "formats/samples.h"

/* The units of time come first, from the finest. */
typedef enum {
    CG_SCOPE_NANOSECONDS,
    CG_SCOPE_MICROSECONDS,
    CG_SCOPE_MILLISECONDS,
    CG_SCOPE_SECONDS,
    CG_SCOPE_BYTES,
    CG_SCOPE_NONE,
    CG_SCOPE_UNITS
} cg_scope_unit;

const char *cg_scope_unit_name(cg_scope_unit unit);

typedef struct {
    cg_id name, file; /* in `texts`; the file may be CG_NONE */
    uint32_t line, column;
} cg_scope_frame;

/* What the samples of one stack add up to in one unit. */
typedef struct {
    cg_scope_unit unit;
    cg_id stack; /* CG_NONE for the empty one */
    cg_decimal weight;
    uint64_t samples;
} cg_scope_tally;

/* Only for the stacks that were charged, which are few of all. */
typedef struct {
    cg_numbering keys;             /* pairs of unit and stack */
    CG_ARRAY(cg_scope_tally) each; /* by id in `keys` */
} cg_scope_tallies;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_scope_frame) frames;
    cg_profile *stacks; /* a tree whose copies are the stacks, with frame indices for masters */
    cg_scope_tallies tallies;
    bool is_used[CG_SCOPE_UNITS], has_events[CG_SCOPE_UNITS];
    cg_scope_unit first_unit;
} cg_scope_file;

/* Start from all zeros, and free the file whatever the result. Frame indices are checked. */
bool cg_scope_file_read(cg_scope_file *file, cg_reading *reading);
void cg_scope_file_free(cg_scope_file *file);

#endif
