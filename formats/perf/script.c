/* A sample is a header line, its frames from the innermost, and a blank line.
 *
 * Nearly all lines are frames seen before, and mostly after the same line as last time. So each
 * distinct frame line is parsed once, and remembers its successor, which one comparison confirms.
 */
#include "formats/perf/script.h"

#include "formats/perf/orphans.h"
#include "formats/perf/stack.h"
#include "formats/perf/tally.h"

enum {
    USUAL_MOST_FRAMES = 127,         /* kernel.perf_event_max_stack */
    MOST_REMEMBERED_BYTES = 16 << 20 /* addresses can differ without end */
};

typedef struct {
    cg_span text; /* with its line end */
    cg_perf_entry entry;
    cg_id next; /* the frame line that last followed this one, or CG_NONE */
} frame_line;

typedef struct {
    cg_id event;
    cg_cost period;
    bool has_own_frame; /* on the header line; it counts if no others follow */
    cg_perf_entry own_frame;
    bool needs_frames; /* nothing else shows that the line was a header */
} open_sample;

typedef struct {
    cg_reading *reading;
    cg_perf_stack stack;
    cg_samples samples;

    cg_pool line_texts;
    CG_ARRAY(frame_line) lines; /* by id in `line_texts` */
    size_t remembered_bytes;
    cg_id last_line;

    cg_perf_tally tally;

    bool in_sample;
    open_sample sample;
    /* What the file has shown so far, since -F may have dropped any of these. */
    bool seen_time, seen_event, seen_object, seen_bare_header, seen_deepest_stack;
} perf_reader;

static bool finish_sample(perf_reader *reader)
{
    if (!reader->in_sample)
        return true;
    cg_reading *reading = reader->reading;
    const open_sample *sample = &reader->sample;
    reader->in_sample = false;
    reader->last_line = CG_NONE;
    if (!reader->stack.entries.count && sample->has_own_frame)
        CG_PUSH(reader->stack.entries, sample->own_frame);
    if (!reader->stack.entries.count && sample->needs_frames)
        return cg_reading_fail(reading, "expected a frame, since the line before has neither a "
                                        "time stamp nor an event");
    reader->seen_deepest_stack |= reader->stack.entries.count == USUAL_MOST_FRAMES;
    return cg_perf_stack_finish(&reader->stack, &reader->samples) &&
           cg_perf_tally_charge(&reader->tally, sample->event, cg_samples_leaf(&reader->samples),
                                sample->period);
}

static bool start_sample(perf_reader *reader, const cg_perf_header *header)
{
    open_sample sample = {.period = 1};
    if (header->period.length && !cg_span_to_u64(header->period, &sample.period))
        return cg_reading_fail(reader->reading, "expected a period below 2^64, found '%.*s'",
                               CG_SHOW(header->period));
    if ((sample.event = cg_perf_tally_header(&reader->tally, header)) == CG_NONE)
        return false;
    cg_perf_frame frame;
    sample.has_own_frame = cg_perf_frame_parse_payload(header->payload, &frame);
    if (sample.has_own_frame) {
        sample.own_frame = cg_perf_stack_entry(&reader->stack, &frame);
        reader->seen_object |= frame.object.length > 0;
    }
    sample.needs_frames = !header->has_time && !header->event.length;
    reader->seen_time |= header->has_time;
    reader->seen_event |= header->event.length > 0;
    reader->seen_bare_header |= sample.needs_frames;
    reader->sample = sample;
    reader->in_sample = true;
    return true;
}

/* A last line without a line end may just be that, or what a full disk left of it. */
static bool drop_cut_line(perf_reader *reader)
{
    cg_reading_warn(reader->reading, reader->reading->input->line,
                    "the file ends in the middle of a sample; this last line is left out");
    return true;
}

static bool fail_on_line(perf_reader *reader, const char *expected, cg_span line)
{
    if (reader->reading->input->unterminated && reader->tally.events.count)
        return drop_cut_line(reader);
    return cg_reading_fail(reader->reading, "expected %s, found '%.*s'", expected,
                           CG_SHOW(cg_span_trim(line)));
}

static bool headers_are_marked(const perf_reader *reader)
{
    return reader->seen_time || reader->seen_event;
}

static void forget_lines(perf_reader *reader)
{
    cg_pool_free(&reader->line_texts);
    reader->lines.count = reader->remembered_bytes = 0;
    reader->last_line = CG_NONE;
}

/* `line` has its line end. */
static bool read_frame(perf_reader *reader, cg_span line)
{
    if (!reader->in_sample) {
        if (headers_are_marked(reader))
            return fail_on_line(reader, "a sample's header before its frames", line);
        if (!start_sample(reader, &(cg_perf_header){0}))
            return false;
    }
    if (!cg_samples_allow_depth(&reader->samples, reader->stack.entries.count + 1))
        return false;
    if (reader->remembered_bytes > MOST_REMEMBERED_BYTES)
        forget_lines(reader);
    cg_id id = cg_pool_add(&reader->line_texts, line);
    if (id == reader->lines.count) {
        cg_perf_frame frame;
        if (!cg_perf_frame_parse(line, &frame))
            return fail_on_line(reader, "a frame: an address, a symbol and an object", line);
        if (reader->reading->input->unterminated && reader->seen_object && !frame.object.length)
            return drop_cut_line(reader);
        reader->seen_object |= frame.object.length && !cg_span_is(frame.object, "inlined");
        CG_PUSH(reader->lines, (frame_line){reader->line_texts.strings.items[id],
                                            cg_perf_stack_entry(&reader->stack, &frame), CG_NONE});
        reader->remembered_bytes += line.length + sizeof(frame_line);
    }
    if (reader->last_line != CG_NONE)
        reader->lines.items[reader->last_line].next = id;
    reader->last_line = id;
    CG_PUSH(reader->stack.entries, reader->lines.items[id].entry);
    return true;
}

/* Consumes the frame lines that come as they did last time, and returns where the others start. */
static const char *read_expected_frames(perf_reader *reader, const char *at, const char *end)
{
    if (reader->last_line == CG_NONE)
        return at;
    const frame_line *lines = reader->lines.items;
    for (cg_id id; (id = lines[reader->last_line].next) != CG_NONE;) {
        cg_span text = lines[id].text;
        if (text.length > (size_t)(end - at) || at[text.length - 1] != '\n' ||
            memcmp(at, text.data, text.length) != 0 ||
            reader->stack.entries.count >= CG_MAX_STACK_DEPTH)
            break;
        CG_PUSH(reader->stack.entries, lines[id].entry);
        reader->last_line = id;
        reader->reading->input->line++;
        at += text.length;
    }
    return at;
}

static bool is_cut_header(const perf_reader *reader, const cg_perf_header *header)
{
    if (!reader->reading->input->unterminated)
        return false;
    cg_perf_frame frame;
    return (reader->seen_event && !header->event.length) ||
           (reader->seen_object && cg_perf_frame_parse(header->payload, &frame) &&
            !frame.object.length);
}

static bool read_header(perf_reader *reader, const cg_perf_header *header)
{
    if (reader->seen_bare_header)
        return cg_fail(reader->reading->err, reader->reading->input->name, 1,
                       "expected the header of a sample, with a time stamp or an event, at the "
                       "start of the file");
    if (!finish_sample(reader))
        return false;
    if (cg_perf_header_is_side_band(header))
        return true;
    return is_cut_header(reader, header) ? drop_cut_line(reader) : start_sample(reader, header);
}

/* Any line that is blank or does not start with a tab; it has its line end. */
static bool read_other_line(perf_reader *reader, cg_span line)
{
    cg_span text = cg_span_trim(line);
    if (!text.length) {
        if (reader->in_sample && line.data[0] == '\t' && reader->reading->input->unterminated)
            drop_cut_line(reader);
        return finish_sample(reader);
    }
    cg_perf_header header;
    cg_perf_frame frame;
    bool is_indented = line.data[0] == ' ';
    if (cg_perf_header_parse(cg_span_between(line.data, cg_span_end(text)), &header) &&
        (header.has_time || (line.data[0] != '#' && !(is_indented && reader->seen_time))))
        return read_header(reader, &header);
    if (line.data[0] == '#' || line.data[0] == '|' || cg_span_starts(text, "PERF_RECORD_"))
        return true; /* --header, -F +srccode, --show-round-events */
    bool is_whole_sample = !headers_are_marked(reader) && header.payload.length;
    if (is_indented && reader->in_sample && !is_whole_sample) {
        if (cg_perf_frame_parse(text, &frame))
            return read_frame(reader, line);
        /* -F +srcline, after which the mark of an inlined frame comes; or registers. */
        if (reader->stack.entries.count && cg_span_ends(text, " (inlined)")) {
            reader->stack.entries.items[reader->stack.entries.count - 1].inlined = true;
            reader->stack.has_inlined = true;
        }
        return true;
    }
    if (headers_are_marked(reader))
        return fail_on_line(reader, "the header of a sample, with a time stamp or an event", line);
    return finish_sample(reader) && start_sample(reader, &header);
}

static bool read_lines(perf_reader *reader, cg_span lines)
{
    const char *end = cg_span_end(lines);
    for (const char *at = lines.data; (at = read_expected_frames(reader, at, end)) < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        cg_span line = cg_span_between(at, newline + 1);
        reader->reading->input->line++;
        bool is_frame = *at == '\t' && (!cg_is_space(newline[-1]) || cg_span_trim(line).length);
        if (!(is_frame ? read_frame(reader, line) : read_other_line(reader, line)))
            return false;
        at = newline + 1;
    }
    return true;
}

static bool read_samples(perf_reader *reader)
{
    cg_reading *reading = reader->reading;
    for (cg_span lines; cg_input_lines(reading->input, &lines);) {
        if (!read_lines(reader, lines))
            return false;
    }
    if (!finish_sample(reader))
        return false;
    if (!reader->tally.events.count)
        return cg_fail(reading->err, reading->input->name, 0,
                       "this perf profile has no samples; record for longer or more often, as in "
                       "'perf record -g -F 999 PROGRAM'");
    if (!reading->options->raw_names)
        cg_perf_adopt_orphans(reading->profile);
    cg_perf_mark_bare_library_members(reading->profile);
    cg_perf_tally_finish(&reader->tally);
    if (reader->seen_deepest_stack)
        cg_profile_caveat(reading->profile, "perf cut some stacks at 127 frames, so the stack "
                                            "costs of outer functions are too low.");
    return true;
}

bool cg_perf_read_script(cg_reading *reading)
{
    perf_reader reader = {.reading = reading,
                          .stack.namer.reading = reading,
                          .samples.reading = reading,
                          .tally.reading = reading,
                          .last_line = CG_NONE};
    bool ok = read_samples(&reader);
    cg_perf_stack_free(&reader.stack);
    cg_pool_free(&reader.line_texts);
    cg_samples_free(&reader.samples);
    cg_perf_tally_free(&reader.tally);
    free(reader.lines.items);
    return ok;
}
