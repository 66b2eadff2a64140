#include "formats/dump/frames.h"

#include "formats/names/frame.h"
#include "formats/names/library.h"
#include "formats/native/unnamed.h"

typedef struct {
    cg_dump_frames table;
    cg_frame_namer namer;
    cg_native_frames native; /* at the current address */
    cg_buffer made_up_name;
} builder;

/* `file` is NULL for an address outside all files. */
static cg_frame make_frame(builder *work, const cg_mapped_file *file, cg_native_frame native)
{
    cg_function source = {.file = cg_span_of(native.function_file)};
    cg_function function = {.name = cg_span_of(native.function),
                            .module = cg_span_of(file ? file->path : NULL),
                            .found_file = source.file,
                            .line = native.function_line,
                            .library = source.file.length && cg_function_is_library(&source)};
    /* Every C++ lambda has this name, so only its place tells it from the others. */
    if (cg_span_is(function.name, "operator()")) {
        function.file = source.file;
        function.variant = native.function_line;
    }
    cg_frame frame = cg_frame_of_symbol(&work->namer, function);
    if (native.file && native.line)
        frame.line = cg_reading_line(work->namer.reading, cg_span_of(native.file), native.line);
    return frame;
}

/* The result lasts until the next call. NULL if not even the function's start is known. */
static const char *name_without_symbol(builder *work, const cg_mapped_file *file, uint64_t address)
{
    cg_buffer *name = &work->made_up_name;
    const char *target = cg_object_stub_target(file->object, address);
    cg_buffer_truncate(name, 0);
    if (target)
        cg_buffer_format(name, "%s@plt", target);
    else if (!cg_object_add_stripped_name(file->object, cg_span_of(file->path), address, name))
        return NULL;
    return name->data;
}

/* Fills `native`, unless the address cannot have been recorded in this build. */
static void look_up(builder *work, const cg_mapped_file *file, cg_code_address offset)
{
    cg_return_kind kind = cg_code_address_check(file->object, offset);
    if (kind == CG_RETURN_TO_TRAMPOLINE) /* no call precedes it, so its exact address counts */
        offset.value++;
    uint64_t address;
    if (kind == CG_RETURN_IMPOSSIBLE ||
        !cg_object_address_of_offset(file->object, offset.value, &address))
        return;
    cg_object_frames(file->object, address, &work->native);
    if (!work->native.count)
        CG_PUSH(work->native, (cg_native_frame){0});
    if (!work->native.items[0].function)
        work->native.items[0].function = name_without_symbol(work, file, address);
}

/* A compiler may split a function and inline one part back into the other, which is no call. */
static void add_inlined(cg_dump_frames *table, cg_frame frame)
{
    cg_frame *outer = &table->frames.items[table->frames.count - 1];
    frame.kind = CG_EDGE_INLINE;
    if (outer->master == frame.master)
        outer->line = frame.line;
    else
        CG_PUSH(table->frames, frame);
}

static void add_frames(builder *work, cg_maps *maps, cg_code_address address)
{
    const cg_mapped_file *file = cg_maps_find(maps, &address);
    cg_native_frames *native = &work->native;
    native->count = 0;
    if (file && file->object)
        look_up(work, file, address);
    CG_PUSH(work->table.frames,
            make_frame(work, file, native->count ? native->items[0] : (cg_native_frame){0}));
    for (size_t i = 1; i < native->count; i++) {
        if (native->items[i].function)
            add_inlined(&work->table, make_frame(work, file, native->items[i]));
    }
}

cg_dump_frames cg_dump_frames_new(cg_maps *maps, const cg_code_address *addresses, size_t count)
{
    builder work = {.table.starts = CG_NEW(size_t, count + 1), .namer.reading = maps->reading};
    CG_RESERVE(work.table.frames, count);
    for (size_t i = 0; i < count; i++) {
        add_frames(&work, maps, addresses[i]);
        work.table.starts[i + 1] = work.table.frames.count;
    }
    cg_frame_namer_free(&work.namer);
    cg_buffer_free(&work.made_up_name);
    free(work.native.items);
    return work.table;
}

void cg_dump_frames_free(cg_dump_frames *table)
{
    free(table->frames.items);
    free(table->starts);
}
