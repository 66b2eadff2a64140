/* formats/names/tracer.h: what bpftrace and bcc print around a function's name. It appears in their
 * own output and in the folded stacks that are made from it. Each function removes one part, and
 * says whether it was there. */
#ifndef CG_TRACER_H
#define CG_TRACER_H

#include "cg/profile/profile.h"

#define CG_KERNEL_MODULE "[kernel]"

/* "[inlined] f" */
bool cg_tracer_take_inlined_mark(cg_span *name);

/* The file and line of "f+12@/src/a.c:7". An inlined function has no offset before them. */
bool cg_tracer_take_source(cg_function *function, bool is_inlined);

/* The module of "f+0xc [libc.so.6]" or "[unknown] [libc.so.6]". */
bool cg_tracer_take_module(cg_function *function);

/* "f+12" or "f+0xc" */
bool cg_tracer_take_offset(cg_span *name);

#endif
