"""MoarVM's specializer log."""

import gzip

from jit_logs import JIT_FAILED, JIT_OK, ROUND, frame, snapshot, specialization
from summaries import corpus_facts, first_column, summaries
from support import EXAMPLES, Case, edges_by_ends, nodes_by_name

EXAMPLE = EXAMPLES / "spesh/primes.log.gz"


class Log(Case):
    def log(self, *parts):
        return self.write("s.log", ROUND + "".join(parts))

    def attributes(self, *parts):
        return nodes_by_name(self.view(self.log(*parts)))["f"]["attributes"]


class Statistics(Log):
    def test_snapshots_are_running_totals(self):
        self.assertEqual(self.view(self.log(snapshot(5), ROUND * 6, snapshot(8)))["total"], 8)

    def test_seven_rounds_later_or_with_fewer_hits_a_new_epoch_begins(self):
        self.assertEqual(self.view(self.log(snapshot(5), ROUND * 7, snapshot(8)))["total"], 13)
        self.assertEqual(self.view(self.log(snapshot(5), ROUND, snapshot(2)))["total"], 7)

    def test_calls_are_summed_by_epoch_and_there_is_no_stack_cost(self):
        parts = [snapshot(n, calls=[("f", 1, n), ("f", 1, 1)]) for n in (5, 9, 2)]
        view = self.view(self.log(ROUND.join(parts)))
        self.assertEqual([(e["kind"], e["calls"]) for e in view["edges"]], [("call", 13)])
        self.assertIsNone(view["nodes"][0]["stack"])

    def test_a_callee_is_the_only_match_else_the_one_in_the_callers_file_else_a_placeholder(self):
        places = [("only", "b"), ("near", "b"), ("near", "a.raku"), ("far", "b"), ("far", "c")]
        calls = [("only", 2, 1), ("near", 2, 2), ("far", 2, 3), ("absent", 9, 4)]
        view = self.view(
            self.log(snapshot(9, calls=calls), *(snapshot(1, frame(n, 2, f)) for n, f in places))
        )
        places = {node["id"]: (node["name"], node["file"]) for node in view["nodes"]}
        self.assertEqual(
            {places[edge["to"]]: edge["calls"] for edge in view["edges"]},
            {("only", "b"): 1, ("near", "a.raku"): 2, ("far", None): 3, ("absent", None): 4},
        )

    def test_frames_differ_by_cuid_and_by_line(self):
        log = self.log(snapshot(1), snapshot(2, frame(cuid=2)), snapshot(4, frame(line=7)))
        self.assertEqual(sorted(node["self"] for node in self.view(log)["nodes"]), [1, 2, 4])
        self.assertEqual(first_column(summaries(self, log)["cuids"]), {"1": 2, "2": 1})

    def test_awkward_names_and_files(self):
        name, file = "it's' (cuid: «<»", "C:/my (old) dir/A::B.raku"
        log = self.log(snapshot(3, frame(name, 2, file, 12), [(name, 2, 1)]))
        (node,) = (view := self.view(log))["nodes"]
        self.assertEqual((node["name"], node["file"], node["line"]), (name, file, 12))
        self.assertEqual(len(view["edges"]), 1)

    def test_a_block_is_anonymous_and_the_setting_is_library(self):
        log = self.log(
            snapshot(1, frame("")),
            snapshot(1, frame(file="SETTING::src/Int.pm6"), [("unplaced", 7, 1)]),
        )
        for names, name in (("raw", "<anon>"), ("tidy", "<anon> a.raku:1")):
            (node,) = self.view("-names", names, "-keep", "(not (library))", log)["nodes"]
            self.assertEqual(node["name"], name)

    def test_a_fragment_is_recognised(self):
        self.assertEqual(self.view(self.write("part", "...\n" + snapshot(4)))["total"], 4)


class Specializations(Log):
    def test_figures(self):
        log = self.log(snapshot(9), specialization(), specialization())
        totals = {"specializations": 2, "spesh_time": 10, "jit_time": 14, "frame_bytes": 40}
        for metric, total in {**totals, "jit_bytes": 128, "bails": 0}.items():
            self.assertEqual(self.view("-metric", metric, log)["total"], total, metric)
        self.assertEqual(len(self.view("-split", "f", log)["nodes"]), 3)
        self.assertEqual(
            list(first_column(summaries(self, log)["phases"]).values()), [100, 20, 0, 10, 14, 6]
        )

    def test_jit_results(self):
        self.assertEqual(self.attributes(snapshot(1))["jit"], "never")
        for jit, result in ((JIT_OK, "ok"), (JIT_FAILED, "failed"), ("", "off")):
            self.assertEqual(self.attributes(specialization(jit=jit))["jit"], result)

    def test_the_op_that_stopped_the_jit(self):
        for code in (
            "      # [012] JIT: bailed completely because of <ctx>\n      other r1(2)\n",
            "      ctx       r1(2)  # JIT: bailed completely\n",
            "      # JIT: bailed completely\n      [Annotation: x]\n      ctx r1(2)\n      b\n",
            "      other r1(2)  # BAIL: op <ctx> is odd\n      b  # JIT: bailed completely\n",
        ):
            with self.subTest(code):
                self.assertEqual(
                    self.attributes(specialization(code, JIT_FAILED))["jit_bail"], "ctx"
                )

    def test_a_failure_without_a_reason_is_still_counted(self):
        tables = summaries(self, self.log(specialization(jit=JIT_FAILED)))
        self.assertEqual(first_column(tables["jit-failures"]), {"(unknown)": 1})

    def test_comments(self):
        code = (
            "      # [001] expr bail: Cannot get template for: b\n"
            "      b r1(2)  # expr bail: Cannot get template for: b\n"
            "      # expr bail: Cannot handle DEOPT_ONE (ins=a)\n"
            "      # bailed argument spesh: unexpected\n"
            "      # could not inline 'a: b' (3) candidate 0: target has a :noinline instruction\n"
            "      # inline of 'g' (2) candidate 0\n"
        )
        self.assertEqual(self.attributes(specialization(code))["bail_ops"], "a 1; b 2")
        tables = {name: first_column(rows) for name, rows in summaries(self, "s.log").items()}
        self.assertEqual(tables["bails"], {"b": 2, "a": 1})
        self.assertEqual(tables["round-bails"], {"1: b": 2, "1: a": 1})
        self.assertEqual(tables["refused-inlines"], {"target has a :noinline instruction": 1})
        self.assertEqual(tables["overview"]["argument bails"], 1)
        self.assertEqual(tables["overview"]["inlines"], 0)

    def test_an_inline_is_no_call(self):
        log = self.log(specialization(inlined=[frame("g", 2)] * 2), specialization())
        view = self.view("-metric", "specializations", log)
        edge = edges_by_ends(view)["f", "g"]
        self.assertEqual((edge["kind"], edge["weight"]), ("inline", None))
        self.assertEqual(nodes_by_name(view)["f"]["attributes"]["inlined"], "g 2")
        self.assertEqual(nodes_by_name(view)["f"]["attributes"]["inlines"], "0, 2")
        self.assertFalse(edge["calls"])

    def test_logged_calls_are_counts_and_no_share_of_the_hits(self):
        inline = specialization(inlined=[frame("g", 2)])
        view = self.view("-metric", "hits", self.log(inline), EXAMPLE)
        edges = edges_by_ends(view)
        self.assertEqual({edge["weight"] for edge in edges.values()}, {None})
        self.assertEqual(edges["coprime", "gcd"]["calls"], 171)  # both called and inlined

    def test_reports_give_an_edge_its_count_and_no_cost(self):
        self.assertIn("step calls square&#10;calls: 45", self.output("-T", "svg", EXAMPLE))
        self.assertRegex(self.output("-T", "callers", EXAMPLE), r"(?m)^ +45 +-> square$")

    def test_a_specialization_carries_out_its_plan(self):
        plan = (
            f"Derived type specialization of {frame()}\n\nCallsite 0x1 (3 args, 2 pos)\n  - by\n"
            "Positional flags: obj, int\n\n    Type 0: RW Scalar (Conc) of Int (Conc)\n\n"
            "The maximum stack depth is 12.\n\n==========\n\n"
        )
        guards = f"Latest guard tree for {frame()}\n\n0: CALLSITE 0x1\n1: RESULT 0\n\n========\n"
        found = self.attributes(ROUND, plan, specialization(), guards)
        wanted = {
            "plan": "derived",
            "round": "2",
            "callsite": ":by, obj, int",
            "arg_types": "RW Scalar (Conc) of Int (Conc)",
            "max_depth": "12",
            "bytes_before": "30",
            "bytes_inlined": "4",
            "guard_nodes": "2",
        }
        self.assertEqual({key: found[key] for key in wanted}, wanted)

    def test_string_literals_are_not_structure(self):
        code = (
            f"      const_s r0(1), lits(x\n{ROUND}{snapshot(70)}Specialization took 900us\n)\n"
            "      const_s r0(2), lits(  # expr bail: fake)\n"
            "      const_s r0(3), lits(()\n"
            "      # expr bail: real\n"
        )
        log = self.log(snapshot(1), specialization(code))
        self.assertEqual(self.run_program(log).stderr, "")
        self.assertEqual(self.view(log)["total"], 1)
        self.assertEqual(self.view("-metric", "spesh_time", log)["total"], 5)
        self.assertEqual(first_column(summaries(self, log)["bails"]), {"real": 1})


class Damage(Log):
    def test_a_cut_snapshot_is_left_out(self):
        log = self.log(snapshot(5), snapshot(900)[:-6])
        self.assertIn("s.log:17: these statistics are cut off", self.run_program(log).stderr)
        self.assertEqual(self.view(log)["total"], 5)

    def test_a_specialization_counts_once_its_time_is_there(self):
        whole = specialization("      # expr bail: op\n")
        for stop, count in (("us (total", 0), ("cessful", 1)):
            log = self.log(snapshot(5), whole[: whole.index(stop)])
            self.assertIn("this specialization is cut off", self.run_program(log).stderr)
            self.assertEqual(self.view("-metric", "bails", log)["total"], count)
        self.assertIsNone(self.view("-metric", "jit_time", log)["nodes"][0]["self"])

    def test_a_cut_heading_is_a_warning(self):
        log = self.log(snapshot(5), snapshot(5)[:30])
        self.assertIn("s.log:17: the log is cut off in this line", self.run_program(log).stderr)

    def test_a_plan_that_was_not_carried_out_is_a_warning(self):
        plan = f"Certain specialization of {frame('f')}\n==========\n"
        done = self.run_program(self.log(snapshot(5), plan))
        self.assertIn("cut off before the last round's plans were carried out", done.stderr)

    def test_a_record_without_its_heading_is_a_warning(self):
        log = self.log(snapshot(5), snapshot(900)[3:])
        self.assertIn("s.log:19: the start of this record is missing", self.run_program(log).stderr)

    def test_nul_bytes_are_survived_however_many(self):
        text = ROUND + snapshot(5) + snapshot(90)[:-9] + "\0" * 70_000_000 + "==========\n"
        text += snapshot(2, frame("g"))
        done = self.run_program("-T", "json", "-", stdin=text.encode())
        self.assertIn("put %d in MVM_SPESH_LOG", done.stderr)
        self.assertRegex(done.stdout, r'"total": 7\b')

    def test_other_damage_names_its_line(self):
        whole = ROUND + snapshot(5, calls=[("f", 1, 3)]) + specialization()
        for old, new, expected in (
            ("100us", "xus", ":4: expected a time in us"),
            ("a.raku:1)", "a.raku)", ":10: expected a frame"),
            ("hits: 5", "hits: five", ":12: expected a number of hits, found 'five'"),
            ("3 x static", "? x static", ":14: expected a call"),
            ("Spesh of 'f'", "Spesh of f", ":21: expected a frame"),
            ("size: 30", "size: ?", ":27: expected a size in bytes"),
            ("took 5us", "took us", ":36: expected a time in us"),
            ("was successful", "was fine", ":37: expected the JIT's result"),
            ("size: 64", "size: ?", ":38: expected a size in bytes"),
        ):
            with self.subTest(new):
                log = self.write("s.log", whole.replace(old, new, 1))
                self.assertIn("s.log" + expected, self.refusal(log))

    def test_sums_do_not_wrap(self):
        log = self.log(snapshot(2**64 - 1), snapshot(1, frame("g")))
        self.assertIn("2^64 - 1", self.refusal(log))

    def test_a_log_without_a_round(self):
        log = self.write("s.log", "Received Logs\n=============\n")
        self.assertIn("before the specializer ran", self.refusal(log))

    def test_line_ends_do_not_matter(self):
        text = gzip.decompress(EXAMPLE.read_bytes())
        wanted = self.output("-info", "-T", "json", "-", stdin=text)
        for variant in (text.replace(b"\n", b"\r\n"), text.rstrip()):
            self.assertEqual(self.output("-info", "-T", "json", "-", stdin=variant), wanted)


class RealLogs(Case):
    def test_the_example_tells_which_op_stopped_the_jit(self):
        (node,) = self.view("-keep", '(attr jit "failed")', EXAMPLE)["nodes"]
        self.assertEqual((node["name"], node["attributes"]["jit_bail"]), ("caller-pad", "ctxouter"))

    def test_reports_agree_with_the_corpus(self):
        for path, facts in corpus_facts("spesh"):
            with self.subTest(path.name):
                self.check_tables(summaries(self, path), facts)
                self.check_edges(path, facts)

    def check_tables(self, tables, facts):
        table = {name: first_column(rows) for name, rows in tables.items()}
        overview, phases = table["overview"], table["phases"]
        found = {
            "rounds": overview["rounds"],
            "masters_with_location": overview["frames"],
            "distinct_cuids": len(table["cuids"]),
            "snapshots": overview["snapshots"],
            "stats_resets": overview["resets of statistics"],
            "invocations_total": overview["logged calls"],
            "inlines_total": overview["inlines"],
            "inlines_refused": table["refused-inlines"],
            "wait_us": phases["waiting (idle)"],
            "stats_update_us": phases["statistics"],
            "plan_us": phases["planning"],
            "specialization_total_us": phases["specializing"] + phases["JIT"] + phases["other"],
            "planned": overview["plans"],
            "plans_by_kind": {
                kind: count
                for kind in ("Observed type", "Derived type", "Certain")
                if (count := overview[kind.split()[0].lower() + " plans"])
            },
            "guard_trees": overview["guard trees"],
            "incomplete_specializations": overview["specializations cut off"],
            "jit_ok": overview["JIT successes"],
            "jit_failed": overview["JIT failures"],
            "frame_bytes_before": overview["frame bytes before"],
            "frame_bytes_inlined": overview["frame bytes inlined"],
            "bails_by_op": table["bails"],
            "jit_aborts_by_op": table["jit-failures"],
            "argument_bails": overview["argument bails"],
        }
        self.assertEqual(found, {key: facts[key] for key in found})
        by_round = sum(cells["bails"] for cells in tables["rounds"].values())
        self.assertEqual(by_round, sum(facts["bails_by_op"].values()))

    def check_edges(self, path, facts):
        view = self.view("-names", "raw", path)
        nodes = {node["id"]: node for node in view["nodes"]}
        calls = [
            (nodes[e["from"]], nodes[e["to"]], e["calls"]) for e in view["edges"] if e["calls"]
        ]
        unresolved = sum(callee["file"] is None for _, callee, _ in calls)
        self.assertEqual(unresolved, facts["invoke_edges_unresolved"])
        self.assertEqual(len(calls) - unresolved, facts["invoke_edges_resolved"])
        named = [[tail["name"], head["name"], count] for tail, head, count in calls]
        for edge in facts["edge_counts"]:
            self.assertIn(edge, named)
        ends = {(nodes[e["from"]]["name"], nodes[e["to"]]["name"]) for e in view["edges"]}
        self.assertLessEqual({(tail, head) for tail, head, _ in facts["inline_edges"]}, ends)
