#include "formats/input/source.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

void cg_source_fail(cg_source *source, bool cut_off, const char *format, ...)
{
    cg_source_fault *fault = source->fault;
    if (fault->failed)
        return;
    fault->failed = true;
    fault->cut_off = cut_off;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
}

typedef struct {
    cg_source source;
    int descriptor;
    const cg_host *host;
    char activity[128];
    uint64_t done, size;
} file_source;

/* Standard input may be a pipe that the program which started us has made non-blocking. */
static bool may_retry(int descriptor)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, -1) > 0 || errno == EINTR;
}

static size_t read_file(cg_source *source, char *into, size_t size)
{
    file_source *file = (file_source *)source;
    ssize_t got;
    do
        got = read(file->descriptor, into, size);
    while (got < 0 && may_retry(file->descriptor));
    if (got < 0) {
        cg_source_fail(source, false, "cannot read: %s", strerror(errno));
        return 0;
    }
    file->done += (uint64_t)got;
    file->host->progress(file->activity, file->done, file->size);
    return (size_t)got;
}

static void close_file(cg_source *source)
{
    close(((file_source *)source)->descriptor);
    free(source);
}

cg_source *cg_source_of_file(int descriptor, const char *name, const cg_host *host,
                             cg_source_fault *fault)
{
    file_source *file = CG_NEW(file_source, 1);
    *file = (file_source){{read_file, close_file, fault}, descriptor, host, "", 0, 0};
    snprintf(file->activity, sizeof file->activity, "reading %.*s",
             CG_SHOW(cg_span_base_name(cg_span_of(name))));
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file->size = (uint64_t)status.st_size;
    return &file->source;
}

typedef struct {
    cg_source source;
    cg_child *child; /* NULL once it has ended */
    const cg_host *host;
} child_source;

static size_t read_child(cg_source *source, char *into, size_t size)
{
    child_source *from = (child_source *)source;
    if (!from->child)
        return 0;
    size_t got = from->host->read(from->child, into, size);
    if (!got) {
        cg_error err;
        if (!from->host->finish(from->child, &err))
            cg_source_fail(source, false, "%s", err.message);
        from->child = NULL;
    }
    return got;
}

static void close_child(cg_source *source)
{
    child_source *from = (child_source *)source;
    cg_error ignored; /* the reader stopped early, and has its own message */
    if (from->child)
        from->host->finish(from->child, &ignored);
    free(source);
}

cg_source *cg_source_of_child(cg_child *child, const cg_host *host, cg_source_fault *fault)
{
    child_source *from = CG_NEW(child_source, 1);
    *from = (child_source){{read_child, close_child, fault}, child, host};
    return &from->source;
}

typedef struct {
    cg_source source;
    cg_buffer bytes;
    size_t used;
    cg_source *rest;
} byte_source;

static size_t read_bytes(cg_source *source, char *into, size_t size)
{
    byte_source *from = (byte_source *)source;
    size_t count = CG_MIN(size, from->bytes.length - from->used);
    if (!count)
        return from->rest ? from->rest->read(from->rest, into, size) : 0;
    memcpy(into, from->bytes.data + from->used, count);
    from->used += count;
    return count;
}

static void close_bytes(cg_source *source)
{
    byte_source *from = (byte_source *)source;
    if (from->rest)
        from->rest->close(from->rest);
    cg_buffer_free(&from->bytes);
    free(source);
}

cg_source *cg_source_of_bytes(cg_span bytes, cg_source *rest, cg_source_fault *fault)
{
    byte_source *from = CG_NEW(byte_source, 1);
    *from = (byte_source){{read_bytes, close_bytes, fault}, {0}, 0, rest};
    cg_buffer_add(&from->bytes, bytes);
    return &from->source;
}
