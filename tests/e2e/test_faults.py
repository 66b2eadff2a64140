"""Whatever goes wrong around a run, it ends with the right status and leaves nothing behind."""

import gzip
import itertools
import os
import platform
import resource
import signal
import subprocess
import time
import unittest

import synthetic
from fault_case import (
    OUT_OF_MEMORY,
    STACKS,
    TYPES,
    FaultCase,
    compile_fixture,
    limit,
    many_functions,
    needs_memory_cap,
)
from support import PROGRAM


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
        cap = limit(resource.RLIMIT_FSIZE, 100)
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
