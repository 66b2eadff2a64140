"""Reading a drawn SVG. Positions vary with Graphviz's version, so tests check only properties."""

import itertools
import random
import re
import xml.etree.ElementTree as ET

from support import EXAMPLES, Case

SVG = "{http://www.w3.org/2000/svg}"
HREF = "{http://www.w3.org/1999/xlink}href"
MLTON = (EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out")
TINYC = (EXAMPLES / "mlton/tinyc/sources.txt", EXAMPLES / "mlton/tinyc/mlmon.out")
PSTATS = EXAMPLES / "pstats/docs.pstats"
SMALL = "main;parse;lex 30\nmain;parse 10\nmain;walk;walk;emit 57\nmain;emit 3\n"
DISPATCHED = (
    "main;parse 1000\nmain;parse;each 1500\nmain;parse;each;scan 3000\n"
    "main;check 1000\nmain;check;each 1000\nmain;check;each;unify 2500\n"
)


def lines_of(element):
    return ["".join(text.itertext()) for text in element.iter(SVG + "text")]


def tooltip_of(group):
    return group.findtext(f"{SVG}g/{SVG}title").split("\n")


def bar_of(node):
    """The length of each part, by its class."""
    parts = node.iterfind(f".//{SVG}rect[@class]")
    return {part.get("class"): float(part.get("width")) for part in parts}


def fill_of(node):
    return node.find(f".//{SVG}rect").get("fill")


def outline_of(node):
    return float(node.find(f".//{SVG}rect").get("stroke-width"))


def pen_of(edge):
    return float(edge.find(f".//{SVG}path").get("stroke-width"))


def is_dashed(edge):
    return edge.find(f".//{SVG}path").get("stroke-dasharray") is not None


def box_of(node):
    rect = node.find(f".//{SVG}rect")
    x, y, width, height = (float(rect.get(key)) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def points_of(edge):
    """The ends of its curves, then the tip of its arrow."""

    def pairs(tag, key):
        numbers = re.findall(r"-?[\d.]+", edge.find(f".//{SVG}{tag}").get(key))
        return list(zip(map(float, numbers[::2]), map(float, numbers[1::2]), strict=True))

    return [*pairs("path", "d")[::3], pairs("polygon", "points")[1]]


def depth_in(box, point):
    """Negative outside."""
    return min(point[0] - box[0], box[2] - point[0], point[1] - box[1], box[3] - point[1])


def random_stacks(functions, stacks, depth):
    dice = random.Random(1)
    return "".join(
        "main;" + ";".join(f"f{dice.randrange(functions)}" for _ in range(depth)) + f" {i + 1}\n"
        for i in range(stacks)
    )


class Picture:
    def __init__(self, done):
        self.source, self.notes = done.stdout, done.stderr
        self.root = ET.fromstring(self.source)
        self.width = float(self.root.get("width").removesuffix("pt"))
        self.nodes, self.edges = self.groups("node"), self.groups("edge")
        self.title = self.root.findtext(SVG + "title")
        self.legend_texts = self.root.findall(f"*[@class='legend']//{SVG}text")
        self.legend_lines = ["".join(text.itertext()) for text in self.legend_texts]
        self.legend = " ".join(self.legend_lines)

    def labels(self):
        """The lines under the first in each box."""
        return {name: lines_of(node)[1:] for name, node in self.nodes.items()}

    def parts(self, function):
        """The boxes of a function that is split by caller, by the box above each."""
        ends = (edge.split("->") for edge in self.edges)
        return {tail: head for tail, head in ends if head.startswith(function + "@")}

    def groups(self, kind):
        found = self.root.iterfind(f".//*[@class='{kind}']")
        return {group.findtext(SVG + "title"): group for group in found}


class PictureCase(Case):
    def draw(self, *arguments, stacks=""):
        inputs = [self.write("in.folded", stacks)] if stacks else []
        return Picture(self.run_program("-T", "svg", *arguments, *inputs))

    def assert_edges_join_boxes(self, picture):
        boxes = {name: box_of(node) for name, node in picture.nodes.items()}
        for tail, head in itertools.permutations(boxes, 2):
            if f"{tail}->{head}" in picture.edges:
                points = points_of(picture.edges[f"{tail}->{head}"])
                self.assertAlmostEqual(depth_in(boxes[tail], points[0]), 0, delta=3)
                self.assertAlmostEqual(depth_in(boxes[head], points[-1]), 0, delta=3)
                self.assertLess(max(depth_in(b, p) for b in boxes.values() for p in points), 3)

    def assert_legible(self, *arguments, width=800):
        picture = self.draw(*arguments)
        self.assertLessEqual(picture.width, width)
        for text in picture.root.iter(SVG + "text"):
            self.assertGreaterEqual(float(text.get("font-size")), 10)
        for a, b in itertools.combinations(map(box_of, picture.nodes.values()), 2):
            self.assertFalse(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3])
        labels = [tuple(lines_of(node)) for node in picture.nodes.values()]
        self.assertEqual(len(set(labels)), len(labels))
        costs = {node["id"]: node["self"] or 0 for node in self.view(*arguments)["nodes"]}
        # The collector shows in the functions that cause it, and pooled blocks are no one function.
        costs = {name: 0 if name.startswith(("<gc>", "(nil)")) else costs[name] for name in costs}
        hottest = [cost for cost in sorted(costs.values(), reverse=True)[:3] if cost]
        drawn = {box if box in costs else box.rpartition("@")[0] for box in picture.nodes}
        shown = sorted((costs[name] for name in drawn), reverse=True)
        self.assertEqual(shown[: len(hottest)], hottest)
        return picture
