"""Pictures of comparisons."""

import synthetic
from picture import (
    PSTATS,
    SVG,
    PictureCase,
    fill_of,
    lines_of,
    outline_of,
)
from support import EXAMPLES


class Comparison(PictureCase):
    def compare(self, *arguments):
        base = "main;load;parse 1000\nmain;save 1000\nmain;old 400\nmain;same 1600\n"
        new = "main;load;parse 2000\nmain;save 600\nmain;new 200\nmain;same 1640\n"
        return self.draw("-base", self.write("base.folded", base), *arguments, stacks=new)

    def test_labels(self):
        picture = self.compare()
        labels = picture.labels()
        self.assertEqual(labels["parse"], ["1k → 2k", "▲ +25%"])
        self.assertEqual(labels["load"], ["1k → 2k", "▲ +25%"])
        self.assertEqual(labels["old"], ["400 → 0", "▼ -10%"])
        self.assertEqual(labels["new"], ["0 → 200", "▲ +5.0%"])
        self.assertEqual(labels["same"], ["1.6k → 1.64k"])
        self.assertRegex(picture.legend, r"Largest change: parse, \w+ \+25\.0% .* \(\+\S+ to \+")

    def test_the_culprit_is_darkest_and_noise_is_plain(self):
        fills = {name: fill_of(node) for name, node in self.compare("-gray").nodes.items()}
        self.assertEqual(min(fills, key=fills.get), "parse")
        self.assertEqual(fills["same"], "#ffffff")

    def test_a_growth_spread_over_callees_has_a_culprit_too(self):
        before, after = (EXAMPLES / f"pprof/svc-cpu-{side}.pb.gz" for side in ("before", "after"))
        picture = self.draw("-base", before, after)
        self.assertEqual(
            max(picture.nodes, key=lambda n: outline_of(picture.nodes[n])), "main.index"
        )
        self.assertIn("Largest change: main.index, stack", picture.legend)

    def test_a_change_of_the_whole_run_is_not_laid_on_its_entry(self):
        base = self.write("b.folded", "".join(f"main;f{i} {1000 + i * 100}\n" for i in range(9)))
        new = "".join(f"main;f{i} {2000 + i * 200}\n" for i in range(9))
        legend = self.draw("-base", base, stacks=new).legend
        self.assertIn("Nearly every function costs about 100% more", legend)
        self.assertNotIn("Largest change", legend)

    def test_graphs_without_costs_show_the_calls_that_came_and_went(self):
        rest = "".join(f"main -> a{i} -> b{i};" for i in range(40))
        base = self.write("a.dot", f"digraph {{ {rest} b7 -> old; b8 -> b9 }}")
        new = self.write("b.dot", f"digraph {{ {rest} b7 -> fresh; b9 -> b8 }}")
        picture = self.draw("-base", base, new)
        self.assertEqual(lines_of(picture.nodes["fresh"]), ["fresh", "added"])
        self.assertEqual(lines_of(picture.edges["b8->b9"]), ["removed"])
        self.assertEqual(lines_of(picture.edges["b9->b8"]), ["added"])
        self.assertIn("main->a7", picture.edges)

    def test_a_run_against_itself(self):
        self.assertIn("No significant change", self.draw("-base", PSTATS, PSTATS).legend)

    def test_a_function_that_was_not_sampled_again_is_only_no_longer_seen(self):
        picture = self.compare()
        outlines = {name: node.find(f".//{SVG}rect") for name, node in picture.nodes.items()}
        self.assertEqual([n for n in outlines if outlines[n].get("stroke-dasharray")], ["old"])
        self.assertIn("no longer seen", picture.legend_lines)
        self.assertNotRegex(picture.source, "added|removed")

    def test_a_function_that_a_compilers_table_lacks_was_removed(self):
        def build(leaf):
            names = [b"main", leaf.encode()]
            table = self.write(leaf + ".txt", synthetic.mlton_table(names))
            return table, self.write(leaf + ".out", synthetic.mlmon(names, 500))

        table, counters = build("old")
        labels = self.draw("-base", table, "-base", counters, *build("new")).labels()
        self.assertEqual((labels["old"][0], labels["new"][0]), ("removed", "added"))

    def test_a_change_of_a_sample_or_two_gets_no_box(self):
        rest = "".join(f"main;steady{i} 50\n" for i in range(40))
        base = self.write("b.folded", rest + "main;grown 50\nmain;one 1\n")
        stacks = rest + "main;grown 60\nmain;two 2\nmain;three 3\n"
        nodes = self.draw("-base", base, "-noise", "none", stacks=stacks).nodes
        self.assertEqual({"grown", "one", "two", "three"} & set(nodes), {"grown", "three"})
