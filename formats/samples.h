/* formats/samples.h: the one way from a reader's samples to the tree of calling contexts.
 *
 *     cg_samples_start(&samples, 0);
 *     for (each frame, from the outermost)
 *         cg_samples_enter(&samples, frame);
 *     cg_samples_charge(&samples, metric, cost);
 *
 * It reuses what a stack shares with the one before, enforces the limit on depth, and keeps costs
 * apart by line and label, and within a span of time, as far as the command asks. */
#ifndef CG_SAMPLES_H
#define CG_SAMPLES_H

#include "formats/reader.h"

typedef enum {
    CG_FRAME_WHOLE,  /* a function */
    CG_FRAME_PIECE,  /* a part of one, which the function itself calls without recursing */
    CG_FRAME_UNKNOWN /* any nameless code of one object: two in a row are no recursion either */
} cg_frame_extent;

/* Make one for each spelling, not for each sample. */
typedef struct {
    cg_id master;
    cg_id line;     /* from cg_reading_line; 0 for none */
    uint8_t kind;   /* a cg_edge_kind */
    uint8_t extent; /* a cg_frame_extent */
} cg_frame;

/* For a frame's `line`: the one that was running, or 0 if the command has no use for lines. The
 * file is empty for the function's own. */
cg_id cg_reading_line(cg_reading *reading, cg_span file, uint32_t line);

typedef struct {
    cg_frame frame;
    cg_id copy; /* CG_NONE if the next frame continues this one */
} cg_sample_step;

enum { CG_MAX_LABEL_KEYS = 32 };

/* Start from {.reading = ...}; release with cg_samples_free. */
typedef struct {
    cg_reading *reading;
    uint64_t byte; /* in binary input, the place to blame for a failure; else 0 */

    cg_sample_step *path; /* this stack, and beyond it what is left of earlier ones */
    size_t depth, room;
    size_t placed; /* the steps before this have their copies */

    struct {
        cg_id attribute, value;
    } labels[CG_MAX_LABEL_KEYS]; /* by key */
    size_t label_count;
    bool labels_changed;
    const char *label_words; /* of the labels that the path was placed under, or NULL */

    bool is_out_of_time;
} cg_samples;

void cg_samples_free(cg_samples *samples);

/* Starts a stack with so many outer frames of the last one. Labels and time stay. */
static inline void cg_samples_start(cg_samples *samples, size_t kept_frames)
{
    samples->depth = kept_frames;
}

/* The slow path of cg_samples_enter: makes room for one more frame, within the limit. */
bool cg_samples_grow(cg_samples *samples);

/* Adds the next inner frame. False, with a message, past the greatest depth. */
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

/* The labels of the samples from now on. A later value of a key replaces an earlier one, and an
 * empty one is none. Readers call these only if options->want_labels, or for `thread` and `process`
 * want_threads. */
void cg_samples_clear_labels(cg_samples *samples);
void cg_samples_label(cg_samples *samples, cg_span key, cg_span value);

/* When the samples from now on were taken, in nanoseconds from the start of the recording. Those
 * outside the span that was asked for count for the total alone. */
void cg_samples_time(cg_samples *samples, uint64_t ns);

/* The copy of the innermost frame; CG_NONE if there is none, or the sample is out of time. */
cg_id cg_samples_leaf(cg_samples *samples);

/* Adds a cost of the current stack. False, with a message, if a sum does not fit. */
bool cg_samples_charge(cg_samples *samples, cg_id metric, cg_cost cost);

/* For a file that is a tree already: the copy of a frame below `caller`, which is CG_NONE for
 * the outermost, under the current labels. CG_NONE, with a message, past the greatest depth. */
cg_id cg_samples_place(cg_samples *samples, cg_id caller, cg_frame frame);

/* Most frames of a large tree are each the first callee of the one placed before, and need no
 * search. A chain places such frames, which must be whole, while it has room. Until it is ended,
 * nothing else may place any. */
typedef struct {
    cg_copy *next;
    size_t room;
    cg_id id, caller; /* of the next */
    unsigned depth;   /* of the caller */
} cg_chain;

/* `is_new` promises that the caller has no callee like the first frame yet. The chain has no room
 * where cg_samples_place is needed. */
cg_chain cg_samples_start_chain(cg_samples *samples, cg_id caller, bool is_new);

static inline cg_id cg_chain_place(cg_chain *chain, cg_frame frame)
{
    *chain->next++ = (cg_copy){frame.master,    chain->caller,
                               frame.line - 1,  ++chain->depth & CG_DEPTH_MASK,
                               frame.kind & 3U, 0};
    return chain->caller = chain->id++;
}

static inline void cg_samples_end_chain(cg_samples *samples, const cg_chain *chain)
{
    samples->reading->profile->copies.count = chain->id;
}

/* For a reader that must gather a stack before it can enter it. False, with a message, if one of so
 * many frames is too deep. */
bool cg_samples_allow_depth(cg_samples *samples, size_t depth);

#endif
