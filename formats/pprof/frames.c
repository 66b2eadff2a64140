#include "formats/pprof/frames.h"

#include <inttypes.h>

#include "formats/names/symbol.h"

static uint32_t line_number(uint64_t number)
{
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

bool cg_pprof_frames_open(cg_pprof_frames *frames, cg_pprof_file *file)
{
    frames->file = file;
    frames->chains = CG_NEW(cg_pprof_chain, file->locations.messages.count);
    frames->last_symbols = cg_ids_new(file->functions.messages.count);
    CG_RESERVE(frames->frames, file->locations.messages.count);
    return cg_pprof_find_namesakes(file, frames->is_our_export, &frames->identities) &&
           cg_pprof_filter_open(file, &frames->filter);
}

void cg_pprof_frames_free(cg_pprof_frames *frames)
{
    free(frames->chains);
    free(frames->last_symbols);
    free(frames->frames.items);
    free(frames->symbols.items);
    cg_numbering_free(&frames->symbol_keys);
    free(frames->identities);
    free(frames->first_lines.items);
    cg_pprof_filter_free(frames->filter);
    cg_buffer_free(&frames->scratch);
}

static bool describe_module(cg_pprof_file *file, cg_id mapping, cg_pprof_symbol *symbol)
{
    cg_pprof_record record;
    return mapping == CG_NONE ||
           (cg_pprof_decode(file, file->mappings.messages.items[mapping], &record) &&
            cg_pprof_string(file, &record, CG_PPROF_MAPPING_FILE, &symbol->module));
}

static bool describe_function(cg_pprof_frames *frames, cg_id function, cg_pprof_symbol *symbol)
{
    cg_pprof_file *file = frames->file;
    cg_pprof_record record;
    if (!cg_pprof_decode(file, file->functions.messages.items[function], &record) ||
        !cg_pprof_string(file, &record, CG_PPROF_FUNCTION_NAME, &symbol->name) ||
        !cg_pprof_string(file, &record, CG_PPROF_FUNCTION_FILE, &symbol->file))
        return false;
    if (!symbol->name.length &&
        !cg_pprof_string(file, &record, CG_PPROF_FUNCTION_SYMBOL, &symbol->name))
        return false;
    symbol->line = line_number(record.field[CG_PPROF_FUNCTION_LINE]);
    symbol->variant = frames->is_our_export ? record.field[CG_PPROF_FUNCTION_VARIANT] : 0;
    if (frames->is_our_export &&
        !cg_pprof_string(file, &record, CG_PPROF_FUNCTION_STEM, &symbol->stem))
        return false;
    cg_pprof_identity identity = frames->identities[function];
    symbol->has_namesake = identity.has_namesake;
    if (identity.main_entry != function) {
        symbol->file_of_lines = symbol->file;
        if (!cg_pprof_decode(file, file->functions.messages.items[identity.main_entry], &record) ||
            !cg_pprof_string(file, &record, CG_PPROF_FUNCTION_FILE, &symbol->file))
            return false;
        if (cg_span_equal(symbol->file, symbol->file_of_lines))
            symbol->file_of_lines = (cg_span){0};
    }
    return !frames->filter || !symbol->name.length ||
           cg_pprof_filter_test(frames->filter, symbol->name, &symbol->dropped);
}

static bool add_line(cg_pprof_frames *frames, cg_span message, cg_id mapping)
{
    cg_pprof_file *file = frames->file;
    cg_pprof_line line;
    cg_id function;
    if (!cg_pprof_decode_line(file, message, &line))
        return false;
    if (!line.function)
        return true;
    if (!cg_pprof_find(file, &file->functions, line.function, message.data, &function))
        return false;
    cg_id id = frames->last_symbols[function];
    if (id == CG_NONE || frames->symbol_keys.keys.items[id] != cg_pair(function, mapping))
        id = cg_numbering_add(&frames->symbol_keys, cg_pair(function, mapping));
    frames->last_symbols[function] = id;
    if (id == frames->symbols.count) {
        cg_pprof_symbol symbol = {.master = CG_NONE};
        if (!describe_module(file, mapping, &symbol) ||
            !describe_function(frames, function, &symbol))
            return false;
        CG_PUSH(frames->symbols, symbol);
    }
    CG_PUSH(frames->frames, (cg_pprof_frame){id, line_number(line.number), {.master = CG_NONE}});
    return true;
}

static bool add_address(cg_pprof_frames *frames, cg_id location, cg_id mapping, uint64_t address)
{
    cg_pprof_symbol symbol = {.master = CG_NONE, .address = address};
    if (!describe_module(frames->file, mapping, &symbol))
        return false;
    cg_id id = cg_numbering_add(&frames->symbol_keys, cg_pair(CG_NONE, location));
    CG_PUSH(frames->symbols, symbol);
    CG_PUSH(frames->frames, (cg_pprof_frame){id, 0, {.master = CG_NONE}});
    return true;
}

bool cg_pprof_resolve(cg_pprof_frames *frames, cg_id location)
{
    cg_pprof_file *file = frames->file;
    cg_span message = file->locations.messages.items[location];
    cg_pprof_record record;
    if (!cg_pprof_decode(file, message, &record))
        return false;
    /* Like pprof, ignore a mapping that is not listed. */
    cg_id mapping =
        cg_id_table_get(&file->mappings.places, record.field[CG_PPROF_LOCATION_MAPPING]);
    size_t first = frames->frames.count;
    while (message.length) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(file, &message, &field) ||
            (field.number == CG_PPROF_LOCATION_LINE && !add_line(frames, field.bytes, mapping)))
            return false;
    }
    if (frames->frames.count == first &&
        !add_address(frames, location, mapping, record.field[CG_PPROF_LOCATION_ADDRESS]))
        return false;
    frames->chains[location] =
        (cg_pprof_chain){(uint32_t)first, (uint32_t)(frames->frames.count - first)};
    return true;
}

/* In these languages a dot qualifies a name: `cache.cold` is a function, not a piece of `cache`. */
static bool has_dotted_names(cg_span file)
{
    static const char *const suffixes[] = {".go", ".java", ".kt", ".scala", ".py",
                                           ".js", ".ts",   ".rb", ".cs"};
    for (size_t i = 0; i < CG_COUNT(suffixes); i++) {
        if (cg_span_ends(file, suffixes[i]))
            return true;
    }
    return false;
}

/* Code without a name gets one node for each object, since one for each address would flood the
 * graph. */
static cg_span name_unnamed(cg_pprof_frames *frames, cg_pprof_symbol *symbol, bool raw)
{
    cg_buffer *name = &frames->scratch;
    cg_span object = cg_span_base_name(symbol->module);
    cg_buffer_truncate(name, 0);
    frames->has_unnamed = true;
    symbol->is_piece = !raw;
    if (raw)
        cg_buffer_format(name, "0x%" PRIx64, symbol->address);
    else if (cg_span_starts(object, "["))
        cg_buffer_add(name, object);
    else if (object.length)
        cg_buffer_format(name, "[%.*s]", CG_SHOW(object));
    else
        cg_buffer_add_text(name, "[unknown]");
    return cg_buffer_span(name);
}

void cg_pprof_intern(cg_pprof_frames *frames, cg_pprof_symbol *symbol)
{
    cg_reading *reading = frames->file->reading;
    bool raw = reading->options->raw_names;
    cg_function function = {.name = symbol->name,
                            .file = symbol->file,
                            .module = symbol->module,
                            .stem = symbol->stem,
                            .line = symbol->line};
    /* Scripts so often have several functions of one name that the line is always part of the
     * identity. Otherwise a function that appears alone here would be confused with its namesake in
     * another run. */
    if (symbol->has_namesake || cg_span_ends(symbol->file, ".py") ||
        cg_span_ends(symbol->file, ".js"))
        function.variant = symbol->line;
    if (frames->is_our_export)
        function.variant = symbol->variant;
    if (!symbol->name.length) {
        function.name = name_unnamed(frames, symbol, raw);
    } else if (!raw && !has_dotted_names(symbol->file)) {
        cg_symbol tidy = cg_symbol_tidy(symbol->name, &frames->scratch);
        function.name = tidy.name;
        symbol->is_piece = tidy.is_piece;
        function.library = tidy.is_library;
    }
    symbol->master = cg_reading_master(reading, function);
    if (symbol->master == frames->first_lines.count)
        CG_PUSH(frames->first_lines, 0);
    cg_id *first_line = &frames->first_lines.items[symbol->master];
    *first_line = CG_MAX(*first_line, symbol->line);
}
