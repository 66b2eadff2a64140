"""Default pictures pass the judges of tools/judges, and the judges object to bad ones."""

import re
import shlex
import subprocess
import sys

from picture import DISPATCHED
from programs import NAMELESS, Program
from support import EXAMPLES, FIXTURES, PROGRAM, ROOT, Case

WITH_WHOLE_STACKS = """cpuprofile/* dhat/* firefox/*.gz folded/* ghc/* heapprofile/* jfr/* massif/*
parrot/* perf/* pprof/* sample/* sjsonnet/*.folded speedscope/* stackprof/* stacks/* trace/*"""
WITH_STACK_COSTS = "callgrind/* cog/* gprof/* mlton mlton/tinyc pstats/* sjsonnet/*.profile.txt"
# In most of the samples that have `build`, the profiler recorded no caller above it.
SITE = EXAMPLES / "cpuprofile/site.cpuprofile"


class JudgeCase(Case):
    def judge(self, name, *profiles, program=PROGRAM, status=0):
        """The lines that name faults. A status of None accepts either verdict."""
        done = subprocess.run(
            [sys.executable, "-B", "-m", "tools.judges", name, program, *profiles],
            cwd=ROOT,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.stderr, "")
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done.stdout)
        self.report = done.stdout
        return [line.strip() for line in done.stdout.splitlines() if line.startswith(" ")]

    def stacks(self, text, name="p.folded"):
        return self.folder / self.write(name, text)


class Examples(JudgeCase):
    def examples(self, patterns):
        found = [sorted(EXAMPLES.glob(pattern)) for pattern in patterns.split()]
        self.assertNotIn([], found)
        return [path for paths in found for path in paths]

    def test_each_picture_hangs_together(self):
        profiles = self.examples(f"{WITH_WHOLE_STACKS} {WITH_STACK_COSTS}")
        self.judge("drawing", *(path for path in profiles if path != SITE))
        self.assertEqual(self.judge("drawing", SITE, status=1), ["starved: build (57%)"])

    def test_each_picture_explains_its_profile(self):
        self.judge("explanation", *self.examples(WITH_WHOLE_STACKS))

    def test_an_mlton_allocation_profile_hangs_together(self):
        for name in "sources.txt", "mlmon.out":
            self.write(name, (FIXTURES / f"mlton/tinyc/alloc/{name}.gz").read_bytes())
        self.judge("drawing", self.folder)


class MadeUpPrograms(JudgeCase):
    """Some phases have so many small functions that the boxes that fit cannot break them up. A few
    pictures may therefore miss the judges' 10% narrowly, but none may have any other fault."""

    SEEDS, MOST_NEAR_MISSES, MOST_HIDDEN_PERCENT = 8, 2, 13

    def check(self, **traits):
        profiles = [
            self.stacks(Program(seed, **traits).folded(), f"seed-{seed}.folded")
            for seed in range(self.SEEDS)
        ]
        for judge, near_miss in ("drawing", "leak: "), ("explanation", "lump: "):
            faults = self.judge(judge, *profiles, status=None)
            # The judge adds up all the boxes of nameless frames, which are checked singly below.
            faults = [fault for fault in faults if not fault.startswith(f"lump: {NAMELESS}")]
            self.assertTrue(all(fault.startswith(near_miss) for fault in faults), self.report)
            self.assertLessEqual(len(faults), self.MOST_NEAR_MISSES, self.report)
        for profile in profiles:
            hidden = re.findall(
                r"in callees not shown: ([\d.]+)%", self.output("-T", "svg", profile)
            )
            self.assertLess(max(map(float, hidden)), self.MOST_HIDDEN_PERCENT, profile.name)

    def test_phases(self):
        self.check()

    def test_recursion(self):
        self.check(recursion=0.3)

    def test_dispatchers(self):
        self.check(dispatch=0.3)

    def test_nameless_frames(self):
        self.check(nameless=0.3)

    def test_all_at_once(self):
        self.check(recursion=0.2, dispatch=0.2, nameless=0.15)


class BadPictures(JudgeCase):
    CHAIN = "main;work;step 70\nmain;rest 30\n"

    def faults(self, name, stacks, boxes, arrows, label="", dotted=()):
        """Judges a stand-in for the program, which draws these boxes and arrows."""
        groups = [
            f'<g class="node"><title>{box}</title><text>{label}</text></g>' for box in boxes.split()
        ]
        for arrow in arrows.split():
            dashes = ' stroke-dasharray="1 3"' if arrow in dotted else ""
            groups.append(f'<g class="edge"><title>{arrow}</title><path{dashes}/></g>')
        svg = f'<svg xmlns="http://www.w3.org/2000/svg">{"".join(groups)}</svg>'
        script = f'#!/bin/sh\n[ "$2" = svg ] || exec {shlex.quote(PROGRAM)} "$@"\n'
        program = self.folder / self.write("stand-in", script + f"echo {shlex.quote(svg)}\n")
        program.chmod(0o755)
        return self.judge(name, self.stacks(stacks), program=program, status=1)

    def test_a_missing_arrow_makes_an_orphan_and_a_leak(self):
        self.assertEqual(
            self.faults("drawing", self.CHAIN, "main work step rest", "main->rest work->step"),
            ["orphan: work (70%)", "leak: main (100%)"],
        )

    def test_a_box_under_its_lightest_caller_is_starved(self):
        stacks = "light;step 5\nheavy;step 95\n"
        self.assertEqual(
            self.faults("drawing", stacks, "light step", "light->step"), ["starved: step (100%)"]
        )

    def test_a_dotted_arrow_to_a_costly_box(self):
        whole = self.CHAIN, "main work step rest", "main->work work->step main->rest"
        self.assertEqual(
            self.faults("drawing", *whole, dotted=["main->rest"]), ["unseen: rest (30%)"]
        )

    def test_too_many_figures(self):
        self.assertEqual(
            self.faults("drawing", "main 1\n", "main", "", label="1% 2%"), ["figures: 2.0 a box"]
        )

    def test_a_lump(self):
        self.assertEqual(
            self.faults("explanation", self.CHAIN, "main rest", "main->rest"), ["lump: main (70%)"]
        )
        self.assertEqual(self.faults("explanation", self.CHAIN, "step", ""), ["lump: no box (30%)"])

    def test_a_dispatcher_that_is_drawn_whole_makes_false_routes(self):
        arrows = "main->parse main->check parse->each check->each each->scan each->unify"
        self.assertEqual(
            self.faults("explanation", DISPATCHED, "main parse check each scan unify", arrows),
            ["route: check -> each -> scan", "route: parse -> each -> unify"],
        )

    def test_a_missing_call_into_a_library(self):
        self.assertEqual(
            self.faults("explanation", "main;std::sort 9\nmain 91\n", "main", ""),
            ["missing: std::sort"],
        )

    def test_a_profile_without_the_figures_does_not_pass(self):
        for name in "drawing", "explanation":
            self.judge(name, EXAMPLES / "dot/words.dot", status=1)
            self.assertIn("cannot be judged", self.report)
