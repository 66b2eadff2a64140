"""The table of each format's time and memory, against the peers."""

from collections.abc import Sequence

from .inputs import Input
from .measure import BenchError, Cost, measure, milliseconds
from .peers import Peer

HEADINGS = ["Input", "MB:", "CPU ms:", "Peak MB:", "× `wc -l`:", "Peer", "Its CPU ms:"]
HEADINGS += ["Its peak MB:", "We are faster by:"]

DRAW = ["-keep", "(thresh-stack 0.5)", "-T", "dot"]
# Spesh has no stack cost. For MLton it is mlprof's table that counts.
OPTIONS: dict[str, list[str]] = {"spesh": ["-keep", "(thresh 0.5)", "-T", "dot"], "mlton": []}


def options_for(format_name: str) -> list[str]:
    return OPTIONS.get(format_name, DRAW)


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
    commands = [[program, *options_for(format_name)], ["wc", "-l"], *rivals.values()]
    ours, wc, *others = measure([command + profile.arguments for command in commands], runs)
    if ours.failure:
        raise BenchError(ours.failure)
    theirs = dict(zip(rivals, others, strict=True))
    size = sum(file.stat().st_size for file in profile.files)
    compared = [peer_cells(name, cost, ours) for name, cost in theirs.items()] or [["-"] * 4]
    figures = [f"{size / 1e6:.1f}", milliseconds(ours), f"{ours.megabytes:.0f}"]
    figures.append(f"{ours.seconds / wc.seconds:.1f}")
    return [[profile.label, *figures, *compared[0]], *([""] * 5 + cells for cells in compared[1:])]
