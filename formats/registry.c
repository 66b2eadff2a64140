#include "formats/registry.h"

extern const cg_format cg_jemalloc_format, cg_gperftools_format, cg_mlton_format, cg_jfr_format,
    cg_pstats_format, cg_heapprofile_format, cg_dhat_format, cg_stackprof_format, cg_ghc_format,
    cg_massif_format, cg_heaptrack_format, cg_speedscope_format, cg_cpuprofile_format,
    cg_spesh_format, cg_parrot_format, cg_dot_format, cg_cog_format, cg_callgrind_format,
    cg_gprof_format, cg_sjsonnet_format, cg_perf_format, cg_pprof_format, cg_trace_format,
    cg_firefox_format, cg_sample_format, cg_stacks_format, cg_folded_format;

/* The first match wins. Folded stacks have no signature, so they come last. perf comes before the
 * formats that search the whole head, because users merge thousands of its files. */
static const cg_format *const formats[] = {
    &cg_mlton_format,      &cg_jfr_format,        &cg_pstats_format,      &cg_sample_format,
    &cg_jemalloc_format,   &cg_gperftools_format, &cg_perf_format,        &cg_heaptrack_format,
    &cg_trace_format,      &cg_firefox_format,    &cg_heapprofile_format, &cg_dhat_format,
    &cg_stackprof_format,  &cg_ghc_format,        &cg_massif_format,      &cg_speedscope_format,
    &cg_cpuprofile_format, &cg_spesh_format,      &cg_parrot_format,      &cg_dot_format,
    &cg_cog_format,        &cg_callgrind_format,  &cg_gprof_format,       &cg_sjsonnet_format,
    &cg_pprof_format,      &cg_stacks_format,     &cg_folded_format,
};

const cg_format *cg_format_at(size_t index)
{
    return index < CG_COUNT(formats) ? formats[index] : NULL;
}

const cg_format *cg_format_named(const char *name)
{
    const cg_format *format;
    for (size_t i = 0; (format = cg_format_at(i)) && strcmp(format->name, name) != 0; i++)
        continue;
    return format;
}

const cg_format *cg_format_detect(cg_span head)
{
    const cg_format *format;
    for (size_t i = 0; (format = cg_format_at(i)) && !format->sniff(head); i++)
        continue;
    return format;
}

bool cg_format_is_last_resort(const cg_format *format)
{
    return format == formats[CG_COUNT(formats) - 1];
}
