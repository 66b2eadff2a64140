/* formats/native/unwind.h: finds a frame's caller, from call frame information and a copy of the
 * stack. Where code has no such information, it follows frame pointers.
 *
 * Asking libdw for the rule at an address is slow, and applying it is fast. So get the rule once
 * for each distinct address, and keep it. */
#ifndef CG_NATIVE_UNWIND_H
#define CG_NATIVE_UNWIND_H

#include "formats/native/machine.h"
#include "formats/native/native.h"

typedef struct {
    const cg_machine *machine;
    const cg_address_space *space;
    uint64_t pc, registers[CG_REGISTERS];
    cg_span stack;
    uint64_t stack_address;      /* of the first byte of `stack` */
    bool is_interrupted;         /* `pc` is the next instruction to run, and not a return address */
    bool has_lost_stack_pointer; /* so that only frame pointers can lead further */
} cg_unwinding;

typedef struct cg_unwind_rule cg_unwind_rule;

/* The rule at an address in the object, or NULL if it has none for this machine. The caller frees
 * it. */
cg_unwind_rule *cg_unwind_rule_new(const cg_machine *machine, cg_object *object, uint64_t address);
/* Accepts NULL. */
void cg_unwind_rule_free(cg_unwind_rule *rule);

/* In these functions, `rule` is the one at the state's `pc`, or just before that if it is a return
 * address. It may be NULL. */

typedef enum {
    CG_UNWIND_STEPPED, /* the state is now the caller's */
    CG_UNWIND_ENDED,   /* there is no caller, or no way to find it */
    CG_UNWIND_RAN_OUT  /* the caller lies beyond the copy of the stack */
} cg_unwind_result;

/* Damaged rules can lead in a circle, so limit the number of steps. Afterwards `is_interrupted`
 * says whether the frame was that of the code to which a signal handler returns. */
cg_unwind_result cg_unwind_step(cg_unwinding *state, const cg_unwind_rule *rule);

/* The return address of an interrupted function that still has it in the link register; otherwise
 * 0. The chain of frame pointers lacks that caller. It needs no copy of the stack. */
uint64_t cg_unwind_leaf_caller(const cg_unwinding *state, const cg_unwind_rule *rule);

#endif
