"""-base: two sides, and the changes between them."""

from support import EXAMPLES, Case, nodes_by_name

PAIRS = {
    "perf/calc-{}.perf": "checksum",
    "callgrind/calc-{}.callgrind": "checksum",
    "pprof/svc-cpu-{}.pb.gz": "main.index",
}


class Comparing(Case):
    def setUp(self):
        super().setUp()
        self.write("old", "main;load;hash 200\nmain;draw 700\nmain;gone 98\nmain;rare 2\n")
        self.write("new", "main;load;hash 600\nmain;draw 720\nmain;fresh 80\nmain;odd 3\n")

    def kept(self, expression, *options):
        view = self.view("-base", "old", "-keep", expression, *options, "new")
        return " ".join(nodes_by_name(view))

    def test_real_regressions_name_their_cause_first(self):
        for pattern, culprit in PAIRS.items():
            before, after = (EXAMPLES / pattern.format(side) for side in ("before", "after"))
            with self.subTest(pattern):
                gate = ("-fail-if", "(grew-stack 5)")
                done = self.run_program(*gate, "-base", before, after, "-o", "d.json", status=3)
                self.assertTrue(done.stderr.splitlines()[1].startswith(f"  {culprit}: stack +"))
                self.assertIn("base_total", self.read("d.json"))
                self.run_program(
                    "-fail-if", "(or (shrank 0) (shrank-stack 0))", "-base", before, after
                )
                for same in (before, after):
                    self.run_program("-fail-if", "(or (grew 0) (added))", "-base", same, same)

    def test_changes_must_be_large_enough_and_more_than_noise(self):
        for expression, names in {
            # fresh took the place of gone, and they cost about the same.
            "(grew 1)": "hash",
            "(grew 40)": "hash",
            "(grew 40.1)": "",
            "(grew-stack 10)": "hash load main",
            "(shrank 0)": "",
            "(shrank-stack 10)": "",
            "(added)": "fresh",
            "(removed)": "gone",
        }.items():
            self.assertEqual(self.kept(expression), names, expression)
        self.assertEqual(self.kept("(grew 0)", "-noise", "none"), "draw hash")
        self.assertEqual(self.kept("(shrank 1)", "-noise", "none"), "gone")
        self.assertEqual(self.kept("(removed)", "-noise", "none"), "gone rare")

    def test_the_table_leads_with_significant_changes(self):
        lines = self.output("-base", "old", "new").splitlines()
        self.assertRegex(lines[0], r"^1,000 samples before, 1,403 after: \+40.3% \(\+\d")
        self.assertIn("Largest change: hash, stack +40.0% of the base total", lines.pop(1))
        self.assertIn("Allowed for sampling (1,000 and 1,403 samples)", lines[1])
        self.assertEqual(lines[5].split()[:7], "hash 200 600 +40.0% 200 600 +40.0%".split())
        self.assertRegex(lines[5], r"( +\+\d\d\.\d% to \+\d\d\.\d%){2}$")
        self.assertEqual(lines[6].split()[:5], "gone (removed) 98 0 -9.8%".split())
        self.assertEqual(lines[10].split()[:4], "draw 700 720 (+2.0%)".split())

    def test_each_side_is_the_mean_of_its_runs(self):
        view = self.view("-base", "old", "-base", "old", "-base", "new", "new", "new")
        self.assertEqual((view["base_total"], view["total"]), (1134.333, 1403))
        self.assertEqual(nodes_by_name(view)["hash"]["base_stack"], 333.333)
        self.run_program("-fail-if", "(or (grew 0) (shrank 0))", "-base", "old", *["old"] * 3)

    def test_normalizing_forgives_a_longer_run(self):
        self.write("new", self.read("old").replace("\n", "0\n"))
        self.assertIn("draw", self.kept("(grew 5)"))
        self.assertEqual(self.kept("(or (grew 0) (shrank 0))", "-normalize", "-noise", "none"), "")

    def test_shaping_and_grouping_apply_to_both_sides(self):
        node = nodes_by_name(self.view("-base", "old", "-fold", "hash", "new"))["load"]
        self.assertEqual(
            (node["base_self"], node["self"], node["significant_self"]), (200, 600, True)
        )
        self.assertEqual(self.kept("all", "-focus", "(added)"), "fresh main")
        self.assertEqual(self.kept("(grew 5)", "-group", "file"), "(unknown)")

    def test_a_gate_that_passes_says_what_it_could_have_seen(self):
        done = self.run_program("-fail-if", "(grew-stack 5)", "-base", "old", "old")
        self.assertIn("Smallest detectable growth", done.stderr)

    def test_the_runs_of_one_side_may_be_of_different_builds(self):
        runs = [self.write(n, f"main (/{n}/app.py:1);work (/{n}/app.py:9) 1000\n") for n in "abc"]
        view = self.view("-base", runs[0], "-base", runs[1], runs[2])
        self.assertEqual([(n["base_stack"], n["stack"]) for n in view["nodes"]], [(1000, 1000)] * 2)

    def test_the_sides_may_be_sampled_at_different_rates(self):
        def perf(name, period, **samples):
            record = "app 1 1.0: {} cpu-clock: \n\t 10 {} (/app)\n\n"
            return self.write(
                name, "".join(record.format(period, f) * n for f, n in samples.items())
            )

        gate = ("-fail-if", "(grew-stack 5)", "-base")
        tripled = perf("a", 250, f=2000, g=2000), perf("b", 1000, f=1500, g=500)
        self.assertIn("f: stack +100.0%", self.run_program(*gate, *tripled, status=3).stderr)
        self.run_program(*gate, perf("c", 1000, f=50, g=50), perf("d", 250, f=225, g=180))

    def test_calls_are_means_too(self):
        run = EXAMPLES / "callgrind/calc-before.callgrind"
        view = self.view("-base", run, run, run, "-keep", "(or checksum verify_block)")
        self.assertEqual(nodes_by_name(view)["checksum"]["calls"], 40100)
        self.assertEqual(view["edges"][0]["calls"], 100)

    def test_dot_has_both_sides(self):
        dot = self.output("-base", "old", "new", "-T", "dot")
        self.assertIn(r'label="gone\nremoved\nstack 98 → 0 -9.8%', dot)
        self.assertIn('"load" -> "hash" [xlabel="200 → 600"', dot)

    def test_a_gate_needs_no_base(self):
        done = self.run_program("-fail-if", "(thresh 40)", "new", status=3)
        self.assertIn("  draw: stack 51.3%, self 51.3%\n  hash:", done.stderr)

    def test_sides_that_cannot_be_compared_never_pass(self):
        perf = EXAMPLES / "perf/calc-before.perf"
        self.write("zero", "main 0\n")
        for arguments, message in (
            (["-base", "zero", "new"], "it is empty"),
            (["-base", "old", "zero"], "the new profile is empty"),
            (["-base", perf, "new"], "expected the metric samples (count), found cpu-clock (ns)"),
            (["-base", EXAMPLES / "pstats/docs.pstats", "new"], "expected whole stacks"),
            (["-base", "old", "-metric", "cpu-clock", perf], "unknown metric 'cpu-clock'"),
        ):
            self.assertIn(message, self.refusal("-fail-if", "(grew-stack 5)", *arguments))
        log = EXAMPLES / "spesh/primes.log.gz"
        message = self.refusal("-fail-if", "(grew-stack 5)", "-base", log, log, status=2)
        self.assertIn("use (grew X)", message)
