/* cg/base/amount.h: costs and percentages as text. No locale applies. */
#ifndef CG_AMOUNT_H
#define CG_AMOUNT_H

#include "cg/base/cost.h"
#include "cg/base/unit.h"

/* How a stored cost becomes an amount of its unit. */
typedef struct {
    bool fractional;    /* stored in billionths */
    long double factor; /* 1, except for a mean of runs or a normalized base */
    uint64_t tick_ns;   /* the length of a tick, if the unit is ticks and we know it; else 0 */
} cg_scale;

#define CG_SCALE_WHOLE ((cg_scale){.factor = 1})

/* Returned by value, so `printf("%s", cg_amount_exact(cost, scale).text)` needs no buffer. */
typedef struct {
    char text[96];
} cg_amount;

static inline bool cg_scale_is_whole(cg_scale scale)
{
    return !scale.fractional && scale.factor == 1;
}

long double cg_amount_value(cg_cost cost, cg_scale scale);

/* For programs: 1234567 or 0.426235677, with no exponent and no digit lost. */
cg_amount cg_amount_exact(cg_cost cost, cg_scale scale);

/* The same with commas: 1,234,567. */
cg_amount cg_amount_grouped(cg_cost cost, cg_scale scale);

/* How to show times and sizes: `names` lists the units in steps of 1000 ("ns", "µs", ...) and ends
 * with NULL, and `size` converts an amount to the first of them. For other units `names` is NULL.
 */
typedef struct {
    double size;
    const char *const *names;
} cg_prefixes;

cg_prefixes cg_prefixes_of(const char *unit, cg_scale scale);

/* For people, with its unit: "1.67 s", "245 MB". A plain count is "1,234". The unit must be
 * clean. */
cg_amount cg_amount_readable(cg_cost cost, cg_scale scale, const char *unit);

/* Faster equivalents of rounding and printing with "%.*f". At most 9 decimals. */
double cg_round_fixed(double value, int decimals);
cg_amount cg_amount_fixed(double value, int decimals);

/* 100 * cost / total, computed as mlprof does; 0 if the total is. */
double cg_percent(cg_cost cost, cg_cost total);

/* "43.8%", "~43.8%" for an estimate, "-" for an unknown. */
cg_amount cg_amount_percent(cg_figure figure, cg_cost total, int decimals);

/* A change in percent, with its sign: "+12.5%", "-0.3%", and "0.0%" where it rounds to nothing. */
cg_amount cg_amount_change(double percent, int decimals);

#endif
