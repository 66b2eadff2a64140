"""Reading MLton's table out of an executable, for this machine and for others."""

import gzip
import random
import shutil
import subprocess

from support import EXAMPLES, FIXTURES, PROGRAM, ROOT, SHARED, Case, needs_shared

TABLE, MLMON = EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out"
SMALL_TABLE, SMALL_MLMON = FIXTURES / "mlton/small-sources.txt", FIXTURES / "mlton/small-mlmon.out"
REAL = SHARED / "field/mlton"
STANDALONE = "clang -nostdlib -fuse-ld=lld -Wl,-e,main -O1"


class ProgramCase(Case):
    def compile(self, command="cc", table=TABLE, edit=lambda source: source):
        source = subprocess.check_output([ROOT / "tools/mlton-program", table], text=True)
        self.write("a.c", edit(source))
        subprocess.run([*command.split(), "a.c", "-o", "a.out"], cwd=self.folder, check=True)
        return (self.folder / "a.out").read_bytes()

    def check_builds(self, commands):
        expected = self.view("-split", ".", TABLE, MLMON)
        for command in commands:
            for strip in "", " -s":
                with self.subTest(command + strip):
                    self.compile(command + strip)
                    self.assertEqual(self.view("-split", ".", "a.out", MLMON), expected)

    def other_run(self):
        magic = TABLE.read_text().split()[0]
        return self.write("other.out", MLMON.read_text().replace(magic, "0x7a3c91e5"))


class Reading(ProgramCase):
    def test_every_way_of_linking(self):
        self.check_builds(
            [
                "cc -fpie -pie",
                "cc -fno-pie -no-pie -O2",
                "clang -fpie -pie -fuse-ld=lld",
                "clang -fpie -pie -fuse-ld=lld -Wl,--pack-dyn-relocs=relr",
            ]
        )

    def test_other_machines(self):
        machines = "i386", "aarch64", "armv7", "powerpc"
        self.check_builds(f"{STANDALONE} --target={name}-linux -fpie -pie" for name in machines)

    def test_linked_code_may_have_its_own_sources(self):
        self.write("mine.c", "static int sources[8] = {5};\nint *mine(void) { return sources; }\n")
        self.check_builds(["cc mine.c"])

    def test_it_may_be_compressed_piped_or_without_permission(self):
        program, expected = self.compile(), self.view(TABLE, MLMON)
        self.assertEqual(self.view(self.write("plain", program), MLMON), expected)
        self.assertEqual(self.view(self.write("a.gz", gzip.compress(program)), MLMON), expected)
        self.assertEqual(self.view("-", MLMON, stdin=program), expected)

    def test_it_is_not_run(self):
        mark = f'#include <stdio.h>\n#define main main(void) {{ fopen("{self.folder}/ran", "w"); '
        mark += "return 0; } int rest\n"
        self.compile(edit=lambda source: mark + source)
        self.assertEqual(self.view("a.out"), self.view(TABLE))
        self.assertEqual(self.view("a.out", MLMON), self.view(TABLE, MLMON))
        self.assertFalse((self.folder / "ran").exists())
        subprocess.run([self.folder / "a.out"], check=True)
        self.assertTrue((self.folder / "ran").exists())

    def test_each_side_of_a_comparison_has_its_program(self):
        self.compile("cc -s")
        second = EXAMPLES / "mlton/mlmon2.out"
        self.assertEqual(
            self.view("-base", "a.out", "-base", MLMON, "a.out", second, MLMON),
            self.view("-base", TABLE, "-base", MLMON, TABLE, second, MLMON),
        )

    @needs_shared(REAL)
    def test_what_mlton_built(self):
        programs = list(REAL.glob("*/a.out.gz"))
        self.assertTrue(programs)
        for program in programs:
            table, run = program.with_name("sources.txt"), program.with_name("mlmon.out")
            self.assertEqual(self.view(program, run), self.view(table, run), program)


class Refusals(ProgramCase):
    def test_a_run_of_another_build(self):
        for machine in "x86_64", "i386", "aarch64":
            self.compile(f"{STANDALONE} --target={machine}-linux")
            self.assertIn(
                "other.out:4: written by another program: a.out does not hold the magic number",
                self.refusal("a.out", self.other_run()),
            )

    def test_a_run_with_other_counts(self):
        magic = TABLE.read_text().split()[0]
        self.write("short.out", SMALL_MLMON.read_text().replace("0xbd5a17c3", magic))
        for command, cause in ("cc", "counters, found 5"), ("cc -s", "no table with the 5"):
            self.compile(command)
            self.assertRegex(self.refusal("a.out", "short.out"), cause)
            view = self.view("-tolerant", "a.out", "short.out", self.other_run(), "absent", MLMON)
            self.assertEqual(view, self.view(TABLE, MLMON))

    def test_the_cause_is_named(self):
        program = self.compile()
        for content, cause in (
            (b"#!/bin/sh\n", "found a script. Save its table with"),
            (b"MZ\x90\0", "found one for macOS or Windows"),
            (program[:20], "its ELF header cannot be read"),
            (program[:100], "its list of segments cannot be read"),
            (program[:5000], "may be cut off"),
            (gzip.compress(program)[:-200], "gzip"),
            (self.compile("cc -c"), "found an object file"),
            (self.compile("cc -s", edit=lambda c: c.replace("<gc>", "")), "not compiled for prof"),
            (
                self.compile(edit=lambda c: c.replace("{2, ", "{9999, ", 1)),
                "this program is damaged",
            ),
        ):
            with self.subTest(cause):
                self.assertRegex(self.refusal(self.write("x", content), MLMON), f"x: .*{cause}")
        self.assertIn("MLton did not build", self.refusal(shutil.which("ls"), MLMON))

    def test_a_stripped_program_needs_a_run(self):
        self.compile("cc -s")
        self.assertIn("a.out: this program is stripped", self.refusal("a.out"))
        self.assertIn("x:1: expected 'MLton prof'", self.refusal("a.out", self.write("x", "f 1")))

    def test_damage_anywhere_gives_a_table_or_a_message(self):
        program = self.compile(f"{STANDALONE} -fpie -pie", SMALL_TABLE)
        chance = random.Random(1)
        for _ in range(60):
            damaged = bytearray(program)
            for _ in range(20):
                damaged[chance.randrange(4, len(damaged))] = chance.choice([0, 1, 0x7F, 0xFF])
            done = subprocess.run([PROGRAM, "-", SMALL_MLMON], input=damaged, capture_output=True)
            self.assertIn(done.returncode, (0, 1), done.stderr)
            self.assertTrue(done.stdout or done.stderr.startswith(b"cgraph-prof: "))
