"""The smallest profile of each format that holds one stack, given outermost first, as bytes."""

import itertools
import json
import marshal


def varint(number):
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes([*out, number])


def field(number, value):
    """A protobuf field, from an integer or from bytes."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def json_string(name):
    """Escapes only what must be, so that invalid UTF-8 stays as it is."""
    return json.dumps(name.decode("latin-1"), ensure_ascii=False).encode("latin-1")


def folded(names, cost=1):
    return b"%s %d\n" % (b";".join(names), cost)


def perf(names, cost=1):
    frames = b"".join(b"\t1203 %s+0x5e (/bin/app)\n" % name for name in reversed(names))
    return b"app 1 1.0: %d cycles: \n%s\n" % (cost, frames)


def pprof(names, cost=1):
    ids = {name: i + 1 for i, name in enumerate(dict.fromkeys(names))}
    sample = field(1, b"".join(varint(ids[name]) for name in reversed(names))) + field(2, cost)
    parts = [field(1, field(1, 1) + field(2, 2)), field(2, sample)]
    for i in ids.values():
        parts.append(field(4, field(1, i) + field(4, field(1, i))))
        parts.append(field(5, field(1, i) + field(2, i + 2)))
    return b"".join(parts + [field(6, text) for text in (b"", b"samples", b"count", *ids)])


def cpuprofile(names, cost=1):
    node = b'{"id":%d,"callFrame":{"functionName":%s},"hitCount":%d,"children":[%s]}'
    *callers, leaf = map(json_string, [b"(root)", *names])
    nodes = [node % (i + 1, name, 0, b"%d" % (i + 2)) for i, name in enumerate(callers)]
    return b'{"nodes":[%s]}' % b",".join([*nodes, node % (len(callers) + 1, leaf, cost, b"")])


def nested_cpuprofile(names, cost=1):
    node = b'{"functionName":%s,"hitCount":%d,"children":['
    *callers, leaf = map(json_string, [b"(root)", *names])
    opened = b"".join(node % (name, 0) for name in callers) + node % (leaf, cost)
    return b'{"head":%s%s}' % (opened, b"]}" * (len(names) + 1))


def speedscope_file(names, profile):
    frames = b",".join(b'{"name":%s}' % json_string(name) for name in names)
    return (
        b'{"$schema":"https://www.speedscope.app/file-format-schema.json",'
        b'"shared":{"frames":[%s]},"profiles":[{"unit":"none",%s}]}' % (frames, profile)
    )


def speedscope(names, cost=1):
    stack = b",".join(b"%d" % i for i in range(len(names)))
    profile = b'"type":"sampled","samples":[[%s]],"weights":[%d]' % (stack, cost)
    return speedscope_file(names, profile)


def evented_speedscope(names, cost=1):
    frames = range(len(names))
    events = [b'{"type":"O","frame":%d,"at":0}' % i for i in frames]
    events += [b'{"type":"C","frame":%d,"at":%d}' % (i, cost) for i in reversed(frames)]
    profile = b'"type":"evented","startValue":0,"endValue":%d,"events":[%s]'
    return speedscope_file(names, profile % (cost, b",".join(events)))


def parrot(names, cost=1):
    enter = b"CS:{x{ns:%s}x}{x{file:a.pir}x}{x{sub:0x%x}x}{x{ctx:0x%x}x}\n"
    op = b"OP:{x{line:1}x}{x{time:%d}x}{x{op:set}x}\n"
    calls = (op % 0).join(enter % (name, i + 2, i + 2) for i, name in enumerate(names))
    return b"VERSION:2\n%s%sEND_OF_RUNLOOP:1\n" % (calls, op % cost)


def callgrind(names, cost=1):
    ids = {name: i + 1 for i, name in enumerate(dict.fromkeys(names))}
    names = [b"(%d) %s" % (ids[name], name) for name in names]
    call = b"fn=%s\ncfn=%s\ncalls=1 1\n1 %d\n"
    calls = b"".join(call % (*pair, cost) for pair in itertools.pairwise(names))
    return b"events: Ir\n%sfn=%s\n1 %d\n" % (calls, names[-1], cost)


def pstats(names, cost=1):
    keys = [(b"a.py", 1, name) for name in names]
    entries = {}
    for caller, key in zip([None, *keys], keys, strict=False):
        figures = (1, 1, float(cost * (key is keys[-1])), float(cost))
        entries[key] = (*figures, {caller: figures} if caller else {})
    return marshal.dumps(entries, 2)


def mlton_table(names):
    count = len(names)
    copies = b"".join(b"%d %d\n" % (i, i) for i in range(count))
    lists = b"".join(b"%d\n" % i for i in range(1, count)) + b"\n"
    return b"0x1\n%d\n%s\n%d\n%s%d\n%s" % (count, b"\n".join(names), count, copies, count, lists)


def mlmon(names, cost=1):
    rows = b"%d\n%s%d %d 0\n" % (len(names), b"0 %d 0\n" % cost * (len(names) - 1), cost, cost)
    return b"MLton prof\ncount\nstack\n0x1\n%d 0\n%s%s" % (cost, rows, rows)


WITH_STACKS = (
    folded,
    perf,
    pprof,
    cpuprofile,
    nested_cpuprofile,
    speedscope,
    evented_speedscope,
    parrot,
)
WITH_ARCS = callgrind, pstats
