"""ELF with DWARF, ECOFF, and the maps of GNU ld and PsyQ."""

import struct
import time

from c64_harness import C64Test
from harness import call_paths, calls, function
from playstation_harness import FLAGS, START, PlayStationTest

# The lines of this and of the header are in what the tests expect.
GAME = """#include "lib/game.h"
volatile u32 score = 0x12345678;
static __attribute__((noinline)) void draw(void) { work(3000); score++; }
static inline __attribute__((always_inline)) void rebuild(void)
{
    spin(150000);
}
int main(void)
{
    take_interrupts(1);
    for (;;) {
        vsync();
        draw();
        if (blanks == 12)
            rebuild();
    }
}
void unused(void) { spin(score); }
"""
HEADER = """static inline __attribute__((always_inline)) void spin(u32 turns)
{
    do __asm__ volatile("nop; nop"); while (--turns);
}
"""
CHAIN = [
    {"function": "spin", "file": "game.c", "line": 6},
    {"function": "rebuild", "file": "game.c", "line": 15},
]


# Each of these takes the address of every name.
def psyq_map(at):
    values = {**at, "_text_org": at["draw"], "a_length": at["work"] & 0xFFFFF}
    rows = "".join(f" {value:08X} {name}\r\n" for name, value in values.items())
    return (
        "\r\n    Start     Stop   Length      Obj Group            Section name\r\n"
        " 80010000 800107FF 00000800 80010000 text             .text\r\n\r\n"
        f"Program entry point : 00000000\r\n\r\n  Address  Names alphabetically\r\n{rows}\r\n"
        f"  Address  Names in address order\r\n{rows}"
    )


def psyq_sym(at):
    def chunk(value, kind, body=b"", *texts):
        counted = b"".join(bytes([len(text)]) + text for text in texts)
        return struct.pack("<IB", value, kind) + body + counted

    draw, work = at["draw"], at["work"]
    content = b"MND\1" + bytes(4) + chunk(work, 2, b"", b"work")
    content += chunk(at["main"], 2, b"", b"main")
    content += chunk(0, 0x96, bytes(8) + struct.pack("<HI", 1, 9), b"", b"row")
    content += chunk(draw, 0x8C, bytes(20), b"C:\\GAME\\DRAW.C", b"draw")
    content += chunk(work, 0x88, struct.pack("<I", 40), b"C:\\GAME\\DRAW.C")
    content += chunk(draw - 4, 0x80) + chunk(draw, 0x82, b"\7") + chunk(draw + 8, 0x8A)
    return content


def ecoff(at):
    def symbol(string, name, kind, storage):
        return struct.pack("<3I", string, at[name], kind | storage << 6)

    # Line 3 for two instructions, then 300 lines on for sixteen.
    lines = b"\x01\x8f\x01\x2c"
    # One label has no name, and the second file has no symbols of its own.
    nil, file = 0xFFFFFFFF, struct.Struct("<6I16x2H20x2I")
    tables = {
        12: lines,
        28: struct.pack("<2I32x3I", 0, 0, 3, 303, 0),
        36: symbol(7, "draw", 14, 1) + symbol(nil, "main", 5, 1),
        60: b"game.c\0draw\0",
        68: b"main\0work\0",
        76: file.pack(0, 0, 0, 12, 0, 2, 0, 1, 0, 4) + file.pack(0, nil, 0, 0, 0, 0, 0, 1, 0, 4),
        92: bytes(4) + symbol(0, "main", 6, 1) + bytes(4) + symbol(5, "work", 1, 5),
    }
    content = bytearray(struct.pack("<2H2I8xH94x", 0x162, 0, 0, 20, 0x7009))
    struct.pack_into("<I12xI", content, 20 + 72, 2, 2)
    for field, table in tables.items():
        struct.pack_into("<I", content, 20 + field, len(content))
        content += table
    return bytes(content)


class LinkedTest(PlayStationTest):
    def setUp(self):
        super().setUp()
        (self.folder / "lib").mkdir()
        self.write("lib/game.h", HEADER)
        self.build(GAME)

    def link(self, *options):
        """Again, from a source whose lines are the file's own."""
        self.write("start.h", START)
        self.write("game.c", GAME)
        sources = "-include", "start.h", "-o", "game.elf", "game.c"
        self.tool("mipsel-linux-gnu-gcc", *FLAGS, *options, *sources)

    def run_of(self, *options):
        return self.result(*options)["runs"][0]

    def addresses(self):
        self.tool("sh", "-c", "mipsel-linux-gnu-nm game.elf >names")
        rows = (row.split() for row in (self.folder / "names").read_text().splitlines())
        return {name: int(value[-8:], 16) for value, _, name in rows}

    def assert_named(self, run, *files):
        self.assertEqual(run["symbols"], list(files))
        paths = call_paths(run).items()
        nested = [count for path, count in paths if path.endswith(">main>draw>work")]
        self.assertEqual(nested, [calls(run, "draw")])
        self.assertGreater(calls(run, "draw"), 10)


class Elf(LinkedTest):
    def test_each_version_of_dwarf_gives_lines_and_inlined_calls(self):
        for option in "-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-gz":
            with self.subTest(option):
                self.link(option)
                run = self.run_of()
                self.assert_named(run, "game.elf")
                spot = run["worst"][0]["hot_spot"]
                self.assertEqual((spot["file"], spot["line"]), ("game.h", 3))
                self.assertEqual(spot["inlined"], CHAIN)
                self.assertEqual(function(run, "draw")["line"], 3)
                self.assertNotIn("inlined", function(run, "draw"))

    def test_the_summary_places_a_culprit_in_its_inlined_function(self):
        text = self.command("game.exe", "--fields", 20).stdout
        self.assertIn("game.h:3 in spin < rebuild, inlined at game.c:15", text)

    def test_a_listing_gives_inlined_code_to_its_function_and_to_the_line_of_its_call(self):
        self.link()
        run = self.run_of("--function", "rebuild")
        (listing,) = run["listings"]
        self.assertEqual(run["functions"][listing["function"]]["name"], "main")
        rows = {row["name"]: row for row in listing["inlined"]}
        self.assertGreaterEqual(rows["spin"]["self"], 150000 * 4)
        self.assertEqual(rows["rebuild"]["total"], rows["rebuild"]["self"] + rows["spin"]["total"])
        text = self.command("game.exe", "--fields", 20, "--function", "main").stdout
        self.assertRegex(text, rf"{rows['rebuild']['total']:,} .*% +15 +rebuild\(\);")

    def test_a_program_that_is_an_elf_names_itself(self):
        self.program = "game.elf"
        self.assert_named(self.run_of(), "game.elf")

    def test_two_files_of_one_name_are_told_apart(self):
        self.write("lib/game.c", HEADER)
        self.build(GAME.replace("game.h", "game.c"))
        spot = self.run_of()["worst"][0]["hot_spot"]
        self.assertEqual({spot["file"], spot["inlined"][0]["file"]}, {"game.c", "lib/game.c"})

    def test_an_elf_of_another_name_is_found_only_by_the_same_code(self):
        (self.folder / "game.elf").rename(self.folder / "linked.elf")
        self.assert_named(self.run_of(), "linked.elf")
        self.build(GAME.replace("3000", "3002"), symbols=False)
        run = self.run_of()
        self.assertEqual(run["symbols"], [])
        self.assertRegex(run["worst"][0]["culprit"], "^8001[0-9A-F]{4}$")

    def test_names_are_as_in_the_source_and_labels_are_not_functions(self):
        self.build(
            'void jump(void) __asm__("_ZN4game4Hero4jumpEi"), fall(void) __asm__("fall.isra.0");\n'
            'void jump(void) { __asm__ volatile("j again; nop; again: nop; .set LIVES, 3"); }\n'
            "void fall(void) { work(10); }\n"
            "int main(void) { take_interrupts(1); for (;;) { vsync(); jump(); fall(); } }"
        )
        names = {each["name"] for each in self.run_of()["functions"]}
        self.assertLessEqual({"game::Hero::jump", "fall"}, names)
        self.assertFalse({"again", "LIVES"} & names)

    def test_a_script_reads_and_writes_a_variable_of_32_bits(self):
        script = "wait until long score == 0x1234567B\npoke long score 0xF0000000\n"
        script += "wait until long score > 0xF0000002\n"
        self.assertIsNone(self.run_of("--input", self.write("play.txt", script))["unmet_wait"])
        self.write("play.txt", "wait until long score == 0x7B\n")
        self.assertIsNotNone(self.run_of("--input", "play.txt")["unmet_wait"])

    def test_a_hundred_thousand_symbols_load_quickly(self):
        labels = "".join(f".globl name{n}; name{n}: .byte 0\n" for n in range(100000))
        self.link(self.write("many.s", ".bss\n" + labels))
        began = time.monotonic()
        self.assert_named(self.run_of("--watch", "name99999"), "game.elf")
        self.assertLess(time.monotonic() - began, 10)

    def test_a_damaged_or_foreign_elf_is_refused(self):
        whole = (self.folder / "game.elf").read_bytes()
        self.write("game.elf", whole[: len(whole) // 2])
        self.assert_refused(["game.exe"], "game.elf: is cut short")
        self.write("game.elf", whole[:18] + b"\3\0" + whole[20:])
        self.assert_refused(["game.exe"], "not a linked program for the PlayStation")
        self.write("game.elf", whole)
        wrong = self.write("wrong", struct.pack("<IH", 20, 99) + bytes(18))
        self.tool("mipsel-linux-gnu-objcopy", f"--update-section=.debug_info={wrong}", "game.elf")
        self.assert_refused(["game.exe"], "its DWARF cannot be read")


class Maps(LinkedTest):
    def setUp(self):
        super().setUp()
        self.at = self.addresses()

    def assert_read(self, name, content):
        (self.folder / "game.elf").unlink(missing_ok=True)
        self.write(name, content)
        run = self.run_of()
        self.assert_named(run, name)
        return run

    def test_a_gnu_map_serves_a_stripped_elf_and_names_static_functions_by_section(self):
        self.link("-ffunction-sections", "-s", "-Wl,-Map=game.map")
        self.tool("mipsel-linux-gnu-objcopy", "-O", "binary", "game.elf", "game.bin")
        header = (self.folder / "game.exe").read_bytes()[:2048]
        header = header[:16] + (self.folder / "game.elf").read_bytes()[24:28] + header[20:]
        self.write("game.exe", header + (self.folder / "game.bin").read_bytes())
        self.assert_named(self.run_of(), "game.elf", "game.map")

    def test_the_map_of_the_yarozes_linker(self):
        at = self.at
        self.assert_read(
            "game.map",
            (
                f"**GLOBALS**\r\n{at['work']:x}  *ABS*      {at['work']:x} work\r\n**LINK EDITOR"
                " MEMORY MAP**\r\n.text    80010000   bd0     0 2**4 load alloc\r\n        "
                f" {at['main']:x} 00000000 zero =.\r\n         .text    80010000   9d0   9d0 2**4 "
                f" ecoff-littlemips main.o\r\n         {at['main']:x}   main\r\n        "
                f" {at['draw']:x}   draw(void (*)(int))\r\n"
            ),
        )

    def test_the_listing_of_nm(self):
        self.tool("sh", "-c", "mipsel-linux-gnu-nm -f posix -l -n game.elf >game.map")
        listing = (self.folder / "game.map").read_text()
        self.assert_read("game.map", listing)
        self.write("game.map", "main T 80010000 4\ndraw T 8001zzzz\n")
        self.assert_refused(["game.exe"], "game.map:2:")

    def test_a_psyq_map_and_its_sizes_that_look_like_addresses(self):
        self.assert_read("game.map", psyq_map(self.at))

    def test_a_psyq_sym(self):
        content = psyq_sym(self.at)
        run = self.assert_read("game.sym", content)
        self.assertEqual([function(run, name)["line"] for name in ("work", "draw")], [40, 48])
        self.assertEqual(function(run, "draw")["file"], "DRAW.C")
        self.write("game.sym", content[:-2])
        self.assert_refused(["game.exe"], "game.sym: is cut short")

    def test_an_ecoff_with_lines_and_a_library_of_absolute_symbols(self):
        content = ecoff(self.at)
        self.assert_read("game.ecoff", content)
        listed = self.run_of("--function", "draw")["listings"][0]["instructions"]
        self.assertEqual([each["line"] for each in listed[:4]], [3, 3, 303, 303])
        self.write("game.ecoff", content[:-5])
        self.assert_refused(["game.exe"], "game.ecoff: is cut short")


class Mos(C64Test):
    # llvm-mos is not in Debian. Its ELF is of the same class, with another processor's number.
    CODE = """
        .file 1 "game.c"
        .globl main; .type main, @function; .type draw, @function
main:   .org 0x20
draw:   .loc 1 2
        nop
"""

    def test_the_elf_beside_a_prg_is_read(self):
        self.write("game.s", self.CODE)
        self.tool("mipsel-linux-gnu-as", "-g", "-o", "game.o", "game.s")
        self.tool("mipsel-linux-gnu-ld", "-Ttext=0x1000", "-e", "main", "-o", "linked", "game.o")
        elf = (self.folder / "linked").read_bytes()
        self.write("game.prg.elf", elf[:18] + struct.pack("<H", 6502) + elf[20:])
        source = "*=$801\n!byte 11,8,1,0,$9e,52,48,57,54,0,0,0\n*=$1000\nsei\n"
        source += "- lda $d012\ncmp #250\nbne -\njsr $1020\njmp -\n"
        source += "*=$1020\nldx #50\n- dex\nbne -\nrts"
        self.assemble(source, "game.prg", "-f", "cbm")
        run = self.result(fields=20)["runs"][0]
        self.assertEqual(run["symbols"], ["game.prg.elf"])
        draw = function(run, "draw")
        self.assertEqual((draw["address"], draw["file"], draw["line"]), (0x1020, "game.c", 2))
        self.assertGreater(draw["calls"], 10)
