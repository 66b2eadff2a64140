"""Generators for the formats that hold a graph: callgrind, gprof, pstats and MLton."""

import marshal
import random
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from .model import Generated, LayeredProgram, Program, scaled


class Graph:
    """Samples added up by function and by call, so that the figures are consistent."""

    def __init__(self, program: Program, samples: int) -> None:
        self.own: Counter[int] = Counter()
        self.stack: Counter[int] = Counter()
        self.callees: dict[int, Counter[int]] = defaultdict(Counter)
        self.callers: dict[int, Counter[int]] = defaultdict(Counter)
        for sample in program.samples(samples):
            frames = list(dict.fromkeys(sample))
            self.own[frames[-1]] += 1
            self.stack.update(frames)
            for caller, callee in pairwise(frames):
                self.callees[caller][callee] += 1
                self.callers[callee][caller] += 1


class CallgrindNames:
    """Name compression: `(7) name` the first time, `(7)` from then on."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

    def __call__(self, name: str) -> str:
        if name in self.ids:
            return f"({self.ids[name]})"
        self.ids[name] = len(self.ids) + 1
        return f"({len(self.ids)}) {name}"


def instructions(chance: random.Random) -> tuple[str, int]:
    """The cost lines of one basic block, and their sum."""
    cost = int(chance.paretovariate(0.7)) % 100_000 + 1
    count = chance.randint(2, 30)
    lines = [f"+{chance.randint(1, 7)} {chance.choice('**0')} {cost}\n" for _ in range(count)]
    return "".join(lines), cost * count


def callgrind(path: Path, scale: float) -> Generated:
    """As with --separate-callers=1 --dump-instr=yes."""
    program = LayeredProgram(scaled(14_000, scale))
    graph = Graph(program, scaled(40_000, scale))
    blocks = [instructions(program.random) for _ in range(1000)]
    objects, files, names = CallgrindNames(), CallgrindNames(), CallgrindNames()

    def place(prefix: str, index: int, caller: int | None) -> str:
        f = program.functions[index]
        name = f"{f.symbol}(acme::internal::{f.owner} const&, unsigned long)"
        if caller is not None:
            name += f"'{program.functions[caller].symbol}"
        return (
            f"{prefix}ob={objects(f.module)}\n{prefix}fl={files(f.file('cc'))}\n"
            f"{prefix}fn={names(name)}\n"
        )

    contexts: list[tuple[int, int | None]] = [(0, None)]
    contexts += [(index, caller) for index in graph.callers for caller in graph.callers[index]]
    parts, total = [], 0
    for index, caller in contexts:
        function = program.functions[index]
        parts.append(f"\n{place('', index, caller)}{function.address:#x} {function.line} 1\n")
        total += 1
        for callee, weight in [*graph.callees[index].most_common(3), (None, 0)]:
            text, cost = program.random.choice(blocks)
            parts.append(text)
            total += cost
            if callee is not None:
                target = program.functions[callee]
                parts.append(place("c", callee, index))
                parts.append(f"calls={weight} {target.address:#x} {target.line} \n")
                parts.append(f"* * {weight * 900 // max(len(graph.callers[index]), 1) + 1}\n")
    with path.open("w") as out:
        out.write("# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\npid: 4100\n")
        out.write(f"cmd:  acme\npart: 1\n\npositions: instr line\nevents: Ir\nsummary: {total}\n")
        out.writelines(parts)
        out.write(f"\ntotals: {total}\n")
    return Generated([path], "Ir", total)


def gprof(path: Path, scale: float) -> Generated:
    """`gprof -b`, without cycles. A sample is one second, so that the total is a whole number."""
    program = LayeredProgram(scaled(30_000, scale), upward_share=0)
    graph = Graph(program, scaled(60_000, scale))
    total = graph.own.total()
    rank = {index: n for n, (index, _) in enumerate(graph.stack.most_common(), 1)}

    def name(index: int) -> str:
        return f"{program.functions[index].symbol}() [{rank[index]}]"

    def arc(callee: int, weight: int, shown: int) -> str:
        own = graph.own[callee] * weight / graph.stack[callee]
        calls = f"{weight:7}/{graph.stack[callee]:<7}"
        return f"{'':12} {own:7.2f} {weight - own:7.2f} {calls}     {name(shown)}\n"

    with path.open("w") as out:
        out.write("Flat profile:\n\nEach sample counts as 1 seconds.\n")
        out.write("  %   cumulative   self              self     total           \n")
        out.write(" time   seconds   seconds    calls   s/call   s/call  name    \n")
        so_far = 0
        for index in sorted(rank, key=lambda index: -graph.own[index]):
            own, calls = graph.own[index], graph.stack[index]
            so_far += own
            out.write(f"{100 * own / total:6.2f} {so_far:9.2f} {own:8.2f} {calls:8} ")
            out.write(f"{own / calls:8.2f} {1:8.2f}  {program.functions[index].symbol}()\n")
        out.write("\f\n\t\t\tCall graph\n\n\ngranularity: each sample hit covers 2 byte(s) ")
        out.write(f"for {100 / total:.2f}% of {total:.2f} seconds\n\n")
        out.write("index % time    self  children    called     name\n")
        for index, number in rank.items():
            own, stack = graph.own[index], graph.stack[index]
            callers = [arc(index, weight, by) for by, weight in graph.callers[index].items()]
            out.writelines(callers or [f"{'':49}<spontaneous>\n"])
            out.write(f"{f'[{number}]':6} {100 * stack / total:5.1f} {own:7.2f} {stack - own:7.2f}")
            out.write(f" {stack if callers else '':7}         {name(index)}\n")
            out.writelines(arc(to, weight, to) for to, weight in graph.callees[index].items())
            out.write("-" * 47 + "\n")
        out.write("\f\n")
    return Generated([path], "seconds", total)


def pstats(path: Path, scale: float) -> Generated:
    program = LayeredProgram(scaled(30_000, scale))
    graph = Graph(program, scaled(60_000, scale))
    keys = [(f.file("py"), f.line, f.name) for f in program.functions]

    def figures(index: int, calls: int) -> tuple[int, int, float, float]:
        return calls, calls, graph.own[index] * calls / graph.stack[index] / 1000, calls / 1000

    stats = {
        keys[index]: (
            *figures(index, calls),
            {keys[by]: figures(index, count) for by, count in graph.callers[index].items()},
        )
        for index, calls in graph.stack.items()
    }
    path.write_bytes(marshal.dumps(stats))
    return Generated([path], "seconds", graph.own.total() / 1000)


def mlton_successors(chance: random.Random, library: range) -> list[set[int]]:
    successors: list[set[int]] = [set() for _ in range(library.stop)]
    for copy in range(3, library.stop):
        if copy < library.start:
            caller = chance.randrange(2, copy)
            successors[caller].add(copy)
            if caller > 2 and chance.random() < 0.05:
                successors[copy].add(caller)
        if chance.random() < (0.7 if copy in library else 0.3):
            successors[copy].update(chance.choices(library, k=2))
    return successors


def write_mlton(path: Path, copies: int) -> Generated:
    """A stack profile at `path`, and its program's table beside it.

    As in real programs, a master has five copies on average. Most are inlined into one caller,
    some loop back to it, and the last tenth are a tangled library that is called from everywhere.
    """
    program = Program(max(copies // 5, 10))
    chance = program.random
    library = range(copies - copies // 10, copies)
    masters = ["<unknown>", "<gc>", "<main>"]
    masters += [f"{f.owner}.{f.name}\t{f.package}.sml: {f.line}" for f in program.functions]
    master_of = list(range(len(masters)))
    master_of += [3 + index for index in program.popular(library.start - len(masters))]
    master_of += [len(masters) + number // 5 for number in range(len(library))]
    masters += [f"List.loop\t$(SML_LIB)/basis/list/list.sml: {line}" for line in library[::5]]
    successors = mlton_successors(chance, library)
    own = [int(chance.paretovariate(1.2)) * (chance.random() < 0.3) for _ in master_of]
    own[1] = 0
    total = sum(own)
    own_by_master = [0] * len(masters)
    for master, cost in zip(master_of, own, strict=True):
        own_by_master[master] += cost

    def section(lines: list[str]) -> str:
        return "".join(f"{line}\n" for line in [str(len(lines)), *lines])

    def counters(costs: list[int]) -> str:
        stacks = [min(cost + int(total * chance.random() ** 40), total) for cost in costs]
        return section([f"{cost} {stack} 0" for cost, stack in zip(costs, stacks, strict=True)])

    sources = path.with_suffix(".sources")
    sources.write_text(
        "0x061d48a0\n"
        + section(masters)
        + section([f"{master} {copy}" for copy, master in enumerate(master_of)])
        + section(["".join(f"{copy} " for copy in sorted(each)) for each in successors])
    )
    header = f"MLton prof\ntime\nstack\n0x061d48a0\n{total} 0\n"
    path.write_text(header + counters(own) + counters(own_by_master))
    return Generated([sources, path], "time", total)


def mlton(path: Path, scale: float) -> Generated:
    return write_mlton(path, max(scaled(7000, scale), 50))
