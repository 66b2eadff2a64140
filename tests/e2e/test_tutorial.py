"""docs/tutorial.md, followed from its first command to its last, with the real compiler and perf.

Measured figures differ in every run, so they are left out when output is compared with the page.
The slow line takes most of the run, a margin that no busy machine can hide.
"""

import re

from manual import TUTORIAL, ManualCase, commands_of, run_in
from support import EXAMPLES
from test_perf_recordings import FORBIDDEN


def without_figures(line):
    """The line without its percentages and times, and the padding that depends on their width."""
    line = re.sub(r"(?<=given noise\)), self .*", "", line)  # shown only if it is beyond noise too
    line = re.sub(r"[-+]?[\d.,]+(%| [mµn]?s\b)", "", line)
    return " ".join(re.sub(r"-{2,}", "-", line).split())


class Tutorial(ManualCase):
    def follow(self, commands):
        (self.folder / "examples").symlink_to(EXAMPLES)
        for command, shown in commands:
            with self.subTest(command):
                self.check_command(self.folder, command, shown, without_figures)

    def check_findings(self):
        """What the page's prose says of the two recordings."""
        lines = self.view("-fold", "(library)", "-group", "line", "slow.data")
        hottest = max(lines["nodes"], key=lambda node: node["self"])
        self.assertRegex(hottest["name"], r"words\.c:21$")
        self.assertGreater(hottest["self"], lines["total"] / 2)
        self.assertLess(self.view("fixed.data")["total"], lines["total"] / 2)
        self.assertIn("normalize", self.read("slow.svg"))
        self.assertIn("normalize", self.read("change.svg"))

    def test_every_step(self):
        trial = run_in(self.folder, "perf record -e cpu-clock -o trial.data true")
        if trial.returncode and re.search(FORBIDDEN, trial.stderr, re.IGNORECASE):
            self.skipTest(f"the kernel forbids this recording: {trial.stderr[:200]}")
        self.follow(commands_of(TUTORIAL))
        self.check_findings()
        self.assertIn("normalize", self.read("report.md"))

    def test_with_the_stored_recordings_instead_of_perf(self):
        for name in ("slow", "fixed"):
            self.write(f"{name}.data", (EXAMPLES / f"tutorial/{name}.pb.gz").read_bytes())
        self.follow(
            (command, shown)
            for command, shown in commands_of(TUTORIAL)
            if "perf record" not in command and "-fail-if" not in command
        )
        self.check_findings()
