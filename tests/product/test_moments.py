"""What is told of a moment is of that moment, and not of the run's start or end."""

from harness import LINE, ProductTest


class Moments(ProductTest):
    def test_a_finding_gives_its_instruction_though_other_code_is_loaded_over_it(self):
        run = self.profile(
            """
            main::  ld hl, #scratch
                    ld (hl), #0x12      ; ld (de), a
                    inc hl
                    ld (hl), #0xC9      ; ret
                    ld de, #0x9801
                    until_line 20
            2$:     ldh a, (STAT)
                    and #3
                    cp #3
                    jr nz, 2$
                    call scratch
                    work 400
                    ld hl, #scratch
                    ld (hl), #0x3C      ; inc a
            1$:     jr 1$""",
            fields=8,
        )
        (finding,) = run["findings"]
        self.assertEqual((finding["rule"], finding["instruction"]), ("lost-write", "ld [de], a"))

    def test_a_call_that_a_state_starts_in_is_not_a_whole_call(self):
        self.build("main:: call job\n jr main\n job:: work 100\n ret")
        self.result("--save-state", "game.state", fields=3)
        run = self.run_game("--state", "game.state", "--function", "job", fields=10)
        self.assertAlmostEqual(run["listings"][0]["call"]["min"], 100 * LINE, delta=LINE)
