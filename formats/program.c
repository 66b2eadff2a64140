#include "formats/program.h"

#include "cg/profile/remap.h"
#include "formats/read_profile.h"
#include "formats/registry.h"

void cg_program_free(cg_program *program)
{
    cg_input_close(program->executable);
    cg_profile_free(program->table);
}

bool cg_program_take_executable(cg_program *program, cg_input *input)
{
    if (!cg_is_executable(cg_input_head(input)))
        return false;
    program->executable = input;
    return true;
}

bool cg_program_take_table(cg_program *program, cg_profile *profile)
{
    const cg_format *format = cg_format_named(profile->format);
    if (!format || !format->program.add_counters)
        return false;
    program->format = format;
    program->table = profile;
    return true;
}

cg_profile *cg_program_release_table(cg_program *program)
{
    cg_profile *table = program->table;
    program->table = NULL;
    return table;
}

static bool needs_program(const cg_format *format, cg_input *run)
{
    return run && format->program.is_needed_by && format->program.is_needed_by(cg_input_head(run));
}

/* The run tells which profiler the executable was built for. If there is no run, or it is not
 * recognized, the executable may still hold a table of its own. */
static const cg_format *detect_format(cg_input *run)
{
    const cg_format *format, *with_table = NULL;
    for (size_t i = 0; (format = cg_format_at(i)); i++) {
        if (needs_program(format, run))
            return format;
        if (format->program.read_table)
            with_table = format;
    }
    format = run ? cg_format_detect(cg_input_head(run)) : NULL;
    return format && !cg_format_is_last_resort(format) ? format : with_table;
}

static bool read_executable_bytes(cg_program *program, cg_reading reading)
{
    reading.input = program->executable;
    cg_input_whole(reading.input, &program->bytes);
    return cg_input_check(reading.input, reading.err) && cg_reading_check_time_span(&reading);
}

/* Decides the format from the first run, and checks that it has a use for the executable. */
static bool choose_format(cg_program *program, const cg_reading *reading)
{
    cg_input *run = reading->input;
    const char *path = program->executable->name;
    const cg_format *format = program->named_format ? program->named_format : detect_format(run);
    if (format->program.read_table) {
        if (!read_executable_bytes(program, *reading))
            return false;
    } else if (!run) {
        return cg_fail(reading->err, path, 0, "this is a program, not a profile");
    } else if (!program->named_format && !needs_program(format, run)) {
        return cg_fail(reading->err, path, 0,
                       "this is a program, which a %s profile does not need; give %.200s alone",
                       format->name, run->name);
    }
    program->format = format;
    return true;
}

static bool read_table(cg_program *program, cg_reading *reading)
{
    program->table = reading->profile = cg_format_new_profile(program->format);
    return program->format->program.read_table(reading, program->bytes);
}

static bool add_counters(cg_program *program, cg_reading *reading, cg_profile **run)
{
    cg_profile *copy =
        program->keeps_runs_apart ? cg_remapped(program->table, (cg_remap_plan){0}) : NULL;
    reading->profile = copy ? copy : program->table;
    if (program->format->program.add_counters(reading)) {
        *run = copy;
        return true;
    }
    cg_input_check(reading->input, reading->err); /* damage to the input is the better message */
    cg_profile_free(copy);
    return false;
}

bool cg_program_read_run(cg_program *program, cg_reading *reading, cg_profile **run)
{
    *run = NULL;
    if (program->executable) {
        reading->program = program->executable->name;
        if (!program->format && !choose_format(program, reading))
            return false;
    }
    if (!program->format->program.add_counters) {
        *run = cg_read_profile(reading, program->named_format);
        return *run != NULL;
    }
    if (program->table)
        return add_counters(program, reading, run);
    /* The first run helps to find the table, so if that run is bad, the table is not trusted. */
    if (read_table(program, reading) && add_counters(program, reading, run))
        return true;
    cg_profile_free(cg_program_release_table(program));
    return false;
}

bool cg_program_read_alone(cg_program *program, cg_reading *reading)
{
    reading->program = program->executable->name;
    return choose_format(program, reading) && read_table(program, reading);
}
