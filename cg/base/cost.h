/* cg/base/cost.h: exact costs, how they are read from text, and columns of them. */
#ifndef CG_COST_H
#define CG_COST_H

#include "cg/base/memory.h"
#include "cg/base/span.h"

/* Whole units of a metric, or billionths of the unit if the metric is fractional. */
typedef uint64_t cg_cost;
#define CG_BILLION UINT64_C(1000000000)

/* The error message for a sum that overflows. */
#define CG_COST_OVERFLOW "the costs add up to more than the limit of 2^64 - 1"

/* A cost that may be unknown (and then has the value 0), or only an estimate. */
typedef struct {
    cg_cost value;
    bool known, exact;
} cg_figure;

static inline cg_figure cg_exact(cg_cost value)
{
    return (cg_figure){value, true, true};
}

/* Stops at 2^64 - 1 instead of failing. Use it for derived sums that are later capped at the
 * total. */
static inline cg_cost cg_cost_saturating_add(cg_cost a, cg_cost b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* Lowers a figure that exceeds `ceiling`, which makes it an estimate. */
static inline cg_figure cg_figure_cap(cg_figure figure, cg_cost ceiling)
{
    return figure.value > ceiling ? (cg_figure){ceiling, true, false} : figure;
}

/* cost * part / whole, rounded down, without overflow. Needs part <= whole and whole > 0. */
cg_cost cg_cost_share(cg_cost cost, cg_cost part, cg_cost whole);

/* The greatest common divisor; that of 0 and b is b. */
cg_cost cg_cost_common_divisor(cg_cost a, cg_cost b);

/* A decimal number as a file spells it, rounded to billionths. */
typedef struct {
    uint64_t whole;
    uint32_t billionths;
    bool negative; /* false for zero, even "-0" */
} cg_decimal;

/* Reads all of `text` as [+-]digits[.digits][e[+-]digits]. False if it is something else, or if its
 * whole part passes 2^64 - 1. */
bool cg_decimal_parse(cg_span text, cg_decimal *number);

/* The magnitude in billionths; false if that passes 2^64 - 1. */
bool cg_decimal_to_billionths(cg_decimal number, cg_cost *cost);

enum { CG_MARK_UNKNOWN = 1, CG_MARK_ESTIMATE = 2 };

/* A cost for each copy, master or arc. Cells that were never touched are exactly 0, so a column
 * needs no resizing. Start from all zeros. */
typedef struct {
    cg_cost *values; /* NULL while no cell was added to */
    uint8_t *marks;
    size_t value_count, mark_count;
} cg_column;

void cg_column_free(cg_column *column);
void cg_column_extend(cg_column *column, cg_id at);

static inline cg_cost cg_column_value(const cg_column *column, cg_id at)
{
    return column->values && at < column->value_count ? column->values[at] : 0;
}

CG_PREFETCHER void cg_column_prefetch(const cg_column *column, cg_id at)
{
    if (at < column->value_count)
        __builtin_prefetch(&column->values[at]);
}

static inline uint8_t cg_column_marks(const cg_column *column, cg_id at)
{
    return at < column->mark_count ? column->marks[at] : 0;
}

/* Returns false if the sum passes 2^64 - 1, and the cell's value is then meaningless. */
static inline bool cg_column_add(cg_column *column, cg_id at, cg_cost cost)
{
    if (at >= column->value_count)
        cg_column_extend(column, at);
    return !__builtin_add_overflow(column->values[at], cost, &column->values[at]);
}

/* Adds cost * factor. False, and the cell stops at 2^64 - 1, if the sum passes that. */
static inline bool cg_column_add_product(cg_column *column, cg_id at, cg_cost cost, cg_cost factor)
{
    bool fits = !__builtin_mul_overflow(cost, factor, &cost);
    fits &= cg_column_add(column, at, cost);
    if (!fits)
        column->values[at] = UINT64_MAX;
    return fits;
}

void cg_column_mark(cg_column *column, cg_id at, uint8_t marks);

/* Multiplies every cell. False on overflow. */
bool cg_column_scale(cg_column *column, cg_cost factor);

/* Makes a figure of a sum of cells, given their marks or-ed together. If a cell was unknown, the
 * sum is only a lower bound and is marked as an estimate; if that sum is 0, the figure is
 * unknown. */
static inline cg_figure cg_figure_of_sum(cg_cost sum, uint8_t marks)
{
    return (cg_figure){sum, sum > 0 || !(marks & CG_MARK_UNKNOWN), !marks};
}

static inline cg_figure cg_column_figure(const cg_column *column, cg_id at)
{
    return cg_figure_of_sum(cg_column_value(column, at), cg_column_marks(column, at));
}

#endif
