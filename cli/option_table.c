/* Every option, in the order of -help. The manual page and the completions are generated from this
 * table too, and go by the placeholders FILE, INPUT, DIR, FORMAT, TYPE and KEY. */
#include "cli/options.h"

#define OPTION(name, argument, kind, field, help)                                                  \
    {                                                                                              \
        name, argument, CG_OPTION_##kind, offsetof(cg_options, field), help, 0, 0                  \
    }
#define NUMBER(name, field, least, most, help)                                                     \
    {                                                                                              \
        name, "N", CG_OPTION_NUMBER, offsetof(cg_options, field), help, least, most                \
    }
#define HEADING(title)                                                                             \
    {                                                                                              \
        NULL, NULL, CG_OPTION_HEADING, 0, title, 0, 0                                              \
    }

const cg_option cg_option_table[] = {
    HEADING("Input"),
    OPTION("format", "FORMAT", TEXT, format, "skip detection and read this format"),
    OPTION("metric", "NAME", TEXT, metric, "the cost to show; -info lists the metrics"),
    OPTION("unit", "NAME", TEXT, unit, "what the weights are if the file does not say: bytes, us"),
    OPTION("names", "tidy|raw", CHOICE, names,
           "demangle and merge spellings (tidy, the default), or keep the file's"),
    OPTION("long-name", NULL, FLAG, long_name, "with false, drop the scope from names"),
    OPTION("symbol-path", "DIR", LIST, symbol_paths,
           "look for executables and libraries under DIR; repeatable"),
    OPTION("mlmon", "FILE", LIST, input_lists, "also read the inputs that FILE lists"),
    OPTION("infer-calls", NULL, FLAG, infer_calls, "with false, add no calls to MLton's table"),
    OPTION("tolerant", NULL, FLAG, tolerant, "skip inputs that cannot be read or merged"),

    HEADING("Selecting (figures still cover the whole run)"),
    OPTION("keep", "EXP", KEEP, keep, "show only the functions that EXP selects"),
    OPTION("thresh", "X", THRESHOLD, keep, "the same as -keep '(thresh X)'"),
    NUMBER("max-nodes", max_nodes, 0, UINT32_MAX,
           "show the N functions that explain the most; 0 draws all"),
    OPTION("split", "RE", LIST, splits, "give matching functions a node for each copy or caller"),
    OPTION("group", "KEY", TEXT, group,
           "one node for each package, file, line, dir, module, namespace or label"),
    OPTION("own", "EXP", ONCE, own, "EXP is your own code, and all else is (library)"),
    OPTION("edges", "all|direct", CHOICE, edges,
           "with direct, no dashed edges for paths through hidden functions"),

    HEADING("Shaping (changes the figures)"),
    OPTION("focus", "EXP", ONCE, focus, "count only samples whose stack holds EXP"),
    OPTION("ignore", "EXP", ONCE, ignore, "leave out samples whose stack holds EXP"),
    OPTION("fold", "EXP", ONCE, fold, "charge the self cost of EXP to its callers"),
    OPTION("time", "FROM-TO", TEXT, time, "count only these seconds; either end may be open"),
    OPTION("relative", NULL, FLAG, relative,
           "give shares of the samples that -focus, -ignore and -time leave"),

    HEADING("Output"),
    OPTION("o", "FILE", LIST, outputs, "write FILE, whose extension gives the type; repeatable"),
    OPTION("T", "TYPE", TEXT, type,
           "the type for standard output, or for an -o without a known extension"),
    OPTION("call-graph", "FILE", TEXT, call_graph, "also write the graph in DOT, as mlprof does"),
    OPTION("info", NULL, FLAG, info, "describe the input: metrics, attributes, summaries"),
    OPTION("summary", "NAME", TEXT, summary, "print one of the summary tables of -info in full"),
    OPTION("sort", "self|stack", CHOICE, sort, "the order of the table (default self)"),
    OPTION("columns", "KEY,...", TEXT, columns, "add attributes or other metrics to the table"),
    NUMBER("precision", precision, 0, 9, "decimals of a percentage (default 1)"),
    OPTION("absolute", NULL, FLAG, style.absolute, "show costs instead of percentages"),
    OPTION("raw", NULL, FLAG, style.raw, "show costs as well as percentages"),
    OPTION("show-line", NULL, FLAG, style.show_line, "show file and line"),
    OPTION("invert", NULL, FLAG, style.invert, "start a tree or flame graph from the leaves"),
    OPTION("source-path", "DIR", LIST, source_paths, "read source text under DIR; repeatable"),
    OPTION("numbers", NULL, FLAG, style.numbers, "with false, write the structure without figures"),

    HEADING("Pictures"),
    OPTION("cluster", "KEY", TEXT, cluster,
           "frame the boxes of each package, file, dir, module, namespace or label"),
    OPTION("highlight", "EXP", ONCE, highlight, "make what EXP selects stand out"),
    OPTION("direction", "down|right", CHOICE, direction, "which way calls run (default down)"),
    OPTION("gray", NULL, FLAG, style.gray, "shade in gray"),
    OPTION("theme", "light|dark|auto", CHOICE, theme,
           "the colours; auto follows the reader (default light, but auto for HTML)"),
    NUMBER("width", width, 200, 100000, "the width to fit, in points (default 800)"),
    OPTION("graph-title", "TEXT", TEXT, title, "the title"),
    OPTION("legend", NULL, FLAG, style.legend, "with false, draw no title or key"),
    OPTION("link", "TEMPLATE", TEXT, link, "link nodes to a URL with {file}, {line}, {name}"),

    HEADING("Comparing"),
    OPTION("base", "INPUT", LIST, bases, "an earlier run, or a folder of them; repeatable"),
    OPTION("normalize", NULL, FLAG, normalize, "first scale the base to the new total"),
    OPTION("noise", "auto|none", CHOICE, noise,
           "test changes against noise (auto, the default), or take them as they are"),
    OPTION("fail-if", "EXP", ONCE, fail_if, "exit with 3 if EXP selects anything"),
    OPTION("margin", "P", TEXT, margin,
           "in an existing DOT file, keep lines that moved by P points or less"),

    HEADING("General"),
    OPTION("quiet", NULL, FLAG, quiet, "print no notes or progress"),
    OPTION("help", NULL, FLAG, help, "print this help"),
    OPTION("version", NULL, FLAG, version, "print the version"),
    {0},
};
