"""The options for pictures, and SVG, PNG and PDF as files."""

import re
import shutil
import struct
import unittest

from picture import (
    HREF,
    PSTATS,
    SMALL,
    SVG,
    PictureCase,
    fill_of,
    lines_of,
    random_stacks,
)


class Options(PictureCase):
    def test_gray_has_no_colour(self):
        for theme in ("light", "dark"):
            picture = self.draw("-gray", "-theme", theme, stacks=SMALL)
            for colour in re.findall(r'"#(\w{6})"', picture.source):
                self.assertEqual(colour, colour[:2] * 3)
            self.assertLess(fill_of(picture.nodes["main"]), fill_of(picture.nodes["lex"]))

    def test_the_page_is_opaque_in_each_theme(self):
        pages = [self.draw("-theme", t, stacks=SMALL).root for t in ("light", "dark")]
        self.assertEqual([fill_of(page) for page in pages], ["#ffffff", "#0d1117"])

    def test_legend_and_title(self):
        self.assertNotIn("in.folded", self.draw(stacks=SMALL).source)
        self.assertEqual(self.draw("-legend", "false", stacks=SMALL).legend, "")
        titled = self.draw("-legend", "false", "-graph-title", "Run 2", stacks=SMALL)
        self.assertEqual(titled.legend, "Run 2")

    def test_raw_precision_and_lines(self):
        picture = self.draw("-raw", "-precision", 0, stacks=SMALL)
        self.assertEqual(lines_of(picture.nodes["parse"])[1:], ["40% · self 10%", "40 · self 10"])
        picture = self.draw("-show-line", PSTATS)
        self.assertRegex(lines_of(picture.nodes["deepcopy"])[1], r"^copy\.py: \d+$")

    def test_without_numbers_costs_change_nothing(self):
        other = re.sub(r"\d+", lambda number: str(100 - int(number.group())), SMALL)
        first, second = (self.draw("-numbers", "false", stacks=s) for s in (SMALL, other))
        self.assertEqual(first.source, second.source)
        self.assertNotIn("%", first.source)

    def test_links_are_percent_encoded(self):
        picture = self.draw("-link", "src{file}?a=1&f={name}#L{line}", PSTATS)
        links = {name: node.find(SVG + "a") for name, node in picture.nodes.items()}
        self.assertRegex(links["größe"].get(HREF), r"docs\.py\?a=1&f=gr%C3%B6%C3%9Fe#L\d+$")
        self.assertIsNone(links["<built-in method builtins.compile>"])


class Embedding(PictureCase):
    def test_two_pictures_share_no_id(self):
        pictures = [self.draw("-theme", theme, stacks=SMALL) for theme in ("light", "dark")]
        first, second = (set(re.findall(r' id="([^"]*)"', p.source)) for p in pictures)
        self.assertTrue(first)
        self.assertFalse(first & second)
        self.assertNotRegex(pictures[0].source, r"<style|url\(|\n\n|\n ")

    def test_the_order_of_samples_changes_no_byte(self):
        lines = random_stacks(80, 200, 4).splitlines(keepends=True)
        first, second = (self.draw(stacks="".join(order)) for order in (lines, lines[::-1]))
        self.assertEqual(first.source, second.source)

    @unittest.skipUnless(shutil.which("rsvg-convert"), "rsvg-convert is not installed")
    def test_png_and_pdf(self):
        width = self.draw(stacks=SMALL).width
        self.run_program("in.folded", "-o", "g.png", "-o", "g.pdf")
        png = (self.folder / "g.png").read_bytes()
        self.assertEqual(png[1:4], b"PNG")
        self.assertAlmostEqual(struct.unpack(">I", png[16:20])[0], 2 * width, delta=1)
        self.assertEqual((self.folder / "g.pdf").read_bytes()[:5], b"%PDF-")

    def test_without_the_converter_the_message_says_what_to_install(self):
        name = self.write("in.folded", SMALL)
        message = self.refusal(name, "-o", "g.png", env={"PATH": str(self.folder)})
        self.assertIn("librsvg2-bin", message)
        self.assertFalse((self.folder / "g.png").exists())
