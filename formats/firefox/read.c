/* The Firefox Profiler's files, which Firefox, samply and Vernier write. */
#include <inttypes.h>

#include "formats/firefox/frames.h"
#include "formats/input/json.h"

/* A run of the named frames. */
typedef struct {
    size_t first, end;
} frame_range;

typedef struct {
    cg_reading *reading;
    cg_fx_file file;
    cg_fx_frames frames;
    cg_samples samples;
    int64_t origin_ns;
    bool is_vernier;
    double interval_ns; /* the mean time between two samples of a thread */

    /* Of the thread at hand. Shared tables are large and a thread uses little of them, so these
     * hold only the rows that it has used. */
    const cg_fx_thread *thread;
    cg_numbering frame_rows;
    CG_ARRAY(frame_range) ranges; /* by id in `frame_rows` */
} firefox;

static int64_t cell(const firefox *reader, unsigned column, int64_t row)
{
    return cg_fx_cell(&reader->file, reader->thread, column, row);
}

static bool fail_on_row(const firefox *reader, const char *expected, int64_t found)
{
    return cg_reading_fail_at_byte(reader->reading, reader->thread->offset,
                                   "in this thread, expected %s, found %" PRId64, expected,
                                   found == CG_FX_NULL ? -1 : found);
}

/* Negative for a root. */
static int64_t parent_of(const firefox *reader, int64_t row)
{
    int64_t distance = cell(reader, CG_FX_STACK_PREFIX_OFFSET, row);
    return distance == CG_FX_NULL ? cell(reader, CG_FX_STACK_PREFIX, row)
           : distance             ? row - distance
                                  : -1;
}

static bool find_parent(void *context, int64_t row, int64_t *parent)
{
    *parent = parent_of(context, row);
    return *parent < row || fail_on_row(context, "a stack that comes after its prefix", row);
}

static bool place_row(void *context, int64_t stack, cg_id *copy)
{
    firefox *reader = context;
    int64_t row = cell(reader, CG_FX_STACK_FRAME, stack);
    if (cell(reader, CG_FX_FRAME_FUNCTION, row) < 0 && cell(reader, CG_FX_FRAME_LOCATION, row) < 0)
        return fail_on_row(reader, "a stack with a row of the frame table", stack);
    cg_id id = cg_numbering_add(&reader->frame_rows, (uint64_t)row);
    if (id >= reader->ranges.count) {
        size_t first = reader->frames.frames.count;
        cg_fx_frames_add(&reader->frames, reader->thread, row);
        CG_PUSH(reader->ranges, (frame_range){first, reader->frames.frames.count});
    }
    for (size_t i = reader->ranges.items[id].first; i < reader->ranges.items[id].end; i++) {
        if ((*copy = cg_samples_place(&reader->samples, *copy, reader->frames.frames.items[i])) ==
            CG_NONE)
            return false;
    }
    return true;
}

static cg_id metric_of_table(const firefox *reader, unsigned table)
{
    cg_span type = cg_pool_span(&reader->file.texts, reader->thread->weight_type);
    bool is_time = table == CG_FX_SAMPLES && cg_span_is(type, "tracing-ms");
    /* Vernier puts Ruby's allocations in the table for JavaScript's, each with the weight 1. */
    bool counts_objects = table == CG_FX_JS_ALLOCATIONS && reader->is_vernier;
    bool is_size = table == CG_FX_SAMPLES ? cg_span_is(type, "bytes") : !counts_objects;
    const char *name = counts_objects                      ? "alloc_samples"
                       : table == CG_FX_JS_ALLOCATIONS     ? "js_alloc"
                       : table == CG_FX_NATIVE_ALLOCATIONS ? "native_alloc"
                       : is_time                           ? "duration"
                       : is_size                           ? "bytes"
                                                           : "samples";
    cg_profile *profile = reader->reading->profile;
    cg_id id = cg_profile_metric(profile, cg_span_of(name),
                                 cg_span_of(is_time   ? "ms"
                                            : is_size ? "bytes"
                                                      : "count"));
    profile->metrics.items[id].noise = CG_NOISE_MEASURED;
    profile->metrics.items[id].samples = is_time || is_size ? CG_NONE : id;
    return id;
}

/* Sleeping threads are sampled too, so CPU time is a separate metric. Returns 0 if its unit is not
 * a time, such as cycles. */
static uint64_t nanoseconds_in_cpu_unit(const cg_fx_file *file)
{
    cg_span unit = cg_pool_span(&file->texts, file->cpu_unit);
    return cg_span_is(unit, "ns") ? 1 : cg_span_is(unit, "\xc2\xb5s") ? 1000 : 0;
}

/* The time in which a row's costs accrued, from the start of the recording. */
typedef struct {
    bool is_known;
    uint64_t start_ns, end_ns;
} period;

static bool charge(firefox *reader, cg_id metric, int64_t stack, period when, cg_cost cost)
{
    cg_samples *samples = &reader->samples;
    if (when.is_known)
        cg_samples_period(samples, when.start_ns, when.end_ns);
    cg_id copy = CG_NONE;
    return (samples->is_out_of_time || cg_samples_find_row(samples, stack, &copy)) &&
           cg_samples_charge_copy(samples, metric, copy, cost);
}

/* In millionths. */
static int64_t weight_of(const firefox *reader, unsigned columns, int64_t row)
{
    int64_t weight = cell(reader, columns + CG_FX_WEIGHT, row);
    return weight == CG_FX_NULL ? CG_FX_MILLION : weight;
}

static bool add_row(firefox *reader, cg_id metric, unsigned columns, int64_t row, period when)
{
    cg_reading *reading = reader->reading;
    int64_t stack = cell(reader, columns + CG_FX_STACK, row);
    int64_t weight = weight_of(reader, columns, row), cpu = cell(reader, columns + CG_FX_CPU, row);
    if (weight < 0 && !columns) /* in a table of allocations, this means memory was freed */
        cg_reading_warn_negative(reading);
    weight = CG_MAX(weight, 0);
    cg_decimal number = {(uint64_t)weight / CG_FX_MILLION,
                         (uint32_t)(weight % CG_FX_MILLION) * 1000, false};
    cg_cost cost, unit_ns = nanoseconds_in_cpu_unit(&reader->file);
    if (!cg_reading_cost(reading, metric, number, &cost) ||
        !charge(reader, metric, stack, when, cost))
        return false;
    /* No sample precedes a thread's first, so its CPU time can be the thread's whole past. */
    if (cpu <= 0 || !unit_ns || row == 0)
        return true;
    cg_id cpu_time = cg_profile_metric(reading->profile, cg_span_of("cpu_time"), cg_span_of("ns"));
    return __builtin_mul_overflow(cpu, unit_ns, &cost)
               ? cg_reading_fail(reading, CG_COST_OVERFLOW)
               : charge(reader, cpu_time, stack, when, cost);
}

/* Each of Gecko's processes counts from its own start. The sum wraps only for absurd times. */
static int64_t time_of(const firefox *reader, unsigned columns, int64_t row, int64_t earlier_ns)
{
    int64_t start = reader->file.processes.items[reader->thread->process].start_ns;
    int64_t time = cell(reader, columns + CG_FX_TIME, row),
            delta = cell(reader, columns + CG_FX_TIME_DELTA, row);
    if (time != CG_FX_NULL)
        return start + time;
    return delta == CG_FX_NULL ? earlier_ns
                               : (int64_t)((uint64_t)(row ? earlier_ns : start) + (uint64_t)delta);
}

static uint64_t since_origin(const firefox *reader, int64_t ns)
{
    return (uint64_t)CG_MAX(ns, reader->origin_ns) - (uint64_t)reader->origin_ns;
}

/* A row can stand for a run of equal samples. Vernier gives it the time of the run's first sample,
 * and samply that of its last. */
static period period_of_run(const firefox *reader, int64_t row, int64_t earlier_ns, int64_t now_ns)
{
    uint64_t samples = (uint64_t)weight_of(reader, 0, row) / CG_FX_MILLION;
    uint64_t now = since_origin(reader, now_ns);
    if (reader->is_vernier) {
        uint64_t next = since_origin(reader, time_of(reader, 0, row + 1, now_ns));
        uint64_t length = (uint64_t)CG_MIN(reader->interval_ns * (double)samples, 1e18);
        return (period){true, now, next > now ? next : cg_cost_saturating_add(now, length)};
    }
    uint64_t earlier = row ? CG_MIN(since_origin(reader, earlier_ns), now) : now;
    uint64_t interval = (now - earlier) / samples;
    return (period){true, earlier + interval, cg_cost_saturating_add(now, interval)};
}

static bool add_table(firefox *reader, unsigned table)
{
    unsigned columns = table * CG_FX_SAMPLE_COLUMNS;
    int64_t count = (int64_t)reader->thread->columns[columns + CG_FX_STACK].count;
    cg_id metric = count ? metric_of_table(reader, table) : CG_NONE;
    bool has_runs = count && table == CG_FX_SAMPLES &&
                    reader->reading->profile->metrics.items[metric].samples == metric;
    for (int64_t row = 0, earlier_ns = CG_FX_NULL; row < count; row++) {
        int64_t now_ns = time_of(reader, columns, row, earlier_ns);
        uint64_t now = since_origin(reader, now_ns);
        period when = {now_ns != CG_FX_NULL, now, now};
        if (when.is_known && has_runs && weight_of(reader, columns, row) > CG_FX_MILLION)
            when = period_of_run(reader, row, earlier_ns, now_ns);
        if (!add_row(reader, metric, columns, row, when))
            return false;
        earlier_ns = now_ns;
    }
    return true;
}

static cg_task task_of(const cg_pool *texts, const cg_fx_thread *thread)
{
    return (cg_task){
        cg_name_or_number(cg_pool_span(texts, thread->name), cg_pool_span(texts, thread->tid)),
        cg_name_or_number(cg_pool_span(texts, thread->process_name),
                          cg_pool_span(texts, thread->pid))};
}

/* samply's --per-cpu-threads repeats each sample on a thread for its CPU, and on one for all. */
static bool stands_for_a_cpu(const cg_pool *texts, const cg_fx_thread *thread)
{
    cg_span pid = cg_pool_span(texts, thread->pid);
    return cg_span_is(cg_pool_span(texts, thread->process_name), "CPU") &&
           (cg_span_is(pid, "0") || cg_span_starts(pid, "0."));
}

static bool add_thread(firefox *reader, const cg_fx_thread *thread)
{
    if (stands_for_a_cpu(&reader->file.texts, thread))
        return true;
    reader->thread = thread;
    reader->samples.byte = thread->offset;
    cg_numbering_free(&reader->frame_rows);
    reader->ranges.count = reader->frames.frames.count = 0;
    cg_samples_use_table(&reader->samples, (cg_stack_table){reader, find_parent, place_row});
    cg_samples_task(&reader->samples, task_of(&reader->file.texts, thread));
    for (unsigned table = 0; table < CG_FX_SAMPLE_TABLES; table++) {
        if (!add_table(reader, table))
            return false;
    }
    return true;
}

static void find_origin(firefox *reader)
{
    reader->origin_ns = INT64_MAX;
    for (size_t i = 0; i < reader->file.threads.count; i++) {
        reader->thread = &reader->file.threads.items[i];
        for (unsigned table = 0; table < CG_FX_SAMPLE_TABLES; table++)
            reader->origin_ns = CG_MIN(reader->origin_ns,
                                       time_of(reader, table * CG_FX_SAMPLE_COLUMNS, 0, INT64_MAX));
    }
}

/* Vernier states an interval of 1 ms whatever it used, so the interval has to be measured. */
static void find_interval(firefox *reader)
{
    double elapsed_ns = 0, millionths = 0;
    for (size_t i = 0; i < reader->file.threads.count; i++) {
        reader->thread = &reader->file.threads.items[i];
        int64_t last = (int64_t)reader->thread->columns[CG_FX_TIME].count - 1;
        elapsed_ns += (double)time_of(reader, 0, last, 0) - (double)time_of(reader, 0, 0, 0);
        for (int64_t row = 0; row < last; row++)
            millionths += (double)weight_of(reader, 0, row);
    }
    reader->interval_ns =
        elapsed_ns > 0 && millionths > 0 ? elapsed_ns / millionths * CG_FX_MILLION : 1e6;
}

static void warn_if_too_old(const firefox *reader)
{
    enum { FIRST_WITH_NESTED_PROCESSES = 5 };
    const cg_fx_file *file = &reader->file;
    if (file->raw_version && file->raw_version < FIRST_WITH_NESTED_PROCESSES &&
        file->threads.count && file->threads.items[0].columns[CG_FX_FRAME_LOCATION].count)
        cg_reading_warn(reader->reading, 0,
                        "in version %" PRIu32
                        " of Firefox's raw layout, child processes are not read; save the profile "
                        "again from the Firefox Profiler",
                        file->raw_version);
}

static bool choose_metric(cg_reading *reading)
{
    static const char *const preferred[] = {"samples",  "duration",     "bytes",
                                            "js_alloc", "native_alloc", "alloc_samples"};
    cg_profile *profile = reading->profile;
    cg_id samples = cg_profile_find_metric(profile, "samples"),
          cpu_time = cg_profile_find_metric(profile, "cpu_time");
    if (cpu_time != CG_NONE)
        profile->metrics.items[cpu_time].samples = samples;
    for (size_t i = 0; i < CG_COUNT(preferred); i++) {
        if ((profile->default_metric = cg_profile_find_metric(profile, preferred[i])) != CG_NONE)
            return true;
    }
    return cg_fail(reading->err, reading->input->name, 0,
                   "this Firefox Profiler file has no samples");
}

static bool add_threads(firefox *reader)
{
    cg_reading *reading = reader->reading;
    reader->is_vernier =
        cg_span_is(cg_pool_span(&reader->file.texts, reader->file.product), "Ruby/Vernier");
    warn_if_too_old(reader);
    find_origin(reader);
    find_interval(reader);
    for (size_t i = 0; i < reader->file.threads.count; i++) {
        if (!add_thread(reader, &reader->file.threads.items[i]))
            return false;
    }
    /* samply adds " on HOST" and more to the program's name. */
    cg_span title = cg_pool_span(&reader->file.texts, reader->file.product), host;
    cg_span_cut(title, " on ", &title, &host);
    reading->profile->title = cg_profile_text(reading->profile, title);
    if (reader->frames.nameless_library && !reading->options->raw_names)
        cg_reading_warn(
            reading, 0,
            "there are addresses but no names for %.200s; read the profile where that "
            "file is unchanged and has symbols, save it again from the viewer, or record "
            "with 'samply record --presymbolicate' (0.13: --unstable-presymbolicate)",
            reader->frames.nameless_library);
    return choose_metric(reading);
}

static bool read_firefox(cg_reading *reading)
{
    firefox reader = {reading, .samples.reading = reading};
    reader.frames = (cg_fx_frames){.file = &reader.file, .namer.reading = reading};
    bool ok = cg_fx_file_read(&reader.file, reading) &&
              (reader.frames.symbols = cg_fx_symbols_open(reading)) && add_threads(&reader);
    cg_fx_symbols_free(reader.frames.symbols);
    cg_fx_frames_free(&reader.frames);
    cg_fx_file_free(&reader.file);
    cg_samples_free(&reader.samples);
    cg_numbering_free(&reader.frame_rows);
    free(reader.ranges.items);
    return ok;
}

/* Any of `libs`, `meta`, `shared` and `threads` may come first and fill the head. */
static bool sniff(cg_span head)
{
    if (cg_json_has_member(head, "meta"))
        return cg_json_has_member(head, "threads") ||
               cg_span_find(head, "\"preprocessedProfileVersion\"") ||
               cg_span_find(head, "\"stackwalk\"");
    return (cg_json_has_member(head, "libs") && cg_span_find(head, "\"breakpadId\"")) ||
           (cg_json_has_member(head, "shared") && cg_span_find(head, "\"stringArray\"")) ||
           (cg_json_has_member(head, "threads") &&
            (cg_span_find(head, "\"frameTable\"") || cg_span_find(head, "\"stackTable\"")));
}

const cg_format cg_firefox_format = {
    .name = "firefox",
    .description = "Firefox Profiler: samply, Vernier, Firefox",
    .family = CG_FAMILY_STACKS,
    .sniff = sniff,
    .read = read_firefox,
};
