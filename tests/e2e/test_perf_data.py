"""The direct reader of perf.data, against the real perf and on files that the tests write."""

import collections
import itertools
import json
import os
import pathlib
import platform
import re
import shutil
import struct
import subprocess
import unittest

import perf_data as data
import test_perf_recordings as recordings
from support import Case
from test_perf_recordings import DWARF, FAULTS

SIGNAL_AND_FORK = """\
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define APART __attribute__((noinline))
static volatile int after;
APART void touch(int pages) {
    volatile char *at = mmap(0, pages * 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    while (pages--)
        at[pages * 4096] = 1;
}
APART void handler(int signal) { touch(40); after++; }
APART void interrupted(void) { raise(SIGUSR1); after++; }
APART void child(void) { touch(60); _exit(0); }
APART void watch(void) {
    struct timespec now;
    for (int i = 0; i < 2000000; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}
int main(int count, char **words) {
    signal(SIGUSR1, handler);
    interrupted();
    if (!fork())
        child();
    if (words[1][0] == 'c')
        watch();
    return wait(0) < 0;
}
"""

NAMESAKES = """\
#define INLINED static inline __attribute__((always_inline))
static volatile char pages[20 << 16];
namespace {
struct Inner { INLINED void fill(int at) { pages[at << 16] = 1; } };
struct Outer { INLINED void fill(int at) { Inner::fill(at); } };
__attribute__((noinline)) void __start() { for (int i = 0; i < 20; i++) Outer::fill(i); }
}
int main() { __start(); return pages[1]; }
"""

# Describes a copy of its own code as a JIT compiler would, in perf's jitdump format.
JIT = """\
#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
__attribute__((section("model"))) void touch(volatile char *at, long step) {
    for (int i = 0; i < 25; i++)
        at[i * step] = 1;
}
extern char __start_model[], __stop_model[], __ehdr_start[];
static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}
int main(void) {
    const char *names[] = {NAMES};
    long page = sysconf(_SC_PAGESIZE), size = __stop_model - __start_model;
    char path[64], *code = mmap(0, page, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sprintf(path, "jit-%d.dump", getpid());
    FILE *dump = fopen(path, "w+");
    mmap(0, page, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0);
    struct { int words[6]; long time, flags; } header = {
        {0x4A695444, 1, 40, ((Elf64_Ehdr *)__ehdr_start)->e_machine, 0, getpid()}, now()};
    fwrite(&header, sizeof header, 1, dump);
    memcpy(code, __start_model, size);
    __builtin___clear_cache(code, code + size);
    for (long i = 0; i < sizeof names / sizeof *names; i++) {
        struct { int kind, size; long time; int pid, tid; char *at[2]; long length, index; }
        load = {0, 56 + strlen(names[i]) + 1 + size, now(), getpid(), getpid(),
                {code, code}, size, i};
        fwrite(&load, sizeof load, 1, dump);
        fwrite(names[i], strlen(names[i]) + 1, 1, dump);
        fwrite(code, size, 1, dump);
        char *fresh = mmap(0, 25 * page, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        ((void (*)(char *, long))code)(fresh, page);
    }
    return fclose(dump);
}
"""

OURS = {"touch", "inlined", "descend", "borrowed", "work", "main"}


def comparable(stacks):
    """Evens out the flaws of perf's text: it prints a function twice if a part of it was inlined
    back, misnames the linker's stubs, and names the label that follows a call in the loader."""
    counts = collections.Counter()
    for stack, count in stacks.items():
        names = ["_start" if name == "_dl_start_user" else name for name in stack]
        names = [name for name, _ in itertools.groupby(names) if name]
        if names and names[-1] == "@plt":
            names = []
        counts[tuple(itertools.dropwhile(lambda name: name.startswith("["), names))] += count
    return counts


def split_by_agreement(ours, perfs):
    """Of perf's stacks, those that ours continue further out, and those that differ otherwise.
    perf's unwinder gives up in an epilogue, in the vDSO and in JIT code."""
    ours, different, longer = ours - perfs, perfs - ours, collections.Counter()
    for stack in sorted(different, key=len, reverse=True):
        for own in ours:
            if own[len(own) - len(stack) :] == stack:
                taken = min(different[stack], ours[own])
                ours[own] -= taken
                different[stack] -= taken
                longer[stack] += taken
    return +longer, +different


def folded_stacks(case, *arguments, **options):
    """Samples by stack, with the outermost function first."""
    counts = collections.Counter()
    for line in case.folded("-metric", "samples", *arguments, **options).splitlines():
        stack, count = line.rsplit(" ", 1)
        counts[tuple(frame.split("`")[-1] for frame in stack.split(";"))] += int(count)
    return counts


@unittest.skipUnless(platform.machine() in ("x86_64", "aarch64"), "perf unwinds other machines")
class WithoutPerf(recordings.RecordingCase):
    stacks = folded_stacks

    def run_program(self, *arguments, **options):
        return Case.run_program(self, *arguments, env={**self.env, "PATH": "/none"}, **options)


class Recorded(WithoutPerf):
    def assert_same_as_perf(self, recording):
        ours = comparable(self.stacks(recording))
        perfs = comparable(self.stacks(self.as_text("-i", recording, "--max-stack", "8192")))
        self.assertEqual(ours.total(), perfs.total())
        different = split_by_agreement(ours, perfs)[1]
        self.assertLessEqual(different.total(), perfs.total() / 100, different)

    def assert_self_costs_as_reported(self, recording):
        options = ["--stdio", "--no-children", "-g", "none", "-F", "sample,sym", "--no-inline"]
        report = self.tool("perf", "report", "-i", recording, *options).stdout
        rows = re.findall(r"^ *(\d+) +\[\.\] (\w+)", report, re.MULTILINE)
        reported = {name: int(count) for count, name in rows if name in OURS}
        costs = self.costs("-fold", '"inlined"', recording)
        self.assertGreaterEqual(reported["touch"], 100)
        self.assertEqual({name: costs[name][0] for name in reported}, reported)

    def test_each_way_to_record(self):
        for options in (
            [],
            ["-g"],
            DWARF,
            ["-z", *DWARF],
            ["-g", "--threads"],
            ["-z", "--threads", *DWARF],
            ["-g", "--buildid-mmap"],
        ):
            with self.subTest(options=options):
                shutil.rmtree(self.folder / "perf.data", ignore_errors=True)
                recording = self.record(*options, mode="thread")
                self.assert_same_as_perf(recording)
                self.assert_self_costs_as_reported(recording)

    def test_a_pipe(self):
        self.record()  # skips the test if recording is forbidden
        command = ["perf", "record", "--no-bpf-event", "-m", "1024", *FAULTS, *DWARF, "-o", "-"]
        piped = subprocess.run(
            [*command, "./app"], cwd=self.folder, capture_output=True, check=True
        ).stdout
        saved = self.write("piped.data", piped)
        self.assert_same_as_perf(saved)
        self.assertEqual(self.stacks("-", stdin=piped), self.stacks(saved))

    def test_several_events(self):
        recording = self.record("-g", "-e", "minor-faults/period=10/u")
        for metric in ("page-faults", "minor-faults"):
            ours, perfs = (self.costs("-metric", metric, it) for it in (recording, self.as_text()))
            self.assertEqual(ours["touch"], perfs["touch"])

    def test_events_that_are_read_with_each_sample(self):
        for events in "{page-faults,task-clock,major-faults}:uS", "page-faults:uS":
            recording = self.record("-g", event=["-e", events, "-c", "7", "--user-callchains"])
            text = self.as_text()
            self.assertEqual(self.view(recording)["metrics"], self.view(text)["metrics"])
            for metric in self.view(text)["metrics"]:
                ours, perfs = (self.costs("-metric", metric, it) for it in (recording, text))
                self.assertEqual(ours["touch"], perfs["touch"])

    def test_jit_code_that_perf_injected(self):
        names = {
            "Ljava/io/File;read([[BLjava/lang/String;Z)I": "java.io.File.read(byte[][], "
            "java.lang.String, boolean)",
            "Lapp/Main;<init>()V": "app.Main<init>()",
            "Load (stub)": "Load (stub)",
        }
        self.compile(source=JIT.replace("NAMES", ", ".join(map(json.dumps, names))))
        self.record("-g", "-k", "1")
        self.tool("perf", "inject", "--jit", "-i", "perf.data", "-o", "jit.data")
        for source in "jit.data", self.as_text("-i", "jit.data"):
            nodes = self.view(source)["nodes"]
            costs = {node["name"]: node["self"] for node in nodes if node.get("module") == "[jit]"}
            self.assertEqual(costs, dict.fromkeys(names.values(), 25))

    def test_cxx_names(self):
        self.compile(source=recordings.OVERLOADS, name="app.cc")
        self.assert_same_as_perf(self.record("-g"))

    def test_a_local_cxx_function_keeps_its_scope_and_its_inlined_namesakes(self):
        self.compile(source=NAMESAKES, name="app.cc")
        stacks = self.stacks(self.record(*DWARF))
        inner = {stack[stack.index("main") :] for stack in stacks if "main" in stack}
        self.assertIn(("main", "(anonymous namespace)::__start", "fill", "fill"), inner)

    def test_code_without_call_frame_information_is_unwound_by_frame_pointers(self):
        self.compile("-g0", "-fno-asynchronous-unwind-tables", "-O0")
        stacks = self.stacks(self.record(*DWARF))
        ends = "_start", "main", "descend", "touch"
        whole = sum(count for stack, count in stacks.items() if (stack[0], *stack[-3:]) == ends)
        self.assertGreaterEqual(whole, 100)

    def test_a_label_inside_a_function_does_not_rename_it(self):
        labelled = recordings.PROGRAM.replace("next += (pages", '__asm__("label:"); next += (pages')
        self.compile(source=labelled)
        self.assertGreaterEqual(self.costs(self.record("-g"))["touch"][0], 100)

    def test_signal_handlers_and_children(self):
        self.compile("-fomit-frame-pointer", source=SIGNAL_AND_FORK)
        costs = self.costs(self.record(*DWARF))
        self.assertGreaterEqual(costs["interrupted"][1], 40)
        self.assertGreaterEqual(costs["child"][1], 60)
        self.assertGreaterEqual(costs["main"][1], 100)

    def test_the_vdso_and_the_kernel(self):
        self.compile(source=SIGNAL_AND_FORK)
        recording = self.record(*DWARF, mode="clock", event=["-e", "cpu-clock", "-F", "2000"])
        ours, perfs = self.view(recording), self.view(self.as_text())
        for stack in self.stacks(recording):
            if any("clock_gettime" in name for name in stack):
                self.assertIn("main", stack)
        in_kernel = [
            {n["name"]: n["self"] for n in view["nodes"] if "kernel" in (n.get("module") or "")}
            for view in (ours, perfs)
        ]
        self.assertEqual(*in_kernel)

    def test_a_stripped_program_has_a_node_for_each_function(self):
        symbols = self.tool("nm", "app").stdout
        start = int(re.search(r"(\w+) t touch", symbols)[1], 16)
        self.tool("strip", "app")
        recording = self.record(*DWARF)
        self.assertGreaterEqual(self.costs(recording)[f"[app+{start:#x}]"][0], 100)
        self.assertIn("do not strip", self.output(recording))

    def test_minidebuginfo_names_a_stripped_program(self):
        self.tool("objcopy", "--only-keep-debug", "app", "symbols")
        self.tool("strip", "--strip-debug", "symbols")
        self.tool("xz", "symbols")
        self.tool("objcopy", "--strip-all", "--add-section", ".gnu_debugdata=symbols.xz", "app")
        recording = self.record("-g", "--no-buildid-cache")
        self.assertGreaterEqual(self.costs(recording)["touch"][0], 100)
        os.truncate(self.folder / "symbols.xz", 200)
        self.tool("objcopy", "--update-section", ".gnu_debugdata=symbols.xz", "app")
        self.assertNotIn("touch", self.costs(recording))

    def test_a_comparison_does_not_pair_stripped_functions_by_address(self):
        self.write("old", "main;[app+0x1100] 9000\nmain;[app+0x1200] 1000\n")
        self.write("new", "main;[app+0x1200] 9000\nmain;[app+0x1300] 1000\n")
        view = self.view("-base", "old", "new", "-fail-if", "(grew 5)")
        self.assertCountEqual([n["name"] for n in view["nodes"]], ["main", "[unknown in app]"])

    def test_another_build_gives_no_names_until_the_right_one_is_found(self):
        recording = self.record("-g", "--no-buildid-cache")
        (self.folder / "kept").mkdir()
        shutil.copy(self.folder / "app", self.folder / "kept")
        self.compile("-O1")
        done = self.run_program(recording)
        self.assertNotIn("touch", done.stdout)
        self.assertRegex(done.stderr, "no function names for [^ ]*/app: changed since")
        self.assertNotIn("touch", self.costs("-symbol-path", ".", recording))
        self.assertIn("touch", self.costs("-symbol-path", "kept", recording))

    def test_without_a_build_id_a_newer_file_gives_no_names(self):
        recording = self.record("-g", "--no-buildid")
        later = (self.folder / recording).stat().st_mtime + 5
        os.utime(self.folder / "app", (later, later))
        self.assertNotIn("touch", self.costs(recording))
        self.assertNotIn("touch", self.costs("-symbol-path", ".", recording))
        (self.folder / "kept").mkdir()
        shutil.copy(self.folder / "app", self.folder / "kept")
        self.assertIn("touch", self.costs("-symbol-path", "kept", recording))

    def test_without_a_build_id_the_file_that_ran_is_preferred_to_another_builds_copy(self):
        (self.folder / "kept").mkdir()
        self.compile("-O1", "-Dtouch=older")
        shutil.copy(self.folder / "app", self.folder / "kept")
        self.compile("-O2")
        if subprocess.run(["lsattr", "-v", self.folder / "app"], check=False).returncode:
            self.skipTest("needs a file system whose inodes have generations")
        recording = self.record("-g", "--no-buildid")
        self.assertIn("touch", self.costs(recording))
        for grouping in [], ["-group", "line"]:
            self.assertEqual(
                self.costs("-symbol-path", "kept", *grouping, recording),
                self.costs(*grouping, recording),
            )


class Written(Case):
    def self_costs(self, content):
        nodes = self.view(self.write("perf.data", content))["nodes"]
        return {node["name"]: node["self"] for node in nodes}

    def jit_records(self):
        pid = os.getpid()
        path = pathlib.Path(f"/tmp/perf-{pid}.map")
        path.write_text("1000 100 old\n1040 10 new\n")
        self.addCleanup(path.unlink)
        samples = [data.sample(pid, 5, data.USER_MARK, at) for at in (0x1000, 0x1044, 0x1080)]
        return [*samples, data.end_of_round(), data.mapping(pid, 4, "//anon", 0x1000, 0x1000)]

    def test_records_count_in_order_of_time_and_later_jit_code_replaces_earlier(self):
        records = self.jit_records()
        for content in (
            data.as_file(records),
            data.as_pipe(records),
            data.as_pipe([data.compressed(b"".join(records))]),
        ):
            self.assertEqual(self.self_costs(content), {"old": 2, "new": 1})

    def test_another_hosts_code_is_not_named_from_files_here(self):
        start = 0xFFFFFFFF81000000
        records = [
            *self.jit_records(),
            data.mapping(0, 0, "[kernel.kallsyms]_text", start, 1 << 24, start, data.KERNEL),
            data.mapping(1, 0, "/bin/sh", 0x10000, 0x100000),
            data.sample(1, 6, data.KERNEL_MARK, start + 0x100000, data.USER_MARK, 0x18000),
        ]
        content = data.as_pipe(records, host="elsewhere")
        self.assertEqual(
            self.self_costs(content),
            {"[unknown in jit]": 3, "[unknown in kernel.kallsyms]": 1, "[unknown in sh]": 0},
        )
        notes = self.run_program("perf.data").stderr
        self.assertIn("no function names for the kernel", notes)
        self.assertIn("no function names for /bin/sh", notes)

    def test_both_layouts_of_time_off_the_cpu(self):
        pid, at_the_end = os.getpid(), 2**64 - 2**32
        start = [data.event_name("offcpu-time"), self.jit_records()[-1]]
        chain = data.words(2, data.USER_MARK, 0x1044)
        plain = data.words(0) + data.task(pid) + data.words(at_the_end, 700) + chain
        self.assertEqual(
            self.self_costs(data.as_pipe([*start, data.record(9, plain)])), {"new": 700}
        )
        raw = data.raw(data.task(pid) + data.words(700) + chain + data.words(0))
        from_bpf = data.sample(1, 9, rest=raw)
        self.assertEqual(
            self.self_costs(data.as_pipe([*start, from_bpf], data.WITH_RAW)), {"new": 700}
        )

    def test_the_fields_of_a_switch_are_where_the_recording_says(self):
        description = (
            "name: sched_switch\nID: 1\nformat:\n"
            "\tfield:pid_t next_pid;\toffset:4;\tsize:4;\n"
            "\tfield:long prev_state;\toffset:12;\tsize:8;\n"
        )
        records = [data.event_name("sched:sched_switch"), data.tracepoints(description)]
        sleeping, zombie, preempted = 1, 0x20, 0x100
        for us, thread, state, following in (
            (1, 7, sleeping, 8),
            (11, 8, preempted, 7),
            (14, 7, zombie, 8),
            (99, 8, sleeping, 7),
        ):
            fields = data.raw(struct.pack("=IIIQ", 0, following, 0, state))
            records.append(data.sample(thread, us * 1000, 9, rest=fields))
        view = self.view("-group", "state", "-", stdin=data.as_pipe(records, data.WITH_RAW))
        waits = {node["name"]: node["self"] for node in view["nodes"] if node["self"]}
        self.assertEqual(waits, {"blocked": 10_000, "preempted": 3_000})

    def test_a_sample_that_claims_too_many_frames_is_left_out(self):
        damaged = data.record(9, data.words(0, 1, 1, 1, 2**61 + 1, 7))
        recording = self.write("perf.data", data.as_file([damaged, data.sample(1, 2, 7)]))
        done = self.run_program("-T", "json", recording)
        self.assertEqual(json.loads(done.stdout)["total"], 1)
        self.assertIn("damaged samples are left out: 1", done.stderr)

    def test_the_fuzzers_seeds_are_whole_recordings(self):
        for title, content in data.seeds().items():
            with self.subTest(title):
                self.assertGreater(self.view("-", stdin=content)["total"], 0)
