/* Which outputs to write, and where. */
#include "cli/request.h"

#include <unistd.h>

#include "cg/base/text.h"
#include "render/registry.h"

static cg_explanation explain_unknown_type(const char *name)
{
    cg_choices choices = {.nearest.word = cg_span_of(name)};
    for (size_t i = 0; cg_writer_at(i); i++)
        cg_choices_offer(&choices, cg_writer_at(i)->name);
    return cg_choices_explain(&choices, "output type");
}

/* -info turns the table and JSON into descriptions of the input. */
static const cg_writer *as_description(const cg_writer *writer, cg_error *err)
{
    if (writer == cg_writer_named("txt"))
        return &cg_info_writer;
    if (writer == cg_writer_named("json"))
        return &cg_info_json_writer;
    cg_error_set_usage(err, "-info and -summary write txt or json, not %s", writer->name);
    return NULL;
}

/* The longest extension that names a type wins, as in a.pb.gz. */
static const cg_writer *writer_by_extension(const char *path)
{
    const cg_writer *writer = NULL;
    for (const char *dot = cg_span_base_name(cg_span_of(path)).data;
         !writer && (dot = strchr(dot, '.'));)
        writer = cg_writer_named(++dot);
    return writer;
}

/* Some types have several encodings: -T flame -o x.png chooses the writer flame.png. Returns NULL
 * if there is no such writer. */
static const cg_writer *writer_by_type_and_extension(const char *type, const char *extension)
{
    cg_buffer name = {0};
    cg_buffer_format(&name, "%s%s", type, extension);
    const cg_writer *writer = cg_writer_named(cg_buffer_text(&name));
    cg_buffer_free(&name);
    return writer;
}

/* `path` is NULL for standard output. */
static const cg_writer *choose_writer(const cg_options *options, const char *path, cg_error *err)
{
    const char *dot = path ? strrchr(cg_span_base_name(cg_span_of(path)).data, '.') : NULL;
    const cg_writer *writer =
        dot && options->type ? writer_by_type_and_extension(options->type, dot) : NULL;
    if (!writer && dot)
        writer = writer_by_extension(path);
    if (!writer && (options->type || !path))
        writer = options->type ? cg_writer_named(options->type) : cg_writer_at(0);
    if (!writer) {
        cg_error_set_usage(err, "-o %.200s: name a type by its extension, or with -T%s%s", path,
                           dot ? ": " : "", dot ? explain_unknown_type(dot + 1).text : "");
        return NULL;
    }
    if (!path && writer->is_binary && isatty(STDOUT_FILENO)) {
        cg_error_set_usage(err, "%s is not for a terminal; use -o FILE.%s", writer->name,
                           writer->name);
        return NULL;
    }
    return options->info || options->summary ? as_description(writer, err) : writer;
}

static bool replaces_any(const cg_destination *destination, const cg_arguments *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        if (cg_destination_is_file(destination, paths->items[i]))
            return true;
    }
    return false;
}

static bool add_destination(cg_request *request, const char *path, const cg_writer *writer,
                            cg_error *err)
{
    if (!writer)
        return false;
    CG_PUSH(request->destinations, (cg_destination){.path = path, .writer = writer});
    cg_destination *added = &request->destinations.items[request->destinations.count - 1];
    request->load.read.want_lines |= writer->needs_lines;
    request->load.read.want_files |= writer->needs_files || writer->needs_lines;
    request->load.read.want_labels |= writer->needs_labels;
    request->load.read.want_threads |= writer->needs_threads;
    request->load.read.want_times |= writer->needs_times;
    bool is_writable = cg_destination_inspect(added, err);
    if (replaces_any(added, &request->inputs) || replaces_any(added, &request->bases) ||
        replaces_any(added, &request->options->input_lists))
        return cg_fail_usage(err, "%.400s is an input, so it cannot be an output", path);
    for (size_t i = 0; is_writable && i + 1 < request->destinations.count; i++) {
        if (cg_destinations_clash(added, &request->destinations.items[i]))
            return cg_fail_usage(err, "%.400s is named as two different outputs", path);
    }
    return is_writable;
}

bool cg_request_add_destinations(cg_request *request, cg_error *err)
{
    const cg_options *options = request->options;
    if (options->type && !cg_writer_named(options->type))
        return cg_fail_usage(err, "%s", explain_unknown_type(options->type).text);
    if (options->call_graph &&
        !add_destination(request, options->call_graph, &cg_call_graph_writer, err))
        return false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.items[i];
        path = strcmp(path, "-") == 0 ? NULL : path;
        if (!add_destination(request, path, choose_writer(options, path, err), err))
            return false;
    }
    return options->outputs.count ||
           add_destination(request, NULL, choose_writer(options, NULL, err), err);
}
