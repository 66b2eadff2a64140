"""Pieces of hand-made JIT logs."""

# The Pharo VM's events.

START = 3792822800000000


def row(event, time, *fields):
    spelt = (f'"{field}"' if isinstance(field, str) else str(field) for field in fields)
    return ",".join([f'"{event}"', str(START + time), *spelt]) + "\n"


def jitted(time, class_name="A", selector="f"):
    return row("methodJitted", time, class_name, selector)


def collected(time, *count, class_name="A", selector="f"):
    return row("methodCollected", time, class_name, selector, *count)


# MoarVM's specializer log.

ROUND = """Received Logs
=============

Was waiting 100us for logs on the log queue.

Statistics Updated
==================
1 frames had their statistics updated in 20us.

"""
JIT_OK = "JIT was successful and compilation took 7us\n    Bytecode size: 64 byte\n"
JIT_FAILED = "JIT was not successful and compilation took 2us\n"


def frame(name="f", cuid=1, file="a.raku", line=1):
    return f"'{name}' (cuid: {cuid}, file: {file}:{line})"


def snapshot(hits, of=None, calls=()):
    lines = "".join(
        f"                {count} x static frame '{name}' ({cuid}) (caller is outer: 0)\n"
        for name, cuid, count in calls
    )
    return f"Latest statistics for {of or frame()}\n\nTotal hits: {hits}\n\n{lines}\n==========\n\n"


def dump(of, code="", size="10 bytes"):
    return f"Spesh of {of}\n  BB 0:\n{code}    Successors: \n\nFacts:\n\nFrame size: {size}\n"


def specialization(code="", jit=JIT_OK, inlined=()):
    return (
        "Specialization of 'f' (cuid: 1)\n\nBefore:\n"
        + dump(frame(), size="30 bytes")
        + "".join("Inlining graph\n" + dump(callee) for callee in inlined)
        + "After:\n"
        + dump(frame(), code, "20 bytes (4 from inlined frames)")
        + f"Specialization took 5us (total 15us)\n{jit}\n========\n\n"
    )
