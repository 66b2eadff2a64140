#include "formats/firefox/symbols.h"

#include <sys/stat.h>

#include "formats/input/json.h"

/* Texts are indexes into `strings`, and UINT64_MAX for none. */
typedef struct {
    uint64_t function, file, line;
} listed_frame;

typedef struct {
    uint64_t name;
    size_t first_frame, frame_count; /* innermost first */
} listed_symbol;

typedef struct {
    CG_ARRAY(listed_symbol) symbols;
    cg_numbering addresses;
    CG_ARRAY(uint64_t) symbol_of_address;
} listed_library;

struct cg_fx_symbols {
    cg_reading *reading;
    cg_pool texts, ids;
    cg_id_list strings, library_of_id;
    CG_ARRAY(listed_library) libraries;
    CG_ARRAY(listed_frame) frames;
    size_t pair_items;
    uint64_t pair_address;
    cg_native_frames found;
};

/* Writes a library's id in a form that can be compared. The symbols file spells it in lower case
 * with dashes, while a breakpadId is in upper case, without dashes, and ends in an age. */
static void add_plain_id(cg_buffer *out, cg_span id)
{
    enum { DIGITS = 32 };
    for (size_t i = 0; i < id.length && out->length < DIGITS; i++) {
        if (id.data[i] != '-')
            cg_buffer_add_char(out, (char)(id.data[i] | 0x20));
    }
}

static bool store_debug_id(cg_json *json, cg_span text, void *target)
{
    (void)target;
    cg_fx_symbols *symbols = json->context;
    cg_buffer id = {0};
    add_plain_id(&id, text);
    if (cg_pool_add(&symbols->ids, cg_buffer_span(&id)) == symbols->library_of_id.count)
        CG_PUSH(symbols->library_of_id, (cg_id)symbols->libraries.count - 1);
    cg_buffer_free(&id);
    return true;
}

static void *open_pair(cg_json *json, void *target)
{
    cg_fx_symbols *symbols = json->context;
    symbols->pair_items = 0;
    return target;
}

/* A pair is an address, and then the index of its symbol. */
static bool store_pair_item(cg_json *json, cg_span text, void *target)
{
    cg_fx_symbols *symbols = json->context;
    listed_library *library = target;
    uint64_t number;
    if (!cg_json_count(json, text, &number))
        return false;
    if (!symbols->pair_items++)
        symbols->pair_address = number;
    else if (cg_numbering_add(&library->addresses, symbols->pair_address) ==
             library->symbol_of_address.count)
        CG_PUSH(library->symbol_of_address, number);
    return true;
}

static void *open_frame(cg_json *json, void *target)
{
    cg_fx_symbols *symbols = json->context;
    listed_symbol *symbol = target;
    symbol->frame_count++;
    CG_PUSH(symbols->frames, (listed_frame){.function = UINT64_MAX, .file = UINT64_MAX});
    return &symbols->frames.items[symbols->frames.count - 1];
}

static void *open_symbol(cg_json *json, void *target)
{
    const cg_fx_symbols *symbols = json->context;
    listed_library *library = target;
    CG_PUSH(library->symbols,
            (listed_symbol){.name = UINT64_MAX, .first_frame = symbols->frames.count});
    return &library->symbols.items[library->symbols.count - 1];
}

static void *open_library(cg_json *json, void *target)
{
    (void)json;
    cg_fx_symbols *symbols = target;
    CG_PUSH(symbols->libraries, (listed_library){0});
    return &symbols->libraries.items[symbols->libraries.count - 1];
}

static bool store_string(cg_json *json, cg_span text, void *target)
{
    (void)json;
    cg_fx_symbols *symbols = target;
    CG_PUSH(symbols->strings, cg_pool_add(&symbols->texts, text));
    return true;
}

static const cg_json_shape frame_members[] = {
    CG_JSON_COUNT("function", listed_frame, function),
    CG_JSON_COUNT("file", listed_frame, file),
    CG_JSON_COUNT("line", listed_frame, line),
    {0},
};
static const cg_json_shape frame_shape = {"a frame", CG_JSON_OBJECT, .inside = frame_members,
                                          .open = open_frame};
static const cg_json_shape symbol_members[] = {
    CG_JSON_COUNT("symbol", listed_symbol, name),
    {"frames", CG_JSON_ARRAY, .inside = &frame_shape},
    {0},
};
static const cg_json_shape symbol_shape = {"a symbol", CG_JSON_OBJECT, .inside = symbol_members,
                                           .open = open_symbol};
static const cg_json_shape pair_item = {"an address or index", CG_JSON_NUMBER,
                                        .store = store_pair_item};
static const cg_json_shape pair_shape = {"an address and its symbol", CG_JSON_ARRAY,
                                         .inside = &pair_item, .open = open_pair};
static const cg_json_shape library_members[] = {
    {"debug_id", CG_JSON_STRING, .store = store_debug_id},
    {"symbol_table", CG_JSON_ARRAY, .inside = &symbol_shape},
    {"known_addresses", CG_JSON_ARRAY, .inside = &pair_shape},
    {0},
};
static const cg_json_shape library_shape = {"a library", CG_JSON_OBJECT, .inside = library_members,
                                            .open = open_library};
static const cg_json_shape string_shape = {"a string", CG_JSON_STRING, .store = store_string};
static const cg_json_shape document_members[] = {
    {"string_table", CG_JSON_ARRAY, .inside = &string_shape},
    {"data", CG_JSON_ARRAY, .inside = &library_shape},
    {0},
};
static const cg_json_shape document = {"samply's symbols", CG_JSON_OBJECT,
                                       .inside = document_members};

static bool read_side_file(cg_fx_symbols *symbols, const char *path)
{
    cg_reading side = *symbols->reading;
    side.input = cg_input_open(path, side.options->host, side.err);
    if (!side.input)
        return false;
    bool ok = cg_json_read(&(cg_json){.reading = &side, .context = symbols}, &document);
    ok = cg_input_check(side.input, side.err) && ok;
    cg_input_close(side.input);
    return ok;
}

/* samply replaces the last extension: p.json.gz has p.json.syms.json, and p.json has p.syms.json.
 * Both names are tried for either file, because the user may have compressed or decompressed it. */
static void find_side_file(const char *input, cg_buffer *path)
{
    cg_span stem = cg_span_of(input), extension;
    for (int cuts = 0; cuts < 3; cuts++) {
        struct stat status;
        cg_buffer_format(path, "%.*s.syms.json", (int)stem.length, stem.data);
        if (stat(path->data, &status) == 0 && S_ISREG(status.st_mode))
            return;
        cg_buffer_truncate(path, 0);
        if (!cg_span_has(cg_span_base_name(stem), '.'))
            return;
        cg_span_cut_last(stem, ".", &stem, &extension);
    }
}

cg_fx_symbols *cg_fx_symbols_open(cg_reading *reading)
{
    cg_fx_symbols *symbols = CG_NEW(cg_fx_symbols, 1);
    symbols->reading = reading;
    cg_buffer path = {0};
    find_side_file(reading->input->name, &path);
    bool ok = !path.length || read_side_file(symbols, path.data);
    cg_buffer_free(&path);
    if (ok)
        return symbols;
    cg_fx_symbols_free(symbols);
    return NULL;
}

void cg_fx_symbols_free(cg_fx_symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->libraries.count; i++) {
        free(symbols->libraries.items[i].symbols.items);
        free(symbols->libraries.items[i].symbol_of_address.items);
        cg_numbering_free(&symbols->libraries.items[i].addresses);
    }
    cg_pool_free(&symbols->texts);
    cg_pool_free(&symbols->ids);
    void *arrays[] = {symbols->strings.items,   symbols->library_of_id.items,
                      symbols->libraries.items, symbols->frames.items,
                      symbols->found.items,     symbols};
    cg_free_all(arrays, CG_COUNT(arrays));
}

static cg_span string_at(const cg_fx_symbols *symbols, uint64_t index)
{
    return cg_pool_span(&symbols->texts,
                        index < symbols->strings.count ? symbols->strings.items[index] : CG_NONE);
}

static const listed_symbol *find_listed(cg_fx_symbols *symbols, cg_span breakpad_id,
                                        uint64_t address)
{
    cg_buffer plain = {0};
    add_plain_id(&plain, breakpad_id);
    cg_id id = cg_pool_find(&symbols->ids, cg_buffer_span(&plain));
    cg_buffer_free(&plain);
    if (id >= symbols->library_of_id.count)
        return NULL;
    listed_library *library = &symbols->libraries.items[symbols->library_of_id.items[id]];
    cg_id known = cg_numbering_find(&library->addresses, address);
    uint64_t row = known < library->symbol_of_address.count
                       ? library->symbol_of_address.items[known]
                       : UINT64_MAX;
    return row < library->symbols.count ? &library->symbols.items[row] : NULL;
}

/* A frame's `file` is the one that holds its line. The function may be defined in another. */
static void add_listed(const cg_fx_symbols *symbols, const listed_symbol *symbol,
                       cg_fx_places *places)
{
    for (size_t i = symbol->frame_count; i-- > 0;) {
        const listed_frame *frame = &symbols->frames.items[symbol->first_frame + i];
        cg_span name = string_at(symbols, frame->function), file = string_at(symbols, frame->file);
        CG_PUSH(*places,
                (cg_fx_place){name.length ? name : string_at(symbols, symbol->name), file,
                              frame->line <= UINT32_MAX ? (uint32_t)frame->line : 0, file});
    }
    if (!places->count)
        CG_PUSH(*places, (cg_fx_place){.name = string_at(symbols, symbol->name)});
}

static void add_from_object(cg_fx_symbols *symbols, cg_object_name name, uint64_t offset,
                            cg_fx_places *places)
{
    cg_object *object = cg_objects_open(symbols->reading->objects, name);
    cg_object_frames(object, cg_object_base(object) + offset, &symbols->found);
    for (size_t i = 0; i < symbols->found.count; i++) {
        const cg_native_frame *frame = &symbols->found.items[i];
        if (frame->function)
            CG_PUSH(*places,
                    (cg_fx_place){cg_span_of(frame->function), cg_span_of(frame->function_file),
                                  frame->line, cg_span_of(frame->file)});
    }
}

void cg_fx_symbols_find(cg_fx_symbols *symbols, const cg_fx_file *file,
                        const cg_fx_library *library, uint64_t address, cg_fx_places *places)
{
    const cg_read_options *options = symbols->reading->options;
    const listed_symbol *listed =
        find_listed(symbols, cg_pool_span(&file->texts, library->breakpad_id), address);
    cg_object_name name = {cg_pool_span(&file->texts, library->path),
                           .build_id = cg_pool_span(&file->texts, library->code_id)};
    places->count = 0;
    /* Without a build id, nothing shows that the file there is still the one that ran. */
    if (listed)
        add_listed(symbols, listed, places);
    else if (!options->raw_names && symbols->reading->objects && name.build_id.length)
        add_from_object(symbols, name, address, places);
}
