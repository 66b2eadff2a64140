#include "formats/spesh/verdict.h"

#include "cg/base/amount.h"

/* Ordered from least to most important. A frame's result is the highest among its copies. */
typedef enum { NOT_LOGGED, NEVER, OFF, COMPILED, FAILED, RESULTS } jit_result;

typedef struct {
    size_t frames[RESULTS], logged;
} tally;

static jit_result result_of_copy(const cg_profile *profile, cg_id attribute, cg_id copy)
{
    static const char *const names[] = {
        [NEVER] = "never", [OFF] = "off", [COMPILED] = "ok", [FAILED] = "failed"};
    cg_id value = cg_profile_attribute_of(profile, attribute, copy);
    for (jit_result result = NEVER; value != CG_NONE && result < RESULTS; result++) {
        if (cg_span_is(cg_pool_span(&profile->texts, value), names[result]))
            return result;
    }
    return NOT_LOGGED;
}

static tally count_results(const cg_profile *profile, bool of_library)
{
    cg_id attribute = cg_profile_find_attribute(profile, profile->traits.jit_key);
    jit_result *results = CG_NEW(jit_result, profile->masters.count);
    for (cg_id copy = 0; attribute != CG_NONE && copy < profile->copies.count; copy++) {
        jit_result *result = &results[profile->copies.items[copy].master];
        *result = CG_MAX(*result, result_of_copy(profile, attribute, copy));
    }
    tally counted = {0};
    for (size_t i = 0; i < profile->masters.count; i++) {
        if (results[i] == NOT_LOGGED || profile->masters.items[i].library != of_library)
            continue;
        counted.frames[results[i]]++;
        counted.logged++;
    }
    free(results);
    return counted;
}

static cg_amount number(size_t count)
{
    return cg_amount_grouped(count, CG_SCALE_WHOLE);
}

void cg_spesh_add_verdict(cg_buffer *out, const cg_profile *profile)
{
    tally counted = count_results(profile, false);
    const char *whose = counted.logged ? "your" : "the runtime's";
    if (!counted.logged)
        counted = count_results(profile, true);
    if (!counted.logged)
        return;
    if (counted.frames[OFF]) {
        cg_buffer_add_text(out, "The JIT was turned off.");
        return;
    }
    cg_buffer_format(out, "The JIT compiled %s of %s %s frame%s and failed on %s",
                     number(counted.frames[COMPILED]).text, whose, number(counted.logged).text,
                     counted.logged == 1 ? "" : "s",
                     counted.frames[FAILED] ? number(counted.frames[FAILED]).text : "none");
    if (counted.frames[NEVER])
        cg_buffer_format(out, "; the other %s ran too seldom to be tried",
                         number(counted.frames[NEVER]).text);
    cg_buffer_add_char(out, '.');
}
