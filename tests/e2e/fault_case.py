"""What the tests of faults share: runs that are watched for what they leave behind."""

import os
import resource
import select
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from support import FIXTURES, PROGRAM, SANITIZED, Case

STACKS = "main;parse 3\nmain;eval 5\n"
SAMPLE = "calc 1 1.0: 5 cycles: \n\t1203 main+0x5e (/bin/calc)\n\n"
TYPES = "txt dot json md graphml folded callgrind svg html".split()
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
