"""The expression language, splitting, grouping and shaping, as a user meets them."""

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

STACKS = """main;parse;lex;malloc 10
main;parse;parse;lex 20
main;eval;apply;eval;operator() 30
main;eval;malloc 35
gc_thread 5
"""
DOCS = EXAMPLES / "pstats/docs.pstats"


class PredicateCase(Case):
    def setUp(self):
        super().setUp()
        self.write("run", STACKS)

    def kept(self, expression, path="run"):
        return " ".join(node["name"] for node in self.view("-keep", expression, path)["nodes"])

    def remarks(self, *arguments):
        return self.run_program(*arguments).stderr


class Selection(PredicateCase):
    def test_operators(self):
        for expression, names in {
            "ma": "main malloc",
            '".*l.c$"': "malloc",
            r'"\w+_\w+"': "gc_thread",
            '(is "operator()")': "operator()",
            "(from parse)": "lex malloc parse",
            "(from main 1) ; only direct callees": "eval main parse",
            "(to lex)": "lex main parse",
            "(pred malloc)": "eval lex malloc",
            "(succ apply)": "apply eval",
            "(between eval oper)": "apply eval operator()",
            "(and (from eval) (not eval) (thresh 40))": "malloc",
            "(or)": "",
            "(thresh-stack 65)": "eval main",
            "(top 2)": "malloc operator()",
            "(top 100)": "gc_thread lex malloc operator()",
            "(top-stack 4)": "apply eval main malloc",
            "(recursive)": "eval parse",
            "(or (calls 0) (thresh-gc 0))": "",
        }.items():
            with self.subTest(expression):
                self.assertEqual(self.kept(expression), names)

    def test_places_and_calls(self):
        self.assertEqual(
            self.kept(r'(and (file "docs\.py$") (calls 20000))', DOCS), "<dictcomp> to_dict"
        )
        perf = EXAMPLES / "perf/calc-before.perf"
        self.assertEqual(self.kept('(and (module "^calc") (top 2))', perf), "checksum fib")

    def test_keeping_changes_no_figure_and_bridges_the_gaps(self):
        view = self.view("-keep", "(or main malloc eval)", "run")
        self.assertEqual(nodes_by_name(view)["main"]["self"], 0)
        self.assertEqual(
            {
                ends: (e["direct"], e["elided"], e["weight"])
                for ends, e in edges_by_ends(view).items()
            },
            {
                ("main", "malloc"): (False, True, 10),
                ("main", "eval"): (True, False, 65),
                ("eval", "eval"): (False, True, 30),
                ("eval", "malloc"): (True, False, 35),
            },
        )

    def test_main_says_what_it_matched(self):
        self.write("longer", "mainloop;f 1\nother 1\n")
        self.assertIn(
            "only longer names, such as mainloop", self.remarks("-keep", "main", "longer")
        )
        self.write("none", "start;f 1\nidle 0\n")
        self.assertEqual(self.kept("(from main)", "none"), "f start")

    def test_what_matches_nothing_is_explained(self):
        for expression, advice in {
            "thread": 'did you mean ".*thread"',
            "prase": 'did you mean "parse"',
            "LEX": 'did you mean "lex"',
            '"operator()$"': '"operator()$" matches no function',
            "(is evl)": 'did you mean "eval"',
            "(file x)": "-group file lists",
            "(attr jit x)": "unknown attribute 'jit'",
            "(calls 1)": "this profile has none",
            "(thresh 99)": "-keep selects none of the 8 functions",
        }.items():
            with self.subTest(expression):
                self.assertIn(advice, self.remarks("-keep", expression, "run"))

    def test_syntax_errors_have_a_caret(self):
        for expression, column, message in (
            ('(from "main"', 12, "expected a depth or ')', found the end"),
            ("(form main)", 1, "did you mean 'from'?"),
            ("(thresh 101)", 8, "expected a percentage from 0 to 100"),
            ("(top x)", 5, "expected a whole number"),
            ("(not a b)", 7, "expected ')', found 'b'"),
            ("(not)", 4, "expected an expression"),
            ("(is)", 3, "expected a name"),
            ("()", 1, "expected an operator"),
            ("a b", 2, "expected the end of the expression"),
            ('(or "a', 4, "no closing quote"),
            (r'"é\"[b"', 6, "bad pattern: missing terminating ]"),
        ):
            with self.subTest(expression):
                first, shown, caret = self.refusal(
                    "-keep", expression, "run", status=2
                ).splitlines()
                self.assertIn(message, first)
                self.assertEqual((shown, caret), ("  " + expression, " " * (column + 2) + "^"))


class Reshaping(PredicateCase):
    def costs(self, *arguments):
        view = self.view(*arguments)
        return {(n["name"], n["context"]): (n["self"], n["stack"]) for n in view["nodes"]}

    def test_split_gives_one_node_for_each_caller(self):
        self.assertEqual(
            self.costs("-split", "malloc", "-keep", "malloc", "run"),
            {("malloc", "from lex"): (10, 10), ("malloc", "from eval"): (35, 35)},
        )
        self.assertRegex(self.output("-split", "malloc", "run"), r"malloc \[from eval\] +35.0%")

    def test_focus_and_ignore_keep_the_total(self):
        arguments = ("-focus", "malloc", "-ignore", "parse", "run")
        self.assertEqual(
            self.costs(*arguments),
            {("main", None): (0, 35), ("eval", None): (0, 35), ("malloc", None): (35, 35)},
        )
        self.assertIn("100 samples (65.0% filtered out)", self.output(*arguments))

    def test_fold_charges_the_caller_and_spares_the_outermost_frame(self):
        self.assertEqual(
            self.costs("-fold", "(not parse)", "run"),
            {("main", None): (65, 95), ("parse", None): (30, 30), ("gc_thread", None): (5, 5)},
        )

    def test_a_negated_focus_points_to_ignore(self):
        self.assertIn("you may mean -ignore", self.remarks("-focus", "(not lex)", "run"))

    def test_fold_on_arcs_is_an_estimate_that_loses_nothing(self):
        view = self.view("-fold", "(library)", DOCS)
        self.assertAlmostEqual(sum(n["self"] for n in view["nodes"]), view["total"])
        mine = [n for n in view["nodes"] if (n["file"] or "").endswith("docs.py")]
        self.assertGreater(sum(n["self"] for n in mine), 0.99 * view["total"])
        heaviest = nodes_by_name(view)["größe"]
        self.assertAlmostEqual(heaviest["self"], heaviest["stack"], places=3)
        self.assertFalse(heaviest["exact"])

    def test_groups(self):
        self.write("placed", "a (x/p.py:1);b (x/q.py:2);c (x/p.py:3) 4\na (x/p.py:1);d 1\n")
        for key, expected in {
            "file": {"x/p.py": (4, 5), "x/q.py": (0, 4), "(built-in)": (1, 1)},
            "dir": {"x": (4, 5), "(built-in)": (1, 1)},
            "module": {"x.p": (4, 5), "x.q": (0, 4), "(built-in)": (1, 1)},
        }.items():
            costs = self.costs("-group", key, "placed")
            self.assertEqual({name: cost for (name, _), cost in costs.items()}, expected)
        self.assertEqual(
            list(edges_by_ends(self.view("-group", "dir", "placed"))), [("x", "(built-in)")]
        )
        self.assertIn("did you mean 'file'", self.refusal("-group", "fiel", "placed", status=2))
