"""A profile gives the same figures however it was saved."""

import codecs
import gzip
import os
import subprocess
import threading

from support import EXAMPLES, Case

TEXT_SAMPLES = [
    "callgrind/calc-before.callgrind",
    "callgrind/shop.xdebug.gz",
    "cog/cogEvents.csv",
    "cpuprofile/site.cpuprofile",
    "dot/words.dot",
    "folded/docs.folded",
    "ghc/sieve.prof",
    "heaptrack/orders.heaptrack.gz",
    "gperftools/shop.heap",
    "jemalloc/shop.heap",
    "massif/calc.massif",
    "gprof/calc.gprof",
    "parrot/control-annotated.pprof",
    "parrot/recursion.pprof",
    "perf/calc-before.perf",
    "sjsonnet/fleet.folded",
    "sjsonnet/fleet.profile.txt",
    "sjsonnet/fleet.report.txt",
    "speedscope/docs.speedscope.json",
    "spesh/primes.log.gz",
    "sample/pages.sample.txt",
    "stacks/calc.bpftrace",
    "trace/route-clang.json.gz",
    "../tests/fixtures/firefox/processed.json",
]
BINARY_SAMPLES = [
    "gperftools/shop.prof",
    "jfr/shop.jfr.gz",
    "pprof/svc-heap.pb.gz",
    "pstats/docs.pstats",
]
TABLE, MLMON = "mlton/sources.txt", "mlton/mlmon.out"


def sample(name):
    content = (EXAMPLES / name).read_bytes()
    return gzip.decompress(content) if name.endswith(".gz") else content


def zstd(content):
    return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout


def crlf(content):
    return content.replace(b"\n", b"\r\n")


def utf16(content, order):
    return ("\ufeff" + content.decode()).encode(f"utf-16-{order}")


def in_pieces(compress, content):
    """The cuts fall anywhere: in the first word, in a line, in a character."""
    return b"".join(map(compress, [content[:1], b"", content[1:501], content[501:]]))


WRAPPINGS = {
    "gzip": gzip.compress,
    "gzip twice": lambda content: gzip.compress(gzip.compress(content)),
    "gzip in several members": lambda content: in_pieces(gzip.compress, content),
    "gzip padded to a block": lambda content: gzip.compress(content) + bytes(512),
    "zstd": zstd,
    "zstd in several frames": lambda content: in_pieces(zstd, content),
    "pzstd": lambda content: b"\x50\x2a\x4d\x18\4\0\0\0size" + zstd(content),
}
SAVINGS = {
    "CRLF": crlf,
    "BOM": lambda content: codecs.BOM_UTF8 + content,
    "UTF-16LE": lambda content: utf16(content, "le"),
    "UTF-16BE": lambda content: utf16(content, "be"),
    "no final newline": lambda content: content.removesuffix(b"\n"),
    "CRLF without the last": lambda content: crlf(content.removesuffix(b"\n")),
    "trailing blank lines": lambda content: content + b"\n\n\n",
    "trailing blank lines with CRLF": lambda content: crlf(content + b"\n\n\n"),
    "from PowerShell, compressed": lambda content: gzip.compress(utf16(crlf(content), "le")),
    **WRAPPINGS,
}


class Variants(Case):
    def figures(self, *arguments, **options):
        """The view, and the description with every metric and summary table. And any warnings."""
        runs = [
            self.run_program("-T", "json", *more, *arguments, **options) for more in ([], ["-info"])
        ]
        return [run.stdout for run in runs], runs[0].stderr.count("warning")

    def check(self, name, savings, before=(), after=()):
        def figures(content):
            return self.figures(*before, self.write("in", content), *after)

        content = sample(name)
        clean = figures(content)
        for how, save in savings.items():
            with self.subTest(name=name, how=how):
                self.assertTrue(figures(save(content)) == clean)

    def test_text_formats(self):
        for name in TEXT_SAMPLES:
            self.check(name, SAVINGS)

    def test_mlton(self):
        self.check(TABLE, SAVINGS, after=[EXAMPLES / MLMON])
        self.check(MLMON, SAVINGS, before=[EXAMPLES / TABLE])

    def test_binary_formats(self):
        for name in BINARY_SAMPLES:
            self.check(name, WRAPPINGS)

    def test_piped(self):
        for name in TEXT_SAMPLES + BINARY_SAMPLES:
            with self.subTest(name):
                clean = self.view(EXAMPLES / name)
                self.assertEqual(self.view(stdin=sample(name)), clean)
                self.assertEqual(self.view("-", stdin=gzip.compress(sample(name))), clean)
        clean = self.view(EXAMPLES / TABLE, EXAMPLES / MLMON)
        self.assertEqual(self.view("-", EXAMPLES / MLMON, stdin=sample(TABLE)), clean)
        self.assertEqual(self.view(EXAMPLES / TABLE, "/dev/stdin", stdin=sample(MLMON)), clean)

    def test_through_a_fifo(self):
        fifo, name = self.folder / "fifo", "perf/calc-before.perf"
        os.mkfifo(fifo)
        threading.Thread(target=fifo.write_bytes, args=[sample(name)], daemon=True).start()
        self.assertEqual(self.view(fifo), self.view(EXAMPLES / name))

    def test_the_name_of_a_file_says_nothing(self):
        odd = "perf.data", "x.gz", "mlmon.out", "-o", "a b (1).JSON", os.fsdecode(b"\xff\n\033.svg")
        for name in TEXT_SAMPLES + BINARY_SAMPLES:
            clean = self.view(EXAMPLES / name)
            for path in odd:
                with self.subTest(name=name, path=path):
                    self.assertEqual(self.view("--", self.write(path, sample(name))), clean)


class Damage(Case):
    def test_compressed_data_that_is_cut_or_changed_is_refused(self):
        for name in TEXT_SAMPLES + BINARY_SAMPLES:
            for kind, compress in ("gzip", gzip.compress), ("zstd", zstd):
                with self.subTest(name=name, kind=kind):
                    whole = compress(sample(name))
                    changed = whole[:-1] + bytes([whole[-1] ^ 1])
                    self.assertIn(f"damaged {kind} data", self.refusal(self.write("in", changed)))
                    # The log of a running program is worth having as far as it goes.
                    logs = (
                        "spesh cog parrot sample stacks trace jfr massif heaptrack jemalloc gperf"
                    )
                    is_log = name.startswith(tuple(logs.split()))
                    cut = self.run_program(self.write("in", whole[:-2]), status=0 if is_log else 1)
                    self.assertIn(f"the {kind} data is cut short", cut.stderr)

    def test_lines_that_end_in_cr_alone_are_never_taken_for_one(self):
        for name in TEXT_SAMPLES:
            # To JSON and DOT a CR is white space.
            if not sample(name).lstrip().startswith(b"{") and not name.startswith("dot"):
                message = self.refusal(self.write("in", sample(name).replace(b"\n", b"\r")))
                self.assertRegex(message, "found CR alone|not a profile in a known format")
