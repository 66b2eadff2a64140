"""Which functions get a box, and how many."""

import itertools

from picture import (
    DISPATCHED,
    MLTON,
    PSTATS,
    TINYC,
    PictureCase,
    bar_of,
    box_of,
    depth_in,
    is_dashed,
    lines_of,
    points_of,
    random_stacks,
    tooltip_of,
)
from support import EXAMPLES


class Fitting(PictureCase):
    def test_every_example_is_legible(self):
        patterns = "*.pstats *.perf *.gz *.callgrind *.gprof *.pprof *.folded *.csv *.json"
        paths = [path for p in patterns.split() for path in sorted(EXAMPLES.glob("*/" + p))]
        paths = [path for path in paths if not path.name.endswith(".syms.json")]
        self.assertGreater(len(paths), 12)
        for inputs in [MLTON, TINYC, *([path] for path in paths)]:
            with self.subTest(inputs[0].name):
                self.assert_edges_join_boxes(self.assert_legible(*inputs))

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

    def test_what_focus_names_is_drawn(self):
        picture = self.draw("-focus", "main.index", EXAMPLES / "pprof/svc-cpu-before.pb.gz")
        self.assertIn("main.index", picture.nodes)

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

    def test_a_phase_of_many_small_functions_gets_a_box(self):
        stacks = "".join(f"main;check;hot{i} 200\n" for i in range(40))
        picture = self.draw(stacks=stacks + self.spread("main;parse", 1000, 2))
        self.assertEqual(lines_of(picture.nodes["parse"])[1:], ["20%"])
        self.assertEqual(list(bar_of(picture.nodes["parse"])), ["hidden"])
        self.assertIn("in callees not shown: 20.0%", tooltip_of(picture.nodes["parse"]))

    def test_a_chain_of_wrappers_gets_one_box(self):
        chain = ";".join(f"wrapper{i}" for i in range(12))
        picture = self.draw(stacks=f"main;{chain};work 600\n" + self.spread("main;rest", 400, 1))
        self.assertEqual([name for name in picture.nodes if "wrapper" in name], ["wrapper0"])

    def test_a_large_call_into_a_library_is_drawn_with_its_caller(self):
        stacks = "".join(f"main;hot{i} 200\n" for i in range(45))
        stacks += "".join(f"main;index;std::sort;std::step;hot{i} 25\n" for i in range(40))
        picture = self.draw(stacks=stacks)
        self.assertFalse(is_dashed(picture.edges["index->std::sort"]))

    def test_a_large_call_from_stripped_code_into_a_library_is_drawn(self):
        stacks = "".join(f"_start;hot{i} 200\n" for i in range(45))
        stacks += "".join(f"std::run;[unknown];std::sort;std::step;hot{i} 25\n" for i in range(40))
        self.assertIn("std::sort", self.draw(stacks=stacks).nodes)

    def dispatched(self, own_cost):
        stacks = f"main;parse;each {own_cost}\nmain;check;each {own_cost}\n"
        stacks += "main;parse;each;scan 3000\nmain;check;each;unify 3000\nmain;emit 2000\n"
        stacks += self.spread("main;parse", 500, 2) + self.spread("main;check", 500, 2)
        stacks += self.spread("main;parse;each", 9, 40) + self.spread("main;check;each", 9, 40)
        return self.draw(stacks=stacks)

    def test_a_dispatcher_is_left_out(self):
        picture = self.dispatched(200)
        self.assertLessEqual({"parse->scan", "check->unify"}, set(picture.edges))
        self.assertFalse([name for name in picture.nodes if name.partition("@")[0] == "each"])

    def test_a_hot_dispatcher_is_split_and_the_phases_above_it_stay(self):
        picture = self.dispatched(1250)
        parts = picture.parts("each")
        self.assertEqual(set(parts), {"parse", "check"})
        self.assertLessEqual(
            {parts["parse"] + "->scan", parts["check"] + "->unify"}, set(picture.edges)
        )


class Parts(PictureCase):
    def test_each_box_of_a_dispatcher_has_the_figures_and_callees_of_its_part(self):
        picture = self.draw(stacks=DISPATCHED)
        parts = picture.parts("each")
        parsing, checking = parts["parse"], parts["check"]
        self.assertRegex(parsing, r"^each@[0-9a-f]{8}$")
        self.assertEqual(lines_of(picture.nodes[parsing]), ["each", "45% · self 15%"])
        self.assertEqual(lines_of(picture.nodes[checking]), ["each", "35% · self 10%"])
        self.assertIn("for this caller alone", tooltip_of(picture.nodes[parsing])[-1])
        self.assertCountEqual(
            [edge for edge in picture.edges if edge.startswith("each")],
            [f"{parsing}->scan", f"{checking}->unify"],
        )
        self.assertIn("6 functions", picture.legend)

    def test_a_function_whose_callers_share_its_callees_stays_whole(self):
        stacks = DISPATCHED + "main;parse;each;unify 2000\nmain;check;each;scan 2000\n"
        self.assertIn("each", self.draw(stacks=stacks).nodes)

    def test_frames_without_a_name_are_not_one_function(self):
        for name in "[unknown]", "[unknown in libz.so]":
            stacks = f"main;load;{name} 30\nmain;save;{name} 25\nmain;save;{name};{name};write 45\n"
            picture = self.draw(stacks=stacks)
            parts, labels = picture.parts(name), picture.labels()
            self.assertEqual(
                {caller: labels[box][-1] for caller, box in parts.items()},
                {"load": "self 30%", "save": "70% · self 25%"},
            )
            self.assertIn(parts["save"] + "->write", picture.edges)

    def test_the_frame_of_a_thread_gets_no_box(self):
        picture = self.draw(stacks="thread (12);run;work 60\nthread (13);run;wait 40\n")
        self.assertEqual(set(picture.nodes), {"run", "work", "wait"})
