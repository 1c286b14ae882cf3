"""Waits on the C64 and the SAM that count, or read flags. Each profile is also made with no
shortcuts, and must be the same."""

from c64_harness import C64Test
from harness import calls
from sam_harness import SamTest

RASTER = "main sei\n lda #250\n sta $d012\n lda #$1b\n sta $d011\n"
# One pixel each, at the same place. They are shown from line 101.
SPRITES = """
        lda #$80
        sta $0340
        lda #13
        sta $07fe
        sta $07ff
        lda #100
        sta $d00c
        sta $d00d
        sta $d00e
        sta $d00f
        lda #$c0
        sta $d015
"""
SCAN = """
scan:   ld d, 100
        ld e, $ff
key:    ld a, $7f
        in a, (254)
        and e
        ld e, a
        dec d
        jr nz, key
        ret
"""


class C64(C64Test):
    def test_a_wait_that_counts_keeps_its_count(self):
        """The work after it is as long as the count says, so a wrong one would show."""
        run = self.profile(
            "main +raster 250, ticker\nloop lda tick\n- inc $10\n cmp tick\n beq -\n"
            " lda $10\n and #31\n tax\n inx\n jsr spend\n jmp loop"
        )
        self.assertGreater(run["frames"]["count"], 195)
        self.assertGreater(run["frames"]["cost"]["max"] - run["frames"]["cost"]["min"], 500)

    def test_a_poll_of_the_rasters_flag_beside_sprites(self):
        wait = "- lda $d019\n lsr\n bcc -\n asl $d019\n lda $d01e\n +work 2\n jsr passed\n jmp -"
        self.assertGreater(calls(self.profile(RASTER + SPRITES + wait), "passed"), 195)

    def test_a_poll_of_the_collision_flag_ends_on_the_sprites_line(self):
        wait = (
            "- lda $d019\n and #4\n beq -\n lda $d012\n cmp #101\n bne *+5\n jsr passed\n"
            " +work 30\n lda $d01e\n lda #4\n sta $d019\n jmp -"
        )
        self.assertGreater(calls(self.profile(RASTER + SPRITES + wait), "passed"), 195)

    def test_a_poll_of_a_timers_flag_sees_each_underflow(self):
        start = "main sei\n lda #$63\n sta $dd04\n lda #$26\n sta $dd05\n lda #$11\n sta $dd0e\n"
        run = self.profile(start + "- lda $dd0d\n lsr\n bcc -\n jsr passed\n jmp -")
        self.assertAlmostEqual(calls(run, "passed"), 400, delta=2)


class Sam(SamTest):
    def test_a_poll_of_hpen_that_counts_keeps_its_count(self):
        run = self.profile(
            "main: inc l\n ld a, 1\n in a, (248)\n cp 180\n jr nz, main\n"
            " ld a, l\n or 64\n ld b, a\nwork: djnz work\n jr main"
        )
        self.assertGreater(run["frames"]["count"], 195)
        self.assertGreater(run["frames"]["cost"]["max"] - run["frames"]["cost"]["min"], 500)

    def test_a_wait_round_a_long_scan_of_the_keys_is_a_pause(self):
        run = self.profile(
            "main: ld c, 20\nframe: ei\n halt\n ld b, 0\nwork: djnz work\n dec c\n jr nz, frame\n"
            " di\nask: call scan\n bit 0, e\n jr nz, ask\n jr main" + SCAN
        )
        self.assertEqual(run["pauses"][-1]["reason"], "player")
