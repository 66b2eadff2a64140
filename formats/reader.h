/* formats/reader.h: the interface of a format's reader, and the helpers that all readers use.
 *
 * A new format is one file that defines a cg_format, and one row in formats/registry.c. */
#ifndef CG_READER_H
#define CG_READER_H

#include "cg/base/limits.h"
#include "cg/names/private.h"
#include "cg/profile/profile.h"
#include "formats/input/input.h"
#include "formats/native/native.h"

typedef struct {
    const cg_host *host;
    bool raw_names; /* -names raw: functions as the file spells them */
    /* Costs are kept apart by source line, or by label, only for a command that looks at those. */
    bool want_lines, want_labels;
    bool want_files; /* functions' files and first lines, where finding those takes work. It is set
                        whenever want_lines is */
    bool judges_by_file; /* a predicate such as (library) depends on files, so a file that was
                            looked up may mark a function as library code */
    bool want_threads;   /* the labels `thread` and `process`, which only a command that names them
                            gets */
    /* Threads and processes for a profile without stacks. There they become contexts, which would
     * show in -split and in the exports, so only the user's options can ask for this, never an
     * output. */
    bool want_threads_in_arcs;
    bool want_times; /* each metric's `times`, which must change nothing else in the profile */
    uint64_t from_ns, until_ns; /* the span of the recording that counts; all of it if both are 0 */
} cg_read_options;

/* The span of the recording that counts. */
static inline cg_period cg_read_options_period(const cg_read_options *options)
{
    return (cg_period){options->from_ns, options->until_ns ? options->until_ns : UINT64_MAX};
}

/* Whether a reader must state the time of each sample. It may save the work otherwise. */
static inline bool cg_read_options_need_times(const cg_read_options *options)
{
    return options->want_times || options->until_ns;
}

typedef struct cg_scripts cg_scripts; /* formats/source_map/scripts.h */

/* The state of reading one input into one profile. */
typedef struct {
    const cg_read_options *options;
    cg_input *input;
    cg_profile *profile; /* empty at first, with the format's name and family */
    const char *program; /* the path of the executable named before this input, or NULL */
    cg_objects *objects; /* shared by all the inputs */
    cg_scripts *scripts; /* the same; NULL if source maps are not applied */
    cg_notes *notes;
    cg_error *err;
    void *context;       /* the reader's own, for the `read` of cg_reading_through_job */
    bool is_first_input; /* some notes are given only for the first input, since there may be
                            thousands */
    bool has_chosen_metric;
    bool warned_negative;
    bool has_times;     /* the reader has called cg_samples_time */
    uint64_t latest_ns; /* the greatest of those times */
    uint64_t long_name_bytes;
    struct {
        uint64_t count, first_line;
        cg_quotation first;
    } strays;
} cg_reading;

/* For a format whose files can be read only with the program that wrote them. See
 * formats/program.h. */
typedef struct {
    /* Whether a file that starts with these bytes needs the program. */
    bool (*is_needed_by)(cg_span head);
    /* The next two are for a program that holds the table of functions, while the files hold only
     * counters. Without them, the format's `read` is given the program's path.
     *
     * Reads the table from the executable's bytes. The reading's input is the first file of
     * counters, which may be looked at but not consumed, or NULL if there is none. */
    bool (*read_table)(cg_reading *reading, cg_span executable);
    /* Adds one file's counters to a profile that holds the table. A failure changes nothing. */
    bool (*add_counters)(cg_reading *reading);
} cg_program_hooks;

typedef struct {
    const char *name;        /* as given to -format */
    const char *description; /* for -help: what writes it, in a few words */
    cg_family family;        /* the reader may change the profile's before it adds anything */
    cg_traits traits;
    bool is_log; /* compressed data that is cut short gives a warning instead of an error */
    /* Recognizes the format from the first decoded bytes: the whole of a short file, or else
     * CG_INPUT_HEAD_BYTES of them, which may end in the middle of a line. */
    bool (*sniff)(cg_span head);
    /* Fills the profile, which must get at least one metric. On failure sets *err, and the profile
     * can then only be freed. The caller reports damage to the input itself, such as bad
     * compression, in place of the reader's message. */
    bool (*read)(cg_reading *reading);
    /* For a format whose files refer to each other: completes the sum of all the inputs. */
    void (*finish)(cg_profile *profile);
    /* For a format that is known to omit calls: adds them, once the profile is complete. */
    void (*infer_calls)(cg_profile *profile);
    cg_program_hooks program;
} cg_format;

/* Evaluates to false, and sets a message that names the input and its current line, if it has one.
 */
#define cg_reading_fail(reading, ...)                                                              \
    cg_fail((reading)->err, (reading)->input->name, (reading)->input->line, __VA_ARGS__)

/* The same for binary input: "run.pb: byte 812: ...". */
#define cg_reading_fail_at_byte(...) (cg_reading_set_error_at_byte(__VA_ARGS__), cg_false())
void cg_reading_set_error_at_byte(cg_reading *reading, uint64_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A warning that names the input and this line of it; 0 for none. */
void cg_reading_warn(cg_reading *reading, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for an input that is cut short. It also marks the profile, so that a gate cannot pass on
 * partial data. */
#define cg_reading_warn_cut(reading, ...)                                                          \
    ((reading)->profile->is_cut = true, cg_reading_warn(reading, __VA_ARGS__))

/* Skips the current line as a stray: text that is not part of the profile, such as a tool's
 * message. After the last line, cg_reading_report_strays gives one warning that counts the strays
 * and quotes the first. It fails instead if they outnumber the `understood` lines. */
void cg_reading_skip_stray(cg_reading *reading, cg_span line);
bool cg_reading_report_strays(cg_reading *reading, uint64_t understood, const char *expected);

/* Fails with "expected ..., found '...'". The quotation has no private parts. */
static inline bool cg_reading_expected(cg_reading *reading, const char *expected, cg_span found)
{
    return cg_reading_fail(reading, "expected %s, found '%s'", expected,
                           cg_public_quotation(found).text);
}

/* The same, unless the row is merely the last of a file that was cut off, which gets a warning. */
static inline bool cg_reading_bad_row(cg_reading *reading, const char *expected, cg_span found)
{
    if (!reading->input->unterminated)
        return cg_reading_expected(reading, expected, found);
    cg_reading_warn_cut(reading, reading->input->line, "the last row is cut off, and is left out");
    return true;
}

/* Warns, once for each input, that a negative cost counts as 0. */
void cg_reading_warn_negative(cg_reading *reading);

/* cg_profile_metric that fails, with CG_NONE, past CG_MAX_METRICS. */
cg_id cg_reading_metric(cg_reading *reading, cg_span name, cg_span unit);

/* In a format with a string table, a small file can refer to one huge string again and again, and
 * each use costs us its length. This counts one use, and past the limit it fails and abandons the
 * input. Text of ordinary length never counts, and the limit grows with the size of the file. */
bool cg_reading_count_text_use(cg_reading *reading, size_t bytes);

/* Like cg_profile_master, but also applies the rules of formats/names/library.h and, unless names
 * are raw, cuts the module to its base name. Call it once for each distinct function, not for each
 * sample. It always returns an id; too many huge names are reported as damage to the input. */
cg_id cg_reading_master(cg_reading *reading, cg_function function);

/* cg_profile_charge and cg_column_add that fail with a message when a sum does not fit. */
static inline bool cg_reading_charge(cg_reading *reading, cg_id metric, cg_id copy, cg_cost cost)
{
    return cg_profile_charge(reading->profile, metric, copy, cost) ||
           cg_reading_fail(reading, CG_COST_OVERFLOW);
}

static inline bool cg_reading_add(cg_reading *reading, cg_column *column, cg_id at, cg_cost cost)
{
    return cg_column_add(column, at, cost) || cg_reading_fail(reading, CG_COST_OVERFLOW);
}

/* Adds to the first `count` cells of a summary table's row. Fails with a message if a sum does not
 * fit. */
static inline bool cg_reading_add_row(cg_reading *reading, const cg_summary_layout *layout,
                                      cg_span key, const cg_cost *values, size_t count)
{
    cg_summary *summary = cg_profile_summary(reading->profile, layout);
    cg_id row = cg_summary_row(summary, key);
    for (size_t column = 0; column < count; column++) {
        if (!cg_summary_add(summary, row, column, values[column]))
            return cg_reading_fail(reading, CG_COST_OVERFLOW);
    }
    return true;
}

/* Sets the master's attribute of that name. */
static inline void cg_reading_describe(cg_reading *reading, cg_id master, const char *key,
                                       cg_span value)
{
    cg_id attribute = cg_profile_attribute(reading->profile, key);
    cg_profile_set_master_attribute(reading->profile, attribute, master, value);
}

/* The cost that a number stands for in this metric. The first fraction makes the whole metric
 * fractional, and a negative number counts as 0, with a warning. */
bool cg_reading_cost(cg_reading *reading, cg_id metric, cg_decimal number, cg_cost *cost);

/* Runs a converter such as `perf script`, and calls `read` with its output as the input. */
bool cg_reading_through_job(cg_reading *reading, const cg_job *job, bool (*read)(cg_reading *));

/* Appends a path in a form that no program takes for an option. */
void cg_path_add_as_operand(cg_buffer *out, const char *path);

#endif
