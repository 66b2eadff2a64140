"""Pictures of MLton profiles."""

import synthetic
from picture import (
    MLTON,
    SVG,
    TINYC,
    PictureCase,
    bar_of,
    lines_of,
    outline_of,
    pen_of,
    tooltip_of,
)
from support import FIXTURES, SHARED, needs_shared

HAMLET = SHARED / "corpus/mlton/hamlet-time-stack"


class Mlton(PictureCase):
    def draw_run(self, name, *arguments):
        files = (FIXTURES / f"mlton/{name}-{file}" for file in ("sources.txt", "mlmon.out"))
        return self.draw(*arguments, *files)

    def test_gc_is_laid_on_the_function_that_causes_it(self):
        for arguments in (("-keep", '(from "main")'), ()):
            picture = self.draw_run("gc-heavy", *arguments)
            churn, caller = picture.nodes["Main.churn"], picture.nodes["Main.main"]
            self.assertEqual(lines_of(churn)[1:], ["GC 68%"])
            self.assertEqual(lines_of(caller)[1:], ["24%"])
            self.assertEqual(list(bar_of(churn)), ["gc"])
            self.assertGreater(outline_of(churn), 3 * outline_of(caller))
            self.assertGreater(pen_of(picture.edges["Main.main->Main.churn"]), 1)
            self.assertIn("76% of it in garbage collection (GC)", picture.legend)

    def test_gc_in_a_shared_callee_is_not_laid_on_its_callers_too(self):
        nodes = self.draw("-keep", '(from "main")', *MLTON).nodes
        self.assertEqual(lines_of(nodes["Util.sum"])[1:], ["GC 28%"])
        self.assertEqual(lines_of(nodes["Eval.helper"])[1:], ["17%"])
        self.assertRegex(tooltip_of(nodes["Eval.helper"])[-1], r"^GC, with callees: 14\.5%")
        self.assertGreater(outline_of(nodes["Util.sum"]), 3 * outline_of(nodes["Eval.helper"]))

    def test_functions_without_cost_recede(self):
        nodes = self.draw_run("gc-heavy", "-keep", '(from "main")').nodes
        idle, busy = (nodes[name].find(f".//{SVG}text") for name in ("Exit.exit", "Main.fib"))
        self.assertLess(float(idle.get("font-size")), float(busy.get("font-size")))
        self.assertGreater(idle.get("fill"), busy.get("fill"))

    def test_without_stacks_it_hangs_together_from_main(self):
        picture = self.draw_run("words-count", "-keep", '(from "main")')
        reached = {"main"}
        for _ in picture.nodes:
            reached |= {b for a in reached for b in picture.nodes if f"{a}->{b}" in picture.edges}
        self.assertEqual(reached, set(picture.nodes))
        self.assertIn("-profile-stack true", picture.notes)

    def test_the_whole_mlton_example_fits_the_page(self):
        self.assert_edges_join_boxes(self.assert_legible("-keep", '(from "main")', "-gray", *MLTON))

    @needs_shared(HAMLET)
    def test_a_hot_mlton_function_hangs_under_the_caller_of_its_hottest_copy(self):
        picture = self.draw(HAMLET / "sources.txt", HAMLET / "mlmon.out")
        hottest = max(picture.nodes, key=lambda name: outline_of(picture.nodes[name]))
        callers = [edge for edge in picture.edges if edge.endswith("->" + hottest)]
        self.assertTrue(any("unionWith.ins" in edge for edge in callers), callers)

    def test_the_collector_has_no_box_in_a_fitted_picture(self):
        self.assertNotIn("<gc>", self.draw(*TINYC).nodes)
        self.assertIn("<gc>", self.draw("-max-nodes", 0, *MLTON).nodes)

    def test_a_selection_of_a_whole_program_is_fitted_if_it_has_over_32_functions(self):
        def draw(count, *options):
            names = [b"main", *(b"f%d" % i for i in range(1, count))]
            table, counters = synthetic.mlton_table(names), synthetic.mlmon(names, 100)
            return self.draw(*options, self.write("table", table), self.write("mlmon", counters))

        self.assertEqual(len(draw(32, "-keep", '(from "main")').nodes), 32)
        fitted = draw(33, "-keep", '(from "main")')
        self.assertIn(f"{len(fitted.nodes)} of 33 selected functions shown", fitted.legend)
        # All the cost is in the last function, so the others are not the whole program.
        self.assertEqual(len(draw(34, "-keep", "(not f33)").nodes), 33)
