/* cg/base/text.h: turning a profile's bytes into text that is safe to show. */
#ifndef CG_TEXT_H
#define CG_TEXT_H

#include "cg/base/buffer.h"
#include "cg/base/pool.h"

/* The length of the valid UTF-8 character that starts `bytes`, with its code point; 0 if none. */
size_t cg_text_decode(cg_span bytes, uint32_t *code_point);

/* Clean text is valid UTF-8 without U+FFFE, U+FFFF or control characters, including those that
 * change the direction of text. It is legal in XML and JSON, and inert on a terminal. */
bool cg_text_is_clean(cg_span bytes);

/* Appends the bytes, with U+FFFD for whatever is not clean. */
void cg_text_add_clean(cg_buffer *out, cg_span bytes);

/* The text itself if it is clean, else a clean copy in the pool; NULL for NULL. */
const char *cg_text_clean(cg_pool *pool, const char *text);

/* The columns that a terminal gives the text: two for a Chinese character, and none for an accent
 * that combines with the letter before it. */
size_t cg_text_width(cg_span text);

/* Removes and returns the longest start of the text that fits so many columns. */
cg_span cg_text_take_columns(cg_span *text, size_t most);

/* The longest start of valid UTF-8 that has at most `most_bytes` bytes and splits no character. */
cg_span cg_text_head(cg_span text, size_t most_bytes);

/* Orders texts bytewise, with NULL first. */
int cg_text_compare(const char *a, const char *b);

/* Finds the likeliest meaning of a misspelt word. Start from {.word = ...} and offer each
 * candidate; `best` stays NULL unless one is close. Ties go to the bytewise smaller. */
typedef struct {
    cg_span word;
    const char *best;
    size_t distance;
} cg_nearest;

void cg_nearest_offer(cg_nearest *nearest, const char *candidate);

/* For "unknown KIND 'word'; did you mean 'best'? (valid: a, b, c)", the message for a word that is
 * none of a short list. Start from {.nearest.word = ...}; cg_choices_explain releases it. */
typedef struct {
    cg_nearest nearest;
    cg_buffer list;
} cg_choices;

typedef struct {
    char text[768];
} cg_explanation;

void cg_choices_offer(cg_choices *choices, const char *candidate);
cg_explanation cg_choices_explain(cg_choices *choices, const char *kind);

#endif
