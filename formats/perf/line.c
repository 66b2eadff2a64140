#include "formats/perf/line.h"

#include "formats/input/hex.h"
#include "formats/names/frame.h"

/* perf pads a period to 10 columns and an address to 16, but an id to 7 at most. Where fields were
 * dropped, only that tells these numbers apart. */
enum { PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16, MOST_HEADER_WORDS = 24 };

typedef struct {
    cg_span text;
    size_t width; /* with the blanks before it */
} word;

static word take_word(cg_span *line)
{
    size_t before = line->length;
    cg_span text = cg_span_take_word(line);
    return (word){text, before - line->length};
}

static bool is_number(cg_span text)
{
    return cg_span_take_digits(&text).length && !text.length;
}

static bool is_time(cg_span text)
{
    return cg_span_take_digits(&text).length &&
           (cg_span_take(&text, ".") || cg_span_take(&text, ",")) &&
           cg_span_take_digits(&text).length && cg_span_is(text, ":");
}

static bool is_cpu(cg_span text)
{
    return (cg_span_take(&text, "[-") || cg_span_take(&text, "[")) &&
           cg_span_take_digits(&text).length && cg_span_is(text, "]");
}

/* 12, -1 or 12/13 */
static bool is_id(cg_span text)
{
    do {
        cg_span_take(&text, "-");
        if (!cg_span_take_digits(&text).length)
            return false;
    } while (cg_span_take(&text, "/"));
    return !text.length;
}

static bool is_event(cg_span text)
{
    return text.length > 1 && cg_span_take_suffix(&text, ":") && !is_number(text);
}

static bool parse_address(cg_span text, uint64_t *address)
{
    *address = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!cg_is_lower_hex(text.data[i]))
            return false;
        *address = *address << 4 | cg_hex_value(text.data[i]);
    }
    return text.length && text.length <= ADDRESS_WIDTH;
}

static bool is_padded_address(word candidate)
{
    uint64_t address;
    return candidate.width >= ADDRESS_WIDTH && parse_address(candidate.text, &address);
}

/* The first `count` words are the command, the ids and the CPU. */
static void parse_task(const word *words, size_t count, cg_perf_header *header)
{
    if (count && is_cpu(words[count - 1].text))
        count--;
    if (count && is_id(words[count - 1].text))
        header->ids = words[--count].text;
    if (count)
        header->command = cg_span_between(words[0].text.data, cg_span_end(words[count - 1].text));
}

static void parse_after_time(cg_span rest, cg_perf_header *header)
{
    header->payload = rest;
    word first = take_word(&rest);
    if (is_number(first.text)) {
        cg_span after_number = rest;
        word second = take_word(&rest);
        if (first.width >= ADDRESS_WIDTH && !is_event(second.text))
            return;
        header->period = first.text;
        header->payload = after_number;
        first = second;
    }
    if (is_event(first.text)) {
        header->event = (cg_span){first.text.data, first.text.length - 1};
        header->payload = rest;
    }
}

/* The words before the event, or all of them, in a header that has no time stamp. */
static void parse_untimed_words(const word *words, size_t count, cg_perf_header *header)
{
    if (count && is_number(words[count - 1].text)) {
        cg_span previous = count > 1 ? words[count - 2].text : (cg_span){0};
        if (words[count - 1].width >= PERIOD_WIDTH || is_cpu(previous) ||
            (is_id(previous) && cg_span_find(previous, "/")))
            header->period = words[--count].text;
    }
    parse_task(words, count, header);
}

/* A command name may end in a colon too ("sshd: me"), but unlike an event it does not follow a
 * number. */
static size_t find_event(const word *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (is_event(words[i].text) && (is_id(words[i - 1].text) || is_cpu(words[i - 1].text)))
            return i;
    }
    for (size_t i = 0; i < count; i++) {
        if (is_event(words[i].text) && (i + 1 == count || is_padded_address(words[i + 1])))
            return i;
    }
    return count;
}

/* An address in the first word does not count: that is usually a frame of a call chain, which is
 * indented further. */
static size_t find_last_address(const word *words, size_t count)
{
    for (size_t i = count; i > 1; i--) {
        if (is_padded_address(words[i - 1]))
            return i - 1;
    }
    return count && words[0].width == ADDRESS_WIDTH + 1 && is_padded_address(words[0]) ? 0 : count;
}

bool cg_perf_header_parse(cg_span line, cg_perf_header *header)
{
    *header = (cg_perf_header){0};
    word words[MOST_HEADER_WORDS];
    size_t count = 0;
    for (cg_span rest = line; count < MOST_HEADER_WORDS; count++) {
        words[count] = take_word(&rest);
        if (!words[count].text.length)
            break;
        if (is_time(words[count].text)) {
            header->time = (cg_span){words[count].text.data, words[count].text.length - 1};
            parse_task(words, count, header);
            parse_after_time(rest, header);
            return true;
        }
    }
    size_t event = find_event(words, count);
    if (event == count) {
        size_t address = find_last_address(words, count);
        parse_untimed_words(words, address, header);
        if (address < count)
            header->payload = cg_span_between(
                cg_span_end(words[address].text) - words[address].width, cg_span_end(line));
        return false;
    }
    parse_untimed_words(words, event, header);
    header->event = (cg_span){words[event].text.data, words[event].text.length - 1};
    header->payload = cg_span_between(cg_span_end(words[event].text), cg_span_end(line));
    return true;
}

/* The object is the last balanced group, unless its path has a stray parenthesis. */
static bool cut_object(cg_span text, cg_span *symbol, cg_span *object)
{
    if (cg_frame_cut_parentheses(text, symbol, object))
        return true;
    const char *open = cg_span_find_last(text, " (/");
    if (!open || !cg_span_ends(text, ")"))
        return false;
    *symbol = cg_span_between(text.data, open);
    *object = cg_span_between(open + 2, cg_span_end(text) - 1);
    return true;
}

bool cg_perf_frame_parse(cg_span line, cg_perf_frame *frame)
{
    *frame = (cg_perf_frame){0};
    if (!parse_address(cg_span_take_word(&line), &frame->address))
        return false;
    frame->symbol = cg_span_trim(line);
    if (cut_object(frame->symbol, &frame->symbol, &frame->object))
        cg_frame_take_offset(&frame->object); /* -F +dsoff */
    const char *end = cg_span_end(frame->symbol);
    if (!cg_frame_take_offset(&frame->symbol) ||
        !parse_address(cg_span_between(cg_span_end(frame->symbol) + strlen("+0x"), end),
                       &frame->offset))
        frame->offset = CG_PERF_NO_OFFSET;
    return true;
}

bool cg_perf_is_evident_frame(cg_span line)
{
    cg_perf_frame frame;
    return cg_perf_frame_parse(line, &frame) &&
           (cg_span_starts(frame.object, "/") || cg_span_starts(frame.object, "[") ||
            cg_span_is(frame.object, "inlined") || frame.offset != CG_PERF_NO_OFFSET);
}

/* -F can add instruction bytes and registers after the frame. */
static cg_span without_later_fields(cg_span payload)
{
    static const char *const labels[] = {" ilen: ", " insn: ", " ABI:"};
    cg_span fields;
    for (size_t i = 0; i < CG_COUNT(labels) && !cg_span_ends(payload, ")"); i++)
        cg_span_cut(payload, labels[i], &payload, &fields);
    return payload;
}

/* A tracepoint's text or a data address may come first, so the last padded address counts. */
bool cg_perf_frame_parse_payload(cg_span payload, cg_perf_frame *frame)
{
    payload = without_later_fields(payload);
    cg_span start = {0};
    bool is_first = true, start_is_first = false, start_is_padded = false;
    for (cg_span rest = payload; rest.length; is_first = false) {
        cg_span here = rest;
        word next = take_word(&rest);
        uint64_t address;
        if ((is_first || next.width >= ADDRESS_WIDTH) && parse_address(next.text, &address)) {
            start = here;
            start_is_first = is_first;
            start_is_padded = next.width >= ADDRESS_WIDTH;
        }
    }
    if (!start.length || !cg_perf_frame_parse(start, frame))
        return false;
    return (start_is_first && start_is_padded) || cg_span_starts(frame->object, "/") ||
           cg_span_starts(frame->object, "[");
}

uint64_t cg_perf_time_ns(cg_span time)
{
    uint64_t seconds = 0, ns = 0;
    cg_span_to_u64(cg_span_take_digits(&time), &seconds);
    for (size_t i = 1; i <= 9; i++)
        ns = 10 * ns + (i < time.length ? (uint64_t)(time.data[i] - '0') : 0);
    return seconds * 1000000000 + ns;
}

cg_span cg_perf_side_band(cg_span line, const cg_perf_header *header)
{
    static const char mark[] = "PERF_RECORD_";
    if (header->time.length) {
        cg_span after_time = cg_span_between(cg_span_end(header->time) + 1, cg_span_end(line));
        cg_span record = cg_span_trim(after_time);
        return cg_span_starts(record, mark) ? record : (cg_span){0};
    }
    const char *start = cg_span_find(line, mark);
    return start ? cg_span_between(start, cg_span_end(line)) : (cg_span){0};
}
