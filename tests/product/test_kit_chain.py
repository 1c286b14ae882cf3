"""The chain of line interrupts, on the C64 and the SAM."""

import functools
import json
import random
import shutil

from art_harness import ART, sheet_of, tmx
from c64_harness import OPEN_ROMS
from harness import ROOT
from kit_emulators import mame_c64, mame_sam
from kit_harness import C64, SAM, KitTest, Memory, addresses, build_example, build_guest
from test_kit_scroller import random_rows, varied_tiles

NONE, SHORT_MASKS, LONG_MASKS, STRANGER, SLOW_HANDLER = range(5)
HALF_OF_OSCAR64 = 90
FIELDS = 400
BUILDS = (C64, ""), (C64, "-DNO_KERNAL"), (SAM, "")


@functools.cache
def guest(machine_name, source, flags):
    return build_guest({"c64": C64, "sam": SAM}[machine_name], source, f"FLAGS={flags}")


class ChainTest(KitTest):
    def runs(self, trouble, builds=BUILDS):
        """In each, every handler has run once a field, in order, and from one chain."""
        for machine, flags in builds:
            program = guest(machine.name, "chain.c", flags)
            script = (
                f"at 20 poke word ticks = 0\nat 20 poke word late = 0\npoke trouble = {trouble}"
            )
            for run in self.play(machine, program, 20 + FIELDS, script):
                with self.subTest(machine.name, flags=flags, model=run["model"]):
                    memory = run["memory"]()
                    self.assertEqual((memory["wrong"], memory["sums"]), (0, 0))
                    self.assertAlmostEqual(memory["ticks"], FIELDS, delta=1)
                    self.assertAlmostEqual(memory["odd_fields"], FIELDS / 2, delta=FIELDS / 5)
                    self.assertEqual(memory["refused"], 4)
                yield run, memory

    def test_a_chain_changes_only_between_fields(self):
        for run, memory in self.runs(NONE):
            self.assertEqual(memory["late"], 0)
            self.assertEqual([each for each in run["findings"] if each["severity"] == "error"], [])

    def test_it_recovers_from_a_delay(self):
        for _, memory in self.runs(SHORT_MASKS):
            self.assertLess(memory["late"], memory["ticks"])

    def test_it_recovers_from_a_missed_interrupt(self):
        for run, memory in self.runs(LONG_MASKS):
            self.assertGreater(memory["late"], 20)
            self.assertIn("missed-interrupt", [finding["rule"] for finding in run["findings"]])

    def test_an_unknown_interrupt_runs_no_link(self):
        """The C64's timer is started. The profiler's SAM has no third source."""
        for run, _ in self.runs(STRANGER, BUILDS[:2]):
            timers = sum(row["count"] for row in run["interrupts"] if row["source"] == "CIA 1")
            self.assertAlmostEqual(timers, FIELDS, delta=FIELDS / 3)

    def test_a_link_follows_a_handler_that_overran_its_line(self):
        for _, memory in self.runs(SLOW_HANDLER):
            self.assertGreater(memory["late"], FIELDS / 4)

    def test_it_runs_while_the_sams_scroller_draws(self):
        dice = random.Random(1)
        tiles = varied_tiles(dice)
        sheet_of(tiles).save(self.folder / "tiles.png")
        self.write("level.tmx", tmx(random_rows(dice, tiles, 21)))
        level = f"ART={ART}", f"LEVEL={self.folder / 'level.tmx'}", "LEVEL_FLAGS=--quiet"
        program = build_guest(SAM, "chain.c", "FLAGS=-DSCROLLING", *level)
        (run,) = self.play(SAM, program, FIELDS, "at 200 poke word ticks = 0")
        self.assertEqual((run["memory"]()["wrong"], run["memory"]()["ticks"]), (0, FIELDS - 200))
        drawing = [row for row in run["interrupts"] if row["handler"] == "kit_bank_interrupt"]
        self.assertGreater(sum(row["count"] for row in drawing), 200)

    def test_it_keeps_its_order_in_mame(self):
        for machine, emulator, model in (C64, mame_c64, "ntsc"), (SAM, mame_sam, "512k"):
            program = guest(machine.name, "chain.c", "")
            address = addresses(program, machine.symbols)["kit_frames"]
            memory = Memory(machine, program, emulator(program, model, address, 30))
            self.assertEqual((memory["wrong"], memory["sums"], memory["refused"]), (0, 0, 4))
            self.assertIn(memory["odd_fields"], range(5, 26))

    def test_a_c64_link_costs_half_of_oscar64s(self):
        program = guest("c64", "chain_cost.c", "-DNO_KERNAL")
        done = self.command(program, *C64.options, "--model", "all", "--fields", 60, "--json", "-")
        for run in json.loads(done.stdout)["runs"]:
            rows = [row for row in run["interrupts"] if row["handler"] == "kit_chain_interrupt"]
            self.assertGreater(sum(row["count"] for row in rows), 15 * 45)
            self.assertLessEqual(max(row["cost"]["max"] for row in rows), HALF_OF_OSCAR64)
            self.assert_clean(run)

    def test_the_example_holds_its_figures(self):
        program = build_example("c64", "c64/harbour")
        shutil.copytree(program.parent, self.folder / "build/c64")
        shutil.copy(ROOT / "examples/c64/harbour/night.txt", self.folder)
        scenarios = (ROOT / "examples/c64/harbour/rastertime.ini").read_text()
        self.write("rastertime.ini", f"firmware = {OPEN_ROMS}\n{scenarios}")
        done = self.command("check")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
