"""The HTML page: as a file, and driven in headless Chromium."""

import json
import os
import re
import shutil
import unittest

from support import EXAMPLES, Case

try:
    from selenium import webdriver
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
    from selenium.webdriver.common.by import By
    from selenium.webdriver.support.wait import WebDriverWait
except ImportError:
    webdriver = None

STACKS = """main;parse;lex 200
main;parse;alloc 30
main;eval;add 400
main;eval;alloc 120
main;eval 240
main 10
"""
CYCLE = """events: Ir
fl=calc.c
fn=main
3 10
cfn=even
calls=1 8
4 90
fn=even
8 50
cfn=odd
calls=1500 12
9 70
fn=odd
12 40
cfn=even
calls=1499 8
13 60
"""
MARKUP_NAMES = [
    "<script>document.title='ran'</script>",
    "</script><img src=x onerror=document.title='ran'>",
    "<!--<script>",
    '{{data}} &amp "a->b" 100%',
    "__proto__",
]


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

    def test_themes(self):
        self.assertIn('lang="en" data-theme="light"', self.page())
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


def start_chromium():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver and webdriver):
        reason = "needs chromium and chromedriver on PATH, and Python's selenium"
        raise RuntimeError(reason) if os.environ.get("CI") else unittest.SkipTest(reason)
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        "headless",
        "window-size=1366,850",
        "disable-gpu",
        "disable-quic",
        "disable-dev-shm-usage",
        "no-first-run",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(driver), options=options)


class InBrowser(Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments):
        self.run_program(*arguments, "-o", "page.html")
        self.browser.get((self.folder / "page.html").as_uri())

    def open_stacks(self, stacks=STACKS, *arguments):
        self.open(self.write("p.folded", stacks), *arguments)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def click(self, selector, text):
        self.browser.find_elements(By.CSS_SELECTOR, selector)[
            self.texts(selector).index(text)
        ].click()

    def actions(self):
        """By default each move of the pointer would take a quarter of a second."""
        return ActionChains(self.browser, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def rows(self):
        return self.texts("#table-body [role=gridcell]:first-child .cut")

    def drawn(self, name):
        nodes = self.browser.find_elements(By.CSS_SELECTOR, "g.node")
        return nodes[self.texts("g.node > title").index(name)]

    def select(self, name):
        self.find("#search").clear()
        self.find("#search").send_keys(name, Keys.ENTER)
        self.assert_selected(name)

    def assert_selected(self, name):
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(
            lambda _: self.texts("h2") == [name], f"{name} was not selected"
        )

    def neighbours(self, side):
        return list(zip(self.texts(f".{side} .name"), self.texts(f".{side} .percent"), strict=True))

    def test_search_select_and_follow_a_caller(self):
        self.open_stacks()
        self.assertEqual(self.rows(), ["add", "eval", "lex", "alloc", "main", "parse"])
        self.find("#search").send_keys("AL")
        self.assertEqual((self.rows(), self.texts("#matches")), (["eval", "alloc"], ["2 found"]))
        self.assertEqual(sorted(self.texts("g.node:not(.faded) > title")), ["alloc", "eval"])

        self.click("#table-body .cut", "alloc")
        self.assert_selected("alloc")
        self.assertEqual(self.neighbours("incoming"), [("eval", "12.0%"), ("parse", "3.0%")])

        self.click(".incoming .name", "parse")
        self.assert_selected("parse")
        self.assertEqual(self.neighbours("outgoing"), [("lex", "20.0%"), ("alloc", "3.0%")])
        self.assertEqual(self.texts("g.selected > title"), ["parse"])
        self.assertEqual(len(self.texts("g.edge.near")), 3)

    def test_history_and_links(self):
        self.open_stacks()
        self.select("lex")
        self.select("add")
        self.find("#back").click()
        self.assert_selected("lex")
        self.find("#forward").click()
        self.assert_selected("add")
        self.assertTrue(self.browser.current_url.endswith("#id=add"))
        self.browser.refresh()
        self.assert_selected("add")
        self.browser.get(self.browser.current_url + "%zz")
        self.assert_selected("Overview")

    def test_keyboard_alone(self):
        self.open_stacks()
        self.press("/", "l", Keys.DOWN, Keys.END, Keys.UP, Keys.ENTER)
        self.assert_selected("lex")
        self.press("d", Keys.TAB, Keys.ENTER)
        self.assert_selected("parse")
        self.press(Keys.TAB, Keys.ENTER)
        self.assert_selected("main")
        self.press("[")
        self.assert_selected("parse")
        self.press(Keys.ESCAPE)
        self.assertEqual(len(self.rows()), 6)
        self.press(Keys.ESCAPE)
        self.assert_selected("Overview")
        self.press("t", Keys.TAB, Keys.ENTER)
        self.assertEqual(self.rows(), ["add", "alloc", "eval", "lex", "main", "parse"])

    def test_enter_prefers_the_exact_name(self):
        self.open_stacks("main;xmalloc 9\nmain;malloc 1\n")
        self.select("malloc")

    def test_sorting(self):
        self.open_stacks()
        self.click("#table-head button", "Stack")
        by_stack = ["main", "eval", "add", "parse", "lex", "alloc"]
        self.assertEqual(self.rows(), by_stack)
        self.click("#table-head button", "Stack")
        self.assertEqual(self.rows(), by_stack[::-1])
        self.assertEqual(self.texts("[aria-sort=ascending]"), ["Stack"])

    def test_the_picture_pans_zooms_and_selects(self):
        self.open_stacks()
        node = self.drawn("eval")

        def box():
            return self.browser.execute_script("return arguments[0].getBoundingClientRect()", node)

        fitted = box()
        self.actions().drag_and_drop_by_offset(node, 50, 20).perform()
        self.assertAlmostEqual(box()["x"], fitted["x"] + 50, delta=1)
        self.assertEqual(self.texts("h2"), ["Overview"])
        self.press("p", "+")
        self.assertGreater(box()["width"], fitted["width"] * 1.2)
        self.press(Keys.LEFT, "0")
        self.assertEqual(box(), fitted)
        self.actions().click(node).perform()
        self.assert_selected("eval")

    def test_the_wheel_zooms_about_the_pointer(self):
        self.open_stacks()
        node = self.drawn("lex")

        def box():
            return self.browser.execute_script("return arguments[0].getBoundingClientRect()", node)

        for turn, factor in ((-100, 1.3), (100, 1 / 1.3)):
            before = box()
            origin = ScrollOrigin.from_element(node)
            self.actions().scroll_from_origin(origin, 0, turn).perform()
            WebDriverWait(self.browser, 30, poll_frequency=0.02).until(
                lambda _, b=before: box() != b
            )
            after = box()
            self.assertAlmostEqual(after["width"], before["width"] * factor, delta=1)
            for low, high in (("left", "right"), ("top", "bottom")):
                self.assertAlmostEqual(
                    after[low] + after[high], before[low] + before[high], delta=3
                )

    def test_a_drag_ends_with_the_button_and_cannot_lose_the_picture(self):
        self.open_stacks()
        viewport, canvas = self.find("#viewport"), self.find("#canvas")
        for _ in range(6):
            self.actions().drag_and_drop_by_offset(viewport, 200, 0).perform()
        placed = canvas.get_dom_attribute("style")
        self.actions().move_by_offset(-100, 30).perform()
        self.assertEqual(canvas.get_dom_attribute("style"), placed)
        shift = float(re.search(r"translate\(([\d.]+)px", placed)[1])
        self.assertAlmostEqual(shift, viewport.get_property("clientWidth") * 3 / 4, delta=1)

    def test_names_like_markup_stay_text(self):
        self.open_stacks("".join(f"main;{name} 1\n" for name in MARKUP_NAMES), "-names", "raw")
        self.assertCountEqual(self.rows(), ["main", *MARKUP_NAMES])
        for name in MARKUP_NAMES:
            self.actions().click(self.drawn(name)).perform()
            self.assert_selected(name)
            self.assertEqual(self.browser.title, f"{name} · Profile")
        self.select("main")
        self.assertCountEqual(self.texts(".outgoing .name"), MARKUP_NAMES)
        self.assertEqual(len(self.texts("script, img")), 2)

    def test_costs_past_2_to_the_53_stay_exact(self):
        self.open_stacks(f"a {2**62}\nb {2**62 + 1}\n")
        self.assertEqual(self.rows(), ["b", "a"])
        self.select("b")
        self.assertIn(f"{2**62 + 1:,}", self.texts("#details td"))

    def test_estimates_calls_and_source_links(self):
        self.open(self.write("p.callgrind", CYCLE), "-link", "src/{file}#L{line}")
        self.select("odd")
        self.assertIn("~90.0%", self.texts("#details td"))
        self.assertEqual(self.texts(".incoming .remarks"), ["1,500 calls"])
        self.assertEqual(self.find("dd a").get_dom_attribute("href"), "src/calc.c#L12")

    def test_hidden_functions_are_mentioned(self):
        self.open_stacks(STACKS, "-keep", "(or main lex)")
        self.select("lex")
        self.assertEqual(self.texts(".incoming .remarks"), ["via hidden functions"])

    def test_without_numbers(self):
        self.open_stacks(STACKS, "-numbers", "false")
        self.select("eval")
        self.assertEqual(self.texts(".outgoing .name"), ["add", "alloc"])
        self.assertNotRegex(self.find("main").text, r"\d%")

    def test_an_empty_selection(self):
        self.open_stacks(STACKS, "-keep", "nothing")
        self.press("/", "x", Keys.ENTER, Keys.DOWN, Keys.ENTER, "p", "+")
        self.assertTrue(self.find("#no-rows").is_displayed())

    def test_comparison(self):
        base = self.write("base.folded", "main;f 1000\nmain;g 3000\nmain;old 1000\n")
        self.open_stacks("main;f 3000\nmain;g 3050\n", "-base", base)
        self.assertEqual(self.rows(), ["f", "old", "g", "main"])
        self.select("g")
        self.assertEqual(self.texts("#details tbody td")[:3], ["3,000", "3,050", "+1.0%noise"])
        self.select("old")
        self.assertEqual(self.texts("#details tbody td")[:3], ["1,000", "0", "▼ -20.0%"])
        self.assertIn("removed", self.texts(".tags .tag"))

    def test_ten_thousand_functions(self):
        self.open_stacks("".join(f"main;f{n} {n}\n" for n in range(1, 10_001)))
        self.assertLess(len(self.rows()), 100)
        self.press("t", Keys.END, Keys.UP, Keys.ENTER)
        self.assert_selected("f1")
        self.select("main")
        self.assertEqual(self.texts(".outgoing h3"), ["Callees 10,000"])
        self.find(".outgoing .more").click()
        self.assertEqual(self.texts(".outgoing .name")[-1], "f9789")

    def test_containment_is_not_called_a_call(self):
        self.open(EXAMPLES / "sjsonnet/fleet.profile.txt")
        self.press("t", Keys.ENTER)
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(
            lambda _: self.texts(".incoming")
        )
        headings = [text.rsplit(" ", 1)[0] for text in self.texts(".incoming h3, .outgoing h3")]
        self.assertEqual(headings, ["Contained in", "Contains"])
