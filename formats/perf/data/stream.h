/* formats/perf/data/stream.h: the records of one file or pipe in the order of writing, with the
 * compression of `perf record -z` undone. */
#ifndef CG_PERF_STREAM_H
#define CG_PERF_STREAM_H

#include <zstd.h>

#include "formats/perf/data/record.h"
#include "formats/reader.h"

/* Start from {.bytes = ...} or {.pipe = ...}; release with cg_perf_stream_free. */
typedef struct {
    cg_span bytes;  /* the records that are left */
    cg_input *pipe; /* read instead of `bytes`, if set */

    /* Why the stream ended, if not because it was complete. */
    bool is_cut;
    const char *damage;

    /* The bodies of all compressed records are one zstd stream, in which a record may span two. */
    ZSTD_DStream *inflater;
    ZSTD_inBuffer compressed;
    bool may_hold_more; /* the inflater filled the last block */
    cg_buffer block;
    cg_span inflated; /* the part of `block` that is not yet taken */
} cg_perf_stream;

void cg_perf_stream_free(cg_perf_stream *stream);

/* False at the end. If *is_lasting is set, the record is a part of `bytes`; otherwise it is valid
 * only until the next call. */
bool cg_perf_stream_next(cg_perf_stream *stream, cg_perf_record *record, bool *is_lasting);

#endif
