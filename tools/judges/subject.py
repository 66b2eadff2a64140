"""What the judges look at, and what they return."""

import json
import subprocess
import xml.etree.ElementTree as ET
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SVG = "{http://www.w3.org/2000/svg}"

Json = dict[str, Any]


class Unsuitable(Exception):
    """The profile lacks the figures that a judge needs."""


@dataclass(frozen=True)
class Verdict:
    summary: str
    faults: list[tuple[str, str]]  # the kind of each, and where it is


class Picture:
    """The SVG groups of the boxes by id, and of the arrows by the ids of their ends."""

    def __init__(self, svg: bytes) -> None:
        root = ET.fromstring(svg)
        self.boxes, self.edges = self._groups(root, "node"), self._groups(root, "edge")
        # An id may itself contain "->", so titles are not cut in two. Loops are left out.
        self.arrows = {
            (tail, head): self.edges[f"{tail}->{head}"]
            for tail in self.boxes
            for head in self.boxes
            if tail != head and f"{tail}->{head}" in self.edges
        }

    @staticmethod
    def _groups(root: ET.Element, kind: str) -> dict[str, ET.Element]:
        found = root.iterfind(f".//*[@class='{kind}']")
        return {group.findtext(SVG + "title", ""): group for group in found}


def function_of(box: str, ids: Container[str]) -> str:
    """A function that is split by caller has several boxes, each with a suffix on its id."""
    return box if box in ids else box.rpartition("@")[0]


@dataclass(frozen=True)
class Subject:
    program: str
    profile: Path

    def output(self, *options: str) -> bytes:
        inputs = [self.profile]
        if self.profile.is_dir():
            inputs = [self.profile / "sources.txt", self.profile / "mlmon.out"]
        command = [self.program, *options, *map(str, inputs)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return done.stdout

    def view(self, *options: str) -> Json:
        view: Json = json.loads(self.output("-T", "json", *options))
        return view

    def picture(self) -> Picture:
        """An MLton profile is drawn with the options that mlprof's users give."""
        options = ["-keep", '(from "main")', "-gray"] if self.profile.is_dir() else []
        return Picture(self.output("-T", "svg", *options))
