"""The Mermaid flowchart, as Mermaid itself parses and draws it in a browser."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from browser import STACKS, BrowserCase
from support import EXAMPLES, Case

MERMAID = Path(os.environ.get("CGRAPH_PROF_MERMAID", "mermaid.js"))
# Runs with the lowest security level, so that Mermaid would obey any markup that reached it.
DRAW = """const [source, done] = arguments;
mermaid.initialize({ securityLevel: "loose", startOnLoad: false });
mermaid.render("graph", source).then(({ svg }) => {
    document.body.innerHTML = svg;
    const all = (selector) => [...document.querySelectorAll(selector)];
    const linesOf = (label) => label.innerText.replaceAll("\\u2060", "").split("\\n");
    const isBroken = (link) => link.classList.contains("edge-pattern-dotted");
    done({
        labels: all(".node .nodeLabel").map(linesOf),
        frames: all(".cluster .nodeLabel").map((label) => linesOf(label)[0]),
        tags: all(".nodeLabel *").map((element) => element.localName),
        arrows: all(".flowchart-link").map(isBroken),
    });
}, (error) => done({ error: String(error) }));"""
AWKWARD = [
    'say "hi"',
    "end",
    "a --> b",
    "a|b]c)d}",
    "<img src=x>",
    "<b>x&amp",
    "`code` ```",
    "**bold** _x_",
    "__init__",
    "[a]: b",
    "# heading",
    "1. item",
    "- item",
    "%%{init: {}}%%",
    "$$x^2$$",
    "fa:fa-car",
    "www.example.org",
    "#35 #quot",
    "style n0 x:#f",
    "classDef a:#b",
    "direction LR",
    "a:::b",
    "a::b-c",
    "back\\slash\\n",
    "caf\u00e9 \u65e5\u672c",
]


class Drawn(BrowserCase):
    def draw(self, source):
        self.write(
            "page.html",
            f'<!doctype html><meta charset="utf-8"><script src="{MERMAID.as_uri()}"></script>',
        )
        self.browser.get((self.folder / "page.html").as_uri())
        drawing = self.browser.execute_async_script(DRAW, source)
        self.assertNotIn("error", drawing)
        return drawing

    def test_names_stay_text(self):
        self.write("p.folded", "".join(f"main;{name} 10\n" for name in AWKWARD))
        drawing = self.draw(self.output("-T", "mermaid", "-max-nodes", "0", "p.folded"))
        self.assertCountEqual([lines[0] for lines in drawing["labels"]], ["main", *AWKWARD])
        self.assertLessEqual(set(drawing["tags"]), {"p", "br", "b", "i"})

    def test_clusters_are_subgraphs(self):
        self.write("p.folded", 'main (a".py:1);f (a".py:5);g (end.py:1);h (end.py:7) 5\n')
        source = self.output("-T", "mermaid", "-cluster", "file", "-direction", "right", "p.folded")
        self.assertIn("flowchart LR", source)
        self.assertCountEqual(self.draw(source)["frames"], ['a".py 100%', "end.py 100%"])

    def test_an_arrow_across_what_is_left_out_is_broken(self):
        self.write("p.folded", "a;b;c 5\na;d 5\n")
        drawing = self.draw(self.output("-T", "mermaid", "-keep", '(not "b")', "p.folded"))
        self.assertCountEqual(drawing["arrows"], [True, False])

    def test_the_summary_of_a_comparison_has_a_small_graph_with_the_cause(self):
        before, after = EXAMPLES / "perf/calc-before.perf", EXAMPLES / "perf/calc-after.perf"
        cause = self.view("-base", before, after)["comparison"]["causes"][0]["id"]
        summary = self.output("-T", "markdown", "-base", before, after)
        labels = self.draw(re.search("```mermaid\n(.*)```", summary, re.S)[1])["labels"]
        self.assertIn(cause, [lines[0] for lines in labels])
        self.assertLessEqual(len(labels), 10)


class Written(Case):
    def test_it_has_the_boxes_of_the_svg(self):
        self.run_program(EXAMPLES / "pstats/docs.pstats", "-o", "g.mmd", "-o", "g.svg")
        boxes = ElementTree.fromstring(self.read("g.svg")).findall(".//*[@class='node']")
        self.assertEqual(len(re.findall(r'^ +n\d+\("', self.read("g.mmd"), re.M)), len(boxes))

    def test_a_summary_has_a_graph_only_if_it_would_show_something(self):
        self.write("p.folded", STACKS)
        self.write("flat.folded", "a 1\nb 2\n")
        self.assertIn("```mermaid", self.output("-T", "md", "p.folded"))
        self.assertNotIn("```", self.output("-T", "md", "flat.folded"))
        self.assertNotIn("```", self.output("-T", "md", "-base", "p.folded", "p.folded"))
