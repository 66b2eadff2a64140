"""The Parrot reader."""

from summaries import corpus_facts
from support import (
    EXAMPLES,
    FIXTURES,
    Case,
    edges_by_ends,
    nodes_by_name,
    without_remarks,
)

RECURSION = EXAMPLES / "parrot/recursion.pprof"
CONTROL = EXAMPLES / "parrot/control-annotated.pprof"
END = "END_OF_RUNLOOP:1\n"


def record(kind, **fields):
    return kind + ":" + "".join("{x{" + f"{k}:{v}" + "}x}" for k, v in fields.items()) + "\n"


def enter(name, ctx=None):
    return record("CS", ns=name, file="a.pir", sub="0x" + name, ctx=ctx or "0xc" + name)


def op(name="set", time=1, line=1):
    return record("OP", line=line, time=time, op=name)


PLACEHOLDER = record("CS", ns="main", file="no_file", sub="0x1", ctx="0x1") + op("noop", 0)


def calls(view):
    return {ends: edge["calls"] for ends, edge in edges_by_ends(view).items()}


class ParrotCase(Case):
    def trace(self, *lines):
        return self.write("run", "VERSION:2\n" + "".join(lines))

    def stacks(self, *lines):
        return self.folded(self.trace(*lines, END)).splitlines()

    def summaries(self, profile):
        """By table, key and column."""
        tables = self.view("-info", profile)["summaries"]
        return {t["name"]: {row["key"]: row for row in t["rows"]} for t in tables}


class Stacks(ParrotCase):
    def test_recursion_counts_once(self):
        view = self.view(RECURSION)
        fib = nodes_by_name(view)["parrot;fib"]
        self.assertEqual((view["metric"], view["total"]), ("time_clean", 2802109))
        self.assertEqual((fib["self"], fib["stack"], fib["calls"]), (519053, 519053, 67))
        self.assertEqual(calls(view)["parrot;fib", "parrot;fib"], 66)

    def test_an_exception_unwinds_several_frames(self):
        lines = enter("a"), op(), enter("b"), op(), enter("c"), op("throw"), enter("a"), op(time=5)
        self.assertEqual(self.stacks(*lines), ["a 6", "a;b 1", "a;b;c 1"])

    def test_a_tail_call_or_a_reused_context_replaces_the_caller(self):
        start = enter("a"), op(), enter("b")
        for rest in (op("tailcall"), enter("c")), (op(), enter("c", ctx="0xcb")):
            self.assertEqual(self.stacks(*start, *rest, op()), ["a 1", "a;b 1", "a;c 1"])

    def test_a_runloop_may_end_in_the_middle_of_a_sub(self):
        lines = enter("a"), op(), END, PLACEHOLDER, op(), enter("b"), op(), END, enter("c"), op()
        self.assertEqual(self.stacks(*lines), ["a 2", "a;b 1", "c 1"])
        runloops = [node["attributes"]["runloop"] for node in self.view("run")["nodes"]]
        self.assertEqual(runloops, ["1", "1", "2"])

    def test_canonical_mode_gives_the_same_graph(self):
        canonical = FIXTURES / "parrot/recursion-canonical.pprof.gz"
        views = [self.view("-metric", "ops", profile) for profile in (canonical, RECURSION)]
        for key in "nodes", "edges":
            self.assertEqual(*(view[key] for view in views))

    def test_version_1(self):
        view = self.view(FIXTURES / "parrot/control-v1.pprof.gz")
        self.assertEqual((view["total"], calls(view)["Box;get_string", "Box;area"]), (662378, 1))

    def test_the_deepest_stack(self):
        frames = [enter("f", ctx=hex(16 + depth)) + op() for depth in range(100_001)]
        self.assertEqual(self.view(self.trace(*frames[:-1], END))["total"], 100_000)
        self.assertIn("deeper than the limit", self.refusal(self.trace(*frames, END)))


class Reports(ParrotCase):
    def test_a_bogus_time_is_left_out_with_a_warning(self):
        done = self.run_program(CONTROL)
        self.assertIn(":519: the 1.53 s of 'new' at line 32 in 'parrot;main'", done.stderr)
        self.assertEqual(self.view(CONTROL)["total"], 1358684)
        self.assertEqual(self.view("-metric", "time", CONTROL)["total"], 1534300956)

    def test_a_slow_op_elsewhere_is_believed(self):
        slow = 200_000_000
        lines = enter("a"), op(time=slow), enter("b"), op("returncc", 0), enter("a")
        view = self.view(self.trace(*lines, op("get_results", slow), END))
        self.assertEqual(view["total"], 2 * slow)

    def test_ops_lines_and_the_command(self):
        tables = self.summaries(RECURSION)
        self.assertEqual(tables["ops"]["lt"]["ops"], 146)
        self.assertEqual(tables["lines"]["recursion.pir:20"]["time"], 160259)
        self.assertEqual(list(tables["commands"]), ["recursion.pir"])

    def test_annotations_belong_to_one_op(self):
        notes = record("AN", name="file", value="x.nqp"), record("AN", name="line", value=7)
        name = self.trace(enter("nqp;A;f"), *notes, op(time=5), op(time=30), END)
        self.assertEqual(self.summaries(name)["hll-lines"]["x.nqp:7"]["time"], 5)
        self.assertEqual(
            self.view(name)["nodes"][0]["attributes"],
            {"namespace": "nqp;A", "language": "nqp", "hll_file": "x.nqp", "runloop": "1"},
        )

    def test_the_corpus_reports(self):
        for path, facts in corpus_facts("parrot"):
            with self.subTest(path.name):
                self.check_reports(path, facts)

    def check_reports(self, profile, facts):
        view, tables = self.view("-metric", "time", profile), self.summaries(profile)
        self.assertEqual(view["total"], facts["converter_total"])
        self.assertEqual(len(view["nodes"]), facts["functions"])
        self.assertEqual(list(tables["commands"]), facts["cli"].split()[-1:])
        for caller, callee, count in facts["edge_counts"]:
            self.assertEqual(calls(view)[caller, callee], count)
        for key, count in facts["top_ops_by_count"].items():
            self.assertEqual(tables["ops"][key]["ops"], count)
        for key, time in facts["top_lines_by_time"].items():
            self.assertEqual(tables["lines"][key]["time"], time)
        done = self.run_program("-metric", "calls", "-T", "folded", profile)
        self.assertEqual(
            len(without_remarks(done.stdout).splitlines()), facts["context_tree_nodes"]
        )
        self.assertEqual(done.stderr.count("time_clean leaves"), len(facts["suspect_ops"]))
        for suspect in facts["suspect_ops"]:
            self.assertIn("'{op}' at line {line} in '{function}'".format(**suspect), done.stderr)


class Damage(ParrotCase):
    def test_a_trace_may_stop_anywhere(self):
        for last in op(time=70), enter("b"):
            for length in 0, 2, 9, last.rindex("{x{"), len(last) - 2:
                done = self.run_program("-T", "folded", self.trace(enter("a"), op(), last[:length]))
                self.assertEqual(without_remarks(done.stdout), "a 1\n")
                self.assertIn("the trace is cut short", done.stderr)

    def test_a_cut_line_after_an_end_marker_is_noticed(self):
        trace = self.trace(enter("a"), op(), "END_OF_RUNLOOP:1\n", enter("b")[:20])
        self.assertIn("the trace is cut short", self.run_program(trace).stderr)

    def test_line_ends_and_the_order_of_fields_change_nothing(self):
        text = RECURSION.read_text()
        for changed in text.replace("\n", "\r\n"), text.rstrip(), "# x\n" + text + "\n\n":
            done = self.run_program(self.write("run", changed))
            self.assertEqual((done.stdout, done.stderr), (self.output(RECURSION), ""))
        shuffled = record("OP", op="set", extra="}", time=4, line=-1)
        self.assertEqual(self.stacks(enter("a"), shuffled), ["a 4"])

    def test_warnings(self):
        for line, message in (
            ("VERSION:3\n", "run:2: version '3' is unknown"),
            ("XY:z\n", "run:2: skipped 1 line that is not part of the profile"),
            (op(), "run:2: an op comes before any context"),
            (op(time=-4), "run:2: negative costs count as 0"),
        ):
            self.assertIn(message, self.run_program(self.trace(line, enter("a"), op(), END)).stderr)

    def test_errors(self):
        for line, message in (
            (op(time="1x"), "run:3: expected a time, found '1x'"),
            (op(line=""), "run:3: expected a line number, found ''"),
            (op(time=2**63) * 2, "run:4: the costs add up to more than the limit"),
            (record("CS", ns="b"), "run:3: expected the field 'file'"),
            ("OP:{x{line:1\n", "run:3: expected {x{key:value}x}, found '{x{line:1'"),
        ):
            self.assertIn(message, self.refusal(self.trace(enter("a"), line, END)))
        self.assertIn("expected a sub's CS: line", self.refusal(self.trace(PLACEHOLDER)))
