"""Finding, inflating and generating the inputs, and checking what the program reads in them."""

import hashlib
import inspect
import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import arcs, flight, heaps, javac, logs, model, stacks, traces
from .measure import BenchError, progress
from .model import Generated

# Each takes the file to write and a scale, which is 1 for the benchmark.
GENERATORS: dict[str, Callable[[Path, float], Generated]] = {
    "perf": stacks.perf,
    "folded": stacks.folded,
    "callgrind": arcs.callgrind,
    "pprof": stacks.pprof,
    "cpuprofile": stacks.cpuprofile,
    "spesh": logs.spesh,
    "parrot": logs.parrot,
    "cog": logs.cog,
    "speedscope": stacks.speedscope,
    "gprof": arcs.gprof,
    "pstats": arcs.pstats,
    "sjsonnet": stacks.sjsonnet,
    "mlton": arcs.mlton,
    "jfr": flight.jfr,
    "trace": traces.trace,
    "heaptrack": heaps.heaptrack,
}


@dataclass(frozen=True)
class Input:
    label: str
    files: list[Path]
    # In the layout of facts.json: for each metric, its total and some self and stack costs.
    metrics: dict[str, dict[str, Any]]

    @property
    def arguments(self) -> list[str]:
        is_list = self.files[0].suffix == ".list"
        return ["-mlmon"] * is_list + [str(file) for file in self.files]


def generated(cache: Path, name: str, write: Callable[[Path], Generated]) -> Input:
    """Runs `write` unless the cache holds what today's generators would write."""
    modules = model, stacks, arcs, flight, heaps, javac, logs, traces
    sources = "".join(inspect.getsource(module) for module in modules)
    version = hashlib.sha256(sources.encode()).hexdigest()
    record = cache / f"{name}.json"
    known = json.loads(record.read_text()) if record.exists() else {}
    if known.get("version") != version or not all((cache / f).exists() for f in known["files"]):
        progress(f"generating {name}")
        record.unlink(missing_ok=True)
        made = write(cache / name)
        files = [file.name for file in made.files]
        known = {
            "version": version,
            "files": files,
            "metrics": {made.metric: {"total": made.total}},
        }
        record.write_text(json.dumps(known))
    return Input(name, [cache / file for file in known["files"]], known["metrics"])


def inflated(file: Path, cache: Path) -> Path:
    if file.suffix != ".zst":
        return file
    plain = cache / file.stem
    if not plain.exists() or plain.stat().st_mtime != file.stat().st_mtime:
        progress(f"inflating {file.name}")  # zstd gives the result its source's time, at the end
        subprocess.run(["zstd", "-dqf", str(file), "-o", str(plain)], check=True)
    return plain


def inputs_for(format_name: str, folder: Path, cache: Path) -> list[Input]:
    """The folder's NAME.FORMAT[.zst] files (NAME.pb.gz for pprof), or else a generated one."""
    extension = "pb.gz" if format_name == "pprof" else format_name
    files = sorted([*folder.glob(f"*.{extension}"), *folder.glob(f"*.{extension}.zst")])
    if not files:
        write = GENERATORS[format_name]
        made = [generated(cache, f"generated.{extension}", lambda path: write(path, 1))]
        if format_name == "jfr" and shutil.which("javac"):
            made.append(generated(cache, "javac.jfr", javac.record))
        return made
    facts_file = folder / "facts.json"
    facts = json.loads(facts_file.read_text()) if facts_file.exists() else {}
    plain = [inflated(file, cache) for file in files]
    return [Input(f.name, [f], facts.get(f.name, {}).get("metrics", {})) for f in plain]


def wrong_figures(program: str, profile: Input) -> list[str]:
    """Describes each expected figure that the program does not give."""
    wrong = []
    for metric, expected in profile.metrics.items():
        named = [(kind, name) for kind in ("self", "stack") for name in expected.get(kind, {})]
        tests = " ".join(f"(is {json.dumps(name, ensure_ascii=False)})" for _, name in named)
        options = ["-T", "json", "-names", "raw", "-keep", f"(or (top 1) {tests})"]
        command = [program, "-metric", metric, *options, *profile.arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise BenchError(f"{profile.label}: {done.stderr.strip()}")
        view = json.loads(done.stdout)
        if view["total"] != expected["total"]:
            wrong.append(f"total {metric}: expected {expected['total']}, found {view['total']}")
        for kind, name in named:
            found = sum(node[kind] for node in view["nodes"] if node["name"] == name)
            if found != expected[kind][name]:
                wrong.append(
                    f"{kind} {metric} of {name}: expected {expected[kind][name]}, found {found}"
                )
    return wrong
