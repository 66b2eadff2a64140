/* formats/heaptrack/spellings.h: one spelling for each function, where heaptrack gives several. */
#ifndef CG_HEAPTRACK_SPELLINGS_H
#define CG_HEAPTRACK_SPELLINGS_H

#include "formats/heaptrack/file.h"

/* heaptrack 1.5 spells the name and the file of a function according to how it was inlined. This
 * changes the frames so that they agree, and may add strings. */
void cg_heaptrack_unify_spellings(cg_heaptrack_file *file);

#endif
