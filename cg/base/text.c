#include "cg/base/text.h"

#include <stdio.h>
#include <utf8proc.h>

#include "cg/base/memory.h"

size_t cg_text_decode(cg_span bytes, uint32_t *code_point)
{
    utf8proc_int32_t value;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)bytes.data,
                                               (utf8proc_ssize_t)bytes.length, &value);
    if (length <= 0)
        return 0;
    *code_point = (uint32_t)value;
    return (size_t)length;
}

/* Unicode's Bidi_Control characters, with which a name could reorder itself and the figures beside
 * it. */
static bool changes_direction(uint32_t c)
{
    return c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static bool is_showable(uint32_t c)
{
    if (c < 0xa0)
        return c >= 0x20 && c < 0x7f;
    return c != 0xfffe && c != 0xffff && !changes_direction(c);
}

/* Tests eight bytes at once for being printable ASCII (0x20 to 0x7e). Any other byte sets its top
 * bit in one of the terms. */
static bool is_plain_ascii_word(const char *bytes)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word + ones) | (word - 0x20 * ones)) & 0x80 * ones);
}

static size_t clean_prefix(cg_span bytes)
{
    size_t at = 0;
    while (bytes.length - at >= sizeof(uint64_t) && is_plain_ascii_word(bytes.data + at))
        at += sizeof(uint64_t);
    while (at < bytes.length) {
        uint32_t c = (unsigned char)bytes.data[at];
        size_t length = c < 0x80 ? 1 : cg_text_decode(cg_span_from(bytes, at), &c);
        if (!length || !is_showable(c))
            break;
        at += length;
    }
    return at;
}

bool cg_text_is_clean(cg_span bytes)
{
    return clean_prefix(bytes) == bytes.length;
}

void cg_text_add_clean(cg_buffer *out, cg_span bytes)
{
    for (;;) {
        size_t clean = clean_prefix(bytes);
        cg_buffer_add(out, (cg_span){bytes.data, clean});
        bytes = cg_span_from(bytes, clean);
        if (!bytes.length)
            return;
        uint32_t ignored;
        size_t length = cg_text_decode(bytes, &ignored);
        cg_buffer_add_text(out, "\xef\xbf\xbd");
        bytes = cg_span_from(bytes, length ? length : 1);
    }
}

const char *cg_text_clean(cg_pool *pool, const char *text)
{
    cg_span bytes = cg_span_of(text);
    if (cg_text_is_clean(bytes))
        return text;
    cg_buffer clean = {0};
    cg_text_add_clean(&clean, bytes);
    text = cg_pool_intern(pool, cg_buffer_span(&clean));
    cg_buffer_free(&clean);
    return text;
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

/* Removes the first character, and returns its width. An invalid byte is shown as one character. */
static size_t take_character(cg_span *text)
{
    uint32_t code_point = (unsigned char)text->data[0];
    size_t length = code_point < 0x80 ? 0 : cg_text_decode(*text, &code_point);
    *text = cg_span_from(*text, length ? length : 1);
    return length ? (size_t)utf8proc_charwidth((utf8proc_int32_t)code_point) : 1;
}

size_t cg_text_width(cg_span text)
{
    size_t width = 0;
    while (text.length)
        width += take_character(&text);
    return width;
}

cg_span cg_text_take_columns(cg_span *text, size_t most)
{
    const char *start = text->data;
    for (cg_span rest = *text; rest.length; *text = rest) {
        size_t width = take_character(&rest);
        if (width > most)
            break;
        most -= width;
    }
    return cg_span_between(start, text->data);
}

cg_span cg_text_head(cg_span text, size_t most_bytes)
{
    if (text.length <= most_bytes)
        return text;
    while (most_bytes && continues_character(text.data[most_bytes]))
        most_bytes--;
    return (cg_span){text.data, most_bytes};
}

int cg_text_compare(const char *a, const char *b)
{
    if (a == b)
        return 0;
    if (!a || !b)
        return a ? 1 : -1;
    return strcmp(a, b);
}

enum { LONGEST_COMPARED = 64 };

static bool same_letter(char a, char b)
{
    return a == b || (cg_is_letter(a) && (a | 0x20) == (b | 0x20));
}

/* The edit distance between two short words, ignoring case. Swapping two neighbouring letters
 * counts as one edit. */
static size_t edit_distance(cg_span a, cg_span b)
{
    unsigned char rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = (unsigned char)j;
    for (size_t i = 1; i <= a.length; i++) {
        unsigned char *row = rows[i % 3], *above = rows[(i + 2) % 3], *higher = rows[(i + 1) % 3];
        row[0] = (unsigned char)i;
        for (size_t j = 1; j <= b.length; j++) {
            int best = above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            best = CG_MIN(best, CG_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = CG_MIN(best, higher[j - 2] + 1);
            row[j] = (unsigned char)best;
        }
    }
    return rows[a.length % 3][b.length];
}

void cg_nearest_offer(cg_nearest *nearest, const char *candidate)
{
    cg_span word = nearest->word, other = cg_span_of(candidate);
    if (!word.length || word.length > LONGEST_COMPARED || other.length > LONGEST_COMPARED)
        return;
    size_t allowed = CG_MIN(word.length / 3 + (word.length > 1), 3);
    size_t distance = edit_distance(word, other);
    bool abbreviates = word.length >= 3 && other.length > word.length &&
                       memcmp(word.data, other.data, word.length) == 0;
    if (abbreviates)
        distance = CG_MIN(distance, 1);
    if (distance > allowed || (nearest->best && distance > nearest->distance))
        return;
    if (!nearest->best || distance < nearest->distance || strcmp(candidate, nearest->best) < 0) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

void cg_choices_offer(cg_choices *choices, const char *candidate)
{
    cg_nearest_offer(&choices->nearest, candidate);
    cg_buffer_format(&choices->list, "%s%.80s", choices->list.length ? ", " : "", candidate);
}

cg_explanation cg_choices_explain(cg_choices *choices, const char *kind)
{
    char guess[LONGEST_COMPARED + 32] = "";
    if (choices->nearest.best)
        snprintf(guess, sizeof guess, "; did you mean '%s'?", choices->nearest.best);
    cg_explanation explanation;
    snprintf(explanation.text, sizeof explanation.text, "unknown %s '%.*s'%s (%s%s)", kind,
             CG_SHOW(choices->nearest.word), guess,
             choices->list.length ? "valid: " : "this input has none",
             cg_buffer_text(&choices->list));
    cg_buffer_free(&choices->list);
    return explanation;
}
