"""The other tools that read our formats, as far as they are on PATH."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    commands: dict[str, list[str]]  # by format; the input's name follows
    slow: bool = True


def output_of(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    return (done.stdout + done.stderr).strip()


def version_in(text: str) -> str:
    found = re.search(r"\d+(\.\d+)+", text)
    return found[0] if found else "(version unknown)"


def gprof2dot() -> Peer | None:
    script = shutil.which("gprof2dot")
    if not script:
        return None
    # It has no --version, so the Python that it is installed for is asked.
    python = Path(script).with_name("python3")
    query = "import importlib.metadata as m; print(m.version('gprof2dot'))"
    version = output_of(str(python), "-c", query) if python.exists() else ""
    names = {"perf": "perf", "folded": "collapse", "callgrind": "callgrind"}
    names |= {"gprof": "prof", "pstats": "pstats"}
    commands = {ours: [script, "-f", theirs] for ours, theirs in names.items()}
    return Peer("gprof2dot", version_in(version.partition("\n")[0]), commands)


def callgrind_annotate() -> Peer | None:
    script = shutil.which("callgrind_annotate")
    if not script:
        return None
    return Peer(
        "callgrind_annotate", version_in(output_of(script, "--version")), {"callgrind": [script]}
    )


def pprof() -> Peer | None:
    """That of the newest Go. Its binary is timed, without the `go` command around it."""
    found = (shutil.which("go", path=folder) for folder in os.get_exec_path())
    versions = {go: version_in(output_of(go, "version")) for go in found if go}
    if not versions:
        return None
    go = max(versions, key=lambda go: [int(part) for part in re.findall(r"\d+", versions[go])])
    binary = output_of(go, "tool", "-n", "pprof")
    if not os.access(binary, os.X_OK):
        return None
    command = [binary, "-dot", "-symbolize=none"]
    return Peer("pprof", f"of Go {versions[go]}", {"pprof": command}, slow=False)


def jfr_print() -> Peer | None:
    program = shutil.which("jfr")
    if not program:
        return None
    version = version_in(output_of(str(Path(program).resolve().with_name("java")), "-version"))
    return Peer("jfr print", f"of JDK {version}", {"jfr": [program, "print"]})


def heaptrack_print() -> Peer | None:
    program = shutil.which("heaptrack_print")
    if not program:
        return None
    version = version_in(output_of(program, "--version"))
    return Peer("heaptrack_print", version, {"heaptrack": [program]}, slow=False)


def installed() -> list[Peer]:
    peers = callgrind_annotate(), gprof2dot(), heaptrack_print(), jfr_print(), pprof()
    return [peer for peer in peers if peer]
