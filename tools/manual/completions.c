/* The directives of the completions: @cases and @options for Bash, and @specifications for Zsh. */
#include "tools/manual/generate.h"

#include "cg/graph/keys.h"

static bool takes(const cg_option *option, const char *placeholder)
{
    return cg_span_is(cg_span_of(option->argument), placeholder);
}

static bool takes_path(const cg_option *option)
{
    return takes(option, "FILE") || takes(option, "INPUT") || takes(option, "DIR");
}

static void add_word(cg_buffer *words, const char *word)
{
    if (word)
        cg_buffer_format(words, "%s%s", words->length ? " " : "", word);
}

static void add_terms(cg_buffer *words, const cg_help_list *list)
{
    cg_help_entry entry;
    for (size_t i = 0; list->entry_at(i, &entry); i++) {
        add_word(words, entry.term);
        add_word(words, entry.alias);
    }
}

/* The words that an option takes, between blanks; empty if they cannot be listed. The caller frees
 * the buffer. */
static cg_buffer values_of(const cg_option *option)
{
    cg_buffer words = {0};
    if (option->kind == CG_OPTION_CHOICE) {
        for (const char *at = option->argument; *at; at++)
            cg_buffer_add(&words, *at == '|' ? cg_span_of(" ") : (cg_span){at, 1});
    } else if (is_on_by_default(option)) {
        add_word(&words, "false true");
    } else if (takes(option, "FORMAT")) {
        add_terms(&words, &cg_help_formats);
    } else if (takes(option, "TYPE")) {
        add_terms(&words, &cg_help_output_types);
    } else if (takes(option, "KEY")) {
        for (size_t i = 0; cg_key_name_at(i); i++)
            add_word(&words, cg_key_name_at(i));
    }
    return words;
}

static void put_bash_case(const cg_option *option)
{
    cg_buffer values = values_of(option);
    if (values.length)
        printf("    -%s) words='%s' ;;\n", option->name, values.data);
    else if (takes_path(option))
        printf("    -%s) compopt -o default ;;\n", option->name);
    else if (option->argument)
        printf("    -%s) ;;\n", option->name);
    cg_buffer_free(&values);
}

static void put_bash_name(const cg_option *option)
{
    printf("            words+=' -%s'\n", option->name);
}

static void put_zsh_description(const char *help)
{
    for (const char *at = help; *at; at++) {
        if (*at == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", cg_is_one_of(*at, "[]") ? "\\" : "", *at);
    }
}

static void put_zsh_specification(const cg_option *option)
{
    cg_buffer values = values_of(option);
    const char *label = option->argument ? option->argument : "value";
    printf("    '-%s[", option->name);
    put_zsh_description(option->help);
    putchar(']');
    if (values.length)
        printf(":%s:(%s)", label, values.data);
    else if (option->argument)
        printf(":%s:%s", label, takes_path(option) ? "_files" : " ");
    puts("'");
    cg_buffer_free(&values);
}

static bool put_each_option(void (*put)(const cg_option *))
{
    for (const cg_option *option = cg_option_table; option->help; option++) {
        if (option->kind != CG_OPTION_HEADING)
            put(option);
    }
    return true;
}

bool expand_in_bash(cg_span directive)
{
    if (cg_span_is(directive, "cases"))
        return put_each_option(put_bash_case);
    return cg_span_is(directive, "options") && put_each_option(put_bash_name);
}

bool expand_in_zsh(cg_span directive)
{
    return cg_span_is(directive, "specifications") && put_each_option(put_zsh_specification);
}
