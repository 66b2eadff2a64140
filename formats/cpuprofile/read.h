/* formats/cpuprofile/read.h: adding a V8 CPU profile, for formats that hold some. */
#ifndef CG_CPUPROFILE_READ_H
#define CG_CPUPROFILE_READ_H

#include "formats/cpuprofile/file.h"
#include "formats/samples.h"

/* Adds the file's samples, under the builder's labels, to the metrics `samples` and `time`. Those
 * must be the profile's first two, or be yet to come. The file needs a node. */
bool cg_v8_add_profile(cg_samples *samples, cg_v8_file *file);

#endif
