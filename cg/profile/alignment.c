#include "cg/profile/alignment.h"

#include <math.h>

/* So few are not expected to come and go by chance; and the largest table of costs that we fill. */
enum { FEW = 4, MOST_CELLS = 1 << 20 };

bool cg_name_is_address(const char *name)
{
    return name[0] == '0' && name[1] == 'x' &&
           !name[2 + strspn(name + 2, "0123456789abcdefABCDEF")];
}

static cg_id *align_by_order(cg_namesakes old, cg_namesakes new)
{
    cg_id *partners = cg_ids_new(old.count);
    for (cg_id i = 0; i < CG_MIN(old.count, new.count); i++)
        partners[i] = i;
    return partners;
}

static int compare_places(const cg_master *a, const cg_master *b)
{
    int order = CG_COMPARE(a->line, b->line);
    order = order ? order : CG_COMPARE(a->variant, b->variant);
    return order || !cg_name_is_address(a->name) ? order : strcmp(a->name, b->name);
}

static cg_id *align_by_place(cg_namesakes old, cg_namesakes new, size_t *matches)
{
    cg_id *partners = cg_ids_new(old.count);
    for (cg_id i = 0, j = 0; i < old.count && j < new.count;) {
        int order = compare_places(old.items[i].master, new.items[j].master);
        partners[i] = order ? CG_NONE : j;
        *matches += !order;
        i += order <= 0;
        j += order >= 0;
    }
    return partners;
}

/* Pairs all of the shorter list, and skips those of the longer that leave the costs most alike.
 * least[i][s] is the mismatch of the best way to pair the first i with s of the longer skipped. */
static cg_id *align_by_cost(cg_namesakes old, cg_namesakes new)
{
    bool has_grown = new.count > old.count;
    cg_namesakes few = has_grown ? old : new, many = has_grown ? new : old;
    size_t width = many.count - few.count + 1;
    if (width == 1 || few.count + 1 > MOST_CELLS / width)
        return align_by_order(old, new);
    double *least = CG_NEW(double, (few.count + 1) * width);
    bool *by_pairing = CG_NEW(bool, (few.count + 1) * width);
    for (size_t cell = 1; cell < (few.count + 1) * width; cell++) {
        size_t i = cell / width, skips = cell % width;
        double heat = many.items[i + skips - 1].heat;
        double paired = i ? least[cell - width] + fabs(few.items[i - 1].heat - heat) : INFINITY;
        double skipped = skips ? least[cell - 1] + heat : INFINITY;
        by_pairing[cell] = paired < skipped;
        least[cell] = fmin(paired, skipped);
    }
    cg_id *partners = cg_ids_new(old.count);
    for (size_t cell = (few.count + 1) * width - 1; cell >= width;) {
        size_t i = cell / width - 1, j = i + cell % width;
        if (by_pairing[cell])
            partners[has_grown ? i : j] = (cg_id)(has_grown ? j : i);
        cell -= by_pairing[cell] ? width : 1;
    }
    free(least);
    free(by_pairing);
    return partners;
}

/* The sum of the changes that this alignment would report. */
static double mismatch(cg_namesakes old, cg_namesakes new, const cg_id *partners)
{
    double sum = 0;
    for (size_t j = 0; j < new.count; j++)
        sum += new.items[j].heat;
    for (size_t i = 0; i < old.count; i++) {
        double heat = partners[i] == CG_NONE ? 0 : new.items[partners[i]].heat;
        sum += fabs(old.items[i].heat - heat) - heat;
    }
    return fmax(sum, 0);
}

/* Going by cost can give a growth the wrong name, but cannot hide it: however they are paired, the
 * namesakes together grew by the same amount. */
cg_id *cg_align_namesakes(cg_namesakes old, cg_namesakes new)
{
    size_t matches = 0;
    cg_id *choices[] = {align_by_order(old, new), align_by_place(old, new, &matches),
                        align_by_cost(old, new)};
    bool have_stayed =
        (old.count != new.count || old.count > FEW) && 2 * matches > CG_MIN(old.count, new.count);
    size_t best = have_stayed ? 1 : 0;
    for (size_t i = 0; i < CG_COUNT(choices); i++) {
        if (2 * mismatch(old, new, choices[i]) + 1e-9 < mismatch(old, new, choices[best]))
            best = i;
    }
    cg_id *chosen = choices[best];
    for (size_t i = 0; i < CG_COUNT(choices); i++) {
        if (choices[i] != chosen)
            free(choices[i]);
    }
    return chosen;
}
