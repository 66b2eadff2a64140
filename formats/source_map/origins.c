#include "formats/source_map/origins.h"

#include "formats/names/library.h"
#include "formats/names/v8.h"
#include "formats/samples.h"
#include "formats/source_map/fit.h"
#include "formats/source_map/function_head.h"
#include "formats/source_map/url.h"

enum { WIDEST_WRITTEN_LINE = 200 }; /* a longer one is taken to be minified */

static bool has_place(const cg_v8_function *function)
{
    return function->url != CG_NONE && function->line && function->column;
}

static cg_text_place start_of(const cg_v8_function *function)
{
    return (cg_text_place){function->line - 1, function->column - 1};
}

/* Where a place of V8's is in the script and its map. */
static cg_text_place in_script(const cg_script *script, cg_text_place place)
{
    place.column -= script->is_mark_counted && !place.line && place.column;
    return place;
}

/* The code outside all functions. */
static bool is_top_level(const cg_origins *origins, const cg_v8_function *function)
{
    return function->line == 1 && function->column == 1 &&
           !cg_pool_span(origins->texts, function->name).length;
}

/* V8 makes up functions such as <static_initializer>, which start at no parameters. */
static bool is_made_up(cg_span name)
{
    return cg_span_starts(name, "<");
}

static cg_span first_part(cg_span name)
{
    cg_span rest;
    cg_span_take(&name, "#");
    cg_span_cut(name, ".", &name, &rest);
    return name;
}

/* ---- Choosing each script's map */

/* What the profile says of one script's functions. */
typedef struct {
    bool has_code; /* false for a text that is no script's URL */
    CG_ARRAY(cg_text_place) starts;
    size_t short_names;
    uint32_t last_column;
} evidence;

static void add_evidence(const cg_origins *origins, evidence *seen, const cg_v8_function *function)
{
    cg_span name = cg_pool_span(origins->texts, function->name);
    seen->has_code = true;
    if (is_top_level(origins, function) || is_made_up(name))
        return;
    CG_PUSH(seen->starts, start_of(function));
    seen->short_names += name.length && first_part(name).length <= 2;
    seen->last_column = CG_MAX(seen->last_column, function->column);
}

/* The user can do nothing about the scripts of libraries, or of the browser and its extensions. */
static bool seems_to_need_map(const char *path, const evidence *seen)
{
    enum { FEWEST_SHORT_NAMES = 2 };
    cg_span file = cg_span_of(path);
    return seen->short_names >= FEWEST_SHORT_NAMES && seen->last_column > WIDEST_WRITTEN_LINE &&
           (cg_span_starts(file, "http") || !cg_span_find(file, "://")) &&
           !cg_function_is_library(&(cg_function){.file = file});
}

/* Node.js gives a byte-order mark a column in a CommonJS module, though not in an ES module. */
static const char *check_script(cg_scripts *scripts, cg_script *script, const evidence *seen)
{
    size_t count = seen->starts.count;
    script->is_mark_counted = false;
    const char *misfit = cg_script_misfit(scripts, script, seen->starts.items, count);
    if (!misfit || !cg_span_starts(cg_buffer_span(&script->bytes), CG_BYTE_ORDER_MARK))
        return misfit;
    script->is_mark_counted = true;
    cg_text_place *starts = CG_NEW(cg_text_place, count);
    for (size_t i = 0; i < count; i++)
        starts[i] = in_script(script, seen->starts.items[i]);
    misfit = cg_script_misfit(scripts, script, starts, count);
    free(starts);
    return misfit;
}

/* Sets *is_minified if the script has no map, but seems to need one. */
static cg_script *choose_script(cg_reading *reading, const char *path, const evidence *seen,
                                bool *is_minified)
{
    cg_script *candidates[CG_MOST_CANDIDATES];
    size_t count = cg_scripts_find(reading, path, candidates);
    *is_minified = !count && seems_to_need_map(path, seen);
    const char *misfit = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *reason = check_script(reading->scripts, candidates[i], seen);
        if (!reason)
            return candidates[i];
        misfit = misfit ? misfit : reason;
    }
    if (misfit)
        cg_note(
            reading->notes,
            "%.300s is not applied, because %s; keep each build's scripts and maps in the folder "
            "of its runs, and give that folder as the input",
            candidates[0]->map_name.data, misfit);
    return NULL;
}

static void choose_scripts(cg_origins *origins, const evidence *seen)
{
    cg_buffer path = {0}, most_minified = {0};
    size_t most_short_names = 0;
    for (cg_id id = 0; id < origins->texts->strings.count; id++) {
        cg_span url = cg_pool_span(origins->texts, id);
        if (!seen[id].has_code || !url.length || cg_span_starts(url, "node:"))
            continue;
        bool is_minified;
        cg_buffer_truncate(&path, 0);
        cg_url_resolve(&path, (cg_span){0}, url);
        origins->scripts[id] =
            choose_script(origins->reading, cg_buffer_text(&path), &seen[id], &is_minified);
        if (is_minified && seen[id].short_names > most_short_names) {
            most_short_names = seen[id].short_names;
            cg_buffer_truncate(&most_minified, 0);
            cg_buffer_add(&most_minified, cg_span_base_name(cg_buffer_span(&path)));
        }
    }
    if (most_short_names && origins->reading->is_first_input)
        cg_note(origins->reading->notes,
                "the names in %.200s look minified, and no source map was found for it: build with "
                "one (esbuild --sourcemap), and give the build's folder to -source-path",
                cg_buffer_text(&most_minified));
    cg_buffer_free(&path);
    cg_buffer_free(&most_minified);
}

cg_origins cg_origins_find(cg_reading *reading, const cg_pool *texts,
                           const cg_v8_function *functions, size_t count)
{
    size_t url_count = texts->strings.count;
    cg_origins origins = {reading, texts, CG_NEW(cg_script *, url_count)};
    evidence *seen = CG_NEW(evidence, url_count);
    for (size_t i = 0; reading->scripts && i < count; i++) {
        if (has_place(&functions[i]))
            add_evidence(&origins, &seen[functions[i].url], &functions[i]);
    }
    choose_scripts(&origins, seen);
    for (size_t i = 0; i < url_count; i++)
        free(seen[i].starts.items);
    free(seen);
    return origins;
}

/* ---- Functions */

static cg_script *script_of(const cg_origins *origins, const cg_v8_function *function)
{
    return has_place(function) ? origins->scripts[function->url] : NULL;
}

/* Text from the map is always current. A file may have been edited since the build, so it is
 * trusted only if the next identifier that the map names is still where the map says. */
static bool is_text_current(const cg_script *script, const cg_original *original,
                            const cg_map_segment *segment)
{
    enum { MOST_SEGMENTS = 64 };
    if (!original->on_disk.length)
        return original->text.bytes.length > 0;
    size_t left = script->map.segments.count - (size_t)(segment - script->map.segments.items);
    for (size_t i = 0; i < CG_MIN(left, MOST_SEGMENTS); i++) {
        if (segment[i].name != CG_NONE && segment[i].source == segment->source) {
            const char *at = cg_js_text_at(&original->text, segment[i].original);
            return at && cg_span_starts(cg_span_between(at, cg_span_end(original->text.bytes)),
                                        cg_pool_text(&script->map.texts, segment[i].name));
        }
    }
    return false;
}

/* What the map calls the identifier before the function, in `function f(` or `f=(`; else empty. */
static cg_span listed_name(const cg_source_map *map, cg_text_place start, cg_span name)
{
    for (size_t back = name.length; name.length && back <= name.length + 1 && back <= start.column;
         back++) {
        cg_text_place place = {start.line, start.column - (uint32_t)back};
        /* The segment must cover the whole name. */
        const cg_map_segment *segment = cg_source_map_find(
            map, (cg_text_place){place.line, place.column + (uint32_t)name.length - 1});
        if (segment && segment->generated.column == place.column && segment->name != CG_NONE)
            return cg_pool_span(&map->texts, segment->name);
    }
    return (cg_span){0};
}

/* Returns an empty span for a name that a minifier seems to have chosen, since those change with
 * every build. */
static cg_span unless_minified(cg_span name)
{
    return first_part(name).length <= 3 ? (cg_span){0} : name;
}

static cg_id add_master(cg_reading *reading, cg_span name, cg_span url, cg_text_place start,
                        bool is_library)
{
    cg_id master = cg_v8_master(reading, name, url, start.line + 1, start.column + 1);
    cg_function function = cg_master_as_function(&reading->profile->masters.items[master]);
    function.library |= is_library;
    cg_profile_amend_master(reading->profile, master, &function);
    return master;
}

/* `place` is in the function's head, in the original of `segment`. */
static cg_id add_original(cg_reading *reading, cg_script *script, const cg_map_segment *segment,
                          cg_text_place place, cg_text_place generated, cg_span name)
{
    const cg_original *original = cg_scripts_original(reading->scripts, script, segment->source);
    const char *near = !is_made_up(name) && is_text_current(script, original, segment)
                           ? cg_js_text_at(&original->text, place)
                           : NULL;
    cg_buffer written = {0};
    const char *head = near ? cg_js_function_head(original->text.bytes, near, &written) : NULL;
    cg_span listed = listed_name(&script->map, generated, name);
    if (written.length)
        name = cg_buffer_span(&written);
    else if (!head && listed.length)
        name = listed;
    else if (near)
        name = unless_minified(name);
    cg_text_place start = head ? cg_js_text_place(&original->text, head) : place;
    start.line = cg_js_text_file_line(&original->text, start.line);
    cg_id master =
        add_master(reading, name, cg_buffer_span(&original->path), start, original->is_library);
    cg_buffer_free(&written);
    return master;
}

/* For older targets, tsc moves the body of an async function into a generator, whose head is on an
 * unmapped line. That is still the user's code, since the lines around it are. tsc's own functions
 * take more lines, and the code after them is not indented. */
static const cg_map_segment *segment_of_function(const cg_source_map *map, cg_text_place start)
{
    const cg_map_segment *segment = cg_source_map_find(map, start);
    size_t after = cg_source_map_after(map, start);
    if (segment || !after || after == map->segments.count)
        return segment;
    const cg_map_segment *before = &map->segments.items[after - 1], *next = before + 1;
    bool is_inside = before->source != CG_NONE && before->source == next->source &&
                     (next->generated.line - before->generated.line <= 2 || next->generated.column);
    return is_inside ? before : NULL;
}

/* For older targets, tsc turns Shop's #audit into a function _Shop_audit, whose head is unmapped.
 * Returns the first segment inside it, and sets *head to the method's place. NULL for any other. */
static const cg_map_segment *find_private_method(cg_scripts *scripts, cg_script *script,
                                                 cg_text_place start, cg_span name,
                                                 cg_text_place *head)
{
    const cg_source_map *map = &script->map;
    const cg_map_segment *own = cg_source_map_find(map, start);
    size_t after = cg_source_map_after(map, start);
    if (!cg_span_starts(name, "_") || after == map->segments.count ||
        (own && start.column - own->generated.column <= name.length + strlen("function* ")))
        return NULL;
    const cg_map_segment *inside = &map->segments.items[after];
    if (inside->source == CG_NONE || inside->generated.line > start.line + 2)
        return NULL;
    const cg_js_text *text = &cg_scripts_original(scripts, script, inside->source)->text;
    const char *first = cg_js_text_at(text, inside->original);
    const char *open = first ? cg_js_parameters_before(text->bytes, first) : NULL;
    if (!open)
        return NULL;
    *head = cg_js_text_place(text, open);
    return inside;
}

static bool has_one_source(const cg_source_map *map)
{
    return map->sources.count == 1 && map->sources.items[0].url != CG_NONE;
}

cg_id cg_origins_master(const cg_origins *origins, const cg_v8_function *function)
{
    cg_reading *reading = origins->reading;
    cg_span name = cg_pool_span(origins->texts, function->name);
    cg_span url = cg_pool_span(origins->texts, function->url);
    cg_script *script = script_of(origins, function);
    if (!script || (is_top_level(origins, function) && !has_one_source(&script->map)))
        return cg_v8_master(reading, name, url, function->line, function->column);
    cg_text_place start = in_script(script, start_of(function));
    if (is_top_level(origins, function)) {
        const cg_original *only = cg_scripts_original(reading->scripts, script, 0);
        return add_master(reading, name, cg_buffer_span(&only->path), start, only->is_library);
    }
    cg_text_place head;
    const cg_map_segment *segment =
        find_private_method(reading->scripts, script, start, name, &head);
    if (segment)
        return add_original(reading, script, segment, head, start, name);
    segment = segment_of_function(&script->map, start);
    if (!segment) /* the bundler or compiler added it */
        return add_master(reading, unless_minified(name), url, start, true);
    return add_original(reading, script, segment, segment->original, start, name);
}

/* ---- Lines */

static bool is_indented(const cg_script *script, const cg_map_segment *first)
{
    const char *start = cg_js_text_at(&script->text, (cg_text_place){first->generated.line, 0});
    const char *code = cg_js_text_at(&script->text, first->generated);
    return start && code && code > start && !cg_span_trim(cg_span_between(start, code)).length;
}

/* An indented line is one statement, and we take the line where that starts. Any other may be
 * minified, and is known only if all of it comes from one line. */
static const cg_map_segment *origin_of_line(const cg_script *script, uint32_t line)
{
    const cg_source_map *map = &script->map;
    size_t first = line ? cg_source_map_after(map, (cg_text_place){line - 1, UINT32_MAX}) : 0;
    size_t end = cg_source_map_after(map, (cg_text_place){line, UINT32_MAX});
    const cg_map_segment *origin = NULL;
    for (size_t i = first; i < end; i++) {
        const cg_map_segment *segment = &map->segments.items[i];
        if (segment->source == CG_NONE)
            continue;
        if (!origin && is_indented(script, segment))
            return segment;
        if (origin &&
            (segment->source != origin->source || segment->original.line != origin->original.line))
            return NULL;
        origin = segment;
    }
    return origin;
}

static bool is_minified_line(const cg_source_map *map, uint32_t line)
{
    const cg_map_segment *last = cg_source_map_find(map, (cg_text_place){line, UINT32_MAX});
    return last && last->generated.column > WIDEST_WRITTEN_LINE;
}

cg_id cg_origins_line(const cg_origins *origins, const cg_v8_function *function, cg_id master,
                      uint32_t line, uint32_t column)
{
    cg_reading *reading = origins->reading;
    cg_script *script = script_of(origins, function);
    if (!script || !line)
        return cg_reading_line(reading, (cg_span){0}, line);
    const cg_master *owner = &reading->profile->masters.items[master];
    const cg_map_segment *origin =
        column ? cg_source_map_find(&script->map,
                                    in_script(script, (cg_text_place){line - 1, column - 1}))
               : origin_of_line(script, line - 1);
    if (!origin && !column && !owner->library && !is_top_level(origins, function) &&
        is_minified_line(&script->map, line - 1))
        reading->profile->line_caveat =
            "By line: this profile has lines but no columns, so the lines of minified code are "
            "unknown. Keep the line breaks (esbuild --minify-identifiers --minify-syntax).";
    if (!origin)
        return 0;
    const cg_original *original = cg_scripts_original(reading->scripts, script, origin->source);
    cg_span file = cg_buffer_span(&original->path);
    return cg_reading_line(reading, cg_span_is(file, owner->file) ? (cg_span){0} : file,
                           cg_js_text_file_line(&original->text, origin->original.line) + 1);
}
