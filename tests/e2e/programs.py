"""Folded stacks of made-up programs, with what makes real ones hard to draw."""

import collections
import random

PHASES = "load", "parse", "check", "lower", "optimize", "emit"
DISPATCHERS = "std::for_each", "visit", "with_timer"
HELPERS = "malloc", "memcpy", "hash", "lookup", "intern", "compare"
NAMELESS = "[unknown]"
SAMPLES, DEEPEST = 4000, 14


class Program:
    """Phases with functions of their own, which share dispatchers and helpers."""

    def __init__(self, seed, recursion=0.0, dispatch=0.0, nameless=0.0):
        """The arguments are the chances that a call recurs, or passes through such a frame."""
        self.dice = random.Random(seed)
        self.chances = recursion, dispatch, nameless
        self.calls = {"main": []}  # for each function, its choices of frames to push
        self.weights = {}
        for phase in PHASES[: self.dice.randint(3, len(PHASES))]:
            self.calls["main"].append([phase])
            self.add_phase(phase)
        for function, choices in self.calls.items():
            own = self.dice.expovariate(2) if function not in ("main", *PHASES) else 0.01
            self.weights[function] = [own, *(self.dice.lognormvariate(0, 1) for _ in choices)]

    def add_phase(self, phase):
        recursion, dispatch, nameless = self.chances
        paths = [[phase]]
        self.calls[phase] = []
        for number in range(self.dice.randint(30, 120)):
            path = paths[int(len(paths) * self.dice.random() ** 2)]
            function, between = f"{phase}_{number}", []
            if self.dice.random() < dispatch:
                between.append(self.dice.choice(DISPATCHERS))
            if self.dice.random() < nameless:
                between += [NAMELESS] * self.dice.randint(1, 3)
            self.calls[path[-1]].append([*between, function])
            self.calls[function] = self.leaves()
            paths.append([*path, function])
            if self.dice.random() < recursion:
                self.calls[function].append([self.dice.choice(paths[-1][1:])])

    def leaves(self):
        _, dispatch, nameless = self.chances
        found = [(0.3, self.dice.choice(HELPERS)), (dispatch, DISPATCHERS[0]), (nameless, NAMELESS)]
        return [[leaf] for chance, leaf in found if self.dice.random() < chance]

    def sample(self):
        stack = ["main"]
        while stack[-1] in self.calls and len(stack) < DEEPEST:
            (frames,) = self.dice.choices([[], *self.calls[stack[-1]]], self.weights[stack[-1]])
            if not frames:
                break
            stack += frames
        return ";".join(stack)

    def folded(self):
        counts = collections.Counter(self.sample() for _ in range(SAMPLES))
        return "".join(f"{stack} {count}\n" for stack, count in counts.items())
