"""speedscope's file format."""

import json
import random
from collections import Counter

from support import EXAMPLES, Case, nodes_by_name

FRAMES = [
    {"name": "main", "file": "a.py", "line": 3, "col": None},
    {"name": "work", "file": "a.py", "line": 12},
    {"name": "work", "file": "a.py", "line": 10},
    {"name": "", "file": "a.js", "line": 1},
    {"name": "", "file": "a.js", "line": 2},
]


def sampled(unit, samples, weights):
    return {"type": "sampled", "unit": unit, "samples": samples, "weights": weights}


def evented(script):
    """From "O0@1 C0@2.5": frame 0 opens at 1 and closes at 2.5."""
    events = [
        {"type": word[0], "frame": int(word[1]), "at": float(word[3:])} for word in script.split()
    ]
    return {"type": "evented", "events": events, "unit": "milliseconds"}


def wandering_samples(seed, frame_count):
    """Most share a long start with an earlier one, as real samples do."""
    choose = random.Random(seed)
    samples = [[0]]
    for _ in range(6000):
        earlier = choose.choice(samples[choose.choice([0, -1]) :])
        start = earlier[: len(earlier) - min(len(earlier), choose.randrange(5))]
        frames = [int(frame_count ** choose.random()) for _ in range(choose.randrange(7))]
        samples.append(start + frames)
    return samples


class Speedscope(Case):
    def save(self, *profiles, name="run.json", frames=FRAMES, exporter=None):
        content = {"profiles": profiles, "shared": {"frames": frames}, "exporter": exporter}
        return self.write(name, json.dumps(content))

    def costs(self, *arguments):
        view = self.view(*arguments)
        return view["total"], {n["name"]: (n["self"], n["stack"]) for n in view["nodes"]}

    def test_the_lines_of_a_function_merge(self):
        profile = sampled("seconds", [[0, 1], [0, 2], [], [0]], [0.25, 5e-1, 1, 2])
        expected = (3.75, {"main": (2, 2.75), "work": (0.75, 0.75)})
        self.assertEqual(self.costs(self.save(profile)), expected)
        self.assertEqual(nodes_by_name(self.view("run.json"))["work"]["line"], 10)
        self.assertEqual(self.costs(self.save(dict(reversed(profile.items())))), expected)

    def test_the_exporter_says_what_a_line_is(self):
        profile = sampled("none", [[0, 1], [0, 2]], [1, 2])
        file = self.save(profile, exporter="py-spy@0.4.2")
        expected = {"a.py:3": (0, 3), "a.py:12": (1, 1), "a.py:10": (2, 2)}
        self.assertEqual(self.costs(file, "-group", "line"), (3, expected))
        view = self.view(self.save(profile, exporter="pyinstrument"))
        self.assertEqual({n["line"]: n["self"] for n in view["nodes"]}, {3: 0, 12: 1, 10: 2})

    def test_markers_belong_to_their_caller(self):
        for marker in "[self]", "[await]", "CPU_TIME", "UNMANAGED_CODE_TIME":
            file = self.save(evented("O0@0 O1@1 C1@3 C0@3"), frames=[FRAMES[0], {"name": marker}])
            self.assertEqual(self.costs(file), (3, {"main": (3, 3)}))

    def test_names_that_were_folded_once(self):
        frames = [{"name": name} for name in ("f (a.py:1)", "f (a.py:2)", "g+0x1", "g+0x2")]
        file = self.save(sampled("none", [[0, 2], [1, 3]], [1, 2]), frames=frames)
        self.assertEqual(self.costs(file), (3, {"f": (0, 3), "g": (3, 3)}))

    def test_austins_kinds_are_never_added(self):
        kinds = "Memory deallocation", "CPU time", "Memory allocation", "Wall time"
        profiles = [
            {**sampled(unit, [[0]], [2**n]), "name": f"{kinds[n]} profile for 1:2"}
            for n, unit in enumerate(["bytes", "microseconds"] * 2)
        ]
        file = self.save(*profiles)
        self.assertEqual(self.view(file)["metric"], "wall")
        for metric, total in {"freed": 1, "cpu": 2, "bytes": 4, "microseconds": 8}.items():
            self.assertEqual(self.view(file, "-metric", metric)["total"], total)

    def test_files_in_different_units_are_added(self):
        seconds = self.save(sampled("seconds", [[0]], [100.5]), name="s")
        nanoseconds = self.save(sampled("nanoseconds", [[0]], [7]), name="ns")
        for files in (seconds, nanoseconds), (nanoseconds, seconds):
            view = self.view(*files)
            self.assertEqual((view["metric"], view["total"]), ("nanoseconds", 100_500_000_007))
        view = self.view("-base", self.save(sampled("milliseconds", [[0]], [201e3])), seconds)
        self.assertEqual(view["base_total"], 2 * view["total"])

    def test_messages_around_the_json_are_skipped(self):
        clean = self.save(sampled("none", [[0]], [1]))
        noisy = self.write(
            "noisy", f"[INFO] start\nsum 12\n\n{self.read(clean)}\npy-spy> Wrote it\n"
        )
        self.assertEqual(self.view(noisy), self.view(clean))
        self.assertIn("noisy:1: skipped 3 lines", self.run_program(noisy).stderr)
        twice = self.write("twice", f"{self.read(clean)}\nnext\n{self.read(clean)}")
        self.assertIn("trailing garbage", self.refusal(twice))

    def test_any_unit_is_accepted(self):
        view = self.view(self.save(sampled("watts", [[0]], [2]), sampled("none", [[0]], [1])))
        self.assertEqual((view["metric"], view["total"]), ("watts", 2))

    def test_a_profile_is_a_thread(self):
        for name, key, value in [
            ('Thread 7 "io"', "thread", "io"),
            ('Process 6 Thread 7 ""', "thread", "7"),
            ('Process 6 Thread 7 ""', "process", "6"),
            ("rbspy profile - pid 6", "process", "6"),
            ("worker", "thread", "worker"),
        ]:
            named = {**sampled("none", [[0, 1]], [1]), "name": name}
            file = self.save(named, sampled("none", [[0, 1]], [2]))
            expected = {value: (1, 1), "(unknown)": (2, 2)}
            self.assertEqual(self.costs(file, "-group", key), (3, expected))
        example = EXAMPLES / "speedscope/docs.speedscope.json"
        self.assertEqual(self.costs(example, "-group", "thread")[1]["MainThread"][0], 1.725)

    def test_a_span_of_time_cuts_through_events_and_samples(self):
        events = {**evented("O0@1500 O1@2000 C1@2750 C0@3000 O1@4000 C1@5000"), "startValue": 1e3}
        file = self.save(events)
        expected = {"main": (250, 500), "work": (750, 750)}
        self.assertEqual(self.costs(file, "-time", "1.5-3.5"), (2500, expected))
        file = self.save(sampled("seconds", [[0], [1], [0]], [1, 1, 1]))
        expected = {"main": (0.5, 0.5), "work": (1, 1)}
        self.assertEqual(self.costs(file, "-time", "1-2.5"), (3, expected))
        self.refusal(self.save(sampled("none", [[0]], [1])), "-time", "0-1", status=2)

    def test_anonymous_functions_stay_apart(self):
        view = self.view(self.save(sampled("none", [[3], [4]], [1, 2])))
        self.assertEqual(set(nodes_by_name(view)), {"(anonymous a.js:1)", "(anonymous a.js:2)"})
        self.assertEqual((view["metric"], view["unit"]), ("none", "count"))

    def test_compact_json_reads_like_any_other(self):
        samples = [[0, 1], [0, 1], [], [0], [0, 2, 1], [0, 1], [0, 4], [0, 3]] * 9000
        spaced = self.save(sampled("none", samples, [1] * len(samples)))
        text = self.read(spaced).replace(" ", "")
        exports = [self.output("-T", "folded", f) for f in (spaced, self.write("c.json", text))]
        self.assertEqual(exports[0], exports[1])
        for damage in "[0,01]", "[0,5]", "[0,]", "[,3]", "[0,,3]", "[0,-3]", "[0,100000003]":
            self.assertIn("byte", self.refusal(self.write("c.json", text.replace("[0,3]", damage))))
        for respelling in "[0,3.0]", "[0,3e0]", "[0, 3]", "[0,3 ]":
            file = self.write("c.json", text.replace("[0,3]", respelling))
            self.assertEqual(self.output("-T", "folded", file), exports[0])

    def test_large_compact_files_agree_with_a_count_of_their_samples(self):
        namings = {
            "distinct": [f"f{i}" for i in range(12_000)],
            "merging": [f"f{i % 7}" for i in range(40)],
            "marked": ["[self]" if i % 5 == 3 else f"f{i}" for i in range(40)],
        }
        for seed, (case, names) in enumerate(namings.items()):
            samples = [[len(tail) % 3, *tail] for tail in wandering_samples(seed, len(names))]
            weights = [1 + index // 50 % 11 for index in range(len(samples))]
            expected = Counter()
            for sample, weight in zip(samples, weights, strict=True):
                expected[";".join(names[i] for i in sample if names[i] != "[self]")] += 2 * weight
            content = {
                "profiles": [sampled("none", samples, weights)],
                "shared": {"frames": [{"name": name} for name in names]},
            }
            with self.subTest(case):
                text = json.dumps(content, separators=(",", ":"))
                lines = self.folded(self.write("a.json", text), self.write("b.json", text))
                stacks = [line.rsplit(" ", 1) for line in lines.splitlines()]
                self.assertEqual({stack: int(cost) for stack, cost in stacks}, expected)
                self.assertEqual(len(stacks), len(expected))

    def test_compact_weights_are_exact(self):
        weights = [1, 1, 10, 1.5, 1.5, 1.55, 1e-07, 0, 100, 10, 1] * 100
        file = self.save(sampled("seconds", [[0]] * len(weights), weights))
        text = self.read(file).replace(" ", "")
        self.assertEqual(self.costs(self.write("c.json", text))[0], 12755.00001)
        for damage in ",01,", ",1.,", ",.5,", ",,":
            self.assertIn("byte", self.refusal(self.write("c.json", text.replace(",100,", damage))))

    def test_time_between_events_belongs_to_the_open_stack(self):
        file = self.save(evented("O0@-1.5 O1@0.75 C1@2.25 C0@3 O1@10 C1@11"))
        self.assertEqual(self.costs(file), (5.5, {"main": (3, 4.5), "work": (2.5, 2.5)}))

    def test_only_convertible_units_are_added(self):
        file = self.save(
            sampled("seconds", [[0]], [1.5]),
            sampled("bytes", [[1]], [2e10 + 0.5]),
            evented("O0@0 C0@7"),
        )
        view = self.view(file)
        self.assertCountEqual(view["metrics"], ["milliseconds", "bytes"])
        self.assertEqual((view["unit"], view["total"]), ("ms", 1507))
        self.assertEqual(self.view("-metric", "bytes", file)["total"], 20_000_000_001)

    def test_growth_is_judged_by_the_number_of_samples(self):
        for count, status in (1, 0), (200, 3):
            for name, factor in ("before", 1), ("after", 2):
                samples = count * factor
                self.save(sampled("seconds", [[0]] * samples, [1] * samples), name=name)
            self.run_program("-base", "before", "after", "-fail-if", "(grew 1)", status=status)

    def test_frames_may_lie_far_beyond_the_head(self):
        file = self.save(sampled("none", [[0, 1]] * 30_000, [1] * 30_000))
        self.assertEqual(self.costs(file)[0], 30_000)

    def test_a_negative_weight_counts_as_zero(self):
        done = self.run_program(self.save(sampled("none", [[0], [0]], [-1, 1])))
        self.assertIn("negative costs count as 0", done.stderr)

    def test_the_example(self):
        total, costs = self.costs(EXAMPLES / "speedscope/docs.speedscope.json")
        self.assertEqual((total, costs["deepcopy"]), (3.785, (0.255, 0.925)))

    def test_damage_is_placed(self):
        for profile, message in [
            (evented("O0@2 C0@1"), "profiles[0].events[1]: expected events in order of time"),
            (evented("O0@0 O1@1 C0@2"), "events[2]: expected the close of frame 1, found that of"),
            (evented("C0@0"), "events[0]: expected a frame to open, found the close of frame 0"),
            (evented("O0@0"), "byte 45: profiles[0]: expected an event that closes frame 0"),
            (evented("X0@0"), 'events[0]: expected a "type" of "O" or "C"'),
            (evented("O0@1e19"), "expected a time below 2^63"),
            ({**evented("O0@0 C0@1"), **sampled("none", [[]], [1])}, "found both"),
            (sampled("none", [[0], [0]], [1]), "a weight for each of 2 samples, found 1"),
            (sampled("none", [[5]], [1]), "one of the 5 shared frames, found 5"),
            (sampled("none", [[2**32]], [1]), "expected a frame index, found 4294967296"),
            (sampled("none", [[0]] * 2, [2**63] * 2), "more than the limit of 2^64 - 1"),
            (sampled("none", [[0] * 100_001], [1]), "deeper than the limit of 100,000"),
        ]:
            with self.subTest(message):
                refusal = self.refusal(self.save(profile))
                self.assertRegex(refusal, r"run.json: byte \d+: ")
                self.assertIn(message, refusal)
        self.assertIn('expected "profiles", found none', self.refusal(self.save()))
