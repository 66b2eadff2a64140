/* cli/heap.h: tuning the C library's allocator for one short run. */
#ifndef CG_HEAP_H
#define CG_HEAP_H

/* Only a matter of speed: does nothing where it does not apply. */
void cg_heap_prepare(void);

#endif
