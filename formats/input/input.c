#include "formats/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cg/base/limits.h"

#define UTF8_BOM "\xef\xbb\xbf"

enum { MAGIC_BYTES = 4, MAX_LAYERS = 4, SMALLEST_READ = 4096 };

/* Small enough to stay in the processor's cache between being read and being parsed. */
#define FIRST_CAPACITY ((size_t)CG_INPUT_HEAD_BYTES + (size_t)2 * SMALLEST_READ)

static size_t unread(const cg_input *input)
{
    return (size_t)(input->end - input->next);
}

/* Moves the unread bytes to the front of a buffer that has room to spare. */
static void make_room(cg_input *input)
{
    size_t kept = unread(input);
    input->buffer_offset = cg_input_offset(input);
    if (input->next != input->buffer)
        memmove(input->buffer, input->next, kept);
    if (input->capacity - kept < SMALLEST_READ) {
        input->capacity = CG_MIN(input->capacity * 2, CG_MAX_WHOLE_FILE_BYTES + FIRST_CAPACITY);
        input->buffer = cg_resize(input->buffer, input->capacity + 1 + CG_INPUT_PADDING, 1);
    }
    input->next = input->buffer;
    input->end = input->buffer + kept;
}

/* Buffers more bytes; false if there are none. */
static bool fill(cg_input *input)
{
    if (input->drained)
        return false;
    make_room(input);
    /* Reads stay short even when the buffer has grown. Otherwise a line over the limit could arrive
     * in one read, and escape the check of its length. */
    size_t room = CG_MIN(input->capacity - unread(input), FIRST_CAPACITY);
    size_t got = input->source->read(input->source, input->end, room);
    input->end += got;
    memset(input->end, 0, 1 + CG_INPUT_PADDING);
    input->drained = !got;
    return got > 0;
}

static cg_span peek(cg_input *input, size_t wanted)
{
    while (unread(input) < wanted && fill(input))
        continue;
    return (cg_span){input->next, CG_MIN(unread(input), wanted)};
}

void cg_input_abandon(cg_input *input, const char *cause)
{
    cg_source_fail(input->source, false, "%s", cause);
    input->next = input->end;
    input->drained = true;
}

static void add_decoders(cg_input *input)
{
    const cg_encoding *encoding;
    for (int layers = 0; (encoding = cg_encoding_of(peek(input, MAGIC_BYTES))); layers++) {
        if (layers == MAX_LAYERS) {
            cg_input_abandon(input, "more than the limit of 4 layers of compression and encoding");
            return;
        }
        cg_source *encoded = cg_source_of_bytes(cg_span_between(input->next, input->end),
                                                input->source, &input->fault);
        input->source = cg_source_decode(encoded, encoding);
        input->end = input->next;
        input->drained = input->is_plain_file = false;
    }
    if (cg_span_starts(peek(input, MAGIC_BYTES), UTF8_BOM))
        input->next += strlen(UTF8_BOM);
}

static cg_input *new_input(const char *name)
{
    cg_input *input = CG_NEW(cg_input, 1);
    input->name = name;
    input->capacity = FIRST_CAPACITY;
    input->buffer = cg_resize(NULL, input->capacity + 1 + CG_INPUT_PADDING, 1);
    input->next = input->end = input->buffer;
    return input;
}

/* `perf record --threads` writes a folder, whose file `data` has the header. */
static int open_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int inner = descriptor < 0 ? -1 : openat(descriptor, "data", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (inner < 0)
        return descriptor;
    char magic[8];
    bool is_recording = pread(inner, magic, sizeof magic, 0) == sizeof magic &&
                        memcmp(magic, "PERFILE2", sizeof magic) == 0;
    close(is_recording ? descriptor : inner);
    return is_recording ? inner : descriptor;
}

cg_input *cg_input_open(const char *path, const cg_host *host, cg_error *err)
{
    bool is_stdin = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
    int descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open_file(path);
    if (descriptor < 0) {
        cg_error_set(err, *path ? path : "''", 0, "cannot open: %s", strerror(errno));
        return NULL;
    }
    cg_input *input = new_input(is_stdin ? "<stdin>" : path);
    struct stat status;
    input->is_plain_file = !is_stdin && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    input->source = cg_source_of_file(descriptor, input->name, host, &input->fault);
    add_decoders(input);
    return input;
}

cg_input *cg_input_open_job(const char *name, const cg_job *job, const cg_host *host, cg_error *err)
{
    cg_child *child = host->start(job, err);
    if (!child) {
        cg_error_prefix(err, name);
        return NULL;
    }
    cg_input *input = new_input(name);
    input->source = cg_source_of_child(child, host, &input->fault);
    return input;
}

cg_input *cg_input_open_bytes(const char *name, cg_span bytes)
{
    cg_input *input = new_input(name);
    input->source = cg_source_of_bytes(bytes, NULL, &input->fault);
    add_decoders(input);
    return input;
}

void cg_input_close(cg_input *input)
{
    if (!input)
        return;
    input->source->close(input->source);
    free(input->buffer);
    free(input);
}

bool cg_input_check(const cg_input *input, cg_error *err)
{
    if (!input->fault.failed)
        return true;
    uint64_t line = input->line && !input->unterminated ? input->line + 1 : input->line;
    return cg_fail(err, input->name, line, "%s", input->fault.message);
}

cg_span cg_input_head(cg_input *input)
{
    return peek(input, CG_INPUT_HEAD_BYTES);
}

char *cg_input_await_line(cg_input *input)
{
    char *newline = NULL;
    size_t scanned = unread(input);
    /* One byte over the limit may be the CR of a line that is just within it. */
    while (!newline && scanned <= CG_MAX_LINE_BYTES + 1 && fill(input)) {
        newline = memchr(input->next + scanned, '\n', unread(input) - scanned);
        scanned = newline ? (size_t)(newline - input->next) : unread(input);
    }
    if (scanned > CG_MAX_LINE_BYTES &&
        scanned - (input->next[scanned - 1] == '\r') > CG_MAX_LINE_BYTES) {
        cg_input_abandon(input, "a line is longer than the limit of 64 MiB");
        return NULL;
    }
    if (newline || !scanned)
        return newline;
    /* A file with CR line ends would be read as one line, and might pass for a profile of one
     * sample. */
    if (cg_input_offset(input) <= strlen(UTF8_BOM) && memchr(input->next, '\r', scanned - 1)) {
        cg_input_abandon(input, "expected lines that end in LF or CRLF, found CR alone; convert "
                                "them with tr '\\r' '\\n'");
        return NULL;
    }
    input->unterminated = true;
    *input->end = '\n';
    return input->end++;
}

bool cg_input_lines(cg_input *input, cg_span *lines)
{
    if (!memchr(input->next, '\n', unread(input)) && !cg_input_await_line(input))
        return false;
    char *stop = input->end;
    while (stop[-1] != '\n')
        stop--;
    *lines = cg_span_between(input->next, stop);
    input->next = stop;
    return true;
}

bool cg_input_chunk(cg_input *input, cg_span *chunk)
{
    if (!unread(input) && !fill(input))
        return false;
    *chunk = cg_span_between(input->next, input->end);
    input->next = input->end;
    return true;
}

cg_span cg_input_take(cg_input *input, uint64_t count)
{
    cg_span bytes = peek(input, (size_t)CG_MIN(count, CG_MAX_WHOLE_FILE_BYTES + 1));
    input->next += bytes.length;
    if (bytes.length > CG_MAX_WHOLE_FILE_BYTES)
        cg_input_abandon(
            input, "the file is larger than the limit of 1 GiB for a format that is read whole");
    return bytes;
}

bool cg_input_whole(cg_input *input, cg_span *bytes)
{
    *bytes = cg_input_take(input, UINT64_MAX);
    return !input->fault.failed;
}
