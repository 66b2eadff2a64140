"""Running the manual's commands as they are shown.

In a `console` block, each line that starts with `$ ` is a command, and what follows is its standard
output; `...` stands for any lines. The commands of one page share a folder that holds examples/.
"""

import os
import re
import subprocess
from pathlib import Path

from support import PROGRAM, ROOT, Case

TUTORIAL = ROOT / "docs/tutorial.md"


def commands_of(page):
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"(?ms)^```console\n(.*?)^```$", text):
        yield from re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block)


def run_in(folder, command):
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    author = {
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    # The user's settings for Git and perf must not apply, nor perf fill the user's cache.
    settings = {"HOME": str(folder), "GIT_CONFIG_GLOBAL": os.devnull, "DEBUGINFOD_URLS": ""}
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env={**os.environ, **author, **settings, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def lines_of(text, tidy):
    return [tidy(line) for line in text.rstrip().splitlines()]


class ManualCase(Case):
    def check_command(self, folder, command, shown, tidy=str.rstrip):
        """Runs the command, and compares its output with `shown` once each line is tidied."""
        done = run_in(folder, command)
        expected, actual = lines_of(shown, tidy), lines_of(done.stdout, tidy)
        # A command may fail only where the page shows what it then says.
        if "2>&1" not in command:
            self.assertEqual(done.returncode, 0, done.stderr)
        pattern = "".join(r"(?:.*\n)*" if s == "..." else re.escape(s) + "\n" for s in expected)
        if not re.fullmatch(pattern, "".join(line + "\n" for line in actual)):
            self.assertEqual(actual, expected)
