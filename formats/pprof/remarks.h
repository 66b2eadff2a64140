/* formats/pprof/remarks.h: the comments in which our own export says how its metrics were measured.
 */
#ifndef CG_PPROF_REMARKS_H
#define CG_PPROF_REMARKS_H

#include "formats/pprof/file.h"

/* Applies them to the metrics, which must be there. False if the file has none. */
bool cg_pprof_apply_remarks(const cg_pprof_file *file);

#endif
