/* predicates/pattern.h: PCRE2 patterns over the bytes of names. */
#ifndef CG_PATTERN_H
#define CG_PATTERN_H

#include "cg/base/error.h"
#include "cg/base/span.h"

typedef struct cg_pattern cg_pattern;

enum {
    CG_PATTERN_AT_START = 0,
    CG_PATTERN_ANYWHERE = 1,
    CG_PATTERN_ANY_CASE = 2,
};

/* Compiles a pattern. On a syntax error it returns NULL and sets a usage error that quotes the
 * pattern. The error's offset in the pattern goes to *error_offset, if that is not NULL. */
cg_pattern *cg_pattern_new(const char *text, unsigned flags, size_t *error_offset, cg_error *err);
void cg_pattern_free(cg_pattern *pattern);

const char *cg_pattern_text(const cg_pattern *pattern);

/* Backtracking is limited, both for each subject and in total. Once a limit is passed, this and
 * every later call return false, so call cg_pattern_check when done. */
bool cg_pattern_matches(cg_pattern *pattern, cg_span subject);
bool cg_pattern_check(const cg_pattern *pattern, cg_error *err);

#endif
