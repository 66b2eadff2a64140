#include "formats/perf/wait.h"

#include "cg/base/amount.h"

#define HOW_TO_RECORD "'perf record -g -e context-switches -c 1 --switch-events'"

/* The most that may be missing, of the waits or of their stacks, before the user is told. */
enum { TOLERATED_PERCENT = 10 };

/* The stack is kept as frames, and enters the profile when the wait ends. Its label is not known
 * when it is sampled, and each set of labels has its own tree. */
typedef struct {
    CG_ARRAY(cg_frame) stack; /* outermost first; empty if the switch was not sampled */
    cg_task task;
    cg_id program; /* CG_NONE until the thread's first sample */
    bool is_waiting;
    cg_perf_departure departure;
    uint64_t since_ns;
} thread_state;

struct cg_perf_waits {
    cg_reading *reading;
    cg_samples samples;
    cg_numbering thread_ids;
    CG_ARRAY(thread_state) threads; /* by id in `thread_ids` */
    bool has_samples, has_records;

    cg_column cost, program_cost;
    cg_times times;
    cg_cost total, without_stack;
    uint64_t ended_count;
    uint64_t missed_count; /* waits whose thread was seen to leave again, but not to return */
};

cg_perf_waits *cg_perf_waits_new(cg_reading *reading)
{
    cg_perf_waits *waits = CG_NEW(cg_perf_waits, 1);
    waits->reading = waits->samples.reading = reading;
    return waits;
}

void cg_perf_waits_free(cg_perf_waits *waits)
{
    if (!waits)
        return;
    for (size_t i = 0; i < waits->threads.count; i++)
        free(waits->threads.items[i].stack.items);
    free(waits->threads.items);
    cg_numbering_free(&waits->thread_ids);
    cg_samples_free(&waits->samples);
    cg_column_free(&waits->cost);
    cg_times_free(&waits->times);
    cg_column_free(&waits->program_cost);
    free(waits);
}

/* Returns NULL for the threads that are ignored. */
static thread_state *state_of(cg_perf_waits *waits, uint32_t thread)
{
    if (!thread || thread == UINT32_MAX)
        return NULL;
    cg_id id = cg_numbering_add(&waits->thread_ids, thread);
    if (id == waits->threads.count)
        CG_PUSH(waits->threads, (thread_state){.program = CG_NONE});
    return &waits->threads.items[id];
}

void cg_perf_waits_sample(cg_perf_waits *waits, uint32_t thread, cg_id program,
                          const cg_samples *samples)
{
    thread_state *state = state_of(waits, thread);
    if (!state)
        return;
    waits->has_samples = true;
    waits->missed_count += state->is_waiting;
    state->is_waiting = false;
    state->task = samples->task;
    state->program = program;
    state->stack.count = 0;
    for (size_t i = 0; i < samples->depth; i++)
        CG_PUSH(state->stack, samples->path[i].frame);
}

static void start_wait(thread_state *state, cg_perf_departure departure, uint64_t ns)
{
    if (!state)
        return;
    state->is_waiting = departure != CG_PERF_EXITED;
    state->departure = departure;
    state->since_ns = ns;
}

static bool enter_stack(cg_perf_waits *waits, const thread_state *state)
{
    cg_samples *samples = &waits->samples;
    cg_samples_task(samples, state->task);
    if (waits->reading->options->want_labels)
        cg_samples_label(samples, cg_span_of("state"),
                         cg_span_of(state->departure == CG_PERF_BLOCKED ? "blocked" : "preempted"));
    cg_samples_start(samples, 0);
    for (size_t i = 0; i < state->stack.count; i++) {
        if (!cg_samples_enter(samples, state->stack.items[i]))
            return false;
    }
    return true;
}

/* The total is checked for overflow, so its parts need no check. */
static bool charge_wait(cg_perf_waits *waits, const thread_state *state, uint64_t end_ns)
{
    cg_cost length = end_ns - state->since_ns;
    if (__builtin_add_overflow(waits->total, length, &waits->total))
        return cg_reading_fail(waits->reading, CG_COST_OVERFLOW);
    waits->ended_count++;
    if (!state->stack.count)
        waits->without_stack += length;
    if (state->program != CG_NONE)
        cg_column_add(&waits->program_cost, state->program, length);
    if (!enter_stack(waits, state))
        return false;
    cg_samples_period(&waits->samples, state->since_ns, end_ns);
    cg_id leaf = cg_samples_leaf(&waits->samples);
    cg_cost selected = cg_samples_select(&waits->samples, &waits->times, leaf, length);
    if (leaf != CG_NONE)
        cg_column_add(&waits->cost, leaf, selected);
    return true;
}

static bool end_wait(cg_perf_waits *waits, thread_state *state, uint64_t ns)
{
    if (!state)
        return true;
    bool ok = !state->is_waiting || ns < state->since_ns || charge_wait(waits, state, ns);
    state->is_waiting = false;
    state->stack.count = 0;
    return ok;
}

void cg_perf_waits_switch_out(cg_perf_waits *waits, uint32_t thread, cg_perf_departure departure,
                              uint64_t ns)
{
    waits->has_records = true;
    start_wait(state_of(waits, thread), departure, ns);
}

bool cg_perf_waits_switch_in(cg_perf_waits *waits, uint32_t thread, uint64_t ns)
{
    waits->has_records = true;
    return end_wait(waits, state_of(waits, thread), ns);
}

bool cg_perf_waits_tracepoint(cg_perf_waits *waits, uint32_t thread, cg_perf_departure departure,
                              uint32_t next_thread, uint64_t ns)
{
    if (waits->has_records)
        return true;
    start_wait(state_of(waits, thread), departure, ns);
    return end_wait(waits, state_of(waits, next_thread), ns);
}

void cg_perf_waits_new_thread(cg_perf_waits *waits, uint32_t thread)
{
    cg_id id = cg_numbering_find(&waits->thread_ids, thread);
    if (id == CG_NONE)
        return;
    free(waits->threads.items[id].stack.items);
    waits->threads.items[id] = (thread_state){.program = CG_NONE};
}

/* The tracepoint fires in the thread that leaves. Unless the whole machine was recorded, it shows a
 * thread's return only when another recorded thread makes way, and those few waits would mislead.
 */
static bool has_times(const cg_perf_waits *waits)
{
    return waits->ended_count &&
           (waits->has_records ||
            cg_percent(waits->missed_count, waits->missed_count + waits->ended_count) <=
                TOLERATED_PERCENT);
}

static void note_missing_part(const cg_perf_waits *waits)
{
    cg_reading *reading = waits->reading;
    if (!reading->is_first_input)
        return;
    if (waits->has_samples && !waits->has_records)
        cg_note(reading->notes,
                "%.200s shows how often threads waited, but not for how long; record with "
                "--switch-events, and print with 'perf script --show-switch-events'",
                reading->input->name);
    else if (!waits->has_samples && waits->ended_count)
        cg_note(reading->notes,
                "%.200s shows when threads waited, but not where; record with " HOW_TO_RECORD,
                reading->input->name);
}

static void move_column(cg_column *to, cg_column *from)
{
    cg_column_free(to);
    *to = *from;
    *from = (cg_column){0};
}

bool cg_perf_waits_finish(cg_perf_waits *waits, const cg_perf_events *events,
                          cg_column *program_cost)
{
    cg_reading *reading = waits->reading;
    if (!waits->has_samples || !has_times(waits)) {
        note_missing_part(waits);
        return true;
    }
    cg_id metric = cg_reading_metric(reading, cg_span_of("wait"), cg_span_of("ns"));
    if (metric == CG_NONE || !cg_reading_charge(reading, metric, CG_NONE, waits->total))
        return false;
    move_column(&reading->profile->metrics.items[metric].self, &waits->cost);
    cg_times_add_all(&reading->profile->metrics.items[metric].times, &waits->times);
    if (events->used_events == 1) {
        reading->profile->default_metric = metric;
        move_column(program_cost, &waits->program_cost);
    } else if (!reading->has_chosen_metric) {
        cg_note(reading->notes, "-metric wait shows the time that threads spent off the CPU");
    }
    if (cg_percent(waits->without_stack, waits->total) > TOLERATED_PERCENT)
        cg_reading_warn(reading, 0,
                        "%s of the waiting time has no stack; to sample every switch, record "
                        "with " HOW_TO_RECORD,
                        cg_amount_percent(cg_exact(waits->without_stack), waits->total, 0).text);
    return true;
}
