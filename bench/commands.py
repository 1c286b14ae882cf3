"""Times every command and output on some programs, for several lengths of run."""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SYMBOLS = 100_000
EXPORTS = ("trace", "speedscope", "callgrind", "csv")

# A file of each machine's, how it writes a name, and the addresses that the names are spread over.
SYMBOL_FILES = {
    "gameboy": ("many.sym", "00:{address:04x} name{number}", 0x150, 0x3E00),
    "c64": ("many.vs", "al C:{address:04x} .name{number}", 0x800, 0xC000),
    "sam": ("many.sym", "name{number} EQU 0{address:04x}H", 0, 0x10000),
    "vectrex": ("many.cnt", "LABEL ${address:04x} name{number}", 0, 0x8000),
    "playstation": ("many.map", "name{number} T {address:x} 4", 0x80010000, 0x1E0000),
}


def measure(words: list[str], folder: Path) -> str:
    """CPU seconds and the most memory, never under this script's own; or the status."""
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        return f"status {child.returncode}"
    return f"{usage.ru_utime + usage.ru_stime:.3f} s {usage.ru_maxrss // 1024} MB"


def write_symbols(machine: str, folder: Path) -> str:
    name, line, first, span = SYMBOL_FILES[machine]
    places = ((number, first + number * 20 % span) for number in range(SYMBOLS))
    lines = (line.format(number=number, address=address) for number, address in places)
    (folder / name).write_text("\n".join(lines) + "\n")
    return name


def commands(command: str, program: list[str], folder: Path) -> dict[str, list[str]]:
    """Each ends where its length is to be given."""
    done = subprocess.run([command, *program, "--seconds", "1", "--json", "-"], capture_output=True)
    run = json.loads(done.stdout)["runs"][0]
    function = max(run["functions"], key=lambda each: int(each["self"]))["name"]
    variable = {"gameboy": "C000", "vectrex": "C880", "playstation": "801FFE00"}
    options: dict[str, list[str]] = {
        "summary": [],
        "symbols": ["--symbols", write_symbols(run["machine"], folder)],
        "json": ["--json", "result.json"],
        "html": ["--html", "report.html"],
        "screenshot": ["--screenshot", "picture.png"],
        "save-state": ["--save-state", "saved.state"],
        "frame": ["--frame", "worst"],
        "function": ["--function", function],
        "watch": ["--watch", variable.get(run["machine"], "0400")],
        **{name: ["--export", f"{name}:exported"] for name in EXPORTS},
    }
    every = {name: [command, *program, *words] for name, words in options.items()}
    every["init"] = [command, "init", *program, "--force"]
    every["check"] = [command, "check"]
    every["diff"] = [command, "diff", program[0], *program]
    return every


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="each a full path and its options, as one word")
    parser.add_argument("--seconds", default="1,3600", help="the lengths, with commas")
    parser.add_argument("--only", help="the rows wanted, with commas")
    parser.add_argument("--command", default=str(ROOT / "build" / "rastertime"))
    options = parser.parse_args()
    for program in map(shlex.split, options.programs):
        print(Path(program[0]).name)
        with tempfile.TemporaryDirectory() as scratch:
            every = commands(options.command, program, Path(scratch))
            times: dict[str, list[str]] = {name: [] for name in every}
            for seconds in options.seconds.split(","):
                for name, words in every.items():
                    if not options.only or name in options.only.split(","):
                        length = [] if name == "check" else ["--seconds", seconds]
                        times[name].append(measure(words + length, Path(scratch)))
        for name, row in times.items():
            if row:
                print(f"  {name:<16}" + "".join(f"{cell:>20}" for cell in row), flush=True)


if __name__ == "__main__":
    main()
