"""The HTML page works in Firefox. An added script uses the page, and prints what it saw."""

import json
import os
import re
import shutil
import subprocess

from browser import give_up
from support import Case
from test_html_timeline import phases

FIREFOX_STEPS = """<script type="module">
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((each) => each.textContent);
const click = (selector, text) => all(selector).find((each) => each.textContent === text).click();
const span = document.getElementById("span-start");
const press = (key) => span.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
/** Where something starts and ends on the timeline, in seconds. */
function extent(selector) {
  const boxes = ["#track", selector].map((each) => all(each)[0].getBoundingClientRect());
  const seconds = (x) => Math.round((10 * (x - boxes[0].left)) / boxes[0].width);
  return [seconds(boxes[1].left), seconds(boxes[1].right)];
}
click("#table-body .name", "work");
click("button", "Ignore");
click("#table-body .name", "load");
for (let page = 0; page < 4; page++) press("PageUp");
const seen = { rows: texts("#table-body .percent").slice(0, 2), boxes: texts("#fan .name") };
Object.assign(seen, { strips: texts("#strip-names > *"), span: extent("#span") });
click("button", "Flame");
seen.frames = texts(".frame");
click("button", "Tree");
seen.tree = texts("#tree [aria-selected=true] .name");
dump(`seen: ${JSON.stringify({ ...seen, address: location.hash })}\\n`);
</script>"""
FIREFOX_SETTINGS = {
    "browser.dom.window.dump.enabled": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox(Case):
    def test_smoke(self):
        firefox = shutil.which("firefox-esr") or give_up("needs firefox-esr on PATH")
        page = self.output("-T", "html", self.write("p.perf", phases()))
        self.write("page.html", page.replace("</body>", FIREFOX_STEPS + "</body>"))
        settings = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in FIREFOX_SETTINGS.items())
        self.write("user.js", "".join(settings))
        flags = ["--headless", "--profile", self.folder, "--screenshot", self.folder / "page.png"]
        run = subprocess.run(
            [firefox, *flags, (self.folder / "page.html").as_uri()],
            env={**os.environ, "HOME": str(self.folder)},
            capture_output=True,
            text=True,
            timeout=180,
            check=True,
        )
        seen = re.search("^seen: (.*)", run.stdout, re.MULTILINE)
        self.assertIsNotNone(seen, run.stdout + run.stderr)
        self.assertEqual(
            json.loads(seen[1]),
            {
                "rows": ["20.0%", "20.0%"],
                "boxes": ["run", "load"],
                "strips": ["main"],
                "span": [2, 10],
                "frames": ["All", "run", "save", "load"],
                "tree": ["load"],
                "address": "#id=load&ignore=work&list=tree&time=2-10",
            },
        )
