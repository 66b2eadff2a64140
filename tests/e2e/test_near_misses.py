"""Files that people try, and that no reader takes, are named."""

import bz2
import io
import json
import lzma
import tarfile

from support import EXAMPLES, Case

FRAME = '"callFrame":{"functionName":"f"}'
NEAR_MISSES = [
    ('{"snapshot":{"meta":{"node_fields":[]}},"nodes":[1,2]}', "heap snapshot"),
    ("v8-version,11,3,244,8,-node.16,0\nv8-platform,linux,linux\n", "tick log"),
    ("heap profile: 1: 8 [1: 8] @ heap/1048576\n1: 8 [1: 8] @ 0x1 0x2\n", "debug=1"),
    ("--- symbol\nbinary=app\n0x01 main\n---\n--- heap\nheap_v2/1\n", "jeprof --raw"),
    ("threadcreate profile: total 4\n4 @\n#\t0x0\n", "debug=1"),
    ("main.conns profile: total 1\n1 @ 0x1 0x2\n", "debug=1"),
    ("JAVA PROFILE 1.0.1, created Mon Jan  5 2015\n\nTRACE 300001:\n", "text report of Java's"),
    (b"JAVA PROFILE 1.0.2\0\0\0\0\x08", "binary HPROF"),
    ("Process, Weight, Time\n" + "a.exe, 1.0, 9.1\n" * 4, "not a profile in a known format"),
    ("name\tcalls\ttime\n" + "main\t1\t9\n" * 4, "not a profile in a known format"),
    ("Chapter 1\nIt was dark.\n", "not a profile in a known format"),
    ("goroutine profile: total 2\n1 @ 0x1 0x2\n#\t0x1\tmain.f+0x1\n\n1 @ 0x3\n", "debug=1"),
    ("goroutine 1 [running]:\nmain.main()\n\t/a.go:3 +0x1d\n", "goroutine stacks"),
    (b"go 1.22 trace\0\0\0\1\1", "Go execution trace"),
    ("File: svc\nType: cpu\n      flat  flat%   sum%        cum   cum%\n", "printed by pprof"),
    ("  3 function calls\n\n   ncalls  tottime  percall\n", "printed by cProfile"),
    ('<?xml version="1.0"?>\n<svg>\n<!-- Flame graph stack visualization. -->', "flame graph"),
    ("<!DOCTYPE html>\n<title>Not found</title>\n", "web page"),
    (lzma.compress(b"a;b 1\n" * 100), "xzcat"),
    (bz2.compress(b"a;b 1\n"), "bzcat"),
    (b"memray\0\x0c\0\0\0", "memray transform"),
    (b'\x04"M\x18@@\xc0\xdb,\0\0\xf9\x05memray\0\x0c', "memray transform"),
    (json.dumps({"events": [{"callchain": [1, 0], "cost": [5]}]}, indent=2), "gprof2dot -f json"),
    (json.dumps({"rows": [["a", 1], [2]]}, indent=2), "not a profile in a known format"),
    (json.dumps([{"style": "a; b"}] * 20000), "not a profile in a known format"),
    ("<a>\n  <size>\n    12\n  </size>\n</a>\n", "not a profile in a known format"),
    ("#define A 1\n#define B 2\nint f(void);\n", "not a profile in a known format"),
    ('def f():\n    """\n    >>> f()\n    3\n\n    """\n', "not a profile in a known format"),
    (b"PK\3\4\x14\0", "zip archive"),
    ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS"),
]


class NearMisses(Case):
    def test_each_is_named(self):
        for content, name in NEAR_MISSES:
            with self.subTest(name):
                self.assertIn(name, self.refusal(self.write("input", content)))

    def test_a_tar_archive(self):
        with tarfile.open(self.folder / "runs.tgz", "w:gz") as archive:
            archive.addfile(tarfile.TarInfo("empty"), io.BytesIO())
        self.assertIn("tar archive", self.refusal("runs.tgz"))

    def test_our_own_outputs(self):
        self.run_program(EXAMPLES / "pstats/docs.pstats", "-o", "g.json")
        self.assertIn("own JSON output", self.refusal("g.json"))

    def test_text_is_not_taken_for_protobuf(self):
        view = self.view(self.write("stacks", "\n\n" + "2 2\n" * 50))
        self.assertEqual(view["format"], "folded")
