"""MLton profiles, and mlprof's table and graph."""

import networkx
from support import Case, edges_by_ends, nodes_by_name

# <main> -> run -> map (two copies) -> step; the first copy of map also calls the second.
TABLE = """0x0000abcd
6
<unknown>
<gc>
<main>
Main.run\tm.sml: 3
List.map\t$(SML_LIB)/basis/list.sml: 9
Main.step\tm.sml: 1
7
0 0
1 0
2 1
3 2
4 3
4 4
5 0
5

3 
4 
5 
6 
"""  # noqa: W291
COPIES = ["0 0 0", "20 0 20", "0 80 20", "10 80 20", "5 70 0", "15 65 0", "50 50 0"]
MASTERS = ["0 0 0", "20 0 20", "0 80 20", "10 80 20", "20 70 0", "50 50 0"]


def mlmon(kind="time", style="stack", magic="0x0000abcd", totals="80 20", copies=COPIES):
    counters = [str(len(copies)), *copies, str(len(MASTERS)), *MASTERS]
    if style == "current":
        counters = [line.split()[0] for line in counters]
    return "\n".join(["MLton prof", kind, style, magic, totals, *counters]) + "\n"


class MltonCase(Case):
    def setUp(self):
        super().setUp()
        self.inputs = [self.write("a.out", TABLE), self.write("mlmon.out", mlmon())]


class Reports(MltonCase):
    def test_the_table_is_mlprofs(self):
        self.assertEqual(
            self.output("-raw", "-thresh", "20", *self.inputs).split("\n"),
            [
                "0.80 seconds of CPU time (0.20 seconds GC)",
                "function   cur    raw   stack   raw    GC     raw  ",
                "--------- ----- ------- ----- ------- ----- -------",
                "Main.step 50.0% (0.50s) 50.0% (0.50s)  0.0% (0.00s)",
                "List.map  20.0% (0.20s) 70.0% (0.70s)  0.0% (0.00s)",
                "<gc>      20.0% (0.20s)  0.0% (0.00s) 20.0% (0.20s)",
                "",
            ],
        )

    def test_the_call_graph_is_mlprofs_and_the_table_is_still_printed(self):
        table = self.output("-gray", "-keep", '"Main"', "-call-graph", "g.dot", *self.inputs)
        self.assertIn("Main.step", table)
        self.assertEqual(
            self.read("g.dot"),
            'digraph "a.out call-stack graph" {\nlabel = "a.out call-stack graph"\n'
            'n0 [shape = "box", label = "Main.run\\n10.0% 80.0% 20.0%\\n", color = "Gray20"]\n'
            'n0 -> n1 [style = "dashed"]\n'
            'n1 [shape = "box", label = "Main.step\\n50.0% 50.0% 0.0%\\n", color = "Gray50"]\n}',
        )

    def test_a_masters_stack_cost_is_read_and_not_added_up(self):
        view = self.view(*self.inputs)
        self.assertEqual((view["metric"], view["unit"], view["total"]), ("time", "ticks", 100))
        self.assertEqual(nodes_by_name(view)["List.map"]["stack"], 70)
        self.assertIsNone(edges_by_ends(view)["List.map", "List.map"]["weight"])
        split = self.view("-split", "List", "-keep", "List", *self.inputs)
        self.assertEqual(
            {n["context"]: n["stack"] for n in split["nodes"]}, {"copy 1": 70, "copy 2": 65}
        )

    def test_one_copy_calling_another_is_no_recursion(self):
        self.assertEqual(self.view("-keep", "(recursive)", *self.inputs)["nodes"], [])

    def test_main_stands_for_the_entries_with_cost(self):
        done = self.run_program("-keep", '(from "main")', *self.inputs)
        self.assertIn("stands for the program's entries", done.stderr)
        self.assertEqual(done.stdout, self.output(*self.inputs))

    def test_kinds_have_their_own_first_line(self):
        for kind, line in (
            ("alloc", "80 bytes allocated (20 bytes by GC)"),
            ("count", "80 ticks"),
        ):
            name = self.write("other.out", mlmon(kind, "current"))
            self.assertEqual(self.output("a.out", name).splitlines()[0], line)

    def test_without_stacks_thresholds_see_zeros_and_say_so(self):
        self.write("flat.out", mlmon(style="current"))
        done = self.run_program("-keep", "(thresh-stack 0)", "a.out", "flat.out")
        self.assertIn("-profile-stack true", done.stderr)
        self.assertIn("Main.step 50.0%\n", done.stdout)
        self.assertIsNone(self.view("a.out", "flat.out")["nodes"][0]["stack"])

    def test_short_names_are_what_patterns_see(self):
        view = self.view("-long-name", "false", "-keep", "step", *self.inputs)
        self.assertEqual(list(nodes_by_name(view)), ["step"])

    def test_lists_and_operands_add_up(self):
        self.write("with space.out", mlmon())
        self.write("list", "mlmon.out mlmon.out\r\nwith space.out\n")
        self.assertEqual(self.view("-mlmon", "list", *self.inputs)["total"], 400)

    def test_two_builds_compare(self):
        moved = TABLE.replace("abcd", "1234").replace("m.sml: 1", "src/m.sml: 8")
        self.write("b.out", moved)
        slower = mlmon(magic="0x00001234", totals="380 20").replace("50 50 0", "350 350 0")
        self.write("slower.out", slower)
        gate = ["-base", "a.out", "-base", "mlmon.out", "-fail-if", "(grew 5)"]
        done = self.run_program(*gate, "b.out", "slower.out", status=3)
        self.assertRegex(done.stderr, r"selects 1 function.*\n  Main.step: stack \+300.0%")

    def test_the_gate_sees_the_collector(self):
        self.write("gc.out", mlmon(totals="80 400").replace("20 0 20", "400 0 400"))
        gate = ["-base", "a.out", "-base", "mlmon.out", "-fail-if", "(grew-stack 5)"]
        self.assertIn(
            "<gc>: self +380.0%", self.run_program(*gate, "a.out", "gc.out", status=3).stderr
        )

    def test_dot_gives_the_gc_share_where_there_is_one(self):
        dot = self.output("-T", "dot", *self.inputs)
        self.assertIn(r'"Main.run\n80.0% · self 10.0% · GC 20.0%"', dot)
        self.assertIn(r'"Main.step\n50.0% · self 50.0%"', dot)

    def test_gephi_edges_weigh_what_the_picture_ranks_them_by(self):
        graph = networkx.parse_graphml(self.output("-T", "graphml", *self.inputs))
        self.assertEqual(graph.edges["List.map", "Main.step"]["weight"], 1 + 9 * 0.5)


class Lambdas(Case):
    def dot(self, functions):
        """Each function, in source order, is a name and the names of its callees."""
        index = {name: number for number, (name, _) in enumerate(functions)}
        lines = ["0x1", len(functions)]
        lines += [f"{name.strip('123')}\tm.sml: {index[name] + 1}" for name, _ in functions]
        lines += [len(functions), *(f"{number} {number}" for number in index.values())]
        lines += [len(functions)]
        lines += [" ".join(str(index[name]) for name in callees) for _, callees in functions]
        table = self.write("table", "".join(f"{line}\n" for line in lines))
        return set(self.output("-T", "dot", "-numbers", "false", table).splitlines())

    def test_an_inserted_lambda_adds_its_own_lines_and_changes_none(self):
        rest = [("main.fn2", ["show"]), ("main.fn3", []), ("show", []), ("keep", ["main.fn3"])]
        before = self.dot([("main", ["main.fn2", "keep"]), *rest])
        after = self.dot([("main", ["main.fn1", "main.fn2", "keep"]), ("main.fn1", []), *rest])
        self.assertIn('  "main.fn (m.sml) from main to show" -> "show";', before)
        self.assertEqual((before - after, len(after - before)), (set(), 2))


class BadInput(MltonCase):
    def test_bad_counters_are_named_with_their_line(self):
        for text, message in (
            (mlmon(magic="0x1"), "bad.out:4: written by another program"),
            (mlmon(copies=COPIES[1:]), "bad.out:6: written by another program: expected 7"),
            (mlmon()[:60], "bad.out:9: expected three counters"),
            (mlmon("alloc"), "bad.out:2: expected time, as in the files before it"),
            (mlmon("speed"), "bad.out:2: expected time, alloc or count"),
            (mlmon(style="current"), "bad.out:3: expected stack, as in the files before it"),
            (mlmon(style="deep"), "bad.out:3: expected current or stack"),
            (mlmon(totals=f"{2**64 - 1} 0"), "bad.out: the costs add up to more than"),
            ("main;f 1\n", "bad.out:1: expected 'MLton prof'"),
            ("", "bad.out: expected an mlmon file, found the end"),
        ):
            with self.subTest(message):
                self.write("bad.out", text)
                self.assertIn(message, self.refusal(*self.inputs, "bad.out"))
                self.assertEqual(self.view("-tolerant", *self.inputs, "bad.out")["total"], 100)

    def test_tolerance_needs_one_good_file(self):
        message = self.refusal("-tolerant", "a.out", "absent.out")
        self.assertIn("skipped absent.out: cannot open", message)
        self.assertIn("every input was rejected", message)

    def test_bad_tables_are_named_with_their_line(self):
        for old, new, message in (
            ("5 0\n", "6 0\n", "a.out:16: expected a function index below 6, found 6"),
            ("5 0\n", "5 5\n", "a.out:16: expected a list index below 5, found 5"),
            ("6 \n", "7 \n", "a.out:22: expected a copy index below 7, found '7'"),
            ("6 \n", "", "a.out:21: expected a list of callees, found the end"),
            ("6 \n", "6 \nmore\n", "a.out:23: expected the end of the table"),
            ("m.sml: 1", "m.sml\t1", "a.out:8: expected a name and at most one position"),
            (TABLE, "0x1\n0\n0\n0\n", "not compiled for profiling"),
        ):
            with self.subTest(message):
                self.write("a.out", TABLE.replace(old, new))
                self.assertIn(message, self.refusal(*self.inputs))

    def test_shaping_points_to_keep(self):
        for option in ("-focus", "-ignore", "-fold"):
            self.assertIn("-keep", self.refusal(option, "List", *self.inputs, status=2))
