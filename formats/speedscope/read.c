/* formats/speedscope/read.c: speedscope's profiles, added up into one tree of calling contexts. */
#include "formats/input/json.h"
#include "formats/names/frame.h"
#include "formats/speedscope/file.h"

typedef struct {
    cg_reading *reading;
    cg_scope_file file;
    cg_id *masters; /* by frame */
    cg_id *copies;  /* by stack */
    cg_buffer name;
} speedscope;

/* Units that can be converted into one another make one metric. */
typedef struct {
    cg_scope_unit finest, coarsest;
    const char *samples; /* the name of the hidden metric that counts them */
} dimension;

static const dimension dimensions[] = {
    {CG_SCOPE_NANOSECONDS, CG_SCOPE_SECONDS, "samples"},
    {CG_SCOPE_BYTES, CG_SCOPE_BYTES, "bytes_samples"},
    {CG_SCOPE_NONE, CG_SCOPE_NONE, "none_samples"},
};

static const char *const unit_symbols[CG_SCOPE_UNITS] = {"ns",      "us",    "ms",
                                                         "seconds", "bytes", "count"};

/* A frame's line may be the one being run, so it is no part of a named function's identity. */
static cg_id add_master(speedscope *reader, const cg_scope_frame *frame)
{
    cg_function function = {.name = cg_pool_span(&reader->file.texts, frame->name),
                            .file = cg_pool_span(&reader->file.texts, frame->file),
                            .line = frame->line};
    bool is_nameless = !function.name.length || cg_span_is(function.name, "(anonymous)");
    if (is_nameless || cg_span_is(function.name, "<anonymous>"))
        function.variant = cg_pair(frame->line, frame->column);
    if (is_nameless)
        cg_frame_name_anonymous(reader->reading, &function, frame->column, &reader->name);
    return cg_reading_master(reader->reading, function);
}

static cg_id copy_of(const speedscope *reader, cg_id stack)
{
    return stack == CG_NONE ? CG_NONE : reader->copies[stack];
}

static void build_tree(speedscope *reader)
{
    const cg_scope_file *file = &reader->file;
    cg_samples samples = {.reading = reader->reading};
    reader->masters = cg_ids_new(file->frames.count);
    reader->copies = cg_ids_new(file->stacks->copies.count);
    for (size_t stack = 0; stack < file->stacks->copies.count; stack++) {
        cg_id below = file->stacks->copies.items[stack].parent;
        cg_id frame = file->stacks->copies.items[stack].master;
        if (reader->masters[frame] == CG_NONE)
            reader->masters[frame] = add_master(reader, &file->frames.items[frame]);
        reader->copies[stack] = cg_samples_place(&samples, copy_of(reader, below),
                                                 (cg_frame){.master = reader->masters[frame]});
    }
}

/* False on overflow. */
static bool convert(cg_decimal *amount, cg_scope_unit from, cg_scope_unit to)
{
    for (; from > to; from--) {
        uint64_t billionths = amount->billionths * UINT64_C(1000);
        amount->billionths = (uint32_t)(billionths % CG_BILLION);
        if (__builtin_mul_overflow(amount->whole, 1000, &amount->whole) ||
            __builtin_add_overflow(amount->whole, billionths / CG_BILLION, &amount->whole))
            return false;
    }
    if (to != CG_SCOPE_NANOSECONDS && to != CG_SCOPE_BYTES)
        return true;
    /* In billionths of these, the total could not pass 18 seconds or 18 GB. */
    uint64_t rounding = amount->billionths >= CG_BILLION / 2;
    amount->billionths = 0;
    return !__builtin_add_overflow(amount->whole, rounding, &amount->whole);
}

static bool charge(speedscope *reader, const cg_scope_tally *tally, cg_id metric,
                   cg_scope_unit unit)
{
    cg_decimal weight = tally->weight;
    cg_cost cost;
    if (!convert(&weight, tally->unit, unit))
        return cg_reading_fail(reader->reading, CG_COST_OVERFLOW);
    return cg_reading_cost(reader->reading, metric, weight, &cost) &&
           cg_reading_charge(reader->reading, metric, copy_of(reader, tally->stack), cost);
}

static bool measures(const dimension *measured, cg_scope_unit unit)
{
    return unit >= measured->finest && unit <= measured->coarsest;
}

static void count_samples(speedscope *reader, cg_id metric, const dimension *measured)
{
    cg_profile *profile = reader->reading->profile;
    /* Whole weights without a unit are counts of samples, as in folded stacks. */
    if (measured->finest == CG_SCOPE_NONE && !profile->metrics.items[metric].fractional) {
        profile->metrics.items[metric].samples = metric;
        return;
    }
    cg_id samples = cg_profile_metric(profile, cg_span_of(measured->samples), cg_span_of("count"));
    profile->metrics.items[metric].samples = profile->metrics.items[samples].samples = samples;
    profile->metrics.items[samples].hidden = true;
    for (size_t i = 0; i < reader->file.tallies.each.count; i++) {
        const cg_scope_tally *tally = &reader->file.tallies.each.items[i];
        if (measures(measured, tally->unit))
            cg_profile_charge(profile, samples, copy_of(reader, tally->stack), tally->samples);
    }
}

/* The metric is named after the finest unit that the file uses. */
static bool add_metric(speedscope *reader, const dimension *measured)
{
    const cg_scope_file *file = &reader->file;
    cg_profile *profile = reader->reading->profile;
    cg_scope_unit finest = measured->finest;
    while (finest <= measured->coarsest && !file->is_used[finest])
        finest++;
    if (finest > measured->coarsest)
        return true;
    cg_id metric = cg_profile_metric(profile, cg_span_of(cg_scope_unit_name(finest)),
                                     cg_span_of(unit_symbols[finest]));
    if (measures(measured, file->first_unit))
        profile->default_metric = metric;
    for (size_t i = 0; i < file->tallies.each.count; i++) {
        const cg_scope_tally *tally = &file->tallies.each.items[i];
        if (measures(measured, tally->unit) && !charge(reader, tally, metric, finest))
            return false;
    }
    bool has_events = false;
    for (cg_scope_unit unit = finest; unit <= measured->coarsest; unit++)
        has_events |= file->has_events[unit];
    if (!has_events)
        count_samples(reader, metric, measured);
    return true;
}

static bool read_speedscope(cg_reading *reading)
{
    speedscope reader = {.reading = reading};
    bool ok = cg_scope_file_read(&reader.file, reading);
    if (ok)
        build_tree(&reader);
    for (size_t i = 0; ok && i < CG_COUNT(dimensions); i++)
        ok = add_metric(&reader, &dimensions[i]);
    cg_scope_file_free(&reader.file);
    free(reader.masters);
    free(reader.copies);
    cg_buffer_free(&reader.name);
    return ok;
}

/* Either of `profiles` and `shared` can fill the head and hide the other. */
static bool sniff_speedscope(cg_span head)
{
    static const char *const signs[] = {"\"sampled\"",  "\"evented\"", "\"startValue\"",
                                        "\"endValue\"", "\"events\"",  "\"samples\"",
                                        "\"weights\""};
    if (cg_json_has_member(head, "shared") && cg_span_find(head, "\"frames\""))
        return !cg_json_has_member(head, "meta"); /* as in Firefox's profiles */
    if (!cg_json_has_member(head, "profiles"))
        return false;
    for (size_t i = 0; i < CG_COUNT(signs); i++) {
        if (cg_span_find(head, signs[i]))
            return true;
    }
    return false;
}

const cg_format cg_speedscope_format = {.name = "speedscope",
                                        .description = "py-spy, pyinstrument, rbspy, dotnet-trace",
                                        .family = CG_FAMILY_STACKS,
                                        .sniff = sniff_speedscope,
                                        .read = read_speedscope};
