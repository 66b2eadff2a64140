/* formats/source_map/text.h: UTF-8 text that is addressed as JavaScript does, by line and by column
 * in UTF-16 units. A minified script is one huge line, so places are indexed within lines too. */
#ifndef CG_JS_TEXT_H
#define CG_JS_TEXT_H

#include "cg/base/hash.h"

#define CG_BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    uint32_t line, column; /* from 0 */
} cg_text_place;

static inline int cg_text_place_compare(cg_text_place a, cg_text_place b)
{
    return CG_COMPARE(cg_pair(a.line, a.column), cg_pair(b.line, b.column));
}

typedef struct {
    cg_text_place place;
    const char *at;
    uint32_t file_line; /* from 0, counting only line feeds */
} cg_text_mark;

typedef struct {
    cg_span bytes;                /* borrowed; without a byte-order mark */
    CG_ARRAY(cg_text_mark) marks; /* the start of each line, and places along the long ones */
} cg_js_text;

/* O(length). Release the result with free(text.marks.items). */
cg_js_text cg_js_text_new(cg_span bytes);

/* The byte at a place, which may be the end of its line. NULL if the text has no such place. */
const char *cg_js_text_at(const cg_js_text *text, cg_text_place place);

/* The place of a byte of the text. */
cg_text_place cg_js_text_place(const cg_js_text *text, const char *at);

/* JavaScript also ends a line at U+2028 and U+2029, but editors do not. Returns the line that they
 * show for a line of JavaScript's. */
uint32_t cg_js_text_file_line(const cg_js_text *text, uint32_t line);

#endif
