"""Call graphs in DOT, as inputs."""

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name

RELEASED = FIXTURES / "released/0.1.0"
LLVM = r"""digraph "Call graph: a.ll" {
    Node0x1 [shape=record,label="{external caller}"]; Node0x1 -> Node0x2;
    Node0x2 [shape=record,label="{main}"]; Node0x2 -> Node0x3; Node0x2 -> Node0x3;
    Node0x2 -> Node0x9; Node0x2 -> Node0x5;
    Node0x3 [shape=record,label="{_ZN1AC1Ev|{<s0>|<s1>}}"]; Node0x3:s0 -> Node0x4;
    Node0x4 [shape=record,label="{_ZN1AC2Ev}"];
    Node0x5 [shape=record,label="{llvm.dbg.declare}"];
}"""
PPROF = r"""digraph "app" {
subgraph cluster_L { "File: app" [label="Showing nodes accounting for 2s, 100% of 2s total\l"] }
N1 [label="main\nmain\n0 of 2s (100%)" tooltip="main.main (2s)"]
N2 [label="json\n(*d)\nvalue\n1.50s (75.00%)\nof 2s (100%)" tooltip="encoding/json.(*d).value (2s)"]
N3 [label="cache\ncold\n500ms (25.00%)" tooltip="cache.cold (500ms)"]
N2_0 [label = "worker:beta" tooltip="10ms"]
N2 -> N2_0 [label=" 10ms"]
N1 -> N2 [label=" 2s" style="dotted"]
N2 -> N3 [label=" 500ms\n (inline)"]
}"""


class DotInput(Case):
    def graph(self, text, *options):
        return self.view(*options, self.write("in.dot", text))

    def edges(self, text, *options):
        return sorted(edges_by_ends(self.graph(text, *options)))

    def markdown(self, *arguments):
        """The summary without its picture."""
        return self.output("-T", "md", *arguments).split("\n```mermaid")[0]

    def test_markdown_without_costs_lists_what_changed(self):
        old = self.write("old.dot", "digraph { main -> a; main -> b }")
        new = self.write("new.dot", "digraph { main -> a; a -> c }")
        self.assertEqual(self.markdown(old), "### Profile\n\n- `a`\n- `b`\n- `main`\n")
        self.assertEqual(
            self.markdown("-base", old, new),
            "### Profile comparison\n\n- `b`: removed\n- `c`: added\n\n"
            "- `a` to `c`: added\n- `main` to `b`: removed\n",
        )
        self.assertIn("Nothing was added or removed.", self.output("-T", "md", "-base", old, old))

    def test_the_whole_language_is_parsed(self):
        text = r"""/* a */ // b
            strict DiGraph { a -> {b c} -> "d e":port; subgraph s { c -> c }
            b [label="B&lt;T&gt;\nmore"]; c [label=<<b>C</b><br/>more>]
            x -> a [dir=back]; a -> y [style=invis] }"""
        self.assertEqual(
            self.edges(text),
            [("B<T>", "d e"), ("C", "C"), ("C", "d e"), ("a", "B<T>"), ("a", "C"), ("a", "x")],
        )

    def test_without_costs_every_figure_is_unknown(self):
        done = self.run_program(self.write("in.dot", "digraph { a -> b }"))
        self.assertEqual((done.stdout.split(), done.stderr), (["function", "-" * 8, "a", "b"], ""))
        view = self.view("in.dot")
        self.assertEqual({(n["self"], n["stack"]) for n in view["nodes"]}, {(None, None)})

    def test_predicates_and_dashed_edges_work(self):
        view = self.graph("digraph { a -> b -> c; d -> c }", "-keep", "(and (from a) (not b))")
        self.assertEqual(
            [(e["from"], e["to"], e["direct"]) for e in view["edges"]], [("a", "c", False)]
        )

    def test_llvm_loses_its_stand_ins_and_intrinsics(self):
        self.assertEqual(self.edges(LLVM), [("main", "A::A()")])
        self.assertEqual(len(self.edges(LLVM, "-names", "raw")), 3)

    def test_graphs_are_joined_by_name_but_namesakes_in_one_stay_apart(self):
        self.assertEqual(self.edges("digraph {a->b}\ndigraph {b->c}"), [("a", "b"), ("b", "c")])
        self.assertEqual(self.edges("digraph {1 [label=f] 2 [label=f] 1->2}"), [("f#1", "f#2")])

    def test_cflow_has_places_and_may_call_a_function_node(self):
        text = 'digraph cflow {\n    node [shape="box"]\n    main -> node\n'
        view = self.graph(text + '    node [label="int node (void)\na.c:7"]\n}\n')
        self.assertEqual(
            [(n["name"], n["file"], n["line"]) for n in view["nodes"]],
            [("main", None, None), ("node", "a.c", 7)],
        )

    def test_gprof2dot_has_percentages_calls_and_modules(self):
        view = self.view(FIXTURES / "dot/gprof2dot.dot")
        node = nodes_by_name(view)["(below main)"]
        self.assertEqual(
            [node[key] for key in ("self", "stack", "calls", "module")], [0, 99.92, 2, "calc"]
        )
        edge = edges_by_ends(view)["eval", "expr"]
        self.assertEqual((view["total"], edge["weight"], edge["calls"]), (100, 36.4, 400))

    def test_pprof_has_full_names_and_no_legend_or_tags(self):
        view = self.graph(PPROF)
        self.assertEqual(
            {n["name"]: (n["self"], n["stack"]) for n in view["nodes"]},
            {"main.main": (0, 100), "encoding/json.(*d).value": (75, 100), "cache.cold": (25, 25)},
        )
        self.assertEqual(
            [(e["weight"], e["kind"], e["direct"]) for e in view["edges"]],
            [(25, "inline", True), (100, "call", False)],
        )

    def test_our_own_graphs_read_back_to_the_same_text(self):
        profile = EXAMPLES / "pprof/svc-cpu-before.pb.gz"
        for options in [], ["-numbers", "false"], ["-show-line"]:
            with self.subTest(options):
                text = self.output("-T", "dot", "-keep", "(thresh 1)", *options, profile)
                self.assertIn("dashed", text)
                self.assertEqual(self.output("-T", "dot", *options, self.write("in", text)), text)

    def test_baselines_of_the_first_release_are_read_whole(self):
        for file in RELEASED.glob("*.dot"):
            with self.subTest(file.name):
                lines, view = file.read_text().splitlines(), self.view(file)
                self.assertEqual(len(view["edges"]), sum('" -> "' in line for line in lines))
                self.assertEqual(len(view["nodes"]), sum(" [label=" in line for line in lines))
        names = nodes_by_name(self.view(RELEASED / "shop.structure.dot"))
        self.assertIn("Shop\\Cart->Shop\\{closure}", names)

    def test_a_comparison_marks_added_and_removed_functions_and_calls(self):
        sides = (
            "-base",
            self.write("old", "digraph {a->b->c; a->gone}"),
            self.write("new", "digraph {a->b->c; a->c; c->fresh}"),
        )
        view = self.view(*sides)
        for part, key, expected in [
            ("nodes", "id", {"added": ["fresh"], "removed": ["gone"]}),
            ("edges", "to", {"added": ["c", "fresh"], "removed": ["gone"]}),
        ]:
            self.assertEqual({k: [x[key] for x in view[part] if x[k]] for k in expected}, expected)
        self.assertIn("\na -> c (added)\n", self.output(*sides))
        self.assertRegex(self.output("-T", "dot", *sides), '"a" -> "gone" .*removed')
        self.assertIn(
            "fresh: added", self.run_program(*sides, "-fail-if", "(added)", status=3).stderr
        )
        self.run_program("-base", "new", "new", "-fail-if", "(or (added) (removed))")

    def test_baselines_with_percentages_are_compared(self):
        new = self.write("new.dot", self.output("-T", "dot", EXAMPLES / "perf/calc-after.perf"))
        node = nodes_by_name(self.view("-base", RELEASED / "calc.dot", new))["checksum"]
        self.assertGreater(node["stack"], node["base_stack"] + 10)
        self.assertFalse(self.view("-base", RELEASED / "calc.dot", new)["comparison"]["tested"])
        message = self.refusal("-base", RELEASED / "calc.structure.dot", new)
        self.assertIn("cannot compare with the base", message)

    def test_bad_input_names_the_line(self):
        for text, message in [
            ("digraph {\n a -> b\n b -> -> c\n}", "in.dot:3: expected a DOT digraph: syntax error"),
            ('digraph {\n a -> "b', "in.dot:2: expected a DOT digraph"),
            ("digraph {\n a -> b }\nDone.\n", "in.dot:3: expected a DOT digraph"),
            ("digraph {\n a\0 }", "in.dot:2: expected text"),
            ("digraph {} graph { a -- b }", "no direction"),
        ]:
            with self.subTest(text):
                self.assertIn(message, self.refusal(self.write("in.dot", text)))
