"""Where outputs and progress go: files, links, devices, pipes and terminals."""

import contextlib
import errno
import os
import pty
import socket
import stat
import time
import unittest

from fault_case import (
    STACKS,
    FaultCase,
)


class Destinations(FaultCase):
    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(self):
        (self.folder / self.write("old.txt", "old" * 1000)).chmod(0o604)
        self.succeeds("in", "-o", "old.txt", "-o", "new.txt", umask=0o027)
        self.assertEqual((self.mode("old.txt"), self.mode("new.txt")), (0o604, 0o640))
        self.assertEqual(self.read("old.txt"), self.output("in"))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_an_old_file_keeps_its_owner(self):
        path = self.folder / self.write("old.txt", "old")
        os.chown(path, 1234, 5678)
        self.succeeds("in", "-o", "old.txt")
        self.assertEqual((path.stat().st_uid, path.stat().st_gid), (1234, 5678))

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_a_read_only_file_is_not_replaced(self):
        (self.folder / self.write("old.txt", "old")).chmod(0o444)
        self.assertIn("cannot write: Permission denied", self.fails("in", "-o", "old.txt"))

    def test_links_stay_links(self):
        (self.folder / self.write("site/old", "old")).chmod(0o600)
        links = {"a.txt": "site/hop", "site/hop": "old", "dangling.txt": self.folder / "site/new"}
        for link, target in links.items():
            (self.folder / link).symlink_to(target)
        self.succeeds("in", "-o", "a.txt", "-o", "dangling.txt")
        self.assertTrue(all((self.folder / link).is_symlink() for link in links))
        self.assertEqual([self.read("site/old"), self.read("site/new")], [self.output("in")] * 2)
        self.assertEqual(self.mode("site/old"), 0o600)

    def test_a_place_that_cannot_be_written_is_refused_before_reading(self):
        (self.folder / "loop").symlink_to("loop")
        (self.folder / "astray").symlink_to("nowhere/g")
        causes = {
            "tmp": errno.EISDIR,
            "nowhere/g": errno.ENOENT,
            "astray": errno.ENOENT,
            "in/g": errno.ENOTDIR,
            "loop": errno.ELOOP,
            "g" * 300: errno.ENAMETOOLONG,
            "/dev/fd/900": errno.EBADF,
        }
        for path, cause in causes.items():
            self.assertEqual(
                self.fails("missing", "-T", "txt", "-o", path),
                f"cgraph-prof: {path}: cannot write: {os.strerror(cause)}\n",
            )

    def test_the_longest_name_can_be_written(self):
        name = "g" * 251 + ".txt"
        self.succeeds("in", "-o", name)
        self.assertEqual(self.read(name), self.output("in"))

    def test_an_input_is_never_replaced_under_another_name(self):
        (self.folder / "soft.txt").symlink_to("in")
        os.link(self.folder / "in", self.folder / "hard.txt")
        for name in "soft.txt", "hard.txt":
            self.assertIn("is an input", self.fails("in", "-o", name, status=2))
        with open(self.folder / "in") as redirected:
            self.assertIn("is an input", self.fails("-o", "hard.txt", stdin=redirected, status=2))

    def test_one_file_cannot_be_two_outputs(self):
        err = self.fails("in", "-call-graph", "g.dot", "-o", "tmp/../g.dot", status=2)
        self.assertIn("is named as two different outputs", err)

    def test_a_fifo_stays_one(self):
        os.mkfifo(self.folder / "fifo.txt")
        run = self.start("in", "-o", "fifo.txt")
        self.assertEqual(self.read("fifo.txt"), self.output("in"))
        self.finish(run, 0)
        self.assertTrue((self.folder / "fifo.txt").is_fifo())

    def test_a_device(self):
        master, terminal = pty.openpty()
        with open(master, "rb", 0) as screen, open(terminal, "wb"):
            self.assertEqual(self.succeeds("in", "-T", "folded", "-o", os.ttyname(terminal)), "")
            self.assertIn(b"main;eval 5", screen.read(1000))

    def test_a_terminal_gets_no_binary(self):
        master, terminal = pty.openpty()
        with open(master, "rb"), open(terminal, "wb") as screen:
            err = self.fails("in", "-T", "png", stdout=screen, status=2)
        self.assertEqual(err, "cgraph-prof: png is not for a terminal; use -o FILE.png\n")

    def test_dev_stdout_is_the_shells_own_descriptor(self):
        (self.folder / "link").symlink_to("/dev/stdout")
        table = self.output("in", "-call-graph", "g.dot")
        for path in "/dev/stdout", "/dev/fd/1", "link":
            with self.subTest(path), open(self.folder / "log", "wb", 0) as log:
                log.write(b"before\n")
                self.succeeds("in", "-call-graph", path, stdout=log)
                log.write(b"after\n")
                self.assertEqual(self.read("log"), f"before\n{self.read('g.dot')}{table}after\n")

    def test_dev_stdout_may_be_a_socket(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.succeeds("in", "-T", "txt", "-o", "/dev/stdout", stdout=theirs)
            self.assertEqual(ours.recv(10000).decode(), self.output("in"))


class Progress(FaultCase):
    def start_on_terminal(self, *arguments, **options):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        run = self.start(*arguments, stderr=terminal, **options)
        os.close(terminal)
        run.master = master
        return run

    def screen(self, run):
        shown = b""
        with contextlib.suppress(OSError):  # how Linux reports the end of a terminal
            while chunk := os.read(run.master, 4096):
                shown += chunk
        return shown.decode()

    def feed(self, runs):
        """Returns once each has read most of it, since it is more than a pipe holds."""
        for run in runs:
            run.stdin.write(STACKS.encode() * 20000)
            run.stdin.flush()

    def test_it_shows_on_a_terminal_alone_and_is_erased(self):
        shown, interrupted = self.start_on_terminal(), self.start_on_terminal()
        hidden = [self.start_on_terminal("-quiet"), self.start_on_terminal(env={"TERM": "dumb"})]
        piped = self.start()
        runs = [shown, interrupted, piped, *hidden]
        self.feed(runs)
        time.sleep(1.1)
        self.feed(runs)
        self.interrupt(interrupted)
        self.assertEqual(self.finish(piped, 0)[1], "")
        for run in shown, *hidden:
            self.finish(run, 0)
        for run in shown, interrupted:
            line = r"\rcgraph-prof: reading <stdin> [\w., ]+\033\[K"
            self.assertRegex(self.screen(run), rf"^({line})+\r\033\[K$")
        self.assertEqual([self.screen(run) for run in hidden], ["", ""])

    def test_it_is_erased_before_a_message(self):
        os.mkfifo(self.folder / "slow")
        run = self.start_on_terminal("slow", "in", "missing")
        with open(self.folder / "slow", "w") as slow:
            time.sleep(1.1)
            slow.write(STACKS)
        self.finish(run, 1)
        self.assertRegex(self.screen(run), r"\033\[K\r\033\[Kcgraph-prof: missing: cannot open")
