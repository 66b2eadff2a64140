/* formats/perf/data/registers.h: the user's registers in a sample, as the unwinder needs them. */
#ifndef CG_PERF_REGISTERS_H
#define CG_PERF_REGISTERS_H

#include "formats/native/unwind.h"
#include "formats/perf/data/record.h"

/* How Linux numbers one machine's registers. */
typedef struct cg_perf_register_set cg_perf_register_set;

/* The set for a process under a kernel whose machine has this name in uname. An empty name stands
 * for this machine. NULL if we cannot unwind such a process. */
const cg_perf_register_set *cg_perf_register_set_find(cg_span kernel_machine, bool is_32_bit);

/* Sets the state's machine, registers and `pc` from the `values` of the registers whose bits are in
 * `recorded`. Returns whether the stack pointer and the program counter are among them. */
bool cg_perf_registers_read(const cg_perf_register_set *set, uint64_t recorded, cg_span values,
                            cg_unwinding *state);

#endif
