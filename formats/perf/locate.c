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
    bool is_needed; /* for some site that has no printed line */
} object;

typedef struct {
    cg_id object; /* CG_NONE if it is not known where the site is */
    uint64_t address;
} position;

/* The best that is known of a function's file. */
typedef struct {
    const char *file;
    uint32_t line;
    bool has_own_code; /* some file of it is no library's */
    cg_id printed_file;
    uint64_t printed_offset;
} home;

typedef struct {
    cg_reading *reading;
    const cg_perf_sites *sites;
    cg_pool *texts;
    cg_perf_origins origins;
    CG_ARRAY(object) objects;
    cg_id *object_of_text;
    cg_id *tidy_of_text; /* in `tidy_names` */
    cg_pool tidy_names;
    position *positions; /* by site */
    home *homes;         /* by master */
    cg_native_frames natives;
    cg_buffer scratch;
} locating;

/* ---- Objects */

/* Empty if the list has none, or several: the file was replaced while it was recorded. */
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

/* Not the kernel, nor a JIT's memory or its map. */
static bool names_file(cg_span path)
{
    return cg_span_starts(path, "/") && !cg_span_starts(path, "//") && !cg_span_ends(path, ".map");
}

static void open_object(locating *work, const cg_perf_site *site)
{
    cg_span path = cg_pool_span(work->texts, site->object);
    cg_id *id = &work->object_of_text[site->object];
    if (!names_file(path))
        return;
    if (*id == CG_NONE) {
        cg_object_name name = {path, build_id_of(work->origins.build_ids, path),
                               work->origins.cache};
        cg_object *file = cg_objects_open(work->reading->objects, name);
        bool has_build_id = name.build_id.length > 0;
        *id = (cg_id)work->objects.count;
        CG_PUSH(work->objects,
                (object){.path = path,
                         .symbols.object = file,
                         .condition = cg_object_check(file, work->reading->input->name),
                         .has_build_id = has_build_id});
    }
    work->objects.items[*id].is_needed |= work->sites->spots.items[site->spot].file == CG_NONE;
}

/* ---- Positions */

static cg_perf_query query_of(locating *work, const cg_perf_site *site)
{
    const cg_perf_spot *spot = &work->sites->spots.items[site->spot];
    cg_id *name = &work->tidy_of_text[site->symbol];
    if (*name == CG_NONE) {
        cg_span printed = cg_pool_span(work->texts, site->symbol);
        *name = cg_pool_add(&work->tidy_names, cg_symbol_tidy(printed, &work->scratch).name);
    }
    return (cg_perf_query){cg_pool_span(&work->tidy_names, *name), site->traits & CG_SITE_NO_OBJECT,
                           spot->address, spot->offset};
}

/* perf makes up the symbols of the linker's stubs. */
static bool has_real_symbol(const locating *work, const cg_perf_site *site)
{
    cg_span name = cg_pool_span(work->texts, site->symbol);
    return name.length && !cg_span_is(name, CG_UNKNOWN_SYMBOL) && !cg_span_ends(name, "@plt");
}

static position find_in_own_object(locating *work, const cg_perf_site *site)
{
    position found = {work->object_of_text[site->object], 0};
    object *within = found.object == CG_NONE ? NULL : &work->objects.items[found.object];
    if (!within || within->condition != CG_OBJECT_USABLE)
        return (position){CG_NONE, 0};
    cg_perf_match match =
        cg_perf_symbols_find(&within->symbols, query_of(work, site), &found.address);
    if (match == CG_PERF_CONTRADICTED && !within->has_build_id)
        within->condition = CG_OBJECT_CHANGED;
    return match == CG_PERF_MATCHED ? found : (position){CG_NONE, 0};
}

static position find_in_any_object(locating *work, const cg_perf_site *site)
{
    position found = {CG_NONE, 0};
    for (cg_id id = 0; id < work->objects.count; id++) {
        object *within = &work->objects.items[id];
        uint64_t address;
        if (within->condition != CG_OBJECT_USABLE ||
            cg_perf_symbols_find(&within->symbols, query_of(work, site), &address) !=
                CG_PERF_MATCHED)
            continue;
        if (found.object != CG_NONE)
            return (position){CG_NONE, 0};
        found = (position){id, address};
    }
    return found;
}

/* Those with an object come first, since they show which objects have changed. */
static void find_positions(locating *work)
{
    const cg_perf_site *sites = work->sites->sites.items;
    size_t count = work->sites->sites.count;
    for (size_t i = 0; i < count; i++) {
        open_object(work, &sites[i]);
        work->positions[i] = (position){CG_NONE, 0};
        if (has_real_symbol(work, &sites[i]))
            work->positions[i] = find_in_own_object(work, &sites[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (sites[i].traits & CG_SITE_NO_OBJECT && has_real_symbol(work, &sites[i]))
            work->positions[i] = find_in_any_object(work, &sites[i]);
    }
}

/* ---- Files and lines */

/* perf may print fewer inlined frames than there are, or none. The last that it prints then has the
 * line that was running, as in `perf report --sort srcline`. */
static cg_native_frame native_frame_of(locating *work, cg_id id)
{
    const cg_perf_site *site = &work->sites->sites.items[id];
    position at = work->positions[id];
    bool is_caller = site->traits & CG_SITE_CALLER;
    /* After a call that never returns may come another function, which perf then names. */
    if (at.object == CG_NONE || work->objects.items[at.object].condition != CG_OBJECT_USABLE ||
        (is_caller && !work->sites->spots.items[site->spot].offset))
        return (cg_native_frame){0};
    cg_native_frames *natives = &work->natives;
    cg_object_frames(work->objects.items[at.object].symbols.object, at.address - is_caller,
                     natives);
    if (site->level >= natives->count)
        return (cg_native_frame){0};
    cg_native_frame native = natives->items[site->level];
    if (site->traits & CG_SITE_INNERMOST) {
        native.file = natives->items[natives->count - 1].file;
        native.line = natives->items[natives->count - 1].line;
    }
    return native;
}

static bool is_library_file(const char *file)
{
    return cg_function_is_library(&(cg_function){.file = cg_span_of(file)});
}

/* A printed line may be that of inlined code; the one nearest the entry is least likely to be. */
static void offer_home(locating *work, const cg_perf_site *site, cg_native_frame native)
{
    home *best = &work->homes[site->master];
    const cg_perf_spot *spot = &work->sites->spots.items[site->spot];
    if (spot->file != CG_NONE &&
        (best->printed_file == CG_NONE || spot->offset < best->printed_offset ||
         (spot->offset == best->printed_offset &&
          strcmp(cg_pool_text(work->texts, spot->file),
                 cg_pool_text(work->texts, best->printed_file)) < 0))) {
        best->printed_file = spot->file;
        best->printed_offset = spot->offset;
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

/* A printed line stands, except a caller's: with frame pointers perf gives the one after the call.
 */
static cg_context line_of(const locating *work, const cg_perf_site *site, cg_native_frame native)
{
    const cg_perf_spot *spot = &work->sites->spots.items[site->spot];
    cg_context printed = {.file = cg_pool_text(work->texts, spot->file), .line = spot->line};
    if (!native.file || (printed.file && !(site->traits & CG_SITE_CALLER)))
        return printed;
    if (printed.file && !strchr(printed.file, '/'))
        native.file = cg_span_base_name(cg_span_of(native.file)).data;
    return (cg_context){.file = native.file, .line = native.line};
}

static void settle_homes(const locating *work)
{
    cg_profile *profile = work->reading->profile;
    for (cg_id id = 0; id < profile->masters.count; id++) {
        home best = work->homes[id];
        const char *printed = cg_pool_text(work->texts, best.printed_file);
        if (!best.file) {
            best.file = printed;
            best.has_own_code = !printed || !is_library_file(printed);
        }
        cg_function found = {.found_file = cg_span_of(best.file),
                             .line = best.line,
                             .library =
                                 work->reading->options->judges_by_file && !best.has_own_code};
        if (printed && !strchr(printed, '/')) /* as the lines spell it */
            found.found_file = cg_span_base_name(found.found_file);
        if (!profile->masters.items[id].file)
            cg_profile_amend_master(profile, id, &found);
    }
}

static void replace_lines(cg_profile *profile, const cg_context *line_of_site)
{
    cg_context *contexts = CG_NEW(cg_context, profile->contexts.count);
    for (size_t i = 0; i < profile->contexts.count; i++) {
        const cg_context *old = &profile->contexts.items[i];
        if (old->line)
            contexts[i] = line_of_site[old->line - 1];
        contexts[i].words = old->words;
    }
    cg_profile_replace(profile, cg_remapped(profile, (cg_remap_plan){.contexts = contexts}));
    free(contexts);
}

static void note_unusable_objects(locating *work)
{
    /* (library) has other rules to go by. */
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
    cg_note_unusable_objects(work->reading->notes, reports, count,
                             "pass perf.data, which can tell");
    free(reports);
}

static void free_work(locating *work)
{
    for (size_t i = 0; i < work->objects.count; i++)
        cg_perf_symbols_free(&work->objects.items[i].symbols);
    void *const arrays[] = {work->objects.items, work->object_of_text, work->tidy_of_text,
                            work->positions,     work->homes,          work->natives.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_pool_free(&work->tidy_names);
    cg_buffer_free(&work->scratch);
}

void cg_perf_locate(cg_reading *reading, const cg_perf_sites *sites, cg_pool *texts,
                    cg_perf_origins origins)
{
    cg_profile *profile = reading->profile;
    locating work = {.reading = reading,
                     .sites = sites,
                     .texts = texts,
                     .origins = origins,
                     .object_of_text = cg_ids_new(texts->strings.count),
                     .tidy_of_text = cg_ids_new(texts->strings.count),
                     .positions = CG_NEW(position, sites->sites.count),
                     .homes = CG_NEW(home, profile->masters.count)};
    for (size_t i = 0; i < profile->masters.count; i++)
        work.homes[i].printed_file = CG_NONE;
    CG_RESERVE(work.objects, 1);
    find_positions(&work);
    cg_context *lines = CG_NEW(cg_context, sites->sites.count);
    for (cg_id id = 0; id < sites->sites.count; id++) {
        cg_native_frame native = native_frame_of(&work, id);
        offer_home(&work, &sites->sites.items[id], native);
        lines[id] = line_of(&work, &sites->sites.items[id], native);
    }
    settle_homes(&work);
    if (reading->options->want_lines)
        replace_lines(profile, lines);
    note_unusable_objects(&work);
    free(lines);
    free_work(&work);
}
