"""Source maps written by hand: the format, how they are found, and what is refused."""

import base64
import json
import string
import urllib.parse

from support import Case

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
SCRIPT = "function a(n){\n  return n\n}\n"
ORIGINAL = "// A comment\nfunction total(items) {\n  return items; // hot\n}\n"
# For each generated line: column, source, original line, original column, and perhaps name.
SEGMENTS = [[(0, 0, 1, 0), (9, 0, 1, 9, 0), (11, 0, 1, 15)], [(2, 0, 2, 2)], [(0, 0, 3, 0)]]


def vlq(number):
    rest, digits = abs(number) << 1 | (number < 0), ""
    while rest >= 32:
        digits, rest = digits + DIGITS[32 | rest & 31], rest >> 5
    return digits + DIGITS[rest]


def mappings(lines):
    last, texts = [0] * 5, []
    for segments in lines:
        last[0], encoded = 0, []
        for fields in segments:
            encoded.append("".join(vlq(new - old) for new, old in zip(fields, last, strict=False)))
            last[: len(fields)] = fields
        texts.append(",".join(encoded))
    return ";".join(texts)


def source_map(source="../src/sum.js", **members):
    usual = {"version": 3, "sources": [source], "sourcesContent": [ORIGINAL], "names": ["total"]}
    return usual | {"mappings": mappings(SEGMENTS)} | members


def nodes(url, line=0, column=10):
    frame = {"functionName": "a", "url": url, "lineNumber": line, "columnNumber": column}
    ticks = [{"line": line + 2, "ticks": 3}]
    return [
        {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
        {"id": 2, "callFrame": frame, "hitCount": 3, "positionTicks": ticks},
    ]


def trace(*chunks):
    """A trace of one V8 profile. Each chunk is its nodes, its samples, and any other members."""
    event = {"ph": "P", "pid": 1, "tid": 1, "id": "0x1", "ts": 1}
    events = [event | {"name": "Profile", "args": {"data": {"startTime": 1}}}]
    for stated, samples, members in chunks:
        data = {"cpuProfile": {"nodes": stated, "samples": samples}, **members}
        data["timeDeltas"] = [5] * len(samples)
        events.append(event | {"name": "ProfileChunk", "args": {"data": data}})
    return json.dumps(events)


class MapCase(Case):
    def setUp(self):
        super().setUp()
        self.profile("file:///ci/dist/app.js")
        self.write("dist/app.js", SCRIPT)

    def profile(self, url, name="run", **place):
        self.write(name, json.dumps({"nodes": nodes(url, **place)}))

    def map(self, *source, name="dist/app.js.map", **members):
        self.write(name, json.dumps(source_map(*source, **members)))

    def function(self, *arguments):
        (node,) = self.view(*(arguments or ["run"]))["nodes"]
        return node["name"], node["file"], node["line"]

    def assert_mapped(self, *arguments):
        self.assertEqual(self.function(*arguments), ("total", "/ci/src/sum.js", 2))

    def assert_not_mapped(self, *arguments):
        self.assertEqual(self.function(*arguments)[0], "a")


class Format(MapCase):
    def test_names_files_and_lines(self):
        self.map()
        self.assert_mapped()
        self.assertEqual(self.function("-group", "line", "run")[1:], ("/ci/src/sum.js", 3))
        self.assertRegex(self.output("-T", "source", "run"), r"100.0% +3 +return items; // hot")
        self.assert_not_mapped("-names", "raw", "run")

    def test_the_nested_layout_may_count_lines_from_one(self):
        self.map()
        place = {"url": "file:///ci/dist/app.js", "lineNumber": 1, "columnNumber": 10}
        function = {"functionName": "a", "hitCount": 3, "children": [], **place}
        root = {"functionName": "(root)", "lineNumber": 0, "children": [function]}
        self.write("run", json.dumps({"head": root}))
        self.assert_mapped()

    def test_without_any_text_the_listed_name_serves(self):
        self.map(sourcesContent=[None])
        self.assert_mapped()

    def test_a_file_that_was_edited_gives_no_name_and_no_text(self):
        self.write("src/sum.js", ORIGINAL.replace("total", "other").replace("hot", "new"))
        self.map(sourcesContent=None)
        self.assert_mapped()
        self.map()
        self.assertIn("// hot", self.output("-T", "source", "run"))

    def test_the_paths_of_sources(self):
        for source, root, expected in [
            ("sum.js", "../my%20src", "/ci/my src/sum.js"),
            ("sum.js", "/home/src/", "/home/src/sum.js"),
            ("file:///other/a%23b.js", "ignored", "/other/a#b.js"),
            ("..\\src\\sum.js", "", "/ci/src/sum.js"),
            ("../../../../sum.js", "", "/sum.js"),
            ("webpack://shop/./src/Sum.vue?a1b2", "", "src/Sum.vue"),
            ("webpack://@scope/shop/../lib/sum.js", "", "../lib/sum.js"),
            ("./src/sum.js", "webpack:///", "src/sum.js"),
            ("turbopack:///[project]/src/sum.js", "", "src/sum.js"),
            ("https://me:secret@host/a/../sum.js?token=x", "", "https://host/sum.js"),
        ]:
            with self.subTest(source):
                self.map(source, sourceRoot=root)
                self.assertEqual(self.function()[1], expected)

    def test_what_is_library_code(self):
        for source, members, count in [
            ("../src/sum.js", {}, 0),
            ("../src/sum.js", {"ignoreList": [0]}, 1),
            ("../src/sum.js", {"x_google_ignoreList": [7, 0]}, 1),
            ("webpack://shop/./node_modules/sum/index.js", {}, 1),
            ("webpack://shop/webpack/bootstrap", {}, 1),
        ]:
            with self.subTest(source, **members):
                self.map(source, **members)
                self.assertEqual(len(self.view("-keep", "(library)", "run")["nodes"]), count)

    def test_an_index_map_shifts_only_the_first_line_of_a_section_sideways(self):
        self.write("dist/app.js", f"{SCRIPT}'😀';{SCRIPT}")
        sections = [
            {"offset": {"line": 0, "column": 0}, "map": source_map("first.js")},
            {"offset": {"line": 3, "column": 5}, "map": source_map()},
        ]
        self.write("dist/app.js.map", json.dumps({"version": 3, "sections": sections}))
        self.profile("file:///ci/dist/app.js", line=3, column=15)
        self.assert_mapped()
        self.assertEqual(self.function("-group", "line", "run")[2], 3)

    def test_unicode_line_separators_count_in_maps_but_not_in_files(self):
        self.write("dist/app.js", f"'\u2029';{SCRIPT}")
        moved = [[(at[0], 0, at[2] + 1, *at[3:]) for at in line] for line in SEGMENTS]
        moved[0] = [(at[0] + 2, *at[1:]) for at in moved[0]]
        text = ORIGINAL.replace("A comment", "A\u2028// comment")
        self.map(sourcesContent=[text], mappings=mappings([[], *moved]))
        self.profile("file:///ci/dist/app.js", line=1, column=12)
        self.assert_mapped()
        self.assertEqual(self.function("-group", "line", "run")[2], 3)

    def test_a_byte_order_mark_may_or_may_not_count_as_a_column(self):
        self.write("dist/app.js", f"\ufeff{SCRIPT}")
        self.map()
        for column in 10, 11:
            self.profile("file:///ci/dist/app.js", column=column)
            self.assert_mapped()
        self.write("src/sum.js", f"\ufeff{ORIGINAL}")
        self.assertNotIn("as in the source map", self.output("-T", "source", "run"))

    def test_segments_in_any_order_after_a_guard_line(self):
        stated = source_map(mappings=mappings([SEGMENTS[0][::-1], *SEGMENTS[1:]]))
        self.write("dist/app.js.map", ")]}'\n" + json.dumps(stated))
        self.assert_mapped()

    def test_the_line_is_unknown_in_minified_code(self):
        self.write("dist/app.js", "function a(n){\n" + "n++;" * 100 + "return n\n}\n")
        self.map(mappings=mappings([SEGMENTS[0], [(0, 0, 1, 15), (400, 0, 2, 2)]]))
        text = self.output("-T", "source", "run")
        self.assertNotIn("// hot", text)
        self.assertIn("lines but no columns", text)

    def test_a_damaged_map_is_reported_and_not_applied(self):
        for members, cause in [
            ({"mappings": "AAAA,A!"}, "byte 20: expected a number in base 64"),
            ({"mappings": "AAAg"}, "byte 18: expected a number in base 64"),
            ({"mappings": "gggggggggggggggA"}, "byte 21: expected a number in base 64"),
            ({"mappings": "AA"}, "byte 16: expected a segment of 1, 4 or 5 numbers"),
            ({"mappings": "AAAAAA"}, "byte 19: expected a segment of 1, 4 or 5 numbers"),
            ({"mappings": "A\0"}, "byte 20: expected a segment of 1, 4 or 5 numbers"),
            ({"mappings": "AADA"}, "byte 17: expected a value from 0 to 2^31 - 1"),
            ({"mappings": "ACAA"}, "byte 18: expected the index of a source"),
            ({"mappings": "AAAAC"}, "byte 19: expected the index of a name"),
            ({"mappings": 5}, "byte 13: expected a string for mappings, found a number"),
            ({"mappings": None}, 'byte 0: expected a map with "mappings"'),
            ({"version": 2}, "byte 0: expected a map of version 3, found 2"),
        ]:
            with self.subTest(**members):
                self.write("dist/app.js.map", json.dumps({"mappings": ""} | source_map(**members)))
                self.assertIn(f"dist/app.js.map: {cause}", self.run_program("-quiet", "run").stderr)
                self.assert_not_mapped()


class Finding(MapCase):
    def name_map(self, url):
        self.write("dist/app.js", f"{SCRIPT}//# sourceMappingURL={url}\n//# debugId=1\n")

    def test_by_the_comment(self):
        self.map(name="all maps/1.map")
        for url in "../all%20maps/1.map?v=2", "/ci/all%20maps/1.map":
            self.name_map(url)
            self.assert_mapped()

    def test_inline(self):
        text = json.dumps(source_map())
        self.name_map(f"data:application/json;base64,{base64.b64encode(text.encode()).decode()}")
        self.assert_mapped()
        self.name_map(f"data:application/json,{urllib.parse.quote(text)}")
        self.assert_mapped()

    def test_a_comment_in_the_middle_is_not_the_scripts_own(self):
        self.map(name="dist/part.map")
        self.write("dist/app.js", f"{SCRIPT}//# sourceMappingURL=part.map\nmore()\n")
        self.assert_not_mapped()

    def test_a_map_without_its_script_beside_a_namesake(self):
        self.map()
        (self.folder / "dist/app.js").unlink()
        self.write("app.js", ORIGINAL)
        self.assert_mapped()

    def test_a_browsers_trace(self):
        stated = nodes("http://localhost:5173/my%20app.js?v=1")
        self.write("run", trace((stated, [2, 2, 2], {"lines": [1, 1, 1], "columns": [11, 15, 15]})))
        minified = mappings([[*SEGMENTS[0], (14, 0, 2, 2)]])
        self.map(name="dist/my app.js.map", mappings=minified)
        self.assert_not_mapped()
        found = self.function("-source-path", "dist", "run")
        self.assertEqual(found, ("total", "http://localhost:5173/src/sum.js", 2))
        lines = self.view("-source-path", "dist", "-group", "line", "run")["nodes"]
        self.assertEqual({node["line"]: node["self"] for node in lines}, {2: 1, 3: 2})

    def test_each_folder_of_runs_has_its_own_maps(self):
        self.map()
        self.profile("file:///ci/dist/app.js", name="old/run")
        self.map(name="old/app.js.map", sourcesContent=[ORIGINAL.replace("total", "older")])
        self.assertEqual(
            {node["name"] for node in self.view("old", "run")["nodes"]}, {"older", "total"}
        )
        self.assertIn("holds only scripts and source maps", self.refusal("dist"))

    def test_only_the_allowed_folders_are_read(self):
        outside = self.folder
        self.map()
        self.profile(f"file://{outside}/dist/app.js", name="inner/run")
        self.write("inner/app.js", f"{SCRIPT}//# sourceMappingURL=../dist/app.js.map")
        (outside / "inner/app.js.map").symlink_to(outside / "dist/app.js.map")
        self.folder = outside / "inner"
        self.assert_not_mapped()
        self.assertEqual(self.function("-source-path", "../dist", "run")[0], "total")

    def test_settings_are_neither_read_as_a_map_nor_shown(self):
        self.map(name="dist/keys.json")
        self.name_map("keys.json")
        self.assert_not_mapped()
        self.name_map("app.js.map")
        self.write("dist/.env", ORIGINAL.replace("total", "totalSecret"))
        for content in None, [ORIGINAL]:
            self.map(".env", sourcesContent=content)
            text = self.output("-T", "source", "run")
            self.assertNotRegex(text, "Secret|// hot")

    def test_a_page_holds_the_maps_text_only_on_request(self):
        self.map()
        self.assertNotIn("// hot", self.output("-T", "html", "run"))
        self.assertIn("// hot", self.output("-T", "html", "-source-path", "dist", "run"))


class WithoutAMap(MapCase):
    def test_a_traces_samples_have_lines_in_the_chunks_that_list_them(self):
        later = (([], [2, 2], {"lines": lines}) for lines in ([7, 0], [9, 7]))
        self.write("run", trace((nodes("a.js"), [2, 2], {}), *later))
        found = self.view("-group", "line", "run")["nodes"]
        self.assertEqual({node["line"]: node["self"] for node in found}, {None: 3, 7: 2, 9: 1})
