"""Both sides of every limit in docs/limits.md, under a cap on memory and CPU time."""

import gzip
import marshal
import resource
import shutil
import struct
import subprocess
import unittest

import synthetic
from support import EXAMPLES, Case
from synthetic import field, varint

MIB = 1 << 20
LINE_BYTES = 64 * MIB
DEPTH = 100_000
NESTING = 1000
LARGEST = 2**64 - 1
OVERFLOW = r"2\^64"


def names(count):
    return [b"f%d" % i for i in range(count)]


def zstd_frame(content):
    """Stored, not compressed. Frames may follow each other."""
    parts = [content[at : at + 100_000] for at in range(0, len(content), 100_000)]
    blocks = b"".join((len(part) << 3).to_bytes(3, "little") + part for part in parts)
    return b"\x28\xb5\x2f\xfd\x00\x38" + blocks + b"\x01\x00\x00"


def zstd_run(byte, count):
    """A frame of one byte many times over, at 4 bytes to every 128 KiB."""
    whole, rest = divmod(count, 1 << 17)
    block = (1 << 17 << 3 | 2).to_bytes(3, "little") + byte
    last = (rest << 3 | 3).to_bytes(3, "little") + byte
    return b"\x28\xb5\x2f\xfd\x00\x38" + block * whole + last


def padded(before, byte, count, after=b""):
    return zstd_frame(before) + zstd_run(byte, count) + zstd_frame(after)


def example(name):
    content = (EXAMPLES / name).read_bytes()
    return gzip.decompress(content) if name.endswith(".gz") else content


class Capped(Case):
    def run_program(self, *arguments, mib=300, seconds=10, **options):
        """The libraries alone take some 60 MiB of address space."""

        def cap():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
            resource.setrlimit(resource.RLIMIT_AS, (mib * MIB,) * 2)
            resource.setrlimit(resource.RLIMIT_STACK, (MIB,) * 2)

        return super().run_program(*arguments, preexec_fn=cap, **options)

    def total(self, content, *arguments, **options):
        path = self.write("in", content)
        return self.view("-keep", "(not all)", *arguments, path, **options)["total"]

    def assert_refused(self, content, cause, *arguments, **options):
        self.assertRegex(self.refusal(*arguments, self.write("in", content), **options), cause)


class Lines(Capped):
    TOO_LONG = "in:.* longer than the limit of 64 MiB"

    def test_the_longest_line_and_one_byte_more(self):
        def line(length, end):
            return padded(b"f 1\n#", b"x", length - 1, end)

        for end in b"\ng 2\n", b"\r\ng 2\n", b"":
            self.assertEqual(self.total(line(LINE_BYTES, end)), 3 if end else 1)
            self.assert_refused(line(LINE_BYTES + 1, end), "in:2: a line is longer than the limit")

    def test_a_name_as_long_as_a_line(self):
        profile = padded(b"f 1\n", b"x", LINE_BYTES - 2, b" 2\n")
        self.assertEqual(self.total(profile, mib=700), 3)

    def test_every_text_format(self):
        # A line that each of them passes over: its first bytes, and the byte that fills it.
        samples = {
            "callgrind/calc-before.callgrind": (b"#", b"x"),
            "perf/calc-before.perf": (b"#", b"x"),
            "spesh/primes.log.gz": (b"", b"x"),
            "cog/cogEvents.csv": (b"", b" "),
            "gprof/calc.gprof": (b"", b" "),
            "parrot/recursion.pprof": (b"CLI: ", b"x"),
            "sjsonnet/fleet.profile.txt": (b"", b" "),
            "sjsonnet/fleet.report.txt": (b"", b" "),
            "mlton/sources.txt": (b"", b" "),
        }
        for name, (start, byte) in samples.items():
            with self.subTest(name):
                before, fill = example(name) + start, LINE_BYTES - len(start)
                longest = padded(before, byte, fill, b"\n")
                self.assertEqual(self.total(longest), self.total(example(name)))
                self.assert_refused(padded(before, byte, fill + 1, b"\n"), self.TOO_LONG)

    def test_an_mlmon_file_and_a_list_of_inputs(self):
        endless = padded(b"MLton prof\n", b"x", 100 << 30)
        self.assert_refused(endless, self.TOO_LONG, EXAMPLES / "mlton/sources.txt")
        self.assert_refused(endless, self.TOO_LONG, "-mlmon")

    def test_json_is_limited_by_the_token_not_the_line(self):
        for make in synthetic.cpuprofile, synthetic.speedscope:
            with self.subTest(make.__name__):
                start = make(names(2), 5)[:-1] + b',"other":"'
                self.assertEqual(self.total(padded(start, b"x", LINE_BYTES, b'"}')), 5)
                self.assert_refused(padded(start, b"x", LINE_BYTES + 1, b'"}'), self.TOO_LONG)
                self.assert_refused(padded(start, b"x", 100 << 30), self.TOO_LONG)


class Depth(Capped):
    def test_every_reader(self):
        for make in synthetic.WITH_STACKS:
            with self.subTest(make.__name__):
                self.assertEqual(self.total(make(names(DEPTH), 5)), 5)
                self.assert_refused(make(names(DEPTH + 1)), "deeper than the limit of 100,000")

    def test_a_stack_without_end_is_not_gathered_first(self):
        self.assert_refused(b"f 1\n" + b"f;" * (10 * MIB) + b"f 1\n", "limit of 100,000", mib=150)
        header = synthetic.pprof(names(1))
        frames = field(2, field(1, b"\1" * (20 * MIB)) + field(2, 1))
        self.assert_refused(header + frames, "limit of 100,000", mib=150)

    def test_every_output(self):
        types = "txt dot json graphml folded callgrind svg html".split()
        outputs = [word for kind in types for word in ("-o", f"out.{kind}")]
        path = self.write("in", synthetic.folded(names(DEPTH), 5))
        self.run_program(path, "-call-graph", "calls.dot", *outputs, mib=500, seconds=30)
        self.assertEqual(self.read("out.folded"), self.read("in"))
        self.assertEqual(self.read("out.dot").count("->"), DEPTH - 1)
        self.assertEqual(self.view("-keep", "(top 1)", "out.callgrind")["nodes"][0]["stack"], 5)
        for kind in types:
            self.assertIn("f99999", self.read(f"out.{kind}"))

    def ends(self, *arguments):
        """The edges between the first function and the last."""
        view = self.view("-keep", '(or (is "f0") (is "f99999"))', *arguments, mib=400)
        return [(edge["direct"], edge["elided"]) for edge in view["edges"]]

    def test_every_transformation(self):
        path = self.write("in", synthetic.folded(names(DEPTH), 5))
        self.assertEqual(self.ends(path, "-split", "."), [(False, True)])
        self.assertEqual(self.ends(path, "-fold", '(not (is "f99999"))'), [(True, False)])
        self.assertEqual(self.ends(path, "-focus", "(between f0 f99999)"), [(False, True)])
        self.assertEqual(self.ends(path, "-base", path, "-split", "."), [(False, True)])
        self.assertEqual(self.view(path, path, "-group", "namespace")["nodes"][0]["stack"], 10)

    def test_the_blame_for_a_growth(self):
        before = self.write("before", synthetic.folded(names(DEPTH), 500))
        after = self.write("after", synthetic.folded(names(DEPTH), 5000))
        gate = "-base", before, "-fail-if", "(grew-stack 5)", "-max-nodes", "5"
        self.assertRegex(self.run_program(after, *gate, status=3).stderr, "total:\n  f99999: ")

    def test_recursion(self):
        path = self.write("in", synthetic.folded([b"f", b"g"] * (DEPTH // 2), 5))
        view = self.view(path, "-split", ".", "-keep", "(recursive)", "-o", "-", "-o", "g.svg")
        self.assertEqual([node["stack"] for node in view["nodes"]], [5, 5])

    def test_a_chain_of_calls_has_no_limit(self):
        chain = names(DEPTH + 1)
        for make in synthetic.WITH_ARCS:
            with self.subTest(make.__name__):
                path = self.write("in", make(chain, 5))
                self.assertEqual(self.ends(path, "-o", "-", "-o", "g.svg"), [(False, True)])
                self.assertEqual(self.ends(path, "-fold", '(not (is "f99999"))'), [(True, False)])
        table = self.write("table", synthetic.mlton_table(chain))
        run = self.write("run", synthetic.mlmon(chain))
        self.assertEqual(self.ends(table, run), [(False, True)])

    def test_one_long_cycle(self):
        path = self.write("in", synthetic.callgrind([*names(DEPTH), b"f0"]))
        self.assertEqual(len(self.ends(path, "-base", path, "-o", "-", "-o", "g.svg")), 2)


class Nesting(Capped):
    def test_expressions(self):
        path = self.write("in", "f 1\n")
        for opening in "(not ", "(from ", "(and all ":
            deepest = opening * NESTING + "all" + ")" * NESTING
            self.assertEqual(len(self.view("-keep", deepest, path)["nodes"]), 1)
            message = self.refusal("-keep", f"(not {deepest})", path, status=2)
            self.assertIn("nested deeper than the limit of 1,000", message)

    def test_json_members_that_are_skipped(self):
        cause = "nested deeper than the limit of 1,000"
        for make in synthetic.cpuprofile, synthetic.speedscope:
            for opening, closing in (b"[", b"]"), (b'{"a":', b"}"):
                start = make(names(2), 5)[:-1] + b',"other":'
                deepest = opening * (NESTING - 1) + b"0" + closing * (NESTING - 1)
                self.assertEqual(self.total(start + deepest + b"}"), 5)
                self.assert_refused(start + opening + deepest + closing + b"}", cause)
            self.assert_refused(padded(start, b"[", 100 << 30), cause)

    def test_marshalled_tuples_and_protobuf_groups(self):
        self.assert_refused(b"{" + b")\3" * MIB, "byte 3: expected a file name")
        self.assert_refused(synthetic.pprof(names(1)) + b"\x7b" * MIB, r"in: byte \d+: ")

    def test_a_mangled_name(self):
        for name in b"_Z1f" + b"P" * DEPTH + b"i", b"_RNv" + b"Nv" * DEPTH, b"f" + b"<(" * DEPTH:
            self.assertEqual(self.total(synthetic.perf([name], 5)), 5)


class Compression(Capped):
    def test_the_largest_file_that_is_read_whole_and_one_byte_more(self):
        start = synthetic.pprof(names(2), 5) + varint(99 << 3 | 2)
        fill = (1 << 30) - len(start) - 5
        largest = padded(start + varint(fill), b"x", fill)
        self.assertEqual(self.total(largest, mib=1200, seconds=20), 5)
        self.assert_refused(largest + zstd_frame(b"x"), "limit of 1 GiB", mib=1200, seconds=20)

    def test_a_bomb_that_is_read_whole(self):
        bomb = padded(synthetic.pstats(names(2)), b"\0", 100 << 30)
        self.assert_refused(bomb, "limit of 1 GiB", mib=1200, seconds=20)

    def test_a_bomb_that_is_no_profile(self):
        self.assert_refused(gzip.compress(gzip.compress(bytes(10 * MIB)) * 1000), "not a profile")
        self.assert_refused(zstd_run(b"\n", 100 << 30), "the input is empty")

    def test_text_needs_no_more_memory_for_being_longer(self):
        stack = [b"f" * 100, b"g" * 100]
        for make in synthetic.folded, synthetic.perf, synthetic.callgrind:
            with self.subTest(make.__name__):
                sample = make(stack).removeprefix(b"events: Ir\n")
                count = MIB // len(sample)
                block = gzip.compress(sample * count)
                profile = gzip.compress(make(stack)) + block * 100
                self.assertEqual(self.total(profile, mib=100), 1 + count * 100)

    def test_layers(self):
        profile = b"f 1\n"
        for _ in range(2):
            profile = zstd_frame(gzip.compress(profile))
        self.assertEqual(self.total(profile), 1)
        self.assert_refused(gzip.compress(profile), "limit of 4 layers")

    def test_the_zstd_window(self):
        def compressed(window_bits):
            command = ["zstd", f"--long={window_bits}"]
            return subprocess.run(command, input=b"f 1\n", capture_output=True, check=True).stdout

        self.assertEqual(self.total(compressed(27)), 1)
        self.assert_refused(compressed(28), "zstd window is larger than the limit of 128 MiB")


class Edges(Capped):
    def fan(self, callers, callees):
        """Without its hub, every caller has an edge to every callee."""
        calls = [(b"in%d" % i, b"hub") for i in range(callers)]
        calls += [(b"hub", b"out%d" % i) for i in range(callees)]
        blocks = b"".join(b"fn=%s\n1 1\ncfn=%s\ncalls=1 1\n1 1\n" % call for call in calls)
        return self.write("in", b"events: Ir\n" + blocks), "-keep", "(not hub)"

    def test_the_most_edges_and_more(self):
        room = {"mib": 3500, "seconds": 60}
        # The budget counts the edges that it leaves out, which spares writing them all.
        view = self.view(*self.fan(2000, 5000), "-max-nodes", "1", **room)
        self.assertEqual(view["omitted"]["edges"], 10_000_000)
        message = self.refusal(*self.fan(2000, 5001), "-T", "dot", **room)
        self.assertIn("more than the limit of 10 million edges", message)

    def test_a_table_or_a_picture_needs_no_such_room(self):
        self.run_program(*self.fan(5000, 5000), "-o", "g.txt", "-o", "g.svg")
        self.assertIn("in4999", self.read("g.txt"))

    def test_mlton_copies_that_share_one_list(self):
        callees = b" ".join(b"%d" % i for i in range(4000))
        table = b"0x1\n1\nf\n4000\n%s1\n%s\n" % (b"0 0\n" * 4000, callees)
        self.assert_refused(table, "more than the limit of 10 million edges")


class Pictures(Capped):
    @unittest.skipUnless(shutil.which("rsvg-convert"), "needs rsvg-convert")
    def test_one_that_is_too_wide_for_png(self):
        wide = b"".join(synthetic.folded([b"main", name]) for name in names(600))
        whole = "-max-nodes", "0", "-o"
        self.assert_refused(wide, "32767", *whole, "g.png", mib=4000)
        self.run_program("in", *whole, "g.pdf", mib=4000)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["g.pdf", "in"])


class Metrics(Capped):
    def test_the_most_metrics_and_one_more(self):
        def callgrind(count):
            return b"events: %s\nfn=f\n1 5\n" % b" ".join(names(count))

        def pprof(count):
            types = b"".join(field(1, field(1, i + 1)) for i in range(count))
            texts = b"".join(field(6, text) for text in [b"", *names(count)])
            return types + field(2, field(2, b"\5" * count)) + texts

        for make in callgrind, pprof:
            self.assertEqual(self.total(make(256)), 5)
            self.assert_refused(make(257), "more than the limit of 256 metrics")
        events = b"".join(synthetic.perf([b"f"]).replace(b"cycles", e) for e in names(1000))
        self.assert_refused(events, "more than the limit of 256 metrics")


class Claims(Capped):
    """A number in a file costs no memory."""

    HUGE = 2**31 - 1, 2**32 - 1, 2**63 - 1

    def test_counts_and_lengths(self):
        table = self.write("table", synthetic.mlton_table([b"f"]))
        for huge in self.HUGE:
            for start in b"0x1\n", b"0x1\n1\nf\n", b"0x1\n1\nf\n1\n0 0\n":
                self.assert_refused(start + b"%d\n" % huge, "found the end of the input")
            counters = b"MLton prof\ntime\nstack\n0x1\n1 0\n%d\n" % huge
            self.assert_refused(counters, f"expected 1 counters, found {huge}", table)
            for number in 2, 4, 6:
                claim = varint(number << 3 | 2) + varint(huge)
                self.assert_refused(synthetic.pprof([b"f"]) + claim, r"in: byte \d+: ")
        for start in b"{(", b"{)\3s", b"{)\3z\0l", b"{)\3r":
            claim = start + struct.pack("<i", 2**31 - 1)
            self.assert_refused(claim, r"in: byte \d+: expected", "-format", "pstats")

    def test_ids(self):
        for huge in self.HUGE:
            with self.subTest(huge):
                self.assertEqual(
                    self.total(b"events: Ir\nfl=(%d) a\nfn=(%d) f\n1 5\n" % (huge, huge)), 5
                )
                tree = synthetic.cpuprofile([b"f"], 5)
                tree = tree.replace(b"[2]", b"[%d]" % huge).replace(b":2,", b":%d," % huge)
                self.assertEqual(self.total(tree), 5)
                location = field(4, field(1, huge) + field(4, field(1, 1)))
                sample = field(2, field(1, huge) + field(2, 4))
                self.assertEqual(self.total(synthetic.pprof([b"f"]) + location + sample), 5)
                frame = synthetic.speedscope([b"f"]).replace(b"[[0]]", b"[[%d]]" % huge)
                self.assert_refused(frame, "expected .*frame")
                report = example("gprof/calc.gprof")
                self.assertEqual(
                    self.total(report.replace(b"[2]", b"[%d]" % huge)), self.total(report)
                )

    def test_a_huge_name_that_is_used_again_and_again(self):
        def profiles(uses):
            name = b"x" * MIB
            figures = 1, 1, 0.0, 0.0, {}
            yield marshal.dumps({(name, i, b"f"): figures for i in uses})
            yield b"events: Ir\nfl=(1) %s\n" % name + b"".join(b"fn=f%d\n1 0\n" % i for i in uses)
            yield synthetic.pprof([name], 0) + b"".join(
                field(2, field(1, i) + field(2, 1))
                + field(4, field(1, i) + field(4, field(1, i)))
                + field(5, field(1, i) + field(2, 1) + field(4, 3) + field(5, i))
                for i in uses
            )

        self.assertEqual([self.total(profile) for profile in profiles(range(2, 12))], [0, 0, 10])
        for profile in profiles(range(2, 20_000)):
            self.assert_refused(profile, "names are repeated past the limit of 64 MiB")

    def test_a_huge_label_that_is_used_again_and_again(self):
        sample = field(2, field(1, 1) + field(2, 1) + field(3, field(1, 1) + field(2, 4)))
        start = synthetic.pprof([b"f"], 0) + field(6, b"x" * MIB)
        self.assertEqual(self.total(start + sample * 10), 10)
        self.assert_refused(start + sample * 50_000, "repeated past the limit of 64 MiB")

    def test_the_size_in_a_compressed_header(self):
        self.assert_refused(gzip.compress(b"f 1\n")[:-4] + b"\xff" * 4, "damaged gzip data")
        frame = b"\x28\xb5\x2f\xfd\xc0\x38" + struct.pack("<Q", 1 << 60) + b"\x21\0\0f 1\n"
        self.assert_refused(frame, "damaged zstd data")


class Sums(Capped):
    def test_the_largest_cost_and_one_more(self):
        for make in synthetic.folded, synthetic.perf, synthetic.callgrind, synthetic.speedscope:
            with self.subTest(make.__name__):
                nearly = self.write("nearly", make(names(2), LARGEST - 1))
                self.assertEqual(self.total(make(names(2), 1), nearly), LARGEST)
                self.assert_refused(make([b"g", b"h"], 2), OVERFLOW, nearly)
                self.assert_refused(make(names(2), LARGEST + 1), "^cgraph-prof: in:")

    def test_within_one_file(self):
        half = 2**63
        for make in synthetic.folded, synthetic.perf:
            self.assert_refused(make([b"f"], half) + make([b"g"], half), OVERFLOW)
        self.assert_refused(b"events: Ir\nfn=f\n1 %d\nfn=g\n1 %d\n" % (half, half), OVERFLOW)
        call = b"cfn=g\ncalls=%d 1\n1 1\n" % half
        self.assert_refused(b"events: Ir\nfn=f\n" + call * 2, OVERFLOW)
        sample = field(2, field(1, 1) + field(2, half - 1))
        self.assert_refused(synthetic.pprof([b"f"], 2) + sample * 2, OVERFLOW)
        op = b"OP:{x{line:1}x}{x{time:%d}x}{x{op:set}x}\n" % (half - 1)
        self.assert_refused(synthetic.parrot([b"f"], 2).replace(b"END", op * 2 + b"END"), OVERFLOW)
        tree = synthetic.cpuprofile(names(2), half).replace(
            b'"hitCount":0', b'"hitCount":%d' % half
        )
        self.assert_refused(tree, OVERFLOW)
        self.assert_refused(synthetic.pstats([b"f"], 10**11), OVERFLOW)
        self.assert_refused(b"f 20000000000\ng 0.5\n", OVERFLOW)

    def test_a_change_of_unit(self):
        fraction = self.write("fraction", "f 0.5\n")
        self.assertEqual(self.total(b"f 18000000000\n", fraction), 18000000000.5)
        self.assert_refused(b"f 20000000000\n", OVERFLOW, fraction)
        profile = b'"type":"sampled","samples":[[0]],"weights":[%d]'
        units = b'},{"unit":"seconds",'.join([profile % 1, profile % 10**11])
        mixed = synthetic.speedscope_file([b"f"], units).replace(b'"none"', b'"nanoseconds"')
        self.assert_refused(mixed, OVERFLOW)

    def test_mlton(self):
        table = self.write("table", synthetic.mlton_table([b"f"]))
        nearly = self.write("nearly", synthetic.mlmon([b"f"], LARGEST - 1))
        self.assertEqual(self.total(synthetic.mlmon([b"f"], 1), table, nearly), LARGEST)
        self.assert_refused(synthetic.mlmon([b"f"], 2), OVERFLOW, table, nearly)

    def test_the_largest_cost_in_every_output(self):
        path = self.write("in", synthetic.folded([b"f", b"g", b"f"], LARGEST))
        for kind in "json", "graphml", "folded", "callgrind":
            self.assertIn(str(LARGEST), self.output("-T", kind, path))
        small = self.write("small", "f 1\n")
        for kind in "txt", "dot", "svg", "html":
            self.assertIn("100", self.output("-T", kind, path))
            for base, new in (small, path), (path, small):
                self.assertNotRegex(self.output("-T", kind, "-base", base, new), r"\b(nan|inf)\b")


class Patterns(Capped):
    def test_one_that_backtracks_is_refused(self):
        path = self.write("in", "".join(f"{'a' * 60}!{i} 1\n" for i in range(2000)))
        uses = ["-split", "(a+)+$"], *([o, '"(a|aa)+$"'] for o in ("-keep", "-fold", "-fail-if"))
        for use in uses:
            self.assertIn("backtracks past the limit", self.refusal(*use, path, status=2))

    def test_ordinary_ones_work_on_a_long_name(self):
        path = self.write("in", "ab" * 50_000 + "c 1\n")
        for pattern in ".*c", "(a|b)*c", "[ab]+?c":
            self.assertEqual(len(self.view("-keep", f'"{pattern}"', path)["nodes"]), 1)

    def test_one_in_a_pprof_file(self):
        start = synthetic.pprof([b"a" * 60 + b"!"], 5) + field(7, 4)
        self.assertEqual(self.total(start + field(6, b"b+")), 5)
        self.assert_refused(start + field(6, b"(a+)+b?"), "limit")
