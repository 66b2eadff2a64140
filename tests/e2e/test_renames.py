"""Comparisons across ordinary changes to the code: renames, moves, and helpers that were extracted
or inlined."""

import resource
import xml.etree.ElementTree as ET

from support import Case, nodes_by_name

BASE = """\
main;run;render 501
main;run;render;escape 4001
main;run;parse 3003
main;run;parse;scan 2497
"""
RENAMED = BASE.replace("render", "draw")
NOISE_SETTINGS = (), ("-noise", "none")


class Comparison(Case):
    def sides(self, old, new):
        return "-base", self.write("old", old), self.write("new", new)

    def renames(self, old, new):
        nodes = self.view(*self.sides(old, new), "-keep", "all")["nodes"]
        return {node["renamed_from"]: node["name"] for node in nodes if node["renamed_from"]}

    def assert_no_change(self, old, new):
        gate = "(or (grew-stack 1) (grew 1) (shrank-stack 1) (shrank 1))"
        for noise in NOISE_SETTINGS:
            self.run_program(*self.sides(old, new), *noise, "-fail-if", gate)

    def assert_blames(self, old, new, culprit):
        for noise in NOISE_SETTINGS:
            gate = "-fail-if", "(grew-stack 5)"
            report = self.run_program(*self.sides(old, new), *noise, *gate, status=3).stderr
            self.assertRegex(report.splitlines()[1], f"^  {culprit}: ")
        return report


def callgrind(*functions):
    """Each function is (module, file, name, line, cost, callees), and a callee is an index."""
    text = "events: Ir\n"
    for module, file, name, line, cost, callees in functions:
        text += f"ob={module}\nfl={file}\nfn={name}\n{line} {cost}\n"
        for callee in (functions[index] for index in callees):
            text += f"cob={callee[0]}\ncfi={callee[1]}\ncfn={callee[2]}\n"
            text += f"calls=1 {callee[3]}\n{line} {callee[4]}\n"
    return text


class Renames(Comparison):
    def test_callers_and_callees_show_a_rename(self):
        self.assertEqual(self.renames(BASE, RENAMED), {"render": "draw"})
        self.assert_no_change(BASE, RENAMED)
        self.assertEqual(self.view(*self.sides(BASE, RENAMED), "-keep", "(added)")["nodes"], [])

    def test_a_regression_below_a_renamed_function_is_blamed_on_its_cause(self):
        report = self.assert_blames(BASE, RENAMED.replace("4001", "12001"), "escape")
        self.assertIn("via main > run > draw\n", report)
        self.assertIn("draw was renamed from render.", report)

    def test_cost_plays_no_part(self):
        old = "main;render 3001\nmain;load 1000\nmain;parse 7000\n"
        new = "main;renderPage 9002\nmain;loadFile 3001\nmain;parse 7000\n"
        self.assertEqual(self.renames(old, new), {"render": "renderPage", "load": "loadFile"})
        self.assertIn("renamed from render, stack +", self.assert_blames(old, new, "renderPage"))

    def test_too_little_evidence_pairs_nothing(self):
        shared = "".join(f"main;{name};grow 50\n" for name in "abcd")
        for about, (old, new) in {
            "only the caller": ("main;load 500\n", "main;save 500\n"),
            "a common helper": ("main;load;grow 500\n", "main;save;grow 500\n"),
            "other callers": ("main;a;load;x 500\n", "main;b;save;x 500\n"),
            "two as good": ("main;load;x 500\n", "main;one;x 250\nmain;two;x 250\n"),
            "few samples": ("main;load;x 3\n", "main;save;x 3\n"),
            "no symbol": ("main;[a.so];x 500\n", "main;[b.so];x 500\n"),
        }.items():
            with self.subTest(about):
                self.assertEqual(self.renames(shared + old, shared + new), {})

    def test_nested_functions_and_members_follow_their_scope(self):
        old = (
            "main;Lex.run;Lex.run.loop;Lex.run.loop.step;hash 900\nmain;Lex.run;Lex.run.rare 1\n"
            "main;Dict::get;Dict::probe 700\nmain;Dict::put;Dict::grow 2\n"
        )
        new = old.replace("Lex.run", "Lex.scan").replace("Dict", "Table")
        names = {name for line in old.splitlines() for name in line.split()[0].split(";")}
        expected = {
            name: name.replace("Lex.run", "Lex.scan").replace("Dict", "Table")
            for name in names - {"main", "hash"}
        }
        self.assertEqual(self.renames(old, new), expected)
        report = self.output(*self.sides(old, new), "-T", "markdown")
        self.assertIn("`Lex.scan` was renamed from `Lex.run`; `Table::get` was", report)
        self.assertIn(", and 5 more were renamed.", report)

    def test_one_moved_method_does_not_rename_its_class(self):
        old = "main;A.keep 500\nmain;A.move 500\nmain;A.init 1\n"
        new = "main;A.keep 500\nmain;B.move 500\nmain;B.init 1\n"
        self.assertEqual(self.renames(old, new), {"A.move": "B.move"})

    def test_places_tell_leaves_apart_although_the_lines_moved(self):
        def program(first, second, top):
            return callgrind(
                ("app", "a.c", "main", top, 5, [1, 2]),
                ("app", "a.c", first, top + 10, 100, []),
                ("app", "a.c", second, top + 20, 900, []),
            )

        renames = self.renames(program("f", "g", 1), program("y", "x", 11))
        self.assertEqual(renames, {"f": "y", "g": "x"})

    def test_a_moved_function_is_not_confused_with_its_namesake(self):
        def program(file):
            return callgrind(
                ("app", "a.c", "main", 1, 5, [1, 2]),
                ("app", file, "init", 30, 900, []),
                ("app", "c.c", "other", 1, 5, [3]),
                ("app", "b.c", "init", 1, 100, []),
            )

        nodes = self.view(*self.sides(program("a.c"), program("c.c")))["nodes"]
        self.assertEqual([node["base_self"] for node in nodes], [node["self"] for node in nodes])
        self.assertEqual(self.renames(program("a.c"), program("c.c")), {})

    def test_a_renamed_program_keeps_its_start_although_one_side_has_the_loaders_too(self):
        def program(name, *more):
            return callgrind(
                (name, "???", "_start", 0, 5, []), (name, "???", "main", 0, 900, []), *more
            )

        old, new = program("app-1"), program("app-2", ("ld.so", "???", "_start", 0, 7, []))
        nodes = self.view(*self.sides(old, new), "-keep", "(or (added) (removed))")["nodes"]
        self.assertEqual([(node["name"], node["module"]) for node in nodes], [("_start", "ld.so")])

    def test_renames_survive_shaping_and_several_runs(self):
        sides = self.sides(BASE, RENAMED)
        view = self.view(*sides, *sides, "-fold", "escape", "-focus", "draw")
        draw = nodes_by_name(view)["draw"]
        self.assertEqual((draw["renamed_from"], draw["base_self"]), ("render", 4502))

    def test_every_output_says_renamed_from(self):
        sides = self.sides(BASE, RENAMED.replace("501", "5001"))
        for kind, words in {
            "table": "draw (renamed from render)",
            "markdown": "`draw` (renamed from `render`)",
            "dot": r"draw\nrenamed from render\n",
            "json": '"renamed_from": "render"',
            "graphml": '"renamed_from">render<',
            "svg": ">renamed from render<",
            "html": "renamed from render",
        }.items():
            with self.subTest(kind):
                self.assertIn(words, self.output(*sides, "-T", kind))

    def test_a_gate_that_passes_says_what_was_renamed(self):
        gate = *self.sides(BASE, RENAMED), "-fail-if", "(grew-stack 5)"
        self.assertIn("draw was renamed from render.", self.run_program(*gate).stderr)
        self.assertIn("`draw` was renamed from `render`.", self.output(*gate, "-T", "markdown"))

    def test_the_former_name_stays_text(self):
        sides = self.sides(BASE.replace("render", 'a<b>|"c'), RENAMED.replace("501", "5001"))
        self.assertIn(r'`a<b>\|"c`)', self.output(*sides, "-T", "markdown"))
        for kind in ("svg", "graphml"):
            text = "".join(ET.fromstring(self.output(*sides, "-T", kind)).itertext())
            self.assertIn('a<b>|"c', text)

    def test_a_compared_dot_file_reads_back(self):
        self.run_program(*self.sides(BASE, RENAMED), "-split", "draw", "-o", "change.dot")
        self.assertNotIn("renamed", self.output("change.dot"))

    def test_time_is_near_linear_when_everything_is_renamed(self):
        def seconds(count):
            stacks = "".join(f"main;OLD;OLD_{i};leaf{i} 2{i % 7}\n" for i in range(count))
            stacks += "main;" + ";".join(f"OLD_chain{i}" for i in range(count)) + " 5000\n"
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            renames = self.renames(stacks.replace("OLD", "f"), stacks.replace("OLD", "g"))
            self.assertEqual(renames["f_7"], "g_7")
            return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

        self.assertLess(seconds(16000), 24 * max(seconds(2000), 0.05))


class MovedCost(Comparison):
    def test_extracting_or_inlining_a_helper_is_no_change(self):
        for about, extracted in {
            "own work": BASE.replace("parse 3003", "parse 1003\nmain;run;parse;split 2000"),
            "a wrapper": BASE.replace("render;escape", "render;body;escape"),
            "two levels": BASE.replace("parse 3003", "parse;split;words 3003"),
            "a new root": BASE.replace("main;", "start;main;"),
            "from two callers": BASE.replace("parse 3", "parse;log 3").replace("er 5", "er;log 5"),
            "a renamed leaf": BASE.replace("scan", "tokenize"),
        }.items():
            with self.subTest(about):
                self.assert_no_change(BASE, extracted)
                self.assert_no_change(extracted, BASE)

    def test_the_helper_is_still_shown_as_added_but_is_no_cause(self):
        sides = self.sides(BASE, BASE.replace("parse 3003", "parse;split 3003"))
        report = self.output(*sides, "-T", "markdown")
        self.assertIn("| `split` (added) |", report)
        self.assertNotIn("- `split`", report)
        picture = self.output(*sides, "-T", "svg")
        self.assertIn("Cost only moved between functions", picture)

    def test_new_work_fails(self):
        self.assert_blames(BASE, BASE + "main;run;parse;validate 800\n", "validate")
        self.assert_blames(BASE, BASE + "worker;poll 2000\n", "poll")
        self.assert_blames(BASE, BASE + "ping;pong;ping 2000\n", "p[io]ng")
        self.assert_blames(BASE, BASE + "poll 2000\nmain;run;parse;poll 5\n", "poll")
        self.assert_blames(BASE, BASE.replace("scan 2497", "tokenize 7497"), "tokenize")

    def test_a_regression_is_not_hidden_by_an_extraction(self):
        wrapped = BASE.replace("render;escape 4001", "render;body;escape 6001")
        self.assert_blames(BASE, wrapped, "escape")
        self.assert_blames(BASE, BASE.replace("parse 3003", "parse;split 5003"), "parse")
        inlined = BASE.replace("parse;scan 2497", "parse 4497")
        self.assert_blames(BASE, inlined, "parse")

    def test_without_whole_stacks_the_same_holds(self):
        main, load = ("app", "a.c", "main", 1), ("app", "a.c", "load", 5, 800, [])
        old = callgrind((*main, 1000, [1]), load)
        helper = "app", "a.c", "helper", 9, 600, []
        self.assert_no_change(old, callgrind((*main, 400, [1, 2]), load, helper))
        cycle = ("app", "a.c", "a", 9, 300, [3]), ("app", "a.c", "b", 19, 300, [2])
        self.assert_blames(old, callgrind((*main, 1000, [1]), load, *cycle), "[ab]")

    def test_the_threshold_applies_to_what_did_not_move(self):
        sides = *self.sides(BASE, BASE.replace("parse 3003", "parse;split 3403")), "-noise", "none"
        self.run_program(*sides, "-fail-if", "(or (grew 5) (grew-stack 5))")
        self.run_program(*sides, "-fail-if", "(and split (grew 3) (grew-stack 3))", status=3)

    def test_a_new_function_that_saves_its_caller_more_than_it_costs_passes(self):
        cached = BASE.replace("escape 4001", "escape 1001") + "main;run;render;cache 1000\n"
        self.run_program(*self.sides(BASE, cached), "-fail-if", "(or (grew 1) (grew-stack 1))")

    def test_an_extraction_passes_on_a_slower_machine(self):
        def program(factor, wrapper):
            return "".join(
                f"main;{wrapper}step{i} {round(factor * (501 + 37 * i))}\n" for i in range(12)
            )

        sides = self.sides(program(1, ""), program(1.2, "steps;"))
        self.run_program(*sides, "-fail-if", "(grew-stack 5)")

    def test_moving_half_of_the_calls_into_a_helper_is_no_change_of_speed(self):
        old = "".join(f"main;step{i} {1002 + 74 * i}\n" for i in range(12)) + "main;last 3\n"
        half = "".join(f"main;step{i} {501 + 37 * i}\n" for i in range(12))
        self.assert_no_change(old, half + half.replace(";", ";again;") + "main;last 3\n")
