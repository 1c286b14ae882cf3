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

    def test_what_is_drawn_before_the_first_frame_is_in_no_frames_counts(self):
        source = """main: ldy #2000 / logo: jsr line / leay -1,y / bne logo
        frame: jsr wait_frame / jsr line / jsr line / bra frame
        line: lda #9 / sta <SCALE / clr <T1HIGH / mul / mul / rts"""
        self.build(source)
        said = self.command("game.bin", "--fields", 30, "--html", "page.html").stdout
        self.assertRegex(said, r"typical +0 +2 .*\n.*\n.*\n +line +0 +2 ")
        run = Page(self.folder / "page.html").run
        names = [function["name"] for function in run["result"]["functions"]]
        moves = run["uses"][names.index("line")]["counts"][1]
        self.assertAlmostEqual(moves, 2 * run["result"]["frames"]["count"], delta=2)
        self.assertGreater(run["result"]["counts"]["moves"]["total"], 2000)

    def check(self, limit, status):
        self.write("rastertime.ini", f"[game]\nprogram = game.bin\nfields = 60\n{limit}\n")
        done = self.command("check", "--all")
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def test_a_limit_holds_each_frame_to_its_own_budget(self):
        self.build(TWO_PERIODS.format(1))
        self.assertRegex(self.check("max-cost = 90%", 0), r"80\.\d% of budget \(40,0")
        self.assertRegex(self.check("max-cost = 80.1%", 1), r"80\.1\d% of budget \(40,0")
        self.build(TWO_PERIODS.format(3000))
        self.assertRegex(self.check("max-cost = 90%", 1), r"106\.\d% of budget .* #29")
        self.assertRegex(self.check("max-cost = 35000 cycles", 1), r"80\.\d% of budget .* #\d;")
        said = self.command("game.bin", "--fields", 60).stdout
        self.assertRegex(said, r"of the usual budget. That of #\d, .* is 167% of it")

    def test_a_limit_in_lines_cannot_be_measured(self):
        self.build(TWO_PERIODS.format(1))
        self.assertIn("the Vectrex has no lines", self.check("max-cost = 120 lines", 1))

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
    def test_a_script_with_no_end_runs_for_as_long_as_the_saved_result(self):
        self.build("main:: enable 1\n 1$: halt\n nop\n work 200\n jr 1$")
        words = ["--input", self.write("play.txt", "at 5 press a")]
        self.command("game.gb", *words, "--fields", 100, "--json", "old.json")
        done = self.command("diff", "old.json", "game.gb", *words, "--max-regression", "0%")
        self.assertEqual(done.returncode, 0, done.stdout)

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

    def test_a_finding_is_allowed_by_its_address(self):
        span = "u32 start = COUNTER(2, 0); work(200000); spent = COUNTER(2, 0) - start;"
        self.build("volatile u32 spent;" + self.PAL % f"vsync(); {span}", symbols=False)
        (finding,) = self.result()["runs"][0]["findings"]
        scenario = "[game]\nprogram = game.exe\nfirmware = none\nfields = 20\n"
        for allowed, status in (finding["address"] + 4, 1), (finding["address"], 0):
            self.write("rastertime.ini", f"{scenario}allow = counter-wrap in {allowed:08X}\n")
            self.assertEqual(self.command("check").returncode, status)
