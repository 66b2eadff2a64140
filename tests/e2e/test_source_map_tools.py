"""Source maps of esbuild, terser and tsc, against profiles of the same programs unbundled.

This is the judge of formats/source_map/function_head.c: it scores the names that are recovered.
"""

import json
import os
import re
import shutil
import unittest
from pathlib import Path

from support import FIXTURES, ROOT, Case

TOOLS = Path(os.environ.get("CGRAPH_PROF_BUNDLERS", ROOT / "build/bundlers")) / "node_modules"
SPINNER = "const kept = [];\nexport function spin() {\n  return kept.push(new Array(9000));\n}\n"
HEAP = ["--heap-prof", "--heap-prof-interval=1024", "--heap-prof-name"]
CPU = ["--cpu-prof", "--cpu-prof-interval=200", "--cpu-prof-name"]
BUNDLE = [
    "--bundle",
    "--platform=node",
    "--sourcemap",
    "--outfile=dist/app.cjs",
    "--log-level=error",
]
READABLE_LINES = ["--minify-identifiers", "--minify-syntax"]


@unittest.skipUnless(
    TOOLS.exists() and shutil.which("node"), "needs Node.js, esbuild, terser and tsc"
)
class ToolCase(Case):
    def setUp(self):
        super().setUp()
        self.write("package.json", '{"type": "module"}')
        self.write("node_modules/spinner/package.json", '{"type": "module"}')
        self.write("node_modules/spinner/index.js", SPINNER)
        shutil.copy(FIXTURES / "source_map/shapes.js", self.folder)

    def tool(self, name, *arguments):
        self.run_tool(TOOLS / ".bin" / name, *arguments)

    def record(self, kind, name, *arguments):
        (self.folder / name).parent.mkdir(exist_ok=True)
        self.run_tool("node", *kind, name, *arguments)
        return name

    def functions(self, profile, folder):
        """The names of the functions on each line of the files whose paths hold `folder`."""
        places = {}
        for node in self.view(profile)["nodes"]:
            is_top_level = node["name"].endswith(":1:1)")
            if folder in (node["file"] or "") and not is_top_level and node["name"][0] != "<":
                places.setdefault((node["file"], node["line"]), set()).add(node["name"])
        return places


class Names(ToolCase):
    def assert_as_unbundled(self, script, *arguments):
        expected = self.functions(self.record(HEAP, "plain", "shapes.js"), "shapes.js")
        found = self.functions(self.record(HEAP, "built", *arguments, script), "shapes.js")
        self.assertGreater(len(expected), 45)
        # V8 leaves a method with a computed name anonymous.
        expected[str(self.folder / "shapes.js"), 42] = {"[Symbol.toPrimitive]"}
        self.assertEqual(found, expected)

    def test_esbuild(self):
        for flags in [], ["--minify"], ["--minify", "--charset=utf8", "--sourcemap=inline"]:
            with self.subTest(flags):
                self.tool("esbuild", "shapes.js", *BUNDLE, *flags)
                self.assert_as_unbundled("dist/app.cjs")

    def test_a_map_without_text_takes_it_from_the_files(self):
        self.tool("esbuild", "shapes.js", *BUNDLE, "--minify", "--sources-content=false")
        self.assert_as_unbundled("dist/app.cjs")

    def test_nodes_own_use_of_maps_changes_nothing(self):
        self.tool("esbuild", "shapes.js", *BUNDLE, "--minify")
        self.assert_as_unbundled("dist/app.cjs", "--enable-source-maps")

    def test_terser(self):
        options = ["--module", "--mangle", "--compress", "inline=false"]
        self.tool("terser", "shapes.js", *options, "--source-map", "includeSources", "-o", "app.js")
        self.assert_as_unbundled("app.js")

    def test_typescript_alone_and_then_minified(self):
        text = (FIXTURES / "source_map/typed.ts").read_text()
        self.write("typed.ts", text)
        self.write("spin.cjs", "kept = []; spin = () => kept.push(new Array(9000));")
        lines = enumerate(text.splitlines(), 1)
        expected = {at: {line.split()[-1]} for at, line in lines if "// is " in line}
        options = ["--sourceMap", "--inlineSources", "--target", "es2022", "--noCheck"]
        self.tool("tsc", "typed.ts", *options, "--outDir", "out")
        chain = "content=out/typed.js.map,includeSources"
        self.tool(
            "terser", "out/typed.js", "-m", "--toplevel", "--source-map", chain, "-o", "out/t.js"
        )
        self.tool("esbuild", "typed.ts", *BUNDLE, "--minify")
        for script in "out/typed.js", "out/t.js", "dist/app.cjs":
            with self.subTest(script):
                profile = self.record(HEAP, "built", "-r", "./spin.cjs", script)
                found = self.functions(profile, str(self.folder / "typed.ts"))
                self.assertEqual(
                    {at: found[file, at] for file, at in found if at in expected}, expected
                )

    def test_the_score_on_a_real_program(self):
        """Terser's own source, bundled, minifies one of its files."""
        lib = TOOLS / "terser/lib"
        start = f"import {{ minify_sync }} from {json.dumps(str(lib / '../main.js'))};\n"
        text = json.dumps((lib / "parse.js").read_text())
        self.write("real.js", f"{start}minify_sync({text}, {{ module: true }});")
        self.tool("esbuild", "real.js", *BUNDLE, "--minify")
        expected = self.functions(self.record(CPU, "plain", "real.js"), "terser/lib")
        found = self.functions(self.record(CPU, "built", "dist/app.cjs"), "terser/lib")
        shared = expected.keys() & found.keys()
        wrong = [(expected[at], found[at]) for at in shared if not expected[at] & found[at]]
        print(f"{len(shared) - len(wrong)} of {len(shared)} names are right; wrong: {wrong}")
        self.assertGreater(len(shared), 150)
        self.assertLessEqual(len(wrong), 0.02 * len(shared))


class Uses(ToolCase):
    def test_the_slow_line_is_shown_even_without_its_file(self):
        self.tool("esbuild", "shapes.js", *BUNDLE, *READABLE_LINES)
        self.record(CPU, "run", "dist/app.cjs")
        (self.folder / "shapes.js").unlink()
        text = self.output("-T", "source", "-keep", "slowLine", "run")
        self.assertIn("shapes.js, as in the source map", text)
        self.assertRegex(text, r"\d% +\d+ +for \(let step.*the slow line")

    def test_a_dependency_is_library_code(self):
        self.tool("esbuild", "shapes.js", *BUNDLE, "--minify")
        view = self.view("-keep", "(library)", self.record(HEAP, "run", "dist/app.cjs"))
        names = {node["name"] for node in view["nodes"]}
        self.assertEqual(names & {"spin", "hoard"}, {"spin"})

    def test_an_async_body_that_tsc_moved_is_not_library_code(self):
        body = "  globalThis.kept = [wait, new Array(9000), new Array(9000)];"
        self.write("wait.ts", f"async function wait() {{\n  await 0;\n{body}\n}}\nwait();\n")
        for target in "es2015", "es5":
            self.tool("tsc", "wait.ts", "--sourceMap", "--target", target, "--noCheck")
            own = self.view("-keep", "(not (library))", self.record(HEAP, "run", "wait.js"))
            heaviest = max(own["nodes"], key=lambda node: node["self"])
            self.assertGreater(heaviest["self"], 9000)
            place = heaviest["file"], heaviest["line"]
            self.assertEqual(place, (str(self.folder / "wait.ts"), 1))

    def test_private_methods_that_tsc_moved_keep_their_names_and_lines(self):
        body = "{\n    return (globalThis.kept = [globalThis.kept, Shop, new Array(9000)]);\n  }"
        heads = "#audit(): unknown", "open()", "#count(n)", "get #size()"
        methods = "".join(f"  {head} {body}\n" for head in heads)
        run = "  run() { this.#audit(); this.#count(1); this.#size; }\n"
        self.write("shop.ts", f"class Shop {{\n{methods}{run}}}\nnew Shop().run();\n")
        options = ["--sourceMap", "--inlineSources", "--target", "es2020", "--noCheck"]
        self.tool("tsc", "shop.ts", *options)
        found = self.functions(self.record(HEAP, "run", "shop.js"), "shop.ts")
        self.assertEqual(
            {line: names for (_, line), names in found.items()},
            {2: {"#audit"}, 8: {"#count"}, 11: {"get #size"}, 14: {"run"}},
        )

    def build_and_keep(self, folder):
        self.tool("esbuild", "shapes.js", *BUNDLE, "--minify")
        self.record(HEAP, f"{folder}/run", "dist/app.cjs")
        shutil.copytree(self.folder / "dist", self.folder / folder / "dist")

    def test_the_gate_sees_through_other_letters(self):
        self.build_and_keep("base")
        source = self.read("shapes.js")
        self.write("shapes.js", f"globalThis.letters = '{'zqxjk' * 999}';\n{source}")
        self.write("shapes.js", self.read("shapes.js") + f"globalThis.{'zqxjk' * 999} = 1;")
        self.build_and_keep("same")
        letters = [set(self.functions_raw(side)) for side in ("base", "same")]
        self.assertNotEqual(*letters)
        gate = ["-base", "base", "-noise", "none", "-fail-if", "(grew-stack 20)"]
        self.assertNotIn("renamed", self.output(*gate, "same"))
        (self.folder / "base/dist/app.cjs").unlink()
        self.run_program(*gate, "same")
        self.write("shapes.js", source.replace("length: 1e5", "length: 3e5"))
        self.build_and_keep("worse")
        self.assertIn("hoard", self.run_program(*gate, "worse", status=3).stderr)

    def functions_raw(self, folder):
        return [node["name"] for node in self.view("-names", "raw", folder)["nodes"]]

    def test_the_map_of_another_build_is_not_applied(self):
        for flags in ["--minify"], []:
            self.tool("esbuild", "shapes.js", *BUNDLE, *flags)
            self.record(HEAP, "run", "dist/app.cjs")
            profiled = self.read("dist/app.cjs")
            edited = re.sub("class Savings", r"globalThis.more = 1;\n\g<0>", self.read("shapes.js"))
            self.write("shapes.js", edited)
            self.tool("esbuild", "shapes.js", *BUNDLE, *flags)
            self.assert_not_applied("its script is not the one that was profiled")
            self.write("dist/app.cjs", profiled)
            self.assert_not_applied("it does not fit its script")
            (self.folder / "dist/app.cjs").unlink()
            self.assert_not_applied("it does not fit the script that was profiled")

    def assert_not_applied(self, reason):
        done = self.run_program("-T", "json", "run")
        self.assertIn(f"dist/app.cjs.map is not applied, because {reason}", done.stderr)
        self.assertNotIn("shapes.js", done.stdout)

    def test_minified_names_without_a_map_get_advice(self):
        self.tool("esbuild", "shapes.js", *BUNDLE, "--minify")
        self.record(HEAP, "run", "dist/app.cjs")
        self.assertNotIn("minified", self.run_program("run").stderr)
        (self.folder / "dist/app.cjs.map").unlink()
        self.assertIn("names in app.cjs look minified", self.run_program("run").stderr)
