/* formats/names/thread.h: the outer frames with which profilers name a thread or a process. */
#ifndef CG_THREAD_H
#define CG_THREAD_H

#include "cg/base/span.h"

/* The thread and process of a sample. Each is a name if there is one, otherwise a number, and empty
 * if the file states neither. */
typedef struct {
    cg_span thread, process;
} cg_task;

static inline cg_span cg_name_or_number(cg_span name, cg_span number)
{
    return name.length ? name : number;
}

/* Returns what a frame such as "thread (7): worker" states. The result points into the text. */
cg_task cg_task_of_frame(cg_span text);

/* Updates *task from one frame of a stack, starting with the outermost. Returns true if the next
 * frame may say more: py-spy lists a process below those that started it, and then the thread. */
bool cg_task_take_frame(cg_task *task, cg_span text);

#endif
