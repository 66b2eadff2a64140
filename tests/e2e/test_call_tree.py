"""-T tree, the flame graph and the HTML page show the same call tree."""

import random
import re
import xml.etree.ElementTree as ElementTree
from collections import Counter
from itertools import groupby

from browser import BrowserCase

NAMES = "abcd"
TOTAL = 60  # so that one sample is over 1%, and no output leaves a frame out
OPEN_EVERY_ROW = """for (;;) {
    const closed = document.querySelector("#tree-body [aria-expanded=false] .opener");
    if (!closed) break;
    closed.click();
}
return [...document.querySelectorAll("#tree-body > *")].map((row) => row.ariaLevel)"""


def random_stacks(seed):
    """Full of direct and mutual recursion. Each is one sample."""
    chance = random.Random(seed)
    stacks = [chance.choices(NAMES, k=chance.randint(1, 6)) for _ in range(TOTAL // 5)]
    return stacks + chance.choices(stacks, k=TOTAL - len(stacks))


def expected_tree(stacks, kept, inverted):
    """The cost of each path of names, by the rules in the manual."""
    costs = Counter()
    for stack in stacks:
        if inverted and stack[-1] not in kept:
            continue
        names = [name for name, _ in groupby(name for name in stack if name in kept)]
        if inverted:
            names.reverse()
        costs.update(tuple(names[: depth + 1]) for depth in range(len(names)))
    return dict(costs)


def samples(percent):
    return round(float(percent) * TOTAL / 100)


class Agreement(BrowserCase):
    def listed_tree(self, *arguments):
        costs, path_at_indent = {}, {-1: ()}
        rows = re.findall(
            r"([\d.]+)% ([│├└ ]*)(\w)$", self.output("-T", "tree", *arguments), re.MULTILINE
        )
        for percent, margin, name in rows:
            # A row with a branch is under the last row one level out, and any other under the last.
            indent = len(margin) // 2
            above = indent - 1 if margin.endswith(("├ ", "└ ")) else indent
            path_at_indent[indent] = (*path_at_indent.get(above, ()), name)
            costs[path_at_indent[indent]] = samples(percent)
        return costs

    def flame_tree(self, *arguments):
        costs, bars = {}, []
        svg = ElementTree.fromstring(self.output("-T", "flame", *arguments))
        for group in svg.findall("{*}g[@class='graph']/{*}g"):
            box, tooltip = group.find(".//{*}rect"), group.findtext(".//{*}title")
            left, top, width = (float(box.get(key)) for key in ("x", "y", "width"))
            above = [bar for bar in bars if bar[0] < left + width / 2 < bar[1] and bar[2] < top]
            path = (*(above[-1][3] if above else ()), tooltip[0])
            bars.append((left, left + width, top, path))
            costs[path] = samples(re.search(r"this frame: ([\d.]+)%", tooltip)[1])
        return costs

    def page_tree(self, *arguments):
        self.open(*arguments, at="list=tree&large=list")
        levels = self.browser.execute_script(OPEN_EVERY_ROW)
        costs, path = {}, ()
        for level, cells in zip(levels, self.cells("#tree-body > *"), strict=True):
            path = (*path[: int(level) - 1], cells[0][-1])
            costs[path] = int(cells[1].split()[0])
        return costs

    def assert_all_show(self, expected, stacks, *options):
        profile = self.write("p.folded", "".join(f"{';'.join(stack)} 1\n" for stack in stacks))
        self.resize((1280, 2400))  # the page makes only the rows that are in sight
        for read_tree in self.listed_tree, self.flame_tree, self.page_tree:
            with self.subTest(output=read_tree.__name__, options=options):
                self.assertEqual(read_tree(profile, *options), expected)

    def test_a_function_that_calls_itself_is_one_frame(self):
        stacks = [["m", *"f" * depth] for depth in range(1, TOTAL + 1)]
        self.assert_all_show({("m",): TOTAL, ("m", "f"): TOTAL}, stacks)

    def test_random_stacks(self):
        for seed, kept in enumerate(["abcd", "abc", "ad"]):
            stacks = random_stacks(seed)
            for inverted in False, True:
                options = "-keep", f"(or {' '.join(kept)})", "-invert", str(inverted).lower()
                self.assert_all_show(expected_tree(stacks, kept, inverted), stacks, *options)
