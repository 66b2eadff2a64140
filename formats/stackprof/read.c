/* formats/stackprof/read.c: Ruby's stackprof. With `raw` it has whole stacks, and else only pairs
 * of caller and callee. */
#include <inttypes.h>

#include <inttypes.h>

#include "formats/input/id_table.h"
#include "formats/input/json.h"
#include "formats/names/frame.h"
#include "formats/stackprof/file.h"

enum { SAMPLES }; /* the only metric */

typedef struct {
    cg_reading *reading;
    cg_stackprof_file file;
    cg_id_table places; /* of frames, by id */
    cg_id *masters;     /* by frame */
    cg_samples samples;
    size_t timed; /* samples so far */
    uint64_t now_us;
} stackprof;

static void name_frames(stackprof *reader)
{
    const cg_stackprof_file *file = &reader->file;
    reader->places = cg_id_table_new(file->frames.count);
    reader->masters = cg_ids_new(file->frames.count);
    for (cg_id i = 0; i < file->frames.count; i++) {
        const cg_stackprof_frame *frame = &file->frames.items[i];
        cg_function function = {cg_pool_span(&file->texts, frame->name),
                                cg_pool_span(&file->texts, frame->file), .variant = frame->line,
                                .line = frame->line};
        if (!function.name.length)
            function.name = cg_span_of(CG_UNKNOWN_SYMBOL);
        if (cg_span_is(function.file, "<cfunc>"))
            function.file = (cg_span){0};
        /* Library code is methods written in C, the garbage collector, and Ruby's own Ruby code. */
        function.library = !function.file.length || cg_span_starts(function.file, "<internal:");
        reader->masters[i] = cg_reading_master(reader->reading, function);
        cg_id_table_put(&reader->places, frame->id, i);
    }
}

static bool find_master(stackprof *reader, uint64_t id, const char *member, cg_id *master)
{
    cg_id place = cg_id_table_get(&reader->places, id);
    if (place == CG_NONE)
        return cg_reading_fail(reader->reading, "expected the id of a frame in %s, found %" PRIu64,
                               member, id);
    *master = reader->masters[place];
    return true;
}

/* A record stands for several samples in a row, and each has its own time. */
static bool charge_record(stackprof *reader, uint64_t count)
{
    const cg_stackprof_numbers *stamps = &reader->file.stamps_us, *deltas = &reader->file.deltas_us;
    for (; count && reader->timed < deltas->count; count--, reader->timed++) {
        uint64_t step = deltas->items[reader->timed];
        if (reader->timed && reader->timed < stamps->count) {
            const uint64_t *stamp = &stamps->items[reader->timed];
            step = stamp[0] - CG_MIN(stamp[0], stamp[-1]);
        }
        reader->now_us = cg_cost_saturating_add(reader->now_us, step);
        cg_samples_time(&reader->samples, CG_MIN(reader->now_us, UINT64_MAX / 1000) * 1000);
        if (!cg_samples_charge(&reader->samples, SAMPLES, 1))
            return false;
    }
    return !count || cg_samples_charge(&reader->samples, SAMPLES, count);
}

static bool add_stacks(stackprof *reader)
{
    const cg_stackprof_numbers *raw = &reader->file.raw, *lines = &reader->file.raw_lines;
    for (size_t at = 0; at < raw->count; at++) {
        uint64_t depth = raw->items[at++];
        if (depth >= raw->count - at)
            return cg_reading_fail(reader->reading,
                                   "expected %" PRIu64 " frames and a count after raw[%zu], found "
                                   "the end of the list",
                                   depth, at - 1);
        cg_samples_start(&reader->samples, 0);
        for (; depth; depth--, at++) {
            cg_frame frame = {0};
            if (lines->count == raw->count && lines->items[at])
                frame.line =
                    cg_reading_line(reader->reading, (cg_span){0}, (uint32_t)lines->items[at]);
            if (!find_master(reader, raw->items[at], "raw", &frame.master) ||
                !cg_samples_enter(&reader->samples, frame))
                return false;
        }
        if (!charge_record(reader, raw->items[at]))
            return false;
    }
    return true;
}

static cg_id copy_of(const stackprof *reader, cg_id master)
{
    return cg_profile_copy(reader->reading->profile, CG_NONE, master, (cg_span){0});
}

static bool add_pairs(stackprof *reader)
{
    cg_reading *reading = reader->reading;
    const cg_stackprof_file *file = &reader->file;
    cg_metric *metric = &reading->profile->metrics.items[SAMPLES];
    reading->profile->family = CG_FAMILY_ARCS;
    reading->profile->stack_rule = CG_STACK_RECORDED;
    for (cg_id i = 0; i < file->frames.count; i++) {
        cg_id copy = copy_of(reader, reader->masters[i]);
        if (cg_column_value(&metric->stack,
                            copy)) /* two frames with one name may be in the same stack */
            cg_column_mark(&metric->stack, copy, CG_MARK_ESTIMATE);
        if (!cg_reading_charge(reading, SAMPLES, copy, file->frames.items[i].samples) ||
            !cg_reading_add(reading, &metric->stack, copy, file->frames.items[i].total_samples))
            return false;
    }
    metric->total = CG_MAX(metric->total, file->samples);
    for (size_t i = 0; i < file->edges.count; i++) {
        const cg_stackprof_edge *edge = &file->edges.items[i];
        cg_id callee;
        if (!find_master(reader, edge->callee_id, "edges", &callee))
            return false;
        cg_id from = copy_of(reader, reader->masters[edge->caller]), to = copy_of(reader, callee);
        cg_id arc = cg_profile_arc(reading->profile, from, to, CG_EDGE_CALL);
        if (from == to) /* a sample counts once for each level of the recursion */
            cg_column_mark(&metric->arc, arc, CG_MARK_ESTIMATE);
        if (!cg_reading_add(reading, &metric->arc, arc, edge->samples))
            return false;
    }
    return true;
}

/* Ruby takes a sample only when it next runs Ruby code, so the timer's ticks during one long call
 * to C are missed. In object mode, the "missed" allocations are those that the interval skips. */
static cg_health health_of(const cg_stackprof_file *file)
{
    static const cg_remedies remedies = {
        .lost = "stackprof misses the time in long calls to C; record with Vernier or rbspy",
        .too_deep = "stackprof keeps 2,048 frames",
    };
    bool is_timed = !cg_span_is(cg_pool_span(&file->texts, file->mode), "object");
    return (cg_health){.samples = file->samples,
                       .lost_samples = is_timed ? file->missed_samples : 0,
                       .remedies = &remedies};
}

/* The metric has the same name in every mode, so this keeps the modes from being mixed. */
static void describe_samples(cg_profile *profile, const cg_stackprof_file *file)
{
    cg_metric *metric = &profile->metrics.items[SAMPLES];
    cg_span mode = cg_pool_span(&file->texts, file->mode);
    cg_buffer trigger = {0};
    if (cg_span_is(mode, "object")) {
        metric->alias = "objects";
        cg_buffer_format(&trigger, "every %" PRIu64 " allocations", CG_MAX(file->interval, 1));
    } else if (file->interval) {
        cg_buffer_format(&trigger, "every %" PRIu64 " us of %.*s time", file->interval,
                         CG_SHOW(mode));
    } else if (mode.length) {
        cg_buffer_format(&trigger, "in %.*s mode", CG_SHOW(mode));
    }
    metric->trigger = cg_profile_text(profile, cg_buffer_span(&trigger));
    cg_buffer_free(&trigger);
}

static bool read_stackprof(cg_reading *reading)
{
    stackprof reader = {reading, .samples.reading = reading};
    cg_profile_metric(reading->profile, cg_span_of("samples"), cg_span_of("count"));
    reading->profile->metrics.items[SAMPLES].samples = SAMPLES;
    bool ok = cg_stackprof_file_read(&reader.file, reading);
    if (ok) {
        reading->profile->health = health_of(&reader.file);
        describe_samples(reading->profile, &reader.file);
        name_frames(&reader);
        ok = reader.file.raw.count || !reader.file.frames.count ? add_stacks(&reader)
                                                                : add_pairs(&reader);
    }
    cg_stackprof_file_free(&reader.file);
    cg_id_table_free(&reader.places);
    cg_samples_free(&reader.samples);
    free(reader.masters);
    return ok;
}

static bool sniff_stackprof(cg_span head)
{
    return cg_json_has_member(head, "mode") && cg_json_has_member(head, "frames");
}

const cg_format cg_stackprof_format = {.name = "stackprof",
                                       .description = "Ruby's stackprof, as JSON",
                                       .family = CG_FAMILY_STACKS,
                                       .sniff = sniff_stackprof,
                                       .read = read_stackprof};
