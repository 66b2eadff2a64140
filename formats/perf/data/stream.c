#include "formats/perf/data/stream.h"

void cg_perf_stream_free(cg_perf_stream *stream)
{
    ZSTD_freeDStream(stream->inflater);
    cg_buffer_free(&stream->block);
}

/* Gives fewer bytes at the end. */
static cg_span take_bytes(cg_perf_stream *stream, size_t count)
{
    if (stream->pipe)
        return cg_input_take(stream->pipe, count);
    cg_span taken = {stream->bytes.data, CG_MIN(count, stream->bytes.length)};
    if (taken.length)
        stream->bytes = cg_span_from(stream->bytes, taken.length);
    return taken;
}

/* The descriptions of tracepoints follow their record, which has only their size. They are given as
 * its body. */
static bool take_stored(cg_perf_stream *stream, cg_perf_record *record)
{
    cg_fields header = cg_fields_of(take_bytes(stream, CG_RECORD_HEADER_BYTES));
    if (!header.rest.length) {
        stream->is_cut = stream->inflated.length > 0;
        return false;
    }
    size_t size = cg_perf_record_take_header(&header, record);
    if (size <= UINT16_MAX)
        record->body = take_bytes(stream, size);
    stream->is_cut = record->body.length != size;
    if (record->type == CG_RECORD_TRACING_DATA) {
        cg_fields fields = cg_fields_of(record->body);
        record->body = take_bytes(stream, cg_fields_u32(&fields));
    }
    return !stream->is_cut;
}

static void start_inflating(cg_perf_stream *stream, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    cg_span bytes = record.type == CG_RECORD_COMPRESSED2
                        ? cg_fields_bytes(&fields, cg_fields_u64(&fields))
                        : record.body;
    if (!stream->inflater && !(stream->inflater = ZSTD_createDStream()))
        cg_memory_exhausted();
    stream->compressed = (ZSTD_inBuffer){bytes.data, bytes.length, 0};
}

/* Adds to what is left of the last block, which is less than a record. */
static bool inflate_block(cg_perf_stream *stream)
{
    enum { BLOCK_BYTES = 1 << 17 };
    size_t left = stream->inflated.length;
    if (left > UINT16_MAX) {
        stream->damage = "its size is impossible";
        return false;
    }
    if (left)
        memmove(stream->block.data, stream->inflated.data, left);
    cg_buffer_truncate(&stream->block, left);
    ZSTD_outBuffer out = {cg_buffer_extend(&stream->block, BLOCK_BYTES), BLOCK_BYTES, 0};
    size_t status = ZSTD_decompressStream(stream->inflater, &out, &stream->compressed);
    stream->inflated = (cg_span){stream->block.data, left + out.pos};
    stream->may_hold_more = out.pos == out.size;
    if (ZSTD_isError(status))
        stream->damage = ZSTD_getErrorName(status);
    return !stream->damage;
}

bool cg_perf_stream_next(cg_perf_stream *stream, cg_perf_record *record, bool *is_lasting)
{
    *is_lasting = false;
    while (!stream->inflated.length || !cg_perf_record_take(&stream->inflated, record)) {
        if (stream->compressed.pos < stream->compressed.size || stream->may_hold_more) {
            if (!inflate_block(stream))
                return false;
        } else if (!take_stored(stream, record)) {
            return false;
        } else if (record->type == CG_RECORD_COMPRESSED || record->type == CG_RECORD_COMPRESSED2) {
            start_inflating(stream, *record);
        } else {
            *is_lasting = !stream->pipe;
            return true;
        }
    }
    return true;
}
