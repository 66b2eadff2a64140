/* formats/firefox/file.h: the tables of a Firefox Profiler file, in its processed layout or in
 * Gecko's raw one. Versions move tables and columns about, so the reader looks at which of them
 * exist, not at the version number. */
#ifndef CG_FIREFOX_FILE_H
#define CG_FIREFOX_FILE_H

#include "formats/reader.h"

/* The columns of a table of samples. Weights are in millionths, and times in nanoseconds. */
enum { CG_FX_STACK, CG_FX_WEIGHT, CG_FX_TIME, CG_FX_TIME_DELTA, CG_FX_CPU, CG_FX_SAMPLE_COLUMNS };
enum { CG_FX_SAMPLES, CG_FX_JS_ALLOCATIONS, CG_FX_NATIVE_ALLOCATIONS, CG_FX_SAMPLE_TABLES };
#define CG_FX_MILLION 1000000

/* The other columns, numbered after those of the tables of samples. */
typedef enum {
    CG_FX_STACK_FRAME = CG_FX_SAMPLE_TABLES * CG_FX_SAMPLE_COLUMNS,
    CG_FX_STACK_PREFIX,
    CG_FX_STACK_PREFIX_OFFSET,
    CG_FX_FRAME_FUNCTION,
    CG_FX_FRAME_LOCATION, /* Gecko's, in place of a function */
    CG_FX_FRAME_ADDRESS,
    CG_FX_FRAME_LIBRARY,
    CG_FX_FRAME_LINE,
    CG_FX_FRAME_INLINE_DEPTH,
    CG_FX_FRAME_FLAGS,
    CG_FX_FUNCTION_NAME,
    CG_FX_FUNCTION_IS_SCRIPT,
    CG_FX_FUNCTION_RESOURCE,
    CG_FX_FUNCTION_FILE,
    CG_FX_FUNCTION_SOURCE,
    CG_FX_FUNCTION_LINE,
    CG_FX_FUNCTION_COLUMN,
    CG_FX_FUNCTION_FLAGS,
    CG_FX_RESOURCE_NAME,
    CG_FX_RESOURCE_LIBRARY,
    CG_FX_SOURCE_FILE,
    CG_FX_STRINGS, /* ids in `texts` */
    CG_FX_COLUMNS
} cg_fx_column;

#define CG_FX_NULL INT64_MIN

typedef CG_ARRAY(int64_t) cg_fx_cells;

/* Texts are ids in the file's `texts`, or CG_NONE. */
typedef struct {
    cg_id name, path, breakpad_id, code_id;
    uint64_t start, end, offset; /* where Gecko has it in memory */
} cg_fx_library;

typedef struct {
    cg_fx_cells columns[CG_FX_COLUMNS];
    cg_id name, process_name, pid, tid, weight_type;
    cg_id process;
    size_t first_library, library_end; /* before version 41, each thread lists its libraries */
    uint64_t offset;
} cg_fx_thread;

typedef struct {
    cg_id parent;
    int64_t start_ns;
    cg_id_list libraries;
} cg_fx_process;

typedef struct {
    cg_pool texts;
    CG_ARRAY(cg_fx_process) processes; /* Gecko nests them; the first is the file itself */
    CG_ARRAY(cg_fx_library) libraries;
    CG_ARRAY(cg_fx_thread) threads;
    cg_fx_thread shared; /* the tables that newer versions keep once for all threads */
    cg_id product, cpu_unit;
    uint32_t raw_version; /* of Gecko's layout, which a processed file may have been made from */
} cg_fx_file;

/* Start from all zeros, and free the file whatever the result. No index is checked. */
bool cg_fx_file_read(cg_fx_file *file, cg_reading *reading);
void cg_fx_file_free(cg_fx_file *file);

/* The thread's own column, or else the shared one. */
static inline const cg_fx_cells *cg_fx_cells_of(const cg_fx_file *file, const cg_fx_thread *thread,
                                                unsigned column)
{
    return thread->columns[column].count ? &thread->columns[column] : &file->shared.columns[column];
}

/* CG_FX_NULL for a row that the column lacks. */
static inline int64_t cg_fx_cell(const cg_fx_file *file, const cg_fx_thread *thread,
                                 unsigned column, int64_t row)
{
    const cg_fx_cells *cells = cg_fx_cells_of(file, thread, column);
    return (uint64_t)row < cells->count ? cells->items[row] : CG_FX_NULL;
}

/* Empty for an index that no string has. */
static inline cg_span cg_fx_string(const cg_fx_file *file, const cg_fx_thread *thread,
                                   int64_t index)
{
    int64_t text = cg_fx_cell(file, thread, CG_FX_STRINGS, index);
    return cg_pool_span(&file->texts, text < 0 ? CG_NONE : (cg_id)text);
}

#endif
