/* render/writer.h: what an output's writer is, and what it works with.
 *
 * A new output is one file that defines a cg_writer, and one row in render/registry.c. */
#ifndef CG_WRITER_H
#define CG_WRITER_H

#include <stdio.h>

#include "cg/base/host.h"
#include "cg/compare/verdict.h"
#include "cg/view/view.h"

/* CG_THEME_AUTO is light, except that an SVG also carries the dark colours. */
typedef enum { CG_THEME_LIGHT, CG_THEME_DARK, CG_THEME_AUTO } cg_theme;
typedef enum { CG_DIRECTION_DOWN, CG_DIRECTION_RIGHT } cg_drawing_direction;
typedef enum { CG_SORT_SELF, CG_SORT_STACK } cg_sort_key;

#define CG_MAX_NODES_UNSET SIZE_MAX

/* The options that affect the figures, as they were typed. Inputs are left out, so that an output
 * does not depend on what the files were called. */
typedef struct {
    const char *metric, *focus, *ignore, *time, *group; /* NULL if not given */
    bool relative, normalize;
    CG_ARRAY(const char *) words; /* the other options, each with its value */
} cg_command;

/* The user's choices of appearance. The texts have been cleaned, so they are safe to print. */
typedef struct {
    const char *title;   /* -graph-title, or NULL */
    const char *program; /* the first input as it was typed: only for mlprof's default title */
    const char *link;    /* -link, or NULL */
    const char *columns; /* -columns, or NULL */
    const char *summary; /* -summary, or NULL */
    const char *const *source_paths; /* -source-path: folders, as they were typed */
    size_t source_path_count;
    struct cg_embedded *embedded; /* the text that source maps held (sources/embedded.h); or NULL */
    cg_theme theme;
    cg_drawing_direction direction; /* which way calls run in a drawing */
    cg_sort_key sort;
    bool gray, legend, raw, show_line;
    bool absolute;      /* figures are costs in their unit, not shares of the total */
    bool lists_threads; /* the command names threads or processes, so nodes list theirs */
    bool invert;        /* trees start from the leaves */
    bool whole_names;   /* long names are shortened only to fit a terminal */
    bool numbers;       /* false: no figure, total, shade or width that depends on cost */
    bool selected;      /* the view comes from -keep or -thresh */
    bool has_theme;     /* -theme was given; otherwise the HTML page takes CG_THEME_AUTO */
    bool has_precision; /* -precision was given; otherwise large shares in pictures are whole */
    int precision;      /* decimals of a percentage */
    unsigned width_pt;
    /* -max-nodes. A positive number is already applied to the view, which a picture then draws
     * without dropping nodes; 0 asks for the whole of it, with every edge. */
    size_t max_nodes;
    cg_command command;
} cg_style;

/* For -margin: an earlier output, whose lines are kept unless the new run clearly differs. */
typedef struct {
    double points;
    const char *path;
    cg_span earlier;           /* empty if there is no such file yet */
    const bool *is_borderline; /* by node: it is within the margin of a threshold that selects */
    const bool
        *is_selected_by_share; /* by node: some threshold would select it, and some would not */
} cg_margin;

/* All zeros unless the output is a terminal. */
typedef struct {
    size_t columns, rows;
    bool has_colour;
} cg_terminal;

/* Gives the view that the same command would have with another -metric, or NULL if that fails. The
 * view lasts until the next call, or until the writer returns. */
typedef struct {
    const cg_view *(*view_of)(void *context, cg_id metric); /* NULL if no other metric is at hand */
    void *context;
} cg_other_metrics;

typedef struct {
    const cg_view *view; /* exports use view->graph->profile and ->metric alone */
    const cg_style *style;
    const cg_host *host;
    cg_notes *notes;
    cg_error *err;
    cg_buffer *picture; /* starts empty; SVG, PNG and PDF share the drawing here. May be NULL */
    const cg_margin *margin; /* or NULL */
    cg_terminal terminal;
    const cg_verdict *verdict; /* NULL without -fail-if */
    cg_other_metrics other_metrics;
} cg_writing;

typedef struct {
    const char *name;        /* as given to -T; also the file extension */
    const char *alias;       /* a second extension, or NULL */
    const char *description; /* for -help */
    /* The view gets its edges first. Pictures do that for a smaller view of their own. */
    bool needs_edges;
    bool needs_lines;   /* readers are asked for costs by source line */
    bool needs_files;   /* readers are asked for the file of each function */
    bool needs_labels;  /* it lists attributes, so readers are asked for costs by label */
    bool needs_threads; /* readers are asked for costs by thread and process */
    bool needs_times;   /* readers are asked when each cost accrued */
    bool takes_margin;  /* it can update its own earlier output */
    bool is_export;     /* it writes the profile, not the view */
    bool is_binary;     /* it must not be written to a terminal */
    /* On failure fills *err. The caller checks `out` for write errors. Since `out` may be standard
     * output, do everything that can fail before writing anything. */
    bool (*write)(const cg_writing *writing, FILE *out);
} cg_writer;

/* Writes what the buffer holds, and empties it. */
static inline void cg_emit(cg_buffer *text, FILE *out)
{
    fwrite(cg_buffer_text(text), 1, text->length, out);
    cg_buffer_truncate(text, 0);
}

#endif
