"""sjsonnet's three layouts."""

from summaries import corpus_facts, first_column, summaries
from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

DRIVER = """Warming up...
Profiling...
Top 20 by time:
- 50ms BinaryOp (%) C:/my conf/a.jsonnet:2:9
- 20ms Num b.jsonnet:?:?
Trees with >= 0.02 time:
90ms LocalExpr C:/my conf/a.jsonnet:1:7
  60ms BinaryOp (%) C:/my conf/a.jsonnet:2:9
Binary operators:
- 50ms\t100\t500000ns\t%
Unary operators:
Built-in functions:
Expr types:
- 70ms\t100\t700000ns\tExpr.BinaryOp
- 30ms\t10\t3000000ns\tVal
"""
LOCAL, MODULO = "LocalExpr C:/my conf/a.jsonnet:1:7", "BinaryOp (%) C:/my conf/a.jsonnet:2:9"

TEXT = """Total evaluation time: 1.00s
Unique expressions: 9, expression evaluations: 500

Top 50 by self time:

       count      self    %     cumul    %  location
          30     0.60s 60.4     0.60s 60.4  my lib/a.jsonnet:4:36 Comp (array comprehension)
          20     0.10s 10.0     0.70s 70.4  my lib/a.jsonnet:4:9 ApplyBuiltin2 (range)
           1     0.00s  0.3     0.70s 70.7  <unknown>:?:? Num

Top 10 aggregated by file name:

       count      self    %     cumul    %  file
         500     1.00s 100.0     1.00s 100.0  my lib/a.jsonnet

Top 10 aggregated by expression:

       count      self    %     cumul    %  expression
          30     0.60s 60.4     0.60s 60.4  Comp (array comprehension)
"""


class Report(Case):
    def figures(self, text, *options, field="self"):
        view = self.view(*options, self.write("p.txt", text))
        return view["total"], {node["name"]: node[field] for node in view["nodes"]}

    def assert_refused(self, text, faults):
        for old, new, expected in faults:
            with self.subTest(new):
                path = self.write("p.txt", text.replace(old, new, 1))
                self.assertIn(f"p.txt:{expected}", self.refusal(path))


class DriverReport(Report):
    def test_time_is_known_for_the_first_list_alone(self):
        self.assertEqual(
            self.figures(DRIVER), (100, {MODULO: 50, "Num b.jsonnet:?:?": 20, LOCAL: None})
        )

    def test_tree_time_is_known_for_the_trees_alone(self):
        self.assertEqual(
            self.figures(DRIVER, "-metric", "tree_time"),
            (90, {MODULO: 60, "Num b.jsonnet:?:?": None, LOCAL: 30}),
        )

    def test_containment_is_no_call(self):
        view = self.view(self.write("p.txt", DRIVER))
        self.assertEqual([(e["kind"], e["calls"]) for e in view["edges"]], [("contains", None)])
        node = nodes_by_name(view)[MODULO]
        self.assertEqual((node["file"], node["line"]), ("C:/my conf/a.jsonnet", 2))
        self.assertEqual(
            node["attributes"], {"kind": "BinaryOp", "detail": "%", "operator": "%", "column": "9"}
        )

    def test_console_noise_is_stripped(self):
        lines = ["compiling 3 sources", *DRIVER.splitlines(), "done", "- 5 tests"]
        noisy = "".join(f"\033[0m[\033[32minfo\033[0m] {line}\033[0m\r\n" for line in lines)
        self.assertEqual(self.figures(noisy), self.figures(DRIVER))

    def test_a_stray_line_inside_is_a_warning(self):
        path = self.write("p.txt", DRIVER.replace("Unary", "[warn] low memory\nUnary"))
        self.assertIn("p.txt:11: skipped 1 line", self.run_program(path).stderr)

    def test_merged_means_are_weighted_by_evaluations(self):
        other = DRIVER.replace("100\t500000ns", "300\t100000ns")
        tables = summaries(self, self.write("a", DRIVER), self.write("b", other))
        self.assertEqual(
            tables["binary-operators"], {"%": {"evaluations": 400, "time": 100, "mean": 200000}}
        )

    def test_a_driver_that_never_finished(self):
        path = self.write("p.txt", "Warming up...\n\nProfiling...\nStackOverflowError\n")
        self.assertIn("use sjsonnet --profile FILE", self.refusal(path))

    def test_a_cut_report_keeps_what_is_whole(self):
        cut = DRIVER[: DRIVER.index(":2:9\nBinary")]
        self.assertEqual(self.figures(cut)[0], 70)
        self.assertIn("cut off before 'Expr types:'", self.run_program("p.txt").stderr)
        self.assertIn("last row is cut off", self.run_program(self.write("q", DRIVER[:-9])).stderr)
        no_kinds = self.write("q", DRIVER[: DRIVER.index("- 70ms")])
        self.assertIn("the total time too low", self.run_program(no_kinds).stderr)

    def test_damage_names_its_line(self):
        self.assert_refused(
            DRIVER,
            [
                ("- 20ms", "- 2Oms", "5: expected a row such as '- 12ms"),
                (":1:7", "", "7: expected a row such as '12ms"),
                ("  60ms", "    60ms", "8: expected a row at most one level deeper"),
                ("\t100\t", "\t", "10: expected a time, a count, a mean and a name"),
                ("Unary operators:", "Top 20 by time:", "11: expected one report"),
                ("- 70ms", f"- {2**64 - 1}ms", "15: the costs add up"),
            ],
        )


class TextProfile(Report):
    def test_the_total_is_the_headers_and_the_rest_is_unlisted(self):
        total, times = self.figures(TEXT)
        self.assertEqual((total, sorted(times.values())), (1000, [0, 100, 600]))
        self.assertEqual(self.figures(TEXT, field="stack")[1], times)
        self.assertEqual(
            summaries(self, "p.txt")["coverage"]["unlisted"],
            {"time": 300, "evaluations": 449, "expressions": 6},
        )

    def test_grouping_by_line_and_by_builtin(self):
        self.assertEqual(max(self.figures(TEXT, "-group", "line")[1].values()), 700)
        self.assertEqual(self.figures(TEXT, "-group", "builtin")[1]["range"], 100)

    def test_shares_are_finer_than_times(self):
        self.assertEqual(self.figures(TEXT, "-metric", "share")[1]["Num <unknown>:?:?"], 3)

    def test_a_decimal_comma(self):
        comma = TEXT.replace("0.", "0,").replace("1.", "1,")
        self.assertEqual(self.figures(comma), self.figures(TEXT))

    def test_a_cut_report_keeps_what_is_whole(self):
        self.assertEqual(len(self.figures(TEXT[: TEXT.index("2 (range)")])[1]), 1)
        self.assertIn("the report is cut off", self.run_program("p.txt").stderr)
        self.assertIn("expected 'Unique", self.refusal(self.write("p.txt", TEXT[:29])))

    def test_damage_names_its_line(self):
        self.assert_refused(
            TEXT,
            [
                ("1.00s", "soon", "1: expected a time in seconds, found 'soon'"),
                (": 500", ": many", "2: expected the numbers of expressions"),
                ("0.10s", "0.10", "8: expected a count, two times"),
                (":4:9", "", "8: expected file:line:column and a kind"),
            ],
        )


class Folded(Case):
    def test_it_counts_entries_and_says_so(self):
        path = EXAMPLES / "sjsonnet/fleet.folded"
        view = self.view(path)
        self.assertEqual((view["format"], view["metric"]), ("sjsonnet", "calls"))
        edge = edges_by_ends(view)["fib (fleet.jsonnet)", "fib (lib/util.libsonnet)"]
        self.assertEqual(edge["kind"], "call")
        self.assertIn("count entries to each stack, not time", self.output(path))
        self.assertEqual(nodes_by_name(self.view("-group", "function", path))["fib"]["self"], 92735)

    def test_other_profilers_stacks_are_not_taken_for_it(self):
        for stacks, wanted in (
            ("std.range 3\n", "sjsonnet"),
            ("f (<exec>);std.map 3\n", "sjsonnet"),
            ("f (a.txt) 1\ng (b.libsonnet) 3\n", "sjsonnet"),
            ("main;std.sort 3\n", "folded"),
            ("std.mem.copy 3\n", "folded"),
            ("f (a.py:3) 3\n", "folded"),
        ):
            self.assertEqual(self.view("-", stdin=stacks.encode())["format"], wanted, stacks)
        self.assertEqual(self.view("-format", "sjsonnet", "-", stdin=b"f (a.j) 3\n")["total"], 3)


class Corpus(Case):
    def test_reports_agree_with_the_corpus(self):
        for path, facts in corpus_facts("sjsonnet"):
            with self.subTest(path.name):
                if "calls_by_bare_name" in facts:
                    nodes = self.view("-group", "function", path)["nodes"]
                    found = {node["name"]: node["self"] for node in nodes}
                    self.assertEqual(found, facts["calls_by_bare_name"])
                else:
                    self.assertEqual(len(self.view(path)["nodes"]), facts["nodes"])
                    self.check_tables(summaries(self, path), facts)

    def check_tables(self, tables, facts):
        names = {
            "Binary operators": "binary-operators",
            "Unary operators": "unary-operators",
            "Built-in functions": "builtins",
            "Expr types": "kinds",
            "Top 10 aggregated by file name": "files",
            "Top 10 aggregated by expression": "kinds",
        }
        columns = {"ms": "time", "count": "evaluations", "avg_ns": "mean"}
        for title, rows in facts["tables"].items():
            wanted = {key: {columns[c]: v for c, v in row.items()} for key, row in rows.items()}
            self.assertEqual(tables[names[title]], wanted)
        listed = facts.get("listed_ms", facts.get("top20_sum_ms"))
        self.assertEqual(first_column(tables["coverage"])["listed"], listed)
