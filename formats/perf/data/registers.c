#include "formats/perf/data/registers.h"

#include <sys/utsname.h>

/* Registers are counted as in Linux's asm/perf_regs.h. */
struct cg_perf_register_set {
    const cg_machine *machine;
    uint8_t stack_pointer, pc, count;
    int8_t dwarf_numbers[CG_REGISTERS + 1]; /* -1 for a register that the unwinder does not need */
};

static const cg_perf_register_set x86_64_set = {
    &cg_x86_64, .stack_pointer = 7, .pc = 8, .count = 24, {0,  3,  2,  1,  4,  5,  6,  7,
                                                           16, -1, -1, -1, -1, -1, -1, -1,
                                                           8,  9,  10, 11, 12, 13, 14, 15}};

static const cg_perf_register_set i386_set = {
    &cg_i386, .stack_pointer = 7, .pc = 8, .count = 9, {0, 3, 1, 2, 6, 7, 5, 4, 8}};

static const cg_perf_register_set aarch64_set = {
    &cg_aarch64, .stack_pointer = 31, .pc = 32, .count = 33, {0,  1,  2,  3,  4,  5,  6,  7,  8,
                                                              9,  10, 11, 12, 13, 14, 15, 16, 17,
                                                              18, 19, 20, 21, 22, 23, 24, 25, 26,
                                                              27, 28, 29, 30, 31, -1}};

const cg_perf_register_set *cg_perf_register_set_find(cg_span kernel_machine, bool is_32_bit)
{
    struct utsname own;
    if (!kernel_machine.length && uname(&own) == 0)
        kernel_machine = cg_span_of(own.machine);
    if (cg_span_is(kernel_machine, "x86_64") ||
        (cg_span_starts(kernel_machine, "i") && cg_span_ends(kernel_machine, "86")))
        return is_32_bit ? &i386_set : &x86_64_set;
    return cg_span_is(kernel_machine, "aarch64") && !is_32_bit ? &aarch64_set : NULL;
}

bool cg_perf_registers_read(const cg_perf_register_set *set, uint64_t recorded, cg_span values,
                            cg_unwinding *state)
{
    cg_fields fields = cg_fields_of(values);
    state->machine = set->machine;
    for (size_t i = 0; i < set->count; i++) {
        uint64_t value = recorded >> i & 1 ? cg_fields_u64(&fields) : 0;
        if (set->dwarf_numbers[i] >= 0)
            state->registers[set->dwarf_numbers[i]] = value;
        if (i == set->pc)
            state->pc = value;
    }
    uint64_t needed = UINT64_C(1) << set->stack_pointer | UINT64_C(1) << set->pc;
    return (recorded & needed) == needed && !fields.is_short;
}
