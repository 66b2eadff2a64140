"""The HTML page in a browser: the neighbours, the flame graph, the tree and the lines."""

import re

from browser import PHONE, STACKS, BrowserCase, Keys
from support import EXAMPLES

ARCS = """events: Ir
fl=calc.c
fn=main
cfn=rare
calls=1 1
1 10
cfn=usual
calls=1 1
2 90
fn=rare
cfn=work
calls=1 1
3 10
fn=usual
4 30
cfn=work
calls=1 1
5 60
fn=work
6 70
"""
# Two real clicks are a double click only if the machine is quick enough.
SECOND_CLICK = """const { x, y } = arguments[0].getBoundingClientRect();
const where = { clientX: x + 5, clientY: y + 5 };
arguments[0].dispatchEvent(new MouseEvent("click", { ...where, detail: 2, bubbles: true }))"""
SOURCE = "one\ntwo\nthree\n<b>four</b>\nwork();\nsix\n"


class Neighbours(BrowserCase):
    def test_callers_callees_and_the_heaviest_stack(self):
        self.open_stacks(STACKS + "main;eval;alloc;grow 1000\n", at="id=alloc&graph=neighbours")
        self.assertEqual(self.texts("#path li"), ["Heaviest stack, 56.0%", "main", "eval", "alloc"])
        self.assertEqual(self.texts("#fan .name"), ["eval", "parse", "alloc", "grow"])
        self.assertEqual(self.texts("#fan text"), ["56.0%", "1.5%", "50.0%"])
        self.click(".caller .name", "parse")
        self.assertEqual(self.address(), {"graph": "neighbours", "id": "parse"})
        self.assertEqual(self.texts(".callee .name"), ["lex", "alloc"])
        self.press("n", Keys.TAB, Keys.ENTER)
        self.assert_selected("main")

    def test_a_function_outside_the_picture_has_neighbours_and_an_owner(self):
        many = "".join(f"main;big{n % 2};f{n} {1000 + n}\n" for n in range(300))
        self.open_stacks(many + "main;big1;small;tiny 3\nmain;big0;tiny 1\n")
        self.select("tiny")
        self.assertEqual(self.texts("#path a"), ["main", "big1", "small", "tiny"])
        self.assert_in_sight(".box.middle")
        self.press("p")
        self.assertEqual(self.texts("g.owner > title"), ["big1"])
        self.assert_in_sight("g.owner")
        self.assertIn("75% of its cost lies under big1", self.texts("#picture-status")[0])

    def test_what_does_not_fit_is_counted(self):
        self.resize(PHONE)
        deep = ";".join(f"d{n}" for n in range(20))
        stacks = "".join(f"{deep};f{n} {n}\n" for n in range(1, 10))
        self.open_stacks(stacks, at="id=d19&graph=neighbours")
        self.assertEqual(self.texts(".callee .name, .rest"), ["f9", "f8", "7 more"])
        self.click("#path button", "15 more")
        self.assertEqual(len(self.texts("#path a")), 20)

    def test_without_stacks(self):
        self.open(self.write("p.callgrind", ARCS), at="id=work&graph=neighbours&list=flame")
        self.assertEqual(self.texts("#path li"), ["A likely route", "main", "usual", "work"])
        self.assertEqual(self.texts("#list .tabs :not([hidden])"), ["Table", "Lines"])
        self.assertFalse(self.find("#focus").is_displayed())

    def test_an_entry_on_a_cycle(self):
        back = "fn=rare\ncfn=main\ncalls=1 1\n3 0\ncfn=work\n"
        direct = "fn=main\ncfn=work\ncalls=1 1\n1 1\nfn=work\n6 1\n"
        arcs = ARCS.replace("fn=rare\ncfn=work\n", back) + direct
        self.open(self.write("p.callgrind", arcs), at="id=work&graph=neighbours")
        self.assertEqual(self.texts("#path a"), ["main", "usual", "work"])

    def test_a_cheap_call_does_not_hide_a_costly_entry(self):
        arcs = ARCS + "fn=at_exit\ncfn=main\ncalls=1 1\n1 0\n"
        self.open(self.write("p.callgrind", arcs), at="id=work&graph=neighbours")
        self.assertEqual(self.texts("#path a"), ["main", "usual", "work"])


class Flame(BrowserCase):
    def widths(self):
        """Each frame's name and its percentage of the width, row by row."""
        script = """const frames = [...document.querySelectorAll(".frame")];
        return frames.map((e) => [e.textContent, 100 * e.offsetWidth / frames[0].offsetWidth])"""
        return " ".join(
            f"{name}:{width:.0f}" for name, width in self.browser.execute_script(script)
        )

    def test_select_zoom_and_go_back(self):
        self.open_stacks(at="list=flame")
        whole = "All:100 main:100 eval:76 parse:23 add:40 alloc:12 lex:20 alloc:3"
        self.assertEqual(self.widths(), whole)
        self.click(".frame", "alloc")
        self.assert_selected("alloc")
        self.assertEqual(self.texts(".frame.selected"), ["alloc", "alloc"])
        self.browser.execute_script(SECOND_CLICK, self.find(".frame", "parse"))
        zoomed = "All:100 main:100 parse:100 lex:87 alloc:13"
        self.assertEqual(self.widths(), zoomed)
        self.browser.refresh()
        self.assertEqual(self.widths(), zoomed)
        self.browser.back()
        self.wait_for(lambda: self.widths() == whole)

    def test_invert_and_keys(self):
        self.open_stacks("main;a;leaf 60\nmain;b;leaf 15\nmain;b 25\n")
        self.press("f")
        self.click("#invert")
        self.assertEqual(self.widths(), "All:100 leaf:75 b:25 a:60 b:15 main:25 main:60 main:15")
        self.press("f", Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.ENTER, "+")
        self.assert_selected("b")
        self.assertEqual(self.widths(), "All:100 leaf:100 b:100 main:100")

    def test_a_selection_too_thin_to_see_can_be_zoomed_to(self):
        self.open_stacks("main;big 100000\nmain;thin 1\n", at="list=flame&id=thin")
        self.click("#flame-status button")
        self.assertEqual(self.widths(), "All:100 main:100 thin:100")

    def test_thin_frames_do_not_pass_for_self_cost(self):
        self.open_stacks("".join(f"main;f{n} 1\n" for n in range(1000)), at="list=flame")
        self.assertEqual(self.texts(".thin"), ["1,000 frames too thin to draw"])

    def test_hidden_functions_keep_their_cost(self):
        self.open_stacks(STACKS, "-keep", "(or main lex)", at="list=flame")
        self.assertEqual(self.widths(), "All:100 main:100 lex:20")

    def test_only_significant_change_has_colour(self):
        base = self.write("base.folded", "f 1000\ng 3000\nold 2000\n")
        self.open_stacks("f 3000\ng 3050\n", "-base", base, at="list=flame&before=true")
        fills = [self.find(".frame", name).get_dom_attribute("style") for name in ("f", "g", "old")]
        self.assertEqual(
            [re.findall("grown|shrunk", fill) for fill in fills], [["grown"], [], ["shrunk"]]
        )

    def test_containment(self):
        self.open(EXAMPLES / "sjsonnet/fleet.profile.txt", at="list=flame")
        self.assertGreater(len(self.texts(".frame")), 3)


class Tree(BrowserCase):
    def test_it_opens_to_the_selection_and_by_keys(self):
        self.open_stacks(at="list=tree&id=lex&large=list")
        self.assertEqual(
            self.cells("#tree-body > *")[-3:],
            [
                ["▾ parse", "230 23.0%", "0 0.0%"],
                ["lex", "200 20.0%", "200 20.0%"],
                ["alloc", "30 3.0%", "30 3.0%"],
            ],
        )
        self.find("#tree").send_keys(Keys.LEFT, Keys.LEFT, Keys.ENTER)
        self.assert_selected("parse")
        self.assertEqual(self.texts("#tree-body .name"), ["main", "eval", "add", "alloc", "parse"])

    def test_inverted(self):
        self.open_stacks(STACKS, "-invert", at="list=tree&id=alloc")
        self.click("#tree [aria-selected=true] .opener")
        self.assertEqual(
            self.cells("#tree [aria-level='2']"), [["▸ eval", "120 12.0%"], ["▸ parse", "30 3.0%"]]
        )


class Headline(BrowserCase):
    def test_it_names_the_largest_cause_although_that_is_hidden(self):
        rest = "".join(f"main;f{i} {1000 + 37 * i}\n" for i in range(8))
        old = self.write("old", f"{rest}main;hot 1000\n")
        self.open("-base", old, self.write("new", f"{rest}main;hot 3000\n"), "-keep", "f1")
        self.assertIn("Where it arose: hot (not shown), stack +19.9%", self.texts("#headline")[0])


class Lines(BrowserCase):
    def test_costs_calls_and_text(self):
        self.write("calc.c", SOURCE)
        self.open(self.write("p.callgrind", ARCS), "-source-path", ".", at="id=usual")
        self.click(".hot-lines a")
        self.assertEqual(
            self.cells("#lines :is(.line, .call)")[3:6],
            [
                ["30 30.0%", "30 30.0%", "4", "<b>four</b>"],
                ["", "60 60.0%", "5", "work();"],
                ["", "60 60.0%", "", "↳  work"],
            ],
        )
        self.click("#lines a", "work")
        self.assertEqual(self.texts("#lines .hot code"), ["six"])

    def test_a_comparison_marks_the_line_that_changed_most(self):
        old = self.write("old", "f (a.py:1) 5\nf (a.py:2) 9000\nf (a.py:3) 100\n")
        new = self.write("new", "f (a.py:1) 5\nf (a.py:2) 9010\nf (a.py:3) 900\n")
        self.open("-base", old, new, at="id=f&list=lines")
        self.assertEqual(self.texts("#lines .hot .number"), ["3"])
        self.assertEqual(self.texts(".hot-lines .cut"), ["a.py:3", "a.py:2"])

    def test_without_source(self):
        self.open(self.write("p.callgrind", ARCS), at="id=usual&list=lines")
        self.assertEqual(self.texts("#lines .line .number"), ["4", "5"])
        self.assertIn("-source-path", self.texts("#lines .note")[0])


# Debian has no driver for Firefox, so a script after the page's own clicks, and prints the result.
