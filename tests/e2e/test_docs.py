"""The manual's commands, run as shown.

In a `console` block, each line that starts with `$ ` is a command, and what follows is its standard
output; `...` stands for any lines. The commands of one page share a folder that holds examples/.
"""

import os
import re
import subprocess
from pathlib import Path

from support import EXAMPLES, PROGRAM, ROOT, Case

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands_of(text):
    for block in re.findall(r"(?ms)^```console\n(.*?)^```$", text):
        yield from re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block)


def run_in(folder, command):
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    author = {
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env={**os.environ, **author, "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def trimmed_lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def anchors_of(page):
    """The ids that GitHub gives the page's headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(Case):
    def check_command(self, folder, command, shown):
        done = run_in(folder, command)
        expected, actual = trimmed_lines(shown), trimmed_lines(done.stdout)
        # A command may fail only where the page shows what it then says.
        if "2>&1" not in command:
            self.assertEqual(done.returncode, 0, done.stderr)
        pattern = "".join(r"(?:.*\n)*" if s == "..." else re.escape(s) + "\n" for s in expected)
        if not re.fullmatch(pattern, "".join(line + "\n" for line in actual)):
            self.assertEqual(actual, expected)

    def test_commands_print_what_is_shown(self):
        count = 0
        for number, page in enumerate(PAGES):
            folder = self.folder / str(number)
            folder.mkdir()
            (folder / "examples").symlink_to(EXAMPLES)
            for command, shown in commands_of(page.read_text(encoding="utf-8")):
                count += 1
                with self.subTest(page=page.name, command=command):
                    self.check_command(folder, command, shown)
        self.assertGreater(count, 50)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), f"{page.name}: {path}")

    def test_every_option_and_operator_is_described(self):
        help_text = self.output("-help")
        options = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
        for option in re.findall(r"(?m)^  (-[\w-]+)", help_text):
            self.assertRegex(options, f"`{option}[ `]")
        operators = re.search(r"valid: (.*)\)", self.refusal("-keep", "(?)", status=2))[1]
        language = (ROOT / "docs/predicates.md").read_text(encoding="utf-8")
        for operator in operators.split(", "):
            self.assertRegex(language, rf"`\({operator}[ )]")
            self.assertRegex(help_text, rf"\({operator}[ )]")
