"""Whatever a name holds, it stays text in every output and in messages."""

import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

import synthetic
from support import Case

SVG = "{http://www.w3.org/2000/svg}"
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
CONTROL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")

PRINTABLE = [
    b'say "hi"',
    b"it's",
    b'" onload="x',
    b"</script><script>x",
    b"<!--<script>",
    b"]]><b>&amp",
    b"ends in \\",
    b'\\" -> \\N\\l\\n',
    b"{a|b} [c]",
    b"%s%n%99999d",
    b"(1) x",
    "caf\u00e9 \u65e5\u672c \U0001f600 \u2028.".encode(),
]
UNPRINTABLE = [
    b"a\x1b[2Jb",
    b"a\x1b]0:title\x07b",
    b"a\xc2\x9b31mb",
    b"a\rb",
    b"a\x7f\x08b",
    b"a\xef\xbf\xbeb",
    b"a\xc0\xafb",
    b"a\xed\xa0\x80b",
    b"a\xff\xfeb",
    b"cut\xe6",
]
LOOK_ALIKE = [b"x\x01", b"x\x02", b"x\xff", b"x\xef\xbf\xbd"]
LONG = [b"long" * 25_000 + b"1", b"long" * 25_000 + b"2", b'"\\<\xc3\xa9' * 20_000]
# Only formats that count or escape their bytes can hold these.
SEPARATORS = [b"two\nfn=lines 5", b"a;b 7", b"a\tb", b"a&lt;b", b"nul\0one", b"nul\0two"]
EVERY_NAME = PRINTABLE + UNPRINTABLE + LOOK_ALIKE + LONG + SEPARATORS


def shown(name):
    return CONTROL.sub("\ufffd", name.decode(errors="replace")).replace("\n", "\ufffd")


class Page(HTMLParser):
    """The tags of a page, the names of their attributes, and the text of its scripts."""

    def __init__(self, text):
        super().__init__()
        self.vocabulary, self.scripts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.vocabulary |= {tag, *(name for name, _ in attrs)}
        if tag == "script":
            self.scripts.append("")

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts[-1] += data


class NameCase(Case):
    def text(self, *arguments, **options):
        done = self.run_program(*arguments, **options)
        self.assertIsNone(CONTROL.search(done.stdout + done.stderr))
        return done.stdout


class Readers(NameCase):
    NAMES = PRINTABLE + UNPRINTABLE + LOOK_ALIKE + LONG

    def check(self, *inputs):
        nodes = json.loads(self.text("-names", "raw", "-T", "json", *inputs))["nodes"]
        self.assertTrue(sorted(node["name"] for node in nodes) == sorted(map(shown, self.NAMES)))
        self.assertEqual(len({node["id"] for node in self.view(*inputs)["nodes"]}), len(self.NAMES))

    def test_names_arrive_whole_and_apart(self):
        for make in synthetic.WITH_STACKS + synthetic.WITH_ARCS:
            with self.subTest(make.__name__):
                self.check(self.write("in", make([b"main", *self.NAMES])), "-keep", "(not main)")

    def test_mlton(self):
        table = self.write("table", synthetic.mlton_table(self.NAMES))
        self.check(table, self.write("run", synthetic.mlmon(self.NAMES)))


class Outputs(NameCase):
    """The names are also those of files, of the metric and its unit, and of the title."""

    TITLE = '</title><b x="\\'

    def setUp(self):
        super().setUp()
        field = synthetic.field
        parts = [field(1, field(1, 3) + field(2, 4))]
        for i in range(1, len(EVERY_NAME) + 1):
            parts.append(field(2, field(1, i) + field(1, 1) * (i > 1) + field(2, i)))
            parts.append(field(4, field(1, i) + field(4, field(1, i))))
            parts.append(field(5, field(1, i) + field(2, i) + field(4, 4 + i % 12) + field(5, 7)))
        self.write("in", b"".join(parts + [field(6, text) for text in [b"", *EVERY_NAME]]))
        self.nodes = json.loads(self.written("json"))["nodes"]
        self.ids = sorted(node["id"] for node in self.nodes)

    def written(self, kind, *options):
        return self.text("-names", "raw", "-graph-title", self.TITLE, "-T", kind, *options, "in")

    def dot(self, text):
        done = subprocess.run(["dot", "-Tjson"], input=text.encode(), capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return json.loads(done.stdout)

    def drawn_lines(self, graph):
        return [op["text"].strip() for o in graph["objects"] for op in o["_ldraw_"] if "text" in op]

    def test_json(self):
        by_cost = sorted(self.nodes, key=lambda node: node["self"])
        self.assertEqual([node["name"] for node in by_cost], list(map(shown, EVERY_NAME)))
        self.assertEqual(len(set(self.ids)), len(EVERY_NAME))
        self.assertEqual(json.loads(self.written("json", "-info"))["format"], "pprof")

    def test_table(self):
        rows = self.written("txt", "-show-line").split("\n")[3:-1]
        self.assertEqual(len(rows), len(EVERY_NAME))
        for row, name in zip(reversed(rows), EVERY_NAME, strict=True):
            self.assertTrue(row.startswith(shown(name)[:30]), row[:200])
        self.written("txt", "-info")

    def test_dot(self):
        graph = self.dot(self.written("dot"))
        self.assertEqual(len(graph["objects"]), len(EVERY_NAME))
        self.assertEqual(len(graph["edges"]), len(EVERY_NAME) - 1)
        self.assertLessEqual({*map(shown, PRINTABLE), "a&lt;b"}, set(self.drawn_lines(graph)))

    def test_call_graph(self):
        self.written("txt", "-show-line", "-call-graph", "calls.dot")
        graph = self.dot(self.read("calls.dot"))
        self.assertEqual(len(graph["objects"]), len(EVERY_NAME))
        for name in *PRINTABLE, b"a&lt;b":
            self.assertIn(shown(name), "\n".join(self.drawn_lines(graph)))

    def test_graphml(self):
        root = ElementTree.fromstring(self.written("graphml"))
        names = {
            node.findtext("*[@key='plain_id']"): node.findtext("*[@key='name']")
            for node in root.iter(GRAPHML + "node")
        }
        self.assertEqual(names, {node["id"]: node["name"] for node in self.nodes})

    def test_svg(self):
        link = "https://example.org/{file}?{name}"
        root = ElementTree.fromstring(self.written("svg", "-max-nodes", "0", "-link", link))
        groups = [g for g in root.iter(SVG + "g") if "node" in g.get("class", "").split()]
        self.assertEqual(sorted(g.findtext(SVG + "title") for g in groups), self.ids)
        self.assertIn(self.TITLE, root.itertext())
        for element in root.iter():
            self.assertNotIn(element.tag, (SVG + "script", SVG + "b"))
            for name, value in element.items():
                self.assertNotIn(name, ("onload", "x\\"))
                if name.endswith("href"):
                    self.assertRegex(value, r"^https://example.org/[\w%/.~-]*\?[\w%/.~-]*$")

    @unittest.skipUnless(shutil.which("rsvg-convert"), "needs rsvg-convert")
    def test_png_and_pdf(self):
        self.text("in", "-o", "g.png", "-o", "g.pdf")
        self.assertEqual((self.folder / "g.png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual((self.folder / "g.pdf").read_bytes()[:4], b"%PDF")

    def test_html(self):
        page = Page(self.written("html"))
        plain = Page(self.text("-T", "html", self.write("plain", "a;b 1\n")))
        self.assertEqual(len(page.scripts), len(plain.scripts))
        self.assertFalse({"b", "onload"} & (page.vocabulary - plain.vocabulary))
        (data,) = (json.loads(text) for text in page.scripts if text.lstrip().startswith("{"))
        for name in EVERY_NAME:
            self.assertTrue(json.dumps(shown(name)) in json.dumps(data), name[:100])

    def test_exports_read_back(self):
        for kind in "folded", "callgrind":
            for names in "raw", "tidy":
                with self.subTest(kind=kind, names=names):
                    path = self.write("export", self.written(kind))
                    nodes = self.view("-names", names, path)["nodes"]
                    costs = sorted(node["self"] for node in nodes)
                    self.assertEqual(costs, list(range(1, len(EVERY_NAME) + 1)))

    def test_split_grouped_and_compared(self):
        for options in (
            ["-split", "."],
            ["-group", "file"],
            ["-group", "namespace"],
            ["-base", "in"],
        ):
            with self.subTest(options):
                count = len(json.loads(self.written("json", *options))["nodes"])
                self.assertEqual(len(self.dot(self.written("dot", *options))["objects"]), count)
                for kind in "svg", "graphml":
                    ElementTree.fromstring(self.written(kind, *options))
                for kind in "txt", "html":
                    self.written(kind, *options)

    def test_the_verdict_has_one_line_for_each(self):
        err = self.run_program("-fail-if", "all", "-o", "g.txt", "in", status=3).stderr
        self.assertIsNone(CONTROL.search(err))
        self.assertEqual(err.count("\n"), 1 + len(EVERY_NAME))


class Messages(NameCase):
    def assert_one_line(self, message):
        self.assertIsNone(CONTROL.search(message))
        self.assertEqual(message.count("\n"), 1)
        self.assertLess(len(message), 1100)

    def test_a_quoted_line(self):
        for name in PRINTABLE + UNPRINTABLE + LONG:
            message = self.refusal(self.write("in", b"0x1\n1\nf\n" + name))
            self.assert_one_line(message)
            self.assertIn("found '" + shown(name)[:20], message)

    def test_the_command_line(self):
        self.write("in", "a\033[2J\a 1\n")
        for word in os.fsdecode(b"\033[2J\xff\n%n"), "x" * 100_000:
            self.assert_one_line(self.refusal(word))
            self.assert_one_line(self.refusal("in", "-o", f"{word}/g.txt"))
            for options in ["-" + word], ["-metric", word], ["-format", word], ["-group", word]:
                self.assert_one_line(self.refusal("in", *options, status=2))
            self.assertIsNone(CONTROL.search(self.refusal("in", "-keep", f"({word}", status=2)))

    def test_a_suggested_name(self):
        path = self.write("in", "parse\033 1\n")
        message = self.run_program(path, "-split", "parze").stderr
        self.assert_one_line(message)
        self.assertIn("parse\ufffd", message)

    def test_the_name_of_an_input_in_a_title(self):
        path = self.write(os.fsdecode(b'<b>"\033\xff\\'), "f 1\n")
        ElementTree.fromstring(self.text("-T", "svg", path))
        self.text("-call-graph", "/dev/stdout", "-T", "html", path)
