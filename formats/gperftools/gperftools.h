/* formats/gperftools/gperftools.h: the two kinds of file that gperftools writes. Each `read` adds
 * the metrics and the stacks, and leaves the input at the memory map. */
#ifndef CG_GPERFTOOLS_H
#define CG_GPERFTOOLS_H

#include "formats/dump/dump.h"

bool cg_gperftools_is_cpu(cg_span head);
bool cg_gperftools_read_cpu(cg_dump *dump);

bool cg_gperftools_is_heap(cg_span head);
bool cg_gperftools_read_heap(cg_dump *dump);

#endif
