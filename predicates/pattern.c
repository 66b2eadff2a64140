#include "predicates/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MAX_MATCH_STEPS = 1000000, MAX_MATCH_KILOBYTES = 65536 };

struct cg_pattern {
    cg_buffer text;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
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
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE); /* where this fails, it is interpreted */
    cg_pattern *pattern = CG_NEW(cg_pattern, 1);
    pattern->code = compiled;
    pattern->match = pcre2_match_data_create(1, NULL);
    pattern->limits = pcre2_match_context_create(NULL);
    if (!pattern->match || !pattern->limits)
        cg_memory_exhausted();
    pcre2_set_match_limit(pattern->limits, MAX_MATCH_STEPS);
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

static int run_match(cg_pattern *pattern, cg_span subject, uint32_t options)
{
    return pcre2_match(pattern->code, (PCRE2_SPTR)(subject.data ? subject.data : ""),
                       subject.length, 0, options, pattern->match, pattern->limits);
}

bool cg_pattern_matches(cg_pattern *pattern, cg_span subject)
{
    if (pattern->gave_up)
        return false;
    int result = run_match(pattern, subject, 0);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = run_match(pattern, subject, PCRE2_NO_JIT);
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
                         "one name; avoid a repetition inside a repetition",
                         cg_pattern_text(pattern));
}

size_t cg_pattern_match_masters(cg_pattern *pattern, const cg_profile *profile, bool *matched)
{
    cg_buffer subject = {0};
    size_t count = 0;
    for (size_t i = 0; i < profile->masters.count; i++) {
        const cg_master *master = &profile->masters.items[i];
        cg_buffer_truncate(&subject, 0);
        cg_buffer_add_text(&subject, master->name);
        cg_buffer_add_text(&subject, master->file ? "  " : "");
        cg_position_add(&subject, master->file, master->line);
        if (cg_pattern_matches(pattern, cg_buffer_span(&subject))) {
            matched[i] = true;
            count++;
        }
    }
    cg_buffer_free(&subject);
    return count;
}
