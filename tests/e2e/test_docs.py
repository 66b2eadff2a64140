"""The manual: its commands print what it shows, its links work, and it omits no option."""

import re
import subprocess

from manual import TUTORIAL, ManualCase, commands_of
from support import EXAMPLES, PROGRAM, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors_of(page):
    """The ids that GitHub gives the page's headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(ManualCase):
    def test_commands_print_what_is_shown(self):
        count = 0
        for number, page in enumerate(PAGES):
            if page == TUTORIAL:  # test_tutorial.py runs it, and allows for measured figures
                continue
            folder = self.folder / str(number)
            folder.mkdir()
            (folder / "examples").symlink_to(EXAMPLES)
            for command, shown in commands_of(page):
                count += 1
                with self.subTest(page=page.name, command=command):
                    self.check_command(folder, command, shown)
        self.assertGreater(count, 50)

    def test_the_makefile_for_figures_is_shown_as_it_is_and_works(self):
        makefile = (ROOT / "docs/embedding/Makefile").read_text(encoding="utf-8")
        self.assertIn(makefile, (ROOT / "docs/embedding.md").read_text(encoding="utf-8"))
        self.write("docs/embedding/Makefile", makefile)
        (self.folder / "examples").symlink_to(EXAMPLES)
        folder = self.folder / "docs/embedding"
        make = ["env", "-u", "MAKEFLAGS", "make", "-C", folder, f"CGRAPH_PROF={PROGRAM}"]
        subprocess.run(make, check=True)
        for name in ("parts", "transforms", "path"):
            width = re.search(r'width="(\d+)pt"', self.read(f"docs/embedding/{name}.svg"))[1]
            self.assertLessEqual(int(width), 800)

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
