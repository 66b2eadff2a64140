"""The time that costs by line take, against the plain table of the same profile."""

from .inputs import Input
from .measure import BenchError, measure, milliseconds

HEADINGS = ["Input", "Table, CPU ms:", "`-group line`:", "Ratio:", "`-T source`:", "Ratio:"]

FORMATS = ["folded", "callgrind", "pprof", "cpuprofile", "speedscope", "parrot"]


def row(program: str, profile: Input, runs: int) -> list[str]:
    ways: list[list[str]] = [[], ["-group", "line"], ["-T", "source"]]
    costs = measure([[program, *way, *profile.arguments] for way in ways], runs)
    plain, *others = costs
    for cost in costs:
        if cost.failure:
            raise BenchError(cost.failure)
    cells = [profile.label, milliseconds(plain)]
    for cost in others:
        cells += [milliseconds(cost), f"{cost.seconds / plain.seconds:.2f}"]
    return cells
