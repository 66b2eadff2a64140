"""Flame graphs."""

import random
import xml.etree.ElementTree as ElementTree
from typing import NamedTuple

from support import EXAMPLES, Case

STACKS = "main;parse;lex 20\nmain;eval;eval;add 50\nmain;eval 25\nmain;add 5\n"
WIDTH, ROW = 780, 14
UNCHANGED = "#f6f8fa"


class Bar(NamedTuple):
    name: str
    row: int
    left: int  # in percent of the width, as is the next
    width: int


class Flame(Case):
    def draw(self, *arguments):
        """Each bar, with its group in the SVG."""
        self.svg = self.output("-T", "flame", *arguments)
        bars = {}
        for group in ElementTree.fromstring(self.svg).findall("{*}g[@class='graph']/{*}g"):
            box = group.find(".//{*}rect")
            x, y, width = (float(box.get(key)) for key in ("x", "y", "width"))
            name = group.findtext(".//{*}title").split("\n")[0].split(":")[0]
            bars[Bar(name, round(y / ROW), round(100 * x / WIDTH), round(100 * width / WIDTH))] = (
                group
            )
        return bars

    def bars(self, stacks, *options):
        return list(self.draw(self.write("run", stacks), *options))

    def test_callees_lie_under_their_caller_the_widest_first(self):
        self.assertEqual(
            self.bars(STACKS),
            [("main", 0, 0, 100)]
            + [("eval", 1, 0, 75), ("parse", 1, 75, 20), ("add", 1, 95, 5)]
            + [("add", 2, 0, 50), ("lex", 2, 75, 20)],
        )
        self.assertIn('width="800pt"', self.svg)
        self.assertIn(">eval 75.0%<", self.svg)
        self.assertIn("Most self cost: add 55.0% · eval 25.0% · lex 20.0%", self.svg)

    def test_inverted_it_starts_from_self_cost(self):
        bars = self.bars(STACKS, "-invert")
        self.assertEqual(bars[:3], [("add", 0, 0, 55), ("eval", 0, 55, 25), ("lex", 0, 80, 20)])
        self.assertEqual(bars[3:5], [("eval", 1, 0, 50), ("main", 1, 50, 5)])
        self.assertIn(("main", 2, 0, 50), bars)

    def test_what_is_not_kept_is_taken_out_of_the_stacks(self):
        self.assertEqual(
            self.bars(STACKS, "-keep", "(or main add)"), [("main", 0, 0, 100), ("add", 1, 0, 55)]
        )

    def test_a_focus_fills_the_width_and_keeps_its_shares(self):
        self.assertEqual(self.bars(STACKS, "-focus", "lex")[-1], ("lex", 2, 0, 100))
        self.assertIn(">lex 20.0%<", self.svg)

    def test_lines_and_labels_do_not_part_a_frame(self):
        profile = EXAMPLES / "pprof/svc-cpu-before.pb.gz"
        self.run_program(profile, "-o", "a.flame.svg", "-o", "a.callgrind", "-o", "a.json")
        self.assertEqual(self.read("a.flame.svg"), self.output("-T", "flame", profile))

    def test_a_group_is_one_frame_until_it_is_left(self):
        bars = self.bars("a::f;a::g;b::h;a::f 1\n", "-group", "namespace")
        self.assertEqual([bar.name for bar in bars], ["a", "b", "a"])

    def test_thin_frames_are_merged(self):
        stacks = "main;big 1000\n" + "".join(f"main;f{i};g 1\n" for i in range(1000))
        self.assertEqual(self.bars(stacks)[1:], [("big", 1, 0, 50), ("1,000 more", 1, 50, 50)])

    def test_the_file_stays_small_however_deep_or_wordy(self):
        deep = ";".join(f"f{i}" for i in range(20000)) + " 1\n"
        wordy = "".join(
            ";".join(f"f{i}_{depth}_{'&' * 300}" for depth in range(20)) + f" {i + 100}\n"
            for i in range(200)
        )
        for stacks in deep, wordy:
            for invert in "true", "false":
                self.bars(stacks, "-invert", invert)
                self.assertIn('class="merged"', self.svg)
                self.assertLess(len(self.svg.encode()), 1_000_000)

    def test_the_order_of_samples_changes_no_byte(self):
        lines = (EXAMPLES / "folded/docs.folded").read_text().splitlines()
        for options in [], ["-invert"]:
            self.bars("\n".join(lines), *options)
            first = self.svg
            random.Random(1).shuffle(lines)
            self.bars("\n".join(lines), *options)
            self.assertEqual(self.svg, first)

    def test_a_comparison_colours_only_real_change_and_shows_what_went(self):
        steady = "".join(f"main;s{i} 1000\n" for i in range(8))
        base = self.write("base", steady + "main;f 1000\nmain;g;f 500\nmain;old;part 2000\n")
        new = self.write("new", steady + "main;f 4000\nmain;g;f 505\n")
        groups = {(bar.name, bar.row): g for bar, g in self.draw("-base", base, new).items()}
        boxes = {key: group.find(".//{*}rect") for key, group in groups.items()}
        coloured = {key for key, box in boxes.items() if box.get("fill") != UNCHANGED}
        self.assertEqual(coloured - {("main", 0)}, {("f", 1), ("old", 1), ("part", 2)})
        self.assertEqual(groups["f", 1].findtext(".//{*}text"), "▲ f +26.1%")
        dashed = [key for key, box in boxes.items() if box.get("stroke-dasharray")]
        self.assertEqual(dashed, [("old", 1)])

    def test_names_are_text_and_the_pictures_options_apply(self):
        self.bars('<script>&"x 1\n', "-gray", "-link", "u/{name}", "-legend=false", "-width", 400)
        self.assertNotIn("<script", self.svg)
        self.assertIn('href="u/%3Cscript%3E%26%22x"', self.svg)
        self.assertIn('fill="#a0a0a0"', self.svg)
        self.assertIn('width="400pt"', self.svg)
        self.assertNotIn("legend", self.svg)

    def test_containment_and_an_empty_run(self):
        self.assertTrue(self.draw(EXAMPLES / "cog/cogEvents.csv"))
        self.assertIn("contents below", self.svg)
        self.assertEqual(self.bars("main 0\n"), [])
        self.assertEqual(self.bars(STACKS, "-invert", "-keep", "(or)"), [])

    def test_the_file_name_or_the_type_asks_for_it(self):
        self.bars(STACKS)
        self.run_program("run", "-o", "a.flame.svg", "-o", "a.svg", "-o", "a.flame.png")
        self.run_program("run", "-T", "flame", "-o", "b.svg", "-o", "b.png")
        self.assertEqual((self.read("a.flame.svg"), self.read("b.svg")), (self.svg, self.svg))
        self.assertIn('class="edge"', self.read("a.svg"))
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.flame.png", "b.png")))

    def test_refusals(self):
        message = self.refusal("-T", "flame", EXAMPLES / "pstats/docs.pstats", status=2)
        self.assertIn("needs whole stacks, and this pstats profile has only caller", message)
        run = self.write("run", STACKS)
        self.assertIn("widths", self.refusal("-T", "flame", "-numbers=false", run, status=2))
