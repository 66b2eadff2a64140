/* formats/perf/data/fields.h: reads the fields of a recording, whose sizes cannot be trusted.
 *
 * Reading past the end gives zeros and sets `is_short`, so one check after the last field is
 * enough. Numbers are in this machine's byte order. */
#ifndef CG_PERF_FIELDS_H
#define CG_PERF_FIELDS_H

#include "cg/base/memory.h"
#include "cg/base/span.h"

typedef struct {
    cg_span rest;
    bool is_short;
} cg_fields;

static inline cg_fields cg_fields_of(cg_span bytes)
{
    return (cg_fields){bytes, false};
}

static inline cg_span cg_fields_bytes(cg_fields *fields, uint64_t count)
{
    if (count > fields->rest.length) {
        *fields = (cg_fields){.is_short = true};
        return (cg_span){0};
    }
    cg_span taken = {fields->rest.data, (size_t)count};
    if (count)
        fields->rest = (cg_span){taken.data + count, fields->rest.length - taken.length};
    return taken;
}

/* An array of `count` 64-bit numbers. */
static inline cg_span cg_fields_words(cg_fields *fields, uint64_t count)
{
    return cg_fields_bytes(fields, CG_MIN(count, UINT64_MAX / 8) * 8);
}

CG_INLINE void cg_fields_copy(cg_fields *fields, void *into, size_t size)
{
    cg_span bytes = cg_fields_bytes(fields, size);
    if (bytes.length)
        memcpy(into, bytes.data, size);
}

static inline uint64_t cg_fields_u64(cg_fields *fields)
{
    uint64_t value = 0;
    cg_fields_copy(fields, &value, sizeof value);
    return value;
}

static inline uint32_t cg_fields_u32(cg_fields *fields)
{
    uint32_t value = 0;
    cg_fields_copy(fields, &value, sizeof value);
    return value;
}

static inline uint16_t cg_fields_u16(cg_fields *fields)
{
    uint16_t value = 0;
    cg_fields_copy(fields, &value, sizeof value);
    return value;
}

/* The text in a field of `size` bytes that is padded with zeros. */
static inline cg_span cg_fields_text(cg_fields *fields, uint64_t size)
{
    cg_span text = cg_fields_bytes(fields, size);
    if (text.length)
        text.length = strnlen(text.data, text.length);
    return text;
}

#endif
