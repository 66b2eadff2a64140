"""Whole stacks from Xdebug's blocks. tests/fixtures/xdebug/record.sh made the recordings."""

import collections
import random

from support import FIXTURES, Case, edges_by_ends, nodes_by_name, without_remarks

FLOW, LATE, FIBER = (FIXTURES / f"xdebug/{name}.xdebug" for name in ("flow", "late", "fiber"))
HEADER = "version: 1\ncreator: xdebug 3.2.0\ncmd: a.php\nevents: Time_(10ns) Memory_(bytes)\n\n"
BANNER = "\n==== NEW PROFILING FILE ====\n"
SUMMARY = "summary: 1 1\n\n"


def block(name, time, *calls):
    """One call's block. Each of `calls` is a name, a line and an inclusive time."""
    listed = "".join(f"cfl=a.php\ncfn={f}\ncalls=1 0 0\n{line} {t} 0\n" for f, line, t in calls)
    return f"fl=a.php\nfn={name}\n1 {time} 8\n{listed}\n"


class XdebugCase(Case):
    def stacks(self, *arguments):
        lines = without_remarks(self.output("-T", "folded", *arguments)).splitlines()
        return {stack: int(cost) for stack, cost in (line.rsplit(" ", 1) for line in lines)}

    def profile(self, *blocks):
        return self.write("run", HEADER + "".join(blocks) + SUMMARY)


class Recordings(XdebugCase):
    def test_includes_recursion_exceptions_generators_callbacks_and_exit(self):
        deepest = [
            "require::lib.php;leaf;php::str_repeat",
            "down;down;down;leaf;php::str_repeat",
            "attempt;fail;leaf;php::str_repeat",
            "attempt;fail;php::Exception->__construct",
            "attempt;leaf;php::str_repeat",
            "consume;produce;leaf;php::str_repeat",
            "php::array_map;each_item;leaf;php::str_repeat",
            "quit",
        ]
        paths = [["{main}", *stack.split(";")] for stack in deepest]
        expected = {";".join(path[: end + 1]) for path in paths for end in range(len(path))}
        self.assertEqual(set(self.stacks(FLOW)), expected)
        self.assertEqual(self.run_program(FLOW).stderr, "")

    def test_calls_are_counted_by_stack(self):
        view = self.view(FLOW)
        edges = edges_by_ends(view)
        self.assertEqual(nodes_by_name(view)["leaf"]["calls"], 8)
        self.assertEqual(edges["down", "down"]["calls"], 2)
        focused = nodes_by_name(self.view("-focus", '(is "attempt")', FLOW))
        self.assertEqual(focused["leaf"]["calls"], 2)

    def test_shutdown_functions_and_late_destructors_are_roots(self):
        roots = {stack for stack in self.stacks(LATE) if not stack.startswith("{main}")}
        self.assertEqual(
            roots, {"last", "last;leaf", "Guard->__destruct", "Guard->__destruct;leaf"}
        )

    def test_fibers_that_take_turns_are_read_as_pairs(self):
        self.assertIn("do not form whole stacks", self.run_program(FIBER).stderr)
        callers = {caller for caller, callee in edges_by_ends(self.view(FIBER)) if callee == "leaf"}
        self.assertEqual(callers, {"begin", "work", "task"})

    def test_appended_runs_are_added_up(self):
        twice = self.write("twice", (BANNER + FLOW.read_text() + BANNER + LATE.read_text()) * 2)
        self.assertEqual(self.stacks(twice), self.stacks(FLOW, LATE, FLOW, LATE))
        groups = {
            node["id"]: node["self"] for node in self.view("-group", "process", twice)["nodes"]
        }
        self.assertEqual(groups, {f"{f.stem}.php": 2 * self.view(f)["total"] for f in (FLOW, LATE)})

    def test_a_cut_file_has_only_the_inner_parts_of_true_stacks(self):
        text, whole = FLOW.read_text(), self.stacks(FLOW)
        in_a_call = text.rindex("calls=") + len("calls=")
        for end in [*range(400, text.index("summary:"), 97), in_a_call]:
            with self.subTest(end):
                cut = self.write("cut", text[:end])
                self.assertIn("cut short", self.run_program(cut).stderr)
                for stack, cost in self.stacks(cut).items():
                    true_costs = [c for s, c in whole.items() if f";{s}".endswith(f";{stack}")]
                    self.assertLessEqual(cost, sum(true_costs), stack)


class Blocks(XdebugCase):
    def test_a_function_on_a_cycle_has_its_exact_stack_cost(self):
        run = self.profile(
            block("f", 1),
            block("g", 2, ("f", 5, 1)),
            block("f", 90, ("g", 3, 3)),
            block("{main}", 7, ("f", 9, 93)),
        )
        g = nodes_by_name(self.view(run))["g"]
        self.assertEqual((g["stack"], g["exact"]), (3, True))
        self.assertEqual(self.stacks("-metric", "Memory_(bytes)", run)["{main};f;g;f"], 8)

    def test_calls_keep_their_lines(self):
        run = self.profile(
            block("f", 2), block("f", 30), block("g", 400, ("f", 5, 2), ("f", 6, 30))
        )
        nodes = self.view("-group", "line", run)["nodes"]
        self.assertEqual({n["line"]: n["stack"] for n in nodes if n["line"] > 1}, {5: 2, 6: 30})

    def test_many_calls_agree_with_the_stacks_that_made_them(self):
        generator, blocks, expected = random.Random(1), [], collections.Counter()

        def call(stack, callees):
            names = generator.choices("abc", k=callees)
            fanout = 3 if len(stack) < 6 else 1
            calls = [(f, 2, call([*stack, f], generator.randrange(fanout))) for f in names]
            time = generator.randint(1, 9)
            blocks.append(block(stack[-1], time, *calls))
            expected[";".join(stack)] += time
            return time + sum(inclusive for _, _, inclusive in calls)

        call(["{main}"], 5000)
        self.assertEqual(self.stacks(self.profile(*blocks)), expected)

    def test_xdebug_2_rounds_down_and_has_its_summary_inside_main(self):
        text = (
            "version: 0.9.6\nevents: Time\n\nfl=php:internal\nfn=php::md5\n2 5\n\n"
            "fl=a.php\nfn=f\n2 3\ncfn=php::md5\ncalls=1 0 0\n2 5\n\n"
            "fl=a.php\nfn={main}\n\nsummary: 11\n\n0 1\ncfn=f\ncalls=1 0 0\n3 9\n\n"
        )
        self.assertEqual(
            self.stacks(self.write("run", text)),
            {"{main}": 1, "{main};f": 3, "{main};f;php::md5": 5},
        )

    def test_a_cut_run_is_reported_and_lends_no_calls_to_another(self):
        cut = BANNER + HEADER + block("f", 2)
        whole = BANNER + HEADER + block("f", 2) + block("{main}", 1, ("f", 3, 2)) + SUMMARY
        for text in cut + whole, whole + cut:
            run = self.write("run", text)
            self.assertIn("cut short", self.run_program(run).stderr)
            self.assertEqual(self.stacks(run), {"f": 2, "{main}": 1, "{main};f": 2})

    def test_blocks_that_form_no_stacks_are_read_as_pairs(self):
        f, main = block("f", 4), block("{main}", 1, ("f", 3, 4))
        cases = {
            "callers first": main + f,
            "summed calls": f + main.replace("calls=1", "calls=2"),
            "another time": block("f", 1) + block("f", 3) + main,
            "several self costs": f.replace("1 4 8\n", "1 1 8\n2 3 8\n") + main,
        }
        for name, blocks in cases.items():
            with self.subTest(name):
                run = self.profile(blocks)
                self.assertIn("do not form whole stacks", self.run_program(run).stderr)
                stacks = {node["name"]: node["stack"] for node in self.view(run)["nodes"]}
                self.assertEqual(stacks, {"f": 4, "{main}": 5})
