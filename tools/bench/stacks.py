"""Generators for the formats that hold whole stacks."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from .model import Generated, Program, Stack, scaled

PERIOD_NS = 2_506_265


def folded_lines(program: Program, samples: Iterable[Stack]) -> Iterable[str]:
    names = [function.symbol for function in program.functions]
    return (";".join([names[frame] for frame in stack]) + " 1\n" for stack in samples)


def write_folded(path: Path, functions: int, samples: int, repeats: int = 1) -> Generated:
    program = Program(functions)
    stacks = list(program.samples(samples))
    with path.open("w") as out:
        for _ in range(repeats):
            out.writelines(folded_lines(program, stacks))
    return Generated([path], "samples", samples * repeats)


def folded(path: Path, scale: float) -> Generated:
    return write_folded(path, scaled(6000, scale), scaled(20_000, scale))


def write_fleet(path: Path, profiles: int) -> Generated:
    """Small profiles of one program, in a folder; `path` lists them by absolute name."""
    folder = path.with_suffix(".d").resolve()
    folder.mkdir(exist_ok=True)
    program = Program(500)
    lines = list(folded_lines(program, program.samples(2000)))
    members = [folder / f"host{number}.folded" for number in range(profiles)]
    for member in members:
        member.write_text("".join(program.random.choices(lines, k=5)))
    path.write_text("".join(f"{member}\n" for member in members))
    return Generated([path], "samples", 5 * profiles)


def write_perf(path: Path, functions: int, samples: int, repeats: int = 1) -> Generated:
    program = Program(functions)

    def frame(index: int, offset: int) -> str:
        function = program.functions[index]
        return (
            f"\t{function.address + offset:16x} {function.symbol}+{offset:#x} ({function.module})\n"
        )

    def chain(stack: Stack) -> str:
        # A caller's address is that of its call; the innermost frame's can be any.
        callers = [frame(caller, callee * 7 % 0x400) for caller, callee in pairwise(stack)]
        return frame(stack[-1], program.random.randrange(0x100)) + "".join(reversed(callers))

    chains = [chain(stack) for stack in program.samples(samples)]
    with path.open("w") as out:
        for number, text in enumerate(chains * repeats):
            seconds = 500 + number * PERIOD_NS / 1e9
            out.write(f"acme {4100 + number % 3} {seconds:12.6f}: {PERIOD_NS:10} cpu-clock: \n")
            out.write(text + "\n")
    return Generated([path], "samples", samples * repeats)


def perf(path: Path, scale: float) -> Generated:
    return write_perf(path, scaled(6000, scale), scaled(20_000, scale))


def sjsonnet(path: Path, scale: float) -> Generated:
    """The folded layout: sjsonnet's other two list 50 expressions at most."""
    program = Program(scaled(2000, scale))
    names = [f"{f.name} (lib/{f.package}/{f.owner}.libsonnet)" for f in program.functions]
    for index in range(5, len(names), 50):
        names[index] = "std." + program.random.choice(["foldl", "map", "format", "join"])
    entries = Counter(program.samples(scaled(30_000, scale)))
    with path.open("w") as out:
        for stack, count in entries.most_common():
            out.write(";".join([names[frame] for frame in stack]) + f" {count}\n")
    return Generated([path], "calls", entries.total())


def cpuprofile(path: Path, scale: float) -> Generated:
    program = Program(scaled(6000, scale))
    children: list[dict[int, int]] = [{}]  # for each node, function -> node; node 0 is the root
    samples = []
    for stack in program.samples(scaled(67_000, scale)):
        node = 0
        for frame in stack:
            node = children[node].setdefault(frame, len(children))
            if node == len(children):
                children.append({})
        samples.append(node + 1)
    hits = Counter(samples)
    call_frames = [
        f'"functionName":"{f.name}","scriptId":"{80 + len(f.owner)}","url":"file://{f.file("js")}",'
        f'"lineNumber":{f.line},"columnNumber":{f.line % 40}'
        for f in program.functions
    ]
    root = '"functionName":"(root)","scriptId":"0","url":"","lineNumber":-1,"columnNumber":-1'
    with path.open("w") as out:
        out.write('{"nodes":[')
        pending = [(0, root)]
        while pending:
            node, call_frame = pending.pop()
            ticks = hits[node + 1]
            text = f'"id":{node + 1},"callFrame":{{{call_frame}}},"hitCount":{ticks}'
            if children[node]:
                text += f',"children":{compact([child + 1 for child in children[node].values()])}'
            if ticks:
                text += f',"positionTicks":[{{"line":{node % 3000},"ticks":{ticks}}}]'
            out.write(f"{',' if node else ''}{{{text}}}")
            pending += [(child, call_frames[frame]) for frame, child in children[node].items()]
        deltas = [program.random.randint(480, 620) for _ in samples]
        out.write(f'],"startTime":1000,"endTime":{1000 + sum(deltas)},')
        out.write(f'"samples":{compact(samples)},"timeDeltas":{compact(deltas)}}}')
    return Generated([path], "samples", len(samples))


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def speedscope(path: Path, scale: float) -> Generated:
    program = Program(scaled(6000, scale))
    samples = list(program.samples(scaled(100_000, scale)))
    profile = {
        "type": "sampled",
        "name": "MainThread",
        "unit": "seconds",
        "startValue": 0,
        "endValue": len(samples) / 100,
        "samples": samples,
        "weights": [0.01] * len(samples),
    }
    frames = [{"name": f.name, "file": f.file("py"), "line": f.line} for f in program.functions]
    schema = "https://www.speedscope.app/file-format-schema.json"
    path.write_text(
        compact({"$schema": schema, "profiles": [profile], "shared": {"frames": frames}})
    )
    return Generated([path], "seconds", len(samples) / 100)


def varint(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(out + bytes([value]))


def message(*fields: tuple[int, int | bytes]) -> bytes:
    """Protocol buffer fields, each given as its number and its value."""
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def pprof(path: Path, scale: float) -> Generated:
    program = Program(scaled(4000, scale))
    strings = ["", "samples", "count", "cpu", "nanoseconds"]
    nanoseconds = message((1, 3), (2, 4))
    parts = [message((1, message((1, 1), (2, 2))), (1, nanoseconds))]
    locations: dict[tuple[int, int], bytes] = {}  # (function, offset) -> encoded id

    def location(function: int, offset: int) -> bytes:
        key = function, offset
        return locations.get(key) or locations.setdefault(key, varint(len(locations) + 1))

    counts = Counter(program.samples(scaled(60_000, scale)))
    for stack, count in counts.items():
        frames = stack[::3]  # Go's stacks are shallower than the model's
        ids = [location(caller, callee % 16) for caller, callee in pairwise(frames)]
        ids.append(location(frames[-1], program.random.randrange(4)))
        values = varint(count) + varint(count * 10_000_000)
        parts.append(message((2, message((1, b"".join(reversed(ids))), (2, values)))))
    for number, (index, offset) in enumerate(locations, 1):
        function = program.functions[index]
        line = message((1, index + 1), (2, function.line + offset))
        parts.append(message((4, message((1, number), (3, function.address + offset), (4, line)))))
    for number, f in enumerate(program.functions, 1):
        name = len(strings)
        strings += [f"acme/internal/{f.package}.(*{f.owner}).{f.name}", f.file("go")]
        parts.append(message((5, message((1, number), (2, name), (3, name), (4, name + 1)))))
    parts += [message((6, text.encode())) for text in strings]
    parts.append(message((11, nanoseconds), (12, 10_000_000)))
    path.write_bytes(gzip.compress(b"".join(parts), compresslevel=6, mtime=0))
    return Generated([path], "samples", counts.total())
