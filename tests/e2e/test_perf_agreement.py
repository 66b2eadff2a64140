"""Stacks and self costs of larger recordings, against perf and against LLVM's symbolizer."""

import collections
import itertools
import re
import subprocess

import perf_reference as reference
from support import ROOT
from test_perf_data import WithoutPerf, split_by_agreement
from test_perf_recordings import DWARF, FAULTS

CLOCK = ["-e", "cpu-clock:u", "-F", "999", "--user-callchains"]
MANY_PROCESSES = ["sh", "-c", "for i in $(seq 100); do ./app plain; ./app thread; done"]


def without_offsets(stacks):
    """In perf's text, all the stripped code of an object is one function. Where its unwinder fails,
    it may add a frame without a name."""
    counts = collections.Counter()
    for stack, count in stacks.items():
        names = []
        for name, run in itertools.groupby(
            re.sub(r"^\[(.*)\+0x\w+\]$", r"[unknown in \1]", it) for it in stack
        ):
            names += [name] if name.startswith("[") else run
        counts[tuple(names[names[0] == "[unknown]" :])] += count
    return counts


class Agreement(WithoutPerf):
    def record_command(self, command, *options):
        """Records into a pipe, whose records are easy to add to."""
        self.record()  # skips the test if recording is forbidden
        start = ["perf", "record", "--no-bpf-event", "-m", "1024", "-o", "-", *options]
        piped = subprocess.run([*start, *command], cwd=self.folder, capture_output=True, check=True)
        self.write("for-perf.data", reference.without_mappings_from_before_exec(piped.stdout))
        return self.write("piped.data", piped.stdout)

    def assert_stacks_agree(self, recording, with_inlined):
        options = ["-i", "for-perf.data", "--no-inline", "--max-stack", "8192"]
        text = self.tool("perf", "script", *options, "-F", "-symoff").stdout
        self.write(
            "theirs", reference.folded_with_inlined_functions(text) if with_inlined else text
        )
        ours, perfs = (without_offsets(self.stacks(it)) for it in (recording, "theirs"))
        self.assertEqual(ours.total(), perfs.total())
        longer, different = split_by_agreement(ours, perfs)
        self.assertLessEqual(different.total(), perfs.total() / 100, different)
        self.assertLessEqual(longer.total(), perfs.total() / 20, longer)

    def assert_self_costs_agree(self, recording):
        options = ["--stdio", "--no-children", "-g", "none", "-F", "sample,sym", "-t", "\t"]
        report = self.tool("perf", "report", "-i", recording, *options).stdout
        rows = re.findall(r"^ *(\d+) *\t\[\.\] (?!0x|0000)(?!.*@plt)(.*\S)", report, re.MULTILINE)
        self.write("report.folded", "".join(f"{name} {count}\n" for count, name in rows))
        ours = collections.Counter()
        for stack, count in self.stacks(recording).items():
            ours[stack[-1]] += count
        reported = {stack[0]: count for stack, count in self.stacks("report.folded").items()}
        self.assertGreater(sum(reported.values()), ours.total() * 0.8)
        stubs = sum(map(int, re.findall(r"^ *(\d+) *\t.*(?:@plt|\] 0x)", report, re.MULTILINE)))
        excess = [ours[name] - count for name, count in reported.items()]
        self.assertGreaterEqual(min(excess), 0)
        self.assertLessEqual(sum(excess), stubs)  # which we charge to the function that they call

    def test_cxx_with_threads(self):
        self.compile(source=(ROOT / "tools/bench/workload.cc").read_text(), name="app.cc")
        self.assert_stacks_agree(self.record_command(["./app"], *CLOCK, *DWARF), True)
        recording = self.record_command(["./app"], *CLOCK, "-g")
        self.assert_stacks_agree(recording, False)
        self.assert_self_costs_agree(recording)

    def test_many_processes(self):
        faults = [*FAULTS, "-c", "11"]
        self.assert_stacks_agree(self.record_command(MANY_PROCESSES, *faults, *DWARF), True)
        self.assert_self_costs_agree(self.record_command(MANY_PROCESSES, *faults, "-g"))
