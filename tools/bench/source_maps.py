"""The time that a source map adds to reading a profile of a minified bundle."""

import json
import string
from pathlib import Path

from .measure import BenchError, measure, milliseconds

HEADINGS = ["Map, MB:", "Functions:", "Without it, CPU ms:", "With it:", "Added:", "Peak MB:"]

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
FUNCTIONS_PER_FILE, STATEMENTS = 40, 7
STATEMENT, MINIFIED = "  runningTotal = combineWithNextItem(runningTotal);\n", "t=n(t);"
# A segment for each token: its column in MINIFIED, its column in STATEMENT, and its name if any.
TOKENS = [(0, 2, 0), (2, 17, 1), (4, 37, 0), (5, 49)]


def vlq(number: int) -> str:
    rest, digits = abs(number) << 1 | (number < 0), ""
    while rest >= 32:
        digits, rest = digits + DIGITS[32 | rest & 31], rest >> 5
    return digits + DIGITS[rest]


def mappings(segments: list[tuple[int, ...]]) -> str:
    last, encoded = [0] * 5, []
    for fields in segments:
        encoded.append("".join(vlq(new - old) for new, old in zip(fields, last, strict=False)))
        last[: len(fields)] = fields
    return ",".join(encoded)


def write_build(folder: Path, files: int) -> int:
    """Writes a script of one line, its map, and a profile of every eighth function, which reaches
    every source. Returns the number of functions in the profile."""
    function = f"function a(t){{{MINIFIED * STATEMENTS}}}"
    segments: list[tuple[int, ...]] = []
    nodes: list[dict[str, object]] = []
    for number in range(files * FUNCTIONS_PER_FILE):
        source, line = number // FUNCTIONS_PER_FILE, number % FUNCTIONS_PER_FILE * (STATEMENTS + 2)
        start = number * len(function)
        segments += [(start, source, line, 0), (start + 9, source, line, 9)]
        for index in range(STATEMENTS):
            at = start + function.index(MINIFIED) + index * len(MINIFIED)
            segments += [(at + left, source, line + 1 + index, *rest) for left, *rest in TOKENS]
        if number % 8 == 0:
            frame = {"functionName": "a", "url": "file:///ci/app.js", "lineNumber": 0}
            frame["columnNumber"] = start + function.index("(")
            nodes.append({"id": number, "callFrame": frame, "hitCount": 1})
    text = "".join(
        f"function step{number}(runningTotal) {{\n{STATEMENT * STATEMENTS}}}\n"
        for number in range(FUNCTIONS_PER_FILE)
    )
    stated = {
        "version": 3,
        "sources": [f"src/part{number}.ts" for number in range(files)],
        "sourcesContent": [text] * files,
        "mappings": mappings(segments),
        "names": ["runningTotal", "combineWithNextItem"],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "app.js").write_text(function * files * FUNCTIONS_PER_FILE)
    (folder / "app.js.map").write_text(json.dumps(stated))
    (folder / "run.cpuprofile").write_text(json.dumps({"nodes": nodes}))
    return len(nodes)


def row(program: str, cache: Path, runs: int) -> list[str]:
    folder = cache / "bundle"
    functions = write_build(folder, 860)
    # The map is found only if the input is the folder.
    inputs = folder / "run.cpuprofile", folder
    plain, mapped = costs = measure([[program, str(each)] for each in inputs], runs)
    for cost in costs:
        if cost.failure:
            raise BenchError(cost.failure)
    size = (folder / "app.js.map").stat().st_size
    added = f"{(mapped.seconds - plain.seconds) * 1000:.0f}"
    times = [milliseconds(plain), milliseconds(mapped), added]
    return [f"{size / 1e6:.1f}", f"{functions:,}", *times, f"{mapped.megabytes:.0f}"]
