"""The callgrind reader."""

import shutil
import subprocess
import unittest

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

CALC = EXAMPLES / "callgrind/calc-before.callgrind"
SHOP = EXAMPLES / "callgrind/shop.xdebug.gz"
VALGRIND = "creator: callgrind-3.19.0\nevents: Ir\n"


class CallgrindCase(Case):
    def read_text(self, text, *arguments):
        return self.view(*arguments, self.write("run", text))

    def selves(self, text, *arguments):
        return {node["id"]: node["self"] for node in self.read_text(text, *arguments)["nodes"]}


class Grammar(CallgrindCase):
    def test_threads_and_processes(self):
        parts = [f"cmd: ./app x\nthread: {n}\nevents: A\nfn=f\n1 {n}\n" for n in (1, 2)]
        self.assertEqual(self.selves("".join(parts), "-group", "thread"), {"1": 1, "2": 2})
        files = self.write("other", parts[1]), "-group"
        self.assertEqual(self.selves(parts[0], *files, "thread"), {"1": 1, "2": 2})
        self.assertEqual(self.selves(parts[0], *files, "process"), {"app": 3})

    def test_the_line_after_a_call_is_no_self_cost(self):
        view = self.read_text("events: A\nfn=f\n1 2\ncfn=g\ncalls=3 9\n1 40\n2 5\nfn=g\n9 40\n")
        f, g = view["nodes"]
        self.assertEqual((view["total"], f["self"], f["stack"], f["calls"]), (47, 7, 47, None))
        self.assertEqual((g["self"], g["calls"]), (40, 3))
        self.assertEqual([(e["weight"], e["calls"]) for e in view["edges"]], [(40, 3)])

    def test_positions_of_every_form(self):
        text = (
            "positions: instr line\nevents: A B\nfl=a.c\nfn=f\n0x4aF0 30 1\n+4 -2 2 7\n* * 0x10\n"
            "-0x4\t+1  . 1 0 0\nfn=g\n+9 +11 1\n"
        )
        nodes = nodes_by_name(self.read_text(text))
        self.assertEqual([(n["self"], n["line"]) for n in nodes.values()], [(19, 30), (1, 40)])
        self.assertEqual(self.selves(text, "-metric", "B"), {"f": 8, "g": 0})

    def test_jump_lines_define_names(self):
        text = (
            "events: A\nfn=(1) (below main)\n1 1\njfi=(4) b.c\njfn=(2) g\njcnd=1/2 7\n*\n"
            "jump=1 8\n* \nfl=(4)\nfn=(2)\n7 3\n"
        )
        nodes = nodes_by_name(self.read_text(text))
        self.assertEqual((nodes["(below main)"]["self"], nodes["g"]["file"]), (1, "b.c"))

    def test_a_callees_file_and_object_last_for_one_call(self):
        text = (
            "events: A\nob=/bin/app\nfl=a.c\nfn=f\n1 1\nfi=h.h\n2 2\n"
            "cob=/lib/z.so\ncfi=z.c\ncfn=far\ncalls=1 0\n2 0\ncfn=in_header\ncalls=1 0\n2 0\n"
            "fe=a.c\ncfn=near\ncalls=0 0\n3 0\n"
        )
        places = {n["name"]: (n["file"], n["module"]) for n in self.read_text(text)["nodes"]}
        self.assertEqual(
            places,
            {
                "f": ("a.c", "app"),
                "far": ("z.c", "z.so"),
                "in_header": ("h.h", "app"),
                "near": ("a.c", "app"),
            },
        )

    def test_parts_add_up_by_event(self):
        text = "events: A B\nfn=(1) f\n1 1 20\ntotals: 1 20\npart: 2\nevents: B\nfn=(1)\n1 300\n"
        self.assertEqual(self.selves(text, "-metric", "B"), {"f": 320})

    def test_fractions_negatives_and_the_largest_cost(self):
        self.assertEqual(self.selves("events: A\nfn=f\n1 2\n1 0.25\n1 3\n"), {"f": 5.25})
        self.assertEqual(self.selves(f"events: A\nfn=f\n1 {2**64 - 1}\n"), {"f": 2**64 - 1})
        done = self.run_program(self.write("run", "events: A\nfn=f\n1 -8\n1 2\n"))
        self.assertIn("run:3: negative costs count as 0", done.stderr)

    def test_line_ends_change_nothing(self):
        text = CALC.read_text()
        for changed in text.replace("\n", "\r\n"), text.rstrip(), text + "\n \n":
            self.assertEqual(self.read_text(changed), self.view(CALC))

    def test_cachegrind_has_no_calls(self):
        (node,) = self.read_text("cmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n3 9\nsummary: 9\n")["nodes"]
        self.assertEqual((node["self"], node["stack"], node["calls"]), (9, None, None))


class Valgrind(CallgrindCase):
    def test_recursion_counts_once(self):
        view = self.view(CALC)
        expr = nodes_by_name(view)["expr"]
        self.assertEqual(view["total"], 134381764)
        self.assertEqual((expr["self"], expr["stack"], expr["exact"]), (4918400, 48921600, True))
        self.assertEqual(sum(node["name"] == "init" for node in view["nodes"]), 2)

    def test_contexts_are_copies(self):
        text = VALGRIND + "fn=(1) f'main\n1 1\nfn=(2) f'2'f'main\n1 2\n"
        self.assertEqual(self.selves(text), {"f": 3})
        table = self.output("-split", "f", "run")
        self.assertIn("from main", table)
        self.assertIn("level 2, from f < main", table)

    def test_apostrophes_that_start_no_context(self):
        rust = "<&'a T as x::Y<'b>>::go"
        text = VALGRIND + f"fn=(1) {rust}'2\n1 1\nfn=(2) f() const &'main\n1 2\n"
        self.assertEqual(self.selves(text, "-names", "raw"), {rust: 1, "f() const &": 2})
        python = "<method 'add' of 'set' objects>"
        self.assertEqual(self.selves(f"events: ns\nfl=~\nfn={python}\n0 4\n"), {python: 4})

    def test_recursion_that_was_not_separated_is_an_estimate(self):
        text = VALGRIND + (
            "fn=main\n1 90\ncfn=a\ncalls=1 1\n1 10\nfn=a\n1 6\ncfn=b\ncalls=2 1\n1 9\n"
            "fn=b\n1 4\ncfn=a\ncalls=1 1\n1 5\n"
        )
        nodes = nodes_by_name(self.read_text(text))
        self.assertEqual((nodes["a"]["stack"], nodes["a"]["exact"]), (10, False))
        self.assertEqual((nodes["main"]["stack"], nodes["main"]["exact"]), (100, True))

    def test_pieces_and_clones_join_their_function(self):
        for suffix in ".cold", ".constprop.0":
            text = VALGRIND + f"fn=f\n1 5\ncfn=f{suffix}\ncalls=1 1\n1 2\nfn=f{suffix}\n1 2\n"
            view = self.read_text(text)
            self.assertEqual([(n["self"], n["stack"]) for n in view["nodes"]], [(7, 7)])
            self.assertEqual(view["edges"], [])
            self.assertEqual(self.selves(text, "-names", "raw"), {"f": 5, "f" + suffix: 2})

    @unittest.skipUnless(shutil.which("valgrind") and shutil.which("cc"), "needs valgrind and cc")
    def test_a_fresh_recording_agrees_with_callgrind_annotate(self):
        self.write(
            "a.c",
            "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
            "int main(void) { return fib(15) != 610; }\n",
        )
        for command in "cc a.c -o a", "valgrind --tool=callgrind --callgrind-out-file=run ./a":
            subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        command = ["callgrind_annotate", "--inclusive=yes", "--threshold=100", "run"]
        report = subprocess.check_output(command, cwd=self.folder, text=True)
        fib = nodes_by_name(self.view("run"))["fib"]
        self.assertRegex(report, rf"(?m)^ *{fib['stack']:,} .*:fib \[")
        self.assertEqual((fib["self"], fib["calls"]), (fib["stack"], 1973))


class Others(CallgrindCase):
    def test_xdebug(self):
        view = self.view(SHOP)
        nodes = nodes_by_name(view)
        closure = nodes["Shop\\Cart->Shop\\{closure}"]
        self.assertEqual((view["total"], nodes["Shop\\Tax::apply"]["stack"]), (742049, 35747))
        self.assertEqual((closure["file"], closure["line"]), ("/srv/app/php/shop.php", 4))
        self.assertIn("require::lib.php", nodes)
        self.assertEqual(self.view("-metric", "Memory_(bytes)", SHOP)["unit"], "bytes")
        library = nodes_by_name(self.view("-keep", "(library)", SHOP))
        self.assertEqual(set(library), {name for name in nodes if name.startswith("php::")})

    def test_old_xdebug_with_appended_runs(self):
        run = (
            "\n==== NEW PROFILING FILE ====\nversion: 0.9.6\nevents: Time\n\n"
            "fl=(1) lib.php\nfn=(1) NAME\n2 5\n\nfl=(2) a.php\nfn=(2) {main}\n\nsummary: 6\n\n"
            "0 1\ncfn=(1)\ncalls=1 0 0\n3 5\n"
        )
        view = self.read_text(run.replace("NAME", "f") + run.replace("NAME", "g"))
        self.assertEqual((view["unit"], view["total"]), ("us", 12))
        self.assertEqual(set(edges_by_ends(view)), {("{main}", "f"), ("{main}", "g")})

    def test_yappi(self):
        text = (
            "creator: yappi\nevents: Ticks\nfl=(0) a.py\nfn=(0) unused a.py:1\nfn=(1) go a.py:7\n"
            "fn=(1) go a.py:7\n7 3\ncfl=(9)\ncfn=(9)\ncalls=1 0\n0 0\n"
        )
        self.assertEqual(self.selves(text), {"go": 3, "(9)": 0})
        self.assertIn("never defined", self.run_program("run").stderr)

    def test_lines_in_names_keep_functions_apart(self):
        text = "events: ns\nfl=a.py\nfn=<lambda>:3\n3 1\nfn=<lambda>:8\n8 2\n"
        nodes = self.read_text(text)["nodes"]
        self.assertEqual(
            [(n["name"], n["line"]) for n in nodes], [("<lambda>", 3), ("<lambda>", 8)]
        )


class Damage(CallgrindCase):
    def test_messages(self):
        start = "events: A\nfn=f\n"
        for text, message in (
            (start + "1 x\n", "3: expected a cost of at most 2^64 - 1, found 'x'"),
            (start + f"1 {2**64}\n", "3: expected a cost of at most 2^64 - 1"),
            (start + f"1 {2**63}\n" * 2, "4: the costs add up to more than the limit"),
            (start + "1 2 3\n", "3: expected no more costs than there are events, found '3'"),
            (start + "+x 2\n", "3: expected a position, found '+x'"),
            ("positions: instr line\n" + start + "1\n", "4: expected a position, found the end"),
            (start + "calls=1 0\n", "3: expected cfn= before calls="),
            (start + "cfn=g\ncalls=x\n", "4: expected a call count, found 'x'"),
            (start + "cfn=g\ncalls=1 0\nfn=g\n", "5: expected the cost of a call, found 'fn=g'"),
            (start + "cfn=g\ncalls=1 0\n", "4: expected the cost of a call, found the end"),
            (start + "what is this\n" * 3, "3: expected costs, a name such as fn=, or a header"),
            ("events: A\n1 2\n", "2: expected fn= before any cost"),
            ("fn=f\n1 2\n", "2: expected an events: line before any cost"),
            ("version: 1\n", "1: expected an events: line, found the end"),
            ("events:\n", "1: expected the names of events"),
            ("events: A A\n", "1: expected distinct events, found 'A' twice"),
            ("positions:\n", "1: expected one to three positions"),
            (VALGRIND + "summary: 9\nfn=f\n1 8\n", "5: expected a totals: line"),
        ):
            with self.subTest(message):
                refusal = self.refusal("-format", "callgrind", self.write("run", text))
                self.assertIn("run:" + message, refusal)

    def test_other_files_that_look_cut_short_get_a_warning(self):
        for text in [
            "creator: xdebug 3.2.0\nevents: A\nfn=f\n1 2\n",
            "events: A\nsummary: 10000\nfn=f\n1 9900\n",
            "cmd: ./app\nevents: Ir\nfn=f\n1 2\n",
            "events: A\nfn=f\n1 2\ncf",
        ]:
            self.assertIn("cut short", self.run_program(self.write("run", text)).stderr)
        rounded = self.write("run", "events: A\nsummary: 10\nfn=f\n1 9\n")
        self.assertEqual(self.run_program(rounded).stderr, "")

    def test_messages_among_the_lines_are_skipped(self):
        text = (
            "events: A\nfn=f\n--7-- warning: x\n1 2\ncfn=g\ncalls=1 0\nWarning: y\n1 4\nfn=g\n1 4\n"
        )
        self.assertEqual(self.selves(text), {"f": 2, "g": 4})
        self.assertIn("run:3: skipped 2 lines", self.run_program("run").stderr)

    def test_ids_that_are_never_defined(self):
        self.assertEqual(self.selves(VALGRIND + "ob=(2)\nfl=(3)\nfn=f\n1 2\n"), {"f": 2})
        self.assertIn("never defined", self.run_program("run").stderr)

    def test_cachegrind_lists_a_function_for_each_file(self):
        places = [("a.c", "f"), ("a.h", "f"), ("a.c", "init"), ("b.c", "init")]
        blocks = [f"fl={file}\nfn={name}\n{n} {n}\n" for n, (file, name) in enumerate(places, 1)]
        for order in blocks, blocks[::-1]:
            text = "events: Ir\n" + "".join(order)
            self.assertEqual(self.selves(text), {"f": 3, "init (a.c)": 3, "init (b.c)": 4})
            lines = {line: own for line, own in self.selves(text, "-group", "line").items() if own}
            self.assertEqual(lines, {"a.c:1": 1, "a.h:2": 2, "a.c:3": 3, "b.c:4": 4})
