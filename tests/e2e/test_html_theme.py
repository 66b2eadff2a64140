"""The HTML page follows the system's light or dark setting, and has a switch."""

from browser import STACKS, BrowserCase

COLOURS = """const style = (selector) => getComputedStyle(document.querySelector(selector));
return [style("body").backgroundColor, style("#canvas > svg > rect").fill,
        style("#table-body .swatch").backgroundColor]"""
LIGHT, DARK = ["rgb(255, 255, 255)"] * 2, ["rgb(13, 17, 23)"] * 2


class Theme(BrowserCase):
    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def setUp(self):
        super().setUp()
        self.prefer("dark")
        self.addCleanup(self.prefer, "")

    def colours(self):
        return self.browser.execute_script(COLOURS)

    def test_it_follows_the_system_until_the_switch_is_used(self):
        self.open_stacks()
        dark = self.colours()
        self.assertEqual(dark[:2], DARK)
        self.prefer("light")
        self.wait_for(lambda: self.colours()[:2] == LIGHT)
        self.assertNotEqual(self.colours()[2], dark[2])
        self.click("#dark")
        self.assertEqual(self.colours(), dark)
        self.assertEqual(self.find("#dark").get_dom_attribute("aria-pressed"), "true")

    def test_the_option_chooses_how_it_starts(self):
        self.open_stacks(STACKS, "-theme", "light")
        self.assertEqual(self.colours()[:2], LIGHT)

    def test_gray_stays_light(self):
        self.open_stacks(STACKS, "-gray")
        self.assertEqual(self.colours()[:2], LIGHT)
        self.assertFalse(self.find("#dark").is_displayed())
