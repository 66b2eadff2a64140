"""What users stored with a release still opens whole (docs/compatibility.md)."""

import json
import re
import shlex

from support import FIXTURES, ROOT, Case, without_remarks

RELEASES = sorted((FIXTURES / "released").iterdir())
EXPORTS = ".folded", ".callgrind", ".pb.gz"


def stored(*suffixes):
    """Each stored file of these kinds, and the arguments that wrote it."""
    for release in RELEASES:
        for line in (release / "commands.txt").read_text().splitlines():
            words = shlex.split(line, comments=True)
            if words and words[0].endswith(suffixes):
                yield release / words[0], [located(word, release) for word in words[1:]]


def located(word, release):
    if word.startswith(("examples/", "tests/fixtures/")):
        return ROOT / word
    return release / word if word.endswith(EXPORTS) else word


def losses(old, new, place=""):
    """What `new` lacks or has changed. It may have more members, and more texts in a list."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if place in (".caveats", ".attributes"):
            yield from (f"{place} lacks {text!r}" for text in old if text not in new)
        elif len(old) != len(new):
            yield f"{place} has {len(new)} items, not {len(old)}"
        else:
            for index, pair in enumerate(zip(old, new, strict=True)):
                yield from losses(*pair, f"{place}[{index}]")
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield f"{place} is {new!r}, not {old!r}"


def is_from_0_1_0(file):
    return file.parent.name == "0.1.0"


def upgraded(file):
    """The stored text, with the names that the changelog says have changed since 0.1.0."""
    text = file.read_text(encoding="utf-8")
    if not is_from_0_1_0(file) or ".callgrind" in file.name:
        return text
    return text.replace("__GI_strtoll", "strtoll").replace("__random", "random")


def in_order(view):
    if "nodes" in view:
        view["nodes"].sort(key=lambda node: node["id"])
        view["edges"].sort(key=lambda edge: (edge["from"], edge["to"]))
    return view


def without_stack_costs(view):
    """Release 0.1.0 estimated these from Xdebug's pairs, and did not count the call of {main}."""
    for node in view["nodes"]:
        del node["stack"], node["exact"]
        if node["name"] == "{main}":
            node["calls"] = 1
    for edge in view["edges"]:
        del edge["weight"], edge["exact"]
    return view


def with_edges_capped(view):
    """Release 0.1.0 let some edges of its export of Xdebug weigh more than an end."""
    stack = {node["id"]: node["stack"] for node in view.get("nodes", [])}
    for edge in view.get("edges", []):
        for end in (stack[edge["from"]], stack[edge["to"]]):
            if end is not None and (edge["weight"] or 0) > end:
                edge.update(weight=end, exact=False)
    return view


def with_spesh_upgraded(view):
    """The edges of a spesh log have no weights, and a list of numbers has spaces."""
    for edge in view["edges"]:
        edge.update(weight=None, exact=True)
    for node in view["nodes"]:
        for key, values in node["attributes"].items():
            node["attributes"][key] = re.sub(r",(?=\d)", ", ", values)
    return view


def upgraded_view(file):
    view = json.loads(upgraded(file))
    if view.get("format") == "spesh" and "edges" in view:
        view = with_spesh_upgraded(view)
    if is_from_0_1_0(file) and file.name == "shop.json":
        return in_order(without_stack_costs(view))
    return in_order(with_edges_capped(view)) if is_from_0_1_0(file) else view


def keep_what_both_chose(*views):
    """A release may choose better within a budget, which also changes the dashed edges."""
    shared = set.intersection(*({node["id"] for node in view["nodes"]} for view in views))
    assert len(shared) > len(views[0]["nodes"]) / 2
    for view in views:
        view["nodes"] = [node for node in view["nodes"] if node["id"] in shared]
        view["edges"], view["omitted"]["edges"] = [], 0


class Stored(Case):
    def check_lines(self, text, file):
        new, old = text.splitlines(), upgraded(file).splitlines()
        if is_from_0_1_0(file):
            # The functions that were renamed sort elsewhere.
            self.assertCountEqual(new, old)
        else:
            self.assertEqual(new, old)

    def test_json_keeps_every_member_and_value(self):
        for file, arguments in stored(".json"):
            with self.subTest(file):
                old = upgraded_view(file)
                new = self.view(*arguments)
                if "-max-nodes" in arguments:
                    keep_what_both_chose(old, new)
                for view in old, new:
                    # This describes the test for noise, which a release may improve.
                    if "detectable_pct" in view.get("comparison", {}):
                        view["comparison"]["detectable_pct"] = round(
                            view["comparison"]["detectable_pct"]
                        )
                self.assertEqual(list(losses(old, new)), [])

    def test_an_export_opens_without_a_warning(self):
        for file, _ in stored(*EXPORTS):
            with self.subTest(file):
                self.assertNotIn("warning", self.run_program(file).stderr)
                # Its figures are compared by way of this file.
                self.assertTrue(file.with_name(file.name + ".json").exists())

    def test_a_folded_export_keeps_every_stack_and_remark(self):
        for file, _ in stored(".folded"):
            with self.subTest(file):
                text = self.output("-T", "folded", file)
                # Release 0.1.0 wrote no remarks.
                self.check_lines(without_remarks(text) if is_from_0_1_0(file) else text, file)

    def test_a_dot_baseline_is_unchanged(self):
        for file, arguments in stored(".dot"):
            with self.subTest(file):
                self.check_lines(self.output("-T", "dot", *arguments), file)

    def test_every_stored_file_has_its_command(self):
        listed = {file for file, _ in stored(".json", ".dot", *EXPORTS)}
        present = {file for release in RELEASES for file in release.iterdir()}
        self.assertEqual({file.name for file in present - listed}, {"commands.txt"})

    def test_a_loss_is_noticed(self):
        old = {"gone": None, "caveats": ["a"], "nodes": [{"self": 1}], "edges": [], "exact": True}
        new = {"more": 1, "caveats": ["b"], "nodes": [{"self": 2}], "edges": [{}], "exact": 1}
        self.assertEqual(
            list(losses(old, new)),
            [
                ".gone is gone",
                ".caveats lacks 'a'",
                ".nodes[0].self is 2, not 1",
                ".edges has 1 items, not 0",
                ".exact is 1, not True",
            ],
        )
