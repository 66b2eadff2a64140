/* formats/heaptrack/read.c: the traces of a heaptrack recording, as a tree of calling contexts. */
#include "formats/heaptrack/spellings.h"
#include "formats/heaptrack/suppressions.h"
#include "formats/names/allocator.h"
#include "formats/names/frame.h"

static const struct {
    const char *name, *unit;
} metrics[CG_HEAPTRACK_FIGURES] = {
    [CG_HEAPTRACK_PEAK] = {"peak", "bytes"},
    [CG_HEAPTRACK_LEAKED] = {"leaked", "bytes"},
    [CG_HEAPTRACK_ALLOCATED] = {"allocated", "bytes"},
    [CG_HEAPTRACK_ALLOCATIONS] = {"allocations", "count"},
    [CG_HEAPTRACK_TEMPORARY] = {"temporary", "count"},
};

typedef struct {
    cg_reading *reading;
    cg_heaptrack_file file;
    cg_samples samples;
    cg_frame_namer namer;
    cg_frame *frames;     /* by frame of the file; valid once its address is named */
    bool *is_named;       /* by address */
    uint64_t frames_left; /* until CG_MAX_INLINED_FRAMES is reached */
} heaptrack;

static cg_frame name_frame(heaptrack *reader, cg_heaptrack_frame stated, cg_id module)
{
    const cg_span *strings = reader->file.strings.items;
    cg_function function = {.name = strings[stated.function], .module = strings[module]};
    if (function.name.length) {
        function.file = strings[stated.file];
        function.line = stated.line;
    }
    cg_frame frame = cg_frame_of_symbol(&reader->namer, function);
    frame.line = cg_reading_line(reader->reading, (cg_span){0}, function.line);
    return frame;
}

static const cg_frame *frames_of_address(heaptrack *reader, cg_id id)
{
    cg_heaptrack_address address = reader->file.addresses.items[id];
    for (cg_id i = 0; !reader->is_named[id] && i < address.frame_count; i++) {
        cg_id at = address.first_frame + i;
        reader->frames[at] = name_frame(reader, reader->file.frames.items[at], address.module);
    }
    reader->is_named[id] = true;
    return &reader->frames[address.first_frame];
}

/* Trace 0 is the empty stack, for which the table of stacks wants a negative row. */
static int64_t row_of_trace(cg_id trace)
{
    return (int64_t)trace - 1;
}

static bool find_caller(void *context, int64_t row, int64_t *caller)
{
    const heaptrack *reader = context;
    *caller = row_of_trace(reader->file.traces.items[row + 1].caller);
    return true;
}

static bool place_trace(void *context, int64_t row, cg_id *copy)
{
    heaptrack *reader = context;
    cg_id address = reader->file.traces.items[row + 1].address;
    cg_id count = reader->file.addresses.items[address].frame_count;
    if (__builtin_sub_overflow(reader->frames_left, count, &reader->frames_left))
        return cg_reading_fail(reader->reading, CG_TOO_MANY_INLINED_FRAMES);
    const cg_frame *frames = frames_of_address(reader, address);
    cg_edge_kind kind = CG_EDGE_CALL;
    while (count--) {
        cg_frame frame = frames[count];
        /* A part that the compiler split off shows as the function inlined into itself. */
        if (count && frames[count - 1].master == frame.master)
            continue;
        frame.kind = (uint8_t)kind;
        if ((*copy = cg_samples_place(&reader->samples, *copy, frame)) == CG_NONE)
            return false;
        kind = CG_EDGE_INLINE;
    }
    return true;
}

static bool add_traces(heaptrack *reader)
{
    const cg_heaptrack_file *file = &reader->file;
    reader->frames_left = CG_MAX_INLINED_FRAMES(cg_input_offset(reader->reading->input));
    reader->frames = CG_NEW(cg_frame, file->frames.count);
    reader->is_named = CG_NEW(bool, file->addresses.count);
    cg_samples_use_table(&reader->samples, (cg_stack_table){reader, find_caller, place_trace});
    for (cg_id id = 0; id < file->traces.count; id++) {
        const cg_cost *figures = file->traces.items[id].figures;
        cg_id copy;
        if (!figures[CG_HEAPTRACK_ALLOCATIONS])
            continue;
        if (!cg_samples_find_row(&reader->samples, row_of_trace(id), &copy))
            return false;
        for (cg_id metric = 0; metric < CG_HEAPTRACK_FIGURES; metric++) {
            if (!cg_reading_charge(reader->reading, metric, copy, figures[metric]))
                return false;
        }
    }
    return true;
}

/* Each allocation counts as one sample. heaptrack keeps the inner 64 addresses of a stack, of which
 * two are its own, and does not mark the stacks that it cuts. */
static void check_health(const cg_heaptrack_file *file, cg_health *health)
{
    enum { MOST_ADDRESSES = 62 };
    static const cg_remedies remedies = {
        .too_deep = "heaptrack keeps the inner 62 calls",
        .nameless = "build with -g, or install debugging symbols, and record again"};
    uint32_t *depths = CG_NEW(uint32_t, file->traces.count);
    for (size_t id = 1; id < file->traces.count; id++) {
        const cg_heaptrack_trace *trace = &file->traces.items[id];
        cg_cost allocations = trace->figures[CG_HEAPTRACK_ALLOCATIONS];
        depths[id] = depths[trace->caller] + 1;
        health->samples += allocations;
        health->too_deep += depths[id] == MOST_ADDRESSES ? allocations : 0;
    }
    health->stacks = health->samples;
    health->remedies = &remedies;
    free(depths);
}

static bool read_heaptrack(cg_reading *reading)
{
    heaptrack reader = {reading, .samples.reading = reading, .namer.reading = reading};
    for (size_t i = 0; i < CG_COUNT(metrics); i++)
        cg_reading_metric(reading, cg_span_of(metrics[i].name), cg_span_of(metrics[i].unit));
    bool ok = cg_heaptrack_file_read(&reader.file, reading);
    reading->input->line = 0; /* no single line is to blame for what fails from here on */
    if (ok && !reading->options->raw_names)
        cg_heaptrack_unify_spellings(&reader.file);
    ok = ok && cg_heaptrack_suppress_leaks(&reader.file, reading) && add_traces(&reader);
    if (ok) {
        check_health(&reader.file, &reading->profile->health);
        cg_fold_allocator_frames(reading);
    }
    cg_heaptrack_file_free(&reader.file);
    cg_samples_free(&reader.samples);
    cg_frame_namer_free(&reader.namer);
    free(reader.frames);
    free(reader.is_named);
    return ok;
}

const cg_format cg_heaptrack_format = {.name = "heaptrack",
                                       .description = "heaptrack: every allocation, and leaks",
                                       .family = CG_FAMILY_STACKS,
                                       .is_log = true,
                                       .sniff = cg_heaptrack_sniff,
                                       .read = read_heaptrack};
