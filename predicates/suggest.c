/* Suggests a correction for a name or pattern that matches nothing. */
#include "predicates/lookup.h"

#include "cg/base/text.h"
#include "cg/names/parts.h"

/* A longer name could not be quoted whole, so it would be no use as a hint. */
enum { LONGEST_HINT = 300 };

/* Returns the shortest name or file that matches, since that makes the simplest example. Returns
 * NULL if none does. */
static const char *find_example(const cg_profile *profile, const char *text, unsigned flags,
                                bool in_files)
{
    cg_error ignored;
    cg_pattern *pattern = cg_pattern_new(text, flags, NULL, &ignored);
    cg_span best = {0};
    for (size_t i = 0; pattern && i < profile->masters.count; i++) {
        const cg_master *master = &profile->masters.items[i];
        cg_span name = cg_span_of(in_files ? cg_master_file(master) : master->name);
        int order = best.data ? CG_COMPARE(name.length, best.length) : -1;
        if (name.length && (order ? order : cg_name_compare(name, best)) < 0 &&
            cg_pattern_matches(pattern, name))
            best = name;
    }
    cg_pattern_free(pattern);
    return best.data;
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

/* Appends the text in quotes, with a backslash before each of `special`. */
static void add_quoted(cg_buffer *out, const char *text, const char *special)
{
    cg_buffer_add_char(out, '"');
    for (; *text; text++) {
        if (cg_is_one_of(*text, special))
            cg_buffer_add_char(out, '\\');
        cg_buffer_add_char(out, *text);
    }
    cg_buffer_add_char(out, '"');
}

/* In an expression's string a backslash needs another only before a quote or a backslash. */
static void add_pattern(cg_buffer *out, const char *pattern, bool as_pattern)
{
    bool needs_escapes = strchr(pattern, '"') || strstr(pattern, "\\\\");
    add_quoted(out, pattern, needs_escapes && !as_pattern ? "\"\\" : "");
}

static void add_name(cg_buffer *out, const char *name, bool as_pattern)
{
    static const char operators[] = "\\^$|?*+()[]{}";
    bool is_plain = !strpbrk(name, operators) && !strchr(name, '"');
    if (is_plain || as_pattern) {
        add_quoted(out, name, operators);
        return;
    }
    cg_buffer_add_text(out, "(is ");
    add_quoted(out, name, "\"\\");
    cg_buffer_add_char(out, ')');
}

void cg_lookup_add_hint(cg_buffer *out, const char *text, const cg_profile *profile,
                        bool as_pattern)
{
    cg_buffer search = {0};
    cg_span stem = cg_span_of(text);
    bool misses_position =
        profile->traits.patterns_match_position && cg_span_take_suffix(&stem, "$");
    cg_buffer_format(&search, strchr(text, '|') ? ".*(?:%.*s%s)" : ".*%.*s%s", (int)stem.length,
                     stem.data, misses_position ? "( |$)" : "");
    const char *found = find_example(profile, search.data, CG_PATTERN_AT_START, false);
    if (found && search.length <= LONGEST_HINT) {
        cg_buffer_format(out, "; %s: did you mean ",
                         misses_position ? "the position follows the name"
                                         : "patterns match from the start");
        add_pattern(out, search.data, as_pattern);
        cg_buffer_format(out, ", as in %.200s?", found);
    } else if ((found = find_example(profile, text, CG_PATTERN_ANYWHERE | CG_PATTERN_ANY_CASE,
                                     false)) ||
               (found = find_misspelt(profile, text))) {
        if (strlen(found) <= LONGEST_HINT) {
            cg_buffer_add_text(out, "; did you mean ");
            add_name(out, found, as_pattern);
            cg_buffer_add_char(out, '?');
        }
    } else if (!as_pattern && find_example(profile, text, CG_PATTERN_ANYWHERE, true)) {
        cg_buffer_add_text(out, "; it matches a file: did you mean (file ");
        add_pattern(out, text, false);
        cg_buffer_add_text(out, ")?");
    }
    cg_buffer_free(&search);
}
