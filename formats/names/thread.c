#include "formats/names/thread.h"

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
    /* Python's own sampler, and Austin. */
    bool is_marked = cg_span_take(&text, "tid:") || cg_span_take(&text, "T");
    return is_marked && is_id(text) ? text : (cg_span){0};
}

static cg_span process_of(cg_span text)
{
    cg_span id, name, rest = text;
    /* py-spy's `process 7:"python app.py"`. */
    if (cg_span_take(&rest, "process ") && cg_span_cut(rest, ":\"", &id, &name) && is_id(id))
        return cg_span_take_suffix(&name, "\"") && name.length ? name : id;
    /* dotnet-trace's "Process64 app (7) Args: ...". */
    rest = text;
    if ((cg_span_take(&rest, "Process64 ") || cg_span_take(&rest, "Process32 ")) &&
        cg_span_cut(rest, " (", &name, &id))
        return name;
    return cg_span_take(&text, "P") && is_id(text) ? text : (cg_span){0};
}

cg_task cg_task_of_frame(cg_span text)
{
    cg_span name, ids, process_id, thread_id;
    /* stackcollapse-perf.pl --tid: "app-7/8". */
    if (cg_span_cut_last(text, "-", &name, &ids) && name.length &&
        cg_span_cut(ids, "/", &process_id, &thread_id) && is_id(process_id) && is_id(thread_id))
        return (cg_task){.thread = name, .process = process_id};
    return (cg_task){thread_of(text), process_of(text)};
}

bool cg_task_take_frame(cg_task *task, cg_span text)
{
    cg_task stated = cg_task_of_frame(text);
    if (stated.thread.length)
        task->thread = stated.thread;
    if (stated.process.length)
        task->process = stated.process;
    return stated.process.length && !stated.thread.length;
}
