#include "formats/names/symbol.h"

#include "cg/base/memory.h"
#include "cg/names/parts.h"
#include "formats/names/demangle.h"
#include "formats/names/glibc.h"

static bool is_made_of(cg_span span, const char *alphabet)
{
    for (size_t i = 0; i < span.length; i++) {
        if (!cg_is_one_of(span.data[i], alphabet))
            return false;
    }
    return span.length;
}

/* malloc@plt, memcpy@@GLIBC_2.14, pthread_create@GLIBC_2.2.5 */
static void drop_linker_suffix(cg_symbol *symbol)
{
    cg_span name, version;
    if (!cg_span_has(symbol->name, '@') || !cg_span_cut(symbol->name, "@", &name, &version) ||
        !name.length)
        return;
    bool is_stub = cg_span_ends(symbol->name, "@plt");
    bool is_version = cg_span_starts(version, "@") ||
                      (cg_span_has(version, '_') &&
                       is_made_of(version, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."));
    if (is_stub || is_version)
        symbol->name = name;
    symbol->is_piece |= is_stub;
}

static const struct {
    const char *suffix;
    bool needs_number, is_piece;
} clones[] = {
    {".cold", false, true},      {".part", true, true},         {".__part", true, true},
    {".constprop", true, false}, {".isra", true, false},        {".lto_priv", true, false},
    {".llvm", true, false},      {".localalias", false, false}, {".specialized", true, false},
    {".__uniq", true, false},    {".clone", true, false},
};

static bool take_clone_suffix(cg_symbol *symbol)
{
    cg_span name = symbol->name;
    while (name.length && cg_is_digit(name.data[name.length - 1]))
        name.length--;
    bool numbered = name.length < symbol->name.length;
    if (numbered && !cg_span_take_suffix(&name, "."))
        return false;
    for (size_t i = 0; i < CG_COUNT(clones); i++) {
        if ((numbered || !clones[i].needs_number) && cg_span_take_suffix(&name, clones[i].suffix)) {
            *symbol = (cg_symbol){.name = name, .is_piece = symbol->is_piece || clones[i].is_piece};
            return true;
        }
    }
    return false;
}

/* f.part.0.cold, and the demangled f(int) [clone .part.0] [clone .cold] */
static void drop_clone_suffixes(cg_symbol *symbol)
{
    cg_span name, clone;
    if (!cg_span_has(symbol->name, '.'))
        return;
    if (cg_span_ends(symbol->name, "]") && cg_span_cut(symbol->name, " [clone .", &name, &clone) &&
        name.length) {
        symbol->is_piece |= cg_span_find(clone, "cold") || cg_span_find(clone, "part");
        symbol->name = name;
        return;
    }
    cg_symbol bare = *symbol;
    while (take_clone_suffix(&bare))
        continue;
    /* In Java's app.Weather.cold the last word is a method. */
    bool is_dotted_name = cg_span_has(bare.name, '.') && !cg_span_starts(bare.name, "_") &&
                          !cg_span_find(bare.name, "::");
    if (bare.name.length && !is_dotted_name)
        *symbol = bare;
}

static void drop_rust_hash(cg_span *name)
{
    enum { DIGITS = 16, LENGTH = DIGITS + 3 };
    if (name->length <= LENGTH)
        return;
    cg_span hash = cg_span_from(*name, name->length - LENGTH);
    if (cg_span_take(&hash, "::h") && is_made_of(hash, "0123456789abcdef"))
        name->length -= LENGTH;
}

static const struct {
    const char *escape, *meaning;
} rust_escapes[] = {
    {"..", "::"},   {"$LT$", "<"},   {"$GT$", ">"},  {"$LP$", "("},  {"$RP$", ")"},
    {"$C$", ","},   {"$RF$", "&"},   {"$BP$", "*"},  {"$SP$", "@"},  {"$u20$", " "},
    {"$u21$", "!"}, {"$u22$", "\""}, {"$u27$", "'"}, {"$u2b$", "+"}, {"$u3b$", ";"},
    {"$u3d$", "="}, {"$u5b$", "["},  {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"},
};

/* A C++ demangler leaves Rust's older symbols as _$LT$T$u20$as$u20$core..Ord$GT$::cmp. */
static cg_span unescape_rust(cg_span name, cg_buffer *scratch)
{
    if (!cg_span_has(name, '$') || !(cg_span_find(name, "$LT$") || cg_span_find(name, "$u7b$")))
        return name;
    cg_buffer plain = {0};
    while (name.length) {
        if (cg_span_starts(name, "_$") && (!plain.length || plain.data[plain.length - 1] == ':'))
            name = cg_span_from(name, 1);
        size_t i = 0;
        while (i < CG_COUNT(rust_escapes) && !cg_span_take(&name, rust_escapes[i].escape))
            i++;
        if (i < CG_COUNT(rust_escapes)) {
            cg_buffer_add_text(&plain, rust_escapes[i].meaning);
        } else {
            cg_buffer_add_char(&plain, name.data[0]);
            name = cg_span_from(name, 1);
        }
    }
    cg_buffer_free(scratch);
    *scratch = plain;
    return cg_buffer_span(scratch);
}

cg_symbol cg_symbol_tidy(cg_span text, cg_buffer *scratch)
{
    cg_symbol symbol = {.name = text};
    drop_linker_suffix(&symbol);
    drop_clone_suffixes(&symbol);
    if (cg_symbol_demangle(symbol.name, scratch)) {
        symbol.name = cg_buffer_span(scratch);
        drop_clone_suffixes(&symbol);
    }
    symbol.is_library = cg_glibc_resolve_alias(&symbol.name);
    /* Debugging information can show one alias of a function as inlined into another, which must
     * not look like recursion. */
    symbol.is_piece |= symbol.is_library;
    drop_rust_hash(&symbol.name);
    symbol.name = cg_name_without_return_type(unescape_rust(symbol.name, scratch));
    return symbol;
}
