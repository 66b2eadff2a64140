"""The table of this program's time and memory as a ratio to another build's."""

from collections.abc import Sequence

from .measure import BenchError, Cost, first_run, measure, milliseconds

HEADINGS = ["Input", "CPU ms:", "Other's:", "Ratio:", "Peak MB:", "Other's:", "Ratio:"]


def cells(ours: Cost, theirs: Cost) -> list[str]:
    if theirs.failure:
        return [milliseconds(ours), "fails", "-", f"{ours.megabytes:.1f}", "fails", "-"]
    return [
        *(milliseconds(ours), milliseconds(theirs), f"{ours.seconds / theirs.seconds:.2f}"),
        *(f"{ours.megabytes:.1f}", f"{theirs.megabytes:.1f}"),
        f"{ours.megabytes / theirs.megabytes:.2f}",
    ]


def row(label: str, program: str, other: str, arguments: Sequence[str], runs: int) -> list[str]:
    commands = [[program, *arguments], [other, *arguments]]
    ours, theirs = measure(commands, runs)
    if ours.failure:
        raise BenchError(ours.failure)
    # Where the heap meets a huge page is chance, and moves one run's peak by up to 2 MB.
    for command, cost in zip(commands, (ours, theirs), strict=True):
        for _ in range(0 if cost.failure else runs - 1):
            cost.megabytes = min(cost.megabytes, first_run(command).megabytes)
    return [label, *cells(ours, theirs)]
