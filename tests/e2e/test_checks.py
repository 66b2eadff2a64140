"""The project's own checks, in tools/, object to what they should."""

import os
import shutil
import subprocess
import unittest

from support import ROOT, Case


class ToolCase(Case):
    def command(self, *words, status=0):
        done = subprocess.run(
            words,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder)},
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class Includes(ToolCase):
    def check(self, includes, status):
        """Runs the check on a source that has only these includes."""
        source = self.folder / "source"
        shutil.rmtree(source, ignore_errors=True)
        for folder in "cg sources formats predicates render cli".split():
            shutil.copytree(ROOT / folder, source / folder, copy_function=lambda *_: None)
        for file, header in includes.items():
            self.write(source / file, f'#include "{header}"\n')
        (source / "tools").mkdir()
        self.command(shutil.copy(ROOT / "tools/check-includes", source / "tools"), status=status)

    def test_a_folder_includes_only_what_lies_below_it(self):
        for upper, lower in (
            ("cg/profile", "cg/base"),
            ("cg/graph", "cg/profile"),
            ("cg/compare", "cg/graph"),
            ("cg/view", "cg/compare"),
            ("formats/perf", "formats/input"),
            ("formats/perf", "formats/names"),
            ("formats/perf", "formats/native"),
            ("formats", "formats/native"),
            ("render/html", "render/text"),
            ("render", "cg/view"),
            ("cli", "predicates"),
        ):
            with self.subTest(upper, lower):
                self.check({f"{upper}/a.c": f"{lower}/a.h"}, status=0)
                self.check({f"{lower}/a.c": f"{upper}/a.h"}, status=1)

    def test_geometry_does_not_reach_the_model_by_way_of_a_header(self):
        geometry = {"render/picture/geometry/a.c": "render/picture/a.h"}
        self.check(geometry | {"render/picture/a.h": "cg/base/a.h"}, status=0)
        self.check(geometry | {"render/picture/a.h": "cg/view/a.h"}, status=1)


class Calls(ToolCase):
    def check(self, last, status):
        sources = {"a": "void b(void); void a(void) { b(); } int table = 1;"}
        sources |= {"b": "void c(void); void b(void) { c(); }", "c": last}
        self.command("cc", "-c", *(self.write(f"{name}.c", text) for name, text in sources.items()))
        return self.command(ROOT / "tools/check-calls", "a.o", "b.o", "c.o", status=status)

    def test_a_circle_is_shown_with_its_calls(self):
        said = self.check("void a(void); void c(void) { a(); }", status=1)
        self.assertCountEqual(
            said.splitlines()[1:], ["  a.o -> b.o: b", "  b.o -> c.o: c", "  c.o -> a.o: a"]
        )

    def test_data_closes_no_circle(self):
        self.check("extern int table; void c(void) { table++; }", status=0)


class ChangedFiles(ToolCase):
    def commit(self, name):
        self.command("git", "add", self.write(name, name))
        self.command("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-qm", name)

    def changed(self, *base):
        return self.command(ROOT / "tools/changed-files", *base).split()

    def test_all_without_a_base(self):
        self.assertEqual(self.changed(), ["all"])
        self.command("git", "init", "-qb", "main")
        self.commit("a")
        self.assertEqual(self.changed(), ["all"])
        self.assertEqual(self.changed("0" * 40), ["all"])

    def test_main_itself_goes_by_the_last_commit_that_was_checked_whole(self):
        self.command("git", "init", "-qb", "main")
        self.commit("a")
        self.write(".ci/tidied-commit", self.command("git", "rev-parse", "HEAD"))
        self.command("git", "add", ".ci")
        self.commit("b")
        self.assertEqual(self.changed(), [".ci/tidied-commit", "b"])

    def test_what_differs_from_the_base(self):
        self.command("git", "init", "-qb", "main")
        self.commit("a")
        self.command("git", "checkout", "-qb", "work")
        self.commit("b")
        self.commit("c")
        self.write("untracked", "")
        self.assertEqual(self.changed(), ["b", "c", "untracked"])
        self.assertEqual(self.changed("HEAD~"), ["c", "untracked"])


@unittest.skipUnless(shutil.which("clang-tidy"), "needs clang-tidy")
class Tidy(ToolCase):
    def tidy(self, changed, status):
        listed = self.write("changed", changed)
        self.command(ROOT / "tools/tidy", listed, "passed", "a.c", "-I.", status=status)

    def test_a_file_is_checked_when_it_or_what_it_depends_on_has_changed(self):
        self.write(".clang-tidy", "{Checks: '-*,misc-no-recursion', WarningsAsErrors: '*'}")
        self.write("a.c", '#include "sub/a.h"\nvoid g(void);\nvoid f(void) { CALLEE(); }\n')
        self.write("sub/a.h", "#define CALLEE g\n")
        self.tidy("all\n", status=0)
        self.write("sub/a.h", "#define CALLEE f\n")
        for changed in "all\n", "a.c\n", "sub/a.h\n", ".clang-tidy\n":
            self.tidy(changed, status=1)
        for changed in "", "other.c\n":
            self.tidy(changed, status=0)
