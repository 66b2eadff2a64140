"""Ruby's stackprof."""

import json

from support import EXAMPLES, FIXTURES, Case, edges_by_ends

SMALL = FIXTURES / "stackprof/small.json"


class Stackprof(Case):
    def changed(self, **members):
        return self.write("in.json", json.dumps(json.loads(SMALL.read_text()) | members))

    def figures(self, *arguments):
        return {n["name"]: (n["self"], n["stack"]) for n in self.view(*arguments)["nodes"]}

    def test_stacks_and_pairs_give_the_same_graph(self):
        for file in SMALL, self.changed(raw=None):
            with self.subTest(file):
                expected = {"<main>": (0, 5), "Cart#total": (3, 5), "Array#sum": (2, 2)}
                self.assertEqual(self.figures(file), expected)
                self.assertEqual(
                    edges_by_ends(self.view(file))["Cart#total", "Array#sum"]["weight"], 2
                )

    def test_missed_samples_are_reported(self):
        self.assertIn("75% of samples were lost", self.output(self.changed(missed_samples=15)))
        self.assertNotIn("lost", self.output(self.changed(missed_samples=15, mode="object")))

    def test_methods_in_c_are_library(self):
        self.assertEqual(self.figures("-fold", "(library)", SMALL)["Cart#total"], (5, 5))

    def test_each_sample_of_a_record_has_its_time(self):
        self.assertEqual(self.figures("-time", "1.5-3.5", SMALL)["Cart#total"], (1, 2))
        stamped = self.changed(raw_sample_timestamps=[n * 10**6 for n in (70, 72, 73, 80, 81)])
        self.assertEqual(self.figures("-time", "1.5-3.5", stamped)["Cart#total"], (2, 2))

    def test_lines(self):
        lines = self.figures("-group", "line", SMALL)
        self.assertEqual((lines["app.rb:5"], lines["app.rb:6"]), ((3, 3), (0, 2)))

    def test_a_recorded_profile(self):
        self.assertEqual(
            self.figures(EXAMPLES / "stackprof/cart.json.gz")["Shop::Cart#price"][0], 29
        )

    def test_damage_is_reported(self):
        for raw, message in (
            ([1, 7, 1], "id of a frame in raw, found 7"),
            ([9, 2], "expected 9 frames"),
        ):
            self.assertIn(message, self.refusal(self.changed(raw=raw)))

    def test_its_default_output_gets_advice(self):
        dump = self.write("a.dump", b"\4\b{\x0d:\x0cversionf\x081.2:\x09mode:\x08cpu")
        self.assertIn("stackprof --json", self.refusal(dump))
