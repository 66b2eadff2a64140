"""One HTML page holds every metric, each as -metric would give it."""

import re
import shlex

from browser import BrowserCase
from support import EXAMPLES, Case

HEAP = EXAMPLES / "pprof/svc-heap.pb.gz"
EVENTS = "events: Ir Dr Dw\nfn=main\n1 5 1 0\nfn=load\n2 1 7 0\n"
FIRST = re.compile(r'<div id="canvas">(.*?</svg>).*?application/json">(.*?)</script>', re.DOTALL)
OTHERS = re.compile(
    r'<template data-metric="(.*?)">(.*?</svg>).*?application/json">(.*?)</script>', re.DOTALL
)


class Contents(Case):
    def options(self, *arguments):
        page = self.output("-T", "html", *arguments)
        return re.findall(r"<option value.*?>(.*?)</option>", page)

    def test_each_metric_has_the_picture_and_data_of_its_own_page(self):
        for options in [], ["-thresh", "5"], ["-max-nodes", "4", "-group", "file"]:
            others = OTHERS.findall(self.output("-T", "html", HEAP, *options))
            self.assertEqual(len(others), 3)
            for metric, *parts in others:
                with self.subTest(options=options, metric=metric):
                    own = self.output("-T", "html", HEAP, *options, "-metric", metric)
                    self.assertEqual(tuple(parts), FIRST.search(own).groups())

    def test_a_metric_that_is_left_out_is_still_listed_if_it_has_a_cost(self):
        profile = self.write("p.callgrind", EVENTS)
        self.assertEqual(self.options(profile), ["Ir", "Dr"])
        self.assertEqual(self.options("-base", profile, profile), ["Ir", "Dr (needs -metric)"])

    def test_a_focus_that_depends_on_the_metric_allows_no_other(self):
        listed = self.options(HEAP, "-focus", "(thresh 5)")
        self.assertEqual(sum("needs" in option for option in listed), 3)


class Choosing(BrowserCase):
    def wait_for_rows(self, names):
        self.wait_for(lambda: self.rows() == names)

    def test_the_choice_is_in_the_address_and_keeps_the_selection_and_the_theme(self):
        self.open(self.write("p.callgrind", EVENTS), at="id=load")
        self.click("#dark")
        self.click("#metrics option", "Dr")
        self.wait_for_rows(["load", "main"])
        self.assertEqual(self.address(), {"id": "load", "metric": "Dr", "theme": "dark"})
        self.assertEqual(self.find("html").get_dom_attribute("data-theme"), "dark")
        self.assertIn("88%", self.texts("g.node.selected")[0])
        self.assertEqual(self.browser.switch_to.active_element, self.find("#metrics"))
        self.press("[")
        self.wait_for_rows(["main", "load"])
        self.assertEqual(self.texts("#metrics option:checked"), ["Ir"])

    def test_the_command_names_the_metric(self):
        self.open(HEAP, at="metric=alloc_objects")
        self.press("t", "\n", "o")
        self.assertEqual(shlex.split(self.texts("#command")[0])[1:3], ["-metric", "alloc_objects"])

    def test_an_empty_default_metric_gives_way_to_one_with_a_cost(self):
        self.open(self.write("p.callgrind", "events: Dw Ir\nfn=main\n1 0 5\n"))
        self.assertIn("Ir: 5", self.texts("#summary")[0])

    def test_an_unknown_metric_is_reported(self):
        self.open_stacks(at="metric=cycles")
        self.assertIn("does not hold the metric “cycles”", self.find("#notice").text)
        self.assertFalse(self.find("#metrics").is_displayed())
