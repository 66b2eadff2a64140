"""V8's CPU profiles, and the JSON layer under them."""

import json

from support import EXAMPLES, Case, nodes_by_name


def node(ident, name, children=(), line=0, hits=0, url="file:///srv/my%20app/a.js"):
    frame = {"functionName": name, "url": url, "lineNumber": line, "columnNumber": 0}
    return {"id": ident, "callFrame": frame, "hitCount": hits, "children": list(children)}


def profile(**changes):
    nodes = [
        node(1, "(root)", [2, 9000], line=-1, url=""),
        node(2, "main", [3, 6], hits=50),
        node(3, "walk", [4], line=4),
        node(4, "walk", [5], line=4),
        node(5, "", line=8, hits=7),
        node(6, "", line=9),
        node(9000, "(idle)", line=-1, url=""),
    ]
    times = {"startTime": 1000, "endTime": 1100, "timeDeltas": [10, 20, -5, 15, 10]}
    return {"nodes": nodes, **times, "samples": [2, 4, 5, 6, 9000], **changes}


def compact(document):
    return json.dumps(document, separators=(",", ":"))


def nested(name, ident, line, *children):
    place = {"url": "a.js", "lineNumber": line}
    return {"children": list(children), "functionName": name, "id": ident, "hitCount": 1, **place}


class Cpuprofile(Case):
    def costs(self, text, *options):
        view = self.view(*options, self.write("run", text))
        return {node["name"]: (node["self"], node["stack"]) for node in view["nodes"]}

    def test_samples_are_counted_however_the_json_is_spelt(self):
        with_parents = profile()
        for each in with_parents["nodes"]:
            parents = [n["id"] for n in profile()["nodes"] if each["id"] in n["children"]]
            each.update(children=None, parent=sum(parents))
        for text in [
            compact(profile()),
            json.dumps(profile(), indent=1, sort_keys=True).replace("\n", "\r\n"),
            compact(profile()).encode("utf-16"),
            compact({"profile": profile(extra=[{"nodes": [True, None]}])}),
            compact(with_parents),
        ]:
            anonymous = {"(anonymous a.js:9:1)": (1, 1), "(anonymous a.js:10:1)": (1, 1)}
            expected = {"main": (1, 4), "walk": (1, 2), "(idle)": (1, 1), **anonymous}
            self.assertEqual(self.costs(text), expected)

    def test_v8s_own_spelling_reads_like_any_other(self):
        text = (EXAMPLES / "cpuprofile/site.cpuprofile").read_text()
        spaced = json.dumps(json.loads(text))
        self.assertEqual(self.view(self.write("a", text)), self.view(self.write("b", spaced)))
        self.assertEqual(nodes_by_name(self.view("a"))["build"]["stack"], 177)

    def test_braces_in_call_frames_across_many_chunks(self):
        names = ["plain", "a}", '{"id":1},']
        leaves = [node(n, names[n % 3], hits=1) for n in range(2, 6002)]
        text = compact({"nodes": [node(1, "(root)", range(2, 6002)), *leaves]})
        self.assertEqual(self.costs(text), dict.fromkeys(names, (2000, 2000)))

    def test_a_sample_lasts_until_the_next_in_time(self):
        costs = self.costs(compact(profile()), "-metric", "time")
        self.assertEqual((costs["main"], costs["walk"]), ((15, 40), (10, 15)))
        self.assertEqual(costs["(idle)"], (50, 50))

    def test_a_span_of_time(self):
        run = compact(profile(timeDeltas=[1e6] * 5))
        self.assertEqual(self.costs(run, "-time", "1-2.5"), {"main": (1, 2), "walk": (1, 1)})
        self.assertEqual(self.view("run", "-time", "1-2.5")["total"], 5)

    def test_position_ticks_share_a_nodes_samples_among_its_lines(self):
        ticks = [{"line": 6, "ticks": 3}, {"line": 7, "ticks": 1}]
        nodes = [node(1, "(root)", [2]), node(2, "main", [3])]
        nodes += [{**node(ident, "walk", [4], line=4), "positionTicks": ticks} for ident in (3, 4)]
        nodes[-1]["children"] = []
        document = {"nodes": [*nodes, node(5, "unused")], "samples": [3] * 8 + [4] * 4}
        for text in compact(document), json.dumps(document):
            lines = self.costs(text, "-group", "line")
            selves = {name[-6:]: own for name, (own, _) in lines.items() if own}
            self.assertEqual(selves, {"a.js:6": 9, "a.js:7": 3})

    def test_times_that_do_not_pair_up_are_left_out(self):
        done = self.run_program(self.write("run", compact(profile(timeDeltas=[1]))))
        self.assertIn("5 samples have 1 times, so time is left out", done.stderr)

    def test_hit_counts_serve_without_samples(self):
        self.assertEqual(self.costs(compact(profile(samples=[])))["main"], (50, 57))

    def test_places(self):
        self.write("run", compact(profile()))
        walk = nodes_by_name(self.view("run"))["walk"]
        self.assertEqual((walk["file"], walk["line"]), ("/srv/my app/a.js", 5))
        raw = self.view("-names", "raw", "run")
        self.assertEqual(nodes_by_name(raw)["walk"]["file"], "file:///srv/my%20app/a.js")
        self.assertEqual([n["name"] for n in raw["nodes"]].count("(anonymous)"), 2)

    def test_a_mostly_idle_run_is_pointed_out(self):
        done = self.run_program(self.write("run", compact(profile(samples=[9000] * 4 + [2]))))
        self.assertIn("most samples are (idle)", done.stderr)

    def test_the_nested_layout(self):
        for root_line, line in (0, 3), (-1, 4):
            head = nested("(root)", 1, root_line, nested("f", 2, 3, nested("g", 3, 5)))
            times = {"startTime": 1, "endTime": 1.5, "timestamps": [1_100_000, 1_200_000]}
            self.write("run", compact({"head": head, "samples": [2, 3], **times}))
            f = nodes_by_name(self.view("-metric", "time", "run"))["f"]
            self.assertEqual((f["self"], f["stack"], f["line"]), (100_000, 400_000, line))

    def test_the_nested_layout_may_be_as_deep_as_a_stack(self):
        def chain(depth):
            frame = '{"functionName":"f","hitCount":1,"children":['
            return '{"head":' + frame * depth + "]}" * depth + "}"

        self.assertEqual(self.costs(chain(5000)), {"f": (5000, 5000)})
        self.assertIn("limit of 100,000", self.refusal(self.write("run", chain(100_002))))

    def test_skipped_members_count_towards_the_nesting_limit(self):
        def with_extra(depth):
            return compact(profile())[:-1] + ',"extra":' + "[" * depth + "]" * depth + "}"

        self.assertIn("main", self.costs(with_extra(999)))
        self.assertIn("limit of 1,000", self.refusal(self.write("run", with_extra(1000))))

    def test_long_tokens(self):
        self.assertIn("main", self.costs(compact(profile(extra='\\"' * 1_000_000))))
        endless = compact(profile())[:-1] + ',"extra":"' + "x" * (65 << 20) + '"}'
        self.assertIn("limit of 64 MiB", self.refusal("-", stdin=endless.encode()))

    def test_names_need_not_be_utf8(self):
        text = compact(profile()).encode().replace(b"main", b"ma\xffin\\ud83d\\ude00")
        self.assertIn("ma\ufffdin\U0001f600", self.costs(text))

    def test_damage_is_placed(self):
        good = compact(profile())
        for old, new, message in [
            ('"id":1', '"id":"1"', "byte 16: expected a number for id, found a string"),
            ('"id":1', '"id":-1', "byte 16: expected a whole number from 0 for id, found -1"),
            ('"id":1', '"id":?', "byte 16: expected valid JSON: invalid char"),
            ('"id":6', '"id":5', "expected a new node id, found 5 again"),
            ("[3,6]", "[3,7]", "expected the id of a node as a child, found 7"),
            ("[3,6]", "[3,6,5]", "expected a tree, found two parents of node 5"),
            ("[3,6]", "[3,null]", "expected a number for a child's id, found null"),
            ("[2,9000]", "{}", "expected an array for children, found an object"),
            ("[2,4,5", "[2,8,5", "expected the id of a node in samples[1], found 8"),
            ("[10,20", "[10,1e18", "expected a time within 2^62 nanoseconds, found 1e18"),
            ("1100", "1e30", "expected a number below 2^64 for endTime, found 1e30"),
            ('"nodes":[', '"nodes":[{},', "byte 10: expected a node with a functionName"),
            ("6,9000]}", "6,9000]", f"byte {len(good) - 1}: expected more JSON, found the end"),
            ("6,9000]}", "6,9000]}{}", "expected valid JSON: trailing garbage"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.refusal(self.write("run", good.replace(old, new))))
        loop = compact({"nodes": [node(1, "f", [2]), node(2, "g", [1])], "samples": [1]})
        self.assertIn("found a cycle", self.refusal(self.write("run", loop)))
        self.assertIn("found no node", self.refusal(self.write("run", compact(profile(nodes=[])))))
