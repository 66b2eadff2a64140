"""Generators for the virtual machines' logs: spesh, Parrot and Cog."""

import gzip
import re
from collections import deque
from pathlib import Path

from .model import Function, Generated, Program, scaled, words

SPESH_EXAMPLE = Path(__file__).resolve().parents[2] / "examples/spesh/primes.log.gz"
PARROT_OPS = words(
    "set set set set find_lex find_lex store_lex if unless eq ne lt add sub new null push shift "
    "getattribute setattribute isnull branch concat assign box get_hll_global find_method"
)


def spesh(path: Path, scale: float) -> Generated:
    """A real log over and over, each time about another compilation unit."""
    example = gzip.decompress(SPESH_EXAMPLE.read_bytes()).decode()
    units = Program(scaled(400, scale)).functions

    def retold(number: int, unit: Function) -> str:
        text = example.replace("primes.", f"lib/{unit.owner}/{unit.name}.")
        text = text.replace("ModuleLoader", unit.name)
        text = re.sub(r"'([a-z][\w-]*)' \(", rf"'\1-{unit.name}' (", text)
        return re.sub(r"(cuid: |' \()(\d+)", lambda m: f"{m[1]}{int(m[2]) + 20 * number}", text)

    with path.open("w") as out:
        out.writelines(retold(number, unit) for number, unit in enumerate(units))
    each = len(re.findall(r"^Specialization of ", example, re.MULTILINE))
    return Generated([path], "specializations", each * len(units))


def parrot(path: Path, scale: float) -> Generated:
    """Walks from each sampled stack to the next, call by call and return by return."""
    program = Program(scaled(1500, scale))
    chance = program.random

    def op(line: int, name: str) -> str:
        time = 480 + int(40 * chance.paretovariate(1.1)) % 100_000
        return f"OP:{{x{{line:{line}}}x}}{{x{{time:{time}}}x}}{{x{{op:{name}}}x}}\n"

    def switch(stack: list[int]) -> str:
        f = program.functions[stack[-1]]
        return (
            f"CS:{{x{{ns:parrot;{f.owner};{f.name}}}x}}{{x{{file:{f.file('pir')}}}x}}"
            f"{{x{{sub:{f.address:#x}}}x}}{{x{{ctx:{0x562BDBB00000 + 264 * len(stack):#x}}}x}}\n"
        )

    def run(stack: list[int], first: str, last: str) -> list[str]:
        names = [first, *chance.choices(PARROT_OPS, k=int(chance.expovariate(1 / 9))), last]
        line = program.functions[stack[-1]].line
        return [switch(stack), *(op(line + i // 2, name) for i, name in enumerate(names))]

    ops, wanted = 0, scaled(1_100_000, scale)
    stack, first = [0], "get_params"
    with path.open("w") as out:
        out.write("CLI: parrot acme.pir\nVERSION:2\n")
        for sample in program.samples(wanted):
            target = list(sample[:30])
            while stack != target and ops < wanted:
                calling = stack == target[: len(stack)]
                lines = run(stack, first, "invokecc" if calling else "returncc")
                out.writelines(lines)
                ops += len(lines) - 1
                stack = target[: len(stack) + 1] if calling else stack[:-1]
                first = "get_params" if calling else "get_results"
            if ops >= wanted:
                break
        out.write("END_OF_RUNLOOP:1\n")
    return Generated([path], "ops", ops)


def cog(path: Path, scale: float) -> Generated:
    """A thrashing code cache, whose oldest quarter is evicted whenever it is full."""
    program = Program(scaled(20_000, scale))
    chance = program.random
    methods = [
        f'"{"(nil)" if f.line % 5 == 0 else f.owner}","{f.name}{":" * (f.line % 2)}"'
        for f in program.functions
    ]
    capacity, compilations = scaled(3000, scale), scaled(400_000, scale)
    cache: deque[str] = deque()
    now = 3_792_909_200_000_000
    with path.open("w") as out:
        for index in program.popular(compilations):
            method = methods[index] if chance.random() < 0.5 else chance.choice(methods)
            now += chance.randint(20, 200)
            out.write(f'"methodJitted",{now},{method}\n')
            if chance.random() < 0.1:
                out.write(f'"ensureMethodIsCogged",{now},{method}\n')
            cache.append(method)
            if len(cache) == capacity:
                for _ in range(capacity // 4):
                    calls = int(chance.paretovariate(0.6)) % 1_000_000
                    out.write(f'"methodCollected",{now},{cache.popleft()},{calls}\n')
                out.write(f'"compactCompiledCode",{now}\n')
    return Generated([path], "compilations", compilations)
