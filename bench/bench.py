"""Times each program in Rastertime and in a peer, turn about, and gives the ratio of CPU time."""

import argparse
import gzip
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SIGNATURES = {".bin": (b"g GCE", "vectrex"), ".exe": (b"PS-X EXE", "playstation")}
MACHINES = {
    ".gb": "gameboy",
    ".gbc": "gameboy",
    ".cgb": "gameboy",
    ".prg": "c64",
    ".d64": "c64",
    ".crt": "c64",
    ".mgt": "sam",
    ".dsk": "sam",
    ".vec": "vectrex",
    ".cue": "playstation",
}
IN_LIBRETRO = "gameboy", "playstation"
PAL_HZ = 985248
PAL_FIELD_CYCLES = 19656
C64_BOOT_CYCLES = 2_500_000
SAM_FIELDS_A_SECOND = 6_000_000 / 119_808
SAM_BOOT_SECONDS = 3
VECTREX_BOOT_SECONDS = 13
VECTREX_FIELDS_A_SECOND = 50
MGT_BYTES = 819_200


@dataclass
class Contender:
    words: list[str]
    status: int = 0  # with which it ends a whole run


def cpu_seconds(contender: Contender) -> float | None:
    """User and system time of the whole process, or None if it failed."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(contender.words, stdout=quiet, stderr=quiet) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime if child.returncode == contender.status else None


def best_times(contenders: list[Contender], rounds: int) -> list[float] | None:
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            seconds = cpu_seconds(contender)
            if seconds is None:
                return None
            best[index] = min(best[index], seconds)
    return best


def machine_of(file: Path) -> str | None:
    if file.suffix.lower() in SIGNATURES and file.is_file():
        signature, machine = SIGNATURES[file.suffix.lower()]
        with file.open("rb") as start:
            return machine if start.read(len(signature)) == signature else None
    return MACHINES.get(file.suffix.lower())


def find_programs(paths: list[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        found += [file for file in inside if machine_of(file) and file.is_file()]
    return found


def libretro(core: str, package: str, program: Path, fields: int, script: str | None) -> Contender:
    cores = sorted(Path("/usr/lib").glob(f"**/libretro/{core}_libretro.so"))
    if not cores:
        sys.exit(f"bench: {package} is not installed; give another peer with --peer")
    words = [str(ROOT / "build" / "bench" / "libretro_host"), str(cores[0]), str(program)]
    return Contender(words + [str(fields)] + ([script] if script else []))


def beetle(
    program: Path, fields: int, script: str | None, bios: str | None, scratch: Path
) -> Contender:
    """It wants a BIOS under each region's name. Its boot is among its fields."""
    if not bios:
        sys.exit("bench: give Beetle a BIOS with --firmware, or another peer with --peer")
    for region in range(3):
        shutil.copyfile(bios, scratch / f"scph550{region}.bin")
    peer = libretro("mednafen_psx", "libretro-beetle-psx", program.resolve(), fields, script)
    return Contender(["env", f"LIBRETRO_SYSTEM={scratch}", *peer.words])


def vice(command: str, program: Path, fields: int) -> Contender:
    """At its fastest: no sound, no drive, and a cache for the picture."""
    words = "-silent -warp +sound +autostart-delay-random -autostartprgmode 1 -drive8type 0"
    words += " +drive8truedrive -VICIIvcache"
    words += " -trapdevice8" if program.suffix.lower() == ".d64" else ""
    words += f" -limitcycles {C64_BOOT_CYCLES + fields * PAL_FIELD_CYCLES} -autostart"
    return Contender([command, *words.split(), str(program)], status=1)


def find_mame(cure: str) -> str:
    command = shutil.which("mame", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    return command or sys.exit(f"bench: install mame{cure}")


def mame_c64(program: Path, fields: int) -> Contender:
    command = find_mame(" and its c64p ROMs, or give VICE's x64 with --vice")
    seconds = round((C64_BOOT_CYCLES + fields * PAL_FIELD_CYCLES) / PAL_HZ)
    words = [command, "c64p", "-bench", str(seconds)]
    medium = program.suffix.lower()
    if medium == ".crt":
        return Contender(words + ["-iec8", "", "-cart", str(program)])
    words += ["-autoboot_delay", "4", "-autoboot_command"]
    if medium == ".d64":
        return Contender(words + ['load"*",8,1\\nrun\\n', "-flop", str(program)])
    return Contender(words + ["run\\n", "-iec8", "", "-quik", str(program)])


def mame_sam(program: Path, fields: int, rom: str | None, scratch: Path) -> Contender:
    """MAME wants its ROM under its own name, and an MGT image unpacked and named as one."""
    words = [find_mame(", or give another peer with --peer"), "samcoupe"]
    if rom:
        (scratch / "samcoupe").mkdir(exist_ok=True)
        shutil.copyfile(rom, scratch / "samcoupe" / "rom31.z5")
        words += ["-rompath", str(scratch)]
    image = program.read_bytes()
    image = gzip.decompress(image) if image.startswith(b"\x1f\x8b") else image
    disk = scratch / ("disk.mgt" if len(image) == MGT_BYTES else "disk.dsk")
    disk.write_bytes(image)
    words += ["-cfg_directory", str(scratch), "-nvram_directory", str(scratch)]
    words += ["-bench", str(round(SAM_BOOT_SECONDS + fields / SAM_FIELDS_A_SECOND))]
    words += ["-autoboot_delay", str(SAM_BOOT_SECONDS), "-autoboot_command", "\\nboot\\n"]
    return Contender(words + ["-flop1", str(disk)])


def mame_vectrex(program: Path, fields: int, bios: str | None, scratch: Path) -> Contender:
    """It runs for the shortest that the BIOS's titles take, and then for the fields."""
    words = [find_mame(", or give another peer with --peer"), "vectrex"]
    if bios:
        (scratch / "vectrex").mkdir(exist_ok=True)
        shutil.copyfile(bios, scratch / "vectrex" / "exec_rom.bin")
        words += ["-rompath", str(scratch)]
    words += ["-cfg_directory", str(scratch), "-nvram_directory", str(scratch)]
    words += ["-bench", str(round(VECTREX_BOOT_SECONDS + fields / VECTREX_FIELDS_A_SECOND))]
    return Contender(words + ["-cart", str(program)])


def key_changes(script: str | None, fields: int, scratch: Path) -> Path:
    """A script's presses as lines of `FIELD KEY 0|1`, for a peer that cannot read scripts."""
    changes: list[tuple[int, str, int]] = []
    for line in Path(script).read_text().splitlines() if script else []:
        action = line.partition("#")[0].strip()
        press = re.fullmatch(r"(?:every (\d+) from|at) (\d+) press (\S+) for (\d+)", action)
        if press:
            key = press[3].upper().removeprefix("CURSOR-")
            for start in range(int(press[2]), fields, int(press[1] or fields)):
                changes += [(start, key, 1), (start + int(press[4]), key, 0)]
        elif action:
            sys.exit(f"bench: {{keys}} cannot express `{action}`")
    path = scratch / "keys.txt"
    path.write_text("".join(f"{field} {key} {down}\n" for field, key, down in sorted(changes)))
    return path


def contenders_for(program: Path, options: argparse.Namespace, scratch: Path) -> list[Contender]:
    """A peer that cannot be given a script is matched by giving none."""
    machine = machine_of(program)
    script = options.input or str(ROOT / "bench" / f"{machine}.txt")
    if options.input == "none" or (machine not in IN_LIBRETRO and not options.peer):
        script = None
    ours = [str(ROOT / "build" / "rastertime"), str(program), "--fields", str(options.fields)]
    ours += ["--input", script] if script else []
    if options.firmware and machine not in IN_LIBRETRO:
        ours += ["--firmware", options.firmware]
    if options.peer:
        values = {"program": program, "fields": options.fields, "input": script or ""}
        if "{keys}" in options.peer:
            values["keys"] = key_changes(script, options.fields, scratch)
        peer = Contender([word.format(**values) for word in shlex.split(options.peer)])
    elif machine == "gameboy":
        peer = libretro("gambatte", "libretro-gambatte", program, options.fields, script)
    elif machine == "playstation":
        peer = beetle(program, options.fields, script, options.firmware, scratch)
    elif machine == "vectrex":
        peer = mame_vectrex(program, options.fields, options.firmware, scratch)
    elif machine == "sam":
        peer = mame_sam(program, options.fields, options.firmware, scratch)
    elif options.vice:
        peer = vice(options.vice, program, options.fields)
    else:
        peer = mame_c64(program, options.fields)
    return [Contender(ours), peer]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--sample", type=int, default=30, help="how many to draw at random")
    parser.add_argument("--seed", type=int, default=1, help="of the draw")
    parser.add_argument("--fields", type=int, default=3600)
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--input", help="a script, or `none`; default: bench/MACHINE.txt")
    parser.add_argument(
        "--firmware",
        help="a SAM's or Vectrex's is also for mame; a PlayStation's is only for Beetle",
    )
    parser.add_argument("--vice", help="the path of VICE's x64 or x64sc; default: mame")
    parser.add_argument(
        "--peer",
        help=(
            "a command with {program}, {fields} and {input} in it, or {keys} for that script as "
            "lines of `FIELD KEY 0|1`; default: Debian's emulator"
        ),
    )
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    programs = find_programs(options.programs)
    random.Random(options.seed).shuffle(programs)
    ratios: list[float] = []
    print(f"{'program':<44}{'ours, ms':>10}{'peer, ms':>10}{'ratio':>8}")
    for program in programs:
        if len(ratios) == options.sample:
            break
        name = f"{program.parent.name}/{program.name}"[-43:]
        with tempfile.TemporaryDirectory() as scratch:
            times = best_times(contenders_for(program, options, Path(scratch)), options.rounds)
        if times is None:
            print(f"{name:<44}  left out: one of the two does not run it")
            continue
        ratios.append(times[1] / times[0])
        print(f"{name:<44}{times[0] * 1e3:>10.1f}{times[1] * 1e3:>10.1f}", end="")
        print(f"{ratios[-1]:>8.2f}", flush=True)
    if not ratios:
        sys.exit("bench: no program ran")
    print(f"median {statistics.median(ratios):.2f}, least {min(ratios):.2f}, of {len(ratios)}")


if __name__ == "__main__":
    main()
