#include "formats/dump/heap.h"

#include <math.h>

#include "formats/input/hex.h"

static bool take_number(cg_span *text, uint64_t *number, const char *ending)
{
    *text = cg_span_trim(*text);
    if (!cg_span_take_u64(text, number))
        return false;
    *text = cg_span_trim(*text);
    return cg_span_take(text, ending);
}

bool cg_heap_take_counts(cg_span *text, cg_heap_counts *counts)
{
    return take_number(text, &counts->in_use.objects, ":") &&
           take_number(text, &counts->in_use.bytes, "[") &&
           take_number(text, &counts->allocated.objects, ":") &&
           take_number(text, &counts->allocated.bytes, "]");
}

bool cg_heap_read_stack(cg_dump *dump, cg_span addresses)
{
    cg_dump_start_stack(dump);
    for (uint64_t address; cg_take_hex(&addresses, &address);) {
        if (!cg_dump_add_address(dump, address, true))
            return false;
    }
    cg_span rest = cg_span_take_word(&addresses);
    return !rest.length || cg_reading_expected(dump->samples.reading, "an address", rest);
}

/* ---- Metrics
 *
 * The metrics of all that was allocated come first, if the dump has that, and then those of what is
 * in use. Each group has one for objects, one for bytes and, if the heap was sampled, a hidden one
 * that counts the samples. */

static bool is_sampled(cg_heap_kind kind)
{
    return kind.period > 1;
}

/* An object as large as the period is nearly always sampled, so its bytes are far more certain than
 * one sample suggests. Bytes are therefore judged as one sample for each period, which for small
 * objects is the real number. Otherwise a leak of a few huge buffers would pass for noise. */
static cg_id add_metrics(cg_profile *profile, cg_heap_kind kind, const char *const names[3])
{
    cg_id objects = cg_profile_metric(profile, cg_span_of(names[0]), cg_span_of("count"));
    cg_id bytes = cg_profile_metric(profile, cg_span_of(names[1]), cg_span_of("bytes"));
    if (is_sampled(kind)) {
        cg_id samples = cg_profile_metric(profile, cg_span_of(names[2]), cg_span_of("count"));
        cg_metric *metrics = profile->metrics.items;
        metrics[samples].hidden = true;
        metrics[objects].samples = metrics[samples].samples = samples;
        metrics[bytes].sample_size = (double)kind.period;
    }
    return bytes;
}

void cg_heap_add_metrics(cg_reading *reading, cg_heap_kind kind)
{
    static const char *const allocated[] = {"alloc_objects", "alloc_space", "alloc_samples"};
    static const char *const in_use[] = {"inuse_objects", "inuse_space", "inuse_samples"};
    static const char *const growth[] = {"objects", "space", "samples"};
    cg_profile *profile = reading->profile;
    if (kind.has_allocated)
        add_metrics(profile, kind, allocated);
    profile->default_metric = add_metrics(profile, kind, kind.is_growth ? growth : in_use);
}

/* Samples are a Poisson process over the allocated bytes, so an object of s bytes is sampled with
 * probability 1 - exp(-s / period). As in jeprof and pprof, s is the mean size on the stack.
 * jemalloc 5.3 knows the real sizes, and adjusts what it writes so that this gives its estimate. */
static double scale_of(cg_heap_amount sampled, uint64_t period)
{
    if (!sampled.objects || !sampled.bytes)
        return 1;
    return -1 / expm1(-(double)sampled.bytes / (double)sampled.objects / (double)period);
}

/* Fills the metrics that add_metrics made, and moves *next past them. */
static bool add_costs(cg_heap_kind kind, cg_heap_amount amount, cg_cost **next)
{
    cg_cost *costs = *next;
    costs[0] = amount.objects;
    costs[1] = amount.bytes;
    *next += 2;
    if (!is_sampled(kind))
        return true;
    costs[2] = amount.objects;
    *next += 1;
    double scale = scale_of(amount, kind.period);
    for (size_t i = 0; i < 2; i++) {
        double estimate = round((double)costs[i] * scale);
        if (estimate >= 0x1p64)
            return false;
        costs[i] = (cg_cost)estimate;
    }
    return true;
}

bool cg_heap_costs(cg_reading *reading, cg_heap_kind kind, cg_heap_counts counts,
                   cg_dump_costs *costs)
{
    *costs = (cg_dump_costs){0};
    cg_cost *next = costs->of;
    return ((!kind.has_allocated || add_costs(kind, counts.allocated, &next)) &&
            add_costs(kind, counts.in_use, &next)) ||
           cg_reading_fail(reading, CG_COST_OVERFLOW);
}
