"""What must hold for any input, tried on seeded random ones."""

import marshal
import random

from support import EXAMPLES, Case

ARCS = ["callgrind/shop.xdebug.gz", "callgrind/calc-before.callgrind", "gprof/calc.gprof"]


def random_pstats(rng):
    """Lambdas that come, go and move, in folders that move too, calling each other in cycles."""
    folder, shift = rng.choice(["/v1", "/v2"]), rng.choice([0, 0, 1, 10])
    lines = [line + shift for line in range(10, 70, 10) if rng.random() < 0.7]
    functions = [(f"{folder}/job.py", 1, "main"), (f"{folder}/lib.py", 3, "work")]
    functions += [(f"{folder}/job.py", line, "<lambda>") for line in lines]
    stats = {}
    for function in functions:
        callers = [] if function is functions[0] else rng.sample(functions, 2)
        shares = {c: (1, 1, rng.randint(1, 9) / 4, rng.randint(9, 30) / 4) for c in callers}
        own, whole = (sum(share[k] for share in shares.values()) or 1.0 for k in (2, 3))
        stats[function] = (len(callers) or 1, len(callers) or 1, own, whole, shares)
    return marshal.dumps(stats, 2)


def random_callgrind(rng):
    names = ["main", "work", "a", "b", "c"]
    text = "events: Ir Dr\n" if rng.random() < 0.5 else "events: Ir\n"
    for name in names:
        text += f"fl=x.c\nfn={name}\n{rng.randint(1, 9)} {rng.randint(1, 99)}\n"
        for callee in rng.sample(names[1:], 2):
            text += f"cfn={callee}\ncalls={rng.randint(1, 5)} 1\n7 {rng.randint(1, 150)}\n"
    return text


def random_folded(rng):
    names = ["work", "a", "b", "c", "d"]
    stacks = (["main", *rng.choices(names, k=rng.randint(0, 5))] for _ in range(12))
    return "main;work 1\n" + "".join(f"{';'.join(s)} {rng.randint(1, 500)}\n" for s in stacks)


class Properties(Case):
    def experiments(self, count, rounds=5):
        for make in (random_pstats, random_callgrind, random_folded):
            for seed in range(rounds):
                rng = random.Random(seed)
                with self.subTest(make.__name__, seed=seed):
                    yield rng, [self.write(f"run{i}", make(rng)) for i in range(count)]

    def assert_no_edge_exceeds_an_end(self, view):
        stack = {node["id"]: node["stack"] for node in view["nodes"]}
        for edge in view["edges"]:
            self.assertLessEqual(edge["weight"] or 0, min(stack[edge["from"]], stack[edge["to"]]))

    def test_a_fold_that_selects_nothing_changes_nothing(self):
        def check(*inputs):
            for kind in ("json", "callgrind"):
                plain = self.output("-T", kind, *inputs)
                self.assertEqual(self.output("-T", kind, "-fold", "(not all)", *inputs), plain)

        for name in ARCS:
            check(EXAMPLES / name)
        for _, (first, second) in self.experiments(2):
            check(first)
            check("-base", first, second)

    def test_no_edge_exceeds_either_end(self):
        for name in ARCS:
            self.assert_no_edge_exceeds_an_end(self.view("-fold", "(top 2)", EXAMPLES / name))
        for _, (run,) in self.experiments(1, rounds=8):
            for options in ([], ["-fold", "work"], ["-keep", "(not work)"]):
                self.assert_no_edge_exceeds_an_end(self.view(*options, run))

    def test_the_order_of_runs_changes_no_byte(self):
        def outputs(bases, inputs):
            options = [word for base in bases for word in ("-base", base)]
            self.run_program(*options, *inputs, "-o", "a.json", "-o", "a.txt", "-o", "a.callgrind")
            return [self.read(f"a.{kind}") for kind in ("json", "txt", "callgrind")]

        for rng, runs in self.experiments(6):
            for bases, inputs in (([], runs), (runs[:3], runs[3:])):
                expected = outputs(bases, inputs)
                self.assertEqual(outputs(bases[::-1], inputs[::-1]), expected)
                shuffled = [rng.sample(side, len(side)) for side in (bases, inputs)]
                self.assertEqual(outputs(*shuffled), expected)

    def test_the_base_does_not_reach_an_export(self):
        for _, (base, *inputs) in self.experiments(3):
            kinds = ["callgrind"] + ["folded"] * (self.view(base)["format"] == "folded")
            for kind in kinds:
                for options in (["-T", kind], ["-T", kind, "-fold", "work"]):
                    alone = self.output(*options, *inputs)
                    self.assertEqual(self.output(*options, "-base", base, *inputs), alone)

    def test_a_namesake_that_grew_cannot_hide_by_changing_places(self):
        def profile(name, costs):
            stats = {("job.py", line, "run"): (1, 1, c, c, {}) for line, c in costs.items()}
            return self.write(name, marshal.dumps(stats, 2))

        for seed in range(20):
            rng = random.Random(seed)
            lines = rng.sample(range(1, 500), 5)
            before = {line: float(rng.randint(5, 50)) for line in lines[:4]}
            after = {**before, lines[0]: before[lines[0]] * 5, lines[4]: before[lines[0]]}
            view = self.view("-base", profile("a", before), profile("b", after))
            found = {node["line"]: (node["base_self"], node["self"]) for node in view["nodes"]}
            self.assertEqual(found, {line: (before.get(line, 0), after[line]) for line in lines})

    def test_runs_that_wait_on_disk_give_what_those_in_memory_do(self):
        rng = random.Random(1)
        stacks = (";".join(f"f{rng.randrange(40)}" for _ in range(12)) for _ in range(6000))
        run = self.write("run", "".join(f"{stack} {rng.randint(1, 9)}\n" for stack in stacks))
        options = ["-T", "json", "-fold", "f1$", "-ignore", "f2$", *["-base", run, run] * 3]
        in_memory = self.output(*options, env={"TMPDIR": str(self.folder / "missing")})
        self.assertEqual(self.output(*options), in_memory)
