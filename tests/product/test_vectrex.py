"""The Vectrex: its frames, counts, cartridges, firmware, controllers, symbols and crashes."""

from harness import calls, function, paused
from vectrex_harness import FIELD, VectrexTest, drawing

# `burn` takes 8 cycles for each of X. Every 16th frame is heavy.
GAME = """
count   equ $C880
main:   jsr wait_frame
        ldx #{light} / jsr burn
        ldd count / addd #1 / std count
        andb #15 / bne main
        jsr spike
        bra main
spike:  ldx #{heavy}
more:   leax -1,x / bne more / rts
burn:   leax -1,x / bne burn / rts
"""
RAMP = "clr <T1HIGH / ldb #$40 / {0}: bitb <IFR / beq {0} / rts"


class Frames(VectrexTest):
    def test_an_overrun_is_a_late_frame_that_stretches_its_field(self):
        run = self.profile(GAME.format(light=1000, heavy=4000))
        self.assertEqual([run["frames"][key] for key in ("count", "late", "dropped")], [60, 3, 0])
        self.assertEqual(run["worst"][0]["culprit"], "spike")
        self.assertEqual(run["pacing"]["waits"][0]["on"], "VIA_int_flags")
        self.assertAlmostEqual(run["refresh"]["median"], 50, delta=0.05)
        self.assertAlmostEqual(run["refresh"]["lowest"], 1.5e6 / run["worst"][0]["cost"], delta=0.1)
        said = self.command("game.bin", "--fields", 60).stdout
        self.assertIn("3 late of 60 frames: the refresh falls from 50.0 to 37.4 Hz", said)

    def test_the_budget_is_the_programs_period(self):
        self.build(GAME.format(light=1000, heavy=4000), period=50000)
        run = self.run_game()
        self.assertEqual((run["cycles_per_field"], run["frames"]["late"]), (50000, 0))
        self.assertAlmostEqual(run["frames"]["percent"]["max"], 80, delta=0.5)
        self.assertEqual(run["refresh"]["set"], 30)
        timed = self.run_game("--seconds", 2, fields=0)
        self.assertAlmostEqual(timed["cycles"], 3_000_000, delta=50000)

    def test_a_loop_that_always_overruns_has_frames_and_fails_a_check(self):
        run = self.profile(GAME.format(light=5000, heavy=1))
        self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (59, 0))
        self.write("rastertime.ini", "[game]\nprogram = game.bin\nfields = 20\n")
        self.assertEqual(self.command("check").returncode, 1)

    def test_two_waits_in_a_row_are_pace_2(self):
        run = self.profile(
            "main: jsr wait_frame / " + GAME.replace("main:", "").format(light=900, heavy=1)
        )
        self.assertEqual((run["pacing"]["pace"], run["frames"]["dropped"]), (2, 0))

    def test_a_restart_with_no_wait_drops_nothing(self):
        game = GAME.format(light=1000, heavy=4000)
        run = self.profile(game.replace("more / rts", "more / ldd #PERIOD / std <T2LOW / rts"))
        self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (3, 0))

    def test_with_no_period_a_field_is_30000_cycles_and_a_ramp_ends_no_frame(self):
        run = self.profile("main: jsr line / bra main / line: " + RAMP.format("ramp"))
        self.assertFalse(run["pacing"]["found"])
        self.assertAlmostEqual(run["cycles"], 60 * FIELD, delta=300)
        self.assertGreater(run["time"]["device_wait"], run["cycles"] / 2)

    def test_a_halt_for_timer_2_is_a_frame_wait(self):
        start = "main: lda #$7E / sta $CBF8 / ldx #tick / stx $CBF9 / lda #$A0 / sta <IER"
        restart = "ldd #$3075 / std <T2LOW"
        loops = (
            f"cwai #$EF / bra loop / tick: {restart} / rti",
            f"sync / {restart} / bra loop / tick:",
        )
        for loop, interrupts in zip(loops, (1, 0)):
            run = self.profile(f"{start} / loop: mul / mul / {loop}")
            self.assertAlmostEqual(run["frames"]["count"], 59, delta=1)
            self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (0, 0))
            self.assertEqual(run["pacing"]["waits"][0]["kind"], "halt")
            self.assertEqual([row["handler"] for row in run["interrupts"]], ["tick"] * interrupts)

    def test_a_handler_that_allows_for_being_late_has_the_whole_period_as_its_budget(self):
        start = "main: lda #$7E / sta $CBF8 / ldx #tick / stx $CBF9 / lda #$A0 / sta <IER"
        restarts = {
            "ldd <T2LOW / deca / adda #$24 / adcb #$75": 30000,
            "lda <T2LOW / ldd #$0075": 0x7500,
        }
        for restart, budget in restarts.items():
            loop = f"loop: cwai #$EF / bra loop / tick: {restart} / std <T2LOW / rti"
            self.assertEqual(self.profile(f"{start} / {loop}")["cycles_per_field"], budget)

    def test_vectors_moves_and_the_wait_for_the_ramp_go_to_their_routines(self):
        source = f"""lda #50 / sta <SCALE / bsr move / bsr line / bsr line / rts
        move: clr <SHIFT / {RAMP.format("moving")}
        line: lda #$FF / sta <SHIFT / {RAMP.format("drawn")}"""
        run = self.profile(drawing(source, times=5), fields=20)
        typical = {key: count["frame"]["median"] for key, count in run["counts"].items()}
        self.assertEqual(typical, {"vectors": 10, "moves": 5, "ramp_wait": 15 * (52 - 6)})
        line, move = function(run, "line"), function(run, "move")
        self.assertEqual(line["counts"]["vectors"]["self"], line["calls"])
        self.assertEqual(line["counts"]["vectors"]["cycles_each"], 2 + 4 + 6 + 2 + 8 * 7 + 5)
        self.assertEqual(set(move["counts"]), {"moves", "ramp_wait"})
        self.assertEqual(function(run, "draw")["counts"]["vectors"]["total"], line["calls"])
        said = self.command("game.bin", "--fields", 20).stdout
        self.assertRegex(said, r"cycles a vector\n(.*\n)+    line +10 +0 +[0-9]+ +75\n")

    def test_a_run_from_a_state_is_the_rest_of_the_run(self):
        self.build(GAME.format(light=1000, heavy=4000))
        first = self.result("--save-state", "game.state", fields=20)["runs"][0]
        rest = self.run_game("--state", "game.state", fields=40)
        self.assertEqual(first["cycles"] + rest["cycles"], self.result()["runs"][0]["cycles"])

    def test_words_in_scripts_have_their_high_byte_first(self):
        self.build(GAME.format(light=1, heavy=1))
        self.write(
            "play.txt", "at 1 poke word count = $01FE\nwait until word count == $0203\nend\n"
        )
        self.assertEqual(self.run_game("--input", "play.txt", fields=0)["fields"], 6)


READ_BUTTONS = """
buttons: lda #14 / sta <PORTA / ldd #$1901 / sta <PORTB / stb <PORTB / clr <DDRA
        lda #$09 / sta <PORTB / lda <PORTA / stb <PORTB / ldb #$FF / stb <DDRA / coma / rts
"""


class Controllers(VectrexTest):
    def written(self, script):
        self.write("play.txt", script)
        run = self.run_game("--input", "play.txt", "--watch", "C880", fields=12)
        return run["watched"][0]["writers"][0]["values"]

    def test_buttons_come_through_the_sound_chip(self):
        self.build("main: jsr wait_frame / bsr buttons / sta $C880 / bra main" + READ_BUTTONS)
        script = "at 3 press 1 for 1\nat 5 press 4 for 1\nat 7 press p2-2 for 1\n"
        self.assertEqual(self.written(script), [0, 1, 8, 32])

    def test_a_stick_is_found_by_the_comparator(self):
        self.build(
            """
main:   jsr wait_frame / lda #3 / sta <PORTB / lda #$80
climb:  sta <PORTA / ldb <PORTB / bitb #$20 / beq found / inca / bvc climb / deca
found:  sta $C880 / bra main"""
        )
        script = "at 2 press up for 4\nat 3 press half for 1\nat 4 press quarter for 1\n"
        self.assertEqual(self.written(script + "at 8 press down for 1\n"), [0, 127, 64, 32, 128])

    def test_a_wait_may_spread_the_buttons_over_many_bytes_as_the_bios_does(self):
        spread = "ldx #$C880 / ldb #11 / keep: sta ,x+ / decb / bne keep / tsta / rts"
        source = "main: bsr read / beq main / play: jsr wait_frame / bra play / read: bsr buttons"
        self.build(f"{source} / {spread}{READ_BUTTONS}")
        run = self.run_game("--input", self.write("play.txt", "at 20 press 1 for 1\n"))
        self.assertAlmostEqual(paused(run, "player"), 20, delta=1)

    def test_a_wait_for_a_button_is_a_pause_in_fields_of_the_usual_length(self):
        source = (
            "main: jsr wait_frame / idle: bsr buttons / beq idle / play: jsr wait_frame / bra play"
        )
        self.build(source + READ_BUTTONS)
        run = self.run_game("--input", self.write("play.txt", "at 20 press 1 for 1\n"))
        self.assertAlmostEqual(paused(run, "player"), 20, delta=1)
        self.assertAlmostEqual(run["cycles"], 60 * FIELD, delta=FIELD)


class Cartridges(VectrexTest):
    def test_all_48k_are_there(self):
        image = self.build(
            "main: jsr wait_frame / jsr far / bra main / org $BFF0 / far: rts / org $200"
        )
        self.write("game.bin", image)
        self.assertEqual(function(self.run_game(), "far")["address"], 0xBFF0)

    def banked(self, switches, banks, size):
        """Each bank has its own `work`, after code that is the same in all."""
        steps = " / ".join(f"{switch} / jsr work" for switch in switches)
        images = []
        for bank in range(banks):
            source = (
                f"main: jsr wait_frame / {steps} / bra main / org $400 / work: {'mul / ' * bank}rts"
            )
            images.append(self.build(source + " / org $200")[:size])
            (self.folder / "game.lst").rename(self.folder / f"game_{bank}.lst")
        self.write("game.bin", b"".join(images))
        works = [each for each in self.run_game()["functions"] if each["name"] == "work"]
        return sorted((each["bank"], each["self"] // each["calls"]) for each in works)

    def test_pb6_picks_one_of_two_banks(self):
        switches = "lda #$DF / sta <DDRB", "lda #$9F / sta <DDRB"
        for size in 0x8000, 0x10000:
            self.assertEqual(self.banked(switches, 2, size), [(0, 5), (1, 16)])

    def test_only_the_bank_that_starts_needs_a_header(self):
        image = self.build("main: jsr wait_frame / bra main", symbols=False)
        for size in 0x8000, 0x10000:
            self.write("game.bin", bytes(size) + image[:size])
            self.assertEqual(self.run_game()["frames"]["count"], 60)

    def test_the_interrupt_line_picks_among_four(self):
        low = "lda #$C0 / sta <IER / lda #1 / sta <SCALE / clr <T1HIGH / mul"
        switches = "lda #$DF / sta <DDRB", low, "lda #$9F / sta <DDRB", "lda #$7F / sta <IER"
        self.assertEqual(self.banked(switches, 4, 0x10000), [(0, 5), (1, 16), (2, 27), (3, 38)])

    def test_a_plain_binary_starts_where_it_is_loaded(self):
        image = self.build("main: jsr wait_frame / bra main", symbols=False)
        self.write("game.bin", image[0x100:0x140])
        run = self.run_game("--machine", "vectrex", "--load", "100")
        self.assertEqual(run["frames"]["count"], 60)

    def test_what_is_no_cartridge_is_refused(self):
        image = self.build("main: bra main")
        for content, words in (image[:20], "ends before its header"), (image * 5, "256 KiB"):
            self.assert_refused([self.write("bad.bin", content)], "bad.bin", words)
        self.assert_refused([self.write("bad.bin", "text"), "--machine", "vectrex"], "g GCE")
        self.assert_refused(["game.bin", "--machine", "vectrex", "--load", "BFFF"], "does not fit")


# A stand-in: a long title, and one routine at its well-known address.
BIOS = """
        org $F000
        lds #$CBEA / lda #$D0 / tfr a,dp / ldx #0
title:  leax -1,x / bne title
        {start}
        org $F192
        lda #$20 / poll: bita <$0D / beq poll / ldd #$3075 / std <8 / rts
        org $FFFE
        fdb $F000
"""
CALLS_BIOS = "main: jsr $F192 / bra main"


class Firmware(VectrexTest):
    def add_bios(self, start="ldd #$3075 / std <8 / jmp >$0100"):
        self.write("vectrex.rom", self.assemble(BIOS.format(start=start), "bios")[0xE000:])
        self.firmware = "vectrex.rom"

    def test_the_title_is_passed_over_and_routines_have_their_names(self):
        self.add_bios()
        run = self.profile(CALLS_BIOS, symbols=False)
        self.assertEqual((run["frames"]["count"], run["pauses"]), (60, []))
        self.assertAlmostEqual(run["cycles"], 60 * FIELD, delta=FIELD / 10)
        self.assertEqual(run["pacing"]["waits"][0]["function"], "Wait_Recal")

    def test_with_none_a_call_or_a_read_stops_at_once(self):
        for source, words in (CALLS_BIOS, "called Wait_Recal"), ("main: lda $F9F4", "read the ROM"):
            run = self.profile(source, status=3)
            self.assertEqual((run["fields"], run["crash"]), (1, None))
            self.assertRegex(run["stopped"], f"{words} at .*rastertime firmware add")

    def test_a_bios_that_never_starts_the_cartridge_is_an_error(self):
        self.add_bios(start="sync")
        self.build(CALLS_BIOS)
        self.assert_refused(["game.bin", "--firmware", "vectrex.rom"], "did not start it")


class Crashes(VectrexTest):
    def test_a_wild_jump_is_traced_to_the_store_behind_it(self):
        source = """
vector  equ $C880
main:   ldx #work / stx vector / ldb #20
loop:   pshs b / jsr wait_frame / jsr [vector] / puls b / decb / bne loop
        bsr spoil / bra loop
spoil:  ldd #$7012 / std vector
work:   rts"""
        run = self.profile(source, status=3)
        self.assertIn("$7012", run["stopped"])
        self.assertEqual(run["crash"]["last_good"]["instruction"], "jsr [$C880]")
        link = run["crash"]["trail"][0]
        self.assertEqual((link["value"], link["writer"]["stack"][0]), (0x7012, "spoil"))

    def test_other_ways_to_crash_are_named(self):
        for source, words in [
            ("main: fcb $01", "holds no instruction"),
            ("main: jmp $C900", "empty memory"),
            ("main: jmp $C400", "no memory"),
            ("main: bsr main", "stack has run away"),
        ]:
            run = self.profile(source, status=3)
            self.assertIn(words, run["stopped"])
            self.assertEqual(run["findings"][0]["rule"], "wild-jump")


# `draw` is at $0108, as is the value of each constant.
NAMED = "aaa equ $108 / main: jsr wait_frame / jsr draw / bra main / draw: inc $C880 / rts"
SYMBOLS = {
    "game.cnt": (
        "BANK 0\nEQU $01 ONE\nLABEL $0108 aaa\nLABEL $0108 draw\nLABEL $C880 score\n"
        "LABEL $010B inner\nCOMMENT $0100 LABEL\nFORCE_SYMBOL $0103 draw\n"
    ),
    "game.map": (
        "Symbol: AAA (game.bin) = 0108\nSymbol: draw (game.bin) = 0108\n"
        "Symbol: loop@_0002 (game.bin) = 0108\nSymbol: score (game.bin) = C880\n"
    ),
    "game.MAP": (
        "Section: code (a.o) load at 0100, length 0020\nSymbol: \\02code (a.o) = 0108\nSymbol:"
        " _draw (a.o) = 0108\nSymbol: funcsize_main (a.o) = 0108\nSymbol: _score (a.o) = C880\n"
    ),
    "game.rst": (
        "                              1 \t.module\tmain.c\n"
        "   C880                       2 _score:\t.blkb\t1\n"
        "   0108                       3 _draw:\n"
        "   0108 7C C8 80      [ 7]    4 \tinc\t_score\n"
        "   010B                       5 L2:\n"
    ),
    "game.lst": (
        "AS09 Assembler for M6809/H6309 [1.11].\n"
        "                 aaa : $0108            264\n"
        "               score : $c880          51328\n"
        "0108 : 7cc880           [ 7] draw:           inc     score\n"
        "0108 =                       aaa             equ     $108\n"
    ),
}


class Symbols(VectrexTest):
    def check_names(self, *options):
        run = self.result("--watch", "score", *options, fields=5)["runs"][0]
        self.assertEqual(calls(run, "draw"), 4)
        self.assertEqual(run["watched"][0]["writers"][0]["count"], 4)
        names = {each["name"].lower() for each in run["functions"]}
        self.assertFalse(names & {"aaa", "inner", "l2", "funcsize_main"})
        return function(run, "draw")

    def test_each_tools_file_names_functions_and_variables_but_not_constants(self):
        self.build(NAMED, symbols=False)
        for name, text in SYMBOLS.items():
            with self.subTest(name):
                self.write(name, text)
                draw = self.check_names()
                self.assertEqual(draw["line"], 4 if name.endswith("st") else None)
                self.write(name, "\ufeff" + text.replace("\n", "\r\n"))
                self.assertEqual(draw, self.check_names("--symbols", name))
            (self.folder / name).unlink()

    def test_asm80s_listing_gives_names_as_they_were_written(self):
        self.build("score equ $C880 / " + NAMED.replace("$C880", "score"))
        self.assertEqual(self.check_names()["file"], "game.lst")

    def test_a_bad_line_is_named(self):
        self.build(NAMED, symbols=False)
        self.write("game.cnt", "BANK 0\nLABEL here draw\n")
        self.assert_refused(["game.bin"], "game.cnt:2", "LABEL $address name")
