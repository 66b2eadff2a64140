/* formats/stackprof/file.h: the members of stackprof's JSON, as they stand. */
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
    cg_id caller; /* a place in `frames` */
    uint64_t callee_id;
    cg_cost samples;
} cg_stackprof_edge;

typedef CG_ARRAY(uint64_t) cg_stackprof_numbers;

/* Start from all zeros. */
typedef struct {
    cg_cost samples;
    cg_pool texts;
    CG_ARRAY(cg_stackprof_frame) frames;
    CG_ARRAY(cg_stackprof_edge) edges;
    /* Records of a depth, so many frames from the outermost, and a count. The second list has the
     * same layout, with lines for frames. */
    cg_stackprof_numbers raw, raw_lines;
    /* By sample. Deltas leave out the time spent sampling, but older files have only them. */
    cg_stackprof_numbers stamps_us, deltas_us;
    bool has_frames;
} cg_stackprof_file;

/* Call cg_stackprof_file_free whatever the result. */
bool cg_stackprof_file_read(cg_stackprof_file *file, cg_reading *reading);
void cg_stackprof_file_free(cg_stackprof_file *file);

#endif
