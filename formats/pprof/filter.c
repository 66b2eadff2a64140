#include "formats/pprof/filter.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_STEPS = 100000, MATCH_HEAP_KIB = 16384 };

typedef struct {
    const char *field;
    cg_span text;
    pcre2_code *code; /* NULL for an empty text */
} expression;

struct cg_pprof_filter {
    cg_pprof_file *file;
    expression drop, keep;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

static bool refuse(cg_pprof_filter *filter, const expression *pattern, int code)
{
    PCRE2_UCHAR cause[160];
    pcre2_get_error_message(code, cause, sizeof cause);
    return cg_pprof_fail(filter->file, pattern->text.data,
                         "expected a usable regular expression in %s, found '%.*s' (%s)",
                         pattern->field, CG_SHOW(pattern->text), (const char *)cause);
}

static bool compile(cg_pprof_filter *filter, size_t field, expression *pattern)
{
    int code;
    PCRE2_SIZE offset;
    if (!cg_pprof_string(filter->file, &filter->file->header, field, &pattern->text))
        return false;
    if (!pattern->text.length)
        return true;
    pattern->code =
        pcre2_compile((PCRE2_SPTR)pattern->text.data, pattern->text.length,
                      PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_NEVER_UTF, &code, &offset, NULL);
    return pattern->code || refuse(filter, pattern, code);
}

bool cg_pprof_filter_open(cg_pprof_file *file, cg_pprof_filter **filter)
{
    if (!file->header.field[CG_PPROF_DROP_FRAMES])
        return true;
    cg_pprof_filter *made = *filter = CG_NEW(cg_pprof_filter, 1);
    *made = (cg_pprof_filter){.file = file,
                              .drop.field = "drop_frames",
                              .keep.field = "keep_frames",
                              .match = pcre2_match_data_create(1, NULL),
                              .limits = pcre2_match_context_create(NULL)};
    if (!made->match || !made->limits)
        cg_memory_exhausted();
    pcre2_set_match_limit(made->limits, MATCH_STEPS);
    pcre2_set_heap_limit(made->limits, MATCH_HEAP_KIB);
    return compile(made, CG_PPROF_DROP_FRAMES, &made->drop) &&
           compile(made, CG_PPROF_KEEP_FRAMES, &made->keep);
}

void cg_pprof_filter_free(cg_pprof_filter *filter)
{
    if (!filter)
        return;
    pcre2_code_free(filter->drop.code);
    pcre2_code_free(filter->keep.code);
    pcre2_match_data_free(filter->match);
    pcre2_match_context_free(filter->limits);
    free(filter);
}

static bool matches(cg_pprof_filter *filter, const expression *pattern, cg_span name, bool *result)
{
    int code = pattern->code ? pcre2_match(pattern->code, (PCRE2_SPTR)name.data, name.length, 0, 0,
                                           filter->match, filter->limits)
                             : PCRE2_ERROR_NOMATCH;
    *result = code >= 0;
    return code >= PCRE2_ERROR_NOMATCH || refuse(filter, pattern, code);
}

/* The expressions are written for C++ names without their parameters. */
static cg_span without_parameters(cg_span name)
{
    cg_span_take(&name, "."); /* PowerPC's entry points */
    for (cg_span rest = name; rest.length;) {
        if (cg_span_take(&rest, "(anonymous namespace)") || cg_span_take(&rest, "operator()") ||
            cg_span_take(&rest, ".(")) /* a Go method's receiver */
            continue;
        if (rest.data[0] == '(')
            return cg_span_between(name.data, rest.data);
        rest = cg_span_from(rest, 1);
    }
    return name;
}

bool cg_pprof_filter_test(cg_pprof_filter *filter, cg_span name, bool *dropped)
{
    bool kept = false;
    name = without_parameters(name);
    if (!matches(filter, &filter->drop, name, dropped) ||
        (*dropped && !matches(filter, &filter->keep, name, &kept)))
        return false;
    *dropped = *dropped && !kept;
    return true;
}
