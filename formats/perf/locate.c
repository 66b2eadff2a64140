#include "formats/perf/locate.h"

#include "cg/profile/remap.h"
#include "formats/names/frame.h"
#include "formats/names/library.h"
#include "formats/names/symbol.h"
#include "formats/perf/symbols.h"

typedef struct {
    cg_span path;
    cg_perf_symbols symbols;
    cg_object_condition condition;
    bool has_build_id;
    bool is_needed; /* some frame in it has no line from -F +srcline */
} object;

typedef struct {
    cg_id object; /* CG_NONE if it is not known where the occurrence is */
    uint64_t address;
} position;

/* The best evidence so far of where a function is defined. */
typedef struct {
    const char *file;
    uint32_t line;
    bool has_own_code; /* one of its files is not a library's */
    cg_id printed_file;
    uint64_t printed_offset;
} function_source;

typedef struct {
    cg_reading *reading;
    const cg_perf_occurrences *occurrences;
    cg_pool *texts;
    cg_perf_builds builds;
    CG_ARRAY(object) objects;
    cg_id *object_of_text;
    cg_id *tidy_of_text; /* in `tidy_names` */
    cg_pool tidy_names;
    position *positions;      /* by occurrence */
    function_source *sources; /* by master */
    cg_native_frames frames;
    cg_buffer scratch;
} locating;

/* ---- Objects */

/* The build id that `perf buildid-list` gives for a path. Empty if it gives none, or several, which
 * means that the file was replaced during the recording. */
static cg_span build_id_of(cg_span list, cg_span path)
{
    cg_span found = {0};
    while (list.length) {
        cg_span line = cg_span_take_line(&list), id = cg_span_take_word(&line);
        if (!cg_span_equal(cg_span_trim(line), path))
            continue;
        if (found.length && !cg_span_equal(found, id))
            return (cg_span){0};
        found = id;
    }
    return found;
}

/* False for the kernel, for anonymous memory (//anon) and for a JIT's map of symbols. */
static bool names_file(cg_span path)
{
    return cg_span_starts(path, "/") && !cg_span_starts(path, "//") && !cg_span_ends(path, ".map");
}

static void open_object(locating *work, const cg_perf_occurrence *occurrence)
{
    cg_span path = cg_pool_span(work->texts, occurrence->object);
    cg_id *id = &work->object_of_text[occurrence->object];
    if (!names_file(path))
        return;
    if (*id == CG_NONE) {
        cg_object_name name = {path, build_id_of(work->builds.build_ids, path), work->builds.cache};
        cg_object *file = cg_objects_open(work->reading->objects, name);
        bool has_build_id = name.build_id.length > 0;
        *id = (cg_id)work->objects.count;
        CG_PUSH(work->objects,
                (object){.path = path,
                         .symbols.object = file,
                         .condition = cg_object_check(file, work->reading->input->name),
                         .has_build_id = has_build_id});
    }
    work->objects.items[*id].is_needed |=
        work->occurrences->locations.items[occurrence->location].file == CG_NONE;
}

/* ---- Positions */

static cg_perf_query query_of(locating *work, const cg_perf_occurrence *occurrence)
{
    const cg_perf_location *location = &work->occurrences->locations.items[occurrence->location];
    cg_id *name = &work->tidy_of_text[occurrence->symbol];
    if (*name == CG_NONE) {
        cg_span printed = cg_pool_span(work->texts, occurrence->symbol);
        *name = cg_pool_add(&work->tidy_names, cg_symbol_tidy(printed, &work->scratch).name);
    }
    return (cg_perf_query){cg_pool_span(&work->tidy_names, *name),
                           occurrence->flags & CG_PERF_NO_OBJECT, location->address,
                           location->offset};
}

/* perf invents the names of the linker's stubs (@plt), so they are in no symbol table. */
static bool has_real_symbol(const locating *work, const cg_perf_occurrence *occurrence)
{
    cg_span name = cg_pool_span(work->texts, occurrence->symbol);
    return name.length && !cg_span_is(name, CG_UNKNOWN_SYMBOL) && !cg_span_ends(name, "@plt");
}

static position find_in_own_object(locating *work, const cg_perf_occurrence *occurrence)
{
    position found = {work->object_of_text[occurrence->object], 0};
    object *within = found.object == CG_NONE ? NULL : &work->objects.items[found.object];
    if (!within || within->condition != CG_OBJECT_USABLE)
        return (position){CG_NONE, 0};
    cg_perf_match match =
        cg_perf_symbols_find(&within->symbols, query_of(work, occurrence), &found.address);
    if (match == CG_PERF_CONTRADICTED && !within->has_build_id)
        within->condition = CG_OBJECT_CHANGED;
    return match == CG_PERF_MATCHED ? found : (position){CG_NONE, 0};
}

static position find_in_any_object(locating *work, const cg_perf_occurrence *occurrence)
{
    position found = {CG_NONE, 0};
    for (cg_id id = 0; id < work->objects.count; id++) {
        object *within = &work->objects.items[id];
        uint64_t address;
        if (within->condition != CG_OBJECT_USABLE ||
            cg_perf_symbols_find(&within->symbols, query_of(work, occurrence), &address) !=
                CG_PERF_MATCHED)
            continue;
        if (found.object != CG_NONE)
            return (position){CG_NONE, 0};
        found = (position){id, address};
    }
    return found;
}

/* Frames that name their object come first, because they reveal which objects have changed. The
 * others are then searched for in the objects that remain. */
static void find_positions(locating *work)
{
    const cg_perf_occurrence *occurrences = work->occurrences->all.items;
    size_t count = work->occurrences->all.count;
    for (size_t i = 0; i < count; i++) {
        open_object(work, &occurrences[i]);
        work->positions[i] = (position){CG_NONE, 0};
        if (has_real_symbol(work, &occurrences[i]))
            work->positions[i] = find_in_own_object(work, &occurrences[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (occurrences[i].flags & CG_PERF_NO_OBJECT && has_real_symbol(work, &occurrences[i]))
            work->positions[i] = find_in_any_object(work, &occurrences[i]);
    }
}

/* ---- Files and lines */

/* perf may print fewer inlined frames than there are, or none. The last that it prints then has the
 * line that was running, as in `perf report --sort srcline`. */
static cg_native_frame native_frame_of(locating *work, cg_id id)
{
    const cg_perf_occurrence *occurrence = &work->occurrences->all.items[id];
    position at = work->positions[id];
    bool is_caller = occurrence->flags & CG_PERF_CALLER;
    /* If a function ends in a call that never returns, the return address is the start of the next
     * function, which perf then names by mistake. */
    if (at.object == CG_NONE || work->objects.items[at.object].condition != CG_OBJECT_USABLE ||
        (is_caller && !work->occurrences->locations.items[occurrence->location].offset))
        return (cg_native_frame){0};
    cg_native_frames *frames = &work->frames;
    cg_object_frames(work->objects.items[at.object].symbols.object, at.address - is_caller, frames);
    if (occurrence->level >= frames->count)
        return (cg_native_frame){0};
    cg_native_frame native = frames->items[occurrence->level];
    if (occurrence->flags & CG_PERF_INNERMOST) {
        native.file = frames->items[frames->count - 1].file;
        native.line = frames->items[frames->count - 1].line;
    }
    return native;
}

static bool is_library_file(const char *file)
{
    return cg_function_is_library(&(cg_function){.file = cg_span_of(file)});
}

/* Updates the function's source file from one of its frames. A line that perf printed may belong to
 * inlined code, so the one nearest to the function's entry is preferred. */
static void update_source(locating *work, const cg_perf_occurrence *occurrence,
                          cg_native_frame native)
{
    function_source *best = &work->sources[occurrence->master];
    const cg_perf_location *location = &work->occurrences->locations.items[occurrence->location];
    if (location->file != CG_NONE &&
        (best->printed_file == CG_NONE || location->offset < best->printed_offset ||
         (location->offset == best->printed_offset &&
          strcmp(cg_pool_text(work->texts, location->file),
                 cg_pool_text(work->texts, best->printed_file)) < 0))) {
        best->printed_file = location->file;
        best->printed_offset = location->offset;
    }
    if (!native.function_file)
        return;
    int order = best->file ? strcmp(native.function_file, best->file) : -1;
    if (order)
        best->has_own_code |= !is_library_file(native.function_file);
    if (order < 0 || (!order && native.function_line < best->line)) {
        best->file = native.function_file;
        best->line = native.function_line;
    }
}

/* A line that perf printed is kept, except for a caller: with frame pointers, perf prints the line
 * after the call, so ours is better. */
static cg_context line_of(const locating *work, const cg_perf_occurrence *occurrence,
                          cg_native_frame native)
{
    const cg_perf_location *location = &work->occurrences->locations.items[occurrence->location];
    cg_context printed = {.file = cg_pool_text(work->texts, location->file),
                          .line = location->line};
    if (!native.file || (printed.file && !(occurrence->flags & CG_PERF_CALLER)))
        return printed;
    if (printed.file && !strchr(printed.file, '/'))
        native.file = cg_span_base_name(cg_span_of(native.file)).data;
    return (cg_context){.file = native.file, .line = native.line};
}

static void set_function_sources(const locating *work)
{
    cg_profile *profile = work->reading->profile;
    for (cg_id id = 0; id < profile->masters.count; id++) {
        function_source best = work->sources[id];
        const char *printed = cg_pool_text(work->texts, best.printed_file);
        if (!best.file) {
            best.file = printed;
            best.has_own_code = !printed || !is_library_file(printed);
        }
        cg_function found = {.found_file = cg_span_of(best.file),
                             .line = best.line,
                             .library =
                                 work->reading->options->judges_by_file && !best.has_own_code};
        if (printed && !strchr(printed, '/')) /* to match the lines, which have no folder */
            found.found_file = cg_span_base_name(found.found_file);
        if (!profile->masters.items[id].file)
            cg_profile_amend_master(profile, id, &found);
    }
}

static void replace_lines(cg_profile *profile, const cg_context *line_of_occurrence)
{
    cg_context *contexts = CG_NEW(cg_context, profile->contexts.count);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const cg_context *old = &profile->contexts.items[i];
        if (old->line)
            contexts[i] = line_of_occurrence[old->line - 1];
        contexts[i].description = old->description;
    }
    cg_profile_replace(profile, cg_remapped(profile, (cg_remap_plan){.contexts = contexts}));
    free(contexts);
}

static void note_unusable_objects(locating *work)
{
    /* If the files were looked up only for (library), the note is not needed: that predicate has
     * other rules to fall back on. */
    const cg_read_options *options = work->reading->options;
    if (options->judges_by_file && !options->want_lines)
        return;
    cg_object_report *reports = CG_NEW(cg_object_report, work->objects.count);
    size_t count = 0;
    for (size_t i = 0; i < work->objects.count; i++) {
        const object *each = &work->objects.items[i];
        if (each->is_needed)
            reports[count++] = (cg_object_report){each->path.data, each->condition};
    }
    cg_note_unusable_objects(work->reading->notes, "source lines", reports, count,
                             "pass perf.data, whose build ids can be checked");
    free(reports);
}

static void free_work(locating *work)
{
    for (size_t i = 0; i < work->objects.count; i++)
        cg_perf_symbols_free(&work->objects.items[i].symbols);
    void *const arrays[] = {work->objects.items, work->object_of_text, work->tidy_of_text,
                            work->positions,     work->sources,        work->frames.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_pool_free(&work->tidy_names);
    cg_buffer_free(&work->scratch);
}

void cg_perf_locate(cg_reading *reading, const cg_perf_occurrences *occurrences, cg_pool *texts,
                    cg_perf_builds builds)
{
    cg_profile *profile = reading->profile;
    locating work = {.reading = reading,
                     .occurrences = occurrences,
                     .texts = texts,
                     .builds = builds,
                     .object_of_text = cg_ids_new(texts->strings.count),
                     .tidy_of_text = cg_ids_new(texts->strings.count),
                     .positions = CG_NEW(position, occurrences->all.count),
                     .sources = CG_NEW(function_source, profile->masters.count)};
    for (size_t i = 0; i < profile->masters.count; i++)
        work.sources[i].printed_file = CG_NONE;
    CG_RESERVE(work.objects, 1);
    find_positions(&work);
    cg_context *lines = CG_NEW(cg_context, occurrences->all.count);
    for (cg_id id = 0; id < occurrences->all.count; id++) {
        cg_native_frame native = native_frame_of(&work, id);
        update_source(&work, &occurrences->all.items[id], native);
        lines[id] = line_of(&work, &occurrences->all.items[id], native);
    }
    set_function_sources(&work);
    if (reading->options->want_lines)
        replace_lines(profile, lines);
    note_unusable_objects(&work);
    free(lines);
    free_work(&work);
}
