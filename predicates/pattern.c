#include "predicates/pattern.h"

#include "cg/base/buffer.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* Each subject may take this many without counting towards the total. */
    FREE_STEPS = 1000000 >> 8,
    MAX_MATCH_STEPS = 1000000,
    MAX_STEPS_IN_ALL = 200000000,
    MAX_MATCH_KILOBYTES = 65536
};

struct cg_pattern {
    cg_buffer text;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    uint64_t steps; /* the sum of the limits granted so far, beyond FREE_STEPS */
    bool gave_up;
};

cg_pattern *cg_pattern_new(const char *text, unsigned flags, size_t *error_offset, cg_error *err)
{
    uint32_t options = PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_UTF |
                       (flags & CG_PATTERN_ANYWHERE ? 0 : PCRE2_ANCHORED) |
                       (flags & CG_PATTERN_ANY_CASE ? PCRE2_CASELESS : 0);
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (!compiled) {
        if (code == PCRE2_ERROR_HEAP_FAILED)
            cg_memory_exhausted();
        PCRE2_UCHAR cause[160];
        pcre2_get_error_message(code, cause, sizeof cause);
        cg_error_set_usage(err, "bad pattern: %s", (const char *)cause);
        cg_error_point_at(err, text, offset);
        if (error_offset)
            *error_offset = offset;
        return NULL;
    }
    /* If this fails, PCRE2 interprets the pattern. */
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    cg_pattern *pattern = CG_NEW(cg_pattern, 1);
    pattern->code = compiled;
    pattern->match = pcre2_match_data_create(1, NULL);
    pattern->limits = pcre2_match_context_create(NULL);
    if (!pattern->match || !pattern->limits)
        cg_memory_exhausted();
    pcre2_set_heap_limit(pattern->limits, MAX_MATCH_KILOBYTES);
    cg_buffer_add_text(&pattern->text, text);
    return pattern;
}

void cg_pattern_free(cg_pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    cg_buffer_free(&pattern->text);
    free(pattern);
}

const char *cg_pattern_text(const cg_pattern *pattern)
{
    return cg_buffer_text(&pattern->text);
}

static int run_match(cg_pattern *pattern, cg_span subject, uint32_t most_steps)
{
    PCRE2_SPTR bytes = (PCRE2_SPTR)(subject.data ? subject.data : "");
    pcre2_set_match_limit(pattern->limits, most_steps);
    int result =
        pcre2_match(pattern->code, bytes, subject.length, 0, 0, pattern->match, pattern->limits);
    return result != PCRE2_ERROR_JIT_STACKLIMIT
               ? result
               : pcre2_match(pattern->code, bytes, subject.length, 0, PCRE2_NO_JIT, pattern->match,
                             pattern->limits);
}

bool cg_pattern_matches(cg_pattern *pattern, cg_span subject)
{
    if (pattern->gave_up)
        return false;
    /* PCRE2 does not report how many steps a match took, so start with a low limit and raise it
     * until the match finishes. */
    int result = run_match(pattern, subject, FREE_STEPS);
    for (uint32_t most = 4 * FREE_STEPS;
         result == PCRE2_ERROR_MATCHLIMIT && most <= MAX_MATCH_STEPS &&
         pattern->steps < MAX_STEPS_IN_ALL;
         most *= 4) {
        pattern->steps += most;
        result = run_match(pattern, subject, most);
    }
    if (result == PCRE2_ERROR_NOMEMORY)
        cg_memory_exhausted();
    pattern->gave_up = result < 0 && result != PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

bool cg_pattern_check(const cg_pattern *pattern, cg_error *err)
{
    return !pattern->gave_up ||
           cg_fail_usage(err,
                         "the pattern \"%.80s\" backtracks past the limit of a million steps on "
                         "one name, or 200 million on all; avoid a repetition inside a repetition",
                         cg_pattern_text(pattern));
}
