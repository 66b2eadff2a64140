/* formats/native/unwind.h: finds a frame's caller on x86-64, from call frame information and a copy
 * of the stack.
 *
 * Asking libdw for the rule at an address is slow, and applying it is fast. So get the rule once
 * for each distinct address, and keep it. */
#ifndef CG_NATIVE_UNWIND_H
#define CG_NATIVE_UNWIND_H

#include "formats/native/native.h"

/* Registers have DWARF's numbers. */
enum { CG_REGISTER_SP = 7, CG_REGISTER_PC = 16, CG_REGISTERS = 17 };

typedef struct {
    uint64_t registers[CG_REGISTERS];
    cg_span stack;
    uint64_t stack_address; /* of the first byte of `stack` */
    bool is_interrupted;    /* the PC is the next instruction to run, and not a return address */
} cg_unwinding;

typedef struct cg_unwind_rule cg_unwind_rule;

/* The rule at an address in the object, or NULL if there is none. The caller frees it. */
cg_unwind_rule *cg_unwind_rule_new(cg_object *object, uint64_t address);
/* Accepts NULL. */
void cg_unwind_rule_free(cg_unwind_rule *rule);

typedef enum {
    CG_UNWIND_STEPPED, /* the state is now the caller's */
    CG_UNWIND_ENDED,   /* there is no caller, or no way to find it */
    CG_UNWIND_RAN_OUT  /* the caller lies beyond the copy of the stack */
} cg_unwind_result;

/* `rule` may be NULL. Damaged rules can lead in a circle, so limit the number of steps. */
cg_unwind_result cg_unwind_step(cg_unwinding *state, const cg_unwind_rule *rule);

#endif
