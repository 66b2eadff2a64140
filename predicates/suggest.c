/* What a pattern that matches nothing may have been meant to be. */
#include "predicates/pattern.h"

#include "cg/base/name.h"
#include "cg/base/text.h"

/* The shortest name with a match, as the plainest example; NULL if there is none. */
static const char *find_name(const cg_profile *profile, const char *text, unsigned flags)
{
    cg_error ignored;
    cg_pattern *pattern = cg_pattern_new(text, flags, NULL, &ignored);
    cg_span best = {0};
    for (size_t i = 0; pattern && i < profile->masters.count; i++) {
        cg_span name = cg_span_of(profile->masters.items[i].name);
        int order = best.data ? CG_COMPARE(name.length, best.length) : -1;
        if ((order ? order : cg_name_compare(name, best)) < 0 && cg_pattern_matches(pattern, name))
            best = name;
    }
    cg_pattern_free(pattern);
    return best.data;
}

static bool is_a_name(const cg_profile *profile, const char *text)
{
    for (size_t i = 0; i < profile->masters.count; i++) {
        if (strcmp(profile->masters.items[i].name, text) == 0)
            return true;
    }
    return false;
}

static const char *find_misspelt(const cg_profile *profile, const char *text)
{
    cg_nearest nearest = {.word = cg_span_trim(cg_span_of(text))};
    const char *whole_name = NULL;
    for (size_t i = 0; i < profile->masters.count; i++) {
        const char *name = profile->masters.items[i].name, *before = nearest.best;
        cg_span scope, leaf;
        cg_nearest_offer(&nearest, name);
        if (cg_name_cut_scope(cg_span_of(name), &scope, &leaf))
            cg_nearest_offer(&nearest, leaf.data);
        if (nearest.best != before)
            whole_name = name;
    }
    return whole_name;
}

static void add_suggestion(cg_buffer *out, const char *text, const cg_profile *profile)
{
    const char *name;
    if (is_a_name(profile, text))
        cg_buffer_format(out, "; did you mean (is \"%.200s\")?", text);
    else if ((name = find_name(profile, text, CG_PATTERN_ANYWHERE)))
        cg_buffer_format(
            out, "; patterns match from the start: did you mean \".*%.200s\", as in %.200s?", text,
            name);
    else if ((name = find_name(profile, text, CG_PATTERN_ANYWHERE | CG_PATTERN_ANY_CASE)) ||
             (name = find_misspelt(profile, text)))
        cg_buffer_format(out, "; did you mean \"%.200s\"?", name);
}

void cg_pattern_warn_unmatched(const cg_pattern *pattern, const cg_profile *profile,
                               cg_notes *notes)
{
    cg_buffer suggestion = {0};
    add_suggestion(&suggestion, cg_pattern_text(pattern), profile);
    cg_warn(notes, "\"%.200s\" matches no %s%s", cg_pattern_text(pattern), profile->noun,
            cg_buffer_text(&suggestion));
    cg_buffer_free(&suggestion);
}
