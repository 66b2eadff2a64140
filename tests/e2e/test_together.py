"""An output is the same whatever is written with it."""

from support import EXAMPLES, Case

TYPES = ["txt", "json", "dot", "md", "tree", "graphml", "callgrind"]
SRCLINE = (
    "app 7 1.0: 5 cpu-clock:\n\t11 f+0x1 (/no/app)\n  app.c:3\n"
    "\t21 main+0x1 (/no/app)\n  app.c:9\n\n"
)


class Together(Case):
    def check(self, *arguments, types=TYPES):
        outputs = [word for kind in [*types, "html", "pprof"] for word in ("-o", f"all.{kind}")]
        self.run_program(*arguments, *outputs)
        for kind in types:
            with self.subTest(kind):
                self.assertEqual(self.read(f"all.{kind}"), self.output(*arguments, "-T", kind))

    def test_threads_and_files_of_perf(self):
        profile = self.write("a.perf", SRCLINE)
        self.check(profile, types=[*TYPES, "flame", "svg", "folded"])
        self.check(profile, "-base", profile)
        shown = self.view(profile, "-show-line", "-keep", '(attr thread "app")')["nodes"][0]
        self.assertEqual((shown["file"], shown["attributes"]["thread"]), ("app.c", "app"))

    def test_processes_of_callgrind(self):
        self.check(EXAMPLES / "callgrind/shop.xdebug.gz", "-split", ".")

    def test_the_caveat_on_lines(self):
        profile = EXAMPLES / "cpuprofile/site.cpuprofile"
        self.check(profile, types=["txt", "json", "md"])
        self.assertIn("V8 counts lines", self.output(profile, "-group", "line"))
