/* formats/mlton/mlton.h: MLton's profiles. The program holds the names and the static call graph,
 * and `a.out @MLton show-sources` prints them as a table; each mlmon file holds counters, by
 * position.
 *
 * Masters and copies keep the table's indices as their ids. */
#ifndef CG_MLTON_H
#define CG_MLTON_H

#include "formats/reader.h"

bool cg_mlton_is_table(cg_span head);
bool cg_mlton_read_table(cg_reading *reading);

bool cg_mlton_read_program(cg_reading *reading, cg_span file);

#define CG_MLTON_NOT_PROFILED                                                                      \
    "the program was not compiled for profiling; build it with mlton -profile time "               \
    "-profile-stack true"

bool cg_mlton_is_counters(cg_span head);

/* What an mlmon file says of the program that wrote it. */
typedef struct {
    uint32_t magic;
    uint64_t copies;
} cg_mlton_signature;

enum { CG_MLTON_MAGIC_LINE = 4 };

/* Consumes nothing. */
bool cg_mlton_peek_signature(cg_reading *reading, cg_mlton_signature *signature);

/* Adds an mlmon file to a profile that holds its program's table. */
bool cg_mlton_read_counters(cg_reading *reading);

/* Adds the calls that the table lacks, to a profile that has all its runs. */
void cg_mlton_infer_calls(cg_profile *profile);

/* Each consumes a line, and says what was expected if it is missing or holds something else. */
bool cg_mlton_take_line(cg_reading *reading, const char *expected, cg_span *line);
bool cg_mlton_take_magic(cg_reading *reading, uint32_t *magic);
bool cg_mlton_take_numbers(cg_reading *reading, const char *expected, uint64_t *numbers,
                           size_t count);

#endif
