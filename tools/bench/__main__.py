"""Times cgraph-prof and its peers, and prints Markdown. Fails if a figure is wrong, not if slow."""

import argparse
import os
import platform
import re
import shutil
import sys
from pathlib import Path

from . import (
    against,
    by_line,
    growth,
    outputs,
    page,
    peers,
    perf_data,
    recorded,
    source_maps,
    speed,
)
from .inputs import GENERATORS, Input, inputs_for, wrong_figures
from .measure import BenchError, print_table, progress

SECTIONS = [*GENERATORS, "growth", "outputs", "lines", "maps", "recordings", "srcline", "page"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", help=f"any of: {', '.join(SECTIONS)} (default: all)")
    add("--program", required=True, help="the cgraph-prof to time")
    add("--inputs", type=Path, required=True, help="a folder of real profiles, if there is one")
    add("--cache", type=Path, required=True, help="a folder for inflated and generated profiles")
    add("--runs", type=int, default=7, help="take the best of this many (default: %(default)s)")
    add("--quick", action="store_true", help="skip the peers that take seconds")
    add("--against", metavar="PATH", help="compare with this other cgraph-prof, not with the peers")
    options = parser.parse_args()
    if options.against and not shutil.which(options.against):
        parser.error(f"--against: '{options.against}' is not a program")
    options.only = ",".join(options.only or SECTIONS).split(",")
    for name in options.only:
        if name not in SECTIONS:
            parser.error(f"expected one of {', '.join(SECTIONS)}, found '{name}'")
    return options


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "")
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {gigabytes:.0f} GB, {platform.system()}"


def print_speed(options: argparse.Namespace, formats: list[str]) -> list[Input]:
    rivals = [peer for peer in peers.installed() if not (options.quick and peer.slow)]
    rows, used = [], []
    for name in formats:
        for profile in inputs_for(name, options.inputs, options.cache):
            progress(f"timing {profile.label}")
            rows += speed.rows(options.program, name, profile, rivals, options.runs)
            used.append(profile)
    print_table(speed.HEADINGS, rows)
    print(f"Peers: {', '.join(f'{peer.name} {peer.version}' for peer in rivals) or 'none'}.\n")
    return used


def print_growth(options: argparse.Namespace) -> list[Input]:
    rows, used = [], []
    for series in growth.SERIES:
        profiles = series.inputs(options.cache)
        progress(f"timing ten times the {series.label}")
        rows.append(growth.row(options.program, series, profiles, options.runs))
        used += [profile for profile in profiles if profile not in used]
    print_table(growth.HEADINGS, rows)
    return used


def print_outputs(options: argparse.Namespace) -> None:
    profiles = outputs.inputs(options.inputs, options.cache)
    rows = []
    for output_type in outputs.types_of(options.program):
        progress(f"timing -T {output_type}")
        rows.append(outputs.row(options.program, output_type, profiles, options.runs))
    print_table(outputs.headings(profiles), rows)


def print_lines(options: argparse.Namespace) -> None:
    rows = []
    for name in by_line.FORMATS:
        for profile in inputs_for(name, options.inputs, options.cache):
            progress(f"timing the lines of {profile.label}")
            rows.append(by_line.row(options.program, profile, options.runs))
    print_table(by_line.HEADINGS, rows)


def print_page(options: argparse.Namespace) -> list[Input]:
    profiles = inputs_for("cpuprofile", options.inputs, options.cache)
    progress("timing the HTML page")
    print_table(page.HEADINGS, [page.row(options.program, profile) for profile in profiles])
    print("The page's times are by the clock, until it is drawn; a click's is the median.\n")
    return profiles


def print_against(options: argparse.Namespace, formats: list[str]) -> list[Input]:
    cases = [
        (profile.label, speed.options_for(name), profile)
        for name in formats
        for profile in inputs_for(name, options.inputs, options.cache)
    ]
    if "growth" in options.only:
        cases += [
            (f"{series.label}: {size:,}", list(series.options), profile)
            for series in growth.SERIES
            for size, profile in zip(series.sizes, series.inputs(options.cache), strict=True)
        ]
    if "outputs" in options.only:
        cases += [
            (f"{profile.label}, -T {output_type}", ["-T", output_type], profile)
            for output_type in outputs.types_of(options.against)
            for profile in outputs.inputs(options.inputs, options.cache)
        ]
    rows = []
    for label, flags, profile in cases:
        progress(f"timing {label}")
        arguments = flags + profile.arguments
        rows.append(against.row(label, options.program, options.against, arguments, options.runs))
    print_table(against.HEADINGS, rows)
    print(f"The other is {options.against}. A ratio above 1 is a loss.")
    return [profile for _, _, profile in cases]


def benchmark(options: argparse.Namespace) -> None:
    for tool in "time", "zstd":
        if not shutil.which(tool):
            raise BenchError(f"{tool} is not installed: run 'make bench-deps'")
    options.cache.mkdir(parents=True, exist_ok=True)
    formats = [name for name in GENERATORS if name in options.only]
    if options.against:
        used = print_against(options, formats)
    else:
        used = print_speed(options, formats) if formats else []
        if "growth" in options.only:
            used += print_growth(options)
        if "outputs" in options.only:
            print_outputs(options)
        if "lines" in options.only:
            print_lines(options)
        if "maps" in options.only:
            progress("timing a source map")
            row = source_maps.row(options.program, options.cache, options.runs)
            print_table(source_maps.HEADINGS, [row])
        if "recordings" in options.only:
            progress("timing perf recordings")
            table = perf_data.rows(options.program, options.cache, options.runs)
            print_table(perf_data.HEADINGS, table)
        if "srcline" in options.only:
            progress("timing the lines of perf recordings")
            table = recorded.rows(options.program, options.cache, options.runs)
            print_table(recorded.HEADINGS, table)
        if "page" in options.only:
            used += print_page(options)
    print(f"CPU time is user plus system, the best of up to {options.runs} runs, on {hardware()}.")
    wrong = [
        f"{each.label}: {text}" for each in used for text in wrong_figures(options.program, each)
    ]
    if wrong:
        raise BenchError("wrong figures:\n" + "\n".join(wrong))
    checked = sum(bool(profile.metrics) for profile in used)
    print(f"Expected figures are known for {checked} of {len(used)} inputs, and all are matched.")


if __name__ == "__main__":
    try:
        benchmark(parse_arguments())
    except BenchError as error:
        sys.exit(f"bench: {error}")
