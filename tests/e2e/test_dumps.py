"""jemalloc's and gperftools' files, written by hand: scaling, threads, series and damage."""

import math
import struct

from support import EXAMPLES, Case, nodes_by_name

# Each of these missing files becomes one function, such as [unknown in a].
MAPS = "".join(
    f"{n}000-{n}fff r-xp 00000000 fe:00 {n}     /absent/{name}\n" for n, name in enumerate("abc", 1)
)
A, B, C = (f"[unknown in {name}]" for name in "abc")
MAPPED = "\nMAPPED_LIBRARIES:\n" + MAPS


def jemalloc(*stacks, period=524288):
    """Each stack is its addresses, and the objects and bytes that were sampled on it."""
    rows = (f"@ {stack}\n  t*: {objects}: {size} [0: 0]\n" for stack, objects, size in stacks)
    return f"heap_v2/{period}\n  t*: 1: 1 [0: 0]\n" + "".join(rows) + MAPPED


def cpu_profile(*records, form="<Q", end=(0, 1, 0)):
    words = [0, 3, 0, 10000, 0]
    for count, *stack in records:
        words += [count, len(stack), *stack]
    return b"".join(struct.pack(form, word) for word in [*words, *end]) + MAPS.encode()


class Jemalloc(Case):
    def test_each_stack_is_scaled_by_its_mean_size(self):
        dump = self.write("d", jemalloc(("0x2010 0x1010", 4, 256), ("0x3010 0x1010", 1, 1 << 30)))
        scale = 1 / (1 - math.exp(-64 / 524288))
        view = self.view(dump)
        self.assertEqual(view["metrics"], ["inuse_objects", "inuse_space"])
        self.assertEqual(
            {name: node["self"] for name, node in nodes_by_name(view).items()},
            {A: 0, B: round(256 * scale), C: 1 << 30},
        )
        self.assertEqual(self.view("-metric", "inuse_objects", dump)["total"], round(4 * scale) + 1)

    def test_a_return_address_at_the_end_of_a_mapping_belongs_to_it(self):
        dump = self.write("d", jemalloc(("0x2fff 0x1fff", 1, 8), period=1))
        self.assertEqual(self.folded(dump), f"{A};{B} 8\n")

    def test_threads_share_the_stack_and_leave_its_total(self):
        dump = self.write(
            "d",
            "heap_v2/4096\n  t*: 3: 9000 [0: 0]\n  t0: 2: 32 [0: 0] io: 1\n  t1: 1: 8968 [0: 0]\n"
            "@ 0x1010\n  t*: 3: 9000 [0: 0]\n  t0: 2: 32 [0: 0]\n  t1: 1: 8968 [0: 0]\n" + MAPPED,
        )
        threads = {n["name"]: n["self"] for n in self.view("-group", "thread", dump)["nodes"]}
        self.assertEqual(sum(threads.values()), self.view(dump)["total"])
        self.assertAlmostEqual(threads["io: 1"] / threads["1"], 8208 / 10099, places=3)

    def growth(self, before, after, period=524288):
        steady = ("0x2010 0x1010", 100, 6400)
        for name, leak in ("old", before), ("new", after):
            self.write(name, jemalloc(steady, ("0x3010 0x1010", *leak), period=period))
        return nodes_by_name(self.view("-base", "old", "new"))[C]["significant_self"]

    def test_noise_follows_the_samples(self):
        self.assertFalse(self.growth((10, 640), (16, 1024)))
        self.assertTrue(self.growth((10, 640), (60, 3840)))
        self.assertTrue(self.growth((1, 1 << 26), (3, 3 << 26)), "huge objects are always sampled")
        self.assertTrue(self.growth((10, 640), (11, 704), period=1), "nothing was sampled")

    def test_growth_is_given_in_bytes_unless_normalized(self):
        self.growth((10, 640), (100, 6400), period=1)
        lines = self.output("-base", "old", "new").splitlines()
        self.assertEqual(lines[0], "7.04 kB in use before, 12.8 kB after: +5.76 kB, or +81.8%")
        self.assertRegex(lines[5], r"^\[unknown in c\] +640 bytes +6.40 kB +\+5.76 kB ")
        self.assertIn("-5.76 kB", self.output("-base", "new", "old"))
        self.assertIn("▲ +5.76 kB", self.output("-base", "old", "new", "-T", "svg"))
        self.assertIn("percent of the base", self.output("-normalize", "-base", "old", "new"))

    def test_damage_is_reported_with_its_line(self):
        good = jemalloc(("0x1010", 1, 8), ("0x2010", 1, 16))
        for old, new, message in [
            ("524288", "often", "d:1: expected 'heap_v2/' and a sampling period"),
            ("0x2010", "0x20zz", "d:5: expected an address, found '0x20zz'"),
            ("1: 16", "1 16", "d:6: expected a stack, or counts"),
            ("  t*: 1: 8 [0: 0]\n", "", "d:4: expected counts .* found '@ 0x2010'"),
            ("@ 0x2010\n", "", "d:5: expected a stack before these counts"),
            ("1: 16", f"1: {2**64 - 1}", "d:6: .*2\\^64"),
            (MAPS, "one\ntwo\n", "d:9: expected a line of /proc/self/maps, found 'one'"),
        ]:
            with self.subTest(message):
                self.assertRegex(self.refusal(self.write("d", good.replace(old, new))), message)


class Series(Case):
    def total(self, *names):
        for name in names:
            self.write(name, jemalloc(("0x1010", 1, 10 ** sorted(names).index(name)), period=1))
        done = self.run_program("-T", "folded", *names)
        return int(done.stdout.split()[-1]), "only the last heap dump" in done.stderr

    def test_only_the_last_dump_of_each_process_counts(self):
        names = "j.7.10.f.heap", "j.7.9.i9.heap", "j.8.0.m0.heap"
        self.assertEqual(self.total(*names), (101, True))
        self.assertEqual(self.total(*reversed(names)), (101, True))
        self.assertEqual(self.total("t.0999.heap", "t.1000.heap", "t_8.0001.heap"), (110, True))
        self.assertEqual(self.total("./u.0001.heap", "u.0002.heap"), (10, True))

    def test_other_names_are_added_up(self):
        self.assertEqual(self.total("app.4711.heap", "app.4712.heap"), (11, False))
        self.assertEqual(self.total("host.1.heap", "host.2.heap"), (11, False))
        self.assertEqual(self.total("j.1.5.f.heap", "j.1.7.f.heap"), (11, False))
        self.assertEqual(self.total("a/t.0001.heap", "b/t.0002.heap"), (11, False))


class Gperftools(Case):
    def heap(self, kind, rows="2: 64 [5: 160] @ 0x2010 0x1010\n"):
        return self.write("d", f"heap profile: 2: 64 [5: 160] @ {kind}\n{rows}{MAPPED}")

    def test_the_kinds_of_heap_profile(self):
        every = ["alloc_objects", "alloc_space", "inuse_objects", "inuse_space"]
        for kind, metrics, total in [
            ("heapprofile", every, 64),
            ("heap_v2/1024", every[2:], round(64 / (1 - math.exp(-32 / 1024)))),
            ("growth", ["objects", "space"], 64),
        ]:
            view = self.view(self.heap(kind))
            self.assertEqual((view["metrics"], view["total"]), (metrics, total))

    def test_a_cut_in_the_line_of_a_data_mapping_is_reported(self):
        text = self.read(self.heap("heapprofile")) + "9000-a000 r--p 00000000 08:01 7 /lib/li"
        self.assertIn("mapped files is cut off", self.run_program(self.write("d", text)).stderr)

    def test_what_the_profiler_left_out_is_reported(self):
        stack = " 0x1010" * 32
        done = self.run_program(self.heap("heapprofile", f"1: 32 [1: 32] @{stack}\n"))
        self.assertIn("cover only 50% of the bytes in use, and 20% of those", done.stderr)
        self.assertIn("64 bytes in use (50.0% unlisted)", done.stdout)
        self.assertIn("100% of stacks are cut (gperftools keeps only 32 frames", done.stdout)

    def test_cpu_profiles_of_any_word_size_and_byte_order(self):
        for form in "<Q", "<I", ">Q", ">I":
            self.write("d", cpu_profile((3, 0x2000, 0x1010), (1, 0x3000, 0x1010), form=form))
            self.assertEqual(self.folded("d"), f"{A};{B} 30000000\n{A};{C} 10000000\n")

    def test_the_frames_of_the_signal_handler_are_removed(self):
        self.write("d", cpu_profile((1, 0x2000, 0x3010, 0x2000, 0x1010)))
        self.assertEqual(self.folded("-metric", "samples", "d"), f"{A};{B} 1\n")

    def test_damage_is_reported_with_its_place(self):
        for content, message in [
            (cpu_profile()[:30], "byte 30: the file ends within its header"),
            (cpu_profile(end=(1, 2**60)), "byte 40: a stack is deeper than the limit"),
            (cpu_profile((1, 1), (2**63, 1)), "byte 64: .*2\\^64"),
            (struct.pack("<5Q", 0, 3, 0, 0, 0), "byte 24: expected a sampling period, found 0"),
            ("heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 @ 0x1\n", "d:2: expected a row"),
        ]:
            with self.subTest(message):
                self.assertRegex(self.refusal(self.write("d", content)), message)


class CutFiles(Case):
    def test_a_cut_file_keeps_what_is_whole_and_fails_a_gate(self):
        for name in "jemalloc/shop.heap", "gperftools/shop.heap", "gperftools/shop.prof":
            whole = (EXAMPLES / name).read_bytes()
            totals = []
            for length in range(100, whole.index(b"r--p"), 37):
                with self.subTest(name=name, length=length):
                    self.assertIn("warning", self.run_program("-", stdin=whole[:length]).stderr)
                    totals.append(self.view(stdin=whole[:length])["total"])
            self.assertEqual(totals, sorted(totals))
            self.assertEqual(totals[-1], self.view(stdin=whole)["total"])
            self.run_program("-fail-if", "(thresh 100)", stdin=whole[:400], status=1)
