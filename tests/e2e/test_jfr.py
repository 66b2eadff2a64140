"""Java Flight Recorder files."""

import gzip
import sys

from support import EXAMPLES, FIXTURES, ROOT, Case, edges_by_ends, nodes_by_name

sys.path.insert(0, str(ROOT / "tools"))

from bench.flight import Chunk, Frame, string, varint  # noqa: E402

MAIN, WORK, REST = (Frame("demo/App", *each) for each in [("main", 5), ("work", 9), ("rest", 20)])


def chunk_of(*stacks, **clock):
    chunk = Chunk(**clock)
    for stack in stacks:
        chunk.add(stack)
    return chunk


def async_profiler_chunk(**settings):
    chunk = Chunk()
    for name, value in settings.items():
        chunk.add([], "ActiveSetting", string(name) + string(str(value)))
    return chunk


def allocate(chunk, frame, size, **more):
    chunk.add([frame], "ObjectAllocationSample", chunk.java_class("[B") + varint(size), **more)


class Jfr(Case):
    def save(self, *chunks):
        return self.write("run.jfr", b"".join(chunk.finish() for chunk in chunks))

    def costs(self, *arguments):
        return {node["name"]: node["self"] for node in self.view(*arguments)["nodes"]}

    def test_a_recording_of_the_jdk_has_the_figures_that_jfr_print_gives(self):
        file = EXAMPLES / "jfr/shop.jfr.gz"
        view = self.view(file)
        self.assertEqual((view["format"], view["total"]), ("jfr", 258))
        self.assertCountEqual(
            view["metrics"], ["samples", "alloc", "lock", "park", "native_samples"]
        )
        nodes = nodes_by_name(view)
        self.assertEqual(
            (nodes["demo.Shop.fib"]["self"], nodes["demo.Shop.größe"]["stack"]), (83, 31)
        )
        self.assertEqual(self.costs("-metric", "lock", file)["demo.Shop.audit"], 253020918)

    def test_the_fuzzers_seed_is_a_whole_recording(self):
        self.assertEqual(self.costs(FIXTURES / "jfr/small.jfr")["demo.App.work"], 2)

    def test_chunks_have_constants_of_their_own_and_add_up(self):
        file = self.save(chunk_of([MAIN, WORK]), chunk_of([REST], [MAIN, WORK]))
        self.assertEqual(
            self.costs(file), {"demo.App.main": 0, "demo.App.work": 2, "demo.App.rest": 1}
        )

    def test_events_have_their_weights(self):
        chunk = Chunk(ticks_per_second=2_500_000_000)
        chunk.add([MAIN], "JavaMonitorEnter", duration=5000)
        chunk.add([MAIN], "WallClockSample", varint(7) + varint(0))
        chunk.add([MAIN], "ObjectAllocationInNewTLAB", varint(16) + varint(4096))
        chunk.add([MAIN], "ObjectAllocationInNewTLAB", varint(24) + varint(0))
        chunk.add([], "WallClockSample", varint(1) + varint(0))
        file = self.save(chunk)
        self.assertEqual(self.view(file)["total"], 8)
        for metric, cost in {"wall_samples": 7, "alloc": 4120, "lock": 2000}.items():
            self.assertEqual(self.costs("-metric", metric, file), {"demo.App.main": cost})

    def test_allocations_are_not_counted_twice_and_have_a_class(self):
        chunk = Chunk()
        chunk.add([MAIN], "ObjectAllocationInNewTLAB", varint(16) + varint(4096))
        for name, size in ("[[Ljava/lang/String;", 30), ("demo/Cart", 60), ("[B", 10):
            chunk.add([MAIN], "ObjectAllocationSample", chunk.java_class(name) + varint(size))
        file = self.save(chunk)
        self.assertEqual(self.costs(file), {"demo.App.main": 100})
        self.assertEqual(
            self.costs("-group", "class", file),
            {"(unknown)": 0, "java.lang.String[][]": 30, "demo.Cart": 60, "byte[]": 10},
        )

    def test_what_a_thread_allocated_before_the_recording_is_left_out(self):
        first, second = Chunk(), Chunk(start_ns=10**18 + 10**9)
        allocate(first, WORK, 100, ticks=2)
        allocate(first, REST, 10**9, ticks=1)
        allocate(first, WORK, 300, ticks=3)
        first.add([], "ThreadStart", first.thread("new") + first.thread("main"))
        first.add([], "ThreadStart", first.thread("main") + varint(0))
        allocate(first, MAIN, 5000, thread="new")
        expected = {"demo.App.work": 400, "demo.App.rest": 200, "demo.App.main": 5000}
        self.assertEqual(self.costs(self.save(first)), expected)
        allocate(second, WORK, 7000)
        self.assertEqual(self.costs(self.save(first, second))["demo.App.work"], 7400)
        other_recording = Chunk(start_ns=10**17)
        allocate(other_recording, WORK, 10**9)
        self.assertEqual(self.costs(self.save(first, other_recording))["demo.App.work"], 600)

    def test_the_start_up_of_the_jvm_is_kept_but_not_the_history_of_many_threads(self):
        chunk = Chunk()
        allocate(chunk, MAIN, 20_000_000, ticks=1)
        allocate(chunk, WORK, 100, ticks=2)
        self.assertEqual(self.view(self.save(chunk))["total"], 20_000_100)
        allocate(chunk, REST, 20_000_000, thread="other")
        self.assertEqual(self.view(self.save(chunk))["total"], 300)

    def test_cpu_and_wall_clock_samples_are_not_added(self):
        chunk = async_profiler_chunk(event="cpu", wall=0)
        chunk.add([WORK], state="STATE_DEFAULT")
        chunk.add([WORK], state="STATE_RUNNABLE")
        chunk.add([REST], state="STATE_SLEEPING")
        file = self.save(chunk)
        self.assertEqual((self.view(file)["total"], self.costs(file)["demo.App.work"]), (1, 1))
        self.assertEqual(
            self.costs("-metric", "wall_samples", file), {"demo.App.work": 1, "demo.App.rest": 1}
        )

    def test_time_divides_a_run_of_samples_and_a_wait(self):
        for interval, time_span in (10**7, 0), (0, 399 * 10**7):
            chunk = async_profiler_chunk(event="wall", interval=interval)
            chunk.add([REST], "WallClockSample", varint(400) + varint(time_span))
            chunk.add([REST], "JavaMonitorEnter", duration=2 * 10**9)
            file = self.save(chunk)
            self.assertEqual(self.costs("-time", "1-3", file), {"demo.App.rest": 200})
            self.assertEqual(
                self.costs("-time", "1-3", "-metric", "lock", file), {"demo.App.rest": 10**9}
            )

    def test_a_sampled_malloc_stands_for_the_interval(self):
        chunk = async_profiler_chunk(nativemem=1000)
        chunk.add([WORK], "Malloc", varint(16))
        chunk.add([REST], "Malloc", varint(5000))
        file = self.save(chunk)
        self.assertEqual(self.costs(file), {"demo.App.work": 1000, "demo.App.rest": 5000})
        self.assertIn("estimates", self.view(file)["caveats"][0])

    def test_traced_calls_within_others_count_once(self):
        chunk = Chunk()
        chunk.add([MAIN, WORK], "MethodTrace", chunk.method(REST), ticks=10, duration=30)
        chunk.add([MAIN], "MethodTrace", chunk.method(WORK), ticks=0, duration=100)
        chunk.add([MAIN], "MethodTrace", chunk.method(REST), ticks=100, duration=5)
        self.assertEqual(
            self.costs(self.save(chunk)),
            {"demo.App.main": 0, "demo.App.work": 70, "demo.App.rest": 35},
        )

    def test_native_locks(self):
        chunk = Chunk()
        chunk.add([WORK], "NativeLock", duration=9)
        self.assertEqual(
            self.costs("-metric", "native_lock", self.save(chunk)), {"demo.App.work": 9}
        )

    def test_the_event_names_of_jdk_9(self):
        # A type without events gives up as many letters as the longer name needs.
        content = chunk_of([MAIN]).finish()
        content = content.replace(
            string("jdk.ExecutionSample"), string("com.oracle.jdk.ExecutionSample")
        ).replace(string("jdk.CPUTimeSamplesLost"), string("jdk.CPUTime"))
        self.assertEqual(self.costs(self.write("run.jfr", content)), {"demo.App.main": 1})

    def test_lost_samples_are_counted(self):
        chunk = Chunk()
        chunk.add([WORK], "CPUTimeSample", varint(1000))
        chunk.add([], "CPUTimeSamplesLost", varint(3))
        done = self.run_program(self.save(chunk))
        self.assertRegex(done.stdout + done.stderr, "75%.* lost.*throttle")

    def test_async_profiler_marks_neither_glue_nor_cut_stacks(self):
        chunk = async_profiler_chunk(jstackdepth=3)
        chunk.add([MAIN, Frame("java/lang/invoke/Invokers$Holder", "linkToCallSite"), WORK])
        chunk.add([MAIN])
        file = self.save(chunk)
        self.assertEqual(self.costs(file), {"demo.App.main": 1, "demo.App.work": 1})
        done = self.run_program(file)
        self.assertRegex(done.stdout + done.stderr, "50% of stacks are cut.*higher -j")

    def test_threads_times_and_lines(self):
        first, second = Chunk(start_ns=10**18), Chunk(start_ns=10**18 + 10**10, ticks_per_second=10)
        first.add([MAIN, WORK], thread="")
        second.add([MAIN, WORK._replace(line=11)], thread="b", ticks=5)
        second.add([MAIN, REST], thread="b", ticks=25)
        file = self.save(first, second)
        self.assertEqual(self.costs("-group", "thread", file), {"(virtual)": 1, "b": 2})
        lines = self.costs("-group", "line", file)
        self.assertEqual((lines["demo/App.java:9"], lines["demo/App.java:11"]), (1, 1))
        self.assertEqual(
            self.costs("-time", "10-12", file), {"demo.App.main": 0, "demo.App.work": 1}
        )

    def test_lambda_glue_is_left_out_and_pairs_across_runs(self):
        def run(address):
            glue = Frame(f"demo/App$$Lambda${address}+0x0000{address}/{address}", "run")
            hidden = Frame(f"java/lang/invoke/LambdaForm$MH.0x{address}", "invoke", hidden=True)
            return self.save(chunk_of([MAIN, glue, WORK], [MAIN, hidden, WORK], [MAIN, glue]))

        view = self.view(run(17))
        self.assertEqual(view, self.view(run(42)))
        self.assertCountEqual(
            edges_by_ends(view),
            [("demo.App.main", "demo.App.work"), ("demo.App.main", "demo.App$$Lambda.run")],
        )
        self.assertIn("demo.App$$Lambda$42+0x000042.42.run", self.costs("-names", "raw", "run.jfr"))

    def test_an_overload_that_calls_another_is_no_recursion(self):
        file = self.save(chunk_of([MAIN, WORK, WORK._replace(descriptor="(I)V")], [REST, REST]))
        self.assertEqual(list(self.costs("-keep", "(recursive)", file)), ["demo.App.rest"])

    def test_inlined_native_and_kernel_frames(self):
        native = Frame("libjvm.so", "Monitor::wait", descriptor="()L;", kind="C++")
        kernel = Frame("", "schedule", descriptor="(Lk;)L;", kind="Kernel")
        java = Frame("java/lang/Object", "wait", kind="Native")
        file = self.save(chunk_of([MAIN, WORK._replace(kind="Inlined"), java, native, kernel]))
        self.assertEqual(
            edges_by_ends(self.view(file))["demo.App.main", "demo.App.work"]["kind"], "inline"
        )
        self.assertEqual(
            {n["name"]: n["module"] for n in self.view("-keep", "(library)", file)["nodes"]},
            {"java.lang.Object.wait": None, "Monitor::wait": "libjvm.so", "schedule": "[kernel]"},
        )

    def test_every_encoding_of_a_string(self):
        units = [0xE9, 0xD83D, 0xDE00]
        for spelling, text in {
            b"\5\4gr\xf6\xdf": "größ",
            b"\4\3" + b"".join(map(varint, units)): "é😀",
        }.items():
            name = "x" * (len(spelling) - 2)
            content = chunk_of([Frame("A", name)]).finish().replace(string(name), spelling)
            self.assertEqual(self.costs(self.write("run.jfr", content)), {f"A.{text}": 1})

    def test_truncated_stacks_are_counted(self):
        chunk = chunk_of([MAIN])
        chunk.add([WORK], truncated=True)
        done = self.run_program(self.save(chunk))
        self.assertRegex(done.stdout + done.stderr, "50% of stacks are cut.*stackdepth")

    def test_the_environment_reaches_no_output(self):
        chunk = chunk_of([MAIN])
        chunk.add([], "InitialEnvironmentVariable", string("TOKEN") + string("hunter2"))
        for options in ["-info"], ["-T", "json"], ["-T", "html"], ["-T", "callgrind"]:
            done = self.run_program(*options, self.save(chunk))
            self.assertNotRegex(done.stdout + done.stderr, "TOKEN|hunter2")

    def test_a_cut_recording_keeps_what_was_flushed(self):
        last = chunk_of([WORK])
        last.flush()
        last.add([REST])
        whole = chunk_of([MAIN]).finish() + last.finish()
        packed = gzip.compress(whole, compresslevel=0)
        for content in whole[:-5], packed[:-13]:
            file = self.write("cut.jfr", content)
            self.assertEqual(self.costs(file), {"demo.App.main": 1, "demo.App.work": 1})
            self.assertIn(
                "cut off; the part before the cut was kept", self.run_program(file).stderr
            )
        self.assertIn("is cut off before", self.refusal(self.write("cut.jfr", whole[:200])))

    def test_the_chunk_of_a_killed_jvm_is_good_up_to_its_size(self):
        file = self.write("killed.jfr", chunk_of([MAIN]).finish(state=3) + b"\x09half an event")
        self.assertEqual(self.costs(file), {"demo.App.main": 1})
        self.assertIn("is unfinished", self.run_program(file).stderr)

    def test_bad_input_names_the_place_and_the_cause(self):
        good = chunk_of([MAIN]).finish()
        sizeless = chunk_of([MAIN])
        sizeless.body += b"\0\0"
        place = 68 + len(sizeless.body) - 2
        for content, message in [
            (good[:4] + b"\0\0" + good[6:], "Oracle's JDK 7 or 8"),
            (good[:56] + bytes(8) + good[64:], "byte 56: expected the number of ticks per second"),
            (good[:24] + b"\1" * 8 + good[32:], "byte 24: expected the offset of the metadata"),
            (good + b"junk", f"byte {len(good)}: expected a chunk"),
            (sizeless.finish(), f"byte {place}: expected the size of an event"),
            (Chunk().finish(), "has no samples"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("bad.jfr", content)))
