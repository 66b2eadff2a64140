/* formats/speedscope/file.h: a speedscope file, boiled down to one tree of frame indices.
 *
 * The frames often follow the profiles, and a profile's unit may follow its samples, so neither
 * functions nor metrics can be made while the JSON streams past. */
#ifndef CG_SPEEDSCOPE_FILE_H
#define CG_SPEEDSCOPE_FILE_H

#include "formats/reader.h"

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

typedef struct {
    cg_decimal weight;
    uint64_t samples;
} cg_scope_tally;

/* Only for the stacks that were charged, which are few of all. */
typedef struct {
    cg_numbering stacks;
    CG_ARRAY(cg_scope_tally) each; /* by id in `stacks` */
} cg_scope_tallies;

/* What all profiles in one unit add up to. */
typedef struct {
    cg_scope_tallies tallies;
    bool used, has_events;
} cg_scope_sums;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_scope_frame) frames;
    /* A tree whose copies are the stacks, with frame indices for masters. Stack 0 is empty, and
     * the root of all others. */
    cg_profile *stacks;
    cg_scope_sums sums[CG_SCOPE_UNITS];
    cg_scope_unit first_unit;
} cg_scope_file;

/* Start from all zeros, and free the file whatever the result. Frame indices are checked. */
bool cg_scope_file_read(cg_scope_file *file, cg_reading *reading);
void cg_scope_file_free(cg_scope_file *file);

#endif
