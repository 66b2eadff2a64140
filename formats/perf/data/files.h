/* formats/perf/data/files.h: the files of a recording, mapped into memory.
 *
 * Most of a recording is copies of the stack, of which the unwinder reads only a few words. Mapping
 * the file saves copying the rest. */
#ifndef CG_PERF_FILES_H
#define CG_PERF_FILES_H

#include "cg/base/memory.h"
#include "cg/base/span.h"

/* Start from all zeros; release with cg_perf_files_free. */
typedef struct {
    CG_ARRAY(cg_span) mapped;
    size_t used_bytes; /* since memory was last given back */
} cg_perf_files;

void cg_perf_files_free(cg_perf_files *files);

/* False unless the path is a regular file that can be mapped. */
bool cg_perf_files_map(cg_perf_files *files, const char *path, cg_span *bytes);

/* Counts bytes that were looked at, and now and then gives back the memory that holds the files, so
 * that a large recording does not stay resident. All spans remain valid. */
void cg_perf_files_count_use(cg_perf_files *files, size_t bytes);

#endif
