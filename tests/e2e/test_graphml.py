"""GraphML: the JSON's figures, and a look that Gephi can use as it is."""

import itertools
import math
import random
import xml.etree.ElementTree as ElementTree
from collections import defaultdict

import networkx
from support import CORPUS, EXAMPLES, Case

STACKS = "main;parse;lex 20\nmain;eval;eval;add 50\nmain;eval 25\nmain 5\n"
CALLGRIND = """events: Ir
ob=/bin/calc
fl=calc.c
fn=main
3 10
cfn=eval
calls=4 8
4 90
fn=eval
8 90
"""
NODE_KEYS = (
    "label plain_id name file line module package library "
    "self_cost stack_cost gc_cost self_pct stack_pct calls"
)
LOOK_KEYS = "x y size r g b"


def random_stacks(functions, seed):
    """A call tree with some calls across, so that levels are crowded unevenly."""
    generator = random.Random(seed)
    paths = [["main"]]
    for number in range(1, functions):
        paths.append([*paths[int(number * generator.random() ** 2)], f"f{number}"])
    paths += [[*generator.choice(paths), generator.choice(paths)[-1]] for _ in paths[::4]]
    return [f"{';'.join(path)} {int(generator.paretovariate(1))}\n" for path in paths]


def luminance(colour):
    parts = [colour[part] / 255 for part in "rgb"]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


class GraphmlCase(Case):
    def graph(self, *arguments):
        graph = networkx.parse_graphml(self.output("-T", "graphml", *arguments))
        for token in graph:
            self.assertRegex(token, r"^[A-Za-z0-9._:-]+$")
        return networkx.relabel_nodes(graph, dict(graph.nodes(data="plain_id")))

    def keys(self, *arguments):
        root = ElementTree.fromstring(self.output("-T", "graphml", *arguments))
        return {
            (key.get("for"), key.get("attr.name")): key.get("attr.type")
            for key in root.findall("{*}key")
        }

    def assert_matches_json(self, *arguments):
        graph, view = self.graph(*arguments), self.view(*arguments)
        self.assertEqual(list(graph.nodes), [node["id"] for node in view["nodes"]])
        for node in view["nodes"]:
            data = graph.nodes[node["id"]]
            for key in ("name", "file", "line", "module", "calls", "exact"):
                self.assertEqual(data.get(key), node[key], key)
            for key in ("self", "stack", "gc", "base_self", "base_stack"):
                self.assertEqual(data.get(f"{key}_cost"), node.get(key), key)
            for key in ("significant_self", "significant_stack"):
                self.assertEqual(data.get(key), node.get(key), key)
            attributes = {key[5:]: data[key] for key in data if key.startswith("attr_")}
            self.assertEqual(attributes, node["attributes"])
        self.assertEqual(graph.number_of_edges(), len(view["edges"]))
        for edge in view["edges"]:
            data = graph.edges[edge["from"], edge["to"]]
            self.assertEqual(
                (data.get("cost"), data.get("calls"), data["kind"], data["dashed"]),
                (edge["weight"], edge["calls"], edge["kind"], not edge["direct"]),
            )
            self.assertGreater(data["weight"], 0)
        self.assert_no_overlap(graph)
        return graph

    def assert_no_overlap(self, graph):
        cell_size = 2 * max((size for _, size in graph.nodes(data="size")), default=1)
        cells = defaultdict(list)
        for name, node in graph.nodes(data=True):
            column, row = int(node["x"] // cell_size), int(node["y"] // cell_size)
            for cell in itertools.product(range(column - 1, column + 2), range(row - 1, row + 2)):
                for other in cells[cell]:
                    distance = math.hypot(node["x"] - other["x"], node["y"] - other["y"])
                    self.assertGreater(distance, node["size"] + other["size"], name)
            cells[column, row].append(node)


class Figures(GraphmlCase):
    def test_keys(self):
        keys = self.keys(self.write("p.folded", STACKS))
        self.assertEqual(
            list(keys),
            [("node", name) for name in f"{NODE_KEYS} exact {LOOK_KEYS}".split()]
            + [("edge", name) for name in "weight cost calls kind dashed r g b".split()],
        )
        self.assertEqual(keys["node", "self_cost"], "long")

    def test_stacks(self):
        graph = self.assert_matches_json(self.write("p.folded", STACKS))
        node = graph.nodes["eval"]
        self.assertEqual((node["self_pct"], node["stack_pct"]), (25, 75))
        self.assertEqual(graph.edges["eval", "eval"]["cost"], 50)
        self.assertFalse({"calls", "file", "line", "module", "gc_cost"} & set(node))

    def test_places_and_calls(self):
        graph = self.assert_matches_json(self.write("p.callgrind", CALLGRIND))
        self.assertEqual(graph.nodes["eval"]["file"], "calc.c")
        self.assertEqual(graph.edges["main", "eval"]["calls"], 4)

    def test_an_edge_across_dropped_functions_is_dashed(self):
        graph = self.assert_matches_json(self.write("p.folded", STACKS), "-keep", "(or main lex)")
        self.assertTrue(graph.edges["main", "lex"]["dashed"])

    def test_a_split_node_says_which_copy_it_is(self):
        graph = self.assert_matches_json(self.write("p.folded", "a;c 1\nb;c 2\n"), "-split", "c")
        self.assertEqual(len({label for _, label in graph.nodes(data="label")}), 4)

    def test_fractions_are_doubles(self):
        profile = self.write("p.folded", "main;f 0.125\nmain 2\n")
        self.assertEqual(self.assert_matches_json(profile).nodes["main"]["stack_cost"], 2.125)
        self.assertEqual(self.keys(profile)["edge", "cost"], "double")

    def test_costs_that_fit_no_long(self):
        for cost, kind in ((2**63 - 1, "long"), (2**63, "double"), (2**64 - 1, "double")):
            profile = self.write("p.folded", f"main;f {cost}\n")
            self.assertEqual(self.keys(profile)["node", "self_cost"], kind)
            self.assertIn(f'"self_cost">{cost}<', self.output("-T", "graphml", profile))

    def test_names_stay_text(self):
        names = ["v<w<int> >", 'a&b "c"', "x]]>y", "<!-- é -->", "bad\x01byte"]
        profile = self.write("p.folded", "".join(f"main;{name} 1\n" for name in names))
        graph = self.assert_matches_json(profile, "-names", "raw")
        self.assertEqual(graph.nodes["x]]>y"]["label"], "x]]>y")
        self.assertIn("[v<w<int> >]", self.output("-T", "graphml", profile, "-names", "raw"))

    def test_ids_are_escaped_only_where_they_must_be(self):
        run = self.write("p.folded", "main.a_b-1;a::b;a:3A:3Ab;é x 1\n")
        self.assertEqual(
            list(networkx.parse_graphml(self.output("-T", "graphml", "-names", "raw", run))),
            ["a:3A3A:3A3Ab", "a:3A:3Ab", "main.a_b-1", ":C3:A9:20x"],
        )

    def test_a_long_label_is_abridged(self):
        name = "store::Table<std::pair<int, double> >::insert(char const*, unsigned long)"
        node = self.graph(self.write("p.folded", f"{name} 1\n"), "-names", "raw").nodes[name]
        self.assertEqual((node["label"], node["name"]), ("store::Table::insert", name))

    def test_namesakes_get_distinct_labels_and_their_packages(self):
        stacks = "__init__ (shop/cart.py:3);__init__ (json/decoder.py:7) 1\n"
        nodes = self.graph(self.write("p.folded", stacks)).nodes.values()
        self.assertEqual(
            {(node["label"], node["package"], node["library"]) for node in nodes},
            {("__init__ (cart.py)", "shop", False), ("__init__ (decoder.py)", "json", True)},
        )

    def test_a_metric_with_two_hyphens(self):
        profile = self.write("p.callgrind", CALLGRIND.replace("Ir", "a---b"))
        self.assertEqual(len(self.graph(profile)), 2)

    def test_empty_selection(self):
        self.assertEqual(len(self.graph(self.write("p.folded", STACKS), "-keep", "nothing")), 0)

    def test_comparison(self):
        base = self.write("base.folded", "main;f 1000\nmain;g 1000\nmain;old 500\n")
        new = self.write("new.folded", "main;f 2000\nmain;g 1010\nmain;new 500\n")
        graph = self.assert_matches_json("-base", base, new)
        grown, steady = graph.nodes["f"], graph.nodes["g"]
        self.assertEqual((grown["self_change_pct"], grown["significant_self"]), (40, True))
        self.assertEqual((steady["self_change_pct"], steady["significant_self"]), (0.4, False))
        self.assertTrue(graph.nodes["new"]["added"] and graph.nodes["old"]["removed"])
        self.assertEqual(graph.edges["main", "f"]["base_cost"], 1000)
        self.assert_matches_json("-base", base, "-base", new, new, base, base, "-normalize")

    def test_real_profiles(self):
        for path in (
            EXAMPLES / "callgrind/calc-before.callgrind",
            EXAMPLES / "cog/cogEvents.csv",
            EXAMPLES / "gprof/calc.gprof",
            EXAMPLES / "pstats/docs.pstats",
            CORPUS / "spesh/nqp-loop.log.gz",
        ):
            with self.subTest(path.name):
                self.assert_matches_json(path)


class Look(GraphmlCase):
    def test_callers_are_above_callees_on_an_axis_that_points_up(self):
        y = self.graph(self.write("p.folded", STACKS)).nodes(data="y")
        self.assertGreater(y["main"], y["eval"])
        self.assertGreater(y["eval"], y["add"])

    def test_size_follows_self_cost_and_colour_stack_cost(self):
        nodes = self.graph(self.write("p.folded", STACKS)).nodes
        self.assertEqual((nodes["parse"]["size"], nodes["eval"]["size"]), (10, 30))
        self.assertEqual([nodes["main"][part] for part in "rgb"], [0x8C, 0x1D, 0x04])

    def test_everything_shows_on_the_canvas(self):
        run = self.write("p.folded", "main;hot 99999\nmain;cold;colder 1\n")
        base = self.write("base.folded", "main;hot 90000\nmain;old 900\nmain;cold;colder 1\n")
        uses = [], ["-base", base], ["-numbers=false"]
        themes = ("light", 1), ("dark", 0.006)
        for use, gray, (theme, canvas) in itertools.product(uses, ("true", "false"), themes):
            graph = self.graph(run, *use, "-gray", gray, "-theme", theme)
            for colour in [*graph.nodes.values(), *graph.edges.values()]:
                darker, lighter = sorted([luminance(colour), canvas])
                self.assertGreaterEqual((lighter + 0.05) / (darker + 0.05), 1.5)

    def test_the_thinnest_edge_of_a_large_graph_is_a_dark_pixel_wide(self):
        graph = self.graph(self.write("p.folded", "".join(random_stacks(600, seed=4))))
        width = 2 * max(abs(node[axis]) for node in graph.nodes.values() for axis in "xy")
        for edge in graph.edges.values():
            self.assertGreaterEqual(edge["weight"] / width, 1 / 1000)
            self.assertGreaterEqual(1.05 / (luminance(edge) + 0.05), 3)

    def test_gray(self):
        nodes = self.graph(self.write("p.folded", STACKS), "-gray").nodes
        self.assertTrue(all(node["r"] == node["g"] == node["b"] for node in nodes.values()))
        self.assertLess(nodes["main"]["r"], nodes["lex"]["r"])

    def test_without_numbers_costs_change_nothing(self):
        for functions in (10, 300):
            lines = random_stacks(functions, seed=1)
            other = [f"{line.split()[0]} {number + 1}\n" for number, line in enumerate(lines)]
            first, second = (
                self.output("-T", "graphml", "-numbers", "false", self.write("p.folded", text))
                for text in ("".join(lines), "".join(other))
            )
            self.assertEqual(first, second)
            self.assertNotIn("cost", first)

    def test_thousands_of_nodes_lie_apart_yet_close(self):
        graph = self.assert_matches_json(self.write("p.folded", "".join(random_stacks(3000, 2))))
        self.assertLess(max(math.hypot(n["x"], n["y"]) for n in graph.nodes.values()), 3000)

    def test_stray_entries_leave_the_middle_to_the_main_one(self):
        stacks = "".join(f"main;f{n} 5\nstray{n};f{n} 1\n" for n in range(100))
        main = self.assert_matches_json(self.write("p.folded", stacks)).nodes["main"]
        self.assertEqual((main["x"], main["y"]), (0, 0))

    def test_the_order_of_samples_changes_nothing(self):
        lines = random_stacks(400, seed=3)
        forwards = self.output("-T", "graphml", self.write("a.folded", "".join(lines)))
        backwards = self.output("-T", "graphml", self.write("b.folded", "".join(lines[::-1])))
        self.assertEqual(forwards, backwards)

    def test_awkward_shapes(self):
        names = [f"f{number}" for number in range(300)]
        shapes = {
            "no edges": "".join(f"{name} 1\n" for name in names),
            "star": "".join(f"main;{name} 1\n" for name in names),
            "funnel": "".join(f"{name};malloc 1\n" for name in names),
            "chain": f"{';'.join(names)} 1\n",
            "cycles": "".join(f"{name};g{name};{name};a{name} 1\n" for name in names),
            "one node": "main 0\n",
        }
        for shape, stacks in shapes.items():
            with self.subTest(shape):
                self.assert_no_overlap(self.graph(self.write("p.folded", stacks)))
