#include "formats/perf/data/inode.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/fs.h>
#endif

/* 0 if unknown. */
static uint32_t generation_of(const char *path)
{
    /* The request is declared with a long, but file systems write an int. */
    uint32_t generation[2] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return 0;
#ifdef __linux__
    ioctl(descriptor, FS_IOC_GETVERSION, generation);
#endif
    close(descriptor);
    return generation[0];
}

cg_inode_match cg_perf_inode_match(cg_perf_inode recorded, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_ino != recorded.number)
        return CG_INODE_OTHER_NUMBER;
    uint32_t generation = recorded.generation ? generation_of(path) : 0;
    if (!generation)
        return CG_INODE_SAME_NUMBER;
    return generation == recorded.generation ? CG_INODE_SAME : CG_INODE_REUSED;
}
