#include "formats/perf/programs.h"

#include "cg/base/amount.h"

enum { LONGEST_NAME = 15, SOLE_PROGRAM_PERCENT = 95, MOST_IN_TITLE = 3, MOST_IN_NOTE = 5 };

void cg_perf_programs_free(cg_perf_programs *programs)
{
    cg_pool_free(&programs->names);
    cg_pool_free(&programs->process_ids);
    free(programs->processes.items);
}

static cg_perf_process *process_of(cg_perf_programs *programs, cg_span process_id)
{
    cg_id id = cg_pool_add(&programs->process_ids, process_id);
    if (id == programs->processes.count)
        CG_PUSH(programs->processes, (cg_perf_process){.name = CG_NONE});
    return &programs->processes.items[id];
}

cg_perf_task cg_perf_programs_task(cg_perf_programs *programs, cg_span process_id, cg_id thread,
                                   bool is_main_thread)
{
    cg_perf_process *process = process_of(programs, process_id);
    if (process->name == CG_NONE || (!process->was_executed && is_main_thread))
        process->name = thread;
    return (cg_perf_task){thread, process->name};
}

void cg_perf_programs_rename(cg_perf_programs *programs, cg_span process_id, cg_span name,
                             bool is_exec)
{
    cg_perf_process *process = process_of(programs, process_id);
    if (is_exec || !process->was_executed)
        *process = (cg_perf_process){cg_pool_add(&programs->names, name), is_exec};
}

void cg_perf_programs_fork(cg_perf_programs *programs, cg_span child, cg_span parent)
{
    cg_id inherited = process_of(programs, parent)->name;
    *process_of(programs, child) = (cg_perf_process){.name = inherited};
}

cg_perf_task cg_perf_programs_identify(cg_perf_programs *programs, const cg_perf_header *header)
{
    cg_id thread = cg_pool_add(&programs->names, header->command);
    cg_span process_id, thread_id;
    if (!cg_span_cut(header->ids, "/", &process_id, &thread_id))
        return (cg_perf_task){thread, thread};
    return cg_perf_programs_task(programs, process_id, thread,
                                 cg_span_equal(process_id, thread_id));
}

/* PERF_RECORD_COMM: NAME:PID/TID, with " exec" before the colon if that is the cause. */
static void read_comm_record(cg_perf_programs *programs, cg_span rest)
{
    bool is_exec = cg_span_take(&rest, " exec");
    cg_span name, ids, process_id, thread_id;
    if (!cg_span_take(&rest, ": ") || !cg_span_cut_last(cg_span_trim(rest), ":", &name, &ids) ||
        !cg_span_cut(ids, "/", &process_id, &thread_id) || !cg_span_equal(process_id, thread_id))
        return;
    cg_perf_programs_rename(programs, process_id, name, is_exec);
}

/* PERF_RECORD_FORK(PID:TID):(PID:TID), with the child first. */
static void read_fork_record(cg_perf_programs *programs, cg_span rest)
{
    cg_span child = cg_span_take_digits(&rest), ids;
    if (!cg_span_cut(rest, "):(", &ids, &rest))
        return;
    cg_span parent = cg_span_take_digits(&rest);
    if (!cg_span_equal(child, parent))
        cg_perf_programs_fork(programs, child, parent);
}

void cg_perf_programs_read_record(cg_perf_programs *programs, cg_span record)
{
    if (cg_span_take(&record, "PERF_RECORD_COMM"))
        read_comm_record(programs, record);
    else if (cg_span_take(&record, "PERF_RECORD_FORK("))
        read_fork_record(programs, record);
}

typedef struct {
    const cg_pool *names;
    const cg_column *cost;
} ranking;

static int compare_programs(const void *context, cg_id a, cg_id b)
{
    const ranking *by = context;
    int order = CG_COMPARE(cg_column_value(by->cost, b), cg_column_value(by->cost, a));
    return order ? order : strcmp(cg_pool_text(by->names, a), cg_pool_text(by->names, b));
}

/* Lists the programs, the costliest first. Threads can rename themselves, so without process ids a
 * name counts as a program only if it is the only one, or an object has the same name. perf-exec is
 * perf itself, just before it executes the program. */
static cg_id_list list_programs(cg_perf_programs *programs, const cg_profile *profile,
                                const cg_column *cost)
{
    size_t count = programs->names.strings.count;
    bool are_all_programs = programs->processes.count || count == 1;
    bool *has_object = CG_NEW(bool, count);
    for (size_t i = 0; !are_all_programs && i < profile->masters.count; i++) {
        cg_span object = cg_span_base_name(cg_span_of(profile->masters.items[i].module));
        object.length = CG_MIN(object.length, LONGEST_NAME);
        cg_id id = cg_pool_find(&programs->names, object);
        if (id != CG_NONE)
            has_object[id] = true;
    }
    cg_id_list found = {0};
    for (cg_id id = 0; id < count; id++) {
        cg_span name = cg_pool_span(&programs->names, id);
        if ((are_all_programs || has_object[id]) && cg_column_value(cost, id) && name.length &&
            !cg_span_is(name, "perf-exec"))
            CG_PUSH(found, id);
    }
    free(has_object);
    cg_ids_sort(found.items, found.count, compare_programs, &(ranking){&programs->names, cost});
    return found;
}

/* "a, b and 2 more"; with shares, unless the total is 0. */
static void add_names(cg_buffer *out, const ranking *by, const cg_id_list *found, size_t most,
                      cg_cost total)
{
    for (size_t i = 0; i < CG_MIN(found->count, most); i++) {
        cg_buffer_add_text(out, !i ? "" : i + 1 == found->count ? " and " : ", ");
        cg_buffer_format(out, "%.80s", cg_pool_text(by->names, found->items[i]));
        cg_figure cost = cg_exact(cg_column_value(by->cost, found->items[i]));
        if (total)
            cg_buffer_format(out, " %s", cg_amount_percent(cost, total, 0).text);
    }
    if (found->count > most)
        cg_buffer_format(out, " and %zu more", found->count - most);
}

void cg_perf_programs_describe(cg_perf_programs *programs, cg_reading *reading,
                               const cg_column *cost)
{
    cg_profile *profile = reading->profile;
    ranking by = {&programs->names, cost};
    cg_id_list found = list_programs(programs, profile, cost);
    cg_cost of_programs = 0;
    for (size_t i = 0; i < found.count; i++)
        of_programs += cg_column_value(cost, found.items[i]);
    if (found.count &&
        cg_percent(cg_column_value(cost, found.items[0]), of_programs) >= SOLE_PROGRAM_PERCENT)
        found.count = 1;
    cg_buffer text = {0};
    add_names(&text, &by, &found, MOST_IN_TITLE, 0);
    profile->title = cg_profile_text(profile, cg_buffer_span(&text));
    if (found.count > 1 && reading->is_first_input) {
        cg_buffer_truncate(&text, 0);
        add_names(&text, &by, &found, MOST_IN_NOTE,
                  profile->metrics.items[profile->default_metric].total);
        cg_note(reading->notes,
                "%.200s holds several programs: %s; -focus '(attr process \"NAME\")' selects one",
                reading->input->name, text.data);
    }
    cg_buffer_free(&text);
    free(found.items);
}
