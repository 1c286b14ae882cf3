"""Frames, stolen cycles and interrupts on the C64."""

from c64_harness import FIELD, LINE, C64Test
from harness import calls, function, paused

TICKED = """
main    +raster 250, ticker
loop    +wait_for_tick
        jsr passed
        +work {}
        jmp loop
"""

# The music plays in every field. Every sixteenth run of the logic takes over a field.
IN_HANDLER = """
main    +raster 100, handler
        jmp *
music   +work 15
        rts
logic   jsr passed
        inc count
        lda count
        and #15
        bne +
        +work 200
+       +work {work}
        rts
handler +enter
        jsr music
        {body}
done    +leave
"""


class Waits(C64Test):
    def assert_a_frame_a_pass(self, run, dropped=0):
        self.assertAlmostEqual(run["frames"]["count"], calls(run, "passed"), delta=1)
        self.assertGreater(run["frames"]["count"], 90)
        self.assertAlmostEqual(run["frames"]["dropped"], dropped, delta=1 if dropped else 0)

    def test_each_way_of_waiting_for_the_beam_ends_frames(self):
        waits = {
            "equal": "+wait_for 251",
            "ninth bit": "- bit $d011\n bpl -\n-- bit $d011\n bmi --",
            "two parts": "- lda $d011\n bpl -\n lda $d012\n cmp #5\n bne -",
            "two parts, counting": "- inc count\n lda $d011\n bmi -\n lda $d012\n cmp #240\n bne -",
            "forwards": "- lda $d012\n cmp #100\n beq +\n jmp -\n+",
            "request": (
                "lda #200\n sta $d012\n lda #$1b\n sta $d011\n- lda $d019\n and #1\n beq -\n sta"
                " $d019"
            ),
            "flashing": "- inc $d020\n lda $d012\n cmp #255\n bcc -",
        }
        for name, wait in waits.items():
            with self.subTest(name):
                run = self.profile(f"main sei\nloop\n {wait}\n jsr passed\n +work 50\n jmp loop")
                self.assert_a_frame_a_pass(run)
                self.assertAlmostEqual(run["frames"]["cost"]["median"], 5200, delta=400)

    def test_a_poll_of_the_requests_sees_a_collision_when_it_comes(self):
        """run_game holds it to what it does with no shortcuts."""
        source = """
main    sei
        lda #$ff
        ldx #63
-       sta $2000, x
        dex
        bpl -
        lda #$80
        sta $07f8
        sta $07f9
        ldx #3
-       sta $d000, x
        dex
        bpl -
        lda #3
        sta $d015
loop    lda $d019
        and #4
        beq loop
        +work 30
        lda $d01e
        lda #4
        sta $d019
        jsr passed
        jmp loop"""
        self.assert_a_frame_a_pass(self.profile(source))

    def test_a_handler_that_spans_the_end_of_the_field_still_starts_one_frame(self):
        source = TICKED.format(30).replace("250, ticker", "290, long")
        run = self.profile(source + "long +enter\n +work 20\n inc tick\n +leave")
        self.assert_a_frame_a_pass(run)
        self.assertAlmostEqual(run["frames"]["cost"]["median"], 5300, delta=300)

    def test_handlers_in_the_fields_that_are_waited_out_leave_the_pace_alone(self):
        handler = "long +enter\n +work 40\n inc tick\n +leave"
        wait = "wait +wait_for_tick\n rts"
        body = "ldx #6\n- jsr wait\n dex\n bne -\n jsr passed\n +work 10"
        run = self.profile(f"main +raster 100, long\nloop {body}\n jmp loop\n{wait}\n{handler}")
        self.assertGreater(run["frames"]["cost"]["median"], FIELD)
        self.assertEqual((run["pacing"]["pace"], run["frames"]["dropped"]), (6, 0))

    def test_a_short_task_before_the_wait_is_not_an_overrun(self):
        task = "inc count\n lda count\n lsr\n bcc +\n +work 1\n+"
        source = TICKED.format(50).replace("jmp loop", task + " jmp loop")
        run = self.profile(source)
        self.assert_a_frame_a_pass(run)
        self.assertLess(run["frames"]["cost"]["p99"], 6000)

    def test_a_long_task_that_a_branch_before_the_wait_chooses_is_part_of_its_frame(self):
        rare = "inc count\n lda count\n and #15\n bne +\n +work {}\n+"
        twice = "lda #2\n sta busy\n- +work {} / 2\n dec busy\n bne -\n"
        for task in rare, twice:
            with self.subTest(task):
                run = self.profile(
                    TICKED.format(60).replace("jmp loop", task.format(60) + " jmp loop")
                )
                self.assert_a_frame_a_pass(run)
                self.assertEqual((run["frames"]["late"], run["time"]["device_wait"]), (0, 0))
                self.assertAlmostEqual(run["frames"]["cost"]["max"], 13000, delta=800)
        flag = (
            "main +raster 250, ticker\nloop lda tick\n beq loop\n lda #0\n sta tick\n jsr passed\n"
        )
        run = self.profile(f"{flag} +work 60\n {twice.format(200)} jmp loop")
        self.assertAlmostEqual(run["frames"]["late"], calls(run, "passed"), delta=1)

    def test_a_poll_that_is_skipped_when_late_still_ends_a_frame(self):
        run = self.profile(
            """
            main    +raster 250, ticker
            loop    lda tick
                    bne +
                    jsr wait
            +       lda #0
                    sta tick
                    jsr passed
                    inc count
                    lda count
                    and #15
                    bne +
                    +work 150
            +       +work 100
                    jmp loop
            wait    lda tick
                    beq wait
                    rts"""
        )
        self.assert_a_frame_a_pass(run)
        self.assertEqual(run["frames"]["late"], 12)

    def test_the_longer_of_two_waits_is_the_frame_wait(self):
        for first, second in (60, 120), (250, 70):
            with self.subTest(first=first):
                body = f"+wait_for {first}\n +work 20\n +wait_for {second}\n jsr passed\n +work 10"
                run = self.profile(f"main sei\nloop {body}\n jmp loop")
                self.assert_a_frame_a_pass(run)
                between = (second - first) % 312 * LINE
                self.assertAlmostEqual(run["frames"]["cost"]["median"], between + 1050, delta=200)

    def test_work_over_a_field_drops_on_ntsc_alone(self):
        self.build(TICKED.format(170))
        pal, ntsc, old = self.result("--model", "all")["runs"]
        self.assertEqual([run["model"] for run in (pal, ntsc, old)], ["pal", "ntsc", "ntsc-old"])
        self.assertEqual(
            [run["cycles_per_field"] for run in (pal, ntsc, old)], [FIELD, 17095, 16768]
        )
        self.assert_a_frame_a_pass(pal)
        self.assert_a_frame_a_pass(ntsc, dropped=99)
        self.assertEqual(ntsc, self.result("--model", "ntsc")["runs"][0])

    def test_a_loop_that_counts_ticks_runs_at_the_speed_of_its_work(self):
        wait = "- lda tick\n cmp count\n beq -\n sta count"
        run = self.profile(
            f"main +raster 250, ticker\nloop\n{wait}\n jsr passed\n +work 230\n jmp loop"
        )
        self.assert_a_frame_a_pass(run, dropped=200 - 200 * FIELD // 24700)

    def test_waiting_for_a_key_through_the_kernal_is_a_pause(self):
        source = "main jsr $ffe4\n beq main\n cmp #'X'\n bne main\n" + TICKED.format(10).replace(
            "main", ""
        )
        run = self.profile(source, "--input", self.write("play.txt", "at 60 press x"))
        self.assertAlmostEqual(paused(run, "player"), 61, delta=3)
        self.assert_a_frame_a_pass(run)

    def test_unpacking_is_a_pause_and_what_it_overwrites_is_learnt_afresh(self):
        run = self.profile(
            """
            main    sei
                    lda #40
                    sta count
            -       jsr there
                    dec count
                    bne -
                    ldx #31
            -       lda packed,x
                    sta there,x
                    dex
                    bpl -
            there   +work 200
                    ldx #3
            -       dex
                    bne -
                    rts
                    !fill 32
            packed  !pseudopc there {
                    +wait_for 250
                    jsr passed
                    +work 10
                    jmp there
            }
            """,
            symbols=True,
        )
        self.assertAlmostEqual(paused(run, "start-up"), 44, delta=2)
        self.assert_a_frame_a_pass(run)

    def test_a_blank_screen_is_a_pause(self):
        blank = "inc count\n lda #$1b\n bit count\n bvc +\n lda #$0b\n+ sta $d011"
        run = self.profile(TICKED.format(f"10\n {blank}"))
        self.assertAlmostEqual(paused(run, "display-off"), 64 + 8, delta=4)


class Handlers(C64Test):
    def assert_late_logic_is_dropped(self, body, work=40):
        run = self.profile(IN_HANDLER.format(body=body, work=work), fields=400)
        self.assertAlmostEqual(calls(run, "music"), 400, delta=2)
        self.assertAlmostEqual(run["frames"]["count"], calls(run, "logic"), delta=1)
        self.assertAlmostEqual(run["frames"]["dropped"], 400 // 17, delta=1)
        self.assertEqual(run["worst"][0]["stack"][:2], ["spend", "logic"])

    def test_logic_that_is_busy_when_its_handler_is_entered_again(self):
        body = "lda busy\n bne done\n inc busy\n cli\n jsr logic\n dec busy"
        self.assert_late_logic_is_dropped(body)

    def test_logic_that_is_skipped_when_its_handler_starts_late(self):
        body = "lda $d011\n bmi done\n lda $d012\n cmp #135\n bcs done\n jsr logic"
        self.assert_late_logic_is_dropped(body)

    def test_a_skip_is_seen_though_the_music_costs_more_than_the_logic(self):
        body = "lda $d011\n bmi done\n lda $d012\n cmp #135\n bcs done\n jsr logic"
        self.assert_late_logic_is_dropped(body, work=10)

    def test_logic_that_is_late_and_catches_up_drops_nothing(self):
        run = self.profile(IN_HANDLER.format(body="jsr logic", work=40), fields=400)
        self.assertEqual(run["frames"]["dropped"], 0)
        self.assertAlmostEqual(run["frames"]["late"], 25, delta=1)

    def test_a_chain_reads_as_a_table_and_its_busiest_link_starts_frames(self):
        run = self.profile(
            """
            main    +raster 40, top
                    jmp *
            top     +enter
                    +next 120, middle
                    +leave
            middle  +enter
                    +next 255, bottom
                    +work 30
                    +leave
            bottom  +enter
                    +next 40, top
                    +leave
            """
        )
        rows = [row for row in run["interrupts"] if row["count"] > 100]
        table = [(row["source"], row["line"], row["handler"]) for row in rows]
        self.assertEqual(
            table, [("raster", 40, "top"), ("raster", 120, "middle"), ("raster", 255, "bottom")]
        )
        # Two cycles to be noticed, up to two more of the `jmp`, and seven to be taken.
        self.assertGreaterEqual(rows[0]["latency"]["min"], 9)
        self.assertEqual(rows[0]["latency"]["max"], 11)
        self.assertEqual(rows[0]["jitter"], 11 - rows[0]["latency"]["min"])
        self.assertEqual(rows[0]["cost"]["median"], 7 + 19 + 24 + 22)
        self.assertAlmostEqual(run["frames"]["count"], 199, delta=1)
        summary = self.command("game.prg", "--frame", 50, "--fields", 100).stdout
        self.assertRegex(summary, r"\(raster interrupt\).* 120-")

    def test_a_double_interrupt_is_one_handler(self):
        run = self.profile(
            """
            main    +raster 100, first
                    jmp *
            first   +enter
                    +next 102, second
                    tsx
                    cli
                    !fill 80, $ea
            second  txs
                    asl $d019
                    jsr passed
                    +next 100, first
                    +leave
            """
        )
        self.assertAlmostEqual(run["frames"]["count"], calls(run, "passed"), delta=1)
        self.assertEqual(run["time"]["code"] // 1000, 0)


class StolenCycles(C64Test):
    def stolen_in_a_field(self, setup):
        source = f"main sei\n {setup}\nloop\n !fill 100, $ea\n inx\n beq loop\n bne loop"
        runs = [self.profile(source, fields=fields)["stolen"] for fields in (10, 20)]
        return {thief: (runs[1][thief] - runs[0][thief]) / 10 for thief in runs[0]}

    def test_a_badline_takes_43_cycles_from_code_that_only_reads(self):
        self.assertEqual(self.stolen_in_a_field(""), {"badlines": 25 * 43, "sprites": 0})

    def test_sprites_take_two_cycles_each_and_three_for_a_group(self):
        for enabled, cycles in (0x01, 5), (0x03, 7), (0x81, 10), (0xFF, 19):
            with self.subTest(enabled=enabled):
                setup = (
                    f"lda #100\n ldx #14\n- sta $d001,x\n dex\n dex\n bpl -\n lda #{enabled}\n sta"
                    " $d015"
                )
                self.assertEqual(self.stolen_in_a_field(setup)["sprites"], 21 * cycles)

    def test_cycles_stolen_from_the_frame_wait_are_idle(self):
        run = self.profile(TICKED.format(10))
        self.assertLess(run["time"]["stolen"], 2000)
        self.assertAlmostEqual(function(run, "spend")["typical"], 1000, delta=30)
