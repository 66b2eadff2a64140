"""-cluster, -direction, -highlight and -edges, in pictures and in DOT."""

import itertools
import re

from picture import (
    MLTON,
    PSTATS,
    SMALL,
    SVG,
    PictureCase,
    box_of,
    depth_in,
    fill_of,
    is_dashed,
    lines_of,
    outline_of,
    random_stacks,
)
from support import EXAMPLES

PARTS = (
    "app::main;parser::parse;parser::lex 30\napp::main;parser::parse 10\n"
    "app::main;output::emit;parser::quote 5\napp::main;output::emit;write 55\n"
)
STATIC = 'digraph { "a::f" -> "a::g"; "a::g" -> "b::h"; "a::f" -> "b::i"; "c::alone" }\n'
CLUSTER = ("-cluster", "namespace")


def colour_of(edge):
    return edge.find(f".//{SVG}path").get("stroke")


def points_along(edge):
    numbers = [float(n) for n in re.findall(r"-?[\d.]+", edge.find(f".//{SVG}path").get("d"))]
    points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    for start, step in itertools.product(range(0, len(points) - 1, 3), range(101)):
        (a, b, c, d), t = points[start : start + 4], step / 100
        at = (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * b + t * c) + t**3 * d
        yield at.real, at.imag


def label_box_of(cluster):
    """A little smaller than the label, since the widths of its letters are not known here."""
    last = list(cluster.iter(SVG + "text"))[-1]
    left, baseline = float(cluster.find(f".//{SVG}text").get("x")), float(last.get("y"))
    return left, baseline - 8, float(last.get("x")) + 4 * len(last.text), baseline + 1


def members_of(picture):
    return {
        name: {
            node
            for node, group in picture.nodes.items()
            if depth_in(box_of(cluster), box_of(group)[:2]) > 0
            and depth_in(box_of(cluster), box_of(group)[2:]) > 0
        }
        for name, cluster in picture.groups("cluster").items()
    }


class Clusters(PictureCase):
    def test_a_frame_has_its_boxes_name_and_share(self):
        for direction in ("down", "right"):
            picture = self.draw(*CLUSTER, "-direction", direction, stacks=PARTS)
            self.assertEqual(
                members_of(picture),
                {
                    "cluster_app": {"app::main"},
                    "cluster_output": {"output::emit"},
                    "cluster_parser": {"parser::parse", "parser::lex", "parser::quote"},
                },
            )
            parser = picture.groups("cluster")["cluster_parser"]
            self.assertEqual(lines_of(parser), ["parser", "45%"])
            self.assertEqual(lines_of(picture.nodes["parser::lex"]), ["lex", "self 30%"])
            self.assert_edges_join_boxes(picture)

    def test_real_profiles_fit_and_no_edge_strikes_a_label(self):
        for inputs, direction in itertools.product(((PSTATS,), MLTON), ("down", "right")):
            arguments = ("-cluster", "package", "-direction", direction, *inputs)
            with self.subTest(arguments):
                picture = self.draw(*arguments)
                self.assertLessEqual(picture.width, 800)
                self.assertEqual(picture.source, self.draw(*arguments).source)
                clusters = picture.groups("cluster").values()
                self.assertGreater(len(clusters), 1)
                self.assertTrue(all(members_of(picture).values()))
                for a, b in itertools.combinations(map(box_of, clusters), 2):
                    self.assertFalse(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3])
                points = [p for edge in picture.edges.values() for p in points_along(edge)]
                for label in map(label_box_of, clusters):
                    self.assertLess(max(depth_in(label, point) for point in points), 0)

    def test_no_edge_runs_across_a_box(self):
        docutils = EXAMPLES / "docutils/rst2html5.folded.gz"
        for options in ((), ("-keep", "(top 18)"), ("-direction", "right")):
            with self.subTest(options):
                picture = self.draw(docutils, "-cluster", "package:2", *options)
                boxes = [box_of(node) for node in picture.nodes.values()]
                points = [p for edge in picture.edges.values() for p in points_along(edge)]
                self.assertLess(max(depth_in(box, p) for box in boxes for p in points), 4)

    def test_a_comparison_gives_the_change(self):
        base = self.write("base.folded", PARTS.replace("lex 30", "lex 10"))
        picture = self.draw(*CLUSTER, "-noise", "none", "-base", base, stacks=PARTS)
        clusters = picture.groups("cluster")
        self.assertEqual(lines_of(clusters["cluster_parser"]), ["parser", "+25%"])
        self.assertEqual(lines_of(clusters["cluster_output"]), ["output"])

    def test_a_group_is_not_framed_by_itself(self):
        stacks = "a::f;b::x::g 1\na::f;b::y::g 1\n"
        picture = self.draw("-group", "namespace", "-cluster", "namespace:1", stacks=stacks)
        self.assertEqual(members_of(picture), {"cluster_b": {"b::x", "b::y"}})
        self.assertEqual(lines_of(picture.nodes["b::x"])[0], "x")

    def test_a_graph_without_costs(self):
        picture = self.draw(*CLUSTER, "-highlight", '"a::"', self.write("in.dot", STATIC))
        self.assertEqual(members_of(picture)["cluster_c"], {"c::alone"})
        self.assertEqual(lines_of(picture.groups("cluster")["cluster_b"]), ["b"])

    def test_dot_only_gains_subgraphs(self):
        profile = self.write("in.folded", PARTS)
        plain = self.run_program("-T", "dot", profile).stdout.splitlines()
        framed = self.run_program("-T", "dot", *CLUSTER, profile).stdout
        self.assertEqual(framed.splitlines()[2 : len(plain) - 1], plain[2:-1])
        self.assertRegex(
            framed,
            r'  subgraph "cluster_parser" {\n    graph \[label="parser 45.0%".*\n'
            r'    "parser::lex";\n    "parser::parse";\n    "parser::quote";\n  }\n}\n$',
        )
        self.assertEqual(len(self.view(self.write("again.dot", framed))["nodes"]), 6)

    def test_a_margin_keeps_clusters_steady_and_follows_the_highlight(self):
        baseline = self.write("baseline.dot", "")

        def update(stacks, highlight):
            options = ("-margin", "8", "-highlight", highlight, "-o", baseline)
            self.run_program(*CLUSTER, *options, self.write("in.folded", stacks))
            return self.read(baseline)

        first = update(PARTS, "write")
        self.assertEqual(update(PARTS.replace(";parser::quote", ""), "write"), first)
        self.assertRegex(update(PARTS, '"app"'), r'\n  "app::main" \[.*highlight=true')

    def test_keys_that_cannot_be_used(self):
        profile = self.write("in.folded", PARTS)
        for key, message in (("line", "try -cluster file"), ("pakage", "package")):
            done = self.run_program("-cluster", key, profile, status=2)
            self.assertIn("-cluster", done.stderr)
            self.assertIn(message, done.stderr)
        self.assertIn("nothing is framed", self.draw("-cluster", "file", profile).notes)


class Direction(PictureCase):
    def test_callees_are_to_the_right(self):
        picture = self.draw("-direction", "right", stacks=SMALL)
        for caller, callee in (("main", "parse"), ("parse", "lex"), ("walk", "emit")):
            self.assertLess(box_of(picture.nodes[caller])[2], box_of(picture.nodes[callee])[0])
        self.assert_edges_join_boxes(picture)
        self.assertIn(
            "rankdir=LR", self.run_program("-T", "dot", "-direction", "right", PSTATS).stdout
        )

    def test_a_deep_chain_gives_way_before_the_shallow_calls(self):
        chain = [f"step_of_a_long_chain_{i}" for i in range(12)]
        stacks = "".join(f"main;{';'.join(chain[: i + 1])} 60\n" for i in range(12))
        stacks += "".join(f"main;leaf{i} 30\n" for i in range(8))
        picture = self.draw("-direction", "right", "-max-nodes", "0", stacks=stacks)
        self.assertGreater(picture.width, 800)
        picture = self.draw("-direction", "right", stacks=stacks)
        self.assertLessEqual(picture.width, 800)
        self.assertLessEqual({f"leaf{i}" for i in range(8)}, set(picture.nodes))


class Highlight(PictureCase):
    def test_the_selected_stand_out_in_every_theme(self):
        for theme in ((), ("-gray",), ("-theme", "dark")):
            plain = self.draw(*theme, stacks=SMALL)
            picture = self.draw(*theme, "-highlight", '(to "lex")', stacks=SMALL)
            self.assertEqual(fill_of(picture.nodes["main"]), fill_of(plain.nodes["main"]))
            self.assertNotEqual(fill_of(picture.nodes["emit"]), fill_of(plain.nodes["emit"]))
            self.assertGreater(outline_of(picture.nodes["main"]), outline_of(picture.nodes["emit"]))
            colours = {name: colour_of(edge) for name, edge in picture.edges.items()}
            self.assertEqual(colours["main->parse"], colours["parse->lex"])
            self.assertNotEqual(colours["main->parse"], colours["main->walk"])

    def test_a_cheap_path_is_drawn_whole(self):
        stacks = random_stacks(80, 300, 3) + "main;rare;rarer;rarest 1\n"
        self.assertNotIn("rarest", self.draw(stacks=stacks).nodes)
        for limit in ((), ("-max-nodes", "10")):
            picture = self.draw(*limit, "-highlight", '(to "rarest")', stacks=stacks)
            self.assertLessEqual({"main->rare", "rare->rarer", "rarer->rarest"}, set(picture.edges))
            self.assertGreater(len(picture.nodes), 8)

    def test_dot_marks_nodes_and_the_edges_between_them(self):
        profile = self.write("in.folded", SMALL)
        dot = self.run_program("-T", "dot", "-highlight", "(or main parse)", profile).stdout
        marked = re.findall(r"  (.*) \[.*highlight=true", dot)
        self.assertEqual(marked, ['"main"', '"parse"', '"main" -> "parse"'])

    def test_nothing_recedes_if_nothing_is_selected(self):
        picture = self.draw("-highlight", "(thresh 99)", stacks=SMALL)
        self.assertEqual(picture.source, self.draw(stacks=SMALL).source)
        self.assertIn("-highlight selects none", picture.notes)


class DirectEdges(PictureCase):
    def test_an_edge_has_only_the_cost_of_direct_calls(self):
        profile = self.write("in.folded", SMALL)
        arguments = ("-edges", "direct", "-keep", "(or main emit lex)", profile)
        dot = self.run_program("-T", "dot", *arguments).stdout
        self.assertEqual(
            re.findall(r'  (.* -> .*) \[xlabel="(.*)"', dot), [('"main" -> "emit"', "3.0%")]
        )
        self.assertNotIn("dashed", dot)
        self.assertNotIn("dashed", self.run_program("-call-graph", "-", *arguments).stdout)
        self.assertEqual(set(self.draw(*arguments).edges), {"main->emit"})

    def test_a_chain_too_deep_for_the_width_keeps_its_hot_end(self):
        chain = "main;" + ";".join(f"step_of_a_long_chain_{i}" for i in range(14))
        stacks = f"{chain};hot 70\n{chain};warm 30\n"
        picture = self.draw("-edges", "direct", "-direction", "right", stacks=stacks)
        self.assertLessEqual(picture.width, 800)
        self.assertLessEqual({"main", "hot", "warm"}, set(picture.nodes))

    def test_a_picture_still_hangs_together(self):
        self.assertTrue(any(map(is_dashed, self.draw(PSTATS).edges.values())))
        picture = self.draw("-edges", "direct", PSTATS)
        self.assertFalse(any(map(is_dashed, picture.edges.values())))
        without_caller = [
            node
            for node in picture.nodes
            if not any(e.endswith("->" + node) for e in picture.edges)
        ]
        self.assertLessEqual(len(without_caller), 2)
        self.assertGreater(len(picture.nodes), 12)
