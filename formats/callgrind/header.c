/* The "key: value" lines of a callgrind file. */
#include <inttypes.h>
#include <strings.h>

#include "cg/base/unit.h"
#include "formats/callgrind/callgrind.h"

enum { MAX_POSITIONS = 3 };

static bool is_word(cg_span text, const char *word)
{
    return strlen(word) == text.length && strncasecmp(word, text.data, text.length) == 0;
}

static cg_span unit_of(const cg_callgrind *reader, cg_span event)
{
    if (reader->dialect == CG_DIALECT_XDEBUG && cg_span_is(event, "Time"))
        return cg_span_of("us");
    cg_span name;
    if (cg_span_take_suffix(&event, ")"))
        cg_span_cut(event, "_(", &name, &event);
    if (is_word(event, "memory"))
        return cg_span_of("bytes");
    /* A simulator's cycles are counted, not measured. */
    const cg_unit *unit = is_word(event, "cycles") ? NULL : cg_unit_find(event);
    return cg_span_of(unit ? unit->name : "count");
}

static bool read_events(cg_callgrind *reader, cg_span value)
{
    cg_id_list *remarked = &reader->remarks.metrics;
    bool seen[CG_MAX_METRICS] = {0};
    reader->events.count = 0;
    for (cg_span event; (event = cg_span_take_word(&value)).length;) {
        cg_id metric = reader->events.count < remarked->count
                           ? remarked->items[reader->events.count]
                           : cg_reading_metric(reader->reading, event, unit_of(reader, event));
        if (metric == CG_NONE)
            return false;
        if (seen[metric])
            return cg_reading_fail(reader->reading, "expected distinct events, found '%.*s' twice",
                                   CG_SHOW(event));
        seen[metric] = true;
        CG_PUSH(reader->events, metric);
    }
    remarked->count = 0;
    reader->lacks_totals = true;
    return reader->events.count ||
           cg_reading_fail(reader->reading, "expected the names of events, found none");
}

static bool read_positions(cg_callgrind *reader, cg_span value)
{
    cg_span words = value;
    unsigned count = 0, line_column = MAX_POSITIONS;
    for (cg_span word; (word = cg_span_take_word(&words)).length; count++) {
        if (cg_span_is(word, "line"))
            line_column = count;
    }
    if (!count || count > MAX_POSITIONS)
        return cg_reading_expected(reader->reading, "one to three positions", value);
    reader->positions = count;
    reader->line_column = CG_MIN(line_column, count);
    return true;
}

static cg_callgrind_dialect dialect_of(cg_span creator)
{
    if (cg_span_starts(creator, "callgrind-"))
        return CG_DIALECT_VALGRIND;
    if (cg_span_starts(creator, "xdebug"))
        return CG_DIALECT_XDEBUG;
    if (cg_span_starts(creator, "yappi"))
        return CG_DIALECT_YAPPI;
    return cg_span_starts(creator, "cgraph-prof") ? CG_DIALECT_OWN : CG_DIALECT_OTHER;
}

static void set_dialect(cg_callgrind *reader, cg_callgrind_dialect dialect)
{
    reader->dialect = dialect;
    if (dialect == CG_DIALECT_XDEBUG)
        cg_xdebug_start(reader);
    else
        cg_xdebug_give_up(reader);
}

/* Sets the thread or the process. */
static void read_task(cg_callgrind *reader, cg_id *part, cg_span value)
{
    if (!reader->reading->options->want_threads_in_arcs || reader->dialect == CG_DIALECT_OWN)
        return;
    *part = cg_profile_text_id(reader->reading->profile, value);
    reader->task = cg_numbering_add(&reader->tasks, cg_pair(reader->thread, reader->process));
}

static void read_command(cg_callgrind *reader, cg_span command)
{
    cg_profile *profile = reader->reading->profile;
    if (reader->dialect != CG_DIALECT_OWN)
        command = cg_span_base_name(cg_span_take_word(&command));
    read_task(reader, &reader->process, command);
    reader->command = cg_profile_text_id(profile, command);
    if (!profile->title)
        profile->title = cg_profile_text(profile, command);
}

static void read_summary(cg_callgrind *reader, cg_span value)
{
    cg_cost claimed;
    reader->has_summary = reader->ends_in_summary = true;
    if (cg_span_take_u64(&value, &claimed))
        reader->summary = cg_cost_saturating_add(reader->summary, claimed);
}

bool cg_callgrind_header(cg_callgrind *reader, cg_span key, cg_span value)
{
    if (cg_span_is(key, "events"))
        return read_events(reader, value);
    if (cg_span_is(key, "positions"))
        return read_positions(reader, value);
    if (cg_span_is(key, "creator"))
        set_dialect(reader, dialect_of(value));
    else if (cg_span_is(key, "version") && cg_span_is(value, "0.9.6"))
        set_dialect(reader, CG_DIALECT_XDEBUG); /* Xdebug 2.0 writes no creator: line */
    else if (cg_span_is(key, "cmd"))
        read_command(reader, value);
    else if (cg_span_is(key, "thread"))
        read_task(reader, &reader->thread, value);
    else if (cg_span_is(key, "summary"))
        read_summary(reader, value);
    else if (cg_span_is(key, "totals"))
        reader->lacks_totals = false;
    return true;
}

/* Whether the costs add up to clearly less than the summary: line. A small shortfall is normal,
 * because a converter rounds each cost down and may take its summary from another clock. */
static bool falls_short(const cg_callgrind *reader, cg_cost found)
{
    if (reader->dialect == CG_DIALECT_OWN || found >= reader->summary ||
        (reader->ends_in_summary && found))
        return false;
    uint64_t slack = reader->reading->profile->copies.count + reader->summary / 1000;
    return reader->reading->input->unterminated || reader->summary - found > slack;
}

static bool is_unfinished_cachegrind(const cg_callgrind *reader, const cg_metric *first)
{
    const cg_profile *profile = reader->reading->profile;
    return reader->dialect == CG_DIALECT_OTHER && profile->title && !profile->arcs.count &&
           strcmp(first->name, "Ir") == 0 && !reader->has_summary && reader->lacks_totals;
}

/* The format has no end marker, so a truncated file is detected differently for each writer. */
bool cg_callgrind_check_whole(cg_callgrind *reader)
{
    cg_reading *reading = reader->reading;
    if (!reader->events.count)
        return cg_reading_fail(reading, "expected an events: line, found the end of the file");
    if (reader->in_call && (!reader->stacks || reader->has_summary))
        return cg_reading_fail(reading, "expected the cost of a call, found the end of the file");
    const cg_metric *first = &reading->profile->metrics.items[reader->events.items[0]];
    cg_cost found = first->total;
    if (first->fractional && reader->dialect != CG_DIALECT_OWN)
        found /= CG_BILLION;
    bool cut_short = reader->dialect == CG_DIALECT_OWN
                         ? !reader->remarks.ended
                         : reader->dialect == CG_DIALECT_VALGRIND && found < reader->summary;
    if (cut_short && reader->lacks_totals)
        return cg_reading_fail(
            reading, "expected a totals: line, found the end of the file: it was cut short");
    if (reader->dialect == CG_DIALECT_XDEBUG && (!reader->has_summary || reader->has_cut_run))
        cg_reading_warn_cut(
            reading, 0,
            "there is no summary: line, so the script was cut short; the calls that "
            "were still running are missing, also as the callers of others");
    else if (is_unfinished_cachegrind(reader, first))
        cg_reading_warn_cut(reading, 0, "there is no summary: line, so the file was cut short");
    else if (reader->lacks_totals && falls_short(reader, found))
        cg_reading_warn_cut(reading, 0,
                            "the costs add up to %" PRIu64 ", but the summary: line says %" PRIu64
                            "; the file may be cut short",
                            found, reader->summary);
    return true;
}
