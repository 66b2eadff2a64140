"""The callgrind writer: what we read back, and what callgrind_annotate makes of it."""

import marshal
import re
import shutil
import subprocess
import unittest

from support import CORPUS, EXAMPLES, Case, edges_by_ends, nodes_by_name

RECURSION = EXAMPLES / "parrot/recursion.pprof"
BEFORE = EXAMPLES / "callgrind/calc-before.callgrind"
AFTER = EXAMPLES / "callgrind/calc-after.callgrind"
GPROF = EXAMPLES / "gprof/calc.gprof"
SHOP = EXAMPLES / "callgrind/shop.xdebug.gz"
MUTUAL = "a;b;a;b;c 1\na;b;a 20\na;b 300\nb;a 4000\n 50000\n"


def figures(view, *keys):
    return {node["id"]: [node[key] for key in keys] for node in view["nodes"]}


class ExportCase(Case):
    def export(self, *arguments, name="out.callgrind"):
        self.run_program(*arguments, "-o", name)
        return name


class ReadingBack(ExportCase):
    def test_arcs_come_back_whole(self):
        for profile in BEFORE, GPROF:
            with self.subTest(profile.name):
                view, again = self.view(profile), self.view(self.export(profile))
                for key in "metric", "unit", "total", "nodes", "edges":
                    self.assertEqual(again[key], view[key])

    def test_stacks_keep_their_exact_figures(self):
        for profile in self.write("run.folded", MUTUAL), RECURSION, SHOP:
            view, again = self.view(profile), self.view(self.export(profile))
            keys = "self", "stack", "exact", "file", "line"
            self.assertEqual(figures(again, *keys), figures(view, *keys))
            self.assertEqual((again["total"], again["edges"]), (view["total"], view["edges"]))

    def test_merging_in_parts_equals_one_merge(self):
        parts = [self.export(BEFORE, AFTER, name="1.callgrind"), self.export(BEFORE)]
        for options in ["-split", "expr"], ["-T", "callgrind"]:
            self.assertEqual(
                self.output(*options, *parts), self.output(*options, BEFORE, AFTER, BEFORE)
            )

    def test_an_unknown_line_is_not_the_first(self):
        trace = "VERSION:2\nCS:{x{ns:f}x}{x{file:f.pir}x}{x{sub:0x1}x}{x{ctx:0x1}x}\n"
        trace += "OP:{x{line:19}x}{x{time:5}x}{x{op:set}x}\n"
        trace += "OP:{x{line:-1}x}{x{time:70}x}{x{op:set}x}\n"
        text = self.output("-T", "callgrind", self.write("run.pprof", trace + "END_OF_RUNLOOP\n"))
        self.assertRegex(text, r"\n19 5 0 1 5\n0 70 1 1 70\n")

    def test_a_recorded_figure_may_exceed_the_total(self):
        dump = self.write("run.pstats", marshal.dumps({("a.py", 1, "f"): (1, 1, 1.0, 1.5, {})}))
        self.assertIn("#: inclusive 1500000000\n", self.output("-T", "callgrind", dump))

    def test_exports_may_be_concatenated(self):
        text = self.read(self.export(self.write("run.folded", MUTUAL)))
        view = self.view(self.write("twice", text + text))
        self.assertEqual((view["total"], nodes_by_name(view)["a"]["stack"]), (108642, 8642))

    def test_the_order_of_the_input_changes_nothing(self):
        backwards = "".join(reversed(MUTUAL.splitlines(keepends=True)))
        texts = [self.output("-T", "callgrind", self.write("run", t)) for t in (MUTUAL, backwards)]
        self.assertEqual(*texts)

    def test_awkward_names_stay_apart_and_intact(self):
        profile = self.write("run.folded", b"a\x01;a\x02 1\na\xff;(1) x 2\nit's;it's'2 4\n")
        self.assertNotRegex(self.read(self.export(profile)), "[\x00-\x09\x0b-\x1f]")
        view, again = (self.view(name) for name in (profile, "out.callgrind"))
        pairs = [sorted((n["name"], n["self"]) for n in v["nodes"]) for v in (view, again)]
        self.assertEqual(*pairs)

    def test_fractions_are_written_whole(self):
        name = self.export(self.write("run.folded", "a;b 0.25\na 1.000000001\n"))
        self.assertIn("events: nanosamples\nsummary: 1250000001\n", self.read(name))
        self.assertEqual(figures(self.view(name), "self"), {"a": [1.000000001], "b": [0.25]})

    def test_a_call_that_began_before_the_dump(self):
        text = "events: A\nfn=f\ncfn=g\ncalls=0 1\n1 5\nfn=g\n1 5\n"
        name = self.export(self.write("run", text))
        self.assertNotIn("calls=0", self.read(name))
        self.assertEqual(edges_by_ends(self.view(name))["f", "g"]["calls"], 0)

    def test_lines_and_call_sites(self):
        text = self.read(self.export("-metric", "ops", RECURSION))
        self.assertIn("events: ops calls time time_clean\n", text)
        self.assertIn("\n20 132 0 160259 160259\n", text)
        self.assertRegex(
            text, r"cfn=\(\d+\)( parrot;fib)?\ncalls=1 \d+\n\d+ 631 67 519053 519053\n"
        )

    def test_a_damaged_export_is_refused(self):
        text = self.read(self.export(RECURSION))
        self.assertIn("cut short", self.refusal(self.write("cut", text[: text.index("#: end")])))
        for remark in "metric", "runs", "stack", "inclusive", "costs":
            damaged = self.write("bad", text.replace(f"#: {remark} ", f"#: {remark} x", 1))
            self.assertIn("expected a remark as cgraph-prof writes it", self.refusal(damaged))

    def test_real_profiles_keep_their_costs(self):
        profiles = sorted(CORPUS.glob("*/*.gz"))
        self.assertTrue(profiles)
        for folder in "callgrind", "cpuprofile", "folded", "perf", "pprof", "pstats", "speedscope":
            profiles += sorted((EXAMPLES / folder).iterdir())
        for profile in profiles:
            with self.subTest(profile.name):
                view, again = self.view(profile), self.view(self.export(profile))
                self.assertEqual(again["total"], view["total"])
                self.assertEqual(figures(again, "self"), figures(view, "self"))


@unittest.skipUnless(shutil.which("callgrind_annotate"), "needs valgrind")
class Annotate(ExportCase):
    def annotate(self, profile, *options):
        """The first event's cost by function."""
        command = ["callgrind_annotate", "--threshold=100", "--auto=no", *options]
        done = subprocess.run(
            [*command, self.export(profile)], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        rows = re.findall(r"(?m)^ *([\d,]+) .*  (?:\S+:)?(PROGRAM TOTALS|[^:\n]+)$", done.stdout)
        return {name: int(cost.replace(",", "")) for cost, name in rows}

    def test_parrot(self):
        for options in [], ["--inclusive=yes"]:
            costs = self.annotate(RECURSION, *options)
            self.assertEqual((costs["PROGRAM TOTALS"], costs["parrot;fib"]), (2802109, 519053))

    def test_inclusive_costs_under_recursion(self):
        for profile in RECURSION, self.write("run.folded", MUTUAL):
            costs = self.annotate(profile, "--inclusive=yes")
            for name, node in nodes_by_name(self.view(profile)).items():
                self.assertEqual(costs[name], node["stack"], name)

    def test_no_function_costs_more_than_its_cycle(self):
        text = (
            "events: A\nfn=main\n1 90\ncfn=a\ncalls=1 1\n1 10\nfn=a\n1 6\ncfn=b\ncalls=2 1\n1 9\n"
            "fn=b\n1 4\ncfn=a\ncalls=1 1\n1 5\n"
        )
        costs = self.annotate(self.write("run", text), "--inclusive=yes")
        self.assertEqual((costs["main"], costs["a"], costs["b"]), (100, 10, 9))

    def test_fractions(self):
        self.assertEqual(self.annotate(GPROF)["checksum"], 1_130_000_000)
