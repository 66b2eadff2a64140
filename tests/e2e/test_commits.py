"""A small C program goes through five commits, and the gate judges each against the one before.
Callgrind counts instructions, so a busy machine changes nothing."""

import shutil
import subprocess
import unittest

from support import Case, nodes_by_name

PROGRAM = """\
#include <stdio.h>

enum { LENGTH = 20000 };
static char text[LENGTH];

int is_special(char c) { return c == '<' || c == '&'; }

int escape(void)
{
    int length = 0;
    for (int i = 0; i < LENGTH; i++)
        length += is_special(text[i]) ? 5 : 1;
    return length;
}

int checksum(void) { int sum = 0; for (int i = 0; i < LENGTH; i++) sum += text[i]; return sum; }

int render(void) { return escape() + checksum(); }

int parse(void)
{
    for (int i = 0; i < LENGTH; i++) text[i] = (char)(' ' + i % 90);
    int words = 0;
    for (int i = 0; i < LENGTH; i++)
        words += text[i] == ' ';
    return words;
}

int main(void)
{
    int words = parse();
    printf("%d %d\\n", words, render());
}
"""
CHECKSUM = next(line for line in PROGRAM.splitlines() if line.startswith("int checksum"))
FILL = "for (int i = 0; i < LENGTH; i++) text[i] = (char)(' ' + i % 90);"


@unittest.skipUnless(all(map(shutil.which, ("valgrind", "cc", "git"))), "needs valgrind, cc, git")
class Commits(Case):
    def shell(self, command):
        subprocess.run(command, shell=True, cwd=self.folder, check=True, capture_output=True)

    def replace(self, old, new):
        self.assertIn(old, self.read("main.c"))
        self.write("main.c", self.read("main.c").replace(old, new))

    def commit(self, name):
        """Each build has a file name of its own, as it would if it were named by its version."""
        self.shell(
            f"git add *.c && git -c user.name=Test -c user.email=test@example.com commit -m {name}"
            f" && cc -g -O0 *.c -o app-{name}"
            f" && valgrind --tool=callgrind --callgrind-out-file={name} ./app-{name}"
        )

    def judge(self, before, name, status=0):
        """Commits, and returns the gate's report and the nodes of the comparison."""
        self.commit(name)
        gate = "-fail-if", "(grew-stack 3)"
        report = self.run_program("-base", before, name, *gate, status=status).stderr
        return report, nodes_by_name(self.view("-base", before, name, "-keep", "all"))

    def test_only_the_real_slowdown_fails_the_gate(self):
        self.shell("git init")
        self.write("main.c", PROGRAM)
        self.commit("first")

        self.replace("render", "draw_page")
        _, nodes = self.judge("first", "rename")
        self.assertEqual(nodes["draw_page"]["renamed_from"], "render")

        self.replace("static char text", "char text")
        self.replace(CHECKSUM, "int checksum(void);")
        self.write("sum.c", f"enum {{ LENGTH = 20000 }};\nextern char text[];\n{CHECKSUM}\n")
        _, nodes = self.judge("rename", "move")
        self.assertRegex(nodes["checksum"]["file"], r"sum\.c$")
        self.assertEqual(nodes["checksum"]["base_stack"], nodes["checksum"]["stack"])

        self.replace(FILL, "fill();")
        self.replace("int parse(void)", f"void fill(void) {{ {FILL} }}\n\nint parse(void)")
        _, nodes = self.judge("move", "extract")
        self.assertTrue(nodes["fill"]["added"])
        self.assertGreater(nodes["fill"]["stack"], 0.1 * nodes["main"]["stack"])

        self.replace("is_special(text[i])", "(text[i] == '<' || text[i] == '&')")
        _, nodes = self.judge("extract", "inline")
        self.assertTrue(nodes["is_special"]["removed"])

        self.replace("return escape() +", "return (escape() + escape()) / 2 +")
        report, _ = self.judge("inline", "slowdown", status=3)
        self.assertRegex(report.splitlines()[1], r"^  escape: stack \+")
