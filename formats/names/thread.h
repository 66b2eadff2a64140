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

/* Whether these are Austin's outermost frames, as in "P6;T7". Either name alone may well be that of
 * a function. */
bool cg_frames_name_austin_task(cg_span outer, cg_span inner);

/* Call this for the frames of a stack from the outermost, with *task empty at first. If the frame
 * is no function but a heading such as "thread (7): worker", it updates *task to point into the
 * text. Otherwise it returns false, and all the remaining frames are functions. */
bool cg_task_take_frame(cg_task *task, cg_span text, bool is_austin);

/* Whether cg_task_take_frame could accept this as the outermost frame. */
static inline bool cg_frame_may_name_task(cg_span text)
{
    return cg_task_take_frame(&(cg_task){0}, text, true);
}

#endif
