"""Costs by line: -group line, under shaping and comparison, and against other tools."""

import collections
import os
import re
import subprocess

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

STACKS = """\
main (a.py:3);f (a.py:10) 1
main (a.py:3);f (a.py:20) 90
main (a.py:4);f (a.py:20);f (a.py:20) 9
main (a.py:5);g (b.py:7);f (a.py:10) 20
"""

ARCS = """\
events: Ir
fl=a.c
fn=main
1 1
2 4
cfn=helper
calls=1 10
2 30
cfn=helper
calls=3 10
3 90
fn=helper
10 8
11 72
cfn=leaf
calls=4 20
12 40
fn=leaf
20 40
"""

C_PROGRAM = """\
static volatile long sink;
static long fib(int n)
{
    if (n < 2)
        return n;
    return fib(n - 1) + fib(n - 2);
}
static void spin(int times)
{
    for (int i = 0; i < times; i++)
        sink += i;
}
int main(void)
{
    spin(1000);
    spin(30000);
    sink = fib(15);
    return 0;
}
"""

GO_PROGRAM = """\
package main

import (
    "os"
    "runtime"
    "runtime/pprof"
)

var kept [][]byte

func grow(depth int) {
    kept = append(kept, make([]byte, 4096))
    if depth > 0 {
        grow(depth - 1)
    }
    kept = append(kept, make([]byte, 64))
}

func main() {
    runtime.MemProfileRate = 1
    grow(50)
    grow(3)
    runtime.GC()
    runtime.GC()
    pprof.WriteHeapProfile(os.Stdout)
}
"""


class LineCase(Case):
    def lines(self, *arguments, keys=("self", "stack")):
        """The figures of each line that has any."""
        nodes = self.view("-group", "line", *arguments)["nodes"]
        figures = {node["name"]: tuple(node[key] for key in keys) for node in nodes}
        return {name: each for name, each in figures.items() if any(each)}


class Stacks(LineCase):
    def setUp(self):
        super().setUp()
        self.write("in", STACKS)

    def test_a_sample_counts_once_for_a_line(self):
        expected = {"a.py:3": (0, 91), "a.py:4": (0, 9), "a.py:5": (0, 20), "b.py:7": (0, 20)}
        self.assertEqual(self.lines("in"), {**expected, "a.py:10": (21, 21), "a.py:20": (99, 99)})

    def test_lines_outlast_merging_and_shaping(self):
        self.assertEqual(self.lines("in", "in")["a.py:20"], (198, 198))
        self.assertEqual(self.lines("-focus", "g", "in")["a.py:10"], (20, 20))
        self.assertEqual(self.lines("-ignore", "g", "in")["a.py:10"], (1, 1))
        self.assertEqual(
            self.lines("-fold", "f", "in"),
            {"a.py:3": (91, 91), "a.py:4": (9, 9), "a.py:5": (0, 20), "b.py:7": (20, 20)},
        )

    def test_the_callgrind_export_carries_them(self):
        self.output("in", "-o", "out.callgrind")
        only_self = {"keys": ["self"]}
        self.assertEqual(self.lines("out.callgrind", **only_self), self.lines("in", **only_self))
        self.assertEqual(self.lines("out.callgrind")["a.py:3"], (0, 91))

    def test_a_function_that_moved_is_followed(self):
        self.write("moved", re.sub(r"a\.py:(\d0)", lambda m: f"a.py:{int(m[1]) + 7}", STACKS))
        lines = self.lines("-base", "in", "moved", keys=["base_self", "self"])
        self.assertEqual(lines, {"a.py:17": (21, 21), "a.py:27": (99, 99)})

    def test_a_first_line_that_was_not_sampled_moves_nothing(self):
        self.write("old", "f (a.py:1) 1\nf (a.py:3) 5\nf (a.py:8) 9\n")
        self.write("new", "f (a.py:3) 5\nf (a.py:8) 9\n")
        lines = self.lines("-base", "old", "new", keys=["base_self", "self"])
        self.assertEqual(lines, {"a.py:1": (1, 0), "a.py:3": (5, 5), "a.py:8": (9, 9)})


class Arcs(LineCase):
    def setUp(self):
        super().setUp()
        self.write("in", ARCS)

    def test_a_line_has_its_own_cost_and_that_of_its_calls(self):
        expected = {"a.c:1": (1, 1), "a.c:2": (4, 34), "a.c:3": (0, 90), "a.c:10": (8, 8)}
        expected |= {"a.c:11": (72, 72), "a.c:12": (0, 40), "a.c:20": (40, 40)}
        self.assertEqual(self.lines("in"), expected)
        self.assertTrue(all(node["exact"] for node in self.view("-group", "line", "in")["nodes"]))

    def test_a_call_leads_to_the_first_line_with_its_whole_cost(self):
        edges = edges_by_ends(self.view("-group", "line", "in"))
        call, part = edges["a.c:3", "a.c:10"], edges["a.c:10", "a.c:11"]
        self.assertEqual((call["kind"], call["weight"]), ("call", 90))
        self.assertEqual((part["kind"], part["weight"]), ("contains", 72))

    def test_folded_cost_goes_to_the_lines_of_the_calls(self):
        expected = {"a.c:1": (1, 1), "a.c:2": (24, 34), "a.c:3": (60, 90), "a.c:20": (40, 40)}
        self.assertEqual(self.lines("-fold", "helper", "in"), expected)
        both = self.lines("-fold", "helper|leaf", "in")
        self.assertEqual(both, {"a.c:1": (1, 1), "a.c:2": (34, 34), "a.c:3": (90, 90)})

    def test_a_base_is_by_line_too(self):
        self.write("new", ARCS.replace("10 8\n11 72", "10 18\n11 62"))
        lines = self.lines("-base", "in", "new", keys=["base_self", "self"])
        self.assertEqual((lines["a.c:10"], lines["a.c:11"]), ((8, 18), (72, 62)))

    def test_an_export_is_the_same_beside_it(self):
        self.output("in", "-o", "alone.callgrind")
        self.output("-group", "line", "in", "-o", "beside.callgrind", "-o", "lines.txt")
        self.assertEqual(self.read("beside.callgrind"), self.read("alone.callgrind"))


class FirstLines(Case):
    def test_they_are_not_passed_off_as_running_lines(self):
        profile = EXAMPLES / "pstats/docs.pstats"
        self.output(profile, "-o", "out.callgrind")
        for each in profile, "out.callgrind":
            done = self.run_program("-group", "line", each)
            self.assertIn("whole cost is on its first line", done.stderr)
            self.assertRegex(done.stdout, r"\n +first line +cur")
            self.assertIn("does not say which lines ran", self.output("-T", "source", each))


class Spans(Case):
    def setUp(self):
        super().setUp()
        samples = [("10.0", "load"), ("10.5", "load"), ("11.0", "work"), ("12.5", "save")]
        frames = "\t1 {}+0x1 (/app)\n\t2 main+0x1 (/app)\n\n"
        self.write(
            "in", "".join(f"a 7 {at}00000: 5 cpu-clock:\n{frames.format(f)}" for at, f in samples)
        )

    def costs(self, *arguments):
        view = self.view("in", *arguments)
        return view["total"], {n["name"]: n["self"] for n in view["nodes"] if n["self"]}

    def test_time_cuts_out_a_phase(self):
        self.assertEqual(self.costs("-time", "0.5-2"), (20, {"load": 5, "work": 5}))
        self.assertEqual(self.costs("-time", "-1"), (20, {"load": 10}))
        self.assertEqual(self.costs("-time", "1-"), (20, {"work": 5, "save": 5}))
        self.assertIn("at 2.500 s", self.run_program("-time", "9-", "in").stderr)

    def test_relative_gives_shares_of_what_is_left(self):
        self.assertEqual(self.costs("-time", "2-", "-relative"), (5, {"save": 5}))
        self.assertEqual(self.costs("-focus", "load", "-relative"), (10, {"load": 10}))
        self.assertEqual(self.costs("-ignore", "work|save", "-relative"), (10, {"load": 10}))
        self.assertNotIn("filtered out", self.output("-focus", "load", "-relative", "in"))
        view = self.view("-base", "in", "-focus", "save", "-relative", "in")
        self.assertEqual((view["base_total"], view["total"]), (5, 5))

    def test_what_cannot_apply_is_refused(self):
        self.write("timeless", STACKS)
        self.assertIn("does not say when", self.refusal("-time", "1-2", "timeless", status=2))
        self.assertIn("none of them", self.refusal("-relative", "in", status=2))
        for span in "2-1", "1", "-", "1s-2s":
            self.assertIn("-time", self.refusal("-time", span, "in", status=2))
        gate = ["-base", "in", "-fail-if", "(grew 1)", "-time", "9-", "-relative", "in"]
        self.assertIn("nothing to compare", self.refusal(*gate))


class Peers(LineCase):
    def tool(self, command):
        env = {**os.environ, "GOCACHE": str(self.folder / "cache"), "CGO_ENABLED": "0"}
        options = {"cwd": self.folder, "env": env, "capture_output": True, "check": True}
        return subprocess.run(command.split(), **options).stdout

    def test_callgrind_annotate_agrees(self):
        self.write("a.c", C_PROGRAM)
        self.tool("cc -gdwarf-4 -O0 a.c -o a")
        self.tool("valgrind --tool=callgrind --callgrind-out-file=out ./a")
        report = self.tool("callgrind_annotate --show-percs=no --auto=no --context=99 out a.c")
        listing = report.decode().split("-- User-annotated source: a.c\n")[1].split("\n\n")[1]
        own, calls, number = {}, collections.Counter(), 0
        for cost, text in re.findall(r"(?m)^ *([\d,]+|\.)  (.*)$", listing):
            cost = int(cost.replace(",", "").replace(".", "0"))
            if text.startswith("=>"):
                calls[number] += cost
            else:
                number += 1
                own[number] = cost
        nodes = self.view("-group", "line", "out")["nodes"]
        ours = {n["line"]: n for n in nodes if n["file"] == f"{self.folder.resolve()}/a.c"}
        self.assertGreater(own[11], 100_000)
        self.assertEqual(
            {n: node["self"] for n, node in ours.items()}, {n: c for n, c in own.items() if c}
        )
        for number, node in ours.items():
            self.assertEqual(node["exact"], number != 6, number)
            if node["exact"]:
                self.assertEqual(node["stack"], own[number] + calls[number], number)
        self.assertLessEqual(ours[6]["stack"], nodes_by_name(self.view("out"))["fib"]["stack"])

    def test_pprof_agrees(self):
        self.write("a.go", GO_PROGRAM)
        self.write("heap", self.tool("go run a.go"))
        report = self.tool("go tool pprof -top -lines -alloc_space -unit=B -nodefraction=0 heap")
        row = r"(?m)^ *(\d+)B? +\S+ +\S+ +(\d+)B +\S+ +\S+ (\S+/a\.go:\d+)"
        theirs = {line: (int(a), int(b)) for a, b, line in re.findall(row, report.decode())}
        ours = self.lines("-metric", "alloc_space", "heap")
        self.assertGreaterEqual(len(theirs), 5)
        self.assertEqual({line: ours[line] for line in ours if "/a.go:" in line}, theirs)


class VirtualEnvironments(Case):
    def test_py_spys_short_paths_are_found_from_the_top_folder(self):
        self.write("in", "send (requests/sessions.py:2) 5\n")
        for top, packages in (".venv", "lib/python3.12"), ("env[1]", "Lib"):
            with self.subTest(top):
                path = f"{top}/{packages}/site-packages/requests/sessions.py"
                self.write(path, "def send():\n    wait()\n")
                text = self.output("-T", "source", "-source-path", top, "in")
                self.assertIn(path, text)
                self.assertIn("wait()", text)

    def test_packages_that_are_linked_from_elsewhere_are_not_read(self):
        self.write("in", "send (requests/sessions.py:2) 5\n")
        self.write("elsewhere/requests/sessions.py", "def send():\n    wait()\n")
        (self.folder / "env/lib/python3.12").mkdir(parents=True)
        (self.folder / "env/lib/python3.12/site-packages").symlink_to(self.folder / "elsewhere")
        self.assertNotIn("wait()", self.output("-T", "html", "-source-path", "env", "in"))
