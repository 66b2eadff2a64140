/* formats/pprof/read.c: the samples of a pprof profile, as a tree of calling contexts. */
#include "formats/names/allocator.h"
#include "formats/names/scattered.h"
#include "formats/pprof/frames.h"
#include "formats/pprof/labels.h"
#include "formats/pprof/metrics.h"
#include "formats/pprof/remarks.h"

typedef struct {
    cg_pprof_file file;
    cg_pprof_frames frames;
    cg_samples samples;
    CG_ARRAY(uint64_t) locations; /* of this sample, leaf first: ids, later replaced by indexes */
    CG_ARRAY(uint64_t) values;
    uint64_t inlined_frames; /* in all the samples so far */
    bool has_kept; /* as in pprof, nothing is dropped above the first frame that is kept */
    bool ended;    /* a frame was dropped, and the rest goes with it */
} pprof;

static inline bool take_number(pprof *reader, const cg_protobuf_field *field, cg_span *list,
                               uint64_t *number)
{
    return ((field->wire == CG_WIRE_VARINT || field->wire == CG_WIRE_BYTES) &&
            cg_protobuf_take_varint(list, number)) ||
           cg_pprof_fail(&reader->file, list->data, "expected a varint, found other bytes");
}

/* Repeated numbers come packed or one by one. */
static bool take_locations(pprof *reader, const cg_protobuf_field *field)
{
    size_t count = reader->locations.count;
    CG_RESERVE(reader->locations, CG_MIN(count + field->bytes.length, CG_MAX_STACK_DEPTH));
    uint64_t *ids = reader->locations.items;
    for (cg_span list = field->bytes; list.length; count++) {
        if (count == CG_MAX_STACK_DEPTH)
            return cg_samples_allow_depth(&reader->samples, count + 1);
        if (!take_number(reader, field, &list, &ids[count]))
            return false;
    }
    reader->locations.count = count;
    return true;
}

static bool take_values(pprof *reader, const cg_protobuf_field *field)
{
    for (cg_span list = field->bytes; list.length && reader->values.count <= CG_MAX_METRICS;) {
        uint64_t value;
        if (!take_number(reader, field, &list, &value))
            return false;
        if (value > INT64_MAX)
            cg_reading_warn_negative(reader->file.reading);
        CG_PUSH(reader->values, value > INT64_MAX ? 0 : value);
    }
    return true;
}

static bool decode_sample(pprof *reader, cg_span message)
{
    cg_pprof_file *file = &reader->file;
    reader->locations.count = reader->values.count = 0;
    reader->samples.byte = (uint64_t)(message.data - file->bytes.data);
    cg_samples_clear_labels(&reader->samples);
    cg_pprof_task_ranks ranks = {0};
    for (cg_span rest = message; rest.length;) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(file, &rest, &field) ||
            (field.number == CG_PPROF_SAMPLE_LOCATION && !take_locations(reader, &field)) ||
            (field.number == CG_PPROF_SAMPLE_VALUE && !take_values(reader, &field)) ||
            (field.number == CG_PPROF_SAMPLE_LABEL &&
             !cg_pprof_take_label(file, field.bytes, &reader->samples, &ranks)))
            return false;
    }
    return reader->values.count == file->sample_types.count ||
           cg_pprof_fail(file, message.data,
                         "expected a value for each of %zu sample types, found %zu",
                         file->sample_types.count, reader->values.count);
}

/* Older Go leaves out where a function starts; the first line seen running is the next best. */
static void note_line(cg_master *master, uint32_t line)
{
    if (line && (!master->line || line < master->line))
        master->line = line;
}

/* The slow path, for a frame that is new or that the profile may ask to drop. */
static bool enter_new_frame(pprof *reader, cg_pprof_frame *frame, cg_edge_kind kind)
{
    cg_reading *reading = reader->file.reading;
    cg_pprof_symbol *symbol = &reader->frames.symbols.items[frame->symbol];
    reader->ended = symbol->dropped && reader->has_kept;
    reader->has_kept |= !symbol->dropped;
    if (reader->ended)
        return true;
    if (symbol->master == CG_NONE)
        cg_pprof_intern(&reader->frames, symbol);
    if (reading->input->fault.failed) /* too many huge names */
        return cg_input_check(reading->input, reading->err);
    if (!symbol->line && !symbol->file_of_lines.length)
        note_line(&reading->profile->masters.items[symbol->master], frame->line);
    cg_frame entered = {symbol->master,
                        cg_reading_line(reading, symbol->file_of_lines, frame->line), (uint8_t)kind,
                        symbol->is_piece ? CG_FRAME_UNKNOWN : CG_FRAME_WHOLE};
    if (!symbol->dropped)
        frame->known = entered;
    return cg_samples_enter(&reader->samples, entered);
}

static bool enter_location(pprof *reader, cg_id location)
{
    cg_pprof_frames *frames = &reader->frames;
    if (!frames->chains[location].count && !cg_pprof_resolve(frames, location))
        return false;
    cg_pprof_chain chain = frames->chains[location];
    reader->inlined_frames += chain.count - 1;
    for (uint32_t i = chain.count; i && !reader->ended; i--) {
        cg_pprof_frame *frame = &frames->frames.items[chain.first + i - 1];
        if (frame->known.master != CG_NONE && reader->has_kept
                ? !cg_samples_enter(&reader->samples, frame->known)
                : !enter_new_frame(reader, frame, i == chain.count ? CG_EDGE_CALL : CG_EDGE_INLINE))
            return false;
    }
    return true;
}

/* Replaces the ids of the sample's locations by indexes. This is a separate pass so that the
 * processor can wait for many cache misses at once. */
static bool index_locations(pprof *reader, const char *sample)
{
    const cg_pprof_frames *frames = &reader->frames;
    uint64_t *locations = reader->locations.items;
    for (size_t i = 0; i < reader->locations.count; i++) {
        cg_id index;
        if (!cg_pprof_find(&reader->file, &reader->file.locations, locations[i], sample, &index))
            return false;
        locations[i] = index;
        __builtin_prefetch(&frames->frames.items[frames->chains[index].first]);
    }
    return true;
}

static bool follow_stack(pprof *reader)
{
    cg_samples_start(&reader->samples, 0);
    reader->has_kept = reader->ended = false;
    for (size_t i = reader->locations.count; i && !reader->ended; i--) {
        if (!enter_location(reader, (cg_id)reader->locations.items[i - 1]))
            return false;
    }
    return true;
}

static bool has_cost(const pprof *reader)
{
    for (size_t i = 0; i < reader->values.count; i++) {
        if (reader->values.items[i])
            return true;
    }
    return false;
}

static bool check_inlining_limit(pprof *reader, const char *sample)
{
    return reader->inlined_frames <= CG_MAX_INLINED_FRAMES(reader->file.bytes.length) ||
           cg_pprof_fail(&reader->file, sample, CG_TOO_MANY_INLINED_FRAMES);
}

static bool add_sample(pprof *reader, cg_span message)
{
    if (!decode_sample(reader, message))
        return false;
    if (!has_cost(reader))
        return true;
    if (!index_locations(reader, message.data) || !follow_stack(reader) ||
        !check_inlining_limit(reader, message.data))
        return false;
    for (cg_id type = 0; type < reader->values.count; type++) {
        if (!cg_samples_charge(&reader->samples, type, reader->values.items[type]))
            return false;
    }
    return true;
}

static bool add_samples(pprof *reader)
{
    for (cg_span rest = reader->file.bytes; rest.length;) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(&reader->file, &rest, &field) ||
            (field.number == CG_PPROF_SAMPLE && !add_sample(reader, field.bytes)))
            return false;
    }
    return true;
}

/* The first mapping is the program. */
static bool find_title(cg_pprof_file *file)
{
    cg_pprof_record record;
    cg_span path;
    if (!file->mappings.messages.count)
        return true;
    if (!cg_pprof_decode(file, file->mappings.messages.items[0], &record) ||
        !cg_pprof_string(file, &record, CG_PPROF_MAPPING_FILE, &path))
        return false;
    cg_profile *profile = file->reading->profile;
    profile->title = cg_profile_text(profile, cg_span_base_name(path));
    return true;
}

static bool read_pprof(cg_reading *reading)
{
    pprof reader = {.samples.reading = reading};
    bool ok = cg_pprof_file_open(&reader.file, reading) && cg_pprof_add_metrics(&reader.file);
    reader.frames.is_our_export = ok && cg_pprof_apply_remarks(&reader.file);
    ok = ok && cg_pprof_frames_open(&reader.frames, &reader.file) && add_samples(&reader) &&
         (reader.frames.is_our_export || cg_pprof_link_samples(&reader.file)) &&
         find_title(&reader.file);
    if (ok && reader.frames.has_unnamed && !reader.file.functions.messages.count)
        cg_reading_warn(reading, 0,
                        "the profile has addresses but no function names; add them with "
                        "'pprof -proto PROGRAM PROFILE > named.pb.gz'");
    cg_profile_offer_date(reading->profile, reader.file.header.field[CG_PPROF_DATE]);
    if (ok)
        cg_join_scattered_functions(reading, &reader.frames.first_lines);
    if (ok && !reader.frames.is_our_export && cg_pprof_is_heap(reading->profile))
        cg_fold_allocator_frames(reading);
    cg_pprof_frames_free(&reader.frames);
    cg_pprof_file_free(&reader.file);
    cg_samples_free(&reader.samples);
    free(reader.locations.items);
    free(reader.values.items);
    return ok;
}

const cg_format cg_pprof_format = {.name = "pprof",
                                   .description = "Go, and whatever else writes profile.proto",
                                   .family = CG_FAMILY_STACKS,
                                   .traits = {.threads_are_labels = true},
                                   .sniff = cg_pprof_sniff,
                                   .read = read_pprof};
