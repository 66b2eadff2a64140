"""heaptrack's recordings: small ones written by hand, and fresh ones of the real tool."""

import gzip
import random
import re
import shutil
import unittest

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name

SMALL = (FIXTURES / "heaptrack/small.heaptrack").read_text()
SOURCE = EXAMPLES / "heaptrack/orders.cpp"


def recording(names, events):
    """Each name is a stack of one frame. Allocation N has 10 ** N bytes, and the Nth name."""
    lines = ["v 10500 3", "X app", "I 1000 1000"]
    for n, name in enumerate(names, 1):
        lines += [f"s {len(name):x} {name}", f"i {n:x}000 0 {n:x}", f"t {n:x} 0"]
        lines.append(f"a {10 ** (n - 1):x} {n:x}")
    return "\n".join([*lines, *events, "# strings: 0", ""])


class HeaptrackCase(Case):
    def costs(self, metric, *arguments):
        nodes = self.view("-metric", metric, *arguments)["nodes"]
        return {node["name"]: node["self"] for node in nodes if node["self"]}


class Reading(HeaptrackCase):
    def test_each_metric_lies_with_the_function_that_asked(self):
        view = self.view(self.write("in", SMALL))
        self.assertEqual((view["format"], view["metric"]), ("heaptrack", "peak"))
        self.assertEqual(
            {metric: self.costs(metric, "in") for metric in view["metrics"]},
            {
                "peak": {"grow": 256, "[unknown in libfoo.so]": 1, "main": 16},
                "leaked": {"[unknown in libfoo.so]": 1, "main": 48},
                "allocated": {"grow": 256, "[unknown in libfoo.so]": 1, "main": 64},
                "allocations": {"grow": 1, "[unknown in libfoo.so]": 1, "main": 4},
                "temporary": {"grow": 1, "main": 1},
            },
        )

    def test_inlined_frames_have_their_files_and_lines(self):
        edges = edges_by_ends(self.view(self.write("in", SMALL)))
        self.assertEqual(edges["main", "load"]["kind"], "call")
        self.assertEqual(edges["load", "grow"]["kind"], "inline")
        lines = nodes_by_name(self.view("-group", "line", "in"))
        self.assertEqual(
            {name: node["stack"] for name, node in lines.items() if node["stack"] > 1},
            {"app.cc:20": 256, "app.cc:21": 16, "app.cc:12": 256, "table.h:5": 256},
        )

    def test_the_peak_is_the_first_moment_when_the_whole_heap_is_largest(self):
        dice, names = random.Random(1), ["a", "b", "c"]
        for _ in range(20):
            live, peak, events = dict.fromkeys(names, 0), {}, []
            for n in dice.choices(range(len(names)), [30, 5, 1], k=200):
                frees = live[names[n]] and dice.random() < 0.5
                live[names[n]] += -(10**n) if frees else 10**n
                events.append(f"{'-' if frees else '+'} {n}")
                if sum(live.values()) > sum(peak.values()):
                    peak = {name: size for name, size in live.items() if size}
            self.assertEqual(self.costs("peak", self.write("in", recording(names, events))), peak)

    def test_older_versions_give_no_lengths_of_strings(self):
        older = re.sub(r"(?m)^s \w+ ", "s ", SMALL).replace("v 10400 3", "v 10200 2")
        expected = self.view(self.write("in", SMALL))
        self.assertEqual(self.view(self.write("in", gzip.compress(older.encode()))), expected)

    def test_the_programs_arguments_are_neither_records_nor_shown(self):
        expected = self.view(self.write("in", SMALL))
        self.write("in", SMALL.replace("secret", "secret\ni = 1\n+ 0\nI am"))
        done = self.run_program("-info", "in")
        self.assertIn("program: app\n", done.stdout)
        self.assertEqual((done.stderr, "secret" in done.stdout), ("", False))
        self.assertEqual(self.view("in"), expected)

    def test_suppressed_leaks_are_listed_apart(self):
        names = ["tzset_internal", "dl_open_worker_begin", "load"]
        self.write("in", recording(names, ["t 3 2", "a 5 4", "+ 0", "+ 2", "+ 3"]))
        self.assertEqual(self.costs("leaked", "in"), {"load": 100})
        self.assertEqual(self.costs("peak", "in"), {"tzset_internal": 1, "load": 105})
        table = self.output("-summary", "suppressed", "in")
        self.assertRegex(table, r"dl_open_worker +5\ntzset_internal +1\n")

    def test_an_inlined_function_is_not_named_after_its_caller(self):
        for names, expected in [
            ("main::load::grow main::load main", "grow load main"),
            ("A::f::grow A:: A::g(int)", "grow A::f A::g(int)"),
            ("main::operator()::grow main::operator() main", "grow main::operator() main"),
            ("f()::Local::g() f() main", "f()::Local::g() f() main"),
        ]:
            with self.subTest(names):
                events = ["i 10 0 1 1 1 2 1 1 3 1 1", "t 4 0", "a 1 4", "+ 3"]
                view = self.view(self.write("in", recording(names.split(), events)))
                self.assertCountEqual(nodes_by_name(view), expected.split())

    def test_a_file_has_one_spelling(self):
        names = ["f", "g", "src/a.c", "/app/src/a.c", "/app/test/a.c"]
        events = []
        for n, (name, file) in enumerate([(1, 3), (1, 4), (2, 3), (2, 5)]):
            events += [f"i 10 0 {name} {file} 1", f"t {n + 6} 0", f"a 1 {n + 6}", f"+ {n + 5}"]
        nodes = self.view(self.write("in", recording(names, events)))["nodes"]
        self.assertCountEqual(
            [(node["name"], node["file"], node["self"]) for node in nodes],
            [("f", "/app/src/a.c", 2), ("g", "/app/src/a.c", 1), ("g", "/app/test/a.c", 1)],
        )

    def test_any_growth_counts_since_nothing_is_sampled(self):
        self.write("old", recording(["a", "b"], ["+ 0", "+ 1"]))
        self.write("new", recording(["a", "b"], ["+ 0", "+ 1", "+ 1"]))
        gate = ["-metric", "leaked", "-fail-if", "(grew 5)", "-base", "old"]
        self.run_program(*gate, "new", status=3)
        self.run_program(*gate, "old")

    def test_stacks_that_heaptrack_cut_are_reported(self):
        traces = [f"t 1 {n:x}" for n in range(1, 62)]
        self.write("in", recording(["f"], [*traces, "a 1 3e", "+ 0", "+ 1"]))
        self.assertIn("50% of stacks are cut", self.output("in"))

    def test_a_stripped_program_is_reported(self):
        self.write("in", recording(["f"], ["i 10 0", "t 2 1", "a 1 2", *["+ 1"] * 20]))
        self.assertIn("100% of cost has no symbol (build with -g", self.output("in"))

    def test_the_share_without_a_symbol_is_that_of_the_chosen_metric(self):
        events = ["i 10 0", "t 2 0", "a 1 2", "a ffff 1", "+ 2", *["+ 1"] * 19]
        self.write("in", recording(["f"], events))
        self.assertNotIn("no symbol", self.output("in"))
        self.assertIn("95% of cost has no symbol", self.output("-metric", "allocations", "in"))


class BadInput(HeaptrackCase):
    def test_a_cut_recording_keeps_its_whole_lines(self):
        start = SMALL[: SMALL.index("- 1\n")]
        for content in start, start + "- 1", gzip.compress(start.encode())[:-8]:
            self.assertIn("cut off", self.run_program(self.write("in", content)).stderr)
            self.assertEqual(self.costs("leaked", "in")["grow"], 256)

    def test_a_raw_recording_says_what_to_run(self):
        raw = self.write("in", "v 10400 3\nx 4 /app\nX ./app\nI 1000 1000\nm 1 -\n")
        self.assertRegex(self.refusal(raw), "in:2: this is a raw recording.*heaptrack_interpret")

    def test_a_newer_version_is_refused(self):
        message = self.refusal(self.write("in", SMALL.replace("v 10400 3", "v 20000 4")))
        self.assertIn("in:1: expected version 1 to 3 of heaptrack's format, found 4", message)

    def test_a_bad_record_gets_its_line_and_cause(self):
        earlier = "that was defined earlier, found"
        for lines, cause in [
            (["s ffffffffffff x"], "expected a string of 281474976710655 bytes, found 1"),
            (["i 10 0 2"], f"expected the number of a string {earlier} '2'"),
            (["i 10 0 1 1"], "expected a line number, found ''"),
            (["t 1 2"], f"expected the number of a trace {earlier} '2'"),
            (["t ffffffffff 0"], f"expected the number of an address {earlier} 'ffffffffff'"),
            (["a many 1"], "expected a size, found 'many 1'"),
            (["+ 1"], f"expected the number of an allocation {earlier} '1'"),
            (["+ 0 0"], "expected the end of the line, found '0'"),
            (["+ 0", "- 0", "- 0"], "allocation 0 is freed more often than it was made"),
            (["a ffffffffffffffff 1", "+ 0", "+ 1"], ""),
        ]:
            with self.subTest(lines):
                message = self.refusal(self.write("in", recording(["f"], lines)))
                self.assertIn(f"in:{7 + len(lines)}: {cause}", message)

    def test_reused_inline_chains_have_a_limit(self):
        uses = [f"t 2 0\na 1 {n + 1:x}\n+ {n:x}" for n in range(1, 1000)]
        self.write("in", recording(["f"], ["i 10 0" + " 1 1 1" * 5000, *uses]))
        self.assertIn("inlined frames past the limit", self.refusal("in"))


class FoldedOutput(HeaptrackCase):
    def test_the_name_in_parentheses_is_the_file(self):
        self.write("in", "main (app.c);Table::grow(int) (table.h);run (slow path); 8\n")
        self.assertEqual(
            {node["name"]: node["file"] for node in self.view("in")["nodes"]},
            {"main": "app.c", "Table::grow(int)": "table.h", "run (slow path)": None},
        )

    def test_only_a_heap_profile_loses_the_allocators_frames(self):
        heap = "main;load;je_malloc_default;je_prof_backtrace;prof_backtrace_impl 8\n"
        self.assertEqual(self.costs("samples", self.write("in", heap)), {"load": 8})
        self.assertEqual(
            self.costs("samples", self.write("in", heap + "main;malloc 3\n")),
            {"prof_backtrace_impl": 8, "malloc": 3},
        )

    def test_an_export_keeps_the_frames_that_it_was_written_with(self):
        export = "# cgraph-prof;metric=samples;unit=count;total=8 0\nmain;prof_backtrace 8\n"
        self.assertEqual(self.costs("samples", self.write("in", export)), {"prof_backtrace": 8})


@unittest.skipUnless(shutil.which("heaptrack") and shutil.which("g++"), "needs heaptrack and g++")
class RealRecordings(HeaptrackCase):
    def record(self):
        self.run_tool("g++", "-g", "-O2", SOURCE, "-o", "orders")
        self.run_tool("heaptrack", "-o", "run", "./orders")
        (file,) = self.folder.glob("run.*")
        return file

    def total_of_heaptrack_print(self, file, cost):
        self.run_tool("heaptrack_print", file, "--flamegraph-cost-type", cost, "-F", "stacks")
        return sum(int(line.split()[-1]) for line in self.read("stacks").splitlines())

    def test_the_totals_are_those_of_heaptrack_print(self):
        file = self.record()
        for metric in "peak", "leaked", "allocations", "temporary":
            with self.subTest(metric):
                total = self.view("-metric", metric, file)["total"]
                self.assertEqual(total, self.total_of_heaptrack_print(file, metric))
        self.run_tool("heaptrack_print", file, "-H", "sizes")
        sizes = (map(int, line.split()) for line in self.read("sizes").splitlines())
        allocated = sum(size * count for size, count in sizes)
        self.assertEqual(self.view("-metric", "allocated", file)["total"], allocated)

    def test_the_leak_is_found_on_its_line(self):
        file = self.record()
        self.assertEqual(self.costs("leaked", file)["print_receipt"], 500 * 400)
        listing = self.output(
            "-metric", "leaked", "-T", "source", "-source-path", SOURCE.parent, file
        )
        self.assertRegex(listing, r"% +\d+ +last_receipt = new Receipt")
