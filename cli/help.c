#include "cli/options.h"

#include "formats/registry.h"
#include "render/registry.h"

static const char introduction[] =
    "Usage: cgraph-prof [option ...] [INPUT ...]\n"
    "\n"
    "Turns a profile into a table or a call graph. The format is detected; inputs may be\n"
    "compressed with gzip or zstd, and several are added up. '-' or a pipe is standard input.\n"
    "Options go anywhere, with one dash or two; a switch may be followed by true or false.\n"
    "\n"
    "Examples:\n"
    "  cgraph-prof run.perf -o graph.svg\n"
    "  cgraph-prof -keep '(from \"main\")' -gray a.out mlmon.out -o g.svg\n"
    "  cgraph-prof -fold '(library)' -max-nodes 20 run.pstats\n"
    "  cgraph-prof -base old.pb.gz -fail-if '(grew-stack 5)' new.pb.gz -o diff.svg\n";

static const char expressions[] =
    "\nExpressions:\n"
    "  all, \"RE\", WORD      everything; names that start with a PCRE2 match; that name\n"
    "  (and E ...) (or E ...) (not E)\n"
    "                       intersection, union, complement\n"
    "  (from E [N]) (to E [N]) (succ E) (pred E) (between A B)\n"
    "                       E with its callees or callers, at most N edges away\n"
    "  (is \"NAME\") (file \"RE\") (module \"RE\") (attr KEY \"RE\") (library) (recursive)\n"
    "                       by name, place or kind\n"
    "  (thresh X) (thresh-stack X) (thresh-gc X) (top N) (top-stack N) (calls N)\n"
    "                       at least X percent; the N costliest; at least N calls\n"
    "  (grew X) (shrank X) (grew-stack X) (shrank-stack X) (added) (removed)\n"
    "                       changed by X percent of the -base total, and by more than noise\n"
    "\nExit status:\n"
    "  0                    done\n"
    "  1                    bad input, or a failure to read or write\n"
    "  2                    bad usage\n"
    "  3                    -fail-if selected something\n";

static void write_entry(FILE *out, const char *term, const char *description)
{
    fprintf(out, "  %-20s %s\n", term, description);
}

void cg_help_write(FILE *out)
{
    fputs(introduction, out);
    char term[40];
    for (const cg_option *option = cg_option_table; option->help; option++) {
        if (option->kind == CG_OPTION_HEADING) {
            fprintf(out, "\n%s:\n", option->help);
            continue;
        }
        snprintf(term, sizeof term, "-%s %s", option->name,
                 option->argument ? option->argument : "");
        write_entry(out, term, option->help);
    }
    fputs("\nInput formats:\n", out);
    for (size_t i = 0; cg_format_at(i); i++)
        write_entry(out, cg_format_at(i)->name, cg_format_at(i)->description);
    fputs("\nOutput types:\n", out);
    const cg_writer *writer;
    for (size_t i = 0; (writer = cg_writer_at(i)); i++) {
        snprintf(term, sizeof term, "%s%s%s", writer->name, writer->alias ? ", " : "",
                 writer->alias ? writer->alias : "");
        write_entry(out, term, writer->description);
    }
    fputs(expressions, out);
}
