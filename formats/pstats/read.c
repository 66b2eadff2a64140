/* formats/pstats/read.c: what Python's cProfile and profile modules dump.
 *
 *     {(file, line, name): (primitive calls, calls, self, cumulative, callers)}
 *     callers: {(file, line, name): (calls, primitive calls, self, cumulative), or calls alone}
 *
 * Python's sampling profiler borrows the layout: its two counts are of samples in the function and
 * under it, a caller's count is of samples too, and a line is the one that was running. */
#include <inttypes.h>
#include <math.h>

#include "cg/profile/links.h"
#include "formats/names/address.h"
#include "formats/pstats/marshal.h"

enum { SECONDS, SAMPLES }; /* the metrics; the second only in a sampled profile */

/* A sampled profile ends with the entry ("__sampled__",): True, whose text has four bytes before
 * it, and then the end of the dict. */
#define SAMPLED_ENDING "__sampled__T0"
enum { SAMPLED_ENTRY_BYTES = 4 + sizeof SAMPLED_ENDING - 1 };

typedef struct {
    cg_reading *reading;
    cg_buffer stem;
    bool uncounted; /* pyinstrument writes -1 for the calls that it does not know */
    bool sampled;
    cg_cost interval; /* in a sampled profile, the time that one sample stands for */
} pstats;

static cg_metric *seconds_of(const pstats *reader)
{
    return &reader->reading->profile->metrics.items[SECONDS];
}

static bool take_count(pstats *reader, cg_marshal_cursor *cursor, uint64_t *count)
{
    size_t start = cursor->at;
    int64_t number;
    if (!cg_marshal_integer(cursor, "a call count", &number))
        return false;
    reader->uncounted |= number == -1;
    *count = (uint64_t)CG_MAX(number, 0);
    return number >= -1 || cg_reading_fail_at_byte(reader->reading, start,
                                                   "expected a call count, found %" PRId64, number);
}

static bool take_time(pstats *reader, cg_marshal_cursor *cursor, cg_cost *cost)
{
    size_t start = cursor->at;
    double seconds;
    if (!cg_marshal_real(cursor, "a time in seconds", &seconds))
        return false;
    double billionths = round(seconds * 1e9);
    if (!isfinite(billionths) || billionths >= 0x1p64)
        return cg_reading_fail_at_byte(reader->reading, start,
                                       "expected a time below 2^64 nanoseconds, found %g", seconds);
    if (billionths < 0)
        cg_reading_warn_negative(reader->reading);
    *cost = billionths < 0 ? 0 : (cg_cost)billionths;
    return true;
}

/* Runs pair by the stem, so that even a raw name finds its partner when its address has changed. */
static cg_span stem_of(pstats *reader, cg_span name)
{
    if (!reader->reading->options->raw_names)
        return (cg_span){0};
    cg_buffer_truncate(&reader->stem, 0);
    cg_span stem = cg_name_without_object_addresses(name, &reader->stem);
    return stem.length < name.length ? stem : (cg_span){0};
}

static cg_id add_function(pstats *reader, cg_span file, int64_t line, cg_span name)
{
    /* The profile module gives its own two entries the file name "profile". */
    bool built_in = !line && (!file.length || cg_span_is(file, "~") || cg_span_is(file, "profile"));
    cg_function function = {.name = name,
                            .file = built_in ? (cg_span){0} : file,
                            .stem = stem_of(reader, name),
                            .variant = reader->sampled ? 0 : (uint64_t)line,
                            .line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0,
                            .library = built_in || cg_span_starts(file, "<frozen ")};
    cg_id master = cg_reading_master(reader->reading, function);
    return cg_profile_copy(reader->reading->profile, CG_NONE, master, (cg_span){0});
}

/* Sets the copy and the line of a site. */
static bool take_function(pstats *reader, cg_marshal_cursor *cursor, cg_site *place)
{
    cg_marshal_cursor key;
    cg_span file, name;
    int64_t line;
    if (!cg_marshal_tuple(cursor, "a function as (file, line, name)", 3, &key) ||
        !cg_marshal_text(&key, "a file name", &file) ||
        !cg_marshal_integer(&key, "a line number", &line) ||
        !cg_marshal_text(&key, "a function name", &name))
        return false;
    cg_marshal_close(cursor, &key);
    *place = (cg_site){.copy = add_function(reader, file, line, name),
                       .callee = CG_NONE,
                       .line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0};
    return true;
}

/* Costs go to a line only in a sampled profile. In others, the line is just the function's
 * first. */
static bool charge_site(pstats *reader, cg_site site, cg_cost time, uint64_t samples)
{
    cg_reading *reading = reader->reading;
    if (!reader->sampled || !reading->options->want_lines)
        return true;
    cg_id id = cg_profile_site(reading->profile, site);
    return cg_reading_add(reading, &seconds_of(reader)->site, id, time) &&
           cg_reading_add(reading, &reading->profile->metrics.items[SAMPLES].site, id, samples);
}

static bool count_arc(pstats *reader, cg_id arc, cg_site site, uint64_t count)
{
    cg_reading *reading = reader->reading;
    if (!reader->sampled)
        return cg_reading_add(reading, &reading->profile->arc_calls, arc, count);
    if (!cg_column_add_product(&seconds_of(reader)->arc, arc, count, reader->interval))
        return cg_reading_fail(reading, CG_COST_OVERFLOW);
    return charge_site(reader, site, count * reader->interval, count);
}

static bool read_caller(pstats *reader, cg_marshal_cursor *cursor, cg_id callee)
{
    cg_reading *reading = reader->reading;
    cg_site caller;
    uint64_t calls, primitive_calls;
    if (!take_function(reader, cursor, &caller))
        return false;
    caller.callee = callee;
    cg_id arc = cg_profile_arc(reading->profile, caller.copy, callee, CG_EDGE_CALL);
    if (!cg_marshal_at_tuple(cursor))
        return take_count(reader, cursor, &calls) && count_arc(reader, arc, caller, calls);

    cg_marshal_cursor figures;
    cg_cost self, cumulative;
    if (!cg_marshal_tuple(cursor, "a caller's 4 figures", 4, &figures) ||
        !take_count(reader, &figures, &calls) || !take_count(reader, &figures, &primitive_calls) ||
        !take_time(reader, &figures, &self) || !take_time(reader, &figures, &cumulative))
        return false;
    cg_marshal_close(cursor, &figures);
    return cg_reading_add(reading, &reading->profile->arc_calls, arc, calls) &&
           cg_reading_add(reading, &seconds_of(reader)->arc, arc, cumulative);
}

static bool read_callers(pstats *reader, cg_marshal_cursor *cursor, cg_id callee)
{
    cg_marshal_cursor callers;
    if (!cg_marshal_dict(cursor, "a dict of callers", &callers))
        return false;
    while (!cg_marshal_dict_ends(&callers)) {
        if (!read_caller(reader, &callers, callee))
            return false;
    }
    cg_marshal_close(cursor, &callers);
    return true;
}

static bool count_samples(pstats *reader, cg_id copy, uint64_t inside, uint64_t under)
{
    cg_reading *reading = reader->reading;
    cg_column *stack = &reading->profile->metrics.items[SAMPLES].stack;
    /* A recursive function can be at two of its lines in one sample, which then counts twice. */
    if (cg_column_value(stack, copy))
        cg_column_mark(&seconds_of(reader)->stack, copy, CG_MARK_ESTIMATE);
    return cg_reading_charge(reading, SAMPLES, copy, inside) &&
           cg_reading_add(reading, stack, copy, under);
}

static bool count_calls(pstats *reader, cg_id copy, uint64_t primitive_calls, uint64_t calls)
{
    cg_profile *profile = reader->reading->profile;
    if (primitive_calls < calls)
        profile->copies.items[copy].nested = 1;
    return cg_reading_add(reader->reading, &profile->copy_calls, copy, calls);
}

static bool read_entry(pstats *reader, cg_marshal_cursor *cursor)
{
    cg_reading *reading = reader->reading;
    cg_marshal_cursor figures;
    cg_site place;
    uint64_t calls, primitive_calls;
    cg_cost self, cumulative;
    if (!take_function(reader, cursor, &place) ||
        !cg_marshal_tuple(cursor, "a function's 4 figures and its callers", 5, &figures) ||
        !take_count(reader, &figures, &primitive_calls) || !take_count(reader, &figures, &calls) ||
        !take_time(reader, &figures, &self) || !take_time(reader, &figures, &cumulative))
        return false;
    cg_id copy = place.copy;
    reader->interval = calls ? cumulative / calls : 0;
    if (!read_callers(reader, &figures, copy))
        return false;
    cg_marshal_close(cursor, &figures);
    return cg_reading_charge(reading, SECONDS, copy, self) &&
           charge_site(reader, place, self, primitive_calls) &&
           cg_reading_add(reading, &seconds_of(reader)->stack, copy, cumulative) &&
           (reader->sampled ? count_samples : count_calls)(reader, copy, primitive_calls, calls);
}

/* A caller that was running when profiling began has no figures of its own. */
static void mark_unmeasured(pstats *reader)
{
    cg_profile *profile = reader->reading->profile;
    cg_column *stack = &seconds_of(reader)->stack;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (cg_column_value(&profile->copy_calls, copy) || cg_column_value(stack, copy))
            continue;
        cg_column_mark(stack, copy, CG_MARK_UNKNOWN);
        cg_column_mark(&profile->copy_calls, copy, CG_MARK_UNKNOWN);
    }
}

/* Besides omitting call counts, pyinstrument counts cumulative time once for each level of a
 * recursion. */
static void mark_uncounted(pstats *reader)
{
    cg_profile *profile = reader->reading->profile;
    cg_column_free(&profile->copy_calls);
    cg_column_free(&profile->arc_calls);
    profile->copy_calls = profile->arc_calls = (cg_column){0};
    cg_links links = cg_links_of_copies(profile, CG_TO_CALLEES);
    cg_components components = cg_components_of(&links);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        if (components.is_cycle[components.of[copy]])
            cg_column_mark(&seconds_of(reader)->stack, copy, CG_MARK_ESTIMATE);
    }
    cg_components_free(&components);
    cg_links_free(&links);
}

/* The script is the module whose top level holds most of the run. */
static void find_title(pstats *reader)
{
    cg_profile *profile = reader->reading->profile;
    const char *script = NULL;
    cg_cost most = seconds_of(reader)->total / 2;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        const cg_master *master = &profile->masters.items[profile->copies.items[copy].master];
        cg_cost cost = cg_column_value(&seconds_of(reader)->stack, copy);
        if (strcmp(master->name, "<module>") != 0 || !master->file || master->file[0] == '<')
            continue;
        if (cost > most || (script && cost == most && strcmp(master->file, script) < 0)) {
            script = master->file;
            most = cost;
        }
    }
    cg_span path = cg_span_of(script);
    cg_span_take_suffix(&path, "/__main__.py");
    profile->title = script ? cg_profile_text(profile, cg_span_base_name(path)) : NULL;
}

static void add_samples_metric(cg_profile *profile)
{
    cg_profile_metric(profile, cg_span_of("samples"), cg_span_of("count"));
    profile->metrics.items[SAMPLES].hidden = true;
    profile->metrics.items[SAMPLES].samples = profile->metrics.items[SECONDS].samples = SAMPLES;
}

static bool read_entries(pstats *reader, cg_marshal *file)
{
    cg_marshal_cursor start = {file, 0, false}, entries;
    reader->sampled = cg_span_ends(file->bytes, SAMPLED_ENDING);
    if (reader->sampled)
        add_samples_metric(reader->reading->profile);
    if (!cg_marshal_dict(&start, "a marshalled dict of functions", &entries))
        return false;
    while (!cg_marshal_dict_ends(&entries)) {
        if (reader->sampled && file->bytes.length - entries.at == SAMPLED_ENTRY_BYTES)
            return true;
        if (!read_entry(reader, &entries))
            return false;
    }
    return !cg_span_trim(cg_span_from(file->bytes, entries.at)).length ||
           cg_reading_fail_at_byte(reader->reading, entries.at,
                                   "expected the end of the file, found more data; to add profiles "
                                   "up, name each as an input");
}

static bool read_pstats(cg_reading *reading)
{
    pstats reader = {.reading = reading};
    cg_marshal file = {.reading = reading};
    cg_profile_metric(reading->profile, cg_span_of("seconds"), cg_span_of("seconds"));
    reading->profile->stack_rule = CG_STACK_RECORDED;
    bool ok = cg_metric_make_fractional(seconds_of(&reader)) &&
              cg_input_whole(reading->input, &file.bytes) && read_entries(&reader, &file);
    if (ok) {
        mark_unmeasured(&reader);
        if (reader.uncounted)
            mark_uncounted(&reader);
        find_title(&reader);
    }
    cg_marshal_free(&file);
    cg_buffer_free(&reader.stem);
    return ok;
}

/* A dict that is empty, or whose first key is a tuple of three. The top bit of a type is a flag. */
static bool sniff_pstats(cg_span head)
{
    if (head.length < 2 || (head.data[0] & 0x7f) != '{')
        return false;
    int key = head.data[1] & 0x7f;
    return head.length == 2 ? key == '0' : (key == '(' || key == ')') && head.data[2] == 3;
}

const cg_format cg_pstats_format = {.name = "pstats",
                                    .description = "Python's cProfile and profile",
                                    .family = CG_FAMILY_ARCS,
                                    .sniff = sniff_pstats,
                                    .read = read_pstats};
