"""Recordings made with the real perf. They sample every page fault, so the counts are exact."""

import collections
import json
import os
import platform
import re
import shutil
import struct
import subprocess

from support import Case, nodes_by_name

PROGRAM = """\
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include "vendor/dependency.h"
#define APART __attribute__((noinline))
static volatile char *next;
static volatile int after;
static long page;
static inline __attribute__((always_inline)) void inlined(volatile char *at, long step) {
    for (int i = 0; i < 30; i++)
        at[i * step] = 1; // inlined
}
static APART void touch(int pages) {
    volatile char *at = next;
    long step = page;
    next += (pages + 30) * step;
    inlined(at, step); // inlining
    for (int i = 0; i < pages; i++)
        at[(30 + i) * step] = 2; // own
    after = getpid();
}
APART void descend(int depth) {
    if (depth)
        descend(depth - 1);
    else
        touch(70); // call
    after++;
}
static void *work(void *unused) {
    pthread_setname_np(pthread_self(), "worker");
    descend(0);
    return unused;
}
int main(int count, char **words) {
    page = sysconf(_SC_PAGESIZE);
    next = mmap(0, 2000 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)next, 2000 * page, MADV_NOHUGEPAGE);
    pthread_t thread;
    char mode = count > 1 ? words[1][0] : 0;
    if (mode == 't' && !pthread_create(&thread, 0, work, 0))
        return pthread_join(thread, 0);
    if (mode == 'l' && !kill(getppid(), SIGSTOP)) { /* perf, which then cannot keep up */
        for (int i = 0; i < 15; i++)
            descend(0);
        return kill(getppid(), SIGCONT);
    }
    for (int i = 0; mode == 's' && i < 5; i++)
        usleep(1000); /* each makes the scheduler account for the time before */
    descend(mode == 'd' ? 200 : 0); // outer
    borrowed(next, page);
    return 0;
}
"""

DEPENDENCY = """\
__attribute__((noinline)) void borrowed(volatile char *at, long step) {
    for (int i = 0; i < 20; i++)
        at[i * step] = 3;
}
"""

OVERLOADS = """\
#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>
#define APART __attribute__((noinline))
static long page = sysconf(_SC_PAGESIZE);
namespace { struct Area {
    volatile char *at;
    APART void fill(int pages) { while (pages--) at[pages * page] = 1; } // int
    APART void fill(double pages) { while (pages-- > 0) at[(50 + (int)pages) * page] = 1; } // real
}; }
template <class T> APART void each(T *at) {
    int steps[] = {100, 101, 102, 103, 104, 105, 106};
    std::for_each(steps, steps + 7, [=](int step) {
        at[step * page] = 1; // lambda
    });
}
int main() {
    void *start = mmap(0, 200 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(start, 200 * page, MADV_NOHUGEPAGE);
    Area area{(char *)start};
    area.fill(40);
    area.fill(25.0);
    each(area.at);
}
"""

FAULTS = ["-e", "page-faults:u", "-c", "1", "--user-callchains"]  # which needs no privilege
DWARF = ["--call-graph", "dwarf"]
FORBIDDEN = "permission|paranoid|not permitted|not implemented|can't access trace events"


def line_of(mark, source=PROGRAM):
    lines = source.splitlines()
    return next(at for at, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


class RecordingCase(Case):
    def setUp(self):
        super().setUp()
        self.env = {"HOME": str(self.folder), "DEBUGINFOD_URLS": ""}
        self.write("vendor/dependency.h", DEPENDENCY)
        self.compile()

    def tool(self, *command, check=True):
        env = {**os.environ, **self.env}
        return subprocess.run(
            command, cwd=self.folder, env=env, capture_output=True, text=True, check=check
        )

    def compile(self, *options, source=PROGRAM, name="app.c"):
        compiler = "gcc" if name.endswith(".c") else "g++"
        common = ["-D_GNU_SOURCE", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread"]
        (self.folder / "app").unlink(missing_ok=True)  # perf's copy may be a link to it
        self.tool(compiler, *common, *options, self.write(name, source), "-o", "app")

    def record(self, *options, mode="plain", event=FAULTS):
        common = ["--no-bpf-event", "-o", "perf.data", "-m", "1024"]
        done = self.tool("perf", "record", *common, *event, *options, "./app", mode, check=False)
        if done.returncode and re.search(FORBIDDEN, done.stderr, re.IGNORECASE):
            self.skipTest(f"the kernel forbids this recording: {done.stderr[:200]}")
        self.assertEqual(done.returncode, 0, done.stderr)
        return "perf.data"

    def as_text(self, *options):
        return self.write("run.perf", self.tool("perf", "script", *options).stdout)

    def run_program(self, *arguments, **options):
        return super().run_program(*arguments, env=self.env, **options)

    def costs(self, *arguments):
        """Self and stack cost, by name without its folder."""
        nodes = self.view(*arguments)["nodes"]
        return {os.path.basename(n["name"]): (n["self"], n["stack"]) for n in nodes}


class Reading(RecordingCase):
    def test_stacks_deeper_than_127_frames_are_whole(self):
        recording = self.record("--call-graph", "dwarf,16384", mode="deep")
        self.assertGreaterEqual(self.costs(recording)["main"][1], 120)
        self.assertNotIn("127 frames", self.output(recording))
        self.assertIn("127 frames", self.output(self.as_text()))

    def test_the_users_settings_do_not_turn_stacks_over_but_their_cache_counts(self):
        settings = f"[call-graph]\norder = caller\n[buildid]\ndir = {self.folder}/copies\n"
        self.write(".perfconfig", settings)
        recording = self.record("-g")
        (self.folder / "app").unlink()
        self.assertGreaterEqual(self.costs(recording)["touch"][0], 100)
        self.assertEqual(self.costs("-group", "line", recording)[f"app.c:{line_of('own')}"][0], 70)

    def test_lost_samples_are_reported(self):
        recording = self.record("-g", "-m", "1", mode="lose")
        done = self.run_program("-T", "json", recording)
        self.assertGreater(json.loads(done.stdout)["health"]["lost_pct"], 50)
        self.assertRegex(done.stderr, r"^[^\n]*perf lost \d+% of the samples[^\n]*\n$")

    def test_tracepoints_have_their_periods_and_frames(self):
        recording = self.record(event=["-e", "sched:sched_stat_runtime"], mode="sleep")
        periods = self.tool("perf", "script", "-F", "trace:period").stdout.split()
        view = self.view(recording)
        self.assertEqual(view["total"], sum(map(int, periods)))
        self.assertEqual(sum(node["self"] for node in view["nodes"]), view["total"])

    def test_a_folder_written_by_threads(self):
        folder = self.record("-g", "--threads")
        for name in (folder, f"{folder}/data"):
            self.assertGreaterEqual(self.costs(name)["touch"][0], 100)

    def test_a_recording_that_is_cut_short(self):
        path = self.folder / self.record("-g")
        start, size = struct.unpack_from("QQ", path.read_bytes(), 40)
        os.truncate(path, start + size - 20)
        self.assertIn("cut short", self.run_program(path).stderr)
        self.assertGreaterEqual(self.costs("-metric", "page-faults:u", path)["touch"][0], 100)

    def test_another_users_recording_that_only_perf_can_decode(self):
        if os.geteuid():
            self.skipTest("only root may give a file away")
        path = self.folder / self.record(*DWARF)
        machine = platform.machine().encode()
        start, _, end = path.read_bytes().rpartition(machine + b"\0")
        path.write_bytes(start + b"s390x".ljust(len(machine) + 1, b"\0") + end)
        os.chown(path, 12345, -1)
        message = self.refusal("perf.data")
        self.assertIn("pass a copy", message)
        self.assertNotIn(" -f", message)
        shutil.copy(self.folder / "perf.data", self.folder / "copy.data")
        self.assertIn("touch", self.costs("copy.data"))

    def test_a_renamed_thread_belongs_to_its_process(self):
        recording = self.record("-g", mode="thread")
        self.assertGreaterEqual(self.costs("-group", "thread", recording)["worker"][0], 100)
        self.assertEqual(list(self.costs("-group", "process", recording)), ["app"])


class Lines(RecordingCase):
    def assert_lines(self, profile, calls=()):
        costs = self.costs("-group", "line", profile)
        self.assertEqual(costs[f"app.c:{line_of('own')}"], (70, 70))
        self.assertEqual(costs[f"app.c:{line_of('inlined')}"], (30, 30))
        for call, least in calls:
            self.assertGreaterEqual(costs[f"app.c:{line_of(call)}"][1], least)

    def assert_no_lines(self, profile, cause):
        done = self.run_program("-group", "line", profile)
        self.assertNotIn("app.c", done.stdout)
        self.assertRegex(done.stderr, f"no source lines for [^ ]*/app.*: {cause}")

    def test_running_and_calling_lines(self):
        calls = [("call", 100), ("outer", 100)]
        for options, expected in [([], []), (["-g"], calls), (DWARF, [*calls, ("inlining", 30)])]:
            with self.subTest(options):
                self.assert_lines(self.record(*options), expected)
                self.assert_lines(self.as_text(), expected)
        self.record("-g")
        self.assert_lines(self.as_text("-F", "+srcline"), calls)

    def test_addresses_in_memory_serve_as_well_as_offsets_in_the_file(self):
        self.record(*DWARF)
        text = re.sub(
            r"(?m)^\t +([0-9a-f]{1,8}) ",
            lambda found: f"\t{int(found[1], 16) + 0x55AA12345000:16x} ",
            self.read(self.as_text()),
        )
        self.assert_lines(self.write("moved.perf", text), [("call", 100), ("inlining", 30)])

    def test_other_ways_to_build(self):
        for option in ["-no-pie", "-gdwarf-4", "-gsplit-dwarf", "-gz", "-Wl,--build-id=none"]:
            with self.subTest(option):
                self.compile(option)
                self.assert_lines(self.record("-g"), [("call", 100)])

    def test_a_separate_debug_file(self):
        self.tool("objcopy", "--only-keep-debug", "app", "app.debug")
        self.tool("objcopy", "--strip-debug", "--add-gnu-debuglink=app.debug", "app")
        self.assert_lines(self.record("-g", "--no-buildid-cache"))
        self.tool("gcc", "-D_GNU_SOURCE", "-g", "app.c", "-o", "app.debug", "-pthread")
        self.assert_no_lines("perf.data", "no debugging information")

    def test_agree_with_perf_report(self):
        self.compile(source=OVERLOADS, name="app.cc")
        marks = {"int": 40, "real": 25, "lambda": 7}
        expected = {f"app.cc:{line_of(mark, OVERLOADS)}": count for mark, count in marks.items()}
        report = ["report", "-q", "-n", "--no-children", "-g", "none", "--dsos", "app"]
        for options in ([], ["-g"], DWARF):
            with self.subTest(options):
                costs = self.costs("-group", "line", self.record(*options))
                ours = {name: cost for name, (cost, _) in costs.items() if name in expected}
                theirs = collections.Counter()
                text = self.tool("perf", *report, "--sort", "srcline").stdout
                for count, number in re.findall(r"% +(\d+) +\S+:(\d+)", text):
                    theirs[f"app.cc:{number}"] += int(count)
                self.assertEqual(ours, {name: theirs[name] for name in expected})
                for name, count in expected.items():  # a constant may have to be paged in too
                    self.assertIn(ours[name] - count, (0, 1))

    def test_a_rebuilt_object_gives_no_wrong_line(self):
        recording, text = self.record("-g"), self.as_text()
        os.utime(self.folder / text, (1, 1))
        self.compile(source="\n\n" + PROGRAM)
        self.assert_lines(recording)  # from perf's copy
        self.assert_no_lines(text, "written after the profile")
        self.compile("-O0", source="\n\n" + PROGRAM)
        os.utime(self.folder / "app", (0, 0))
        self.assert_no_lines(text, "changed")
        shutil.rmtree(self.folder / ".debug")
        self.assert_no_lines(recording, "changed")
        (self.folder / "app").unlink()
        self.assert_no_lines(text, "not found")
        os.mkfifo(self.folder / "app")
        self.assert_no_lines(text, "not found")

    def test_files(self):
        recording = self.record("-g")
        self.assertEqual(self.costs("-group", "file", recording)["dependency.h"], (20, 20))
        self.assertIn("borrowed", self.costs(recording))
        self.assertIn("borrowed", self.costs("-keep", "(library)", recording))
        self.assertNotIn("touch", self.costs("-keep", "(library)", recording))

    def test_functions_are_the_same_whether_or_not_lines_are_wanted(self):
        recording = self.record(*DWARF)
        plain, with_lines = self.view(recording), self.view("-show-line", recording)
        self.run_program(recording, "-o", "a.callgrind", "-o", "a.json")
        for view in (with_lines, json.loads(self.read("a.json"))):
            self.assertEqual(view["edges"], plain["edges"])
            self.assertEqual(
                [(node["id"], node["self"], node["stack"]) for node in view["nodes"]],
                [(node["id"], node["self"], node["stack"]) for node in plain["nodes"]],
            )
        self.assertEqual(nodes_by_name(with_lines)["main"]["file"], f"{self.folder}/app.c")
