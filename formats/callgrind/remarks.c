/* Remarks: the "#: " comments in which our own export stores what the callgrind format cannot
 * express. docs/formats/callgrind.md lists them. */
#include "formats/callgrind/callgrind.h"

static bool fail_bad_remark(cg_callgrind *reader, cg_span found)
{
    return cg_reading_expected(reader->reading, "a remark as cgraph-prof writes it", found);
}

/* Fields are optional, but come in a fixed order. */
static bool take_number(cg_span *fields, const char *key, uint64_t *value)
{
    return cg_span_take(fields, key) && cg_span_take_u64(fields, value);
}

/* "12", "~12" for an estimate or "?" for an unknown, after a blank. */
static bool take_figure(cg_span *text, cg_figure *figure)
{
    cg_span word = cg_span_take_word(text);
    *figure = (cg_figure){0};
    if (cg_span_is(word, "?"))
        return true;
    figure->known = true;
    figure->exact = !cg_span_take(&word, "~");
    return cg_span_to_u64(word, &figure->value);
}

static bool add_figure(cg_callgrind *reader, cg_column *column, cg_id at, cg_figure figure)
{
    if (at == CG_NONE)
        return true;
    if (!figure.exact)
        cg_column_mark(column, at, figure.known ? CG_MARK_ESTIMATE : CG_MARK_UNKNOWN);
    return !figure.known || cg_reading_add(reader->reading, column, at, figure.value);
}

static bool read_metric(cg_callgrind *reader, cg_span text)
{
    cg_span fields = text;
    uint64_t total, samples = CG_NONE;
    if (!take_number(&fields, " total=", &total) || !cg_span_take(&fields, " unit="))
        return fail_bad_remark(reader, text);
    cg_span unit = cg_span_take_word(&fields);
    bool fractional = cg_span_take(&fields, " billionths");
    bool hidden = cg_span_take(&fields, " hidden");
    take_number(&fields, " samples=", &samples);
    if (!cg_span_take(&fields, " name="))
        return fail_bad_remark(reader, text);
    cg_profile *profile = reader->reading->profile;
    size_t known = profile->metrics.count;
    cg_id id = cg_reading_metric(reader->reading, fields, unit);
    if (id == CG_NONE)
        return false;
    cg_metric *metric = &profile->metrics.items[id];
    if (id == known) {
        metric->fractional = fractional;
        metric->hidden = hidden;
        metric->samples = samples < CG_MAX_METRICS ? (cg_id)samples : CG_NONE;
    }
    if (metric->fractional != fractional)
        return fail_bad_remark(reader, text);
    CG_PUSH(reader->remarks.metrics, id);
    return cg_reading_add(reader->reading, &reader->remarks.totals, id, total);
}

static bool read_stack_rule(cg_callgrind *reader, cg_span word)
{
    static const char *const rules[] = {[CG_STACK_NONE] = "none",
                                        [CG_STACK_RECORDED] = "recorded",
                                        [CG_STACK_OUTERMOST] = "outermost",
                                        [CG_STACK_ARCS] = "arcs",
                                        [CG_STACK_GUESSED] = "guessed"};
    for (size_t rule = 0; rule < CG_COUNT(rules); rule++) {
        if (cg_span_is(word, rules[rule])) {
            reader->reading->profile->stack_rule = (cg_stack_rule)rule;
            return true;
        }
    }
    return fail_bad_remark(reader, word);
}

static bool read_inclusive(cg_callgrind *reader, cg_span text)
{
    cg_span figures = text;
    for (size_t column = 0; column < reader->events.count; column++) {
        cg_metric *metric = &reader->reading->profile->metrics.items[reader->events.items[column]];
        cg_figure figure;
        if (reader->copy == CG_NONE || !take_figure(&figures, &figure))
            return fail_bad_remark(reader, text);
        if (!add_figure(reader, &metric->stack, reader->copy, figure))
            return false;
    }
    return true;
}

static bool read_runs(cg_callgrind *reader, cg_span word)
{
    uint64_t runs;
    return (cg_span_to_u64(word, &runs) &&
            !__builtin_add_overflow(reader->remarks.runs, runs, &reader->remarks.runs)) ||
           fail_bad_remark(reader, word);
}

static void keep(cg_buffer *waiting, cg_span text)
{
    cg_buffer_truncate(waiting, 0);
    cg_buffer_add(waiting, text);
}

bool cg_callgrind_remark(cg_callgrind *reader, cg_span text)
{
    cg_callgrind_remarks *remarks = &reader->remarks;
    cg_span rest = text;
    cg_span key = cg_span_take_word(&rest);
    if (cg_span_is(key, "metric"))
        return read_metric(reader, rest);
    if (cg_span_is(key, "stack"))
        return read_stack_rule(reader, cg_span_trim(rest));
    if (cg_span_is(key, "runs"))
        return read_runs(reader, cg_span_trim(rest));
    if (cg_span_is(key, "inclusive"))
        return read_inclusive(reader, rest);
    if (cg_span_is(key, "calls")) {
        remarks->has_calls = true;
        return take_figure(&rest, &remarks->calls) || fail_bad_remark(reader, text);
    }
    if (cg_span_is(key, "function"))
        keep(&remarks->function, rest);
    else if (cg_span_is(key, "costs"))
        keep(&remarks->costs, rest);
    else if (cg_span_is(key, "inline"))
        remarks->kind = CG_EDGE_INLINE;
    else if (cg_span_is(key, "contains"))
        remarks->kind = CG_EDGE_CONTAINS;
    else if (cg_span_is(key, "uncounted"))
        remarks->uncounted = true;
    else if (cg_span_is(key, "first-lines"))
        remarks->first_lines = true;
    else if (cg_span_is(key, "end"))
        remarks->ended = true;
    return true;
}

bool cg_callgrind_remarked_name(cg_callgrind *reader, cg_span name, cg_callgrind_spelling *spelling)
{
    cg_profile *profile = reader->reading->profile;
    cg_span text = cg_buffer_span(&reader->remarks.function), fields = text;
    uint64_t length = name.length, context = name.length;
    take_number(&fields, " name=", &length);
    take_number(&fields, " context=", &context);
    take_number(&fields, " variant=", &spelling->variant);
    spelling->nested = cg_span_take(&fields, " nested");
    spelling->library = cg_span_take(&fields, " library");
    if (length > name.length || context > name.length)
        return fail_bad_remark(reader, text);
    if (cg_span_take(&fields, " stem="))
        spelling->stem = cg_profile_text(profile, fields);
    spelling->base = cg_pool_add(&reader->names, (cg_span){name.data, (size_t)length});
    spelling->context =
        cg_profile_context(profile, cg_span_from(name, (size_t)context), (cg_span){0}, 0);
    cg_buffer_truncate(&reader->remarks.function, 0);
    return true;
}

bool cg_callgrind_remarked_costs(cg_callgrind *reader, cg_id arc, cg_id site)
{
    cg_span text = cg_buffer_span(&reader->remarks.costs), figures = text;
    for (size_t column = 0; column < reader->events.count; column++) {
        cg_id id = reader->events.items[column];
        cg_metric *metric = &reader->reading->profile->metrics.items[id];
        cg_figure figure;
        if (!take_figure(&figures, &figure))
            return fail_bad_remark(reader, text);
        bool ok = arc != CG_NONE
                      ? add_figure(reader, &metric->arc, arc, figure)
                      : add_figure(reader, &metric->self, reader->copy, figure) &&
                            cg_reading_charge(reader->reading, id, CG_NONE, figure.value);
        if (!ok || !add_figure(reader, &metric->site, site, figure))
            return false;
    }
    cg_buffer_truncate(&reader->remarks.costs, 0);
    return true;
}
