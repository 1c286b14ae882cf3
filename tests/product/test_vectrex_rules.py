"""The Vectrex's rules, its models, and what they draw."""

from harness import function
from pages import Page
from vectrex_harness import VectrexTest, drawing, square

# Drawing sequences from Malban's "Vectrex variances", with the cycles that he counts.
PLAIN_Y = "ldb #40 / lda #0 / stb <PORTA / sta <PORTB"
PLAIN = f"""{PLAIN_Y} / ldb #20 / lda #1 / sta <PORTB / stb <PORTA
    lda #$FF / clrb / sta <SHIFT / stb <T1HIGH"""
ONE_STORE = "ldd #40 / std <PORTB"
TWO_STORES = "ldd #40 / stb <PORTA / sta <PORTB"
SEQUENCES = [
    (PLAIN, 36, []),
    (PLAIN_Y, 12, []),
    (ONE_STORE, 8, [("mux-before-dac", -1, 4, "about 10%", 3)]),
    (TWO_STORES, 11, []),
    (f"{TWO_STORES} / stx <PORTB", 16, [("short-y-window", 4, 8, "about 10%", 4)]),
    (f"{TWO_STORES} / nop / stx <PORTB", 18, [("short-y-window", 6, 8, "about 5%", 2)]),
    (f"{TWO_STORES} / nop / nop / stx <PORTB", 20, []),
]


def gaps(run):
    return [(each["rule"], *each["gap"].values()) for each in run["findings"]]


class Rules(VectrexTest):
    def draw(self, source, *options, times=1):
        return self.profile(drawing(source, times), *options, fields=8)

    def test_each_published_sequence_takes_its_cycles_and_gets_its_verdict(self):
        for source, cycles, verdict in SEQUENCES:
            with self.subTest(source):
                run = self.draw(source)
                draw = function(run, "draw")
                self.assertEqual(draw["self"], draw["calls"] * (cycles + 5))
                self.assertEqual(gaps(run), verdict)

    def test_twenty_enemies_of_twenty_vectors_pay_2800_cycles_a_frame(self):
        run = self.draw(f"{ONE_STORE} / stx <PORTB", times=400)
        self.assertEqual([gap[-1] for gap in gaps(run)], [1200, 1600])
        self.assertEqual({each["severity"] for each in run["findings"]}, {"warning"})
        said = self.command("game.bin", "--fields", 8).stdout
        self.assertIn(
            "Gap 4, needs 8 · units that fail: about 10% · the cure costs up to 1,600 cycles", said
        )

    def test_brightness_needs_ten_cycles(self):
        source = "ldd #$0401 / sta <PORTB / {} / stb <PORTB"
        self.assertEqual(gaps(self.draw(source.format("nop / nop / nop"))), [])
        self.assertEqual(gaps(self.draw(source.format("")))[0][:3], ("short-z-window", 4, 10))

    def test_the_shift_register_stalls_at_gaps_from_14_to_17(self):
        for filler, gap in ("tfr a,b / lda #1", 12), ("exg a,b / tsta", 14), ("mul / tsta", 17):
            run = self.draw(f"sta <SHIFT / {filler} / sta <SHIFT")
            self.assertEqual([g[:3] for g in gaps(run)], [("shift-stall", gap, 18)] * (gap > 13))
        self.assertEqual(gaps(self.draw("sta <SHIFT / mul / abx / sta <SHIFT")), [])

    def test_a_curve_is_only_a_note(self):
        run = self.draw("lda #100 / sta <SCALE / clr <T1HIGH / mul / sta <PORTA")
        self.assertEqual(gaps(run)[0][:3], ("early-after-ramp", 15, 105))
        self.assertEqual(run["findings"][0]["severity"], "note")

    def test_padding_is_spare_only_if_no_gap_across_it_ever_needs_it(self):
        run = self.draw(f"{TWO_STORES} / nop / nop / nop / nop / stx <PORTB", times=10)
        self.assertEqual(gaps(run), [("spare-padding", 12, 8, "none", 40)])
        self.assertEqual(run["findings"][0]["severity"], "note")
        ramp = "sta <SCALE / clr <T1HIGH / nop / nop / nop / nop / nop / nop / sta <PORTA"
        run = self.draw(f"lda #7 / {ramp}")
        self.assertEqual(gaps(run), [("spare-padding", 16, 12, "none", 4)])
        self.assertEqual(gaps(self.draw(f"lda #7 / bsr ramp / lda #11 / ramp: {ramp}")), [])


class Models(VectrexTest):
    def on_each_model(self):
        """The findings, and the picture."""
        seen = {}
        for model in "typical", "late-timer", "stalling-shift":
            run = self.run_game("--model", model, "--screenshot", "shot.png", fields=8)
            seen[model] = [gap[:3] for gap in gaps(run)], (self.folder / "shot.png").read_bytes()
        return seen

    def test_a_list_for_scale_9_is_flagged_and_a_late_timer_draws_it_wrong(self):
        self.build(square(9))
        seen = self.on_each_model()
        for findings, _ in seen.values():
            self.assertEqual(findings, [("early-after-ramp", 12, 14)] * 4)
        self.assertEqual(seen["typical"], seen["stalling-shift"])
        self.assertNotEqual(seen["typical"], seen["late-timer"])

        self.command("game.bin", "--fields", 8, "--html", "page.html")
        page = Page(self.folder / "page.html")
        beam_map = page.run["maps"][page.run["typical"]]
        sides = [row for row in page.table(beam_map["strokes"]) if row[0] >= 0]
        self.assertEqual([row[6] for row in sides], [3] * 4, "each is lit, and marked unsafe")
        self.assertEqual(sides[0][2:4], sides[3][4:6], "the square closes")
        self.assertEqual((sides[0][2], sides[1][3]), (sides[0][4], sides[1][5]), "and is upright")
        late = beam_map["overlays"][0]
        self.assertEqual(late["model"], "late-timer")
        bent = [row for row in page.table(late["strokes"]) if row[0] >= 0]
        self.assertNotEqual(bent[0][2:4], bent[-1][4:6], "there, it does not close")

    def test_at_scale_7_it_is_clean_and_the_same_on_all(self):
        self.build(square(7))
        seen = self.on_each_model()
        self.assertEqual(seen["typical"][0], [])
        self.assertEqual(seen["typical"], seen["late-timer"])
        self.assertEqual(seen["typical"], seen["stalling-shift"])

    def test_a_stalled_shift_register_leaves_the_beam_dark(self):
        self.build(square(7, before="sta <SHIFT / exg a,b"))
        seen = self.on_each_model()
        self.assertEqual(seen["typical"][0], [("shift-stall", 14, 18)])
        self.assertEqual(seen["typical"], seen["late-timer"])
        self.assertNotEqual(seen["typical"], seen["stalling-shift"])

    def test_a_late_timer_makes_a_poll_take_longer(self):
        self.build(
            drawing("lda #11 / sta <SCALE / clr <T1HIGH / ldb #$40 / ramp: bitb <IFR / beq ramp")
        )
        runs = self.result("--model", "all", fields=8)["runs"]
        costs = [run["frames"]["cost"]["median"] for run in runs]
        self.assertEqual([cost - costs[0] for cost in costs], [0, 7, 0])
