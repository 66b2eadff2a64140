"""Folded stacks, read and written."""

import collections
import json
import random

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name


def costs(view):
    return {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]}


def figures(view):
    return sorted((node["name"], node["self"], node["stack"]) for node in view["nodes"])


class FoldedCase(Case):
    def view_of(self, text, *arguments):
        return self.view(self.write("run.folded", text), *arguments)

    def export(self, text, *arguments):
        return self.output("-T", "folded", self.write("run.folded", text), *arguments)


class Reading(FoldedCase):
    def test_a_sample_counts_once(self):
        view = self.view_of("# interval: 100\n\nmain;f 1, 2;f 1, 2 3\r\n 2\nmain\t1 \nmain 1")
        self.assertEqual(view["total"], 7)
        self.assertEqual(costs(view), {"main": (2, 5), "f 1, 2": (3, 3)})

    def test_fractions(self):
        self.assertEqual(
            costs(self.view_of("a 1\na;b 2.5e-1\n")), {"a": (1, 1.25), "b": (0.25,) * 2}
        )

    def test_two_weights_on_every_line_are_before_and_after(self):
        text = "a;b 1 5\na 2 0\n 4 1\n"
        self.assertEqual(costs(self.view_of(text)), {"a": (0, 5), "b": (5, 5)})
        before = self.view_of(text, "-metric", "before")
        self.assertEqual((before["total"], costs(before)), (7, {"a": (2, 3), "b": (1, 1)}))

    def test_two_numbers_on_some_lines_are_not(self):
        self.assertEqual(costs(self.view_of("a;b 1 5\na 2\n")), {"a": (2, 7), "b 1": (5, 5)})

    def test_a_first_line_longer_than_detection_sees(self):
        self.assertEqual(costs(self.view_of(";".join(["deep"] * 50000) + " 1\n")), {"deep": (1, 1)})

    def test_messages(self):
        for text, message in [
            ("a;b 1\n" + "Error: x\n" * 2, "run.folded:2: expected a stack, a space and a weight"),
            (f"a;b 1\nc {2**64}\n", "run.folded:2: expected a weight below 2^64"),
            (f"a {2**63}\nb {2**63}\n", "run.folded:2: the costs add up to more than"),
            ("a;" * 100001 + "a 1\n", "100,000"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run.folded", text)))

    def test_messages_among_the_stacks_are_counted_and_skipped(self):
        text = "py-spy> Samples: 7 Errors: 1\na;b 3\nAttaching...\na;c 4\na 0\n"
        done = self.run_program("-T", "json", self.write("run.folded", text))
        self.assertEqual(json.loads(done.stdout)["total"], 7)
        self.assertRegex(done.stderr, r"^.*run.folded:1: skipped 2 lines .*'py-spy> Samples.*\n$")

    def test_a_cut_is_reported(self):
        done = self.run_program(self.write("run.folded", "a;b 3\na;c"))
        self.assertIn("run.folded:2: the last stack is cut off", done.stderr)

    def test_a_root_may_start_as_a_comment_does(self):
        text = "#tick;a 1\n#<Class:A> 2\n#Samples: 4\n# x 8\n#!x 16\n#note\n"
        self.assertEqual(set(costs(self.view_of(text))), {"#tick", "a", "#<Class:A>"})

    def test_a_semicolon_of_a_name_ends_no_frame(self):
        for name in [
            "fill::<[[u8; 4]; 2]>",
            "Ljava/io/File;::read",
            "a.B.f(Ljava/io/File;I[La/B;)V",
            "a.B.f()Ljava/io/File;",
        ]:
            for weights in "3", "1 3":
                with self.subTest(name, weights):
                    text = f"x[;{name};f(Long);y {weights}\nx[;{name} {weights}\n"
                    view = self.view_of(text, "-names", "raw")
                    self.assertEqual(set(costs(view)), {"x[", name, "f(Long)", "y"})

    def test_markers_belong_to_their_caller(self):
        text = "a;[self] 1\na;-;b;CPU_TIME 2\na;a;UNMANAGED_CODE_TIME 4\n[self] 8\n"
        self.assertEqual(costs(self.view_of(text)), {"a": (5, 7), "b": (2, 2), "[self]": (8, 8)})
        self.assertIn("CPU_TIME", costs(self.view_of(text, "-names", "raw")))


def austin(mode, *weights):
    stacks = "".join(f"P1;T0:2;a.py:f{n}:3 {weight}\n" for n, weight in enumerate(weights))
    return f"# austin: 3.6.0\n# interval: 100\n# mode: {mode}\n\n{stacks}\n# duration: 900\n"


class Austin(FoldedCase):
    def total(self, text, *arguments):
        view = self.view_of(text, *arguments)
        return view["metric"], view["unit"], view["total"]

    def test_the_mode_names_the_metric(self):
        self.assertEqual(self.total(austin("cpu", 5), "-metric", "samples"), ("cpu", "us", 5))
        wall = self.write("wall", austin("wall", 5))
        self.assertIn("expected the metric wall", self.refusal(wall, "run.folded"))

    def test_freed_memory_is_apart(self):
        text = austin("memory", 64, -16)
        self.assertEqual(self.total(text), ("allocated", "bytes", 64))
        self.assertEqual(self.total(text, "-metric", "freed"), ("freed", "bytes", 16))

    def test_full_mode(self):
        text = austin("full", "100,0,64", "200,1,-16")
        for metric, total in ("wall", 300), ("cpu", 100), ("allocated", 64), ("freed", 16):
            self.assertEqual(self.total(text, "-metric", metric)[2], total)

    def test_the_interval_is_the_size_of_a_sample(self):
        self.assertIn(";sample=100;", self.export(austin("wall", 105)))

    def test_a_cut_weight_is_noticed(self):
        text = austin("wall", 105, 123).partition("3\n\n# duration")[0]
        self.assertIn("cut short here", self.run_program(self.write("run", text)).stderr)


class LinesAndThreads(FoldedCase):
    def test_each_dialect_gives_the_running_line(self):
        for frame in "{} (a.py:{})", "a.py:{}:{}", "{} - a.py:{}", "{} (a.py);L{}":
            with self.subTest(frame):
                main, f9, f7 = (frame.format(*place) for place in [("m", 1), ("f", 9), ("f", 7)])
                view = self.view_of(f"{main};{f9} 1\n{main};{f7};{f7} 2\n", "-group", "line")
                expected = {"a.py:1": (0, 3), "a.py:9": (1, 1), "a.py:7": (2, 2)}
                self.assertEqual(costs(view), expected)

    def test_threads_and_processes(self):
        for root, thread, process in [
            ("thread (7): io pool", "io pool", None),
            ('process 1:"sh";process 2:"py a;b";thread (0x7F2A)', "0x7F2A", "py"),
            ("P6;T7", "7", "6"),
            ("[GC Thread#0 tid=7]", "GC Thread#0", None),
            ("tid:7", "7", None),
            ("app-6/7", "app", "6"),
            ("app-?/7", "app", None),
            ("Process64 app (6) Args: x;(Non-Activities);Threads;Thread (7)", "7", "app"),
        ]:
            for key, value in ("thread", thread), ("process", process):
                for weights in ("3", "1 3") if value else ():
                    with self.subTest(root, key, weights):
                        text = f"{root};f;T9;g {weights}\nf {weights}\n"
                        expected = {value: (3, 3), "(unknown)": (3, 3)}
                        self.assertEqual(costs(self.view_of(text, "-group", key)), expected)
                        self.assertEqual(set(costs(self.view_of(text))), {"f", "T9", "g"})

    def test_a_thread_without_frames_keeps_its_cost(self):
        for weights in "3", "1 3":
            text = f"thread (7): io {weights}\nthread (8): ui;f {weights}\n"
            self.assertEqual(costs(self.view_of(text)), {"[unknown]": (3, 3), "f": (3, 3)})
            threads = costs(self.view_of(text, "-group", "thread"))
            self.assertEqual(threads, {"io": (3, 3), "ui": (3, 3)})

    def test_a_number_may_end_the_name_of_a_thread_without_frames(self):
        text = "thread (7): io 1 3\nthread (8): ui;f 2\n"
        self.assertEqual(costs(self.view_of(text)), {"[unknown]": (3, 3), "f": (2, 2)})
        self.assertIn("io 1", costs(self.view_of(text, "-group", "thread")))

    def test_functions_named_like_austins_threads_stay(self):
        self.assertEqual(set(costs(self.view_of("P1;f 1\nT2;f 1\nP1 1\n"))), {"P1", "T2", "f"})

    def test_raw_names_keep_the_frame_of_a_thread(self):
        view = self.view_of("thread (7): io;f 1\n", "-names", "raw")
        self.assertEqual(set(costs(view)), {"thread (7): io", "f"})

    def test_addresses_are_no_part_of_names(self):
        for spelled, name in [
            ("zmalloc<000000000007bb30>", "zmalloc"),
            ("init@@GPG_1.0<000056d0>", "init"),
            ("<method of Tensor object at 0x7f0055aa2040>", "<method of Tensor object>"),
            ("#<Class:0x000055d0c0a8e3f8>#call", "#<Class>#call"),
            ("sieve<10000000>", "sieve<10000000>"),
            ("mask<0xffffff>", "mask<0xffffff>"),
        ]:
            with self.subTest(spelled):
                self.assertEqual(set(costs(self.view_of(f"{spelled} 1\n"))), {name})


class Dialects(FoldedCase):
    def test_spellings_of_one_function_are_one_node(self):
        for first, second, expected in [
            ("f (a/b.py:9)", "f (a/b.py:7)", ("f", "a/b.py", 7, None)),
            ("f (b.py)", "f (b.py:7)", ("f", "b.py", 7, None)),
            ("f (libz.so.1)", "libz.so.1`f+0x1a", ("f", None, None, "libz.so.1")),
            ("/b.py:f:9", "/b.py:f:7", ("f", "/b.py", 7, None)),
            ("py::f:/b.py", "f (/b.py)", ("f", "/b.py", None, None)),
            ("block in f - b.rb:9", "block in f - b.rb:7", ("block in f", "b.rb", 7, None)),
            (
                "JS:^ file:///a.js:4:2",
                "LazyCompile:* /a.js:4:2",
                ("(anonymous a.js:4:2)", "/a.js", 4, None),
            ),
            ("a/B:.f_[j]", "La/B:.f_[i]", ("a.B.f", None, None, None)),
            ("A$$Lambda$9+0x1.2.f", "A$$Lambda$9/7.f", ("A$$Lambda$9.f", None, None, None)),
            ("read_[k]", "read.isra.0_[k]", ("read", None, None, "[kernel]")),
            ("a.so`0x12", "a.so`0x34", ("[unknown in a.so]", None, None, "a.so")),
            ("f+0x1a", "f+31", ("f", None, None, None)),
            ("f+0x1a/0x80_[k]", "f_[k]", ("f", None, None, "[kernel]")),
            ("a.so+0x12", "0x34 (a.so)", ("[unknown in a.so]", None, None, "a.so")),
            ("byte[]_[k]", "byte[]_[i]", ("byte[]", None, None, None)),
            ("a.Row_[k]", "a.Row_[i]", ("a.Row", None, None, None)),
            ("a/B.f:9_[j]", "a/B.f:7_[i]", ("a/B.f", None, 7, None)),
            ("f - a.erb:9", "f - a.erb line 7", ("f", "a.erb", 7, None)),
            ("f [c] - (unknown)", "f [c] - (unknown):0", ("f [c]", None, None, None)),
            ("/bin/tool:f:9", "/bin/tool:f:7", ("f", "/bin/tool", 7, None)),
            ("_Z1fi", "f(int) [clone .part.1]", ("f(int)", None, None, None)),
        ]:
            with self.subTest(first):
                text = f"{first} 1\n{second} 2\n"
                (node,) = self.view_of(text)["nodes"]
                self.assertEqual(
                    tuple(node[k] for k in ("name", "file", "line", "module")), expected
                )
                raw = nodes_by_name(self.view_of(text, "-names", "raw"))
                self.assertCountEqual(raw, [first, second])

    def test_lookalikes_keep_their_names(self):
        names = ["App.js:12", "List`1.Add", "a + 1", "a - b", "L12", "operator+"]
        self.assertCountEqual(costs(self.view_of(";".join(names) + " 1\n")), names)

    def test_anonymous_functions_stay_apart(self):
        self.assertEqual(len(self.view_of("JS:* /a.js:1:2 1\nJS:* /a.js:1:9 1\n")["nodes"]), 2)

    def test_inlined_frames(self):
        edges = edges_by_ends(self.view_of("a;b_[i];c 1\n"))
        self.assertEqual((edges["a", "b"]["kind"], edges["b", "c"]["kind"]), ("inline", "call"))

    def test_only_my_code(self):
        view = self.view("-fold", "(library)", EXAMPLES / "folded/docs.folded")
        self.assertEqual({node["file"] for node in view["nodes"]}, {"docs.py"})


class Export(FoldedCase):
    def test_equals_the_sorted_sums_of_random_stacks(self):
        chance = random.Random(1)
        names = ["f", "f2", "f.g", "fa", "g h"]
        stacks = [";".join(chance.choices(names, k=chance.randrange(6))) for _ in range(2000)]
        expected = sorted(f"{s} {n}\n" for s, n in collections.Counter(stacks).items())
        self.assertEqual(self.export("".join(f"{s} 1\n" for s in stacks)), "".join(expected))

    def test_fractions_lose_no_digit(self):
        self.assertEqual(self.export("a;b 0.000000001\na 2\n"), "a 2\na;b 0.000000001\n")

    def test_dropped_samples_are_not_empty_stacks(self):
        self.assertEqual(self.export("a;b 1\nc 2\n", "-focus", "b"), "a;b 1\n")

    def test_awkward_names_read_back(self):
        for text in [
            "f (a.py:1);f (b.py:2) 1\nf (b.py:3) 2\n",
            "a.so`f;b.so`f 1\nf_[k] 2\nf 4\n",
            "JS:* /a.js:1:2;JS:* /a.js:1:9 1\nJS:* /a.js:5:1 2\n",
            " #private;g 1\n",
            "thread 1 5\nthread 2 6\nidle 0\n",
        ]:
            with self.subTest(text):
                original = self.view_of(text, "-keep", "(top-stack 9)")
                self.assertEqual(figures(self.view_of(self.export(text))), figures(original))

    def test_semicolons_and_control_bytes(self):
        text = b"a 1 1.0: 1 cycles:\n\t1 <[u8; 4]>::f\x1b (/x)\n"
        self.assertEqual(self.folded(self.write("run", text)), "<[u8: 4]>::f\ufffd 1\n")
        self.assertEqual(set(costs(self.view_of(self.export(text)))), {"<[u8; 4]>::f\ufffd"})

    def test_reads_back_as_it_was(self):
        def facts(*arguments):
            view = self.view(*arguments, "-keep", "(top-stack 9999)")
            keys = "id", "file", "line", "module", "self", "stack"
            nodes = [[node[key] for key in keys] for node in view["nodes"]]
            return view["metric"], view["unit"], view["total"], nodes

        for name in "folded/docs.folded", "cpuprofile/site.cpuprofile", "pprof/svc-cpu-after.pb.gz":
            with self.subTest(name):
                self.run_program(EXAMPLES / name, "-o", "export.folded")
                self.assertEqual(facts("export.folded"), facts(EXAMPLES / name))
                mine = ["-fold", "(library)"]
                self.assertEqual(facts("export.folded", *mine), facts(EXAMPLES / name, *mine))

    def test_namesakes_of_separate_parts_stay_apart(self):
        parts = [self.export(text) for text in ("f (a.py:1) 1\n", "f (b.py:1);f (a.py:1) 2\n")]
        parts.append(self.export("f (b.py:1) 4\n"))
        files = [self.write(str(n), part) for n, part in enumerate(parts)]
        for inputs in files, [self.write("joined", "".join(parts))]:
            found = {node["file"]: node["self"] for node in self.view(*inputs)["nodes"]}
            self.assertEqual(found, {"a.py": 3, "b.py": 4})

    def test_remarks_weigh_nothing_for_other_tools(self):
        export = self.output("-T", "folded", EXAMPLES / "pprof/svc-cpu-before.pb.gz")
        self.assertIn("metric=cpu;unit=ns;sample=10000000;", export)
        weights = [int(line.rpartition(" ")[2]) for line in export.splitlines()]
        self.assertEqual(sum(weights), 970_000_000)

    def test_a_cut_export_is_noticed(self):
        cut = self.write("cut", self.export("f (a.py:1) 1\ng 25\n")[:-2])
        self.assertIn("add up to 3, less than the total", self.run_program(cut).stderr)

    def test_stacks_that_differ_only_in_labels_are_one_line(self):
        export = self.output("-T", "folded", *sorted(EXAMPLES.glob("pprof/svc-cpu*")))
        self.assertEqual(self.export(export), export)

    def test_needs_stacks(self):
        name = self.write("run.callgrind", "events: Ir\nfn=main\n1 5\n")
        self.assertIn("needs whole call stacks", self.refusal("-T", "folded", name, status=2))
