/* cg/base/span.h: borrowed runs of bytes, and the small steps of parsing them. No locale applies.
 */
#ifndef CG_SPAN_H
#define CG_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cg/base/memory.h"

/* Not terminated. `data` may be NULL when `length` is 0. */
typedef struct {
    const char *data;
    size_t length;
} cg_span;

/* The arguments for "%.*s" in a message: at most the first 80 bytes. */
#define CG_SHOW(span)                                                                              \
    (int)((span).length < 80 ? (span).length : 80), ((span).data ? (span).data : "")

/* Accepts NULL, which gives the empty span. */
CG_INLINE cg_span cg_span_of(const char *text)
{
    return (cg_span){text, text ? strlen(text) : 0};
}

static inline cg_span cg_span_between(const char *start, const char *end)
{
    return (cg_span){start, (size_t)(end - start)};
}

static inline const char *cg_span_end(cg_span span)
{
    return span.length ? span.data + span.length : span.data;
}

/* All but the first `count` bytes, which must exist. */
CG_INLINE cg_span cg_span_from(cg_span span, size_t count)
{
    return count ? (cg_span){span.data + count, span.length - count} : span;
}

CG_INLINE bool cg_span_equal(cg_span a, cg_span b)
{
    return a.length == b.length && (!a.length || memcmp(a.data, b.data, a.length) == 0);
}

CG_INLINE bool cg_span_is(cg_span span, const char *text)
{
    return cg_span_equal(span, cg_span_of(text));
}

static inline bool cg_span_has(cg_span span, char c)
{
    return span.length && memchr(span.data, c, span.length);
}

CG_INLINE bool cg_span_starts(cg_span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.length >= length &&
           cg_span_equal((cg_span){span.data, length}, (cg_span){prefix, length});
}

CG_INLINE bool cg_span_ends(cg_span span, const char *suffix)
{
    size_t length = strlen(suffix);
    return span.length >= length && cg_span_is(cg_span_from(span, span.length - length), suffix);
}

/* Removes the prefix, or the suffix, if it is there, and says whether it was. */
CG_INLINE bool cg_span_take(cg_span *span, const char *prefix)
{
    if (!cg_span_starts(*span, prefix))
        return false;
    *span = cg_span_from(*span, strlen(prefix));
    return true;
}

CG_INLINE bool cg_span_take_suffix(cg_span *span, const char *suffix)
{
    if (!cg_span_ends(*span, suffix))
        return false;
    span->length -= strlen(suffix);
    return true;
}

static inline bool cg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool cg_is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool cg_is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool cg_is_letter(char c)
{
    return cg_is_lower(c) || cg_is_upper(c);
}

/* Unlike strchr, this does not find the byte 0 in every set. */
static inline bool cg_is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static inline bool cg_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Removes and returns the leading decimal digits, if any. */
static inline cg_span cg_span_take_digits(cg_span *text)
{
    cg_span digits = {text->data, 0};
    while (digits.length < text->length && cg_is_digit(text->data[digits.length]))
        digits.length++;
    *text = cg_span_from(*text, digits.length);
    return digits;
}

/* The first, or last, occurrence of `text`; NULL if there is none. */
const char *cg_span_find(cg_span span, const char *text);
const char *cg_span_find_last(cg_span span, const char *text);

/* Splits around the first, or last, separator. Without one, returns false and sets nothing. */
bool cg_span_cut(cg_span span, const char *separator, cg_span *before, cg_span *after);
bool cg_span_cut_last(cg_span span, const char *separator, cg_span *before, cg_span *after);

cg_span cg_span_trim(cg_span span);

/* Removes and returns the next run of non-blanks; empty at the end. */
cg_span cg_span_take_word(cg_span *span);

/* Removes the next line and returns it without its LF or CRLF. */
cg_span cg_span_take_line(cg_span *span);

/* What follows the last / or \. */
cg_span cg_span_base_name(cg_span path);

/* Removes leading decimal digits. False, and nothing changed, if there are none or they pass
 * 2^64 - 1. */
bool cg_span_take_u64(cg_span *span, uint64_t *value);

/* The same, but fails unless the whole span is the number. */
bool cg_span_to_u64(cg_span span, uint64_t *value);

#endif
