#include "cg/base/unit.h"

#include <strings.h>

#include "cg/base/cost.h"

static const cg_unit units[] = {
    {"ns", CG_DIMENSION_TIME, 1, "nanoseconds", {"nanosecond"}},
    {"10ns", CG_DIMENSION_TIME, 10, NULL, {0}},
    {"us", CG_DIMENSION_TIME, 1000, "microseconds", {"microsecond", "\xc2\xb5s"}},
    {"ms", CG_DIMENSION_TIME, 1000000, "milliseconds", {"millisecond"}},
    {"seconds", CG_DIMENSION_TIME, CG_BILLION, "seconds", {"second", "sec", "s"}},
    {"bytes", CG_DIMENSION_MEMORY, 1, "bytes", {"byte"}},
    {"kilobytes", CG_DIMENSION_MEMORY, UINT64_C(1) << 10, "kilobytes", {"kilobyte", "kb"}},
    {"megabytes", CG_DIMENSION_MEMORY, UINT64_C(1) << 20, "megabytes", {"megabyte", "mb"}},
    {"cycles", CG_DIMENSION_CYCLES, 1, NULL, {0}},
    {"kcycles", CG_DIMENSION_CYCLES, 1000, NULL, {0}},
    {"mcycles", CG_DIMENSION_CYCLES, 1000000, NULL, {0}},
    {"gcycles", CG_DIMENSION_CYCLES, CG_BILLION, NULL, {0}},
    {"ticks", CG_DIMENSION_TICKS, 1, NULL, {0}},
    {"permille", CG_DIMENSION_SHARE_OF_TIME, 1, NULL, {0}},
};

static bool equals_ignoring_case(cg_span text, const char *name)
{
    return name && strlen(name) == text.length && strncasecmp(name, text.data, text.length) == 0;
}

static bool has_name(const cg_unit *unit, cg_span name)
{
    for (size_t i = 0; i < CG_COUNT(unit->other_names); i++) {
        if (equals_ignoring_case(name, unit->other_names[i]))
            return true;
    }
    return equals_ignoring_case(name, unit->name) || equals_ignoring_case(name, unit->long_name);
}

const cg_unit *cg_unit_find(cg_span name)
{
    for (size_t i = 0; i < CG_COUNT(units); i++) {
        if (has_name(&units[i], name))
            return &units[i];
    }
    return NULL;
}

const cg_unit *cg_unit_at(size_t index)
{
    return index < CG_COUNT(units) ? &units[index] : NULL;
}

uint64_t cg_unit_nanoseconds(const char *name)
{
    const cg_unit *unit = cg_unit_find(cg_span_of(name));
    return unit && unit->dimension == CG_DIMENSION_TIME ? unit->size : 0;
}

bool cg_unit_is_count(const char *name)
{
    return !*name || strcmp(name, "count") == 0 || strcmp(name, "none") == 0;
}
