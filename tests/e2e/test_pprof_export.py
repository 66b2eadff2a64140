"""The pprof export."""

import gzip
import re
import shutil
import subprocess
import unittest

from support import EXAMPLES, Case, nodes_by_name

STACKS = ["pprof/svc-heap.pb.gz", "perf/calc-before.perf", "jfr/shop.jfr.gz", "dhat/calc.dhat.json"]


def fields_of(message):
    """The pairs of number and value in a protobuf message of varints and strings."""
    stream = iter(message)

    def varint(byte):
        return byte if byte < 128 else byte - 128 + (varint(next(stream)) << 7)

    for first in stream:
        key, value = varint(first), varint(next(stream))
        yield key >> 3, bytes(next(stream) for _ in range(value)) if key & 7 == 2 else value


def perf_sample(place, event="cpu-clock", offset=0):
    return (
        f"app 1/1 10.0: 1000 {event}:\n\t900{offset} work+0x{offset} (/nowhere/app)\n  {place}\n\n"
    )


class PprofExport(Case):
    def export(self, *arguments):
        self.run_program(*arguments, "-o", "out.pb.gz")
        return "out.pb.gz"

    def graph(self, *arguments):
        view = self.view(*arguments)
        nodes = [(n["name"], n["module"], n["self"], n["stack"]) for n in view["nodes"]]
        edges = sorted((e["kind"], e["weight"]) for e in view["edges"])
        return (
            [view[key] for key in ("metric", "metrics", "unit", "total")],
            sorted(nodes, key=str),
            edges,
        )

    def test_stacks_read_back_the_same(self):
        for name in [*STACKS, "ghc/sieve.prof", "massif/calc.massif", "cpuprofile/site.cpuprofile"]:
            with self.subTest(name):
                self.assertEqual(
                    self.graph(self.export(EXAMPLES / name)), self.graph(EXAMPLES / name)
                )

    def test_the_chosen_metric_labels_and_lines_are_kept(self):
        file = EXAMPLES / "jfr/shop.jfr.gz"
        out = self.export("-metric", "alloc", file)
        for key in "thread", "class", "line":
            with self.subTest(key):
                self.assertEqual(
                    self.graph("-group", key, out)[:2],
                    self.graph("-group", key, "-metric", "alloc", file)[:2],
                )

    def test_a_comparison_of_exports_is_that_of_the_profiles(self):
        def changes(before, after):
            view = self.view("-base", before, after)
            return view["comparison"], {n["name"]: n["significant_stack"] for n in view["nodes"]}

        sides = [EXAMPLES / f"perf/calc-{side}.perf" for side in ("before", "after")]
        for side in sides:
            self.run_program(side, "-o", f"{side.stem}.pb.gz")
        self.assertEqual(changes("calc-before.pb.gz", "calc-after.pb.gz"), changes(*sides))

    def exported_fields(self, *arguments, **options):
        self.run_program(*arguments, "-o", "out.pb.gz", **options)
        return list(fields_of(gzip.decompress((self.folder / "out.pb.gz").read_bytes())))

    def test_a_function_keeps_its_file_and_its_lines_in_other_files(self):
        self.write("in", perf_sample("route.cpp:11") * 2 + perf_sample("allocator.h:5", offset=4))
        lines = nodes_by_name(self.view("-group", "line", self.export("in")))
        costs = {name: node["self"] for name, node in lines.items()}
        self.assertEqual(costs, {"route.cpp:11": 2000, "allocator.h:5": 1000})
        self.assertEqual([node["file"] for node in self.view("out.pb.gz")["nodes"]], ["route.cpp"])

    def test_types_have_no_hyphen_or_colon_and_read_back_with_them(self):
        self.write("in", perf_sample("a.c:1", "cpu-clock:u"))
        fields = self.exported_fields("in")
        strings = [value for key, value in fields if key == 6]
        types = [strings[dict(fields_of(value))[1]] for key, value in fields if key in (1, 11)]
        self.assertIn(b"cpu_clock_u", types)
        self.assertNotRegex(b" ".join(types), b"[-:]")
        self.assertEqual(self.graph("out.pb.gz")[0], self.graph("in")[0])

    def test_the_date_is_that_of_the_earliest_recording(self):
        def date(*inputs, epoch=""):
            return dict(self.exported_fields(*inputs, env={"SOURCE_DATE_EPOCH": epoch})).get(9)

        runs = [EXAMPLES / f"pprof/svc-cpu-{side}.pb.gz" for side in ("after", "before")]
        recorded = [dict(fields_of(gzip.decompress(run.read_bytes())))[9] for run in runs]
        self.assertEqual(date(*runs), min(recorded))
        self.assertEqual(date(*runs, epoch="7"), 7 * 10**9)
        for name in ["jfr/shop.jfr.gz", "firefox/route-samply.json.gz"]:
            self.assertGreater(date(EXAMPLES / name), 1.6e18, name)

    def test_the_number_of_runs_is_kept(self):
        run = EXAMPLES / "perf/calc-before.perf"
        self.run_program(run, run, "-o", "two.pb.gz")
        view = self.view("-base", "two.pb.gz", self.export(run))
        self.assertEqual(view["base_total"], view["total"])

    def test_the_bytes_do_not_depend_on_the_order_of_samples(self):
        lines = ["a;b 1\n", "a;c;b 2\n", "d 3\n", " 4\n"]
        exports = set()
        for order in lines, lines[::-1]:
            exports.add((self.folder / self.export(self.write("in", "".join(order)))).read_bytes())
        self.assertEqual((len(exports), self.view("out.pb.gz")["total"]), (1, 10))

    def test_without_stacks_self_costs_are_exported_with_a_warning(self):
        file = EXAMPLES / "pstats/docs.pstats"
        self.assertIn("self costs alone", self.run_program(file, "-o", "out.pb.gz").stderr)
        before, after = (self.view("-keep", "(top 1)", each) for each in (file, "out.pb.gz"))
        self.assertEqual(after["unit"], "ns")
        self.assertEqual(after["nodes"][0]["self"], round(before["nodes"][0]["self"] * 1e9))

    def test_what_the_format_cannot_hold_is_refused(self):
        self.assertIn("2^63 - 1", self.refusal("-T", "pprof", self.write("in", f"a {2**63}\n")))
        self.assertIn(
            "needs costs", self.refusal("-T", "pprof", EXAMPLES / "dot/words.dot", status=2)
        )

    @unittest.skipUnless(shutil.which("go"), "Go is not installed")
    def test_go_agrees(self):
        file = EXAMPLES / "jfr/shop.jfr.gz"
        command = ["go", "tool", "pprof", "-top", "-nodefraction=0", self.export(file)]
        top = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        rows = re.findall(r"(?m)^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(\S+)", top.stdout)
        ours = nodes_by_name(self.view(file))
        self.assertEqual(
            {name: (int(flat), int(cum)) for flat, cum, name in rows},
            {name: (n["self"], n["stack"]) for name, n in ours.items() if n["stack"]},
        )
