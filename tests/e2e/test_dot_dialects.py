"""The DOT of other tools: no call that does not exist, and no piece of a label as a name."""

from support import Case, nodes_by_name


def cflow(*functions):
    """Each function is its name, its position or None, and the names at the ends of its edges."""
    text = 'digraph cflow {\n    node [shape="box"]\n'
    for name, position, *heads in functions:
        label = f"int {name} (void)\n{position}" if position else f"{name}()"
        text += f'    {name} [label="{label}"]\n'
        text += "".join(f"    {name} -> {head}\n" for head in heads)
    return text + "}\n"


def doxygen(subject, *chain, attributes=""):
    """A path from the subject. Each further function is its name and its page."""
    text = f'digraph "{subject}" {{ node [shape=record]; Node1 [label="{subject}"];\n'
    for number, (name, page) in enumerate(chain, 2):
        text += f"Node{number - 1} -> Node{number} [{attributes}];\n"
        text += f'Node{number} [label="{name}",URL="${page}.html#a{name.encode().hex()}"];\n'
    return text + "}\n"


JEPROF = r"""digraph "app; 400.0 MB" {
Legend [shape=plaintext,label="app\lTotal MB: 400.0\lFocusing on: 200.0\lDropped nodes\l"];
N1 [label="main\n0.0 (0.0%)\rof 200.0 (100.0%)\r"];
N2 [label="db\nTable\ngrow\n(inline)\n60.0 (30.0%)\rof 200.0 (100.0%)\r"];
N3 [label="operator\nnew\n140.0 (70.0%)\r"];
N1 -> N2 [label=200.0, style="setlinewidth(2.000000),dashed"];
N2 -> N3 [label=140.0, style="setlinewidth(2.000000)"];
}"""


class Dialects(Case):
    def graph(self, *texts):
        return self.view(*(self.write(f"{i}.dot", text) for i, text in enumerate(texts)))

    def calls(self, *texts):
        view = self.graph(*texts)
        names = {n["id"]: "/".join(filter(None, [n["file"], n["name"]])) for n in view["nodes"]}
        self.assertEqual(len(set(names.values())), len(names))
        return sorted(f"{names[e['from']]} > {names[e['to']]}" for e in view["edges"])

    def test_cflow_calls_the_static_function_of_the_same_file_or_else_the_external_one(self):
        text = cflow(
            ("main", "a.c:9", "init", "run"),
            ("init", "c.c:1", "puts"),
            ("puts", None),
            ("run", "b.c:5", "init"),
            ("init", "b.c:1", "abort"),
            ("abort", None),
        )
        self.assertEqual(
            self.calls(text),
            [
                "a.c/main > b.c/run",
                "a.c/main > c.c/init",
                "b.c/init > abort",
                "b.c/run > b.c/init",
                "c.c/init > puts",
            ],
        )

    def test_cflow_does_not_guess_between_namesakes(self):
        text = cflow(
            ("main", "a.c:9", "f", "g", "init"),
            ("f", "b.c:5", "init"),
            ("init", "b.c:1"),
            ("g", "c.c:5", "init"),
            ("init", "c.c:1"),
        )
        self.assertIn("a.c/main > init", self.calls(text))
        self.assertIn("does not say which 'init'", self.run_program("0.dot").stderr)

    def test_a_reversed_cflow_graph_is_turned_around(self):
        self.assertEqual(self.calls(cflow(("puts", None, "f"), ("f", "a.c:1"))), ["a.c/f > puts"])
        text = cflow(("f", "a.c:1", "main"), ("main", "a.c:2"))
        self.assertEqual(self.calls(text), ["a.c/main > a.c/f"])

    def test_doxygen_functions_are_identified_by_their_links(self):
        graphs = [
            doxygen("close", ("sync", "db_8c")),
            doxygen("close", ("flush", "net__io_8c")),
            doxygen("stop", ("close", "net__io_8c"), ("flush", "net__io_8c")),
            doxygen("main", ("close", "db_8c"), ("sync", "db_8c")),
            doxygen("sync", ("close", "db_8c"), ("main", "db_8c"), attributes="dir=back"),
        ]
        expected = [
            "db.c/close > db.c/sync",
            "db.c/main > db.c/close",
            "net_io.c/close > net_io.c/flush",
            "stop > net_io.c/close",
        ]
        for inputs in graphs, graphs[::-1], ["".join(graphs)]:
            self.assertEqual(self.calls(*inputs), expected)

    def test_doxygen_callers_and_callees_of_one_function_meet(self):
        callers = doxygen("f", ("a", "classA"), attributes="dir=back")
        self.assertEqual(self.calls(callers, doxygen("f", ("b", "classB"))), ["a > f", "f > b"])

    def test_doxygen_shows_one_call_from_both_of_its_ends(self):
        callers = doxygen("g", ("f", "a_8c"), attributes="dir=back")
        self.assertEqual(self.calls(callers, doxygen("f", ("g", "a_8c"))), ["a.c/f > a.c/g"])

    def test_pyan_definitions_and_layout_edges_are_not_calls(self):
        text = r"""digraph G { subgraph "cluster_G" {
            m [label="m"]; m__f [label="f", tooltip="m.f\nm.py:3\nfunction in m"]; m__g [label=g] }
            m -> m__f [style="dashed", color="#838b8b"];
            m -> m__g [style="solid", color="#ffffff00"];
            m__f -> m__g [style="solid", color="#000000"] }"""
        self.assertEqual(self.calls(text), ["m.py/f > g"])
        self.assertEqual(self.calls("digraph G { a -> b [style=dashed] }"), ["a > b"])

    def test_code2flow_has_no_legend_and_no_line_in_a_name(self):
        view = self.graph("""digraph G { subgraph legend { Legend [label=<Code2flow Legend>] }
            node_01 [label="6: main()" name="shop::main"]
            node_02 [label="2: add()" name="shop::Cart.add"]; node_01 -> node_02 }""")
        self.assertEqual(
            [(n["name"], n["file"], n["line"]) for n in view["nodes"]],
            [("Cart.add", "shop", 2), ("main", "shop", 6)],
        )

    def test_go_callvis_names_are_not_packages(self):
        text = r"""digraph gocallvis { "x/db.Open" [label="db\nOpen"]
            "(*x/db.Conn).Ping" [label="db\n(*Conn).Ping"]; "x/db.Open" -> "(*x/db.Conn).Ping" }"""
        self.assertEqual(self.calls(text), ["x/db.Open > (*x/db.Conn).Ping"])

    def test_gprof2dot_names_are_unwrapped_and_modules_kept(self):
        view = self.graph(r"""digraph {
            1 [label="app\nstd::map<int,int,\nstd::less<int>>::find(int\nconst&)\n3%\n(3%)"]
            2 [label="void\nsort_all_of_the_many_records<int>(int*)\n2%\n(2%)"]
            3 [label="libapp.so\na_long_name_that_has_no_space_to_break_at\n1%\n(1%)"]
            "Table::insert(int, long, unsigned char):app"
                [label="app\nTable::insert(int,long,\nunsigned char)\n4%\n(4%)"] }""")
        self.assertEqual(
            {n["name"]: n["module"] for n in view["nodes"]},
            {
                "std::map<int,int,std::less<int>>::find(int const&)": "app",
                "void sort_all_of_the_many_records<int>(int*)": None,
                "a_long_name_that_has_no_space_to_break_at": "libapp.so",
                "Table::insert(int, long, unsigned char)": "app",
            },
        )

    def test_jeprof_has_whole_names_and_shares(self):
        view = self.graph(JEPROF)
        self.assertEqual(
            {name: (n["self"], n["stack"]) for name, n in nodes_by_name(view).items()},
            {"main": (0, 100), "db::Table::grow": (30, 100), "operator new": (70, 70)},
        )
        self.assertEqual(
            [(e["weight"], e["kind"]) for e in view["edges"]], [(70, "call"), (100, "inline")]
        )

    def test_a_difference_is_refused(self):
        pprof = r'digraph { N1 [label="parse\n0 of -8ms (80.00%)" tooltip="parse (-8ms)"] }'
        for text in pprof, JEPROF.replace("140.0 (70.0%)", "-140.0 (-70.0%)"):
            self.assertIn("negative costs", self.refusal(self.write("in.dot", text)))
