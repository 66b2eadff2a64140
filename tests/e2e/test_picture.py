"""What the boxes, arrows and legend of a picture say."""

from picture import (
    MLTON,
    PSTATS,
    SMALL,
    SVG,
    TINYC,
    PictureCase,
    bar_of,
    box_of,
    is_dashed,
    lines_of,
    outline_of,
    pen_of,
    points_of,
    tooltip_of,
)
from support import EXAMPLES


class Drawing(PictureCase):
    def test_labels_outlines_and_edges(self):
        picture = self.draw(stacks=SMALL)
        self.assertEqual(
            {name: lines_of(node) for name, node in picture.nodes.items()},
            {
                "main": ["main", "100%"],
                "parse": ["parse", "40% · self 10%"],
                "lex": ["lex", "self 30%"],
                "walk": ["walk", "57%"],
                "emit": ["emit", "self 60%"],
            },
        )
        self.assertGreater(outline_of(picture.nodes["lex"]), 2 * outline_of(picture.nodes["main"]))
        self.assertEqual(
            set(picture.edges),
            {"main->parse", "parse->lex", "main->walk", "walk->walk", "walk->emit", "main->emit"},
        )
        self.assertLess(box_of(picture.nodes["walk"])[3], box_of(picture.nodes["emit"])[1])
        self.assertEqual(picture.legend_lines[1], "100 samples · 5 functions")
        self.assertIn("recursive", picture.legend)
        self.assertEqual(picture.notes, "")

    def test_a_selection_has_dashes_and_whole_run_figures(self):
        picture = self.draw("-keep", "(or main lex)", stacks=SMALL)
        self.assertTrue(is_dashed(picture.edges["main->lex"]))
        self.assertIn("via functions not shown", picture.legend)
        self.assertIn("figures cover the whole run", picture.legend)

    def test_an_empty_selection_says_so(self):
        picture = self.draw("-keep", "(not all)", stacks=SMALL)
        self.assertEqual(picture.nodes, {})
        self.assertIn("0 selected functions", picture.legend)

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
        self.assertEqual(lines_of(picture.nodes["tiny"]), ["tiny", "<0.1%"])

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
        self.assertIn(["emit", "from walk", "self 57%"], labels)

    def test_without_stack_costs_the_group_that_starts_the_run_is_on_top(self):
        picture = self.draw("-group", "file", PSTATS)
        top = {name.split("/")[-1]: box_of(node)[1] for name, node in picture.nodes.items()}
        self.assertLess(top["docs.py"], top["encoder.py"])

    def test_estimates_and_caveats_are_shown(self):
        picture = self.draw(EXAMPLES / "gprof/calc.gprof")
        self.assertRegex(lines_of(picture.nodes["main"])[-1], r"^~")
        self.assertRegex(picture.legend, r"~ estimate.*gprof shares")

    def test_awkward_names_stay_text(self):
        names = ["<script>alert(1)</script>", "a&amp b", "\"q'", "C:\\new\\N", "]]>", "漢字" * 90]
        stacks = "".join(f"main;{name} 1\n" for name in names).encode() + b"main;x\x01\xff 1\n"
        picture = self.draw("-names", "raw", "-graph-title", "</title><b>", stacks=stacks)
        tooltips = [tooltip_of(node)[0] for node in picture.nodes.values()]
        self.assertCountEqual(tooltips, [*names, "main", "x\ufffd\ufffd"])
        self.assertEqual(picture.root.findtext(SVG + "title"), "</title><b>")
        tags = {element.tag.removeprefix(SVG) for element in picture.root.iter()}
        self.assertEqual(tags, set("svg title desc g rect path polygon text tspan".split()))


class Figures(PictureCase):
    def test_a_share_has_a_decimal_under_ten_percent_or_on_request(self):
        stacks = "main;a;x 99\nmain;b;x 101\nmain;c;x 800\n"
        for options, shares in (
            ((), ["9.9%", "10%", "80%"]),
            (("-precision", 1), ["9.9%", "10.1%", "80.0%"]),
        ):
            labels = self.draw(*options, stacks=stacks).labels()
            self.assertEqual([labels[name][0] for name in "abc"], shares)

    def test_self_cost_is_given_from_two_percent(self):
        labels = self.draw(stacks="main 19\nmain;a 20\nmain;a;b 961\n").labels()
        self.assertEqual(labels, {"main": ["100%"], "a": ["98% · self 2.0%"], "b": ["self 96%"]})

    def test_at_most_half_of_the_boxes_have_a_second_figure(self):
        stacks = "a 10\na;b 25\na;b;c 12\na;b;c;d 20\na;b;c;d;e 15\na;b;c;d;e;f 18\n"
        labels = self.draw(stacks=stacks).labels()
        self.assertEqual([name for name in labels if "·" in labels[name][0]], ["b", "d", "e"])

    def test_bars_have_one_scale(self):
        picture = self.draw("-keep", "(not lex)", stacks=SMALL)
        self.assertEqual(
            {name: bar_of(node) for name, node in picture.nodes.items()},
            {"main": {}, "walk": {}, "parse": {"self": 12, "hidden": 36}, "emit": {"self": 72}},
        )

    def test_bars_add_up_to_the_run(self):
        for inputs in [EXAMPLES / "pprof/svc-cpu-before.pb.gz"], [PSTATS], TINYC:
            with self.subTest(inputs[0]):
                view, picture = self.view(*inputs), self.draw(*inputs)
                drawn = (node for node in view["nodes"] if node["id"] in picture.nodes)
                hottest = max(drawn, key=lambda node: node["self"])
                bars = {name: bar_of(node) for name, node in picture.nodes.items()}
                run = bars[hottest["id"]]["self"] * view["total"] / hottest["self"]
                # A part that would be too short to see is not drawn.
                self.assertAlmostEqual(
                    sum(sum(bar.values()) for bar in bars.values()) / run, 0.97, delta=0.035
                )
                self.assertLess(max(bar.get("hidden", 0) for bar in bars.values()) / run, 0.1)

    def test_an_arrow_has_a_width_and_a_tooltip_but_no_figure(self):
        picture = self.draw(stacks="main;work;release 6\nrelease 54\nmain;work 940\n")
        light, heavy = picture.edges["work->release"], picture.edges["main->work"]
        self.assertEqual(lines_of(light) + lines_of(heavy), [])
        self.assertEqual(tooltip_of(light), ["work calls release", "cost: 0.6% (6)"])
        self.assertGreater(pen_of(heavy), 4 * pen_of(light))
        self.assertEqual(picture.labels()["release"], ["self 6.0%"])

    def test_a_costlier_arrow_is_wider(self):
        edges = self.draw(stacks=SMALL).edges
        rising = "main->emit", "parse->lex", "main->parse", "main->walk"
        pens = [pen_of(edges[name]) for name in rising]
        self.assertEqual(pens, sorted(set(pens)))

    def test_the_number_of_calls_is_in_the_tooltip(self):
        calls = "events: Ir\nfn=main\n1 10\ncfn=f\ncalls=1234 1\n1 90\nfn=f\n1 90\n"
        picture = self.draw(self.write("callgrind.out", calls))
        self.assertEqual(picture.labels()["f"], ["self 90%"])
        self.assertIn("calls: 1,234", tooltip_of(picture.nodes["f"]))
        self.assertIn("calls: 1,234", tooltip_of(picture.edges["main->f"]))


class Legend(PictureCase):
    def test_the_title_names_the_program(self):
        for inputs, title in (
            (TINYC, "tinyc.sml"),
            ([PSTATS], "docs.py"),
            ([EXAMPLES / "perf/calc-before.perf"], "calc"),
            ([EXAMPLES / "jfr/shop.jfr.gz"], "demo.Shop"),
            ([EXAMPLES / "spesh/primes.log.gz"], "primes.nqp"),
            ([EXAMPLES / "cog/cogEvents.csv"], "Pharo's code cache"),
            ([self.write("a.folded", "run (app/tool/__main__.py:1) 5\n")], "tool"),
            ([self.write("b.folded", SMALL)], "Call graph"),
        ):
            with self.subTest(title):
                picture = self.draw(*inputs)
                self.assertEqual((picture.title, picture.legend_lines[0]), (title, title))

    def test_what_is_left_out_is_said_in_the_legend_or_else_in_a_note(self):
        picture = self.draw(PSTATS)
        said = f"{len(picture.nodes)} of 454 functions shown"
        self.assertIn(said, picture.legend_lines[1])
        self.assertEqual(picture.notes, "")
        self.assertIn(said, self.draw(PSTATS, "-legend", "false").notes)
        self.assertEqual(self.draw(PSTATS, "-legend", "false", "-quiet").notes, "")

    def keys_of(self, picture):
        """The texts in the row that has the first key."""
        rows = [text.get("y") for text in picture.legend_texts]
        first = rows[picture.legend_lines.index("cost with callees")]
        return [line for line, row in zip(picture.legend_lines, rows, strict=True) if row == first]

    def test_the_keys_take_one_row(self):
        for inputs in MLTON, TINYC, [PSTATS], [EXAMPLES / "pprof/svc-cpu-before.pb.gz"]:
            with self.subTest(inputs[0]):
                picture = self.draw(*inputs)
                keys = self.keys_of(picture)
                self.assertGreater(len(keys), 3)
                self.assertEqual(picture.legend_lines[2:], keys)

    def test_only_the_marks_that_are_used_have_a_key(self):
        always = ["cost with callees", "self: its own cost"]
        self.assertEqual(self.keys_of(self.draw(stacks="main 1\n")), always)
        self.assertEqual(
            self.keys_of(self.draw(stacks=SMALL)), [*always, "wider: more cost", "recursive"]
        )
