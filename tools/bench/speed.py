"""The table of each format's time and memory, against the peers and the targets."""

from collections.abc import Sequence
from dataclasses import dataclass

from .inputs import Input
from .measure import BenchError, Cost, measure, milliseconds, verdict
from .peers import Peer

HEADINGS = ["Input", "MB:", "CPU ms:", "Peak MB:", "× `wc -l`:", "Peer", "Its CPU ms:"]
HEADINGS += ["Its peak MB:", "We are faster by:", "Target", "Met"]


@dataclass(frozen=True)
class Target:
    megabytes: int | None = None
    peer: str | None = None
    speedup: int = 1
    times_wc: int | None = None
    milliseconds: int | None = None

    def checks(self, ours: Cost, wc: Cost, peers: dict[str, Cost]) -> dict[str, bool | None]:
        checks: dict[str, bool | None] = {}
        if self.peer:
            theirs = peers.get(self.peer)
            met = theirs.seconds >= self.speedup * ours.seconds if theirs else None
            checks[f"{self.speedup}× faster"] = met
        if self.times_wc:
            checks[f"{self.times_wc}× `wc -l`"] = ours.seconds <= self.times_wc * wc.seconds
        if self.milliseconds:
            checks[f"{self.milliseconds} ms"] = ours.seconds * 1000 <= self.milliseconds
        if self.megabytes:
            checks[f"{self.megabytes} MB"] = ours.megabytes <= self.megabytes
        return checks


TARGETS = {
    "perf": Target(50, "gprof2dot", 30),
    "folded": Target(50, "gprof2dot", 50),
    "callgrind": Target(50, "callgrind_annotate", 80),
    "pprof": Target(50, "pprof", 10),
    "cpuprofile": Target(100, times_wc=25),
    "spesh": Target(50, times_wc=15),
    "parrot": Target(50, times_wc=15),
    "cog": Target(50, times_wc=15),
    "mlton": Target(30, milliseconds=20),
}

DRAW = ["-keep", "(thresh-stack 0.5)", "-T", "dot"]
# Spesh has no stack cost. MLton's target is for mlprof's table.
OPTIONS: dict[str, list[str]] = {"spesh": ["-keep", "(thresh 0.5)", "-T", "dot"], "mlton": []}


def peer_cells(name: str, theirs: Cost, ours: Cost) -> list[str]:
    """A peer that fails would have needed at least what it had used by then."""
    bound = "> " if theirs.failure else ""
    figures = (
        milliseconds(theirs),
        f"{theirs.megabytes:.0f}",
        f"{theirs.seconds / ours.seconds:.1f}×",
    )
    return [name + " (fails)" * bool(theirs.failure), *(bound + figure for figure in figures)]


def rows(
    program: str, format_name: str, profile: Input, peers: Sequence[Peer], runs: int
) -> list[list[str]]:
    """One row, and another for each further peer."""
    rivals = {p.name: p.commands[format_name] for p in peers if format_name in p.commands}
    options = OPTIONS.get(format_name, DRAW)
    commands = [[program, *options], ["wc", "-l"], *rivals.values()]
    ours, wc, *others = measure([command + profile.arguments for command in commands], runs)
    if ours.failure:
        raise BenchError(ours.failure)
    theirs = dict(zip(rivals, others, strict=True))
    checks = TARGETS.get(format_name, Target()).checks(ours, wc, theirs)
    size = sum(file.stat().st_size for file in profile.files)
    compared = [peer_cells(name, cost, ours) for name, cost in theirs.items()] or [["-"] * 4]
    figures = [f"{size / 1e6:.1f}", milliseconds(ours), f"{ours.megabytes:.0f}"]
    figures.append(f"{ours.seconds / wc.seconds:.1f}")
    return [
        [
            profile.label,
            *figures,
            *compared[0],
            ", ".join(checks) or "-",
            verdict([*checks.values()]),
        ],
        *([""] * 5 + cells + [""] * 2 for cells in compared[1:]),
    ]
