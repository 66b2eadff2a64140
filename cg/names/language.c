#include "cg/names/language.h"

#include "cg/names/parts.h"

typedef struct {
    cg_language language;
    const char *texts[16];
} clues;

static const clues extensions[] = {
    {CG_LANGUAGE_C, {"c", "h", "cc", "hh", "cpp", "hpp", "cxx", "tcc", "C", "m", "mm", "swift"}},
    {CG_LANGUAGE_RUST, {"rs"}},
    {CG_LANGUAGE_GO, {"go"}},
    {CG_LANGUAGE_HASKELL, {"hs", "lhs", "hsc"}},
    {CG_LANGUAGE_JVM, {"java", "kt", "scala", "groovy", "clj"}},
    {CG_LANGUAGE_SML, {"sml", "fun", "sig"}},
    {CG_LANGUAGE_PYTHON, {"py", "pyw", "pyx"}},
    {CG_LANGUAGE_JAVASCRIPT, {"js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"}},
    {CG_LANGUAGE_PHP, {"php", "phtml"}},
    {CG_LANGUAGE_OTHER_SCRIPT,
     {"rb", "pl", "pm", "lua", "nqp", "raku", "rakumod", "moarvm", "pir", "jsonnet", "libsonnet"}},
};

static const clues file_starts[] = {
    {CG_LANGUAGE_PYTHON, {"<frozen "}},
    {CG_LANGUAGE_JAVASCRIPT, {"node:"}},
    {CG_LANGUAGE_SML, {"$(SML_LIB)"}},
};

static const clues name_starts[] = {
    {CG_LANGUAGE_RUST,
     {"std::rt::", "std::sys::", "core::ops::", "core::ptr::", "core::iter::", "core::fmt::",
      "core::slice::", "alloc::vec::", "alloc::raw_vec::", "__rust_"}},
    {CG_LANGUAGE_GO,
     {"main.main", "runtime.main", "runtime.goexit", "runtime.mallocgc", "runtime.systemstack",
      "runtime.mcall", "runtime.gc"}},
    {CG_LANGUAGE_JVM, {"java.", "java/", "Ljava/", "jdk.", "jdk/"}},
};

static cg_language look_up(const clues *table, size_t count, cg_span text, bool as_prefix)
{
    for (size_t row = 0; row < count; row++) {
        for (const char *const *clue = table[row].texts; *clue; clue++) {
            if (as_prefix ? cg_span_starts(text, *clue) : cg_span_is(text, *clue))
                return table[row].language;
        }
    }
    return CG_LANGUAGE_UNKNOWN;
}

cg_language cg_language_of_file(cg_span file)
{
    cg_language language = look_up(file_starts, CG_COUNT(file_starts), file, true);
    cg_span stem, query, extension;
    cg_span_cut(file, "?", &file, &query);
    if (!language && cg_span_cut_last(cg_span_base_name(file), ".", &stem, &extension))
        language = look_up(extensions, CG_COUNT(extensions), extension, false);
    return language;
}

cg_language cg_language_of_name(cg_span name)
{
    cg_rust_method method;
    if (cg_name_cut_rust_method(name, &method) || cg_span_ends(name, "::{{closure}}"))
        return CG_LANGUAGE_RUST;
    if (cg_span_find(name, ".(*"))
        return CG_LANGUAGE_GO;
    return look_up(name_starts, CG_COUNT(name_starts), name, true);
}
