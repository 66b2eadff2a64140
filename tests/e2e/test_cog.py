"""The Pharo VM's JIT event log."""

from jit_logs import collected, jitted, row
from summaries import corpus_facts, first_column, summaries
from support import EXAMPLES, FIXTURES, Case, nodes_by_name


class Log(Case):
    def log(self, *rows):
        return self.write("cogEvents.csv", "".join(rows))

    def figures(self, metric, log, *options):
        nodes = self.view("-metric", metric, *options, log)["nodes"]
        return {node["name"]: node["self"] for node in nodes}


class Model(Log):
    def test_a_class_contains_its_methods(self):
        view = self.view(self.log(jitted(0), jitted(1), jitted(2, selector="g")))
        self.assertEqual(
            {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]},
            {"A": (0, 3), "A>>f": (2, 2), "A>>g": (1, 1)},
        )
        self.assertEqual({(e["kind"], e["calls"]) for e in view["edges"]}, {("contains", None)})

    def test_time_selects_events_and_the_overlapping_part_of_a_stay(self):
        second = 1_000_000
        rows = jitted(0), collected(2 * second, 7), jitted(3 * second), jitted(5 * second, "A", "g")
        log = self.log(*rows)
        for metric, cost in {"compilations": 1, "calls": 7, "resident_time": 2 * second}.items():
            figures = self.figures(metric, log, "-time", "1-4")
            self.assertEqual((figures["A>>f"], figures["A>>g"] or 0), (cost, 0), metric)
        self.assertEqual(self.view("-time", "1-4", log)["total"], 3)
        self.assertRegex(self.output("-time", "4-", log), r"methods recompiled +0\n")

    def test_a_collection_closes_the_oldest_copy_and_the_log_closes_the_rest(self):
        log = self.log(jitted(0), jitted(10), collected(30, 7), row("shutdownVM", 100))
        nodes = self.view("-metric", "resident_time", "-split", "A>>f", log)["nodes"]
        self.assertEqual(
            {n["attributes"]["resident"]: n["self"] for n in nodes if n["name"] == "A>>f"},
            {"no": 30, "yes": 90},
        )

    def test_a_clock_that_went_back_gives_no_time(self):
        log = self.log(jitted(50), collected(20, 1))
        self.assertEqual(self.figures("resident_time", log)["A>>f"], 0)

    def test_unknown_calls_are_not_zero(self):
        rows = [jitted(0, selector=name) for name in ("zero", "old", "resident", "f", "f")]
        rows += [collected(1, 0, selector="zero"), collected(1, selector="old"), collected(1, 5)]
        nodes = nodes_by_name(self.view("-metric", "calls", self.log(*rows)))
        self.assertEqual(
            [nodes[f"A>>{name}"]["self"] for name in ("zero", "old", "resident", "f")],
            [0, None, None, 5],
        )
        self.assertFalse(nodes["A>>f"]["exact"])
        verdict = first_column(summaries(self, "cogEvents.csv")["verdict"])
        self.assertEqual(verdict["copies with unknown calls"], 3)

    def test_a_collection_without_its_compilation(self):
        log = self.log(collected(5, 41))
        found = [self.figures(m, log)["A>>f"] for m in ("compilations", "calls", "resident_time")]
        self.assertEqual(found, [0, 41, None])

    def test_attributes(self):
        log = self.log(
            row("imageLoaded", 0),
            row("compactCompiledCode", 1),
            jitted(2, "A class", "new"),
            row("ensureMethodIsCogged", 3, "A class", "new"),
            jitted(4, "(nil)", "do:"),
        )
        nodes = nodes_by_name(self.view(log))
        self.assertEqual(
            nodes["A class>>new"]["attributes"],
            {
                "class": "A class",
                "base_class": "A",
                "side": "class",
                "selector": "new",
                "block": "no",
                "resident": "yes",
                "compaction": "1",
                "demanded": "1",
                "first_us": "2",
                "last_us": "3",
            },
        )
        self.assertEqual(nodes["(nil)>>do:"]["attributes"]["block"], "pooled")
        self.assertEqual(self.figures("compilations", log, "-group", "base_class")["A"], 1)

    def test_the_report_opens_with_the_verdict(self):
        head = "\n".join(self.output(EXAMPLES / "cog/cogEvents.csv").splitlines()[:14])
        self.assertRegex(head, r"methods recompiled +207\n")
        self.assertRegex(head, r"compactions +12\n")
        self.assertRegex(head, r"time span in us +171,614\n")

    def test_a_long_log_keeps_its_figures_with_fewer_copies(self):
        log = self.log((jitted(0) + collected(2, 3)) * 50_010)
        self.assertEqual(self.figures("resident_time", log)["A>>f"], 100_020)
        self.assertEqual(self.figures("calls", log)["A>>f"], 150_030)
        self.assertIn("share one copy", self.output(log))

    def test_reports_agree_with_the_corpus(self):
        for path, facts in corpus_facts("cog"):
            with self.subTest(path.name):
                tables = {name: first_column(t) for name, t in summaries(self, path).items()}
                verdict = tables["verdict"]
                residents = verdict["copies still resident"]
                names = [node["name"] for node in self.view(path)["nodes"]]
                counters = ("compactions", "compaction_ms", "block_compile_ms", "method_compile_ms")
                found = {
                    "methods": verdict["methods compiled"],
                    "classes": sum(">>" not in name for name in names),
                    "recompiled_methods": verdict["methods recompiled"],
                    "copies_still_resident": residents,
                    "collected_without_jit": verdict["copies with unknown start"],
                    "events": tables["events"],
                    "span_us": verdict["time span in us"],
                    "collections_with_unknown_calls": verdict["copies with unknown calls"]
                    - residents,
                    "cog_counters": dict(
                        zip(counters, tables.get("counters", {}).values(), strict=False)
                    ),
                }
                for key in found.keys() & facts.keys():
                    self.assertEqual(found[key], facts[key], key)


class Rows(Log):
    def test_nothing_is_escaped(self):
        calls = self.figures("calls", FIXTURES / "cog/odd-rows.csv")
        wanted = {
            "Collection>>,,": 3,
            'Quoter>>a","b': 13,
            'Quoter>>x",7': 19,
            "Wide>>(non byte format)": 5,
            "Menu>>café:": 23,
            "Huge>>spin": 5_000_000_000,
        }
        self.assertEqual({name: calls[name] for name in wanted}, wanted)

    def test_counts_at_the_length_limit_are_unknown(self):
        log = FIXTURES / "cog/odd-rows.csv"
        self.assertRegex(self.run_program(log).stderr, r":23: .*254 bytes.*\(7 such rows\)")
        self.assertEqual(self.view("-metric", "calls", log)["total"], 5_000_001_361)

    def test_a_line_feed_in_a_selector(self):
        log = self.log(jitted(0, selector="a\nb\nc"), jitted(1, selector=",\n"), jitted(2))
        self.assertIn(":1: the selector has no closing quote", self.run_program(log).stderr)
        self.assertEqual(
            self.figures("compilations", log), {"A": 0, "A>>a": 1, "A>>,": 1, "A>>f": 1}
        )

    def test_unknown_events_are_counted(self):
        log = self.log(jitted(0), row("fullGC", 1, 2), row("cogCounters", 2, 1, 2, 3, 4))
        tables = summaries(self, log)
        self.assertEqual(first_column(tables["events"])["fullGC"], 1)
        self.assertEqual(first_column(tables["counters"])["ms compiling methods"], 4)

    def test_a_cut_row_is_left_out(self):
        for last in (jitted(9, selector="long")[:-3], jitted(9)[:9], row("shutdownVM", 9)[:-4]):
            log = self.log(jitted(0), jitted(5), last)
            self.assertIn(":3: the last row is cut off", self.run_program(log).stderr)
            self.assertEqual(self.figures("resident_time", log), {"A": 0, "A>>f": 5})

    def test_a_negative_count(self):
        log = self.log(jitted(0), collected(1, -4))
        self.assertIn("negative costs count as 0", self.run_program(log).stderr)

    def test_messages_are_skipped(self):
        done = self.run_program(self.log("VM started\n", jitted(0), "junk\n", collected(1, 4)))
        self.assertIn(".csv:1: skipped 2 lines", done.stderr)
        self.assertEqual(done.stdout, self.output(self.log(jitted(0), collected(1, 4))))

    def test_damage_names_its_line(self):
        for bad, expected in (
            ('"junk\n', "expected a row such as"),
            (row("methodJitted", 1), "expected a class and a selector"),
            (row("methodJitted", 1, "A"), "expected a class and a selector"),
            (collected(1, 2.5), "expected a count after the selector, found '2.5'"),
            (row("cogCounters", 1, 2), "expected four counters"),
            (collected(1, 2**64 - 1), "the costs add up to more than"),
        ):
            with self.subTest(bad):
                self.assertIn(f".csv:2: {expected}", self.refusal(self.log(collected(0, 1), bad)))
