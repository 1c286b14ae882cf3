"""Cartridges that the outside suites do not cover, or only with very large ROMs."""

from harness import BANKED, ProductTest, calls

BANK = 0x4000


class Cartridges(ProductTest):
    def test_mbc5_reaches_every_bank_of_8_mib(self):
        source = """
            main::  ld de, #2
            1$:     ld hl, #0x2000
                    ld (hl), e
                    ld h, #0x30
                    ld (hl), d
                    ld a, (0x4000)
                    cp e
                    call nz, missed
                    ld a, (0x4001)
                    cp d
                    call z, passed
                    inc de
                    bit 1, d
                    jr z, 1$
            2$:     jr 2$"""
        rom = bytearray(self.build(source, ["-yt", "0x19"]).read_bytes())
        rom[0x148] = 8
        for bank in range(2, 512):
            rom += bank.to_bytes(2, "little").ljust(BANK, b"\0")
        self.write("game.gb", bytes(rom))
        run = self.run_game(fields=10)
        self.assertEqual((calls(run, "passed"), calls(run, "missed")), (510, 0))

    def test_a_type_with_ram_and_no_size_has_one_bank(self):
        source = """
            main::  ld a, #0x0A
                    ld (0x0000), a
                    ld (0xBFFF), a
                    ld a, (0xBFFF)
                    cp #0x0A
                    call z, passed
            1$:     jr 1$"""
        for kind, passes in ("0x03", 1), ("0x1A", 1), ("0x01", 0):
            run = self.profile(source, header=["-yt", kind], fields=10)
            self.assertEqual(calls(run, "passed"), passes)

    def test_blank_logos_do_not_make_a_multicart(self):
        source = """
            main::  ld a, #17
                    ld (0x2000), a
                    ld a, (0x7FFF)
                    cp #0x5A
                    call z, passed
            1$:     jr 1$"""
        rom = bytearray(self.build(source, ["-yt", "1"]).read_bytes().ljust(64 * BANK, b"\0"))
        rom[0x104:0x134] = bytes(48)
        rom[18 * BANK - 1] = 0x5A
        self.write("game.gb", bytes(rom))
        self.assertEqual(calls(self.run_game(fields=10), "passed"), 1)

    def test_code_that_has_run_before_follows_a_change_of_bank(self):
        source = """
            main::  ld c, #10
            1$:     ld b, #1
            2$:     ld a, b
                    ld (0x2000), a
                    call 0x3FFE ; an `ld a, n` whose operand is the bank's first byte
                    cp b
                    call z, passed
                    call 0x4010 ; selects the other bank, and runs on in it
                    cp b
                    call nz, passed
                    inc b
                    ld a, b
                    cp #3
                    jr nz, 2$
                    dec c
                    jr nz, 1$
            3$:     jr 3$"""
        rom = bytearray(self.build(source, BANKED).read_bytes())
        rom[BANK - 1] = 0x3E
        rom[BANK - 2] = 0
        for bank in 1, 2:
            switch = bytes([0x3E, 3 - bank, 0xEA, 0x00, 0x20, 0x3E, bank, 0xC9])
            code = bytes([bank, 0xC9]).ljust(0x10) + switch
            start, end = bank * BANK, bank * BANK + len(code)
            rom[start:end] = code
        self.write("game.gb", bytes(rom))
        self.assertEqual(calls(self.run_game(fields=10), "passed"), 40)
