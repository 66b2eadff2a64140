"""The table of fresh perf recordings, against samply's import and perf report."""

import shutil
import sys
from pathlib import Path

from .measure import BenchError, measure, milliseconds
from .recorded import build_workload, run

HEADINGS = ["Recording", "MB:", "CPU ms:", "Peak MB:", "Peer", "Its CPU ms:", "We are faster by:"]

DWARF = ["--call-graph", "dwarf", "-F", "2999"]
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


def rows_of(label: str, program: str, recording: Path, runs: int) -> list[list[str]]:
    rivals = peers(recording.parent)
    commands = [[*command, str(recording)] for command in ([program], *rivals.values())]
    ours, *theirs = costs = measure(commands, runs)
    for cost in costs:
        if cost.failure:
            raise BenchError(cost.failure)
    size = f"{recording.stat().st_size / 1e6:.1f}"
    start = [label, size, milliseconds(ours), f"{ours.megabytes:.0f}"]
    table = []
    for name, cost in zip(rivals, theirs, strict=True):
        table.append([*start, name, milliseconds(cost), f"{cost.seconds / ours.seconds:.1f}\u00d7"])
        start = [""] * len(start)
    return table


def rows(program: str, cache: Path, runs: int) -> list[list[str]]:
    workload, recording = str(build_workload(cache)), cache / "recording.data"
    recordings = {
        "CPython, DWARF": [*DWARF, sys.executable, "-c", PYTHON_WORK],
        "C++ with threads, DWARF": [*DWARF, workload],
        "C++ with threads, `-g`": ["-g", "-F", "20000", workload],
    }
    table = []
    for label, arguments in recordings.items():
        run("perf", "record", "-m", "1024", "-o", recording, *arguments)
        table += rows_of(label, program, recording, runs)
    return table
