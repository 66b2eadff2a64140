/* predicates/lexer.h: the tokens of an expression. */
#ifndef CG_LEXER_H
#define CG_LEXER_H

#include "cg/base/buffer.h"

typedef enum {
    CG_TOKEN_END,
    CG_TOKEN_OPEN,
    CG_TOKEN_CLOSE,
    CG_TOKEN_WORD,
    CG_TOKEN_STRING,
    CG_TOKEN_UNCLOSED_STRING
} cg_token_kind;

/* Initialize as {.source = text}, and free `value` when done. */
typedef struct {
    const char *source;
    cg_token_kind kind;
    size_t start, end; /* of the token, in the source */
    cg_buffer value;   /* a word, or a string without its quotes and escapes */
} cg_lexer;

void cg_lexer_advance(cg_lexer *lexer);

/* Converts an offset in the current token's value to an offset in the source. */
size_t cg_lexer_source_offset(const cg_lexer *lexer, size_t value_offset);

#endif
