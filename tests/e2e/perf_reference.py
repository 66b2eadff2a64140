"""What `perf script` would print without three flaws of its own, so that stacks can be compared.

- perf keeps a process's mappings after exec. It then takes the base of a library from the old
  program's mapping of it, and its unwinder stops or skips frames there.
- perf has inlined functions from binutils' addr2line. That puts the name of the symbol in place of
  a C++ function without a linker name, but only the first time that it is asked.
- Where gcc split a function and inlined one part back into the other, perf shows a recursive call.
"""

import collections
import itertools
import json
import os
import re
import struct
import subprocess

import perf_data as data

COMM, FORK, TRACING_DATA = 3, 7, 66
BY_EXEC = 1 << 13
FRAME = re.compile(r"^\t *([0-9a-f]+) (.+) \((.+)\)$", re.MULTILINE)


def without_mappings_from_before_exec(piped):
    """Before each exec, adds a record of a new process that inherits nothing."""
    parts, at = [piped[:16]], 16
    while at < len(piped):
        kind, flags, size = struct.unpack_from("IHH", piped, at)
        if kind == TRACING_DATA:
            size += struct.unpack_from("I", piped, at + 8)[0]
        record = piped[at : at + size]
        if kind == COMM and flags & BY_EXEC:
            (pid,) = struct.unpack_from("I", record, 8)
            name_end = (record.index(0, 16) + 8) // 8 * 8
            ids = struct.pack("4I", pid, 1, pid, 1)
            parts.append(data.record(FORK, ids + data.words(0) + record[name_end:], BY_EXEC))
        parts.append(record)
        at += size
    return b"".join(parts)


def output_of(command, lines):
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def is_part_of(inner, outer):
    """Such a part is "called" from the line that declares the function."""
    return inner["StartLine"] == outer["StartLine"] == outer["Line"]


def inlined_functions(path, addresses):
    """For each address, LLVM's names from the innermost one, spelled as perf spells them."""
    command = ["llvm-symbolizer", "--output-style=JSON", "--no-demangle", f"--obj={path}"]
    answers = (json.loads(line)["Symbol"] for line in output_of(command, addresses).splitlines())
    symbols = [
        "\t".join(a["FunctionName"] for a, b in itertools.pairwise(frames) if not is_part_of(a, b))
        for frames in answers
    ]
    lines = output_of(["c++filt", "-p", "-i"], symbols).splitlines()
    return [line.split("\t") if line else [] for line in lines]


def real_functions(path, addresses):
    """Of the aliases of a C function, perf takes the one that addr2line gives."""
    answer = output_of(["addr2line", "-a", "-f", "-i", "-e", path], addresses)
    blocks = re.split(r"^0x[0-9a-f]+\n", answer, flags=re.MULTILINE)[1:]
    return [block.splitlines()[-2] for block in blocks]


def folded_with_inlined_functions(text):
    """Completes the stacks of `perf script --no-inline`, for position-independent code."""
    addresses = collections.defaultdict(set)
    for address, symbol, path in FRAME.findall(text):
        if path.startswith("/") and symbol != "[unknown]" and "@plt" not in symbol:
            addresses[path].add(f"0x{address}")
    found = {}
    for path, each in addresses.items():
        answers = zip(each, inlined_functions(path, each), real_functions(path, each), strict=True)
        found |= {(path, address): (inlined, real) for address, inlined, real in answers}

    def names_of(address, symbol, path):
        if symbol == "[unknown]" and path != symbol:
            return [f"[unknown in {os.path.basename(path).strip('[]')}]"]
        inlined, real = found.get((path, f"0x{address}"), ([], "??"))
        is_alias = not re.match(r"\?\?|_Z", real) and not re.search(r"::|\.[a-z]", symbol)
        return [real if is_alias else symbol, *reversed(inlined)]

    samples = (reversed(FRAME.findall(sample)) for sample in text.strip().split("\n\n"))
    stacks = ([name for frame in frames for name in names_of(*frame)] for frames in samples)
    return "".join(f"{';'.join(stack) or '[unknown]'} 1\n" for stack in stacks)
