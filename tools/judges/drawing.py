"""Whether a picture hangs together, and how much it asks a person to read. It needs stack costs.

orphan    A box of 2% or more that no arrow from the top reaches, although a drawn box leads to it
          through functions that each carry half of its cost.
leak      A box whose stack cost exceeds its self cost, plus that of the boxes it has arrows to, by
          10% of the run.
starved   A box of 10% or more whose drawn callers together have less than half of its stack cost.
unseen    A box of 5% or more that only dotted arrows reach, which stand for "no cost seen".
figures   More than 1.6 percentages for each box are written in boxes and on arrows.
"""

import collections
import re
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterable, Iterator

from .subject import SVG, Json, Picture, Subject, Unsuitable, Verdict, function_of

LEAST_ORPHAN, MOST_LEAK, LEAST_STARVED, LEAST_UNSEEN = 0.02, 0.10, 0.10, 0.05
MOST_FIGURES = 1.6
LONGEST_DOT_PT = 1.5


def is_dotted(arrow: ET.Element) -> bool:
    patterns = filter(None, (part.get("stroke-dasharray") for part in arrow.iter()))
    return any(float(re.split("[, ]", pattern)[0]) < LONGEST_DOT_PT for pattern in patterns)


def reached(start: str, following: Callable[[str], Iterable[str]]) -> set[str]:
    seen: set[str] = set()
    waiting = [start]
    while waiting:
        fresh = set(following(waiting.pop())) - seen
        seen |= fresh
        waiting += fresh
    return seen


def figures_a_box(picture: Picture) -> float:
    groups = [*picture.boxes.values(), *picture.edges.values()]
    lines = ("".join(text.itertext()) for group in groups for text in group.iter(SVG + "text"))
    return sum(len(re.findall(r"\d%", line)) for line in lines) / len(picture.boxes)


class Drawing:
    """A picture beside the figures of the whole profile."""

    def __init__(self, view: Json, picture: Picture) -> None:
        self.total: float = view["total"]
        self.nodes: dict[str, Json] = {node["id"]: node for node in view["nodes"]}
        self.arrows = picture.arrows
        self.whole = [box for box in picture.boxes if box in self.nodes]
        self.stack: dict[str, float] = {
            box: self.nodes[function_of(box, self.nodes)]["stack"] for box in picture.boxes
        }
        if not self.total or not self.stack or None in self.stack.values():
            raise Unsuitable("it has no stack costs")
        self.calls_to: dict[str, list[Json]] = collections.defaultdict(list)
        for edge in view["edges"]:
            self.calls_to[edge["to"]].append(edge)

    def above(self, box: str) -> list[str]:
        return [tail for tail, head in self.arrows if head == box]

    def below(self, box: str) -> list[str]:
        return [head for tail, head in self.arrows if tail == box]

    def is_orphan(self, box: str) -> bool:
        def heavy_callers(callee: str) -> Iterator[str]:
            for edge in self.calls_to[callee]:
                weight = edge["weight"]
                most = self.nodes[edge["from"]]["stack"] if weight is None else weight
                if most >= self.stack[box] / 2:
                    yield edge["from"]

        own = reached(box, self.below) | {box}
        is_top = reached(box, self.above) <= own
        return is_top and bool(reached(box, heavy_callers) & (set(self.whole) - own))

    def leaks(self, box: str) -> bool:
        own: float = self.nodes[box]["self"]
        passed_on = sum(self.stack[callee] for callee in self.below(box))
        return self.stack[box] - own - passed_on > MOST_LEAK * self.total

    def is_starved(self, box: str) -> bool:
        callers = self.above(box)
        return bool(callers) and sum(self.stack[c] for c in callers) < self.stack[box] / 2

    def is_unseen(self, box: str) -> bool:
        callers = self.above(box)
        return bool(callers) and all(is_dotted(self.arrows[c, box]) for c in callers)

    def faults(self) -> Iterator[tuple[str, str]]:
        for kind, least, has_fault in (
            ("orphan", LEAST_ORPHAN, self.is_orphan),
            ("leak", MOST_LEAK, self.leaks),
            ("starved", LEAST_STARVED, self.is_starved),
            ("unseen", LEAST_UNSEEN, self.is_unseen),
        ):
            for box in self.whole:
                if self.stack[box] >= least * self.total and has_fault(box):
                    yield kind, f"{box[:80]} ({self.stack[box] / self.total:.0%})"


def judge(subject: Subject) -> Verdict:
    picture = subject.picture()
    faults = list(Drawing(subject.view(), picture).faults())
    figures = figures_a_box(picture)
    if figures > MOST_FIGURES:
        faults.append(("figures", f"{figures:.1f} a box"))
    return Verdict(f"{len(picture.boxes)} boxes; {figures:.1f} figures a box", faults)
