/* cg/compare/verdict.h: what a gate found. */
#ifndef CG_VERDICT_H
#define CG_VERDICT_H

#include "cg/base/memory.h"

typedef struct {
    const char *expression; /* as it was typed */
    bool *selected;         /* by node */
    size_t count;           /* of those */
    bool selects_whole;     /* the program as a whole, which may have no node */
    bool tests_change;      /* then the comparison's causes are those among the selected */
    double least_growth;    /* the smallest that it asks about, in percent; 0 for any or none */
} cg_verdict;

static inline bool cg_verdict_fails(const cg_verdict *verdict)
{
    return verdict->count || verdict->selects_whole;
}

#endif
