/* The decoders of formats/input/source.h: gzip, zstd and UTF-16, each by its library. */
#include "formats/input/source.h"

#include <errno.h>
#include <iconv.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { BLOCK_BYTES = 65536 };

typedef struct decoder decoder;

struct cg_encoding {
    const char *magic, *name;
    void (*start)(decoder *self);
    /* Decodes some of `pending`, and returns the number of bytes that it gave. */
    size_t (*step)(decoder *self, char *into, size_t size);
    void (*release)(decoder *self);
    const char *charset; /* for iconv */
};

struct decoder {
    cg_source source;
    cg_source *inner;
    const cg_encoding *encoding;
    bool unfinished; /* it would be an error for the data to end here */
    bool broken;
    cg_span pending;
    union {
        z_stream gzip;
        ZSTD_DStream *zstd;
        iconv_t utf16;
    } state;
    char block[BLOCK_BYTES];
};

static bool refill(decoder *self)
{
    size_t kept = self->pending.length;
    memmove(self->block, self->pending.data, kept);
    size_t got = self->inner->read(self->inner, self->block + kept, BLOCK_BYTES - kept);
    self->pending = (cg_span){self->block, kept + got};
    return got > 0;
}

static size_t read_decoded(cg_source *source, char *into, size_t size)
{
    decoder *self = (decoder *)source;
    while (!self->broken) {
        size_t before = self->pending.length;
        size_t got = self->encoding->step(self, into, size);
        if (got)
            return got;
        if (self->broken || self->pending.length < before || refill(self))
            continue;
        if (self->unfinished || self->pending.length)
            cg_source_fail(source, true, "the %s data is cut short", self->encoding->name);
        break;
    }
    return 0;
}

static void fail_damaged(decoder *self, const char *cause)
{
    self->broken = true;
    cg_source_fail(&self->source, false, "damaged %s data: %s", self->encoding->name, cause);
}

static void close_decoder(cg_source *source)
{
    decoder *self = (decoder *)source;
    self->encoding->release(self);
    self->inner->close(self->inner);
    free(self);
}

static size_t step_gzip(decoder *self, char *into, size_t size)
{
    z_stream *stream = &self->state.gzip;
    if (!self->unfinished) {
        /* Zeros may pad the file after any member. */
        while (self->pending.length && self->pending.data[0] == '\0')
            self->pending = cg_span_from(self->pending, 1);
        if (!self->pending.length)
            return 0;
        inflateReset(stream);
        self->unfinished = true;
    }
    uInt room = (uInt)CG_MIN(size, UINT32_MAX);
    stream->next_in = (Bytef *)self->block + (self->pending.data - self->block);
    stream->avail_in = (uInt)self->pending.length;
    stream->next_out = (Bytef *)into;
    stream->avail_out = room;
    int status = inflate(stream, Z_NO_FLUSH);
    self->pending = (cg_span){(const char *)stream->next_in, stream->avail_in};
    if (status == Z_MEM_ERROR)
        cg_memory_exhausted();
    if (status == Z_STREAM_END)
        self->unfinished = false;
    else if (status != Z_OK && status != Z_BUF_ERROR)
        fail_damaged(self, stream->msg ? stream->msg : "cannot inflate");
    return room - stream->avail_out;
}

static void release_gzip(decoder *self)
{
    inflateEnd(&self->state.gzip);
}

static void start_gzip(decoder *self)
{
    if (inflateInit2(&self->state.gzip, MAX_WBITS + 16) != Z_OK)
        cg_memory_exhausted();
}

static void fail_zstd(decoder *self, size_t status)
{
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        cg_memory_exhausted();
    /* zstd allocates whatever window the header asks for, so we do not raise its default limit. */
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        cg_source_fail(&self->source, false,
                       "the zstd window is larger than the limit of 128 MiB; pipe the file through "
                       "'zstd -dc --long=31'");
    fail_damaged(self, ZSTD_getErrorName(status));
}

static size_t step_zstd(decoder *self, char *into, size_t size)
{
    ZSTD_inBuffer in = {self->pending.data, self->pending.length, 0};
    ZSTD_outBuffer out = {into, size, 0};
    size_t status = ZSTD_decompressStream(self->state.zstd, &out, &in);
    self->pending = cg_span_from(self->pending, in.pos);
    if (ZSTD_isError(status))
        fail_zstd(self, status);
    else if (in.pos || out.pos)
        self->unfinished = status != 0;
    return out.pos;
}

static void release_zstd(decoder *self)
{
    ZSTD_freeDStream(self->state.zstd);
}

static void start_zstd(decoder *self)
{
    self->state.zstd = ZSTD_createDStream();
    if (!self->state.zstd)
        cg_memory_exhausted();
}

static size_t step_utf16(decoder *self, char *into, size_t size)
{
    char *in = self->block + (self->pending.data - self->block), *out = into;
    size_t in_left = self->pending.length, out_left = size;
    if (iconv(self->state.utf16, &in, &in_left, &out, &out_left) == (size_t)-1 && errno == EILSEQ)
        fail_damaged(self, "half of a surrogate pair");
    self->pending = (cg_span){in, in_left};
    return size - out_left;
}

static bool is_open(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

static void release_utf16(decoder *self)
{
    if (is_open(self->state.utf16))
        iconv_close(self->state.utf16);
}

static void start_utf16(decoder *self)
{
    self->state.utf16 = iconv_open("UTF-8", self->encoding->charset);
    if (!is_open(self->state.utf16)) {
        self->broken = true;
        cg_source_fail(&self->source, false, "cannot convert %s: %s", self->encoding->charset,
                       strerror(errno));
    }
}

const cg_encoding *cg_encoding_of(cg_span magic)
{
    static const cg_encoding encodings[] = {
        {"\x1f\x8b", "gzip", start_gzip, step_gzip, release_gzip, NULL},
        {"\x28\xb5\x2f\xfd", "zstd", start_zstd, step_zstd, release_zstd, NULL},
        /* A skippable frame, with which pzstd starts. */
        {"\x50\x2a\x4d\x18", "zstd", start_zstd, step_zstd, release_zstd, NULL},
        {"\xff\xfe", "UTF-16", start_utf16, step_utf16, release_utf16, "UTF-16LE"},
        {"\xfe\xff", "UTF-16", start_utf16, step_utf16, release_utf16, "UTF-16BE"},
    };
    for (size_t i = 0; i < CG_COUNT(encodings); i++) {
        if (cg_span_starts(magic, encodings[i].magic))
            return &encodings[i];
    }
    return NULL;
}

cg_source *cg_source_decode(cg_source *inner, const cg_encoding *encoding)
{
    decoder *self = CG_NEW(decoder, 1);
    self->source = (cg_source){read_decoded, close_decoder, inner->fault};
    self->inner = inner;
    self->encoding = encoding;
    self->pending = (cg_span){self->block, 0};
    encoding->start(self);
    return &self->source;
}
