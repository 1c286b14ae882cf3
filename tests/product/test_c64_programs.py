"""The C64's kinds of program, its drive, firmware, keys and picture."""

import shutil
import struct

from c64_harness import OPEN_ROMS, C64Test, crt
from harness import calls
from PIL import Image

IDLE = "idle sei\n- +wait_for 250\n +work 5\n jmp -\n"
PASSES = f"main jsr passed\n{IDLE}"

# Calls the routine at $0700 if the check passes. It runs from RAM, so it may switch banks.
CARTRIDGE = """
        * = {origin}
        !word start, start
        !byte $c3, $c2, $cd, $38, $30
start   sei
        ldx #$ff
        txs
        lda #$37
        sta $01
        lda #$2f
        sta $00
        ldx #0
-       lda body,x
        sta $0400,x
        inx
        bne -
        lda #$60
        sta $0700
        jmp $0400
body    !pseudopc $0400 {{
        {check}
        bne +
        jsr $0700
+       jmp *
}}
        * = {origin} + $1ffa
        !word start, start, start
"""


def tape(program):
    """A T64 with the end address that one converter gave to all."""
    header = b"C64S tape image file".ljust(32, b"\0") + struct.pack("<HHH", 0x100, 1, 1).ljust(32)
    entry = struct.pack("<BBHHHII", 1, 0x82, 0x801, 0xC3C6, 0, 96, 0) + b"GAME".ljust(16)
    return header + entry + program[2:]


class Programs(C64Test):
    def passes(self, *options, **keywords):
        return calls(self.run_game(*options, **keywords), "passed")

    def test_a_program_may_load_under_the_chips(self):
        check = (
            "main sei\n lda #$34\n sta $01\n ldx $d020\n inc $01\n cpx #$5a\n bne idle\n jsr"
            " passed\n"
        )
        self.build(check + IDLE + "* = $d020\n !byte $5a")
        self.assertEqual(self.passes(), 1)

    def test_a_program_with_no_basic_line_starts_where_it_loads(self):
        self.assemble("* = $c000\n jsr there\n jmp *\nthere rts", "game.prg", "-f", "cbm")
        self.assertEqual(calls(self.run_game(), "00:C006"), 1)

    def test_a_plain_binary_is_placed_with_load(self):
        self.program = "game.bin"
        self.assemble("* = $4000\n jsr there\n jmp *\nthere rts", self.program)
        self.assertEqual(calls(self.run_game("--machine", "c64", "--load", "$4000"), "00:4006"), 1)
        self.assert_refused([self.program, "--load", "4000"], "--machine")
        self.assert_refused([self.program, "--machine", "c64", "--load", "fffe"], "do not fit")

    def test_a_tape_with_a_wrong_end_address(self):
        self.program = self.write("game.t64", tape(self.build(PASSES)))
        self.assertEqual(self.passes(), 1)

    def test_a_tape_with_that_address_may_hold_more(self):
        check = "main ldx $c400\n cpx #$5a\n bne idle\n jsr passed\n"
        program = self.build(check + IDLE + "* = $c400\n !byte $5a")
        self.program = self.write("game.t64", tape(program))
        self.assertEqual(self.passes(), 1)

    def test_a_p00_is_its_program_whatever_its_name(self):
        content = b"C64File\0" + b"GAME".ljust(18, b"\0") + self.build(PASSES)
        for name in "game.p00", "game.prg":
            self.program = self.write(name, content)
            self.assertEqual(self.passes(), 1)

    def test_a_first_program_whose_chain_breaks_is_refused(self):
        self.build(PASSES + "!fill 600")
        self.tool("cc1541", "-q", "-f", "game", "-w", "game.prg", "game.d64")
        image = (self.folder / "game.d64").read_bytes()
        self.write("game.d64", bytes([77, 5]) + image[2:])
        self.assert_refused(["game.d64", "--firmware", OPEN_ROMS], "damaged", "track 77, sector 5")

    def test_bad_files_are_refused_by_name(self):
        files = {
            "a.prg": (b"\x01", "truncated"),
            "b.prg": (b"\x00\xff" + bytes(300), "do not fit"),
            "c.d64": (bytes(1000), "174,848"),
            "d.d64": (bytes(174848), "no program"),
            "e.t64": (bytes(100), "no header"),
            "f.crt": (bytes(100), "no CRT header"),
            "g.crt": (crt(3, 0, 0, [(0, 0x8000, bytes(8192))]), "type 3"),
            "h.crt": (crt(0, 0, 1, [(0, 0x8000, bytes(8192))])[:-9], "truncated"),
            "i.crt": (crt(0, 0, 1, [(0, 0x8000, bytes(8192))]), "CBM80"),
            "j.crt": (crt(19, 0, 1, [(n, 0x8000, bytes(8192)) for n in (0, 1)])[:-8200], "off"),
            "k.d81": (bytes(1000), "819,200"),
            "l.g64": (b"GCR-1541" + bytes(99), "1541"),
            "m.tap": (b"C64-TAPE-RAW" + bytes(99), "tape deck"),
        }
        for name, (content, cause) in files.items():
            with self.subTest(name):
                self.assert_refused(
                    [self.write(name, content), "--firmware", OPEN_ROMS], name, cause
                )

    def test_a_jam_and_a_return_to_basic_stop_the_run(self):
        for source, cause in ("main !byte 2", "jams the processor"), ("main rts", "prompt"):
            with self.subTest(source):
                self.assertIn(cause, self.profile(source, status=3)["stopped"])

    def test_keys_and_both_joysticks(self):
        reads = {
            "fire": (0xFF, 0, 0xEF),
            "p2-left": (0xFF, 1, 0xFB),
            "space": (0x7F, 1, 0xEF),
            "w": (0xFD, 1, 0xFD),
        }
        for button, (rows, port, value) in reads.items():
            with self.subTest(button):
                wait = (
                    f"main sei\n lda #{rows}\n sta $dc00\n- lda $dc00+{port}\n cmp #{value}\n"
                    " bne -\n"
                )
                self.build(wait + " jsr passed\n" + IDLE)
                self.assertEqual(
                    self.passes("--input", self.write("a.txt", f"at 9 press {button}")), 1
                )
                self.assertEqual(self.passes("--input", self.write("b.txt", "at 9 press q+up")), 0)

    def test_restore_is_an_nmi(self):
        self.build(
            "main lda #<nmi\n sta $318\n lda #>nmi\n sta $319\n" + IDLE + "nmi jsr passed\n rti"
        )
        self.assertEqual(
            self.passes("--input", self.write("a.txt", "every 50 from 9 press restore")), 4
        )

    def test_sprites_collide_only_where_their_pixels_meet(self):
        source = """
            main    lda #$80
                    sta $0340
                    lda #13
                    sta $07f8
                    sta $07f9
                    lda #100
                    sta $d000
                    sta $d001
                    sta $d003
                    lda #{}
                    sta $d002
                    ldx #62
                    lda #0
            -       sta $0340,x
                    dex
                    bne -
                    lda #3
                    sta $d015
                    sei
            -       +wait_for 250
                    +work 2
                    lda $d01e
                    cmp #3
                    bne -
                    jsr passed
                    jmp -
        """
        self.assertGreater(calls(self.profile(source.format(100)), "passed"), 195)
        self.assertEqual(calls(self.profile(source.format(101)), "passed"), 0)

    def test_the_sids_noise_differs_from_read_to_read(self):
        setup = "main lda #$ff\n sta $d40f\n lda #$80\n sta $d412\n sei\n"
        self.build(setup + "- +wait_for 250\n +work 2\n lda $d41b\n bmi -\n jsr passed\n jmp -")
        self.assertAlmostEqual(self.passes(), 100, delta=25)

    def test_the_picture_has_the_border_of_each_line(self):
        self.build(
            "main sei\n- +wait_for 100\n lda #1\n sta $d020\n +wait_for 200\n lda #0\n sta $d020\n"
            " jmp -"
        )
        self.run_game("--screenshot", "shot.png")
        with Image.open(self.folder / "shot.png") as picture:
            self.assertEqual(picture.size, (384, 272))
            white = [row + 16 for row in range(272) if picture.getpixel((380, row)) == (255,) * 3]
        self.assertEqual(white, list(range(100, 200)))


class Cartridges(C64Test):
    program = "game.crt"

    def passes(self, kind, exrom, game, check, more=(), origin=0x8000, options=()):
        boot = self.assemble(CARTRIDGE.format(origin=origin, check=check), "boot.bin")
        self.write(self.program, crt(kind, exrom, game, [(0, origin, boot), *more]))
        return calls(self.run_game(*options, fields=40), "00:0700")

    def test_each_kind_maps_its_banks(self):
        marked = b"\x5a" * 8192
        switch = "lda #{}\n sta $de00\n lda ${:x}\n cmp #$5a"
        kinds = {
            "8K": (0, 0, 1, "lda $8004\n cmp #$c3"),
            "16K": (0, 0, 0, "lda $a000\n cmp #$5a", [(0, 0xA000, marked)]),
            "Ultimax": (0, 1, 0, "lda $8000\n cmp #$5a", [(0, 0x8000, marked)], 0xE000),
            "Ocean": (5, 0, 0, switch.format(0x91, 0xA000), [(17, 0xA000, marked)]),
            "Magic Desk": (19, 0, 1, switch.format(3, 0x8000), [(3, 0x8000, marked)]),
            "Magic Desk, off": (19, 0, 1, "lda #$5a\n sta $8000\n" + switch.format(0x80, 0x8000)),
            "EasyFlash": (
                32,
                1,
                0,
                "lda #7\n sta $de02\n" + switch.format(9, 0xA000),
                [(9, 0xA000, marked)],
                0xE000,
            ),
            "GMod2": (60, 0, 1, switch.format(33, 0x8000), [(33, 0x8000, marked)]),
        }
        for name, arguments in kinds.items():
            with self.subTest(name):
                self.assertEqual(self.passes(*arguments), 1)

    def test_two_chips_of_4k_make_one_of_8k(self):
        boot = self.assemble(CARTRIDGE.format(origin=0x8000, check="lda $9000\n cmp #$5a"), "boot")
        chips = [(0, 0x8000, boot[:4096]), (0, 0x9000, b"\x5a" * 4096)]
        self.write(self.program, crt(0, 0, 1, chips))
        self.assertEqual(calls(self.run_game(fields=40), "00:0700"), 1)

    def test_a_packet_whose_length_is_too_great_hides_no_bank(self):
        check = "lda #1\n sta $de00\n lda $8000\n cmp #$5a"
        self.passes(19, 0, 1, check, [(1, 0x8000, b"\x5a" * 8192)])
        image = (self.folder / self.program).read_bytes()
        self.write(self.program, image.replace(b"CHIP\0\0\x20\x10", b"CHIP\0\0\x40\x10"))
        self.assertEqual(calls(self.run_game(fields=40), "00:0700"), 1)

    def test_easyflash_can_be_programmed_and_erased(self):
        unlock = "lda #$aa\n sta $8555\n lda #$55\n sta $82aa\n"
        program = unlock + "lda #$a0\n sta $8555\n lda #$5a\n sta $8123\n"
        erase = unlock + "lda #$80\n sta $8555\n" + unlock + "lda #$30\n sta $8000\n"
        for steps, value in (program, 0x5A), (program + erase, 0xFF), ("sta $8123\n", 0xFF):
            check = f"lda #8\n sta $de00\n {steps} lda $8123\n cmp #{value}"
            self.assertEqual(self.passes(32, 1, 0, check, origin=0xE000), 1)

    def test_gmod2_reads_its_save_from_the_eeprom(self):
        bits = "110" + f"{5:010b}"
        clock = "lda #{0}\n sta $de00\n ora #$20\n sta $de00\n"
        check = "".join(clock.format(0x40 | int(bit) << 4) for bit in bits)
        check += (
            f"ldx #8\n- {clock.format(0x40)} lda $de00\n asl\n rol $02\n dex\n bne -\n lda $02\n"
            " cmp #$5a"
        )
        save = self.write("game.sav", bytes(10) + b"\x5a" + bytes(2037))
        self.assertEqual(self.passes(60, 0, 1, check, options=("--save", save)), 1)
        self.assertEqual(self.passes(60, 0, 1, check), 0)


class Drive(C64Test):
    program = "game.d64"

    def on_disk(self, body, status=0, placing=()):
        headers = "".join(f"#include <{name}.h>\n" for name in ("cbm", "string"))
        source = (
            f"{headers}char b[999];\nvoid passed(void) {{}}\nvoid main(void) {{ {body}; for (;;);"
            " }\n"
        )
        self.write("game.c", source)
        self.tool("cl65", "-t", "c64", "-Ln", "game.lbl", "-o", "game.prg", "game.c")
        self.write("level", b"\x00\xc0" + bytes(range(256)) * 2 + b"END\0")
        files = "-f", "game", "-w", "game.prg", *placing, "-f", "level", "-w", "level"
        self.tool("cc1541", "-q", *files, self.program)
        before = (self.folder / self.program).read_bytes()
        run = self.run_game(status=status)
        self.assertEqual((self.folder / self.program).read_bytes(), before)
        (self.folder / self.program).unlink()
        return run

    def test_files_blocks_and_errors_through_the_kernal(self):
        status = 'cbm_open(15, 8, 15, ""); cbm_read(15, b, 40); if (!memcmp(b, "{}", 2))'
        bodies = {
            "load": 'if (cbm_load("level", 8, b) == 516 && b[514] == 0x44)',
            "pattern": 'if (cbm_load("0:l?v*", 8, b) == 516)',
            "read": 'cbm_open(2, 8, 0, "level"); if (cbm_read(2, b, 999) == 518 && b[257] == 255)',
            "directory": (
                'cbm_load("$", 8, b); if (!memcmp(b + 60 + 9, "\\"level\\"", 7) || strstr(b + 66,'
                ' "level"))'
            ),
            "block": (
                'cbm_open(2, 8, 2, "#"); cbm_open(15, 8, 15, "u1 2 0 18 1"); cbm_read(2, b, 256);'
                ' if (!memcmp(b + 5, "game", 4))'
            ),
            "missing": 'cbm_open(2, 8, 2, "nothing");' + status.format(62),
            "protected": 'cbm_open(2, 8, 2, "scores,s,w");' + status.format(26),
        }
        for name, body in bodies.items():
            with self.subTest(name):
                self.assertEqual(calls(self.on_disk(body + " passed()"), "passed"), 1)

    def test_the_larger_disks_have_their_files_on_any_track(self):
        body = 'if (cbm_load("level", 8, b) == 516 && b[514] == 0x44) passed()'
        for self.program, track in ("game.d71", "61"), ("game.d81", "41"):
            with self.subTest(self.program):
                self.assertEqual(calls(self.on_disk(body, placing=("-r", track)), "passed"), 1)

    def test_a_d81_is_not_taken_for_a_sam_coupes_disk(self):
        self.build(PASSES)
        self.tool("cc1541", "-q", "-f", "game", "-w", "game.prg", "game.d81")
        self.program = self.write("game.dsk", (self.folder / "game.d81").read_bytes())
        self.assertEqual(calls(self.run_game(), "passed"), 1)

    def test_code_sent_to_the_drive_stops_the_run(self):
        run = self.on_disk('cbm_open(15, 8, 15, "m-e\\x01\\x05")', status=3)
        self.assertIn("1541", run["stopped"])

    def test_a_loader_may_fall_back_on_the_kernal(self):
        run = self.on_disk(
            'cbm_open(15, 8, 15, "m-e\\x01\\x05"); if (cbm_load("level", 8, b)) passed()'
        )
        self.assertEqual(calls(run, "passed"), 1)


class Firmware(C64Test):
    def changed_roms(self, folder):
        shutil.copytree(OPEN_ROMS, self.folder / folder)
        kernal = self.folder / folder / "kernal"
        kernal.write_bytes(kernal.read_bytes()[:0x1700] + b"\1" + kernal.read_bytes()[0x1701:])

    def test_conio_runs_on_open_roms(self):
        body = (
            "clrscr(); textcolor(2); cputsxy(3, 4, \"x\"); if (cgetc() == 'k' && (COLOR_RAM[163] &"
            " 15) == 2) passed();"
        )
        self.write(
            "game.c",
            (
                "#include <c64.h>\n#include <conio.h>\nvoid passed(void) {}\nvoid main(void) {"
                f" {body} for (;;); }}"
            ),
        )
        self.tool("cl65", "-t", "c64", "-Ln", "game.lbl", "-o", "game.prg", "game.c")
        run = self.run_game("--input", self.write("play.txt", "at 30 press k"))
        self.assertEqual((calls(run, "passed"), run["firmware"]), (1, "Open ROMs"))

    def test_a_routine_that_open_roms_lacks_is_named_with_the_cure(self):
        for address, part in ("$E716", "KERNAL"), ("$B391", "BASIC"):
            with self.subTest(part):
                stopped = self.profile(f"main jsr {address}\n jmp *", status=3)["stopped"]
                for phrase in address, part, "rastertime firmware add":
                    self.assertIn(phrase, stopped)

    def test_added_firmware_is_kept_and_used(self):
        self.build(PASSES)
        self.changed_roms("roms")
        self.assertEqual(self.with_home("firmware", "add", "roms").returncode, 0)
        shutil.rmtree(self.folder / "roms")
        self.assertRegex(
            self.with_home("firmware").stdout, r"c64: kernal with CRC \w{8}\n.*data/rastertime"
        )
        self.assertIn("firmware: kernal with CRC", self.with_home("game.prg", "--fields", 9).stdout)

    def test_vices_firmware_is_found_unasked(self):
        self.changed_roms(".local/share/vice/C64")
        self.assertIn("share/vice/C64/kernal", self.with_home("firmware").stdout)

    def test_what_is_not_firmware_is_refused(self):
        self.build(PASSES)
        self.assert_refused(["firmware", "add", "game.prg"], "game.prg", "no machine's firmware")
        self.assert_refused(["game.prg", "--firmware", "nowhere"], "nowhere", "no ROM")
