"""What the end-to-end tests share: running the program in a folder of its own."""

import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CGRAPH_PROF", str(ROOT / "build/cgraph-prof"))
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests/fixtures"
CORPUS = ROOT / "tests/corpus"
# The optional conformance corpus, for files that cannot be distributed with this project.
SHARED = Path(os.environ.get("CGRAPH_PROF_SHARED", ROOT.parent / "shared"))
SANITIZED = bool(os.environ.get("CGRAPH_PROF_SANITIZED"))


def needs_shared(path):
    """Skips a test unless the conformance corpus has this file or folder."""
    return unittest.skipUnless(path.exists(), f"needs {path.name} from the conformance corpus")


def nodes_by_name(view):
    return {node["name"]: node for node in view["nodes"]}


def edges_by_ends(view):
    return {(edge["from"], edge["to"]): edge for edge in view["edges"]}


def without_remarks(export):
    return "".join(line for line in export.splitlines(True) if not line.startswith("# "))


class Case(unittest.TestCase):
    """Each test runs in an empty temporary folder, self.folder."""

    maxDiff = None

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    @contextlib.contextmanager
    def subTest(self, *labels, **named_labels):
        """Says which case failed, which pytest would not."""
        try:
            yield
        except Exception:
            print("The failing case:", *labels, named_labels or "")
            raise

    def write(self, name, content):
        """Creates a file from text or bytes, and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run_program(self, *arguments, status=0, stdin=b"", env=None, **options):
        """Runs cgraph-prof and checks its status. stdout and stderr must be UTF-8."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=300,
            **options,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def run_tool(self, *command, **env):
        """The output of another program, such as a compiler, which must succeed."""
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, **env},
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def output(self, *arguments, **options):
        return self.run_program(*arguments, **options).stdout

    def view(self, *arguments, **options):
        """The JSON view."""
        return json.loads(self.output("-T", "json", *arguments, **options))

    def folded(self, *arguments, **options):
        """The stacks of the folded export."""
        return without_remarks(self.output("-T", "folded", *arguments, **options))

    def refusal(self, *arguments, status=1, **options):
        """The message of a run that must fail, and print nothing else."""
        done = self.run_program(*arguments, status=status, **options)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"^cgraph-prof: ")
        return done.stderr
