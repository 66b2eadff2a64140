"""pprof's profile.proto."""

import gzip

from support import EXAMPLES, Case, edges_by_ends, nodes_by_name


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def record(*values):
    return b"".join(field(number, value) for number, value in enumerate(values, 1) if value)


class Profile:
    """Builds a file. A stack reads "main;f+g": outermost first, with g inlined into f."""

    def __init__(self, *types, source="a.cc"):
        self.strings, self.ids, self.body, self.source = {"": 0}, {}, b"", source
        for kind in types or ["samples/count"]:
            self.add(1, record(*map(self.string, kind.split("/"))))
        self.add(3, record(1, 0, 0, 0, self.string("/srv/app")))

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def add(self, number, value):
        self.body += field(number, self.string(value) if isinstance(value, str) else value)
        return self

    def define(self, number, key, describe):
        if (number, key) not in self.ids:
            self.ids[number, key] = ident = (len(self.ids) + 1) ** 5  # ids need not be dense
            self.add(number, record(ident, *describe()))
        return self.ids[number, key]

    def function(self, name):
        """From "f", or "f|a.h|7" with its file and first line."""
        bare, file, line = name.split("|") if "|" in name else (name, self.source, 0)
        return self.define(5, name, lambda: (self.string(bare), 0, self.string(file), int(line)))

    def location(self, chain):
        if chain.startswith("0x"):
            return self.define(4, chain, lambda: (1, int(chain, 16)))
        if (4, chain) not in self.ids:
            lines = [record(self.function(name), 20) for name in reversed(chain.split("+"))]
            self.ids[4, chain] = ident = (len(self.ids) + 1) ** 5
            self.add(4, record(ident, 1) + b"".join(field(4, line) for line in lines))
        return self.ids[4, chain]

    def sample(self, stack, *values, packed=True, **labels):
        ids = [self.location(chain) for chain in reversed(stack.split(";")) if chain]
        message = b"".join(
            field(number, b"".join(map(varint, items)))
            if packed
            else b"".join(field(number, item) for item in items)
            for number, items in ((1, ids), (2, values))
        )
        for key, text in labels.items():
            message += field(3, record(self.string(key), self.string(text)))
        return self.add(2, message)

    def __bytes__(self):
        return self.body + b"".join(field(6, text.encode()) for text in self.strings)


class Pprof(Case):
    def save(self, profile, name="run.pb"):
        return self.write(name, bytes(profile))

    def costs(self, profile, *options):
        view = self.view(*options, self.save(profile))
        return {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]}

    def test_one_function_in_several_files_and_namesakes(self):
        for first, second, count in [
            ("f|parse.y|0", "f|parse.c|0", 1),
            ("f|a.h|7", "f|b.h|7", 1),
            ("f|a.h|7", "f|b.h|9", 2),
            ("f|a.c|0", "f|b.c|0", 2),
            ("f|a.py|1", "f|b.py|1", 2),
            ("f|a.cc|4", "f|a.cc|15", 2),
        ]:
            with self.subTest(first, second):
                run = self.save(Profile().sample(first, 1).sample(second, 2))
                self.assertEqual(len(self.view(run)["nodes"]), count)
        run = self.save(Profile().sample("f|a.go|0", 1).sample("f|b.go|0;g+f|b.go|0", 2))
        self.assertIn("a.go:20", nodes_by_name(self.view(run, "-group", "line")))
        self.assertEqual([node["file"] for node in self.view(run)["nodes"]], ["b.go", "a.cc"])
        lines = self.costs(Profile().sample("f|a.y|0", 1).sample("f|a.c|0", 2), "-group", "line")
        self.assertEqual(lines, {"a.y:20": (1, 1), "a.c:20": (2, 2)})

    def test_units_are_converted(self):
        ms = self.save(Profile("cpu/milliseconds").sample("f", 2), "ms")
        ns = self.save(Profile("cpu/nanosecond").sample("f", 7), "ns")
        for files in (ms, ns), (ns, ms):
            view = self.view(*files)
            self.assertEqual((view["unit"], view["total"]), ("ns", 2_000_007))

    def test_only_a_heap_loses_the_allocators_frames(self):
        heap = Profile("inuse_space/bytes").sample("main;malloc;imalloc", 8)
        self.assertEqual(self.costs(heap), {"main": (8, 8)})
        self.assertEqual(self.costs(Profile().sample("main;malloc", 8))["malloc"], (8, 8))

    def test_a_heaps_period_is_the_size_of_a_sample(self):
        export = self.output("-T", "folded", EXAMPLES / "pprof/svc-heap.pb.gz")
        self.assertRegex(export, r"metric=inuse_space;unit=bytes;sample=\d+;")

    def test_each_writers_keys_for_a_thread(self):
        profile = Profile().sample("f", 1, **{"thread name": "io", "thread id": "7"})
        profile.sample("f", 2, tid="8")
        self.assertEqual(self.costs(profile, "-group", "thread"), {"io": (1, 1), "8": (2, 2)})

    def test_reused_inline_chains_have_a_limit(self):
        profile, chain = Profile(), "+".join(["f"] * 2000)
        for n in range(100):
            profile.sample(";".join([f"root{n}"] + [chain] * 40), 1)
        self.assertIn("inlined frames past the limit", self.refusal(self.save(profile)))

    def test_stacks_inlining_and_recursion(self):
        profile = Profile().sample("main;f+g;f+g", 3).sample("main;f", 2, packed=False)
        profile.sample("", 1).sample("main;unused", 0).add(99, b"unknown").add(98, 7)
        profile.body += b"\x85\x01abcd\x89\x01abcdefgh"  # unknown fields of fixed width
        view = self.view(self.write("run", gzip.compress(bytes(profile))))
        self.assertEqual((view["format"], view["total"]), ("pprof", 6))
        self.assertEqual(self.costs(profile), {"main": (0, 5), "f": (2, 5), "g": (3, 3)})
        edges = edges_by_ends(view)
        self.assertEqual((edges["f", "g"]["kind"], edges["g", "f"]["kind"]), ("inline", "call"))
        node = nodes_by_name(view)["f"]
        self.assertEqual((node["file"], node["line"], node["module"]), ("a.cc", 20, "app"))

    def test_the_default_metric_is_the_last_unless_named(self):
        profile = Profile("a/count", "b/nanoseconds", "a/bytes").sample("main", 1, 2, 3)
        view = self.view(self.save(profile))
        self.assertEqual((view["metrics"], view["metric"]), (["a", "a-2", "b"], "a-2"))
        view = self.view(self.save(profile.add(14, "b")))
        self.assertEqual((view["metric"], view["unit"], view["total"]), ("b", "ns", 2))

    def test_only_true_counts_of_samples_make_growth_noise(self):
        def doubled(status, types, values, period=0):
            for name, factor in ("before", 1), ("after", 2):
                profile = Profile(*types).sample("main", *(factor * value for value in values))
                period_type = record(profile.string("cpu"), profile.string("nanoseconds"))
                self.save(profile.add(11, period_type).add(12, period), name)
            self.run_program("-base", "before", "after", "-fail-if", "(grew 1)", status=status)

        doubled(0, ["samples/count", "cpu/nanoseconds"], [1, 1000])
        doubled(0, ["cpu/nanoseconds"], [1000], period=1000)
        doubled(0, ["cycles_sample/count", "cycles_event/count"], [1, 1000])
        doubled(3, ["cpu/nanoseconds"], [1001], period=1000)
        doubled(3, ["alloc_objects/count", "alloc_space/bytes"], [1, 1000])

    def test_drop_and_keep_frames(self):
        profile = Profile().add(7, "tc_.*|malloc").add(8, "tc_keep")
        profile.sample("malloc;main;f+malloc(unsigned long);sbrk", 1)
        profile.sample("main;tc_keep;tc_drop;mmap", 2).sample("main;xmalloc", 4)
        self.assertEqual(
            self.costs(profile),
            {"malloc": (0, 1), "main": (0, 7), "f": (1, 1), "tc_keep": (2, 2), "xmalloc": (4, 4)},
        )

    def test_an_unusable_expression_is_refused(self):
        for pattern, cause in ("(", "missing closing"), ("(a+)+(b|c)", "match limit exceeded"):
            profile = Profile().add(7, pattern).sample("a" * 60 + "xb", 1)
            self.assertRegex(self.refusal(self.save(profile)), f"in drop_frames, .*{cause}")

    def test_native_names_are_tidied_and_go_names_are_not(self):
        self.assertEqual(
            self.costs(Profile().sample("_Z4workv;sum;sum.cold", 1)),
            {"work()": (0, 1), "sum": (1, 1)},
        )
        self.assertIn("sum.cold", self.costs(Profile(source="sum.go").sample("sum.cold", 1)))

    def test_addresses_are_grouped_by_object(self):
        profile = Profile().sample("0x10;0x20", 1).sample("0x10;0x30", 2)
        self.assertEqual(self.costs(profile), {"[app]": (3, 3)})
        self.assertEqual(self.costs(profile, "-names", "raw")["0x30"], (2, 2))
        self.assertIn("no function names", self.run_program("run.pb").stderr)

    def test_labels_select_samples_exactly(self):
        profile = Profile().sample("main;f", 1, route="/a", user="x").sample("main;f", 2)
        profile.sample("main;f", 4, user='"y",\n', route="/b").sample("main;g", 8, route="/a")
        self.assertEqual(self.costs(profile)["f"], (7, 7))
        self.assertEqual(
            self.costs(profile, "-focus", '(attr route "/a")'),
            {"main": (0, 9), "f": (1, 1), "g": (8, 8)},
        )
        self.assertEqual(
            self.costs(profile, "-group", "route"),
            {"/a": (9, 9), "/b": (4, 4), "(unknown)": (2, 2)},
        )

    def test_too_many_label_keys_give_a_warning(self):
        profile = Profile().sample("main", 1, **{f"k{n}": "v" for n in range(40)})
        self.assertIn("first 32 label keys", self.run_program("-info", self.save(profile)).stderr)

    def test_a_negative_value_counts_as_zero(self):
        profile = Profile().sample("a", -5).sample("b", 1)
        self.assertIn("negative costs count as 0", self.run_program(self.save(profile)).stderr)
        self.assertEqual(self.costs(profile), {"b": (1, 1)})

    def test_the_example(self):
        view = self.view(EXAMPLES / "pprof/svc-cpu-before.pb.gz")
        self.assertEqual(view["total"], 970_000_000)
        self.assertEqual(nodes_by_name(view)["main.encode"]["stack"], 520_000_000)

    def test_damage_is_placed(self):
        def good():
            return Profile().sample("main", 1)

        for profile, message in [
            (good().sample("main", 1, 2), "expected a value for each of 1 sample types, found 2"),
            (good().add(2, record(77, 1)), "expected the id of a location, found 77"),
            (good().add(2, record(b"\x80", 1)), "expected a varint"),
            (good().add(5, record(1)), "expected a new function id, found 1 again"),
            (good().add(4, field(2, 1)), "expected a new location id, found 0"),
            (good().add(4, b""), "expected a record, found an empty one"),
            (good().add(1, record(500)), "expected the index of one of the 6 strings, found 500"),
            (good().add(2, 5), "found field 2 with wire type 0"),
            (good().add(6, b"first"), "expected the first string to be empty"),
            (good().sample("main", 2**63 - 1).sample("main", 2**63 - 1).sample("main", 1), "2^64"),
            (good().sample("main;" * 100_001, 1), "deeper than the limit of 100,000"),
            (bytes(good()) + b"\0", "found the field number 0"),
            (bytes(good()) + b"\x0b", "found an unknown wire type"),
            (bytes(good()) + b"\x60" + b"\xff" * 11, "found a number of more than ten bytes"),
            (bytes(good())[:-1], "found one that is cut short"),
            (good().body, "expected a string table, found the end of the file"),
        ]:
            with self.subTest(message):
                refusal = self.refusal(self.save(profile))
                self.assertRegex(refusal, r"run.pb: byte \d+: ")
                self.assertIn(message, refusal)
