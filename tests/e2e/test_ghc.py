"""GHC's time and allocation profiles."""

from support import EXAMPLES, FIXTURES, Case, nodes_by_name

EXACT = EXAMPLES / "ghc/sieve.prof"
SHARES = """\
\tMon Jan  1 00:00 2024 Time and Allocation Profiling Report  (Final)

\t   app +RTS -p -RTS

\ttotal time  =        1.00 secs   (1001 ticks @ 1000 us, 1 processor)
\ttotal alloc = 134,700,000,000 bytes  (excludes profiling overheads)

COST CENTRE MODULE SRC                no. entries  %time %alloc   %time %alloc

MAIN        MAIN   <built-in>          46       0    0.0    0.0   100.0  100.0
 go         Main   <no location info>  93       7   62.5   10.0   100.0  100.0
  step      Main   My App.hs:5:1-9     94      12   37.5   90.0    37.5   90.0
"""


class Ghc(Case):
    def test_exact_costs_calls_and_places(self):
        view = self.view(EXACT)
        self.assertEqual((view["format"], view["total"]), ("ghc", 1275))
        fib = nodes_by_name(view)["fib"]
        found = [fib[key] for key in ("self", "calls", "file", "line", "module")]
        self.assertEqual(found, [410, 4087537, "Sieve.hs", 5, "Main"])
        self.assertCountEqual(
            [n["self"] for n in view["nodes"] if n["name"] == "isPrime.\\"], [189, 196]
        )

    def test_percentages_are_shares_of_the_headers_totals(self):
        file = self.write("app.prof", SHARES)
        step = nodes_by_name(self.view(file))["step"]
        self.assertEqual((step["self"], step["file"]), (375.375, "My App.hs"))
        self.assertEqual(
            nodes_by_name(self.view("-metric", "alloc", file))["go"]["self"], 13470000000
        )

    def test_a_report_that_is_cut_between_rows(self):
        self.assertEqual(self.run_program(self.write("app.prof", SHARES)).stderr, "")
        cut = self.write("app.prof", SHARES[: SHARES.index("  step")])
        self.assertIn("cut off", self.run_program(cut).stderr)

    def test_a_centre_without_a_name_is_placed_by_its_share(self):
        text = SHARES.replace("62.5   10.0", "42.5   10.0")
        text += "            Main   A.hs:6:1-9          95       1   20.0    0.0    20.0    0.0\n"
        nodes = nodes_by_name(self.view(self.write("app.prof", text)))
        stacks = [round(nodes[name]["stack"]) for name in ("(unnamed)", "step", "go")]
        self.assertEqual(stacks, [200, 375, 1001])

    def test_an_old_report_has_no_sources(self):
        text = SHARES
        for source in "SRC", "<built-in>", "<no location info>", "My App.hs:5:1-9":
            text = text.replace(source, "")
        go = nodes_by_name(self.view(self.write("old.prof", text)))["go"]
        self.assertEqual((go["stack"], go["calls"]), (1001, 7))

    def test_a_tick_lasts_as_long_as_the_report_says(self):
        self.assertEqual(self.output(EXACT).splitlines()[0], "1.27 s of CPU time")
        for length, total in ("500 us", "500 ms of CPU time"), ("20 ms", "20.0 s of CPU time"):
            file = self.write("app.prof", SHARES.replace("1000 us", length))
            self.assertEqual(self.output(file).splitlines()[0], total)
        self.assertIn(
            "expected ticks of 1.00 ms, found ticks of 20.0 ms", self.refusal(EXACT, file)
        )

    def test_json_may_state_the_length_of_a_tick(self):
        text = (FIXTURES / "ghc/small.json").read_text()
        self.assertEqual(self.output(self.write("a", text)).splitlines()[0], "10 ticks")
        text = text.replace("{", '{"tick_interval": 2000,', 1)
        self.assertEqual(self.output(self.write("b", text)).splitlines()[0], "20.0 ms of CPU time")

    def test_json(self):
        nodes = nodes_by_name(self.view(FIXTURES / "ghc/small.json"))
        self.assertEqual(
            {name: (n["stack"], n["calls"], n["line"]) for name, n in nodes.items()},
            {"MAIN": (10, 0, None), "main": (10, 1, 17), "go": (9, 40, 5)},
        )

    def test_the_runtime_is_library(self):
        names = {n["name"] for n in self.view("-keep", "(library)", EXACT)["nodes"]}
        self.assertEqual(names, {"MAIN", "CAF"})

    def test_damage_is_reported(self):
        text = EXACT.read_text()
        self.assertIn(
            "cut off", self.run_program(self.write("in", text[: text.rindex("  primes")])).stderr
        )
        self.assertIn(
            "in:13: skipped 1 line", self.run_program(self.write("in", SHARES + "Done\n")).stderr
        )
        self.assertIn(
            "in:12: expected a row",
            self.refusal(self.write("in", SHARES.replace("  step", "    step"))),
        )
        broken = (FIXTURES / "ghc/small.json").read_text().replace('"id": 2, "e', '"id": 5, "e')
        self.assertIn(
            "expected the id of a cost centre, found 5", self.refusal(self.write("in", broken))
        )
