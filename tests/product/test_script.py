"""Input scripts in full, save files, states and debug messages."""

from games import message, spiky, stirring
from harness import FIELD, ProductTest, call_paths, calls, said
from PIL import Image

PRESSES = "clock frames\n" + "".join(f"at {t} press start for 2\n" for t in range(20, 120, 9))


class Scripts(ProductTest):
    def play(self, script, *options, **keywords):
        return self.run_game("--input", self.write("play.txt", script), *options, **keywords)

    def test_times_after_a_wait_count_from_when_it_is_met(self):
        self.build(stirring())
        run = self.play("wait until $C001 == 100\nat 3 press start for 1")
        self.assertEqual(said(run), ["$68"])
        run = self.play("wait until 0:C000+1>=$64 within 200\nat 3 press start for 1")
        self.assertEqual(said(run), ["$68"])

    def test_a_wait_starts_after_the_lines_above_it_and_ends_their_repeats(self):
        self.build(stirring())
        run = self.play("at 50 section late\nwait until $C001 > 0\nat 0 press start for 1")
        self.assertEqual([each["field"] for each in run["messages"]], [50])
        run = self.play("every 10 from 5 press start for 1\nwait until $C001 == 40")
        self.assertEqual(len(said(run)), 4)

    def test_a_wait_that_runs_out_stops_the_run(self):
        self.build(stirring())
        run = self.play("\nwait until $C010 == 7 within 50", status=3)
        self.assertEqual(run["fields"], 50)
        self.assertIn("play.txt:2: `wait until $C010 == 7 within 50`", run["stopped"])
        self.assertEqual(self.play("wait until $C010 == 7")["unmet_wait"], "$C010 == 7")

    def test_pokes_of_bytes_and_words_by_name(self):
        self.build(stirring() + "\n.area _DATA (ABS)\n.org 0xC001\nframe:: .ds 1")
        self.assertEqual(said(self.play("at 9 poke frame = 200\nat 9 press start for 1")), ["$C9"])
        script = "at 9 poke word $C000 $4100\nat 9 press start for 1"
        self.assertEqual(said(self.play(script)), ["$42"])
        run = self.play("every 1 poke frame 4\nat 30 press start for 3")
        self.assertEqual(said(run), ["$05"] * 3)

    def test_sections_are_reported_apart(self):
        self.build(spiky(200))
        run = self.play('at 10 section calm\nat 90 section "the boss"\nat 150 section after')
        calm, boss, after = run["sections"]
        self.assertEqual((calm["name"], calm["count"], calm["dropped"]), ("calm", 80, 0))
        self.assertEqual((boss["name"], boss["late"], boss["dropped"]), ("the boss", 1, 1))
        self.assertEqual((boss["worst_frame"], boss["count"] + 1), (99, boss["fields"]))
        self.assertLess(calm["cost"]["max"], FIELD)
        self.assertEqual(after["field"] + after["fields"], run["fields"])
        self.assertIn("the boss", self.command("game.gb", "--input", "play.txt").stdout)

    def test_a_screenshot_is_the_last_picture_of_a_run_that_long(self):
        self.build(stirring())
        self.play("every 7 press start for 1\nat 60 screenshot one.png\nat 67 screenshot two.png")
        self.command("game.gb", "--input", "play.txt", "--fields", 60, "--screenshot", "end.png")
        one, two, end = (
            Image.open(self.folder / f"{n}.png").tobytes() for n in ("one", "two", "end")
        )
        self.assertEqual(one, end)
        self.assertNotEqual(one, two)

    def test_end_sets_the_length(self):
        self.build(stirring())
        self.assertEqual(self.play("at 9000 end", fields=None)["fields"], 9000)
        self.assertEqual(self.play("at 9000 end", fields=40)["fields"], 40)

    def test_bad_lines(self):
        self.build(stirring())
        for line, cause in (
            ("wait until fade == 1", "`fade` is neither a symbol nor an address"),
            ("wait until $C000 = 1", "=="),
            ("wait until $C000 == 256", "`word`"),
            ("wait 30", "wait until"),
            ("poke main 1", "not in RAM"),
            ("poke $FF40 1", "not in RAM"),
            ("poke $C000 -1", "`-1`"),
            ("screenshot game.gb", ".png"),
            ("every 5 section a", "once"),
            ("clock lines", "`lines`"),
            ("jump", "`jump`"),
        ):
            with self.subTest(line):
                script = self.write("play.txt", line)
                self.assert_refused(["game.gb", "--input", script], "play.txt:1:", cause)
        script = self.write("play.txt", "at 1 end\nclock frames")
        self.assert_refused(["game.gb", "--input", script], "play.txt:2:", "before every action")


class FrameClock(ProductTest):
    def heard(self, source, script=PRESSES):
        run = self.profile(source, "--input", self.write("play.txt", script), fields=600)
        return said(run)

    def test_builds_of_any_speed_play_the_same_game(self):
        two_fields = "ld hl, #ticks\n 1$: ld a, (hl)\n cp #2\n jr c, 1$\n ld (hl), #0"
        for name, wait, slow in (
            ("halt", "halt", 400),
            ("beam", "until_line 144", 200),
            ("mid-screen", "until_line 60", 200),
            ("falls through", "until_flag", 200),
            ("two fields", two_fields, 200),
        ):
            with self.subTest(name):
                fast = self.heard(stirring(10, wait))
                self.assertEqual(len(fast), 24)
                self.assertEqual(self.heard(stirring(slow, wait)), fast)

    def test_by_fields_they_do_not(self):
        script = PRESSES.replace("frames", "fields")
        self.assertNotEqual(self.heard(stirring(200), script), self.heard(stirring(10), script))

    def test_a_load_takes_no_ticks(self):
        def loading(lines):
            wait = f"ld a, (count)\n cp #30\n jr nz, 9$\n work {lines}\n 9$: halt"
            return self.heard(stirring(10, wait))

        self.assertEqual(loading(154 * 90), loading(154 * 50))

    def test_a_loop_with_no_wait_still_gets_its_input(self):
        self.assertGreater(len(self.heard(stirring(154, "nop"))), 20)


class SavesAndStates(ProductTest):
    def test_a_save_file_is_loaded_and_never_written(self):
        source = f"""
        main::  ld a, #10
                ld (0), a
                ld hl, #0xA123
                ld a, (hl)
                inc (hl)
                {message("%A%")}
        1$:     jr 1$"""
        self.build(source, header=["-yt", "3", "-ya", "1"])
        data = bytes(range(256)) * 32
        self.assertEqual(said(self.run_game()), ["$FF"])
        self.assertEqual(said(self.run_game("--save", self.write("game.sav", data))), ["$23"])
        done = self.command("game.gb", "--save", "game.sav", "--json", "game.sav")
        self.assertEqual((done.returncode, (self.folder / "game.sav").read_bytes()), (2, data))
        self.assert_refused(["game.gb", "--save", self.write("x.sav", data[:99])], "99", "8192")

    def test_a_run_from_a_state_goes_on_as_the_whole_run_does(self):
        self.build(spiky(200).replace("1$:     halt", "1$: call vsync") + "\nvsync:: halt\n ret")
        whole = self.run_game(fields=450)
        for fields in 150, 101:  # asleep in its wait, and in the middle of `spike`
            first = self.run_game("--save-state", "deep.state", fields=fields)
            rest = self.run_game("--state", "deep.state", fields=450 - fields)
            self.assertEqual(first["cycles"] + rest["cycles"], whole["cycles"])
            self.assertEqual(calls(first, "move") + calls(rest, "move"), calls(whole, "move"))
            self.assertEqual(set(call_paths(rest)), set(call_paths(whole)))
            for figure in "min", "median", "max":
                self.assertEqual(rest["frames"]["cost"][figure], whole["frames"]["cost"][figure])
            self.assertEqual(rest["worst"][0]["stack"], whole["worst"][0]["stack"])

    def test_a_state_that_does_not_belong_is_refused_by_name(self):
        self.build(spiky())
        self.run_game("--save-state", "deep.state")
        state = (self.folder / "deep.state").read_bytes()
        self.assert_refused(["game.gb", "--state", "deep.state", "--model", "cgb"], "`dmg`")
        for data, cause in (
            (state[:16] + b"9" + state[17:], "another build of Rastertime, 9."),
            (state[:-1], "damaged"),
            (state[:-9] + b"changed!!", "damaged"),
            (b"", "not a state"),
        ):
            self.assert_refused(["game.gb", "--state", self.write("bad.state", data)], cause)
        self.build(spiky(31))
        self.assert_refused(["game.gb", "--state", "deep.state"], "another build of the game")


class Messages(ProductTest):
    def test_messages_have_their_cycles_and_expressions(self):
        source = f"""
        main::  until_line 20
                ld hl, #0xBEEF
                {message("%ZEROCLKS%at %HL% on %SCANLINE%, 5% %nothing%")}
                nop
                {message("took %-8+LASTCLKS%")}
                ld d, d
                jr 1$
                .dw 0x6464, 1, words, 0
        1$:     ld d, d
        2$:     jr 2$
        words:  .asciz "elsewhere"
        """
        run = self.profile(source, fields=5)
        self.assertEqual(said(run), ["at $BEEF on 20, 5% %nothing%", "took 2", "elsewhere"])
        first, second, _ = run["messages"]
        self.assertEqual((first["line"], second["cycle"] - first["cycle"]), (20, 20))
        self.assertIn("elsewhere", self.command("game.gb").stdout)


class Spaces(ProductTest):
    def test_a_no_break_space_is_a_space(self):
        self.build("main:: call start_is_down\n call nz, passed\n jr main")
        script = "at 5 press start for 2\n"
        runs = [
            self.run_game("--input", self.write("keys.txt", text), fields=10)
            for text in (script, script.replace(" ", "\u00a0"))
        ]
        self.assertGreater(calls(runs[0], "passed"), 0)
        self.assertEqual(*runs)
