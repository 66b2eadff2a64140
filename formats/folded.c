/* Folded stacks: "outer;inner 12", one stack a line. */
#include "formats/folded.h"

static bool split_line(cg_span line, cg_span *stack, cg_decimal *weight)
{
    cg_span number;
    return cg_span_cut_last(line, " ", stack, &number) && cg_decimal_parse(number, weight);
}

static bool is_blank_or_comment(cg_span line)
{
    return !cg_span_trim(line).length || line.data[0] == '#';
}

static bool sniff(cg_span head)
{
    size_t stacks = 0, others = 0;
    while (head.length) {
        cg_span line = cg_span_take_line(&head), stack;
        cg_decimal weight;
        if (!is_blank_or_comment(line))
            ++*(split_line(line, &stack, &weight) ? &stacks : &others);
    }
    return stacks && stacks >= others;
}

static bool read_line(cg_reading *reading, cg_span line, cg_id (*master_of)(cg_reading *, cg_span))
{
    cg_span stack;
    cg_decimal weight;
    if (!split_line(line, &stack, &weight))
        return cg_reading_fail(reading, "expected a stack, a space and a weight");
    cg_id copy = CG_NONE;
    while (stack.length) {
        cg_span frame = stack;
        if (!cg_span_cut(stack, ";", &frame, &stack))
            stack.length = 0;
        cg_id master = master_of(reading, frame);
        if ((copy = cg_reading_frame(reading, copy, master, CG_EDGE_CALL)) == CG_NONE)
            return false;
    }
    cg_cost cost;
    return cg_reading_cost(reading, 0, weight, &cost) && cg_reading_charge(reading, 0, copy, cost);
}

static cg_id plain_master(cg_reading *reading, cg_span frame)
{
    return cg_reading_master(reading, (cg_function){.name = frame});
}

bool cg_folded_read_as(cg_reading *reading, const char *metric,
                       cg_id (*master_of)(cg_reading *reading, cg_span frame))
{
    cg_profile_metric(reading->profile, cg_span_of(metric), cg_span_of("count"));
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (!is_blank_or_comment(line) && !read_line(reading, line, master_of))
            return false;
    }
    return true;
}

static bool read_folded(cg_reading *reading)
{
    if (!cg_folded_read_as(reading, "samples", plain_master))
        return false;
    cg_metric *metric = &reading->profile->metrics.items[0];
    metric->samples = metric->fractional ? CG_NONE : 0;
    return true;
}

const cg_format cg_folded_format = {.name = "folded",
                                    .description =
                                        "folded stacks: py-spy, async-profiler, FlameGraph",
                                    .family = CG_FAMILY_STACKS,
                                    .sniff = sniff,
                                    .read = read_folded};
