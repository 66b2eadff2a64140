#include "cg/names/thread_pool.h"

/* Whether a number after this text counts threads. That of "python3" or "x264" is part of a word.
 * Those of "0:6360", "Thread 7" and "Thread_7" are the ids of threads that have no name. */
static bool precedes_serial_number(cg_span text)
{
    if (!text.length || cg_is_digit(text.data[0]) || cg_span_is(text, "Thread ") ||
        cg_span_is(text, "Thread_"))
        return false;
    return cg_is_one_of(text.data[text.length - 1], "-_#/: ") || cg_span_ends(text, "Thread") ||
           cg_span_ends(text, "thread") || cg_span_ends(text, "Worker") ||
           cg_span_ends(text, "worker");
}

bool cg_thread_add_pool_name(cg_buffer *out, cg_span thread)
{
    cg_span numbered = thread, target;
    if (cg_span_ends(thread, ")"))
        cg_span_cut(thread, " (", &numbered, &target);
    cg_span start = numbered;
    while (start.length && cg_is_digit(start.data[start.length - 1]))
        start.length--;
    if (start.length == numbered.length || !precedes_serial_number(start))
        return false;
    cg_buffer_add(out, start);
    cg_buffer_add_char(out, '*');
    cg_buffer_add(out, cg_span_from(thread, numbered.length));
    return true;
}
