"""Prints the table of the kit's cycles and bytes in docs/figures.md.

Each row is a loop with one statement in it, less the same loop without."""

import json
import subprocess
import tempfile
from pathlib import Path

from harness import COMMAND
from kit_harness import BUILDS, MACHINES, build_guest

PROGRAM = """
#include "kit.h"
volatile unsigned result;
static void play(void) {{ for (;;) {{ kit_wait(); {each_frame}; }} }}
void main(void) {{
#ifdef KIT_PLAYSTATION
    kit_clear_screen(); /* or the instruments are not drawn */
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


def measure(machine, build, once, each_frame):
    """The typical and the worst frame's cycles, and the program's bytes."""
    source = Path(tempfile.mkdtemp(dir=BUILDS.name)) / "cost.c"
    source.write_text(PROGRAM.format(once=once, each_frame=each_frame))
    program = build_guest(machine, source, *build)
    model = next(iter(machine.models))
    words = COMMAND, program, *machine.options, "--model", model, "--fields", "300", "--json", "-"
    cost = json.loads(subprocess.check_output(words))["runs"][0]["frames"]["cost"]
    return cost["median"], cost["max"], len(program.read_bytes().rstrip(b"\xff"))


def cell(figures, base):
    typical, worst, size = (own - other for own, other in zip(figures, base or (0, 0, 0)))
    cycles = f"{typical:,}" + (f" to {worst:,}" if worst > 1.5 * typical else "")
    return f"{cycles} ({size:,})" if base else cycles


def main():
    columns = [[measure(machine, *row[1:4]) for row in ROWS] for machine in MACHINES]
    print("| Cycles a frame (bytes) |", " | ".join(machine.name for machine in MACHINES), "|")
    print("|---" * (len(MACHINES) + 1) + "|")
    for index, (title, *_, base) in enumerate(ROWS):
        cells = (cell(rows[index], None if base is None else rows[base]) for rows in columns)
        print(f"| {title} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
