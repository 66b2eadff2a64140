#include "cg/view/closure.h"

struct cg_closure {
    size_t count, words; /* a row of `words` for each node */
    uint64_t rows[];
};

cg_closure *cg_closure_new(size_t count)
{
    size_t words = count / 64 + 1;
    cg_closure *closure = cg_allocate(1, sizeof *closure + count * words * sizeof *closure->rows);
    *closure = (cg_closure){count, words};
    return closure;
}

void cg_closure_free(cg_closure *closure)
{
    free(closure);
}

bool cg_closure_leads(const cg_closure *closure, cg_id from, cg_id to)
{
    return closure->rows[from * closure->words + to / 64] >> (to % 64) & 1;
}

void cg_closure_add(cg_closure *closure, cg_id from, cg_id to)
{
    if (cg_closure_leads(closure, from, to))
        return;
    const uint64_t *gained = &closure->rows[to * closure->words];
    for (cg_id node = 0; node < closure->count; node++) {
        if (node != from && !cg_closure_leads(closure, node, from))
            continue;
        uint64_t *row = &closure->rows[node * closure->words];
        for (size_t word = 0; word < closure->words; word++)
            row[word] |= gained[word];
        row[to / 64] |= UINT64_C(1) << (to % 64);
    }
}
