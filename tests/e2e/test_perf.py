"""perf script output; test_perf_recordings.py has the real perf."""

import gzip
import itertools
import json
import os

from support import (
    CORPUS,
    EXAMPLES,
    Case,
    edges_by_ends,
    nodes_by_name,
    without_remarks,
)

TWO_SAMPLES = """\
my app 2 41/42 [003] 10.000001:       1000 cpu-clock:u: \n\
\t            1010 leaf+0x10 (/srv/app)
\t            2020 main+0x20 (/srv/app)

my app 2 41/42 [003] 10.000002:         30 cpu-clock:u: \n\
\t            2030 main+0x30 (/srv/app)

"""


def sample(*frames, header="app 1 1.0: 1 cycles:"):
    """Frames are given innermost first, as perf prints them."""
    return header + "\n" + "".join(f"\t{frame}\n" for frame in frames) + "\n"


def costs(view):
    return {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]}


class PerfCase(Case):
    def view_of(self, text, *arguments):
        return self.view(self.write("run.perf", text), *arguments)


class Samples(PerfCase):
    def test_samples_weigh_their_period(self):
        view = self.view_of(TWO_SAMPLES)
        self.assertEqual((view["format"], view["metric"]), ("perf", "cpu-clock"))
        self.assertEqual((view["unit"], view["total"]), ("ns", 1030))
        self.assertEqual(costs(view), {"leaf": (1000, 1000), "main": (30, 1030)})
        self.assertEqual(nodes_by_name(view)["leaf"]["module"], "app")

    def test_spellings_of_an_event_are_added_and_stay_valid(self):
        for plain, spellings in [
            ("cycles", ["cpu_core/cycles/P", "cpu_atom/cycles:ppp/", "cycles:u", "cpu-cycles"]),
            ("cpu-clock", ["cpu-clock:pppH", "cpu-clock/call-graph=fp,freq=99/u"]),
            ("sched:sched_switch", ["sched:sched_switch:k"]),
            ("cpu/event=0x3c/", ["cpu/event=0x3c/u", "cpu/event=0x3c/k"]),
        ]:
            with self.subTest(plain):
                text = "".join(sample("1 a (/x)", header=f"x 1 1.0: 7 {s}:") for s in spellings)
                view = self.view_of(text)
                self.assertEqual((view["metric"], view["total"]), (plain, 7 * len(spellings)))
                self.assertEqual(self.view_of(text, "-metric", spellings[0])["total"], 7)

    def test_unlike_events_stay_apart(self):
        for events in [
            ["probe_x:up", "probe_x:peek"],
            ["cpu/mem-loads,ldlat=30/P", "cpu/mem-loads,ldlat=90/P"],
            ["uncore_0/reads/", "uncore_1/reads/"],
        ]:
            with self.subTest(events):
                text = "".join(sample("1 a (/x)", header=f"x 1 1.0: 7 {e}:") for e in events)
                self.assertEqual(self.view_of(text)["total"], 7)

    def test_runs_with_other_modifiers_add_up(self):
        names = [
            self.write(event, sample("1 a (/x)", header=f"x 1 1.0: 7 {event}:"))
            for event in ("cpu-clock:ppp", "cpu-clock")
        ]
        self.assertEqual(self.view(*names)["total"], 14)

    def test_the_default_event_does_not_depend_on_order(self):
        for events, default in [
            (["faults", "faults", "cycles:u", "task-clock"], "task-clock"),
            (["faults", "faults", "cpu/cycles/"], "cycles"),
            (["misses", "faults:u", "faults:k"], "faults"),
            (["misses", "faults"], "faults"),
        ]:
            for order in itertools.permutations(events):
                with self.subTest(order):
                    text = "".join(sample("1 a (/x)", header=f"x 1 1.0: 7 {e}:") for e in order)
                    self.assertEqual(self.view_of(text)["metric"], default)

    def test_a_note_names_the_other_events(self):
        text = sample("1 a (/x)", header="x 1 1.0: 7 faults:") + sample(header="x 1 1.2: 2 cycles:")
        name = self.write("run.perf", text)
        self.assertIn("another event: faults", self.run_program(name).stderr)
        self.assertEqual(self.run_program("-metric", "faults", name).stderr, "")
        self.assertEqual(self.view(name, "-metric", "samples")["total"], 2)

    def test_any_header_field_may_be_missing(self):
        for header, metric, total in [
            ("app  1896 cycles: ", "cycles", 1),
            ("worker 2  1896 cycles: ", "cycles", 1),
            ("sshd: me  1896         25 cycles: ", "cycles", 25),
            ("app 18/19 [000] 25 cycles:", "cycles", 25),
            ("cycles: ", "cycles", 1),
            ("app 7 [001] 3.5: sched:sched_switch: prev_comm=a ==> b", "sched:sched_switch", 1),
            ("app 7 3.5:         25 ", "period", 25),
            ("app 7 3.5: ", "samples", 1),
            ("app  1896 ", "samples", 1),
            ("", "samples", 1),
        ]:
            with self.subTest(header):
                view = self.view_of(sample("    1 f (/x)", "    2 g (/x)", header=header) * 2)
                self.assertEqual(view["metric"], metric)
                self.assertEqual(costs(view), {"f": (2 * total,) * 2, "g": (0, 2 * total)})

    def test_without_call_chains(self):
        text = (
            "              dd 1 1.0:   5 cycles:      55b3637e0193 init+0x1a (/dd)\n"
            "              dd 1 1.1:   6 cycles:      7fbc1a856c48      55b3637e0194 init (/dd)\n"
            "              dd 1 1.2: PERF_RECORD_EXIT(1:1):(1:1)\n"
            "              dd 1 1.3:   7 cycles:  ffffffff81d4a717 other\n"
        )
        self.assertEqual(costs(self.view_of(text)), {"init": (11, 11), "other": (7, 7)})

    def test_without_call_chains_time_or_event(self):
        text = "              dd      55b3637e0193 init (/dd)\n" * 2
        self.assertEqual(costs(self.view_of(text)), {"init": (2, 2)})

    def test_without_call_chains_each_line_is_a_sample(self):
        for before, after in [
            ("", ""),
            ("", " (/dd)"),
            ("     my worker 1 ", ""),
            ("dd 7 1.5: cycles: ", "+0x2e (/dd) insn: 48 01 d0"),
            ("dd 7 1.5: cycles: ", "+0x2e (/dd) ilen: 3 insn: 48 01 d0"),
            ("dd 7 1.5: cycles: ", " (/dd) ABI:2    SP:0x7fffe00af488 "),
        ]:
            with self.subTest(before + after):
                text = "".join(f"{before}     55b3637e0193 {name}{after}\n" for name in "fgf")
                self.assertEqual(costs(self.view_of(text)), {"f": (2, 2), "g": (1, 1)})

    def test_folded_stacks_with_addresses_are_not_taken_for_perf(self):
        self.assertEqual(self.view_of("at 000055b3637e0193 f 2\n" * 2)["format"], "folded")

    def test_the_same_figures_however_it_was_saved(self):
        clean = self.view_of(TWO_SAMPLES)
        for text in [
            TWO_SAMPLES.replace("\n", "\r\n"),
            TWO_SAMPLES.replace("\t", "    "),
            TWO_SAMPLES.replace("\n\n", "\n\t\n"),
            TWO_SAMPLES.replace("(/srv/app)\n", "(/srv/app+0x10)\n  app.c:12\n"),
            TWO_SAMPLES.replace("(/srv/app)", "(/srv/a)b/app (deleted))"),
            TWO_SAMPLES.rstrip(),
            TWO_SAMPLES.replace("10.0", "10,0"),
            TWO_SAMPLES.replace("\t            ", ""),
            "# ========\n# event : name = cycles:\n#\n" + TWO_SAMPLES,
            TWO_SAMPLES.encode("utf-16"),
            gzip.compress(TWO_SAMPLES.encode()),
        ]:
            with self.subTest(text):
                self.assertEqual(self.view_of(text), clean)

    def test_more_distinct_addresses_than_are_remembered(self):
        name = "f" * 1000
        text = "".join(sample(f"{at:x} {name} (/x)", "1 main (/x)") for at in range(20000))
        self.assertEqual(costs(self.view_of(text)), {name: (20000, 20000), "main": (0, 20000)})


class Health(PerfCase):
    WHOLE = sample("1 f (/x)", "2 main (/x)")

    def health(self, text, *arguments):
        view = self.view_of(text, *arguments)
        return {key: round(value) for key, value in view["health"].items() if value}

    def test_a_sound_recording_says_nothing(self):
        worker = sample("1 f (/x)", "2 [unknown] (/lib/libstdc++.so.6)")
        below_garbage = sample("2 main (/x)", "3 __libc_start_main (/c)", "4 [unknown] ([unknown])")
        kernel = sample("ffffffff81000001 idle ([kernel.kallsyms])")
        view = self.view_of((self.WHOLE + worker + below_garbage + kernel) * 20)
        self.assertEqual((view["caveats"], set(view["health"].values())), ([], {0}))

    def test_stacks_at_perfs_limit_are_cut(self):
        deep = ["1 f (/x)"] * 127
        for frames in [
            deep,
            ["1 g (inlined)", *deep],
            ["ffffffff81000001 k ([kernel.kallsyms])", *deep],
        ]:
            self.assertEqual(self.health(sample(*frames) + self.WHOLE * 3), {"cut_pct": 25})
        self.assertIn("127 frames", self.output(self.write("run.perf", sample(*deep))))
        self.assertEqual(self.health(sample(*deep[1:], "2 main (/x)")), {})

    def test_a_stack_that_outgrew_its_copy_is_cut(self):
        text = sample("1 f (/x)", "ffffffffffffffff [unknown] ([unknown])") + self.WHOLE
        self.assertRegex(self.output(self.write("run", text * 20)), "50% .* cut .*dwarf,65528")

    def test_broken_stacks(self):
        for frames in [["3 g (/x)"], ["3 g (/x)", "1 f (/x)"], ["3 g (/x)", "0 [unknown]"]]:
            with self.subTest(frames):
                self.assertEqual(self.health(sample(*frames) + self.WHOLE * 3), {"broken_pct": 25})
        self.assertEqual(self.health("x 1 1.0: 1 cycles:      55b3637e0193 g (/x)\n" * 20), {})

    def test_a_stack_that_ends_in_jit_code_is_broken(self):
        jit = ["1 eval (/python)", "2 py::f:/a.py (/tmp/perf-1.map)"]
        text = sample(*jit) * 10 + sample(*jit, "3 main (/python)") * 10
        self.assertRegex(self.output(self.write("run", text)), "50% .* broken .*record with -g")
        self.assertEqual(self.health(sample(*jit)), {"broken_pct": 100})

    def test_a_frame_printed_twice_is_no_recursion(self):
        kernel = "ffffffff81000001 k ([kernel.kallsyms])"
        for frames, stack in [
            ([kernel, "1 f (/x)", "1 f (/x)"], "main;f;k"),
            ([kernel, "1 f (inlined)", "1 f (inlined)"], "main;f;k"),
            (["1 f (/x)", "1 f (/x)"], "main;f"),
            (["5 g (/x)", "1 __GI___libc_write (/c)", "1 __GI___libc_write (/c)"], "main;write;g"),
            (["1 f (/x)", "1 f (/x)", "5 f (/x)"], "main;f;f;f"),
            (["5 f (/x)", "1 f (/x)", "1 f (/x)"], "main;f;f;f"),
        ]:
            with self.subTest(frames):
                folded = self.folded(self.write("run", sample(*frames, "9 main (/x)")))
                self.assertEqual(folded.replace("_[k]", "").split()[0], stack)

    def test_cost_without_symbols(self):
        text = sample("1 [unknown] (/x)", "2 main (/x)", header="app 1 1.0: 3 cycles:") + self.WHOLE
        self.assertIn("75% of cost has no symbol", self.output(self.write("run", text * 20)))

    def test_lost_samples(self):
        for message in [
            "app 1 1.0: PERF_RECORD_LOST lost 10\n",
            "Warning:\nProcessed 40 samples and lost 25.00%!\n",
        ]:
            with self.subTest(message):
                done = self.run_program(self.write("run.perf", self.WHOLE * 30 + message))
                self.assertIn("25% of samples were lost", done.stdout)
                self.assertIn("run.perf: perf lost 25%", done.stderr)

    def test_is_of_all_inputs_whatever_is_done_to_them(self):
        good = self.write("good", self.WHOLE * 30)
        bad = self.write("bad", self.WHOLE * 20 + sample("3 g (/x)") * 50)
        line = "50% of stacks are broken"
        self.assertIn(line, self.output(good, bad))
        self.assertIn(line, self.output("-focus", "main", "-fold", "f", good, bad))
        self.assertIn(line, self.output("-T", "svg", good, bad))
        self.assertNotIn("broken", self.output("-T", "svg", "-numbers", "false", good, bad))
        self.assertIn("Before: 71% of stacks", self.output("-base", bad, good))
        self.assertIn("After: 71% of stacks", self.output("-base", good, bad))


class Tasks(PerfCase):
    @staticmethod
    def task(name, ids, period, time="1.0"):
        return sample(f"1 main (/bin/{name})", header=f"{name} {ids} {time}: {period} cycles:")

    def selves(self, text, *arguments):
        return {node["name"]: node["self"] for node in self.view_of(text, *arguments)["nodes"]}

    def test_threads_and_processes(self):
        text = (
            "swapper 0/0 0.0: PERF_RECORD_COMM exec: server:7/7\n"
            + self.task("worker 1", "7/8", 1)
            + self.task("renamed", "7/7", 2)
            + "renamed 7/7 1.0: PERF_RECORD_FORK(9:9):(7:7)\n"
            + self.task("worker 1", "9/10", 4)
            + self.task("gzip", "11/11", 8)
        )
        self.assertEqual(self.selves(text, "-group", "process"), {"server": 7, "gzip": 8})
        self.assertEqual(
            self.selves(text, "-group", "thread"), {"worker 1": 5, "renamed": 2, "gzip": 8}
        )
        self.assertEqual(self.selves(text, "-focus", '(attr process "gzip")'), {"main": 8})

    def test_several_programs_share_the_title(self):
        name = self.write("run.perf", self.task("xz", 1, 25) + self.task("jq", 2, 75))
        self.assertEqual(self.view("-info", name)["program"], "jq and xz")
        self.assertIn("several programs: jq 75% and xz 25%", self.run_program(name).stderr)

    def test_threads_and_small_helpers_do_not(self):
        thread = sample("1 f (/bin/jq)", header="pool 3 1.0: 500 cycles:")
        name = self.write("run.perf", self.task("sh", 1, 1) + self.task("jq", 2, 75) + thread)
        self.assertEqual(self.view("-info", name)["program"], "jq")
        self.assertEqual(self.run_program(name).stderr, "")

    def test_time_counts_from_the_first_sample(self):
        times = ["100.500000", "101.400000", "101.600000", "102.600000"]
        text = "".join(self.task("app", 1, 5, time) for time in times)
        view = self.view_of(text, "-time", "1-2")
        self.assertEqual((view["total"], costs(view)), (20, {"main": (5, 5)}))


class PrintedLines(PerfCase):
    def test_under_frames(self):
        text = sample(
            "10 g+0x1\n  a.h:3 (inlined)",
            "10 f+0x1 (/no/app)\n  a.c:8",
            "20 main+0x9 (/no/app)\n  a.c:40",
            "30 _start+0x9 (/no/app)\n  ??:0",
        )
        self.assertEqual(
            costs(self.view_of(text, "-group", "line")),
            {"a.h:3": (1, 1), "a.c:8": (0, 1), "a.c:40": (0, 1), "(unknown)": (0, 1)},
        )
        self.assertEqual(
            costs(self.view_of(text, "-group", "file")),
            {"a.h": (1, 1), "a.c": (0, 1), "(unknown)": (0, 1)},
        )

    def test_without_call_chains(self):
        text = "".join(
            f"  x 1 1.0: 1 cycles:      55b3637e0193 f+0x1 (/no/app)\n  a.c:{line}\n"
            for line in (5, 6, 5)
        )
        self.assertEqual(
            costs(self.view_of(text, "-group", "line")), {"a.c:5": (2, 2), "a.c:6": (1, 1)}
        )


class Names(PerfCase):
    def test_inlined_frames_belong_to_their_real_frame(self):
        for inlined in ["10 inner+0x1 (inlined)", "10 inner+0x1\n  a.h:3 (inlined)"]:
            view = self.view_of(
                sample(inlined, "10 outer+0x1 (/x/lib.so)", "20 main (/x/app)")
                + sample("30 inner (/x/lib.so)", "20 main (/x/app)")
            )
            self.assertEqual(costs(view), {"inner": (2, 2), "outer": (0, 1), "main": (0, 2)})
            kinds = {ends: edge["kind"] for ends, edge in edges_by_ends(view).items()}
            self.assertEqual(kinds["outer", "inner"], "inline")
            self.assertEqual(kinds["main", "inner"], "call")

    def test_an_inlined_frame_alone_at_its_address_is_a_call(self):
        view = self.view_of(sample("10 f (inlined)", "20 main (/x/app)"))
        self.assertEqual([edge["kind"] for edge in view["edges"]], ["call"])
        self.assertIsNone(nodes_by_name(view)["f"]["module"])

    def test_such_a_frame_joins_its_only_namesake(self):
        view = self.view_of(
            sample("10 f (inlined)", "20 main (/x/app)")
            + sample("10 f (inlined)", "30 f (/x/app)", "20 main (/x/app)")
        )
        self.assertEqual(costs(view), {"f": (2, 2), "main": (0, 2)})
        self.assertEqual(list(edges_by_ends(view)), [("main", "f")])

    def test_a_real_frame_printed_innermost_is_put_back(self):
        text = sample("10 a::f (/x)", "10 g (inlined)", "10 f (inlined)", "20 main (/x)")
        self.assertEqual(list(edges_by_ends(self.view_of(text))), [("a::f", "g"), ("main", "a::f")])
        recursion = sample(*["10 g (inlined)", "10 f (/x)"] * 2)
        self.assertEqual(self.folded(self.write("r", recursion)), "f;g;f;g 1\n")

    def test_such_frames_are_recognised_in_glibc(self):
        view = self.view_of(
            sample("9600 trim (inlined)", "9800 get (inlined)", "9800 __GI_free (inlined)")
        )
        self.assertEqual([node["module"] for node in view["nodes"]], ["libc.so.6"] * 3)

    def test_unknown_symbols_are_one_node_for_each_object(self):
        view = self.view_of(
            sample("1 [unknown] (/a.so)", "2  (/a.so)", "3 [unknown] (/b.so)")
            + sample("4 [unknown] ([unknown])")
        )
        self.assertEqual(
            costs(view),
            {"[unknown in a.so]": (1, 1), "[unknown in b.so]": (0, 1), "[unknown]": (1, 1)},
        )
        self.assertEqual(len(view["edges"]), 1)

    def test_a_piece_is_no_recursion(self):
        view = self.view_of(sample("1 f.cold (/x)", "2 f (/x)") + sample("3 g (/x)", "4 g (/x)"))
        self.assertEqual(list(edges_by_ends(view)), [("g", "g")])

    def test_jit_functions_are_one_node_across_tiers_and_processes(self):
        text = sample("1 JS:~get a /my app/a.js:3:5+0x1 (/tmp/perf-1.map)") + sample(
            "2 JS:*get a /my app/a.js:3:5+0x2 (/tmp/perf-2.map)"
        )
        (node,) = self.view_of(text)["nodes"]
        self.assertEqual(
            (node["name"], node["file"], node["line"], node["self"]),
            ("get a", "/my app/a.js", 3, 2),
        )
        self.assertEqual(len(self.view_of(text, "-names", "raw")["nodes"]), 2)

    def test_java_inline_chains(self):
        view = self.view_of(sample("1 La/B;::f->La/C;::g+0x1 (/tmp/perf-1.map)"))
        self.assertEqual(costs(view), {"a.B.f": (0, 1), "a.C.g": (1, 1)})
        self.assertEqual(view["edges"][0]["kind"], "inline")

    def test_only_my_code(self):
        view = self.view("-fold", "(library)", EXAMPLES / "perf/calc-before.perf")
        callees = {edge["to"] for edge in view["edges"]}
        self.assertEqual({n["module"] for n in view["nodes"] if n["id"] in callees}, {"calc"})

    def test_bare_library_members_are_known_by_their_neighbours(self):
        names = ["operator()", "allocate", "_M_insert", "operator[]", "size", "work"]
        text = sample(*(f"10 {name} (inlined)" for name in names)) + sample(
            "20 (anonymous namespace)::work (/x)"
        )
        self.assertCountEqual(
            nodes_by_name(self.view_of(text, "-fold", "(library)")),
            ["operator()", "size", "(anonymous namespace)::work"],
        )

    def test_only_my_code_leaves_no_libstdcxx(self):
        view = self.view("-fold", "(library)", CORPUS / "perf/route-dwarf.perf.gz")
        names = {name.split("<")[0] for name in nodes_by_name(view)}
        self.assertEqual(names, {"_start", "clone3", "main", "build", "geo::Graph", "match_names"})


class Faults(PerfCase):
    def test_messages(self):
        for text, message in [
            (TWO_SAMPLES + "oops\n" * 6, "run.perf:8: expected a sample's header or a frame"),
            ("\t1 f (/x)\n\n" + sample("1 f (/x)", header="a 1 cycles:"), "run.perf:1: expected"),
            (sample("1 f (/x)", header=f"a 1 1.0: {2**64} cycles:"), "a period below 2^64"),
            (sample("1 f (/x)", header=f"a 1 1.0: {2**63} cycles:") * 2, "2^64 - 1"),
            (sample(*["1 f (/x)"] * 100001), "100,000"),
            ("".join(sample(header=f"a 1 1.0: 1 e{i}:") for i in range(200)), "256 metrics"),
            ("# ========\n# captured on    : today\n# ========\n#\n", "has no samples"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run.perf", text)))

    def test_stray_lines_are_skipped_with_one_warning(self):
        clean = self.view_of(TWO_SAMPLES)
        lines = TWO_SAMPLES.splitlines(keepends=True)
        for stray in [
            "Warning:",
            "Failed to open /tmp/perf-1.map, continuing without symbols",
            "step 1.5: done",
            "\tat Main.run",
        ]:
            for at in range(len(lines) + 1):
                with self.subTest(stray, at):
                    name = self.write("run", "".join([*lines[:at], stray + "\n", *lines[at:]]))
                    done = self.run_program("-T", "json", name)
                    self.assertEqual(json.loads(done.stdout), clean)
                    self.assertRegex(done.stderr, f"^[^\n]*run:{at + 1}: skipped 1 line[^\n]*\n$")

    def test_whatever_precedes_the_first_sample_is_skipped(self):
        for before in [
            "[ perf record: Woken up 1 times to write data ]\nhello\nworld\n",
            " instruction trace error type 1 time 4.5 cpu 0 pid 4 tid 4 ip 0 code 8: Lost\n",
            "\t1 f (/x)\n\n",
        ]:
            with self.subTest(before):
                self.assertEqual(self.view_of(before + TWO_SAMPLES), self.view_of(TWO_SAMPLES))

    def test_a_text_that_stops_inside_a_stack_is_cut(self):
        lines = (TWO_SAMPLES * 2).splitlines(keepends=True)
        for kept, is_cut in [(8, True), (9, True), (10, False), (11, False)]:
            with self.subTest(kept):
                done = self.run_program(self.write("run.perf", "".join(lines[:kept])))
                self.assertEqual("cut off" in done.stderr, is_cut)

    def test_a_cut_last_line_is_left_out_with_a_warning(self):
        for end in ["my app 2 41/42 [003] 10.1:  30 cpu-cl", "my ap"]:
            done = self.run_program("-T", "folded", self.write("run.perf", TWO_SAMPLES + end))
            self.assertEqual(without_remarks(done.stdout), "main 30\nmain;leaf 1000\n")
            self.assertIn("run.perf:8: the file is cut off in the middle of a sample", done.stderr)
        cut = self.write("run.perf", TWO_SAMPLES[: TWO_SAMPLES.index("main") + 2])
        self.assertEqual(self.folded(cut), "leaf 1000\n")
        in_blanks = self.write("run.perf", TWO_SAMPLES.rstrip() + "\n\t  ")
        self.assertIn("cut off in the middle of a sample", self.run_program(in_blanks).stderr)


class Recordings(PerfCase):
    def with_perf(self, script):
        """The environment in which `perf` is this shell script."""
        (self.folder / self.write("bin/perf", "#!/bin/sh\n" + script)).chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def setUp(self):
        super().setUp()
        self.recording = self.write("-perf.data", b"PERFILE2" + bytes(96))

    def test_perfs_warnings_are_passed_on(self):
        self.write("script.txt", TWO_SAMPLES)
        env = self.with_perf("cat script.txt; printf 'Warning:\\n3 out of order events\\n' >&2\n")
        done = self.run_program("-T", "json", "--", self.recording, env=env)
        self.assertEqual(json.loads(done.stdout)["total"], 1030)
        self.assertIn("perf script says: 3 out of order events", done.stderr)

    def test_perf_is_given_no_server_to_ask(self):
        env = self.with_perf('echo "servers=[$DEBUGINFOD_URLS]" >&2; exit 1\n')
        env["DEBUGINFOD_URLS"] = f"file://{self.folder}"
        self.assertIn("servers=[]", self.refusal("--", self.recording, env=env))

    def test_perfs_failure_is_passed_on(self):
        env = self.with_perf("echo incompatible file format >&2; exit 1\n")
        self.assertIn("incompatible file format", self.refusal("--", self.recording, env=env))

    def test_without_perf(self):
        message = self.refusal("--", self.recording, env={"PATH": str(self.folder)})
        self.assertIn("install perf", message)

    def test_piped_or_compressed(self):
        self.assertIn("plain file", self.refusal("-", stdin=b"PERFILE2" + bytes(96)))
        self.assertIn("plain file", self.refusal(self.write("a.gz", gzip.compress(b"PERFILE2"))))
