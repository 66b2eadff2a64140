#include "cg/names/abridge.h"

#include "cg/base/memory.h"
#include "cg/base/text.h"
#include "cg/names/parts.h"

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

static bool take_compiler_prefix(cg_span *rest, bool starts_word)
{
    static const char *const prefixes[] = {"(anonymous namespace)::", "_res_", "__GI_",
                                           "__detail::"};
    for (size_t i = 0; starts_word && i < CG_COUNT(prefixes); i++) {
        if (cg_span_take(rest, prefixes[i]))
            return true;
    }
    return false;
}

/* Whether a nested namespace only names a library's ABI, so that nobody types it: std::__1,
 * std::__cxx11, std::_V2, absl::lts_20230125, nlohmann::json_abi_v3_11_2, fmt::v10. Elsewhere a
 * plain v1 is likely to be the version of an API, which matters. */
static bool is_abi_namespace(cg_span outer, cg_span name)
{
    cg_span stem = name;
    while (stem.length && cg_is_one_of(stem.data[stem.length - 1], "0123456789_"))
        stem.length--;
    if (!name.length || !cg_is_digit(name.data[name.length - 1]))
        return cg_span_is(name, "__Cr"); /* Chromium's libc++ */
    return cg_span_starts(name, "__") || cg_span_is(stem, "_V") || cg_span_is(stem, "lts") ||
           cg_span_is(stem, "abi") || cg_span_starts(name, "abi_v") ||
           cg_span_find(name, "_abi_") || (cg_span_is(stem, "v") && cg_span_ends(outer, "fmt::"));
}

static bool take_abi_namespace(cg_span *rest, cg_span before)
{
    if (!cg_span_ends(before, "::"))
        return false;
    cg_span name = {rest->data, 0};
    while (name.length < rest->length && cg_is_name_char(name.data[name.length]))
        name.length++;
    cg_span after = cg_span_from(*rest, name.length);
    if (!cg_span_take(&after, "::") || !is_abi_namespace(before, name))
        return false;
    *rest = after;
    return true;
}

/* Whether a bracket at this point opens arguments, rather than being part of a name: as in
 * <lambda>, operator<, or Go's pkg.(*T).Method. */
static bool opens_arguments(cg_span before, char bracket, bool in_detail)
{
    if (!before.length || cg_span_ends(before, "operator"))
        return false;
    char last = before.data[before.length - 1];
    if (bracket == '(')
        return cg_is_name_char(last) || cg_is_one_of(last, ">)]=");
    return !in_detail && cg_is_one_of(bracket, "<[") && cg_is_name_char(last);
}

/* Returns whether any template arguments or parameters were dropped. */
static bool add_without_arguments(cg_buffer *out, cg_span rest, bool in_detail)
{
    bool dropped = false, is_balanced = true;
    while (rest.length) {
        cg_span before = cg_buffer_span(out);
        if (take_compiler_prefix(&rest, !before.length ||
                                            !cg_is_name_char(before.data[before.length - 1])))
            continue;
        if (take_abi_namespace(&rest, before))
            continue;
        /* Rust spells a function's type arguments f::<T>. */
        if (!in_detail && is_balanced && cg_span_starts(rest, "::<") && before.length)
            rest = cg_span_from(rest, 2);
        size_t skipped = 0;
        if (is_balanced && opens_arguments(before, rest.data[0], in_detail)) {
            skipped = cg_name_bracketed_length(rest);
            is_balanced = skipped > 0;
        }
        cg_span kept = {rest.data, !skipped};
        while (kept.length && kept.length < rest.length && cg_is_name_char(rest.data[0]) &&
               cg_is_name_char(rest.data[kept.length]))
            kept.length++; /* no rule applies inside a word */
        cg_buffer_add(out, kept);
        rest = cg_span_from(rest, skipped + kept.length);
        if (skipped)
            cg_span_take(&rest, " const");
        dropped |= skipped > 0;
    }
    return dropped;
}

/* Removes the return type from a name whose template arguments were already dropped.
 * cg_name_without_return_type cannot, since it recognizes a template by them. */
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
    for (; at < name.length &&
           (cg_is_name_char(name.data[at]) || cg_is_one_of(name.data[at], "/.-@"));
         at++) {
        if (name.data[at] == '/' && at && cg_is_name_char(name.data[at - 1]))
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
    while (rest.length && cg_is_lower(rest.data[0]) && cg_span_cut(rest, ".", &package, &after) &&
           !cg_span_find(package, " ")) {
        rest = after;
        packages++;
    }
    bool is_class = rest.length && cg_is_upper(rest.data[0]);
    return packages > 1 && is_class ? rest : name;
}

/* 0x000000000001ab70 is 0x1ab70. */
static bool add_address(cg_buffer *out, cg_span name)
{
    if (!cg_span_take(&name, "0x0"))
        return false;
    while (cg_span_take(&name, "0"))
        continue;
    cg_buffer_add_text(out, name.length && cg_is_name_char(name.data[0]) ? "0x" : "0x0");
    cg_buffer_add(out, name);
    return true;
}

/* MLton calls a nested lambda f.fn.fn.fn. Show it as f.fn, since its line identifies it better than
 * its depth. */
static cg_span with_one_lambda(cg_span name)
{
    while (cg_span_ends(name, ".fn.fn"))
        cg_span_take_suffix(&name, ".fn");
    return name;
}

void cg_name_abridge(cg_buffer *out, cg_span name, bool in_detail)
{
    size_t start = out->length;
    if (!add_python_builtin(out, name) && !add_address(out, name)) {
        cg_buffer bare = {0};
        bool dropped = add_without_arguments(&bare, name, in_detail);
        cg_span rest = cg_buffer_span(&bare);
        rest = dropped ? without_return_type(rest) : rest;
        rest = in_detail ? rest : without_packages(without_import_path(rest));
        /* Rust's <Type as Trait>::method and <Type>::method are Type::method. */
        cg_rust_method method = {.rest = rest};
        cg_name_cut_rust_method(rest, &method);
        cg_buffer_add(out, method.type);
        cg_buffer_add(out, with_one_lambda(method.rest));
        cg_buffer_free(&bare);
    }
    if (out->length == start)
        cg_buffer_add(out, name);
}

void cg_name_add_cut(cg_buffer *out, cg_span name, size_t width, size_t head_width)
{
    if (cg_text_width(name) <= width) {
        cg_buffer_add(out, name);
        return;
    }
    cg_buffer_add(out, cg_text_take_columns(&name, head_width));
    cg_buffer_add_text(out, "\xe2\x80\xa6");
    size_t tail_width = width - head_width - 1;
    cg_text_take_columns(&name, cg_text_width(name) - tail_width);
    if (cg_text_width(name) > tail_width) /* a wide character lay across the cut */
        cg_text_take_columns(&name, 2);
    cg_buffer_add(out, name);
}
