"""What Pan Docs says of the Game Boy's chips, where no outside suite checks it."""

from harness import COLOUR, ProductTest, said

PRELUDE = """
NR11 = 0x11
NR12 = 0x12
NR13 = 0x13
NR14 = 0x14
NR30 = 0x1A
NR32 = 0x1C
NR33 = 0x1D
NR34 = 0x1E
NR42 = 0x21
NR43 = 0x22
NR44 = 0x23
NR52 = 0x26
WAVE = 0x30
TIMA = 0x05
WX = 0x4B
HDMA2 = 0x52
HDMA4 = 0x54
PCM12 = 0x76
PCM34 = 0x77

.macro show register
        ldh a, (register)
        call say
.endm

say::   ld d, d
        jr 1$
        .dw 0x6464, 0
        .ascii "%A%"
1$:     ret

; Shows every bit that the register at C holds over the next 256 readings.
show_any::
        ld de, #0
1$:     ldh a, (c)
        or e
        ld e, a
        dec d
        jr nz, 1$
        jr say

main::  out NR52, 0
        out NR52, 0x80
"""

# From line 16, every other line reads STAT an M-cycle later. It shows how many saw mode 3.
MODE_3 = """
        out IE, 2
        out STAT, 0x40
        until_line 144
        ld bc, #0x1000
        ld hl, #slide + 24
    1$: ld a, b
        ldh (LYC), a
        out IF, 0
        halt
        nop
        call sample
        dec hl
        inc b
        inc b
        bit 6, b
        jr z, 1$
        ld a, c
        call say
        jr end
    sample: jp (hl)
    slide: .rept 73
        nop
        .endm
        ldh a, (STAT)
        and #1
        add c
        ld c, a
        ret"""


class Chips(ProductTest):
    def shown(self, source, *options, fields=10):
        source = f"{PRELUDE}{source}\nend: jr end"
        run = self.profile(source, *options, header=COLOUR, fields=fields)
        return [int(text[1:], 16) for text in said(run)]

    def test_a_pulse_starts_low_and_a_write_can_raise_its_volume(self):
        source = """
            out NR11, 0x80 ; its first step would be high
            out NR12, 0x58
            out NR14, 0x80
            show PCM12
            out NR13, 0xF0
            out NR14, 0x87
            out NR12, 0x08
            out NR12, 0x08
            ld c, #PCM12
            call show_any"""
        self.assertEqual(self.shown(source), [0, 7])

    def test_the_wave_plays_its_last_byte_until_it_fetches_another(self):
        source = """
            out WAVE, 0x9C
            out NR30, 0x80
            out NR32, 0x20
            out NR34, 0x80 ; a sample is nine lines
            show PCM34
            work 12
            out NR34, 0x80
            show PCM34"""
        self.assertEqual(self.shown(source), [0, 9])

    def test_noise_is_not_clocked_at_its_two_slowest_shifts(self):
        source = """
            out NR42, 0xF0
            out NR43, {}
            out NR44, 0x80
            work {}
            ld c, #PCM34
            call show_any"""
        self.assertEqual(self.shown(source.format(0xD0, 154 * 18), fields=20), [0xF0])
        self.assertEqual(self.shown(source.format(0xE0, 154 * 36), fields=40), [0])

    def test_noise_keeps_the_steps_that_it_took_at_another_width(self):
        """Seven bits that are all ones lock the short one up: that is, after 15 to 22 steps."""
        source = """
            out NR42, 0xF0
            out NR43, 0x94 ; a step is 72 lines
            out NR44, 0x80
            work {}
            out NR43, 0x9C
            ld b, #8
        1$: push bc
            work 216
            show PCM34
            pop bc
            dec b
            jr nz, 1$"""
        self.assertEqual(set(self.shown(source.format(72 * 17), fields=24)), {0xF0})
        self.assertEqual(set(self.shown(source.format(72 * 3 + 36), fields=24)), {0, 0xF0})

    def test_vram_dma_stops_where_its_target_overflows(self):
        source = """
            until_line 144
            out LCDC, 0
            ld hl, #0x8000
            ld (hl), #0x55
            out HDMA1, 0xC8
            out HDMA2, 0
            out HDMA3, {}
            out HDMA4, 0xF0
            out HDMA5, 1
            ld a, (hl)
            call say"""
        self.assertEqual(self.shown(source.format(0xFF)), [0x55])
        self.assertNotEqual(self.shown(source.format(0x9F)), [0x55])

    def test_oam_dma_from_above_wram_finds_its_echo_only_on_a_dmg(self):
        source = """
            until_line 144
            out LCDC, 0
            ld a, #0x42
            ld (0xC100), a
            ld hl, #send
            ld c, #0x80
        1$: ld a, (hl+)
            ldh (c), a
            inc c
            bit 4, c
            jr z, 1$
            call 0xFF80
            ld a, (0xFE00)
            call say
            jr end
        send: out DMA, 0xE1
            ld a, #40
        1$: dec a
            jr nz, 1$
            ret"""
        self.assertEqual(self.shown(source, "--model", "dmg"), [0x42])
        self.assertEqual(self.shown(source, "--model", "cgb"), [0xFF])

    def test_the_timer_stands_still_in_stop(self):
        source = """
            out P1, 0x10
            out DIV, 0
            out TAC, 4
            out TIMA, 0x20
            stop
            nop
            show TIMA
            show DIV"""
        script = self.write("wake.txt", "at 5 press start for 2")
        self.assertEqual(self.shown(source, "--input", script), [0x20, 0])

    def test_the_window_at_either_edge_changes_the_length_of_mode_3(self):
        source = """
            out SCX, 1
            out WX, {}
            out LCDC, 0xB1"""
        for model, longer in ("dmg", [2, 1, 0]), ("cgb", [2, 1, 1]):
            *counts, hidden = (
                self.shown(source.format(x) + MODE_3, "--model", model)[0] for x in (0, 7, 166, 167)
            )
            self.assertEqual([count - hidden for count in counts], longer)

    def test_an_object_that_is_stored_or_poked_lengthens_its_lines(self):
        source = """
            out LCDC, 0x97
        2$: ldh a, (STAT)
            ldh a, (LY)
            cp #100
            jr nz, 2$
            work 400
            until_line 144
            ld hl, #0xFE00
            ld (hl), #32
            ld (hl), #{}"""
        script = self.write("move.txt", "at 2 poke $FE04 = 32")
        (clear,) = self.shown(source.format(0) + MODE_3)
        self.assertEqual(self.shown(source.format(32) + MODE_3), [clear + 2])
        self.assertEqual(self.shown(source.format(0) + MODE_3, "--input", script), [clear + 2])


class Traps(ProductTest):
    SOURCE = """
        main::  ld b, #3
        1$:     call update
                dec b
                jr nz, 1$
                call check
        2$:     jr 2$
        update:: ret
        check:: ld d, d
                jr 1$
                .dw 0x6464, 0
                .ascii "%ZEROCLKS%B is %B%"
        1$:     {}
                .db 0xDB"""

    def test_a_message_and_then_an_illegal_opcode_is_a_trap(self):
        for between in "", "di":
            self.build(self.SOURCE.format(between))
            run = self.run_game("--screenshot", "shot.png", status=3)
            self.assertEqual(run["stopped"], "it stopped itself, at a trap: B is $00")
            (finding,) = run["findings"]
            self.assertEqual((finding["rule"], finding["severity"]), ("trap", "error"))
        report = self.command("game.gb").stdout
        for phrase in "trap  check", "B is $00", "main":
            self.assertIn(phrase, report)

    def test_an_illegal_opcode_further_on_is_a_crash(self):
        run = self.profile(self.SOURCE.format("inc a"), status=3)
        self.assertEqual([finding["rule"] for finding in run["findings"]], ["wild-jump"])
