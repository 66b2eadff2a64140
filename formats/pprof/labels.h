/* formats/pprof/labels.h: the labels of a pprof sample. */
#ifndef CG_PPROF_LABELS_H
#define CG_PPROF_LABELS_H

#include "formats/pprof/file.h"
#include "formats/samples.h"

/* How good the keys are that have given this sample its `thread` and `process`. Start each sample
 * from all zeros. */
typedef struct {
    size_t thread, process;
} cg_pprof_task_ranks;

/* Gives the samples one label, as far as the command asks for it. */
bool cg_pprof_take_label(cg_pprof_file *file, cg_span message, cg_samples *samples,
                         cg_pprof_task_ranks *ranks);

#endif
