/* formats/program.h: inputs that make sense only together with the program that wrote them.
 *
 * The program is named first, and its runs follow:
 *
 *     a.out gmon.out                 the reader only needs the executable's path
 *     a.out mlmon.out ...            the executable holds a table of functions, the runs counters
 *     sources.txt mlmon.out ...      the same, with the table saved as a file
 *
 * A format says which of these it supports in its cg_program_hooks (formats/reader.h). */
#ifndef CG_PROGRAM_H
#define CG_PROGRAM_H

#include "formats/reader.h"

/* Start from the two settings and zeros; release with cg_program_free. */
typedef struct {
    const cg_format *named_format; /* the one given to -format, or NULL */
    bool keeps_runs_apart;         /* otherwise counters are added up in `table` */

    cg_input *executable;    /* NULL unless one came first */
    cg_span bytes;           /* the executable's, if it holds the table */
    const cg_format *format; /* NULL until it is known which format the runs have */
    cg_profile *table;       /* the program's functions, once they have been read */
} cg_program;

void cg_program_free(cg_program *program);

/* Each takes over its argument and returns true if that is an executable, or a saved table. */
bool cg_program_take_executable(cg_program *program, cg_input *input);
bool cg_program_take_table(cg_program *program, cg_profile *profile);

static inline bool cg_program_is_given(const cg_program *program)
{
    return program->executable || program->table;
}

/* Reads an input that follows the program. Sets *run to a profile that the caller frees, or to NULL
 * if the input's counters were added to the table. After a failure, other inputs can be read. */
bool cg_program_read_run(cg_program *program, cg_reading *reading, cg_profile **run);

/* Reads the table of an executable that no input follows. `reading` has no input. */
bool cg_program_read_alone(cg_program *program, cg_reading *reading);

/* Hands the table, with any counters that were added to it, to the caller. NULL if there is none.
 */
cg_profile *cg_program_release_table(cg_program *program);

#endif
