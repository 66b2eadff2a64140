#include "cg/base/span.h"

const char *cg_span_find(cg_span span, const char *text)
{
    /* memchr is far faster than memmem, unless the first character is common. */
    enum { MOST_FALSE_STARTS = 16 };
    size_t length = strlen(text);
    if (span.length < length || !span.length)
        return NULL;
    const char *at = span.data, *end = cg_span_end(span) - length + 1;
    for (size_t i = 0; length && i < MOST_FALSE_STARTS; i++, at++) {
        at = memchr(at, text[0], (size_t)(end - at));
        if (!at || memcmp(at, text, length) == 0)
            return at;
    }
    return memmem(at, (size_t)(cg_span_end(span) - at), text, length);
}

const char *cg_span_find_last(cg_span span, const char *text)
{
    size_t length = strlen(text);
    if (span.length < length || !length)
        return NULL;
    for (size_t at = span.length - length + 1; at-- > 0;) {
        if (span.data[at] == text[0] && memcmp(span.data + at, text, length) == 0)
            return span.data + at;
    }
    return NULL;
}

static bool cut_at(cg_span span, const char *at, size_t gap, cg_span *before, cg_span *after)
{
    if (!at)
        return false;
    *before = cg_span_between(span.data, at);
    *after = cg_span_between(at + gap, cg_span_end(span));
    return true;
}

bool cg_span_cut(cg_span span, const char *separator, cg_span *before, cg_span *after)
{
    return cut_at(span, cg_span_find(span, separator), strlen(separator), before, after);
}

bool cg_span_cut_last(cg_span span, const char *separator, cg_span *before, cg_span *after)
{
    return cut_at(span, cg_span_find_last(span, separator), strlen(separator), before, after);
}

static cg_span skip_blanks(cg_span span)
{
    size_t blanks = 0;
    while (blanks < span.length && cg_is_space(span.data[blanks]))
        blanks++;
    return cg_span_from(span, blanks);
}

cg_span cg_span_trim(cg_span span)
{
    span = skip_blanks(span);
    while (span.length && cg_is_space(span.data[span.length - 1]))
        span.length--;
    return span;
}

cg_span cg_span_take_word(cg_span *span)
{
    cg_span rest = skip_blanks(*span), word = {rest.data, 0};
    while (word.length < rest.length && !cg_is_space(rest.data[word.length]))
        word.length++;
    *span = cg_span_from(rest, word.length);
    return word;
}

cg_span cg_span_take_line(cg_span *span)
{
    cg_span line = *span;
    if (!cg_span_cut(*span, "\n", &line, span))
        *span = cg_span_from(*span, span->length);
    cg_span_take_suffix(&line, "\r");
    return line;
}

cg_span cg_span_base_name(cg_span path)
{
    size_t start = path.length;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return cg_span_from(path, start);
}

bool cg_span_take_u64(cg_span *span, uint64_t *value)
{
    uint64_t sum = 0;
    size_t digits = 0;
    for (; digits < span->length && cg_is_digit(span->data[digits]); digits++) {
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, (uint64_t)(span->data[digits] - '0'), &sum))
            return false;
    }
    if (!digits)
        return false;
    *value = sum;
    *span = cg_span_from(*span, digits);
    return true;
}

bool cg_span_to_u64(cg_span span, uint64_t *value)
{
    uint64_t parsed;
    if (!cg_span_take_u64(&span, &parsed) || span.length)
        return false;
    *value = parsed;
    return true;
}
