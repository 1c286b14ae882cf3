"""Each of the C64's rules: a program that trips it, and a near twin that does not."""

from c64_harness import C64Test, findings

CHAIN = """
main    +raster 100, first
loop    +wait_for_tick
        {main}
        jmp loop
first   +enter
        {first}
        +leave
second  +enter
        +next 100, first
        inc tick
        +leave
"""

SCROLL = """
main    sei
loop    +wait_for {line}
        inc count
        lda count
        ldx #0
-       sta $d800,x
        sta $d900,x
        sta $da00,x
        inx
        bne -
        jmp loop
"""

MULTIPLEXER = """
main    lda #1
        sta $d015
        +raster 20, top
        jmp *
top     +enter
        lda #60
        sta $d001
        +next {line}, again
        +leave
again   +enter
        lda #120
        sta $d001
        +next 20, top
        +leave
"""


class Rules(C64Test):
    def check(self, faulty, mended, *expected, options=()):
        self.assertEqual(findings(self.profile(mended, *options)), [])
        run = self.profile(faulty, *options)
        self.assertEqual(findings(run), sorted(expected, key=str))
        return run

    def chain(self, main="", first="+next 200, second"):
        return CHAIN.format(main=main, first=first)

    def test_interrupts_masked_across_their_line(self):
        masked = "+wait_for 90\nmask sei\n +work {}\n cli"
        faulty, mended = self.chain(masked.format(15)), self.chain(masked.format(3))
        run = self.check(faulty, mended, ("missed-interrupt", "masked", "warning"))
        self.assertIn("across line 100", run["findings"][0]["what"])
        self.assertEqual(run["findings"][0]["instruction"], "sei")

    def test_interrupts_masked_for_over_a_field(self):
        run = self.profile(self.chain("sei\n +work 0\n +work 100\n cli"))
        self.assertEqual(findings(run), [("missed-interrupt", "masked", "error")])

    def test_a_line_armed_behind_the_beam_drops_fields(self):
        faulty = self.chain(first="+work 10\n +next 110, second")
        mended = self.chain(first="+work 10\n +next 130, second")
        run = self.check(faulty, mended, ("missed-interrupt", "behind-beam", "error"))
        self.assertEqual(run["pacing"]["pace"], 1)
        self.assertAlmostEqual(run["frames"]["dropped"], 99, delta=2)

    def test_a_request_that_is_acknowledged_with_the_last(self):
        first = "+next 104, second\n +work {}\n asl $d019"
        faulty, mended = self.chain(first=first.format(5)), self.chain(first=first.format(1))
        self.check(faulty, mended, ("missed-interrupt", "acknowledged", "error"))

    def test_an_interrupt_on_a_line_that_only_pal_has(self):
        faulty, mended = self.chain(first="+next 280, second"), self.chain(
            first="+next 261, second"
        )
        self.check(faulty, mended, ("unreachable-line", "model", "warning"))
        self.check(
            faulty, mended, ("unreachable-line", "model", "error"), options=("--model", "ntsc-old")
        )

    def test_the_ninth_bit_that_the_kernal_leaves_set(self):
        source = "main +raster 100, ticker\n lda #{}\n sta $d011\n jmp *"
        self.check(
            source.format("$9b"), source.format("$1b"), ("unreachable-line", "ninth-bit", "error")
        )

    def test_a_wait_for_a_line_that_only_pal_has(self):
        source = (
            "main sei\nloop bit $d011\n bpl loop\n lda $d012\n cmp #{}\n bne loop\n +work 9\n jmp"
            " loop"
        )
        self.check(source.format(40), source.format(4), ("unreachable-line", "model", "warning"))
        self.check(
            source.format(40),
            source.format(4),
            ("unreachable-line", "model", "error"),
            options=("--model", "ntsc"),
        )

    def test_a_poll_that_is_interrupted_across_its_line(self):
        source = (
            "main +raster 100, long\nloop +work 9\n- lda $d012\n cmp #103\n {}\n +wait_for 250\n"
            " jmp loop\n"
        )
        source += "long +enter\n inc count\n lda count\n and #7\n bne +\n +work 5\n+ +leave"
        run = self.check(
            source.format("bne -"), source.format("bcc -"), ("missed-line", "interrupted", "error")
        )
        self.assertIn("line 103", run["findings"][0]["what"])

    def test_a_poll_in_a_handler_that_comes_too_late(self):
        first = "+next 200, second\n +work {}\n +wait_for 106"
        run = self.profile(self.chain(first=first.format(6)))
        self.assertIn(("missed-line", "late", "error"), findings(run))
        self.assertEqual(findings(self.profile(self.chain(first=first.format(1)))), [])

    def test_the_kernals_timer_under_a_raster_loop(self):
        source = (
            "main lda #{}\n sta $dc0d\nloop lda $d012\n cmp #200\n bcc loop\n +work 80\n jmp loop"
        )
        run = self.check(
            source.format("$81"), source.format("$7f"), ("stray-interrupt", None, "warning")
        )
        self.assertRegex(run["findings"][0]["what"], r"took \d{3} cycles")

    def test_a_timer_of_the_programs_own_is_not_stray(self):
        source = (
            "main lda #$4c\n sta $dc05\nloop lda $d012\n cmp #200\n bcc loop\n +work 80\n jmp loop"
        )
        self.assertEqual(findings(self.profile(source)), [])

    def test_a_raster_interrupt_that_is_not_acknowledged(self):
        source = "main +raster 100, handler\n jmp *\nhandler {}\n rti"
        self.check(
            source.format("nop"),
            source.format("asl $d019"),
            ("unacknowledged-interrupt", "raster", "error"),
        )

    def test_a_timer_interrupt_that_is_not_acknowledged(self):
        source = (
            "main +raster 100, handler\n lda #$81\n sta $dc0d\n jmp *\nhandler asl $d019\n {}\n rti"
        )
        run = self.profile(source.format("nop"))
        self.assertIn(("unacknowledged-interrupt", "CIA 1", "error"), findings(run))
        self.assertEqual(findings(self.profile(source.format("bit $dc0d")), "error"), [])

    def test_a_sprite_that_is_used_again_too_late(self):
        faulty, mended = MULTIPLEXER.format(line=122), MULTIPLEXER.format(line=118)
        self.check(faulty, mended, ("late-sprite", "multiplexed", "error"))

    def test_a_sprite_that_is_moved_up_over_the_beam(self):
        source = "main sei\n lda #1\n sta $d015\n lda #200\n sta $d001\n"
        source += (
            "loop +wait_for {}\n +work 2\n lda $d001\n sec\n sbc #9\n cmp #60\n bcs +\n lda #200\n+"
            " sta $d001\n jmp loop"
        )
        self.check(source.format(129), source.format(251), ("late-sprite", "moved", "error"))

    def test_colour_ram_scrolled_through_the_beam(self):
        faulty, mended = SCROLL.format(line=80), SCROLL.format(line=230)
        self.check(faulty, mended, ("tearing", "colour", "error"))

    def test_one_tear_is_only_a_note(self):
        run = self.profile(
            SCROLL.format(line=80).replace("jmp loop", "jmp *").replace("lda count", "lda #2")
        )
        self.assertEqual(findings(run, "note"), [("tearing", "colour", "note")])

    def test_a_handler_that_clobbers_a_register(self):
        source = "main +raster 100, handler\nloop +work 0\n jmp loop\nhandler asl $d019\n {}\n rti"
        self.check(
            source.format("ldy #7"),
            source.format("nop"),
            ("handler-clobbers-register", None, "error"),
        )

    def test_a_handler_that_leaves_the_chips_mapped_in(self):
        source = "main +raster 100, handler\n dec $01\nloop lda $d000\n tax\n jmp loop\n"
        source += (
            "handler pha\n lda $01\n pha\n lda #$35\n sta $01\n asl $d019\n pla\n {}\n pla\n rti"
        )
        self.check(
            source.format("nop"), source.format("sta $01"), ("bank-not-restored", "$D000", "error")
        )

    def test_a_register_that_both_sides_change(self):
        source = (
            "main +raster 100, handler\nloop {}\n lda $d010\n eor #1\n sta $d010\n cli\n nop\n jmp"
            " loop\n"
        )
        source += "handler +enter\n lda $d010\n eor #2\n sta $d010\n inc count\n lda count\n"
        source += " and #15\n tax\n- dex\n bpl -\n +leave"
        self.check(source.format("nop"), source.format("sei"), ("register-race", None, "error"))
