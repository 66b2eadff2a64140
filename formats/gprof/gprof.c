/* gprof's text report, or a gmon.out, on which we run gprof to get that report. */
#include "formats/gprof/report.h"

/* The magic, then a version in either byte order. */
static bool is_gmon(cg_span head)
{
    enum { MAGIC_AND_VERSION = 8 };
    return head.length >= MAGIC_AND_VERSION && cg_span_starts(head, "gmon") && !head.data[5] &&
           !head.data[6];
}

static bool sniff(cg_span head)
{
    if (is_gmon(head))
        return true;
    while (head.length) {
        cg_span line = cg_span_trim(cg_span_take_line(&head));
        if (cg_span_is(line, "Flat profile:") || cg_span_is(line, "flat profile:") ||
            cg_gprof_is_graph_heading(line))
            return true;
    }
    return false;
}

static bool check_has_graph(cg_reading *reading, const cg_gprof_report *report)
{
    if (report->functions.count)
        return true;
    if (report->has_flat_rows)
        return cg_fail(reading->err, reading->input->name, 0,
                       "this is a flat gprof profile, without a call graph; compile and link with "
                       "-pg, and run 'gprof PROGRAM gmon.out' without -p");
    return cg_fail(reading->err, reading->input->name, 0,
                   "this gprof report lists no functions; compile and link with -pg, and give "
                   "gprof the program that wrote gmon.out");
}

static bool read_report(cg_reading *reading)
{
    cg_gprof_report report = {0};
    bool ok = cg_gprof_report_parse(reading, &report) && check_has_graph(reading, &report) &&
              cg_gprof_report_to_profile(reading, &report);
    cg_gprof_report_free(&report);
    if (ok && !reading->profile->metrics.items[0].total)
        cg_reading_warn(
            reading, 0,
            "the run was too short for gprof to sample any time; only the call counts are useful");
    return ok;
}

static bool read_gmon(cg_reading *reading)
{
    const char *name = reading->input->name;
    if (!reading->input->is_plain_file)
        return cg_fail(reading->err, name, 0,
                       "this is a gmon.out, which gprof reads only as a plain file; save it as "
                       "one, and run 'cgraph-prof PROGRAM gmon.out'");
    if (!reading->program)
        return cg_fail(reading->err, name, 0,
                       "this is a gmon.out, which holds no names; put the program that wrote it "
                       "first: 'cgraph-prof PROGRAM %s'",
                       name);
    cg_buffer program = {0}, data = {0};
    cg_path_add_as_operand(&program, reading->program);
    cg_path_add_as_operand(&data, name);
    const char *const argv[] = {"gprof", "-b", program.data, data.data, NULL};
    cg_job job = {.name = "gprof",
                  .argv = argv,
                  .if_missing = "install binutils, or save the report where gprof is, with "
                                "'gprof PROGRAM gmon.out > run.gprof'"};
    reading->profile->title =
        cg_profile_text(reading->profile, cg_span_base_name(cg_span_of(reading->program)));
    bool ok = cg_reading_through_job(reading, &job, read_report);
    cg_buffer_free(&program);
    cg_buffer_free(&data);
    return ok;
}

static bool read_gprof(cg_reading *reading)
{
    return is_gmon(cg_input_head(reading->input)) ? read_gmon(reading) : read_report(reading);
}

const cg_format cg_gprof_format = {
    .name = "gprof",
    .description = "a gprof report, or PROGRAM gmon.out",
    .family = CG_FAMILY_ARCS,
    .sniff = sniff,
    .read = read_gprof,
    .program.is_needed_by = is_gmon,
};
