/* render/dot/baseline.h: the lines of a DOT file that this program wrote, read back as text. */
#ifndef CG_BASELINE_H
#define CG_BASELINE_H

#include "cg/base/buffer.h"
#include "cg/base/error.h"
#include "cg/base/pool.h"

typedef struct {
    cg_span text;            /* without its line end */
    const char *tail, *head; /* ids; a node has no head */
    cg_span caption;         /* a node's label, without its figures */
    /* Percentages or costs, in the order printed. A label leaves out a GC figure of 0. */
    double figures[3];
    bool has_figures, is_highlighted;
    const char *cluster; /* the id of a node's cluster, or NULL */
} cg_dot_line;

/* Start from all zeros. Spans point into the text that was read. */
typedef struct {
    cg_buffer opening;  /* with LF line ends */
    cg_span total_line; /* empty unless the file was written with -absolute */
    CG_ARRAY(cg_dot_line) lines;
    cg_pool keys; /* a line's place in `lines` is the id of its key */
    cg_pool ids;
} cg_baseline;

bool cg_baseline_read(cg_baseline *baseline, const char *path, cg_span text, cg_error *err);
void cg_baseline_free(cg_baseline *baseline);

/* NULL if there is no such line. */
const cg_dot_line *cg_baseline_find(cg_baseline *baseline, const char *tail, const char *head);

/* False if it is neither a node's line nor an edge's. Ids are interned in `ids`. */
bool cg_dot_line_parse(cg_dot_line *line, cg_span text, cg_pool *ids);

#endif
