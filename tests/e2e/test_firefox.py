"""The Firefox Profiler's files: processed, raw, and samply's bare addresses."""

import json
import re
import shutil
import subprocess

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name

PROCESSED, GECKO = FIXTURES / "firefox/processed.json", FIXTURES / "firefox/gecko.json"
SAMPLY = EXAMPLES / "firefox/route-samply.json.gz"


class Firefox(Case):
    def own_costs(self, *arguments):
        nodes = nodes_by_name(self.view(*arguments))
        return {name: node["self"] for name, node in nodes.items() if node["self"]}

    def test_weights_flags_and_shared_tables(self):
        view = self.view(PROCESSED)
        run = nodes_by_name(view)["run"]
        self.assertEqual((view["total"], run["stack"]), (6, 4))
        self.assertEqual((run["file"], run["line"], run["module"]), ("/src/a.js", 5, None))
        self.assertEqual(edges_by_ends(view)["run", "step"]["kind"], "inline")

    def test_unlike_costs_are_metrics_of_their_own(self):
        cpu = self.own_costs("-metric", "cpu_time", PROCESSED)
        self.assertEqual(cpu, {"step": 10000, "[unknown in app]": 20000})
        self.assertEqual(self.own_costs("-metric", "js_alloc", PROCESSED), {"run": 64})

    def test_threads_times_and_lines(self):
        self.assertEqual(self.own_costs("-group", "thread", PROCESSED), {"main": 4, "worker": 1})
        self.assertEqual(self.own_costs("-time", "0-0.5", PROCESSED), {"step": 4})
        lines = nodes_by_name(self.view("-group", "line", PROCESSED))
        self.assertEqual(lines["/src/a.js:7"]["stack"], 4)

    def test_the_raw_layout_with_its_processes(self):
        self.assertEqual(self.own_costs(GECKO), {"get size": 2, "XRE_main": 1, "Paint": 1})
        self.assertEqual(self.own_costs("-group", "process", GECKO), {"Parent": 3, "Tab": 1})
        self.assertEqual(self.own_costs("-time", "1-3", GECKO), {"Paint": 1})

    def test_the_side_file_names_addresses(self):
        done = self.run_program("-keep", "(top 1)", SAMPLY)
        self.assertRegex(done.stdout, r"geo::Line::cost.* 44.2%")
        self.assertNotIn("warning", done.stderr)

    def test_without_names_there_is_a_remedy(self):
        shutil.copy(SAMPLY, self.folder / "alone.json.gz")
        self.assertRegex(self.run_program("alone.json.gz").stderr, "no names for route.*presymbol")

    def test_the_library_names_addresses_unless_it_has_changed(self):
        self.write(
            "app.c", "int work(int x) { return x + 1; }\nint main(void) { return work(0); }\n"
        )
        build = ["cc", "-g", "-fpie", "-pie", "-Wl,--build-id=0xabcdef12", "app.c", "-o", "app"]
        subprocess.run(build, cwd=self.folder, check=True)
        symbols = subprocess.check_output(["nm", self.folder / "app"], text=True)
        profile = json.loads(PROCESSED.read_text(encoding="utf-8"))
        profile["shared"]["stringArray"][2] = hex(int(re.search(r"(\w+) T work", symbols)[1], 16))
        for build_id, name in (("abcdef12", "work"), ("abcdef13", "[unknown in app]")):
            profile["libs"][0].update(path=str(self.folder / "app"), codeId=build_id)
            self.assertEqual(self.own_costs(self.write("p.json", json.dumps(profile)))[name], 1)

    def test_bad_tables_are_refused(self):
        text = PROCESSED.read_text(encoding="utf-8")
        for old, new, message in (
            ('"prefixOffset":[0,1,2,0]', '"prefix":[null,1,0,null]', "comes after its prefix"),
            ('"stack":[3]', '"stack":[30]', "a row of the frame table, found 30"),
            ('"threads"', '"others"', "has no samples"),
        ):
            self.assertIn(message, self.refusal(self.write("p.json", text.replace(old, new))))
