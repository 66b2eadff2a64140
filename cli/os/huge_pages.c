#include "cli/os/huge_pages.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, HUGE_PAGE = 2 * MEGABYTE, RESERVED = 256 * MEGABYTE };

static bool is_memory_unlimited(void)
{
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur == RLIM_INFINITY &&
           getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY;
}

/* Page faults and TLB misses take a quarter of the time on a large profile. So we make malloc serve
 * large arrays from its main heap, where freed memory is reused, and ask for huge pages there. The
 * start of the heap keeps normal pages, so that a small run stays small. The reserved address space
 * costs nothing unless a limit is set on it. */
void cg_huge_pages_prepare(void)
{
    if (!is_memory_unlimited())
        return;
    mallopt(M_MMAP_THRESHOLD, 16 * MEGABYTE);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
    mallopt(M_TOP_PAD, RESERVED);
    char *before = sbrk(0);
    void *volatile trigger = malloc(MEGABYTE);
    char *after = sbrk(0);
    free(trigger);
    mallopt(M_TOP_PAD, MEGABYTE);
    char *start = before + HUGE_PAGE - (uintptr_t)before % HUGE_PAGE;
    if (after > start)
        madvise(start, (size_t)(after - start), MADV_HUGEPAGE);
}
#else
void cg_huge_pages_prepare(void)
{
}
#endif
