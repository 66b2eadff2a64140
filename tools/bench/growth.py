"""The table of what ten times the input costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import arcs, stacks
from .inputs import Input, generated
from .measure import BenchError, measure, milliseconds
from .model import Generated
from .speed import DRAW

HEADINGS = ["Ten times the", "From:", "CPU ms:", "Then:", "Ratio:", "Peak MB:", "Then:", "Ratio:"]

# A fixed share of the functions, whatever their number; paths through the rest are dashed edges.
KEEP_A_SHARE = ["-keep", '(and (from ".*main") ".*(parse|check|emit|visit)")', "-T", "dot"]


@dataclass(frozen=True)
class Series:
    label: str
    file_name: str
    size: int
    write: Callable[[Path, int], Generated]
    options: Sequence[str] = tuple(DRAW)

    @property
    def sizes(self) -> list[int]:
        return [self.size, 10 * self.size]

    def inputs(self, cache: Path) -> list[Input]:
        def of_size(size: int) -> Input:
            return generated(cache, f"{size}-{self.file_name}", lambda path: self.write(path, size))

        return [of_size(size) for size in self.sizes]


def more_functions(path: Path, count: int) -> Generated:
    return stacks.write_folded(path, count, 2 * count)


SERIES = [
    Series("samples", "samples.folded", 4000, lambda path, n: stacks.write_folded(path, 6000, n)),
    Series("functions", "functions.folded", 2000, more_functions),
    Series("functions, a fifth kept", "functions.folded", 2000, more_functions, KEEP_A_SHARE),
    Series("MLton copies, table", "copies.mlmon", 7000, arcs.write_mlton, []),
    Series("MLton copies, a fifth kept", "copies.mlmon", 7000, arcs.write_mlton, KEEP_A_SHARE),
    Series(
        "same stacks, folded",
        "same.folded",
        3000,
        lambda path, n: stacks.write_folded(path, 6000, 3000, n // 3000),
    ),
    Series(
        "same stacks, perf",
        "same.perf",
        2000,
        lambda path, n: stacks.write_perf(path, 6000, 2000, n // 2000),
    ),
    Series("profiles in a `-mlmon` list", "fleet.list", 1000, stacks.write_fleet),
]


def row(program: str, series: Series, profiles: Sequence[Input], runs: int) -> list[str]:
    commands = [[program, *series.options, *profile.arguments] for profile in profiles]
    small, large = measure(commands, runs)
    if failure := small.failure or large.failure:
        raise BenchError(failure)
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    return [
        series.label,
        f"{series.size:,}",
        *(milliseconds(small), milliseconds(large), f"{time:.1f}"),
        *(f"{small.megabytes:.0f}", f"{large.megabytes:.0f}", f"{memory:.1f}"),
    ]
