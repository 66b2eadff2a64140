#include "formats/source_map/function_head.h"

#include <limits.h>

enum {
    REACH = 4096,         /* bytes on either side that may belong to a function's head */
    LONG_REACH = 1 << 16, /* bytes of parameters, or between a class and its constructor */
    MOST_HEAD_TOKENS = 12,
    MOST_CLASSES = 32 /* that are tried for a constructor */
};

/* ---- Tokens
 *
 * A token is a word, a string, an arrow, or any other single byte. At the end it is empty. */

static bool is_word(cg_span token)
{
    return token.length && cg_js_is_word_byte(token.data[0]);
}

static bool is_quote(char c)
{
    return cg_is_one_of(c, "\"'`");
}

static bool is_string(cg_span token)
{
    return token.length > 1 && is_quote(token.data[0]);
}

/* `choices` are separated by spaces. */
static bool is_any(cg_span token, const char *choices)
{
    for (cg_span rest = cg_span_of(choices); rest.length;) {
        if (cg_span_equal(token, cg_span_take_word(&rest)))
            return true;
    }
    return false;
}

static cg_span past_comments(cg_span rest)
{
    for (cg_span comment;;) {
        rest = cg_span_trim(rest);
        if (cg_span_starts(rest, "//"))
            cg_span_take_line(&rest);
        else if (!cg_span_starts(rest, "/*") || !cg_span_cut(rest, "*/", &comment, &rest))
            return rest;
    }
}

static size_t length_of_string(cg_span rest)
{
    for (size_t at = 1; at < rest.length && (rest.data[at] != '\n' || rest.data[0] == '`');
         at += rest.data[at] == '\\' ? 2 : 1) {
        if (rest.data[at] == rest.data[0])
            return at + 1;
    }
    return 1;
}

static size_t length_of_regex(cg_span rest)
{
    bool is_in_set = false;
    for (size_t at = 1; at < rest.length && rest.data[at] != '\n';
         at += rest.data[at] == '\\' ? 2 : 1) {
        if (rest.data[at] == '/' && !is_in_set)
            return at + 1;
        is_in_set = rest.data[at] == '[' || (is_in_set && rest.data[at] != ']');
    }
    return 1;
}

static cg_span take_next(cg_span *rest)
{
    *rest = past_comments(*rest);
    cg_span token = {rest->data, cg_span_starts(*rest, "=>") ? 2 : CG_MIN(rest->length, 1)};
    if (token.length && is_quote(token.data[0]))
        token.length = length_of_string(*rest);
    while (is_word(token) && token.length < rest->length &&
           cg_js_is_word_byte(token.data[token.length]))
        token.length++;
    *rest = cg_span_from(*rest, token.length);
    return token;
}

/* Only the token before a slash tells a regular expression from a division. */
static cg_span take_after(cg_span last, cg_span *rest)
{
    *rest = past_comments(*rest);
    if (!cg_span_starts(*rest, "/") || !is_any(last, "= ( [ , : ? ! & | => return"))
        return take_next(rest);
    cg_span regex = {rest->data, length_of_regex(*rest)};
    *rest = cg_span_from(*rest, regex.length);
    return regex;
}

static cg_span last_line(cg_span text)
{
    cg_span earlier, line = text;
    cg_span_cut_last(text, "\n", &earlier, &line);
    return line;
}

/* Only reading the last line forwards shows whether a // in it is inside a string. */
static cg_span without_final_line_comment(cg_span text)
{
    cg_span line = last_line(text);
    while (line.length && !cg_span_starts(line, "//"))
        line = cg_span_from(line, is_quote(line.data[0]) ? length_of_string(line) : 1);
    return (cg_span){text.data, text.length - line.length};
}

static cg_span before_comments(cg_span text)
{
    for (cg_span comment;;) {
        cg_span code = cg_span_trim(text);
        bool ends_line = cg_span_has(cg_span_between(cg_span_end(code), cg_span_end(text)), '\n');
        if (cg_span_ends(code, "*/") && cg_span_cut_last(code, "/*", &text, &comment))
            continue;
        text = ends_line ? without_final_line_comment(code) : code;
        if (text.length == code.length)
            return code;
    }
}

static cg_span take_previous(cg_span *before)
{
    cg_span earlier, quoted;
    *before = before_comments(*before);
    if (!before->length)
        return *before;
    const char *end = cg_span_end(*before), *start = end - (cg_span_ends(*before, "=>") ? 2 : 1);
    const char quote[] = {*start, '\0'};
    if (is_quote(*start) &&
        cg_span_cut_last(cg_span_between(before->data, start), quote, &earlier, &quoted))
        start = quoted.data - 1;
    while (cg_js_is_word_byte(*start) && start > before->data && cg_js_is_word_byte(start[-1]))
        start--;
    *before = cg_span_between(before->data, start);
    return cg_span_between(start, end);
}

static cg_span next(cg_span rest)
{
    return take_next(&rest);
}

static cg_span previous(cg_span before)
{
    return take_previous(&before);
}

/* Having taken the bracket `open`, takes tokens up to its partner. */
static bool take_group(cg_span *rest, const char *open, const char *close)
{
    size_t depth = 1;
    for (cg_span token = cg_span_of(open); depth && rest->length;) {
        token = take_after(token, rest);
        depth = depth + cg_span_is(token, open) - cg_span_is(token, close);
    }
    return !depth;
}

/* If `close`, which was just taken, is a closing bracket, takes tokens back to its partner. */
static bool take_group_before(cg_span *before, cg_span close)
{
    if (!is_any(close, ") ] } >"))
        return false;
    const char open[] = {strchr(")(][}{><", close.data[0])[1], '\0'};
    size_t depth = 1;
    while (depth && before->length) {
        cg_span token = take_previous(before);
        depth = depth + cg_span_equal(token, close) - cg_span_is(token, open);
    }
    return !depth;
}

static cg_span text_before(cg_span text, const char *at, size_t reach)
{
    return cg_span_between(at - CG_MIN(reach, (size_t)(at - text.data)), at);
}

static cg_span text_from(cg_span text, const char *at, size_t reach)
{
    return (cg_span){at, CG_MIN(reach, (size_t)(cg_span_end(text) - at))};
}

/* ---- Names */

static void add_key(cg_buffer *name, cg_span token)
{
    cg_buffer_add(name, is_string(token) ? (cg_span){token.data + 1, token.length - 2} : token);
}

/* Takes a TypeScript type and the colon before it. False if the text ends with something else. */
static bool take_annotation(cg_span *before)
{
    cg_span later = {0};
    for (int i = 0; i < 2 * MOST_HEAD_TOKENS; i++) {
        cg_span token = take_previous(before);
        if (cg_span_is(token, ":"))
            return true;
        if (!is_any(token, ". | & => keyof typeof readonly new")) {
            /* Two operands in a row are parts of two statements. */
            bool is_operand =
                is_word(token) || is_string(token) || take_group_before(before, token);
            if (!is_operand || is_word(later))
                return false;
        }
        later = is_any(token, "keyof typeof readonly new") ? (cg_span){0} : token;
    }
    return false;
}

/* The variable in `name: Type`, given the text up to the end of the type; else empty. */
static cg_span typed_variable(cg_span before)
{
    if (!take_annotation(&before))
        return (cg_span){0};
    cg_span variable = take_previous(&before);
    if (is_any(variable, "? !"))
        variable = take_previous(&before);
    bool is_declared = is_word(variable) && !cg_span_is(variable, "default") &&
                       !is_any(previous(before), "case ? .");
    return is_declared ? variable : (cg_span){0};
}

/* V8 names `a.b.prototype["c"] = function` a.b.c, and leaves out a leading `this`. */
static void add_target(cg_buffer *name, cg_span before)
{
    cg_span parts[MOST_HEAD_TOKENS];
    size_t count = 0;
    for (bool goes_on = true; goes_on && count < CG_COUNT(parts);) {
        cg_span part = take_previous(&before);
        if (cg_span_is(part, "]") && is_string(previous(before)))
            part = take_previous(&before);
        else if (!is_word(part))
            break;
        if (!is_any(part, "prototype this"))
            parts[count++] = part;
        goes_on = cg_span_is(take_previous(&before), is_word(part) ? "." : "[");
    }
    while (count--) {
        add_key(name, parts[count]);
        cg_buffer_add_text(name, count ? "." : "");
    }
}

/* A function without a name of its own takes that of the variable or property that it is put in. */
static void add_assigned_name(cg_buffer *name, cg_span before)
{
    cg_span token = take_previous(&before);
    if (cg_span_is(token, "default")) {
        cg_buffer_add(name, token);
    } else if (cg_span_is(token, "=")) {
        while (is_any(previous(before), "? | &"))
            take_previous(&before);
        cg_span variable = typed_variable(before);
        if (variable.length)
            cg_buffer_add(name, variable);
        else
            add_target(name, before);
    } else if (cg_span_is(token, ":")) {
        cg_span key = take_previous(&before);
        if ((is_word(key) || is_string(key)) && is_any(previous(before), "{ ,"))
            add_key(name, key);
    }
}

/* Given the texts around the word `class`, appends the name of the class. False if none starts. */
static bool add_class_name(cg_buffer *name, cg_span before, cg_span after)
{
    cg_span own = take_next(&after);
    if (is_any(own, "{ < extends implements"))
        add_assigned_name(name, before);
    else if (is_word(own) && is_any(next(after), "{ < extends implements"))
        cg_buffer_add(name, own);
    else
        return false;
    return true;
}

/* How many more braces open than close between the start of `rest` and its token at `at`. INT_MIN
 * if no token starts there. */
static int depth_of_token(cg_span rest, const char *at)
{
    int depth = 0;
    for (cg_span token = {0}; rest.length && rest.data <= at;) {
        token = take_after(token, &rest);
        if (token.data == at)
            return depth;
        depth += cg_span_is(token, "{") - cg_span_is(token, "}");
    }
    return INT_MIN;
}

/* Whether the word at `at` is in neither a string nor a comment, as far as its line shows. */
static bool is_code(cg_span text, const char *at)
{
    cg_span line = cg_span_trim(last_line(text_before(text, at + 1, REACH)));
    return !cg_span_starts(line, "*") &&
           depth_of_token(text_from(text, line.data, LONG_REACH), at) != INT_MIN;
}

/* The nearest class may be one that is nested in the constructor's own. */
static void add_enclosing_class(cg_buffer *name, cg_span text, const char *constructor)
{
    cg_span before = text_before(text, constructor, LONG_REACH), after;
    for (int tries = 0;
         tries < MOST_CLASSES && cg_span_cut_last(before, "class", &before, &after);) {
        const char *start = cg_span_end(before);
        if (cg_js_is_word_byte(after.data[0]) ||
            (start > text.data && cg_js_is_word_byte(start[-1])))
            continue;
        tries++;
        after = cg_span_between(after.data, constructor + 1);
        if (is_code(text, start) && depth_of_token(after, constructor) == 1 &&
            add_class_name(name, text_before(text, start, REACH), after))
            return;
    }
    cg_buffer_add_text(name, "constructor");
}

/* `key` is the token before the parameters of a method or of a named function. */
static void add_declared_name(cg_buffer *name, cg_span text, cg_span key)
{
    cg_span before = text_before(text, key.data, REACH);
    if (cg_span_is(key, "constructor")) {
        add_enclosing_class(name, text, key.data);
    } else if (cg_span_is(key, "]")) {
        if (take_group_before(&before, key))
            cg_buffer_add(name, cg_span_between(cg_span_end(before), cg_span_end(key)));
    } else {
        cg_span accessor = previous(before);
        if (is_any(accessor, "get set") &&
            !cg_span_has(cg_span_between(accessor.data, key.data), '\n'))
            cg_buffer_format(name, "%.*s ", CG_SHOW(accessor));
        add_key(name, key);
    }
}

/* ---- Heads */

/* For a function with no name of its own: appends the name that it is assigned to, and returns
 * where V8 would place it if it is an arrow function. */
static const char *unnamed_head(cg_span before, const char *parameters, cg_buffer *name)
{
    const char *start =
        cg_span_is(previous(before), "async") ? take_previous(&before).data : parameters;
    add_assigned_name(name, before);
    return start;
}

/* `rest` follows a parenthesis. Whether that may hold parameters rather than a condition. */
static bool starts_like_parameters(cg_span rest)
{
    cg_span first = take_next(&rest);
    return is_any(first, ") .") || (is_word(first) && is_any(next(rest), ") , : ?"));
}

/* `open` is a parenthesis, which may as well belong to a call or to a statement. */
static const char *head_with_parameters(cg_span text, const char *open, cg_buffer *name)
{
    cg_span before = text_before(text, open, REACH), inside = text_from(text, open + 1, LONG_REACH),
            after = inside;
    if (!take_group(&after, "(", ")") || !is_any(next(after), "{ : =>"))
        return NULL;
    if (cg_span_is(previous(before), ">")) {
        cg_span close = take_previous(&before);
        take_group_before(&before, close);
    }
    cg_span rest = before, key = take_previous(&rest);
    /* A question mark belongs to an optional method, or to a condition before an arrow. */
    if (cg_span_is(key, "*") || (cg_span_is(key, "?") && cg_span_is(next(after), "{")))
        key = take_previous(&rest);
    if (cg_span_is(key, "function")) {
        unnamed_head(rest, open, name);
        return open;
    }
    bool has_key = is_string(key) || cg_span_is(key, "]") ||
                   (is_word(key) && !is_any(key, "async return yield") &&
                    !cg_span_is(previous(rest), "export"));
    if (cg_span_is(next(after), "=>") || (cg_span_is(next(after), ":") && !has_key))
        return unnamed_head(before, open, name);
    if ((is_any(key, "if for while switch await") && !starts_like_parameters(inside)) ||
        !(is_word(key) || has_key))
        return NULL;
    add_declared_name(name, text, key);
    return open;
}

/* Passes over the modifiers and the name that may precede the parameters. */
static const char *head_ahead(cg_span text, cg_span rest, cg_buffer *name)
{
    for (int i = 0; i < MOST_HEAD_TOKENS; i++) {
        cg_span token = take_next(&rest), before = text_before(text, token.data, REACH);
        if (cg_span_is(token, "("))
            return head_with_parameters(text, token.data, name);
        if (cg_span_is(token, "class") && add_class_name(name, before, rest))
            return token.data;
        if (is_word(token) && cg_span_is(next(rest), "=>"))
            return unnamed_head(before, token.data, name);
        if (cg_span_is(token, "<"))
            take_group(&rest, "<", ">");
        else if (cg_span_is(token, "["))
            take_group(&rest, "[", "]");
        else if (!is_word(token) && !is_string(token) && !is_any(token, "* . ] = : ? @"))
            break;
    }
    return NULL;
}

const char *cg_js_function_head(cg_span text, const char *near, cg_buffer *name)
{
    /* A minifier that drops the parentheses of `(x) =>` maps the function to its parameter. */
    cg_span open = previous(text_before(text, near, REACH)), rest = text_from(text, near, REACH);
    if (cg_span_is(open, "(") && is_word(take_next(&rest)) && is_any(next(rest), ") : , ?"))
        return head_with_parameters(text, open.data, name);
    return head_ahead(text, text_from(text, near, REACH), name);
}

const char *cg_js_parameters_before(cg_span text, const char *first)
{
    cg_span before = text_before(text, first, REACH), token = take_previous(&before);
    if (cg_span_is(token, "("))
        return token.data;
    if (!cg_span_is(token, "{") || !(cg_span_is(previous(before), ")") || take_annotation(&before)))
        return NULL;
    token = take_previous(&before);
    return cg_span_is(token, ")") && take_group_before(&before, token) ? cg_span_end(before) : NULL;
}
