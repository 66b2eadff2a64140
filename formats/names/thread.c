#include "formats/names/thread.h"

#include "cg/names/private.h"
#include "formats/input/hex.h"

/* "6360", "0x7F2A", or Austin's "0:6360" with its interpreter. */
static bool is_id(cg_span text)
{
    cg_span_take(&text, "0x");
    bool has_digit = false;
    for (size_t i = 0; i < text.length; i++) {
        if (!cg_is_hex(text.data[i]) && text.data[i] != ':')
            return false;
        has_digit |= cg_is_digit(text.data[i]);
    }
    return has_digit;
}

/* Empty unless the text is the prefix followed by an id. */
static cg_span id_after(const char *prefix, cg_span text)
{
    return cg_span_take(&text, prefix) && is_id(text) ? text : (cg_span){0};
}

static cg_span thread_of(cg_span text)
{
    cg_span id, name, rest = text;
    /* py-spy's "thread (7): worker" and "thread (7)"; dotnet-trace's "Thread (7)". */
    if ((cg_span_take(&rest, "thread (") || cg_span_take(&rest, "Thread (")) &&
        cg_span_cut(rest, ")", &id, &name) && is_id(id))
        return cg_span_take(&name, ": ") && name.length ? name : id;
    /* async-profiler's "[worker tid=7]" and "[tid=7]". */
    rest = text;
    if (cg_span_take(&rest, "[") && cg_span_take_suffix(&rest, "]") &&
        cg_span_cut_last(rest, "tid=", &name, &id) && is_id(id))
        return name.length ? cg_span_trim(name) : id;
    /* Python's own sampler. */
    return id_after("tid:", text);
}

static cg_span process_of(cg_span text)
{
    cg_span id, name, rest = text;
    /* py-spy's `process 7:"python app.py"`. */
    if (cg_take_process_prefix(&rest)) {
        if (cg_span_take_suffix(&rest, "\"") && rest.length)
            return cg_command_program(rest);
        rest = cg_span_from(text, strlen("process "));
        return cg_span_take_digits(&rest);
    }
    /* dotnet-trace's "Process64 app (7) Args: ...". */
    rest = text;
    if ((cg_span_take(&rest, "Process64 ") || cg_span_take(&rest, "Process32 ")) &&
        cg_span_cut(rest, " (", &name, &id))
        return name;
    return (cg_span){0};
}

static cg_task task_of(cg_span text, bool is_austin)
{
    cg_span name, ids, process_id, thread_id;
    /* stackcollapse-perf.pl --tid: "app-7/8", or "app-?/8" if perf did not print the process. */
    if (cg_span_cut_last(text, "-", &name, &ids) && name.length &&
        cg_span_cut(ids, "/", &process_id, &thread_id) && is_id(thread_id)) {
        if (is_id(process_id))
            return (cg_task){.thread = name, .process = process_id};
        if (cg_span_is(process_id, "?"))
            return (cg_task){.thread = name};
    }
    cg_task task = {thread_of(text), process_of(text)};
    if (is_austin && !task.thread.length && !task.process.length)
        return (cg_task){id_after("T", text), id_after("P", text)};
    return task;
}

bool cg_frames_name_austin_task(cg_span outer, cg_span inner)
{
    return id_after("P", outer).length && id_after("T", inner).length;
}

bool cg_task_take_frame(cg_task *task, cg_span text, bool is_austin)
{
    /* The thread comes last. Before it, py-spy lists a process below those that started it, and
     * dotnet-trace has two frames that say nothing. */
    if (task->thread.length)
        return false;
    if (task->process.length &&
        (cg_span_is(text, "(Non-Activities)") || cg_span_is(text, "Threads")))
        return true;
    cg_task stated = task_of(text, is_austin);
    task->thread = stated.thread;
    if (stated.process.length)
        task->process = stated.process;
    return stated.thread.length || stated.process.length;
}
