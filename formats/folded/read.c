/* Folded stacks: "outer;inner 12", one stack a line.
 *
 * A line mostly starts as the one before did, so only the rest of it is looked at. There, a frame
 * is mostly followed by the same one as last time, which one comparison confirms. */
#include "formats/folded/read.h"

#include "formats/folded/dialect.h"

typedef struct {
    cg_frame frame;
    cg_id last_callee; /* a spelling, or CG_NONE */
} spelling;

/* A frame of the previous stack. */
typedef struct {
    size_t end; /* in its text */
    cg_id spelling;
} step;

/* A line that ends in two numbers. Whether the first is a weight or the end of the innermost frame
 * is known only at the first line that has just one, or at the end of the file. */
typedef struct {
    cg_id caller; /* a copy, or CG_NONE */
    cg_id leaf;   /* in `doubtful_leaves`, with the first number */
    cg_decimal weight;
    uint64_t line;
} doubtful_line;

typedef struct {
    cg_reading *reading;
    cg_id (*master_of)(cg_reading *reading, cg_span frame); /* NULL for the usual dialects */
    cg_frame_namer namer;
    cg_samples samples;
    cg_id metric;
    cg_pool texts;
    CG_ARRAY(spelling) spellings; /* by id in `texts` */
    cg_buffer previous;
    CG_ARRAY(step) steps;
    bool may_be_differential;
    CG_ARRAY(doubtful_line) doubtful;
    cg_pool doubtful_leaves;
} folded_reader;

/* Leaves `stack` without its blanks at either end. */
static bool split_weight(cg_span line, cg_span *stack, cg_decimal *weight)
{
    size_t start = line.length;
    while (start && !cg_is_space(line.data[start - 1]))
        start--;
    if (!start || !cg_decimal_parse(cg_span_from(line, start), weight))
        return false;
    *stack = cg_span_trim((cg_span){line.data, start});
    return true;
}

/* Removes final blanks; false for a comment or a line of nothing else. */
static bool has_content(cg_span *line)
{
    while (line->length && cg_is_space(line->data[line->length - 1]))
        line->length--;
    return line->length && line->data[0] != '#';
}

static bool sniff(cg_span head)
{
    bool is_cut = head.length >= CG_INPUT_HEAD_BYTES;
    size_t stacks = 0, others = 0;
    cg_span rest = head;
    if (cg_span_find(cg_span_take_line(&rest), " profile: total ")) /* Go's text form */
        return false;
    while (head.length) {
        cg_span line = cg_span_take_line(&head), stack;
        cg_decimal weight;
        if (!has_content(&line))
            continue;
        if (is_cut && !head.length && !stacks && !others) /* one very deep stack */
            return cg_span_find(line, ";") && !memchr(line.data, '\0', line.length);
        if (!is_cut || head.length) {
            bool is_stack = split_weight(line, &stack, &weight);
            stacks += is_stack;
            others += !is_stack;
        }
    }
    return stacks && stacks >= others;
}

/* CG_NONE if the frame is refused. */
static cg_id spelling_of(folded_reader *reader, cg_span text)
{
    cg_id id = cg_pool_add(&reader->texts, text);
    if (id == reader->spellings.count) {
        cg_frame frame = reader->master_of
                             ? (cg_frame){.master = reader->master_of(reader->reading, text)}
                             : cg_folded_frame(&reader->namer, text);
        CG_PUSH(reader->spellings, (spelling){frame, CG_NONE});
    }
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
    const char *end = memchr(rest.data, ';', rest.length);
    cg_id id = spelling_of(reader, end ? cg_span_between(rest.data, end) : rest);
    if (caller != CG_NONE)
        reader->spellings.items[caller].last_callee = id;
    return id;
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

/* Enters all the frames of a stack. */
static bool walk(folded_reader *reader, cg_span stack)
{
    size_t shared = common_length(stack, cg_buffer_span(&reader->previous));
    cg_buffer_truncate(&reader->previous, shared);
    cg_buffer_add(&reader->previous, cg_span_from(stack, shared));
    while (reader->steps.count && reader->steps.items[reader->steps.count - 1].end >= shared)
        reader->steps.count--;

    const step *last = reader->steps.count ? &reader->steps.items[reader->steps.count - 1] : NULL;
    cg_id id = last ? last->spelling : CG_NONE;
    cg_samples_start(&reader->samples, reader->steps.count);
    for (size_t at = last ? last->end + 1 : 0; at < stack.length; at++) {
        if ((id = next_spelling(reader, id, cg_span_from(stack, at))) == CG_NONE ||
            !cg_samples_enter(&reader->samples, reader->spellings.items[id].frame))
            return false;
        at += reader->texts.strings.items[id].length;
        CG_PUSH(reader->steps, (step){at, id});
    }
    return true;
}

static bool charge(folded_reader *reader, cg_id metric, cg_id copy, cg_decimal weight)
{
    cg_cost cost;
    return cg_reading_cost(reader->reading, metric, weight, &cost) &&
           cg_reading_charge(reader->reading, metric, copy, cost);
}

static bool defer_line(folded_reader *reader, cg_span stack, cg_decimal weight)
{
    const char *semicolon = cg_span_find_last(stack, ";");
    size_t leaf_start = semicolon ? (size_t)(semicolon - stack.data) + 1 : 0;
    doubtful_line line = {
        .leaf = cg_pool_add(&reader->doubtful_leaves, cg_span_from(stack, leaf_start)),
        .weight = weight,
        .line = reader->reading->input->line};
    if (!walk(reader, (cg_span){stack.data, leaf_start}))
        return false;
    line.caller = cg_samples_leaf(&reader->samples);
    CG_PUSH(reader->doubtful, line);
    return true;
}

/* `before` is the metric of the first numbers, or CG_NONE if they belong to the frames. */
static bool settle_line(folded_reader *reader, doubtful_line line, cg_id before)
{
    cg_span leaf = reader->doubtful_leaves.strings.items[line.leaf];
    cg_decimal first = {0};
    if (before != CG_NONE)
        split_weight(leaf, &leaf, &first);
    cg_id copy = line.caller;
    if (leaf.length) {
        cg_id id = spelling_of(reader, leaf);
        if (id == CG_NONE ||
            (copy = cg_samples_place(&reader->samples, copy, reader->spellings.items[id].frame)) ==
                CG_NONE)
            return false;
    }
    return charge(reader, reader->metric, copy, line.weight) &&
           (before == CG_NONE || charge(reader, before, copy, first));
}

static bool settle_doubtful_lines(folded_reader *reader, cg_id before)
{
    cg_input *input = reader->reading->input;
    uint64_t current_line = input->line;
    reader->may_be_differential = false;
    for (size_t i = 0; i < reader->doubtful.count; i++) {
        input->line = reader->doubtful.items[i].line;
        if (!settle_line(reader, reader->doubtful.items[i], before))
            return false;
    }
    input->line = current_line;
    reader->doubtful.count = 0;
    return true;
}

static bool read_line(folded_reader *reader, cg_span line)
{
    cg_span stack, shorter;
    cg_decimal weight, first;
    if (!split_weight(line, &stack, &weight)) {
        cg_span end = cg_span_from(line, line.length - CG_MIN(line.length, 60));
        return cg_reading_fail(reader->reading,
                               "expected a stack, a space and a weight below 2^64, found '%s%.*s'",
                               end.length < line.length ? "..." : "", CG_SHOW(end));
    }
    if (reader->may_be_differential) {
        cg_span untrimmed = cg_span_between(line.data, cg_span_end(stack));
        if (split_weight(untrimmed, &shorter, &first))
            return defer_line(reader, shorter.length ? stack : untrimmed, weight);
        if (!settle_doubtful_lines(reader, CG_NONE))
            return false;
    }
    return walk(reader, stack) &&
           charge(reader, reader->metric, cg_samples_leaf(&reader->samples), weight);
}

static bool read_lines(folded_reader *reader)
{
    cg_reading *reading = reader->reading;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (has_content(&line) && !read_line(reader, line))
            return false;
    }
    if (!reader->doubtful.count)
        return true;
    cg_note(reading->notes,
            "%s has two weights on every line: the metric 'samples' is the second, 'before' the "
            "first",
            reading->input->name);
    return settle_doubtful_lines(
        reader, cg_profile_metric(reading->profile, cg_span_of("before"), cg_span_of("count")));
}

bool cg_folded_read_as(cg_reading *reading, const char *metric,
                       cg_id (*master_of)(cg_reading *reading, cg_span frame))
{
    folded_reader reader = {
        .reading = reading,
        .master_of = master_of,
        .namer.reading = reading,
        .samples.reading = reading,
        .metric = cg_profile_metric(reading->profile, cg_span_of(metric), cg_span_of("count")),
        .may_be_differential = !master_of};
    bool ok = read_lines(&reader);
    cg_frame_namer_free(&reader.namer);
    cg_samples_free(&reader.samples);
    cg_pool_free(&reader.texts);
    cg_pool_free(&reader.doubtful_leaves);
    cg_buffer_free(&reader.previous);
    free(reader.spellings.items);
    free(reader.steps.items);
    free(reader.doubtful.items);
    return ok;
}

static bool read_folded(cg_reading *reading)
{
    if (!cg_folded_read_as(reading, "samples", NULL))
        return false;
    for (cg_id id = 0; id < reading->profile->metrics.count; id++) {
        cg_metric *metric = &reading->profile->metrics.items[id];
        metric->samples = metric->fractional ? CG_NONE : id;
    }
    return true;
}

const cg_format cg_folded_format = {
    .name = "folded",
    .description = "folded stacks: py-spy, async-profiler, FlameGraph",
    .family = CG_FAMILY_STACKS,
    .sniff = sniff,
    .read = read_folded,
};
