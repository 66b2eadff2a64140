/* The operators that ask what a function is called, or where it is. Each looks at a master, or at a
 * value, once. */
#include "predicates/program.h"

#include "cg/base/text.h"

static void push_masters(cg_evaluation *evaluation, const bool *masters)
{
    const cg_profile *profile = evaluation->profile;
    bool *set = cg_evaluation_push(evaluation);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        set[copy] = masters[profile->copies.items[copy].master];
}

static void explain_main(cg_evaluation *evaluation, const bool *matched)
{
    const cg_profile *profile = evaluation->profile;
    const char *example = NULL;
    for (size_t i = 0; i < profile->masters.count; i++) {
        const char *name = profile->masters.items[i].name;
        if (strcmp(name, "main") == 0)
            return;
        if (matched[i] && (!example || strcmp(name, example) < 0))
            example = name;
    }
    cg_note(evaluation->notes,
            "no function is named main; \"main\" matched only longer names, such as %.200s",
            example);
}

void cg_select_pattern(cg_evaluation *evaluation, const cg_step *step)
{
    const cg_profile *profile = evaluation->profile;
    bool *matched = CG_NEW(bool, profile->masters.count);
    size_t count = cg_pattern_match_masters(step->pattern, profile, matched);
    bool is_main = strcmp(cg_pattern_text(step->pattern), "main") == 0;
    cg_error ignored;
    if (is_main && !count) {
        cg_note(evaluation->notes,
                "no function is named main, so \"main\" stands for the program's entries");
        cg_select_entries(evaluation);
    } else {
        if (is_main)
            explain_main(evaluation, matched);
        else if (!count && cg_pattern_check(step->pattern, &ignored))
            cg_pattern_warn_unmatched(step->pattern, profile, evaluation->notes);
        push_masters(evaluation, matched);
    }
    free(matched);
}

typedef bool master_test(const cg_master *master, const cg_step *step);

/* Returns whether any master passed. */
static bool push_masters_that(cg_evaluation *evaluation, const cg_step *step, master_test *passes)
{
    const cg_profile *profile = evaluation->profile;
    bool *matched = CG_NEW(bool, profile->masters.count), any = false;
    for (size_t i = 0; i < profile->masters.count; i++) {
        matched[i] = passes(&profile->masters.items[i], step);
        any |= matched[i];
    }
    push_masters(evaluation, matched);
    free(matched);
    return any;
}

static bool has_name(const cg_master *master, const cg_step *step)
{
    return strcmp(master->name, step->text) == 0;
}

void cg_select_is(cg_evaluation *evaluation, const cg_step *step)
{
    if (push_masters_that(evaluation, step, has_name))
        return;
    cg_nearest nearest = {.word = cg_span_of(step->text)};
    for (size_t i = 0; i < evaluation->profile->masters.count; i++)
        cg_nearest_offer(&nearest, evaluation->profile->masters.items[i].name);
    if (nearest.best)
        cg_warn(evaluation->notes, "nothing is named \"%.200s\"; did you mean \"%s\"?", step->text,
                nearest.best);
    else
        cg_warn(evaluation->notes, "nothing is named \"%.200s\"", step->text);
}

static void warn_no_field(cg_evaluation *evaluation, const cg_step *step, const char *field)
{
    cg_error ignored;
    if (cg_pattern_check(step->pattern, &ignored))
        cg_warn(evaluation->notes,
                "\"%.200s\" matches no %.80s; -group %.80s lists those there are",
                cg_pattern_text(step->pattern), field, field);
}

static bool has_place(const cg_master *master, const cg_step *step)
{
    const char *place = step->op->reversed ? master->module : master->file;
    return place && cg_pattern_matches(step->pattern, cg_span_of(place));
}

void cg_select_place(cg_evaluation *evaluation, const cg_step *step)
{
    if (!push_masters_that(evaluation, step, has_place))
        warn_no_field(evaluation, step, step->op->name);
}

static bool is_library(const cg_master *master, const cg_step *step)
{
    (void)step;
    return master->library;
}

void cg_select_library(cg_evaluation *evaluation, const cg_step *step)
{
    push_masters_that(evaluation, step, is_library);
}

void cg_select_recursive(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    push_masters(evaluation, evaluation->graph->is_recursive);
}

static void warn_no_attribute(cg_evaluation *evaluation, const char *key)
{
    cg_choices choices = {.nearest.word = cg_span_of(key)};
    for (size_t i = 0; i < evaluation->profile->attributes.count; i++)
        cg_choices_offer(&choices, evaluation->profile->attributes.items[i].key);
    cg_warn(evaluation->notes, "%s", cg_choices_explain(&choices, "attribute").text);
}

void cg_select_attribute(cg_evaluation *evaluation, const cg_step *step)
{
    const cg_profile *profile = evaluation->profile;
    bool *set = cg_evaluation_push(evaluation), any = false;
    cg_id attribute = cg_profile_find_attribute(profile, step->text);
    if (attribute == CG_NONE) {
        warn_no_attribute(evaluation, step->text);
        return;
    }
    enum { UNTRIED, MATCHES, DIFFERS };
    uint8_t *verdicts = CG_NEW(uint8_t, profile->texts.strings.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id value = cg_profile_attribute_of(profile, attribute, copy);
        if (value == CG_NONE)
            continue;
        if (verdicts[value] == UNTRIED)
            verdicts[value] = cg_pattern_matches(step->pattern, profile->texts.strings.items[value])
                                  ? MATCHES
                                  : DIFFERS;
        set[copy] = verdicts[value] == MATCHES;
        any |= set[copy];
    }
    free(verdicts);
    if (!any)
        warn_no_field(evaluation, step, step->text);
}
