/* cg/profile/pairing/likeness.h: how strongly callers, callees, place and name say that a function
 * that went and one that came are the same. tests/e2e/test_rename_rates.py scores these rules. */
#ifndef CG_LIKENESS_H
#define CG_LIKENESS_H

#include "cg/profile/pairing/surroundings.h"

/* A function that only one side has. */
typedef struct {
    cg_id function;
    /* The words of its name without the scope, in lower case and between spaces: " read line ". */
    const char *words;
    /* A hash of its name on the new side. For a function that went, that is the name which a
     * renamed scope predicts, or 0. */
    uint64_t new_name;
    /* It is library code, or had so few samples that the other side may lack it by chance. Only a
     * renamed scope can then pair it. */
    bool is_doubtful;
} cg_unpaired;

/* The result lasts as long as `texts`. */
const char *cg_likeness_words(const cg_master *master, cg_pool *texts);

/* 0 unless the evidence is enough to pair them; otherwise higher for more. `sides` is by side, and
 * must be up to date with `partners`. The time grows with the calls of whichever has fewer. */
double cg_likeness(cg_surroundings *sides, const cg_id *partners, const cg_unpaired *old,
                   const cg_unpaired *new);

#endif
