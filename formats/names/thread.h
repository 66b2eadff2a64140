/* formats/names/thread.h: the outer frames with which profilers name a thread or a process. */
#ifndef CG_THREAD_H
#define CG_THREAD_H

#include "cg/base/span.h"

/* Each is a name where there is one, else a number, and empty if it is not stated. */
typedef struct {
    cg_span thread, process;
} cg_task;

/* What a frame such as "thread (7): worker" states; the result lies in the text. */
cg_task cg_task_of_frame(cg_span text);

#endif
