"""Writes a recording of allocations, as heaptrack would."""

from pathlib import Path

from .model import Generated, Program, Stack, scaled

MOST_FRAMES = 60
ALLOCATIONS_PER_STACK = 50
SIZES = 16, 24, 32, 48, 64, 256, 4096


def heaptrack(path: Path, scale: float) -> Generated:
    """A million allocations, of which half are freed at once and most others later."""
    program = Program(scaled(5000, scale))
    dice, count = program.random, scaled(1_000_000, scale)
    lines = ["v 10400 3", "X ./acme", "I 1000 100000"]
    for n, function in enumerate(program.functions):
        for text in function.module, function.symbol, function.file("cc"):
            lines.append(f"s {len(text):x} {text}")
        strings = " ".join(f"{3 * n + i:x}" for i in (1, 2, 3))
        lines.append(f"i {function.address:x} {strings} {function.line:x}")

    traces: dict[Stack, int] = {(): 0}
    kinds: dict[tuple[int, int], int] = {}

    def trace_of(stack: Stack) -> int:
        if stack not in traces:
            lines.append(f"t {stack[-1] + 1:x} {trace_of(stack[:-1]):x}")
            traces[stack] = len(traces)
        return traces[stack]

    live: list[int] = []
    total = 0
    for stack in program.samples(count // ALLOCATIONS_PER_STACK):
        trace = trace_of(stack[:MOST_FRAMES])
        for size in dice.choices(SIZES, k=ALLOCATIONS_PER_STACK):
            if (size, trace) not in kinds:
                kinds[size, trace] = len(kinds)
                lines.append(f"a {size:x} {trace:x}")
            total += size
            live.append(kinds[size, trace])
            lines.append(f"+ {live[-1]:x}")
            if dice.random() < 0.9:
                at = -1 if dice.random() < 0.55 else dice.randrange(len(live))
                live[at], live[-1] = live[-1], live[at]
                lines.append(f"- {live.pop():x}")
    path.write_text("\n".join([*lines, f"# strings: {3 * len(program.functions)}", ""]))
    return Generated([path], "allocated", total)
