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
    CG_DIALECT_OWN    /* our own export, with the "#: " comments that remarks.c reads */
} cg_callgrind_dialect;

/* Maps the ids of compressed names, such as "(7)", to our own. Ids come in clusters, so they are
 * kept in pages. That is nearly as fast as one array, and a single huge id does not waste
 * memory. */
typedef struct {
    cg_numbering pages;
    cg_id_list meanings; /* page by page; CG_NONE where undefined */
} cg_callgrind_table;

/* What a name stands for in one file and object. */
typedef struct {
    cg_id copy;
    bool is_piece; /* see cg_symbol */
} cg_callgrind_function;

/* One spelling of a function's name, split into the base name and its context. */
typedef struct {
    cg_id base; /* in `names` */
    bool nested, library;
    cg_id context;    /* in the profile's contexts, or CG_NONE */
    const char *stem; /* in the profile's texts, or NULL */
    uint64_t variant;
    /* Most names occur in only one file and object. The first such function is kept here, which
     * saves a search of `known`. */
    bool is_placed;
    cg_id file, object, task;
    cg_callgrind_function function;
} cg_callgrind_spelling;

/* A function as the fn=, fl= and ob= lines identify it. */
typedef struct {
    cg_id spelling;     /* in `spellings`, or CG_NONE */
    cg_id file, object; /* in `names`, or CG_NONE */
} cg_callgrind_name;

/* What the remarks of our own export say about the lines that follow them. */
typedef struct {
    cg_buffer function, costs; /* the text of such a remark, until it is used */
    cg_id_list metrics;        /* for the next `events:` */
    cg_column totals;          /* by metric */
    bool uncounted;   /* the call counts are placeholders, because the format requires some */
    bool first_lines; /* all cost was put on the functions' first lines */
    uint32_t runs;
    bool has_calls;
    cg_figure calls;
    cg_edge_kind kind;
    bool ended; /* what follows is for other tools */
} cg_callgrind_remarks;

typedef struct cg_xdebug cg_xdebug;

typedef struct {
    cg_reading *reading;
    cg_callgrind_dialect dialect;
    bool separates_recursion; /* some name had a recursion level */

    cg_id_list events;    /* the metric of each cost column */
    unsigned positions;   /* columns before the costs */
    unsigned line_column; /* which of them is the source line; `positions` if none is */
    cg_cost summary;      /* what the file claims for its first event */
    bool has_summary, lacks_totals;
    bool ends_in_summary;    /* no fn= block has followed the latest summary: line */
    bool ends_in_blank_line; /* one has followed the latest of Xdebug's cost lines */
    bool has_cut_run;        /* an earlier one of Xdebug's appended runs had no summary: line */
    cg_id command;           /* the latest cmd: as a text of the profile, or CG_NONE */

    /* These are set only if threads are wanted. The first two are texts of the profile, or CG_NONE,
     * and a task is a distinct pair of them. */
    cg_id thread, process, task;
    cg_numbering tasks;

    cg_pool names; /* of files, objects, and functions without their contexts */
    cg_callgrind_table files, objects, functions;
    CG_ARRAY(cg_callgrind_spelling) spellings;
    cg_pool uncompressed;              /* function names that came without an id */
    cg_id_list uncompressed_spellings; /* by id in `uncompressed` */
    cg_numbering places; /* pairs of file and object; with threads, also pairs of task and place */
    cg_numbering bases;  /* pairs of place and base name */
    CG_ARRAY(cg_callgrind_function) base_functions;  /* by id in `bases`; `copy` holds a master */
    cg_numbering known;                              /* pairs of place and spelling */
    CG_ARRAY(cg_callgrind_function) known_functions; /* by id in `known` */
    cg_id_list home_files; /* by base name: the file of its latest block */
    cg_buffer scratch;

    cg_callgrind_name next, current, callee; /* `next` has the latest fl= and ob= */
    cg_id copy;      /* of `current`; CG_NONE until its block has a cost line */
    cg_id line_file; /* the file that lines are in, which inlining changes */
    cg_id site_path; /* the latest inlined file, whose text is cached in `site_file` */
    const char *site_file;
    uint64_t line; /* what relative positions start from */
    bool in_call;  /* the next cost line is a call's */
    uint64_t calls;

    cg_callgrind_remarks remarks;
    cg_xdebug *stacks; /* NULL unless Xdebug wrote the file, and its blocks fit together so far */
    cg_cost line_costs[CG_MAX_METRICS]; /* by metric: those of the latest cost line, for `stacks` */
} cg_callgrind;

/* Each function here that returns false has set an error message. */

/* header.c */
bool cg_callgrind_header(cg_callgrind *reader, cg_span key, cg_span value);
bool cg_callgrind_check_whole(cg_callgrind *reader);

/* names.c. `text` is what follows the equals sign. */
bool cg_callgrind_path(cg_callgrind *reader, cg_callgrind_table *table, cg_span text, cg_id *path);
bool cg_callgrind_spell(cg_callgrind *reader, cg_span text, cg_id *spelling);
void cg_callgrind_forget_ids(cg_callgrind *reader);

/* functions.c */
cg_callgrind_function cg_callgrind_resolve(cg_callgrind *reader, cg_callgrind_name name);
/* Empty for CG_NONE, and for placeholders such as "???". */
cg_span cg_callgrind_known_path(const cg_callgrind *reader, cg_id path);

/* costs.c. Reads and removes one or more of the cost lines that start `lines`. */
bool cg_callgrind_cost_lines(cg_callgrind *reader, cg_span *lines);

static inline bool cg_callgrind_starts_costs(char c)
{
    return cg_is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* remarks.c */
bool cg_callgrind_remark(cg_callgrind *reader, cg_span text);
/* Each of these applies the pending remark, and then discards it. */
bool cg_callgrind_remarked_name(cg_callgrind *reader, cg_span name,
                                cg_callgrind_spelling *spelling);
bool cg_callgrind_remarked_costs(cg_callgrind *reader, cg_id arc, cg_id site);

/* xdebug.c. Starting does nothing once costs have been read. Giving up warns, and leaves the file
 * to be read as caller and callee pairs. Freeing accepts NULL. */
void cg_xdebug_start(cg_callgrind *reader);
void cg_xdebug_give_up(cg_callgrind *reader);
void cg_xdebug_free(cg_xdebug *stacks);
/* Call these only while the reader has `stacks`. Each of them may give up. */
void cg_xdebug_cost_line(cg_callgrind *reader, bool is_call, uint32_t line);
void cg_xdebug_end_block(cg_callgrind *reader);
void cg_xdebug_end_run(cg_callgrind *reader);
/* Replaces the profile's pairs with whole stacks. False means only that the pairs remain. */
bool cg_xdebug_finish(cg_callgrind *reader);

/* finish.c: call counts, totals and the stack rule, once every line is read. */
bool cg_callgrind_finish(cg_callgrind *reader);

#endif
