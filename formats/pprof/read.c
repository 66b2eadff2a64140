/* formats/pprof/read.c: the samples of a pprof profile, as a tree of calling contexts. */
#include "formats/pprof/frames.h"
#include "formats/pprof/labels.h"
#include "formats/pprof/metrics.h"

/* Where a stack has got to after some of its locations, from the outermost. */
typedef struct {
    cg_id location; /* the last of them */
    cg_id copy;
    bool has_kept; /* as in pprof, nothing is dropped above the first frame that is kept */
    bool ended;    /* a frame was dropped, and the rest goes with it */
} step;

typedef struct {
    cg_pprof_file file;
    cg_pprof_frames frames;
    cg_pprof_labels labels;
    CG_ARRAY(uint64_t) locations; /* of this sample, leaf first: ids, and later places */
    CG_ARRAY(uint64_t) values;
    CG_ARRAY(step) path; /* of the previous sample, whose outer part this one probably shares */
    const char *context; /* its labels, or NULL */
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
            return cg_pprof_fail(&reader->file, field->start,
                                 "a stack is deeper than the limit of 100,000 frames");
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
    reader->locations.count = reader->values.count = reader->labels.count = 0;
    for (cg_span rest = message; rest.length;) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(file, &rest, &field) ||
            (field.number == CG_PPROF_SAMPLE_LOCATION && !take_locations(reader, &field)) ||
            (field.number == CG_PPROF_SAMPLE_VALUE && !take_values(reader, &field)) ||
            (field.number == CG_PPROF_SAMPLE_LABEL &&
             !cg_pprof_labels_add(&reader->labels, file, field.bytes)))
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

static bool enter_frame(pprof *reader, cg_pprof_frame *frame, cg_edge_kind kind, step *at)
{
    cg_reading *reading = reader->file.reading;
    cg_profile *profile = reading->profile;
    cg_pprof_symbol *symbol = &reader->frames.symbols.items[frame->symbol];
    at->ended = symbol->dropped && at->has_kept;
    at->has_kept |= !symbol->dropped;
    if (at->ended)
        return true;
    if (symbol->master == CG_NONE)
        cg_pprof_intern(&reader->frames, symbol);
    if (reading->input->fault.failed) /* too many huge names */
        return cg_input_check(reading->input, reading->err);
    if (!symbol->line)
        note_line(&profile->masters.items[symbol->master], frame->line);
    if (!symbol->dropped && !symbol->is_piece)
        frame->master = symbol->master;
    if (at->copy == CG_NONE && reader->context)
        at->copy = cg_profile_copy(profile, CG_NONE, symbol->master, cg_span_of(reader->context));
    else if (at->copy == CG_NONE || !symbol->is_piece ||
             profile->copies.items[at->copy].master != symbol->master)
        at->copy = cg_reading_frame(reading, at->copy, symbol->master, kind);
    return at->copy != CG_NONE;
}

static bool enter_location(pprof *reader, step *at)
{
    cg_pprof_frames *frames = &reader->frames;
    if (!frames->chains[at->location].count && !cg_pprof_resolve(frames, at->location))
        return false;
    cg_pprof_chain chain = frames->chains[at->location];
    for (uint32_t i = chain.count; i && !at->ended; i--) {
        cg_edge_kind kind = i == chain.count ? CG_EDGE_CALL : CG_EDGE_INLINE;
        cg_pprof_frame *frame = &frames->frames.items[chain.first + i - 1];
        if (frame->master != CG_NONE && at->has_kept)
            at->copy = cg_reading_frame(reader->file.reading, at->copy, frame->master, kind);
        else if (!enter_frame(reader, frame, kind, at))
            return false;
        if (at->copy == CG_NONE)
            return false;
    }
    return true;
}

/* A pass of its own, in which the processor can wait for many cache misses at once. */
static bool place_locations(pprof *reader, const char *sample)
{
    const cg_pprof_frames *frames = &reader->frames;
    uint64_t *locations = reader->locations.items;
    for (size_t i = 0; i < reader->locations.count; i++) {
        cg_id place;
        if (!cg_pprof_find(&reader->file, &reader->file.locations, locations[i], sample, &place))
            return false;
        locations[i] = place;
        __builtin_prefetch(&frames->frames.items[frames->chains[place].first]);
    }
    return true;
}

static bool follow_stack(pprof *reader, cg_id *leaf)
{
    const uint64_t *locations = reader->locations.items;
    size_t count = reader->locations.count, depth = 0;
    CG_RESERVE(reader->path, count);
    step *path = reader->path.items;
    while (depth < CG_MIN(count, reader->path.count) &&
           path[depth].location == locations[count - 1 - depth])
        depth++;
    step at = depth ? path[depth - 1] : (step){.copy = CG_NONE};
    for (; depth < count && !at.ended; depth++) {
        at.location = (cg_id)locations[count - 1 - depth];
        if (!enter_location(reader, &at))
            return false;
        path[depth] = at;
    }
    reader->path.count = depth;
    *leaf = at.copy;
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

static bool add_sample(pprof *reader, cg_span message)
{
    cg_profile *profile = reader->file.reading->profile;
    if (!decode_sample(reader, message))
        return false;
    if (!has_cost(reader))
        return true;
    const char *context =
        reader->labels.count
            ? cg_profile_text(profile, cg_pprof_labels_context(&reader->labels, profile))
            : NULL;
    if (context != reader->context)
        reader->path.count = 0;
    reader->context = context;

    size_t old_copies = profile->copies.count;
    cg_id leaf;
    if (!place_locations(reader, message.data) || !follow_stack(reader, &leaf))
        return false;
    cg_pprof_labels_apply(&reader->labels, profile, old_copies);
    for (cg_id type = 0; type < reader->values.count; type++) {
        if (!cg_profile_charge(profile, type, leaf, reader->values.items[type]))
            return cg_pprof_fail(&reader->file, message.data, CG_COST_OVERFLOW);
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
    pprof reader = {0};
    bool ok = cg_pprof_file_open(&reader.file, reading) && cg_pprof_add_metrics(&reader.file) &&
              cg_pprof_frames_open(&reader.frames, &reader.file) && add_samples(&reader) &&
              cg_pprof_link_samples(&reader.file) && find_title(&reader.file);
    if (ok && reader.frames.has_unnamed && !reader.file.functions.messages.count)
        cg_reading_warn(reading, 0,
                        "the profile has addresses but no function names; add them with "
                        "'pprof -proto PROGRAM PROFILE > named.pb.gz'");
    cg_pprof_frames_free(&reader.frames);
    cg_pprof_file_free(&reader.file);
    cg_buffer_free(&reader.labels.context);
    free(reader.locations.items);
    free(reader.values.items);
    free(reader.path.items);
    return ok;
}

const cg_format cg_pprof_format = {.name = "pprof",
                                   .description = "Go, and whatever else writes profile.proto",
                                   .family = CG_FAMILY_STACKS,
                                   .sniff = cg_pprof_sniff,
                                   .read = read_pprof};
