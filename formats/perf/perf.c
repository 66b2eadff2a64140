/* Linux perf: recognising its text and its recordings. */
#include "formats/perf/recording.h"
#include "formats/perf/script.h"

static bool read_perf(cg_reading *reading)
{
    if (cg_span_starts(cg_input_head(reading->input), CG_PERF_MAGIC))
        return cg_perf_read_recording(reading);
    cg_perf_script *script = cg_perf_script_new(reading);
    bool ok = cg_perf_script_read(script) && cg_perf_script_finish(script, (cg_perf_builds){0});
    cg_perf_script_free(script);
    return ok;
}

static bool is_frame_line(cg_span line)
{
    cg_perf_frame frame;
    cg_span rest = line;
    return line.length && cg_is_space(line.data[0]) && cg_perf_frame_parse(line, &frame) &&
           (frame.object.length || cg_span_end(cg_span_take_word(&rest)) - line.data > 16);
}

/* Without call chains, -F can leave little more than the address and the symbol. */
static bool is_bare_sample(const cg_perf_header *header)
{
    cg_perf_frame frame;
    cg_span rest, last_word;
    cg_decimal weight; /* a folded stack would end in a number */
    return cg_perf_frame_parse_payload(header->payload, &frame) && frame.symbol.length &&
           cg_span_cut_last(header->payload, " ", &rest, &last_word) &&
           !cg_decimal_parse(last_word, &weight);
}

/* Looks at the first few lines only, since logs of other kinds hold addresses too. */
static bool starts_as_script(cg_span head)
{
    bool has_banner = cg_span_starts(head, "# ========") && cg_span_find(head, "\n# captured on");
    bool after_header = false;
    size_t others = 0, bare_samples = 0;
    for (size_t headers = 0; head.length && others < 2 && headers < 1000;) {
        cg_span line = cg_span_take_line(&head);
        cg_perf_header header;
        cg_perf_frame frame;
        if (!cg_span_trim(line).length || line.data[0] == '#')
            continue;
        if (line.data[0] == '@' && cg_span_has(line, '['))
            return false; /* a map of bpftrace, which can print its frames as perf does */
        if (cg_perf_header_parse(line, &header)) {
            if (cg_perf_frame_parse_payload(header.payload, &frame) ||
                (header.time.length && header.command.length && header.event.length) ||
                cg_perf_side_band(line, &header).length)
                return true;
            after_header = true;
            headers++;
        } else if ((is_frame_line(line) && (after_header || line.data[0] == '\t')) ||
                   (after_header && cg_perf_is_evident_frame(line)) ||
                   (cg_perf_frame_parse_payload(header.payload, &frame) &&
                    (cg_span_starts(frame.object, "/") || cg_span_starts(frame.object, "[")))) {
            return true;
        } else {
            others++;
            bare_samples += is_bare_sample(&header);
        }
    }
    return others ? bare_samples == 2 : has_banner;
}

/* Messages of perf or of the program may precede the samples. Further down, only a whole sample
 * proves that this is perf's output. */
static bool has_sample_soon(cg_span head)
{
    enum { MOST_LINES_BEFORE = 100 };
    for (size_t i = 0; head.length && i < MOST_LINES_BEFORE; i++) {
        cg_perf_header header;
        cg_perf_frame frame;
        cg_span line = cg_span_take_line(&head), rest = head;
        if (cg_span_find(line, ": ") && cg_perf_header_parse(line, &header) && header.ids.length &&
            header.time.length && header.event.length &&
            (cg_perf_frame_parse_payload(header.payload, &frame) ||
             cg_perf_is_evident_frame(cg_span_take_line(&rest))))
            return true;
    }
    return false;
}

static bool sniff(cg_span head)
{
    if (cg_span_starts(head, "{\"") || cg_span_starts(head, "[{"))
        return false; /* JSON is one huge line, which takes long to search for a header */
    return cg_span_starts(head, CG_PERF_MAGIC) || starts_as_script(head) || has_sample_soon(head);
}

const cg_format cg_perf_format = {
    .name = "perf",
    .description = "Linux perf: the output of perf script, or perf.data",
    .family = CG_FAMILY_STACKS,
    .sniff = sniff,
    .read = read_perf,
};
