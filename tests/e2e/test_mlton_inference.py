"""The calls that MLton's table lacks, scored against tables that have them all."""

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name

TABLE_ALONE = "-infer-calls", "false"
EVERY_COPY = "-split", "."
FROM_DOIT = "-keep", '(from "Main.doit")'
RECORDINGS = FIXTURES / "mlton/tinyc"
KINDS = "time", "alloc", "alloc-nostack"


def recording(kind):
    if kind == "time":
        return EXAMPLES / "mlton/tinyc/sources.txt", EXAMPLES / "mlton/tinyc/mlmon.out"
    return RECORDINGS / kind / "sources.txt.gz", RECORDINGS / kind / "mlmon.out.gz"


def with_true_table(kind):
    return *TABLE_ALONE, RECORDINGS / kind / "true.txt.gz", recording(kind)[1]


class Inference(Case):
    def calls(self, *arguments):
        """Between copies."""
        return set(edges_by_ends(self.view(*EVERY_COPY, *arguments)))

    def share_selected(self, kind, *arguments):
        """Of the stack cost of Main.doit. A run without stacks allocates as one with them does."""
        whole = self.view(*recording(kind.removesuffix("-nostack")))
        selected = self.view(*EVERY_COPY, *FROM_DOIT, *arguments)["nodes"]
        return sum(node["self"] for node in selected) / nodes_by_name(whole)["Main.doit"]["stack"]

    def test_from_selects_what_ran_under_a_function(self):
        for kind in KINDS:
            with self.subTest(kind):
                self.assertAlmostEqual(self.share_selected(kind, *recording(kind)), 1, delta=0.03)
                self.assertAlmostEqual(
                    self.share_selected(kind, *with_true_table(kind)), 1, delta=0.002
                )

    def test_with_the_table_alone_it_selects_little(self):
        for kind in KINDS:
            with self.subTest(kind):
                share = self.share_selected(kind, *TABLE_ALONE, *recording(kind))
                self.assertTrue(0 < share < 0.1, share)

    def test_most_of_the_cost_is_given_a_true_caller(self):
        for kind, least in ("time", 0.99), ("alloc", 0.99), ("alloc-nostack", 0.87):
            with self.subTest(kind):
                listed = self.calls(*TABLE_ALONE, *recording(kind))
                true = self.calls(*with_true_table(kind))
                self.assertLess(listed, true)
                view = self.view(*EVERY_COPY, *recording(kind))
                inferred = set(edges_by_ends(view)) - listed
                costs = {
                    node["id"]: (node["stack"] or 0) + (node["gc"] or 0) or node["self"]
                    for node in view["nodes"]
                }
                placed = {callee for _, callee in inferred}
                right = {callee for caller, callee in inferred & true if caller != callee}
                score = sum(map(costs.get, right)) / sum(map(costs.get, placed))
                self.assertGreaterEqual(score, least)

    def test_whole_functions_keep_their_edges_and_figures(self):
        for kind in KINDS:
            with self.subTest(kind):
                views = self.view(*recording(kind)), self.view(*TABLE_ALONE, *recording(kind))
                for node in views[0]["nodes"] + views[1]["nodes"]:
                    del node["recursive"]  # this depends on the calls between copies
                self.assertEqual(views[0]["edges"], views[1]["edges"])
                self.assertEqual(views[0]["nodes"], views[1]["nodes"])

    def test_exactly_the_functions_that_recur_are_found_to(self):
        def recursive(*arguments):
            return {node["id"] for node in self.view(*arguments)["nodes"] if node["recursive"]}

        for kind in KINDS:
            with self.subTest(kind):
                true = recursive(*with_true_table(kind))
                self.assertEqual(recursive(*recording(kind)), true)
                self.assertLess(recursive(*TABLE_ALONE, *recording(kind)), true)

    def test_a_dashed_edge_follows_inferred_calls(self):
        def edges(*options):
            ends = '(or (is "Main.doit") (is "Vm.invoke.step"))'
            return edges_by_ends(self.view("-keep", ends, *options, *recording("time")))

        self.assertFalse(edges()["Main.doit", "Vm.invoke.step"]["direct"])
        self.assertNotIn(("Main.doit", "Vm.invoke.step"), edges(*TABLE_ALONE))

    def test_a_comparison_follows_inferred_calls(self):
        def selected(*arguments):
            return {node["id"] for node in self.view(*FROM_DOIT, *arguments)["nodes"]}

        table, counters = recording("alloc")
        both = "-base", table, "-base", counters, table, counters
        self.assertEqual(selected(*both), selected(table, counters))
        self.assertIn("Vm.invoke.step", selected(*both) - selected(*TABLE_ALONE, *both))
