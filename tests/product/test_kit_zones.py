"""Named zones: how markers are read, how long a zone lasts, and where it is reported."""

import csv
import json

from harness import FIELD, LINE, ProductTest, call_paths, function
from kit_harness import KitTest, build_guest
from kit_zones import TWO_ZONES, game
from playstation_harness import PlayStationTest
from vectrex_harness import HEADER, VectrexTest


class ZoneTest(ProductTest):
    def lines(self, run):
        return {zone["name"]: round(zone["typical"] / LINE) for zone in run["zones"]}

    def test_a_zone_lasts_to_the_next_marker_or_the_return_and_nests_through_calls(self):
        for symbols in True, False:
            run = self.profile(TWO_ZONES, symbols=symbols, fields=150)
            self.assertEqual(list(self.lines(run)), ["draw", "actors", "plan"])
            self.assertEqual(self.lines(run), {"draw": 20, "actors": 11, "plan": 0})
        paths = call_paths(self.profile(TWO_ZONES, fields=50))
        self.assertEqual(paths["(start)>main>play>[actors]>think>[plan]"], 49)
        self.assertEqual(paths["(start)>main>play>burn"], 2 * 49)

    def test_a_zone_is_a_culprit_with_its_own_hottest_instruction(self):
        run = self.profile(TWO_ZONES, fields=150)
        worst = run["worst"][0]
        self.assertEqual((worst["culprit"], worst["stack"][1]), ("[plan]", "think"))
        self.assertEqual(worst["hot_spot"]["symbol"], "think+0x12")
        self.assertEqual(run["zones"][2]["worst_frame"], worst["frame"])
        self.assertEqual(run["functions"][run["zones"][2]["function"]]["name"], "[plan]")

    def test_markers_of_one_name_are_one_zone_and_a_jump_within_it_does_not_end_it(self):
        body = """
            call zone0
            ld hl, #2$
            jp (hl)
        2$: work 10
            call zone1
            work 10
            ret
        """
        run = self.profile(game(body, ["twice", "twice"]), fields=20)
        self.assertEqual((self.lines(run), run["zones"][0]["entered"]), ({"twice": 20}, 38))

    def test_a_routine_just_before_a_marker_is_no_marker(self):
        run = self.profile(game("call near\n ret\n near:: ret", ["unused"]), fields=20)
        self.assertEqual((run["zones"], function(run, "near")["calls"]), ([], 19))

    def test_a_run_from_a_state_is_still_in_its_zone(self):
        self.profile(game("call zone0\n work 400\n ret", ["long"]), "--save-state", "s", fields=2)
        run = self.run_game("--state", "s", fields=1)
        self.assertEqual(function(run, "[long]")["total"], run["time"]["code"])

    def test_zones_are_in_the_summary_and_every_export(self):
        self.build(TWO_ZONES)
        formats = "csv", "trace", "speedscope", "callgrind"
        exports = [word for name in formats for word in ("--export", f"{name}:{name}.out")]
        summary = self.command("game.gb", "--fields", 150, *exports).stdout
        self.assertRegex(summary, r"Zones +entered +typical +worst\n  draw +14\d +13% +13%")
        for name in formats:
            self.assertIn("[actors]", (self.folder / f"{name}.out").read_text())
        with (self.folder / "csv.out").open() as file:
            rows = list(csv.DictReader(file))
        self.assertEqual({round(int(row["[draw]"]) / LINE) for row in rows}, {20})
        self.assertEqual([i for i, row in enumerate(rows) if int(row["[plan]"]) > FIELD / 2], [99])

    def test_a_zone_can_have_a_limit(self):
        self.build(TWO_ZONES)
        for lines, status in (21, 0), (19, 1):
            ini = f"[a]\nprogram = game.gb\nfields = 50\nmax-cost.[draw] = {lines} lines\n"
            done = self.command("check", self.write("rastertime.ini", ini))
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def test_a_name_stays_text(self):
        name = '=é "<b>",\x1b[2J' + "x" * 200
        self.build(game("call zone0\n work 5\n ret", [name]))
        done = self.command("game.gb", "--fields", 20, "--json", "j", "--export", "csv:c")
        self.assertNotIn("\x1b", done.stdout)
        shown = json.loads((self.folder / "j").read_text())["runs"][0]["zones"][0]["name"]
        self.assertEqual((shown[:9], len(shown.encode())), (name[:9], 120))
        with (self.folder / "c").open() as file:
            self.assertEqual(next(csv.reader(file))[-1], f"[{shown}]")


class KitZoneTest(KitTest):
    def test_every_compiler_spells_a_name_alike(self):
        def check(machine):
            run = self.play(machine, build_guest(machine, "zones.c"), 20, models=1)[0]
            light, heavy = run["zones"]
            self.assertEqual((light["name"], heavy["name"]), ("Enemy AI_2 {x|y}", "twice as long"))
            self.assertAlmostEqual(heavy["typical"] / light["typical"], 2, delta=0.5)
            self.assertEqual(light["entered"], run["frames"]["count"])

        self.each_machine(check)


class VectrexZoneTest(VectrexTest):
    def test_a_marker_needs_nothing_of_the_machine(self):
        image = self.assemble(
            HEADER
            + """
main:   lda #$20
poll:   bita <IFR
        beq poll
        ldd #$3075
        std <T2LOW
        jsr zone
        ldx #1000
spin:   leax -1,x
        bne spin
        jsr done
        bra main
zone:   rts
        fcb 0, 0, 0, 0, 0, 0, 0
        fcc "RtZone:ships"
        fcb 0
done:   rts
        fcb 0, 0, 0, 0, 0, 0, 0
        fcc "RtZone:"
        fcb 0
"""
        )
        self.write("game.bin", image[:512])
        run = self.run_game()
        (zone,) = run["zones"]
        self.assertEqual(zone["name"], "ships")
        self.assertAlmostEqual(zone["typical"], 8000, delta=20)


class PlayStationZoneTest(PlayStationTest):
    def test_a_marker_needs_nothing_of_the_machine(self):
        run = self.profile(
            """
            static const struct { u32 code[2]; char s[16]; } zone = {{0x03E00008}, "RtZone:sort"};
            void play(void) { work(5000); ((void (*)(void))&zone)(); work(100000); blanks; }
            void main(void) { take_interrupts(1); for (;;) { vsync(); play(); } }
        """,
            fields=20,
        )
        (zone,) = run["zones"]
        self.assertEqual(zone["name"], "sort")
        self.assertAlmostEqual(zone["typical"], 100000, delta=200)
