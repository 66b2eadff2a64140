/* Reads folded stacks, which have one stack on each line: "outer;inner 12".
 *
 * A line usually starts as the previous one did, so only the rest of it is parsed. There, a frame
 * is usually followed by the same frame as last time, which one comparison confirms.
 */
#include "formats/folded/read.h"

#include "formats/folded/command.h"
#include "formats/folded/comments.h"
#include "formats/folded/dialect.h"
#include "formats/folded/line.h"
#include "formats/names/allocator.h"

/* One distinct text of a frame. */
typedef struct {
    cg_frame frame;
    cg_id last_callee;  /* a spelling, or CG_NONE */
    bool is_marker;     /* it is not a function, and its cost belongs to its caller */
    bool may_name_task; /* as the outermost frame, it may name a thread or a process */
    uint32_t line; /* for Austin 2's "L12", the line of the Python frame before it; otherwise 0 */
} spelling;

/* A frame of the previous stack. */
typedef struct {
    size_t end; /* where it ends in the text of the stack */
    cg_id spelling;
} step;

/* A line that ends in two numbers. The first is either a weight, as in a differential profile, or
 * the end of the innermost frame's name. It is a weight only if every line of the file has two. */
typedef struct {
    cg_id caller;       /* a copy, or CG_NONE */
    cg_id leaf;         /* in `deferred_leaves`; its text includes the first number */
    bool has_only_task; /* the line names a thread but no function, and `leaf` is all of it */
    cg_task task;
    cg_decimal weight;
    uint64_t line;
} deferred_line;

typedef struct {
    cg_reading *reading;
    cg_id (*master_of)(cg_reading *reading, cg_span frame); /* NULL for the usual dialects */
    cg_frame_namer namer;
    cg_folded_comments comments;
    cg_samples samples;
    cg_pool texts;
    CG_ARRAY(spelling) spellings; /* by id in `texts` */
    cg_buffer previous;
    CG_ARRAY(step) steps;
    uint64_t stack_lines;
    bool may_be_differential;
    CG_ARRAY(deferred_line) deferred;
    cg_pool deferred_leaves;
    cg_buffer joined; /* a stack that was written on several lines */
} folded_reader;

enum { WEIGHTS }; /* the first metric */

/* ---- Frames */

static spelling new_spelling(folded_reader *reader, cg_span text)
{
    const cg_read_options *options = reader->reading->options;
    spelling made = {.last_callee = CG_NONE};
    if (reader->master_of) {
        made.frame.master = reader->master_of(reader->reading, text);
        return made;
    }
    made.frame = cg_folded_frame(&reader->namer, text);
    made.may_name_task = cg_frame_may_name_task(text);
    made.is_marker = !options->raw_names && cg_frame_is_marker(text);
    uint32_t line;
    if (!options->raw_names && cg_frame_take_number(&text, "L", &line) && !text.length)
        made.line = line;
    return made;
}

/* Returns CG_NONE if `master_of` rejects the frame. */
static cg_id spelling_of(folded_reader *reader, cg_span text)
{
    cg_id id = cg_pool_add(&reader->texts, text);
    if (id == reader->spellings.count)
        CG_PUSH(reader->spellings, new_spelling(reader, text));
    return reader->spellings.items[id].frame.master == CG_NONE ? CG_NONE : id;
}

/* The spelling of the first frame of `rest`, which `caller` calls. */
static cg_id next_spelling(folded_reader *reader, cg_id caller, cg_span rest)
{
    cg_id guess = caller == CG_NONE ? CG_NONE : reader->spellings.items[caller].last_callee;
    if (guess != CG_NONE) {
        cg_span text = reader->texts.strings.items[guess];
        if (text.length < rest.length && rest.data[text.length] == ';' &&
            memcmp(text.data, rest.data, text.length) == 0)
            return guess;
    }
    /* Only a new frame needs the slower scan, which allows for semicolons within a name. */
    const char *end = memchr(rest.data, ';', rest.length);
    cg_id id = cg_pool_find(&reader->texts, end ? cg_span_between(rest.data, end) : rest);
    if (id == CG_NONE)
        id = spelling_of(reader, (cg_span){rest.data, cg_folded_frame_length(rest)});
    if (caller != CG_NONE)
        reader->spellings.items[caller].last_callee = id;
    return id;
}

/* Returns the frame for a marker or an Austin line number. These are merged into their caller,
 * except that "L12" is an ordinary function unless its caller is Python code. */
static cg_frame frame_below(folded_reader *reader, const spelling *own, cg_frame caller)
{
    cg_master *master = &reader->reading->profile->masters.items[caller.master];
    if (!own->is_marker && !cg_span_ends(cg_span_of(master->file), ".py") &&
        !cg_span_starts(cg_span_of(master->file), "<"))
        return own->frame;
    if (own->line) {
        master->line = master->line ? CG_MIN(master->line, own->line) : own->line;
        caller.line = cg_reading_line(reader->reading, (cg_span){0}, own->line);
    }
    caller.extent = CG_FRAME_UNKNOWN;
    return caller;
}

static inline bool enter(folded_reader *reader, const spelling *own)
{
    cg_samples *samples = &reader->samples;
    if ((own->is_marker || own->line) && samples->depth)
        return cg_samples_enter(samples,
                                frame_below(reader, own, samples->path[samples->depth - 1].frame));
    return cg_samples_enter(samples, own->frame);
}

/* Makes this text stand for `master` from now on, as a comment in the file has declared. */
static void define_frame(folded_reader *reader, cg_span text, cg_id master)
{
    cg_id id = cg_pool_add(&reader->texts, text);
    spelling defined = {{.master = master}, CG_NONE, .may_name_task = cg_frame_may_name_task(text)};
    if (id == reader->spellings.count)
        CG_PUSH(reader->spellings, defined);
    reader->spellings.items[id] = defined;
    cg_buffer_truncate(&reader->previous, 0);
}

/* ---- Stacks */

/* Removes the outermost frame of a stack, and returns it. */
static cg_span take_frame(cg_span *stack)
{
    cg_span frame = {stack->data, cg_folded_frame_length(*stack)};
    *stack = cg_span_from(*stack, CG_MIN(frame.length + 1, stack->length));
    return frame;
}

/* A quick test that settles most lines of a file without threads. */
static bool starts_with_previous_function(const folded_reader *reader, cg_span stack)
{
    if (!reader->steps.count)
        return false;
    step first = reader->steps.items[0];
    return !reader->spellings.items[first.spelling].may_name_task && first.end < stack.length &&
           stack.data[first.end] == ';' &&
           memcmp(stack.data, reader->texts.strings.items[first.spelling].data, first.end) == 0;
}

/* Returns the stack without the outer frames that name a thread or process, and sets *task from
 * those. */
static cg_span without_task(const folded_reader *reader, cg_span stack, cg_task *task)
{
    *task = (cg_task){0};
    if (!stack.length || reader->master_of || starts_with_previous_function(reader, stack))
        return stack;
    cg_span rest = stack, outer = take_frame(&rest);
    bool is_austin = rest.length && cg_frames_name_austin_task(outer, take_frame(&rest));
    for (rest = stack; rest.length && cg_task_take_frame(task, take_frame(&rest), is_austin);)
        stack = rest;
    return stack;
}

/* Makes the thread and process of a stack the labels of its sample, and returns the frames to
 * enter. A thread that has no frames gets an unknown one, which carries its labels. */
static cg_span label_stack(folded_reader *reader, cg_span stack)
{
    cg_task task;
    cg_span frames = without_task(reader, stack, &task);
    cg_samples_task(&reader->samples, task);
    if (reader->reading->options->raw_names)
        return stack;
    return stack.length && !frames.length ? cg_span_of(CG_UNKNOWN_SYMBOL) : frames;
}

static size_t common_length(cg_span a, cg_span b)
{
    size_t most = CG_MIN(a.length, b.length), length = 0;
    for (size_t stride = 512; stride; stride /= 8) {
        while (most - length >= stride && memcmp(a.data + length, b.data + length, stride) == 0)
            length += stride;
    }
    return length;
}

static bool enter_frames(folded_reader *reader, cg_span stack)
{
    size_t shared = common_length(stack, cg_buffer_span(&reader->previous));
    while (reader->steps.count && reader->steps.items[reader->steps.count - 1].end >= shared)
        reader->steps.count--;

    const step *last = reader->steps.count ? &reader->steps.items[reader->steps.count - 1] : NULL;
    cg_id id = last ? last->spelling : CG_NONE;
    cg_samples_start(&reader->samples, reader->steps.count);
    for (size_t at = last ? last->end + 1 : 0; at < stack.length; at++) {
        if ((id = next_spelling(reader, id, cg_span_from(stack, at))) == CG_NONE ||
            !enter(reader, &reader->spellings.items[id]))
            return false;
        at += reader->texts.strings.items[id].length;
        CG_PUSH(reader->steps, (step){at, id});
    }
    cg_buffer_truncate(&reader->previous, shared);
    cg_buffer_add(&reader->previous, cg_span_from(stack, shared));
    return true;
}

static bool enter_stack(folded_reader *reader, cg_span stack)
{
    return enter_frames(reader, label_stack(reader, stack));
}

static bool charge(folded_reader *reader, cg_id metric, cg_id copy, cg_decimal weight)
{
    cg_cost cost;
    return cg_reading_cost(reader->reading, metric, weight, &cost) &&
           cg_reading_charge(reader->reading, metric, copy, cost);
}

/* The last two metrics are what was allocated and what was freed. */
static bool charge_memory(folded_reader *reader, cg_id copy, cg_decimal change)
{
    cg_id freed = (cg_id)reader->reading->profile->metrics.count - 1;
    cg_id metric = change.negative ? freed : freed - 1;
    change.negative = false;
    return charge(reader, metric, copy, change);
}

/* ---- Lines that end in two numbers */

/* `shorter` is the stack without the first number. */
static bool defer_line(folded_reader *reader, cg_span stack, cg_span shorter, cg_decimal weight)
{
    deferred_line line = {.weight = weight, .line = reader->reading->input->line};
    line.has_only_task = shorter.length && !without_task(reader, shorter, &line.task).length;
    size_t leaf_start = 0;
    if (!line.has_only_task) {
        stack = label_stack(reader, stack);
        for (cg_span rest = stack; rest.length;)
            leaf_start = (size_t)(take_frame(&rest).data - stack.data);
    }
    line.leaf = cg_pool_add(&reader->deferred_leaves, cg_span_from(stack, leaf_start));
    if (!enter_frames(reader, (cg_span){stack.data, leaf_start}))
        return false;
    line.caller = cg_samples_leaf(&reader->samples);
    line.task = reader->samples.task;
    CG_PUSH(reader->deferred, line);
    return true;
}

/* `before` is the metric for the first number, or CG_NONE if that number is part of the frame's
 * name. */
static bool add_deferred_line(folded_reader *reader, deferred_line line, cg_id before)
{
    cg_span leaf = reader->deferred_leaves.strings.items[line.leaf];
    cg_decimal first = {0};
    if (before != CG_NONE)
        cg_folded_split_weight(leaf, &leaf, &first);
    cg_id copy = line.caller;
    if (line.has_only_task) {
        if (!enter_stack(reader, leaf))
            return false;
        copy = cg_samples_leaf(&reader->samples);
    } else if (leaf.length) {
        cg_id id = spelling_of(reader, leaf);
        if (id == CG_NONE)
            return false;
        const spelling *own = &reader->spellings.items[id];
        cg_samples_task(&reader->samples, line.task);
        if ((!own->is_marker || copy == CG_NONE) &&
            (copy = cg_samples_place(&reader->samples, copy, own->frame)) == CG_NONE)
            return false;
    }
    return charge(reader, WEIGHTS, copy, line.weight) &&
           (before == CG_NONE || charge(reader, before, copy, first));
}

static bool add_deferred_lines(folded_reader *reader, cg_id before)
{
    cg_input *input = reader->reading->input;
    uint64_t current_line = input->line;
    reader->may_be_differential = false;
    for (size_t i = 0; i < reader->deferred.count; i++) {
        input->line = reader->deferred.items[i].line;
        if (!add_deferred_line(reader, reader->deferred.items[i], before))
            return false;
    }
    input->line = current_line;
    reader->deferred.count = 0;
    return true;
}

static bool finish_differential(folded_reader *reader)
{
    cg_reading *reading = reader->reading;
    if (!reader->deferred.count)
        return true;
    if (reader->comments.is_described)
        return add_deferred_lines(reader, CG_NONE);
    cg_note(reading->notes,
            "%s has two weights on every line: the metric 'samples' is the second, 'before' the "
            "first",
            reading->input->name);
    cg_id before = cg_profile_metric(reading->profile, cg_span_of("before"), cg_span_of("count"));
    reading->profile->metrics.items[before].samples = before;
    return add_deferred_lines(reader, before);
}

/* ---- Lines */

static bool read_stack(folded_reader *reader, cg_span line, cg_span stack, cg_decimal weight)
{
    reader->stack_lines++;
    if (reader->may_be_differential) {
        cg_span untrimmed = cg_span_between(line.data, cg_span_end(stack)), shorter;
        cg_decimal first;
        if (!reader->comments.is_described && cg_folded_split_weight(untrimmed, &shorter, &first))
            return defer_line(reader, shorter.length ? stack : untrimmed, shorter, weight);
        if (!add_deferred_lines(reader, CG_NONE))
            return false;
    }
    if (!enter_stack(reader, stack))
        return false;
    cg_id leaf = cg_samples_leaf(&reader->samples);
    return reader->comments.weight == CG_WEIGHT_MEMORY ? charge_memory(reader, leaf, weight)
                                                       : charge(reader, WEIGHTS, leaf, weight);
}

typedef struct {
    cg_decimal time, memory;
    bool is_idle;
} full_weight;

/* austin --full: "120,0,-4096". */
static bool parse_full_weight(cg_span text, full_weight *weight)
{
    cg_span time, idle, memory;
    if (!cg_span_cut(text, ",", &time, &text) || !cg_span_cut(text, ",", &idle, &memory))
        return false;
    weight->is_idle = !cg_span_is(idle, "0");
    return cg_decimal_parse(time, &weight->time) && cg_decimal_parse(memory, &weight->memory);
}

static bool read_full_stack(folded_reader *reader, cg_span stack, full_weight weight)
{
    reader->stack_lines++;
    if (!enter_stack(reader, stack))
        return false;
    cg_id leaf = cg_samples_leaf(&reader->samples);
    return charge(reader, CG_FOLDED_WALL, leaf, weight.time) &&
           (weight.is_idle || charge(reader, CG_FOLDED_CPU, leaf, weight.time)) &&
           charge_memory(reader, leaf, weight.memory);
}

/* Reads a line that does not end in a single weight. */
static bool read_other(folded_reader *reader, cg_span line)
{
    cg_reading *reading = reader->reading;
    cg_span stack = line, last = {0};
    bool has_words = cg_span_cut_last(line, " ", &stack, &last), has_call = cg_span_has(line, ';');
    full_weight full;
    if (reader->comments.weight == CG_WEIGHT_FULL && parse_full_weight(last, &full))
        return read_full_stack(reader, stack, full);
    cg_span rest = last;
    if (cg_span_take_digits(&rest).length && !rest.length)
        return cg_reading_expected(reading, "a weight below 2^64", last);
    if (reading->input->unterminated && reader->stack_lines && (has_call || !has_words))
        cg_reading_warn_cut(reading, reading->input->line,
                            "the last stack is cut off, and is left out");
    else
        cg_reading_skip_stray(reading, line);
    return true;
}

static bool read_comment(folded_reader *reader, cg_span line)
{
    cg_span frame;
    cg_id master = CG_NONE;
    if (!reader->master_of && !cg_folded_read_comment(&reader->comments, line, &frame, &master))
        return false;
    if (master != CG_NONE)
        define_frame(reader, frame, master);
    return true;
}

static bool read_line(folded_reader *reader, cg_span line)
{
    cg_span stack;
    cg_decimal weight;
    switch (cg_folded_classify(&line, &stack, &weight)) {
    case CG_FOLDED_STACK:
        return read_stack(reader, line, stack, weight);
    case CG_FOLDED_COMMENT:
        return read_comment(reader, line);
    case CG_FOLDED_OTHER:
        return read_other(reader, line);
    case CG_FOLDED_MESSAGE:
        if (cg_folded_split_weight(line, &stack, &weight) &&
            cg_pool_find(&reader->texts, stack) != CG_NONE)
            return read_stack(reader, line, stack, weight); /* a frame of that name is known */
        cg_reading_skip_stray(reader->reading, line);
        return true;
    default:
        return true;
    }
}

static bool read_lines(folded_reader *reader)
{
    cg_reading *reading = reader->reading;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (!read_line(reader, cg_folded_complete_command(reading->input, line, &reader->joined)))
            return false;
    }
    if (!cg_reading_report_strays(reading, reader->stack_lines, "a stack, a space and a weight") ||
        !finish_differential(reader))
        return false;
    cg_folded_comments_finish(&reader->comments);
    return true;
}

bool cg_folded_read_as(cg_reading *reading, const char *metric,
                       cg_id (*master_of)(cg_reading *reading, cg_span frame))
{
    folded_reader reader = {.reading = reading,
                            .master_of = master_of,
                            .namer.reading = reading,
                            .comments.reading = reading,
                            .samples.reading = reading,
                            .may_be_differential = !master_of};
    cg_profile_metric(reading->profile, cg_span_of(metric), cg_span_of("count"));
    if (!master_of)
        reading->profile->metrics.items[WEIGHTS].samples = WEIGHTS;
    bool ok = read_lines(&reader);
    if (ok && !reader.comments.is_described && cg_stacks_end_in_jemalloc(reading->profile))
        cg_fold_allocator_frames(reading);
    cg_frame_namer_free(&reader.namer);
    cg_folded_comments_free(&reader.comments);
    cg_samples_free(&reader.samples);
    cg_pool_free(&reader.texts);
    cg_pool_free(&reader.deferred_leaves);
    cg_buffer_free(&reader.previous);
    cg_buffer_free(&reader.joined);
    free(reader.spellings.items);
    free(reader.steps.items);
    free(reader.deferred.items);
    return ok;
}

static bool read_folded(cg_reading *reading)
{
    if (!cg_folded_read_as(reading, "samples", NULL))
        return false;
    for (cg_id id = 0; id < reading->profile->metrics.count; id++) {
        cg_metric *metric = &reading->profile->metrics.items[id];
        if (metric->fractional && metric->samples == id) {
            metric->samples = CG_NONE;
            metric->noise = CG_NOISE_MEASURED;
        }
    }
    return true;
}

static bool sniff(cg_span head)
{
    return cg_folded_command_length(head) || cg_folded_sniff(head);
}

const cg_format cg_folded_format = {
    .name = "folded",
    .description = "folded stacks: py-spy, async-profiler, FlameGraph",
    .family = CG_FAMILY_STACKS,
    .traits = {.has_bare_weights = true},
    .sniff = sniff,
    .read = read_folded,
};
