/* formats/callgrind/callgrind.h: what the parts of the callgrind reader share. */
#ifndef CG_CALLGRIND_H
#define CG_CALLGRIND_H

#include "formats/reader.h"

/* Who wrote the file, where that changes what it means. */
typedef enum {
    CG_DIALECT_OTHER,
    CG_DIALECT_VALGRIND, /* names carry contexts */
    CG_DIALECT_XDEBUG,
    CG_DIALECT_YAPPI, /* names end in a module and a line */
    CG_DIALECT_OWN    /* our export, with the remarks of render/callgrind/file.h */
} cg_callgrind_dialect;

/* One kind of compressed name: from the file's "(7)" to a number of ours. Ids cluster, so pages of
 * them are nearly as quick as one array, which a single huge id would blow up. */
typedef struct {
    cg_numbering pages;
    cg_id_list meanings; /* page by page; CG_NONE where undefined */
} cg_callgrind_table;

/* What a name stands for in one file and object. */
typedef struct {
    cg_id copy;
    bool is_piece; /* see cg_symbol */
} cg_callgrind_function;

/* A function's name, taken apart. */
typedef struct {
    cg_id base; /* in `names` */
    bool nested, library;
    cg_id context;    /* in the profile's contexts, or CG_NONE */
    const char *stem; /* likewise */
    uint64_t variant;
    /* Most names occur in one place alone, which is kept here and not in `known`. */
    bool is_placed;
    cg_id file, object, task;
    cg_callgrind_function function;
} cg_callgrind_spelling;

/* A function as lines name it. */
typedef struct {
    cg_id spelling;     /* in `spellings`, or CG_NONE */
    cg_id file, object; /* in `names`, or CG_NONE */
} cg_callgrind_name;

/* What the remarks of our own export say about the lines that follow them. */
typedef struct {
    cg_buffer function, costs; /* the text of such a remark, until it is used */
    cg_id_list metrics;        /* for the next `events:` */
    cg_column totals;          /* by metric */
    bool uncounted;            /* the call counts are all made up */
    bool first_lines;          /* all cost was put on the functions' first lines */
    uint32_t runs;
    bool has_calls;
    cg_figure calls;
    cg_edge_kind kind;
    bool ended; /* what follows is for other tools */
} cg_callgrind_remarks;

typedef struct {
    cg_reading *reading;
    cg_callgrind_dialect dialect;
    bool separates_recursion; /* some name had a recursion level */

    cg_id_list events;    /* the metric of each cost column */
    unsigned positions;   /* columns before the costs */
    unsigned line_column; /* which of them is the source line; `positions` if none is */
    cg_cost summary;      /* what the file claims for its first event */
    bool has_summary, lacks_totals;
    bool ends_in_summary; /* no block has followed the last one */

    /* Only if threads are wanted: texts of the profile, or CG_NONE, and a number for the pair. */
    cg_id thread, process, task;
    cg_numbering tasks;

    cg_pool names; /* of files, objects, and functions without their contexts */
    cg_callgrind_table files, objects, functions;
    CG_ARRAY(cg_callgrind_spelling) spellings;
    cg_pool uncompressed;              /* function names that came without an id... */
    cg_id_list uncompressed_spellings; /* ...and what each stands for */
    cg_numbering places;               /* pairs of file and object, and of those and task */
    cg_numbering bases;                /* pairs of place and base name... */
    CG_ARRAY(cg_callgrind_function) base_functions;  /* ...with the master in place of a copy */
    cg_numbering known;                              /* pairs of place and spelling... */
    CG_ARRAY(cg_callgrind_function) known_functions; /* ...and what each stands for */
    cg_id_list home_files; /* by base name: the file of its latest block */
    cg_buffer scratch;

    cg_callgrind_name next, current, callee; /* `next` has the latest fl= and ob= */
    cg_id copy;      /* of `current`; CG_NONE until its block has a cost line */
    cg_id line_file; /* the file that lines are in, which inlining changes */
    cg_id site_path; /* the last other file that a site had, and its text in the profile */
    const char *site_file;
    uint64_t line; /* what relative positions start from */
    bool in_call;  /* the next cost line is a call's */
    uint64_t calls;

    cg_callgrind_remarks remarks;
} cg_callgrind;

/* Whatever returns bool here fails with a message. */

/* header.c */
bool cg_callgrind_header(cg_callgrind *reader, cg_span key, cg_span value);
bool cg_callgrind_check_whole(cg_callgrind *reader);

/* names.c. `text` is what follows the equals sign. */
bool cg_callgrind_path(cg_callgrind *reader, cg_callgrind_table *table, cg_span text, cg_id *path);
bool cg_callgrind_spell(cg_callgrind *reader, cg_span text, cg_id *spelling);
void cg_callgrind_forget_ids(cg_callgrind *reader);

/* functions.c */
cg_callgrind_function cg_callgrind_resolve(cg_callgrind *reader, cg_callgrind_name name);
/* Empty for CG_NONE, and for the words that stand for no file. */
cg_span cg_callgrind_known_path(const cg_callgrind *reader, cg_id path);

/* costs.c. Reads and removes one or more of the cost lines that start `lines`. */
bool cg_callgrind_cost_lines(cg_callgrind *reader, cg_span *lines);

static inline bool cg_callgrind_starts_costs(char c)
{
    return cg_is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* remarks.c */
bool cg_callgrind_remark(cg_callgrind *reader, cg_span text);
/* Each of these uses up the remark that was waiting. */
bool cg_callgrind_remarked_name(cg_callgrind *reader, cg_span name,
                                cg_callgrind_spelling *spelling);
bool cg_callgrind_remarked_costs(cg_callgrind *reader, cg_id arc, cg_id site);

/* finish.c: call counts, totals and the stack rule, once every line is read. */
bool cg_callgrind_finish(cg_callgrind *reader);

#endif
