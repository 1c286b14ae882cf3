"""Prints the tables of the kit's cycles and bytes in docs/figures.md.

Each row is a loop with one statement in it, less the same loop without. On the PlayStation
that moves other code in the cache, so a row that is one function has that function's own cycles."""

import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import COMMAND
from kit_harness import BUILDS, MACHINES, PLAYSTATION, build_guest

PROGRAM = """
#include "kit.h"
volatile unsigned result;
#ifdef KIT_PLAYSTATION
static kit_image image;
unsigned file[512] = {{0x10, 8, 44, 320, 0x10010, [13] = 524, 0x100140, 0x200008}};
#endif
static void play(void) {{ for (;;) {{ {wait}; {each_frame}; }} }}
void main(void) {{
#ifdef KIT_PLAYSTATION
    kit_clear_screen(); /* or the instruments are not drawn */
    result = file[result];
#endif
    kit_start(); {once}; play();
}}
"""
RELEASE, DEBUG = ("RELEASE=1",), ()
CALLS = "region", "lines_per_field", "lines_used", "seconds", "step"
# A title, the build, what is done once and in each frame, and the row that it adds to.
ROWS = [
    ("The tick and `kit_wait`", RELEASE, "", "", None),
    *((f"`kit_{name}`", RELEASE, "", f"result = kit_{name}()", 0) for name in CALLS),
    ("`kit_wait` with instruments", DEBUG, "", "", 0),
    ("`KIT_BAR`, and its end", DEBUG, "", "KIT_BAR(KIT_RED)", 6),
    ("`KIT_ZONE`", DEBUG, "", 'KIT_ZONE("name")', 6),
    ("`KIT_STATUS`", DEBUG, "KIT_STATUS()", "", 6),
]


WAIT, FLIP = "kit_wait()", "kit_flip()"
TIM = "result = kit_load_tim(&image, file, sizeof file)"
HUNDRED = "for (int n = 0; n < 100; ++n) "
# What is done once, in each frame, and to wait.
WAITING, FLIPPING, READING = ("", "", WAIT), (TIM, "", FLIP), ("kit_start_pads()", "", WAIT)
# A title, a released program, and the one that it adds to.
PLAYSTATION_ROWS = [
    ("`VSync(0)`, over `kit_wait`", ("", "", "VSync(0)"), WAITING),
    ("`VSync(-1)`", ("", "result = VSync(-1)", WAIT), WAITING),
    ("`kit_start_counter`", ("", "kit_start_counter(KIT_CYCLES)", WAIT), WAITING),
    ("`kit_reset_counter`", ("", "kit_reset_counter(KIT_LINES)", WAIT), WAITING),
    ("`kit_read_counter`", ("", "result = kit_read_counter(KIT_LINES)", WAIT), WAITING),
    ("`kit_counter_span`", ("", "result = kit_counter_span(KIT_LINES, 0)", WAIT), WAITING),
    ("`kit_start_pads`, for the kernel's reading", READING, WAITING),
    ("`kit_pad`", ("kit_start_pads()", "result = kit_pad(0)", WAIT), READING),
    ("`kit_clear_screen`", ("", "kit_clear_screen()", WAIT), WAITING),
    ("`kit_load_tim`", ("", TIM, WAIT), WAITING),
    ("`kit_flip`, over `kit_wait`", ("", "", FLIP), WAITING),
    ("100 of `kit_box`", (TIM, HUNDRED + "kit_box(n, n, 1, 1, 0, 0)", FLIP), FLIPPING),
    ("100 of `kit_sprite`", (TIM, HUNDRED + "kit_sprite(&image, n, -31, 0)", FLIP), FLIPPING),
    ("`kit_print`, of ten digits", (TIM, 'kit_print(0, 0, 0, "%u", 1234567890)', FLIP), FLIPPING),
]


def measure(machine, build, once, each_frame, wait=WAIT):
    """The typical and the worst frame's cycles, less waits for a GPU, the program's bytes, and the
    typical cycles of each of its functions."""
    source = Path(tempfile.mkdtemp(dir=BUILDS.name)) / "cost.c"
    source.write_text(PROGRAM.format(once=once, each_frame=each_frame, wait=wait))
    program = build_guest(machine, source, *build)
    model = next(iter(machine.models))
    table = source.with_suffix(".csv")
    options = *machine.options, "--model", model, "--fields", "300", "--export", f"csv:{table}"
    run = json.loads(subprocess.check_output([COMMAND, program, *options, "--json", "-"]))["runs"][
        0
    ]
    functions = {f"`{each['name']}`": each["typical"] for each in run["functions"]}
    costs = [
        int(row["cost"]) - (machine is PLAYSTATION) * int(row["device_wait"])
        for row in csv.DictReader(table.read_text().splitlines())
    ]
    if "`kit_measured_wait`" in functions:
        measuring = functions["`kit_measured_wait`"] + functions.get("`kit_end_zone`", 0)
        functions["`kit_wait` with instruments"] = measuring - functions["`kit_wait`"]
    size = len(program.read_bytes().rstrip(b"\xff"))
    return (
        statistics.median_low(costs),
        max(costs),
        size,
        functions if machine is PLAYSTATION else {},
    )


def cell(title, figures, base):
    typical, worst, size = (own - other for own, other in zip(figures[:3], base or (0, 0, 0)))
    cycles = f"{typical:,}" + (f" to {worst:,}" if worst > 1.5 * typical else "")
    cycles = f"{figures[3][title]:,}" if title in figures[3] else cycles
    return f"{cycles} ({size:,})" if base else cycles


def main():
    columns = [[measure(machine, *row[1:4]) for row in ROWS] for machine in MACHINES]
    print("| Cycles a frame (bytes) |", " | ".join(machine.name for machine in MACHINES), "|")
    print("|---" * (len(MACHINES) + 1) + "|")
    for index, (title, *_, base) in enumerate(ROWS):
        cells = (cell(title, rows[index], None if base is None else rows[base]) for rows in columns)
        print(f"| {title} |", " | ".join(cells), "|")

    print("\n| On the PlayStation | Cycles a frame (bytes) |\n|---|---|")
    for title, *programs in PLAYSTATION_ROWS:
        figures, base = (measure(PLAYSTATION, RELEASE, *program) for program in programs)
        print(f"| {title} | {cell(title, figures, base)} |")


if __name__ == "__main__":
    main()
