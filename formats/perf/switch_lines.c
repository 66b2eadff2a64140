#include "formats/perf/switch_lines.h"

/* The id at the start of the text, or 0 if there is none. */
static uint32_t leading_id(cg_span text)
{
    uint64_t id;
    return cg_span_to_u64(cg_span_take_digits(&text), &id) && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static uint32_t thread_of(const cg_perf_header *header)
{
    cg_span process, thread = header->ids;
    cg_span_cut(header->ids, "/", &process, &thread);
    return header->time.length ? leading_id(thread) : 0;
}

/* The state's letters are those of ps(1). A thread that leaves while runnable was preempted. */
static cg_perf_departure departure_of(cg_span state)
{
    if (cg_span_starts(state, "R"))
        return CG_PERF_PREEMPTED;
    return state.length && cg_is_one_of(state.data[0], "XZx") ? CG_PERF_EXITED : CG_PERF_BLOCKED;
}

/* The tracepoint's fields are printed in the kernel's way, or in that of libtraceevent's plugin:
 *
 *     prev_comm=a prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120
 *     a:1 [120] S ==> b:2 [120] */
static bool parse_tracepoint(cg_span payload, cg_perf_switch *parsed)
{
    cg_span previous, next, before, state, next_id;
    if (!cg_span_cut(payload, " ==> ", &previous, &next) ||
        !cg_span_cut_last(previous, " ", &before, &state))
        return false;
    if (cg_span_take(&state, "prev_state=")) {
        if (!cg_span_cut(next, " next_pid=", &before, &next_id))
            return false;
    } else if (!cg_span_cut(next, " [", &next, &before) ||
               !cg_span_cut_last(next, ":", &before, &next_id)) {
        return false;
    }
    parsed->departure = departure_of(state);
    parsed->next_thread = leading_id(next_id);
    return true;
}

cg_perf_switch cg_perf_switch_parse(const cg_perf_header *header)
{
    cg_perf_switch parsed = {.thread = thread_of(header)};
    parsed.is_tracepoint = header->time.length && parse_tracepoint(header->payload, &parsed);
    return parsed;
}

/* PERF_RECORD_SWITCH[_CPU_WIDE] IN|OUT [preempt], or PERF_RECORD_FORK(PID:TID):(PID:TID) with the
 * child first. */
bool cg_perf_switch_read_record(cg_perf_waits *waits, const cg_perf_header *header, cg_span record,
                                uint64_t ns)
{
    cg_span kind = cg_span_take_word(&record), process, child;
    if (cg_span_starts(kind, "PERF_RECORD_FORK(") && cg_span_cut(kind, ":", &process, &child))
        cg_perf_waits_new_thread(waits, leading_id(child));
    if (!cg_span_starts(kind, "PERF_RECORD_SWITCH"))
        return true;
    cg_span direction = cg_span_take_word(&record);
    if (cg_span_is(direction, "IN"))
        return cg_perf_waits_switch_in(waits, thread_of(header), ns);
    bool was_preempted = cg_span_is(cg_span_take_word(&record), "preempt");
    if (cg_span_is(direction, "OUT"))
        cg_perf_waits_switch_out(waits, thread_of(header),
                                 was_preempted ? CG_PERF_PREEMPTED : CG_PERF_BLOCKED, ns);
    return true;
}
