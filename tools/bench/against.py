"""The table of this program's time and memory as a ratio to another build's."""

from collections.abc import Sequence

from .measure import BenchError, Cost, measure, milliseconds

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
    ours, theirs = measure([[program, *arguments], [other, *arguments]], runs)
    if ours.failure:
        raise BenchError(ours.failure)
    return [label, *cells(ours, theirs)]
