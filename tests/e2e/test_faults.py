"""Whatever goes wrong around a run, it ends with the right status and leaves nothing behind."""

import contextlib
import errno
import gzip
import itertools
import os
import platform
import pty
import resource
import select
import shutil
import signal
import socket
import stat
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import synthetic
from support import EXAMPLES, FIXTURES, PROGRAM, SANITIZED, Case

STACKS = "main;parse 3\nmain;eval 5\n"
MLMON = "MLton prof\ntime\ncurrent\n0x1\n7 0\n1\n7\n1\n7\n"
SAMPLE = "calc 1 1.0: 5 cycles: \n\t1203 main+0x5e (/bin/calc)\n\n"
TYPES = "txt dot json graphml folded callgrind svg html".split()
OUT_OF_MEMORY = "cgraph-prof: out of memory\n"
PATIENCE_SECONDS = 60
# A sanitizer's own start-up cannot live under a cap on address space.
needs_memory_cap = unittest.skipIf(SANITIZED, "sanitizers need unlimited address space")


def many_functions(count):
    return "".join(f"main;part_{i % 50};function_{i} {i + 1}\n" for i in range(count))


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def compile_fixture(case_class, name, *flags):
    folder = tempfile.TemporaryDirectory()
    case_class.addClassCleanup(folder.cleanup)
    built = Path(folder.name) / name
    source = FIXTURES / "faults" / f"{name}.c"
    subprocess.run(["cc", *flags, "-o", built, source], check=True)
    return built


class FaultCase(Case):
    """Every run inherits a pipe, which closes only when all its processes have gone."""

    def setUp(self):
        super().setUp()
        aside = tempfile.TemporaryDirectory()
        self.addCleanup(aside.cleanup)
        self.tools = Path(aside.name)
        self.started = self.tools / "started"
        # For faults that would also damage the counters of `make coverage`.
        self.counters_aside = {"GCOV_PREFIX": os.devnull, "GCOV_ERROR_FILE": os.devnull}
        (self.folder / "tmp").mkdir()
        self.write("in", STACKS)

    def files(self):
        return {p: p.is_file() and p.read_bytes() for p in self.folder.rglob("*")}

    def fake(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def start(self, *arguments, env=None, preexec_fn=lambda: None, **options):
        def prepare():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for number in signal.SIGINT, signal.SIGQUIT, signal.SIGHUP:
                signal.signal(number, signal.SIG_DFL)
            preexec_fn()

        watched, held = os.pipe()
        self.started.unlink(missing_ok=True)
        before = self.files()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        run = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env={
                **os.environ,
                "PATH": f"{self.tools}:{os.environ['PATH']}",
                "TMPDIR": str(self.folder / "tmp"),
                "TERM": "xterm",
                "STARTED": str(self.started),
                "FOLDER": str(self.folder),
                **(env or {}),
            },
            pass_fds=[held],
            preexec_fn=prepare,
            **{**streams, **options},
        )
        os.close(held)
        self.addCleanup(run.kill)
        run.watched, run.before = watched, before
        return run

    def finish(self, run, status=None, stdin=None):
        """Its stdout and stderr. Unless it succeeded, it must have printed and changed nothing."""
        out, err = (text or b"" for text in run.communicate(stdin, timeout=PATIENCE_SECONDS))
        if status is not None:
            self.assertEqual(run.returncode, status, err)
        with open(run.watched, "rb") as watched:
            self.assertTrue(select.select([watched], [], [], 10)[0], "a process was left behind")
        self.assertEqual(list(self.folder.rglob("*cgraph-prof-*")), [])
        if run.returncode not in (0, 3):
            self.assertEqual(out, b"")
            self.assertEqual(self.files(), run.before)
        return out.decode(errors="replace"), err.decode()

    def succeeds(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options), 0)[0]

    def fails(self, *arguments, status=1, **options):
        return self.finish(self.start(*arguments, **options), status)[1]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def interrupt(self, run, number=signal.SIGINT):
        run.send_signal(number)
        run.wait(PATIENCE_SECONDS)
        self.assertEqual(self.finish(run, -number)[1], "")

    def interrupt_child(self, *arguments, **options):
        run = self.start(*arguments, **options)
        self.wait_until(self.started.exists)
        self.interrupt(run)


@needs_memory_cap
class Memory(FaultCase):
    def least_to_start(self):
        """The address space that the libraries take, to the next 256 KiB."""
        low, high = 0, 1 << 30
        while high - low > 1 << 18:
            middle = (low + high) // 2
            cap = limit(resource.RLIMIT_AS, middle)
            try:
                done = subprocess.run([PROGRAM, "-version"], capture_output=True, preexec_fn=cap)
                starts = done.returncode == 0
            except OSError:
                starts = False
            low, high = (low, middle) if starts else (middle, high)
        return high

    def sweep(self, *arguments):
        """Raises the cap until the run succeeds."""
        for cap in range(self.floor, self.floor + (30 << 20), 300 << 10):
            run = self.start(*arguments, preexec_fn=limit(resource.RLIMIT_AS, cap))
            out, err = self.finish(run)
            if run.returncode == 0:
                self.assertGreater(cap, self.floor)
                return out
            self.assertEqual(run.returncode, 1, err)
            self.assertRegex(err, "out of memory|cannot draw this graph|Cannot allocate memory")
        self.fail("never enough memory")

    def setUp(self):
        super().setUp()
        self.floor = self.least_to_start()
        self.write("many", many_functions(5000))

    def test_a_file_is_whole_or_untouched(self):
        for kind in TYPES:
            with self.subTest(kind):
                name = self.write(f"out.{kind}", "old")
                budget = ["-max-nodes", "8"] if kind in ("svg", "html") else []
                self.sweep("many", *budget, "-o", name)
                self.assertNotEqual(self.read(name), "old")

    def test_standard_output_is_whole_or_empty(self):
        for options in [], ["-T", "json", "-base", "many"], ["-T", "dot", "-split", "."]:
            with self.subTest(options):
                self.assertEqual(self.sweep("many", *options), self.output("many", *options))

    def test_a_converter_is_ended(self):
        self.fake("perf", "trap '' PIPE; head -c 60000000 /dev/zero; sleep 100")
        cap = limit(resource.RLIMIT_AS, self.floor + (8 << 20))
        self.assertEqual(self.fails(self.write("data", "PERFILE2"), preexec_fn=cap), OUT_OF_MEMORY)

    def test_inside_the_zstd_library(self):
        large_window = self.write("in.zst", b"\x28\xb5\x2f\xfd\x00\x88\x21\x00\x00a 1\n")
        self.assertEqual(self.view(large_window)["total"], 1)
        cap = limit(resource.RLIMIT_AS, self.floor + (8 << 20))
        self.assertEqual(self.fails(large_window, preexec_fn=cap), OUT_OF_MEMORY)


@needs_memory_cap
@unittest.skipUnless(platform.libc_ver()[0] == "glibc", "wraps glibc's allocator")
class SmallAllocations(FaultCase):
    """A cap seldom refuses a small request, which is the kind that a library may pass over."""

    def test_no_refusal_changes_the_output_in_silence(self):
        library = compile_fixture(type(self), "allocator", "-shared", "-fPIC")
        self.write("in", gzip.compress(synthetic.speedscope([b"main", b"f"])))
        self.write("more", synthetic.folded([b"_ZN1a1bEv"]))
        for arguments in ["in", "-keep", "m"], ["more", "-T", "graphml"]:
            whole = self.output(*arguments)
            for number in itertools.count():
                env = {"LD_PRELOAD": str(library), "REFUSED": str(number)}
                run = self.start(*arguments, env=env | self.counters_aside)
                out, err = self.finish(run)
                if not self.started.exists():
                    break
                if run.returncode:
                    self.assertEqual((run.returncode, err), (1, OUT_OF_MEMORY), number)
                else:
                    self.assertEqual(out, whole, number)
            self.assertGreater(number, 20)


class FullDisk(FaultCase):
    def test_every_type_on_standard_output(self):
        for options in *(["-T", kind, "in"] for kind in TYPES), ["-help"], ["-info", "in"]:
            with self.subTest(options), open("/dev/full", "wb") as full:
                self.assertEqual(
                    self.fails(*options, stdout=full),
                    "cgraph-prof: standard output: cannot write: No space left on device\n",
                )

    def test_every_type_in_a_file(self):
        self.write("many", many_functions(300))
        cap = limit(resource.RLIMIT_FSIZE, 1000)
        for kind in TYPES:
            with self.subTest(kind):
                name = self.write(f"out.{kind}", "old")
                err = self.fails("many", "-o", name, preexec_fn=cap, env=self.counters_aside)
                self.assertEqual(err, f"cgraph-prof: {name}: cannot write: File too large\n")

    def test_one_failure_takes_back_the_other_outputs(self):
        self.write("old.txt", "old")
        with open("/dev/full", "wb") as full:
            self.fails("in", "-o", "old.txt", "-o", "new.json", "-o", "-", stdout=full)

    def test_standard_output_waits_for_the_other_streams(self):
        with open("/dev/full", "wb") as full:
            self.fails("in", "-T", "txt", "-o", "-", "-o", "/dev/stderr", stderr=full)

    def test_messages_that_cannot_be_written_change_nothing(self):
        with open("/dev/full", "wb") as full:
            self.assertIn("eval", self.succeeds("in", "-max-nodes", "2", stderr=full))


class ClosedStreams(FaultCase):
    def fails_into_closed_pipe(self, *arguments):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as pipe:
            return self.fails(*arguments, stdout=pipe)

    def test_a_closed_pipe_is_no_news(self):
        self.write("many", many_functions(1000))
        for kind in TYPES:
            with self.subTest(kind):
                self.assertEqual(self.fails_into_closed_pipe("many", "-T", kind), "")
        self.assertEqual(self.fails_into_closed_pipe("-help"), "")
        self.assertEqual(self.fails_into_closed_pipe("in", "-o", "g.dot", "-o", "-"), "")

    def test_the_verdict_is_still_given(self):
        verdict = self.run_program("in", "-fail-if", "eval", status=3).stderr
        self.assertEqual(self.fails_into_closed_pipe("in", "-fail-if", "eval"), verdict)

    def test_a_file_never_takes_the_place_of_a_closed_stream(self):
        err = self.fails("in", "-o", "g.dot", "-o", "-", preexec_fn=lambda: os.close(1))
        self.assertIn("standard output: cannot write: Bad file descriptor", err)
        self.assertIn("<stdin>: cannot read", self.fails("-", preexec_fn=lambda: os.close(0)))
        self.succeeds("in", "-max-nodes", "1", "-o", "g.txt", preexec_fn=lambda: os.close(2))
        self.assertEqual(self.read("g.txt"), self.output("in", "-max-nodes", "1"))

    def test_input_that_does_not_block_is_awaited(self):
        run = self.start("-T", "folded", preexec_fn=lambda: os.set_blocking(0, False))
        time.sleep(0.2)
        self.assertEqual(self.finish(run, 0, stdin=b"f 1\n")[0], "f 1\n")


class Interrupts(FaultCase):
    def test_while_reading(self):
        run = self.start("-o", self.write("g.svg", "old"))
        run.stdin.write(STACKS.encode() * 50000)
        self.interrupt(run)

    def test_while_writing(self):
        os.mkfifo(self.folder / "unread.txt")
        self.write("g.dot", "old")
        for name in "SIGINT SIGTERM SIGHUP SIGQUIT SIGXCPU SIGALRM".split():
            with self.subTest(name):
                run = self.start("in", "-o", "g.dot", "-o", "g.json", "-o", "unread.txt")
                self.wait_until(lambda: len(list(self.folder.glob(".cgraph-prof-*"))) == 2)
                self.interrupt(run, signal.Signals[name])

    def test_nohup_is_respected(self):
        run = self.start(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        run.stdin.write(STACKS.encode() * 50000)
        run.send_signal(signal.SIGHUP)
        self.assertIn("main", self.finish(run, 0)[0])


class Destinations(FaultCase):
    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(self):
        (self.folder / self.write("old.txt", "old" * 1000)).chmod(0o604)
        self.succeeds("in", "-o", "old.txt", "-o", "new.txt", umask=0o027)
        self.assertEqual((self.mode("old.txt"), self.mode("new.txt")), (0o604, 0o640))
        self.assertEqual(self.read("old.txt"), self.output("in"))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_an_old_file_keeps_its_owner(self):
        path = self.folder / self.write("old.txt", "old")
        os.chown(path, 1234, 5678)
        self.succeeds("in", "-o", "old.txt")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid), (1234, 5678))

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_file_is_not_replaced(self):
        (self.folder / self.write("old.txt", "old")).chmod(0o444)
        self.assertIn("cannot write: Permission denied", self.fails("in", "-o", "old.txt"))

    def test_links_stay_links(self):
        (self.folder / self.write("site/old", "old")).chmod(0o600)
        links = {"a.txt": "site/hop", "site/hop": "old", "dangling.txt": self.folder / "site/new"}
        for link, target in links.items():
            (self.folder / link).symlink_to(target)
        self.succeeds("in", "-o", "a.txt", "-o", "dangling.txt")
        self.assertTrue(all((self.folder / link).is_symlink() for link in links))
        self.assertEqual([self.read("site/old"), self.read("site/new")], [self.output("in")] * 2)
        self.assertEqual(self.mode("site/old"), 0o600)

    def test_a_place_that_cannot_be_written_is_refused_before_reading(self):
        (self.folder / "loop").symlink_to("loop")
        (self.folder / "astray").symlink_to("nowhere/g")
        causes = {
            "tmp": errno.EISDIR,
            "nowhere/g": errno.ENOENT,
            "astray": errno.ENOENT,
            "in/g": errno.ENOTDIR,
            "loop": errno.ELOOP,
            "g" * 300: errno.ENAMETOOLONG,
            "/dev/fd/900": errno.EBADF,
        }
        for path, cause in causes.items():
            self.assertEqual(
                self.fails("missing", "-T", "txt", "-o", path),
                f"cgraph-prof: {path}: cannot write: {os.strerror(cause)}\n",
            )

    def test_the_longest_name_can_be_written(self):
        name = "g" * 251 + ".txt"
        self.succeeds("in", "-o", name)
        self.assertEqual(self.read(name), self.output("in"))

    def test_an_input_is_never_replaced_under_another_name(self):
        (self.folder / "soft.txt").symlink_to("in")
        os.link(self.folder / "in", self.folder / "hard.txt")
        for name in "soft.txt", "hard.txt":
            self.assertIn("is an input", self.fails("in", "-o", name, status=2))
        with open(self.folder / "in") as redirected:
            self.assertIn("is an input", self.fails("-o", "hard.txt", stdin=redirected, status=2))

    def test_one_file_cannot_be_two_outputs(self):
        err = self.fails("in", "-call-graph", "g.dot", "-o", "tmp/../g.dot", status=2)
        self.assertIn("is named as two different outputs", err)

    def test_a_fifo_stays_one(self):
        os.mkfifo(self.folder / "fifo.txt")
        run = self.start("in", "-o", "fifo.txt")
        self.assertEqual(self.read("fifo.txt"), self.output("in"))
        self.finish(run, 0)
        self.assertTrue((self.folder / "fifo.txt").is_fifo())

    def test_a_device(self):
        master, terminal = pty.openpty()
        with open(master, "rb", 0) as screen, open(terminal, "wb"):
            self.assertEqual(self.succeeds("in", "-T", "folded", "-o", os.ttyname(terminal)), "")
            self.assertIn(b"main;eval 5", screen.read(1000))

    def test_a_terminal_gets_no_binary(self):
        master, terminal = pty.openpty()
        with open(master, "rb"), open(terminal, "wb") as screen:
            err = self.fails("in", "-T", "png", stdout=screen, status=2)
        self.assertEqual(err, "cgraph-prof: png is not for a terminal; use -o FILE.png\n")

    def test_dev_stdout_is_the_shells_own_descriptor(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        table = self.output("in", "-call-graph", "g.dot")
        for path in "/dev/stdout", "/dev/fd/1", "link":
            with self.subTest(path), open(self.folder / "log", "wb", 0) as log:
                log.write(b"before\n")
                self.succeeds("in", "-call-graph", path, stdout=log)
                log.write(b"after\n")
                self.assertEqual(self.read("log"), f"before\n{self.read('g.dot')}{table}after\n")

    def test_dev_stdout_may_be_a_socket(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.succeeds("in", "-T", "txt", "-o", "/dev/stdout", stdout=theirs)
            self.assertEqual(ours.recv(10000).decode(), self.output("in"))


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
        self.assertIn("data:2: expected a frame", self.fails("data"))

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
        self.assertIn("<script><-i><./-data>", self.fails("--", "-data"))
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


class MltonProgram(FaultCase):
    @classmethod
    def setUpClass(cls):
        cls.program = compile_fixture(cls, "program")

    def setUp(self):
        super().setUp()
        self.inputs = self.program, self.write("mlmon.out", MLMON)

    def test_its_files_and_processes_go_with_it(self):
        before = self.files()
        table = self.succeeds(*self.inputs, env={"BEHAVIOUR": "litter fork chatter"})
        self.assertRegex(table, r"\nf +100.0%")
        self.assertEqual(self.files(), before)

    def test_a_failure_is_explained_briefly(self):
        causes = {
            "crash": "was ended by a signal (Segmentation fault)",
            "chatter fail": "failed with status 1: \ufffd[2Jchatter",
            "flood": "printed more than the limit of 64 MiB",
        }
        for behaviour, cause in causes.items():
            err = self.fails(*self.inputs, env={"BEHAVIOUR": "litter fork " + behaviour})
            self.assertIn(f"program: its run with @MLton show-sources {cause}", err)
            self.assertLess(len(err), 700)

    def test_a_hang_is_cut_short_even_after_its_output_is_closed(self):
        def start(behaviour):
            return self.start(*self.inputs, env={"BEHAVIOUR": behaviour, "TMPDIR": str(self.tools)})

        for run in [start("litter fork hang"), start("close hang")]:
            self.assertIn("did not finish within the limit of 10 seconds", self.finish(run, 1)[1])
        self.assertEqual(list(self.tools.glob("cgraph-prof-*")), [])

    def test_an_interrupt(self):
        self.interrupt_child(*self.inputs, env={"BEHAVIOUR": "litter fork hang"})

    @needs_memory_cap
    def test_the_end_of_memory(self):
        cap = limit(resource.RLIMIT_DATA, 32 << 20)
        err = self.fails(*self.inputs, env={"BEHAVIOUR": "litter fork flood"}, preexec_fn=cap)
        self.assertEqual(err, OUT_OF_MEMORY)

    def test_it_is_not_run_under_another_format(self):
        self.fails("-format", "folded", *self.inputs, env={"BEHAVIOUR": ""})
        self.assertFalse(self.started.exists())

    def test_no_temporary_folder(self):
        err = self.fails(*self.inputs, env={"TMPDIR": "nowhere"})
        self.assertIn("cannot make a temporary folder in nowhere: No such file", err)

    def test_what_the_kernel_cannot_run_is_not_given_to_the_shell(self):
        path = self.folder / self.write("a.out", b'MZ\x90\n: > "$STARTED" # @MLton\n')
        self.assertIn("lacks the permission to execute", self.fails("a.out", "mlmon.out"))
        path.chmod(0o755)
        self.assertIn("Exec format error", self.fails("a.out", "mlmon.out"))
        self.assertFalse(self.started.exists())


class Progress(FaultCase):
    def start_on_terminal(self, *arguments, **options):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        run = self.start(*arguments, stderr=terminal, **options)
        os.close(terminal)
        run.master = master
        return run

    def screen(self, run):
        shown = b""
        with contextlib.suppress(OSError):  # how Linux reports the end of a terminal
            while chunk := os.read(run.master, 4096):
                shown += chunk
        return shown.decode()

    def feed(self, runs):
        """Returns once each has read most of it, since it is more than a pipe holds."""
        for run in runs:
            run.stdin.write(STACKS.encode() * 20000)
            run.stdin.flush()

    def test_it_shows_on_a_terminal_alone_and_is_erased(self):
        shown, interrupted = self.start_on_terminal(), self.start_on_terminal()
        hidden = [self.start_on_terminal("-quiet"), self.start_on_terminal(env={"TERM": "dumb"})]
        piped = self.start()
        runs = [shown, interrupted, piped, *hidden]
        self.feed(runs)
        time.sleep(1.1)
        self.feed(runs)
        self.interrupt(interrupted)
        self.assertEqual(self.finish(piped, 0)[1], "")
        for run in shown, *hidden:
            self.finish(run, 0)
        for run in shown, interrupted:
            line = r"\rcgraph-prof: reading <stdin> [\w., ]+\033\[K"
            self.assertRegex(self.screen(run), rf"^({line})+\r\033\[K$")
        self.assertEqual([self.screen(run) for run in hidden], ["", ""])

    def test_it_is_erased_before_a_message(self):
        os.mkfifo(self.folder / "slow")
        run = self.start_on_terminal("slow", "in", "missing")
        with open(self.folder / "slow", "w") as slow:
            time.sleep(1.1)
            slow.write(STACKS)
        self.finish(run, 1)
        self.assertRegex(self.screen(run), r"\033\[K\r\033\[Kcgraph-prof: missing: cannot open")
