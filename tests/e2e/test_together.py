"""An output is the same whatever is written with it.

Inputs are read once, with all the lines, labels and threads that any of the outputs needs. None of
that may change a figure in another output, or the verdict of a gate.
"""

import itertools
import random

from support import EXAMPLES, Case
from synthetic import field

# These ask the readers for more than the table does.
DEMANDING = ["json", "graphml", "folded", "source", "callgrind", "pprof", "html"]
TYPES = ["txt", "dot", "md", "tree", "callers", "flame", "svg", *DEMANDING]
NEED_STACKS = ["flame", "folded", "pprof"]
FUNCTIONS = ["main", "parse", "check", "emit", "hash", "copy", "alloc", "write"]
SRCLINE = (
    "app 7 1.0: 5 cpu-clock:\n\t11 f+0x1 (/no/app)\n  app.c:3\n"
    "\t21 main+0x1 (/no/app)\n  app.c:9\n\n"
)


def random_stacks(seed):
    """The stacks of an imaginary program, outermost first, as indexes into FUNCTIONS."""
    rng = random.Random(seed)
    callees = range(1, len(FUNCTIONS))
    return [[0, *rng.choices(callees, k=rng.randint(1, 4))] for _ in range(14)]


def random_samples(stacks, seed, slow=None):
    """One run: (frames, thread, count) for each sample, where a frame is a function and a line."""
    rng = random.Random(seed)
    for stack in stacks:
        for _ in range(8):
            frames = [(function, 10 * function + rng.randint(1, 3)) for function in stack]
            yield frames, rng.randint(1, 3), rng.randint(1, 5) * (3 if slow in stack else 1)


def as_pprof(samples):
    strings = ["", "samples", "count", "thread", "request", "app.go", "1", "2", "3", *FUNCTIONS]
    out = field(1, field(1, 1) + field(2, 2))
    locations = {}
    for frames, thread, count in samples:
        ids = [locations.setdefault(frame, len(locations) + 1) for frame in reversed(frames)]
        labels = {"thread": str(thread), "request": str(count % 2 + 1)}
        sample = b"".join(field(1, location) for location in ids) + field(2, count)
        for key, value in labels.items():
            sample += field(3, field(1, strings.index(key)) + field(2, strings.index(value)))
        out += field(2, sample)
    for (function, line), location in locations.items():
        out += field(4, field(1, location) + field(4, field(1, function + 1) + field(2, line)))
    for function, name in enumerate(FUNCTIONS):
        names = field(2, strings.index(name)) + field(4, strings.index("app.go"))
        out += field(5, field(1, function + 1) + names)
    return out + b"".join(field(6, string.encode()) for string in strings)


def as_perf(samples):
    out = ""
    for frames, thread, count in samples:
        stack = "".join(
            f"\t{line:x} {FUNCTIONS[function]}+0x{line % 10} (/no/app)\n  app.c:{line}\n"
            for function, line in reversed(frames)
        )
        out += f"worker{thread} {thread} 1.0: 1000000 cpu-clock:\n{stack}\n" * count
    return out


class Together(Case):
    def write_outputs(self, arguments, types, status):
        """The bytes of each type, when one command writes them all."""
        outputs = [word for kind in types for word in ("-o", f"out.{kind}")]
        self.run_program(*arguments, *outputs, status=status)
        return {kind: (self.folder / f"out.{kind}").read_bytes() for kind in types}

    def check(self, *arguments, status=0, types=TYPES):
        """Each type must be the same alone, beside each demanding type, and with all at once.

        The plain types ask the readers for nothing, so one command can hold all their pairs.
        """
        alone = {kind: self.write_outputs(arguments, [kind], status)[kind] for kind in types}
        plain = [kind for kind in types if kind not in DEMANDING]
        demanding = [kind for kind in types if kind in DEMANDING]
        commands = [[*plain, kind] for kind in demanding]
        commands += [*itertools.combinations(demanding, 2), types]
        for together in commands:
            for kind, written in self.write_outputs(arguments, together, status).items():
                with self.subTest(arguments, kind, "written with", together):
                    self.assertEqual(written, alone[kind])

    def check_random_program(self, seed, spell):
        stacks = random_stacks(seed)
        before = self.write("before", spell(random_samples(stacks, seed + 1)))
        after = self.write("after", spell(random_samples(stacks, seed + 2, slow=stacks[0][-1])))
        self.check(after)
        self.check(after, "-base", before, "-fail-if", "(grew-stack 3)", status=3)
        self.check(after, "-base", before, "-split", "hash", "-fold", '"copy"', "-max-nodes", 5)

    def test_lines_labels_and_threads_of_pprof(self):
        self.check_random_program(10, as_pprof)

    def test_lines_and_threads_of_perf(self):
        self.check_random_program(20, as_perf)

    def test_a_comparison_of_real_runs(self):
        runs = EXAMPLES / "pprof"
        self.check("-base", runs / "svc-cpu-before.pb.gz", runs / "svc-cpu-after.pb.gz")

    def test_files_and_threads_are_shown_when_the_command_names_them(self):
        profile = self.write("a.perf", SRCLINE)
        shown = self.view(profile, "-show-line", "-keep", '(attr thread "app")')["nodes"][0]
        self.assertEqual((shown["file"], shown["attributes"]["thread"]), ("app.c", "app"))

    def test_processes_of_callgrind(self):
        types = [kind for kind in TYPES if kind not in NEED_STACKS]
        profile = EXAMPLES / "callgrind/shop.xdebug.gz"
        self.check(profile, "-split", ".", "-max-nodes", 8, types=types)

    def test_the_caveat_on_lines(self):
        profile = EXAMPLES / "cpuprofile/site.cpuprofile"
        self.check(profile, "-max-nodes", 8)
        self.assertNotIn("V8 counts lines", self.output(profile))
        for arguments in (["-group", "line"], ["-T", "source"], ["-T", "source", "-group", "line"]):
            self.assertEqual(self.output(profile, *arguments).count("V8 counts lines"), 1)
