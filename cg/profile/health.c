#include "cg/profile/health.h"

#include "cg/base/amount.h"

/* Nearly every recording has a few broken stacks and samples without a symbol, so those are
 * reported only when common. A depth limit removes the outer frames of just the deep stacks, which
 * skews the figures much sooner. */
enum { CUT_PERCENT = 1, COMMON_PERCENT = 10, FEWEST_TELLING_SAMPLES = 10 };

static void add(uint64_t *sum, uint64_t count)
{
    *sum = cg_cost_saturating_add(*sum, count);
}

void cg_health_add(cg_health *sum, const cg_health *health)
{
    add(&sum->samples, health->samples);
    add(&sum->lost_samples, health->lost_samples);
    add(&sum->stacks, health->stacks);
    add(&sum->too_deep, health->too_deep);
    add(&sum->too_large, health->too_large);
    add(&sum->broken, health->broken);
    add(&sum->cost, health->cost);
    add(&sum->nameless_cost, health->nameless_cost);
    if (health->remedies)
        sum->remedies = health->remedies;
}

double cg_health_lost_percent(const cg_health *health)
{
    return cg_percent(health->lost_samples,
                      cg_cost_saturating_add(health->samples, health->lost_samples));
}

static void add_fault(cg_buffer *line, double percent, const char *fault, const char *remedy)
{
    cg_buffer_format(line, "%s%s%% of %s (%s)", line->length ? "; " : "",
                     cg_amount_fixed(percent, 0).text, fault, remedy);
}

static bool is_common(double percent, uint64_t samples)
{
    return percent >= COMMON_PERCENT && percent / 100 * (double)samples >= FEWEST_TELLING_SAMPLES;
}

static void add_faults_of_stacks(cg_buffer *line, const cg_health *health)
{
    size_t before = line->length;
    double too_deep = cg_percent(health->too_deep, health->stacks);
    double too_large = cg_percent(health->too_large, health->stacks);
    double broken = cg_percent(health->broken, health->stacks);
    if (too_deep >= CUT_PERCENT)
        add_fault(line, too_deep, "stacks are cut", health->remedies->too_deep);
    if (is_common(too_large, health->stacks))
        add_fault(line, too_large, "stacks are cut", health->remedies->too_large);
    if (is_common(broken, health->stacks))
        add_fault(line, broken, "stacks are broken", health->remedies->broken);
    if (line->length > before)
        cg_buffer_add_text(line, ", so outer stack costs are too low");
}

void cg_health_describe(cg_buffer *out, const cg_health *health)
{
    if (!health->remedies)
        return;
    cg_buffer line = {0};
    if (cg_health_has_loss(health))
        add_fault(&line, cg_health_lost_percent(health), "samples were lost",
                  health->remedies->lost);
    add_faults_of_stacks(&line, health);
    double nameless = cg_percent(health->nameless_cost, health->cost);
    if (is_common(nameless, health->samples))
        add_fault(&line, nameless, "cost has no symbol", health->remedies->nameless);
    if (line.length)
        cg_buffer_format(out, "%s.", line.data);
    cg_buffer_free(&line);
}
