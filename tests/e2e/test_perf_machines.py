"""Unwinding the stacks of other machines than x86-64."""

import os
import platform
import re
import shutil
import struct
import subprocess
import unittest

import perf_data as data
from support import FIXTURES, Case
from test_perf_data import WithoutPerf, folded_stacks
from test_perf_recordings import DWARF

OUTER = ("_start", "start", "run")
DESCENT = (*OUTER, "descend", "descend", "descend", "sized_at_run_time")
TRAMPOLINE = "[unknown]"  # the emulator has it in no object
STACKS = [
    (*DESCENT, "leaf"),
    DESCENT,
    (*OUTER, "interrupted_leaf", TRAMPOLINE, "handler", "leaf"),
]
FP, LR, SP, PC = 29, 30, 31, 32

I386_PROGRAM = """\
#define APART __attribute__((noinline))
static volatile char pages[50 * 4096];
static volatile int after;
APART void touch(int count) { while (count--) pages[count * 4096] = 1; }
APART void aligned(void) { _Alignas(64) volatile int count = 50; touch(count); after++; }
APART void descend(int depth) { if (depth) descend(depth - 1); else aligned(); after++; }
__asm__(".globl _start\\n_start: .cfi_startproc\\n.cfi_undefined eip\\npush $1\\ncall descend\\n"
        "mov $1, %eax\\nxor %ebx, %ebx\\nint $0x80\\n.cfi_endproc");
"""


@unittest.skipUnless(shutil.which("qemu-aarch64"), "needs qemu-user")
class AArch64(Case):
    """A real program runs in an emulator, and its snapshots of itself become samples."""

    def snapshots(self, *options):
        """The registers and the stack of each."""
        self.program = self.folder / "app"
        target = ["--target=aarch64-linux", "-fuse-ld=lld", "-nostdlib", "-static"]
        source = FIXTURES / "native/snapshots.c"
        self.run_tool("clang", *target, "-O2", *options, source, "-o", self.program)
        os.utime(self.program, (1, 1))
        output = subprocess.check_output(["qemu-aarch64", "-cpu", "max", self.program])
        found = []
        while output:
            *registers, size = struct.unpack_from("34Q", output)
            found.append((registers, output[34 * 8 :][:size]))
            output = output[34 * 8 + size :]
        return found

    def stack_of(self, sample, fields=data.WITH_STACK, registers=data.ARM_REGISTERS):
        segments = self.run_tool("readelf", "-lW", self.program)
        code = re.search(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", segments)
        offset, start, size = (int(number, 16) for number in code.groups())
        mapping = data.mapping(1, 1, str(self.program), start, size, offset)
        content = data.as_pipe([mapping, sample], fields, machine="aarch64", registers=registers)
        (stack,) = folded_stacks(self, self.write("perf.data", content))
        return stack

    def unwound(self, registers, stack):
        return self.stack_of(data.sample(1, 2, rest=data.user_state(registers, stack)))

    def test_leaves_recursion_and_signal_frames(self):
        for options in (
            ["-fomit-frame-pointer"],
            ["-fno-omit-frame-pointer"],
            ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-g"],  # only .debug_frame
        ):
            with self.subTest(options):
                self.assertEqual([self.unwound(*it) for it in self.snapshots(*options)], STACKS)

    def test_signed_return_addresses(self):
        for key in ("pac-ret+leaf", "pac-ret+leaf+b-key"):
            with self.subTest(key):
                snapshots = self.snapshots(f"-mbranch-protection={key}")
                self.assertEqual([self.unwound(*it) for it in snapshots], STACKS)

    def test_a_short_copy_of_the_stack_gives_its_inner_frames(self):
        registers, stack = self.snapshots()[1]
        short = self.unwound(registers, stack[: registers[FP] + 16 - registers[SP]])
        self.assertEqual(short, ("[unknown]", *DESCENT[-2:]))

    def test_code_without_call_frame_information_is_unwound_by_frame_pointers(self):
        options = ["-fno-asynchronous-unwind-tables", "-fno-unwind-tables"]
        self.assertEqual(self.unwound(*self.snapshots(*options)[1]), DESCENT)

    def test_with_frame_pointers_the_link_register_gives_the_caller_of_a_leaf(self):
        for (registers, stack), expected in zip(self.snapshots()[:2], STACKS, strict=False):
            chain, frame = [data.USER_MARK, registers[PC]], registers[FP]
            while frame:  # as the kernel does
                frame, caller = struct.unpack_from("QQ", stack, frame - registers[SP])
                chain.append(caller)
            sample = data.sample(1, 2, *chain, rest=data.user_state([registers[LR]]))
            found = self.stack_of(sample, data.WITH_REGISTERS, data.LINK_REGISTER)
            self.assertEqual(found, expected)


@unittest.skipUnless(platform.machine() == "x86_64", "needs x86-64")
class I386(WithoutPerf):
    def test_a_32_bit_process(self):
        options = ["-m32", "-nostdlib", "-static", "-fno-pie", "-fomit-frame-pointer"]
        self.compile(*options, source=I386_PROGRAM)
        try:
            self.tool("./app")
        except OSError:
            self.skipTest("this kernel runs no 32-bit programs")
        stacks = self.stacks(self.record(*DWARF))
        self.assertGreaterEqual(stacks["_start", "descend", "descend", "aligned", "touch"], 49)


class Others(Case):
    def test_a_32_bit_arm_process_gets_a_warning(self):
        sample = data.sample(1, 2, rest=data.user_state(range(33), bytes(64), abi=1))
        arm = {"machine": "aarch64", "registers": data.ARM_REGISTERS}
        done = self.run_program("-", stdin=data.as_pipe([sample], data.WITH_STACK, **arm))
        self.assertIn("32-bit Arm code cannot be unwound", done.stderr)

    def test_an_unknown_machine_is_left_to_perf(self):
        sample = data.sample(1, 2, rest=data.user_state(range(3), bytes(64)))
        self.write("perf.data", data.as_pipe([sample], data.WITH_STACK, machine="riscv64"))
        self.assertIn("only perf can decode", self.refusal("perf.data", env={"PATH": "/none"}))
