#include "cli/os/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/os/cleanup.h"

enum { MAX_LINKS = 40 };

static bool fail_to_write(const cg_destination *destination, int cause, cg_error *err)
{
    const char *name = !destination->path   ? "standard output"
                       : *destination->path ? destination->path
                                            : "''";
    cg_error_set(err, name, 0, "cannot write: %s", strerror(cause));
    err->is_broken_pipe = cause == EPIPE;
    return false;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static size_t folder_length(const cg_buffer *path)
{
    const char *slash = strrchr(cg_buffer_text(path), '/');
    return slash ? (size_t)(slash - path->data) + 1 : 0;
}

/* The open descriptor that a path such as /dev/stdout refers to, or -1. We must write to that
 * descriptor itself. Renaming a file over its target would disconnect the shell from it, and
 * opening it again would lose its position, and fails on a socket. */
static int named_descriptor(cg_span path)
{
    if (cg_span_is(path, "/dev/stdout"))
        return STDOUT_FILENO;
    if (cg_span_is(path, "/dev/stderr"))
        return STDERR_FILENO;
    uint64_t number;
    bool is_numbered = (cg_span_take(&path, "/dev/fd/") || cg_span_take(&path, "/proc/self/fd/")) &&
                       cg_span_to_u64(path, &number) && number <= INT_MAX;
    return is_numbered ? (int)number : -1;
}

/* Follows symbolic links by hand, because realpath fails on a link to a file that does not exist
 * yet. */
static void follow_links(cg_buffer *path)
{
    char link[PATH_MAX];
    for (int i = 0; i < MAX_LINKS && named_descriptor(cg_buffer_span(path)) < 0; i++) {
        ssize_t length = readlink(path->data, link, sizeof link);
        if (length <= 0)
            return;
        cg_buffer_truncate(path, link[0] == '/' ? 0 : folder_length(path));
        cg_buffer_add(path, (cg_span){link, (size_t)length});
    }
}

static bool can_create_beside(const cg_buffer *target, struct stat *folder_status)
{
    cg_buffer folder = {0};
    cg_buffer_format(&folder, "%.*s.", (int)folder_length(target), target->data);
    bool can = access(folder.data, W_OK | X_OK) == 0 && stat(folder.data, folder_status) == 0;
    cg_buffer_free(&folder);
    return can;
}

bool cg_destination_inspect(cg_destination *destination, cg_error *err)
{
    const char *path = destination->path;
    destination->is_stream = !path;
    if (!path)
        return true;
    destination->exists = stat(path, &destination->status) == 0;
    if (!destination->exists && (errno != ENOENT || !*path))
        return fail_to_write(destination, errno, err);
    if (destination->exists && S_ISDIR(destination->status.st_mode))
        return fail_to_write(destination, EISDIR, err);
    cg_buffer_add_text(&destination->target, path);
    follow_links(&destination->target);
    destination->is_stream = named_descriptor(cg_buffer_span(&destination->target)) >= 0 ||
                             (destination->exists && !S_ISREG(destination->status.st_mode));
    if (destination->is_stream)
        return destination->exists || fail_to_write(destination, EBADF, err);
    if ((destination->exists && access(path, W_OK) != 0) ||
        !can_create_beside(&destination->target, &destination->folder_status))
        return fail_to_write(destination, errno, err);
    return true;
}

bool cg_destination_is_file(const cg_destination *destination, const char *path)
{
    struct stat status;
    return destination->exists && S_ISREG(destination->status.st_mode) &&
           (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           is_same_file(&status, &destination->status);
}

bool cg_destinations_clash(const cg_destination *a, const cg_destination *b)
{
    if (a->is_stream || b->is_stream || a->writer == b->writer)
        return false;
    return is_same_file(&a->folder_status, &b->folder_status) &&
           strcmp(a->target.data + folder_length(&a->target),
                  b->target.data + folder_length(&b->target)) == 0;
}

static FILE *open_temporary(cg_destination *destination)
{
    const cg_buffer *target = &destination->target;
    cg_buffer_format(&destination->temporary, "%.*s.cgraph-prof-XXXXXX", (int)folder_length(target),
                     target->data);
    int descriptor = cg_cleanup_create_file(destination->temporary.data);
    if (descriptor < 0) {
        cg_buffer_truncate(&destination->temporary, 0);
        return NULL;
    }
    mode_t mask = umask(0);
    umask(mask);
    if (destination->exists)
        (void)!fchown(descriptor, destination->status.st_uid, destination->status.st_gid);
    fchmod(descriptor, destination->exists ? destination->status.st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

static FILE *open_stream(const cg_destination *destination)
{
    int named = named_descriptor(cg_buffer_span(&destination->target));
    int descriptor = named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0)
                                : open(destination->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

static cg_terminal terminal_of(FILE *out)
{
    struct winsize size;
    if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0)
        return (cg_terminal){0};
    bool has_colour =
        !cg_span_of(getenv("NO_COLOR")).length && !cg_span_is(cg_span_of(getenv("TERM")), "dumb");
    /* A terminal of width 0 is usually a CI log, so it gets neither colour nor fitting. */
    return (cg_terminal){size.ws_col, size.ws_row, has_colour && size.ws_col};
}

bool cg_destination_write(cg_destination *destination, const cg_writing *writing)
{
    FILE *out = !destination->path       ? stdout
                : destination->is_stream ? open_stream(destination)
                                         : open_temporary(destination);
    if (!out)
        return fail_to_write(destination, errno, writing->err);
    /* With stdio's usual 4 KiB, an export of many megabytes takes thousands of system calls. Each
     * output is flushed before the next starts, so they can share the buffer. */
    static char buffer[1 << 16];
    setvbuf(out, buffer, _IOFBF, sizeof buffer);
    cg_messages_clear();
    cg_writing here = *writing;
    here.terminal = terminal_of(out);
    bool written = destination->writer->write(&here, out);
    bool failed = fflush(out) != 0 || ferror(out);
    int cause = errno;
    if (destination->path && fclose(out) != 0 && !failed) {
        failed = true;
        cause = errno;
    }
    return written && (!failed || fail_to_write(destination, cause, writing->err));
}

bool cg_destination_commit(cg_destination *destination, cg_error *err)
{
    if (!destination->temporary.length)
        return true;
    if (rename(destination->temporary.data, destination->target.data) != 0)
        return fail_to_write(destination, errno, err);
    cg_cleanup_release_file(destination->temporary.data);
    cg_buffer_free(&destination->temporary);
    return true;
}

void cg_destination_free(cg_destination *destination)
{
    if (destination->temporary.length) {
        unlink(destination->temporary.data);
        cg_cleanup_release_file(destination->temporary.data);
    }
    cg_buffer_free(&destination->temporary);
    cg_buffer_free(&destination->target);
}
