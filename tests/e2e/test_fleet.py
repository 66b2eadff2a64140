"""Merging many profiles: from a list, and in parts as docs/merging.md shows."""

import random
import resource
import shutil
import unittest

import manual
from support import EXAMPLES, ROOT, Case, nodes_by_name


def allow_few_open_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (8, 8))


class List(Case):
    def write_fleet(self, count):
        names = [self.write(f"{n}.folded", f"main;f{n % 10} {n}\nmain 1\n") for n in range(count)]
        return self.write("list", "\n".join(names))

    def test_ten_thousand_profiles_need_few_descriptors(self):
        view = self.view("-mlmon", self.write_fleet(10_000), preexec_fn=allow_few_open_files)
        expected = {f"f{digit}": sum(range(digit, 10_000, 10)) for digit in range(10)}
        found = {name: node["self"] for name, node in nodes_by_name(view).items()}
        self.assertEqual(found, {"main": 10_000, **expected})

    def test_skipped_profiles_are_closed_and_add_nothing(self):
        names = self.write_fleet(100)
        for n in range(1, 100, 2):
            self.write(f"{n}.folded", f"main;f1 5\nmain 1\nmain;f3 {2**64}\nmain 1\n")
        view = self.view("-tolerant", "-mlmon", names, preexec_fn=allow_few_open_files)
        self.assertEqual(view["total"], sum(range(0, 100, 2)) + 50)


def figures(view):
    return (
        view["total"],
        {node["id"]: (node["self"], node["stack"], node["exact"]) for node in view["nodes"]},
        {(edge["from"], edge["to"]): (edge["weight"], edge["direct"]) for edge in view["edges"]},
    )


@unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
class Parts(Case):
    def list_fleet(self, profiles):
        self.write("fleet.list", "".join(f"{profile}\n" for profile in profiles))

    def list_varied_fleet(self):
        """No two parts alike, with recursion, and functions that only some parts have."""
        chance = random.Random(1)

        def line(host):
            frames = chance.choices(["parse", "eval", "emit", f"plugin{host}"], k=host % 7)
            return f"{';'.join(['main', *frames])} {chance.randint(1, 99)}\n"

        texts = ["".join(line(host) for _ in range(20)) for host in range(14)]
        self.list_fleet([self.write(f"{host}.folded", text) for host, text in enumerate(texts)])

    def list_examples(self, pattern):
        self.list_fleet(sorted([*EXAMPLES.glob(pattern)] * 5))

    def make_parts(self, export):
        """Runs the manual's command, and returns the parts."""
        page = ROOT / "docs/merging.md"
        commands = [command for command, _ in manual.commands_of(page)]
        (command,) = [c for c in commands if c.startswith("parallel") and f".{export}" in c]
        (self.folder / "parts").mkdir()
        done = manual.run_in(self.folder, command)
        self.assertEqual(done.returncode, 0, done.stderr)
        parts = sorted(self.folder.glob("parts/*"))
        self.assertGreater(len(parts), 2)
        return parts

    def assert_as_in_one_process(self, parts, *options):
        whole = self.view("-mlmon", "fleet.list", *options)
        self.assertEqual(figures(self.view(*parts, *options)), figures(whole))

    def test_folded_parts_keep_every_stack(self):
        self.list_varied_fleet()
        parts = self.make_parts("folded")
        whole = self.output("-T", "folded", "-mlmon", "fleet.list")
        self.assertEqual(self.output("-T", "folded", *parts), whole)
        self.assert_as_in_one_process(parts, "-focus", "emit", "-keep", "(not eval)")

    def test_folded_parts_of_perf_profiles(self):
        self.list_examples("perf/calc-*.perf")
        self.assert_as_in_one_process(self.make_parts("folded"))

    def test_callgrind_parts_of_recursive_stacks(self):
        self.list_varied_fleet()
        self.assert_as_in_one_process(self.make_parts("callgrind"))

    def test_callgrind_parts_keep_every_metric(self):
        self.list_examples("pprof/svc-cpu-*")
        parts = self.make_parts("callgrind")
        for metric in "cpu", "samples":
            self.assert_as_in_one_process(parts, "-metric", metric)

    def test_callgrind_parts_of_callgrind_profiles(self):
        self.list_examples("callgrind/calc-*")
        parts = self.make_parts("callgrind")
        whole = self.output("-T", "callgrind", "-mlmon", "fleet.list")
        self.assertEqual(self.output("-T", "callgrind", *parts), whole)
        self.assert_as_in_one_process(parts)
