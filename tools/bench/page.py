"""The table of the HTML page's size, and of how soon Chromium opens it and answers a click."""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from .inputs import Input
from .measure import LIMIT_SECONDS, BenchError

CLICKS = ["Select", "In flame", "In tree", "Focus", "Invert", "Drag"]
HEADINGS = ["Page of", "MB:", "Open ms:", *(f"{click} ms:" for click in CLICKS)]
STEPS = Path(__file__).with_name("page_steps.js")


def times_in_chromium(page: Path) -> dict[str, list[float]]:
    """What page_steps.js logs."""
    flags = [
        "--headless",
        "--window-size=1280,720",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--enable-logging=stderr",
        f"--user-data-dir={page.parent / 'chromium'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    command = ["timeout", str(LIMIT_SECONDS), "chromium", *flags, page.as_uri()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        for line in browser.stderr or []:
            if found := re.search(r"times: (\{.*\})", line):
                browser.terminate()
                times: dict[str, list[float]] = json.loads(found[1])
                return times
    raise BenchError("the page did not finish its steps in Chromium")


def row(program: str, profile: Input) -> list[str]:
    if not shutil.which("chromium"):
        raise BenchError("chromium is not installed: run 'make bench-deps'")
    done = subprocess.run([program, "-T", "html", *profile.arguments], capture_output=True)
    if done.returncode:
        raise BenchError(f"{profile.label}: {done.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder) / "page.html"
        page.write_bytes(
            done.stdout + b'<script type="module">' + STEPS.read_bytes() + b"</script>"
        )
        times = times_in_chromium(page)
    return [
        profile.label,
        f"{len(done.stdout) / 1e6:.1f}",
        f"{times['Open'][0]:,.0f}",
        *(f"{statistics.median(times[click]):.0f}" for click in CLICKS),
    ]
