"""The HTML page keeps the user's place, and offers only what it can do."""

from browser import PHONE, STACKS, BrowserCase, Keys

THREADS = "".join(
    f"{thread} 7/{tid} 1.00{tid}: {period} cpu-clock:\n\t1 {leaf} (/bin/p)\n\t2 run (/bin/p)\n\n"
    for thread, tid, period, leaf in (
        ("worker", 7, 5000000, "hash"),
        ("worker", 7, 1000000, "read"),
        ("io", 8, 2000000, "read"),
        ("timer", 9, 2000000, "sleep"),
    )
)
DEEP = "main;" + ";".join(f"step{n}" for n in range(60)) + ";needle 10\nmain;other 9\n"


class Threads(BrowserCase):
    def test_the_list_has_what_a_focus_leaves(self):
        self.open(self.write("p.perf", THREADS))
        self.assertEqual(len(self.texts("#threads option")), 4)
        left = ["All threads", "Thread io: 20.0%", "Thread worker: 10.0%"]
        for state in "focus=read", "focus=read&thread=worker":
            self.go(state)
            self.assertEqual(self.texts("#threads option"), left)
        self.assertEqual(self.texts("#threads option:checked"), left[2:])

    def test_keys_work_while_the_list_has_the_keyboard(self):
        self.open(self.write("p.perf", THREADS))
        self.find("#threads").send_keys("f")
        self.assertEqual(self.address(), {"list": "flame"})


class Search(BrowserCase):
    def test_back_restores_a_function_with_its_search(self):
        self.open_stacks()
        self.press("/", "lex", Keys.ENTER, "/", "add", Keys.ENTER, "[")
        self.assert_selected("lex")
        self.assertEqual(self.find("#search").get_property("value"), "lex")

    def test_enter_selects_the_match_after_the_selection_moved(self):
        self.open_stacks()
        self.press("/", "lex", Keys.ENTER)
        self.click(".incoming a")
        self.assert_selected("parse")
        self.press("/", Keys.ENTER)
        self.assert_selected("lex")

    def test_a_name_as_the_picture_spells_it(self):
        self.open_stacks("main;<alloc::vec::Vec<T,A> as core::clone::Clone>::clone 5\n")
        self.search("Vec<T,A>::clone")
        self.assertEqual(self.texts("#matches"), ["1 found"])

    def test_a_match_is_brought_into_view(self):
        for view, match in ("flame", ".frame.match"), ("tree", "#tree .match .name"):
            self.open_stacks(DEEP, at=f"list={view}")
            self.search("needle")
            self.assert_in_sight(match)


class Frames(BrowserCase):
    def test_the_tree_opens_at_the_frame_that_was_chosen(self):
        self.open_stacks(at="list=flame")
        self.browser.find_elements("xpath", "//*[@id='flame']//*[text()='alloc']")[1].click()
        self.press("r")
        self.assertEqual(self.cells("#tree .cursor")[0][:2], ["alloc", "30 3.0%"])

    def test_invert_keeps_a_selection_without_self_cost(self):
        self.open_stacks(at="list=tree&id=parse")
        self.click("#invert")
        self.assertEqual(self.cells("#tree .cursor"), [["▸ parse", "200 20.0%"]])

    def test_a_removed_function_points_to_before(self):
        base = self.write("base.folded", STACKS + "main;old 500\n")
        self.open_stacks(STACKS, "-base", base, at="list=flame&id=old")
        self.click("#flame-status button", "Show Before")
        self.assertEqual(self.texts(".frame.selected"), ["old"])
        self.assertRegex(self.texts("#flame-key")[0], "shrank.*grew")


class Wording(BrowserCase):
    def test_only_keys_that_work_are_listed(self):
        self.open(self.write("p.dot", "digraph { a -> b }"))
        self.assertEqual(set(self.texts("kbd")) & set("tfrlox"), {"t"})

    def test_a_percentage_is_given_once(self):
        graph = r'digraph { a [label="a\n100%\n(94.85%)"]; b [label="b\n5.15%\n(5.15%)"]; a -> b }'
        self.open(self.write("p.dot", graph))
        self.assertEqual(self.cells("#table-body > *")[1][:2], ["b", "5.2%"])

    def test_on_a_phone_the_details_open_in_sight(self):
        self.resize(PHONE)
        self.open_stacks()
        self.drawn("parse").click()
        self.assert_selected("parse")
        self.assert_in_sight("h2")
