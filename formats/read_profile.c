#include "formats/read_profile.h"

#include "formats/completeness.h"
#include "formats/near_miss.h"
#include "formats/registry.h"

bool cg_is_executable(cg_span head)
{
    static const char *const magics[] = {
        "\177ELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90", "#!/", "#! /"};
    for (size_t i = 0; i < CG_COUNT(magics); i++) {
        if (cg_span_starts(head, magics[i]))
            return true;
    }
    return false;
}

static void explain_unknown(cg_input *input, cg_span head, cg_error *err)
{
    const char *known = !cg_span_trim(head).length ? "the input is empty"
                        : cg_is_executable(head)
                            ? "this is a program, which must be the first input"
                            : cg_near_miss(head);
    cg_buffer names = {0};
    for (size_t i = 0; cg_format_at(i); i++)
        cg_buffer_format(&names, "%s%s", i ? ", " : "", cg_format_at(i)->name);
    if (known)
        cg_error_set(err, input->name, 0, "%s", known);
    else
        cg_error_set(err, input->name, 0,
                     "not a profile in a known format (%s); -format NAME skips detection and says "
                     "what is wrong",
                     names.data);
    cg_buffer_free(&names);
}

static const cg_format *choose_format(cg_reading *reading, const cg_format *format)
{
    cg_input *input = reading->input;
    cg_span head = cg_input_head(input);
    if (!format || !cg_span_trim(head).length)
        format = cg_format_detect(head);
    if (!format && cg_input_check(input, reading->err))
        explain_unknown(input, head, reading->err);
    return format;
}

/* If the input itself is damaged, that explains whatever the reader complained of, so the input's
 * error replaces the reader's. */
static bool finish_input(cg_reading *reading, const cg_format *format, bool was_read)
{
    cg_input *input = reading->input;
    /* A reader may stop before the end, where the checksum of compressed data is. */
    for (cg_span rest; was_read && !input->is_plain_file && cg_input_chunk(input, &rest);)
        continue;
    if (was_read && format->is_log && input->fault.cut_off) {
        cg_reading_warn_cut(reading, 0, "%s; the part before the cut was kept",
                            input->fault.message);
        return true;
    }
    return cg_input_check(input, reading->err) && was_read;
}

cg_profile *cg_format_new_profile(const cg_format *format)
{
    cg_profile *profile = cg_profile_new(format->name, format->family);
    profile->traits = format->traits;
    return profile;
}

bool cg_reading_check_time_span(cg_reading *reading)
{
    if (!reading->options->until_ns)
        return true;
    if (!reading->has_times)
        return cg_fail_usage(reading->err, "-time: %.200s does not say when its samples were taken",
                             reading->input->name);
    if (reading->latest_ns < reading->options->from_ns)
        cg_reading_warn(reading, 0, "-time starts after the last sample, which is at %.3f s",
                        (double)reading->latest_ns / 1e9);
    return true;
}

static bool read_as(cg_reading *reading, const cg_format *format, bool was_detected)
{
    /* A format without a signature also matches files of other kinds. If reading then goes wrong,
     * saying what the file really is helps more than the reader's message. */
    const char *lookalike = was_detected && cg_format_is_last_resort(format)
                                ? cg_near_miss(cg_input_head(reading->input))
                                : NULL;
    bool was_read = format->read(reading);
    if (lookalike && (!was_read || reading->strays.count))
        was_read = cg_fail(reading->err, reading->input->name, 0, "%s", lookalike);
    if (was_read)
        cg_completeness_find_cut_stacks(reading->profile);
    return finish_input(reading, format, was_read) && cg_reading_check_time_span(reading);
}

cg_profile *cg_read_profile(cg_reading *reading, const cg_format *format)
{
    const cg_format *chosen = choose_format(reading, format);
    if (!chosen)
        return NULL;
    reading->profile = cg_format_new_profile(chosen);
    if (read_as(reading, chosen, !format))
        return reading->profile;
    cg_profile_free(reading->profile);
    return NULL;
}
