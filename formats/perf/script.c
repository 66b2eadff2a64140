/* A sample is a header line, its frames from the innermost outwards, and a blank line.
 *
 * Nearly all lines are frames that were seen before, usually after the same line as last time. So
 * each distinct frame line is parsed only once and remembers the line that followed it. One
 * comparison then confirms that guess. */
#include "formats/perf/script.h"

#include "formats/perf/switch_lines.h"
#include "formats/perf/tally.h"

enum {
    MOST_REMEMBERED_BYTES = 16 << 20, /* there may be any number of distinct lines */
    MOST_LEADING_STRAYS = 100000
};

typedef struct {
    cg_span text; /* with its line end */
    cg_perf_entry entry;
    cg_id next; /* the frame line that last followed this one, or CG_NONE */
} frame_line;

typedef struct {
    cg_perf_charge charge;
    cg_id thread;
    bool has_event;
    bool has_own_frame; /* on the header line; it counts if no others follow */
    cg_perf_entry own_frame;
    bool needs_frames; /* nothing else shows that the line was a header */
    bool is_switch;
    cg_perf_switch context_switch;
    uint64_t ns; /* from the first sample; set only if it is needed */
} open_sample;

struct cg_perf_script {
    cg_reading *reading;
    cg_perf_tally tally;

    cg_pool line_texts;
    CG_ARRAY(frame_line) lines; /* by id in `line_texts` */
    size_t remembered_bytes;
    cg_id last_line;

    bool in_sample;
    open_sample sample;
    struct {
        cg_buffer text; /* empty if the next header must be parsed even if it looks the same */
        size_t time_start, time_length;
        uint64_t line;
    } header;
    cg_id last_outermost; /* the symbol that the last call chain ended with, or CG_NONE */
    uint64_t first_ns, blank_lines;
    /* What the file has shown so far, since -F may have dropped any of these. */
    bool has_times, seen_event, seen_object, seen_bare_header, seen_first_time;
};

cg_perf_script *cg_perf_script_new(cg_reading *reading)
{
    cg_perf_script *script = CG_NEW(cg_perf_script, 1);
    *script = (cg_perf_script){.reading = reading,
                               .tally = cg_perf_tally_start(reading),
                               .last_line = CG_NONE,
                               .last_outermost = CG_NONE};
    return script;
}

void cg_perf_script_free(cg_perf_script *script)
{
    cg_perf_tally_free(&script->tally);
    cg_pool_free(&script->line_texts);
    cg_buffer_free(&script->header.text);
    free(script->lines.items);
    free(script);
}

bool cg_perf_script_read_message(cg_perf_script *script, cg_span line)
{
    return cg_perf_problems_read_message(&script->tally.problems, line);
}

/* ---- Lines that are no part of a sample */

/* The last line has no line end and does not parse, so the file was probably cut off, as by a full
 * disk. */
static bool drop_cut_line(cg_perf_script *script)
{
    cg_reading_warn_cut(script->reading, script->reading->input->line,
                        "the file is cut off in the middle of a sample; this line is left out");
    return true;
}

static bool skip_line(cg_perf_script *script, cg_span line)
{
    if (!cg_perf_problems_read_message(&script->tally.problems, line) &&
        script->reading->input->unterminated &&
        (script->tally.events.sample_count || script->in_sample))
        return drop_cut_line(script);
    cg_reading_skip_stray(script->reading, line);
    return true;
}

static void skip_supposed_header(cg_perf_script *script)
{
    cg_input *input = script->reading->input;
    uint64_t line = input->line;
    input->line = script->header.line;
    skip_line(script, cg_buffer_span(&script->header.text));
    input->line = line;
}

/* ---- Samples */

static bool report_switch(cg_perf_script *script)
{
    const open_sample *sample = &script->sample;
    cg_perf_switch parsed = sample->context_switch;
    cg_perf_waits_sample(script->tally.waits, parsed.thread, sample->charge.program,
                         &script->tally.samples);
    return !parsed.is_tracepoint ||
           cg_perf_waits_tracepoint(script->tally.waits, parsed.thread, parsed.departure,
                                    parsed.next_thread, sample->ns);
}

static bool finish_sample(cg_perf_script *script)
{
    if (!script->in_sample)
        return true;
    const open_sample *sample = &script->sample;
    cg_perf_stack *stack = &script->tally.stack;
    script->in_sample = false;
    script->last_line = CG_NONE;
    cg_perf_ending ending = CG_PERF_NO_CHAIN;
    if (stack->entries.count) {
        ending = cg_perf_stack_ending(stack);
        script->last_outermost = stack->entries.items[stack->entries.count - 1].symbol;
    } else if (sample->has_own_frame) {
        CG_PUSH(stack->entries, sample->own_frame);
    } else if (sample->needs_frames) {
        skip_supposed_header(script);
        return true;
    }
    script->seen_event |= sample->has_event;
    script->seen_bare_header |= !sample->has_event && !script->has_times;
    return cg_perf_tally_add(&script->tally, sample->charge, sample->thread, ending) &&
           (!sample->is_switch || report_switch(script));
}

static uint64_t since_first_sample(const cg_perf_script *script, cg_span time)
{
    uint64_t ns = cg_perf_time_ns(time);
    return script->seen_first_time ? ns - CG_MIN(ns, script->first_ns) : 0;
}

static void set_time(cg_perf_script *script, cg_span time)
{
    if (!time.length)
        return;
    if (!script->seen_first_time)
        script->first_ns = cg_perf_time_ns(time);
    script->seen_first_time = true;
    bool needs_times = cg_read_options_need_times(script->reading->options);
    if (needs_times || script->sample.is_switch)
        script->sample.ns = since_first_sample(script, time);
    if (needs_times)
        cg_samples_time(&script->tally.samples, script->sample.ns);
}

static void remember_header(cg_perf_script *script, cg_span line, cg_span time)
{
    cg_buffer_truncate(&script->header.text, 0);
    if (!script->sample.has_own_frame)
        cg_buffer_add(&script->header.text, line);
    script->header.time_start = time.length ? (size_t)(time.data - line.data) : 0;
    script->header.time_length = time.length;
    script->header.line = script->reading->input->line;
}

static bool start_sample(cg_perf_script *script, cg_span line, const cg_perf_header *header)
{
    cg_perf_task task = cg_perf_programs_identify(&script->tally.programs, header);
    bool has_only_period = !header->event.length && header->period.length;
    cg_span event = has_only_period ? cg_span_of("period") : header->event;
    open_sample sample = {.charge = {cg_perf_event_named(&script->tally.events, event),
                                     task.process, header->period.length > 0, 1},
                          .thread = task.thread,
                          .has_event = header->event.length > 0};
    if (header->period.length && !cg_span_to_u64(header->period, &sample.charge.period))
        return cg_reading_fail(script->reading, "expected a period below 2^64, found '%.*s'",
                               CG_SHOW(header->period));
    cg_perf_frame frame;
    sample.has_own_frame = cg_perf_frame_parse_payload(header->payload, &frame);
    if (sample.has_own_frame) {
        sample.own_frame = cg_perf_stack_entry(&script->tally.stack, &frame);
        script->seen_object |= frame.object.length > 0;
    }
    const cg_perf_event *so_far = &script->tally.events.events.items[sample.charge.event];
    sample.is_switch = so_far->is_switch;
    if (sample.is_switch)
        sample.context_switch = cg_perf_switch_parse(header);
    bool is_known = sample.has_event && so_far->sample_count;
    sample.needs_frames =
        !header->time.length && !is_known && !(sample.has_event && header->ids.length);
    script->has_times |= header->time.length > 0;
    script->sample = sample;
    script->in_sample = true;
    remember_header(script, line, header->time);
    set_time(script, header->time);
    return true;
}

/* With a fixed period, most headers differ from the one before only in the digits of their time. */
static bool repeats_header(const cg_perf_script *script, cg_span line)
{
    const char *last = script->header.text.data;
    size_t start = script->header.time_start, end = start + script->header.time_length;
    if (start == end || line.length != script->header.text.length ||
        memcmp(line.data + end, last + end, line.length - end) != 0)
        return false;
    for (size_t i = start; i < end; i++) {
        if (line.data[i] != last[i] && !(cg_is_digit(line.data[i]) && cg_is_digit(last[i])))
            return false;
    }
    return memcmp(line.data, last, start) == 0;
}

static bool repeat_sample(cg_perf_script *script, cg_span line)
{
    if (!finish_sample(script))
        return false;
    script->in_sample = true;
    set_time(script, (cg_span){line.data + script->header.time_start, script->header.time_length});
    return true;
}

static bool headers_are_marked(const cg_perf_script *script)
{
    return script->has_times || script->seen_event ||
           (script->sample.has_event && script->tally.stack.entries.count);
}

/* ---- Frames */

static void forget_lines(cg_perf_script *script)
{
    cg_pool_free(&script->line_texts);
    script->lines.count = script->remembered_bytes = 0;
    script->last_line = CG_NONE;
}

/* If the output was captured with 2>&1, one of perf's messages can interrupt a frame's line. */
static bool is_damaged(const cg_perf_script *script, const cg_perf_frame *frame)
{
    return script->seen_object && !frame->object.length &&
           (script->reading->input->unterminated || cg_span_find(frame->symbol, " (/"));
}

/* Parses a frame line, with its line end, unless it is known already. Returns its id, or CG_NONE if
 * it is not a frame. */
static cg_id parse_frame_once(cg_perf_script *script, cg_span line)
{
    if (script->remembered_bytes > MOST_REMEMBERED_BYTES)
        forget_lines(script);
    cg_id id = cg_pool_add(&script->line_texts, line);
    if (id == script->lines.count) {
        frame_line parsed = {cg_pool_span(&script->line_texts, id), {.symbol = CG_NONE}, CG_NONE};
        cg_perf_frame frame;
        if (cg_perf_frame_parse(line, &frame) && !is_damaged(script, &frame)) {
            script->seen_object |= frame.object.length && !cg_span_is(frame.object, "inlined");
            parsed.entry = cg_perf_stack_entry(&script->tally.stack, &frame);
        }
        CG_PUSH(script->lines, parsed);
        script->remembered_bytes += line.length + sizeof(frame_line);
    }
    return script->lines.items[id].entry.symbol == CG_NONE ? CG_NONE : id;
}

static bool read_frame(cg_perf_script *script, cg_span line)
{
    cg_id id = parse_frame_once(script, line);
    if (id == CG_NONE || (!script->in_sample && headers_are_marked(script)))
        return skip_line(script, line);
    if (!script->in_sample && !start_sample(script, (cg_span){0}, &(cg_perf_header){0}))
        return false;
    if (!cg_samples_allow_depth(&script->tally.samples, script->tally.stack.entries.count + 1))
        return false;
    if (script->last_line != CG_NONE)
        script->lines.items[script->last_line].next = id;
    script->last_line = id;
    CG_PUSH(script->tally.stack.entries, script->lines.items[id].entry);
    return true;
}

/* Consumes the frame lines that come as they did last time, and returns where the others start. */
static const char *read_expected_frames(cg_perf_script *script, const char *at, const char *end)
{
    if (script->last_line == CG_NONE)
        return at;
    const frame_line *lines = script->lines.items;
    size_t before = script->tally.stack.entries.count;
    cg_id last = script->last_line;
    for (cg_id id; (id = lines[last].next) != CG_NONE; last = id) {
        cg_span text = lines[id].text;
        if (text.length > (size_t)(end - at) || at[text.length - 1] != '\n' ||
            memcmp(at, text.data, text.length) != 0 ||
            script->tally.stack.entries.count >= CG_MAX_STACK_DEPTH)
            break;
        CG_PUSH(script->tally.stack.entries, lines[id].entry);
        at += text.length;
    }
    script->last_line = last;
    script->reading->input->line += script->tally.stack.entries.count - before;
    return at;
}

/* An extra line under a frame: the source line of -F +srcline, or registers and similar fields. */
static bool read_annotation(cg_perf_script *script, cg_span text)
{
    cg_perf_stack *stack = &script->tally.stack;
    if (stack->entries.count)
        cg_perf_stack_annotate(stack, &stack->entries.items[stack->entries.count - 1], text);
    else if (script->sample.has_own_frame)
        cg_perf_stack_annotate(stack, &script->sample.own_frame, text);
    return true;
}

/* ---- Telling lines apart */

static bool is_cut_header(const cg_perf_script *script, const cg_perf_header *header)
{
    cg_perf_frame frame;
    return script->reading->input->unterminated && script->seen_object &&
           cg_perf_frame_parse(header->payload, &frame) && !frame.object.length;
}

static bool read_header(cg_perf_script *script, cg_span line, const cg_perf_header *header)
{
    if (!header->event.length && (script->seen_event || script->sample.has_event))
        return skip_line(script, line);
    if (!finish_sample(script))
        return false;
    if (script->seen_bare_header && (header->time.length || header->ids.length))
        return cg_fail(script->reading->err, script->reading->input->name, 1,
                       "expected the header of a sample, with a time stamp or an event, at the "
                       "start of the file");
    return is_cut_header(script, header) ? drop_cut_line(script)
                                         : start_sample(script, line, header);
}

static bool read_side_band(cg_perf_script *script, const cg_perf_header *header, cg_span record)
{
    if (!finish_sample(script))
        return false;
    cg_perf_programs_read_record(&script->tally.programs, record);
    cg_perf_problems_read_record(&script->tally.problems, record);
    cg_buffer_truncate(&script->header.text, 0);
    return cg_perf_switch_read_record(script->tally.waits, header, record,
                                      since_first_sample(script, header->time));
}

static bool read_blank_line(cg_perf_script *script, cg_span line)
{
    script->blank_lines++;
    if (script->in_sample && line.data[0] == '\t' && script->reading->input->unterminated)
        drop_cut_line(script);
    return finish_sample(script);
}

/* Any line that is blank or does not start with a tab; it has its line end. */
static bool read_other_line(cg_perf_script *script, cg_span line)
{
    if (repeats_header(script, line))
        return repeat_sample(script, line);
    cg_span text = cg_span_trim(line);
    if (!text.length)
        return read_blank_line(script, line);
    cg_perf_header header;
    bool is_marked = cg_perf_header_parse(cg_span_between(line.data, cg_span_end(text)), &header);
    if (!header.time.length && (line.data[0] == '#' || line.data[0] == '|'))
        return true; /* --header, -F +srccode */
    cg_span record = cg_perf_side_band(text, &header);
    if (record.length)
        return read_side_band(script, &header, record);
    if (header.time.length || (is_marked && !script->has_times))
        return read_header(script, line, &header);
    bool is_whole_sample = !headers_are_marked(script) && header.payload.length;
    if (script->in_sample && !is_whole_sample) {
        cg_perf_frame frame;
        if (line.data[0] == ' ')
            return cg_perf_frame_parse(text, &frame) ? read_frame(script, line)
                                                     : read_annotation(script, text);
        if (cg_perf_is_evident_frame(text))
            return read_frame(script, line);
    }
    if (headers_are_marked(script))
        return skip_line(script, line);
    return finish_sample(script) && start_sample(script, line, &header);
}

static bool read_lines(cg_perf_script *script, cg_span lines)
{
    const char *end = cg_span_end(lines);
    for (const char *at = lines.data; (at = read_expected_frames(script, at, end)) < end;) {
        const char *newline = *at == '\n' ? at : memchr(at, '\n', (size_t)(end - at));
        cg_span line = cg_span_between(at, newline + 1);
        script->reading->input->line++;
        bool is_frame = *at == '\t' && (!cg_is_space(newline[-1]) || cg_span_trim(line).length);
        if (!(is_frame ? read_frame(script, line) : read_other_line(script, line)))
            return false;
        at = newline + 1;
    }
    return true;
}

/* Whether the samples have full headers. If they do, text before the first sample cannot be
 * mistaken for a sample from which -F dropped most fields. */
static bool shows_times_and_events(cg_span head)
{
    enum { MOST_LINES = 1000 };
    for (size_t i = 0; head.length && i < MOST_LINES; i++) {
        cg_perf_header header;
        if (cg_perf_header_parse(cg_span_take_line(&head), &header) && header.time.length &&
            header.ids.length && header.event.length)
            return true;
    }
    return false;
}

/* perf ends every call chain with a blank line, so a file without one may be cut off. An editor may
 * also have trimmed that line, so we accept a last chain that has the same root as the one before.
 */
static bool stops_in_a_chain(const cg_perf_script *script)
{
    const cg_perf_stack *stack = &script->tally.stack;
    if (!script->in_sample || script->last_outermost == CG_NONE || !script->blank_lines ||
        script->reading->profile->is_cut)
        return false;
    if (!stack->entries.count)
        return !script->sample.has_own_frame && !script->sample.needs_frames;
    cg_id outermost = stack->entries.items[stack->entries.count - 1].symbol;
    return outermost != script->last_outermost;
}

static uint64_t understood_lines(const cg_perf_script *script)
{
    return script->reading->input->line - script->blank_lines - script->reading->strays.count;
}

static bool report_strays(cg_perf_script *script)
{
    return cg_reading_report_strays(script->reading, understood_lines(script),
                                    "a sample's header or a frame");
}

bool cg_perf_script_read(cg_perf_script *script)
{
    cg_reading *reading = script->reading;
    script->has_times = script->seen_event = shows_times_and_events(cg_input_head(reading->input));
    for (cg_span lines; cg_input_lines(reading->input, &lines);) {
        if (!read_lines(script, lines))
            return false;
        /* Give up early on input that is nearly all stray lines, since it may never end. */
        if (reading->strays.count > MOST_LEADING_STRAYS + understood_lines(script))
            return report_strays(script);
    }
    if (stops_in_a_chain(script))
        cg_reading_warn_cut(reading, reading->input->line,
                            "the file seems cut off: no blank line ends its last stack");
    return finish_sample(script) && report_strays(script);
}

bool cg_perf_script_finish(cg_perf_script *script, cg_perf_builds builds)
{
    return cg_perf_tally_finish(&script->tally, builds);
}
