#include "cli/os/store.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int file = -1;
static uint64_t length;

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool cg_store_add(cg_span bytes, uint64_t *place)
{
    if (file < 0)
        file = open(temporary_folder(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    if (bytes.length &&
        pwrite(file, bytes.data, bytes.length, (off_t)length) != (ssize_t)bytes.length)
        return false;
    *place = length;
    length += bytes.length;
    return true;
}

bool cg_store_fetch(uint64_t place, void *into, size_t size)
{
    return pread(file, into, size, (off_t)place) == (ssize_t)size;
}
