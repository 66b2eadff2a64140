"""A gate must not pass or fail because of something other than the program's costs."""

import json
import os

from support import EXAMPLES, Case

GATE = "-fail-if", "(grew-stack 5)"


def run_of(hot, scale=1):
    costs = {f"main;f{i}": 1000 + 37 * i for i in range(8)} | {"main;hot": hot}
    return "".join(f"{stack} {round(cost * scale)}\n" for stack, cost in costs.items())


class WrongInputs(Case):
    def setUp(self):
        super().setUp()
        for index in range(3):
            self.write(f"old/{index}.folded", run_of(1009))
            self.write(f"new/{index}.folded", run_of(1909))

    def test_notes_in_a_folder_are_no_runs(self):
        for index in range(4):
            self.write(f"new/{index}.txt", "exit status 0\nelapsed 12000\n")
        message = self.refusal("-base", "old", "new", *GATE)
        self.assertIn("new/0.txt: not a run of the same program as new/0.folded", message)
        done = self.run_program("-tolerant", "-base", "old", "new", *GATE, status=3)
        self.assertIn("skipped new/3.txt", done.stderr)
        self.assertIn("10,945 after (mean of 3 runs)", done.stdout)

    def test_stackprof_samples_of_different_kinds_are_refused(self):
        def recording(mode, interval):
            frames = {"1": {"name": "work", "total_samples": 150, "samples": 150}}
            profile = {"mode": mode, "interval": interval, "samples": 150, "frames": frames}
            return self.write(f"{mode}-{interval}.json", json.dumps(profile))

        cpu = recording("cpu", 1000)
        self.run_program("-base", cpu, cpu, *GATE)
        for other in recording("object", 1), recording("wall", 1000), recording("cpu", 100):
            for arguments in ("-base", other, cpu), (cpu, other):
                self.assertIn("a sample every 1000 us of cpu time", self.refusal(*arguments))

    def test_a_run_that_ended_early_is_an_error(self):
        self.run_program("-base", "old", "new", *GATE, status=3)
        self.write("new/3.folded", "main;f0 12\n")
        self.assertIn("may have ended early", self.refusal("-base", "old", "new", *GATE))

    def test_a_side_that_is_another_program_cannot_pass(self):
        note = self.write("exit.txt", "elapsed 12\n")
        self.assertIn("no function in common", self.refusal("-base", "old", note, *GATE))


def cpuprofile(line):
    frame = {"functionName": "", "url": "file:///site.js", "lineNumber": line, "columnNumber": 6}
    nodes = [
        {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
        {"id": 2, "callFrame": frame},
    ]
    times = {"startTime": 0, "endTime": 2000, "samples": [2] * 200, "timeDeltas": [10] * 200}
    return json.dumps({"nodes": nodes, **times})


class Exports(Case):
    def test_functions_that_cost_nothing_in_the_exported_metric_are_not_added(self):
        heap = EXAMPLES / "pprof/svc-heap.pb.gz"
        self.run_program(heap, "-o", "old.folded")
        self.run_program("-base", "old.folded", heap, "-noise", "none", "-fail-if", "(added)")

    def test_an_anonymous_function_pairs_with_its_export_after_it_has_moved(self):
        for export in "old.pb.gz", "old.folded":
            with self.subTest(export):
                self.run_program(self.write("old.cpuprofile", cpuprofile(4)), "-o", export)
                view = self.view("-base", export, self.write("new.cpuprofile", cpuprofile(9)))
                self.assertEqual(
                    [node["name"] for node in view["nodes"]], ["(anonymous site.js:10:7)"]
                )


def heap(samples):
    """As jemalloc scales them: each sample is a little more than its period of 512 KiB."""
    return "".join(f"main;f{i} {n * (524288 + 8 * i)}\n" for i, n in enumerate(samples))


class Units(Case):
    def test_the_unit_says_what_the_weights_are(self):
        path = self.write("run", "main;f 3000000\n")
        for unit, name, heading in ("bytes", "bytes", "3.00 MB"), ("microseconds", "us", "3.00 s"):
            view = self.view("-unit", unit, path)
            self.assertEqual((view["unit"], view["total"]), (name, 3000000))
            self.assertEqual(self.output("-unit", unit, path).splitlines()[0], heading)
        self.assertIn("bytes", self.refusal("-unit", "byts", path, status=2))

    def test_an_export_keeps_the_unit(self):
        self.run_program("-unit", "bytes", self.write("run", "main;f 30\n"), "-o", "heap.folded")
        self.run_program("-unit", "bytes", "-base", "heap.folded", "run", *GATE)
        done = self.run_program("-unit", "us", "heap.folded", "-T", "json")
        self.assertIn("-unit is ignored", done.stderr)
        self.assertEqual(json.loads(done.stdout)["unit"], "bytes")

    def test_a_slower_machine_explains_more_time_but_not_more_memory(self):
        runs = "-base", self.write("old", run_of(1009)), self.write("new", run_of(1009, 1.3))
        self.assertIn("machine's speed", self.run_program("-unit", "us", *runs, *GATE).stderr)
        report = self.run_program("-unit", "bytes", *runs, *GATE, status=3).stderr
        self.assertIn("Nearly every function costs about 30% more", report)
        self.assertNotIn("machine's speed", report)

    def test_the_sampling_of_a_heap_is_allowed_for(self):
        base = "-unit", "bytes", "-base", self.write("old", heap([1, 1, 2, 4, 1, 9]))
        note = self.run_program(*base, self.write("new", heap([1, 5, 1, 7, 2, 8])), *GATE).stderr
        self.assertIn("sampling (18 and 24 samples)", note)
        self.run_program(*base, self.write("new", heap([1, 50, 1, 7, 2, 8])), *GATE, status=3)

    def test_large_exact_sizes_are_not_taken_for_samples(self):
        old, new = self.write("old", run_of(1009, 997)), self.write("new", run_of(2009, 997))
        self.run_program("-unit", "bytes", "-base", old, new, *GATE, status=3)


class ThreadPools(Case):
    def rows(self, threads, *options):
        text = "".join(f"[{name} tid={7 + i}];run 100\n" for i, name in enumerate(threads))
        view = self.view("-group", "thread", self.write("run", text), *options)
        return {node["name"]: node["self"] for node in view["nodes"]}

    def test_the_threads_of_a_pool_are_one_row(self):
        threads = ["pool-1-thread-3", "pool-1-thread-12", "pool-2-thread-1", "python2", "python3"]
        threads += ["Thread-5 (serve)", "Thread-6 (serve)", "Thread-7 (poll)"]
        pools = {"pool-1-thread-*": 200, "Thread-* (serve)": 200}
        alone = dict.fromkeys(["pool-2-thread-1", "python2", "python3", "Thread-7 (poll)"], 100)
        self.assertEqual(self.rows(threads), pools | alone)
        self.assertEqual(self.rows(threads, "-names", "raw"), dict.fromkeys(threads, 100))
        self.assertEqual(
            self.rows(threads, "-focus", '(attr thread "thread-12")'), {"pool-1-thread-12": 100}
        )

    def test_other_ids_and_serial_numbers_pass_the_gate(self):
        old = self.write("old", "thread (41): Thread-5 (serve);run;work 700\n")
        new = self.write("new", "thread (52): Thread-2 (serve);run;work 700\n")
        for options in (), ("-group", "thread"):
            self.run_program("-base", old, new, *GATE, *options)


class ManyRuns(Case):
    def cpu_seconds(self, runs):
        for side in "ab":
            for run in range(runs):
                own = "".join(f"main;gen_{side}{run}_{i} 3\n" for i in range(100))
                self.write(f"{side}{runs}/{run}", run_of(1000 + run % 7) + own)
        before = os.times()
        self.run_program("-base", f"a{runs}", f"b{runs}", "-keep", "hot")
        return sum(os.times()[2:4]) - sum(before[2:4])

    def test_time_grows_in_proportion_although_each_run_has_its_own_functions(self):
        self.assertLess(self.cpu_seconds(1000), 25 * max(self.cpu_seconds(100), 0.04))


class Headlines(Case):
    def test_the_largest_cause_is_named_although_it_is_hidden(self):
        base = self.write("old", run_of(1000))
        new = self.write("new", run_of(3000).replace("f1 1037", "f1 2037"))
        for keep in "f1", "f2":
            for kind, expected in [
                ("txt", "Largest change: hot, stack +19.9% of the base total"),
                ("markdown", "- `hot`: stack +19.9%"),
                ("svg", "Largest change: hot (not shown), stack +19.9%"),
                ("flame", "Largest change: hot (not shown), stack +19.9%"),
            ]:
                with self.subTest(keep, kind):
                    self.assertIn(
                        expected, self.output("-base", base, new, "-keep", keep, "-T", kind)
                    )

    def test_markdown_names_it_when_the_gate_fails_on_something_else(self):
        base, new = self.write("old", run_of(1000)), self.write("new", run_of(3000))
        report = self.output("-base", base, new, "-fail-if", "f2", "-T", "markdown", status=3)
        self.assertIn("The largest change:\n\n- `hot`: stack +19.9%", report)
