"""-absolute, and comparing the DOT files that it writes."""

from browser import BrowserCase
from support import EXAMPLES, Case, nodes_by_name

CALC = [EXAMPLES / "perf/calc-before.perf", EXAMPLES / "perf/calc-after.perf"]
BEFORE = {"main;load;parse": 300, "main;load": 100, "main;draw": 500, "main;log": 100}


class EveryOutput(Case):
    def test_costs_replace_shares(self):
        types = "txt", "tree", "callers", "md", "dot", "svg", "flame", "picture.dot", "mermaid"
        for kind in types:
            with self.subTest(kind):
                text = self.output("-absolute", "-T", kind, CALC[0])
                self.assertIn("72.2 ms", text)
                self.assertNotRegex(text, r"(53|52\.9)(%|#37;)")

    def test_a_gate_reports_costs(self):
        done = self.run_program("-absolute", "-fail-if", "(thresh 50)", CALC[0], status=3)
        self.assertIn("checksum: stack 72.2 ms, self 72.2 ms", done.stderr)


class Page(BrowserCase):
    def test_costs_replace_shares(self):
        self.open("-absolute", CALC[0])
        self.select("checksum")
        text = self.find("body").text
        self.assertIn("72.2 ms", text)
        self.assertNotRegex(text, r"52\.9%|72\.2 ms\s+72\.2 ms\s+72\.2 ms")


class Baseline(Case):
    def update(self, stacks, *options):
        text = "".join(f"{stack} {weight}\n" for stack, weight in stacks.items())
        self.run_program("-absolute", *options, self.write("in.folded", text), "-o", "calls.dot")
        return set(self.read("calls.dot").splitlines())

    def subjects(self, lines):
        return sorted(line.split(" [")[0].strip().replace('"', "") for line in lines)

    def test_a_regression_changes_its_line_its_callers_and_the_total(self):
        changed = ["graph", "load", "load -> parse", "main", "main -> load", "parse"]
        old, new = self.update(BEFORE), self.update(BEFORE | {"main;load;parse": 1300})
        self.assertEqual((self.subjects(new - old), self.subjects(old - new)), (changed, changed))

    def test_the_margin_hides_jitter_and_keeps_what_only_lost_share(self):
        options = "-margin", "2", "-keep", "(thresh-stack 8)"
        old = self.update(BEFORE, *options)
        self.assertEqual(self.update(BEFORE | {"main;draw": 519}, *options), old)
        slower = BEFORE | {"main;draw": 9500, "main;log": 110}
        new = self.update(slower, *options)
        self.assertEqual(self.subjects(old - new), ["draw", "graph", "main", "main -> draw"])
        self.assertEqual(len(new), len(old))
        self.assertEqual(self.update(slower, *options), new)

    def test_a_function_that_became_cheap_is_dropped(self):
        options = "-margin", "2", "-keep", "(thresh-stack 8)"
        self.update(BEFORE, *options)
        self.assertNotIn("log", self.subjects(self.update(BEFORE | {"main;log": 5}, *options)))

    def test_a_file_of_other_figures_is_replaced(self):
        fresh = self.update(BEFORE)
        for earlier in ["in.folded"], ["-absolute", CALC[0]]:
            self.run_program(*earlier, "-o", "calls.dot")
            done = self.run_program("-absolute", "-margin", "100", "in.folded", "-o", "calls.dot")
            self.assertIn("another kind of figures", done.stderr)
            self.assertEqual(set(self.read("calls.dot").splitlines()), fresh)


class ComparingDot(Case):
    def sides(self, *options):
        old, new = (self.output("-T", "dot", *options, profile) for profile in CALC)
        return "-base", self.write("old.dot", old), self.write("new.dot", new)

    def test_costs_read_back_to_the_same_text(self):
        for profile in CALC[0], EXAMPLES / "pprof/svc-cpu-before.pb.gz":
            text = self.output("-T", "dot", "-absolute", profile)
            self.assertEqual(self.output("-T", "dot", "-absolute", self.write("in", text)), text)

    def test_files_of_costs_compare_as_their_profiles_do(self):
        views = self.view(*self.sides("-absolute")), self.view("-base", *CALC)
        for key in "metric", "unit", "total", "base_total":
            self.assertEqual(views[0][key], views[1][key])
        for name in "checksum", "fib", "main":
            of_dot, of_profile = (nodes_by_name(view)[name] for view in views)
            for key in "self", "stack", "base_self", "base_stack", "significant_self":
                self.assertEqual(of_dot[key], of_profile[key], (name, key))

    def test_files_without_figures_list_only_the_changes(self):
        old = self.write("old.dot", "digraph { main -> a -> b; main -> c }")
        new = self.write("new.dot", "digraph { main -> a -> b; a -> d; b -> d }")
        self.assertEqual(
            self.output("-base", old, new),
            "c (removed)\nd (added)\n\na -> d (added)\nb -> d (added)\nmain -> c (removed)\n",
        )
        self.assertEqual(self.output("-base", old, old), "Nothing was added or removed.\n")

    def test_files_of_shares_claim_nothing_about_costs(self):
        sides = self.sides()
        for kind in "txt", "md", "svg":
            with self.subTest(kind):
                text = self.output("-T", kind, *sides)
                self.assertIn("Only shares are compared", text)
                self.assertNotRegex(text, "costs about|base total|100 percent")
        report = self.run_program(*sides, "-fail-if", "(grew 5)", status=3).stderr
        self.assertIn("percentage points of share", report)
        self.assertIn("The total changed by an unknown amount", report)

    def test_a_bad_total_is_refused(self):
        for attributes, message in [
            ('total=x, metric=m, unit="ns"', "expected a number as the graph's total"),
            ("total=5", "expected a metric and a unit"),
        ]:
            text = f"digraph profile {{ graph [{attributes}]; a }}"
            self.assertIn(message, self.refusal(self.write("in.dot", text)))
