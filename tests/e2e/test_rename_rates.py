"""The judge of cg/profile/pairing/likeness.c: made-up programs are edited and sampled, and the
renames that cgraph-prof reports are compared with those that were made."""

import collections
import copy
import dataclasses
import json
import random

from support import Case

VERBS = "read write parse emit find sort merge check load store scan build hash copy split".split()
NOUNS = "line token node table entry block page index field path range frame key item rule".split()
HELPERS = "allocate", "compare", "append"
SEEDS, CLASSES, SAMPLES = 12, 10, 6000
# A function with fewer samples than this may be left unpaired.
WELL_SAMPLED = 20


@dataclasses.dataclass
class Function:
    scope: str
    leaf: str
    file: str
    length: int
    own_weight: float
    callees: dict  # the weight of each, by its key in Program.functions

    @property
    def name(self):
        return f"{self.scope}.{self.leaf}" if self.scope else self.leaf


class Program:
    """Each class has a file. A function keeps its key through all edits."""

    def __init__(self, dice):
        self.dice = dice
        self.functions = {key: Function("", key, "util.c", 9, 1, {}) for key in HELPERS}
        self.functions["main"] = Function("", "main", "main.c", 20, 0.01, {})
        for number in range(CLASSES):
            members = []
            for _ in range(dice.randint(8, 16)):
                caller = dice.choice(members) if members else "main"
                members.append(self.add(f"Class{number}", f"class{number}.c", caller))
        keys = self.editable()
        for _ in range(len(keys) // 4):
            caller, callee = sorted(dice.sample(range(len(keys)), 2))
            self.functions[keys[caller]].callees[keys[callee]] = 0.5

    def editable(self):
        return [key for key, function in self.functions.items() if function.scope]

    def fresh_leaf(self, scope):
        taken = {function.leaf for function in self.functions.values() if function.scope == scope}
        while (leaf := f"{self.dice.choice(VERBS)}_{self.dice.choice(NOUNS)}") in taken:
            continue
        return leaf

    def add(self, scope, file, caller):
        dice, key = self.dice, self.dice.random()
        helpers = {helper: 0.3 for helper in HELPERS if dice.random() < 0.2}
        length, weight = dice.randint(4, 60), dice.uniform(0.2, 1)
        self.functions[key] = Function(scope, self.fresh_leaf(scope), file, length, weight, helpers)
        self.functions[caller].callees[key] = dice.lognormvariate(0, 0.7)
        return key

    def edit(self):
        """Renames a class and some functions, moves some, and replaces others with new ones."""
        dice, renamed_class = self.dice, f"Class{self.dice.randrange(CLASSES)}"
        chosen = [self.functions[key] for key in dice.sample(self.editable(), 16)]
        for function in chosen[:5]:
            function.leaf = self.fresh_leaf(function.scope)
        for function in chosen[5:7]:
            function.leaf += "_fast"
        for function in chosen[7:9]:
            function.scope, function.file = f"Split{function.scope}", "split.c"
        for function in chosen[9:]:
            function.length += dice.randint(1, 9)
        for function in self.functions.values():
            if function.scope == renamed_class:
                function.scope, function.file = "Renamed", "renamed.c"
        for key in dice.sample(self.editable(), 4):
            self.replace(key)

    def replace(self, key):
        """Inlines a function, and gives one of its callers an unrelated new callee."""
        gone = self.functions[key]
        callers = [other for other, function in self.functions.items() if key in function.callees]
        self.add(gone.scope, gone.file, callers[0])
        del self.functions[key]
        for caller in callers:
            del self.functions[caller].callees[key]
            self.functions[caller].callees.update(gone.callees)

    def sample(self):
        stack = ["main"]
        while True:
            function = self.functions[stack[-1]]
            weights = [function.own_weight, *function.callees.values()]
            (callee,) = self.dice.choices([None, *function.callees], weights)
            if callee is None:
                return tuple(stack)
            stack.append(callee)

    def speedscope(self, stacks, has_places):
        frames, next_line = [], collections.defaultdict(lambda: 1)
        for function in self.functions.values():
            place = {"file": function.file, "line": next_line[function.file]}
            frames.append({"name": function.name, **(place if has_places else {})})
            next_line[function.file] += function.length
        numbers = {key: number for number, key in enumerate(self.functions)}
        profile = {
            "type": "sampled",
            "name": "run",
            "unit": "none",
            "samples": [[numbers[key] for key in stack] for stack in stacks],
            "weights": list(stacks.values()),
        }
        schema = "https://www.speedscope.app/file-format-schema.json"
        return json.dumps({"$schema": schema, "shared": {"frames": frames}, "profiles": [profile]})


class RenameRates(Case):
    def record(self, name, program, has_places):
        """Returns the keys of the functions that were well sampled."""
        stacks = collections.Counter(program.sample() for _ in range(SAMPLES))
        self.write(name, program.speedscope(stacks, has_places))
        samples = collections.Counter(key for stack in stacks.elements() for key in stack)
        return {key for key, count in samples.items() if count >= WELL_SAMPLED}

    def reported(self):
        nodes = self.view("-base", "old", "-keep", "all", "new")["nodes"]
        return {(node["renamed_from"], node["name"]) for node in nodes if node["renamed_from"]}

    def score(self, has_places):
        """The share of the well sampled renames that were found, and the wrong pairs."""
        found, due, wrong = 0, 0, set()
        for seed in range(SEEDS):
            old = Program(random.Random(seed))
            new = copy.deepcopy(old)
            new.edit()
            visible = self.record("old", old, has_places) & self.record("new", new, has_places)
            names = {
                key: (old.functions[key].name, new.functions[key].name)
                for key in old.functions.keys() & new.functions.keys()
            }
            expected = {names[key] for key in visible if names[key][0] != names[key][1]}
            reported = self.reported()
            found, due = found + len(expected & reported), due + len(expected)
            wrong |= reported - set(names.values())
        print(f"found {found} of {due}; wrong: {wrong}")
        self.assertGreater(due, 100)
        return found / due, wrong

    def test_with_files_and_lines(self):
        share, wrong = self.score(has_places=True)
        self.assertEqual(wrong, set())
        self.assertGreaterEqual(share, 0.98)

    def test_with_names_alone(self):
        share, wrong = self.score(has_places=False)
        self.assertEqual(wrong, set())
        self.assertGreaterEqual(share, 0.9)

    def test_functions_that_one_run_missed_by_chance_are_not_paired(self):
        for seed in range(SEEDS):
            program = Program(random.Random(seed))
            for name in ("old", "new"):
                self.record(name, program, has_places=seed % 2)
            self.assertEqual(self.reported(), set())
