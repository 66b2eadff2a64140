#include "formats/perf/data/replay.h"

#include "formats/perf/data/chain.h"
#include "formats/perf/data/counters.h"
#include "formats/perf/tally.h"

struct cg_perf_replay {
    cg_perf_setup *setup;
    cg_perf_tally tally;
    cg_perf_code code;
    cg_perf_tasks tasks;
    cg_perf_chains chains;
    cg_perf_counters counters;
    cg_id_list event_of_attr; /* CG_NONE until it has a sample */
    uint64_t first_ns, damaged_samples;
    uint64_t lost_in_buffers,
        lost_by_events; /* two counts of the same loss; either may be absent */
};

cg_perf_replay *cg_perf_replay_new(cg_reading *reading, cg_perf_setup *setup, cg_span cache)
{
    cg_perf_replay *replay = CG_NEW(cg_perf_replay, 1);
    replay->setup = setup;
    replay->tally = cg_perf_tally_start(reading);
    replay->tally.stack.is_exact = true;
    replay->code =
        (cg_perf_code){.stack = &replay->tally.stack, .kernel = {.setup = setup, .cache = cache}};
    replay->tasks = (cg_perf_tasks){.code = &replay->code, .programs = &replay->tally.programs};
    replay->chains.code = &replay->code;
    return replay;
}

void cg_perf_replay_free(cg_perf_replay *replay)
{
    cg_perf_tasks_free(&replay->tasks);
    cg_perf_counters_free(&replay->counters);
    cg_perf_code_free(&replay->code);
    cg_perf_tally_free(&replay->tally);
    free(replay->event_of_attr.items);
    free(replay);
}

static cg_id event_of(cg_perf_replay *replay, cg_id attr)
{
    while (replay->event_of_attr.count <= attr)
        CG_PUSH(replay->event_of_attr, CG_NONE);
    cg_id *event = &replay->event_of_attr.items[attr];
    if (*event == CG_NONE)
        *event = cg_perf_event_named(&replay->tally.events, replay->setup->attrs.items[attr].name);
    return *event;
}

/* perf's text has whole microseconds, and both forms of a recording should give the same figures.
 */
static uint64_t since_first_sample(const cg_perf_replay *replay, uint64_t ns)
{
    uint64_t us = ns / 1000, first_us = replay->first_ns / 1000;
    return replay->tally.events.sample_count ? (us - CG_MIN(us, first_us)) * 1000 : 0;
}

static bool report_switch(cg_perf_replay *replay, const cg_perf_sample *sample, cg_id program)
{
    cg_perf_tally *tally = &replay->tally;
    cg_perf_departure departure;
    uint32_t next_thread;
    cg_perf_waits_sample(tally->waits, sample->tid, program, &tally->samples);
    return !cg_sched_switch_parse(replay->setup->sched_switch, sample->raw, &departure,
                                  &next_thread) ||
           cg_perf_waits_tracepoint(tally->waits, sample->tid, departure, next_thread,
                                    since_first_sample(replay, sample->time_ns));
}

/* `attr` and `period` are the sample's own, or those of a member of its group. */
static bool add_sample(cg_perf_replay *replay, const cg_perf_sample *sample, cg_id attr,
                       uint64_t period)
{
    cg_perf_tally *tally = &replay->tally;
    if (!tally->events.sample_count)
        replay->first_ns = sample->time_ns;
    if (cg_read_options_need_times(tally->reading->options) && sample->time_ns)
        cg_samples_time(&tally->samples, since_first_sample(replay, sample->time_ns));
    cg_perf_task task = cg_perf_tasks_identify(&replay->tasks, sample->pid, sample->tid);
    cg_perf_charge charge = {event_of(replay, attr), task.process, true, period};
    cg_perf_ending ending = cg_perf_chains_follow(
        &replay->chains, sample, cg_perf_tasks_memory(&replay->tasks, sample->pid));
    if (!cg_perf_tally_add(tally, charge, task.thread, ending))
        return false;
    return !tally->events.events.items[charge.event].is_switch ||
           report_switch(replay, sample, task.process);
}

static bool read_sample(cg_perf_replay *replay, cg_perf_record record)
{
    cg_perf_sample sample;
    if (!cg_perf_sample_parse(replay->setup, record, &sample)) {
        replay->damaged_samples++;
        return true;
    }
    if (!sample.counts.length)
        return add_sample(replay, &sample, sample.attr, sample.period);
    for (cg_perf_advance member;
         cg_perf_counters_take(&replay->counters, replay->setup, &sample, &member);) {
        if (!add_sample(replay, &sample, member.attr, member.period))
            return false;
    }
    return true;
}

static bool read_switch(cg_perf_replay *replay, cg_perf_record record)
{
    enum { SWITCHED_OUT = 1 << 13, PREEMPTED = 1 << 14 };
    cg_perf_sample origin;
    if (!cg_perf_sample_parse_origin(replay->setup, record, &origin))
        return true;
    uint64_t ns = since_first_sample(replay, origin.time_ns);
    if (!(record.misc & SWITCHED_OUT))
        return cg_perf_waits_switch_in(replay->tally.waits, origin.tid, ns);
    cg_perf_waits_switch_out(replay->tally.waits, origin.tid,
                             record.misc & PREEMPTED ? CG_PERF_PREEMPTED : CG_PERF_BLOCKED, ns);
    return true;
}

bool cg_perf_replay_record(cg_perf_replay *replay, cg_perf_record record)
{
    enum { DROPPED_BY_FILTER = 1 << 15 };
    cg_fields fields = cg_fields_of(record.body);
    switch (record.type) {
    case CG_RECORD_SAMPLE:
        return read_sample(replay, record);
    case CG_RECORD_SWITCH:
    case CG_RECORD_SWITCH_CPU_WIDE:
        return read_switch(replay, record);
    case CG_RECORD_LOST:
        cg_fields_u64(&fields); /* the stream's id */
        replay->lost_in_buffers =
            cg_cost_saturating_add(replay->lost_in_buffers, cg_fields_u64(&fields));
        return true;
    case CG_RECORD_LOST_SAMPLES:
        if (!(record.misc & DROPPED_BY_FILTER))
            replay->lost_by_events =
                cg_cost_saturating_add(replay->lost_by_events, cg_fields_u64(&fields));
        return true;
    case CG_RECORD_FORK:
        cg_fields_u64(&fields); /* the ids of both processes */
        cg_perf_waits_new_thread(replay->tally.waits, cg_fields_u32(&fields));
        break;
    default:
        break;
    }
    cg_perf_tasks_read_record(&replay->tasks, record);
    return true;
}

bool cg_perf_replay_finish(cg_perf_replay *replay)
{
    cg_perf_setup *setup = replay->setup;
    if (replay->damaged_samples)
        cg_reading_warn_cut(replay->tally.reading, 0, "damaged samples are left out: %llu",
                            (unsigned long long)replay->damaged_samples);
    if (replay->chains.not_unwound)
        cg_reading_warn(replay->tally.reading, 0,
                        "%llu samples have no callers, because 32-bit Arm code cannot be unwound; "
                        "build it with frame pointers, and record with -g",
                        (unsigned long long)replay->chains.not_unwound);
    replay->tally.problems.lost_in_records =
        CG_MAX(replay->lost_in_buffers, replay->lost_by_events);
    cg_perf_code_note_unnamed(&replay->code);
    cg_buffer list = {0};
    for (cg_id id = 0; id < setup->build_ids.count; id++) {
        if (setup->build_ids.items[id].length)
            cg_buffer_format(&list, "%s %s\n", setup->build_ids.items[id].data,
                             cg_pool_text(&setup->paths, id));
    }
    for (size_t i = 0; i < replay->code.modules.count; i++) {
        const cg_perf_module *module = &replay->code.modules.items[i];
        if (module->found_build_id.length)
            cg_buffer_format(&list, "%s %s\n", module->found_build_id.data, module->path.data);
    }
    bool ok = cg_perf_tally_finish(
        &replay->tally, (cg_perf_builds){cg_buffer_span(&list), replay->code.kernel.cache});
    cg_buffer_free(&list);
    return ok;
}
