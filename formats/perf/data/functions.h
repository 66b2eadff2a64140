/* formats/perf/data/functions.h: names the functions of an object as perf does, so that perf.data
 * and the text of `perf script` give the same names. */
#ifndef CG_PERF_FUNCTIONS_H
#define CG_PERF_FUNCTIONS_H

#include "cg/base/buffer.h"
#include "formats/native/objects.h"
#include "formats/perf/line.h"

/* Start from all zeros; release with cg_perf_functions_free. */
typedef struct {
    CG_ARRAY(cg_perf_frame) frames; /* the result of the last lookup, the innermost first */
    cg_pool names;
    cg_numbering symbols;
    cg_id_list name_of_symbol; /* by id in `symbols` */
    cg_native_frames native;
    cg_buffer scratch, other_scratch;
} cg_perf_functions;

void cg_perf_functions_free(cg_perf_functions *functions);

/* Sets `frames` to the function at an offset in the object's file, after those that are inlined
 * into it if `with_inlined`. A function without a symbol is named by its start, as [git+0x1a2b0].
 */
void cg_perf_functions_find(cg_perf_functions *functions, cg_object *object, cg_span path,
                            uint64_t offset, bool with_inlined);

#endif
