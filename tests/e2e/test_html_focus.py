"""The HTML page's figures after a focus are those of the command that it shows."""

import random
import shlex
from urllib.parse import urlencode

from browser import STACKS, BrowserCase
from support import EXAMPLES

NAMES = ["a", "b", "c", 'it\'s "d"', "e(x)", "f\\g", "h"]
THREADS = "".join(
    f"{thread} 7/{tid} 1.00{tid}: {period} cpu-clock:\n\t1 {leaf} (/bin/p)\n\t2 run (/bin/p)\n\n"
    for thread, tid, period, leaf in (
        ("worker", 8, 5000000, "hash"),
        ("worker", 8, 1000000, "read"),
        ("io.1", 9, 2000000, "read"),
    )
)


def random_stacks(seed):
    """With much recursion, and some samples that have no stack."""
    chance = random.Random(seed)
    stacks = [chance.choices(NAMES, k=chance.randint(1, 6)) for _ in range(60)]
    return "".join(f"{';'.join(stack)} {chance.randint(1, 99)}\n" for stack in stacks) + " 50\n"


class Focus(BrowserCase):
    def words(self, **files):
        """The page's command, with the files in their places."""
        program, *words = shlex.split(self.texts("#command")[0])
        self.assertEqual(program, "cgraph-prof")
        return [files.get(word, word) for word in words]

    def costs_left(self):
        rows = self.cells("#table-body > *")
        return [row[1:3] for row in rows if not row[2].startswith("0 ")]

    def assert_as_command(self, profile, selected):
        view = self.view(*self.words(PROFILE=profile))

        def cell(cost):
            return f"{cost:,} {100 * cost / view['total']:.1f}%"

        self.assertTrue(view["nodes"])
        self.assertCountEqual(
            self.costs_left(),
            [[cell(node["self"]), cell(node["stack"])] for node in view["nodes"]],
        )
        for side, end in ("incoming", "to"), ("outgoing", "from"):
            self.assertCountEqual(
                [row[2] for row in self.cells(f".{side} a")],
                [cell(edge["weight"]) for edge in view["edges"] if edge[end] == selected],
            )

    def test_the_figures_equal_the_commands(self):
        profile = self.write("p.folded", random_stacks(1))
        scopes = [
            {"focus": NAMES[3]},
            {"ignore": NAMES[4:6], "relative": "true"},
            {"focus": "b", "ignore": "c", "relative": "true"},
        ]
        for options in (
            ["-focus", "h ; a comment"],
            ["-ignore", "h", "-relative"],
            ["-keep", "(not h)"],
        ):
            self.open(profile, "-names", "raw", *options)
            for scope in scopes:
                with self.subTest(options=options, scope=scope):
                    self.go(urlencode({**scope, "id": "a", "large": "list"}, doseq=True))
                    self.assert_as_command(profile, "a")

    def test_a_namesake_and_a_group(self):
        profile = self.write(
            "p.folded",
            "f (a.py:1);g (b.py:1) 3\nf (b.py:1);h (c.py:1) 5\n"
            "f (a.py:1);k (a.py:1);g (b.py:1) 9\n",
        )
        self.open(profile, at="focus=f+(b.py)&id=h")
        self.assert_as_command(profile, "h")
        self.open(profile, "-group", "file", at="ignore=c.py&id=a.py")
        self.assert_as_command(profile, "a.py")

    def test_buttons_keys_and_the_way_back(self):
        self.open_stacks(at="id=alloc")
        self.click("#focus")
        self.assertEqual(self.rows(), ["alloc", "main", "eval", "parse"])
        self.select("parse")
        self.press("x")
        self.assertEqual(self.texts("#scope .left"), ["120 left, 12.0% of the run"])
        self.assertEqual(
            self.words(), ["-focus", '(is "alloc")', "-ignore", '(is "parse")', "PROFILE"]
        )
        self.click(".chip")
        self.assertEqual(self.address(), {"id": "parse", "ignore": "parse"})
        self.click("#ignore")
        self.assertEqual(self.cells("#table-body > *")[1], ["eval", "240 24.0%", "760 76.0%"])
        self.assertFalse(self.find("#scope").is_displayed())

    def test_nothing_left(self):
        for view in "table", "flame", "tree":
            self.open_stacks(STACKS, at=f"ignore=main&relative=true&list={view}")
            self.assertEqual(self.texts("#scope .left"), ["0 left, 0.0% of the run"])

    def test_a_thread(self):
        profile = self.write("p.perf", THREADS)
        self.open(profile)
        options = ["All threads", "Thread worker: 75.0%", "Thread io.1: 25.0%"]
        self.assertEqual(self.texts("#threads option"), options)
        self.click("#threads option", options[2])
        self.assertEqual(self.cells("#table-body > *")[0][:2], ["read", "2.00 ms 25.0%"])
        nodes = self.view(*self.words(PROFILE=profile))["nodes"]
        self.assertEqual({n["id"]: n["stack"] for n in nodes}, {"read": 2000000, "run": 2000000})

    def test_units_are_spelled_as_by_the_command(self):
        profile = EXAMPLES / "pprof/svc-heap.pb.gz"
        self.open(profile, "-precision", "2", at="large=list")
        self.press("t", "\n", "o")
        in_page = self.costs_left()
        self.assertRegex(in_page[0][0], r"MB \d+\.\d\d%")
        self.open(*self.words(PROFILE=profile), "-precision", "2", at="large=list")
        self.assertEqual(in_page, self.costs_left())

    def test_a_comparison_is_recounted_but_not_retested(self):
        bases = [
            self.write(f"{n}.folded", f"m;f;x {n}\nm;g;x 3000\nm;h 900\n") for n in (990, 1011)
        ]
        profile = self.write("p.folded", "m;f;x 3000\nm;g;x 3050\nm;h 800\n")
        for options in [], ["-normalize"]:
            self.open(profile, "-base", bases[0], "-base", bases[1], *options, at="focus=f")
            in_page = {row[0]: row[1:] for row in self.cells("#table-body > *")}
            self.assertRegex(in_page["f"][0], r"^\+[\d.]+%\?$")
            self.assertRegex(in_page["x"][0], r"^\+[\d.]+%\?$")
            self.assertIn("not tested for noise", self.find("#scope").text)
            self.open(*self.words(PROFILE=profile, BASE=bases[0]), "-base", bases[1])
            for name, change, _, *costs in self.cells("#table-body > *"):
                self.assertEqual(in_page[name][0].strip("▲ ?"), change.strip("▲ "))
                self.assertEqual(in_page[name][2:], costs)

    def test_without_noise_a_recounted_change_stands(self):
        base = self.write("base.folded", "f;x 10\ng;x 10\n")
        self.open_stacks("f;x 15\ng;x 12\n", "-base", base, "-noise", "none", at="focus=f&id=x")
        self.assertEqual(self.cells("#details tbody tr")[0], ["Self", "10", "15", "▲ +25.0%"])

    def test_merged_contexts_are_counted_and_marked(self):
        deep = "".join(f"main;light{n}{';r;s' * 45_000} 1\n" for n in range(7))
        self.open_stacks(deep + "main;heavy 993\n", at="focus=heavy")
        self.assertRegex(self.find("#details").text, "of 630,011 calling contexts.* hold 0.7%")
        self.assertEqual(self.cells("#table-body > *")[0], ["heavy", "~993 ~99.3%", "~993 ~99.3%"])
