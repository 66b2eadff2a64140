"""`make install`, the manual page, the completions, and the source archive."""

import os
import pty
import re
import select
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from support import EXAMPLES, PROGRAM, ROOT, Case

BUILD = Path(PROGRAM).parent
PROFILE = EXAMPLES / "perf/calc-before.perf"
MAN_PAGE = "share/man/man1/cgraph-prof.1"
BASH_COMPLETION = "share/bash-completion/completions/cgraph-prof"
ZSH_COMPLETION = "share/zsh/site-functions/_cgraph-prof"


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", timeout=600, **options
    )
    if done.returncode:
        raise AssertionError(f"{command} exited with {done.returncode}:\n{done.stderr}")
    return done


def make(*arguments, cwd=ROOT, **options):
    """Runs make apart from the one that runs the tests."""
    inherited = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "DESTDIR", "PREFIX")
    env = {name: value for name, value in os.environ.items() if name not in inherited}
    return run("make", *arguments, cwd=cwd, env=env, **options)


def install(*arguments, **options):
    if not (BUILD / "libraries-found").exists():
        raise unittest.SkipTest("the program under test is not in a build folder")
    build = BUILD.relative_to(ROOT) if BUILD.is_relative_to(ROOT) else BUILD
    make("install", f"BUILD={build}", *arguments, **options)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def help_text():
    return run(PROGRAM, "-help").stdout


def help_options():
    return re.findall(r"^  (-\S+)", help_text(), re.M)


def help_terms(heading):
    section = help_text().split(f"\n{heading}:\n")[1].split("\n\n")[0]
    return [term for line in section.splitlines() for term in line[:22].replace(",", "").split()]


def version():
    return run(PROGRAM, "-version").stdout.split()[1]


class Install(Case):
    def test_stages_readable_files_whatever_the_umask(self):
        stage = self.folder / "a stage"
        install(f"DESTDIR={stage}", "PREFIX=/opt/cg", umask=0o077)
        prefix = stage / "opt/cg"
        files = files_under(prefix)
        self.assertEqual(
            {name for name in files if not name.startswith("share/doc/cgraph-prof/")},
            {"bin/cgraph-prof", MAN_PAGE, BASH_COMPLETION, ZSH_COMPLETION},
        )
        self.assertIn("share/doc/cgraph-prof/LICENSE", files)
        self.assertIn("share/doc/cgraph-prof/CHANGELOG.md", files)
        self.assertIn("share/doc/cgraph-prof/docs/formats/perf.md", files)
        for path in stage.rglob("*"):
            mode = 0o755 if path.is_dir() or path.parent.name == "bin" else 0o644
            self.assertEqual(path.stat().st_mode & 0o777, mode, path)

    def test_the_installed_program_draws_anywhere(self):
        install(f"PREFIX={self.folder}/prefix")
        self.write("run.folded", "main;work 3\n")
        run(self.folder / "prefix/bin/cgraph-prof", "run.folded", "-o", "g.svg", cwd=self.folder)
        self.assertIn("<title>main-&gt;work</title>", self.read("g.svg"))

    def test_uninstall_removes_only_what_was_installed(self):
        neighbours = {
            self.write("usr/local/bin/other", ""),
            self.write("usr/local/share/doc/other/README.md", ""),
        }
        install(f"DESTDIR={self.folder}")
        self.assertTrue((self.folder / "usr/local/bin/cgraph-prof").exists())
        make("uninstall", f"DESTDIR={self.folder}")
        self.assertEqual(files_under(self.folder), neighbours)
        self.assertEqual(list(self.folder.rglob("*cgraph-prof*")), [])


class Installed(Case):
    """The tests of a class share one installation, in self.prefix."""

    @classmethod
    def setUpClass(cls):
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.prefix = Path(temporary.name)
        install(f"PREFIX={cls.prefix}")


@needs("groff")
class ManualPage(Installed):
    def page(self):
        # As one long line for each paragraph, so that no word is broken.
        return run(
            "groff", "-man", "-Tutf8", "-P-cbou", "-rLL=2000n", self.prefix / MAN_PAGE
        ).stdout

    def test_groff_has_no_warning(self):
        for device in ("utf8", "ps"):
            done = run("groff", "-man", "-ww", "-z", f"-T{device}", self.prefix / MAN_PAGE)
            self.assertEqual(done.stderr, "")

    @needs("lexgrog")
    def test_whatis_finds_its_summary(self):
        summary = run("lexgrog", self.prefix / MAN_PAGE).stdout
        self.assertIn('"cgraph-prof - turn a profile into a legible call graph"', summary)

    def test_holds_every_entry_of_help(self):
        page = " ".join(self.page().lower().split())
        for line in re.findall(r"^  +(.*)", help_text(), re.M):
            for part in re.split("  +", line):
                self.assertIn(part.lower(), page)
        self.assertIn(f"cgraph-prof {version()}", page)

    def test_names_no_option_that_help_lacks(self):
        named = set(re.findall(r"(?<![\w-])-[a-zA-Z][a-z-]*", self.page()))
        self.assertEqual(named - {"-x", "-g", "-Rprofiling", "-ftime-trace"}, set(help_options()))


class Shell:
    """An interactive shell on a terminal, where cgraph-prof only prints its arguments."""

    def __init__(self, command, setup, folder):
        self.terminal, other_end = pty.openpty()
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "dumb", "LC_ALL": "C"},
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
            start_new_session=True,
        )
        os.close(other_end)
        self.type(f"cgraph-prof() {{ printf '<<%s>>\\n' \"$@\"; }}; {setup}; PS1=REA''DY")

    def type(self, keys):
        """Enters a line, and returns what is shown before the next prompt."""
        os.write(self.terminal, keys.encode() + b"\n")
        shown = b""
        while not re.search(rb"(>>|PS1=).*READY", shown, re.S):
            if not select.select([self.terminal], [], [], 60)[0]:
                raise AssertionError(f"the shell stopped after showing {shown!r}")
            shown += os.read(self.terminal, 65536)
        return shown.decode()

    def arguments(self, keys):
        return re.findall(r"<<(.*?)>>", self.type("cgraph-prof " + keys))

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


class Completion:
    """What both shells must do. Ctrl-O is bound to insert all the matches."""

    def setUp(self):
        super().setUp()
        for name in ("run.perf", "two words.perf", "old/base.perf"):
            self.write(name, "")
        self.shell = Shell(self.command, self.setup.format(prefix=self.prefix), self.folder)
        self.addCleanup(self.shell.close)

    def offered(self, line):
        return sorted(self.shell.arguments(line + "\x0f")[line.count(" ") :])

    def completed(self, line):
        return self.shell.arguments(line + "\t")

    def test_options_are_those_of_help(self):
        self.assertEqual(self.offered("-"), sorted(help_options()))
        self.assertEqual(self.completed("run.perf -max"), ["run.perf", "-max-nodes"])
        self.assertEqual(self.completed("--tol"), ["--tolerant"])

    def test_formats_and_types_are_those_of_help(self):
        self.assertEqual(self.offered("-format "), sorted(help_terms("Input formats")))
        self.assertEqual(self.offered("-T "), sorted(help_terms("Output types")))

    def test_choices_are_those_of_help(self):
        choices = re.findall(r"^  (-\S+) (\S+\|\S+)", help_text(), re.M)
        self.assertIn(("-theme", "light|dark|auto"), choices)
        for option, words in choices:
            self.assertEqual(self.offered(option + " "), sorted(words.split("|")))
        self.assertEqual(self.completed("-legend f"), ["-legend", "false"])

    def test_the_program_accepts_each_key_of_group(self):
        keys = self.offered("-group ")
        self.assertEqual(keys, ["dir", "file", "line", "module", "namespace", "package"])
        for key in keys:
            self.run_program("-group", key, PROFILE)

    def test_values_follow_two_dashes(self):
        self.assertEqual(self.completed("--theme d"), ["--theme", "dark"])
        self.assertEqual(self.completed("--format=spee"), ["--format=speedscope"])
        self.assertEqual(self.completed("--theme=\td"), ["--theme=dark"])
        self.assertEqual(self.completed("--base=ru"), ["--base=run.perf"])

    def test_files(self):
        self.assertEqual(self.completed("tw"), ["two words.perf"])
        self.assertEqual(self.completed("-gray ru"), ["-gray", "run.perf"])
        self.assertEqual(self.completed("-base ol\t"), ["-base", "old/base.perf"])
        self.assertEqual(self.completed("-o a -o ru"), ["-o", "a", "-o", "run.perf"])
        self.assertEqual(self.completed("--theme=dark ru"), ["--theme=dark", "run.perf"])

    def test_nothing_is_offered_where_it_cannot_stand(self):
        self.assertEqual(self.completed("-keep ru"), ["-keep", "ru"])
        self.assertEqual(self.completed("-- -max"), ["--", "-max"])


@needs("bash")
class BashCompletion(Completion, Installed):
    command = ["bash", "--norc", "--noprofile", "-i"]
    setup = (
        f". {{prefix}}/{BASH_COMPLETION}; "
        "bind 'set bind-tty-special-chars off'; bind 'C-o: insert-completions'"
    )


@needs("zsh")
class ZshCompletion(Completion, Installed):
    command = ["zsh", "-f", "-i"]
    setup = (
        "fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -u -D; "
        "all() {{ _main_complete; compstate[insert]=all; }}; "
        "zle -C all complete-word all; bindkey -e '^O' all"
    )


class Release(Case):
    def archive(self, source, build):
        make("dist", f"BUILD={build}", cwd=source)
        return source / build / f"cgraph-prof-{version()}.tar.gz"

    def test_an_unpacked_archive_gives_itself_again(self):
        first = self.archive(ROOT, self.folder / "first")
        with tarfile.open(first) as archive:
            members = archive.getmembers()
        self.assertEqual(
            {(member.uid, member.gid, member.uname) for member in members}, {(0, 0, "")}
        )
        self.assertEqual({member.mode for member in members}, {0o644, 0o755})
        self.assertEqual(len({member.mtime for member in members}), 1)

        run("tar", "-xf", first, "--no-same-permissions", cwd=self.folder, umask=0o077)
        source = self.folder / f"cgraph-prof-{version()}"
        self.write(source / "build/stale.o", "")
        self.assertTrue(self.archive(source, "build").read_bytes() == first.read_bytes())
        # A dry run fails if a file that the build needs is missing.
        self.assertIn("cli/main.c", make("--dry-run", "install", cwd=source).stdout)

    def test_the_package_has_the_version_of_the_program(self):
        changelog = (ROOT / "debian/changelog").read_text()
        self.assertRegex(changelog, rf"^cgraph-prof \({re.escape(version())}\)")

    def test_the_package_declares_each_library_of_the_build(self):
        lists = "".join(path.read_text() for path in ROOT.glob("tools/packages/build-*.txt"))
        control = (ROOT / "debian/control").read_text()
        self.assertEqual(
            set(re.findall(r"^ (\S+-dev),", control, re.M)),
            set(re.findall(r"^\S+-dev$", lists, re.M)) - {"libc6-dev"},
        )
