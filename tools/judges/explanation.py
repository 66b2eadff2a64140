"""How well a picture's boxes explain a profile. It needs whole stacks, and about 500 samples.

lump      Over 10% of the run lies in one box's callees that are not drawn, or under no box.
          The boxes of a function that is split by caller count as one.
route     There are arrows A -> H and H -> B, each with 2% of the run, although no sample passes A,
          H and B.
missing   The user's code calls a library function directly, with 8% of the run, and it is not
          drawn.
"""

import collections
import itertools
import re

from .subject import Json, Subject, Unsuitable, Verdict, function_of

MOST_LUMP, LEAST_ARROW, LEAST_CALL = 0.10, 0.02, 0.08

Stack = tuple[str, ...]


def all_but(names: set[str]) -> str:
    quoted = (name.replace("\\", "\\\\").replace('"', '\\"') for name in sorted(names))
    return "(not (or " + " ".join(f'(is "{name}")' for name in quoted) + "))"


def largest_lump(subject: Subject, view: Json, names: set[str]) -> tuple[str, float]:
    """Who holds it, and its share of the run."""

    def place(node: Json) -> tuple[object, ...]:
        return node["name"], node["file"], node["line"], node["module"]

    own = {place(node): node["self"] for node in view["nodes"]}
    lumps: dict[str, float] = collections.defaultdict(float)
    for node in subject.view("-fold", all_but(names))["nodes"]:
        if node["name"] in names:
            lumps[node["id"]] += node["self"] - own.get(place(node), 0)
        else:
            lumps["no box"] += node["self"]
    holder = max(lumps, key=lumps.__getitem__)
    return holder, lumps[holder] / view["total"]


def drawn_stacks(subject: Subject, names: set[str]) -> dict[Stack, float]:
    def name_of(frame: str) -> str | None:
        """The export may put a module before a name, and a place after it."""
        bare = frame.split("`", 1)[-1].removesuffix("_[i]")
        if bare in names:
            return bare
        return next((name for name in sorted(names) if bare.startswith(name + " (")), None)

    stacks: dict[Stack, float] = collections.defaultdict(float)
    folded = subject.output("-fold", all_but(names), "-T", "folded")
    for line in folded.decode(errors="replace").splitlines():
        frames, _, cost = line.rpartition(" ")
        if re.fullmatch(r"[\d.]+", cost) and not line.startswith("# "):
            stacks[tuple(filter(None, map(name_of, frames.split(";"))))] += float(cost)
    return stacks


def passes(stack: Stack, route: Stack) -> bool:
    frames = iter(stack)
    return all(frame in frames for frame in route)


def false_routes(
    arrows: list[tuple[str, str]], name: dict[str, str], stacks: dict[Stack, float]
) -> list[Stack]:
    weight: dict[tuple[str, str], float] = collections.defaultdict(float)
    for stack, cost in stacks.items():
        for call in set(itertools.pairwise(stack)):
            weight[call] += cost
    least = LEAST_ARROW * sum(stacks.values())
    heavy = [(tail, head) for tail, head in arrows if weight[name[tail], name[head]] >= least]
    routes = {
        (name[first], name[middle], name[last])
        for first, middle in heavy
        for tail, last in heavy
        if tail == middle and first != last
    }
    return sorted(route for route in routes if not any(passes(stack, route) for stack in stacks))


def large_library_calls(subject: Subject, view: Json) -> set[str]:
    library = {node["id"]: node["name"] for node in subject.view("-keep", "(library)")["nodes"]}
    calls = (e for e in view["edges"] if e["from"] not in library and e["to"] in library)
    return {library[call["to"]] for call in calls if call["weight"] >= LEAST_CALL * view["total"]}


def judge(subject: Subject) -> Verdict:
    view, picture = subject.view(), subject.picture()
    if not view["total"] or any(edge["weight"] is None for edge in view["edges"]):
        raise Unsuitable("its calls have no costs")
    nodes = {node["id"]: node for node in view["nodes"]}
    name = {box: nodes[function_of(box, nodes)]["name"] for box in picture.boxes}
    names = set(name.values())

    holder, lump = largest_lump(subject, view, names)
    faults = [("lump", f"{holder[:80]} ({lump:.0%})")] if lump > MOST_LUMP else []
    for route in false_routes(list(picture.arrows), name, drawn_stacks(subject, names)):
        faults.append(("route", " -> ".join(frame[:40] for frame in route)))
    faults += [("missing", f[:100]) for f in sorted(large_library_calls(subject, view) - names)]
    return Verdict(f"the largest lump is {lump:.1%}, in {holder[:40]}", faults)
