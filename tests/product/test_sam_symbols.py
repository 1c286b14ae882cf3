"""The SAM Coupé's symbol files, and names where any page can be at any address."""

from harness import ProductTest, call_paths, calls, function

LMPR, HMPR = 250, 251

# It starts at $8000 in page 1, moves that page to $0000, and calls $8000 in pages 3 and 5.
SOURCE = f"""
        org 0
        di
        ld a, $21
        out ({LMPR}), a
        jp main
main:   ld sp, $4000
        ld a, 3
        call copy
        ld a, 5
        call copy
frame:  call sync
        call draw
        ld a, 3
        out ({HMPR}), a
        call far
        ld a, 5
        out ({HMPR}), a
        call far
        ld hl, counter
        inc (hl)
        jr frame
copy:   out ({HMPR}), a
        ld a, $C9
        ld (far), a
        ret
        org $40
sync:   in a, (249)
        and 8
        jr nz, sync
        ret
        org $50
draw:   ld b, 99
again:  djnz again
        jp sound
        org $60
sound:  ld a, 1
        ret
counter: db 0
far     equ $8000
LIVES   equ $50
speed   equ $55
"""

PYZ80_MAP = """0008=main
0040=sync
0050=draw
0052=@again:31
0060=sound
0063=counter
8000=far
"""

SJASMPLUS_SYM = """LIVES: EQU 0x00000050
gfx.draw: EQU 0x00000050
gfx.draw.again: EQU 0x00000052
main: EQU 0x00000008
sound: EQU 0x00000060
sound.end: EQU 0x00000062
"""

SLD = """|SLD.data.version|1
|| A remark
game.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:32,slots.count:4,slots.adr:0,16384,32768,49152
game.asm|2||0|-1|84|L|,speed,,+equ
game.asm|7||0|1|8|L|,main,
game.asm|29||0|-1|80|L|gfx,,,+module
game.asm|32||0|1|80|F|gfx.draw
game.asm|32||0|1|80|L|gfx,draw,,+used
game.asm|32||0|1|80|T|
game.asm|33||0|1|82|L|gfx,draw,again,+local,+used
game.asm|33:8:18||0|1|82|T|
game.asm|34||0|1|84|T|
game.asm|36||0|1|96|L|,sound,
game.asm|38||0|1|99|L|,counter,
game.asm|50||0|3|32768|L|,tiles,
game.asm|60||0|5|32768|L|,sprites,
"""

NOI = """DEF s__CODE 0x50
DEF _main 0x8
DEF _draw 0x50
DEF C$game.c$12$0_0$2 0x50
DEF _sound 0x60
LOAD game.ihx
"""

RAW = "--machine", "sam", "--load", "0x8000"


class Symbols(ProductTest):
    program = "game.bin"

    def setUp(self):
        super().setUp()
        self.tool("pasmo", self.write("game.asm", SOURCE), "game.bin", "pasmo.sym")

    def run_with(self, name, text, *options):
        self.write(name, text)
        return self.run_game(*RAW, *options, fields=30)

    def run_with_pasmo(self, *options):
        return self.run_with("game.sym", (self.folder / "pasmo.sym").read_text(), *options)

    def listing(self, run):
        return run["listings"][0]["instructions"]

    def test_pasmos_labels_are_functions_only_if_called(self):
        names = {function["name"] for function in self.run_with_pasmo()["functions"]}
        self.assertLessEqual({"sync", "draw", "copy"}, names)
        self.assertFalse({"again", "frame", "sound", "LIVES", "speed"} & names)

    def test_two_pages_at_one_address_are_two_functions(self):
        run = self.run_with("game.map", PYZ80_MAP)
        far = [each for each in run["functions"] if each["name"] == "far" and each["calls"] > 1]
        places = sorted((each["bank"], each["address"]) for each in far)
        self.assertEqual(places, [(3, 0x8000), (5, 0x8000)])

    def use_routines(self, first, second):
        """Puts one at `far` in page 3, and one in page 5."""
        copier = "copy: out (251), a\n ld de, far\n ld bc, 64\n ldir\n ret\n"
        source = SOURCE.split("copy:")[0] + " org $40" + SOURCE.split("org $40")[1]
        for page, label in (3, "first"), (5, "second"):
            source = source.replace(
                f"{page}\n        call copy", f"{page}\n ld hl, {label}\n call copy"
            )
        source += f" org $100\n{copier} org $200\nfirst:\n{first}\n org $300\nsecond:\n{second}\n"
        self.tool("pasmo", self.write("game.asm", source + " org $340\n nop"), "game.bin")

    def test_copies_of_a_routine_in_two_pages_are_one_function(self):
        routine = " ld b, {}\n djnz $\n" + " inc c\n" * 20 + " ret"
        self.use_routines(routine.format(100), routine.format(50))
        run = self.run_with("game.map", PYZ80_MAP, "--function", "far")
        (far,) = (each for each in run["functions"] if each["name"] == "far" and each["calls"] > 1)
        self.assertAlmostEqual(far["calls"], 2 * calls(run, "draw"), delta=2)
        (listing,) = (each for each in run["listings"] if len(each["instructions"]) == 23)
        self.assertAlmostEqual(listing["instructions"][1]["count"], 75 * far["calls"], delta=100)
        self.use_routines(routine.format(100), routine.format(50).replace("inc", "dec"))
        run = self.run_with("game.map", PYZ80_MAP)
        far = [each for each in run["functions"] if each["name"] == "far" and each["calls"] > 1]
        self.assertEqual(len(far), 2)

    def test_sdccs_names_are_only_for_pages_that_hold_what_it_linked(self):
        self.use_routines(" inc c\n" * 20 + " ret", " dec c\n" * 20 + " ret")
        self.write("game.ihx", ":15800000" + "0D" * 20 + "C99E\n:00000001FF\n")
        run = self.run_with("game.noi", NOI + "DEF _far 0x8000\n")
        far = {each["bank"]: each["name"] for each in run["functions"] if each["address"] == 0x8000}
        self.assertEqual((far[3], far[5]), ("03:8000", "far"))
        self.write("game.ihx", ":15800000\n")
        self.assert_refused((self.program, *RAW), "game.ihx:1", "expected")

    def test_pyz80s_globals_are_entered_by_jumps_and_its_locals_are_not(self):
        run = self.run_with("game.map", PYZ80_MAP)
        self.assertTrue(any(path.endswith("main>draw>sound") for path in call_paths(run)))
        self.assertEqual(calls(run, "@again:31"), 0)
        self.assertIn("@again:31:", self.command(self.program, *RAW, "--function", "draw").stdout)

    def test_a_branch_to_one_of_pyz80s_globals_is_no_call(self):
        for jump in "jr sound", "jp z, sound\n jp nz, sound":
            source = self.write("game.asm", SOURCE.replace("jp sound", jump))
            self.tool("pasmo", source, "game.bin")
            run = self.run_with("game.map", PYZ80_MAP)
            self.assertEqual([calls(run, name) > 0 for name in ("draw", "sound")], [True, False])

    def test_a_computed_jump_to_one_is(self):
        source = SOURCE.replace("jp sound", "ld hl, sound\n jp (hl)")
        self.tool("pasmo", self.write("game.asm", source), "game.bin")
        self.assertGreater(calls(self.run_with("game.map", PYZ80_MAP), "sound"), 9)

    def test_the_label_at_the_entry_names_the_root_only_if_its_page_stays_there(self):
        roots = {path.split(">")[0] for path in call_paths(self.run_with("game.map", PYZ80_MAP))}
        self.assertEqual(roots, {"(start)"})
        self.tool("pasmo", self.write("game.asm", " org $8000\n di\n jr $"), "game.bin")
        self.assertIn("far", call_paths(self.run_with("game.map", PYZ80_MAP)))

    def test_a_map_with_no_locals_is_a_plain_list(self):
        run = self.run_with("game.map", PYZ80_MAP.replace("@again:31", "again"))
        self.assertEqual([calls(run, name) > 0 for name in ("draw", "again")], [True, False])

    def test_sjasmplus_labels_with_locals_are_functions(self):
        run = self.run_with("game.sym", SJASMPLUS_SYM)
        self.assertTrue(any(path.endswith(">gfx.draw>sound") for path in call_paths(run)))
        self.assertEqual(calls(run, "gfx.draw.again") + calls(run, "LIVES"), 0)

    def test_an_sld_names_each_page_and_gives_lines(self):
        self.write("game.sym", "other: EQU 0x00008000\n")
        run = self.run_with("game.sld", SLD, "--function", "gfx.draw")
        self.assertEqual([function(run, name)["bank"] for name in ("tiles", "sprites")], [3, 5])
        self.assertEqual([each["line"] for each in self.listing(run)], [32, 33, 34])
        self.assertEqual(calls(run, "speed") + calls(run, "other"), 0)

    def test_the_pages_of_an_sld_count_only_if_the_source_picks_them(self):
        unpicked = SLD.replace("|0|1|", "|0|7|").replace("|0|3|", "|0|2|")
        for text in unpicked, SLD.replace("count:32", "count:8").replace("|0|1|", "|0|0|"):
            run = self.run_with("game.sld", text, "--function", "gfx.draw")
            self.assertEqual([each["line"] for each in self.listing(run)], [32, 33, 34])

    def test_an_empty_sld_leaves_the_names_to_the_sym(self):
        self.write("game.sld", "|SLD.data.version|1\n")
        self.assertTrue(calls(self.run_with("game.sym", SJASMPLUS_SYM), "gfx.draw"))

    def test_sdccs_names_and_lines_follow_the_code_and_its_map_is_passed_over(self):
        self.write("game.map", "\fASxxxx Linker V03.00 + NoICE + sdld,  page 1.\n")
        run = self.run_with("game.noi", NOI)
        self.assertEqual(function(run, "draw")["line"], 12)
        self.assertTrue(calls(run, "sound"))

    def test_a_wait_is_chosen_by_a_name_or_an_address_with_no_page(self):
        for place in "sound", "0060", "01:0060":
            run = self.run_with("game.map", PYZ80_MAP, "--wait", place)
            declared = [wait for wait in run["pacing"]["waits"] if wait["kind"] == "declared"]
            self.assertEqual([wait["symbol"] for wait in declared], ["sound"], place)

    def test_a_script_reads_a_variable_in_the_page_that_is_there_at_the_time(self):
        for place in "counter", "$0063":
            self.write("keys.txt", f"at 2 poke {place} 100\nwait until {place} >= 110\nend\n")
            run = self.run_with("game.map", PYZ80_MAP, "--input", "keys.txt")
            self.assertAlmostEqual(run["fields"], 12, delta=1)

    def test_paging_is_a_function_with_no_code(self):
        run = self.run_with("game.map", PYZ80_MAP, "--function", "(paging)")
        self.assertGreaterEqual(calls(run, "(paging)"), 2 * calls(run, "draw"))
        self.assertEqual(self.listing(run), [])

    def test_a_broken_file_is_refused_by_its_line(self):
        for name, text in (
            ("a.map", "0050=draw\n0060\n"),
            ("a.sym", "draw EQU 050H\nsound EQU\n"),
            ("a.sld", "|SLD.data.version|1\ngame.asm|1||0|1|x|T|\n"),
        ):
            words = self.program, *RAW, "--symbols", self.write(name, text)
            self.assert_refused(words, f"{name}:2", "expected")
