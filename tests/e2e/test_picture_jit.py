"""Pictures of JIT logs."""

from jit_logs import ROUND, frame, jitted, row, snapshot, specialization
from picture import (
    PictureCase,
    lines_of,
)
from support import CORPUS, EXAMPLES


class Spesh(PictureCase):
    def test_a_frame_tells_what_the_jit_made_of_it(self):
        nodes = self.draw(EXAMPLES / "spesh/primes.log.gz").nodes
        self.assertEqual(lines_of(nodes["caller-pad"])[1:3], ["JIT: failed", "at ctxouter"])
        self.assertEqual(lines_of(nodes["gcd"])[1], "JIT: ok")

    def test_no_cold_frame_stands_alone(self):
        picture = self.draw(CORPUS / "spesh/nqp-nojit.log.gz")
        for name, node in picture.nodes.items():
            if lines_of(node)[-1] == "self <0.1%":
                self.assertTrue(any(edge.startswith(name + "->") for edge in picture.edges), name)

    def test_the_verdict_counts_the_users_frames(self):
        self.assertEqual(
            self.draw(EXAMPLES / "spesh/primes.log.gz").legend_lines[2],
            "The JIT compiled 4 of your 8 frames and failed on 1; "
            "the other 3 ran too seldom to be tried.",
        )

    def test_only_the_users_frames_and_their_callees_are_drawn(self):
        setting = "SETTING::src/Int.pm6"
        log = (
            ROUND
            + snapshot(5, calls=[("called", 2, 5)])
            + snapshot(50, frame("called", 2, setting), [("deeper", 3, 50)])
            + snapshot(500, frame("deeper", 3, setting))
            + snapshot(900, frame("start-up", 4, setting))
            + specialization()
        )
        picture = self.draw(self.write("spesh.log", log))
        self.assertEqual(set(picture.nodes), {"f", "called"})
        self.assertIn("The JIT compiled 1 of your 1 frame and failed on none.", picture.legend)


class Cog(PictureCase):
    def test_containment_is_never_a_call(self):
        picture = self.draw(EXAMPLES / "cog/cogEvents.csv")
        self.assertIn("contains", picture.legend)
        self.assertNotRegex(picture.source, r"Call graph|callees| calls ")
        self.assertGreater(sum(">>" in name for name in picture.nodes), len(picture.nodes) / 2)

    def test_a_class_is_drawn_only_to_gather_methods(self):
        picture = self.draw(EXAMPLES / "cog/cogEvents.csv")
        tails = [edge.split("->")[0] for edge in picture.edges]
        for name in picture.nodes:
            self.assertIn(tails.count(name), [0] if ">>" in name else range(2, 10), name)
        worst = picture.nodes["HashedCollection class>>new"]
        self.assertEqual(lines_of(worst)[-1], "6 compilations")
        self.assertIn("of 311 nodes", picture.legend)

    def draw_log(self, *rows):
        return self.draw(self.write("cogEvents.csv", "".join(rows)))

    def test_the_worst_classes_are_drawn_with_their_worst_methods(self):
        rows = [jitted(0, "(nil)", "do:")] * 500
        for number in range(20):
            for selector, count in ("worst", 9), ("bad", 5), ("fine", 1):
                rows += [jitted(0, f"C{number}", selector)] * (count + number)
        picture = self.draw_log(*rows)
        worst = [f"C{number}" for number in range(10, 20)]
        self.assertEqual(
            set(picture.edges), {f"{c}->{c}>>{name}" for c in worst for name in ("worst", "bad")}
        )
        self.assertEqual(len(picture.nodes), 30)

    def test_pooled_blocks_are_drawn_only_if_nothing_else_is_selected(self):
        blocks = [jitted(0, "(nil)", "do:")] * 9
        self.assertFalse([n for n in self.draw_log(*blocks, jitted(1)).nodes if "(nil)" in n])
        self.assertIn("(nil)>>do:", self.draw_log(*blocks).nodes)

    def test_the_verdict_on_thrashing(self):
        full = row("compactCompiledCode", 1)
        again, blocks = [jitted(0), jitted(2)], [jitted(2, "(nil)", "do:")] * 2
        for rows, verdict in (
            (again, "not thrashing: it never filled up."),
            ([*again, full], "not thrashing: it filled up 1 time, and 1 method was compiled"),
            ([*again, full, full], "is thrashing: it filled up 2 times, and 1 method was compiled"),
            ([*blocks, full, full], "not thrashing: it filled up 2 times, and 0 methods were"),
        ):
            with self.subTest(verdict):
                self.assertIn(verdict, self.draw_log(*rows).legend_lines[2])
