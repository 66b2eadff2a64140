"""The stacks of bpftrace, DTrace and bcc, and the trees of macOS's sample."""

from support import EXAMPLES, Case, nodes_by_name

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


class Sample(StackCase):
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
