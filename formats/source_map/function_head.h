/* formats/source_map/function_head.h: the start and the name of a function in JavaScript or
 * TypeScript.
 *
 * A map lists the original names of identifiers, not of functions, and V8 places a function at its
 * parameters. So we read the text around that place, and name the function as V8 would have. This
 * looks only at a few tokens and is no parser; tests/e2e/test_source_map_tools.py scores it. */
#ifndef CG_FUNCTION_HEAD_H
#define CG_FUNCTION_HEAD_H

#include "cg/base/buffer.h"

/* Whether a byte can be part of an identifier, a private name, a keyword or a number. */
static inline bool cg_js_is_word_byte(char c)
{
    return cg_is_letter(c) || cg_is_digit(c) || c == '_' || c == '$' || c == '#' || (c & 0x80);
}

/* Finds the function whose head holds the byte `near`. Returns where V8 places it, and appends its
 * name unless it is anonymous. Returns NULL if no function starts there. */
const char *cg_js_function_head(cg_span text, const char *near, cg_buffer *name);

/* Returns the parenthesis of the function whose first parameter or first statement is at `first`.
 * NULL if there is none. */
const char *cg_js_parameters_before(cg_span text, const char *first);

#endif
