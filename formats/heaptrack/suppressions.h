/* formats/heaptrack/suppressions.h: the leaks that heaptrack's own reports leave out. */
#ifndef CG_HEAPTRACK_SUPPRESSIONS_H
#define CG_HEAPTRACK_SUPPRESSIONS_H

#include "formats/heaptrack/file.h"

/* Sets the leaked bytes to 0 for each trace in which some function, file or module matches one of
 * heaptrack's built-in patterns. The summary table `suppressed` gets those bytes instead. False,
 * with a message, on overflow. */
bool cg_heaptrack_suppress_leaks(cg_heaptrack_file *file, cg_reading *reading);

#endif
