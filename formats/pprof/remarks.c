#include "formats/pprof/remarks.h"

/* The export changes a name that other tools would refuse, and gives the real one in the remark. */
static void restore_name(cg_profile *profile, cg_metric *metric, cg_span name)
{
    const char *text = cg_profile_text(profile, name);
    if (text && cg_profile_find_metric(profile, text) == CG_NONE)
        metric->name = text;
}

/* "type=2 samples=1 size=0 measured hidden name=cpu-clock", where types count from 1. */
static bool apply_remark(cg_profile *profile, cg_span words)
{
    uint64_t type, samples, size;
    if (!cg_span_take(&words, "type=") || !cg_span_take_u64(&words, &type) ||
        !cg_span_take(&words, " samples=") || !cg_span_take_u64(&words, &samples) ||
        !cg_span_take(&words, " size=") || !cg_span_take_u64(&words, &size) || !type ||
        CG_MAX(type, samples) > profile->metrics.count)
        return false;
    cg_metric *metric = &profile->metrics.items[type - 1];
    metric->samples = samples ? (cg_id)samples - 1 : CG_NONE;
    metric->sample_size = (double)size;
    if (cg_span_take(&words, " exact"))
        metric->noise = CG_NOISE_EXACT;
    if (cg_span_take(&words, " measured"))
        metric->noise = CG_NOISE_MEASURED;
    metric->hidden = cg_span_take(&words, " hidden") && type - 1 != profile->default_metric;
    if (cg_span_take(&words, " name="))
        restore_name(profile, metric, words);
    return true;
}

bool cg_pprof_apply_remarks(const cg_pprof_file *file)
{
    bool found = false;
    for (size_t i = 0; i < file->strings.count; i++) {
        cg_span text = file->strings.items[i];
        uint64_t runs;
        if (!cg_span_take(&text, "#cgraph-prof "))
            continue;
        if (cg_span_take(&text, "runs=") && cg_span_to_u64(text, &runs) && runs &&
            runs <= UINT32_MAX)
            file->reading->profile->runs = (size_t)runs;
        else
            found |= apply_remark(file->reading->profile, text);
    }
    return found;
}
