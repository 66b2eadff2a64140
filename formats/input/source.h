/* formats/input/source.h: streams of bytes that stack up: a file under gzip under UTF-16. Only the
 * input layer needs these; readers use formats/input/input.h. */
#ifndef CG_SOURCE_H
#define CG_SOURCE_H

#include "cg/base/host.h"

typedef struct cg_source cg_source;

/* Shared by the layers of one input. The first fault stands, and ends the stream. */
typedef struct {
    bool failed;
    bool cut_off; /* the fault is only that the data ends too soon */
    char message[1024];
} cg_source_fault;

struct cg_source {
    /* Up to `size` bytes, which is at least 4; 0 at the end or after a fault. */
    size_t (*read)(cg_source *source, char *into, size_t size);
    /* Releases the source and those under it. */
    void (*close)(cg_source *source);
    cg_source_fault *fault;
};

void cg_source_fail(cg_source *source, bool cut_off, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Takes over the descriptor. */
cg_source *cg_source_of_file(int descriptor, const char *name, const cg_host *host,
                             cg_source_fault *fault);
cg_source *cg_source_of_child(cg_child *child, const cg_host *host, cg_source_fault *fault);
/* A copy of `bytes`, and then `rest`, which it takes over and which may be NULL. */
cg_source *cg_source_of_bytes(cg_span bytes, cg_source *rest, cg_source_fault *fault);

/* gzip, zstd or UTF-16, as the first 4 bytes tell; NULL for anything else. */
typedef struct cg_encoding cg_encoding;
const cg_encoding *cg_encoding_of(cg_span magic);
/* Takes over `inner`. */
cg_source *cg_source_decode(cg_source *inner, const cg_encoding *encoding);

#endif
