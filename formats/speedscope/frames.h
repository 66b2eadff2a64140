/* formats/speedscope/frames.h: turns the frames and stacks of a speedscope file into functions and
 * calling contexts. */
#ifndef CG_SPEEDSCOPE_FRAMES_H
#define CG_SPEEDSCOPE_FRAMES_H

#include "formats/samples.h"
#include "formats/speedscope/file.h"

typedef struct cg_speedscope_frames cg_speedscope_frames;

/* Both arguments must outlive the result. */
cg_speedscope_frames *cg_speedscope_frames_new(const cg_speedscope_file *file, cg_samples *samples);
void cg_speedscope_frames_free(cg_speedscope_frames *frames);

/* Sets *copy to the innermost frame of a stack, or to CG_NONE if the stack is empty. `task` is the
 * thread and process of its profile; the stack's own outer frames may override either. Returns
 * false, with a message, if the stack is too deep. */
bool cg_speedscope_find_stack(cg_speedscope_frames *frames, cg_id stack, cg_task task, cg_id *copy);

/* For prefetching: the copy of a stack if all stacks were placed in advance, otherwise CG_NONE. */
cg_id cg_speedscope_known_copy(const cg_speedscope_frames *frames, cg_id stack);

#endif
