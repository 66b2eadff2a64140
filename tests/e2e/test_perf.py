"""perf script output, and recordings read through perf."""

import gzip
import os

from support import (
    CORPUS,
    EXAMPLES,
    Case,
    edges_by_ends,
    needs_corpus,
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
        self.assertEqual((view["format"], view["metric"]), ("perf", "cpu-clock:u"))
        self.assertEqual((view["unit"], view["total"]), ("ns", 1030))
        self.assertEqual(costs(view), {"leaf": (1000, 1000), "main": (30, 1030)})
        self.assertEqual(nodes_by_name(view)["leaf"]["module"], "app")

    def test_two_kinds_of_core_get_a_caveat(self):
        core, atom = (
            sample("1 a (/x)", header=f"x 1 1.0: 7 cpu_{kind}/cycles/P:")
            for kind in ("core", "atom")
        )
        self.assertIn("-metric samples covers both", self.output(self.write("run", core + atom)))
        self.assertNotIn("covers both", self.output(self.write("run", core)))

    def test_events_stay_apart(self):
        text = (
            sample("1 a (/x)", header="x 1 1.0: 7 page-faults:")
            + sample("2 b (/x)", header="x -1 1.1: 500 cpu/cycles/:")
            + sample(header="x 1 1.2: 2 page-faults:")
        )
        view = self.view_of(text)
        self.assertEqual(view["metric"], "page-faults")
        self.assertEqual((view["unit"], view["total"]), ("count", 9))
        self.assertCountEqual(view["metrics"], ["page-faults", "cpu/cycles/", "samples"])
        self.assertEqual(self.view_of(text, "-metric", "cpu/cycles/")["total"], 500)
        self.assertEqual(self.view_of(text, "-metric", "samples")["total"], 3)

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

    def test_stacks_at_perfs_limit_get_a_caveat(self):
        name = self.write("run.perf", sample(*["1 f (/x)"] * 127))
        self.assertIn("127 frames", self.output("-info", name))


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
        view = self.view_of(sample("1 f.cold (/x)", "2 f (/x)") + sample("3 g (/x)", "3 g (/x)"))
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

    @needs_corpus
    def test_only_my_code_leaves_no_libstdcxx(self):
        view = self.view("-fold", "(library)", CORPUS / "perf/route-dwarf.perf.gz")
        names = {name.split("<")[0] for name in nodes_by_name(view)}
        self.assertEqual(names, {"_start", "clone3", "main", "build", "geo::Graph", "match_names"})


class Faults(PerfCase):
    def test_messages(self):
        for text, message in [
            (TWO_SAMPLES + "oops\n", "run.perf:8: expected the header of a sample"),
            (TWO_SAMPLES + "\t1 f (/x)\n", "run.perf:8: expected a sample's header before"),
            (sample("1 f (/x)", "xyz"), "run.perf:3: expected a frame"),
            ("\t1 f (/x)\n\n" + TWO_SAMPLES, "run.perf:1: expected the header of a sample"),
            (sample("1 f (/x)", header=f"a 1 1.0: {2**64} cycles:"), "a period below 2^64"),
            (sample("1 f (/x)", header=f"a 1 1.0: {2**63} cycles:") * 2, "2^64 - 1"),
            (sample(*["1 f (/x)"] * 100001), "100,000"),
            ("".join(sample(header=f"a 1 1.0: 1 e{i}:") for i in range(200)), "256 metrics"),
            ("# ========\n# captured on    : today\n# ========\n#\n", "has no samples"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run.perf", text)))

    def test_a_cut_last_line_is_left_out_with_a_warning(self):
        for end in ["my app 2 41/42 [003] 10.1:  30 cpu-cl", "my ap"]:
            done = self.run_program("-T", "folded", self.write("run.perf", TWO_SAMPLES + end))
            self.assertEqual(without_remarks(done.stdout), "main 30\nmain;leaf 1000\n")
            self.assertIn("run.perf:8: the file ends in the middle of a sample", done.stderr)
        cut = self.write("run.perf", TWO_SAMPLES[: TWO_SAMPLES.index("main") + 2])
        self.assertEqual(self.folded(cut), "leaf 1000\n")
        in_blanks = self.write("run.perf", TWO_SAMPLES.rstrip() + "\n\t  ")
        self.assertIn("ends in the middle of a sample", self.run_program(in_blanks).stderr)


class Recordings(PerfCase):
    def with_perf(self, script):
        """The environment in which `perf` is this shell script."""
        (self.folder / self.write("bin/perf", "#!/bin/sh\n" + script)).chmod(0o755)
        return {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}

    def setUp(self):
        super().setUp()
        self.recording = self.write("-perf.data", b"PERFILE2" + bytes(96))

    def test_is_read_through_perf_script(self):
        self.write("script.txt", TWO_SAMPLES)
        env = self.with_perf('[ "$*" = "script -i ./-perf.data" ] && cat script.txt\n')
        self.assertEqual(self.view("--", self.recording, env=env)["total"], 1030)

    def test_perfs_failure_is_passed_on(self):
        env = self.with_perf("echo incompatible file format >&2; exit 1\n")
        self.assertIn("incompatible file format", self.refusal("--", self.recording, env=env))

    def test_without_perf(self):
        message = self.refusal("--", self.recording, env={"PATH": str(self.folder)})
        self.assertIn("install perf", message)

    def test_piped_or_compressed(self):
        self.assertIn("plain file", self.refusal("-", stdin=b"PERFILE2" + bytes(96)))
        self.assertIn("plain file", self.refusal(self.write("a.gz", gzip.compress(b"PERFILE2"))))
