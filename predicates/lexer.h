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

/* Start from {.source = text}; release `value`. */
typedef struct {
    const char *source;
    cg_token_kind kind;
    size_t start, end; /* of the token, in the source */
    cg_buffer value;   /* a word, or a string without its quotes and escapes */
} cg_lexer;

void cg_lexer_advance(cg_lexer *lexer);

/* Where a byte of the current value stands in the source. */
size_t cg_lexer_source_offset(const cg_lexer *lexer, size_t value_offset);

#endif
