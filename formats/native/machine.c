#include "formats/native/machine.h"

#include <elf.h>

const cg_machine cg_x86_64 = {.elf_machine = EM_X86_64,
                              .word_bytes = 8,
                              .register_count = 17,
                              .stack_pointer = 7,
                              .frame_pointer = 6,
                              .return_address = 16};

const cg_machine cg_i386 = {.elf_machine = EM_386,
                            .word_bytes = 4,
                            .register_count = 9,
                            .stack_pointer = 4,
                            .frame_pointer = 5,
                            .return_address = 8};

/* Linux's struct rt_sigframe. The magic number is the header of the floating-point registers, which
 * are saved first after the general ones: their size, and FPSIMD_MAGIC. */
static const cg_signal_frame aarch64_signal_frame = {
    .registers_at = 312, .magic_at = 592, .magic = UINT64_C(0x21046508001)};

const cg_machine cg_aarch64 = {.elf_machine = EM_AARCH64,
                               .word_bytes = 8,
                               .register_count = 32,
                               .stack_pointer = 31,
                               .frame_pointer = 29,
                               .return_address = 30,
                               .has_link_register = true,
                               .signs_addresses = true,
                               .signal_frame = &aarch64_signal_frame};
