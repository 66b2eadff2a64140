/* cli/options.h: the command line, as it was given. */
#ifndef CG_OPTIONS_H
#define CG_OPTIONS_H

#include "render/writer.h"

typedef CG_ARRAY(const char *) cg_arguments;

#define CG_PRECISION_UNSET SIZE_MAX
#define CG_THEME_UNSET SIZE_MAX

/* Texts are borrowed from argv; NULL means that the option was not given. */
typedef struct {
    cg_arguments inputs, input_lists, bases, splits, outputs, source_paths, symbol_paths;
    const char *keep;
    bool keep_is_threshold; /* `keep` is the number after -thresh */
    const char *focus, *ignore, *fold, *own, *fail_if, *group, *time;
    const char *format, *metric, *unit, *type, *call_graph;
    const char *title, *link, *columns, *summary, *margin;
    const char *cluster, *highlight;
    size_t direction, edges; /* each the number of a choice, from 0 */
    cg_style style;          /* only its switches */
    size_t max_nodes, width, precision;
    size_t names, sort, theme, noise; /* each the number of a choice, from 0 */
    bool long_name, infer_calls, tolerant, normalize, relative, info, quiet, help, version;
} cg_options;

typedef enum {
    CG_OPTION_FLAG,      /* alone, or with true or false */
    CG_OPTION_TEXT,      /* the last one counts */
    CG_OPTION_ONCE,      /* a text that may not be given twice */
    CG_OPTION_LIST,      /* may be repeated */
    CG_OPTION_NUMBER,    /* from `least` to `most` */
    CG_OPTION_CHOICE,    /* one of the words in `argument`, between bars */
    CG_OPTION_KEEP,      /* a text that replaces an earlier -keep or -thresh, with a warning */
    CG_OPTION_THRESHOLD, /* the same, for a percentage */
    CG_OPTION_HEADING    /* no option: the title of those that follow in -help */
} cg_option_kind;

typedef struct {
    const char *name;
    const char *argument; /* as -help shows it */
    cg_option_kind kind;
    size_t field; /* its offset in cg_options */
    const char *help;
    size_t least, most;
} cg_option;

/* Ends with a row that has no help. */
extern const cg_option cg_option_table[];

/* Fills *options, which must be released with cg_options_free whether or not this succeeds. */
bool cg_options_parse(cg_options *options, int argc, char *const *argv, cg_notes *notes,
                      cg_error *err);
void cg_options_free(cg_options *options);

#endif
