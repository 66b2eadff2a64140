"""The Firefox Profiler's files: processed, raw, and samply's bare addresses."""

import json
import re
import shutil
import subprocess

from support import EXAMPLES, FIXTURES, Case, edges_by_ends, nodes_by_name

PROCESSED, GECKO = FIXTURES / "firefox/processed.json", FIXTURES / "firefox/gecko.json"
SAMPLY = EXAMPLES / "firefox/route-samply.json.gz"


def thread(samples, **more):
    """A thread of the processed layout, whose stacks 0 and 1 are the functions wait and work."""
    return {
        "samples": samples,
        "stackTable": {"frame": [0, 1], "prefix": [None, None]},
        "frameTable": {"func": [0, 1]},
        "funcTable": {"name": [0, 1]},
        "stringArray": ["wait", "work"],
        **more,
    }


class Firefox(Case):
    def save(self, product, *threads):
        return self.write("p.json", json.dumps({"meta": {"product": product}, "threads": threads}))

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
        self.assertEqual(cpu, {"[unknown in app]": 20000})  # without the thread's first delta
        self.assertEqual(self.own_costs("-metric", "js_alloc", PROCESSED), {"run": 64})

    def test_threads_times_and_lines(self):
        self.assertEqual(self.own_costs("-group", "thread", PROCESSED), {"main": 4, "worker": 1})
        self.assertEqual(self.own_costs("-time", "0-0.5", PROCESSED), {"step": 4})
        lines = nodes_by_name(self.view("-group", "line", PROCESSED))
        self.assertEqual(lines["/src/a.js:7"]["stack"], 4)

    def test_time_divides_a_run_of_samples(self):
        samples = {"stack": [1, 0, 1, 0], "weight": [1, 40, 1, 10]}
        for product, times in (
            ("Ruby/Vernier", [0, 100, 4100, 4200]),
            ("app", [0, 4000, 4100, 5100]),
        ):
            file = self.save(product, thread({**samples, "time": times}))
            self.assertEqual(self.own_costs("-time", "1-3", file), {"wait": 20})
            self.assertEqual(self.own_costs("-time", "4-4.5", file), {"wait": 4, "work": 1})
            self.assertEqual(self.view("-time", "1-3", file)["total"], 52)

    def test_samplys_threads_for_cpus_repeat_the_samples(self):
        samples = {"stack": [1]}
        file = self.save("app", thread(samples), thread(samples, processName="CPU", pid="0"))
        self.assertEqual(self.view(file)["total"], 1)

    def test_verniers_allocations_are_no_bytes(self):
        file = self.save("Ruby/Vernier", thread({}, jsAllocations={"stack": [1], "weight": [1]}))
        self.assertIn("1 sampled allocation", self.output(file))

    def test_the_top_level_of_a_script_has_a_file(self):
        text = GECKO.read_text(encoding="utf-8").replace("Paint", "file:///src/b.js:1:1[3]")
        nodes = nodes_by_name(self.view(self.write("p.json", text)))
        self.assertEqual(nodes["(anonymous b.js:1:1)"]["file"], "/src/b.js")

    def test_a_layout_whose_processes_are_not_read_is_reported(self):
        text = GECKO.read_text(encoding="utf-8").replace('"version":34', '"version":3')
        self.assertIn("child processes", self.run_program(self.write("p.json", text)).stderr)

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
