"""A small program for each machine, and a file in every format that Rastertime reads."""

import gzip
import json
import struct
from dataclasses import dataclass, field
from random import Random

import c64_harness
import games
import playstation_disc
import playstation_harness
import sam_harness
import test_c64_symbols as c64_symbols
import test_linked_symbols as linked_symbols
import test_playstation_programs as playstation_programs
import test_sam_programs as sam_programs
import test_sam_symbols as sam_symbols
import test_symbol_formats as formats
import test_vectrex as vectrex_tests
import vectrex_harness
from harness import BANKED, ProductTest

SCRIPT = """# A comment
clock fields
section title
at 1 press start+a for 2
every 2 from 1 to 5 press left
at 2 poke $C001 = $10
wait until word $C000+2 != 0x1234 within 9
at 1 screenshot shot.png
at 4 end
"""

SCENARIOS = """# A comment
[one]
program = game.gb
model = dmg, cgb
fields = 20
max-dropped = 0
max-cost = 90%
max-p99 = 120 lines
max-cost.stir = 5000 cycles
max-pause = 2 s
allow = lost-write in stir
"""

SHEET = """REM A comment
FILE "disc.bin" BINARY
  TRACK 01 MODE2/2352
    INDEX 01 00:00:00
FILE "music.wav" WAVE
  TRACK 02 AUDIO
    PREGAP 00:02:00
    INDEX 00 00:00:00
    INDEX 01 00:00:01
"""

# Each does what a table says, so that most mutations reach a chip or the kernel.
DRIVERS = {
    "chips": """
        static const unsigned short ports[] = {0x40, 0x48, 0x70, 0x80, 0x88, 0x90, 0x98, 0xA0, 0xA8,
            0xB0, 0xB8, 0xC0, 0xC8, 0xE0, 0xE8, 0x100, 0x108, 0x120, 0x800, 0x800, 0x810, 0x810,
            0x810, 0x810, 0x820, 0x820, 0xC00, 0xC08, 0xD88, 0xDA0, 0xDA8, 0xF0};
        u32 at = 0x1F801000 + ports[row[0] % 32], byte = row[0] >> 5 & 3;
        if ((at & 0xFFF) == 0x800) *(volatile char *)(at + byte) = row[1];
        else if (row[0] >> 7 & 7) *(volatile u32 *)(at + (byte & 1) * 4) = row[1];
        else blanks += *(volatile u32 *)(at + (byte & 1) * 4);
        work(row[0] >> 20);""",
    "kernel": """
        u32 args[3];
        for (u32 i = 0; i < 3; i++) {
            u32 kind = row[0] >> (10 + 2 * i) & 3, value = row[1] >> 8 * i;
            args[i] = kind > 1 ? (u32)table + value % 1024 : kind ? value % 16 : value;
        }
        register u32 number asm("$9") = row[0] % 64;
        asm volatile("" : : "r"(number));
        ((void (*)())(row[0] & 64 ? 0xA0 : 0xB0))(args[0], args[1], args[2]);""",
}


def driving(body):
    table = ", ".join(str(word) for word in struct.unpack("<256I", Random(1).randbytes(1024)))
    return f"""u32 table[] = {{{table}}};
        void main(void) {{ DPCR = 0x0BBBBBBB;
        for (;;) for (u32 *row = table; row < table + 256; row += 2) {{ {body} }} }}"""


@dataclass
class Sample:
    """`kind`, `size` and `at` are as in tests/fuzz/target.c. The file is the program, unless the
    options name another."""

    kind: str
    file: str
    content: bytes | str
    options: dict = field(default_factory=dict)
    beside: dict = field(default_factory=dict)
    size: int = 0
    at: int = 0

    def __post_init__(self):
        self.is_text = isinstance(self.content, str)
        self.content = self.content.encode() if self.is_text else self.content
        self.options = {"program": self.file, "fields": 2, "firmware": "none", **self.options}

    def lay_out(self, folder):
        folder.mkdir()
        for name, content in {**self.beside, self.file: self.content}.items():
            (folder / name).write_bytes(content)

    def words(self):
        return [f"--{name}={value}" for name, value in self.options.items()]


def workshop(test, kind):
    """A test of that kind, for its tools and its folder."""
    shop = kind()
    shop.setUp()
    test.addCleanup(shop.doCleanups)
    return shop


def read(shop, name):
    return (shop.folder / name).read_bytes()


def text(shop, name):
    return (shop.folder / name).read_text()


def symbols(program, options, files):
    """`files` are named FORMAT.EXTENSION."""
    options = {"program": next(iter(program)), **options}
    return {
        name: Sample("symbols", name, content, options, program) for name, content in files.items()
    }


def gameboy(test):
    shop = workshop(test, ProductTest)
    banked = shop.build(games.spiky(), BANKED).read_bytes()
    rom = shop.build(games.stirring()).read_bytes()
    shop.tool("makebin", "-Z", "-yS", "game.ihx", "game.gb")
    game = {"game.gb": rom, "game.noi": read(shop, "game.noi")}
    script = shop.write("play.txt", SCRIPT)
    outputs = "--json", "original.json", "--save-state", "state"
    shop.command("game.gb", "--fields", 20, "--input", script, *outputs)
    saved = {"original.json": read(shop, "original.json")}
    run = {"program": "game.gb", "fields": 8}
    records = "M:game\nL:G$stir$0$0:210\nL:C$game.c$12$0_0$2:210\nL:XG$stir$0$0:220\n"
    files = {"sdcc.noi": text(shop, "game.noi"), "sdcc.sym": text(shop, "game.sym")}
    files |= {"sdcc.cdb": records, "rgbds.sym": "; A comment\n00:0210 stir\n00:0212 stir.loop\n"}
    files |= {"wla.sym": formats.WLA_SYM, "rgbds.map": formats.RGBDS_MAP}
    files |= {"aslink.map": formats.NARROW_MAP, "z88dk.map": formats.Z88DK_MAP}
    return symbols({"game.gb": rom}, {}, files) | {
        "cartridge": Sample("run", "a.gb", banked),
        "code": Sample("code", "a.gb", rom, {"fields": 8, "input": "auto"}, size=len(rom)),
        "script": Sample("run", "play.txt", SCRIPT, {**run, "input": "play.txt"}, game),
        "state": Sample("run", "state", read(shop, "state"), {**run, "state": "state"}, game),
        "scenarios": Sample("ini", "rastertime.ini", SCENARIOS, beside=game),
        "result": Sample("json", "a.json", text(shop, "original.json"), beside=saved),
    }


def c64(test):
    shop = workshop(test, c64_harness.C64Test)
    source = c64_symbols.GAME.replace(".byte", "!byte")
    program = shop.assemble(source, "game.prg", "-f", "cbm", "-l", "a.sym", "--vicelabels", "a.vs")
    for image in "game.d64", "game.d81":
        shop.tool("cc1541", "-q", "-f", "game", "-w", "game.prg", image)
    tape = b"C64S tape image file".ljust(32, b"\0") + struct.pack("<3H26x", 0x100, 1, 1)
    tape += struct.pack("<2B3H2I", 1, 0x82, 0x801, 0x7FF + len(program), 0, 96, 0)
    tape += b"GAME".ljust(16) + program[2:]
    # An Ultimax cartridge has no boot to sit through. It is all of the last page.
    source = "* = $ff00\n ldx #255\n txs\n lda #$1b\n sta $d011\n lda #1\n sta $d01a\n cli\n"
    source += "-" + games.C64_STIRRING.partition("main")[2].replace("WORK", "9")
    source += "irq dec $d019\n rti\n * = $fffa\n !word irq, $ff00, irq"
    code = shop.assemble(source, "code.bin", "-f", "plain")
    cartridge = c64_harness.crt(0, 1, 0, [(0, 0xE000, code.rjust(8192, b"\0"))])
    shop.write("c.c", "char n;\nvoid main(void) { for (;;) ++n; }\n")
    shop.tool("cl65", "-g", "-t", "c64", "-Wl", "--dbgfile,c.dbg", "-o", "c.prg", "c.c")
    draw = {"name": "draw", "start": 0x81B, "end": 0x824}
    lines = [{"start": 0x81B, "end": 0x81D, "source": "C:/src/draw.c", "line": 7}]
    files = {"acme.sym": text(shop, "a.sym"), "vice.vs": text(shop, "a.vs")}
    files |= {"kick.sym": c64_symbols.KICK_SYM, "kick.dbg": c64_symbols.KICK_DBG}
    files |= {"dasm.sym": formats.DASM_SYM, "xa.lbl": formats.XA_LBL}
    files["cc65.dbg"] = text(shop, "c.dbg")
    files["oscar.dbj"] = json.dumps({"memory": [draw], "functions": [{**draw, "lines": lines}]})
    roms = {"firmware": c64_harness.OPEN_ROMS}
    disk, large = read(shop, "game.d64"), read(shop, "game.d81")
    whole = {"size": len(cartridge), "at": len(cartridge) - len(code)}
    return symbols({"game.prg": program}, roms, files) | {
        "prg": Sample("run", "a.prg", program, roms),
        "d64": Sample("c64-disk", "a.d64", disk, roms, size=len(disk), at=357 * 256),
        "d81": Sample("c64-disk", "a.d81", large, roms, size=len(large), at=39 * 40 * 256),
        "t64": Sample("c64-disk", "a.t64", tape, roms),
        "crt": Sample("run", "a.crt", cartridge, roms),
        "code": Sample("code", "a.crt", cartridge, {**roms, "fields": 8}, **whole),
    }


def sam(test):
    shop = workshop(test, sam_programs.DiskTest)
    shop.tool("pasmo", shop.write("game.asm", sam_symbols.SOURCE), "game.bin", "pasmo.sym")
    sectors = sam_programs.sectors_of(sam_programs.entry("auto game", shop.code()))
    disk = sam_programs.mgt(sectors)
    raw = {"machine": "sam", "load": "8000"}
    files = {"pasmo.sym": text(shop, "pasmo.sym"), "pyz80.map": sam_symbols.PYZ80_MAP}
    files |= {"sjasmplus.sym": sam_symbols.SJASMPLUS_SYM, "sjasmplus.sld": sam_symbols.SLD}
    game = {"game.bin": read(shop, "game.bin")}
    linked = ":15800000" + "0D" * 20 + "C99E\n:00000001FF\n"
    with_names = {**game, "game.noi": sam_symbols.NOI.encode()}
    source = "main: ld a, 99\n out (LINE), a\n ei\nnext: halt\n push hl\n pop hl\n jr next"
    code = workshop(test, sam_harness.SamTest).build(source)
    whole = {"mgt": disk, "sad": sam_programs.sad(sectors), "dsk": sam_programs.edsk(sectors)}
    return (
        symbols(game, raw, files)
        | {name: Sample("run", f"a.{name}", each, size=len(each)) for name, each in whole.items()}
        | {
            "gz": Sample("run", "a.mgt.gz", gzip.compress(disk, mtime=0)),
            "sbt": Sample("run", "a.sbt", shop.boot_file(" jr $")),
            "ihx": Sample("run", "game.ihx", linked, {**raw, "program": "game.bin"}, with_names),
            "code": Sample("code", "a.bin", code, {**raw, "fields": 6}),
        }
    )


def vectrex(test):
    shop = workshop(test, vectrex_harness.VectrexTest)
    shop.build(vectrex_harness.square(40))
    drawing = read(shop, "game.bin")
    shop.build(vectrex_tests.NAMED)
    names = "vide.cnt", "lwasm.map", "lwlink.map", "gcc.rst", "as09.lst"
    files = {
        **dict(zip(names, vectrex_tests.SYMBOLS.values())),
        "asm80.lst": text(shop, "game.lst"),
        "asm6809.lst": formats.ASM6809_LST,
        "asm6809.sym": formats.ASM6809_SYM,
        "lwasm.lst": formats.LWASM_LST,
        "aslink.map": formats.GCC6809_MAP,
    }
    return symbols({"game.bin": read(shop, "game.bin")}, {}, files) | {
        "cartridge": Sample("run", "a.vec", drawing),
        "code": Sample("code", "a.vec", drawing, {"fields": 8}),
    }


def playstation(test):
    shop = workshop(test, linked_symbols.LinkedTest)
    exe = read(shop, "game.exe")
    shop.link("-Wl,-n,-Map=gnu.map")
    shop.tool("sh", "-c", "mipsel-linux-gnu-nm -f posix -n game.elf >nm.map")
    at = shop.addresses()
    files = {"dwarf.elf": read(shop, "game.elf"), "yaroze.ecoff": linked_symbols.ecoff(at)}
    files |= {"gnu.map": text(shop, "gnu.map"), "nm.map": text(shop, "nm.map")}
    files |= {"psyq.sym": linked_symbols.psyq_sym(at), "psyq.map": linked_symbols.psyq_map(at)}
    files["armips.sym"] = formats.armips_sym(at)
    ecoff = struct.pack("<HH12xHH16xI36x", 0x162, 1, 56, 7, at["start"])
    ecoff += struct.pack("<8s4I12xI", b".text", *[0x80010000] * 2, len(exe) - 2048, 116, 0x20)
    boot = b"BOOT = cdrom:\\BIN\\GAME.EXE;1\r\nTCB = 4\r\nEVENT = 10\r\nSTACK = 801FFF00\r\n"
    sectors = playstation_disc.iso_sectors({"SYSTEM.CNF": boot, "BIN": {"GAME.EXE": exe}})
    iso = b"".join(sectors)
    wave = b"RIFF\0\0\0\0WAVEdata" + struct.pack("<I", 4704) + bytes(4704)
    tracks = {"disc.bin": playstation_disc.raw_image(sectors), "music.wav": wave}
    script = "local dload DATA.DAT 80090000\nlocal load main\ngo\n"
    chips = workshop(test, playstation_harness.PlayStationTest)
    chips.build(
        "u32 list[] = {0x03FFFFFF, 0x60FFFFFF, 0, 0x100010};\n"
        "void main(void) { take_interrupts(0x4D); DPCR = 0x0BBBBBBB; GP1 = 0x04000002;\n"
        "COUNTER(2, 2) = 9000; COUNTER(2, 1) = 0x258;\n"
        "for (;;) { DMA(2, 0) = (u32)list; DMA(2, 2) = 0x01000401; vsync(); } }"
    )
    code = read(chips, "game.exe")
    drivers = {}
    for name, body in DRIVERS.items():
        chips.build(driving(body))
        drivers[name] = Sample("code", "a.exe", read(chips, "game.exe"), {"fields": 1})
    return symbols({"game.exe": exe}, {}, files) | {
        **drivers,
        "exe": Sample("run", "a.exe", exe),
        "elf": Sample("run", "a.elf", read(shop, "game.elf")),
        "cpe": Sample("run", "a.cpe", playstation_programs.cpe(exe[2048:], 0x80010000)),
        "ecoff": Sample("run", "main", ecoff + exe[2048:]),
        "iso": Sample("run", "a.iso", iso, size=len(iso), at=16 * 2048),
        "cue": Sample("run", "a.cue", SHEET, beside=tracks),
        "auto": Sample("run", "auto", script, beside={"main": exe, "data.dat": b"data"}),
        "code": Sample("code", "a.exe", code, {"fields": 3}),
    }


def all_samples(test):
    """By MACHINE-FORMAT."""
    return {
        f"{machine.__name__}-{name}": sample
        for machine in (gameboy, c64, sam, vectrex, playstation)
        for name, sample in machine(test).items()
    }
