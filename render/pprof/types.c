#include "render/pprof/types.h"

#include <inttypes.h>

#include "cg/base/unit.h"
#include "render/pprof/wire.h"

enum { SAMPLE_TYPE = 1, DATE = 9, PERIOD_TYPE = 11, PERIOD, COMMENT, DEFAULT_TYPE };
enum { TYPE_NAME = 1, TYPE_UNIT };

/* NULL unless the metric is in a unit of time that pprof has a name for. */
static const cg_unit *time_unit_of(const cg_metric *metric)
{
    const cg_unit *unit = cg_unit_find(cg_span_of(metric->unit));
    return unit && unit->dimension == CG_DIMENSION_TIME && unit->long_name ? unit : NULL;
}

/* pprof's values are integers, so fractional times become nanoseconds, and other fractional costs
 * stay in billionths. */
uint64_t cg_pprof_value(const cg_metric *metric, cg_cost cost)
{
    const cg_unit *unit = metric->fractional ? time_unit_of(metric) : NULL;
    uint64_t divisor = unit ? CG_BILLION / unit->size : 1;
    return cost / divisor + (cost % divisor > divisor / 2);
}

/* Pyroscope refuses a type with a hyphen, and its queries and Parca's are split at colons. Returns
 * the metric's name with underscores for those, made distinct from the `taken` names. */
static const char *name_type(cg_pool *taken, const cg_metric *metric)
{
    if (!strpbrk(metric->name, "-:"))
        return metric->name;
    cg_buffer name = {0};
    for (const char *c = metric->name; *c; c++)
        cg_buffer_add_char(&name, (char)(cg_is_one_of(*c, "-:") ? '_' : *c));
    while (cg_pool_find(taken, cg_buffer_span(&name)) != CG_NONE)
        cg_buffer_add_char(&name, '_');
    const char *text = cg_pool_intern(taken, cg_buffer_span(&name));
    cg_buffer_free(&name);
    return text;
}

static void add_type(cg_pprof_tables *tables, unsigned field, const cg_metric *metric,
                     const char *name)
{
    const cg_unit *time = time_unit_of(metric);
    cg_buffer unit = {0}, type = {0};
    if (metric->fractional)
        cg_buffer_format(&unit, "nano%s", time ? "seconds" : metric->unit);
    else
        cg_buffer_add_text(&unit, time ? time->long_name : metric->unit);
    cg_wire_add_number(&type, TYPE_NAME, cg_pprof_string_index(tables, name));
    cg_wire_add_number(&type, TYPE_UNIT, cg_pprof_string_index(tables, cg_buffer_text(&unit)));
    cg_wire_move(tables->out, field, &type);
    cg_buffer_free(&unit);
    cg_buffer_free(&type);
}

static uint64_t sample_size_of(const cg_metric *metric)
{
    double size = metric->sample_size * (metric->fractional ? (double)CG_BILLION : 1);
    return cg_pprof_value(metric, (cg_cost)CG_MIN(size + 0.5, 0x1p62));
}

/* Records what a comparison needs to know about a metric. The comment starts with #, so pprof does
 * not display it. */
static void add_remark(cg_pprof_tables *tables, const cg_id *order, size_t type, const char *name)
{
    const cg_metric *metric = &tables->profile->metrics.items[order[type]];
    size_t samples = 0; /* from 1 */
    for (size_t i = 0; i < tables->profile->metrics.count; i++)
        samples = order[i] == metric->samples ? i + 1 : samples;
    cg_buffer remark = {0};
    cg_buffer_format(&remark, "#cgraph-prof type=%zu samples=%zu size=%" PRIu64 "%s%s", type + 1,
                     samples, sample_size_of(metric),
                     metric->noise == CG_NOISE_EXACT      ? " exact"
                     : metric->noise == CG_NOISE_MEASURED ? " measured"
                                                          : "",
                     metric->hidden ? " hidden" : "");
    if (strcmp(name, metric->name) != 0)
        cg_buffer_format(&remark, " name=%s", metric->name);
    cg_wire_add_number(tables->out, COMMENT, cg_pprof_string_index(tables, remark.data));
    cg_buffer_free(&remark);
}

static uint64_t period_of(const cg_profile *profile, const cg_metric *metric)
{
    const cg_metric *samples =
        metric->samples == CG_NONE ? NULL : &profile->metrics.items[metric->samples];
    if (samples && samples->total && !samples->fractional)
        return cg_pprof_value(metric, metric->total / samples->total);
    return sample_size_of(metric);
}

/* Parca files a profile under its date. The current time would make the bytes differ on every run,
 * so it is the recording's date, unless SOURCE_DATE_EPOCH gives another. */
static uint64_t date_of(const cg_profile *profile)
{
    uint64_t seconds;
    if (cg_span_to_u64(cg_span_of(getenv("SOURCE_DATE_EPOCH")), &seconds) &&
        seconds <= INT64_MAX / CG_BILLION)
        return seconds * CG_BILLION;
    return profile->date_ns;
}

void cg_pprof_add_types(cg_pprof_tables *tables, const cg_id *order)
{
    const cg_profile *profile = tables->profile;
    cg_pool names = {0};
    for (size_t i = 0; i < profile->metrics.count; i++)
        cg_pool_add(&names, cg_span_of(profile->metrics.items[i].name));
    const char *name = NULL; /* after the loop, that of the chosen metric */
    for (size_t i = 0; i < profile->metrics.count; i++) {
        name = name_type(&names, &profile->metrics.items[order[i]]);
        add_type(tables, SAMPLE_TYPE, &profile->metrics.items[order[i]], name);
        add_remark(tables, order, i, name);
    }
    char runs[48];
    snprintf(runs, sizeof runs, "#cgraph-prof runs=%zu", profile->runs);
    cg_wire_add_number(tables->out, COMMENT, cg_pprof_string_index(tables, runs));
    const cg_metric *chosen = &profile->metrics.items[order[profile->metrics.count - 1]];
    add_type(tables, PERIOD_TYPE, chosen, name);
    cg_wire_add_number(tables->out, PERIOD, period_of(profile, chosen));
    cg_wire_add_number(tables->out, DEFAULT_TYPE, cg_pprof_string_index(tables, name));
    cg_wire_add_number(tables->out, DATE, date_of(profile));
    cg_pool_free(&names);
}

typedef struct {
    const cg_metric *metrics;
    cg_id chosen;
} metric_order;

static int compare_metrics(const void *context, cg_id a, cg_id b)
{
    const metric_order *order = context;
    int by_choice = CG_COMPARE(a == order->chosen, b == order->chosen);
    return by_choice ? by_choice : strcmp(order->metrics[a].name, order->metrics[b].name);
}

cg_id *cg_pprof_order_metrics(const cg_profile *profile, cg_id chosen)
{
    return cg_ids_in_order(profile->metrics.count, compare_metrics,
                           &(metric_order){profile->metrics.items, chosen});
}
