"""Chrome's trace events: spans, and the V8 profiles of DevTools."""

import json
import random
from collections import Counter

from support import EXAMPLES, FIXTURES, Case, nodes_by_name

SMALL = FIXTURES / "trace/small.json"


def span(name, ts, dur, **more):
    return {"ph": "X", "name": name, "pid": 1, "tid": 1, "ts": ts, "dur": dur, **more}


def mark(phase, ts, name=None):
    return {"ph": phase, "pid": 1, "ts": ts, **({"name": name} if name else {})}


def random_spans(rng, start, end, above, expected):
    """Yields the spans within a stretch as a tracer would, each when it ends."""
    while len(above) < 5 and end - start > 4 and rng.random() < 0.8:
        first = rng.randint(start, end - 2)
        start = rng.randint(first + 1, end)
        stack = (*above, rng.choice("abc"))
        expected[stack] += start - first
        expected[above] -= start - first
        yield from random_spans(rng, first, start, stack, expected)
        yield span(stack[-1], first, start - first)


class Spans(Case):
    def costs(self, events, *options):
        view = self.view(*options, self.write("t.json", json.dumps(events)))
        return {name: (n["self"], n["stack"]) for name, n in nodes_by_name(view).items()}

    def test_random_spans_nest_as_they_were_made(self):
        for seed in range(25):
            rng, expected = random.Random(seed), Counter({("main",): 1000})
            events = [*random_spans(rng, 0, 1000, ("main",), expected), span("main", 0, 1000)]
            if seed % 2 and len({(e["ts"], e["dur"]) for e in events}) == len(events):
                rng.shuffle(events)
            text = json.dumps({"traceEvents": events}, indent=seed % 3 or None)
            lines = self.output("-T", "folded", self.write("t.json", text)).splitlines()
            self.assertCountEqual(
                [line for line in lines if not line.startswith("#")],
                [f"{';'.join(stack)} {cost}" for stack, cost in expected.items() if cost],
            )

    def test_fractions_are_exact_and_an_overhang_from_rounding_is_clipped(self):
        events = [
            span("in", 0.1, 0.2),
            span("late", 0.35, 0.07),
            span("out", 0.1, 0.30000000000000004),
        ]
        self.assertEqual(
            self.costs(events), {"in": (0.2, 0.2), "late": (0.05, 0.05), "out": (0.05, 0.3)}
        )

    def test_a_span_that_begins_just_before_another_ends_follows_it(self):
        events = [span("norm", 0, 10), span("gemm", 9, 100), span("step", 0, 200)]
        self.assertEqual(
            self.costs(events), {"norm": (9, 9), "gemm": (100, 100), "step": (91, 200)}
        )

    def test_a_callee_that_outlasts_its_caller_keeps_its_time(self):
        self.assertEqual(
            self.costs([span("a", 0, 100), span("b", 40, 100)]), {"a": (40, 100), "b": (100, 100)}
        )
        view = self.view("t.json")
        self.assertEqual(nodes_by_name(view)["b"]["calls"], 1)
        self.assertIn("overlap", view["caveats"][0])

    def test_each_moment_of_overlapping_spans_counts_once(self):
        for seed in range(25):
            rng = random.Random(seed)
            ranges = [(rng.randrange(200), rng.randrange(1, 40)) for _ in range(25)]
            events = [span(f"f{i}", 2 * ts, 2 * dur) for i, (ts, dur) in enumerate(ranges)]
            busy = {moment for ts, dur in ranges for moment in range(ts, ts + dur)}
            costs = self.costs(events)
            self.assertEqual(sum(own for own, _ in costs.values()), 2 * len(busy), seed)
            for event in events:
                self.assertLessEqual(costs[event["name"]][1], event["dur"], seed)

    def test_asynchronous_spans_are_a_metric_of_their_own(self):
        def pair(name, start, end, **key):
            return [{**mark("e", end, name), **key}, {**mark("b", start, name), **key}]

        events = [*pair("fetch", 0, 50, id=1), *pair("dns", 10, 30, id=1)]
        events += pair("fetch", 20, 60, id2={"local": "0x2"})
        self.assertEqual(self.costs(events), {"fetch": (70, 90), "dns": (20, 20)})
        events.append(span("task", 5, 1))
        self.assertEqual(self.costs(events)["task"], (1, 1))
        self.assertEqual(self.costs(events, "-metric", "async_duration")["fetch"], (65, 85))

    def test_the_headers_of_clang_19_are_work_of_the_thread(self):
        def header(name, start, end):
            source = {"cat": "Source", "id": 0}
            begin = {**mark("b", start, "Source"), **source, "args": {"detail": name}}
            return [begin, {**mark("e", end, "Source"), **source}]

        events = [*header("in.h", 1, 3), *header("out.h", 1, 8), span("Frontend", 0, 10)]
        costs = self.costs(events, "-group", "detail")
        self.assertEqual((costs["in.h"], costs["out.h"]), ((2, 2), (5, 7)))

    def test_pytorchs_span_for_the_whole_recording_is_left_out(self):
        events = [span("aten::relu", 1, 2), span("PyTorch Profiler (0)", 0, 9, pid="Spans")]
        self.assertEqual(self.costs(events), {"aten::relu": (2, 2)})

    def test_begins_and_ends_pair_by_time_and_name(self):
        events = [mark("B", 2, "in"), mark("B", 0, "out"), mark("E", 3, "other"), mark("E", 5)]
        events += [mark("B", 6, "open"), span("last", 8, 2)]
        self.assertEqual(
            self.costs(events), {"in": (3, 3), "last": (2, 2), "open": (2, 4), "out": (3, 10)}
        )

    def test_a_frame_that_is_no_function_belongs_to_its_caller(self):
        self.assertEqual(self.costs([span("CPU_TIME", 1, 3), span("f", 0, 5)]), {"f": (5, 5)})

    def test_time_cuts_through_a_span(self):
        events = [span("in", 2e6, 2e6), span("out", 1e6, 4e6)]
        self.assertEqual(
            self.costs(events, "-time", "0.5-2"), {"in": (1e6, 1e6), "out": (5e5, 1.5e6)}
        )

    def test_a_day_of_spans_does_not_overflow(self):
        self.assertEqual(self.costs([span("job", 0.25, 864e8 + 0.25)]), {"job": (864e8, 864e8)})

    def test_viztracer_names_hold_their_place(self):
        self.write("t.json", json.dumps([span("fib (/a/b.py:2)", 0, 1), span("fib", 1, 1)]))
        node = self.view("-keep", '(file "b.py")', "t.json")["nodes"][0]
        self.assertEqual([node[key] for key in ("name", "line", "calls")], ["fib", 2, 1])

    def test_clang_totals_are_left_out_and_details_group(self):
        view = self.view("-group", "detail", EXAMPLES / "trace/route-clang.json.gz")
        self.assertEqual(view["total"], 1206834)
        self.assertIn("/usr/include/x86_64-linux-gnu/sys/cdefs.h", nodes_by_name(view))

    def test_a_bare_list_needs_no_end_but_a_cut_is_reported(self):
        whole = json.dumps(span("a", 0, 4))
        for text, is_cut in (
            (f"[{whole},\n", False),
            (f'[{whole},{{"ph":"X","na', True),
            (f'{{"traceEvents":[{whole},', True),
        ):
            done = self.run_program("-T", "json", self.write("t.json", text))
            self.assertEqual(json.loads(done.stdout)["total"], 4)
            self.assertEqual("cut short" in done.stderr, is_cut, text)

    def test_bad_events_are_named_with_their_place(self):
        good = json.dumps(span("a", 0, 4))
        for text, message in (
            (f'[{good},{{"ph":"X","ts":"soon"}},{good}]', f"byte {len(good) + 2}: expected micro"),
            (f'[{good},{{"ph":"X",,"ts":1}},{good}]', "expected valid JSON"),
            ('[{"ph":"I","ts":1}]', "neither JavaScript samples nor duration events"),
        ):
            self.assertIn(message, self.refusal(self.write("t.json", text)))


def v8_profile(name, ts, samples, number=1, parent=None, **data):
    """The events of a profile with one function, whose id is 2, and a sample every 100 us."""
    common = {"ph": "P", "id": number, "pid": 1, "tid": 1, "ts": ts}
    nodes = [
        {"id": 1, "callFrame": {"functionName": "(root)"}},
        {"id": 2, "callFrame": {"functionName": name}, "parent": parent or 1},
    ]
    chunk = {"cpuProfile": {"nodes": nodes, "samples": samples}, "timeDeltas": [100] * len(samples)}
    return [
        {**common, "name": "Profile", "args": {"data": data}},
        {**common, "name": "ProfileChunk", "args": {"data": chunk}},
    ]


class Profiles(Case):
    def own_costs(self, events, *options):
        view = self.view(*options, self.write("t.json", json.dumps(events)))
        return {name: n["self"] for name, n in nodes_by_name(view).items() if n["self"]}

    def test_of_two_profiles_of_the_same_time_the_recordings_own_counts(self):
        events = v8_profile("twice", 0, [2, 2], 1, source="Inspector")
        events += v8_profile("own", 50, [2, 2, 2], 2, source="Internal")
        events += v8_profile("later", 900, [2], 3, source="Inspector")
        self.assertEqual(self.own_costs(events), {"own": 3, "later": 1})

    def test_a_profile_is_on_the_clock_of_the_trace(self):
        events = [*v8_profile("f", 9e9, [2], startTime=5e9), span("task", 9e9, 7)]
        self.assertEqual(self.own_costs(events, "-metric", "duration", "-time", "0-1"), {"task": 7})

    def test_time_deltas_that_are_written_twice_count_once(self):
        events = v8_profile("f", 0, [2, 2, 2])
        events[1]["args"]["data"]["cpuProfile"]["timeDeltas"] = [100] * 3
        self.assertEqual(self.own_costs(events, "-metric", "time"), {"f": 200})

    def test_a_lost_chunk_gives_a_warning(self):
        self.assertEqual(self.own_costs(v8_profile("f", 0, [2, 8, 2], parent=7)), {"f": 2})
        self.assertEqual(self.view("t.json")["total"], 3)
        self.assertIn("stacks are incomplete", self.run_program("t.json").stderr)

    def test_the_samples_and_stack_frames_of_hermes(self):
        frames = {
            "1": {"name": "[root]"},
            "2": {"name": "render(app.js:7:3)", "funcLine": "5", "funcColumn": "1", "parent": 1},
            "3": {"name": "layout", "parent": 2},
        }
        samples = [{"ts": "10", "sf": 2}, {"ts": "2000000", "sf": 3, "weight": "4"}]
        trace = {"traceEvents": [], "samples": samples, "stackFrames": frames}
        self.assertEqual(self.own_costs(trace, "-time", "1-3"), {"layout": 4})
        render = nodes_by_name(self.view("t.json"))["render"]
        self.assertEqual((render["file"], render["line"], render["stack"]), ("app.js", 5, 5))
        for parent, message in (3, "a cycle"), (9, "an id from stackFrames, found '9'"):
            frames["2"]["parent"] = parent
            self.assertIn(message, self.refusal(self.write("t.json", json.dumps(trace))))

    def test_chunks_join_by_process_and_id_in_order_of_time(self):
        view = self.view(SMALL)
        stacks = {name: n["stack"] for name, n in nodes_by_name(view).items() if n["stack"]}
        self.assertEqual((view["total"], stacks), (4, {"crunch": 1, "draw": 2, "frame": 3}))
        self.assertEqual(nodes_by_name(view)["draw"]["file"], "/app/a.js")

    def test_spans_are_a_metric_of_their_own(self):
        view = self.view("-metric", "duration", SMALL)
        self.assertEqual((view["total"], nodes_by_name(view)["RunTask"]["self"]), (8, 5))

    def test_the_thread_is_the_one_that_was_profiled(self):
        threads = nodes_by_name(self.view("-group", "thread", SMALL))
        self.assertEqual({name: n["self"] for name, n in threads.items()}, {"page": 3, "2": 1})
