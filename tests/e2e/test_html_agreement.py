"""Every view of the HTML page, after seeded mixes of filters, is held against the command shown."""

import random
import re
import shlex
from urllib.parse import urlencode
from xml.etree import ElementTree

from browser import BrowserCase
from support import nodes_by_name

NAMES = ["Lex::next", "parse", "check", "emit", "alloc"]
METRICS = ["cpu-clock", "samples"]
THREADS = ["main", "parser", "writer"]
MIXES = [
    ["focus"],
    ["thread", "metric"],
    ["time", "relative"],
    ["ignore", "relative"],
    ["metric", "focus", "ignore", "thread", "time"],
]
SVG = "{http://www.w3.org/2000/svg}"
UNCHANGED = (0xF6, 0xF8, 0xFA)
FRAMES = """return [...document.querySelectorAll(".frame")].slice(1).map((frame) => [
    frame.offsetTop / 20 - 1, frame.textContent, getComputedStyle(frame).backgroundColor])"""
SWATCHES = """return [...document.querySelectorAll("#table-body .swatch")].map(
    (swatch) => getComputedStyle(swatch).backgroundColor)"""


def perf_script(seed, slower=None):
    """Few enough stacks for every frame to have a label, with recursion, lines and threads.

    Each stack runs for a tenth of a second at a time, and has its own period, so that the two
    metrics differ.
    """
    chance = random.Random(seed)
    turns = []
    for _ in range(12):
        thread = chance.randrange(len(THREADS))
        stack = [(chance.randrange(len(NAMES)), chance.randint(1, 3)) for _ in range(4)]
        frames = "".join(f"\t{n}{line} {NAMES[n]} (/bin/p)\n  p.c:{n}{line}\n" for n, line in stack)
        count = chance.randint(2, 3) * (6 if NAMES[stack[0][0]] == slower else 1)
        turns += [(thread, chance.randint(9, 11) * 100000, frames)] * count
    chance.shuffle(turns)
    samples = [turn for turn in turns for _ in range(100)]
    return "".join(
        f"{THREADS[thread]} 7/{thread + 7} {1 + at / 1000:.6f}: {period} cpu-clock:\n{frames}\n"
        for at, (thread, period, frames) in enumerate(samples)
    )


def mixes(seed, names_of):
    """`names_of` gives the functions that the page has in a metric."""
    chance = random.Random(seed)
    for keys in MIXES:
        focus, ignored = chance.sample(names_of(METRICS["metric" in keys]), 2)
        start = chance.randint(1, 8)
        values = {
            "metric": METRICS[1],
            "focus": focus,
            "ignore": ignored,
            "thread": chance.choice(THREADS),
            "time": f"{start / 10}-{(start + chance.randint(10, 20)) / 10}",
            "relative": "true",
        }
        yield {key: values[key] for key in keys}


def channels(colour):
    if colour.startswith("#"):
        return tuple(bytes.fromhex(colour[1:]))
    scale = 255 if colour.startswith("color(") else 1
    return tuple(round(float(part) * scale) for part in re.findall(r"[\d.]+", colour))


def leaf(name):
    """A narrow frame shows no more of its name."""
    return name.split("::")[-1]


def directions(frames):
    """Whether each frame is orange (1), blue (-1) or plain (0)."""
    return sorted(
        (depth, name, 0 if colour == UNCHANGED else 1 if colour[0] >= UNCHANGED[0] - 1 else -1)
        for depth, name, colour in frames
    )


def is_alike(one, other):
    return all(abs(a - b) <= 1 for a, b in zip(one, other, strict=True))


class Agreement(BrowserCase):
    def setUp(self):
        super().setUp()
        self.resize((4000, 900))
        self.profile = self.write("new.perf", perf_script(5, slower="emit"))
        self.base = self.write("base.perf", perf_script(5))

    def visit(self, state, **more):
        if state.get("metric") != self.address().get("metric"):
            self.browser.get("about:blank")  # the driver would not wait for the page to reload
        self.go(urlencode({**state, **more, "large": "list"}))

    def command(self):
        files = {"PROFILE": self.profile, "BASE": self.base}
        return [files.get(word, word) for word in shlex.split(self.texts("#command")[0])[1:]]

    def frames_in_page(self):
        frames = self.browser.execute_script(FRAMES)
        return sorted((depth, leaf(name), channels(colour)) for depth, name, colour in frames)

    def frames_of_command(self, *words):
        picture = ElementTree.fromstring(self.output(*words, "-width", "4000"))
        frames = []
        for frame in picture.iterfind(f".//{SVG}g[@class='frame']"):
            box, title = frame.find(f".//{SVG}rect"), frame.find(f".//{SVG}title")
            if title.text.endswith("→ 0"):
                continue  # the page shows a removed frame only under Before
            depth = round(float(box.get("y")) / 14)
            frames.append((depth, leaf(title.text.split("\n")[0]), channels(box.get("fill"))))
        return sorted(frames)

    def assert_same_frames(self, in_page, of_command):
        self.assertEqual([frame[:2] for frame in in_page], [frame[:2] for frame in of_command])
        for *place, colour in in_page:
            others = [other for *where, other in of_command if where == place]
            self.assertTrue(any(is_alike(colour, other) for other in others), (place, colour))

    def lists(self, state):
        """The table with its colours, and the lines, neighbours and tree of each function."""
        self.visit(state)
        rows = self.cells("#table-body > *")
        colours = self.browser.execute_script(SWATCHES)
        seen = {row[0]: [row[1:3], colour] for row, colour in zip(rows, colours, strict=True)}
        for name in seen:
            self.visit(state, id=name, list="lines")
            seen[name] += [self.cells("#lines :is(.line, .call)"), self.texts(".hot-lines a")]
            seen[name] += [self.texts(":is(.incoming, .outgoing) a > :is(.name, .figure)")]
            self.visit(state, id=name, list="tree")
            seen[name] += [self.cells("#tree [aria-selected=true]")[:1]]
        return {name: views for name, views in seen.items() if views[0][1] != "0 0.0%"}

    def test_one_profile(self):
        choices = [["-long-name", "false"], ["-thresh", "10"], ["-max-nodes", "3"]]
        compared = set()
        for seed, options in enumerate(choices):
            names = {
                metric: list(nodes_by_name(self.view(self.profile, *options, "-metric", metric)))
                for metric in METRICS
            }
            self.open(self.profile, *options)
            page = self.page
            for state in mixes(seed, names.get):
                with self.subTest(options=options, state=state):
                    self.page = page
                    in_page = self.lists(state)
                    if not in_page:
                        continue
                    compared.add(tuple(state))
                    self.assertTrue(all(views[2] for views in in_page.values()))
                    words = self.command()
                    for inverted in {}, {"invert": "true"}:
                        self.visit(state, list="flame", **inverted)
                        expected = self.frames_of_command(*self.command())
                        self.assert_same_frames(self.frames_in_page(), expected)
                    self.open(*words)
                    self.assertEqual(in_page, self.lists({}))
        self.assertEqual(len(compared), len(MIXES), "some mix always left nothing to compare")

    def test_a_comparison_has_the_colours_of_the_flame_graph(self):
        self.open("-base", self.base, self.profile)
        for state, options in ({}, []), ({"invert": "true"}, ["-invert"]):
            self.visit(state, list="flame")
            in_page = self.frames_in_page()
            self.assertGreater(len({colour for *_, colour in in_page}), 2)
            words = ["-base", self.base, self.profile, "-T", "flame", *options]
            self.assert_same_frames(in_page, self.frames_of_command(*words))

    def test_a_filtered_comparison_has_colour_only_if_it_needs_no_test(self):
        for options in [], ["-noise", "none"]:
            self.open("-base", self.base, self.profile, *options)
            for state in mixes(1, lambda _: NAMES):
                with self.subTest(options=options, state=state):
                    state.pop("metric", None)  # a comparison holds only one
                    self.visit(state, list="flame")
                    in_page = self.frames_in_page()
                    if in_page:
                        # Only the command looks for causes again, and colours those more strongly.
                        expected = directions(self.frames_of_command(*self.command()))
                        plain = [(*place, 0) for *place, _ in expected]
                        self.assertEqual(directions(in_page), expected if options else plain)
                        self.assertEqual("No colour" in self.texts("#flame-key")[0], not options)

    def test_a_frame_that_was_not_tested_is_not_called_noise(self):
        base = self.write("base.folded", "a;x 100\nb;x 5000\n")
        self.open_stacks("a;x 5000\nb;x 100\n", "-base", base, at="list=tree&id=x")
        self.assertEqual(self.cells("#tree [aria-selected=true]")[0][1], "+96.1%?")

    def test_direct_recursion_is_one_row_of_the_tree(self):
        self.open_stacks("m;fib;fib;fib 5\nm;fib 2\nm;g 1\n", at="list=tree&focus=fib")
        self.assertEqual(self.texts("#tree-body .name"), ["m", "fib"])

    def test_the_command_names_the_groups_and_the_copies_that_are_kept(self):
        stacks = "f (a.py:1);g (b.py:1) 30\nh (c.py:1);g (b.py:1) 9\nf (a.py:1);k (d.py:1) 150\n"
        self.profile = self.write("p.folded", stacks)
        self.open(self.profile, "-group", "file", "-thresh", "10", at="ignore=d.py")
        self.assertCountEqual([node["self"] for node in self.view(*self.command())["nodes"]], [39])
        self.open(self.profile, "-split", "g", "-thresh", "10", at="ignore=k")
        self.assertEqual([node["self"] for node in self.view(*self.command())["nodes"]], [30])
