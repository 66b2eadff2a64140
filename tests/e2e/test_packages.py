"""The parts of a program: packages, depths, the stack costs of groups, and -own."""

from support import EXAMPLES, Case, edges_by_ends

JAVA = """app.Main.main;app.db.Store.load;org.h2.sql.Parser.parse;java.util.HashMap.get 600
app.Main.main;app.db.Store.load;org.h2.page.Page.read 300
app.Main.main;app.web.View.render 100
"""

# main calls parse and emit, parse calls lex, and lex and emit share copy.
CALLGRIND = """events: Ir
fl=app/main.c
fn=main
1 10
cfl=app/front/parse.c
cfn=parse
calls=1 1
1 50
cfl=app/back/emit.c
cfn=emit
calls=1 1
1 40
fl=app/front/parse.c
fn=parse
1 20
cfn=lex
calls=1 1
1 30
fn=lex
1 20
cfl=util/copy.c
cfn=copy
calls=1 1
1 10
fl=app/back/emit.c
fn=emit
1 10
cfl=util/copy.c
cfn=copy
calls=1 1
1 30
fl=util/copy.c
fn=copy
1 40
"""
DOCS = EXAMPLES / "pstats/docs.pstats"
MLTON = EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out"


class PackageCase(Case):
    def setUp(self):
        super().setUp()
        self.write("java", JAVA)
        self.write("c", CALLGRIND)

    def costs(self, *arguments):
        return {n["name"]: (n["self"], n["stack"]) for n in self.view(*arguments)["nodes"]}

    def kept(self, expression, *arguments):
        return " ".join(self.costs("-keep", expression, *arguments))


class Packages(PackageCase):
    def test_a_depth_joins_packages(self):
        self.assertEqual(len(self.costs("-group", "package", "java")), 6)
        view = self.view("-group", "package:1", "java")
        self.assertEqual(list(edges_by_ends(view)), [("app", "org"), ("org", "java")])
        self.assertEqual(
            self.costs("-group", "package:1", "java"),
            {"app": (100, 1000), "org": (300, 900), "java": (600, 600)},
        )

    def test_folders_and_namespaces_take_a_depth(self):
        self.assertEqual(list(self.costs("-group", "dir:1", "c")), ["app", "util"])

    def test_a_folder_is_one_group_however_it_is_spelled(self):
        folders = {
            "lib": ["lib/", "./lib/", "././lib/./", "src/../lib/", "a/b/../../lib/"],
            "../lib": ["../lib/", "src/../../lib/"],
            "/usr/lib": ["/usr/lib/", "/usr/bin/../lib/"],
            ".": ["", "./", "src/../"],
            "/": ["/", "/usr/../"],
        }
        for folder, spellings in folders.items():
            self.write("run", "".join(f"f ({start}a.py:1) 1\n" for start in spellings))
            self.assertEqual(list(self.costs("-group", "dir", "run")), [folder])
        self.assertEqual(
            list(self.costs("-group", "namespace:2", "java")),
            ["app.Main", "app.db", "app.web", "java.util", "org.h2"],
        )

    def test_a_bad_depth_is_refused(self):
        for key, message in {
            "package:0": "expected a depth of 1 or more, as in package:2, found '0'",
            "dir:x": "found 'x'",
            "file:2": "only dir, namespace and package take a depth",
        }.items():
            self.assertIn(message, self.refusal("-group", key, "java", status=2))

    def test_the_predicate_selects_functions(self):
        self.assertEqual(
            self.kept('(package "h2")', "java"), "org.h2.page.Page.read org.h2.sql.Parser.parse"
        )
        warning = self.run_program("-keep", '(package "Store")', "java").stderr
        self.assertIn('"Store" matches no package', warning)

    def test_the_predicate_finds_a_part_of_a_top_level_package(self):
        self.write("python", "a (shop/cart.py:1);b (shop/tax/rates.py:1) 1\n")
        self.assertEqual(self.kept('(package "^shop$")', "python"), "a b")
        self.assertEqual(self.kept('(package "shop.tax")', "python"), "b")

    def test_short_names_keep_their_package(self):
        arguments = "-long-name", "false", "-fold", '(package "^java")', "java"
        self.assertEqual(self.kept('(package "h2")', *arguments), "parse read")

    def test_built_ins_are_not_unknown(self):
        for key in ("package", "file", "dir", "module"):
            groups = self.costs("-group", key, DOCS)
            self.assertNotIn("(unknown)", groups)
            self.assertLessEqual({"(built-in)", "(exec)"}, set(groups))

    def test_a_picture_draws_each_large_part_once(self):
        stacks = [
            f"app.Main.run;app.loop.L.turn;app.p{n}.A.f;app.loop.L.back;app.q{n}.B.g 100\n"
            for n in range(4)
        ]
        small = [f"app.Main.run;lib{n}.C.h 1\n" for n in range(20)]
        picture = self.output(
            "-T", "svg", "-group", "package", self.write("p", "".join(stacks + small))
        )
        for package in ("app", "app.loop", "app.p0", "app.q3"):
            self.assertEqual(picture.count(f">{package}</text>"), 1, package)


class StackCostsOfGroups(PackageCase):
    def test_cost_inside_a_group_counts_once(self):
        self.assertEqual(
            self.costs("-group", "dir", "c"),
            {"app": (10, 100), "app/front": (40, 50), "app/back": (10, 40), "util": (40, 40)},
        )

    def test_functions_that_do_not_call_each_other_add_up(self):
        self.write("siblings", CALLGRIND.replace("app/back", "app/front"))
        self.assertEqual(self.costs("-group", "dir", "siblings")["app/front"], (50, 90))

    def test_it_is_marked_as_an_estimate(self):
        self.assertRegex(self.output("-group", "dir", "c"), r"app/front +40.0% +~50.0%")

    def test_it_lies_between_the_costliest_function_and_their_sum(self):
        for inputs in ([DOCS], MLTON, [EXAMPLES / "gprof/calc.gprof"]):
            functions = self.view(*inputs)["nodes"]
            for group in self.view("-group", "file", *inputs)["nodes"]:
                stacks = [n["stack"] for n in functions if n["file"] == group["name"]]
                if stacks:
                    self.assertGreaterEqual(group["stack"], max(stacks))
                    self.assertLessEqual(group["stack"], sum(stacks) + 1e-9)

    def test_both_sides_of_a_comparison_have_one(self):
        self.write("base", CALLGRIND.replace("app/back", "app/front"))
        view = self.view("-group", "dir:1", "-base", "base", "-base", "base", "c")
        self.assertEqual(
            [(n["base_stack"], n["stack"]) for n in view["nodes"]], [(100, 100), (40, 40)]
        )


class OwnCode(PackageCase):
    def test_all_else_is_library(self):
        self.assertEqual(self.kept("(library)", "java"), "java.util.HashMap.get")
        self.assertEqual(
            self.folded("-own", '(package "^app")', "-fold", "(library)", "java"),
            "app.Main.main;app.db.Store.load 900\napp.Main.main;app.web.View.render 100\n",
        )

    def test_it_can_amend_the_usual_rules(self):
        own = '(or (not (library)) (package "java"))'
        self.assertEqual(self.kept("(library)", "-own", own, "java"), "")

    def test_it_outlasts_shaping(self):
        arguments = "-own", '(package "h2")', "-focus", ".*parse", "java"
        self.assertEqual(self.kept("(not (library))", *arguments), "org.h2.sql.Parser.parse")

    def test_the_cause_of_a_regression_is_in_it(self):
        calls = "app.Main.main;app.Store.load;org.h2.Parser.parse {}\napp.Main.main 50000\n"
        self.write("before", calls.format(10000))
        self.write("after", calls.format(30000))
        for own, cause in ("all", "org.h2.Parser.parse"), ('(package "app")', "app.Store.load"):
            view = self.view("-own", own, "-base", "before", "after")
            self.assertEqual([found["id"] for found in view["comparison"]["causes"]], [cause])

    def test_a_bad_expression_names_the_option(self):
        self.assertIn("-own: ", self.refusal("-own", "(pakage x)", "java", status=2))
