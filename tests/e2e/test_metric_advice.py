"""What happens without -metric, where the default metric would mislead."""

from support import Case


def callgrind(events, costs):
    return f"# callgrind format\nevents: {events}\nfn=f\n1 {costs}\n"


class EmptyMetric(Case):
    def setUp(self):
        super().setUp()
        self.write("run", callgrind("Leaked Allocated", "0 9"))

    def test_another_is_chosen(self):
        self.assertEqual([self.view("run")[key] for key in ("metric", "total")], ["Allocated", 9])
        self.assertIn("so this shows -metric Allocated", self.run_program("run").stderr)

    def test_the_users_choice_stands(self):
        self.assertEqual(self.view("-metric", "Leaked", "run")["total"], 0)

    def test_a_gate_keeps_its_metric(self):
        done = self.run_program("-T", "json", "-fail-if", "(thresh 50)", "run")
        self.assertIn('"metric": "Leaked"', done.stdout)


class Waiting(Case):
    def notes(self, lock_ms, *options):
        # A pprof profile of one sample, with 2 ms of CPU time and the given wait for locks.
        strings = [b"", b"lock", b"cpu", b"milliseconds"]
        profile = b"\x0a\x04\x08\x01\x10\x03\x0a\x04\x08\x02\x10\x03"
        profile += b"\x12\x07\x0a\x01\x01\x12\x02" + bytes([lock_ms, 2]) + b"\x22\x02\x08\x01"
        profile += b"".join(b"\x32" + bytes([len(text)]) + text for text in strings)
        return self.run_program(*options, self.write("run.pb", profile)).stderr

    def test_waits_longer_than_the_running_time_are_pointed_out(self):
        self.assertRegex(self.notes(90), r"90(\.0)? ms waiting for locks.*-metric lock")
        self.assertNotIn("locks", self.notes(1))
        self.assertNotIn("locks", self.notes(90, "-metric", "cpu"))
