/* cg/compare/verdict.h: the result of -fail-if. */
#ifndef CG_VERDICT_H
#define CG_VERDICT_H

#include "cg/base/memory.h"

typedef struct {
    const char *expression; /* as it was typed */
    bool *selected;         /* by node */
    size_t count;           /* how many nodes are selected */
    bool selects_whole;     /* it selects the total, which may have no node */
    bool tests_change;      /* if so, the comparison's causes are selected nodes */
    double least_growth;    /* the smallest growth that it tests for, in percent; or 0 */
} cg_verdict;

static inline bool cg_verdict_fails(const cg_verdict *verdict)
{
    return verdict->count || verdict->selects_whole;
}

#endif
