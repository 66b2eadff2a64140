/* cg/base/host.h: what readers and writers may ask of the operating system beyond their own file.
 *
 * cli/ supplies the one real host, so that children are limited, and cleaned up after a signal, in
 * a single place. Fuzzers supply one that starts nothing. */
#ifndef CG_HOST_H
#define CG_HOST_H

#include <stdio.h>

#include "cg/base/buffer.h"
#include "cg/base/error.h"

/* Work for a child process: a program, or a function to call in a fork. No shell is involved. */
typedef struct {
    const char *name;               /* for messages: "perf script", "the layout" */
    const char *const *argv;        /* ends with NULL; argv[0] is sought on PATH */
    const char *if_missing;         /* advice for when argv[0] is not found; may be NULL */
    const char *const *environment; /* NAME=VALUE, to be set for it; ends with NULL, or is NULL */
    cg_buffer *complaints;          /* receives its standard error, up to 1 MB; or NULL */
    /* Used when argv is NULL. The child exits without freeing; false makes the job fail. */
    bool (*work)(void *context, FILE *out);
    void *context;
    cg_span input;        /* its standard input */
    unsigned cpu_seconds; /* 0: no limit */
} cg_job;

typedef struct cg_child cg_child;

typedef struct {
    /* NULL on failure. The job's name must outlive the child. */
    cg_child *(*start)(const cg_job *job, cg_error *err);
    /* Up to `size` bytes of its output; 0 at the end. */
    size_t (*read)(cg_child *child, char *into, size_t size);
    /* Ends the child, by force if its output was not read to the end, and releases it. False unless
     * it exited with 0; the message then gives the cause and the start of its standard error. */
    bool (*finish)(cg_child *child, cg_error *err);
    /* Reports progress. It is cheap to call, and shows only on a terminal once the run has become
     * slow. `whole` is 0 when the amount of work is unknown. */
    void (*progress)(const char *activity, uint64_t done, uint64_t whole);
    /* Stores bytes outside memory, so that they can be fetched later by their `place`. Returns
     * false if there is no room. */
    bool (*store)(cg_span bytes, uint64_t *place);
    bool (*fetch)(uint64_t place, void *into, size_t size);
} cg_host;

/* Runs a job to its end and appends what it wrote. */
bool cg_host_run(const cg_host *host, const cg_job *job, cg_buffer *output, cg_error *err);

#endif
