"""Times each program in Rastertime and in a peer, turn about, and gives the ratio of CPU time."""

import argparse
import os
import random
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".gb", ".gbc", ".cgb"}


def cpu_seconds(command: list[str]) -> float | None:
    """User and system time of the whole process, or None if it failed."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return None if status else usage.ru_utime + usage.ru_stime


def best_times(commands: list[list[str]], rounds: int) -> list[float] | None:
    best = [float("inf")] * len(commands)
    for _ in range(rounds):
        for index, command in enumerate(commands):
            seconds = cpu_seconds(command)
            if seconds is None:
                return None
            best[index] = min(best[index], seconds)
    return best


def find_programs(paths: list[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        found += [file for file in inside if file.suffix.lower() in SUFFIXES and file.is_file()]
    return found


def debian_peer() -> str:
    cores = sorted(Path("/usr/lib").glob("**/libretro/gambatte_libretro.so"))
    if not cores:
        sys.exit("bench: libretro-gambatte is not installed; give another peer with --peer")
    host = ROOT / "build" / "bench" / "libretro_host"
    return shlex.join([str(host), str(cores[0])]) + " {program} {fields} {input}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--sample", type=int, default=30, help="how many to draw at random")
    parser.add_argument("--seed", type=int, default=1, help="of the draw")
    parser.add_argument("--fields", type=int, default=3600)
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--input", default=str(ROOT / "bench" / "play.txt"))
    parser.add_argument(
        "--peer",
        help="a command with {program}, {fields} and {input} in it; default: libretro-gambatte",
    )
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    ours = shlex.quote(str(ROOT / "build" / "rastertime"))
    ours += " {program} --fields {fields} --input {input}"
    templates = [ours, options.peer or debian_peer()]
    programs = find_programs(options.programs)
    random.Random(options.seed).shuffle(programs)
    ratios: list[float] = []
    print(f"{'program':<44}{'ours, ms':>10}{'peer, ms':>10}{'ratio':>8}")
    for program in programs:
        if len(ratios) == options.sample:
            break
        values = {"program": program, "fields": options.fields, "input": options.input}
        commands = [[word.format(**values) for word in shlex.split(line)] for line in templates]
        times = best_times(commands, options.rounds)
        if times is None:
            print(f"{program.name[:43]:<44}  left out: one of the two does not run it")
            continue
        ratios.append(times[1] / times[0])
        print(f"{program.name[:43]:<44}{times[0] * 1e3:>10.1f}{times[1] * 1e3:>10.1f}", end="")
        print(f"{ratios[-1]:>8.2f}", flush=True)
    if not ratios:
        sys.exit("bench: no program ran")
    print(f"median {statistics.median(ratios):.2f}, least {min(ratios):.2f}, of {len(ratios)}")


if __name__ == "__main__":
    main()
