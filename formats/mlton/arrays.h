/* formats/mlton/arrays.h: the three arrays in which an MLton executable holds its table.
 *
 *     sourceNames   for each master, a pointer to its line of the table
 *     sources       for each copy, two words: its master and its list of callees
 *     sourceSeqs    for each list, a pointer to words: its length, then that many copies */
#ifndef CG_ARRAYS_H
#define CG_ARRAYS_H

#include "cg/base/buffer.h"
#include "formats/native/image.h"

typedef struct {
    uint64_t offset, count;
} cg_mlton_array;

typedef struct {
    cg_mlton_array names, copies, lists;
} cg_mlton_arrays;

/* Each finds only arrays that make a whole table, with every index in range. Nothing in a stripped
 * program says where `sources` ends, so the search by content needs the number of copies. */
bool cg_mlton_arrays_by_symbols(const cg_image *image, cg_mlton_arrays *arrays);
bool cg_mlton_arrays_by_content(const cg_image *image, uint64_t copies, cg_mlton_arrays *arrays);

/* Whether anything in the image begins as `sourceNames` does. */
bool cg_mlton_is_profiled(const cg_image *image);

/* Appends what `@MLton show-sources` prints after the magic number. */
void cg_mlton_arrays_print(const cg_image *image, const cg_mlton_arrays *arrays, cg_buffer *out);

#endif
