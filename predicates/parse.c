/* Parses an expression into steps. Open parentheses are kept on an explicit stack, so deep nesting
 * cannot overflow the C stack. */
#include "predicates/program.h"

#include "cg/base/limits.h"
#include "cg/base/text.h"
#include "predicates/lexer.h"

typedef struct {
    cg_step step;
    const char *arguments_left; /* the letters in op->arguments that are still to be parsed */
} open_form;

typedef struct {
    cg_lexer lexer;
    cg_predicate *predicate;
    CG_ARRAY(open_form) open;
    cg_error *err;
} parser;

static bool point_at_token(parser *parse)
{
    cg_error_point_at(parse->err, parse->lexer.source, parse->lexer.start);
    return false;
}

static bool fail_expecting(parser *parse, const char *expected)
{
    const cg_lexer *lexer = &parse->lexer;
    cg_span found = {lexer->source + lexer->start, lexer->end - lexer->start};
    if (lexer->kind == CG_TOKEN_UNCLOSED_STRING)
        cg_error_set_usage(parse->err, "this string has no closing quote");
    else if (lexer->kind == CG_TOKEN_END)
        cg_error_set_usage(parse->err, "expected %s, found the end of the expression", expected);
    else
        cg_error_set_usage(parse->err, "expected %s, found '%.*s'", expected, CG_SHOW(found));
    return point_at_token(parse);
}

static bool is_text(const cg_lexer *lexer)
{
    return lexer->kind == CG_TOKEN_WORD || lexer->kind == CG_TOKEN_STRING;
}

static bool compile_pattern(parser *parse, cg_step *step, unsigned flags)
{
    size_t offset = 0;
    step->pattern = cg_pattern_new(cg_buffer_text(&parse->lexer.value), flags, &offset, parse->err);
    if (!step->pattern)
        cg_error_point_at(parse->err, parse->lexer.source,
                          cg_lexer_source_offset(&parse->lexer, offset));
    return step->pattern != NULL;
}

static char *copy_of_token(const cg_lexer *lexer)
{
    cg_buffer copy = {0};
    cg_buffer_add(&copy, cg_buffer_span(&lexer->value));
    return copy.data;
}

/* Some real names are not valid patterns: Go's (*T).Method, and C++'s operator[] and f(char**). */
static bool could_be_name(const char *text)
{
    return strstr(text, "(*") || strstr(text, "[]") || strstr(text, "**") ||
           strstr(text, "operator");
}

static bool parse_name_or_pattern(parser *parse, cg_step *step)
{
    step->is_word = parse->lexer.kind == CG_TOKEN_WORD;
    if (!compile_pattern(parse, step, CG_PATTERN_AT_START)) {
        if (!could_be_name(cg_buffer_text(&parse->lexer.value)))
            return false;
        step->syntax_error = CG_NEW(cg_error, 1);
        *step->syntax_error = *parse->err;
        *parse->err = (cg_error){0};
    }
    step->text = copy_of_token(&parse->lexer);
    return true;
}

bool cg_predicate_parse_percent(cg_span text, bool unbounded, double *percent)
{
    cg_buffer spelling = {0};
    /* Standard ML writes minus as ~, and mlprof takes both. */
    for (size_t i = 0; i < text.length; i++)
        cg_buffer_add_char(&spelling, (char)(text.data[i] == '~' ? '-' : text.data[i]));
    cg_decimal number;
    bool is_number = cg_decimal_parse(cg_buffer_span(&spelling), &number);
    *percent = is_number ? strtod(cg_buffer_text(&spelling), NULL) : 0;
    cg_buffer_free(&spelling);
    return is_number && *percent >= 0 && (unbounded || *percent <= 100);
}

static bool parse_literal(parser *parse, cg_step *step, char letter)
{
    cg_lexer *lexer = &parse->lexer;
    cg_span word = lexer->kind == CG_TOKEN_WORD ? cg_buffer_span(&lexer->value) : (cg_span){0};
    switch (letter) {
    case 'X':
        return cg_predicate_parse_percent(word, false, &step->percent) ||
               fail_expecting(parse, "a percentage from 0 to 100");
    case 'C':
        return cg_predicate_parse_percent(word, true, &step->percent) ||
               fail_expecting(parse, "a percentage of 0 or more");
    case 'N':
    case 'n':
        return cg_span_to_u64(word, &step->count) ||
               fail_expecting(parse, letter == 'N' ? "a whole number" : "a depth or ')'");
    case 'P':
        return is_text(lexer) ? compile_pattern(parse, step, CG_PATTERN_ANYWHERE)
                              : fail_expecting(parse, "a pattern");
    default:
        if (!is_text(lexer))
            return fail_expecting(parse, letter == 'K' ? "an attribute's key" : "a name");
        step->text = copy_of_token(lexer);
        return true;
    }
}

static void emit(parser *parse, cg_step step)
{
    CG_PUSH(parse->predicate->steps, step);
}

/* An expression has ended: it was an argument of the innermost open form, if there is one. */
static void finish_expression(parser *parse)
{
    if (!parse->open.count)
        return;
    open_form *form = &parse->open.items[parse->open.count - 1];
    if (*form->arguments_left == '*')
        emit(parse, form->step);
    else
        form->arguments_left++;
}

static bool fail_unknown_operator(parser *parse)
{
    cg_span name = cg_buffer_span(&parse->lexer.value);
    if (cg_span_is(name, "all"))
        return fail_expecting(parse, "an operator (write 'all' without parentheses)");
    cg_choices choices = {.nearest.word = name};
    for (const cg_operator *op = cg_operators; op->name; op++)
        cg_choices_offer(&choices, op->name);
    cg_error_set_usage(parse->err, "%s", cg_choices_explain(&choices, "operator").text);
    return point_at_token(parse);
}

static bool open_new_form(parser *parse)
{
    if (parse->open.count == CG_MAX_NESTING) {
        cg_error_set_usage(parse->err, "nested deeper than the limit of 1,000");
        return point_at_token(parse);
    }
    cg_lexer_advance(&parse->lexer);
    if (parse->lexer.kind != CG_TOKEN_WORD)
        return fail_expecting(parse, "an operator such as from or thresh");
    const cg_operator *op = cg_operators;
    while (op->name && !cg_span_is(cg_buffer_span(&parse->lexer.value), op->name))
        op++;
    if (!op->name)
        return fail_unknown_operator(parse);
    /* (and a b) becomes: all, a, and, b, and. */
    if (op->arguments[0] == '*')
        emit(parse, (cg_step){.op = op->reversed ? &cg_operator_none : &cg_operator_all});
    CG_PUSH(parse->open, (open_form){{.op = op, .count = UINT64_MAX}, op->arguments});
    return true;
}

static bool start_expression(parser *parse, const char *expected)
{
    cg_lexer *lexer = &parse->lexer;
    if (lexer->kind == CG_TOKEN_OPEN)
        return open_new_form(parse);
    if (!is_text(lexer))
        return fail_expecting(parse, expected);
    cg_step step = {.op = &cg_operator_pattern};
    if (lexer->kind == CG_TOKEN_WORD && cg_span_is(cg_buffer_span(&lexer->value), "all"))
        step.op = &cg_operator_all;
    else if (!parse_name_or_pattern(parse, &step))
        return false;
    emit(parse, step);
    finish_expression(parse);
    return true;
}

static bool continue_form(parser *parse)
{
    open_form *form = &parse->open.items[parse->open.count - 1];
    char letter = *form->arguments_left;
    if (parse->lexer.kind == CG_TOKEN_CLOSE && (!letter || letter == '*' || letter == 'n')) {
        if (letter != '*')
            emit(parse, form->step);
        parse->open.count--;
        finish_expression(parse);
        return true;
    }
    if (!letter)
        return fail_expecting(parse, "')'");
    if (letter == 'E' || letter == '*')
        return start_expression(parse, letter == 'E' ? "an expression" : "an expression or ')'");
    form->arguments_left++;
    return parse_literal(parse, &form->step, letter);
}

static void free_step(cg_step *step)
{
    free(step->text);
    free(step->syntax_error);
    cg_pattern_free(step->pattern);
}

cg_predicate *cg_predicate_parse(const char *text, cg_error *err)
{
    parser parse = {.lexer.source = text, .predicate = CG_NEW(cg_predicate, 1), .err = err};
    cg_lexer_advance(&parse.lexer);
    bool ok = start_expression(&parse, "an expression");
    while (ok) {
        cg_lexer_advance(&parse.lexer);
        if (!parse.open.count)
            break;
        ok = continue_form(&parse);
    }
    if (ok && parse.lexer.kind != CG_TOKEN_END)
        ok = fail_expecting(&parse, "the end of the expression");
    while (parse.open.count)
        free_step(&parse.open.items[--parse.open.count].step);
    free(parse.open.items);
    cg_buffer_free(&parse.lexer.value);
    if (ok)
        return parse.predicate;
    cg_predicate_free(parse.predicate);
    return NULL;
}

void cg_predicate_free(cg_predicate *predicate)
{
    if (!predicate)
        return;
    for (size_t i = 0; i < predicate->steps.count; i++)
        free_step(&predicate->steps.items[i]);
    free(predicate->steps.items);
    free(predicate);
}
