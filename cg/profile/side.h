/* cg/profile/side.h: the two sides of a comparison. */
#ifndef CG_SIDE_H
#define CG_SIDE_H

#include <stdint.h>

/* The base is the earlier runs, which -base names. Arrays "by side" have these as their indexes. */
typedef enum { CG_SIDE_BASE, CG_SIDE_NEW, CG_SIDE_COUNT } cg_side;

/* A set of sides, such as those on which a function occurs. It is empty outside a comparison. */
typedef uint8_t cg_side_set;
enum {
    CG_ONLY_BASE = 1 << CG_SIDE_BASE,
    CG_ONLY_NEW = 1 << CG_SIDE_NEW,
    CG_BOTH_SIDES = CG_ONLY_BASE | CG_ONLY_NEW
};

static inline cg_side_set cg_side_set_of(cg_side side)
{
    return side == CG_SIDE_BASE ? CG_ONLY_BASE : CG_ONLY_NEW;
}

#endif
