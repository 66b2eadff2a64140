/* The directives of the manual page:
 *
 *     @header      the title line
 *     @examples    the examples of -help
 *     @list TITLE  that list of -help
 *     @options     all the options, up to a line "@end". In between, the lines after "@about -NAME"
 *                  are added to that option's description. */
#include "tools/manual/generate.h"

/* Hyphens and quotes must survive being copied from the page to a shell. */
static void put_escaped(const char *text)
{
    static const char *const escapes[] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['"'] = "\\(dq"};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < CG_COUNT(escapes) && escapes[*at])
            fputs(escapes[*at], stdout);
        else
            putchar(*at);
    }
}

/* \& keeps a line that starts with a dot from being read as a request. */
static void put_line(const char *request, const char *text)
{
    printf("%s\\&", request);
    put_escaped(text);
    putchar('\n');
}

static void put_sentence(const char *text)
{
    printf("\\&%c", cg_is_lower(text[0]) ? text[0] - 'a' + 'A' : text[0]);
    put_escaped(text + 1);
    puts(".");
}

static void put_option(const cg_option *option)
{
    fputs(".TP\n\\fB\\-", stdout);
    put_escaped(option->name);
    if (is_on_by_default(option))
        fputs(" false", stdout);
    if (option->argument) {
        fputs(option->kind == CG_OPTION_CHOICE ? " " : " \\fI", stdout);
        put_escaped(option->argument);
    }
    puts("\\fR");
    put_sentence(option->help);
}

/* Returns whether the details have a section about this option. */
static bool put_details(cg_span details, const char *name)
{
    bool is_about_it = false, is_found = false;
    while (details.length) {
        cg_span line = cg_span_take_line(&details);
        if (cg_span_take(&line, "@about -"))
            is_about_it = cg_span_is(line, name);
        else if (is_about_it)
            printf("%.*s\n", (int)line.length, line.data);
        is_found |= is_about_it;
    }
    return is_found;
}

static bool put_options(cg_span *rest)
{
    cg_span details;
    if (!cg_span_cut(*rest, "@end\n", &details, rest))
        return false;
    size_t unused = 0;
    for (cg_span lines = details; lines.length;)
        unused += cg_span_starts(cg_span_take_line(&lines), "@about");
    for (const cg_option *option = cg_option_table; option->help; option++) {
        if (option->kind == CG_OPTION_HEADING) {
            put_line(".SS ", option->help);
            continue;
        }
        put_option(option);
        unused -= put_details(details, option->name);
    }
    return unused == 0;
}

static bool put_list(cg_span title)
{
    const cg_help_list *const lists[] = {&cg_help_formats, &cg_help_output_types,
                                         &cg_help_expressions, &cg_help_statuses};
    const cg_help_list *list = NULL;
    for (size_t i = 0; i < CG_COUNT(lists); i++)
        list = cg_span_is(title, lists[i]->title) ? lists[i] : list;
    cg_help_entry entry;
    for (size_t i = 0; list && list->entry_at(i, &entry); i++) {
        fputs(".TP 12\n\\fB", stdout);
        put_escaped(entry.term);
        fputs(entry.alias ? ", " : "", stdout);
        put_escaped(entry.alias ? entry.alias : "");
        puts("\\fR");
        put_line("", entry.meaning);
    }
    return list != NULL;
}

bool expand_in_manual_page(cg_span directive, cg_span *rest, const char *date)
{
    if (cg_span_is(directive, "header")) {
        printf(".TH CGRAPH\\-PROF 1 %s \"cgraph-prof " CG_VERSION "\" \"User Commands\"\n", date);
        return true;
    }
    if (cg_span_is(directive, "examples")) {
        for (const char *const *example = cg_help_examples; *example; example++)
            put_line("", *example);
        return true;
    }
    if (cg_span_is(directive, "options"))
        return put_options(rest);
    return cg_span_take(&directive, "list ") && put_list(directive);
}
