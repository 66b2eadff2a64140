"""Writes small perf.data files. As a script, it puts seeds for the fuzzer into a folder."""

import pathlib
import struct
import sys

KERNEL, USER = 1, 2
KERNEL_MARK, USER_MARK = 2**64 - 128, 2**64 - 512
WITH_CHAIN = 0x127  # address, task, time, call chain and period
WITH_STACK = WITH_CHAIN | 0x3000  # and the user's registers and stack
WITH_RAW = WITH_CHAIN | 0x400
WITH_REGISTERS = WITH_CHAIN | 0x1000
ARM_REGISTERS, LINK_REGISTER = 2**33 - 1, 1 << 30
FRAME_REGISTERS = 0x1C0  # the frame pointer, the stack pointer and the program counter
HOSTNAME, MACHINE = 3, 6


def words(*numbers):
    return struct.pack(f"{len(numbers)}Q", *numbers)


def text(string):
    return string.encode() + bytes(8 - len(string.encode()) % 8)


def record(kind, body=b"", misc=USER):
    return struct.pack("IHH", kind, misc, len(body) + 8) + body


def task(pid):
    return struct.pack("II", pid, pid)


def name(pid, time, command):
    return record(3, task(pid) + text(command) + task(pid) + words(time))


def fork(pid, time, parent):
    ids = struct.pack("4I", pid, parent, pid, parent)
    return record(7, ids + words(time) + task(pid) + words(time))


def mapping(pid, time, path, start, size, offset=0, mode=USER):
    body = task(pid) + words(start, size, offset) + text(path)
    return record(1, body + task(pid) + words(time), mode)


def sample(pid, time, *chain, rest=b""):
    return record(9, words(0) + task(pid) + words(time, 1, len(chain), *chain) + rest)


def end_of_round():
    return record(68)


def compressed(data):
    """One zstd frame with one raw block, cut in two."""
    frame = b"\x28\xb5\x2f\xfd\x00\x50" + (len(data) << 3 | 1).to_bytes(3, "little") + data
    return record(81, frame[:30]) + record(81, frame[30:])


def user_state(registers, stack=None, abi=2):
    """The end of a sample. The ABI is 1 for a 32-bit process."""
    copy = b"" if stack is None else words(len(stack)) + stack + words(len(stack))
    return words(abi, *registers) + copy


def attr(fields, registers=FRAME_REGISTERS):
    """cpu-clock, with a task and a time in all records."""
    head = struct.pack("II", 1, 96) + words(0, 1, fields, 0, 1 << 18)
    return head + words(0, 0, 0, 0, registers, 0)


def feature(number, string):
    return record(80, words(number) + struct.pack("I", len(text(string))) + text(string))


def event_name(string):
    return record(78, words(2, 1) + text(string))


def raw(content):
    """The end of a sample. With its size, it fills whole words."""
    content += bytes(-(len(content) + 4) % 8)
    return struct.pack("I", len(content)) + content


def as_pipe(records, fields=WITH_CHAIN, host=None, machine="x86_64", registers=FRAME_REGISTERS):
    start = b"PERFILE2" + words(16) + record(64, attr(fields, registers) + words(1))
    if host:
        start += feature(HOSTNAME, host)
    return start + feature(MACHINE, machine) + b"".join(records)


def tracepoints(description):
    return record(66, struct.pack("II", len(text(description)), 0)) + text(description)


def as_file(records, fields=WITH_CHAIN):
    entry, data = attr(fields) + words(0, 0), b"".join(records)
    sections = words(104, len(entry), 104 + len(entry), len(data), 0, 0)
    return b"PERFILE2" + words(104, len(entry)) + sections + words(0, 0, 0, 0) + entry + data


def seeds():
    start = [
        name(1, 1, "sh"),
        mapping(1, 2, "/bin/sh", 0x10000, 0x100000),
        mapping(1, 2, "//anon", 0x200000, 0x1000),
        fork(2, 3, 1),
    ]
    chains = [*start, sample(2, 5, USER_MARK, 0x18000, 0x200010), end_of_round(), sample(1, 4, 9)]
    stack = words(*range(0x14000, 0x24000, 0x400))
    state = user_state([0x7040, 0x7000, 0x18000], stack)
    arm_state = user_state([*range(29), 0x7040, 0x18100, 0x7000, 0x18000], stack * 2)
    switch = [
        event_name("sched:sched_switch"),
        tracepoints("name: sched_switch\n prev_state;\toffset:4;\n next_pid;\toffset:8;\n"),
        sample(1, 4000, 9, rest=raw(struct.pack("3I", 0, 1, 2))),
        sample(2, 8000, 9, rest=raw(struct.pack("3I", 0, 0, 1))),
    ]
    return {
        "file": as_file(chains),
        "compressed": as_pipe([compressed(b"".join(chains))], host="elsewhere"),
        "unwound": as_pipe([*start, sample(1, 4, rest=state)], WITH_STACK),
        "aarch64": as_pipe(
            [*start, sample(1, 4, rest=arm_state)],
            WITH_STACK,
            machine="aarch64",
            registers=ARM_REGISTERS,
        ),
        "switches": as_pipe([*start, *switch], WITH_RAW),
    }


if __name__ == "__main__":
    for title, content in seeds().items():
        (pathlib.Path(sys.argv[1]) / f"perf-{title}.data").write_bytes(content)
