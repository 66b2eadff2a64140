"""Timing commands, and printing tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

Command = Sequence[str]

# A command is not run again once it has used this much CPU time in all.
ENOUGH_SECONDS = 5
# One run is stopped, and has failed, after this much.
LIMIT_SECONDS = 60


class BenchError(Exception):
    pass


@dataclass
class Cost:
    seconds: float  # of user and system time
    megabytes: float
    failure: str | None  # the last line of stderr, if the command failed
    clock_seconds: float = 0


def progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text}...", file=sys.stderr)


def run(command: Command) -> Cost:
    """Leaves the memory unmeasured."""
    with tempfile.TemporaryFile() as errors:
        start = time.monotonic()
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        clock_seconds = time.monotonic() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        lines = errors.read().decode(errors="replace").splitlines()
    failure = (lines or [f"status {child.returncode}"])[-1] if child.returncode else None
    return Cost(usage.ru_utime + usage.ru_stime, 0, failure, clock_seconds)


def first_run(command: Command) -> Cost:
    """A child's peak memory starts from its parent's size, so the small GNU time is the parent."""
    limited = ["sh", "-c", f'ulimit -t {LIMIT_SECONDS} && exec "$@"', "sh"]
    with tempfile.NamedTemporaryFile("r") as report:
        cost = run([*limited, "time", "-f", "%M", "-o", report.name, *command])
        cost.megabytes = int(report.read().split()[-1]) / 1024
        return cost


def measure(commands: Sequence[Command], runs: int) -> list[Cost]:
    """The best of each. They take turns, so that a busy moment slows them all alike."""
    costs = [first_run(command) for command in commands]
    spent = [cost.seconds for cost in costs]
    for _ in range(runs - 1):
        for index, (command, cost) in enumerate(zip(commands, costs, strict=True)):
            if spent[index] < ENOUGH_SECONDS and not cost.failure:
                again = run(command)
                cost.failure = again.failure
                cost.seconds = min(cost.seconds, again.seconds)
                cost.clock_seconds = min(cost.clock_seconds, again.clock_seconds)
                spent[index] += again.seconds
    return costs


def milliseconds(cost: Cost) -> str:
    return f"{cost.seconds * 1000:,.{0 if cost.seconds >= 0.1 else 1}f}"


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Markdown. A heading that ends in a colon is that of a column of numbers."""
    table = [[heading.rstrip(":") for heading in headings], *rows]
    columns = []
    for heading, cells in zip(headings, zip(*table, strict=True), strict=True):
        width = max(3, *map(len, cells))
        is_number = heading.endswith(":")
        padded = [cell.rjust(width) if is_number else cell.ljust(width) for cell in cells]
        columns.append([padded[0], "-" * (width - 1) + (":" if is_number else "-"), *padded[1:]])
    for line in zip(*columns, strict=True):
        print(f"| {' | '.join(line)} |")
    print(flush=True)
