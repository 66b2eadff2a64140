"""The gprof reader."""

import shutil
import subprocess
import unittest

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

CALC = EXAMPLES / "gprof/calc.gprof"
HEADING = "index % time    self  children    called     name\n"
RULE = "-----------------------------------------------\n"
FLAT = """Flat profile:

Each sample counts as 0.01 seconds.
  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
"""
BSD = """granularity: each sample hit covers 4 byte(s) for 2.00% of 0.50 seconds

                                  called/total       parents
index  %time    self descendents  called+self    name    \tindex
                                  called/total       children

                0.20        0.30       1/1           start (9)
[1]    100.0    0.20        0.30       1         _main [1]
                0.30        0.00       4/7           __ZN1a2atEi [2]

-----------------------------------------------

                0.30        0.00       4/7           _main [1]
[2]     60.0    0.30        0.00       7         __ZN1a2atEi [2]

-----------------------------------------------

  %   cumulative   self              self     total
 time   seconds   seconds    calls  ms/call  ms/call  name
 50.0       0.50     0.50                             mcount (41)
"""


def report(*entries):
    return HEADING + "".join(entry + "\n" + RULE for entry in entries)


class Gprof(Case):
    def read_text(self, text, *arguments):
        return self.view(*arguments, self.write("run", text))

    def test_self_time_and_calls_are_measured_and_the_rest_estimated(self):
        view = self.view(CALC)
        nodes, edges = nodes_by_name(view), edges_by_ends(view)
        self.assertEqual((view["metric"], view["total"]), ("seconds", 1.76))
        self.assertEqual(
            [nodes["hash_key"][k] for k in ("self", "stack", "exact")], [0, 1.13, False]
        )
        self.assertEqual((nodes["fib"]["calls"], nodes["main"]["calls"]), (205691400, None))
        self.assertEqual([edges["expr", "term"][k] for k in ("weight", "calls")], [None, 68234400])
        self.assertEqual([name for name in nodes if "cycle" in name], [])

    def test_stray_lines_in_the_graph_are_skipped(self):
        lines = [line + "\n" for line in CALC.read_text().split("\n")]
        rule = lines.index(RULE)
        lines[rule : rule + 1] = ["make: entering\n", RULE, "12:00 done\n", "[note]\n"]
        self.assertEqual(self.read_text("".join(lines)), self.view(CALC))
        self.assertIn(f"run:{rule + 1}: skipped 3 lines", self.run_program("run").stderr)

    def test_lines_that_only_the_flat_profile_has(self):
        text = (
            FLAT
            + " 50.0 0.30 0.30                  f (a.c:4 @ 14)\n"
            + " 30.0 0.50 0.20                  f (a.h:2 @ 18)\n"
            + " 20.0 0.60 0.10   4  25.0  25.0  f (a.c:3 @ 10)\n"
            + report(
                " 0.03 0.00 1/4 main (a.c:8 @ 20) [2]\n 0.07 0.00 3/4 main (a.c:9 @ 24) [3]\n"
                "[1] 20.0 0.10 0.00 4 f (a.c:3 @ 10) [1]"
            )
        )

        def costs(*options):
            view = self.read_text(text, *options)
            return {node["id"]: (node["self"], node["stack"]) for node in view["nodes"]}

        self.assertEqual(costs(), {"f": (0.6, 0.6), "main": (0, 0.6)})
        lines = {line: own for line, (own, _) in costs("-group", "line").items() if own}
        self.assertEqual(lines, {"a.c:3": 0.1, "a.c:4": 0.3, "a.h:2": 0.2})

    def test_the_index_gives_the_files_of_static_functions(self):
        inits = [(n["file"], n["self"]) for n in self.view(CALC)["nodes"] if n["name"] == "init"]
        self.assertEqual(inits, [("main.c", 0.15), ("parse.c", 0)])

    def test_namesakes_stay_apart_without_an_index(self):
        text = report("[1] 75.0 0.30 0.00 2 op[] [1]", "[2] 25.0 0.10 0.00 9 op[] [2]")
        self.assertEqual(sorted(n["self"] for n in self.read_text(text)["nodes"]), [0.1, 0.3])

    def test_times_are_samples_when_runs_are_compared(self):
        def run(name, seconds):
            return self.write(name, FLAT + report(f"[1] 100.0 {seconds} 0.00 f [1]"))

        gate = "-base", run("base", "0.10"), "-fail-if", "(grew 5)"
        self.run_program(*gate, run("noise", "0.12"))
        self.run_program(*gate, run("slow", "0.40"), status=3)

    def test_bsd(self):
        view = self.read_text(BSD)
        figures = {n["name"]: (n["self"], n["calls"]) for n in view["nodes"]}
        self.assertEqual(figures, {"a::at(int)": (0.3, 7), "main": (0.2, 1), "start": (None, None)})
        self.assertEqual(set(edges_by_ends(view)), {("start", "main"), ("main", "a::at(int)")})
        self.assertIn("_main", nodes_by_name(self.read_text(BSD, "-names", "raw")))

    def test_xtensa_counts_cycles(self):
        text = HEADING + "   (K)  (K)\n[1] 100.0 15200.01 0.00 f [1]\n" + RULE
        view = self.read_text(text)
        self.assertEqual((view["metric"], view["total"]), ("kcycles", 15200.01))

    def test_lines_and_pieces_join_their_function(self):
        text = report(
            "[1] 60.0 0.10 0.20 1 f (a.c:3 @ 11a0) [1]\n 0.20 0.00 5/5 f.part.0 (a.c:9 @ 1200) [2]",
            "[2] 40.0 0.20 0.00 5 f.part.0 (a.c:9 @ 1200) [2]",
        )
        view = self.read_text(text)
        nodes = [[n[k] for k in ("name", "file", "line", "self", "calls")] for n in view["nodes"]]
        self.assertEqual((nodes, view["edges"]), ([["f", "a.c", 3, 0.3, 1]], []))
        self.assertEqual(len(self.read_text(text, "-names", "raw")["nodes"]), 2)

    def test_calls_without_time(self):
        done = self.run_program(self.write("run", report("[1] 0.0 0.00 0.00 3 f [1]")))
        self.assertIn("too short for gprof", done.stderr)

    def test_near_misses_and_damage(self):
        own = "[1] 100.0 0.10 0.00 f [1]"
        for text, message in (
            (FLAT + "100.00 0.10 0.10 f\n", "run: this is a flat gprof profile"),
            (FLAT + HEADING, "run: this gprof report lists no functions"),
            (b"gmon\1\0\0\0" + bytes(12), "'cgraph-prof PROGRAM run'"),
            (report("[1] 100.0 0.1x 0.00 f [1]"), "run:2: expected an index, a percentage and two"),
            (report("[1] 100.0 0.10 0.00 f"), "run:2: expected a name and its [index], found 'f'"),
            (report(own + "\n 0.10 0.00 g [2]"), "run:3: expected two times and a count of calls"),
            (report(own + "\n" + own), "run:3: expected a dashed line"),
            (report(own, own), "run:4: expected a new index"),
            (report(" 1 g [2]"), "run:3: expected a function's own line"),
            (report(own) * 2, "run:4: expected one call graph, found a second"),
            (HEADING + own + "\n", "run:2: expected the dashed line that ends an entry"),
            (report(own + "\n 0.00 0.00 1/1 g [2]"), "run:4: expected an entry for 'g'"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run", text)))

    @unittest.skipUnless(shutil.which("gprof") and shutil.which("cc"), "needs gprof and cc")
    def test_gmon_out_is_read_through_gprof(self):
        self.write(
            "a.c",
            "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
            "int main(void) { return fib(15) != 610; }\n",
        )
        for command in "cc -pg a.c -o app", "./app":
            subprocess.run(command.split(), cwd=self.folder, check=True)
        view = self.view("app", "gmon.out")
        self.assertEqual(edges_by_ends(view)["fib", "fib"]["calls"], 1972)
        saved = subprocess.check_output(["gprof", "app"], cwd=self.folder)
        self.assertEqual(self.read_text(saved)["nodes"], view["nodes"])
        self.assertIn("install binutils", self.refusal("app", "gmon.out", env={"PATH": "/none"}))
        gmon = (self.folder / "gmon.out").read_bytes()
        self.assertIn("only as a plain file", self.refusal("-", stdin=gmon))
