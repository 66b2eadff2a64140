#include "cli/request.h"

#include <sys/stat.h>

#include "cg/base/text.h"
#include "cg/graph/keys.h"
#include "cli/margin.h"
#include "cli/os/child.h"
#include "render/registry.h"

static bool parse_expression(cg_request *request, const char *option, const char *text,
                             cg_predicate **predicate, cg_error *err)
{
    if (!text)
        return true;
    *predicate = cg_predicate_parse(text, err);
    cg_predicate_traits traits = cg_predicate_traits_of(*predicate);
    request->load.read.want_labels |= traits.reads_attributes;
    request->load.read.want_threads |= traits.reads_threads;
    request->load.read.want_files |= traits.reads_files;
    request->load.read.judges_by_file |= traits.reads_files;
    if (traits.comparing_operator && !request->options->bases.count)
        cg_error_set_usage(err, "(%s) compares two runs: name the earlier with -base",
                           traits.comparing_operator);
    else if (*predicate)
        return true;
    cg_error_prefix(err, option);
    return false;
}

static bool parse_expressions(cg_request *request, cg_error *err)
{
    const cg_options *options = request->options;
    cg_buffer threshold = {0};
    if (options->keep_is_threshold)
        cg_buffer_format(&threshold, "(thresh %s)", options->keep);
    bool ok =
        parse_expression(request, "-keep", threshold.data ? threshold.data : options->keep,
                         &request->keep, err) &&
        parse_expression(request, "-focus", options->focus, &request->focus, err) &&
        parse_expression(request, "-ignore", options->ignore, &request->ignore, err) &&
        parse_expression(request, "-own", options->own, &request->own, err) &&
        parse_expression(request, "-fold", options->fold, &request->fold, err) &&
        parse_expression(request, "-highlight", options->highlight, &request->highlight, err) &&
        parse_expression(request, "-fail-if", options->fail_if, &request->fail_if, err);
    cg_buffer_free(&threshold);
    for (size_t i = 0; ok && i < options->splits.count; i++) {
        cg_pattern *pattern =
            cg_pattern_new(options->splits.items[i], CG_PATTERN_AT_START, NULL, err);
        if (!pattern) {
            cg_error_prefix(err, "-split");
            return false;
        }
        CG_PUSH(request->splits, pattern);
    }
    return ok;
}

static void warn_of_negation(const cg_predicate *predicate, const char *option, const char *other,
                             cg_notes *notes)
{
    if (cg_predicate_traits_of(predicate).is_negation)
        cg_warn(notes,
                "%s '(not E)' applies to every sample with any frame outside E, which is nearly "
                "all; you may mean %s 'E'",
                option, other);
}

static void warn_of_unused_options(const cg_request *request, cg_notes *notes)
{
    const cg_options *options = request->options;
    bool has_view = options->keep || options->group || options->splits.count ||
                    options->bases.count || options->max_nodes != CG_MAX_NODES_UNSET;
    bool has_table = false;
    for (size_t i = 0; i < request->destinations.count; i++) {
        const cg_writer *writer = request->destinations.items[i].writer;
        has_table |= writer == cg_writer_named("txt");
        if (writer->is_export && has_view)
            cg_note(
                notes,
                "the %s export holds the whole profile: -focus, -ignore and -fold shape it, but "
                "-keep, -split, -group, -max-nodes and -base do not",
                writer->name);
    }
    if (options->call_graph && options->bases.count)
        cg_note(notes, "-call-graph has only the new figures; -o FILE.dot has both sides");
    if (options->columns && !has_table)
        cg_note(notes, "-columns applies only to the table");
}

static bool check_combinations(const cg_options *options, cg_error *err)
{
    if (options->group && options->splits.count)
        return cg_fail_usage(err, "-group and -split cannot be combined");
    if (cg_span_is(cg_span_of(options->cluster), "line"))
        return cg_fail_usage(err, "-cluster: a function has many lines; try -cluster file");
    if (options->normalize && !options->bases.count)
        return cg_fail_usage(err, "-normalize scales the earlier run: name it with -base");
    if (options->relative && !options->focus && !options->ignore && !options->time)
        return cg_fail_usage(err, "-relative gives shares of what -focus, -ignore or -time left, "
                                  "and none of them is given");
    if ((options->info || options->summary) && options->bases.count)
        return cg_fail_usage(err, "-info and -summary describe one side, so they take no -base");
    return true;
}

/* An empty text leaves *ns as it is. */
static bool parse_seconds(cg_span text, uint64_t *ns)
{
    cg_decimal seconds;
    return !text.length || (cg_decimal_parse(text, &seconds) && !seconds.negative &&
                            cg_decimal_to_billionths(seconds, ns));
}

static bool parse_time_span(const char *text, cg_read_options *read, cg_error *err)
{
    if (!text)
        return true;
    cg_span from, until;
    read->until_ns = UINT64_MAX;
    if (!cg_span_cut(cg_span_of(text), "-", &from, &until) || (!from.length && !until.length) ||
        !parse_seconds(from, &read->from_ns) || !parse_seconds(until, &read->until_ns))
        return cg_fail_usage(err, "-time: expected seconds, as in 1.5-4, 2- or -3, found '%.80s'",
                             text);
    return read->from_ns < read->until_ns ||
           cg_fail_usage(err, "-time %.80s: the end must come after the start", text);
}

static bool check_folders(const char *option, const cg_arguments *paths, cg_error *err)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat status;
        if (stat(paths->items[i], &status) != 0 || !S_ISDIR(status.st_mode))
            return cg_fail_usage(err, "%s: %.400s is not a folder", option, paths->items[i]);
    }
    return true;
}

/* Costs by line or label, and source files, take time and memory to read. So readers are asked for
 * them only if the command uses them. */
static void ask_readers(const cg_options *options, cg_read_options *read)
{
    cg_span group = cg_span_of(options->group), columns = cg_span_of(options->columns), key;
    read->want_labels |= options->group || options->columns;
    read->want_lines |= cg_span_is(group, "line");
    read->want_files |= read->want_lines || cg_key_reads_files(options->group) ||
                        options->style.show_line || options->link;
    while (cg_span_cut(columns, ",", &key, &columns))
        read->want_threads |= cg_is_thread_key(key);
    read->want_threads |= cg_is_thread_key(columns) || cg_is_thread_key(group);
    if (options->cluster) {
        read->want_labels = true;
        read->want_files |= cg_key_reads_files(options->cluster);
        read->want_threads |= cg_is_thread_key(cg_span_of(options->cluster));
    }
    read->want_threads_in_arcs = read->want_threads || options->info;
}

static void ask_for_source_maps(cg_request *request)
{
    const cg_arguments *source_paths = &request->options->source_paths;
    request->load.source_maps = (cg_source_map_options){
        .is_enabled = !request->load.read.raw_names,
        .source_paths = {source_paths->items, source_paths->count},
        .run_folders = {request->run_folders.items, request->run_folders.count},
        .embedded = request->load.read.want_lines ? &request->embedded : NULL};
}

static void set_style(cg_request *request)
{
    const cg_options *options = request->options;
    cg_style *style = &request->style;
    style->title = cg_text_clean(&request->texts, options->title);
    style->program = cg_text_clean(&request->texts, request->inputs.items[0]);
    style->link = cg_text_clean(&request->texts, options->link);
    style->columns = cg_text_clean(&request->texts, options->columns);
    style->summary = cg_text_clean(&request->texts, options->summary);
    style->source_paths = options->source_paths.items;
    style->source_path_count = options->source_paths.count;
    style->embedded = &request->embedded;
    style->whole_names = options->names;
    style->has_theme = options->theme != CG_THEME_UNSET;
    style->theme = style->has_theme ? (cg_theme)options->theme : CG_THEME_LIGHT;
    style->direction = options->direction ? CG_DIRECTION_RIGHT : CG_DIRECTION_DOWN;
    style->sort = options->sort ? CG_SORT_STACK : CG_SORT_SELF;
    style->selected = options->keep != NULL;
    style->has_precision = options->precision != CG_PRECISION_UNSET;
    style->precision = style->has_precision ? (int)options->precision : 1;
    style->width_pt = (unsigned)options->width;
    style->max_nodes = options->max_nodes;
}

bool cg_request_prepare(cg_request *request, const cg_options *options, cg_notes *notes,
                        cg_error *err)
{
    *request = (cg_request){.options = options,
                            .style = options->style,
                            .load = {.read = {.host = &cg_real_host, .raw_names = options->names},
                                     .metric = options->metric,
                                     .infer_calls = options->infer_calls,
                                     .tolerant = options->tolerant}};
    if (!check_combinations(options, err) ||
        !parse_time_span(options->time, &request->load.read, err) ||
        !check_folders("-source-path", &options->source_paths, err) ||
        !check_folders("-symbol-path", &options->symbol_paths, err) ||
        !parse_expressions(request, err) || !cg_request_add_inputs(request, err))
        return false;
    request->load.symbol_paths =
        (cg_symbol_paths){options->symbol_paths.items, options->symbol_paths.count};
    ask_readers(options, &request->load.read);
    /* The outputs may ask the readers for more, but no other output must show it. */
    request->style.lists_threads = request->load.read.want_threads;
    request->asks_about_files = request->load.read.want_files;
    if (!cg_request_add_destinations(request, err) || !cg_margin_prepare(request, err))
        return false;
    warn_of_negation(request->focus, "-focus", "-ignore", notes);
    warn_of_negation(request->ignore, "-ignore", "-focus", notes);
    warn_of_unused_options(request, notes);
    ask_for_source_maps(request);
    set_style(request);
    cg_request_describe_command(request);
    return true;
}

void cg_request_free(cg_request *request)
{
    cg_predicate *predicates[] = {request->keep,   request->highlight, request->focus,
                                  request->ignore, request->fold,      request->own,
                                  request->fail_if};
    for (size_t i = 0; i < CG_COUNT(predicates); i++)
        cg_predicate_free(predicates[i]);
    for (size_t i = 0; i < request->splits.count; i++)
        cg_pattern_free(request->splits.items[i]);
    for (size_t i = 0; i < request->destinations.count; i++)
        cg_destination_free(&request->destinations.items[i]);
    free(request->style.command.words.items);
    free(request->splits.items);
    free(request->destinations.items);
    free(request->inputs.items);
    free(request->bases.items);
    free(request->run_folders.items);
    cg_embedded_free(&request->embedded);
    cg_pool_free(&request->texts);
}
