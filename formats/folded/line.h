/* formats/folded/line.h: classifies the lines of a file of folded stacks. */
#ifndef CG_FOLDED_LINE_H
#define CG_FOLDED_LINE_H

#include "cg/base/cost.h"

typedef enum {
    CG_FOLDED_BLANK,
    CG_FOLDED_COMMENT,
    CG_FOLDED_STACK,
    CG_FOLDED_MESSAGE, /* a profiler's message, even if it ends in a number */
    CG_FOLDED_OTHER
} cg_folded_line_kind;

/* Removes trailing blanks from the line. If it is a stack, also sets *stack and *weight. */
cg_folded_line_kind cg_folded_classify(cg_span *line, cg_span *stack, cg_decimal *weight);

/* Splits at the last blank. Leaves `stack` without its blanks at either end. */
bool cg_folded_split_weight(cg_span line, cg_span *stack, cg_decimal *weight);

/* Whether the first bytes of a file are folded stacks. */
bool cg_folded_sniff(cg_span head);

#endif
