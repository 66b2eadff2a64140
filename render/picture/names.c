#include "render/picture/names.h"

#include <math.h>

#include "cg/base/memory.h"

static const double UNWRAPPED_WIDTH_PT = 118;
static const double WORD_BREAK_SAVING_PT = 56; /* what a break inside a word must gain */
enum { LONGEST_WRAPPED_BYTES = 400 };

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_word(char c)
{
    return is_small(c) || is_capital(c) || cg_is_digit(c) || c == '_' || (c & 0x80);
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* <method 'get' of 'dict' objects> is dict.get; <built-in method builtins.len> is len. */
static bool add_python_builtin(cg_buffer *out, cg_span name)
{
    cg_span method, type;
    if (cg_span_take(&name, "<method '") && cg_span_take_suffix(&name, "' objects>") &&
        cg_span_cut(name, "' of '", &method, &type)) {
        cg_buffer_add(out, type);
        cg_buffer_add_char(out, '.');
        cg_buffer_add(out, method);
        return true;
    }
    if (!(cg_span_take(&name, "<built-in method ") || cg_span_take(&name, "<built-in function ")) ||
        !cg_span_take_suffix(&name, ">"))
        return false;
    cg_span_take(&name, "builtins.");
    cg_span_cut(name, " of ", &name, &type);
    cg_buffer_add(out, name);
    return true;
}

/* The length of the bracketed part that starts the text; 0 if it is never closed. */
static size_t bracketed_length(cg_span text)
{
    char open = text.data[0];
    char close = strchr("<>()[]", open)[1];
    size_t depth = 0;
    for (size_t at = 0; at < text.length; at++) {
        depth += text.data[at] == open;
        bool is_arrow = close == '>' && at && text.data[at - 1] == '-';
        if (text.data[at] == close && !is_arrow && !--depth)
            return at + 1;
    }
    return 0;
}

static bool take_noise(cg_span *rest, bool starts_word)
{
    static const char *const prefixes[] = {
        "(anonymous namespace)::", "_res_", "__GI_", "__cxx11::", "__1::", "__detail::"};
    for (size_t i = 0; starts_word && i < CG_COUNT(prefixes); i++) {
        if (cg_span_take(rest, prefixes[i]))
            return true;
    }
    return false;
}

/* Whether a bracket at this point opens arguments, rather than being part of a name: as in
 * <lambda>, operator<, or Go's pkg.(*T).Method. */
static bool opens_arguments(cg_span before, char bracket, bool in_detail)
{
    if (!before.length || cg_span_ends(before, "operator"))
        return false;
    char last = before.data[before.length - 1];
    if (bracket == '(')
        return is_word(last) || is_one_of(last, ">)]=");
    return !in_detail && is_one_of(bracket, "<[") && is_word(last);
}

/* Returns whether any template arguments or parameters were dropped. */
static bool add_without_arguments(cg_buffer *out, cg_span rest, bool in_detail)
{
    bool dropped = false, is_balanced = true;
    while (rest.length) {
        cg_span before = cg_buffer_span(out);
        if (take_noise(&rest, !before.length || !is_word(before.data[before.length - 1])))
            continue;
        /* Rust spells a function's type arguments f::<T>. */
        if (!in_detail && is_balanced && cg_span_starts(rest, "::<") && before.length)
            rest = cg_span_from(rest, 2);
        size_t skipped = 0;
        if (is_balanced && opens_arguments(before, rest.data[0], in_detail)) {
            skipped = bracketed_length(rest);
            is_balanced = skipped > 0;
        }
        if (!skipped)
            cg_buffer_add_char(out, rest.data[0]);
        rest = cg_span_from(rest, skipped ? skipped : 1);
        if (skipped)
            cg_span_take(&rest, " const");
        dropped |= skipped > 0;
    }
    return dropped;
}

/* A demangled template starts with its return type. */
static cg_span without_return_type(cg_span name)
{
    const char *keyword = cg_span_find(name, "operator");
    cg_span head = keyword ? cg_span_between(name.data, keyword) : name, type, function;
    if (!cg_span_cut_last(head, " ", &type, &function) || cg_span_find(head, "<") ||
        cg_span_find(head, "(") || !cg_span_find(function, "::"))
        return name;
    return cg_span_from(name, type.length + 1);
}

/* net/http.Get is http.Get, and java/util/Map.get is Map.get. */
static cg_span without_import_path(cg_span name)
{
    size_t start = 0, at = 0;
    for (; at < name.length && (is_word(name.data[at]) || is_one_of(name.data[at], "/.-@")); at++) {
        if (name.data[at] == '/' && at && is_word(name.data[at - 1]))
            start = at + 1;
    }
    cg_span rest = cg_span_from(name, start);
    return cg_span_find(rest, ".") || cg_span_find(rest, "::") ? rest : name;
}

/* java.util.Map.get is Map.get. */
static cg_span without_packages(cg_span name)
{
    cg_span rest = name, package, after;
    size_t packages = 0;
    while (rest.length && is_small(rest.data[0]) && cg_span_cut(rest, ".", &package, &after) &&
           !cg_span_find(package, " ")) {
        rest = after;
        packages++;
    }
    bool is_class = rest.length && is_capital(rest.data[0]);
    return packages > 1 && is_class ? rest : name;
}

/* Rust's <Type as Trait>::method and <Type>::method are Type::method. */
static void add_without_trait(cg_buffer *out, cg_span name)
{
    size_t length = cg_span_starts(name, "<") ? bracketed_length(name) : 0;
    if (length && cg_span_starts(cg_span_from(name, length), "::")) {
        cg_span type = {name.data + 1, length - 2}, trait;
        cg_span_cut(type, " as ", &type, &trait);
        cg_buffer_add(out, type);
        name = cg_span_from(name, length);
    }
    cg_buffer_add(out, name);
}

/* 0x000000000001ab70 is 0x1ab70. */
static bool add_address(cg_buffer *out, cg_span name)
{
    if (!cg_span_take(&name, "0x0"))
        return false;
    while (cg_span_take(&name, "0"))
        continue;
    cg_buffer_add_text(out, name.length && is_word(name.data[0]) ? "0x" : "0x0");
    cg_buffer_add(out, name);
    return true;
}

void cg_name_abridge(cg_buffer *out, cg_span name, bool in_detail)
{
    size_t start = out->length;
    if (!add_python_builtin(out, name) && !add_address(out, name)) {
        cg_buffer bare = {0};
        bool dropped = add_without_arguments(&bare, name, in_detail);
        cg_span rest = cg_buffer_span(&bare);
        rest = dropped ? without_return_type(rest) : rest;
        add_without_trait(out, in_detail ? rest : without_packages(without_import_path(rest)));
        cg_buffer_free(&bare);
    }
    if (out->length == start)
        cg_buffer_add(out, name);
}

static double width_of(cg_span text)
{
    return cg_font_width(CG_NAME_FONT, text);
}

typedef enum { BREAK_NONE, BREAK_IN_WORD, BREAK_AT_SCOPE } break_kind;

/* How good it is to start a line at this byte, which is not the first. */
static break_kind break_before(cg_span name, size_t at)
{
    char last = name.data[at - 1], next = name.data[at];
    bool ends_scope = is_one_of(last, "./\\ ") || cg_span_ends((cg_span){name.data, at}, "::") ||
                      cg_span_ends((cg_span){name.data, at}, "->") ||
                      cg_span_ends((cg_span){name.data, at}, ">>");
    bool is_in_number = last == '.' && cg_is_digit(next);
    if (ends_scope && !is_in_number && at > 1 && !is_one_of(next, "./>: "))
        return BREAK_AT_SCOPE;
    bool starts_word = is_capital(last) && at + 1 < name.length && is_small(name.data[at + 1]);
    bool is_hump = is_capital(next) && (is_small(last) || starts_word);
    bool ends_word = is_one_of(last, "_-$:,") && is_word(next) && next != '_';
    return is_hump || ends_word || next == '<' ? BREAK_IN_WORD : BREAK_NONE;
}

typedef struct {
    size_t at;    /* 0: no break */
    double width; /* of the wider line */
} line_break;

static line_break best_break(cg_span name, break_kind least)
{
    double whole = width_of(name);
    line_break best = {0, whole};
    for (size_t at = 1; at < name.length; at++) {
        if (break_before(name, at) < least)
            continue;
        double head = width_of((cg_span){name.data, at}), width = fmax(head, whole - head);
        if (width < best.width)
            best = (line_break){at, width};
    }
    return best;
}

static line_break choose_break(cg_span name)
{
    double whole = width_of(name);
    if (whole <= UNWRAPPED_WIDTH_PT)
        return (line_break){0, whole};
    line_break at_scope = best_break(name, BREAK_AT_SCOPE),
               anywhere = best_break(name, BREAK_IN_WORD);
    bool is_worth_it = at_scope.width - anywhere.width >= WORD_BREAK_SAVING_PT;
    return is_worth_it || at_scope.width > CG_LINE_WIDTH_PT ? anywhere : at_scope;
}

/* The name without its outermost scope; all of it if no more than a class and a method are left. */
static cg_span without_outer_scope(cg_span name)
{
    size_t first = 0;
    for (size_t at = 1; at < name.length && !is_one_of(name.data[at - 1], " <"); at++) {
        if (break_before(name, at) != BREAK_AT_SCOPE)
            continue;
        if (first)
            return cg_span_from(name, first);
        first = at;
    }
    return name;
}

/* For a name with no break that helps. */
static void wrap_by_force(cg_span name, cg_buffer *first, cg_buffer *second)
{
    /* The innermost name matters most, so it stays whole if it can. */
    cg_span tail = cg_font_tail(CG_NAME_FONT, name, CG_LINE_WIDTH_PT);
    for (size_t at = name.length - tail.length; at && at < name.length; at++) {
        if (break_before(name, at) == BREAK_AT_SCOPE) {
            cg_font_add_fitted(first, CG_NAME_FONT, cg_span_trim((cg_span){name.data, at}),
                               CG_LINE_WIDTH_PT);
            cg_buffer_add(second, cg_span_from(name, at));
            return;
        }
    }
    cg_span head = cg_font_head(CG_NAME_FONT, name, fmin(CG_LINE_WIDTH_PT, width_of(name) * 0.55));
    for (size_t at = head.length; at > head.length / 2; at--) {
        if (break_before(name, at) != BREAK_NONE) {
            head.length = at;
            break;
        }
    }
    cg_buffer_add(first, cg_span_trim(head));
    cg_font_add_fitted(second, CG_NAME_FONT, cg_span_from(name, head.length), CG_LINE_WIDTH_PT);
}

void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second)
{
    bool is_cut = false;
    line_break chosen = {0, INFINITY};
    for (;;) {
        if (name.length <= LONGEST_WRAPPED_BYTES)
            chosen = choose_break(name);
        cg_span shorter = without_outer_scope(name);
        if (chosen.width <= CG_LINE_WIDTH_PT || shorter.length == name.length)
            break;
        name = shorter;
        is_cut = true;
    }
    if (is_cut)
        cg_buffer_add_text(first, CG_ELLIPSIS);
    if (chosen.width > CG_LINE_WIDTH_PT) {
        wrap_by_force(name, first, second);
    } else if (chosen.at) {
        cg_buffer_add(first, cg_span_trim((cg_span){name.data, chosen.at}));
        cg_buffer_add(second, cg_span_from(name, chosen.at));
    } else {
        cg_buffer_add(first, name);
    }
}
