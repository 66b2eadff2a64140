/* formats/input/input.h: a profile's bytes, streamed, whatever they were wrapped in.
 *
 * gzip and zstd are inflated, UTF-16 becomes UTF-8 and a byte-order mark is dropped before a reader
 * sees anything. A fault (a read error, damaged compression, a line past the limit) looks like the
 * end of the input; whoever opened it asks cg_input_check afterwards.
 *
 * Every span is borrowed until the next call on the input. CG_INPUT_PADDING readable bytes follow
 * the buffered ones, so a scanner may load whole words past the end of a span. */
#ifndef CG_INPUT_H
#define CG_INPUT_H

#include "formats/input/source.h"

enum { CG_INPUT_HEAD_BYTES = 131072, CG_INPUT_PADDING = 64 };

typedef struct {
    const char *name;   /* for messages */
    uint64_t line;      /* the number of the line last returned, from 1 */
    bool unterminated;  /* that line was the last, and had no line end */
    bool is_plain_file; /* a regular file that needed no decoding: other programs can read it */

    char *buffer, *next, *end; /* the unread bytes are next..end */
    size_t capacity;
    uint64_t buffer_offset;
    bool drained;
    cg_source *source;
    cg_source_fault fault;
} cg_input;

/* "-" is standard input. The path must outlive the input. NULL on failure. */
cg_input *cg_input_open(const char *path, const cg_host *host, cg_error *err);
/* The output of a child process. Its failure is a fault of the input. */
cg_input *cg_input_open_job(const char *name, const cg_job *job, const cg_host *host,
                            cg_error *err);
/* A copy of these bytes. */
cg_input *cg_input_open_bytes(const char *name, cg_span bytes);
/* Accepts NULL. */
void cg_input_close(cg_input *input);

/* Ends the input with a fault. Spans stay valid. */
void cg_input_abandon(cg_input *input, const char *cause);

/* False, with a message, if the input ended by a fault. */
bool cg_input_check(const cg_input *input, cg_error *err);

/* The next CG_INPUT_HEAD_BYTES bytes, or all that are left, without consuming them. */
cg_span cg_input_head(cg_input *input);

/* How many decoded bytes were consumed. */
static inline uint64_t cg_input_offset(const cg_input *input)
{
    return input->buffer_offset + (uint64_t)(input->next - input->buffer);
}

/* The slow path of cg_input_line: buffers a whole line and returns its LF, or NULL at the end. */
char *cg_input_await_line(cg_input *input);

/* The next line, without its LF or CRLF. False at the end. */
static inline bool cg_input_line(cg_input *input, cg_span *line)
{
    char *newline = memchr(input->next, '\n', (size_t)(input->end - input->next));
    if (!newline && !(newline = cg_input_await_line(input)))
        return false;
    *line = cg_span_between(input->next, newline);
    if (line->length && newline[-1] == '\r')
        line->length--;
    input->next = newline + 1;
    input->line++;
    return true;
}

/* For readers that split lines themselves: consumes one or more whole lines, including their CRs
 * and LFs. A last line without an LF is returned alone, with one added. The reader must keep
 * `input->line` up to date. False at the end. */
bool cg_input_lines(cg_input *input, cg_span *lines);

/* Consumes whatever comes next, regardless of lines. False at the end. */
bool cg_input_chunk(cg_input *input, cg_span *chunk);

/* Consumes `count` bytes, or fewer at the end. Memory is allocated only for bytes that exist, so
 * `count` may come from the file. More than CG_MAX_WHOLE_FILE_BYTES is a fault. */
cg_span cg_input_take(cg_input *input, uint64_t count);

/* Consumes all that is left. False after a fault, such as exceeding CG_MAX_WHOLE_FILE_BYTES. */
bool cg_input_whole(cg_input *input, cg_span *bytes);

#endif
