"""A real flight recording: the JDK's compiler at work on a generated program."""

import re
import subprocess
import tempfile
from pathlib import Path

from .model import Generated

CLASSES = 160
SOURCE = """
class Part{n} {{
    Map<String, List<Integer>> index(List<String> words) {{
        return words.stream().filter(word -> word.length() > {n}).collect(
            Collectors.groupingBy(word -> word + {n}, TreeMap::new,
                Collectors.mapping(String::length, Collectors.toList())));
    }}
}}
"""
# Small allocation buffers give an event every few kilobytes, and so a large file in seconds.
SETTINGS = "settings=profile,jdk.ObjectAllocationInNewTLAB#enabled=true"
FLAGS = ["FlightRecorderOptions=stackdepth=2048", "TLABSize=2k", "-ResizeTLAB", "+UseSerialGC"]


def record(path: Path) -> Generated:
    """The total is the JDK's own count of the samples."""
    flags = [*FLAGS, f"StartFlightRecording=filename={path.resolve()},{SETTINGS}"]
    classes = "".join(SOURCE.format(n=n) for n in range(CLASSES))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Parts.java").write_text(
            "import java.util.*;\nimport java.util.stream.*;\n" + classes
        )
        command = ["javac", *(f"-J-XX:{flag}" for flag in flags), "Parts.java"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    summary = subprocess.run(["jfr", "summary", path], check=True, capture_output=True, text=True)
    counts = dict(re.findall(r"(jdk\.\w+) +(\d+)", summary.stdout))
    return Generated([path], "samples", int(counts["jdk.ExecutionSample"]))
