"""Each rule has a program that trips it, and a near twin that does not."""

from harness import BANKED, COLOUR, ProductTest

# A handler that takes more than a line.
SLOW = "push af\n push bc\n work 1\n pop bc\n pop af\n reti"
# A timer interrupt that drifts across the program.
DRIFT = "out TMA, 0x83\n out TAC, 5\n enable 4"


class Rules(ProductTest):
    def findings(self, source, **keywords):
        return self.profile(source, fields=keywords.pop("fields", 60), **keywords)["findings"]

    def trips(self, rule, severity, source, fault, cure, **keywords):
        """`source` has a gap, which `fault` and `cure` fill in turn."""
        clean = self.findings(source.format(cure), **keywords)
        self.assertEqual([found for found in clean if found["severity"] != "note"], [])
        found = [f for f in self.findings(source.format(fault), **keywords) if f["rule"] == rule]
        self.assertEqual({finding["severity"] for finding in found}, {severity}, found)
        return found[0]

    def test_a_write_with_no_check_is_lost(self):
        for name, store in ("VRAM", "ld (0x9800), a"), ("palette", "ldh (BCPD), a"):
            with self.subTest(name):
                source = f"main:: work 20\n {{}}\n inc e\n ld a, e\n {store}\n jr main"
                cure = "until_unlocked"
                found = self.trips("lost-write", "error", source, "", cure, header=COLOUR)
                self.assertEqual(found["cause"], "no-check")
                self.assertEqual(found["stack"], ["main", "(start)"])

    def test_losing_the_value_that_was_there_is_a_note(self):
        source = "main:: until_line 50\n work 2\n ld a, #{}\n ld (0xFE00), a\n jr main"
        self.trips("lost-write", "error", source, 1, 0)
        self.assertEqual(self.findings(source.format(0))[0]["severity"], "note")

    def test_a_write_that_is_read_back_and_retried_is_a_note(self):
        source = "main:: ld hl, #0x9800\n 1$: inc a\n and #0x7F\n 2$: ld (hl), a\n {}\n jr 1$"
        self.trips("lost-write", "error", source, "", "cp (hl)\n jr nz, 2$")

    def test_writes_that_run_past_vblank_say_by_how_much(self):
        source = """
            main::  until_line 144
                    ld hl, #0x8800
                    ld b, #{}
            1$:     ld (hl), b
                    inc l
                    dec b
                    jr nz, 1$
                    jr main"""
        found = self.trips("lost-write", "error", source, 200, 150)
        self.assertEqual((found["cause"], found["beam"]["line"]), ("past-vblank", 0))
        self.assertIn(f"by {found['beam']['cycle']} dots", found["what"])

    def test_an_interrupt_between_check_and_store_loses_the_write(self):
        source = f"""
            main::  ld hl, #0x9800
                    {DRIFT}
            1$:     inc e
                    {{}}
                    until_unlocked
                    ld (hl), e
                    ei
                    work 1
                    jr 1$
            on_timer:: {SLOW}"""
        found = self.trips("lost-write", "error", source, "", "di")
        self.assertEqual((found["cause"], found["instruction"]), ("interrupt", "ld [hl], e"))

    def test_a_check_and_store_that_an_interrupt_could_split_is_exposed(self):
        source = f"""
            main::  out LYC, 20
                    out STAT, 0x40
                    enable 2
            1$:     until_line 50
                    work 1
                    {{}}
                    until_unlocked
                    ld (0x9800), a
                    ei
                    jr 1$
            on_stat:: {SLOW}"""
        found = self.trips("exposed-write", "warning", source, "", "di")
        self.assertIn("STAT interrupt", found["what"])

    def test_a_checked_write_on_the_first_line_is_lost(self):
        source = """
            main::  until_line 145
                    out LCDC, 0x11
                    ld hl, #0x9800
                    inc e
                    out LCDC, 0x91
                    {}
                    .rept 11
                    nop
                    .endm
                    until_unlocked
                    nop
                    ld (hl), e
                    jr main"""
        self.assertEqual(self.trips("lost-write", "error", source, "", "work 3")["cause"], "lcd-on")

    def test_a_checked_write_to_oam_is_lost_as_mode_0_ends(self):
        source = """
            main::  inc e
                    {}
                    until_unlocked
                    ld a, e
                    ld (0xFE00), a
                    jr main"""
        cure = "2$: ldh a, (STAT)\n and #2\n jr z, 2$"
        found = self.trips("lost-write", "error", source, "", cure)
        self.assertEqual(found["cause"], "late-store")

    def test_vram_dma_that_runs_into_the_picture_loses_bytes(self):
        source = "main:: until_line {}\n out HDMA1, 2\n out HDMA5, 0x1F\n work 4\n jr main"
        found = self.trips("lost-write", "error", source, 152, 145, header=COLOUR, fields=8)
        self.assertEqual(found["cause"], "dma")

    def test_a_blocked_read_is_an_error_if_its_value_is_used(self):
        source = "main:: until_line 50\n work 2\n ld a, (0xFE00)\n {}\n ld (scratch), a\n jr main"
        self.trips("blocked-read", "error", source, "", "xor a")

    def test_switching_the_lcd_off_outside_vblank(self):
        source = "main:: until_line {}\n out LCDC, 0x11\n out LCDC, 0x91\n jr main"
        self.trips("lcd-off-outside-vblank", "warning", source, 100, 145)

    def test_an_interrupt_between_check_and_halt_loses_a_field(self):
        source = """
            main::  enable 1
            1$:     {}
                    ld a, (flag)
                    or a
                    jr nz, 2$
                    halt
                    nop
                    ei
                    nop
                    jr 1$
            2$:     ei
                    xor a
                    ld (flag), a
                    work 152
                    ld hl, #count
                    inc (hl)
                    ld a, (hl)
            3$:     dec a
                    jr nz, 3$
                    jr 1$"""
        found = self.findings(source.format("nop"), fields=200)
        self.assertIn(("halt-race", "error"), [(f["rule"], f["severity"]) for f in found])
        cured = self.findings(source.format("di"), fields=200)
        self.assertNotIn("error", [f["severity"] for f in cured])

    def test_waiting_for_a_display_that_is_off(self):
        for wait in "halt\n nop", "until_line 144", "until_flag":
            with self.subTest(wait):
                source = f"main:: until_line 145\n out LCDC, {{}}\n enable 1\n {wait}\n jr main"
                found = self.trips("halt-race", "error", source, 0x11, 0x91)
                self.assertEqual(found["cause"], "display-off")

    def test_the_halt_bug(self):
        source = "main:: out IE, 1\n out IF, 1\n halt\n {}\n inc a\n work 10\n jr main"
        self.trips("halt-bug", "error", source, "", "nop")

    def test_a_read_modify_write_undoes_a_handlers_change(self):
        source = f"""
            main::  {DRIFT}
            1$:     {{}}
                    ldh a, (LCDC)
                    xor #0x02
                    ldh (LCDC), a
                    ei
                    nop
                    jr 1$
            on_timer:: push af
                    ldh a, (LCDC)
                    xor #0x20
                    ldh (LCDC), a
                    pop af
                    reti"""
        self.assertIn("LCDC", self.trips("register-race", "error", source, "", "di")["what"])

    def test_a_handler_moves_the_palette_index(self):
        source = """
            main::  out LYC, 146
                    out STAT, 0x40
                    enable 2
            1$:     until_line 145
                    out BCPS, 0x80
                    ld b, #40
            2$:     ldh (BCPD), a
                    dec b
                    jr nz, 2$
                    jr 1$
            on_stat:: push af
                    ldh a, (BCPS)
                    push af
                    out BCPS, 0xB8
                    ldh (BCPD), a
                    pop af
                    {}
                    pop af
                    reti"""
        self.trips("palette-index-race", "error", source, "", "ldh (BCPS), a", header=COLOUR)

    def test_a_handler_leaves_another_bank_mapped(self):
        banks = {
            "ROM": ("ld (0x2000), a", "0x4000", 1),
            "VRAM": ("ldh (VBK), a", "0x9000", 0),
            "WRAM": ("ldh (SVBK), a", "0xD000", 1),
        }
        for name, (select, address, usual) in banks.items():
            with self.subTest(name):
                source = f"""
                    main::  until_line 145
                            out LCDC, 0
                            ld hl, #{address}
                            ld (hl), a
                            {DRIFT}
                    1$:     ld b, (hl)
                            jr 1$
                    on_timer:: push af
                            ld a, #3
                            {select}
                            ld a, #{{}}
                            {select}
                            pop af
                            reti"""
                header = COLOUR + BANKED
                found = self.trips("bank-not-restored", "error", source, 3, usual, header=header)
                self.assertEqual(found["cause"], name)

    def test_a_handler_clobbers_a_register(self):
        source = "main:: enable 1\n 1$: work 10\n jr 1$\n on_vblank:: {}\n reti"
        found = self.trips(
            "handler-clobbers-register", "error", source, "ld b, #1", "ld b, b"
        )
        self.assertIn("B", found["what"])

    def test_clobbering_registers_under_a_halt_is_a_note(self):
        found = self.findings("main:: enable 1\n 1$: halt\n jr 1$\n on_vblank:: inc b\n reti")
        self.assertEqual([f["severity"] for f in found], ["note"])

    def test_leaving_hram_before_oam_dma_ends(self):
        source = """
            main::  ld hl, #routine
                    ld c, #0x80
            1$:     ld a, (hl+)
                    ldh (c), a
                    inc c
                    bit 4, c
                    jr z, 1$
            2$:     until_line 145
                    call 0xFF80
                    jr 2$
            routine: out DMA, 0xC1
                    ld a, ({})
                    ld a, #40
            1$:     dec a
                    jr nz, 1$
                    ret"""
        self.trips("dma-bus-conflict", "error", source, 0x0100, 0xFF80)

    def test_stepping_a_register_through_oam_corrupts_it_on_a_dmg(self):
        source = """
            main::  until_line 144
                    ld hl, #0xFE00
            1$:     ld (hl), l
                    inc l
                    bit 7, l
                    jr z, 1$
                    until_line 50
                    ld hl, #{}
                    inc hl
                    jr main"""
        self.trips("oam-bug", "error", source, 0xFE00, 0xFD00)
        self.assertEqual(self.findings(source.format(0xFE00), header=COLOUR), [])

    def test_reading_ram_before_writing_it(self):
        source = "main:: {}\n ld a, (0xC100)\n ldh (BGP), a\n 1$: jr 1$"
        found = self.trips("uninitialised-read", "warning", source, "", "ld (0xC100), a")
        self.assertIn("$C100", found["what"])
