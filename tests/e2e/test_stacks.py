"""The stacks of bpftrace, DTrace and bcc, and the trees of macOS's sample."""

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

BPFTRACE = """Attaching 2 probes...
^C

@calls[app,\x20
    vfs_read+12
,\x20
    operator++7
    main+3
, 77]: 5
@calls[app, , , 77]: 2
@bytes[
\t7f01 malloc+4 (/lib/libc.so.6)
\t5501 0x5501 ([unknown])
]: 4096
@sizes[
    main+3
]:\x20
[1K, 2K)               2 |@@@@                                                |
@names[app]: 9
"""

DTRACE = """dtrace: description 'profile-99' matched 1 probe
CPU     ID                    FUNCTION:NAME
  6  29091                        :tick-60s\x20

  bash\x20
              genunix`read+0x1f

              libc.so.1`__read+0xa
              bash`main
                3

              bash`parse+0x2
              bash`main
  bash                                                              4
"""

BCC = """Tracing off-CPU time (us) of all threads by user + kernel stack... Hit Ctrl-C to end.
^C
    schedule
    --
    b'poll'
    -                top (12)
        900

    schedule
    -                cp (13)
        100
"""

SAMPLE = """Process:         My App [42]

Call graph:
    10 Thread_1   DispatchQueue_1: com.apple.main-thread  (serial)
    + 10 main  (in My App (beta)) + 12  [0x10]  main.c:3
    +   6 +[Page draw:]  (in My App (beta)) + 4,8,...  [0x20,0x24,...]  page.m:9
    +   ! 2 ???  (in <unknown binary>)  [0x99]
    +   3 +[Page draw:]  (in My App (beta)) + 40  [0x48]  page.m:12
    20 Thread_2: pool
      20 __psynch_cvwait  (in libsystem_kernel.dylib) + 8  [0x30]

Total number in stack (recursive counted multiple, when >=5):
        9       +[Page draw:]  (in My App (beta)) + 4  [0x20]
"""


class StackCase(Case):
    def stacks(self, text, *options):
        nodes = self.view(*options, self.write("in", text))["nodes"]
        return {node["name"]: (node["self"], node["stack"]) for node in nodes if node["stack"]}


class Stacks(StackCase):
    def test_each_map_with_stacks_is_a_metric(self):
        self.assertEqual(
            self.stacks(BPFTRACE), {"vfs_read": (5, 5), "operator+": (0, 5), "main": (0, 5)}
        )
        self.assertEqual(self.view("in")["total"], 7)
        self.assertEqual(self.view("in")["metrics"], ["bytes", "calls"])
        self.assertEqual(
            self.stacks(BPFTRACE, "-metric", "bytes"),
            {"malloc": (4096, 4096), "[unknown]": (0, 4096)},
        )

    def test_frames_in_the_style_of_perf_are_not_taken_for_its_own(self):
        self.assertEqual(
            self.view(self.write("in", BPFTRACE[BPFTRACE.index("@bytes") :]))["format"], "stacks"
        )

    def test_a_count_ends_a_dtrace_record_and_keys_are_no_frames(self):
        stacks = self.stacks(DTRACE, "-names", "raw")
        self.assertEqual(
            stacks, {"read": (3, 3), "__read": (0, 3), "parse": (4, 4), "main": (0, 7)}
        )

    def test_bcc_has_processes_and_offcputime_a_unit(self):
        self.assertEqual(self.stacks(BCC), {"schedule": (1000, 1000), "poll": (0, 900)})
        self.assertEqual(self.view("in")["unit"], "us")
        self.assertEqual(
            self.stacks(BCC, "-group", "process"), {"top": (900,) * 2, "cp": (100,) * 2}
        )

    def test_a_stray_line_and_a_cut_are_reported(self):
        said = self.run_program(self.write("in", "hello\n" + BCC + "\n    lost\n")).stderr
        self.assertIn("in:1: skipped 1 line", said)
        self.assertIn("ends in the middle of a stack", said)

    def test_the_example(self):
        view = self.view("-metric", "bytes", EXAMPLES / "stacks/calc.bpftrace")
        self.assertEqual(nodes_by_name(view)["remember"]["stack"], 137000)


def bcc(*lines, count, process="-                app (7)"):
    return "".join(f"    {line}\n" for line in [*lines, process]) + f"        {count}\n\n"


def bpftrace(*frames, count):
    lines = (frame if frame == ", " else f"        {frame}" for frame in frames)
    return "@[\n" + "\n".join(lines) + f"\n]: {count}\n"


def dtrace(*frames, count):
    return "\n" + "".join(f"{'':14}{frame}\n" for frame in frames) + f"{count:17}\n"


class Dialects(StackCase):
    def test_every_spelling_of_bcc_is_one_function(self):
        for frame, module in [
            ("parse+0x{:x} [my app]", "my app"),
            ("b'parse+0x{:x} [app]'", "app"),
            ("parse+0x{:x} [kernel]", "[kernel]"),
            ("#0  0x00007f00000012{0:02x} parse+0x{0:x} (/opt/app+0x12{0:02x})", "app"),
            ("4012{:02x}           parse", None),
        ]:
            with self.subTest(frame):
                text = bcc(frame.format(16), count=3) + bcc(frame.format(32), count=4)
                (node,) = self.view(self.write("in", text))["nodes"]
                self.assertEqual((node["name"], node["module"], node["self"]), ("parse", module, 7))

    def test_bpftrace_gives_files_lines_and_inlining(self):
        stacks = [
            ["draw+40@/m@v1/draw.c:10", "main+9@main.c:20"],
            ["[inlined] mix@hash.h:4", "draw+88@/m@v1/draw.c:14", "main+9@main.c:20"],
        ]
        printed = "".join(bpftrace(*stack, count=5) for stack in stacks)
        folded = "".join(";".join(reversed(stack)) + " 5\n" for stack in stacks)
        for text in printed, folded:
            with self.subTest(text):
                self.assertEqual(
                    self.stacks(text), {"mix": (5, 5), "draw": (5, 10), "main": (0, 10)}
                )
                view = self.view("in")
                self.assertEqual(nodes_by_name(view)["draw"]["file"], "/m@v1/draw.c")
                self.assertEqual(edges_by_ends(view)["draw", "mix"]["kind"], "inline")
                lines = self.stacks(text, "-group", "line")
                self.assertEqual([lines[key] for key in lines if key.endswith(":14")], [(0, 5)])

    def test_bccs_folded_stacks_have_modules_too(self):
        text = "main+0x2 [app];parse+0x1a [app] 3\nmain+0x2 [app];parse+0x2e [app] 4\n"
        self.assertEqual(self.stacks(text), {"parse": (7, 7), "main": (0, 7)})

    def test_an_inlined_frame_in_the_style_of_perf_joins_its_function(self):
        main = "\t20 main+9 (/app)\n]: 1\n"
        text = f"@[\n\t20 mix (inlined)\n{main}@[\n\t10 mix+4 (/app)\n{main}"
        self.assertEqual(self.stacks(text), {"mix": (2, 2), "main": (0, 2)})

    def test_the_kernel_is_the_callee_in_either_order(self):
        user, kernel = ["read+1", "main+2"], ["vfs_read+3", "entry_SYSCALL_64+4"]
        for text in [
            bpftrace(*user, ", ", *kernel, count=7),
            bpftrace(*kernel, ", ", *user, count=7),
            dtrace(*user, "", "unix`vfs_read", "unix`entry_SYSCALL_64", count=7),
        ]:
            with self.subTest(text):
                self.assertEqual(self.folded(self.write("in", text)).count(";"), 3)
                self.assertEqual(self.stacks(text)["vfs_read"], (7, 7))

    def test_stackcount_names_the_process_below_the_frames(self):
        text = "  malloc\n  main\n    my app [44]\n    10\n\nDetaching...\n"
        self.assertEqual(self.stacks(text), {"malloc": (10, 10), "main": (0, 10)})
        self.assertEqual(self.stacks(text, "-group", "process"), {"my app": (10, 10)})
        self.assertEqual(self.run_program("in").stderr, "")

    def test_the_waker_has_a_metric_of_its_own(self):
        waker = ["waker:           swapper/0 0", "timer", "wake_up", "--               --"]
        text = "Tracing blocked time (us) by user + kernel off-CPU and waker stack\n\n"
        text += bcc(*waker, "schedule", "main", process="target:          app 7", count=50)
        self.assertEqual(self.stacks(text), {"schedule": (50, 50), "main": (0, 50)})
        self.assertEqual(self.stacks(text, "-group", "process"), {"app": (50, 50)})
        self.assertEqual(
            self.stacks(text, "-metric", "wakeup"), {"wake_up": (50, 50), "timer": (0, 50)}
        )

    def test_dtraces_keys_are_neither_counts_nor_frames(self):
        record = dtrace("app`parse+0x4", count=30)
        for text in [
            f"{4242:9}{record}" * 2,
            f"{4242:17}{record}" * 2,
            f"{4242:9}\n{record}" * 2,
            f"\n{'':14}app`parse+0x4\n  Chat Helper{30:40}\n" * 2,
        ]:
            with self.subTest(text):
                self.assertEqual(self.stacks(text), {"parse": (60, 60)})
                self.assertEqual(self.view("in")["total"], 60)
        self.assertEqual(self.view(self.write("in", dtrace(count=5) + record))["total"], 35)

    def test_javas_inlined_methods_are_parted(self):
        text = dtrace("Lapp/Main;::run->Lapp/Util;::hash+0x20", count=6)
        self.assertEqual(self.stacks(text), {"app.Util.hash": (6, 6), "app.Main.run": (0, 6)})


class Health(StackCase):
    def health(self, text):
        view = self.view(self.write("in", text))
        return {key: round(value) for key, value in view["health"].items() if value}

    def test_stacks_at_the_limit_are_cut(self):
        for record, limit in (dtrace, 20), (dtrace, 100), (bpftrace, 127), (bcc, 127):
            with self.subTest(record, limit):
                frames = [f"app`f{i}" for i in range(limit)]
                whole = record(*frames[1:], "app`main", count=30)
                self.assertEqual(self.health(whole), {})
                self.assertEqual(self.health(whole + record(*frames, count=10)), {"cut_pct": 25})

    def test_a_longer_stack_shows_that_the_limit_was_raised(self):
        frames = [f"app`f{i}" for i in range(21)]
        self.assertEqual(self.health(dtrace(*frames[1:], count=9) + dtrace(*frames, count=9)), {})

    def test_broken_stacks_missing_symbols_and_drops(self):
        whole = dtrace("app`f", "app`main", count=30)
        for text, fault in [
            (dtrace("app`f", "0x10", count=10), "broken_pct"),
            (dtrace("app`0x10", "app`main", count=10), "no_symbol_pct"),
            ("dtrace: 10 aggregation drops on CPU 0\n", "lost_pct"),
        ]:
            with self.subTest(fault):
                self.assertEqual(self.health(whole + text), {fault: 25})

    def test_a_limit_is_found_in_any_format(self):
        frames = ["start", *(f"f{i}" for i in range(80))]
        whole = ";".join(frames[:40]) + " 30\n"
        self.assertEqual(self.health(whole + ";".join(frames[-64:]) + " 10\n"), {"cut_pct": 25})
        self.assertIn("25% of stacks are cut", self.output("in"))

    def test_a_limit_is_found_below_the_name_of_a_command(self):
        frames = ["main", *(f"f{i}" for i in range(140))]
        text = f"app;{';'.join(frames[:40])} 30\napp;{';'.join(frames[-127:])} 10\n"
        self.assertEqual(self.health(text), {"cut_pct": 25})
        whole = f"app;{';'.join(frames[:127])} 10\n"
        self.assertEqual(self.view(self.write("in", whole))["caveats"], [])

    def test_a_root_that_is_also_called_is_no_sign_of_a_limit(self):
        text = "eval;apply 30\n" + "eval;apply;" * 32 + "add 10\n"
        self.assertEqual(self.view(self.write("in", text))["caveats"], [])


class Sample(StackCase):
    def test_reports_in_one_file_are_added(self):
        both = SAMPLE + SAMPLE.replace("My App [42]", "Other [43]")
        self.assertEqual(
            self.stacks(both, "-group", "process"), {"My App": (30, 30), "Other": (30, 30)}
        )
        heading = "Analysis of sampling app (pid 7) every {} milliseconds\n"
        unlike = self.write("in", heading.format(2) + SAMPLE + heading.format(10) + SAMPLE)
        self.assertIn("another interval", self.run_program(unlike).stderr)

    def test_self_cost_is_what_the_children_leave(self):
        self.assertEqual(
            self.stacks(SAMPLE),
            {
                "main": (1, 10),
                "+[Page draw:]": (7, 9),
                "[unknown]": (2, 2),
                "__psynch_cvwait": (20, 20),
            },
        )
        self.assertEqual(nodes_by_name(self.view("in"))["main"]["module"], "My App (beta)")

    def test_threads_and_lines(self):
        threads = self.stacks(SAMPLE, "-group", "thread")
        self.assertEqual(threads, {"com.apple.main-thread": (10, 10), "pool": (20, 20)})
        self.assertEqual(self.stacks(SAMPLE, "-group", "line")["page.m:9"], (4, 6))

    def test_the_advice_on_waiting_works(self):
        pattern = self.run_program(self.write("in", SAMPLE)).stderr.split("'")[-2]
        self.assertEqual(self.view("-relative", "-ignore", pattern, "in")["total"], 10)

    def test_a_cut_and_a_bad_tree_are_reported(self):
        cut = self.run_program(self.write("in", SAMPLE[: SAMPLE.index("3 +[Page") + 5]))
        self.assertIn("ends within its call graph", cut.stderr)
        bad = self.write("in", SAMPLE.replace("! 2", "! 7"))
        self.assertIn("in:7: expected no more samples than the caller has", self.refusal(bad))
