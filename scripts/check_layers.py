"""Checks that every #include in src/ points down the layers, as docs/architecture.md gives them."""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LAYERS = ["cli", "report", "analysis", "run", "symbols", "machines", "cpu", "core"]
PUBLIC = "rastertime/rastertime.h"
C11_HEADERS = set(
    "assert ctype errno inttypes limits math setjmp signal stdarg stdbool stddef stdint stdio "
    "stdlib string time".split()
)
OTHER_HEADERS: dict[str, str | tuple[str, ...]] = {
    "jansson.h": ("report/", "symbols/"),
    "libdwarf/dwarf.h": "symbols/dwarf.c",
    "libdwarf/libdwarf.h": "symbols/dwarf.c",
    "libiberty/demangle.h": "symbols/demangle.c",
    "png.h": "run/screenshot.c",
    "SDL.h": "cli/window/",
    "zlib.h": ("report/", "run/", "machines/sam/disk.c"),
    "dirent.h": "core/host.c",
    "fcntl.h": "core/host.c",
    "io.h": "core/host.c",
    "pthread.h": "core/host.c",
    "stdatomic.h": "core/host.c",
    "sys/mman.h": "core/host.c",
    "sys/stat.h": "core/host.c",
    "windows.h": "core/host.c",
    "unistd.h": ("core/host.c", "cli/launcher/"),
}


def objection(file: str, header: str) -> str | None:
    here, there = file.split("/"), header.split("/")
    if header == PUBLIC:
        return None
    if there[0] not in LAYERS or ".." in there:
        return "is not named from src/"
    if here[0] == "cli" and there[0] != "cli":
        return "is not the public header"
    if LAYERS.index(there[0]) < LAYERS.index(here[0]):
        return "is in a higher layer"
    if len(there) > 2 and there[:2] != here[:2]:
        is_machine_using_cpu = here[0] == "machines" and len(here) > 2 and there[0] == "cpu"
        return None if is_machine_using_cpu else "belongs to one machine or processor"
    return None


def system_objection(file: str, header: str) -> str | None:
    if header.removesuffix(".h") in C11_HEADERS or file.startswith(OTHER_HEADERS.get(header, "\n")):
        return None
    return "is not C11's, and not for this layer"


def main() -> int:
    faults = 0
    for path in sorted(SOURCE.rglob("*.[ch]")):
        file = path.relative_to(SOURCE).as_posix()
        for quote, header in re.findall(r'^#include (["<])(.*?)[">]', path.read_text(), re.M):
            why = objection(file, header) if quote == '"' else system_objection(file, header)
            if why:
                print(f"src/{file}: {header} {why}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
