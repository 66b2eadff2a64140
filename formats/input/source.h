/* formats/input/source.h: byte streams that can be layered, such as UTF-16 inside gzip inside a
 * file. Only the input layer needs these; readers use formats/input/input.h. */
#ifndef CG_SOURCE_H
#define CG_SOURCE_H

#include "cg/base/host.h"

typedef struct cg_source cg_source;

/* Shared by the layers of one input. The first fault ends the stream, and later ones are
 * ignored. */
typedef struct {
    bool failed;
    bool cut_off; /* the fault is only that the data ends too soon */
    char message[1024];
} cg_source_fault;

struct cg_source {
    /* Reads up to `size` bytes, and `size` must be at least 4. Returns 0 at the end or after a
     * fault. */
    size_t (*read)(cg_source *source, char *into, size_t size);
    /* Releases the source and those under it. */
    void (*close)(cg_source *source);
    cg_source_fault *fault;
};

void cg_source_fail(cg_source *source, bool cut_off, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Takes ownership of the descriptor. */
cg_source *cg_source_of_file(int descriptor, const char *name, const cg_host *host,
                             cg_source_fault *fault);
cg_source *cg_source_of_child(cg_child *child, const cg_host *host, cg_source_fault *fault);
/* Yields a copy of `bytes`, and then the contents of `rest`. It owns `rest`, which may be NULL. */
cg_source *cg_source_of_bytes(cg_span bytes, cg_source *rest, cg_source_fault *fault);

/* gzip, zstd or UTF-16, as the first 4 bytes tell; NULL for anything else. */
typedef struct cg_encoding cg_encoding;
const cg_encoding *cg_encoding_of(cg_span magic);
/* Takes ownership of `inner`. */
cg_source *cg_source_decode(cg_source *inner, const cg_encoding *encoding);

#endif
