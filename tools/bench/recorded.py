"""The time to find lines in fresh perf recordings of a C++ program, against perf report."""

import subprocess
from pathlib import Path

from .measure import BenchError, measure, milliseconds

HEADINGS = ["`-group line` of a recording", "MB:", "CPU ms:", "Without lines:"]
HEADINGS += ["`perf report --sort srcline`:", "Ours over its:"]

WAYS = {"perf record -g": ["-g"], "--call-graph dwarf": ["--call-graph", "dwarf", "-F", "999"]}
# With its Children column it takes longer still.
REPORT = ["perf", "report", "--stdio", "--no-children", "--sort", "srcline", "-g", "none", "-i"]


def run(*command: str | Path) -> None:
    try:
        subprocess.run(command, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise BenchError(f"{command[0]} is not installed: run 'make bench-deps'") from None
    except subprocess.CalledProcessError as error:
        raise BenchError(f"{command[0]} failed: {error.stderr.strip()}") from None


def build_workload(cache: Path) -> Path:
    workload, source = cache.resolve() / "workload", Path(__file__).with_name("workload.cc")
    run("g++", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread", source, "-o", workload)
    return workload


def rows(program: str, cache: Path, runs: int) -> list[list[str]]:
    workload, recording = build_workload(cache), cache / "workload.data"
    table = []
    for label, options in WAYS.items():
        run("perf", "record", "-m", "1024", *options, "-o", recording, workload)
        commands = [[program, "-group", "line"], [program], REPORT]
        costs = measure([[*command, str(recording)] for command in commands], runs)
        for cost in costs:
            if cost.failure:
                raise BenchError(cost.failure)
        size = f"{recording.stat().st_size / 1e6:.1f}"
        ratio = f"{costs[0].seconds / costs[2].seconds:.2f}"
        table.append([label, size, *map(milliseconds, costs), ratio])
    return table
