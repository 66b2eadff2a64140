/* cli/narrow.h: inputs are read once for all the outputs, so a profile may hold lines, files and
 * threads that only one of them asked for. This hides those from the others, so that an output is
 * the same whatever is written with it. */
#ifndef CG_CLI_NARROW_H
#define CG_CLI_NARROW_H

#include "formats/reader.h"
#include "render/writer.h"

/* Shallow copies that point to one another, so it must not be moved. */
typedef struct {
    cg_profile profile;
    cg_graph graph;
    cg_view view;
} cg_narrowed;

/* Fills *narrowed with what the writer may see of `view`, which must outlive it. `asked` is what
 * the options want of the readers, whatever the outputs. O(nodes). */
void cg_narrow(cg_narrowed *narrowed, const cg_view *view, const cg_read_options *asked,
               const cg_writer *writer);
void cg_narrowed_free(cg_narrowed *narrowed);

#endif
