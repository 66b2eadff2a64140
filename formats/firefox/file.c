#include "formats/firefox/file.h"

#include "formats/input/json.h"

enum {
    COLUMN = 1,                      /* plus a column: it starts */
    SCHEMA = COLUMN + CG_FX_COLUMNS, /* plus a column: its place in Gecko's rows */
    TEXT = SCHEMA + CG_FX_COLUMNS,   /* plus a text_field */
    CELL = TEXT + 16,
    TABLE_DONE,
    ROW_OPENED,
    ROW_CELL,
    PROCESS_OPENED,
    PROCESS_DONE,
    START_TIME,
    SHARED_OPENED,
    THREAD_OPENED,
    THREAD_DONE,
    LIBRARY_OPENED,
    LIBRARY_START,
    LIBRARY_END,
    LIBRARY_OFFSET
};

typedef enum {
    PRODUCT,
    CPU_UNIT,
    THREAD_NAME,
    PROCESS_NAME,
    PID,
    TID,
    WEIGHT_TYPE,
    LIBRARY_NAME,
    LIBRARY_PATH,
    BREAKPAD_ID,
    CODE_ID
} text_field;

static const cg_json_shape cell = {"a cell", CG_JSON_SCALAR, .done = CELL};
static const cg_json_shape row_cell = {"a cell", CG_JSON_SCALAR, .done = ROW_CELL};
static const cg_json_shape row = {"a row", CG_JSON_ARRAY, .inside = &row_cell,
                                  .opened = ROW_OPENED};

/* clang-format off */
#define CELLS(key, column) {key, CG_JSON_ARRAY, .inside = &cell, .opened = COLUMN + (column)}
#define PLACE(key, column) {key, CG_JSON_NUMBER, .done = SCHEMA + (column)}
#define WORD(key, field) {key, CG_JSON_SCALAR, .done = TEXT + (field)}
#define OBJECT(key, ...) {key, CG_JSON_OBJECT, TABLE_DONE, .inside = (const cg_json_shape[]){__VA_ARGS__, {0}}}
#define ROWS(...) {"data", CG_JSON_ARRAY, .inside = &row}, \
    {"schema", CG_JSON_OBJECT, .inside = (const cg_json_shape[]){__VA_ARGS__, {0}}}
#define OF(table, column) (CG_FX_##table * CG_FX_SAMPLE_COLUMNS + CG_FX_##column)
#define ALLOCATIONS(key, table) OBJECT(key, CELLS("stack", OF(table, STACK)), \
    CELLS("weight", OF(table, WEIGHT)), CELLS("time", OF(table, TIME)))

static const cg_json_shape library_members[] = {
    WORD("name", LIBRARY_NAME), WORD("path", LIBRARY_PATH),
    WORD("breakpadId", BREAKPAD_ID), WORD("codeId", CODE_ID),
    {"start", CG_JSON_NUMBER, .done = LIBRARY_START},
    {"end", CG_JSON_NUMBER, .done = LIBRARY_END},
    {"offset", CG_JSON_NUMBER, .done = LIBRARY_OFFSET},
    {0},
};
static const cg_json_shape library = {"a library", CG_JSON_OBJECT, .inside = library_members,
                                      .opened = LIBRARY_OPENED};

static const cg_json_shape thread_members[] = {
    WORD("name", THREAD_NAME), WORD("processName", PROCESS_NAME), WORD("pid", PID), WORD("tid", TID),
    {"libs", CG_JSON_ARRAY, .inside = &library},
    OBJECT("samples", CELLS("stack", CG_FX_STACK), CELLS("weight", CG_FX_WEIGHT),
           CELLS("time", CG_FX_TIME), CELLS("timeDeltas", CG_FX_TIME_DELTA),
           CELLS("threadCPUDelta", CG_FX_CPU), WORD("weightType", WEIGHT_TYPE),
           ROWS(PLACE("stack", CG_FX_STACK), PLACE("time", CG_FX_TIME), PLACE("threadCPUDelta", CG_FX_CPU))),
    ALLOCATIONS("jsAllocations", JS_ALLOCATIONS),
    ALLOCATIONS("nativeAllocations", NATIVE_ALLOCATIONS),
    OBJECT("stackTable", CELLS("frame", CG_FX_STACK_FRAME), CELLS("prefix", CG_FX_STACK_PREFIX),
           CELLS("prefixOffset", CG_FX_STACK_PREFIX_OFFSET),
           ROWS(PLACE("frame", CG_FX_STACK_FRAME), PLACE("prefix", CG_FX_STACK_PREFIX))),
    OBJECT("frameTable", CELLS("func", CG_FX_FRAME_FUNCTION), CELLS("address", CG_FX_FRAME_ADDRESS),
           CELLS("lib", CG_FX_FRAME_LIBRARY), CELLS("line", CG_FX_FRAME_LINE),
           CELLS("inlineDepth", CG_FX_FRAME_INLINE_DEPTH), CELLS("flags", CG_FX_FRAME_FLAGS),
           ROWS(PLACE("location", CG_FX_FRAME_LOCATION), PLACE("line", CG_FX_FRAME_LINE))),
    OBJECT("funcTable", CELLS("name", CG_FX_FUNCTION_NAME), CELLS("isJS", CG_FX_FUNCTION_IS_SCRIPT),
           CELLS("resource", CG_FX_FUNCTION_RESOURCE), CELLS("fileName", CG_FX_FUNCTION_FILE),
           CELLS("source", CG_FX_FUNCTION_SOURCE), CELLS("lineNumber", CG_FX_FUNCTION_LINE),
           CELLS("columnNumber", CG_FX_FUNCTION_COLUMN), CELLS("flags", CG_FX_FUNCTION_FLAGS)),
    OBJECT("resourceTable", CELLS("name", CG_FX_RESOURCE_NAME), CELLS("lib", CG_FX_RESOURCE_LIBRARY)),
    OBJECT("sources", CELLS("filename", CG_FX_SOURCE_FILE)),
    CELLS("stringArray", CG_FX_STRINGS), CELLS("stringTable", CG_FX_STRINGS),
    {0},
};
static const cg_json_shape thread_shape = {"a thread", CG_JSON_OBJECT, THREAD_DONE, thread_members,
                                           .opened = THREAD_OPENED};

static const cg_json_shape process_shape;
static const cg_json_shape process_members[] = {
    OBJECT("meta", WORD("product", PRODUCT), {"startTime", CG_JSON_NUMBER, .done = START_TIME},
           OBJECT("sampleUnits", WORD("threadCPUDelta", CPU_UNIT))),
    {"libs", CG_JSON_ARRAY, .inside = &library},
    {"shared", CG_JSON_OBJECT, THREAD_DONE, thread_members, .opened = SHARED_OPENED},
    {"threads", CG_JSON_ARRAY, .inside = &thread_shape},
    {"processes", CG_JSON_ARRAY, .inside = &process_shape},
    {0},
};
static const cg_json_shape process_shape = {"a profile", CG_JSON_OBJECT, PROCESS_DONE, process_members,
                                            .opened = PROCESS_OPENED};
/* clang-format on */

typedef struct {
    cg_fx_file *file;
    cg_id process;
    size_t depth;
    cg_fx_thread *thread; /* the open one, or NULL */
    unsigned column;

    /* Gecko's table, whose schema may follow its rows. Cells are in millionths. */
    cg_fx_cells row_cells;
    CG_ARRAY(size_t) row_starts;
    size_t places[CG_FX_COLUMNS]; /* plus one */
} parsing;

static bool is_in_millionths(unsigned column)
{
    unsigned kind = column % CG_FX_SAMPLE_COLUMNS;
    return column < CG_FX_STACK_FRAME && kind != CG_FX_STACK && kind != CG_FX_CPU;
}

/* What is no number, or absurdly large, is null. */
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

static void add_cell(parsing *state, cg_span text)
{
    int64_t value = state->column == CG_FX_STRINGS
                        ? cg_pool_add(&state->file->texts, text)
                        : number_of(text, is_in_millionths(state->column));
    CG_PUSH(state->thread->columns[state->column], value);
}

static void turn_rows_into_columns(parsing *state)
{
    CG_PUSH(state->row_starts, state->row_cells.count);
    const size_t *starts = state->row_starts.items;
    for (unsigned column = 0; column < CG_FX_COLUMNS; column++) {
        for (size_t i = 0; state->places[column] && i + 1 < state->row_starts.count; i++) {
            size_t place = state->places[column] - 1;
            int64_t value = place < starts[i + 1] - starts[i]
                                ? state->row_cells.items[starts[i] + place]
                                : CG_FX_NULL;
            bool is_final = value == CG_FX_NULL || is_in_millionths(column);
            CG_PUSH(state->thread->columns[column], is_final ? value : value / CG_FX_MILLION);
        }
        state->places[column] = 0;
    }
    state->row_cells.count = state->row_starts.count = 0;
}

static cg_fx_library *last_library(const cg_fx_file *file)
{
    return &file->libraries.items[file->libraries.count - 1];
}

static cg_id *text_field_of(const parsing *state, text_field field)
{
    cg_fx_file *file = state->file;
    switch (field) {
    case PRODUCT:
        return &file->product;
    case CPU_UNIT:
        return &file->cpu_unit;
    case THREAD_NAME:
        return &state->thread->name;
    case PROCESS_NAME:
        return &state->thread->process_name;
    case PID:
        return &state->thread->pid;
    case TID:
        return &state->thread->tid;
    case WEIGHT_TYPE:
        return &state->thread->weight_type;
    case LIBRARY_NAME:
        return &last_library(file)->name;
    case LIBRARY_PATH:
        return &last_library(file)->path;
    case BREAKPAD_ID:
        return &last_library(file)->breakpad_id;
    default:
        return &last_library(file)->code_id;
    }
}

static void open_thread(parsing *state, uint64_t offset)
{
    cg_fx_file *file = state->file;
    CG_PUSH(file->threads, (cg_fx_thread){.name = CG_NONE,
                                          .process_name = CG_NONE,
                                          .pid = CG_NONE,
                                          .tid = CG_NONE,
                                          .weight_type = CG_NONE,
                                          .process = state->process,
                                          .first_library = file->libraries.count,
                                          .library_end = file->libraries.count,
                                          .offset = offset});
    state->thread = &file->threads.items[file->threads.count - 1];
}

static void open_library(parsing *state)
{
    cg_fx_file *file = state->file;
    if (state->thread)
        state->thread->library_end = file->libraries.count + 1;
    else
        CG_PUSH(file->processes.items[state->process].libraries, (cg_id)file->libraries.count);
    CG_PUSH(file->libraries, (cg_fx_library){CG_NONE, CG_NONE, CG_NONE, .code_id = CG_NONE});
}

static bool open_process(cg_json *json, parsing *state)
{
    CG_PUSH(state->file->processes, (cg_fx_process){.parent = state->process});
    state->process = (cg_id)state->file->processes.count - 1;
    return ++state->depth <= CG_MAX_NESTING / 2 ||
           cg_json_fail(json, "JSON is nested deeper than the limit of 1,000");
}

static void take_numbered(parsing *state, int event, cg_span text)
{
    int64_t place = number_of(text, false);
    if (event < SCHEMA)
        state->column = (unsigned)(event - COLUMN);
    else if (event < TEXT)
        state->places[event - SCHEMA] = place < 0 ? 0 : (size_t)place + 1;
    else
        *text_field_of(state, (text_field)(event - TEXT)) = cg_pool_add(&state->file->texts, text);
}

static bool visit(cg_json *json, int event, cg_span text)
{
    parsing *state = json->context;
    cg_fx_file *file = state->file;
    switch (event) {
    case CELL:
        add_cell(state, text);
        break;
    case ROW_CELL:
        CG_PUSH(state->row_cells, number_of(text, true));
        break;
    case ROW_OPENED:
        CG_PUSH(state->row_starts, state->row_cells.count);
        break;
    case TABLE_DONE:
        turn_rows_into_columns(state);
        break;
    case PROCESS_OPENED:
        return open_process(json, state);
    case PROCESS_DONE:
        state->process = file->processes.items[state->process].parent;
        state->depth--;
        break;
    case START_TIME:
        file->processes.items[state->process].start_ns = CG_MAX(number_of(text, true), 0);
        break;
    case SHARED_OPENED:
        state->thread = &file->shared;
        break;
    case THREAD_OPENED:
        open_thread(state, cg_json_offset(json));
        break;
    case THREAD_DONE:
        state->thread = NULL;
        break;
    case LIBRARY_OPENED:
        open_library(state);
        break;
    case LIBRARY_START:
        cg_span_to_u64(text, &last_library(file)->start);
        break;
    case LIBRARY_END:
        cg_span_to_u64(text, &last_library(file)->end);
        break;
    case LIBRARY_OFFSET:
        cg_span_to_u64(text, &last_library(file)->offset);
        break;
    default:
        take_numbered(state, event, text);
    }
    return true;
}

bool cg_fx_file_read(cg_fx_file *file, cg_reading *reading)
{
    parsing state = {.file = file, .process = CG_NONE};
    cg_json json = {reading, &state, visit, .is_lenient = true};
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
