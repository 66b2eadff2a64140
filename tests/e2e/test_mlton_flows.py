"""The estimated cost of MLton's calls, on tables that allow only one answer."""

import networkx
from picture import TINYC, PictureCase, bar_of, pen_of, tooltip_of


class Flows(PictureCase):
    def profile(self, **functions):
        """Each function has one copy: its self cost, stack cost, GC with callees, and callees."""
        gc_total = functions["main"][2]
        rows = {"<unknown>": (0, 0, 0, ""), "<gc>": (gc_total, 0, gc_total, ""), **functions}
        index = {name: str(number) for number, name in enumerate(rows)}
        copies = [f"{number} {number}" for number in index.values()]
        lists = [" ".join(map(index.get, row[3].split())) for row in rows.values()]
        table = ["0x1", len(rows), *rows, len(rows), *copies, len(rows), *lists]
        counters = [len(rows), *("{} {} {}".format(*row) for row in rows.values())]
        totals = f"{sum(row[0] for row in functions.values())} {gc_total}"
        mlmon = ["MLton prof", "time", "stack", "0x1", totals, *counters, *counters]
        return [
            self.write(name, "".join(f"{line}\n" for line in lines))
            for name, lines in (("sources.txt", table), ("mlmon.out", mlmon))
        ]

    def percents(self, *inputs):
        """GraphML's weights run from 1 to 10."""
        graph = networkx.parse_graphml(self.output("-T", "graphml", *inputs))
        ids = dict(graph.nodes(data="plain_id"))
        return {
            f"{ids[caller]}->{ids[callee]}": (weight - 1) / 9 * 100
            for caller, callee, weight in graph.edges(data="weight")
        }

    def assert_flows(self, inputs, expected):
        """In GraphML's weights, and in the order of the arrows' widths."""
        found, arrows = self.percents(*inputs), self.draw("-max-nodes", 0, *inputs).edges
        for call, percent in expected.items():
            self.assertAlmostEqual(found[call], percent, delta=1, msg=call)
            for lighter in (other for other in expected if expected[other] < percent):
                self.assertLess(pen_of(arrows[lighter]), pen_of(arrows[call]), (lighter, call))

    def test_a_shared_callee_gets_what_each_caller_does_not_spend_otherwise(self):
        inputs = self.profile(
            main=(0, 100, 0, "a b"),
            a=(5, 60, 0, "own shared"),
            b=(10, 40, 0, "shared"),
            own=(45, 45, 0, ""),
            shared=(40, 40, 0, ""),
        )
        self.assert_flows(
            inputs, {"main->a": 60, "main->b": 40, "a->own": 45, "a->shared": 10, "b->shared": 30}
        )

    def test_a_call_that_the_costs_rule_out_carries_nothing(self):
        inputs = self.profile(
            main=(0, 100, 0, "a b"),
            a=(70, 70, 0, "shared"),
            b=(5, 30, 0, "shared"),
            shared=(25, 25, 0, ""),
        )
        self.assert_flows(inputs, {"main->a": 70, "main->b": 30, "a->shared": 0, "b->shared": 25})

    def test_recursion_does_not_take_from_the_call_that_enters_it(self):
        inputs = self.profile(
            main=(10, 100, 0, "expr"),
            expr=(20, 90, 0, "expr term"),
            term=(30, 70, 0, "expr lex"),
            lex=(40, 40, 0, ""),
        )
        self.assert_flows(inputs, {"main->expr": 90, "expr->term": 70, "term->lex": 40})
        self.assertLessEqual(self.percents(*inputs)["term->expr"], 70)

    def test_garbage_collection_flows_to_the_function_that_causes_it(self):
        inputs = self.profile(
            main=(0, 40, 60, "build count"),
            build=(0, 10, 60, "cons"),
            cons=(10, 10, 50, ""),
            count=(30, 30, 0, ""),
        )
        self.assert_flows(inputs, {"main->build": 70, "build->cons": 60, "main->count": 30})
        picture = self.draw(*inputs)
        self.assertEqual(
            {name: bar_of(node) for name, node in picture.nodes.items() if bar_of(node)},
            {
                "build": {"gc": 12},
                "cons": {"self": 12, "gc": 60},
                "count": {"self": 36},
            },
        )
        self.assertEqual(picture.labels()["cons"], ["self 10%", "GC 50%"])
        self.assertIn("GC caused here: ~10.0%", tooltip_of(picture.nodes["build"]))

    def test_the_call_that_carries_a_real_run_is_the_heaviest(self):
        percents = self.percents(*TINYC)
        self.assertEqual(max(percents, key=percents.get), "<main>->Main.doit")
        self.assertGreater(percents["<main>->Main.doit"], 99)
