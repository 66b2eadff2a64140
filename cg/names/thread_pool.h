/* cg/names/thread_pool.h: the name that the threads of one pool have in common. */
#ifndef CG_THREAD_POOL_H
#define CG_THREAD_POOL_H

#include "cg/base/buffer.h"

/* If the thread's name ends in a serial number, appends the name with a star in its place, and
 * returns true: "pool-1-thread-3" gives "pool-1-thread-*", and Python's "Thread-5 (serve)" gives
 * "Thread-* (serve)". */
bool cg_thread_add_pool_name(cg_buffer *out, cg_span thread);

#endif
