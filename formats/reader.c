#include "formats/reader.h"

#include <inttypes.h>

#include "formats/names/address.h"
#include "formats/names/library.h"

void cg_reading_set_error_at_byte(cg_reading *reading, uint64_t offset, const char *format, ...)
{
    cg_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    cg_buffer_vformat(&cause, format, arguments);
    va_end(arguments);
    cg_error_set(reading->err, reading->input->name, 0, "byte %" PRIu64 ": %s", offset, cause.data);
    cg_buffer_free(&cause);
}

void cg_reading_warn(cg_reading *reading, uint64_t line, const char *format, ...)
{
    cg_error placed;
    va_list arguments;
    va_start(arguments, format);
    cg_error_vset(&placed, reading->input->name, line, format, arguments);
    va_end(arguments);
    cg_warn(reading->notes, "%s", placed.message);
}

void cg_reading_skip_stray(cg_reading *reading, cg_span line)
{
    if (reading->strays.count++)
        return;
    reading->strays.first_line = reading->input->line;
    reading->strays.first = cg_public_quotation(cg_span_trim(line));
}

bool cg_reading_report_strays(cg_reading *reading, uint64_t understood, const char *expected)
{
    uint64_t count = reading->strays.count;
    if (count > understood)
        return cg_fail(reading->err, reading->input->name, reading->strays.first_line,
                       "expected %s, found '%s'", expected, reading->strays.first.text);
    if (count)
        cg_reading_warn(reading, reading->strays.first_line,
                        "skipped %" PRIu64 " line%s not part of the profile, %s '%s'", count,
                        count == 1 ? " that is" : "s that are", count == 1 ? "namely" : "the first",
                        reading->strays.first.text);
    return true;
}

void cg_reading_warn_negative(cg_reading *reading)
{
    if (!reading->warned_negative)
        cg_reading_warn(reading, reading->input->line, "negative costs count as 0");
    reading->warned_negative = true;
}

cg_id cg_reading_metric(cg_reading *reading, cg_span name, cg_span unit)
{
    cg_id metric = cg_profile_metric(reading->profile, name, unit);
    if (metric < CG_MAX_METRICS)
        return metric;
    cg_reading_fail(reading, "more than the limit of %d metrics", CG_MAX_METRICS);
    return CG_NONE;
}

bool cg_reading_count_text_use(cg_reading *reading, size_t bytes)
{
    enum { FREE_BYTES = 4096, ALLOWED_BYTES = 64 << 20, USES_OF_EACH_BYTE = 4 };
    reading->long_name_bytes += bytes - CG_MIN(bytes, FREE_BYTES);
    if (reading->long_name_bytes >
        ALLOWED_BYTES + USES_OF_EACH_BYTE * cg_input_offset(reading->input)) {
        cg_input_abandon(reading->input,
                         "very long names are repeated past the limit of 64 MiB in all");
        return cg_input_check(reading->input, reading->err);
    }
    return true;
}

cg_id cg_reading_master(cg_reading *reading, cg_function function)
{
    if (!cg_reading_count_text_use(reading, function.name.length + function.file.length +
                                                function.module.length))
        function = (cg_function){.name = cg_span_of("?"), .variant = function.variant};
    function.library = function.library || cg_function_is_library(&function);
    if (reading->options->raw_names)
        return cg_profile_master(reading->profile, &function);
    cg_buffer name = {0}, module = {0};
    function.name = cg_name_without_object_addresses(function.name, &name);
    function.module = cg_public_base_name(function.module, &module);
    cg_id master = cg_profile_master(reading->profile, &function);
    cg_buffer_free(&name);
    cg_buffer_free(&module);
    return master;
}

bool cg_reading_cost(cg_reading *reading, cg_id metric, cg_decimal number, cg_cost *cost)
{
    cg_metric *counted = &reading->profile->metrics.items[metric];
    *cost = number.negative ? 0 : number.whole;
    if (number.negative) {
        cg_reading_warn_negative(reading);
        return true;
    }
    if (!number.billionths && !counted->fractional)
        return true;
    return (cg_metric_make_fractional(counted) && cg_decimal_to_billionths(number, cost)) ||
           cg_reading_fail(reading, CG_COST_OVERFLOW " billionths");
}

bool cg_reading_through_job(cg_reading *reading, const cg_job *job, bool (*read)(cg_reading *))
{
    cg_input *original = reading->input;
    cg_input *converted =
        cg_input_open_job(original->name, job, reading->options->host, reading->err);
    if (!converted)
        return false;
    reading->input = converted;
    bool ok = read(reading);
    converted->line = 0; /* a fault here is the converter's, not that of a line */
    ok = cg_input_check(converted, reading->err) && ok;
    reading->input = original;
    cg_input_close(converted);
    return ok;
}

void cg_path_add_as_operand(cg_buffer *out, const char *path)
{
    cg_buffer_format(out, "%s%s", path[0] == '/' ? "" : "./", path);
}
