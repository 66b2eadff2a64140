#include "formats/ghc/ghc.h"

#include "formats/input/json.h"

static bool is_json(cg_span head)
{
    return cg_span_starts(cg_span_trim(head), "{");
}

static bool read_ghc(cg_reading *reading)
{
    cg_profile *profile = reading->profile;
    cg_profile_metric(profile, cg_span_of("ticks"), cg_span_of("ticks"));
    cg_profile_metric(profile, cg_span_of("alloc"), cg_span_of("bytes"));
    profile->metrics.items[CG_GHC_TICKS].sample_size = 1;
    return is_json(cg_input_head(reading->input)) ? cg_ghc_read_json(reading)
                                                  : cg_ghc_read_text(reading);
}

static bool sniff_ghc(cg_span head)
{
    enum { FIRST_LINES_BYTES = 1024 };
    if (is_json(head))
        return cg_json_has_member(head, "cost_centres");
    head.length = CG_MIN(head.length, FIRST_LINES_BYTES);
    return cg_span_find(head, CG_GHC_TITLE);
}

const cg_format cg_ghc_format = {.name = "ghc",
                                 .description = "Haskell: GHC's time and allocation reports",
                                 .family = CG_FAMILY_STACKS,
                                 .sniff = sniff_ghc,
                                 .read = read_ghc};
