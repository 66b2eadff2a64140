"""The gate's rates of false alarms and catches, on the real runs in tests/runs/."""

import sys
import unittest

from support import PROGRAM, ROOT, SANITIZED

sys.path.insert(0, str(ROOT / "tools"))
import judge_gate  # noqa: E402


@unittest.skipIf(SANITIZED, "the rates are the same under the sanitizers, and take minutes there")
class Rates(unittest.TestCase):
    def assert_on_target(self, runs_a_side):
        rates = judge_gate.measure(PROGRAM, runs_a_side)
        self.assertTrue(rates.meet(judge_gate.TARGETS[runs_a_side]), rates)

    def test_one_run_a_side(self):
        self.assert_on_target(1)

    def test_three_runs_a_side(self):
        self.assert_on_target(3)

    def test_five_runs_a_side(self):
        self.assert_on_target(5)

    def test_a_program_that_is_slower_nearly_everywhere_is_caught(self):
        self.assertTrue(judge_gate.catches_broad_changes(PROGRAM))
