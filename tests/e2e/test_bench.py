"""The benchmark's generators write what they claim. Nothing here is timed."""

import sys

from support import PROGRAM, ROOT, Case

sys.path.insert(0, str(ROOT / "tools"))

from bench import against, inputs, outputs, source_maps, stacks  # noqa: E402
from bench.measure import Cost  # noqa: E402


class Generators(Case):
    def test_each_format_is_detected_and_has_the_claimed_total(self):
        for name, write in inputs.GENERATORS.items():
            with self.subTest(name):
                made = write(self.folder / name, 0.003)
                done = self.run_program("-info", *made.files)
                self.assertEqual(done.stderr, "")
                view = self.view("-metric", made.metric, *made.files)
                self.assertEqual((view["format"], view["total"]), (name, made.total))
                self.assertGreater(len(view["edges"]), 3)

    def test_a_list_of_profiles_has_the_claimed_total(self):
        fleet = inputs.generated(self.folder, "a.list", lambda path: stacks.write_fleet(path, 3))
        self.assertEqual(self.view(*fleet.arguments)["total"], fleet.metrics["samples"]["total"])

    def test_the_generated_source_map_is_applied(self):
        count = source_maps.write_build(self.folder / "bundle", 3)
        found = {(node["name"], node["file"]) for node in self.view("bundle")["nodes"]}
        self.assertEqual(len(found), count)
        self.assertIn(("step32", "/ci/src/part2.ts"), found)

    def test_wrong_figures_are_reported(self):
        files = [self.folder / self.write("a.folded", "main;f 2\nmain 1\n")]
        facts = {"samples": {"total": 4, "self": {"f": 2}, "stack": {"main": 1}}}
        self.assertEqual(
            inputs.wrong_figures(PROGRAM, inputs.Input("a", files, facts)),
            ["total samples: expected 4, found 3", "stack samples of main: expected 1, found 3"],
        )


class Outputs(Case):
    def test_every_listed_type_can_be_written_for_the_small_input(self):
        types = outputs.types_of(PROGRAM)
        self.assertLessEqual({"txt", "svg", "html", "folded", "pprof"}, set(types))
        for output_type in types:
            self.run_program("-T", output_type, "-o", "out", outputs.SMALL)


class Against(Case):
    def test_ratios_are_ours_over_theirs(self):
        cells = against.cells(Cost(0.3, 10, None), Cost(0.2, 40, None))
        self.assertEqual(cells, ["300", "200", "1.50", "10.0", "40.0", "0.25"])

    def test_a_build_that_fails_gives_no_ratio(self):
        cells = against.cells(Cost(0.3, 10, None), Cost(0.001, 1, "not a profile"))
        self.assertEqual(cells, ["300", "fails", "-", "10.0", "fails", "-"])
