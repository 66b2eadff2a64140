"""The time that each output takes, for a small profile and for the large ones."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from .inputs import Input, inputs_for
from .measure import BenchError, measure, milliseconds

SMALL = Path(__file__).parents[2] / "examples" / "pprof" / "svc-cpu-before.pb.gz"
LARGE_FORMATS = ["perf", "folded", "cpuprofile", "pprof"]


def types_of(program: str) -> list[str]:
    """The first name of each output type that -help lists."""
    text = subprocess.run([program, "-help"], capture_output=True, text=True, check=True).stdout
    listed = text.partition("Output types:\n")[2].partition("\n\n")[0]
    starts = [line for line in listed.splitlines() if not line.startswith("   ")]
    return [line.split()[0].rstrip(",") for line in starts]


def inputs(folder: Path, cache: Path) -> list[Input]:
    large = [profile for name in LARGE_FORMATS for profile in inputs_for(name, folder, cache)]
    return [Input(SMALL.name, [SMALL], {}), *large]


def headings(profiles: Sequence[Input]) -> list[str]:
    return ["CPU ms for", *(f"{profile.label}:" for profile in profiles)]


def row(program: str, output_type: str, profiles: Sequence[Input], runs: int) -> list[str]:
    costs = measure([[program, "-T", output_type, *each.arguments] for each in profiles], runs)
    for cost in costs:
        if cost.failure:
            raise BenchError(cost.failure)
    return [f"`-T {output_type}`", *map(milliseconds, costs)]
