#include "formats/ghc/ghc.h"

static void take_source(cg_span source, cg_function *function)
{
    cg_span position, column_text;
    uint64_t line = 0, column = 0;
    if (cg_span_cut_last(source, ":(", &function->file, &position)) {
        if (cg_span_take_u64(&position, &line) && cg_span_take(&position, ","))
            cg_span_take_u64(&position, &column);
    } else if (cg_span_cut_last(source, ":", &source, &column_text) &&
               cg_span_cut_last(source, ":", &function->file, &position)) {
        cg_span_take_u64(&position, &line);
        cg_span_take_u64(&column_text, &column);
    }
    function->line = (uint32_t)line;
    function->variant = cg_pair((uint32_t)line, (uint32_t)column);
}

cg_id cg_ghc_master(cg_reading *reading, cg_span label, cg_span module, cg_span source)
{
    cg_function function = {.name = label.length ? label : cg_span_of("(unnamed)"),
                            .module = module};
    take_source(source, &function);
    function.library = cg_span_is(source, "<built-in>") || cg_span_starts(source, "libraries/") ||
                       cg_span_starts(module, "GHC.");
    return cg_reading_master(reading, function);
}

cg_id cg_ghc_add_node(cg_samples *samples, cg_id caller, const cg_ghc_node *node)
{
    cg_reading *reading = samples->reading;
    cg_id copy = cg_samples_place(samples, caller, (cg_frame){.master = node->master});
    bool ok = copy != CG_NONE && cg_reading_charge(reading, CG_GHC_TICKS, copy, node->ticks) &&
              cg_reading_charge(reading, CG_GHC_ALLOC, copy, node->alloc) &&
              cg_reading_add(reading, &reading->profile->copy_calls, copy, node->entries);
    return ok ? copy : CG_NONE;
}
