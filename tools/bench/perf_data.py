"""The table of fresh perf recordings, against samply's import and perf report."""

import shutil
import sys
from pathlib import Path

from .measure import BenchError, Cost, measure, milliseconds
from .recorded import build_workload, run

HEADINGS = ["Recording", "Tool", "CPU ms:", "Clock ms:", "Peak MB:", "By CPU:", "By the clock:"]

BUILT_FILES = 100  # each takes three processes
# Parses and compiles the standard library's modules, for four seconds.
PYTHON_WORK = """
import ast, glob, os, time
end = time.process_time() + 4
while time.process_time() < end:
    for path in sorted(glob.glob(os.path.dirname(os.__file__) + "/[a-f]*.py")):
        compile(ast.unparse(ast.parse(open(path, "rb").read())), path, "exec")
"""


def peers(cache: Path) -> dict[str, list[str]]:
    """Each command takes the recording as its last argument."""
    found = {"perf report": ["perf", "report", "--stdio", "--no-children", "-g", "none", "-i"]}
    if shutil.which("samply"):
        output = str(cache / "samply.json")
        found["samply import"] = ["samply", "import", "--save-only", "-o", output]
    return found


def cells(cost: Cost) -> list[str]:
    return [milliseconds(cost), f"{cost.clock_seconds * 1000:,.0f}", f"{cost.megabytes:.0f}"]


def rows_of(label: str, program: str, recording: Path, runs: int) -> list[list[str]]:
    rivals = peers(recording.parent)
    commands = [[*command, str(recording)] for command in ([program], *rivals.values())]
    ours, *theirs = costs = measure(commands, runs)
    for cost in costs:
        if cost.failure:
            raise BenchError(cost.failure)
    table = [
        [f"{label}, {recording.stat().st_size / 1e6:.0f} MB", "cgraph-prof", *cells(ours), "", ""]
    ]
    for name, cost in zip(rivals, theirs, strict=True):
        ratios = cost.seconds / ours.seconds, cost.clock_seconds / ours.clock_seconds
        table.append(["", name, *cells(cost), *(f"{ratio:.1f}\u00d7" for ratio in ratios)])
    return table


def build_command(cache: Path) -> list[str]:
    """A command that compiles many small files, one after another."""
    folder = cache.resolve() / "small-files"
    folder.mkdir(exist_ok=True)
    for number in range(BUILT_FILES):
        (folder / f"{number}.c").write_text(
            f'#include <stdio.h>\nvoid count(int n) {{ while (n--) printf("%d", n * {number}); }}\n'
        )
    return ["sh", "-c", 'cd "$0" && for file in *.c; do gcc -O2 -c "$file"; done', str(folder)]


def dwarf(samples_per_second: int) -> list[str]:
    return ["--call-graph", "dwarf", "-F", str(samples_per_second)]


def rows(program: str, cache: Path, runs: int) -> list[list[str]]:
    workload, recording = str(build_workload(cache)), cache / "recording.data"
    recordings = {
        "CPython, DWARF": [*dwarf(2999), sys.executable, "-c", PYTHON_WORK],
        "C++ with threads, DWARF": [*dwarf(11999), workload],
        "A build of 300 processes, DWARF": [*dwarf(6999), *build_command(cache)],
        "C++ with threads, `-g`": ["-g", "-F", "20000", workload],
    }
    table = []
    for label, arguments in recordings.items():
        run("perf", "record", "-m", "2048", "-o", recording, *arguments)
        table += rows_of(label, program, recording, runs)
    return table
