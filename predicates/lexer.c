#include "predicates/lexer.h"

static size_t skip_blanks_and_comments(const char *source, size_t at)
{
    while (cg_is_space(source[at]) || source[at] == ';')
        at += source[at] == ';' ? strcspn(source + at, "\n") : 1;
    return at;
}

/* Only \" and \\ are escapes. Any other backslash is part of the pattern, so \d can be written as
 * it is. */
static bool is_escape(const char *at)
{
    return at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
}

static void read_string(cg_lexer *lexer)
{
    const char *at = lexer->source + lexer->start + 1;
    for (; *at && *at != '"'; at++) {
        at += is_escape(at);
        cg_buffer_add_char(&lexer->value, *at);
    }
    lexer->kind = *at ? CG_TOKEN_STRING : CG_TOKEN_UNCLOSED_STRING;
    lexer->end = (size_t)(at - lexer->source) + (*at != '\0');
}

void cg_lexer_advance(cg_lexer *lexer)
{
    lexer->start = lexer->end = skip_blanks_and_comments(lexer->source, lexer->end);
    const char *at = lexer->source + lexer->start;
    cg_buffer_truncate(&lexer->value, 0);
    if (!*at) {
        lexer->kind = CG_TOKEN_END;
    } else if (*at == '(' || *at == ')') {
        lexer->kind = *at == '(' ? CG_TOKEN_OPEN : CG_TOKEN_CLOSE;
        lexer->end++;
    } else if (*at == '"') {
        read_string(lexer);
    } else {
        lexer->kind = CG_TOKEN_WORD;
        lexer->end += strcspn(at, " \t\n\v\f\r()\";");
        cg_buffer_add(&lexer->value, (cg_span){at, lexer->end - lexer->start});
    }
}

size_t cg_lexer_source_offset(const cg_lexer *lexer, size_t value_offset)
{
    if (lexer->kind != CG_TOKEN_STRING)
        return lexer->start + value_offset;
    size_t at = lexer->start + 1;
    for (; value_offset && at + 1 < lexer->end; value_offset--)
        at += is_escape(lexer->source + at) ? 2 : 1;
    return at;
}
