"""Hardware that the outside suites cover only with very large ROMs."""

from harness import ProductTest, calls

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
