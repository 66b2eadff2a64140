/* render/callgrind/file.h: what the parts of the callgrind writer share.
 *
 * The format has no lines for some of what a profile knows. That goes into comments that start with
 * "#: ", which other tools skip and formats/callgrind/remarks.c reads. */
#ifndef CG_CALLGRIND_FILE_H
#define CG_CALLGRIND_FILE_H

#include <stdio.h>

#include "render/callgrind/flat.h"

typedef struct {
    FILE *out;
    cg_flat flat;
    const cg_profile *profile; /* the flattened profile: see flat.h */
    cg_id *events;             /* the metrics, in the order of their columns */

    cg_id *functions;            /* the flat profile's copies, in the order of their blocks */
    cg_id *place;                /* by copy: its place in that order */
    cg_id *namesakes;            /* by master: how many before it have the same name and file */
    bool *is_named;              /* by copy: whether its compressed name has been defined */
    cg_numbering files, objects; /* the addresses of the texts whose ids are defined */

    cg_column *shown;      /* by event, then copy: the sum of the calls to it */
    bool *is_called;       /* by copy */
    const char *line_file; /* the file that cost lines now refer to */
    cg_figure *figures;    /* by event: the figures of the line being written */
    cg_cost *costs;        /* by event: the costs that the line shows for those figures */
} cg_callgrind_file;

/* Writes the header and sets `events`, starting with the metric `first`. In header.c. */
void cg_callgrind_write_header(cg_callgrind_file *file, cg_id first);

/* names.c */
void cg_callgrind_order_functions(cg_callgrind_file *file);
/* A line such as "fl=(3) main.c", or "fl=(3)" from then on. The path may be NULL. */
void cg_callgrind_write_path(cg_callgrind_file *file, const char *key, cg_numbering *defined,
                             const char *path);
void cg_callgrind_write_name(cg_callgrind_file *file, const char *key, cg_id copy);

static inline const cg_master *cg_callgrind_master(const cg_callgrind_file *file, cg_id copy)
{
    return &file->profile->masters.items[file->profile->copies.items[copy].master];
}

#endif
