#include "formats/firefox/frames.h"

#include "formats/input/hex.h"
#include "formats/names/v8.h"

/* From version 71 these flags replace nulls, and absent values are 0. */
enum { FRAME_IS_INLINED = 1, FRAME_HAS_ADDRESS = 2, FRAME_HAS_LINE = 16 };
enum { IS_SCRIPT = 1, HAS_RESOURCE = 4, HAS_SOURCE = 8, HAS_LINE = 16, HAS_COLUMN = 32 };

typedef struct {
    const cg_fx_file *file;
    const cg_fx_thread *thread;
    int64_t index, flags;
} table_row;

static table_row row_of(const cg_fx_frames *frames, const cg_fx_thread *thread, unsigned flags,
                        int64_t index)
{
    return (table_row){frames->file, thread, index, cg_fx_cell(frames->file, thread, flags, index)};
}

static int64_t cell(table_row row, unsigned column, int needed_flag)
{
    bool is_absent = row.flags != CG_FX_NULL && needed_flag && !(row.flags & needed_flag);
    return is_absent ? CG_FX_NULL : cg_fx_cell(row.file, row.thread, column, row.index);
}

static uint32_t position(int64_t number)
{
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

void cg_fx_frames_free(cg_fx_frames *frames)
{
    cg_frame_namer_free(&frames->namer);
    free(frames->frames.items);
    free(frames->places.items);
}

static bool parse_address(cg_span name, uint64_t *address)
{
    return cg_span_starts(name, "0x") && cg_take_hex(&name, address) && !name.length;
}

static void add_nameless(cg_fx_frames *frames, cg_function function)
{
    cg_reading *reading = frames->namer.reading;
    if (!reading->options->raw_names)
        function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
    cg_frame frame = cg_frame_of_symbol(&frames->namer, function);
    const cg_master *master = &reading->profile->masters.items[frame.master];
    if (master->module && !master->library &&
        (!frames->nameless_library || strcmp(master->module, frames->nameless_library) < 0))
        frames->nameless_library = master->module;
    CG_PUSH(frames->frames, frame);
}

/* `function` has the address as its name. The library may be NULL. */
static void add_address(cg_fx_frames *frames, cg_function function, const cg_fx_library *library,
                        uint64_t address)
{
    frames->places.count = 0;
    if (library) {
        function.module = cg_pool_span(&frames->file->texts, library->name);
        cg_fx_symbols_find(frames->symbols, frames->file, library, address, &frames->places);
    }
    for (size_t i = 0; i < frames->places.count; i++) {
        const cg_fx_place *place = &frames->places.items[i];
        function.name = place->name;
        function.file = place->file;
        cg_frame frame = cg_frame_of_symbol(&frames->namer, function);
        bool is_elsewhere = !cg_span_equal(place->line_file, place->file);
        frame.line = cg_reading_line(frames->namer.reading,
                                     is_elsewhere && place->line ? place->line_file : (cg_span){0},
                                     place->line);
        frame.kind = i ? CG_EDGE_INLINE : CG_EDGE_CALL;
        CG_PUSH(frames->frames, frame);
    }
    if (!frames->places.count)
        add_nameless(frames, function);
}

static bool is_browsers_own(cg_span file)
{
    return cg_span_starts(file, "resource:") || cg_span_starts(file, "chrome:") ||
           cg_span_starts(file, "moz-src:") || cg_span_is(file, "self-hosted") ||
           cg_span_is(file, "<cfunc>") || cg_span_starts(file, "<internal:") ||
           cg_span_starts(file, "rubylib:") || cg_span_starts(file, "gem:");
}

static cg_frame frame_of_script(cg_fx_frames *frames, cg_function function, uint32_t column)
{
    cg_reading *reading = frames->namer.reading;
    function.variant = cg_pair(function.line, column);
    function.library = is_browsers_own(function.file);
    if (!reading->options->raw_names)
        function.file = cg_path_of_url(function.file, &frames->namer.symbol);
    if (!function.name.length)
        cg_frame_name_anonymous(reading, &function, column, &frames->namer.name);
    return (cg_frame){.master = cg_reading_master(reading, function)};
}

static const cg_fx_library *library_at(const cg_fx_file *file, const cg_fx_thread *thread,
                                       int64_t index)
{
    const cg_id_list *of_process = &file->processes.items[thread->process].libraries;
    if ((uint64_t)index < thread->library_end - thread->first_library)
        return &file->libraries.items[thread->first_library + (size_t)index];
    return (uint64_t)index < of_process->count ? &file->libraries.items[of_process->items[index]]
                                               : NULL;
}

static void add_processed(cg_fx_frames *frames, table_row row)
{
    const cg_fx_file *file = row.file;
    const cg_fx_thread *thread = row.thread;
    table_row about =
        row_of(frames, thread, CG_FX_FUNCTION_FLAGS, cell(row, CG_FX_FRAME_FUNCTION, 0));
    int64_t resource = cell(about, CG_FX_FUNCTION_RESOURCE, HAS_RESOURCE);
    int64_t source =
        cg_fx_cell(file, thread, CG_FX_SOURCE_FILE, cell(about, CG_FX_FUNCTION_SOURCE, HAS_SOURCE));
    cg_function function = {
        .name = cg_fx_string(file, thread, cell(about, CG_FX_FUNCTION_NAME, 0)),
        .file =
            cg_fx_string(file, thread, source >= 0 ? source : cell(about, CG_FX_FUNCTION_FILE, 0)),
        .line = position(cell(about, CG_FX_FUNCTION_LINE, HAS_LINE))};
    bool is_script = cell(about, CG_FX_FUNCTION_IS_SCRIPT, 0) == 1 ||
                     (about.flags > 0 && about.flags & IS_SCRIPT);
    if (!is_script)
        function.module =
            cg_fx_string(file, thread, cg_fx_cell(file, thread, CG_FX_RESOURCE_NAME, resource));
    uint64_t address;
    if (!is_script && parse_address(function.name, &address)) {
        int64_t library = cell(row, CG_FX_FRAME_LIBRARY, FRAME_HAS_ADDRESS);
        if (library == CG_FX_NULL)
            library = cg_fx_cell(file, thread, CG_FX_RESOURCE_LIBRARY, resource);
        add_address(frames, function, library_at(file, thread, library), address);
        return;
    }
    cg_frame frame = is_script
                         ? frame_of_script(frames, function,
                                           position(cell(about, CG_FX_FUNCTION_COLUMN, HAS_COLUMN)))
                         : cg_frame_of_symbol(&frames->namer, function);
    frame.line = cg_reading_line(frames->namer.reading, (cg_span){0},
                                 position(cell(row, CG_FX_FRAME_LINE, FRAME_HAS_LINE)));
    if (cell(row, CG_FX_FRAME_INLINE_DEPTH, 0) > 0 ||
        (row.flags > 0 && row.flags & FRAME_IS_INLINED))
        frame.kind = CG_EDGE_INLINE;
    CG_PUSH(frames->frames, frame);
}

static void add_absolute_address(cg_fx_frames *frames, const cg_fx_thread *thread, cg_span name,
                                 uint64_t address)
{
    const cg_fx_library *library;
    for (int64_t i = 0; (library = library_at(frames->file, thread, i)); i++) {
        if (address >= library->start && address < library->end) {
            address += library->offset - library->start;
            break;
        }
    }
    add_address(frames, (cg_function){.name = name}, library, address);
}

static bool is_script_position(cg_span text)
{
    uint32_t line, column;
    return cg_frame_take_number(&text, ":", &column) && cg_frame_take_number(&text, ":", &line) &&
           text.length && !cg_span_has(text, ' ');
}

/* A location is "name (url:line:column)[source]", "url:line:column[source]" for a script's top
 * level, "name (in library)", an address, or a label. */
static void add_gecko(cg_fx_frames *frames, table_row row)
{
    cg_span location = cg_fx_string(row.file, row.thread, cell(row, CG_FX_FRAME_LOCATION, 0));
    uint64_t address;
    if (cg_span_is(location, "(root)"))
        return;
    if (parse_address(location, &address)) {
        add_absolute_address(frames, row.thread, location, address);
        return;
    }
    cg_span text = location, name, place;
    uint32_t number, line = 0, column = 0;
    if (!cg_span_take_suffix(&text, "]") || !cg_frame_take_number(&text, "[", &number))
        text = location;
    bool has_place = cg_frame_cut_parentheses(text, &name, &place);
    if (!has_place && is_script_position(text)) {
        has_place = true;
        name = (cg_span){0};
        place = text;
    }
    cg_frame frame;
    if (has_place && cg_span_take(&place, "in ")) {
        frame = cg_frame_of_symbol(&frames->namer, (cg_function){.name = name, .module = place});
    } else if (has_place && cg_frame_take_number(&place, ":", &column)) {
        if (!cg_frame_take_number(&place, ":", &line)) {
            line = column;
            column = 0;
        }
        frame = frame_of_script(frames, (cg_function){.name = name, .file = place, .line = line},
                                column);
    } else {
        frame = cg_frame_of_symbol(&frames->namer, (cg_function){.name = location});
    }
    if (line)
        frame.line = cg_reading_line(frames->namer.reading, (cg_span){0},
                                     position(cell(row, CG_FX_FRAME_LINE, 0)));
    CG_PUSH(frames->frames, frame);
}

void cg_fx_frames_add(cg_fx_frames *frames, const cg_fx_thread *thread, int64_t row)
{
    table_row frame = row_of(frames, thread, CG_FX_FRAME_FLAGS, row);
    if (thread->columns[CG_FX_FRAME_LOCATION].count)
        add_gecko(frames, frame);
    else
        add_processed(frames, frame);
}
