#include "formats/source_map/map.h"

#include <inttypes.h>

#include "formats/input/json.h"
#include "formats/source_map/base64.h"

/* A map as its JSON states it. Members come in any order, so it is decoded after all are read. */
typedef struct {
    uint64_t version, first_line, first_column;
    uint64_t offset, mappings_offset; /* in the input */
    bool has_mappings;
    cg_id root;
    cg_buffer mappings;
    cg_id_list sources, names;
    CG_ARRAY(cg_buffer) contents;
    CG_ARRAY(uint64_t) ignored;
} section;

typedef struct {
    section whole;
    CG_ARRAY(section) sections; /* of an index map */
} document;

/* ---- The JSON */

static bool store_listed_text(cg_json *json, cg_span text, void *target)
{
    cg_id_list *list = target;
    CG_PUSH(*list, text.length ? cg_pool_add(json->texts, text) : CG_NONE);
    return true;
}

static bool store_content(cg_json *json, cg_span text, void *target)
{
    (void)json;
    section *stated = target;
    cg_buffer content = {0};
    cg_buffer_add(&content, text);
    CG_PUSH(stated->contents, content);
    return true;
}

static bool store_ignored(cg_json *json, cg_span text, void *target)
{
    section *stated = target;
    CG_PUSH(stated->ignored, 0);
    return cg_json_count(json, text, &stated->ignored.items[stated->ignored.count - 1]);
}

static bool store_mappings(cg_json *json, cg_span text, void *target)
{
    section *stated = target;
    stated->has_mappings = true;
    stated->mappings_offset = cg_json_offset(json) + 1;
    cg_buffer_truncate(&stated->mappings, 0);
    cg_buffer_add(&stated->mappings, text);
    return true;
}

static void *open_section(cg_json *json, void *target)
{
    (void)target;
    document *file = json->context;
    CG_PUSH(file->sections, (section){.offset = cg_json_offset(json), .root = CG_NONE});
    return &file->sections.items[file->sections.count - 1];
}

static const cg_json_shape listed_text = {"a name", CG_JSON_SCALAR, .store = store_listed_text};
static const cg_json_shape content = {"a source's text", CG_JSON_SCALAR, .store = store_content};
static const cg_json_shape ignored = {"a source's index", CG_JSON_NUMBER, .store = store_ignored};
static const cg_json_shape section_shape;
static const cg_json_shape map_members[] = {
    /* Only the outermost map may have this member. */
    {"sections", CG_JSON_ARRAY, .inside = &section_shape},
    CG_JSON_COUNT("version", section, version),
    CG_JSON_TEXT("sourceRoot", section, root),
    CG_JSON_NESTED("sources", CG_JSON_ARRAY, section, sources, &listed_text),
    CG_JSON_NESTED("names", CG_JSON_ARRAY, section, names, &listed_text),
    {"sourcesContent", CG_JSON_ARRAY, .inside = &content},
    {"ignoreList", CG_JSON_ARRAY, .inside = &ignored},
    {"x_google_ignoreList", CG_JSON_ARRAY, .inside = &ignored},
    {"mappings", CG_JSON_STRING, .store = store_mappings},
    {0},
};
static const cg_json_shape offset_members[] = {
    CG_JSON_COUNT("line", section, first_line),
    CG_JSON_COUNT("column", section, first_column),
    {0},
};
static const cg_json_shape section_members[] = {
    {"offset", CG_JSON_OBJECT, .inside = offset_members},
    {"map", CG_JSON_OBJECT, .inside = map_members + 1},
    {0},
};
static const cg_json_shape section_shape = {"a section", CG_JSON_OBJECT, .inside = section_members,
                                            .open = open_section};
static const cg_json_shape map_shape = {"a source map", CG_JSON_OBJECT, .inside = map_members};

/* ---- The mappings */

enum { COLUMN, SOURCE, ORIGINAL_LINE, ORIGINAL_COLUMN, NAME, FIELDS };

typedef struct {
    cg_reading *reading;
    const section *stated;
    const char *next; /* in the mappings, which are terminated */
    int64_t line, fields[FIELDS];
} decoder;

static bool expected(const decoder *work, const char *what)
{
    uint64_t at = (uint64_t)(work->next - work->stated->mappings.data);
    return cg_reading_fail_at_byte(work->reading, work->stated->mappings_offset + at,
                                   "expected %s in the mappings", what);
}

/* Each field is the difference from the segment before. A digit holds five bits, the lowest first,
 * and its sixth bit says that another follows. The lowest bit of the number is its sign. */
static bool add_difference(decoder *work, int64_t *field)
{
    enum { CONTINUES = 32, MOST_BITS = 35 };
    int64_t number = 0;
    for (int shift = 0, digit = CONTINUES; digit & CONTINUES; shift += 5, work->next++) {
        digit = cg_base64_value(*work->next);
        if (digit < 0 || shift == MOST_BITS)
            return expected(work, "a number in base 64");
        number |= (int64_t)(digit & (CONTINUES - 1)) << shift;
    }
    *field += number & 1 ? -(number >> 1) : number >> 1;
    return (*field >= 0 && *field <= INT32_MAX) || expected(work, "a value from 0 to 2^31 - 1");
}

static bool ends_segment(char c)
{
    return c == ',' || c == ';' || !c;
}

static bool decode_segment(decoder *work, cg_id first_source, cg_map_segment *segment)
{
    const int64_t *fields = work->fields;
    size_t count = 0;
    while (count < FIELDS && !ends_segment(*work->next)) {
        if (!add_difference(work, &work->fields[count++]))
            return false;
    }
    if (!ends_segment(*work->next) || (count != 1 && count < NAME))
        return expected(work, "a segment of 1, 4 or 5 numbers");
    if (count > SOURCE && (size_t)fields[SOURCE] >= work->stated->sources.count)
        return expected(work, "the index of a source");
    if (count > NAME && (size_t)fields[NAME] >= work->stated->names.count)
        return expected(work, "the index of a name");
    bool has_source = count > SOURCE && work->stated->sources.items[fields[SOURCE]] != CG_NONE;
    uint32_t indent = work->line ? 0 : (uint32_t)work->stated->first_column;
    *segment = (cg_map_segment){
        .generated = {(uint32_t)work->stated->first_line + (uint32_t)work->line,
                      indent + (uint32_t)fields[COLUMN]},
        .original = {(uint32_t)fields[ORIGINAL_LINE], (uint32_t)fields[ORIGINAL_COLUMN]},
        .source = has_source ? first_source + (cg_id)fields[SOURCE] : CG_NONE,
        .name = count > NAME ? work->stated->names.items[fields[NAME]] : CG_NONE};
    return true;
}

static bool add_segments(cg_source_map *map, const section *stated, cg_reading *reading)
{
    decoder work = {reading, stated, .next = stated->mappings.data};
    while (work.next < cg_span_end(cg_buffer_span(&stated->mappings))) {
        cg_map_segment segment;
        if (*work.next == ';') {
            work.next++;
            work.line++;
            work.fields[COLUMN] = 0;
        } else if (*work.next == ',') {
            work.next++;
        } else if (decode_segment(&work, (cg_id)map->sources.count, &segment)) {
            CG_PUSH(map->segments, segment);
        } else {
            return false;
        }
    }
    return true;
}

/* ---- The whole map */

static cg_id url_of_source(cg_source_map *map, cg_id root_id, cg_id source)
{
    enum { LONGEST_ROOT = 4096 }; /* it is repeated for every source */
    cg_span root = cg_pool_span(&map->texts, root_id), name = cg_pool_span(&map->texts, source);
    if (!root.length || root.length > LONGEST_ROOT || !name.length || cg_span_find(name, "://"))
        return source;
    cg_buffer url = {0};
    cg_buffer_add(&url, root);
    cg_buffer_add_text(&url, cg_span_ends(root, "/") ? "" : "/");
    cg_buffer_add(&url, name);
    cg_id id = cg_pool_add(&map->texts, cg_buffer_span(&url));
    cg_buffer_free(&url);
    return id;
}

/* Moves the section's texts to the map. */
static void add_sources(cg_source_map *map, section *stated)
{
    size_t first = map->sources.count;
    for (size_t i = 0; i < stated->sources.count; i++) {
        cg_map_source source = {.url = url_of_source(map, stated->root, stated->sources.items[i])};
        if (i < stated->contents.count) {
            source.content = stated->contents.items[i];
            stated->contents.items[i] = (cg_buffer){0};
        }
        CG_PUSH(map->sources, source);
    }
    for (size_t i = 0; i < stated->ignored.count; i++) {
        if (stated->ignored.items[i] < stated->sources.count)
            map->sources.items[first + stated->ignored.items[i]].is_ignored = true;
    }
}

static bool add_section(cg_source_map *map, section *stated, cg_reading *reading)
{
    if (!stated->has_mappings)
        return cg_reading_fail_at_byte(reading, stated->offset,
                                       "expected a map with \"mappings\", found one without");
    if (stated->version != 3)
        return cg_reading_fail_at_byte(reading, stated->offset,
                                       "expected a map of version 3, found %" PRIu64,
                                       stated->version);
    if (stated->first_line > INT32_MAX || stated->first_column > INT32_MAX)
        return cg_reading_fail_at_byte(reading, stated->offset,
                                       "expected a section's offset below 2^31");
    bool ok = add_segments(map, stated, reading);
    add_sources(map, stated);
    return ok;
}

static void free_section(section *stated)
{
    for (size_t i = 0; i < stated->contents.count; i++)
        cg_buffer_free(&stated->contents.items[i]);
    cg_buffer_free(&stated->mappings);
    void *lists[] = {stated->sources.items, stated->names.items, stated->contents.items,
                     stated->ignored.items};
    cg_free_all(lists, CG_COUNT(lists));
}

static int compare_segments(const void *a, const void *b)
{
    return cg_text_place_compare(((const cg_map_segment *)a)->generated,
                                 ((const cg_map_segment *)b)->generated);
}

/* The format allows segments in any order, but nearly all writers sort them. */
static void sort_segments(cg_source_map *map)
{
    cg_map_segment *segments = map->segments.items;
    for (size_t i = 1; i < map->segments.count; i++) {
        if (compare_segments(&segments[i - 1], &segments[i]) > 0) {
            cg_sort(segments, map->segments.count, sizeof *segments, compare_segments);
            return;
        }
    }
}

bool cg_source_map_read(cg_source_map *map, cg_input *input, cg_error *err)
{
    document file = {.whole.root = CG_NONE};
    /* A map may start with the line )]}', so the warning about text before the JSON is dropped. */
    cg_notes dropped = {0};
    cg_reading reading = {.input = input, .notes = &dropped, .err = err};
    cg_json json = {.reading = &reading, .context = &file, .texts = &map->texts};
    bool ok = cg_json_read(&json, &map_shape);
    ok = cg_input_check(input, err) && ok &&
         (file.sections.count || add_section(map, &file.whole, &reading));
    for (size_t i = 0; i < file.sections.count; i++) {
        ok = ok && add_section(map, &file.sections.items[i], &reading);
        free_section(&file.sections.items[i]);
    }
    sort_segments(map);
    free_section(&file.whole);
    free(file.sections.items);
    cg_notes_free(&dropped);
    return ok;
}

void cg_source_map_free(cg_source_map *map)
{
    for (size_t i = 0; i < map->sources.count; i++)
        cg_buffer_free(&map->sources.items[i].content);
    free(map->sources.items);
    free(map->segments.items);
    cg_pool_free(&map->texts);
}

size_t cg_source_map_after(const cg_source_map *map, cg_text_place generated)
{
    size_t low = 0, high = map->segments.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cg_text_place_compare(map->segments.items[middle].generated, generated) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const cg_map_segment *cg_source_map_find(const cg_source_map *map, cg_text_place generated)
{
    size_t after = cg_source_map_after(map, generated);
    const cg_map_segment *segment = after ? &map->segments.items[after - 1] : NULL;
    return segment && segment->generated.line == generated.line && segment->source != CG_NONE
               ? segment
               : NULL;
}
