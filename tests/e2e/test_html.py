"""The HTML page as a file. The tests that drive it in a browser are in test_html_*.py."""

import json
import re

from browser import STACKS
from support import Case


class PageFile(Case):
    def page(self, *arguments):
        return self.output("-T", "html", self.write("p.folded", STACKS), *arguments)

    def data(self, *arguments):
        found = re.search(r'application/json">(.*?)</script>', self.page(*arguments), re.DOTALL)
        return json.loads(found[1])

    def test_it_needs_no_network(self):
        page = self.page()
        self.assertIn('"Content-Security-Policy" content="default-src \'none\';', page)
        self.assertNotRegex(page, r'(src|href)="(?!#|data:)|@import|url\((?!#)')

    def test_it_holds_the_selection(self):
        data = self.data("-keep", "(from eval)")
        self.assertEqual([node["id"] for node in data["nodes"]], ["add", "alloc", "eval"])
        self.assertEqual(data["nodes"][2]["stack"], ["760", "760", "76.0%"])

    def test_the_total_is_in_words(self):
        self.assertEqual(self.data()["totalText"], "1,000 samples")

    def test_themes(self):
        self.assertIn('lang="en" data-theme="auto"', self.page())
        self.assertIn('lang="en" data-theme="light"', self.page("-theme", "light"))
        self.assertIn('lang="en" data-theme="dark"', self.page("-theme", "dark"))
        self.assertIn('lang="en" data-theme="gray"', self.page("-gray"))

    def test_the_title_is_text(self):
        self.assertIn("<h1>&lt;b&gt; {{data}}</h1>", self.page("-graph-title", "<b> {{data}}"))

    def test_the_order_of_samples_changes_nothing(self):
        backwards = self.write("q.folded", "".join(STACKS.splitlines(True)[::-1]))
        self.assertEqual(self.output("-T", "html", backwards), self.page())

    def test_without_numbers_costs_change_nothing(self):
        other = self.write("q.folded", STACKS.replace("400", "7"))
        self.assertEqual(
            self.output("-T", "html", other, "-numbers", "false"), self.page("-numbers", "false")
        )

    def test_graphs_without_costs_are_compared_by_what_they_have(self):
        before = self.write("a.dot", "digraph { a -> b }\n")
        page = self.output("-T", "html", "-base", before, self.write("b.dot", "digraph { a -> c }"))
        sides = re.findall(r'^{"id":"(\w)".*"side":"(\w+)"', page, re.MULTILINE)
        self.assertEqual(sides, [("b", "removed"), ("c", "added")])

    def test_what_is_not_kept_is_not_named(self):
        self.assertNotIn("lex", json.dumps(self.data("-keep", "(from eval)")))

    def test_source_is_embedded_only_on_request_and_only_near_cost(self):
        self.write("a.c", "".join(f"text of line {n}\n" for n in range(1, 21)))
        profile = self.write("p.callgrind", "events: Ir\nfl=a.c\nfn=f\n10 5\n")
        self.assertNotIn("text of line", self.output("-T", "html", profile))
        page = self.output("-T", "html", profile, "-source-path", ".")
        self.assertEqual(re.findall(r"text of line (\d+)", page), [str(n) for n in range(7, 14)])

    def test_a_file_too_short_for_its_lines_is_not_shown(self):
        self.write("a.c", "another file\n" * 9)
        profile = self.write("p.callgrind", "events: Ir\nfl=a.c\nfn=f\n2 5\n10 5\n")
        self.assertNotIn("another file", self.output("-T", "html", profile, "-source-path", "."))
