/* The operators that test a function's name, file, module, package or attributes. Each tests a
 * master or an attribute value only once, however many copies share it. */
#include "predicates/program.h"

#include "cg/base/text.h"
#include "cg/graph/keys.h"

static void push_masters(cg_evaluation *evaluation, const bool *masters)
{
    const cg_profile *profile = evaluation->profile;
    bool *set = cg_evaluation_push(evaluation);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        set[copy] = masters[profile->copies.items[copy].master];
}

static void push_node(cg_evaluation *evaluation, const cg_node *node)
{
    const cg_graph *graph = evaluation->graph;
    bool *set = cg_evaluation_push(evaluation);
    for (size_t copy = 0; copy < evaluation->profile->copies.count; copy++)
        set[copy] = &graph->nodes.items[graph->node_of[copy]] == node;
}

static int compare_names(const void *context, cg_id a, cg_id b)
{
    const cg_master *masters = context;
    int order = CG_COMPARE(strlen(masters[a].name), strlen(masters[b].name));
    return order ? order : strcmp(masters[a].name, masters[b].name);
}

/* Appends the first few distinct names, the shortest first. */
static void list_names(cg_buffer *out, const cg_profile *profile, const bool *matched)
{
    enum { MOST_LISTED = 4 };
    const cg_master *masters = profile->masters.items;
    cg_id_list found = {0};
    for (cg_id id = 0; id < profile->masters.count; id++) {
        if (matched[id])
            CG_PUSH(found, id);
    }
    cg_ids_sort(found.items, found.count, compare_names, masters);
    for (size_t i = 0, listed = 0; i < found.count && listed <= MOST_LISTED; i++) {
        if (i && !compare_names(masters, found.items[i - 1], found.items[i]))
            continue;
        cg_buffer_format(out, "%s%.100s", i ? ", " : "",
                         listed++ < MOST_LISTED ? masters[found.items[i]].name : "...");
    }
    free(found.items);
}

static void explain_matches(cg_evaluation *evaluation, const cg_step *step, cg_name_matches found)
{
    const cg_profile *profile = evaluation->profile;
    bool is_main = cg_step_means_main(step);
    for (size_t i = 0; is_main && i < profile->masters.count; i++)
        is_main = strcmp(profile->masters.items[i].name, "main") != 0;
    if (!is_main && !found.is_as_shown && !(evaluation->option && step->pattern))
        return;
    cg_buffer names = {0};
    list_names(&names, profile, found.masters);
    const char *plural = found.count == 1 ? "" : "s";
    if (found.is_as_shown)
        cg_note(evaluation->notes, "\"%.200s\" is how %zu %s%s shown: %s", step->text, found.count,
                profile->noun, found.count == 1 ? " is" : "s are", names.data);
    else if (is_main)
        cg_note(evaluation->notes,
                "no function is named main; \"main\" matched only longer names, such as %s",
                names.data);
    else
        cg_note(evaluation->notes, "%s: \"%.200s\" selects %zu %s%s: %s", evaluation->option,
                step->text, found.count, profile->noun, plural, names.data);
    cg_buffer_free(&names);
}

void cg_step_explain_no_match(cg_buffer *out, const cg_step *step, const cg_profile *profile)
{
    if (step->pattern)
        cg_buffer_format(out, "\"%.200s\" matches no %s", step->text, profile->noun);
    else
        cg_buffer_format(out, "nothing is named \"%.200s\"", step->text);
    cg_lookup_add_hint(out, step->text, profile, false);
}

static void warn_no_match(cg_evaluation *evaluation, const cg_step *step)
{
    cg_error ignored;
    if (step->pattern && !cg_pattern_check(step->pattern, &ignored))
        return;
    cg_buffer why = {0};
    cg_step_explain_no_match(&why, step, evaluation->profile);
    cg_warn(evaluation->notes, "%s", why.data);
    cg_buffer_free(&why);
}

void cg_select_named(cg_evaluation *evaluation, const cg_step *step)
{
    cg_name_matches found =
        cg_lookup_functions(cg_step_query(step), evaluation->profile, evaluation->graph);
    if (cg_step_means_main(step) && (!found.count || found.is_as_shown)) {
        cg_note(evaluation->notes,
                "no function is named main, so \"main\" stands for the program's entries");
        cg_select_entries(evaluation);
    } else if (found.split) {
        push_node(evaluation, found.split);
    } else {
        if (found.count)
            explain_matches(evaluation, step, found);
        else if (step->syntax_error)
            evaluation->failure = step->syntax_error;
        else
            warn_no_match(evaluation, step);
        push_masters(evaluation, found.masters);
    }
    free(found.masters);
}

static void warn_no_field(cg_evaluation *evaluation, const cg_step *step, const char *field)
{
    cg_error ignored;
    if (cg_pattern_check(step->pattern, &ignored))
        cg_warn(evaluation->notes, "\"%.200s\" matches no %.80s; -group %.80s lists the values",
                cg_pattern_text(step->pattern), field, field);
}

static bool *match_key(const cg_profile *profile, const cg_step *step, cg_key key)
{
    cg_pool texts = {0};
    const char **values = cg_key_values_of_masters(key, profile, &texts);
    bool *matched = CG_NEW(bool, profile->masters.count), any = false;
    for (size_t i = 0; i < profile->masters.count; i++) {
        /* The group "(built-in)" is not a file. */
        bool has_value =
            values[i] && (key.kind != CG_KEY_FILE || cg_master_file(&profile->masters.items[i]));
        matched[i] = has_value && cg_pattern_matches(step->pattern, cg_span_of(values[i]));
        any |= matched[i];
    }
    free(values);
    cg_pool_free(&texts);
    if (any)
        return matched;
    free(matched);
    return NULL;
}

bool *cg_masters_in_place(const cg_profile *profile, const cg_step *step)
{
    enum { MOST_PACKAGE_PARTS = 6 };
    if (strcmp(step->op->name, "package") != 0)
        return match_key(profile, step,
                         (cg_key){.kind = step->op->reversed ? CG_KEY_MODULE : CG_KEY_FILE});
    /* A pattern that matches no package may name a part of one, such as docutils.parsers. */
    cg_key key = {.kind = CG_KEY_PACKAGE};
    bool *matched = match_key(profile, step, key);
    while (!matched && ++key.depth <= MOST_PACKAGE_PARTS)
        matched = match_key(profile, step, key);
    return matched;
}

void cg_select_place(cg_evaluation *evaluation, const cg_step *step)
{
    bool *matched = cg_masters_in_place(evaluation->profile, step);
    if (matched) {
        push_masters(evaluation, matched);
    } else {
        cg_evaluation_push(evaluation);
        warn_no_field(evaluation, step, step->op->name);
    }
    free(matched);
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
