/* formats/native/machine.h: what the unwinder has to know about each instruction set. */
#ifndef CG_NATIVE_MACHINE_H
#define CG_NATIVE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

/* No machine has more general registers than this. */
enum { CG_REGISTERS = 32 };

/* Where the kernel saves the registers of the code that a signal interrupts, in bytes from the
 * stack pointer with which the handler starts. */
typedef struct {
    uint16_t registers_at; /* all of them, in order, and then the program counter */
    uint16_t magic_at;
    uint64_t magic;
} cg_signal_frame;

/* Registers have DWARF's numbers. All these machines are little-endian. */
typedef struct {
    uint16_t elf_machine;
    uint8_t word_bytes, register_count;
    uint8_t stack_pointer, frame_pointer, return_address;
    bool has_link_register; /* a call leaves its return address there, and not on the stack */
    bool signs_addresses;   /* the upper bits of a return address may hold a signature */
    const cg_signal_frame *signal_frame; /* NULL if call frame information describes it */
} cg_machine;

extern const cg_machine cg_x86_64, cg_i386, cg_aarch64;

#endif
