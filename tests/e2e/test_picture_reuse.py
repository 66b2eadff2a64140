"""The picture in other pages and tools: both themes in one SVG, its description, and DOT."""

import json
import re
import subprocess
from xml.etree import ElementTree

from support import EXAMPLES, Case

SVG = "{http://www.w3.org/2000/svg}"
PERF = EXAMPLES / "perf"
COMMANDS = [
    [PERF / "calc-after.perf"],
    [PERF / "calc-after.perf", "-gray"],
    [PERF / "calc-after.perf", "-numbers", "false"],
    [PERF / "calc-after.perf", "-T", "flame"],
    [PERF / "calc-after.perf", "-base", PERF / "calc-before.perf"],
    [PERF / "calc-after.perf", "-base", PERF / "calc-before.perf", "-gray"],
    [PERF / "calc-after.perf", "-base", PERF / "calc-before.perf", "-T", "flame"],
    [EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out"],
    [EXAMPLES / "pstats/docs.pstats"],
]


def as_seen(svg, prefers_dark):
    """The elements of the picture, with the colours that its style sheet gives them."""
    rules = re.findall(r'\[(data-dark-\w+)="(#\w+)"\]\{(\w+):(#\w+)\}', svg) if prefers_dark else []
    seen = []
    for element in ElementTree.fromstring(svg).iter():
        for selector, value, name, colour in rules:
            if element.get(selector) == value:
                element.set(name, colour)
        looks = {k: v for k, v in element.items() if k != "id" and not k.startswith("data-dark")}
        seen.append((element.tag, looks, element.text))
    return [element for element in seen if element[0] != SVG + "style"]


class Themes(Case):
    def test_auto_is_the_light_picture_or_the_dark_one(self):
        for command in COMMANDS:
            with self.subTest(command):
                light, dark, auto = (
                    self.output("-T", "svg", *command, "-theme", theme)
                    for theme in ("light", "dark", "auto")
                )
                self.assertEqual(as_seen(auto, False), as_seen(light, False))
                self.assertEqual(as_seen(auto, True), as_seen(dark, False))

    def test_other_outputs_are_light(self):
        for kind in ("dot", "picture.dot", "mermaid", "graphml"):
            command = ["-T", kind, PERF / "calc-after.perf"]
            with self.subTest(kind):
                self.assertEqual(self.output(*command, "-theme", "auto"), self.output(*command))


class Description(Case):
    def description(self, *options):
        self.write("p.folded", "main;a<b 70\nmain;c 30\n")
        svg = self.output("-T", "svg", "-legend", "false", *options, "p.folded")
        return ElementTree.fromstring(svg).findtext(SVG + "desc")

    def test_it_says_where_the_cost_is(self):
        self.assertEqual(
            self.description(),
            "Boxes and arrows: 3 functions. The most cost ends in a<b (70%), c (30%).",
        )
        self.assertIn("a<b 70.0%", self.description("-T", "flame"))

    def test_it_has_no_figure_if_the_picture_has_none(self):
        self.assertEqual(
            self.description("-numbers", "false"),
            "Boxes and arrows: 3 functions. Among them are a<b, c, main.",
        )

    def test_it_gives_the_verdict_of_a_comparison(self):
        self.write("old.folded", "main;a<b 10\nmain;c 30\n")
        self.assertIn("Largest change: a<b", self.description("-base", "old.folded"))


class PictureDot(Case):
    def parsed(self, *arguments):
        self.run_program(*arguments, "-o", "g.picture.dot", "-o", "g.svg")
        done = subprocess.run(
            ["dot", "-Tjson0", self.folder / "g.picture.dot"], capture_output=True, check=True
        )
        self.assertEqual(done.stderr, b"")
        return json.loads(done.stdout)

    def test_it_has_the_boxes_of_the_svg(self):
        graph = self.parsed(EXAMPLES / "pstats/docs.pstats")
        boxes = ElementTree.fromstring(self.read("g.svg")).findall(".//*[@class='node']")
        self.assertCountEqual(
            [node["name"] for node in graph["objects"]],
            [box.findtext(SVG + "title") for box in boxes],
        )

    def test_it_carries_the_figures(self):
        self.write("p.folded", "main;a;b 60\nmain 20\n")
        graph = self.parsed("-keep", '(not "a")', "p.folded")
        main = next(node for node in graph["objects"] if node["name"] == "main")
        self.assertEqual((main["self"], main["self_cost"], main["stack"]), ("25.0", "20", "100.0"))
        self.assertEqual([(e["style"], e["share"]) for e in graph["edges"]], [("dashed", "75.0")])

    def test_names_and_files_stay_text(self):
        names = ['a" -> "b', "ends in \\", '\\"x', "\\N", "<b>&amp"]
        self.write("p.folded", "".join(f"main;f{name} ({name}.py:1) 5\n" for name in names))
        self.assertEqual(len(self.parsed("p.folded")["objects"]), len(names) + 1)
