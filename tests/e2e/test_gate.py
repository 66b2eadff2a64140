"""-fail-if on repeated runs: noise, causes, gates that cannot work, and the summary."""

import html
import marshal
import random
import re
import subprocess
import textwrap

from manual import run_in
from support import EXAMPLES, ROOT, Case, nodes_by_name

GATE = "-fail-if", "(grew-stack 3)"
PHASES = {f"main;phase{i % 3};step{i}": 300 + 37 * i for i in range(12)}
CALC = [EXAMPLES / f"perf/calc-{side}.perf" for side in ("before", "after")]


def folded(costs):
    return "".join(f"{stack} {round(cost)}\n" for stack, cost in costs.items())


def pstats(costs):
    """Each stack's last frame, called by main."""
    main = ("a.py", 1, "main")
    seconds = {stack.split(";")[-1]: cost / 1000 for stack, cost in costs.items()}
    table = {("a.py", 2, f): (1, 1, s, s, {main: (1, 1, s, s)}) for f, s in seconds.items()}
    return marshal.dumps({main: (1, 1, 0.0, sum(seconds.values()), {}), **table})


class Gate(Case):
    def runs(self, folder, speeds, costs=PHASES, spread=0.04, write=folded, **factors):
        """A folder of runs, one for each speed of the machine. Factors multiply named frames."""
        jitter = random.Random(folder)
        for index, speed in enumerate(speeds):
            run = {}
            for stack, cost in costs.items():
                run[stack] = cost * speed * jitter.gauss(1, spread)
                for frame in stack.split(";"):
                    run[stack] *= factors.get(frame, 1)
            self.write(f"{folder}/{index}", write(run))
        return folder

    def report(self, base, new, *options, status=3):
        return self.run_program("-base", base, new, *(options or GATE), status=status).stderr

    def causes(self, base, new, *options):
        found = self.view("-base", base, new, *options)["comparison"]["causes"]
        return [" ".join([*cause["path"], cause["id"]]) for cause in found]


class Noise(Gate):
    def test_a_slower_machine_passes_and_hides_nothing(self):
        for write in folded, pstats:
            with self.subTest(write.__name__):
                base = self.runs("base", [1], write=write)
                note = self.report(base, self.runs("slow", [1.35], write=write), status=0)
                self.assertRegex(note, r"within noise .*most costs moved by \+3\d%")
                report = self.report(base, self.runs("new", [1.35], write=write, step7=2))
                self.assertRegex(report.splitlines()[1], "^  step7: ")

    def test_a_function_that_varies_between_runs_needs_a_larger_change(self):
        for side, factors in {"steady": [1] * 5, "erratic": [0.4, 1.6, 1, 0.5, 1.5]}.items():
            for index, factor in enumerate(factors):
                for folder, growth in (side, 1), (f"{side}-new", 1.4):
                    costs = {**PHASES, "main;wait": 1000 * factor * growth}
                    self.write(f"{folder}/{index}", folded(costs))
        self.assertIn("  wait: ", self.report("steady", "steady-new"))
        self.report("erratic", "erratic-new", status=0)

    def test_a_program_that_is_slower_everywhere_fails_as_that(self):
        base = self.runs("base", [1, 1.03, 0.98, 1.01, 0.97])
        speeds = [1.4, 1.44, 1.37, 1.41, 1.38]
        report = self.report(base, self.runs("all", speeds))
        self.assertRegex(
            report, r"Nearly every function costs about [34]\d% more .* no change stands"
        )
        report = self.report(base, self.runs("more", speeds, step7=2))
        self.assertIn("Apart from that, these changed:\n  step7: ", report)
        self.report(base, "all", *GATE, "-normalize", status=0)

    def test_one_pair_of_runs_shows_a_program_that_takes_twice_as_long(self):
        for write in folded, pstats:
            base, new = self.runs("base", [1], write=write), self.runs("new", [2], write=write)
            self.assertIn("Nearly every function", self.report(base, new))

    def test_the_same_growth_passes_on_a_machine_that_varies_as_much(self):
        base = self.runs("base", [1, 1.6, 0.7, 1.1, 0.6])
        self.report(base, self.runs("new", [1.4, 2, 0.9, 1.7, 1]), status=0)

    def test_growth_spread_over_many_roots_fails_unless_the_gate_names_one(self):
        flat = {f"f{i}": 1000 + i for i in range(50)}
        base, new = self.runs("base", [1], flat), self.runs("new", [2], flat)
        report = self.report(base, new, "-fail-if", "(and (not (library)) (grew-stack 5))")
        self.assertIn("selects the program as a whole", report)
        for expression in "(and f1 (grew-stack 5))", "(grew-stack 150)", "(not all)":
            warning = self.report(base, new, "-quiet", "-fail-if", expression, status=0)
            self.assertIn("although the total changed by +", warning)

    def test_exact_counts_stay_exact(self):
        for name, count in ("a", 1000000), ("b", 1000001):
            self.write(name, f"# callgrind format\nevents: Ir\nfn=f\n1 {count}\nfn=g\n1 5\n")
        self.assertIn("Exact counts", self.report("a", "b", "-fail-if", "(grew 0)"))

    def test_weights_that_are_periods_count_as_their_samples(self):
        jitter = random.Random(1)
        counts = {f"main;f{i}": max(1, 40 // (i + 1)) for i in range(60)}
        for name, weigh in {
            "counts": lambda n: n,
            "fixed": lambda n: n * 1001001,
            "cycles": lambda n: n * jitter.randrange(950000, 1050000),
            "microseconds": lambda n: n * jitter.randrange(100, 120),
        }.items():
            with self.subTest(name):
                self.write("a", folded({stack: weigh(n) for stack, n in counts.items()}))
                samples = self.view("-base", "a", "a")["comparison"]["samples"]
                self.assertAlmostEqual(samples, sum(counts.values()), delta=15)

    def test_an_interval_leaves_out_zero_exactly_when_the_change_is_significant(self):
        base = self.runs("base", [1, 1.2, 0.9], spread=0.1)
        verdicts = set()
        for speed in 0.4, 0.8, 1, 1.3, 3:
            view = self.view("-base", base, self.runs("new", [speed] * 2, step7=2, step2=0.3))
            for node in view["nodes"]:
                low, high = node["stack_interval"]
                change = 100 * (node["stack"] - node["base_stack"]) / view["base_total"]
                self.assertTrue(low - 0.001 <= change <= high + 0.001, node)
                self.assertEqual(node["significant_stack"], not low <= 0 <= high, node)
                verdicts.add(node["significant_stack"])
            root = nodes_by_name(view)["main"]
            self.assertEqual(root["stack_interval"], view["comparison"]["total_interval"])
        self.assertEqual(verdicts, {False, True})

    def test_the_advised_number_of_runs_detects_the_threshold(self):
        costs = {f"main;f{i}": 100 for i in range(10)}
        self.runs("one", [1], costs, spread=0)
        advice = self.report("one", "one", "-fail-if", "(grew-stack 2)", status=0)
        needed = int(re.search(r"takes about (\d+) runs on each side", advice)[1])
        self.assertTrue(2 <= needed <= 20, advice)
        base = self.runs("base", [1] * needed, costs, spread=0)
        new = self.runs("new", [1] * needed, costs, spread=0, f3=1.22)
        self.assertIn("  f3: ", self.report(base, new, "-fail-if", "(grew-stack 2)"))


class Causes(Gate):
    def test_independent_causes_come_largest_first_with_their_paths(self):
        base, new = self.runs("base", [1] * 3), self.runs("new", [1] * 3, step0=3, step11=3)
        self.assertEqual(self.causes(base, new), ["main phase2 step11", "main phase0 step0"])
        lines = self.report(base, new).splitlines()
        self.assertEqual(lines[2], "    via main > phase2")
        self.assertEqual(lines[5], "  also selected: main, phase2, phase0")

    def test_growth_spread_over_callees_is_their_callers(self):
        base, new = self.runs("base", [1] * 3), self.runs("new", [1] * 3, phase1=2)
        self.assertEqual(self.causes(base, new), ["main phase1"])

    def test_growth_spread_over_callers_is_their_callees(self):
        costs = {**PHASES, **{f"{stack};hash": 60 for stack in PHASES}}
        base, new = self.runs("base", [1] * 3, costs), self.runs("new", [1] * 3, costs, hash=3)
        self.assertEqual([c.split()[-1] for c in self.causes(base, new)], ["hash"])

    def test_library_code_gives_way_to_its_caller(self):
        costs = {**PHASES, "main;order;std::sort": 500}
        base, new = self.runs("base", [1] * 3, costs), self.runs("new", [1] * 3, costs, order=3)
        self.assertEqual(self.causes(base, new), ["main order"])

    def test_a_saving_is_a_cause_too_but_not_of_a_failed_gate(self):
        base, new = self.runs("base", [1] * 3), self.runs("new", [1] * 3, step11=0.1, step0=2)
        self.assertEqual(self.causes(base, new), ["main phase2 step11", "main phase0 step0"])
        self.assertNotIn("step11", self.report(base, new))


class GatesThatCannotWork(Gate):
    def test_a_figure_that_the_profile_lacks(self):
        for expression, figure in ("(calls 1)", "call counts"), ("(thresh-gc 1)", "GC costs"):
            for options in [], ["-tolerant"]:
                message = self.refusal("-fail-if", expression, *options, CALC[0], status=2)
                self.assertIn(figure, message)

    def test_no_sample_left(self):
        for sides in CALC[1:], ["-base", *CALC]:
            message = self.refusal("-focus", "mian", "-fail-if", "(thresh 90)", *sides)
            self.assertIn("no sample is left", message)
        self.write("old", "main;parse 500\nmain;draw 500\n")
        self.write("new", "main;parse_all 900\nmain;draw 500\n")
        self.refusal("-focus", '(is "parse")', *GATE, "-base", "old", "new")

    def test_a_side_left_empty_gives_no_figure_that_is_not_a_number(self):
        self.write("old", "main;parse 500\nmain;draw 500\n")
        self.write("new", "main;draw 500\n")
        for sides in ("old", "new"), ("new", "old"):
            for options in [], ["-normalize"]:
                done = self.run_program("-focus", "parse", *options, "-T", "json", "-base", *sides)
                self.assertNotRegex(done.stdout, "nan|inf")

    def test_a_cut_input_on_either_side(self):
        self.write("cut", CALC[0].read_bytes()[:-40])
        for sides, which in (("cut", CALC[0]), "of the base"), ((CALC[0], "cut"), "new run"):
            self.assertIn(f"{which} is cut short", self.refusal(*GATE, "-base", *sides))
            self.assertIn("cannot be trusted", self.report(*sides, *GATE, "-tolerant", status=0))
        self.assertIn("cut short", self.refusal("-fail-if", "(thresh 99)", "cut"))

    def test_lost_samples(self):
        self.write("lossy", CALC[0].read_text() + "calc 1 9999.0: PERF_RECORD_LOST lost 50\n")
        self.assertRegex(self.refusal(*GATE, "-base", CALC[0], "lossy"), r"new run lost \d+%")

    def test_a_function_that_neither_side_has(self):
        misspelt = "-fail-if", "(and chcksum (grew-stack 5))"
        self.assertIn("checksum", self.refusal(*misspelt, "-base", *CALC, status=2))
        self.assertIn("cannot be trusted", self.report(*CALC, *misspelt, "-tolerant", status=0))
        self.report(*CALC, "-fail-if", "(and (not logging) (grew-stack 5))")
        for forbidding in '(is "dump")', "(and dump (added))":
            self.report(*CALC, "-fail-if", forbidding, status=0)


class Folders(Gate):
    def test_a_folder_stands_for_its_files(self):
        self.runs("runs", [1, 2, 3])
        self.write("runs/.DS_Store", b"\0")
        self.write("runs/0.syms.json", "{}")
        named = [f"runs/{index}" for index in range(3)]
        self.assertEqual(self.view("runs"), self.view(*named))
        self.assertEqual(self.view("-base", "runs/", "runs/0")["comparison"]["base_runs"], 3)
        self.refusal("-base", "runs", "runs/0", "-T", "json", "-o", "runs/1", status=2)

    def test_no_file_is_passed_over_in_silence(self):
        (self.folder / "empty").mkdir()
        self.assertIn("empty: the folder is empty", self.refusal("-base", "empty", CALC[0]))
        self.write("runs/0", "main 1\n")
        self.write("runs/notes", "Recorded on Tuesday.\n")
        self.assertIn("runs/notes", self.refusal("runs"))


class Summary(Gate):
    def rendered(self, text):
        """As GitHub would."""
        extensions = "-e", "table", "-e", "autolink", "-e", "strikethrough", "--unsafe"
        return subprocess.run(
            ["cmark-gfm", *extensions], input=text, capture_output=True, text=True, check=True
        ).stdout

    def test_names_stay_text(self):
        names = ["<img src=x>", "a|b", r"c\|[d](e)", "`f``g", "*h* @i #1 www.example.org", "~j~"]
        for name in names:
            with self.subTest(name):
                self.write("old", folded({**PHASES, f"main;{name};{name}x": 1}))
                self.write("new", folded({**PHASES, f"main;{name};{name}x": 3000}))
                text = self.output("-base", "old", "new", *GATE, "-T", "md", status=3)
                page = self.rendered(text)
                tags = set(re.findall(r"<(\w+)", page))
                self.assertEqual(
                    tags, set("h3 p ul li pre code table thead tbody tr th td".split())
                )
                codes = [html.unescape(code) for code in re.findall("<code>(.*?)</code>", page)]
                self.assertEqual(codes[1:4], [f"{name}x", "main", name])
                self.assertRegex(page, r"x</code></td>\n<td[^>]*>1</td>\n<td[^>]*>3,000<")

    def test_one_profile_has_a_summary_too(self):
        text = self.output("-T", "markdown", "-max-nodes", "2", "-keep", "(top 2)", CALC[0])
        self.assertIn("| function | self | stack |\n|---|--:|--:|\n| `checksum` | 52.9% |", text)

    def test_the_recipe_for_ci(self):
        page = (ROOT / "docs/comparing.md").read_text(encoding="utf-8")
        step = re.search(r"(?s)- name: Compare.*?run: \|\n(.*?)\n- ", page)[1]
        script = f"set -e; GITHUB_STEP_SUMMARY=summary\n{textwrap.dedent(step)}"
        for after, status, verdict in ("before", 0, "Passed"), ("after", 3, "Failed"):
            for name, side in ("old", "before"), ("new", after):
                profile = EXAMPLES / f"pprof/svc-cpu-{side}.pb.gz"
                stub = f'#!/bin/sh\necho {name} >> order\ncp "{profile}" "$6"\n'
                (self.folder / self.write(f"{verdict}/{name}.test", stub)).chmod(0o755)
            done = run_in(self.folder / verdict, script)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertEqual(self.read(f"{verdict}/order").split(), ["old", "new"] * 5)
            self.assertTrue(self.read(f"{verdict}/summary").startswith(f"### {verdict}: "))
        self.assertIn("\n- `main.index`: stack +36.1%", self.read("Failed/summary"))
