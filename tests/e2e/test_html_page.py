"""The HTML page in Chromium: the picture, the table, the details, search and history."""

import re
from urllib.parse import quote

from browser import DESKTOP, PHONE, STACKS, BrowserCase, Keys
from picture import DISPATCHED
from support import EXAMPLES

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
NAMES = """events: Ir
fl=/app/node_modules/node.js
fn=hot
1 90
fl=/app/node_modules/x.js
fn=make_node
1 50
fn=other
2 40
fl=/a/ast.py
fn=visit
1 30
fl=/b/ast.py
fn=visit
1 20
fn=<method 'get' of 'dict' objects>
2 10
"""
MARKUP_NAMES = [
    "<script>document.title='ran'</script>",
    "</script><img src=x onerror=document.title='ran'>",
    "<!--<script>",
    '{{data}} &amp "a->b" 100%',
    "__proto__",
]


class Page(BrowserCase):
    def test_search_select_and_follow_a_caller(self):
        self.open_stacks()
        self.assertEqual(self.rows(), ["add", "eval", "lex", "alloc", "main", "parse"])
        self.find("#search").send_keys("AL")
        self.assertEqual((self.rows(), self.texts("#matches")), (["eval", "alloc"], ["2 found"]))
        self.assertEqual(sorted(self.texts("g.node:not(.faded) > title")), ["alloc", "eval"])

        self.click("#table-body .name", "alloc")
        self.assert_selected("alloc")
        self.assertEqual(self.neighbours("incoming"), [("eval", "12.0%"), ("parse", "3.0%")])

        self.click(".incoming .name", "parse")
        self.assert_selected("parse")
        self.assertEqual(self.neighbours("outgoing"), [("lex", "20.0%"), ("alloc", "3.0%")])
        self.assertEqual(self.texts("g.selected > title"), ["parse"])
        self.assertEqual(len(self.texts("g.edge.near")), 3)

    def test_each_box_of_a_split_function_stands_for_the_function(self):
        self.open_stacks(DISPATCHED)
        parts = [box for box in self.texts("g.node > title") if box.startswith("each@")]
        self.assertEqual(len(parts), 2)
        for part in parts:
            self.select("main")
            self.drawn(part).click()
            self.assert_selected("each")
            self.assertEqual(self.texts("g.selected > title"), parts)
            self.assertEqual(len(self.texts("g.edge.near")), 4)
        self.search("each")
        self.assertEqual(self.texts("g.node:not(.faded) > title"), parts)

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
        fitted = self.box(node)
        self.actions().drag_and_drop_by_offset(node, 50, 20).perform()
        self.assertAlmostEqual(self.box(node)["x"], fitted["x"] + 50, delta=1)
        self.assertEqual(self.texts("h2"), ["Overview"])
        self.press("p", "+")
        self.assertGreater(self.box(node)["width"], fitted["width"] * 1.2)
        self.press(Keys.LEFT, "0")
        self.assertEqual(self.box(node), fitted)
        self.actions().click(node).perform()
        self.assert_selected("eval")

    def test_the_wheel_zooms_about_the_pointer(self):
        self.open_stacks()
        node = self.drawn("eval")
        for turn, factor in ((-100, 1.3), (100, 1 / 1.3)):
            before = self.box(node)
            self.turn_wheel(node, 0, turn)
            self.wait_for(lambda old=before: self.box(node) != old)
            after = self.box(node)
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
        for view in "flame", "tree":
            self.go(f"graph=neighbours&list={view}&focus={quote(MARKUP_NAMES[1])}")
            self.assertIn(MARKUP_NAMES[1], self.texts(f"#{view} .name"))
            self.assertIn(MARKUP_NAMES[1], self.texts("#fan .name"))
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
        self.assertEqual((self.rows()[0], self.rows()[-1]), ("f", "g"))
        self.select("g")
        self.assertRegex(
            "|".join(self.cells("#details tbody tr")[0]), r"3,000\|3,050\|\(\+1.0%\) noise .* to "
        )
        self.select("old")
        self.assertRegex("|".join(self.cells("#details tbody tr")[0]), r"1,000\|0\|▼ -20.0% .* to ")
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
        headings = [text.rsplit(" ", 1)[0] for text in self.texts(".incoming h3, .outgoing h3")]
        self.assertEqual(headings, ["Contained in", "Contains"])

    def test_a_comparison_opens_on_its_cause(self):
        before, after = (EXAMPLES / f"pprof/svc-cpu-{side}.pb.gz" for side in ("before", "after"))
        for size in DESKTOP, PHONE:
            self.resize(size)
            self.open("-base", before, after)
            self.assertEqual(self.rows()[0], "main.index")
            self.assertEqual(self.texts("#headline a"), ["main.index"])
            self.assert_in_sight("#headline a")
            self.browser.execute_script("arguments[0].id = 'cause'", self.drawn("main.index"))
            self.assert_in_sight("#cause")
            self.assertGreater(self.box(self.find("#cause text"))["height"], 9)
        self.click("#headline a")
        self.assertEqual(self.texts(".incoming .remarks"), ["in all (+25.8%)"])

    def test_noise_reads_as_noise(self):
        base = self.write("base.folded", "main;f 1000\nmain;g 3000\n")
        self.open_stacks("main;f 3000\nmain;g 3050\n", "-base", base, at="id=main")
        self.assertEqual(self.cells("#table-body .quiet")[0][:3], ["g", "(+1.2%)", "(+1.2%)"])
        self.assertEqual(self.texts(".outgoing .remarks"), ["in all ▲ +50.0%", "within noise"])

    def test_search_finds_what_is_shown_with_names_first(self):
        self.open(self.write("p.callgrind", NAMES))
        for words, found in (
            ("dict.get", ["<method 'get' of 'dict' objects>"]),
            ("visit (ast.py)#1", ["visit (ast.py)#1"]),
            ("node", ["make_node", "hot"]),
            ("node_modules/", ["hot", "make_node", "other"]),
        ):
            self.search(words)
            self.assertEqual(self.rows()[: len(found) + 1], found)
            self.press(Keys.ESCAPE, Keys.ESCAPE)

    def test_a_search_neither_hides_nor_fades_the_selection(self):
        self.open_stacks(at="id=lex&q=add")
        self.assertEqual(self.rows(), ["add", "lex"])
        self.assertEqual(sorted(self.texts("g.node:not(.faded) > title")), ["add", "lex"])
        self.go("id=lex&q=add&list=flame")
        self.assertEqual(self.texts(".frame.match, .frame.selected"), ["add", "lex"])

    def test_callers_that_were_dropped_are_counted(self):
        self.open_stacks(STACKS, "-keep", "alloc", at="id=alloc")
        self.assertEqual(self.texts(".incoming h3"), ["Callers 0 shown"])
        self.assertRegex(self.texts(".incoming .note")[0], "left out of the page: 2$")

    def test_overlapping_callers_say_so(self):
        self.open_stacks("main;f;g;f 10\n", at="id=f")
        self.assertEqual(self.neighbours("incoming"), [("g", "100.0%"), ("main", "100.0%")])
        self.assertIn("more than its stack cost", self.texts(".incoming .note")[0])
        self.assertIn("share of the run", self.texts(".incoming .titles")[0])
        self.assertEqual(self.texts(".outgoing .note"), [])

    def test_hits_are_not_called_calls(self):
        self.open(EXAMPLES / "spesh/primes.log.gz", at="id=gcd")
        self.assertEqual(self.texts("#details thead th"), ["Share", "hits"])
        self.assertNotRegex(self.find("#details").text, r"\d calls|count")

    def test_a_compilers_edges_are_only_possible(self):
        self.open(EXAMPLES / "mlton/sources.txt", EXAMPLES / "mlton/mlmon.out", at="id=Util.copy")
        self.assertRegex(self.texts(".incoming h3")[0], "^Possible callers")

    def test_namesakes_and_long_names_read_apart(self):
        self.open(self.write("p.callgrind", NAMES))
        self.assertEqual(len(set(self.rows())), len(self.rows()))
        scope = "a_long_namespace::with_a_long_class_name::and_a_nested_class_too"
        self.open_stacks(f"f;{scope}::erase 2\nf;{scope}::insert 1\n", at="id=f")
        for number, leaf in enumerate(("erase", "insert"), 1):
            tail = f".outgoing li:nth-child({number}) .tail"
            self.assert_in_sight(tail)
            self.assertTrue(self.texts(tail)[0].endswith(leaf))
            widths = [self.find(tail).get_property(key) for key in ("scrollWidth", "clientWidth")]
            self.assertEqual(*widths)

    def test_only_what_was_added_to_a_name_is_set_apart(self):
        self.open(self.write("p.callgrind", NAMES + "fn=issue (old) #7\n3 5\n"))
        self.assertEqual(self.texts("#table-body .words"), [" (ast.py)", " (ast.py)"])
        self.assertEqual(self.texts("#table-body .ordinal"), ["#1", "#2"])
        self.assertIn("issue (old) #7", self.texts("#table-body .tail"))

    def test_exact_costs_are_in_a_unit_that_people_use(self):
        profile = "events: Time_(10ns)\nfn=main\n1 13632208\n"
        self.open(self.write("p.callgrind", profile), at="id=main")
        self.find('#table-body [title="136,322,080 nanoseconds"]')
        self.assertIn("nanoseconds", self.texts("th"))
        self.assertIn("136,322,080", self.texts("td"))

    def test_the_selection_stays_in_sight(self):
        self.open_stacks("".join(f"main;f{n} {n}\n" for n in range(1, 200)), at="id=f190")
        row = "#table [aria-selected=true] .name"
        for control in ("#table-head button", "#enlarge-list", "#enlarge-list"):
            self.click(control)
            self.assert_in_sight(row)
        self.assert_in_sight("g.selected")
        self.actions().drag_and_drop_by_offset(self.find("g.selected"), 0, 300).perform()
        self.click(row)
        self.assert_in_sight("g.selected")

    def test_on_a_phone_names_stay_and_the_count_is_beside_the_search(self):
        self.resize(PHONE)
        self.open_stacks(at="q=a")
        self.assertGreaterEqual(
            self.box(self.find("#matches"))["left"], self.box(self.find("#search"))["right"]
        )
        self.assertEqual(
            self.find("html").get_property("scrollWidth"), self.box(self.find("html"))["width"]
        )
        table = self.find("#table")
        self.browser.execute_script("arguments[0].scrollLeft = 1000", table)
        self.assertGreater(table.get_property("scrollLeft"), 40)
        self.assertEqual(self.box(self.find("#table-body [role=gridcell]"))["left"], 0)

    def test_a_link_to_an_unknown_function_says_so(self):
        self.open_stacks(at="id=allo")
        self.assertIn("no function “allo”", self.find("#notice").text)
        self.click("#notice a")
        self.assertEqual((self.rows(), self.find("#notice").text), (["alloc"], ""))

    def test_back_does_not_leave_the_page(self):
        self.open_stacks(at="id=lex")
        self.select("add")
        self.press("[")
        self.assert_selected("lex")
        self.assertFalse(self.find("#back").is_enabled())
        self.press("[", "]")
        self.assert_selected("add")
