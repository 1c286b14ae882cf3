"""Waits, frames, pace, pauses and culprits."""

from harness import FIELD, LINE, ProductTest, calls, function, paused

WAITS = {
    "halt": "halt\n nop",
    "halt and flag": """
            xor a
            ld (flag), a
        1$: halt
            nop
            ld a, (flag)
            or a
            jr z, 1$""",
    "LY poll": "until_line 145",
    "two LY polls": "until_line 143\n until_line 144",
    "STAT poll inside an LY poll": """
        1$: ldh a, (STAT)
            and #3
            cp #3
            jr nz, 1$
        2$: ldh a, (LY)
            cp #143
            jr c, 1$
            ldh a, (STAT)
            and #2
            jr nz, 2$""",
    "STAT poll": """
        1$: ldh a, (STAT)
            and #3
            dec a
            jr nz, 1$""",
    "flag poll": "until_flag",
    "flag poll that stirs a seed": """
        1$: ld hl, #seed
            ld a, (hl)
            add a
            jr nc, 2$
            xor #0x1D
        2$: inc a
            ld (hl), a
            ld a, (flag)
            or a
            jr z, 1$
            xor a
            ld (flag), a""",
    "flag poll that stirs a seed at length": """
        1$: ld hl, #seed
            ld b, #12
        2$: rlc (hl)
            inc (hl)
            dec b
            jr nz, 2$
            ld a, (flag)
            or a
            jr z, 1$
            xor a
            ld (flag), a""",
    "flag poll with a timeout": """
            ld de, #0
        1$: ld a, (flag)
            or a
            jr nz, 2$
            dec de
            ld a, d
            or e
            jr nz, 1$
        2$: xor a
            ld (flag), a""",
    "flag poll through a helper": """
        1$: call 2$
            or a
            jr z, 1$
            xor a
            ld (flag), a
            ret
        2$: ld a, (flag)
            or a
            ld a, #1
            ret nz
            xor a""",
}


def loop(wait, body, more=""):
    return f"""
        main::  enable 1
        1$:     call wait
                call count_missed
                call passed
                call update
                jr 1$
        wait::  {wait}
                ret
        update::
                {body}
                ret
                {more}"""


def spiking(lines):
    return f"""
                work 30
                call every_hundredth
                call z, spike
                ret
        spike:: work {lines}"""


class Spikes(ProductTest):
    def check_spike(self, run):
        self.assertEqual(run["frames"]["late"], 4)
        self.assertEqual(run["frames"]["count"], calls(run, "passed"))
        self.assertEqual(run["frames"]["dropped"], calls(run, "missed"))
        worst = run["worst"][:4]
        self.assertEqual(sorted(frame["frame"] for frame in worst), [99, 199, 299, 399])
        self.assertEqual({frame["culprit"] for frame in worst}, {"spike"})
        self.assertAlmostEqual(worst[0]["excess"], 330 * LINE, delta=2 * LINE)
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 30 * LINE, delta=3 * LINE)
        self.assertEqual(function(run, "spike")["typical"], 0)

    def test_a_spike_is_the_worst_frame_whatever_the_wait(self):
        for name, wait in WAITS.items():
            with self.subTest(name):
                run = self.profile(loop(wait, spiking(330)), fields=450)
                self.check_spike(run)
                self.assertGreater(run["frames"]["dropped"], 0)
                self.assertEqual(run["pacing"]["waits"][0]["function"], "wait")

    def test_a_spike_in_a_program_that_works_only_in_its_handler(self):
        for idle in "halt", "nop":
            with self.subTest(idle):
                source = f"""
                    main::  enable 1
                    1$:     {idle}
                            jr 1$
                    on_vblank::
                            ld hl, #flag
                            bit 0, (hl)
                            jr nz, 1$
                            inc (hl)
                            ei
                            call passed
                            call update
                            di
                            ld hl, #flag
                            dec (hl)
                            reti
                    1$:     call missed
                            reti
                    update::
                            {spiking(330)}
                            ret"""
                run = self.profile(source, fields=450)
                self.check_spike(run)
                self.assertEqual(run["frames"]["dropped"], 8)
                self.assertEqual(run["pacing"]["waits"][0]["kind"], "handler")

    def test_a_handler_belongs_to_the_frame_that_it_starts(self):
        handler = """
            on_vblank::
                    push af
                    push bc
                    call every_hundredth
                    call z, spike
                    pop bc
                    pop af
                    jp tick
            spike:: work 90
                    ret"""
        # The frame before the spike is heavy too; together they would be late.
        body = "ld a, (count)\n cp #99\n ret nz\n work 80"
        run = self.profile(loop(WAITS["halt and flag"], body, handler))
        self.assertEqual(run["frames"]["late"], 0)
        self.assertEqual(run["worst"][0]["culprit"], "spike")

    def test_the_culprit_is_found_without_symbols(self):
        address = function(self.profile(loop("halt", spiking(200))), "spike")["address"]
        run = self.profile(loop("halt", spiking(200)), symbols=False)
        self.assertEqual(run["worst"][0]["culprit"], f"00:{address:04X}")

    def test_of_several_new_callees_the_largest_is_the_culprit(self):
        body = """
                    call every_hundredth
                    ret nz
                    call tiles
                    call map
                    call music
                    ret
            tiles:: work 60
                    ret
            map::   work 80
                    ret
            music:: work 70"""
        self.assertEqual(self.profile(loop("halt", body))["worst"][0]["culprit"], "map")

    def test_a_cost_spread_over_many_callers_is_laid_to_the_callee(self):
        body = """
                    call every_hundredth
                    call one
                    call two
                    call three
                    ret
            one::   call slow
                    ret
            two::   call slow
                    ret
            three:: call slow
                    ret
            slow::  ld a, (count)
                    or a
                    ret nz
                    ld bc, #1200
            9$:     dec bc
                    ld a, b
                    or c
                    jr nz, 9$"""
        worst = self.profile(loop("halt", body))["worst"][0]
        self.assertEqual(worst["culprit"], "slow")
        self.assertRegex(worst["hot_spot"]["symbol"], r"slow\+0x0b")


class Pace(ProductTest):
    def counts(self, run):
        return run["pacing"]["pace"], run["frames"]["count"], run["frames"]["dropped"]

    def test_work_of_a_field_and_a_half_is_dropping_not_pace_2(self):
        for name, wait in WAITS.items():
            with self.subTest(name):
                run = self.profile(loop(wait, "work 231"))
                pace, frames, dropped = self.counts(run)
                self.assertEqual(pace, 1)
                self.assertAlmostEqual(frames, calls(run, "passed"), delta=1)
                self.assertAlmostEqual(dropped, calls(run, "missed"), delta=2)
                self.assertGreaterEqual(dropped, 98)
                self.assertGreaterEqual(run["frames"]["late"], frames - 1)

    def test_a_loop_that_waits_out_a_field_has_pace_2(self):
        halt = WAITS["halt"]
        forms = {
            "two halts": f"{halt}\n{halt}",
            "a counted loop": f"ld e, #2\n 1$: {halt}\n dec e\n jr nz, 1$",
            "a counter": "1$: ld a, (ticks)\n cp #2\n jr c, 1$\n xor a\n ld (ticks), a",
            "work between": "call 1$\n work 10\n call 1$\n ret\n 1$: halt\n nop",
        }
        for name, wait in forms.items():
            with self.subTest(name):
                run = self.profile(loop(wait, "work 60"))
                pace, frames, dropped = self.counts(run)
                self.assertEqual((pace, dropped, run["frames"]["late"]), (2, 0, 0))
                self.assertAlmostEqual(frames, calls(run, "passed"), delta=1)

    def test_a_declared_pace_is_the_budget(self):
        self.build(loop("halt", "work 231"))
        run = self.run_game("--pace", 2)
        self.assertEqual((self.counts(run), run["frames"]["late"]), ((2, 150, 0), 0))
        self.build(loop("halt\n halt", "work 60"))
        self.assertAlmostEqual(self.run_game("--pace", 1)["frames"]["dropped"], 149, delta=1)

    def test_a_loop_that_counts_ticks_is_late_and_drops_nothing(self):
        wait = "ld hl, #scratch\n 1$: ld a, (ticks)\n cp (hl)\n jr z, 1$\n inc (hl)"
        run = self.profile(loop(wait, spiking(330)))
        self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (2, 0))
        self.assertEqual(run["frames"]["count"], calls(run, "passed"))

    def test_a_wait_that_is_skipped_when_late_still_ends_a_frame(self):
        wait = "ld a, (flag)\n or a\n call z, 1$\n xor a\n ld (flag), a\n ret\n 1$: halt\n nop"
        run = self.profile(loop(wait, spiking(150)))
        self.assertEqual((run["frames"]["late"], run["frames"]["dropped"]), (2, 0))
        self.assertEqual(run["frames"]["count"], calls(run, "passed"))

    def test_a_skipped_wait_still_ends_frames_after_one_release_that_was_held_up(self):
        run = self.profile(
            """
            main::  ld a, #80
                    ldh (LYC), a
                    ld a, #0x40
                    ldh (STAT), a
                    enable 1
            again:  ld a, (flag)
                    or a
                    call z, waiter
                    xor a
                    ld (flag), a
                    call passed
                    ld bc, #1650
            1$:     dec bc
                    ld a, b
                    or c
                    jr nz, 1$
                    ld a, (ticks)
                    cp #60
                    call z, hold_up
                    jr again
            waiter: halt
                    ld a, (flag)
                    or a
                    jr z, waiter
                    ret
            hold_up: xor a
                    ldh (IF), a
                    enable 2
                    ret
            on_stat:: push af
                    ld a, #1
                    ldh (IE), a
                    pop af
                    reti"""
        )
        self.assertAlmostEqual(run["frames"]["count"], calls(run, "passed"), delta=1)
        self.assertEqual(run["frames"]["late"], 0)

    def test_a_loop_that_ends_just_before_the_wait_does_not_go_round_it(self):
        source = """
            main::  enable 1
            again:  {}
                    call every_hundredth
                    ld bc, #100
                    jr nz, inline
                    ld bc, #4000
            inline: dec bc
                    ld a, b
                    or c
                    jr nz, inline
                    jr again"""
        for wait, dropped in ("until_flag", 0), ("until_line 144", 2):
            with self.subTest(wait):
                frames = self.profile(source.format(wait))["frames"]
                self.assertEqual((frames["late"], frames["dropped"]), (2, dropped))
                self.assertAlmostEqual(frames["cost"]["max"], 4000 * 28, delta=600)

    def test_work_that_a_flag_sets_off_within_a_polling_loop_is_a_frame(self):
        run = self.profile(
            """
            main::  enable 1
            1$:     ld a, (ticks)
                    cp #250
                    jr z, 2$
                    ld a, (flag)
                    or a
                    jr z, 1$
                    xor a
                    ld (flag), a
                    call passed
                    work 2
                    jr 1$
            2$:     jr 2$""",
            fields=200,
        )
        self.assertEqual(self.counts(run), (1, calls(run, "passed"), 0))
        self.assertEqual(run["frames"]["count"], 199)

    def test_halting_again_after_another_interrupt_ends_no_frame(self):
        source = loop(WAITS["halt and flag"], "work 30")
        run = self.profile(source.replace("enable 1", "out TAC, 5\n enable 5"))
        self.assertEqual(self.counts(run), (1, calls(run, "passed"), 0))
        self.assertLess(run["frames"]["cost"]["max"], 35 * LINE)

    def test_a_long_handler_that_holds_up_vblank_drops_nothing(self):
        timer = "on_timer:: push af\n push bc\n work 30\n pop bc\n pop af\n reti"
        source = loop(WAITS["halt and flag"], "work 30", timer)
        run = self.profile(source.replace("enable 1", "out TAC, 4\n enable 5"))
        self.assertEqual(self.counts(run), (1, calls(run, "passed"), 0))

    def test_a_second_raster_wait_is_a_device_wait_even_after_an_overrun(self):
        run = self.profile(loop("until_line 145", spiking(60) + "\n ret"), fields=10)
        self.assertEqual(run["time"]["device_wait"], 0)
        body = "call 1$\n until_line 64\n work 10\n ret\n 1$:" + spiking(60)
        run = self.profile(loop("until_line 145", body))
        self.assertEqual(self.counts(run), (1, calls(run, "passed"), calls(run, "missed")))
        self.assertEqual(run["frames"]["dropped"], 2)
        self.assertAlmostEqual(run["time"]["device_wait"] / 300, 43 * LINE, delta=3 * LINE)

    def test_a_handler_that_leaves_the_wait_for_it_ends_the_frame(self):
        handler = "on_vblank:: add sp, #2\n reti"
        run = self.profile(loop("1$: halt\n jr 1$", "work 30", handler))
        self.assertEqual(self.counts(run), (1, calls(run, "passed"), 0))

    def test_a_handler_that_never_returns_is_the_main_program(self):
        for name, restart in ("once", "jp again"), ("each field", "ld sp, #0xD000\n jp once"):
            with self.subTest(name):
                run = self.profile(
                    f"""
                    main::  enable 1
                    1$:     jr 1$
                    on_vblank:: {restart}
                    again:: until_line 145
                            call passed
                            work 30
                            jr again
                    once::  call passed
                            work 30
                            jp main"""
                )
                self.assertEqual(run["time"]["interrupts"], 0)
                self.assertEqual(self.counts(run), (1, calls(run, "passed"), 0))


class Pauses(ProductTest):
    def test_a_load_of_40_fields_is_a_stall_and_one_of_20_a_late_frame(self):
        run = self.profile(loop("halt", spiking(40 * 154)), fields=200)
        self.assertEqual((paused(run, "stall"), run["frames"]["late"]), (41, 0))
        self.assertIn("1 stall: 41 fields", self.command("game.gb", "--fields", 200).stdout)
        run = self.profile(loop("halt", spiking(20 * 154)), fields=200)
        self.assertEqual((paused(run, "stall"), run["frames"]["late"]), (0, 1))

    def test_a_load_with_the_display_off_is_a_pause(self):
        load = """
                    call every_hundredth
                    ret nz
                    out LCDC, 0x11
                    work 1540
                    out LCDC, 0x91"""
        run = self.profile(loop("halt", load), fields=200)
        self.assertEqual((paused(run, "display-off"), run["frames"]["dropped"]), (11, 0))

    def test_polling_the_pad_is_waiting_for_the_player(self):
        title = "call every_hundredth\n ret nz\n 1$: call start_is_down\n jr z, 1$"
        script = self.write("play.txt", "at 150 press start for 6")
        run = self.profile(loop("halt", title), "--input", script, fields=200)
        self.assertAlmostEqual(paused(run, "player"), 50, delta=1)
        self.assertEqual(run["frames"]["dropped"], 0)

    def test_a_hang_is_a_stall(self):
        run = self.profile(loop("halt", "call every_hundredth\n ret nz\n di\n 1$: jr 1$"))
        self.assertEqual(paused(run, "stall"), 200)

    def test_a_delay_loop_is_code_and_the_profile_is_then_by_field(self):
        source = "main:: call update\n jr main\n update:: work 100\n ret"
        run = self.profile(source)
        self.assertFalse(run["pacing"]["found"])
        self.assertEqual((run["frames"]["count"], run["worst"]), (0, []))
        self.assertEqual(run["time"]["code"], run["cycles"])
        self.assertAlmostEqual(run["by_field"]["cost"]["median"], FIELD, delta=32)
        self.assertIn("no frame wait found", self.command("game.gb", "--fields", 60).stdout)

    def test_a_wait_that_has_stopped_blocking_makes_no_frames(self):
        never_cleared = "1$: ld a, (flag)\n or a\n jr z, 1$"
        run = self.profile(loop(never_cleared, "work 60"))
        self.assertLess(run["frames"]["count"], 12)
        self.assertGreater(paused(run, "stall"), 280)

    def test_a_wait_can_be_declared(self):
        self.build(loop("work 130", "work 30"))
        run = self.run_game("--wait", "wait")
        self.assertEqual(run["frames"]["count"], calls(run, "passed"))
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 30 * LINE, delta=2 * LINE)
        address = function(run, "wait")["address"]
        self.assertEqual(self.run_game("--wait", f"00:{address:X}")["frames"], run["frames"])

    def test_declaring_one_of_two_waits_makes_the_other_a_device_wait(self):
        more = "split:: until_line 64\n ret"
        self.build(loop("until_line 145", "work 10\n call split\n work 10", more))
        run = self.run_game("--wait", "split")
        self.assertEqual([wait["function"] for wait in run["pacing"]["waits"]], ["split"])
        self.assertAlmostEqual(function(run, "wait")["typical"], 71 * LINE, delta=2 * LINE)


class Repeats(ProductTest):
    def test_a_wait_that_falls_through_just_after_it_blocked_ends_no_frame(self):
        """It is released before the field ends, and falls through until the next has begun."""
        source = """
            main::  work 20
                    ld b, #12
            1$:     ldh a, (LY)
                    cp #143
                    jr c, 1$
                    dec b
                    jr nz, 1$
                    work 2
                    until_line 20
                    call passed
                    jr main"""
        run = self.profile(source)
        self.assertAlmostEqual(run["frames"]["count"], calls(run, "passed"), delta=1)
        self.assertLess(run["frames"]["cost"]["p99"], 135 * LINE)
        self.assertEqual(len(run["pacing"]["waits"]), 1)
