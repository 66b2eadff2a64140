#include "render/text/escape.h"

#include <ctype.h>

#include "cg/base/text.h"

/* Graphviz refuses a token of 16 kB. A label holds up to three texts, and escaping can turn one
 * byte into five. */
enum { MAX_DOT_TEXT_BYTES = 1000 };

/* Appends the text with each byte of `special` replaced by its entry in `replacements`. */
static void add_replacing(cg_buffer *out, cg_span text, const char *special,
                          const char *const *replacements)
{
    bool is_special[UINT8_MAX + 1] = {0};
    for (const char *c = special; *c; c++)
        is_special[(unsigned char)*c] = true;
    size_t start = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (!is_special[(unsigned char)text.data[at]])
            continue;
        const char *found = strchr(special, text.data[at]);
        cg_buffer_add(out, (cg_span){text.data + start, at - start});
        cg_buffer_add_text(out, replacements[found - special]);
        start = at + 1;
    }
    cg_buffer_add(out, cg_span_from(text, start));
}

void cg_escape_json(cg_buffer *out, const char *text)
{
    static const char *const replacements[] = {"\\\"", "\\\\", "\\u003c"};
    if (!text) {
        cg_buffer_add_text(out, "null");
        return;
    }
    cg_buffer cleaned = {0};
    cg_span clean = cg_span_of(text);
    if (!cg_text_is_clean(clean)) {
        cg_text_add_clean(&cleaned, clean);
        clean = cg_buffer_span(&cleaned);
    }
    /* Only "</" and "<!" are special in a script element. Names without them are left alone, so
     * that they stay easy to grep. */
    bool is_risky = cg_span_find(clean, "</") || cg_span_find(clean, "<!");
    cg_buffer_add_char(out, '"');
    add_replacing(out, clean, is_risky ? "\"\\<" : "\"\\", replacements);
    cg_buffer_add_char(out, '"');
    cg_buffer_free(&cleaned);
}

void cg_escape_xml(cg_buffer *out, cg_span text)
{
    static const char *const replacements[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    add_replacing(out, text, "&<>\"'", replacements);
}

void cg_escape_dot_label(cg_buffer *out, const char *text)
{
    static const char *const replacements[] = {"\\\"", "\\\\", "&amp;"};
    cg_span whole = cg_span_of(text), head = cg_text_head(whole, MAX_DOT_TEXT_BYTES);
    add_replacing(out, head, "\"\\&", replacements);
    if (head.length < whole.length)
        cg_buffer_add_text(out, "\xe2\x80\xa6");
}

void cg_escape_markdown_code(cg_buffer *out, cg_span text, bool in_table)
{
    size_t longest = 0;
    for (size_t at = 0, ticks = 0; at < text.length; at++) {
        ticks = text.data[at] == '`' ? ticks + 1 : 0;
        longest = CG_MAX(longest, ticks);
    }
    for (size_t i = 0; i <= longest; i++)
        cg_buffer_add_char(out, '`');
    cg_buffer_add_text(out, longest || !text.length ? " " : "");
    for (size_t at = 0; at < text.length; at++) {
        /* Parsers disagree on whether a bar after two backslashes ends the cell. */
        if (in_table && text.data[at] == '|')
            cg_buffer_add_text(out, at && text.data[at - 1] == '\\' ? " \\" : "\\");
        cg_buffer_add_char(out, text.data[at]);
    }
    cg_buffer_add_text(out, longest ? " " : "");
    for (size_t i = 0; i <= longest; i++)
        cg_buffer_add_char(out, '`');
}

void cg_escape_markdown(cg_buffer *out, cg_span text, bool in_table)
{
    for (size_t at = 0; at < text.length; at++) {
        unsigned char c = (unsigned char)text.data[at];
        bool is_decimal_point = c == '.' && at && isdigit((unsigned char)text.data[at - 1]);
        if (c < 0x80 && !isalnum(c) && !strchr(" ,+-%()", c) && !is_decimal_point) {
            cg_escape_markdown_code(out, text, in_table);
            return;
        }
    }
    cg_buffer_add(out, text);
}

/* DOT has no escape for a backslash in an identifier, so ids never put one where it would need it:
 * see cg/graph/ids.c. */
void cg_escape_dot_id(cg_buffer *out, const char *id)
{
    static const char *const replacements[] = {"\\\""};
    cg_buffer_add_char(out, '"');
    if (strchr(id, '"'))
        add_replacing(out, cg_span_of(id), "\"", replacements);
    else
        cg_buffer_add_text(out, id);
    cg_buffer_add_char(out, '"');
}
