"""Reports agree with each other where the budget differs within a run, or between two."""

from harness import ProductTest
from pages import Page
from playstation_harness import PlayStationTest
from vectrex_harness import VectrexTest, square

# Ten frames of a title that takes 80% of 50,000 cycles, then play that takes 27% of 30,000.
TWO_PERIODS = """
main:   ldy #10
title:  lda #$20
t2:     bita <IFR / beq t2 / ldd #$50C3 / std <T2LOW
        ldx #5000 / jsr burn / leay -1,y / bne title
        ldy #20
play:   jsr wait_frame / ldx #1000 / jsr burn / leay -1,y / bne play
        jsr spike / bra play
spike:  ldx #{}
more:   leax -1,x / bne more / rts
burn:   leax -1,x / bne burn / rts
"""


class Vectrex(VectrexTest):
    def test_the_refresh_falls_from_the_late_frames_own_period(self):
        self.build(TWO_PERIODS.format(3000))
        said = self.command("game.bin", "--fields", 60).stdout
        self.assertIn("1 late of 60 frames: the refresh falls from 50.0 to 46.8 Hz", said)

    def test_a_saved_result_keeps_all_of_a_finding(self):
        self.build(square(9))
        (self.folder / "old.bin").write_bytes((self.folder / "game.bin").read_bytes())
        (self.folder / "game.lst").rename(self.folder / "old.lst")
        self.command("old.bin", "--fields", 8, "--json", "old.json")
        self.build(square(7))
        of_programs = self.command("diff", "old.bin", "game.bin", "--fields", 8).stdout
        of_result = self.command("diff", "old.json", "game.bin", "--html", "page.html").stdout
        self.assertIn("Gap 12, needs 14", of_result)
        self.assertEqual(of_result.partition("Gone")[2], of_programs.partition("Gone")[2])
        self.assertFalse(Page(self.folder / "page.html").data["pairs"][0]["has_lines"])


class GameBoy(ProductTest):
    def test_a_build_that_falls_to_half_rate_is_a_regression(self):
        source = "main:: enable 1\n 1$: halt\n nop\n {}\n work 77\n jr 1$"
        self.build(source.format(""))
        self.command("game.gb", "--fields", 100, "--json", "old.json")
        self.build(source.format("halt\n nop"))
        done = self.command("diff", "old.json", "game.gb", "--max-regression", "5%")
        self.assertEqual(done.returncode, 1)
        self.assertIn("is exceeded by: pace\n", done.stdout)
        self.assertRegex(done.stdout, r"typical +[\d,]+ +50% +[\d,]+ +25%")


class PlayStation(PlayStationTest):
    PAL = "void main(void) { GP1 = 0x08000008; take_interrupts(1); for (;;) { %s } }"

    def test_seconds_are_seconds_in_the_other_video_mode(self):
        self.build(self.PAL % "vsync();")
        run = self.result("--seconds", 1, fields=0)["runs"][0]
        self.assertEqual((run["model"], run["fields"]), ("ntsc", 50))

    def test_a_frame_starts_on_a_line_that_only_the_other_video_mode_has(self):
        wait = "while (COUNTER(1, 0) != 220) ; work(90000);"  # lines count from 74, the blank's end
        self.build((self.PAL % wait).replace("for (;;)", "COUNTER(1, 1) = 0x103; for (;;)"))
        run = self.result("--frame", 5)["runs"][0]
        self.assertAlmostEqual(run["frame_details"][0]["line"], 294, delta=2)
