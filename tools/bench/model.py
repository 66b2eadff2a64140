"""A made-up program, and samples of it, for the generators to write in each format.

The proportions follow profiles of real compilers: thousands of long names, a few of them hot,
stacks about 50 deep with recursion, and two samples in three on a stack not seen before.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path


def words(text: str) -> list[str]:
    return text.split()


VERBS = words(
    "parse check emit visit resolve lower infer bind scan fold merge find create update "
    "allocate lookup compare flush reduce collect"
)
NOUNS = words(
    "Type Node Symbol Scope Block Value Token Module Signature Literal Frame Buffer Table "
    "Entry Range Graph Operand Context Property Reference"
)
PACKAGES = words("syntax checker codegen runtime heap storage network support")
DEEPEST = 127

Stack = tuple[int, ...]  # indices of functions, the outermost first


@dataclass(frozen=True)
class Generated:
    """Arguments that name a generated profile, and the total that it holds."""

    files: list[Path]
    metric: str
    total: float


@dataclass(frozen=True)
class Function:
    package: str
    owner: str
    name: str
    line: int
    address: int

    @property
    def symbol(self) -> str:
        return f"acme::internal::{self.package}::{self.owner}::{self.name}"

    @property
    def module(self) -> str:
        return f"/opt/acme/lib/lib{self.package}.so"

    def file(self, extension: str) -> str:
        return f"/srv/acme/src/{self.package}/{self.owner.lower()}.{extension}"


def scaled(count: int, scale: float) -> int:
    return max(round(count * scale), 10)


class Program:
    """Function 0 is the entry. The same arguments always give the same program and samples."""

    def __init__(self, size: int) -> None:
        self.random = random.Random(size)
        self.functions = [self._function(name, i) for i, name in enumerate(self._names(size))]
        self._popularity = list(accumulate(1 / rank for rank in range(1, size)))
        self.callees = [self._callees(caller) for caller in range(size)]

    def _names(self, size: int) -> list[str]:
        names = {"main": None}
        while len(names) < size:
            nouns = self.random.choices(NOUNS, k=self.random.randint(1, 4))
            names[self.random.choice(VERBS) + "".join(nouns)] = None
        return list(names)

    def _function(self, name: str, index: int) -> Function:
        choose = self.random.choice
        owner = choose(NOUNS) + choose(["Builder", "Visitor", "Cache", "Reducer"])
        line = self.random.randint(1, 3000)
        return Function(choose(PACKAGES), owner, name, line, 0x7F3A00400000 + 0x400 * index)

    def _callees(self, caller: int) -> list[int]:
        count = 1 + min(int(self.random.expovariate(0.3)), 30)
        anywhere = [self.random.randrange(1, len(self.functions)) for _ in range(count)]
        return list(dict.fromkeys(self.popular(1 + count // 2) + anywhere))

    def popular(self, count: int) -> list[int]:
        """Functions other than the entry, drawn by Zipf's law."""
        others = range(1, len(self.functions))
        return self.random.choices(others, cum_weights=self._popularity, k=count)

    def callee(self, caller: int) -> int:
        callees = self.callees[caller]
        return callees[int(len(callees) * self.random.random() ** 2)]

    def samples(self, count: int) -> Iterator[Stack]:
        """Each is near the last sample or, as after a switch of threads, any earlier one."""
        seen: list[Stack] = [(0,)]
        for _ in range(count):
            stack = seen[-1] if self.random.random() < 0.5 else self.random.choice(seen)
            if len(stack) == 1 or self.random.random() < 0.67:
                stack = self._wander(stack)
                seen.append(stack)
            yield stack

    def _wander(self, start: Stack) -> Stack:
        returns = int(self.random.expovariate(1 / (1 + len(start) / 6)))
        stack = list(start[: max(1, len(start) - returns)])
        for _ in range(1 + int(self.random.expovariate(1 / 9))):
            stack.append(self.callee(stack[-1]))
        return tuple(stack[:DEEPEST])


class LayeredProgram(Program):
    """Calls go down towards the popular helpers, and seldom back up.

    Formats without stacks need this. Were every function on one cycle, each pair of kept nodes
    would have a dashed edge, and writing those would be all that is timed.
    """

    def __init__(self, size: int, upward_share: float = 0.02) -> None:
        self._upward_share = upward_share
        super().__init__(size)

    def _callees(self, caller: int) -> list[int]:
        size = len(self.functions)
        count = 1 + min(int(self.random.expovariate(0.3)), 30)
        below = [max(1, int(caller * self.random.uniform(0.6, 1))) for _ in range(count)]
        helpers = [index for index in self.popular(count // 3) if index < caller]
        calls_up = self.random.random() < self._upward_share
        above = [min(caller + caller // 4, size - 1)] if calls_up else []
        return list(dict.fromkeys(below + helpers + above))

    def samples(self, count: int) -> Iterator[Stack]:
        """The entry calls a task, chosen by Zipf's law from the top down."""
        for rank in self.popular(count):
            stack = [0, len(self.functions) - rank]
            for _ in range(int(self.random.expovariate(1 / 10))):
                stack.append(self.callee(stack[-1]))
            yield tuple(stack)
