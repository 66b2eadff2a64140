/* formats/samples.h: turns a reader's samples into the profile's tree of calling contexts.
 *
 * A reader states each sample's thread and process, time, stack and values:
 *
 *     cg_samples_task(&samples, (cg_task){thread, process});    if the format records them
 *     cg_samples_time(&samples, ns);                            if the format records it
 *     cg_samples_start(&samples, 0);
 *     for (each frame, from the outermost)
 *         cg_samples_enter(&samples, frame);
 *     cg_samples_charge(&samples, metric, cost);                once for each value
 *
 * If the file has a table of stacks that its samples refer to, see cg_stack_table instead.
 *
 * This module limits the depth of stacks and applies -time. It keeps costs apart by source line,
 * thread or label only if the command needs that. */
#ifndef CG_SAMPLES_H
#define CG_SAMPLES_H

#include "formats/names/thread.h"
#include "formats/reader.h"

/* How much of a function a frame stands for. This decides whether two consecutive frames of one
 * function are a recursive call, or are merged into one frame. */
typedef enum {
    CG_FRAME_WHOLE, /* a whole function; never merged */
    CG_FRAME_PIECE, /* a part that the compiler split off; merged into the function that calls it */
    CG_FRAME_UNKNOWN /* code without a symbol; merged with any caller of the same name */
} cg_frame_extent;

/* Making a frame involves looking up its function, so readers make one for each distinct frame of
 * the file and reuse it. */
typedef struct {
    cg_id master;
    cg_id line;     /* from cg_reading_line; 0 for none */
    uint8_t kind;   /* a cg_edge_kind */
    uint8_t extent; /* a cg_frame_extent */
} cg_frame;

/* Returns the value for a frame's `line`, given the source line that was running. It is 0 if the
 * command does not need lines. Pass an empty file if the line is in the function's own file. */
cg_id cg_reading_line(cg_reading *reading, cg_span file, uint32_t line);

typedef struct {
    cg_frame frame;
    cg_id copy; /* CG_NONE if the next frame is merged with this one */
} cg_sample_step;

/* A file's table of stacks, in which each row adds frames to the stack of its parent row. Rows are
 * numbered from 0, and a negative row is the empty stack. Both functions return false, with a
 * message, if the row is damaged. */
typedef struct {
    void *context;
    /* It must fail rather than lead round a cycle for ever. */
    bool (*find_parent)(void *context, int64_t row, int64_t *parent);
    /* Adds the row's frames below *copy with cg_samples_place, and sets *copy to the innermost. It
     * must fail for a row that is not in the table. */
    bool (*place_row)(void *context, int64_t row, cg_id *copy);
} cg_stack_table;

typedef struct {
    cg_id copy;
    uint32_t generation; /* the copy is valid while this equals that of the cg_samples */
} cg_placed_row;

enum { CG_MAX_LABEL_KEYS = 32 };

/* Start from {.reading = ...}; release with cg_samples_free. */
typedef struct {
    cg_reading *reading;
    uint64_t byte; /* for binary input, the offset that error messages give; otherwise 0 */

    cg_sample_step *path; /* the current stack; frames of earlier stacks remain beyond `depth` */
    size_t depth, room;
    size_t placed; /* how many steps of the path have a valid `copy` */

    cg_stack_table table;
    CG_ARRAY(cg_placed_row) rows;
    CG_ARRAY(int64_t) pending_rows; /* those that wait for their parent to be placed */
    uint32_t generation;            /* advances when the table or the labels change */

    cg_task task; /* as last stated, if the command needs threads; the profile owns the texts */
    struct {
        cg_id attribute, value;
    } labels[CG_MAX_LABEL_KEYS]; /* sorted by key */
    size_t label_count;
    bool labels_changed;     /* since `label_words` was made */
    const char *label_words; /* the labels as "key=value, key=value", or NULL */
    cg_buffer public_label;  /* working space for cg_samples_label */

    bool has_period;     /* a time was stated */
    cg_period period;    /* the last one */
    bool is_out_of_time; /* the current sample lies outside the span that -time selects */
} cg_samples;

void cg_samples_free(cg_samples *samples);

/* Starts a stack that shares its outermost `kept_frames` with the previous one. The thread, labels
 * and time are unchanged. */
static inline void cg_samples_start(cg_samples *samples, size_t kept_frames)
{
    samples->depth = kept_frames;
}

/* The slow path of cg_samples_enter: makes room for one more frame, within the limit. */
bool cg_samples_grow(cg_samples *samples);

/* Adds the next inner frame. Returns false, with a message, if the stack is too deep. */
static inline bool cg_samples_enter(cg_samples *samples, cg_frame frame)
{
    size_t at = samples->depth;
    if (at == samples->room && !cg_samples_grow(samples))
        return false;
    cg_sample_step *step = &samples->path[at];
    samples->depth = at + 1;
    if (at < samples->placed && step->frame.master == frame.master &&
        step->frame.line == frame.line && step->frame.kind == frame.kind &&
        step->frame.extent == frame.extent)
        return true;
    samples->placed = CG_MIN(samples->placed, at);
    step->frame = frame;
    return true;
}

/* Sets the thread and process of the following samples, which become the labels `thread` and
 * `process`. The texts are copied. It does nothing if the command does not need threads, and is
 * cheap if they have not changed. */
void cg_samples_task(cg_samples *samples, cg_task task);

/* Removes all labels, including the thread and process. */
void cg_samples_clear_labels(cg_samples *samples);

/* Sets another label of the following samples, replacing any value that the key had. An empty key
 * or value is ignored. Call it only if options->want_labels is set. */
void cg_samples_label(cg_samples *samples, cg_span key, cg_span value);

/* Sets the time of the following samples, in nanoseconds from the start of the recording. Samples
 * outside the span that -time selects are added to the total but to no function. */
void cg_samples_time(cg_samples *samples, uint64_t ns);

/* Like cg_samples_time, for costs that accrued evenly from start_ns until just before end_ns, such
 * as a wait or a run of equal samples. -time may then select a part of them. */
void cg_samples_period(cg_samples *samples, uint64_t start_ns, uint64_t end_ns);

/* Adds a cost of the current time to `times`, if the command needs those. */
static inline void cg_samples_record_time(const cg_samples *samples, cg_times *times, cg_id copy,
                                          cg_cost cost)
{
    const cg_read_options *options = samples->reading->options;
    if (!options->want_times || !samples->has_period || samples->is_out_of_time)
        return;
    times->selected = cg_read_options_period(options);
    cg_times_add(times, (cg_timed_cost){samples->period, cost, copy});
}

/* For a reader that keeps its own sums: records the time of a cost, and returns the part that -time
 * selects. The caller adds that to the copy, and the whole cost to the total. */
cg_cost cg_samples_select(cg_samples *samples, cg_times *times, cg_id copy, cg_cost cost);

/* Returns the copy of the innermost frame, or CG_NONE if the stack is empty or -time excludes the
 * sample. */
cg_id cg_samples_leaf(cg_samples *samples);

/* Adds a cost to the current stack, as far as -time selects it. Returns false, with a message, on
 * overflow. */
bool cg_samples_charge(cg_samples *samples, cg_id metric, cg_cost cost);

/* The same for a copy that the reader found itself, or CG_NONE. */
bool cg_samples_charge_copy(cg_samples *samples, cg_id metric, cg_id copy, cg_cost cost);

/* For a file that is already a tree: returns the copy of `frame` below `caller`, under the current
 * labels. The caller of an outermost frame is CG_NONE. Returns CG_NONE, with a message, if the
 * stack is too deep. */
cg_id cg_samples_place(cg_samples *samples, cg_id caller, cg_frame frame);

/* Makes this the table that cg_samples_find_row reads, and forgets the rows of any earlier one. */
void cg_samples_use_table(cg_samples *samples, cg_stack_table table);

/* Sets *copy to the innermost frame of a row's stack under the current labels, or to CG_NONE if the
 * stack is empty. It climbs to the nearest ancestor that is already placed and places the rows
 * below that, so rows that no sample uses never enter the profile. */
bool cg_samples_find_row(cg_samples *samples, int64_t row, cg_id *copy);

/* For a reader that must collect a stack before it can enter it. Returns false, with a message, if
 * `depth` frames are too many. */
bool cg_samples_allow_depth(cg_samples *samples, size_t depth);

#endif
