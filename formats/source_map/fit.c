#include "formats/source_map/fit.h"

#include "formats/source_map/function_head.h"

static bool splits_word(const cg_js_text *text, const char *at)
{
    return at > text->bytes.data && at < cg_span_end(text->bytes) && cg_js_is_word_byte(at[-1]) &&
           cg_js_is_word_byte(*at);
}

/* tsc ends some lines with a segment one column too far, and some tools map every character. */
static bool is_misplaced(const cg_script *script, size_t index)
{
    cg_text_place place = script->map.segments.items[index].generated;
    cg_text_place left = {place.line, place.column - 1};
    const char *at = cg_js_text_at(&script->text, place);
    if (!at)
        return !cg_js_text_at(&script->text, left);
    return splits_word(&script->text, at) && index &&
           cg_text_place_compare(script->map.segments.items[index - 1].generated, left) != 0;
}

/* Segments start between the script's tokens. Those of another build soon stop doing so. */
static bool segments_fit_text(const cg_script *script)
{
    enum { SAMPLES = 2000, TOLERATED_PERCENT = 1 };
    size_t count = script->map.segments.count, samples = CG_MIN(count, SAMPLES), misplaced = 0;
    for (size_t i = 0; i < samples; i++)
        misplaced += is_misplaced(script, (size_t)((uint64_t)i * count / samples));
    return 100 * misplaced <= TOLERATED_PERCENT * samples;
}

static const char *head_near(const cg_js_text *text, const char *at)
{
    cg_buffer name = {0};
    const char *head = at ? cg_js_function_head(text->bytes, at, &name) : NULL;
    cg_buffer_free(&name);
    return head;
}

/* A few functions may be written in a way that cg_js_function_head does not know. */
static bool functions_fit_text(const cg_script *script, const cg_text_place *starts, size_t count)
{
    enum { TOLERATED_PERCENT = 2 };
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        const char *at = cg_js_text_at(&script->text, starts[i]);
        if (!at || splits_word(&script->text, at) || !(*at == '(' || cg_js_is_word_byte(*at)))
            return false;
        unknown += head_near(&script->text, at) != at;
    }
    return 100 * unknown <= TOLERATED_PERCENT * count;
}

/* A bundler puts its own functions before and between the sources. */
static bool is_between_sources(const cg_source_map *map, cg_text_place place)
{
    size_t after = cg_source_map_after(map, place);
    if (after < 2)
        return true;
    const cg_map_segment *segment = &map->segments.items[after - 1];
    return segment[-1].source != segment->source ||
           (after < map->segments.count && segment[1].source != segment->source);
}

/* Without the script, we can only check that the map takes the start of nearly every function to
 * the start of a function in the original text. */
static bool functions_fit_map(cg_scripts *scripts, cg_script *script, const cg_text_place *starts,
                              size_t count)
{
    enum { TOLERATED_PERCENT = 5, LONGEST_NAME = 40 };
    size_t counted = 0, lost = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_between_sources(&script->map, starts[i]))
            continue;
        counted++;
        const cg_map_segment *segment = cg_source_map_find(&script->map, starts[i]);
        if (!segment || starts[i].column - segment->generated.column > LONGEST_NAME) {
            lost++;
        } else if (script->map.sources.items[segment->source].content.length) {
            const cg_js_text *text = &cg_scripts_original(scripts, script, segment->source)->text;
            lost += !head_near(text, cg_js_text_at(text, segment->original));
        }
    }
    return 100 * lost <= TOLERATED_PERCENT * counted;
}

const char *cg_script_misfit(cg_scripts *scripts, cg_script *script, const cg_text_place *starts,
                             size_t count)
{
    if (!script->text.bytes.length)
        return functions_fit_map(scripts, script, starts, count)
                   ? NULL
                   : "it does not fit the script that was profiled";
    if (!functions_fit_text(script, starts, count))
        return "its script is not the one that was profiled";
    return segments_fit_text(script) ? NULL : "it does not fit its script";
}
