"""Folded stacks, read and written."""

import collections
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
            ("a 1\nb 1\nc;d\n", "run.folded:3: expected a stack, a space and a weight"),
            (f"a {2**63}\nb {2**63}\n", "run.folded:2: the costs add up to more than"),
            ("a;" * 100001 + "a 1\n", "100,000"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run.folded", text)))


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
        self.assertEqual(self.export(text), "<[u8: 4]>::f\ufffd 1\n")

    def test_stacks_that_differ_only_in_labels_are_one_line(self):
        export = self.output("-T", "folded", *sorted(EXAMPLES.glob("pprof/svc-cpu*")))
        self.assertEqual(self.export(export), export)

    def test_needs_stacks(self):
        name = self.write("run.callgrind", "events: Ir\nfn=main\n1 5\n")
        self.assertIn("needs whole call stacks", self.refusal("-T", "folded", name, status=2))
