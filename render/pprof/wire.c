#include "render/pprof/wire.h"

#include <zlib.h>

#include "cg/base/memory.h"

enum { VARINT = 0, BYTES = 2 };

void cg_wire_add_varint(cg_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        cg_buffer_add_char(out, (char)(value | 0x80));
    cg_buffer_add_char(out, (char)value);
}

void cg_wire_add_number(cg_buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    cg_wire_add_varint(out, field << 3 | VARINT);
    cg_wire_add_varint(out, value);
}

void cg_wire_add_bytes(cg_buffer *out, unsigned field, cg_span bytes)
{
    cg_wire_add_varint(out, field << 3 | BYTES);
    cg_wire_add_varint(out, bytes.length);
    cg_buffer_add(out, bytes);
}

void cg_wire_move(cg_buffer *out, unsigned field, cg_buffer *inner)
{
    cg_wire_add_bytes(out, field, cg_buffer_span(inner));
    cg_buffer_truncate(inner, 0);
}

struct cg_gzip {
    z_stream stream;
    FILE *out;
};

cg_gzip *cg_gzip_start(FILE *out)
{
    enum { WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };
    cg_gzip *gzip = CG_NEW(cg_gzip, 1);
    gzip->out = out;
    if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        cg_memory_exhausted();
    return gzip;
}

static void drain(cg_gzip *gzip, int flush)
{
    unsigned char packed[16384];
    do {
        gzip->stream.next_out = packed;
        gzip->stream.avail_out = sizeof packed;
        deflate(&gzip->stream, flush);
        fwrite(packed, 1, sizeof packed - gzip->stream.avail_out, gzip->out);
    } while (!gzip->stream.avail_out);
    gzip->stream.next_out = NULL;
}

void cg_gzip_emit(cg_gzip *gzip, cg_buffer *bytes)
{
    gzip->stream.next_in = (unsigned char *)bytes->data;
    gzip->stream.avail_in = (unsigned)bytes->length;
    drain(gzip, Z_NO_FLUSH);
    cg_buffer_truncate(bytes, 0);
}

void cg_gzip_finish(cg_gzip *gzip)
{
    drain(gzip, Z_FINISH);
    deflateEnd(&gzip->stream);
    free(gzip);
}
