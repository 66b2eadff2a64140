#include "formats/firefox/file.h"

#include "formats/input/json.h"

typedef struct {
    cg_fx_file *file;
    cg_id process;
    size_t depth;
    cg_fx_thread *thread; /* the open one, or NULL */
    unsigned column;      /* the one whose cells are being read */

    /* Gecko writes a table as rows, with a schema that says where each column is. The schema may
     * come last, so the rows wait here, with every cell in millionths. */
    cg_fx_cells row_cells;
    CG_ARRAY(size_t) row_starts;
    size_t places[CG_FX_COLUMNS]; /* of each column in a row, from 1; 0 if it is absent */
} parsing;

static bool is_in_millionths(unsigned column)
{
    unsigned kind = column % CG_FX_SAMPLE_COLUMNS;
    return column < CG_FX_STACK_FRAME && kind != CG_FX_STACK && kind != CG_FX_CPU;
}

/* Returns CG_FX_NULL for text that is not a number, and for a number too large to compute with. */
static int64_t number_of(cg_span text, bool in_millionths)
{
    cg_decimal number = {0};
    uint64_t scale = in_millionths ? CG_FX_MILLION : 1;
    if (cg_span_is(text, "true"))
        return 1;
    if ((!cg_span_to_u64(text, &number.whole) && !cg_decimal_parse(text, &number)) ||
        number.whole > (uint64_t)INT64_MAX / 2 / scale)
        return CG_FX_NULL;
    int64_t size = (int64_t)(number.whole * scale + number.billionths * scale / CG_BILLION);
    return number.negative ? -size : size;
}

static void *open_column(cg_json *json, void *target)
{
    parsing *state = json->context;
    const cg_fx_cells *cells = target;
    state->column = (unsigned)(cells - state->thread->columns);
    return target;
}

static bool store_cell(cg_json *json, cg_span text, void *target)
{
    const parsing *state = json->context;
    cg_fx_cells *cells = target;
    int64_t value = state->column == CG_FX_STRINGS
                        ? cg_pool_add(&state->file->texts, text)
                        : number_of(text, is_in_millionths(state->column));
    CG_PUSH(*cells, value);
    return true;
}

static void *open_row(cg_json *json, void *target)
{
    parsing *state = json->context;
    CG_PUSH(state->row_starts, state->row_cells.count);
    return target;
}

static bool store_row_cell(cg_json *json, cg_span text, void *target)
{
    (void)target;
    parsing *state = json->context;
    CG_PUSH(state->row_cells, number_of(text, true));
    return true;
}

static void *open_schema(cg_json *json, void *target)
{
    (void)target;
    return json->context;
}

static bool store_place(cg_json *json, cg_span text, void *target)
{
    (void)json;
    int64_t place = number_of(text, false);
    *(size_t *)target = place < 0 ? 0 : (size_t)place + 1;
    return true;
}

static bool turn_rows_into_columns(cg_json *json, void *record)
{
    parsing *state = json->context;
    cg_fx_thread *thread = record;
    CG_PUSH(state->row_starts, state->row_cells.count);
    const size_t *starts = state->row_starts.items;
    for (unsigned column = 0; column < CG_FX_COLUMNS; column++) {
        for (size_t i = 0; state->places[column] && i + 1 < state->row_starts.count; i++) {
            size_t place = state->places[column] - 1;
            int64_t value = place < starts[i + 1] - starts[i]
                                ? state->row_cells.items[starts[i] + place]
                                : CG_FX_NULL;
            bool is_final = value == CG_FX_NULL || is_in_millionths(column);
            CG_PUSH(thread->columns[column], is_final ? value : value / CG_FX_MILLION);
        }
        state->places[column] = 0;
    }
    state->row_cells.count = state->row_starts.count = 0;
    return true;
}

static void *open_thread(cg_json *json, void *target)
{
    parsing *state = target;
    cg_fx_file *file = state->file;
    CG_PUSH(file->threads, (cg_fx_thread){.name = CG_NONE,
                                          .process_name = CG_NONE,
                                          .pid = CG_NONE,
                                          .tid = CG_NONE,
                                          .weight_type = CG_NONE,
                                          .process = state->process,
                                          .first_library = file->libraries.count,
                                          .library_end = file->libraries.count,
                                          .offset = cg_json_offset(json)});
    state->thread = &file->threads.items[file->threads.count - 1];
    return state->thread;
}

static void *open_shared_tables(cg_json *json, void *target)
{
    (void)json;
    parsing *state = target;
    state->thread = &state->file->shared;
    return state->thread;
}

static bool close_thread(cg_json *json, void *record)
{
    (void)record;
    parsing *state = json->context;
    state->thread = NULL;
    return true;
}

static void *open_library(cg_json *json, void *target)
{
    (void)target;
    parsing *state = json->context;
    cg_fx_file *file = state->file;
    if (state->thread)
        state->thread->library_end = file->libraries.count + 1;
    else
        CG_PUSH(file->processes.items[state->process].libraries, (cg_id)file->libraries.count);
    CG_PUSH(file->libraries, (cg_fx_library){CG_NONE, CG_NONE, CG_NONE, .code_id = CG_NONE});
    return &file->libraries.items[file->libraries.count - 1];
}

/* An address that is not a plain whole number is left at 0. */
static bool store_address(cg_json *json, cg_span text, void *target)
{
    (void)json;
    cg_span_to_u64(text, target);
    return true;
}

static void *open_process(cg_json *json, void *target)
{
    parsing *state = target;
    if (++state->depth > CG_MAX_NESTING / 2) {
        (void)cg_json_fail(json, "JSON is nested deeper than the limit of 1,000");
        return NULL;
    }
    CG_PUSH(state->file->processes, (cg_fx_process){.parent = state->process});
    state->process = (cg_id)state->file->processes.count - 1;
    return state;
}

static bool close_process(cg_json *json, void *record)
{
    (void)json;
    parsing *state = record;
    state->process = state->file->processes.items[state->process].parent;
    state->depth--;
    return true;
}

static void *open_meta(cg_json *json, void *target)
{
    (void)json;
    const parsing *state = target;
    return state->file;
}

static bool store_start_time(cg_json *json, cg_span text, void *target)
{
    const parsing *state = json->context;
    cg_fx_file *file = target;
    int64_t start_ns = CG_MAX(number_of(text, true), 0);
    file->processes.items[state->process].start_ns = start_ns;
    cg_profile_offer_date(json->reading->profile, (uint64_t)start_ns);
    return true;
}

static const cg_json_shape cell = {"a cell", CG_JSON_SCALAR, .store = store_cell};
static const cg_json_shape row_cell = {"a cell", CG_JSON_SCALAR, .store = store_row_cell};
static const cg_json_shape row = {"a row", CG_JSON_ARRAY, .inside = &row_cell, .open = open_row};

/* clang-format off */
#define MEMBERS(...) (const cg_json_shape[]){__VA_ARGS__, {0}}
/* Any scalar, as text: versions differ on whether an id is a number or a string. */
#define TEXT(key, record, field) CG_JSON_FIELD(key, CG_JSON_SCALAR, record, field, cg_json_store_text)
#define TABLE(key, ...) {key, CG_JSON_OBJECT, .inside = MEMBERS(__VA_ARGS__), .close = turn_rows_into_columns}
/* The processed layout has an array for each column of a table. */
#define COLUMN(key, column) \
    {key, CG_JSON_ARRAY, .inside = &cell, .offset = offsetof(cg_fx_thread, columns[column]), .open = open_column}
/* Gecko's layout has rows, and a schema that gives the place of each column. */
#define ROWS(...) {"data", CG_JSON_ARRAY, .inside = &row}, \
    {"schema", CG_JSON_OBJECT, .inside = MEMBERS(__VA_ARGS__), .open = open_schema}
#define PLACE(key, column) CG_JSON_FIELD(key, CG_JSON_NUMBER, parsing, places[column], store_place)
#define ALLOCATIONS(key, table) TABLE(key, \
    COLUMN("stack", (table) * CG_FX_SAMPLE_COLUMNS + CG_FX_STACK), \
    COLUMN("weight", (table) * CG_FX_SAMPLE_COLUMNS + CG_FX_WEIGHT), \
    COLUMN("time", (table) * CG_FX_SAMPLE_COLUMNS + CG_FX_TIME))

static const cg_json_shape library_members[] = {
    TEXT("name", cg_fx_library, name),
    TEXT("path", cg_fx_library, path),
    TEXT("breakpadId", cg_fx_library, breakpad_id),
    TEXT("codeId", cg_fx_library, code_id),
    CG_JSON_FIELD("start", CG_JSON_NUMBER, cg_fx_library, start, store_address),
    CG_JSON_FIELD("end", CG_JSON_NUMBER, cg_fx_library, end, store_address),
    CG_JSON_FIELD("offset", CG_JSON_NUMBER, cg_fx_library, offset, store_address),
    {0},
};
static const cg_json_shape library = {"a library", CG_JSON_OBJECT, .inside = library_members,
                                      .open = open_library};

static const cg_json_shape thread_members[] = {
    TEXT("name", cg_fx_thread, name),
    TEXT("processName", cg_fx_thread, process_name),
    TEXT("pid", cg_fx_thread, pid),
    TEXT("tid", cg_fx_thread, tid),
    {"libs", CG_JSON_ARRAY, .inside = &library},
    TABLE("samples", COLUMN("stack", CG_FX_STACK), COLUMN("weight", CG_FX_WEIGHT),
          COLUMN("time", CG_FX_TIME), COLUMN("timeDeltas", CG_FX_TIME_DELTA),
          COLUMN("threadCPUDelta", CG_FX_CPU), TEXT("weightType", cg_fx_thread, weight_type),
          ROWS(PLACE("stack", CG_FX_STACK), PLACE("time", CG_FX_TIME), PLACE("threadCPUDelta", CG_FX_CPU))),
    ALLOCATIONS("jsAllocations", CG_FX_JS_ALLOCATIONS),
    ALLOCATIONS("nativeAllocations", CG_FX_NATIVE_ALLOCATIONS),
    TABLE("stackTable", COLUMN("frame", CG_FX_STACK_FRAME), COLUMN("prefix", CG_FX_STACK_PREFIX),
          COLUMN("prefixOffset", CG_FX_STACK_PREFIX_OFFSET),
          ROWS(PLACE("frame", CG_FX_STACK_FRAME), PLACE("prefix", CG_FX_STACK_PREFIX))),
    TABLE("frameTable", COLUMN("func", CG_FX_FRAME_FUNCTION), COLUMN("address", CG_FX_FRAME_ADDRESS),
          COLUMN("lib", CG_FX_FRAME_LIBRARY), COLUMN("line", CG_FX_FRAME_LINE),
          COLUMN("inlineDepth", CG_FX_FRAME_INLINE_DEPTH), COLUMN("flags", CG_FX_FRAME_FLAGS),
          ROWS(PLACE("location", CG_FX_FRAME_LOCATION), PLACE("line", CG_FX_FRAME_LINE))),
    TABLE("funcTable", COLUMN("name", CG_FX_FUNCTION_NAME), COLUMN("isJS", CG_FX_FUNCTION_IS_SCRIPT),
          COLUMN("resource", CG_FX_FUNCTION_RESOURCE), COLUMN("fileName", CG_FX_FUNCTION_FILE),
          COLUMN("source", CG_FX_FUNCTION_SOURCE), COLUMN("lineNumber", CG_FX_FUNCTION_LINE),
          COLUMN("columnNumber", CG_FX_FUNCTION_COLUMN), COLUMN("flags", CG_FX_FUNCTION_FLAGS)),
    TABLE("resourceTable", COLUMN("name", CG_FX_RESOURCE_NAME), COLUMN("lib", CG_FX_RESOURCE_LIBRARY)),
    TABLE("sources", COLUMN("filename", CG_FX_SOURCE_FILE)),
    COLUMN("stringArray", CG_FX_STRINGS),
    COLUMN("stringTable", CG_FX_STRINGS),
    {0},
};
static const cg_json_shape thread_shape = {"a thread", CG_JSON_OBJECT, .inside = thread_members,
                                           .open = open_thread, .close = close_thread};

static const cg_json_shape meta_members[] = {
    TEXT("product", cg_fx_file, product),
    CG_JSON_LINE("version", cg_fx_file, raw_version),
    {"startTime", CG_JSON_NUMBER, .store = store_start_time},
    {"sampleUnits", CG_JSON_OBJECT, .inside = MEMBERS(TEXT("threadCPUDelta", cg_fx_file, cpu_unit))},
    {0},
};
static const cg_json_shape process_shape;
static const cg_json_shape process_members[] = {
    {"meta", CG_JSON_OBJECT, .inside = meta_members, .open = open_meta},
    {"libs", CG_JSON_ARRAY, .inside = &library},
    {"shared", CG_JSON_OBJECT, .inside = thread_members, .open = open_shared_tables, .close = close_thread},
    {"threads", CG_JSON_ARRAY, .inside = &thread_shape},
    {"processes", CG_JSON_ARRAY, .inside = &process_shape},
    {0},
};
static const cg_json_shape process_shape = {"a profile", CG_JSON_OBJECT, .inside = process_members,
                                            .open = open_process, .close = close_process};
/* clang-format on */

bool cg_fx_file_read(cg_fx_file *file, cg_reading *reading)
{
    parsing state = {.file = file, .process = CG_NONE};
    cg_json json = {
        .reading = reading, .context = &state, .texts = &file->texts, .is_lenient = true};
    file->product = file->cpu_unit = CG_NONE;
    bool ok = cg_json_read(&json, &process_shape);
    free(state.row_cells.items);
    free(state.row_starts.items);
    return ok;
}

static void free_columns(cg_fx_thread *thread)
{
    for (size_t i = 0; i < CG_FX_COLUMNS; i++)
        free(thread->columns[i].items);
}

void cg_fx_file_free(cg_fx_file *file)
{
    for (size_t i = 0; i < file->threads.count; i++)
        free_columns(&file->threads.items[i]);
    for (size_t i = 0; i < file->processes.count; i++)
        free(file->processes.items[i].libraries.items);
    free_columns(&file->shared);
    cg_pool_free(&file->texts);
    free(file->threads.items);
    free(file->processes.items);
    free(file->libraries.items);
}
