#include "formats/source_map/function_head.h"

enum {
    REACH = 4096,          /* bytes on either side that may belong to a function's head */
    CLASS_REACH = 1 << 16, /* bytes between the start of a class and its constructor */
    MOST_HEAD_TOKENS = 12
};

/* ---- Tokens. One is a word, a string, an arrow, or any other single byte; empty at the end. */

static bool is_word(cg_span token)
{
    return token.length && cg_js_is_word_byte(token.data[0]);
}

static bool is_string(cg_span token)
{
    return token.length > 1 && cg_is_one_of(token.data[0], "\"'`");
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
    for (size_t at = 1; at < rest.length && rest.data[at] != '\n';
         at += rest.data[at] == '\\' ? 2 : 1) {
        if (rest.data[at] == rest.data[0])
            return at + 1;
    }
    return 1;
}

static cg_span take_next(cg_span *rest)
{
    *rest = past_comments(*rest);
    cg_span token = {rest->data, cg_span_starts(*rest, "=>") ? 2 : CG_MIN(rest->length, 1)};
    if (token.length && cg_is_one_of(token.data[0], "\"'`"))
        token.length = length_of_string(*rest);
    while (is_word(token) && token.length < rest->length &&
           cg_js_is_word_byte(token.data[token.length]))
        token.length++;
    *rest = cg_span_from(*rest, token.length);
    return token;
}

/* Only reading the last line forwards shows whether a // in it is inside a string. */
static cg_span without_final_line_comment(cg_span text)
{
    cg_span earlier, line = text;
    cg_span_cut_last(text, "\n", &earlier, &line);
    while (line.length && !cg_span_starts(line, "//"))
        line = cg_span_from(line, cg_is_one_of(line.data[0], "\"'`") ? length_of_string(line) : 1);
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
    cg_span comment, opening;
    *before = before_comments(*before);
    if (!before->length)
        return *before;
    const char *end = cg_span_end(*before), *start = end - (cg_span_ends(*before, "=>") ? 2 : 1);
    const char quote[] = {*start, '\0'};
    if (cg_is_one_of(*start, "\"'`") &&
        cg_span_cut_last(cg_span_between(before->data, start), quote, &opening, &comment))
        start = comment.data - 1;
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

/* Having taken the bracket `first`, takes tokens in the same direction up to its partner. */
static bool take_group(cg_span *text, cg_span (*take)(cg_span *), const char *first,
                       const char *partner)
{
    size_t depth = 1;
    while (depth && text->length) {
        cg_span token = take(text);
        depth = depth + cg_span_is(token, first) - cg_span_is(token, partner);
    }
    return !depth;
}

/* ---- Names */

static void add_key(cg_buffer *name, cg_span token)
{
    cg_buffer_add(name, is_string(token) ? (cg_span){token.data + 1, token.length - 2} : token);
}

/* The variable in `const name: Type`, given the text up to the end of the type; else empty. */
static cg_span typed_variable(cg_span before)
{
    cg_span earlier;
    cg_span_cut_last(before, "\n", &earlier, &before);
    cg_span token = take_next(&before);
    while (is_any(token, "export const let var static public private protected readonly override"))
        token = take_next(&before);
    return is_word(token) && !cg_span_is(token, "default") && cg_span_is(next(before), ":")
               ? token
               : (cg_span){0};
}

/* V8 names `a.b.prototype.c = function` a.b.c, and leaves out a leading `this`. */
static void add_target(cg_buffer *name, cg_span before)
{
    cg_span parts[MOST_HEAD_TOKENS];
    size_t count = 0;
    do {
        cg_span part = take_previous(&before);
        if (!is_word(part))
            break;
        if (!is_any(part, "prototype this"))
            parts[count++] = part;
    } while (count < CG_COUNT(parts) && cg_span_is(take_previous(&before), "."));
    while (count--) {
        cg_buffer_add(name, parts[count]);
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
        cg_span variable = typed_variable(before);
        if (variable.length)
            cg_buffer_add(name, variable);
        else
            add_target(name, before);
    } else if (cg_span_is(token, ":")) {
        cg_span key = take_previous(&before);
        if ((is_word(key) || is_string(key)) && !is_any(previous(before), "? ."))
            add_key(name, key);
    }
}

/* Whether the word `class` between these texts starts a class, rather than being in a comment. If
 * so, appends the name of the class. */
static bool add_class_name(cg_buffer *name, cg_span before, cg_span after)
{
    cg_span own = take_next(&after), line = before, earlier;
    cg_span_cut_last(before, "\n", &earlier, &line);
    line = cg_span_trim(line);
    if (cg_span_starts(line, "*") || cg_span_starts(line, "//"))
        return false;
    if (is_any(own, "{ < extends implements"))
        add_assigned_name(name, before);
    else if (is_word(own) && is_any(next(after), "{ < extends implements"))
        cg_buffer_add(name, own);
    else
        return false;
    return true;
}

static cg_span text_before(cg_span text, const char *at, size_t reach)
{
    return cg_span_between(at - CG_MIN(reach, (size_t)(at - text.data)), at);
}

static cg_span text_from(cg_span text, const char *at)
{
    return (cg_span){at, CG_MIN(REACH, (size_t)(cg_span_end(text) - at))};
}

static void add_enclosing_class(cg_buffer *name, cg_span text, const char *constructor)
{
    cg_span before = text_before(text, constructor, CLASS_REACH), after;
    while (cg_span_cut_last(before, "class", &before, &after)) {
        const char *start = cg_span_end(before);
        bool is_keyword = (start == text.data || !cg_js_is_word_byte(start[-1])) &&
                          !cg_js_is_word_byte(after.data[0]);
        if (is_keyword &&
            add_class_name(name, text_before(text, start, REACH), text_from(text, after.data)))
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
        if (take_group(&before, take_previous, "]", "["))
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

static const char *arrow_head(cg_span before, const char *parameters, cg_buffer *name)
{
    const char *start =
        cg_span_is(previous(before), "async") ? take_previous(&before).data : parameters;
    add_assigned_name(name, before);
    return start;
}

/* `open` is a parenthesis, which may as well belong to a call or to a statement. */
static const char *head_with_parameters(cg_span text, const char *open, cg_buffer *name)
{
    cg_span before = text_before(text, open, REACH), after = text_from(text, open + 1);
    if (!take_group(&after, take_next, "(", ")") || !is_any(next(after), "{ : =>"))
        return NULL;
    if (cg_span_is(previous(before), ">")) {
        take_previous(&before);
        take_group(&before, take_previous, ">", "<");
    }
    cg_span rest = before, key = take_previous(&rest);
    if (cg_span_is(key, "*"))
        key = take_previous(&rest);
    if (cg_span_is(key, "function")) {
        arrow_head(rest, open, name);
        return open;
    }
    bool has_key = is_string(key) || cg_span_is(key, "]") ||
                   (is_word(key) && !is_any(key, "async default return yield"));
    if (cg_span_is(next(after), "=>") || (cg_span_is(next(after), ":") && !has_key))
        return arrow_head(before, open, name);
    if (is_any(key, "if for while switch await") || !(is_word(key) || has_key))
        return NULL;
    add_declared_name(name, text, key);
    return open;
}

static const char *head_ahead(cg_span text, cg_span rest, cg_buffer *name)
{
    for (int i = 0; i < MOST_HEAD_TOKENS; i++) {
        cg_span token = take_next(&rest), before = text_before(text, token.data, REACH);
        if (cg_span_is(token, "("))
            return head_with_parameters(text, token.data, name);
        if (cg_span_is(token, "class") && add_class_name(name, before, rest))
            return token.data;
        if (is_word(token) && cg_span_is(next(rest), "=>"))
            return arrow_head(before, token.data, name);
        if (cg_span_is(token, "<"))
            take_group(&rest, take_next, "<", ">");
        else if (cg_span_is(token, "["))
            take_group(&rest, take_next, "[", "]");
        else if (!is_word(token) && !is_string(token) && !is_any(token, "* . ] = :"))
            break;
    }
    return NULL;
}

const char *cg_js_function_head(cg_span text, const char *near, cg_buffer *name)
{
    /* A minifier that drops the parentheses of `(x) =>` maps the function to its parameter. */
    cg_span open = previous(text_before(text, near, REACH)), rest = text_from(text, near);
    if (cg_span_is(open, "(") && is_word(take_next(&rest)) && is_any(next(rest), ") : , ?"))
        return head_with_parameters(text, open.data, name);
    return head_ahead(text, text_from(text, near), name);
}
