#include "formats/parrot/tally.h"

#include <inttypes.h>

#define COST_COLUMNS                                                                               \
    {                                                                                              \
        [CG_PARROT_TIME_CLEAN] = {"time_clean", "ns", CG_CELL_SUM},                                \
        [CG_PARROT_OPS] = {"ops", NULL, CG_CELL_SUM},                                              \
        [CG_PARROT_TIME] = {"time", "ns", CG_CELL_SUM},                                            \
    }

const cg_summary_layout cg_parrot_by_op = {
    .name = "ops", .title = "Time by op", .key = "op", .columns = COST_COLUMNS};
const cg_summary_layout cg_parrot_by_line = {
    .name = "lines", .title = "Time by line of PIR", .key = "line", .columns = COST_COLUMNS};
const cg_summary_layout cg_parrot_by_hll_line = {.name = "hll-lines",
                                                 .title = "Time by line of the high-level language",
                                                 .key = "line",
                                                 .columns = COST_COLUMNS};
static const cg_summary_layout commands = {.name = "commands",
                                           .title = "Commands traced",
                                           .key = "command",
                                           .columns = {{"runs", NULL, CG_CELL_SUM}}};

void cg_parrot_tally_free(cg_parrot_tally *tally)
{
    cg_numbering_free(&tally->keys);
    free(tally->costs.items);
}

void cg_parrot_report_lines(cg_reading *reading, const cg_summary_layout *layout,
                            const cg_parrot_tally *lines, const cg_pool *files)
{
    cg_buffer position = {0};
    for (size_t i = 0; i < lines->costs.count; i++) {
        uint64_t key = lines->keys.keys.items[i];
        cg_buffer_truncate(&position, 0);
        cg_buffer_add(&position, files->strings.items[key >> 32]);
        cg_buffer_format(&position, ":%" PRId32, (int32_t)(uint32_t)key);
        cg_reading_add_row(reading, layout, cg_buffer_span(&position), lines->costs.items[i].of,
                           CG_PARROT_CALLS);
    }
    cg_buffer_free(&position);
}

void cg_parrot_report_command(cg_reading *reading, cg_span command)
{
    cg_profile *profile = reading->profile;
    /* The interpreter comes first, and in some versions twice. */
    cg_span rest = command, script = cg_span_take_word(&rest);
    while (cg_span_starts(script, "-") || cg_span_is(cg_span_base_name(script), "parrot"))
        script = cg_span_take_word(&rest);
    if (!profile->title)
        profile->title = cg_profile_text(profile, cg_span_base_name(script));
    if (!reading->options->raw_names)
        command = script.length ? script : cg_span_take_word(&command);
    cg_reading_add_row(reading, &commands, command, &(cg_cost){1}, 1);
}

/* Near a call or a return, an op may carry the other sub's annotation, so each sub gets the file
 * that it was annotated with most often. */
void cg_parrot_report_hll_files(cg_reading *reading, const cg_parrot_tally *uses,
                                const cg_pool *files)
{
    cg_cost *most_ops = CG_NEW(cg_cost, reading->profile->masters.count);
    for (size_t i = 0; i < uses->costs.count; i++) {
        uint64_t key = uses->keys.keys.items[i];
        cg_id master = (cg_id)(key >> 32);
        cg_cost ops = uses->costs.items[i].of[CG_PARROT_OPS];
        if (ops <= most_ops[master])
            continue;
        most_ops[master] = ops;
        cg_reading_describe(reading, master, "hll_file", files->strings.items[(cg_id)key]);
    }
    free(most_ops);
}
