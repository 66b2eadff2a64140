#include "cli/options.h"

#include "cg/base/text.h"
#include "predicates/predicate.h"

typedef struct {
    cg_options *options;
    char *const *next, *const *end; /* the arguments still to read */
    cg_notes *notes;
    cg_error *err;
} argument_reader;

static const cg_option *find_option(cg_span name, cg_error *err)
{
    cg_nearest nearest = {.word = name};
    for (const cg_option *option = cg_option_table; option->help; option++) {
        if (option->kind == CG_OPTION_HEADING)
            continue;
        if (cg_span_is(name, option->name) ||
            (cg_span_is(name, "h") && strcmp(option->name, "help") == 0))
            return option;
        cg_nearest_offer(&nearest, option->name);
    }
    if (nearest.best)
        cg_error_set_usage(err, "unknown option '-%.*s'; did you mean -%s?", CG_SHOW(name),
                           nearest.best);
    else
        cg_error_set_usage(err, "unknown option '-%.*s'; -help lists them", CG_SHOW(name));
    return NULL;
}

static bool is_boolean(const char *word)
{
    return strcmp(word, "true") == 0 || strcmp(word, "false") == 0;
}

static bool set_flag(argument_reader *reader, const cg_option *option, bool *flag,
                     const char *value)
{
    if (!value && reader->next < reader->end && is_boolean(*reader->next))
        value = *reader->next++;
    if (value && !is_boolean(value))
        return cg_fail_usage(reader->err, "-%s: expected true or false, found '%.80s'",
                             option->name, value);
    *flag = !value || strcmp(value, "true") == 0;
    return true;
}

static bool set_number(const cg_option *option, size_t *field, const char *value, cg_error *err)
{
    uint64_t number;
    if (!cg_span_to_u64(cg_span_of(value), &number) || number < option->least ||
        number > option->most)
        return cg_fail_usage(err, "-%s: expected a whole number from %zu to %zu, found '%.80s'",
                             option->name, option->least, option->most, value);
    *field = (size_t)number;
    return true;
}

static bool set_choice(const cg_option *option, size_t *field, const char *value, cg_error *err)
{
    cg_span choice, last = cg_span_of(option->argument);
    cg_buffer earlier = {0};
    for (*field = 0; cg_span_cut(last, "|", &choice, &last); ++*field) {
        if (cg_span_is(choice, value)) {
            last = choice;
            break;
        }
        cg_buffer_format(&earlier, "%s%.*s", *field ? ", " : "", CG_SHOW(choice));
    }
    bool ok = cg_span_is(last, value) ||
              cg_fail_usage(err, "-%s: expected %s or %.*s, found '%.80s'", option->name,
                            cg_buffer_text(&earlier), CG_SHOW(last), value);
    cg_buffer_free(&earlier);
    return ok;
}

static bool set_selection(argument_reader *reader, const cg_option *option, const char *value)
{
    cg_options *options = reader->options;
    double percent;
    if (option->kind == CG_OPTION_THRESHOLD &&
        !cg_predicate_parse_percent(cg_span_of(value), false, &percent))
        return cg_fail_usage(reader->err,
                             "-thresh: expected a percentage from 0 to 100, found '%.80s'", value);
    if (options->keep)
        cg_warn(reader->notes, "-%s replaces the earlier -%s; to have both, use -keep '(and ...)'",
                option->name, options->keep_is_threshold ? "thresh" : "keep");
    options->keep = value;
    options->keep_is_threshold = option->kind == CG_OPTION_THRESHOLD;
    return true;
}

static bool set_option(argument_reader *reader, const cg_option *option, const char *value)
{
    void *field = (char *)reader->options + option->field;
    if (option->kind == CG_OPTION_FLAG)
        return set_flag(reader, option, field, value);
    if (!value && reader->next == reader->end)
        return cg_fail_usage(reader->err, "-%s needs a value: %s", option->name, option->argument);
    value = value ? value : *reader->next++;
    switch (option->kind) {
    case CG_OPTION_NUMBER:
        return set_number(option, field, value, reader->err);
    case CG_OPTION_CHOICE:
        return set_choice(option, field, value, reader->err);
    case CG_OPTION_KEEP:
    case CG_OPTION_THRESHOLD:
        return set_selection(reader, option, value);
    case CG_OPTION_LIST:
        CG_PUSH(*(cg_arguments *)field, value);
        return true;
    default:
        if (option->kind == CG_OPTION_ONCE && *(const char **)field)
            return cg_fail_usage(reader->err, "-%s is given twice; join the two with (or ...)",
                                 option->name);
        *(const char **)field = value;
        return true;
    }
}

static bool read_option(argument_reader *reader, const char *argument)
{
    cg_span name = cg_span_of(argument + (argument[1] == '-' ? 2 : 1)), value = {0};
    cg_span_cut(name, "=", &name, &value);
    const cg_option *option = find_option(name, reader->err);
    return option && set_option(reader, option, value.data);
}

bool cg_options_parse(cg_options *options, int argc, char *const *argv, cg_notes *notes,
                      cg_error *err)
{
    *options = (cg_options){.max_nodes = CG_MAX_NODES_UNSET,
                            .width = 800,
                            .theme = CG_THEME_UNSET,
                            .precision = CG_PRECISION_UNSET,
                            .style = {.legend = true, .numbers = true},
                            .long_name = true,
                            .infer_calls = true};
    argument_reader reader = {options, argv + (argc > 0), argv + argc, notes, err};
    bool takes_options = true;
    while (reader.next < reader.end) {
        const char *argument = *reader.next++;
        if (!takes_options || argument[0] != '-' || !argument[1])
            CG_PUSH(options->inputs, argument);
        else if (strcmp(argument, "--") == 0)
            takes_options = false;
        else if (!read_option(&reader, argument))
            return false;
    }
    return true;
}

void cg_options_free(cg_options *options)
{
    void *lists[] = {options->inputs.items,      options->input_lists.items,
                     options->bases.items,       options->splits.items,
                     options->outputs.items,     options->source_paths.items,
                     options->symbol_paths.items};
    cg_free_all(lists, CG_COUNT(lists));
}
