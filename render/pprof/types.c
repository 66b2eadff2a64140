#include "render/pprof/types.h"

#include <inttypes.h>

#include "cg/base/unit.h"
#include "render/pprof/wire.h"

enum { SAMPLE_TYPE = 1, PERIOD_TYPE = 11, PERIOD, COMMENT, DEFAULT_TYPE };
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

static void add_type(cg_pprof_tables *tables, unsigned field, const cg_metric *metric)
{
    const cg_unit *time = time_unit_of(metric);
    cg_buffer unit = {0}, type = {0};
    if (metric->fractional)
        cg_buffer_format(&unit, "nano%s", time ? "seconds" : metric->unit);
    else
        cg_buffer_add_text(&unit, time ? time->long_name : metric->unit);
    cg_wire_add_number(&type, TYPE_NAME, cg_pprof_string_index(tables, metric->name));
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
static void add_remark(cg_pprof_tables *tables, const cg_id *order, size_t type)
{
    const cg_metric *metric = &tables->profile->metrics.items[order[type]];
    size_t samples = 0; /* from 1 */
    for (size_t i = 0; i < tables->profile->metrics.count; i++)
        samples = order[i] == metric->samples ? i + 1 : samples;
    char remark[128];
    snprintf(remark, sizeof remark, "#cgraph-prof type=%zu samples=%zu size=%" PRIu64 "%s%s",
             type + 1, samples, sample_size_of(metric),
             metric->noise == CG_NOISE_EXACT      ? " exact"
             : metric->noise == CG_NOISE_MEASURED ? " measured"
                                                  : "",
             metric->hidden ? " hidden" : "");
    cg_wire_add_number(tables->out, COMMENT, cg_pprof_string_index(tables, remark));
}

static uint64_t period_of(const cg_profile *profile, const cg_metric *metric)
{
    const cg_metric *samples =
        metric->samples == CG_NONE ? NULL : &profile->metrics.items[metric->samples];
    if (samples && samples->total && !samples->fractional)
        return cg_pprof_value(metric, metric->total / samples->total);
    return sample_size_of(metric);
}

void cg_pprof_add_types(cg_pprof_tables *tables, const cg_id *order)
{
    const cg_profile *profile = tables->profile;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        add_type(tables, SAMPLE_TYPE, &profile->metrics.items[order[i]]);
        add_remark(tables, order, i);
    }
    char runs[48];
    snprintf(runs, sizeof runs, "#cgraph-prof runs=%zu", profile->runs);
    cg_wire_add_number(tables->out, COMMENT, cg_pprof_string_index(tables, runs));
    const cg_metric *chosen = &profile->metrics.items[order[profile->metrics.count - 1]];
    add_type(tables, PERIOD_TYPE, chosen);
    cg_wire_add_number(tables->out, PERIOD, period_of(profile, chosen));
    cg_wire_add_number(tables->out, DEFAULT_TYPE, cg_pprof_string_index(tables, chosen->name));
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
