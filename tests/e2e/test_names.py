"""Which functions a name or pattern selects, and what is said about it."""

import re

from support import EXAMPLES, Case, nodes_by_name

STACKS = """main;load;__GI___libc_malloc 5
main;parse;malloc 2
main;drop;cfree;malloc_consolidate 9
main;score(json const&);std::vector<int>::push_back(int const&) 3
main;score_all() 1
main;net/http.(*conn).serve 4
main;visit (ast.py:3) #1 1
main;visit (ast.py:9) #2 2
main;release (malloc/arena.py:1) 1
"""


class Selecting(Case):
    def setUp(self):
        super().setUp()
        self.write("run", STACKS)

    def kept(self, expression, run="run"):
        return sorted(node["id"] for node in self.view("-keep", expression, run)["nodes"])

    def test_a_word_is_the_function_of_that_name_and_a_string_a_pattern(self):
        self.assertEqual(self.kept("malloc"), ["malloc"])
        self.assertEqual(self.kept('"malloc"'), ["malloc", "malloc_consolidate"])
        self.assertEqual(self.kept("mall"), ["malloc", "malloc_consolidate"])
        self.assertEqual(self.kept("score"), ["score(json const&)"])

    def test_glibc_has_one_name_for_each_function(self):
        nodes = nodes_by_name(self.view("run"))
        self.assertEqual((nodes["malloc"]["self"], nodes["free"]["stack"]), (7, 9))
        self.write("io", "main;__GI___libc_read 1\nmain;__libc_start_main 1\nmain;_IO_fwrite 1\n")
        self.assertEqual(self.kept("(library)", "io"), ["__libc_start_main", "fwrite", "read"])
        self.write("script", "__close (app.py:3) 1\n")
        self.assertEqual(self.kept("(not (library))", "script"), ["__close"])
        self.assertIn("cfree", nodes_by_name(self.view("-names", "raw", "run")))

    def test_a_pattern_sees_the_name_alone(self):
        self.assertEqual(self.kept('".*alloc$"'), ["malloc"])
        self.assertEqual(self.kept('"release$"'), ["release"])

    def test_a_name_as_it_is_shown_selects_its_function(self):
        for shown, function in {
            "std::vector::push_back": "std::vector<int>::push_back(int const&)",
            "…vector::push_back": "std::vector<int>::push_back(int const&)",
            "http.(*conn).serve": "net/http.(*conn).serve",
            "net/http.(*conn).serve": "net/http.(*conn).serve",
            "score(json const&)": "score(json const&)",
        }.items():
            for expression in (f'"{shown}"', f'(is "{shown}")'):
                self.assertEqual(self.kept(expression), [function], expression)
        second = self.kept("visit")[1]
        self.assertEqual(self.kept(f'(is "{second}")'), [second])
        builtin = self.kept("dict.get", EXAMPLES / "pstats/docs.pstats")
        self.assertEqual(builtin, ["<method 'get' of 'dict' objects>"])

    def test_a_bad_pattern_that_names_nothing_is_still_an_error(self):
        self.assertIn("bad pattern", self.refusal("-keep", '"(*x).y"', "run", status=2))

    def test_every_hint_works(self):
        for wrong in ("consolidate", "SCORE_ALL", "prase", r"arena\.py", "Serve", "zz|back"):
            warning = self.run_program("-keep", f'"{wrong}"', "run").stderr.splitlines()[0]
            hint = re.search(r"did you mean (.*?)(, as in .*)?\?$", warning)[1]
            self.assertTrue(self.kept(hint), warning)

    def test_a_hint_allows_for_mltons_position(self):
        run = [EXAMPLES / "mlton" / name for name in ("sources.txt", "mlmon.out")]
        warning = self.run_program("-keep", '"Eval.run$"', *run).stderr
        hint = re.search(r"did you mean (.*?), as in", warning)[1]
        self.assertEqual(list(nodes_by_name(self.view("-keep", hint, *run))), ["Eval.run"])

    def test_shaping_says_what_a_pattern_selected(self):
        said = self.run_program("-focus", "mall", "-fold", "free", "run").stderr
        self.assertIn('-focus: "mall" selects 2 functions: malloc, malloc_consolidate', said)
        self.assertIn('-fold: "free" selects 1 function: free', said)

    def test_an_installed_program_is_pointed_out(self):
        frames = (f"f{i} (/env/site-packages/tool/a.py:1) 10\n" for i in range(40))
        self.write("tool", "".join(frames) + "g (/env/site-packages/dep/b.py:1) 100\n")
        said = self.run_program("-keep", "(not (library))", "tool").stderr
        self.assertIn("nearly everything, 41 of 41 functions: tool (80%), dep (20%)", said)
        own = re.search(r"add -own '(.*)'", said)[1]
        library = self.view("-own", own, "-keep", "(library)", "tool")["nodes"]
        self.assertEqual([node["name"] for node in library], ["g"])
        self.assertNotIn("nearly", self.run_program("-keep", "(library)", "run").stderr)

    def test_a_pattern_that_is_slow_on_many_names_is_refused(self):
        self.write("few", "".join(f"{'a' * 17}!{i} 1\n" for i in range(5)))
        self.write("many", "".join(f"{'a' * 17}!{i} 1\n" for i in range(5000)))
        self.run_program("-keep", '"(a+)+$"', "few")
        self.assertIn("200 million on all", self.refusal("-keep", '"(a+)+$"', "many", status=2))


class Fonts(Case):
    def test_without_a_font_there_is_no_png(self):
        self.write("run", STACKS)
        self.write("fonts.conf", "<fontconfig></fontconfig>")
        bare = {"FONTCONFIG_FILE": str(self.folder / "fonts.conf")}
        self.assertIn("need a font", self.refusal("run", "-o", "g.png", env=bare))
        self.assertFalse((self.folder / "g.png").exists())
