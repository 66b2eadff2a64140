"""DOT that is worth committing, and the stored forms of JSON."""

import difflib
import random
import subprocess

from support import EXAMPLES, Case

STACKS = ["main;a;b 5", "main;a;c 30", "main;b 15", "main;c;a;c 50"]


class Dot(Case):
    def dot(self, lines, *options, name="run", **settings):
        return self.output("-T", "dot", *options, self.write(name, "\n".join(lines)), **settings)

    def test_the_exact_text(self):
        self.assertEqual(
            self.dot(STACKS, "-keep", "(not a)", "-gray", "-precision", "0").splitlines()[4:],
            [
                r'  "b" [label="b\n20% · self 20%", fillcolor="#dbdbdb"];',
                r'  "c" [label="c\n80% · self 80%", fillcolor="#acacac"];',
                r'  "main" [label="main\n100% · self 0%", fillcolor="#a0a0a0"];',
                '  "c" -> "c" [style=dashed, xlabel="50%", penwidth=2.3];',
                '  "main" -> "b" [xlabel="20%", penwidth=1.4];',
                '  "main" -> "c" [xlabel="80%", penwidth=3.3];',
                "}",
            ],
        )

    def test_split_ids_keep_their_hashes(self):
        """Users' baselines hold these."""
        ids = [
            node["id"] for node in self.view("-split", "b", self.write("r", "a;b 1\nb 1"))["nodes"]
        ]
        self.assertEqual(ids, ["a", "b@38d394c2", "b@f7526e3c"])

    def test_order_names_and_locale_change_no_byte(self):
        lines = (EXAMPLES / "folded/docs.folded").read_text().splitlines()
        for options in ([], ["-split", "."], ["-group", "file"], ["-max-nodes", "20"]):
            expected = self.dot(lines, *options)
            random.Random(1).shuffle(lines)
            other = self.write("other half", "\n".join(lines[:100]))
            locale = {"LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Tokyo"}
            self.assertEqual(self.dot(lines[100:], *options, other, name="x", env=locale), expected)

    def test_order_of_inputs_changes_no_byte(self):
        for pattern in ("callgrind/calc-*", "pprof/svc-cpu-*", "perf/calc-*"):
            paths = sorted(EXAMPLES.glob(pattern))
            for options in (["-T", "dot"], ["-T", "json", "-fold", "(library)", "-split", "."]):
                self.assertEqual(self.output(*options, *paths), self.output(*options, *paths[::-1]))

    def test_without_numbers_only_structure_shows(self):
        before = self.dot(STACKS, "-numbers", "false")
        self.assertEqual(
            self.dot([line + "7" for line in STACKS[1:]] + STACKS[:1], "-numbers=false"), before
        )
        after = self.dot([*STACKS, "main;a;new 900"], "-numbers", "false")
        changes = difflib.ndiff(before.splitlines(), after.splitlines())
        self.assertEqual([line[:1] for line in changes if line[0] != " "], ["+", "+"])

    def test_a_change_below_the_precision_changes_nothing(self):
        self.assertEqual(
            self.dot(["a;b 1000", "a 1000"], "-precision", "0"),
            self.dot(["a;b 1004", "a 1000"], "-precision", "0"),
        )

    def test_sampled_baselines_get_advice(self):
        done = self.run_program("-T", "dot", "-numbers", "false", self.write("run", STACKS[0]))
        self.assertIn("-keep", done.stderr)

    def test_dot_accepts_every_kind_of_graph_without_a_warning(self):
        perf = [EXAMPLES / f"perf/calc-{side}.perf" for side in ("before", "after")]
        for arguments in (
            [EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out", "-show-line", "-raw"],
            [EXAMPLES / "cog/cogEvents.csv", "-max-nodes", "20", "-graph-title", 'a "b" \\'],
            ["-base", *perf, "-theme", "dark", "-split", "checksum"],
        ):
            text = self.output("-T", "dot", *arguments)
            done = subprocess.run(["dot", "-Tsvg"], input=text, text=True, capture_output=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))


class Json(Case):
    def test_the_members_of_schema_1(self):
        self.assertEqual(
            self.view(self.write("run", "f;f 2.5\n")),
            {
                "schema": 1,
                "format": "folded",
                "metric": "samples",
                "unit": "count",
                "total": 2.5,
                "metrics": ["samples"],
                "caveats": [],
                "omitted": {"nodes": 0, "edges": 0},
                "nodes": [
                    {"id": "f", "name": "f", "file": None, "line": None, "module": None}
                    | {"context": None, "attributes": {}, "self": 2.5, "stack": 2.5, "gc": None}
                    | {"calls": None, "exact": True, "recursive": True}
                ],
                "edges": [
                    {"from": "f", "to": "f", "kind": "call", "direct": True, "elided": False}
                    | {"weight": 2.5, "calls": None, "exact": True}
                ],
            },
        )
