/* Linux perf: recognising its text and its recordings, which are read through `perf script`. */
#include "formats/perf/line.h"
#include "formats/perf/script.h"

#define RECORDING_MAGIC "PERFILE2"

static bool read_recording(cg_reading *reading)
{
    if (!reading->input->is_plain_file)
        return cg_fail(reading->err, reading->input->name, 0,
                       "this is a perf recording, which perf can read only as a plain file; save "
                       "it uncompressed, or pass the output of 'perf script'");
    cg_buffer path = {0};
    cg_path_add_as_operand(&path, reading->input->name);
    const char *const argv[] = {"perf", "script", "-i", cg_buffer_text(&path), NULL};
    cg_job job = {.name = "perf script",
                  .argv = argv,
                  .if_missing = "this is a perf recording; install perf, or run 'perf script > "
                                "run.perf' where it was made and pass run.perf"};
    bool ok = cg_reading_through_job(reading, &job, cg_perf_read_script);
    cg_buffer_free(&path);
    return ok;
}

static bool read_perf(cg_reading *reading)
{
    return cg_span_starts(cg_input_head(reading->input), RECORDING_MAGIC)
               ? read_recording(reading)
               : cg_perf_read_script(reading);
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
    cg_decimal weight; /* as a folded stack has */
    return cg_perf_frame_parse_payload(header->payload, &frame) && frame.symbol.length &&
           cg_span_cut_last(header->payload, " ", &rest, &last_word) &&
           !cg_decimal_parse(last_word, &weight);
}

/* Looks at the first few lines only, since logs of other kinds hold addresses too. */
static bool sniff(cg_span head)
{
    if (cg_span_starts(head, RECORDING_MAGIC))
        return true;
    bool has_banner = cg_span_starts(head, "# ========") && cg_span_find(head, "\n# captured on");
    bool after_header = false;
    size_t others = 0, bare_samples = 0;
    for (size_t headers = 0; head.length && others < 2 && headers < 1000;) {
        cg_span line = cg_span_take_line(&head);
        cg_perf_header header;
        cg_perf_frame frame;
        if (!cg_span_trim(line).length || line.data[0] == '#')
            continue;
        if (cg_perf_header_parse(line, &header)) {
            if (cg_perf_frame_parse_payload(header.payload, &frame) ||
                (header.has_time && header.command.length && header.event.length) ||
                cg_perf_header_is_side_band(&header))
                return true;
            after_header = true;
            headers++;
        } else if ((is_frame_line(line) && (after_header || line.data[0] == '\t')) ||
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

const cg_format cg_perf_format = {
    .name = "perf",
    .description = "Linux perf: the output of perf script, or perf.data",
    .family = CG_FAMILY_STACKS,
    .sniff = sniff,
    .read = read_perf,
};
