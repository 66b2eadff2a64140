"""The metric `wait`: time off the CPU, from perf's context switches."""

from test_perf import PerfCase, sample
from test_perf_data import WithoutPerf

SLEEPER = """\
#include <pthread.h>
#include <unistd.h>
#define APART __attribute__((noinline))
static volatile int after;
APART void once(void) { usleep(300000); after++; }
APART void often(void) { for (int i = 0; i < 20; i++) usleep(1000); after++; }
APART void *work(void *unused) { pthread_setname_np(pthread_self(), "worker"); once(); return 0; }
int main(void) {
    pthread_t thread;
    often();
    pthread_create(&thread, 0, work, 0);
    return pthread_join(thread, 0);
}
"""

MS = 1_000_000
NAME_OF_THREAD = {0: "swapper", 7: "app", 8: "worker"}


def start(thread, ms):
    return f"{NAME_OF_THREAD[thread]} 7/{thread} [000] {10 + ms / 1000:.6f}:"


def stack(thread, ms, function, event="1 context-switches:"):
    frames = [f"1010 {function}+0x10 (/srv/app)", "2020 main+0x20 (/srv/app)"]
    return sample(*frames, header=f"{start(thread, ms)} {event}")


def switch(thread, ms, words, record="PERF_RECORD_SWITCH"):
    return f"{start(thread, ms)} {record} {words}\n"


def kernel_fields(thread, state, following):
    return (
        f"prev_comm=a b prev_pid={thread} prev_prio=120 prev_state={state} ==> "
        f"next_comm=c:d next_pid={following} next_prio=120"
    )


def plugin_fields(thread, state, following):
    return f"a b:{thread} [120] {state} ==> c:d:{following} [120]"


def tracepoint(thread, ms, function, state, following, fields=kernel_fields):
    return stack(thread, ms, function, f"sched:sched_switch: {fields(thread, state, following)}")


# The second thread's sample comes between the first one's sample and its switch.
TWO_THREADS = (
    stack(7, 0, "read")
    + stack(8, 0, "compute")
    + switch(7, 0, "OUT")
    + switch(8, 1, "OUT preempt")
    + switch(8, 3, "IN")
    + stack(8, 4, "compute")
    + switch(8, 4, "OUT preempt")
    + switch(8, 7, "IN")
    + switch(7, 100, "IN")
    + stack(7, 101, "never_returns")
    + switch(7, 101, "OUT")
)


class Text(PerfCase):
    def waits(self, text, *arguments):
        """The total, and the self costs that are not 0, in milliseconds."""
        view = self.view_of(text, *arguments)
        self.assertEqual((view["metric"], view["unit"]), ("wait", "ns"))
        return view["total"] / MS, {n["name"]: n["self"] / MS for n in view["nodes"] if n["self"]}

    def test_a_wait_belongs_to_the_stack_that_left_the_cpu(self):
        self.assertEqual(self.waits(TWO_THREADS), (105, {"read": 100, "compute": 5}))
        self.assertEqual(self.view_of(TWO_THREADS, "-metric", "context-switches")["total"], 4)

    def test_labels(self):
        by_state = self.waits(TWO_THREADS, "-group", "state")
        self.assertEqual(by_state, (105, {"blocked": 100, "preempted": 5}))
        by_thread = self.waits(TWO_THREADS, "-group", "thread")
        self.assertEqual(by_thread, (105, {"app": 100, "worker": 5}))
        blocked = self.waits(TWO_THREADS, "-focus", '(attr state "blocked")')
        self.assertEqual(blocked[1], {"read": 100})

    def test_time_selects_a_part_of_a_wait(self):
        costs = self.waits(TWO_THREADS, "-time", "0.005-0.05")[1]
        self.assertEqual(costs, {"read": 45, "compute": 2})

    def test_a_switch_without_a_sample_does_not_take_an_earlier_stack(self):
        text = TWO_THREADS + switch(8, 200, "OUT") + switch(8, 305, "IN")
        self.assertEqual(self.waits(text), (210, {"read": 100, "compute": 5}))
        self.assertIn("50% of the waiting time has no stack", self.messages(text))

    def test_a_new_thread_does_not_end_the_wait_of_one_that_had_its_id(self):
        text = TWO_THREADS + switch(8, 200, "", "PERF_RECORD_FORK(7:7):(7:8)")
        self.assertEqual(self.waits(text + switch(7, 300, "IN"))[0], 105)

    def test_the_tracepoint_alone_on_the_whole_machine(self):
        for fields in kernel_fields, plugin_fields:
            text = (
                tracepoint(7, 0, "read", "D", 8, fields)
                + tracepoint(8, 10, "compute", "R+", 7, fields)
                + tracepoint(7, 13, "exit", "Z", 8, fields)
                + tracepoint(8, 20, "poll", "S", 0, fields)
                + tracepoint(0, 60, "idle", "R", 8, fields)
                + tracepoint(8, 61, "poll", "S", 7, fields)
            )
            self.assertEqual(self.waits(text), (53, {"read": 10, "compute": 3, "poll": 40}))
            self.assertEqual(self.waits(text, "-group", "state")[1]["preempted"], 3)

    def test_the_tracepoint_and_the_records_count_a_wait_once(self):
        record = "PERF_RECORD_SWITCH_CPU_WIDE"
        text = (
            tracepoint(7, 0, "read", "S", 0)
            + switch(7, 1, "OUT          next pid/tid:     0/0", record)
            + switch(0, 1, "IN           prev pid/tid:     7/7", record)
            + tracepoint(0, 20, "idle", "R", 7)
            + switch(0, 21, "OUT preempt  next pid/tid:     7/7", record)
            + switch(7, 21, "IN           prev pid/tid:     0/0", record)
        )
        self.assertEqual(self.waits(text), (20, {"read": 20}))

    def test_the_tracepoint_of_one_program_misses_most_returns(self):
        text = tracepoint(7, 0, "read", "S", 0) + tracepoint(7, 5, "read", "S", 0)
        text += tracepoint(8, 6, "poll", "S", 7)
        self.assertNotIn("wait", self.view_of(text)["metrics"])
        self.assertIn("not for how long", self.messages(text))

    def test_cpu_time_stays_the_default(self):
        text = TWO_THREADS + stack(8, 200, "compute", "1000 cpu-clock:")
        self.assertEqual(self.view_of(text)["metric"], "cpu-clock")
        self.assertIn("-metric wait", self.messages(text))
        self.assertEqual(self.waits(text, "-metric", "wait")[0], 105)

    def messages(self, text):
        return self.run_program(self.write("run.perf", text)).stderr


class Recording(WithoutPerf):
    def test_one_long_sleep_outweighs_many_short_ones(self):
        self.compile(source=SLEEPER)
        for event in "context-switches", "sched:sched_switch":
            options = ["-e", event, "-c", "1", "--switch-events"]
            recording = self.record("--call-graph", "dwarf", event=options)
            counts = self.costs(recording, "-metric", "samples")
            self.assertGreater(counts["often"][1], counts["once"][1])
            for source in recording, self.as_text("--show-switch-events"):
                waits = self.costs(source)
                self.assertGreater(waits["once"][1], 290 * MS)
                self.assertGreater(waits["often"][1], 15 * MS)
                self.assertGreater(waits["main"][1], waits["often"][1] + 290 * MS)
                states = self.costs(source, "-group", "state")
                self.assertGreater(states["blocked"][0], 600 * MS)

    def test_the_tracepoint_alone_on_the_whole_machine(self):
        self.compile(source=SLEEPER)
        recording = self.record("-g", "-a", event=["-e", "sched:sched_switch"])
        text = self.as_text("-F", "+pid,+ip,+sym,+dso")
        if "wait" not in self.view(text)["metrics"]:
            self.skipTest("this kernel does not report all switches")
        self.assertGreater(self.costs(recording, "-group", "thread")["worker"][0], 290 * MS)
        # The recording holds whatever else the machine ran, so only our own thread must agree.
        own = ["-focus", '(attr thread "worker")', "-group", "state"]
        self.assertEqual(*(self.costs(it, *own)["blocked"] for it in (recording, text)))
