/* formats/stackprof/file.h: the members of stackprof's JSON, not yet interpreted. */
#ifndef CG_STACKPROF_FILE_H
#define CG_STACKPROF_FILE_H

#include "formats/reader.h"

typedef struct {
    uint64_t id;
    cg_id name, file; /* in `texts`, or CG_NONE */
    uint32_t line;
    cg_cost samples, total_samples;
} cg_stackprof_frame;

typedef struct {
    cg_id caller; /* an index in `frames` */
    uint64_t callee_id;
    cg_cost samples;
} cg_stackprof_edge;

typedef CG_ARRAY(uint64_t) cg_stackprof_numbers;

/* Start from all zeros. */
typedef struct {
    cg_cost samples, missed_samples;
    uint64_t interval; /* between samples: microseconds, or in object mode allocations; or 0 */
    cg_id mode;        /* in `texts`, or CG_NONE */
    cg_pool texts;
    CG_ARRAY(cg_stackprof_frame) frames;
    CG_ARRAY(cg_stackprof_edge) edges;
    /* A flat list of records. Each is a depth, that many frame ids from the outermost, and a count
     * of samples. `raw_lines` has the same layout, with a line in place of each frame id. */
    cg_stackprof_numbers raw, raw_lines;
    /* By sample. Deltas leave out the time spent sampling, but older files have only them. */
    cg_stackprof_numbers stamps_us, deltas_us;
    bool has_frames;
} cg_stackprof_file;

/* Call cg_stackprof_file_free whatever the result. */
bool cg_stackprof_file_read(cg_stackprof_file *file, cg_reading *reading);
void cg_stackprof_file_free(cg_stackprof_file *file);

#endif
