"""Writes Chrome trace events, as a tracer of function calls would."""

import random
from pathlib import Path

from .model import Generated


def trace(path: Path, scale: float) -> Generated:
    """200 MB of spans on four threads, each written when it ends."""
    rng = random.Random(1)
    names = [f"handler_{i} (/srv/app/module_{i % 40}.py:{10 + i})" for i in range(2000)]
    total = 0
    with path.open("w") as out:
        out.write('{"traceEvents":[\n')
        for thread in range(4):
            now = start = 600_000_000
            stack = [(0, now)]
            steps = int(820_000 * scale)
            while stack:
                now += rng.randint(1, 9)
                steps -= 1
                if steps > 0 and (len(stack) == 1 or rng.random() < 0.9 - len(stack) / 20):
                    stack.append(((stack[-1][0] * 7 + rng.randint(1, 2)) % len(names), now))
                    continue
                name, began = stack.pop()
                out.write(
                    f'{{"pid":7,"tid":{thread},"ts":{began}.125,"ph":"X","cat":"fee",'
                    f'"dur":{now - began}.000,"name":"{names[name]}"}},\n'
                )
            total += now - start
        out.write('{"ph":"M","pid":7,"tid":0,"name":"process_name","args":{"name":"app"}}]}\n')
    return Generated([path], "duration", total)
