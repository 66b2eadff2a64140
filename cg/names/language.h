/* cg/names/language.h: guessing a function's programming language, which profiles do not state. */
#ifndef CG_LANGUAGE_H
#define CG_LANGUAGE_H

#include "cg/base/span.h"

typedef enum {
    CG_LANGUAGE_UNKNOWN,
    CG_LANGUAGE_C, /* and all else whose parts are object files */
    CG_LANGUAGE_RUST,
    CG_LANGUAGE_GO,
    CG_LANGUAGE_HASKELL,
    /* The rest have built-in functions, which belong to no source file or object. */
    CG_LANGUAGE_JVM,
    CG_LANGUAGE_SML,
    CG_LANGUAGE_PYTHON,
    CG_LANGUAGE_JAVASCRIPT,
    CG_LANGUAGE_PHP,
    CG_LANGUAGE_OTHER_SCRIPT
} cg_language;

static inline bool cg_language_has_built_ins(cg_language language)
{
    return language >= CG_LANGUAGE_JVM;
}

/* Judges by the extension, or by a runtime's way to name its own sources, as in "node:fs". */
cg_language cg_language_of_file(cg_span file);

/* Rust, Go or the JVM, if the name could come from nothing else. Few names are so distinctive, but
 * nearly every program in those languages has some. */
cg_language cg_language_of_name(cg_span name);

#endif
