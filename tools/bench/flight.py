"""Writes Java Flight Recorder files that the JDK's own `jfr` reads too."""

import struct
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from .model import Generated, Program, scaled
from .stacks import varint

EVENT = "startTime:long eventThread:*Thread stackTrace:*StackTrace"
# Fields as NAME:TYPE, where * marks the key of a constant and [] an array.
TYPES = {
    **dict.fromkeys(["boolean", "int", "long", "java.lang.String"], ""),
    "jdk.types.Symbol": "string:String",
    "jdk.types.FrameType": "description:String",
    "java.lang.Class": "name:*Symbol",
    "java.lang.Thread": "osName:String osThreadId:long javaName:String javaThreadId:long",
    "jdk.types.Method": "type:*Class name:*Symbol descriptor:*Symbol hidden:boolean",
    "jdk.types.StackFrame": "method:*Method lineNumber:int bytecodeIndex:int type:*FrameType",
    "jdk.types.StackTrace": "truncated:boolean frames:[]StackFrame",
    "jdk.ExecutionSample": EVENT + " state:*ThreadState",
    "profiler.WallClockSample": EVENT + " samples:int timeSpan:long",
    "jdk.JavaMonitorEnter": EVENT.replace(" ", " duration:long ", 1),
    "jdk.ObjectAllocationSample": EVENT + " objectClass:*Class weight:long",
    "jdk.ObjectAllocationInNewTLAB": EVENT + " allocationSize:long tlabSize:long",
    "jdk.InitialEnvironmentVariable": EVENT + " key:String value:String",
    "jdk.types.ThreadState": "name:String",
    "jdk.ActiveSetting": EVENT + " name:String value:String",
    "jdk.ThreadStart": EVENT + " thread:*Thread parentThread:*Thread",
    "jdk.MethodTrace": EVENT.replace(" ", " duration:long ", 1) + " method:*Method",
    "jdk.CPUTimeSample": EVENT + " samplingPeriod:long",
    "jdk.CPUTimeSamplesLost": EVENT + " lostSamples:int",
    "profiler.Malloc": EVENT + " size:long",
    "profiler.NativeLock": EVENT.replace(" ", " duration:long ", 1),
}
IDS = {name.rpartition(".")[2]: number for number, name in enumerate(TYPES, 20)}
HEADER = struct.Struct(">4sHH7QBxH")


class Frame(NamedTuple):
    owner: str
    name: str
    line: int = 1
    descriptor: str = "()V"
    kind: str = "JIT compiled"
    hidden: bool = False


def string(text: str) -> bytes:
    return b"\3" + varint(len(text.encode())) + text.encode()


def event(type_id: int, payload: bytes) -> bytes:
    """The size counts itself, so it is padded to four bytes, as the JDK does."""
    size = 4 + len(varint(type_id)) + len(payload)
    padded = bytes(size >> shift & 0x7F | (shift < 21) << 7 for shift in (0, 7, 14, 21))
    return padded + varint(type_id) + payload


def metadata() -> bytes:
    texts: dict[str, int] = {}

    def text(value: str) -> bytes:
        return varint(texts.setdefault(value, len(texts)))

    def element(tag: str, attributes: dict[str, str], children: Sequence[bytes] = ()) -> bytes:
        pairs = b"".join(text(key) + text(value) for key, value in attributes.items())
        counted = varint(len(children)) + b"".join(children)
        return text(tag) + varint(len(attributes)) + pairs + counted

    def field(name: str, kind: str) -> bytes:
        attributes = {"name": name, "class": str(IDS[kind.lstrip("*[]")])}
        attributes |= {"constantPool": "true"} if "*" in kind else {}
        return element("field", attributes | ({"dimension": "1"} if "[" in kind else {}))

    def declare(name: str, fields: str) -> bytes:
        attributes = {"name": name, "id": str(IDS[name.rpartition(".")[2]])}
        attributes |= {"superType": "jdk.jfr.Event"} if "startTime" in fields else {}
        attributes |= (
            {"simpleType": "true"} if len(fields.split()) == 1 and "*" not in fields else {}
        )
        return element("class", attributes, [field(*each.split(":")) for each in fields.split()])

    classes = element("metadata", {}, [declare(*each) for each in TYPES.items()])
    root = element("root", {}, [classes, element("region", {"locale": "en", "gmtOffset": "0"})])
    return event(0, b"\0\0\1" + varint(len(texts)) + b"".join(map(string, texts)) + root)


class Chunk:
    def __init__(self, start_ns: int = 10**18, ticks_per_second: int = 10**9) -> None:
        self.clock = start_ns, 10**9, 0, ticks_per_second
        self.body = bytearray(metadata())
        self._keys: dict[tuple[str, bytes], bytes] = {}
        self._frames: dict[Hashable, bytes] = {}
        self._pending: dict[str, list[bytes]] = {}
        self._checkpoint = 0

    def constant(self, type_name: str, value: bytes) -> bytes:
        if (type_name, value) not in self._keys:
            key = self._keys[type_name, value] = varint(len(self._keys) + 1)
            self._pending.setdefault(type_name, []).append(key + value)
        return self._keys[type_name, value]

    def java_class(self, name: str) -> bytes:
        return self.constant("Class", self.constant("Symbol", string(name)))

    def thread(self, name: str) -> bytes:
        return self.constant("Thread", (string(name) + b"\1") * 2)

    def method(self, frame: Frame) -> bytes:
        symbols = b"".join(
            self.constant("Symbol", string(text)) for text in (frame.name, frame.descriptor)
        )
        return self.constant(
            "Method", self.java_class(frame.owner) + symbols + bytes([frame.hidden])
        )

    def _frame(self, frame: Frame) -> bytes:
        if frame not in self._frames:
            kind = self.constant("FrameType", string(frame.kind))
            self._frames[frame] = self.method(frame) + varint(frame.line) + b"\0" + kind
        return self._frames[frame]

    def add(
        self,
        stack: Sequence[Frame],
        kind: str = "ExecutionSample",
        rest: bytes = b"",
        *,
        ticks: int = 0,
        duration: int | None = None,
        thread: str = "main",
        truncated: bool = False,
        state: str = "STATE_RUNNABLE",
    ) -> None:
        """An event. Its stack starts at the outermost frame; `rest` holds its own fields."""
        frames = b"".join(map(self._frame, reversed(stack)))
        trace = self.constant("StackTrace", bytes([truncated]) + varint(len(stack)) + frames)
        times = varint(ticks) + (b"" if duration is None else varint(duration))
        if kind == "ExecutionSample":
            rest = self.constant("ThreadState", string(state))
        self.body += event(IDS[kind], times + self.thread(thread) + trace + rest)

    def flush(self) -> None:
        """Writes the new constants, after the events that use them."""
        here = HEADER.size + len(self.body)
        back = self._checkpoint - here if self._checkpoint else 0
        low_bits = bytes(back >> shift & 0x7F | 0x80 for shift in range(0, 56, 7))
        link = low_bits + bytes([back >> 56 & 0xFF])
        pools = [
            varint(IDS[name]) + varint(len(values)) + b"".join(values)
            for name, values in self._pending.items()
        ]
        self.body += event(1, b"\0\0" + link + b"\1" + varint(len(pools)) + b"".join(pools))
        self._pending, self._checkpoint = {}, here

    def finish(self, state: int = 0) -> bytes:
        self.flush()
        places = HEADER.size + len(self.body), self._checkpoint, HEADER.size
        return HEADER.pack(b"FLR", 2, 1, *places, *self.clock, state, 1) + self.body


def jfr(path: Path, scale: float) -> Generated:
    program = Program(scaled(6000, scale))
    frames = [Frame(f"com/acme/{f.package}/{f.owner}", f.name, f.line) for f in program.functions]
    samples = list(program.samples(scaled(100_000, scale)))
    chunks = 2
    with path.open("wb") as out:
        for number in range(chunks):
            chunk = Chunk((10**9 + number) * 10**9)
            for ticks, stack in enumerate(samples[number::chunks]):
                chunk.add([frames[i] for i in stack], ticks=ticks, thread=f"worker-{ticks % 8}")
            out.write(chunk.finish())
    return Generated([path], "samples", len(samples))
