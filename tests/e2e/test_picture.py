"""SVG, PNG and PDF. Positions vary with Graphviz's version, so these tests check properties."""

import itertools
import random
import re
import shutil
import struct
import unittest
import xml.etree.ElementTree as ET

from support import CORPUS, EXAMPLES, FIXTURES, Case, needs_corpus

SVG = "{http://www.w3.org/2000/svg}"
HREF = "{http://www.w3.org/1999/xlink}href"
MLTON = (EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out")
PSTATS = EXAMPLES / "pstats/docs.pstats"
SMALL = "main;parse;lex 30\nmain;parse 10\nmain;walk;walk;emit 57\nmain;emit 3\n"


def lines_of(element):
    return ["".join(text.itertext()) for text in element.iter(SVG + "text")]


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
        self.legend = " ".join(
            line for group in self.root.iterfind("*[@class='legend']") for line in lines_of(group)
        )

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
        hottest = [cost for cost in sorted(costs.values(), reverse=True)[:3] if cost]
        shown = sorted((costs[name] for name in picture.nodes), reverse=True)
        self.assertEqual(shown[: len(hottest)], hottest)
        return picture


class Drawing(PictureCase):
    def test_labels_outlines_and_edges(self):
        picture = self.draw(stacks=SMALL)
        self.assertEqual(
            {name: lines_of(node) for name, node in picture.nodes.items()},
            {
                "main": ["main", "100.0%"],
                "parse": ["parse", "40.0% · self 10.0%"],
                "lex": ["lex", "self 30.0%"],
                "walk": ["walk", "57.0%"],
                "emit": ["emit", "self 60.0%"],
            },
        )
        self.assertGreater(outline_of(picture.nodes["lex"]), 2 * outline_of(picture.nodes["main"]))
        self.assertEqual(
            set(picture.edges),
            {"main->parse", "parse->lex", "main->walk", "walk->walk", "walk->emit", "main->emit"},
        )
        self.assertLess(box_of(picture.nodes["walk"])[3], box_of(picture.nodes["emit"])[1])
        self.assertIn("5 functions, accounting for 100% of the run · 6 edges", picture.legend)
        self.assertIn("recursive", picture.legend)
        self.assertEqual(picture.notes, "")

    def test_a_selection_has_dashes_and_whole_run_figures(self):
        picture = self.draw("-keep", "(or main lex)", stacks=SMALL)
        self.assertTrue(is_dashed(picture.edges["main->lex"]))
        self.assertIn("via hidden functions", picture.legend)
        self.assertIn("Figures cover the whole run", picture.legend)

    def test_an_empty_selection_says_so(self):
        picture = self.draw("-keep", "(not all)", stacks=SMALL)
        self.assertEqual(picture.nodes, {})
        self.assertIn("0 functions selected", picture.legend)

    def test_a_flat_profile_wraps(self):
        name = self.write("flat.folded", "".join(f"function_{i} {i + 50}\n" for i in range(25)))
        self.assertGreater(len(self.assert_legible(name).nodes), 20)

    def test_many_leaves_share_a_trunk(self):
        name = self.write("fan.folded", "".join(f"main;function_{i} {50 - i}\n" for i in range(21)))
        picture = self.assert_legible(name)
        self.assertEqual(len(picture.edges), 21)
        self.assertEqual(len({points_of(edge)[0] for edge in picture.edges.values()}), 1)
        self.assert_edges_join_boxes(picture)
        tops = [box_of(picture.nodes[f"function_{i}"])[1] for i in range(21)]
        self.assertEqual(tops, sorted(tops))

    def test_a_cost_too_small_to_show_is_not_zero(self):
        picture = self.draw(stacks="main;big 99999\nmain;tiny 1\n")
        self.assertEqual(lines_of(picture.nodes["tiny"]), ["tiny", "self <0.1%"])

    def test_an_address_loses_its_zeros(self):
        picture = self.draw("-names", "raw", stacks="0x000000000001ab70;0x0000 1\n")
        self.assertEqual([lines_of(n)[0] for n in picture.nodes.values()], ["0x0", "0x1ab70"])

    def test_namesakes_are_told_apart(self):
        names = ["G<int>::run(int)", "G<long>::run(int)", "H::put(int)", "H::put(char)"]
        picture = self.draw("-names", "raw", stacks="".join(f"main;{n} 1\n" for n in names))
        self.assertEqual(
            [lines_of(picture.nodes[name])[:-1] for name in names],
            [["G<int>::run"], ["G<long>::run"], ["H::put", "(int)"], ["H::put", "(char)"]],
        )

    def test_a_position_in_a_name_gets_its_own_line(self):
        for example, label in (
            ("fleet.folded", ["fib", "util.libsonnet"]),
            ("fleet.report.txt", ["Comp", "util.libsonnet:3:37"]),
        ):
            picture = self.draw(EXAMPLES / "sjsonnet" / example)
            self.assertIn(label, [lines_of(node)[:2] for node in picture.nodes.values()])

    def test_a_split_node_says_which_it_is(self):
        picture = self.draw("-split", "emit", stacks=SMALL)
        labels = [lines_of(node) for node in picture.nodes.values()]
        self.assertIn(["emit", "from walk", "self 57.0%"], labels)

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

    def test_without_stack_costs_the_group_that_starts_the_run_is_on_top(self):
        picture = self.draw("-group", "file", PSTATS)
        top = {name.split("/")[-1]: box_of(node)[1] for name, node in picture.nodes.items()}
        self.assertLess(top["docs.py"], top["encoder.py"])

    def test_a_frame_tells_what_the_jit_made_of_it(self):
        nodes = self.draw(EXAMPLES / "spesh/primes.log.gz").nodes
        self.assertEqual(lines_of(nodes["caller-pad"])[1:3], ["JIT: failed", "at ctxouter"])
        self.assertEqual(lines_of(nodes["gcd"])[1], "JIT: ok")

    def test_estimates_and_caveats_are_shown(self):
        picture = self.draw(EXAMPLES / "gprof/calc.gprof")
        self.assertRegex(lines_of(picture.nodes["main"])[-1], r"^~")
        self.assertRegex(picture.legend, r"~ estimate.*gprof shares")

    def test_awkward_names_stay_text(self):
        names = ["<script>alert(1)</script>", "a&amp b", "\"q'", "C:\\new\\N", "]]>", "漢字" * 90]
        stacks = "".join(f"main;{name} 1\n" for name in names).encode() + b"main;x\x01\xff 1\n"
        picture = self.draw("-names", "raw", "-graph-title", "</title><b>", stacks=stacks)
        tooltips = [n.findtext(f"{SVG}g/{SVG}title").split("\n")[0] for n in picture.nodes.values()]
        self.assertCountEqual(tooltips, [*names, "main", "x\ufffd\ufffd"])
        self.assertEqual(picture.root.findtext(SVG + "title"), "</title><b>")
        tags = {element.tag.removeprefix(SVG) for element in picture.root.iter()}
        self.assertEqual(tags, {"svg", "title", "g", "rect", "path", "polygon", "text", "tspan"})


class Budget(PictureCase):
    def test_every_example_is_legible(self):
        patterns = "*.pstats *.perf *.gz *.callgrind *.gprof *.pprof *.folded *.csv *.json"
        paths = [path for p in patterns.split() for path in sorted(EXAMPLES.glob("*/" + p))]
        paths = [path for path in paths if not path.name.endswith(".syms.json")]
        self.assertGreater(len(paths), 12)
        for inputs in [MLTON, *([path] for path in paths)]:
            with self.subTest(inputs[0].name):
                self.assert_edges_join_boxes(self.assert_legible(*inputs))

    def test_what_is_left_out_is_said_twice(self):
        picture = self.draw(PSTATS)
        said = re.search(r"\d+ of 454 functions, accounting for \d+% of the run", picture.legend)
        self.assertIn(said.group(), picture.notes)
        self.assertEqual(self.draw(PSTATS, "-quiet").notes, "")

    def test_width_decides_how_many_nodes(self):
        counts = [
            len(self.assert_legible(PSTATS, "-width", width, width=width).nodes)
            for width in (200, 800, 1600)
        ]
        self.assertEqual(counts, sorted(set(counts)))

    def test_max_nodes_is_exact(self):
        self.assertEqual(len(self.draw(PSTATS, "-max-nodes", 70).nodes), 70)

    def test_a_small_selection_is_drawn_whole(self):
        for arguments in (("-keep", '(from "main")', *MLTON), ("-max-nodes", 0, *MLTON)):
            view, picture = self.view(*arguments), self.draw(*arguments)
            self.assertEqual(set(picture.nodes), {node["id"] for node in view["nodes"]})
            self.assertEqual(
                {name: is_dashed(edge) for name, edge in picture.edges.items()},
                {f"{edge['from']}->{edge['to']}": not edge["direct"] for edge in view["edges"]},
            )

    def test_the_whole_mlton_example_fits_the_page(self):
        self.assert_edges_join_boxes(self.assert_legible("-keep", '(from "main")', "-gray", *MLTON))

    def test_what_focus_names_is_drawn(self):
        picture = self.draw("-focus", "main.index", EXAMPLES / "pprof/svc-cpu-before.pb.gz")
        self.assertIn("main.index", picture.nodes)

    @needs_corpus
    def test_a_hot_mlton_function_hangs_under_the_caller_of_its_hottest_copy(self):
        hamlet = CORPUS / "mlton/hamlet-time-stack"
        picture = self.draw(hamlet / "sources.txt", hamlet / "mlmon.out")
        hottest = max(picture.nodes, key=lambda name: outline_of(picture.nodes[name]))
        callers = [edge for edge in picture.edges if edge.endswith("->" + hottest)]
        self.assertTrue(any("unionWith.ins" in edge for edge in callers), callers)

    @needs_corpus
    def test_no_cold_frame_stands_alone(self):
        picture = self.draw(CORPUS / "spesh/nqp-nojit.log.gz")
        for name, node in picture.nodes.items():
            if lines_of(node)[-1] == "self <0.1%":
                self.assertTrue(any(edge.startswith(name + "->") for edge in picture.edges), name)

    def test_a_dense_selection_is_thinned_with_a_note(self):
        picture = self.draw("-keep", "all", stacks=random_stacks(55, 300, 12))
        self.assertEqual(len(picture.nodes), 56)
        self.assertIn("more edges would take too long", picture.notes)

    def test_thousands_of_nodes_are_wrapped(self):
        stacks = "".join(f"main;a{i % 7};b{i % 91};c{i} {i + 1}\n" for i in range(3000))
        picture = self.draw("-max-nodes", 0, stacks=stacks)
        self.assertEqual((len(picture.nodes), len(picture.edges)), (3099, 3098))
        self.assertLess(picture.width, 25_000)
        some = [box_of(node) for node in list(picture.nodes.values())[:400]]
        for a, b in itertools.combinations(some, 2):
            self.assertFalse(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3])
        for name, edge in picture.edges.items():
            tail, head = (box_of(picture.nodes[end]) for end in name.split("->"))
            self.assertAlmostEqual(depth_in(tail, points_of(edge)[0]), 0, delta=1)
            self.assertAlmostEqual(depth_in(head, points_of(edge)[-1]), 0, delta=1)


class Accounting(PictureCase):
    """Each profile has more functions than a picture takes."""

    def spread(self, stack, count, cost):
        name = stack.rpartition(";")[2]
        return "".join(f"{stack};{name}_{i} {cost}\n" for i in range(count))

    def figure(self, node, word):
        text = " ".join(lines_of(node))
        pattern = r"([\d.]+)% · all hidden" if f"all {word}" in text else word + r" ~?([\d.]+)%"
        found = re.search(pattern, text)
        return float(found.group(1)) if found else 0

    def test_a_phase_of_many_small_functions_gets_a_box(self):
        stacks = "".join(f"main;check;hot{i} 200\n" for i in range(40))
        picture = self.draw(stacks=stacks + self.spread("main;parse", 1000, 2))
        self.assertEqual(lines_of(picture.nodes["parse"])[1:], ["20.0% · all hidden"])
        self.assertIn("accounting for 100% of the run (self + hidden)", picture.legend)

    def test_self_and_hidden_costs_add_up_to_what_the_legend_says(self):
        for path, slack in ((EXAMPLES / "pprof/svc-cpu-before.pb.gz", 1), (PSTATS, 4)):
            picture = self.draw(path)
            parts = [self.figure(n, w) for n in picture.nodes.values() for w in ("self", "hidden")]
            said = int(re.search(r"accounting for (\d+)%", picture.legend).group(1))
            self.assertAlmostEqual(sum(parts), said, delta=slack)
            self.assertGreaterEqual(said, 95)
            self.assertLess(max(parts[1::2]), 10)

    def test_a_chain_of_wrappers_gets_one_box(self):
        chain = ";".join(f"wrapper{i}" for i in range(12))
        picture = self.draw(stacks=f"main;{chain};work 600\n" + self.spread("main;rest", 400, 1))
        self.assertEqual([name for name in picture.nodes if "wrapper" in name], ["wrapper0"])

    def test_a_large_call_into_a_library_is_drawn_with_its_caller(self):
        stacks = "".join(f"main;hot{i} 200\n" for i in range(45))
        stacks += "".join(f"main;index;std::sort;std::step;hot{i} 25\n" for i in range(40))
        picture = self.draw(stacks=stacks)
        self.assertFalse(is_dashed(picture.edges["index->std::sort"]))

    def dispatched(self, own_cost):
        stacks = f"main;parse;each 1\nmain;check;each {own_cost}\n"
        stacks += "main;parse;each;scan 3000\nmain;check;each;unify 3000\nmain;emit 2000\n"
        stacks += self.spread("main;parse", 500, 2) + self.spread("main;check", 500, 2)
        stacks += self.spread("main;parse;each", 9, 40) + self.spread("main;check;each", 9, 40)
        picture = self.draw(stacks=stacks)
        self.assertLessEqual({"parse->scan", "check->unify"}, set(picture.edges))
        self.assertFalse([edge for edge in picture.edges if edge.startswith("each->")])
        return picture

    def test_a_dispatcher_is_left_out(self):
        self.assertNotIn("each", self.dispatched(400).nodes)

    def test_a_hot_dispatcher_is_drawn_but_leads_nowhere(self):
        self.assertIn("callees drawn at callers", lines_of(self.dispatched(2500).nodes["each"]))

    def test_an_arrow_that_brings_a_part_says_so_and_the_box_gives_the_rest(self):
        stacks = "main;work;release 6\nrelease 54\nmain;work 940\n"
        picture = self.draw(stacks=stacks)
        self.assertEqual(lines_of(picture.edges["work->release"]), ["0.6%"])
        self.assertEqual(lines_of(picture.edges["main->work"]), [])
        self.assertEqual(lines_of(picture.nodes["release"])[-1], "5.4% from elsewhere")


class Mlton(PictureCase):
    def draw_run(self, name, *arguments):
        files = (FIXTURES / f"mlton/{name}-{file}" for file in ("sources.txt", "mlmon.out"))
        return self.draw(*arguments, *files)

    def test_gc_is_laid_on_the_function_that_causes_it(self):
        for arguments in (("-keep", '(from "main")'), ()):
            picture = self.draw_run("gc-heavy", *arguments)
            churn, caller = picture.nodes["Main.churn"], picture.nodes["Main.main"]
            self.assertEqual(lines_of(churn)[1:], ["GC 68.0%"])
            self.assertEqual(lines_of(caller)[1:], ["24.0%", "GC 76.0%"])
            self.assertGreater(outline_of(churn), 3 * outline_of(caller))
            self.assertGreater(pen_of(picture.edges["Main.main->Main.churn"]), 1)
            self.assertIn("76.0% of it GC", picture.legend)

    def test_gc_in_a_shared_callee_is_not_laid_on_its_callers_too(self):
        nodes = self.draw("-keep", '(from "main")', *MLTON).nodes
        self.assertIn("GC 14.5%", lines_of(nodes["Eval.helper"])[-1])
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


class Options(PictureCase):
    def test_gray_has_no_colour(self):
        for theme in ("light", "dark"):
            picture = self.draw("-gray", "-theme", theme, stacks=SMALL)
            for colour in re.findall(r'"#(\w{6})"', picture.source):
                self.assertEqual(colour, colour[:2] * 3)
            self.assertLess(fill_of(picture.nodes["main"]), fill_of(picture.nodes["lex"]))

    def test_the_page_is_opaque_in_each_theme(self):
        pages = [self.draw("-theme", t, stacks=SMALL).root for t in ("light", "dark")]
        self.assertEqual([fill_of(page) for page in pages], ["#ffffff", "#0d1117"])

    def test_legend_and_title(self):
        self.assertNotIn("in.folded", self.draw(stacks=SMALL).source)
        self.assertEqual(self.draw("-legend", "false", stacks=SMALL).legend, "")
        titled = self.draw("-legend", "false", "-graph-title", "Run 2", stacks=SMALL)
        self.assertEqual(titled.legend, "Run 2")

    def test_raw_precision_and_lines(self):
        picture = self.draw("-raw", "-precision", 0, stacks=SMALL)
        self.assertEqual(lines_of(picture.nodes["parse"])[1:], ["40% · self 10%", "40 · self 10"])
        picture = self.draw("-show-line", PSTATS)
        self.assertRegex(lines_of(picture.nodes["deepcopy"])[1], r"^copy\.py: \d+$")

    def test_without_numbers_costs_change_nothing(self):
        other = re.sub(r"\d+", lambda number: str(100 - int(number.group())), SMALL)
        first, second = (self.draw("-numbers", "false", stacks=s) for s in (SMALL, other))
        self.assertEqual(first.source, second.source)
        self.assertNotIn("%", first.source)

    def test_links_are_percent_encoded(self):
        picture = self.draw("-link", "src{file}?a=1&f={name}#L{line}", PSTATS)
        links = {name: node.find(SVG + "a") for name, node in picture.nodes.items()}
        self.assertRegex(links["größe"].get(HREF), r"docs\.py\?a=1&f=gr%C3%B6%C3%9Fe#L\d+$")
        self.assertIsNone(links["<built-in method builtins.compile>"])


class Embedding(PictureCase):
    def test_two_pictures_share_no_id(self):
        pictures = [self.draw("-theme", theme, stacks=SMALL) for theme in ("light", "dark")]
        first, second = (set(re.findall(r' id="([^"]*)"', p.source)) for p in pictures)
        self.assertTrue(first)
        self.assertFalse(first & second)
        self.assertNotRegex(pictures[0].source, r"<style|url\(|\n\n|\n ")

    def test_the_order_of_samples_changes_no_byte(self):
        lines = random_stacks(80, 200, 4).splitlines(keepends=True)
        first, second = (self.draw(stacks="".join(order)) for order in (lines, lines[::-1]))
        self.assertEqual(first.source, second.source)

    @unittest.skipUnless(shutil.which("rsvg-convert"), "rsvg-convert is not installed")
    def test_png_and_pdf(self):
        width = self.draw(stacks=SMALL).width
        self.run_program("in.folded", "-o", "g.png", "-o", "g.pdf")
        png = (self.folder / "g.png").read_bytes()
        self.assertEqual(png[1:4], b"PNG")
        self.assertAlmostEqual(struct.unpack(">I", png[16:20])[0], 2 * width, delta=1)
        self.assertEqual((self.folder / "g.pdf").read_bytes()[:5], b"%PDF-")

    def test_without_the_converter_the_message_says_what_to_install(self):
        name = self.write("in.folded", SMALL)
        message = self.refusal(name, "-o", "g.png", env={"PATH": str(self.folder)})
        self.assertIn("librsvg2-bin", message)
        self.assertFalse((self.folder / "g.png").exists())


class Comparison(PictureCase):
    def compare(self, *arguments):
        base = "main;load;parse 1000\nmain;save 1000\nmain;old 400\nmain;same 1600\n"
        new = "main;load;parse 2000\nmain;save 600\nmain;new 200\nmain;same 1640\n"
        return self.draw("-base", self.write("base.folded", base), *arguments, stacks=new)

    def test_labels(self):
        picture = self.compare()
        labels = {name: lines_of(node)[1:] for name, node in picture.nodes.items()}
        self.assertEqual(labels["parse"], ["1k → 2k", "▲ self +25.0%"])
        self.assertEqual(labels["load"], ["1k → 2k", "▲ +25.0%"])
        self.assertEqual(labels["old"], ["removed", "400 → 0", "▼ self -10.0%"])
        self.assertEqual(labels["new"], ["added", "0 → 200", "▲ self +5.0%"])
        self.assertEqual(labels["same"], ["1.6k → 1.64k", "+1.0%, noise"])
        self.assertRegex(picture.legend, r"Largest change: parse, \w+ \+25\.0% .* \(\+\S+ to \+")

    def test_the_culprit_is_darkest_and_noise_is_plain(self):
        fills = {name: fill_of(node) for name, node in self.compare("-gray").nodes.items()}
        self.assertEqual(min(fills, key=fills.get), "parse")
        self.assertEqual(fills["same"], "#ffffff")

    def test_a_growth_spread_over_callees_has_a_culprit_too(self):
        before, after = (EXAMPLES / f"pprof/svc-cpu-{side}.pb.gz" for side in ("before", "after"))
        picture = self.draw("-base", before, after)
        self.assertEqual(
            max(picture.nodes, key=lambda n: outline_of(picture.nodes[n])), "main.index"
        )
        self.assertIn("Largest change: main.index, stack", picture.legend)

    def test_a_change_of_the_whole_run_is_not_laid_on_its_entry(self):
        base = self.write("b.folded", "".join(f"main;f{i} {1000 + i * 100}\n" for i in range(9)))
        new = "".join(f"main;f{i} {2000 + i * 200}\n" for i in range(9))
        legend = self.draw("-base", base, stacks=new).legend
        self.assertIn("Nearly every function costs about 100% more", legend)
        self.assertNotIn("Largest change", legend)

    def test_graphs_without_costs_show_the_calls_that_came_and_went(self):
        rest = "".join(f"main -> a{i} -> b{i};" for i in range(40))
        base = self.write("a.dot", f"digraph {{ {rest} b7 -> old; b8 -> b9 }}")
        new = self.write("b.dot", f"digraph {{ {rest} b7 -> fresh; b9 -> b8 }}")
        picture = self.draw("-base", base, new)
        self.assertEqual(lines_of(picture.nodes["fresh"]), ["fresh", "added"])
        self.assertEqual(lines_of(picture.edges["b8->b9"]), ["removed"])
        self.assertEqual(lines_of(picture.edges["b9->b8"]), ["added"])
        self.assertIn("main->a7", picture.edges)

    def test_a_run_against_itself(self):
        self.assertIn("No significant change", self.draw("-base", PSTATS, PSTATS).legend)
