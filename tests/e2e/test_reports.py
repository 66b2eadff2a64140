"""-T source, -T callers and -T tree, and the table's names and its form on a terminal."""

import contextlib
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

from support import EXAMPLES, PROGRAM, Case
from test_lines import ARCS

TEXT = "".join(f"text {number}\n" for number in range(1, 41))
LINES = """\
main (/build/app/a.py:2);work (/build/app/a.py:10) 10
main (/build/app/a.py:2);work (/build/app/a.py:30) 60
main (/build/app/a.py:3) 30
"""
STACKS = "main;a;c 400\nmain;a;a;c 100\nmain;b;c 300\nmain;b 195\nmain;b;d 5\n"


def rows_of(report):
    """What follows the rule under the column headings."""
    return re.split(r"(?m)^-[- ]+\n", report)[1]


class Source(Case):
    def setUp(self):
        super().setUp()
        self.write("in", LINES)

    def source(self, *arguments):
        return rows_of(self.output("-T", "source", "in", *arguments))

    def test_hot_lines_are_shown_with_their_calls(self):
        self.write("app/a.py", TEXT)
        expected = """\
70.0%  70.0%      work
                  app/a.py
                8 text 8
                9 text 9
10.0%  10.0%   10 text 10
               11 text 11
               12 text 12
              ...
               28 text 28
               29 text 29
60.0%  60.0%   30 text 30
               31 text 31
               32 text 32

30.0% 100.0%      main
                  app/a.py
                1 text 1
       70.0%    2 text 2
       70.0%        -> work
30.0%  30.0%    3 text 3
                4 text 4
                5 text 5
"""
        self.assertEqual(self.source(), expected)
        self.write("app/a.py", "\ufeff" + TEXT.replace("\n", "\r\n"))
        self.assertEqual(self.source(), expected)

    def test_without_the_text_the_lines_are_listed(self):
        expected = "/build/app/a.py was not found\n10.0% 10.0%   10\n60.0% 60.0%   30\n"
        self.assertTrue(self.source("-keep", "work").endswith(expected))

    def test_a_file_that_cannot_be_the_right_one_is_not_shown(self):
        for text, cause in ("text\n" * 20, "fewer lines"), (TEXT.encode("utf-16"), "UTF-16"):
            self.write("a.py", text)
            listing = self.source("-keep", "work")
            self.assertIn(cause, listing)
            self.assertNotRegex(listing, r"text \d")

    def test_cost_on_an_empty_line_casts_doubt_on_the_text(self):
        self.write("a.py", TEXT.replace("text 30", ""))
        self.assertIn("a.py seems to have changed", self.source("-keep", "work"))

    def test_the_longest_tail_wins(self):
        self.write("a.py", TEXT.replace("text", "wrong"))
        self.write("elsewhere/app/a.py", TEXT)
        self.assertIn("30 text 30", self.source("-source-path", "elsewhere"))

    def test_a_namesake_is_not_taken(self):
        self.write(
            "in", "f (/x/app/a.py:5) 1\ng (/x/other/a.py:5) 1\nh (/usr/lib/python3.11/b.py:5) 1\n"
        )
        self.write("app/a.py", TEXT)
        self.write("app/b.py", TEXT)
        listing = self.source("-source-path", "app")
        self.assertIn("/x/other/a.py was not found", listing)
        self.assertIn("python3.11/b.py was not found", listing)
        self.assertEqual(listing.count("text 5"), 1)

    def test_only_regular_files_under_the_allowed_folders_are_read(self):
        outside = self.folder / "work-not"
        self.write("work-not/secret.py", TEXT)
        self.write("work/in", "")
        (self.folder / "work/link.py").symlink_to(outside / "secret.py")
        (self.folder / "work/folder").symlink_to(outside)
        os.mkfifo(self.folder / "work/pipe.py")
        self.folder /= "work"
        names = [outside / "secret.py", "../work-not/secret.py", "link.py", "folder/secret.py"]
        for name in [*names, "pipe.py"]:
            self.write("in", f"f ({name}:5) 1\n")
            self.assertIn("was not found", self.source())
        for name in names:
            self.write("in", f"f ({name}:5) 1\n")
            self.assertIn("text 5", self.source("-source-path", outside))
        self.assertIn("not a folder", self.refusal("-source-path", "in", "in", status=2))

    def test_source_stays_text(self):
        self.write("a.py", b"\n\tx\x1b[2J\xff\n" + b"y" * 5000 + b"\n" * 40)
        listing = self.source("-keep", "main")
        self.assertIn("2     x\ufffd[2J\ufffd\n", listing)
        self.assertIn("y" * 240 + "…\n", listing)

    def test_a_base_gives_before_and_after(self):
        self.write("old", LINES.replace(" 60", " 20"))
        self.assertRegex(self.source("-base", "old"), r"\n +20 +60 +20 +60 +30\n")

    def test_arcs_have_call_sites(self):
        self.write("in", ARCS)
        self.assertRegex(self.source("-keep", "main"), r"72.0% +3\n +72.0% +-> helper\n")

    def test_five_are_shown_unless_others_are_chosen(self):
        self.write("in", "".join(f"f{n} (a.py:{n}) {n}\n" for n in range(1, 9)))
        self.assertEqual(re.findall(r"f\d", self.source()), ["f8", "f7", "f6", "f5", "f4"])
        self.assertEqual(len(re.findall(r"f\d", self.source("-keep", "all"))), 8)


class CallersAndTrees(Case):
    def rows(self, *arguments, profile=STACKS):
        return rows_of(self.output("-T", *arguments, self.write("in", profile)))

    def test_callers_and_callees_need_not_be_selected(self):
        expected = """\
19.5% 50.0% b
      50.0%   <- main
      30.0%   -> c
       0.5%   -> d
"""
        self.assertEqual(self.rows("callers", "-keep", "b"), expected)
        listing = self.rows("callers", "-keep", "helper", profile=ARCS)
        self.assertRegex(listing, r"96.0% +4 +<- main\n +32.0% +4 +-> leaf\n")

    def test_the_tree_is_cut_to_what_matters(self):
        expected = """\
 0.0% 100.0% main
 0.0%  50.0% ├ a
50.0%  50.0% │ c
19.5%  50.0% └ b
30.0%  30.0%   c
"""
        self.assertEqual(self.rows("tree"), expected)
        kept = self.rows("tree", "-keep", "main|c")
        self.assertEqual(kept, " 0.0% 100.0% main\n80.0%  80.0% c\n")
        many = "".join(f"main;f{n} 1\n" for n in range(200))
        self.assertRegex(self.rows("tree", profile=many), r"100.0% \(200 more\)\n$")

    def test_the_inverted_tree_starts_from_self_cost(self):
        expected = """\
80.0% ├ c
50.0% │ ├ a
50.0% │ │ main
30.0% │ └ b
30.0% │   main
19.5% └ b
19.5%   main
"""
        self.assertEqual(self.rows("tree", "-invert"), expected)

    def test_a_tree_from_arcs_says_what_is_an_estimate(self):
        more = "fn=other\n30 0\ncfn=helper\ncalls=1 10\n30 120\nfn=helper\n11 120\n"
        self.assertNotIn("~", self.rows("tree", profile=ARCS))
        self.assertRegex(self.rows("tree", profile=ARCS + more), r"~8.2% +│ leaf")
        self.assertIn("has no stacks", self.output("-T", "tree", "in"))

    def test_a_tree_has_both_sides(self):
        self.write("old", "main;gone 10\nmain;b 10\n")
        self.assertRegex(self.rows("tree", "-base", "old"), r"10 +0 +10 +0 . gone")

    def test_a_very_deep_tree_ends(self):
        deep = ";".join(["a", "b"] * 20_000) + " 1\n"
        for way in [], ["-invert"]:
            self.assertEqual(len(self.rows("tree", *way, profile=deep).splitlines()), 257)

    def test_calls_without_costs_make_no_tree(self):
        mlton = [EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out"]
        self.assertIn("try -T callers", self.refusal("-T", "tree", *mlton, status=2))
        self.assertIn("they have no costs", self.output("-T", "callers", *mlton))


def long_name(element, parameter="int"):
    vector = f"std::vector<{element}, std::allocator<{element}> >"
    return f"{vector}::push_back({parameter}, {'Pad, ' * 20}int)"


class Names(Case):
    NAMES = (
        long_name("Token"),
        long_name("Node"),
        long_name("Node", "char"),
        "x" * 300,
        "short(int)",
    )

    def setUp(self):
        super().setUp()
        self.write("in", "".join(f"{name} {9 - n}\n" for n, name in enumerate(self.NAMES)))

    def shown(self, *arguments):
        rows = rows_of(self.output("in", *arguments)).splitlines()
        return [re.sub(r"( +[\d.]+%)+$", "", row) for row in rows]

    def test_long_names_are_short_and_distinct(self):
        expected = [f"std::vector::push_back (…{w}…)" for w in ("Token", "Node…int", "Node…char")]
        self.assertEqual(self.shown(), [*expected, "x" * 24 + "…" + "x" * 47, "short(int)"])

    def test_a_name_as_shown_selects_its_function(self):
        for name, shown in zip(self.NAMES, self.shown(), strict=True):
            nodes = self.view("-keep", f'(is "{shown}")', "in")["nodes"]
            self.assertEqual([node["name"] for node in nodes], [name])
            self.assertEqual(self.shown("-keep", f'(is "{shown}")'), [shown])

    def test_whole_names_can_be_had(self):
        self.assertEqual(self.shown("-names", "raw"), list(self.NAMES))
        self.assertIn(self.NAMES[0], self.output("-columns", "name", "in"))

    def test_names_that_differ_only_where_they_are_cut_stay_distinct(self):
        self.write("in", "".join(f"{'x' * 99}{n}{'x' * 99} 1\n" for n in range(3)))
        self.assertEqual(len(set(self.shown())), 3)


class Terminal(Case):
    def on_terminal(self, *arguments, **env):
        """The output on one of 80 by 24."""
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", **env}
        command, text = [PROGRAM, "-quiet", *arguments], b""
        with subprocess.Popen(command, stdout=theirs, cwd=self.folder, env=env) as child:
            os.close(theirs)
            with contextlib.suppress(OSError):
                while part := os.read(ours, 65536):
                    text += part
        os.close(ours)
        self.assertEqual(child.returncode, 0)
        return text.decode().replace("\r\n", "\n")

    def setUp(self):
        super().setUp()
        sample = "a 7 1.000000: 18700000 cpu-clock:\n\t1 {}_{}+0x1 (/app)\n\t2 main+0x1 (/app)\n\n"
        self.write("in", "".join(sample.format("long" * 15, n) for n in range(100)))

    def test_the_table_fits_the_screen(self):
        lines = self.on_terminal("in").splitlines()
        self.assertEqual(lines[0], "1.87 s of CPU time")
        self.assertRegex(lines[3], r"^long.*….*_0 +1.0% 18.7 ms +1.0% 18.7 ms$")
        self.assertEqual(max(map(len, lines)), 80)
        self.assertEqual(len(lines), 22)
        rest = "... and 83 more, with 82.0% of self cost; -max-nodes 0 shows all"
        self.assertEqual(lines[-1], rest)
        self.assertEqual(len(self.on_terminal("-max-nodes", "0", "in").splitlines()), 104)

    def test_colour_adds_nothing_else(self):
        for kind in "txt", "source", "callers", "tree":
            coloured = self.on_terminal("-T", kind, "in", NO_COLOR="")
            self.assertIn("\x1b[", coloured)
            self.assertEqual(
                re.sub(r"\x1b\[[\d;]*m", "", coloured), self.on_terminal("-T", kind, "in")
            )

    def test_files_and_mlprofs_table_are_not_fitted(self):
        self.on_terminal("in", "-o", "out.txt", NO_COLOR="")
        self.assertEqual(self.read("out.txt"), self.output("in"))
        mlton = [EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out"]
        self.assertEqual(self.on_terminal(*mlton, NO_COLOR=""), self.output(*mlton))
