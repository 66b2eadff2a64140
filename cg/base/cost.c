#include "cg/base/cost.h"

enum { FRACTION_DIGITS = 9, LARGEST_EXPONENT = 1000000000 };

cg_cost cg_cost_share(cg_cost cost, cg_cost part, cg_cost whole)
{
    cg_cost product;
    if (!__builtin_mul_overflow(cost, part, &product)) /* dividing a wider number is slow */
        return product / whole;
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    return (cg_cost)((wide)cost * part / whole);
#else
    long double share = (long double)cost * part / whole;
    return part == whole || share >= (long double)cost ? cost : (cg_cost)share;
#endif
}

cg_cost cg_cost_common_divisor(cg_cost a, cg_cost b)
{
    while (b) {
        cg_cost rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool take_minus(cg_span *text)
{
    return !cg_span_take(text, "+") && cg_span_take(text, "-");
}

static bool take_exponent(cg_span *text, int64_t *exponent)
{
    *exponent = 0;
    if (!cg_span_take(text, "e") && !cg_span_take(text, "E"))
        return true;
    bool negative = take_minus(text);
    uint64_t size;
    if (!cg_span_take_u64(text, &size))
        return false;
    *exponent = (int64_t)CG_MIN(size, LARGEST_EXPONENT) * (negative ? -1 : 1);
    return true;
}

/* The digit at a place in the number, counted from its first digit and ignoring the point. Places
 * outside the number are 0. */
static unsigned digit_at(cg_span before, cg_span after, int64_t place)
{
    if (place < 0 || (size_t)place >= before.length + after.length)
        return 0;
    size_t at = (size_t)place;
    return (unsigned)((at < before.length ? before.data[at] : after.data[at - before.length]) -
                      '0');
}

bool cg_decimal_parse(cg_span text, cg_decimal *number)
{
    bool negative = take_minus(&text);
    cg_span before = cg_span_take_digits(&text), after = {0};
    if (cg_span_take(&text, "."))
        after = cg_span_take_digits(&text);
    int64_t exponent, digits = (int64_t)(before.length + after.length);
    if (!digits || !take_exponent(&text, &exponent) || text.length)
        return false;

    int64_t point = (int64_t)before.length + exponent;
    uint64_t whole = 0;
    for (int64_t place = 0; place < point && (whole || place < digits); place++) {
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, digit_at(before, after, place), &whole))
            return false;
    }
    uint32_t billionths = 0;
    if (point < digits) {
        for (int64_t place = point; place < point + FRACTION_DIGITS; place++)
            billionths = billionths * 10 + digit_at(before, after, place);
        billionths += digit_at(before, after, point + FRACTION_DIGITS) >= 5;
    }
    if (__builtin_add_overflow(whole, billionths / CG_BILLION, &whole))
        return false;
    billionths = (uint32_t)(billionths % CG_BILLION);
    *number = (cg_decimal){whole, billionths, negative && (whole || billionths)};
    return true;
}

bool cg_decimal_to_billionths(cg_decimal number, cg_cost *cost)
{
    return !__builtin_mul_overflow(number.whole, CG_BILLION, cost) &&
           !__builtin_add_overflow(*cost, number.billionths, cost);
}

void cg_column_free(cg_column *column)
{
    free(column->values);
    free(column->marks);
    *column = (cg_column){0};
}

static void *extend_zeroed(void *cells, size_t *count, cg_id at, size_t size)
{
    size_t old_count = *count;
    *count = CG_MAX((size_t)at + 1, 2 * old_count + 16);
    char *bytes = cg_resize(cells, *count, size);
    memset(bytes + old_count * size, 0, (*count - old_count) * size);
    return bytes;
}

void cg_column_extend(cg_column *column, cg_id at)
{
    if (at >= column->value_count)
        column->values = extend_zeroed(column->values, &column->value_count, at, sizeof(cg_cost));
}

void cg_column_mark(cg_column *column, cg_id at, uint8_t marks)
{
    if (!marks)
        return;
    if (at >= column->mark_count)
        column->marks = extend_zeroed(column->marks, &column->mark_count, at, 1);
    column->marks[at] |= marks;
}

bool cg_column_scale(cg_column *column, cg_cost factor)
{
    for (size_t i = 0; i < column->value_count; i++) {
        if (__builtin_mul_overflow(column->values[i], factor, &column->values[i]))
            return false;
    }
    return true;
}
