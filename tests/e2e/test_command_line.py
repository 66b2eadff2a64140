"""Options, messages, exit statuses, merging, and the table."""

import json
import shutil

from support import EXAMPLES, Case

PERF = EXAMPLES / "perf/calc-before.perf"


class CommandLineCase(Case):
    def setUp(self):
        super().setUp()
        self.write("run", "main;f 3\nmain;größe 1\n")


class Options(CommandLineCase):
    def test_spellings_and_places_are_equivalent(self):
        expected = self.output("-raw", "true", "-precision", "2", "run")
        self.assertIn("75.00% (3)", expected)
        self.assertEqual(self.output("run", "--raw", "--precision=2"), expected)
        self.assertEqual(self.output("-raw=true", "-precision", "2", "--", "run"), expected)

    def test_two_dashes_end_the_options(self):
        self.write("-raw", "f 1\n")
        self.assertEqual(self.view("--", "-raw")["total"], 1)

    def test_a_pipe_is_read_with_or_without_a_dash(self):
        self.assertEqual(self.view(stdin=b"f 2\n")["total"], 2)
        self.assertEqual(self.view("run", "-", stdin=b"f 2\n")["total"], 6)

    def test_bad_usage(self):
        for arguments, message in {
            "-grey": "did you mean -gray?",
            "-zzzzzz": "-help lists them",
            "-keep": "-keep needs a value",
            "-raw=yes": "expected true or false",
            "-thresh 5%": "expected a percentage",
            "-precision 10": "from 0 to 9",
            "-sort up": "expected self or stack",
            "-format pref": "did you mean 'perf'?",
            "-metric sample": "did you mean 'samples'?",
            "-T jsn": "did you mean 'json'?",
            "-o out.sgv": "did you mean 'svg'?",
            "-columns nope": "unknown key 'nope'",
            "-summary nope": "this input has none",
            "-split (": "-split: bad pattern",
            "-split f -group file": "cannot be combined",
            "-fold f -fold g": "given twice",
            "-normalize": "-base",
            "-keep (added)": "-base",
            "-info -T dot": "txt or json",
            "-T txt -o run": "run is an input",
            "-o a.dot -call-graph a.dot": "two different outputs",
            "- -": "only once",
        }.items():
            with self.subTest(arguments):
                self.assertIn(message, self.refusal("run", *arguments.split(), status=2))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["run"])

    def test_a_later_selection_wins_with_a_warning(self):
        done = self.run_program("-keep", "main", "-thresh", "50", "-quiet", "run")
        self.assertIn("-thresh replaces the earlier -keep", done.stderr)
        self.assertEqual(done.stdout, self.output("-keep", "f", "run"))

    def test_what_has_no_effect_is_pointed_out(self):
        self.write("two", "f 3 0\n")
        for arguments, note in {
            "run -T folded -keep f": "the folded export holds the whole profile",
            "run -T dot -columns file": "only to the table",
            "run -group file": "nothing in this profile has a file",
            "two": "the total of samples is 0, so this shows -metric before",
        }.items():
            self.assertIn(note, self.run_program(*arguments.split()).stderr)

    def test_quiet_hides_notes(self):
        self.assertEqual(self.run_program("-quiet", "-thresh", "99", "run").stderr, "")

    def test_help_and_version(self):
        self.assertIn("-fail-if EXP", self.output("--help"))
        self.assertRegex(self.output("-version"), r"^cgraph-prof \d+\.\d+\.\d+\n$")

    def test_several_outputs_leave_stdout_quiet(self):
        self.assertEqual(self.output("run", "-o", "a.GV", "-o", "b", "-T", "json"), "")
        self.assertEqual(self.read("a.GV"), self.output("run", "-o", "-", "-T", "dot"))
        self.assertEqual(json.loads(self.read("b"))["total"], 4)

    def test_one_failed_output_spares_the_others(self):
        self.write("old.dot", "precious")
        self.refusal("run", "-o", "old.dot", "-o", "absent/new.dot")
        self.refusal("run", "-o", "old.dot", "-o", "t.txt", "-columns", "nope", status=2)
        self.assertEqual(self.read("old.dot"), "precious")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["old.dot", "run"])

    def test_an_unknown_file_gets_the_list_of_formats(self):
        self.assertRegex(self.refusal(self.write("notes", "hello\n")), r"notes: .*mlton.*folded")
        goroutines = "goroutine profile: total 2\n1 @ 0x43a 0x46b\n#\t0x43a\tmain.main\n"
        self.assertIn("pprof -proto", self.refusal(self.write("dump", goroutines)))
        self.assertIn("a perf profile does not need", self.refusal(shutil.which("ls"), PERF))
        self.assertIn("is empty", self.refusal(self.write("empty", "")))


class Merging(CommandLineCase):
    def test_whole_and_fractional_weights_add_up(self):
        self.write("half", "main;f 0.5\n")
        self.assertEqual(self.output("run", "half"), self.output("half", "run"))
        self.assertEqual(self.view("run", "half")["total"], 4.5)

    def test_formats_mix_where_they_share_a_metric(self):
        self.assertIn("expected the metric samples", self.refusal("run", PERF))
        view = self.view("-metric", "samples", PERF, "run")
        self.assertEqual(
            (view["format"], view["total"], view["metrics"]), ("mixed", 140, ["samples"])
        )

    def test_families_do_not_mix_unless_tolerated(self):
        arcs = EXAMPLES / "pstats/docs.pstats"
        self.assertIn("expected whole stacks (folded), found caller and", self.refusal("run", arcs))
        self.assertEqual(self.view("-tolerant", "absent", "run", arcs)["total"], 4)

    def test_every_format_doubles_when_named_twice(self):
        for path in sorted(EXAMPLES.glob("*/*")):
            is_profile = not path.name.endswith((".c", ".cpp", ".nqp", ".syms.json"))
            if path.parent.name == "mlton" or not is_profile:
                continue
            with self.subTest(path.name):
                once, twice = self.view(path), self.view(path, path)
                for a, b in zip(once["nodes"], twice["nodes"], strict=True):
                    for key in ("self", "stack", "calls"):
                        self.assertEqual(a[key] and 2 * a[key], b[key])


class Table(CommandLineCase):
    def test_layout_is_by_character(self):
        self.assertEqual(
            self.output("run").splitlines(),
            [
                "4 samples",
                "function  cur  stack ",
                "-------- ----- ------",
                "f        75.0%  75.0%",
                "größe    25.0%  25.0%",
                "main      0.0% 100.0%",
            ],
        )

    def test_sort_columns_and_budget(self):
        options = ("-sort", "stack", "-columns", "samples,module", "-keep", "(is checksum)")
        lines = self.output(*options, PERF).splitlines()
        self.assertEqual(lines[0], "136 ms of CPU time")
        self.assertEqual(lines[3].split()[:4], ["checksum", "52.9%", "52.9%", "72"])
        self.assertTrue(self.output("-sort", "stack", "run").splitlines()[3].startswith("main"))
        view = self.view("-max-nodes", "2", "run")
        self.assertEqual((len(view["nodes"]), view["omitted"]), (2, {"nodes": 1, "edges": 2}))

    def test_info(self):
        self.assertRegex(self.output("-info", PERF), r"(?s)format: perf.*cpu-clock +136,409,224 ns")
        self.assertIn(
            {"name": "samples", "unit": "count", "total": 136}, self.view("-info", PERF)["metrics"]
        )
