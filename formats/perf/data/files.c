#include "formats/perf/data/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_USED_BYTES = 32 << 20 };

void cg_perf_files_free(cg_perf_files *files)
{
    for (size_t i = 0; i < files->mapped.count; i++)
        munmap((void *)files->mapped.items[i].data, files->mapped.items[i].length);
    free(files->mapped.items);
}

bool cg_perf_files_map(cg_perf_files *files, const char *path, cg_span *bytes)
{
    struct stat status;
    *bytes = (cg_span){0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size > SIZE_MAX / 2)
        return false;
    if (!status.st_size)
        return true;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    void *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED)
        return false;
    *bytes = (cg_span){start, (size_t)status.st_size};
    CG_PUSH(files->mapped, *bytes);
    return true;
}

void cg_perf_files_count_use(cg_perf_files *files, size_t bytes)
{
    files->used_bytes += bytes;
    if (files->used_bytes < MOST_USED_BYTES)
        return;
    files->used_bytes = 0;
    for (size_t i = 0; i < files->mapped.count; i++)
        madvise((void *)files->mapped.items[i].data, files->mapped.items[i].length, MADV_DONTNEED);
}
