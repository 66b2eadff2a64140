"""-margin: a DOT baseline that changes only when the run does."""

import shutil

from support import EXAMPLES, FIXTURES, Case

RUN = {"main;parse": 300, "main;eval": 600, "main;log": 80, "main;rare": 20}


class Margin(Case):
    def update(self, costs, *options, margin="4"):
        """The lines of calls.dot that this run removed and added, cut short before their label."""
        path = self.folder / "calls.dot"
        before = path.read_text().splitlines() if path.exists() else []
        self.write("run", "".join(f"{stack} {cost}\n" for stack, cost in costs.items() if cost))
        self.run_program("-margin", margin, *options, "run", "-o", "calls.dot")
        after = self.read("calls.dot").splitlines()
        changed = [("-", line) for line in before if line not in after]
        changed += [("+", line) for line in after if line not in before]
        return [sign + line.split(" [")[0].strip(" ;").replace('"', "") for sign, line in changed]

    def test_the_first_run_is_written_as_ever(self):
        self.update(RUN)
        self.assertEqual(self.read("calls.dot"), self.output("-T", "dot", "run"))

    def test_a_line_changes_only_past_the_margin(self):
        self.update(RUN)
        self.assertEqual(self.update(RUN | {"main;parse": 340, "main;eval": 560}), [])
        self.assertEqual(
            self.update(RUN | {"main;parse": 341, "main;eval": 570, "main;log": 69}),
            ["-parse", "-main -> parse", "+parse", "+main -> parse"],
        )
        self.assertIn(r"parse\n34.1%", self.read("calls.dot"))

    def test_small_steps_add_up(self):
        self.update(RUN)
        self.assertEqual(self.update(RUN | {"main;log": 110, "main;eval": 570}), [])
        self.assertIn("+log", self.update(RUN | {"main;log": 140, "main;eval": 540}))

    def test_what_is_rare_neither_comes_nor_goes(self):
        self.update(RUN)
        self.assertEqual(self.update(RUN | {"main;rare": 0, "main;x": 10, "main;log;eval": 10}), [])

    def test_what_matters_comes_with_its_edges_and_goes_with_them(self):
        self.update(RUN)
        self.assertEqual(
            self.update(RUN | {"main;log": 0, "main;new": 70, "main;eval;new": 10}),
            ["-log", "-main -> log", "+new", "+eval -> new", "+main -> new"],
        )

    def test_a_threshold_must_be_passed_by_the_margin(self):
        def update(log):
            run = RUN | {"main;log": log, "main;eval": 680 - log}
            changes = self.update(run, "-numbers=false", "-keep", "(thresh-stack 10)")
            return [change for change in changes if "log" in change]

        self.assertEqual(update(80), [])
        self.assertEqual(update(139), [])
        self.assertEqual(update(140), ["+log", "+main -> log"])
        self.assertEqual(update(60), [])
        self.assertEqual(update(59), ["-log", "-main -> log"])

    def test_another_selection_takes_effect(self):
        self.update(RUN)
        self.assertEqual(self.update(RUN, "-keep", "(not rare)"), ["-rare", "-main -> rare"])

    def test_another_theme_is_written_afresh(self):
        self.update(RUN)
        self.update(RUN, "-gray")
        self.assertEqual(self.read("calls.dot"), self.output("-T", "dot", "-gray", "run"))

    def test_awkward_names_keep_their_lines_and_their_order(self):
        names = ['a"b', "a -> b", "a\\", 'a\\"', "50% self 9%", "a [label=x]", "a\\nself 1%", "é"]
        run = {f"main;{name}": 100 for name in names}
        self.update(run, "-names", "raw")
        first = self.read("calls.dot")
        self.update(run | {"main;é": 110}, "-names", "raw")
        self.assertEqual(self.read("calls.dot"), first)

    def test_a_checkout_with_crlf(self):
        self.update(RUN)
        first = self.read("calls.dot")
        self.write("calls.dot", "\ufeff" + first.replace("\n", "\r\n"))
        self.update(RUN | {"main;log": 90})
        self.assertEqual(self.read("calls.dot"), first)

    def test_a_released_baseline_holds(self):
        stored = FIXTURES / "released/0.1.0/calc.dot"
        shutil.copy(stored, self.folder / "calls.dot")
        self.run_program("-margin", 100, EXAMPLES / "perf/calc-after.perf", "-o", "calls.dot")
        self.assertEqual(self.read("calls.dot"), stored.read_text())

    def test_a_file_that_is_not_ours_is_left_alone(self):
        self.update(RUN)
        ours = self.read("calls.dot")
        for text, message in (
            ("digraph { a -> b }\n", "calls.dot:1: -margin: expected DOT as cgraph-prof writes it"),
            (ours.replace('  "log"', '<<<<<<< HEAD\n  "log"'), "calls.dot:6: .*'<<<<<<< HEAD'"),
            (ours[:-2], "the file is cut off"),
        ):
            self.write("calls.dot", text)
            self.assertRegex(self.refusal("-margin", 4, "run", "-o", "calls.dot"), message)
            self.assertEqual(self.read("calls.dot"), text)

    def test_where_it_cannot_work(self):
        for options, message in (
            (["-margin", "4", "-T", "dot"], "-o FILE.dot"),
            (["-margin", "4%", "-o", "g.dot"], "expected points"),
            (["-margin", "4", "-o", "g.dot", "-base", "run"], "no -base"),
            (["-margin", "4", "-o", "g.dot", "-max-nodes", "3"], "select with -keep"),
        ):
            self.assertIn(message, self.refusal(*options, "run", status=2))
