"""At the widths of a phone and a laptop, the HTML page keeps what identifies things in sight."""

from browser import DESKTOP, PHONE, BrowserCase

SCOPE = "a_long_namespace::with_a_long_class_name::and_a_nested_class_too"
# Whether all of a word is drawn within the elements that clip it, and within the window.
SHOWS_WORD = """const [selector, word] = arguments;
const texts = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
while (texts.nextNode() && !texts.currentNode.data.includes(word));
const range = document.createRange();
range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word));
range.setEnd(texts.currentNode, range.startOffset + word.length);
const { left, right } = range.getBoundingClientRect();
for (let around = texts.currentNode.parentElement; around; around = around.parentElement) {
    const box = around.getBoundingClientRect();
    if (left < box.left - 1 || right > box.right + 1) return false;
}
return true"""
STRUCK_FIGURES = """const lines = [...document.querySelectorAll("#fan path.line")];
const points = lines.flatMap((line) => Array.from(
    { length: line.getTotalLength() }, (_, at) => line.getPointAtLength(at)));
const isStruck = ({ x, y, width, height }) => points.some(
    (point) => point.x > x && point.x < x + width && point.y > y + 2 && point.y < y + height - 2);
const figures = [...document.querySelectorAll("#fan svg text")];
return [figures.length, figures.filter((figure) => isStruck(figure.getBBox())).length]"""


class Layout(BrowserCase):
    def assert_shows(self, selector, word):
        self.assertTrue(self.browser.execute_script(SHOWS_WORD, selector, word), f"{word} is cut")

    def test_a_long_name_keeps_its_end_in_a_comparison(self):
        base = self.write("base.folded", f"f;{SCOPE}::erase 2000\nf;{SCOPE}::insert 1000\n")
        self.open_stacks(
            f"f;{SCOPE}::erase 9000\nf;{SCOPE}::insert 1000\n", "-base", base, at="id=f"
        )
        for size in PHONE, DESKTOP:
            self.resize(size)
            for part in "#headline", "#table-body", ".outgoing":
                with self.subTest(size=size, part=part):
                    self.assert_shows(part, "erase")

    def test_the_caption_names_the_box_that_holds_a_function(self):
        many = "".join(f"main;big{n % 2};f{n} {1000 + n}\n" for n in range(300))
        tiny = f"{SCOPE}::tiny"
        self.open_stacks(f"{many}main;big1;{tiny} 3\n", at=f"id={tiny}&graph=picture")
        for size in PHONE, DESKTOP:
            self.resize(size)
            self.assert_shows("#picture-status", "big1")

    def test_on_a_phone_no_edge_strikes_through_a_figure(self):
        self.resize(PHONE)
        stacks = "".join(f"in{n};hub;out{n} {10 + n}\n" for n in range(3))
        self.open_stacks(stacks, at="id=hub&graph=neighbours")
        self.assertEqual(self.browser.execute_script(STRUCK_FIGURES), [6, 0])

    def test_on_a_phone_the_threads_of_a_pool_keep_their_numbers(self):
        self.resize(PHONE)
        samples = (
            f"connection-pool-{name} 7/{8 + at} {at}.5: 1 cpu-clock:\n\t1 f (/bin/p)\n\n"
            for at, name in enumerate(["one", "two"])
        )
        self.open(self.write("p.perf", "".join(samples)))
        self.assert_shows("#strip-names", "two")
