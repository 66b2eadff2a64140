"""Python's cProfile and profile dumps."""

import marshal
import pstats
import struct
import subprocess
import sys

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

MAIN, WALK, LEN = ("app.py", 1, "<module>"), ("app.py", 7, "walk"), ("~", 0, "<built-in len>")
STATS = {
    MAIN: (1, 1, 0.25, 2.0, {}),
    WALK: (2, 9, 1.25, 1.75, {MAIN: (2, 2, 0.5, 1.75), WALK: (7, 3, 0.75, 1.0)}),
    LEN: (40, 40, 0.5, 0.5, {WALK: (40, 40, 0.5, 0.5)}),
}


def counted(kind, count, payload=b""):
    return kind + struct.pack("<i", count) + payload


class Pstats(Case):
    def dump(self, stats, version=4):
        return self.write("run.pstats", marshal.dumps(stats, version))

    def test_every_marshal_version_gives_the_recorded_figures(self):
        for version in range(5):
            with self.subTest(version):
                view = self.view(self.dump(STATS, version))
                self.assertEqual((view["format"], view["total"]), ("pstats", 2))
                walk = nodes_by_name(view)["walk"]
                figures = [walk[key] for key in ("self", "stack", "calls", "file", "line")]
                self.assertEqual(figures, [1.25, 1.75, 9, "app.py", 7])
                edges = edges_by_ends(view)
                self.assertEqual(edges["<module>", "walk"]["weight"], 1.75)
                self.assertEqual(edges["walk", "walk"]["calls"], 7)

    def test_python_2_strings_and_integers(self):
        key = counted(b"(", 3) + counted(b"t", 1, b"f") + counted(b"i", 3) + counted(b"R", 0)
        counts = (b"I" + struct.pack("<q", 2**40)) * 2
        figures = counted(b"(", 5) + counts + b"f\x031.5" + counted(b"l", 1, b"\2\0") + b"{0"
        (node,) = self.view(self.write("old", b"{" + key + figures + b"0"))["nodes"]
        self.assertEqual([node[key] for key in ("name", "file", "calls")], ["f", "f", 2**40])
        self.assertEqual((node["self"], node["stack"]), (1.5, 1.5))

    def test_built_ins_are_library_and_have_no_file(self):
        (node,) = self.view("-keep", "(library)", self.dump(STATS))["nodes"]
        self.assertEqual((node["name"], node["file"], node["line"]), ("<built-in len>", None, None))

    def test_an_address_is_dropped_from_a_name(self):
        name = "<built-in method __new__ of type object at 0x9430a0>"
        file = self.dump({("~", 0, name): (1, 1, 1, 1, {})})
        self.assertIn("<built-in method __new__ of type object>", nodes_by_name(self.view(file)))
        self.assertIn(name, nodes_by_name(self.view("-names", "raw", file)))

    def test_namesakes_on_different_lines_stay_apart(self):
        stats = {("a.py", line, "<lambda>"): (1, 1, line, line, {}) for line in (3, 5)}
        self.assertCountEqual([n["self"] for n in self.view(self.dump(stats))["nodes"]], [3, 5])

    def test_bare_counts_and_a_caller_without_an_entry(self):
        view = self.view(self.dump({WALK: (2**40, 2**40, 1.0, 1.0, {MAIN: 2**40})}))
        edge = edges_by_ends(view)["<module>", "walk"]
        self.assertEqual((edge["calls"], edge["weight"]), (2**40, None))
        self.assertIsNone(nodes_by_name(view)["<module>"]["stack"])

    def test_a_sampled_profile_has_lines_and_samples_instead_of_calls(self):
        stats = {
            MAIN: (0, 30, 0.0, 0.3, {}),
            WALK: (10, 10, 0.1, 0.1, {MAIN: 10}),
            ("app.py", 8, "walk"): (20, 20, 0.2, 0.2, {MAIN: 20}),
            ("__sampled__",): True,
        }
        view = self.view(self.dump(stats))
        walk = nodes_by_name(view)["walk"]
        figures = [walk[key] for key in ("self", "stack", "exact", "calls", "line")]
        self.assertEqual(figures, [0.3, 0.3, False, None, 7])
        edge = edges_by_ends(view)["<module>", "walk"]
        self.assertEqual((edge["weight"], edge["calls"]), (0.3, None))
        lines = self.view("run.pstats", "-group", "line")["nodes"]
        selves = {line["id"]: line["self"] for line in lines if line["self"]}
        self.assertEqual(selves, {"app.py:7": 0.1, "app.py:8": 0.2})

    def test_pyinstrument_counts_no_calls(self):
        callers = {MAIN: (-1, -1, 1.0, 2.0), WALK: (-1, -1, 1.0, 1.0)}
        stats = {MAIN: (-1, -1, 2.0, 4.0, {}), WALK: (-1, -1, 2.0, 3.0, callers)}
        nodes = self.view(self.dump(stats))["nodes"]
        figures = [(node["self"], node["calls"], node["exact"]) for node in nodes]
        self.assertEqual(figures, [(2, None, True), (2, None, False)])

    def test_a_negative_time_counts_as_zero(self):
        done = self.run_program(self.dump({WALK: (1, 1, -0.5, 1.0, {})}))
        self.assertIn("negative costs count as 0", done.stderr)

    def test_only_my_code(self):
        view = self.view("-fold", "(library)", EXAMPLES / "pstats/docs.pstats")
        nodes = nodes_by_name(view)
        self.assertNotIn("deepcopy", nodes)
        self.assertGreater(nodes["größe"]["self"], 0.8)

    def test_a_fresh_recording_agrees_with_pstats(self):
        self.write(
            "fib.py", "def fib(n):\n    return n if n < 2 else fib(n-1) + fib(n-2)\nfib(15)\n"
        )
        record = [sys.executable, "-m", "cProfile", "-o", "fib.out", "fib.py"]
        subprocess.run(record, cwd=self.folder, check=True)
        _, calls, own, cumulative, _ = pstats.Stats(str(self.folder / "fib.out")).stats[
            "fib.py", 1, "fib"
        ]
        fib = nodes_by_name(self.view("fib.out"))["fib"]
        self.assertEqual(fib["calls"], calls)
        self.assertAlmostEqual(fib["self"], own, places=8)
        self.assertAlmostEqual(fib["stack"], cumulative, places=8)

    def test_damage_is_placed(self):
        shared = {MAIN: 1}
        code = compile("0", "", "eval")
        for stats, message in [
            ({("a", 1, code): 0}, "byte 17: expected a function name, found a code object"),
            ({("a", "1", "f"): 0}, "byte 12: expected a line number, found a string"),
            ({WALK: (1, 1)}, "its callers, found a tuple of 2"),
            ({WALK: (1, -2, 0, 0, {})}, "expected a call count, found -2"),
            ({WALK: (1, 2**70, 0, 0, {})}, "found an integer of more than 63 bits"),
            ({WALK: (1, 2**90, 0, 0, {})}, "found an integer of more than 63 bits"),
            ({WALK: (1, 1, float("nan"), 0, {})}, "expected a time below 2^64 nanoseconds"),
            ({WALK: (1, 1, 0, 0, None)}, "expected a dict of callers, found None"),
            ({WALK: (1, 1, 1e10, 0, {}), LEN: (1, 1, 1e10, 0, {})}, "more than the limit"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.dump(stats, 2)))
        twice = self.dump({WALK: (1, 1, 0, 0, shared), LEN: (1, 1, 0, 0, shared)})
        self.assertIn("found a reference to an earlier dict", self.refusal(twice))
        stray = self.write("stray", b"{)\3" + counted(b"r", 9))
        self.assertIn("byte 3: expected a file name, found a reference to no", self.refusal(stray))
        joined = self.write("joined", marshal.dumps(STATS) * 2)
        self.assertIn("expected the end of the file, found more data", self.refusal(joined))

    def test_a_file_cut_short_is_refused(self):
        whole = marshal.dumps(STATS)
        for length in range(3, len(whole), 7):
            self.assertRegex(self.refusal("-", stdin=whole[:length]), r"byte \d+: expected")
