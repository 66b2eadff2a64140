/* render/text/escape.h: escaping for each output language, so that a name is never taken for
 * markup. */
#ifndef CG_ESCAPE_H
#define CG_ESCAPE_H

#include "cg/base/buffer.h"

/* Appends a quoted JSON string, or null for NULL. The text need not be clean. The result
 * is safe inside an HTML script element. */
void cg_escape_json(cg_buffer *out, const char *text);

/* Appends clean text for XML or HTML, as content or inside a quoted attribute. */
void cg_escape_xml(cg_buffer *out, cg_span text);

/* Appends clean text for the inside of a quoted DOT label, so that Graphviz draws it as it is. A
 * long text is cut, with an ellipsis, to stay within the DOT parser's limit on a token. */
void cg_escape_dot_label(cg_buffer *out, const char *text);

/* Appends clean text as a Markdown code span, in which nothing is a link, a mention or HTML. */
void cg_escape_markdown_code(cg_buffer *out, cg_span text, bool in_table);
/* Like cg_escape_markdown_code, but text that has only words and numbers is appended as it is. */
void cg_escape_markdown(cg_buffer *out, cg_span text, bool in_table);

/* Appends a node's id as a quoted DOT identifier. */
void cg_escape_dot_id(cg_buffer *out, const char *id);

#endif
