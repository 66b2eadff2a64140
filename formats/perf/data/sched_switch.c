#include "formats/perf/data/sched_switch.h"

#include "formats/perf/data/fields.h"

/* A description is the text of the tracepoint's file `format`, with a line for each field:
 *
 *     field:pid_t next_pid;	offset:56;	size:4;	signed:1; */
static uint64_t offset_of_field(cg_span description, const char *ending_of_declaration)
{
    cg_span before, rest;
    uint64_t offset;
    bool is_found = cg_span_cut(description, ending_of_declaration, &before, &rest) &&
                    cg_span_take(&rest, "\toffset:") &&
                    cg_span_to_u64(cg_span_take_digits(&rest), &offset);
    return is_found ? offset : 0;
}

cg_sched_switch_layout cg_sched_switch_find_layout(cg_span descriptions)
{
    cg_span before, description;
    if (!cg_span_cut(descriptions, "name: sched_switch\n", &before, &description))
        return (cg_sched_switch_layout){0};
    return (cg_sched_switch_layout){offset_of_field(description, " prev_state;"),
                                    offset_of_field(description, " next_pid;")};
}

static bool read_field(cg_span raw, uint64_t offset, uint32_t *value)
{
    cg_fields fields = cg_fields_of(raw);
    cg_fields_bytes(&fields, offset);
    *value = cg_fields_u32(&fields);
    return offset && !fields.is_short;
}

/* The state's lowest byte has a bit for each letter of ps(1) but R, which is a runnable thread. */
bool cg_sched_switch_parse(cg_sched_switch_layout layout, cg_span raw, cg_perf_departure *departure,
                           uint32_t *next_thread)
{
    enum { NOT_RUNNABLE = 0xff, DEAD_OR_ZOMBIE = 0x30 };
    uint32_t state;
    if (!read_field(raw, layout.state_at, &state))
        return false;
    *departure = state & DEAD_OR_ZOMBIE ? CG_PERF_EXITED
                 : state & NOT_RUNNABLE ? CG_PERF_BLOCKED
                                        : CG_PERF_PREEMPTED;
    return read_field(raw, layout.next_thread_at, next_thread);
}
