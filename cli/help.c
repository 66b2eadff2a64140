#include "cli/help.h"

#include "cli/options.h"
#include "formats/registry.h"
#include "render/registry.h"

enum { TERM_WIDTH = 20 };

static const char introduction[] =
    "Usage: cgraph-prof [option ...] [INPUT ...]\n"
    "\n"
    "Turns a profile into a table or a call graph. The format is detected, and an input may be\n"
    "compressed with gzip or zstd. Several inputs are added up. '-' or a pipe is standard input.\n"
    "Options go anywhere, with one dash or two. A switch may be followed by true or false.\n";

const char *const cg_help_examples[] = {
    "cgraph-prof run.perf -o graph.svg",
    "cgraph-prof -keep '(from \"main\")' -gray a.out mlmon.out -o g.svg",
    "cgraph-prof -fold '(library)' -max-nodes 20 run.pstats",
    "cgraph-prof -base old.pb.gz -fail-if '(grew-stack 5)' new.pb.gz -o diff.svg",
    NULL,
};

static const char *const expressions[][2] = {
    {"all", "every function"},
    {"\"RE\"", "functions whose name starts with a match of this PCRE2 pattern"},
    {"WORD", "the function of that name, or else the same as \"WORD\""},
    {"(is \"NAME\")", "functions with exactly this name"},
    {"(file \"RE\") (module \"RE\") (package \"RE\")", "functions where that field has a match"},
    {"(attr KEY \"RE\")", "functions where that attribute has a match"},
    {"(library)", "functions that are not your own code"},
    {"(recursive)", "functions that call themselves, directly or not"},
    {"(and E ...) (or E ...) (not E)", "intersection, union and complement"},
    {"(from E [N]) (to E [N])", "E and all its callees, or callers, up to N calls away"},
    {"(succ E) (pred E)", "E and its direct callees, or callers"},
    {"(between A B)", "functions on a path from A to B"},
    {"(thresh X) (thresh-stack X) (thresh-gc X)", "at least X percent of self, stack or GC cost"},
    {"(top N) (top-stack N)", "the N functions with the most self, or stack, cost"},
    {"(calls N)", "functions that were called at least N times"},
    {"(grew X) (shrank X) (grew-stack X) (shrank-stack X)",
     "self or stack cost changed beyond noise, by X percent of the -base total"},
    {"(added) (removed)", "functions that only the new runs, or only the base, have"},
};

static const char *const statuses[][2] = {
    {"0", "success"},
    {"1", "bad input, or a failure to read or write"},
    {"2", "bad usage"},
    {"3", "-fail-if selected something"},
};

static bool format_at(size_t index, cg_help_entry *entry)
{
    const cg_format *format = cg_format_at(index);
    if (format)
        *entry = (cg_help_entry){format->name, format->description, NULL};
    return format != NULL;
}

static bool output_type_at(size_t index, cg_help_entry *entry)
{
    const cg_writer *writer = cg_writer_at(index);
    if (writer)
        *entry = (cg_help_entry){writer->name, writer->description, writer->alias};
    return writer != NULL;
}

static bool expression_at(size_t index, cg_help_entry *entry)
{
    if (index < CG_COUNT(expressions))
        *entry = (cg_help_entry){expressions[index][0], expressions[index][1], NULL};
    return index < CG_COUNT(expressions);
}

static bool status_at(size_t index, cg_help_entry *entry)
{
    if (index < CG_COUNT(statuses))
        *entry = (cg_help_entry){statuses[index][0], statuses[index][1], NULL};
    return index < CG_COUNT(statuses);
}

const cg_help_list cg_help_formats = {"Input formats", format_at};
const cg_help_list cg_help_output_types = {"Output types", output_type_at};
const cg_help_list cg_help_expressions = {"Expressions", expression_at};
const cg_help_list cg_help_statuses = {"Exit status", status_at};

/* Empties the term. One that is too long for its column gets a line of its own. */
static void write_entry(FILE *out, cg_buffer *term, const char *meaning)
{
    if (term->length > TERM_WIDTH)
        fprintf(out, "  %s\n  %*s %s\n", term->data, TERM_WIDTH, "", meaning);
    else
        fprintf(out, "  %-*s %s\n", TERM_WIDTH, term->data, meaning);
    cg_buffer_free(term);
}

static void write_options(FILE *out)
{
    for (const cg_option *option = cg_option_table; option->help; option++) {
        if (option->kind == CG_OPTION_HEADING) {
            fprintf(out, "\n%s:\n", option->help);
            continue;
        }
        cg_buffer term = {0};
        cg_buffer_format(&term, "-%s %s", option->name, option->argument ? option->argument : "");
        write_entry(out, &term, option->help);
    }
}

static void write_list(FILE *out, const cg_help_list *list)
{
    fprintf(out, "\n%s:\n", list->title);
    cg_help_entry entry;
    for (size_t i = 0; list->entry_at(i, &entry); i++) {
        cg_buffer term = {0};
        cg_buffer_add_text(&term, entry.term);
        if (entry.alias)
            cg_buffer_format(&term, ", %s", entry.alias);
        write_entry(out, &term, entry.meaning);
    }
}

void cg_help_write(FILE *out)
{
    fprintf(out, "%s\nExamples:\n", introduction);
    for (const char *const *example = cg_help_examples; *example; example++)
        fprintf(out, "  %s\n", *example);
    write_options(out);
    write_list(out, &cg_help_formats);
    write_list(out, &cg_help_output_types);
    write_list(out, &cg_help_expressions);
    write_list(out, &cg_help_statuses);
}
