"""Driving the HTML page in headless Chromium. Each process starts one browser for all its tests."""

import atexit
import functools
import os
import shutil
import unittest
from urllib.parse import parse_qs, urlsplit

from support import Case

try:
    from selenium import webdriver
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
    from selenium.webdriver.support.wait import WebDriverWait
except ImportError:
    webdriver = Keys = None

DESKTOP, PHONE = (1280, 720), (390, 844)
STACKS = """main;parse;lex 200
main;parse;alloc 30
main;eval;add 400
main;eval;alloc 120
main;eval 240
main 10
"""
FLAGS = (
    "headless",
    "disable-gpu",
    "disable-quic",
    "disable-dev-shm-usage",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
)
FIND = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find((e) => e.textContent === text)"""
IS_IN_SIGHT = """const target = document.querySelector(arguments[0]);
if (!target) return false;
const { left, top, width, height } = target.getBoundingClientRect();
const hits = (y) => target.contains(document.elementFromPoint(left + width / 2, y));
return hits(top + height / 4) && hits(top + (height * 3) / 4)"""


def give_up(reason):
    raise RuntimeError(reason) if os.environ.get("CI") else unittest.SkipTest(reason)


@functools.cache
def start_chromium():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver and webdriver):
        give_up("needs chromium and chromedriver on PATH, and Python's selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service(driver), options=options)
    atexit.register(browser.quit)
    return browser


class BrowserCase(Case):
    def setUp(self):
        super().setUp()
        self.browser = start_chromium()
        self.pages = 0
        self.resize(DESKTOP)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def resize(self, size):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, *arguments, at=""):
        self.pages += 1
        self.run_program(*arguments, "-o", f"page{self.pages}.html")
        self.page = (self.folder / f"page{self.pages}.html").as_uri()
        self.go(at)

    def open_stacks(self, stacks=STACKS, *arguments, at=""):
        self.open(self.write("p.folded", stacks), *arguments, at=at)

    def go(self, fragment):
        self.browser.get(f"{self.page}#{fragment}")

    def address(self):
        values = parse_qs(urlsplit(self.browser.current_url).fragment)
        return {key: ",".join(value) for key, value in values.items()}

    def find(self, selector, text=None):
        if text is None:
            return self.browser.find_element("css selector", selector)
        found = self.browser.execute_script(FIND, selector, text)
        self.assertIsNotNone(found, f"no {selector} says {text}")
        return found

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def cells(self, rows):
        """For each row, the text of each cell, with a blank between its parts."""
        script = """const parts = (cell) => [...cell.childNodes].map((part) => part.textContent);
        return [...document.querySelectorAll(arguments[0])].map((row) =>
            [...row.children].map((cell) => parts(cell).filter(Boolean).join(" ")))"""
        return self.browser.execute_script(script, rows)

    def click(self, selector, text=None):
        self.find(selector, text).click()

    def actions(self):
        """By default each move of the pointer would take a quarter of a second."""
        return ActionChains(self.browser, duration=0)

    def press(self, *keys):
        self.actions().send_keys(*keys).perform()

    def turn_wheel(self, target, right, down):
        self.actions().scroll_from_origin(ScrollOrigin.from_element(target), right, down).perform()

    def wait_for(self, condition, failure=""):
        WebDriverWait(self.browser, 30, poll_frequency=0.02).until(lambda _: condition(), failure)

    def box(self, target):
        return self.browser.execute_script("return arguments[0].getBoundingClientRect()", target)

    def assert_in_sight(self, selector):
        self.wait_for(
            lambda: self.browser.execute_script(IS_IN_SIGHT, selector),
            f"{selector} is out of sight",
        )

    def rows(self):
        return self.texts("#table-body .name")

    def drawn(self, name):
        return self.find("g.node > title", name).find_element("xpath", "..")

    def search(self, words):
        self.press("/", words)

    def select(self, name):
        """Through the search, which it leaves empty."""
        self.press("/", name, Keys.ENTER, Keys.ESCAPE)
        self.assert_selected(name)

    def assert_selected(self, name):
        self.wait_for(lambda: self.texts("h2") == [name], f"{name} was not selected")

    def neighbours(self, side):
        return list(zip(self.texts(f".{side} .name"), self.texts(f".{side} .percent"), strict=True))
