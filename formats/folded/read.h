/* formats/folded/read.h: the reader of folded stacks, for formats that are written as such. */
#ifndef CG_FOLDED_READ_H
#define CG_FOLDED_READ_H

#include "formats/reader.h"

/* Reads the input into one metric with this name. `master_of` is called once for each distinct
 * frame text, and returns CG_NONE on failure; the weights are then not treated as counts of
 * samples. If it is NULL, the usual dialects apply and two columns of weights are recognised. */
bool cg_folded_read_as(cg_reading *reading, const char *metric,
                       cg_id (*master_of)(cg_reading *reading, cg_span frame));

#endif
