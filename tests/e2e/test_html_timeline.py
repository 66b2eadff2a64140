"""The HTML page's timeline: what its strips show, and that a span of it is what -time gives."""

import json
import re
import shlex

from browser import PHONE, BrowserCase, Keys
from support import EXAMPLES, Case
from test_perf_wait import TWO_THREADS

# For each strip: at which of the ten seconds it has a bar, and at which a marked one.
BARS = """const seconds = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const covered = (path) => seconds.filter(
    (second) => path?.isPointInFill(new DOMPoint((second + 0.52) / 10, 0.99)));
return [...document.querySelectorAll(".strip")].map(
    (strip) => [".all", ".part"].map((kind) => covered(strip.querySelector(kind))))"""
# The table makes only the rows in sight, so this scrolls through it.
EXACT_COSTS = """const costs = {};
const table = document.getElementById("table");
for (let top = 0; top < table.scrollHeight; top += table.clientHeight - 60) {
    table.scrollTop = top;
    table.dispatchEvent(new Event("scroll"));
    for (const row of document.querySelectorAll("#table-body > *")) {
        costs[row.querySelector(".name").textContent] = [1, 2].map((at) => row.children[at].title);
    }
}
return Object.values(costs)"""


def phases(leaves=("load", "work", "save")):
    """Ten seconds: `main` loads for three, `worker` works for five, and `main` saves for two."""
    samples = []
    for tick in range(1000):
        phase = (tick >= 300) + (tick >= 800)
        thread = "worker 7/8" if phase == 1 else "main 7/7"
        header = f"{thread} {5 + tick / 100:.6f}: 10000000 cpu-clock:"
        samples.append(f"{header}\n\t1 {leaves[phase]} (/bin/p)\n\t2 run (/bin/p)\n\n")
    return "".join(samples)


def number_in(title):
    return float(title.split()[0].replace(",", ""))


def times_in(page):
    data = re.search(r'<script id="data" type="application/json">(.*?)</script>', page, re.DOTALL)
    return json.loads(data[1]).get("times")


def speedscope(unit, samples, weights):
    profile = {"type": "sampled", "unit": unit, "samples": samples, "weights": weights}
    shared = {"frames": [{"name": name} for name in "abc"]}
    schema = "https://www.speedscope.app/file-format-schema.json"
    return json.dumps({"$schema": schema, "shared": shared, "profiles": [profile]})


class Steps(Case):
    def bounds(self, *arguments):
        times = times_in(self.output("-T", "html", *arguments))
        return times and times["bounds"]

    def test_they_are_round_and_end_where_the_option_does(self):
        profile = self.write("p.perf", phases())
        self.assertEqual(self.bounds(profile), [f"{step / 20:g}" for step in range(201)])
        bounds = self.bounds(profile, "-time", "1.234-3.001")
        self.assertEqual(bounds[:2] + bounds[-2:], ["1.234", "1.25", "3", "3.001"])

    def test_a_whole_unit_of_weight_is_not_divided(self):
        profile = self.write("p.json", speedscope("seconds", [[0], [1]], [1, 2]))
        self.assertEqual(self.bounds(profile), ["0", "1", "2", "3"])

    def test_they_are_longer_if_the_page_would_be_too_large(self):
        spans = [
            {"ph": "X", "name": f"task{n}", "pid": 1, "tid": n, "ts": 0, "dur": 2_000_000}
            for n in range(2000)
        ]
        self.assertEqual(self.bounds(self.write("few.json", json.dumps(spans[:9])))[1], "0.01")
        self.assertEqual(self.bounds(self.write("many.json", json.dumps(spans)))[1], "0.02")

    def test_there_are_none_unless_all_the_costs_have_times(self):
        self.assertIsNone(self.bounds(self.write("p.folded", "a;b 1\n")))
        timeless = re.sub(r" [\d.]+: ", " ", phases())
        self.assertIsNone(
            self.bounds(self.write("a.perf", phases()), self.write("b.perf", timeless))
        )

    def test_recording_times_changes_no_other_output(self):
        halves = speedscope("nanoseconds", [[0], [1], [0], [1]], [0.5, 1000, 0.5, 2000])
        for profile in self.write("p.json", halves), EXAMPLES / "cpuprofile/site.cpuprofile":
            self.run_program(profile, "-group", "line", "-o", "alone.json")
            self.run_program(profile, "-group", "line", "-o", "both.json", "-o", "p.html")
            self.assertEqual(self.read("both.json"), self.read("alone.json"))


class TimelineCase(BrowserCase):
    def command(self, *inputs):
        return [*shlex.split(self.texts("#command")[0])[1:-1], *inputs]

    def left(self):
        return self.texts("#scope .left")[0]


class Figures(TimelineCase):
    def assert_as_the_command(self, *inputs):
        """Costs are compared without their names, since those of namesakes depend on the span."""
        nodes = self.view(*self.command(*inputs))["nodes"]
        expected = sorted((node["self"], node["stack"]) for node in nodes if node["stack"])
        rows = self.browser.execute_script(EXACT_COSTS)
        self.assertEqual(sorted(tuple(map(number_in, row)) for row in rows), expected)
        self.assertTrue(expected)

    def test_every_format_with_times(self):
        waits = self.write("waits.perf", TWO_THREADS)
        for profile, options in [
            (EXAMPLES / "perf/calc-before.perf", []),
            (EXAMPLES / "perf/calc-before.perf", ["-fold", "(library)", "-thresh", "2"]),
            (waits, []),
            (EXAMPLES / "cpuprofile/site.cpuprofile", ["-metric", "time"]),
            (EXAMPLES / "cpuprofile/site.cpuprofile", ["-group", "line", "-metric", "time"]),
            (EXAMPLES / "jfr/shop.jfr.gz", []),
            (EXAMPLES / "jfr/shop.jfr.gz", ["-metric", "lock"]),
            (EXAMPLES / "firefox/route-samply.json.gz", []),
            (EXAMPLES / "speedscope/docs.speedscope.json", []),
            (EXAMPLES / "stackprof/cart.json.gz", []),
            (EXAMPLES / "trace/route-clang.json.gz", []),
        ]:
            with self.subTest(profile=profile, options=options):
                self.open(profile, *options)
                bounds = times_in(self.read(f"page{self.pages}.html"))["bounds"]
                first, end = (bounds[(len(bounds) - 1) * fifths // 5] for fifths in (1, 4))
                self.go(f"time={first}-{end}&large=list")
                self.assert_as_the_command(profile)

    def test_a_page_of_several_runs_that_was_itself_written_with_a_span(self):
        runs = [self.write("a.perf", phases()), self.write("b.perf", phases(("x", "y", "load")))]
        self.open(*runs, "-time", "2.505-9", at="time=-4")
        self.assertEqual(self.command(), ["-time", "2.505-4"])
        self.assert_as_the_command(*runs)

    def test_more_samples_than_are_kept_singly(self):
        count = 300_000
        samples = [[0, 1 + at * at % 7 % 2] for at in range(count)]
        profile = self.write("p.json", speedscope("microseconds", samples, [7] * count))
        self.open(profile, at="time=0.37-1.93")
        self.assert_as_the_command(profile)

    def test_the_lines_of_v8(self):
        profile = EXAMPLES / "cpuprofile/site.cpuprofile"
        hottest = max(
            self.view(profile, "-keep", "(not (library))")["nodes"], key=lambda n: n["self"]
        )
        self.open(profile, "-metric", "time")
        bounds = times_in(self.read("page1.html"))["bounds"]
        lines = f"id={hottest['id']}&list=lines"
        self.go(f"{lines}&time={bounds[len(bounds) // 2]}-")
        in_page = self.cells("#lines .line")
        self.assertGreater(len(in_page), 1)
        self.open(*self.command(profile), at=lines)
        self.assertEqual(in_page, self.cells("#lines .line"))

    def test_a_function_whose_namesake_is_outside_the_span(self):
        stacks = phases(("step", "work", "other")).replace("other (/bin/p)", "step (/lib/q)")
        profile = self.write("p.perf", stacks)
        self.open(profile, at="focus=step [q]&time=5-9")
        self.assertEqual(self.left(), "1.00 s left, 10.0% of the run")
        self.assert_as_the_command(profile)


class Strips(TimelineCase):
    def bars(self):
        names = [
            part.get_attribute("title")
            for part in self.find("#strip-names").find_elements("xpath", "*")
        ]
        return dict(zip(names, self.browser.execute_script(BARS), strict=True))

    def test_each_thread_has_one_with_the_part_of_the_selection(self):
        self.open(self.write("p.perf", phases()), at="id=save")
        expected = {"main": [[0, 1, 2, 8, 9], [8, 9]], "worker": [[3, 4, 5, 6, 7], []]}
        self.assertEqual(self.bars(), expected)
        self.assertEqual(self.texts("#timeline-key"), ["save"])
        self.assertEqual([self.texts("#axis span")[at] for at in (0, -1)], ["0", "10"])

    def test_they_follow_focus_and_ignore_but_keep_the_other_threads(self):
        self.open(self.write("p.perf", phases()), at="focus=load")
        self.assertEqual(self.bars(), {"main": [[0, 1, 2], []]})
        self.go("ignore=load")
        self.assertEqual(self.bars()["main"], [[8, 9], []])
        self.click("#strip-names button", "worker")
        self.assertEqual(self.address(), {"ignore": "load", "thread": "worker"})
        self.assertEqual(list(self.bars()), ["worker", "main"])
        self.assertEqual(len(self.texts(".strip.left-out")), 1)

    def test_threads_that_are_mostly_idle_share_one(self):
        idle = "".join(f"idle{n} 7/2{n} 6.0: 1 cpu-clock:\n\t1 poll (/bin/p)\n\n" for n in range(3))
        self.open(self.write("p.perf", phases() + idle))
        self.assertEqual(list(self.bars()), ["main", "worker", "3 other threads"])

    def test_a_comparison_has_both_sides(self):
        base = self.write("base.perf", phases(("save", "work", "load")))
        self.open("-base", base, self.write("p.perf", phases()), at="id=load&time=0-3")
        bars = self.bars()
        self.assertEqual([bars["main, before"][1], bars["main, after"][1]], [[8, 9], [0, 1, 2]])
        self.assertEqual(self.left(), "3.00 s → 3.00 s left, 30.0% of the run")

    def test_they_follow_the_metric_and_the_span_stays(self):
        self.open(EXAMPLES / "jfr/shop.jfr.gz", at="time=0.5-1")
        self.assertLessEqual({"alloc", "lock", "samples"}, set(self.texts("#metrics option")))
        of_samples = self.texts("#strip-names > *")
        self.click("#metrics option", "lock")
        self.wait_for(lambda: "-metric lock -time 0.5-1" in "".join(self.texts("#command")))
        self.assertNotEqual(self.texts("#strip-names > *"), of_samples)

    def test_a_profile_without_times_has_none(self):
        self.open_stacks(at="time=1-2")
        self.assertFalse(self.find("#timeline").is_displayed())
        self.assertNotIn("s", self.texts("kbd"))
        self.assertIn("no span of time “1-2”", self.find("#notice").text)


class Choosing(TimelineCase):
    def setUp(self):
        super().setUp()
        self.open(self.write("p.perf", phases()))

    def point_at(self, seconds):
        track = self.box(self.find("#track"))
        return {"x": track["left"] + track["width"] * seconds / 10, "y": track["top"] + 10}

    def drag(self, start, end):
        for kind, seconds in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            event = {"type": kind, "button": "left", "clickCount": 1, **self.point_at(seconds)}
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def assert_span(self, span):
        self.wait_for(lambda: self.address().get("time") == span, f"the span is not {span}")

    def test_a_drag_a_handle_a_click_and_back(self):
        self.drag(8.97, 2.02)
        self.assert_span("2-9")
        self.assertEqual(self.command(), ["-time", "2-9"])
        self.assertEqual(self.left(), "7.00 s left, 70.0% of the run")
        self.drag(9, 2.97)
        self.assert_span("2-3")
        self.assertEqual(self.rows(), ["load", "run"])
        self.drag(6, 6)
        self.assert_span(None)
        self.press("[")
        self.assert_span("2-3")
        self.wait_for(lambda: self.rows() == ["load", "run"])
        self.click(".chip")
        self.assertEqual(len(self.rows()), 4)

    def test_the_pointer_reads_a_bar(self):
        self.go("id=load")
        event = {"type": "mouseMoved", **self.point_at(1.02)}
        self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
        self.assertEqual(self.texts("#timeline-status"), ["1 to 1.05 s: 50.0 ms of 50.0 ms"])

    def test_touch(self):
        self.resize(PHONE)
        for kind, seconds in ("touchStart", 3.025), ("touchMove", 5), ("touchMove", 7.975):
            event = {"type": kind, "touchPoints": [self.point_at(seconds)]}
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)
        event = {"type": "touchEnd", "touchPoints": []}
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)
        self.assert_span("3-8")

    def test_keys_make_one_step_in_the_history_for_each_end(self):
        self.press("s", Keys.PAGE_UP * 2, Keys.RIGHT, Keys.TAB, Keys.PAGE_DOWN, Keys.LEFT)
        self.assert_span("1.05-9.45")
        self.assertEqual(self.find("#span-end").get_dom_attribute("aria-valuenow"), "9.45")
        self.actions().key_down(Keys.SHIFT).send_keys(Keys.HOME).key_up(Keys.SHIFT).perform()
        self.assert_span("0-8.4")
        self.press("[")
        self.assert_span("1.05-10")
        self.press(Keys.DELETE)
        self.assert_span(None)

    def test_a_span_in_the_address_is_widened_to_whole_steps(self):
        self.go("time=1.234-2.01")
        self.assertEqual(self.command(), ["-time", "1.2-2.05"])
