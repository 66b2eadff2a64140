#include "cg/base/amount.h"

#include <math.h>
#include <stdio.h>

#include "cg/base/text.h"

long double cg_amount_value(cg_cost cost, cg_scale scale)
{
    return (long double)cost * scale.factor / (scale.fractional ? CG_BILLION : 1);
}

/* Writes the digits of a number, with a point before the last `decimals` of them, and returns their
 * end. */
static char *put_digits(char *out, uint64_t number, int decimals)
{
    int places = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        places++;
    places = CG_MAX(places, decimals + 1);
    char *end = out + places + (decimals > 0), *at = end;
    for (int place = 0; place < places; place++, number /= 10) {
        if (place && place == decimals)
            *--at = '.';
        *--at = (char)('0' + number % 10);
    }
    return end;
}

static cg_amount spell_digits(uint64_t number, int decimals)
{
    cg_amount amount;
    *put_digits(amount.text, number, decimals) = '\0';
    return amount;
}

static const double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

/* Returns false if the value is out of range, or so near a tie that only printf's exact arithmetic
 * can tell which way to round. */
static bool scale_and_round(double value, int decimals, int64_t *rounded)
{
    double scaled = value * powers_of_ten[decimals];
    if (!(scaled >= 0 && scaled < 1e12))
        return false;
    *rounded = (int64_t)(scaled + 0.5);
    return fabs(scaled - (double)*rounded) < 0.499;
}

/* Writes the number without a terminator, and returns its end. It leaves two bytes of a cg_amount
 * free, for a leading "~" and a trailing "%". */
static char *put_fixed(char *out, double value, int decimals)
{
    int64_t rounded;
    if (scale_and_round(value, decimals, &rounded))
        return put_digits(out, (uint64_t)rounded, decimals);
    snprintf(out, sizeof(cg_amount) - 2, "%.*f", decimals, value);
    return out + strlen(out);
}

cg_amount cg_amount_fixed(double value, int decimals)
{
    cg_amount amount;
    *put_fixed(amount.text, value, decimals) = '\0';
    return amount;
}

double cg_round_fixed(double value, int decimals)
{
    int64_t rounded;
    return scale_and_round(value, decimals, &rounded)
               ? (double)rounded / powers_of_ten[decimals]
               : strtod(cg_amount_fixed(value, decimals).text, NULL);
}

static void trim_fraction(char *text)
{
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    if (end[-1] == '.')
        end--;
    *end = '\0';
}

cg_amount cg_amount_exact(cg_cost cost, cg_scale scale)
{
    if (cg_scale_is_whole(scale))
        return spell_digits(cost, 0);
    cg_amount amount;
    if (scale.factor == 1)
        amount = spell_digits(cost, 9);
    else
        snprintf(amount.text, sizeof amount.text, "%.*Lf", scale.fractional ? 9 : 3,
                 cg_amount_value(cost, scale));
    trim_fraction(amount.text);
    return amount;
}

cg_amount cg_amount_grouped(cg_cost cost, cg_scale scale)
{
    cg_amount plain = cg_amount_exact(cost, scale), grouped = {{0}};
    size_t digits = strcspn(plain.text, "."), out = 0;
    for (size_t i = 0; plain.text[i] && out + 2 < sizeof grouped.text; i++) {
        if (i && i < digits && (digits - i) % 3 == 0)
            grouped.text[out++] = ',';
        grouped.text[out++] = plain.text[i];
    }
    return grouped;
}

static const char *const times[] = {"ns", "\xc2\xb5s", "ms", "s", NULL};
static const char *const sizes[] = {"bytes", "kB", "MB", "GB", "TB", NULL};

cg_prefixes cg_prefixes_of(const char *unit_name, cg_scale scale)
{
    const cg_unit *unit = cg_unit_is_count(unit_name) ? NULL : cg_unit_find(cg_span_of(unit_name));
    if (unit && unit->dimension == CG_DIMENSION_TIME)
        return (cg_prefixes){(double)unit->size, times};
    if (unit && unit->dimension == CG_DIMENSION_TICKS && scale.tick_ns)
        return (cg_prefixes){(double)scale.tick_ns, times};
    if (unit && unit->dimension == CG_DIMENSION_MEMORY)
        return (cg_prefixes){(double)unit->size, sizes};
    return (cg_prefixes){0};
}

static cg_amount with_prefix(long double value, const char *const *unit_names)
{
    size_t step = 0;
    for (; value >= 999.5L && unit_names[step + 1]; step++)
        value /= 1000;
    int decimals = value >= 99.95L || !step ? 0 : value >= 9.995L ? 1 : 2;
    cg_amount amount;
    snprintf(amount.text, sizeof amount.text, "%.*Lf %s", decimals, value, unit_names[step]);
    return amount;
}

cg_amount cg_amount_readable(cg_cost cost, cg_scale scale, const char *unit)
{
    if (!cost)
        return (cg_amount){"0"};
    cg_prefixes prefixes = cg_prefixes_of(unit, scale);
    if (prefixes.names)
        return with_prefix(cg_amount_value(cost, scale) * prefixes.size, prefixes.names);
    cg_amount amount = cg_amount_grouped(cost, scale);
    if (!cg_unit_is_count(unit)) {
        size_t used = strlen(amount.text);
        cg_span name = cg_text_head(cg_span_of(unit), 24);
        snprintf(amount.text + used, sizeof amount.text - used, " %.*s", CG_SHOW(name));
    }
    return amount;
}

double cg_percent(cg_cost cost, cg_cost total)
{
    return total ? (100.0 * (double)cost) / (double)total : 0;
}

cg_amount cg_amount_percent(cg_figure figure, cg_cost total, int decimals)
{
    if (!figure.known)
        return (cg_amount){"-"};
    cg_amount amount;
    amount.text[0] = '~';
    char *end = put_fixed(amount.text + !figure.exact, cg_percent(figure.value, total), decimals);
    memcpy(end, "%", 2);
    return amount;
}

cg_amount cg_amount_change(double percent, int decimals)
{
    cg_amount amount;
    snprintf(amount.text, sizeof amount.text, "%+.*f%%", decimals, percent);
    if (!strpbrk(amount.text, "123456789"))
        memmove(amount.text, amount.text + 1, strlen(amount.text));
    return amount;
}
