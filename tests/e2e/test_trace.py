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

    def test_fractions_are_exact_and_an_overhang_is_clipped(self):
        events = [
            span("in", 0.1, 0.2),
            span("late", 0.35, 9),
            span("out", 0.1, 0.30000000000000004),
        ]
        self.assertEqual(
            self.costs(events), {"in": (0.2, 0.2), "late": (0.05, 0.05), "out": (0.05, 0.3)}
        )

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


class Profiles(Case):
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
