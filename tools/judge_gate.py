"""Score the regression gate on real repeated runs.

    python3 tools/judge_gate.py PROGRAM [TRIALS]

For each program and machine in tests/runs/, and for 1, 3 and 5 runs a side, it draws TRIALS (25)
random comparisons of unchanged runs, and as many of unchanged against slower runs.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = Path(__file__).resolve().parents[1] / "tests/runs"
GATE = "(grew-stack 3)"
CULPRITS = {"c": "crc", "go": "main.sign", "node": "sign", "python": "index"}


@dataclass(frozen=True)
class Rates:
    false_alarms: float
    caught: float

    def meet(self, target: "Rates") -> bool:
        return self.false_alarms <= target.false_alarms and self.caught >= target.caught


TARGETS = {1: Rates(0.10, 0.40), 3: Rates(0.02, 0.60), 5: Rates(0.02, 0.90)}  # by runs a side


def blamed(program: str, base: list[Path], new: list[Path]) -> set[str]:
    """The functions that fail the gate; empty if it passes."""
    bases = [word for file in base for word in ("-base", str(file))]
    options = ["-T", "json", "-keep", GATE, "-fail-if", GATE]
    done = subprocess.run([program, *options, *bases, *map(str, new)], capture_output=True)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr.decode(errors="replace"))
    names = {node["name"] for node in json.loads(done.stdout)["nodes"]}
    return (names or {"(the total)"}) if done.returncode == 3 else set()


def measure(program: str, runs_a_side: int, trials: int = 25) -> Rates:
    dice = random.Random(runs_a_side)
    folders = sorted(RUNS.glob("*/*/"))
    alarms = caught = 0
    for folder in folders:
        same, slow = sorted(folder.glob("same-*")), sorted(folder.glob("slow-*"))
        for _ in range(trials):
            both = dice.sample(same, 2 * runs_a_side)
            base = both[:runs_a_side]
            alarms += bool(blamed(program, base, both[runs_a_side:]))
            caught += CULPRITS[folder.name] in blamed(program, base, dice.sample(slow, runs_a_side))
    return Rates(alarms / (trials * len(folders)), caught / (trials * len(folders)))


def scaled(
    program: str, runs: list[Path], folder: Path, factor: Callable[[str], int]
) -> list[Path]:
    """The runs as folded stacks, with each stack's samples multiplied by its factor."""
    folder.mkdir()
    for index, run in enumerate(runs):
        command = [program, "-metric", "samples", "-T", "folded", str(run)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        rows = (line.rpartition(" ") for line in lines.splitlines() if not line.startswith("# "))
        text = "".join(f"{stack} {int(count) * factor(stack)}\n" for stack, _, count in rows)
        (folder / f"{index}.folded").write_text(text)
    return sorted(folder.iterdir())


def catches_broad_changes(program: str) -> bool:
    """Allowing for a slower machine must not hide a program that is slower nearly everywhere."""
    same = sorted(RUNS.glob("quiet/c/same-*"))
    with tempfile.TemporaryDirectory() as name:
        base = scaled(program, same[:5], Path(name, "base"), lambda _: 1)
        everything = scaled(program, same[5:10], Path(name, "all"), lambda _: 2)
        most = scaled(program, same[5:10], Path(name, "most"), lambda s: 1 if "order" in s else 2)
        return bool(blamed(program, base, everything) and blamed(program, base, most))


def main(program: str, trials: int) -> bool:
    holds = catches_broad_changes(program)
    print("A program that is slower nearly everywhere is", "caught." if holds else "MISSED.")
    for runs_a_side, target in TARGETS.items():
        rates = measure(program, runs_a_side, trials)
        holds &= rates.meet(target)
        alarms, caught = rates.false_alarms, rates.caught
        print(f"{runs_a_side} a side: {alarms:.1%} false alarms, {caught:.0%} caught")
    return holds


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 25))
