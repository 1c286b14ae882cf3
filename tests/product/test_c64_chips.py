"""What a C64 program can read of the SID, the light pen, the keyboard's ports and a CIA's flags."""

from c64_harness import C64Test
from harness import calls

SETUP = "main sei\n lda #$7f\n sta $dc0d\n lda #$0b\n sta $d011\n jsr field\n jsr field\n"
END = """
idle    +wait_for 250
        +work 2
        jmp idle
field   +wait_for 250
        +wait_for 249
        rts
"""


def expect(address, value, mask=0xFF):
    return f" lda ${address:x}\n and #{mask}\n cmp #{value}\n bne *+5\n jsr passed\n"


def poke(*pairs):
    return "".join(f" lda #{value}\n sta ${address:x}\n" for address, value in pairs)


def fields(count):
    return " jsr field\n" * count


class Chips(C64Test):
    def holds(self, source, *options):
        """Every `expect` in the source is met."""
        self.build(SETUP + source + END)
        run = self.run_game(*options, fields=60)
        self.assertEqual(calls(run, "passed"), source.count("jsr passed"))

    def holding(self, buttons):
        return "--input", self.write("keys.txt", f"at 0 press {buttons} for 60")

    def test_another_waveform_locks_the_noise_until_the_test_bit_resets_it(self):
        locked = poke((0xD40F, 0xFF), (0xD412, 0xA0)) + fields(1) + poke((0xD412, 0x80))
        locked += expect(0xD41B, 0) + fields(1) + expect(0xD41B, 0)
        self.holds(locked + poke((0xD412, 0x88)) + fields(5) + expect(0xD41B, 0xFF))

    def test_with_no_waveform_the_oscillator_holds_its_output_for_a_while(self):
        source = poke((0xD412, 0x48), (0xD412, 0)) + expect(0xD41B, 0xFF)
        self.holds(source + fields(20) + expect(0xD41B, 0))

    def test_an_envelope_released_before_it_has_risen_wraps_round(self):
        source = poke((0xD413, 0xF0), (0xD414, 0x0F), (0xD412, 1), (0xD412, 0)) + fields(3)
        self.holds(expect(0xD41C, 0) + source + expect(0xD41C, 0xFC, 0xFC))

    def test_a_held_light_pen_fires_at_the_top_of_every_frame(self):
        again = poke((0xD019, 8)) + expect(0xD019, 0, 8) + fields(1) + expect(0xD019, 8, 8)
        for model, x in ("pal", 0xD1), ("ntsc", 0xD5):
            with self.subTest(model):
                source = again + expect(0xD013, x) + expect(0xD014, 0)
                self.holds(source, "--model", model, *self.holding("p2-fire"))

    def test_one_key_does_not_pull_down_a_line_that_port_b_drives(self):
        drive = poke((0xDC00, 0), (0xDC01, 0xFF), (0xDC03, 0xFF))
        release = poke((0xDC03, 0)) + expect(0xDC01, 0xFD)
        self.holds(drive + expect(0xDC01, 0xFF) + release, *self.holding("w"))
        self.holds(drive + expect(0xDC01, 0xFD) + release, *self.holding("w+r"))

    def test_a_6526_that_is_read_and_masked_as_a_timer_runs_out(self):
        """`inc $dc0d,x` reads twice, and then writes twice. The timer runs out on the second read,
        the first write and the second."""
        source = " ldx #0\n"
        for delay, request in (2, 0), (3, 0x80), (4, 0):
            source += poke((0xDC0D, 0x81), (0xDC04, delay), (0xDC05, 0)) + " lda $dc0d\n"
            source += poke((0xDC0E, 0x19)) + " inc $dc0d,x\n" + expect(0xDC0D, request, 0x80)
        self.holds(source, "--model", "pal-old")
