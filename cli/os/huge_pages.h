/* cli/os/huge_pages.h: tuning the C library's allocator for one short run. */
#ifndef CG_HUGE_PAGES_H
#define CG_HUGE_PAGES_H

/* Only a matter of speed: does nothing where it does not apply. */
void cg_huge_pages_prepare(void);

#endif
