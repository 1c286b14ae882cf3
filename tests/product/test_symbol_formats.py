"""The symbol files of further tools: made by the tool if the tests have it, else laid out as it
lays them out."""

import struct

import test_linked_symbols as linked
import test_sam_symbols as sam
import test_vectrex as vectrex
from c64_harness import C64Test
from harness import ProductTest, call_paths, calls, function
from vectrex_harness import VectrexTest

# `draw` is at $1210, and writes `score` at $C100.
GAME_BOY = """main:: enable 1
1$: halt
 call draw
 jr 1$
on_vblank:: reti
 .area DRAW (ABS)
 .org 0x1210
draw:: ld b, #9
again: dec b
 jr nz, again
 ld (0xC100), a
 ret
"""

WLA_SYM = """; this file was created with wlalink
[information]
version 3
[labels]
00:1210 draw
00:1212 _again
00:c100 RAM_USAGE_SLOT_2_BANK_0_START
[definitions]
0000c100 score
00001210 _sizeof_tiles
[addr-to-line mapping v2]
00001210 00:1210 1210 0001:0001:00000000
"""

RGBDS_MAP = """SUMMARY:
\tROMX: 1 byte used / 16383 free in 1 bank
ROM0 bank #0:
\tSECTION: $1210-$1218 ($0009 bytes) ["for bank #7"]
\t         $1210 = draw
\t         $1212 = draw.again
\t         ; Next fragment
ROMX bank #9:
\tSECTION: $4000 ($0001 byte) ["far"]
\t         $4000 = far
WRAM0 bank #0:
\t         $c100 = score
"""

NARROW_MAP = """\fASxxxx Linker V03.00 + NoICE + sdld,  page 1.
Hexadecimal  [32-Bits]
Area                       Addr        Size        Decimal Bytes (Attributes)
_CODE                  00000200    00000020 =          32. bytes (REL,CON)
        Value  Global            Value  Global            Value  Global
     00000200  _main     |    00001210  C$ab.c$12 |    00001210  _draw
     0000C100  _score
"""

Z88DK_MAP = """aaa      = $1210 ; const, public, , game_c, , game.c:1
heap     = $FFFFFFFFFFFFFFFF ; const, local, , crt_asm, , crt.asm:4
_draw    = $1210 ; addr, local, , game_c, code_compiler, game.c::draw::0::0:7
i_2      = $1212 ; addr, local, , game_c, code_compiler, game.c::draw::1::1:8
_score   = $C100 ; addr, public, , game_c, bss_compiler, game.c:2
__C_LINE_7_game_2ec = $1210 ; addr, local, , game_c, code_compiler, C:\\a\\game.c::x::0::7\t:7
__ASM_LINE_206_game_2ec = $1210 ; addr, local, , game_c, code_compiler, game.c:206
"""

# These are for vectrex.NAMED.
ASM6809_LST = f"""\
                      ; A comment
0108                  aaa     equ     $108
C880                  score   equ     $C880
0000  {"67" * 12} text    fcc     "gggggggggggg"
0108  7CC880          draw    inc     score
010B  39              1       rts
"""

ASM6809_SYM = "AAA\tequ\t264\ndraw\tequ\t264\nup\tequ\t-1\nhi\tequ\t/a b/\nscore\tequ\t51328\n"

LWASM_LST = """\
     C880             (         game.asm):00002         score   equ $C880
0108                  (         game.asm):00006         draw
                      (         game.asm):00007                 bump
0108 7CC880           (             bump):00001                 inc score

Symbol Table:
[ G] AAA                              0108
[ G] draw                             0108
[ L] inner                            010B
[ G] score                            C880
"""

GCC6809_MAP = """\fASxxxx Linker V05.00,  page 1.
Hexidecimal  [16-Bits]
Area                       Addr        Size        Decimal Bytes (Attributes)
         Value  Global                             Global Defined In Module
         -----  --------------------------------   ------------------------
          0108  l_.text
          0108  _draw                              main.c
          C880  _score                             main.c
Files Linked                              [ module(s) ]
..\\..\\gcc6809\\lib\\crt0.rel           [ crt0.c ]
.\\build\\lib\\main.rel                    [ main.c ]
"""

C64 = """
main    lda $d012
        cmp #250
        bne main
        jsr draw
        jmp main
draw    ldx #50
again   dex
        bne again
        rts
"""

# For that at $080D.
DASM_SYM = """--- Symbol List (sorted by symbol)
0.again                  081c              (R )
AAA                      081a
draw                     081a              (R )
down                     ffffffffffffffff
text                     68656c6c6f      str          "hello"
--- End of Symbol List.
"""

XA_LBL = "AAA, 0x081a, 0, 0x0000\ndraw, 0x081a, 0, 0x0000\nagain, 0x081c, 1, 0x0000\n"


def armips_sym(at):
    rows = "".join(f"{value:08X} {name}\n{value:08X} .dbl:0004\n" for name, value in at.items())
    return f"00000000 0\n{at['work']:08X} @@loop\n{at['draw']:08X} draw,00000010\n{rows}\x1a"


def names(run):
    return {each["name"] for each in run["functions"]}


class GameBoy(ProductTest):
    def setUp(self):
        super().setUp()
        self.build(GAME_BOY, symbols=False)

    def check(self, name, text):
        self.write(name, text)
        run = self.run_game("--watch", "score", fields=9)
        self.assertEqual(run["symbols"], [name])
        self.assertEqual(run["watched"][0]["writers"][0]["count"], calls(run, "draw"))
        self.assertGreater(calls(run, "draw"), 3)
        self.assertFalse(names(run) & {"_again", "draw.again", "i_2", "aaa"})
        return function(run, "draw")

    def test_wla_dxs_definitions_name_variables_and_its_section_labels_are_not_functions(self):
        self.check("game.sym", WLA_SYM)

    def test_a_sym_may_name_the_boot_rom_and_give_no_bank(self):
        self.check("game.sym", "BOOT:1210 boot\n00:1210 draw\nc100 score\n1210 aaa\n")

    def test_rgblinks_map(self):
        self.check("game.map", RGBDS_MAP)

    def test_sdccs_map_as_its_linker_writes_it(self):
        self.build(GAME_BOY + "score == 0xC100", symbols=False)
        for options in "-nim", "-nimw":
            self.tool("sdldgb", options, "-b", "_CODE=0x200", "game.ihx", "game.rel")
            self.check("game.map", (self.folder / "game.map").read_text())

    def test_a_line_number_that_a_narrow_map_may_have_cut_is_not_used(self):
        self.assertIsNone(self.check("game.map", NARROW_MAP)["line"])

    def test_z88dks_map(self):
        draw = self.check("game.map", Z88DK_MAP)
        self.assertEqual((draw["file"], draw["line"]), ("game.c", 7))

    def test_gb_studios_names_for_its_scripts_are_not_sdccs_records(self):
        self.check("game.noi", "DEF _draw 0x1210\nDEF GBVM$aaa$1 0x1210\nDEF _score 0xC100\n")

    def test_a_map_gives_way_to_other_files_and_one_of_tiles_is_passed_over(self):
        self.write("game.map", b"\0\1\2")
        self.assertEqual(self.run_game(fields=2)["symbols"], [])
        self.assert_refused(["game.gb", "--symbols", "game.map"], "not UTF-8 text")
        self.write("game.map", "0, 1, 2")
        self.assert_refused(["game.gb", "--symbols", "game.map"], "Game Boy", ".noi, .cdb, .sym")
        self.write("game.map", RGBDS_MAP)
        self.check("game.sym", WLA_SYM)


class Commodore(C64Test):
    HEAD = "* = 2049\n.byte 11, 8, 1, 0, $9e, 50, 48, 54, 49, 0, 0, 0\n"

    def test_each_list_names_routines_but_not_loops(self):
        self.tool(
            "64tass", "-q", self.write("game.s", self.HEAD + C64), "-o", "game.prg", "-l", "l"
        )
        self.program = "game.prg"
        in_decimal = (self.folder / "l").read_text()
        self.assertIn("2074", in_decimal)
        for name, text in ("a.lbl", in_decimal), ("a.sym", DASM_SYM), ("a.lbl", XA_LBL):
            with self.subTest(text):
                run = self.result("--symbols", self.write(name, text), fields=9)["runs"][0]
                self.assertGreater(calls(run, "draw"), 3)
                self.assertFalse(names(run) & {"again", "0.again"})


class Sam(ProductTest):
    program = "game.bin"

    def test_an_sld_that_has_only_lines_leaves_the_names_to_the_sym(self):
        self.tool("pasmo", self.write("game.asm", sam.SOURCE), "game.bin", "game.sym")
        self.write("game.sld", "|SLD.data.version|0\ngame.asm|32||0|-1|80|T|\n")
        self.assertEqual(function(self.run_game(*sam.RAW, fields=9), "draw")["line"], 32)


class Vectrex(VectrexTest):
    check_names = vectrex.Symbols.check_names

    def setUp(self):
        super().setUp()
        self.build(vectrex.NAMED, symbols=False)

    def place_of_draw(self, *options):
        draw = self.check_names(*options)
        return draw["file"], draw["line"]

    def test_asm6809s_listing(self):
        self.write("game.lst", ASM6809_LST)
        self.assertEqual(self.place_of_draw(), ("game.lst", 5))
        self.write("game.lst", ASM6809_LST.partition("\n")[2])
        self.assertEqual(self.place_of_draw(), ("game.lst", 4))

    def test_asm6809s_symbols(self):
        self.write("game.sym", ASM6809_SYM)
        self.check_names()

    def test_lwasms_listing_gives_the_sources_lines_unless_it_is_for_the_linker(self):
        self.write("game.lst", LWASM_LST)
        self.assertEqual(self.place_of_draw(), ("game.asm", 7))
        self.write("game.lst", LWASM_LST.replace("score   equ $C880", "        SECTION code"))
        self.write("game.map", vectrex.SYMBOLS["game.MAP"])
        self.assertEqual(self.place_of_draw(), (None, None))

    def test_gcc6809s_map_brings_the_listings_of_its_modules(self):
        (self.folder / "build" / "lib").mkdir(parents=True)
        option = "--symbols", self.write("build/game.map", GCC6809_MAP)
        self.assertEqual(self.place_of_draw(*option), (None, None))
        self.write("build/lib/main.rst", vectrex.SYMBOLS["game.rst"])
        self.assertEqual(self.place_of_draw(*option), ("main.rst", 4))


def chunk(value, kind, body=b"", *texts):
    counted = b"".join(bytes([len(text)]) + text for text in texts)
    return struct.pack("<IB", value, kind) + body + counted


class PlayStation(linked.LinkedTest):
    assert_read = linked.Maps.assert_read

    def setUp(self):
        super().setUp()
        self.at = self.addresses()

    def test_the_plain_listing_of_nm(self):
        for first in "         U absent\n", "801f0000 B _end\n":
            self.assert_read("game.map", first + (self.folder / "names").read_text())

    def test_armipss_sym(self):
        self.assert_read("game.sym", armips_sym(self.at))

    def test_psyqs_rarer_chunks_and_its_static_variables(self):
        content = (
            linked.psyq_sym(self.at) + chunk(0, 8, b"\3") + chunk(0, 0x9E, b"", b"a__Fv", b"a")
        )
        content += chunk(self.at["vsync"], 0x9C, bytes(28), b"A.C", b"wait")
        content += chunk(self.at["score"], 0x94, struct.pack("<2HI", 3, 4, 0), b"score")
        self.assertGreater(calls(self.assert_read("game.sym", content), "wait"), 10)
        self.assertTrue(self.run_of("--watch", "score")["watched"][0]["writers"])

    def test_overlays_at_one_address_have_no_lines(self):
        content = linked.psyq_sym(self.at)
        for count, line in (1, 48), (2, None):
            overlays = chunk(self.at["draw"], 0x98, struct.pack("<2I", 64, 4)) * count
            run = self.assert_read("game.sym", content[:8] + overlays + content[8:])
            self.assertEqual(function(run, "draw")["line"], line)

    def test_the_cpp_names_of_gcc_2_and_c_names_that_are_like_them(self):
        (self.folder / "game.elf").unlink()
        spellings = {
            "draw__FP7GsIMAGEPUl": "draw",
            "jump__4Heroi": "Hero::jump",
            "x__CQ24game4Hero": "game::Hero::x",
            "__4HeroRC4Hero": "Hero::Hero",
            "_._4Hero": "Hero::~Hero",
            "Game__Frame": "Game__Frame",
            "row__9": "row__9",
        }
        for linkers, sources in spellings.items():
            self.write("game.map", linked.psyq_map(self.at).replace(" draw", " " + linkers))
            self.assertIn(sources, names(self.result(fields=3)["runs"][0]))

    def test_an_ecoffs_lines_stop_at_the_end_of_their_procedure(self):
        content = bytearray(linked.ecoff(self.at))
        (file,) = struct.unpack_from("<I", content, 20 + 76)
        struct.pack_into("<I", content, file + 20, 2)
        struct.pack_into("<I", content, 20 + 36, len(content) + 4)
        struct.pack_into("<2I", content, 20 + 48, 1, len(content))
        content += struct.pack("<7I", 2, 7, self.at["draw"], 14 | 1 << 6, 7, 12, 8 | 1 << 6)
        self.assert_read("game.ecoff", bytes(content))
        listed = self.run_of("--function", "draw")["listings"][0]["instructions"]
        self.assertEqual([each["line"] for each in listed[:4]], [3, 3, 303, None])

    def test_a_mark_of_the_linkers_script_does_not_name_the_code_at_it(self):
        rows = "".join(f"{name} T {value:x}\n" for name, value in self.at.items())
        marks = f"__text_start T {self.at['draw']:x}\n_ftext T {self.at['work']:x}\n"
        self.assert_read("game.map", marks + rows)

    def test_a_cold_part_is_of_its_function(self):
        self.build(
            "volatile int score;\n"
            "__attribute__((cold, noinline)) void rare(void) { work(1); }\n"
            "__attribute__((noinline)) void Game__Fill(void) {\n"
            "if (blanks == 12) { rare(); score = 1; }\n"
            'work(900); asm volatile("nop"); }\n'
            "int main(void) { take_interrupts(1); for (;;) { vsync(); Game__Fill(); } }"
        )
        options = "-O2", "-freorder-blocks-and-partition", "-o", "game.elf", "game.c"
        self.tool("mipsel-linux-gnu-gcc", *linked.FLAGS, *options)
        self.program = "game.elf"
        run = self.run_of("--watch", "score")
        paths = call_paths(run)
        self.assertTrue(any(path.endswith(">Game__Fill>rare") for path in paths))
        self.assertFalse([path for path in paths if "cold" in path])
        self.assertIn("Game__Fill.cold+0x", str(run["watched"][0]["writers"]))
