/* render/pprof/tables.h: the records of profile.proto that samples refer to. Each is written when
 * it is first asked for, and has the next id. */
#ifndef CG_PPROF_TABLES_H
#define CG_PPROF_TABLES_H

#include "cg/profile/profile.h"

typedef struct {
    const cg_profile *profile;
    cg_buffer *out; /* takes the records, as fields of the profile */
    cg_pool strings;
    cg_numbering mappings, lines;
    cg_numbering functions; /* by master, and the string of a file that it has lines in */
    cg_numbering locations; /* by the location that it is inlined into, and its line */
    cg_id *main_entries;    /* by master: the id of its function in its own file; 0 until written */
    cg_buffer record, part, text;
} cg_pprof_tables;

/* Release them with cg_pprof_tables_free. */
void cg_pprof_tables_open(cg_pprof_tables *tables, const cg_profile *profile, cg_buffer *out);
void cg_pprof_tables_free(cg_pprof_tables *tables);

/* The index of a text, made clean. Accepts NULL. */
uint64_t cg_pprof_string_index(cg_pprof_tables *tables, const char *text);

/* The id of a copy's location. `outer` is that of the frame that it is inlined into, or 0. */
cg_id cg_pprof_location_id(cg_pprof_tables *tables, const cg_copy *copy, cg_id outer);

#endif
