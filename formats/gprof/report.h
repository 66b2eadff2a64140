/* formats/gprof/report.h: the call graph of a gprof report, as printed. */
#ifndef CG_GPROF_REPORT_H
#define CG_GPROF_REPORT_H

#include "formats/reader.h"

/* Times are in billionths of the report's unit. */
typedef struct {
    cg_id name, file; /* in `texts`; the file, which only the index gives, may be CG_NONE */
    bool has_entry;
    bool is_left_out; /* "(12)": gprof was told not to print its entry */
    cg_cost self;
    uint64_t calls;
} cg_gprof_function;

typedef struct {
    cg_id from, to; /* functions */
    bool has_time;  /* not within a cycle */
    cg_cost time;
    uint64_t calls;
} cg_gprof_arc;

/* A row of the flat profile of gprof -l, whose call graph leaves out the lines that make no call.
 */
typedef struct {
    cg_id name; /* in `texts` */
    cg_cost self;
} cg_gprof_line;

/* Start from all zeros. */
typedef struct {
    cg_pool texts;
    cg_numbering indexes; /* the bracketed numbers, which identify functions */
    CG_ARRAY(cg_gprof_function) functions;
    cg_numbering pairs; /* an arc is printed twice, under its caller and its callee */
    CG_ARRAY(cg_gprof_arc) arcs;
    CG_ARRAY(cg_gprof_line) lines;
    const char *unit; /* static text */
    cg_cost period;   /* of a sample; 0 if the report does not say */
    bool is_bsd, has_flat_rows;
} cg_gprof_report;

/* Both fail with a message. */
bool cg_gprof_report_parse(cg_reading *reading, cg_gprof_report *report);
bool cg_gprof_report_to_profile(cg_reading *reading, const cg_gprof_report *report);

/* Whether a name is one of gprof -l: "name (file:line @ address)". */
bool cg_gprof_names_a_line(cg_span name);

/* The line that heads the call graph. */
bool cg_gprof_is_graph_heading(cg_span line);

void cg_gprof_report_free(cg_gprof_report *report);

#endif
