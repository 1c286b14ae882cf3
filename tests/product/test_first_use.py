"""What real games ask of a first run: flags in operands, loads, dispatchers and spellings."""

from c64_harness import C64Test
from harness import calls
from playstation_harness import PlayStationTest
from sam_harness import FIELD, SamTest
from test_playstation_programs import CALLS
from test_vectrex import BIOS, CALLS_BIOS, RAMP
from vectrex_harness import VectrexTest, drawing

# The handler counts fields in the operand of the wait's first instruction.
OPERAND_WAIT = """
handler: push af
        ld a, (wait + 1)
        inc a
        ld (wait + 1), a
        ex (sp), hl
        ex (sp), hl
        ex (sp), hl
        ex (sp), hl
        pop af
        ei
        ret
main:   ei
        {start}
wait:   ld a, 0
seen:   sub 0
        ld c, a
        {debug}
quiet:  ld a, c
        or a
        jr z, wait
        ld a, (wait + 1)
        ld (seen + 1), a
        ld bc, 600
work:   dec bc
        ld a, b
        or c
        jr nz, work
        jr wait
"""


class Sam(SamTest):
    def test_a_wait_on_its_own_operand_is_idle(self):
        debug = "ld a, 0\n or a\n jr z, quiet\n out (248), a"
        for start in "", "halt":
            for branch in "", debug:
                with self.subTest(start=start, branch=branch):
                    run = self.profile(OPERAND_WAIT.format(start=start, debug=branch), fields=60)
                    self.assertGreaterEqual(run["frames"]["count"], 58)
                    self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (0, 0))
                    self.assertLess(run["frames"]["cost"]["median"], FIELD / 4)


# In its 20th frame, it does something else first.
ONCE = """
main    +raster 250, ticker
loop    +wait_for_tick
        +work 100
        inc count
        lda count
        cmp #20
        bne loop
        {once}
        jmp loop
unpack  lda #40
        sta busy
-       +work 200
        dec busy
        bne -
        rts
"""

EQUATES = """
go = $FB
unused = $FC
        lda #0
        sta go
wait:   lda go
        beq wait
        jsr started
stay:   jmp stay
started: rts
"""


class C64(C64Test):
    def test_a_stall_names_its_busiest_function_and_init_offers_to_allow_it(self):
        run = self.profile(ONCE.format(once="jsr unpack"))
        (stall,) = (pause for pause in run["pauses"] if pause["reason"] == "stall")
        self.assertEqual(stall["busiest"], "spend")
        self.assertIn("; busiest in spend\n", self.command("game.prg", "--fields", 200).stdout)
        self.command("init", "game.prg", "--fields", 200)
        self.assertEqual(self.command("check").returncode, 1)
        offered = (self.folder / "rastertime.ini").read_text()
        self.write("rastertime.ini", offered.replace("# max-pause", "max-pause"))
        self.assertEqual(self.command("check").returncode, 0)

    def test_a_drop_with_no_late_frame_is_found(self):
        self.build(
            ONCE.format(once="").replace("ticker", "skipper")
            + """
skipper +enter
        inc fields
        lda fields
        cmp #30
        beq +
        inc tick
+       +leave
fields  !byte 0"""
        )
        said = self.command("game.prg", "--fields", 100).stdout
        self.assertIn("1 field dropped", said)
        number = said.split("The first to drop a field is #")[1].split(",")[0]
        frame = self.command("game.prg", "--fields", 100, "--frame", number).stdout
        self.assertRegex(frame, f"Frame #{number} .* 1 field dropped")

    def test_stolen_cycles_are_named_by_what_stole_them(self):
        self.build(
            ONCE.format(once="").replace("main ", "main lda #1\n sta $d015\n lda #9\n sta $d001\n")
        )
        said = self.command("game.prg", "--fields", 30, "--frame", 9, "--all").stdout
        self.assertIn("(stolen: badlines)", said)
        self.assertIn("(stolen: sprites)", said)

    def test_a_function_may_be_asked_for_in_any_case_or_without_its_bank(self):
        def listed(name):
            return self.command("game.prg", "--fields", 30, "--function", name).stdout

        self.build(ONCE.format(once=""))
        self.assertIn("\nspend · 00:0810 ", listed("SPEND"))
        (self.folder / "game.vs").unlink()
        self.assertIn("\n00:0810 · 00:0810 ", listed("$0810"))

    def test_the_equates_of_ca65_name_variables(self):
        self.write("game.s", EQUATES)
        words = "-t c64 -C c64-asm.cfg -u __EXEHDR__ -g -Wl --dbgfile,game.dbg -o game.prg game.s"
        self.tool("cl65", *words.split())
        run = self.run_game("--input", self.write("play.txt", "at 10 poke go = 1\n"), fields=40)
        self.assertEqual(calls(run, "started"), 1)
        self.assert_refused(["game.prg", "--watch", "unused"], "unused")


class Vectrex(VectrexTest):
    def add_half_of_a_bios(self):
        source = BIOS.format(start="ldd #$3075 / std <8 / jmp >$0100")
        self.firmware = self.write("vectrex.rom", self.assemble(source, "bios")[0xF000:])

    def test_a_bios_of_4k_serves_until_mine_storm_is_wanted(self):
        self.add_half_of_a_bios()
        self.assertEqual(self.profile(CALLS_BIOS)["frames"]["count"], 60)
        for source in "main: jsr $E123", "main: lda $EFFF":
            self.assertIn("lacks Mine Storm", self.profile(source, status=3)["stopped"])

    def test_the_wait_may_be_a_routine_of_the_bios(self):
        self.add_half_of_a_bios()
        run = self.profile(CALLS_BIOS, "--wait", "Wait_Recal", symbols=False)
        self.assertEqual(run["frames"]["count"], 60)
        self.assertEqual(run["pacing"]["waits"][0]["function"], "Wait_Recal")

    def test_leaving_a_title_loop_is_no_frame_wait(self):
        source = """
main:   lda #10 / sta $C880
title:  jsr wait_frame / ldx #2500 / bsr burn / dec $C880 / bne again
        ldx #100 / bsr burn
play:   jsr wait_frame / ldx #3000 / bsr burn / bra play
again:  bra title
burn:   leax -1,x / bne burn / rts"""
        run = self.profile(source, fields=30)
        self.assertEqual((run["frames"]["late"], run["time"]["device_wait"]), (0, 0))

    def test_a_spike_that_is_spread_wide_is_not_laid_on_the_main_loop(self):
        source = """
main:   jsr wait_frame / inc $C880 / ldd #100 / std $C882
        lda $C880 / cmpa #9 / bne usual / ldd #1000 / std $C882
usual:  bsr one / bsr two / bsr three / bra main
one:    ldx $C882 / first: leax -1,x / bne first / rts
two:    ldx $C882 / second: nop / leax -1,x / bne second / rts
three:  ldx $C882 / third: leax -1,x / bne third / rts"""
        self.assertEqual(self.profile(source, fields=30)["worst"][0]["culprit"], "two")

    def test_counts_line_up_and_go_by_the_first_column(self):
        source = f"""lda #50 / sta <SCALE / bsr move / bsr few / bsr many / bsr many / rts
        move: clr <SHIFT / {RAMP.format("moving")}
        few: lda #$FF / sta <SHIFT / {RAMP.format("one")}
        many: lda #$FF / sta <SHIFT / {RAMP.format("two")}"""
        self.build(drawing(source, times=5))
        said = self.command("game.bin", "--fields", 100).stdout
        table = next(part for part in said.split("\n\n") if part.startswith("Counts a frame"))
        heading, *rows = table.splitlines()
        end = heading.index("vectors") + len("vectors")
        self.assertEqual(
            [row[:end].split() for row in rows[3:6]], [["many", "10"], ["few", "5"], ["move", "0"]]
        )
        self.assertEqual(
            [row[:end].split() for row in rows[:2]], [["typical", "15"], ["most", "15"]]
        )


class PlayStation(PlayStationTest):
    def test_the_handler_is_the_programs_own_behind_the_kernel(self):
        run = self.profile(
            CALLS
            + """
            __attribute__((noinline)) int on_blank(void) { return ++blanks; }
            void main(void) {
                event(0xF2000003, 2, on_blank);
                start_blanks();
                for (;;) for (u32 last = blanks; blanks == last;);
            }""",
            fields=20,
        )
        self.assertEqual([row["handler"] for row in run["interrupts"]], ["on_blank"])
