"""Child processes that are missing, fail, hang or are interrupted."""

import os
import resource
import shutil
import signal

from fault_case import SAMPLE, FaultCase, compile_fixture, limit
from support import EXAMPLES


class Converters(FaultCase):
    def setUp(self):
        super().setUp()
        for name, content in ("data", "PERFILE2"), ("prog", "\177ELF"), ("gmon", "gmon\1\0\0\0"):
            self.write(name, content + "\0" * 16)
            self.write("-" + name, content + "\0" * 16)
        self.uses = {
            "perf": ["data", "-o", self.write("g.txt", "old")],
            "gprof": ["prog", "gmon", "-o", "g.txt"],
            "rsvg-convert": ["in", "-o", "g.txt", "-o", self.write("g.png", "old")],
        }

    def test_a_missing_one_says_what_to_install(self):
        for tool, arguments in self.uses.items():
            err = self.fails(*arguments, env={"PATH": str(self.tools)})
            self.assertRegex(err, f"{tool} was not found: .*install")

    def test_a_failure_is_quoted_on_one_line(self):
        for tool, arguments in self.uses.items():
            self.fake(tool, r"printf 'no\n\033[2Jgood\n' >&2; exit 7")
            self.assertRegex(self.fails(*arguments), f"{tool}.* status 7: no \ufffd\\[2Jgood\n$")

    def test_output_before_a_failure_is_not_taken_for_the_whole(self):
        self.write("perf.out", SAMPLE)
        self.write("gprof.out", (EXAMPLES / "gprof/calc.gprof").read_bytes())
        self.write("rsvg-convert.out", b"\x89PNG")
        for tool, arguments in self.uses.items():
            self.fake(tool, f"cat {tool}.out; kill -KILL $$")
            self.assertRegex(self.fails(*arguments), f"{tool}.* was ended by a signal .Killed.")

    def test_one_that_prints_nonsense_is_not_awaited(self):
        self.fake("perf", "yes nonsense")
        self.assertIn("data:1: expected a sample's header", self.fails("data"))

    def test_one_that_prints_nothing(self):
        for tool in "perf", "gprof":
            self.fake(tool, "")
            self.fails(*self.uses[tool])

    def test_an_interrupt_ends_it_and_its_children(self):
        for tool, arguments in self.uses.items():
            self.fake(tool, """trap '' INT TERM; sleep 100 & : > "$STARTED"; wait""")
            self.interrupt_child(*arguments)

    def test_it_does_not_outlive_a_kill(self):
        self.fake("perf", ': > "$STARTED"; exec sleep 100')
        run = self.start("data")
        self.wait_until(self.started.exists)
        self.interrupt(run, signal.SIGKILL)

    def test_its_status_is_known_even_if_sigchld_was_ignored(self):
        self.fake("perf", f"printf '{SAMPLE}'; exit 7")
        err = self.fails("data", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertIn("status 7", err)

    def test_too_few_descriptors(self):
        err = self.fails("data", preexec_fn=limit(resource.RLIMIT_NOFILE, 8))
        self.assertIn("cannot start perf script: Too many open files", err)

    def test_a_file_name_is_never_an_option_or_a_command(self):
        for tool in "perf", "gprof":
            self.fake(tool, """printf '<%s>' "$@" >&2; exit 1""")
        self.assertIn("<-i><./-data>", self.fails("--", "-data"))
        self.assertIn("<./-prog><./-gmon>", self.fails("--", "-prog", "-gmon"))
        for name in "@options", "a b; touch $(c)":
            shutil.copy(self.folder / "gmon", self.folder / name)
            self.assertIn(f"<./prog><./{name}>", self.fails("prog", name))

    def test_a_recording_on_standard_input_is_not_passed_on_by_name(self):
        with open(self.folder / "data") as redirected:
            self.assertIn("only as a plain file", self.fails("/dev/stdin", stdin=redirected))


class Layout(FaultCase):
    @classmethod
    def setUpClass(cls):
        cls.library = compile_fixture(cls, "layout", "-shared", "-fPIC")

    def layout(self, behaviour):
        asan = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return {"LD_PRELOAD": str(self.library), "BEHAVIOUR": behaviour, "ASAN_OPTIONS": asan}

    def test_a_failure_is_explained(self):
        causes = {
            "crash": r"the layout was ended by a signal \(Aborted\)",
            "spin": r"the layout did not finish within the limit of \d+ seconds of CPU time",
            "fail": "the layout failed with status 1",
            "quit": "the layout gave no usable positions",
        }
        outputs = "-o", "g.txt", "-o", self.write("g.svg", "old")
        for behaviour, cause in causes.items():
            err = self.fails("in", *outputs, env=self.layout(behaviour))
            self.assertRegex(err, f"cannot draw this graph .*-max-nodes.*: {cause}")

    def test_an_interrupt(self):
        self.interrupt_child("in", "-o", "g.svg", env=self.layout("hang"))
