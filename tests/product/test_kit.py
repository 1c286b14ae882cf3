"""The kit's loop and instruments on every machine, each held against the profiler."""

import re
import shutil
from fractions import Fraction

from harness import ROOT, calls, function, paused

from kit_harness import (
    BAR_LINES, C64, ENTRY_LINES, EXAMPLES, GAMEBOY, KIT, MACHINES, PLAYSTATION, SAM, KitTest,
    addresses, build_example, build_guest, make,
)  # fmt: skip
from PIL import Image

RUN_ON, HOLD = 0, 1
# The load lasts until the first of these fields, and the run until the second.
LOADED, FIELDS = 45, 62
MAIN_USING_BIG = "const char *kept; void main(void) { kept = big; }\n"


def pokes(**values):
    return "".join(f"every 1 from 2 poke word {name} = {value}\n" for name, value in values.items())


def load_script(spins, pace=1, policy=RUN_ON):
    return f"""
        every 1 from 2 poke pace = {pace}
        every 1 from 2 poke policy = {policy}
        every 1 from 2 to {LOADED - 1} poke word load = {spins}
        at {LOADED} poke word load = 0
    """


class LoopTest(KitTest):
    """Loads are in percent of a field of the machine's first model."""

    prepared = {}

    def loads(self, machine):
        """The program, and the spins that make one percent."""
        if machine.name not in self.prepared:
            program = build_guest(machine, "loads.c")
            runs = (self.play(machine, program, 40, load_script(spins), 1) for spins in (1, 1001))
            light, heavy = (run["frames"]["percent"]["median"] for (run,) in runs)
            self.prepared[machine.name] = program, 1000 / (heavy - light)
        return self.prepared[machine.name]

    def loaded(self, machine, percent, pace=1, policy=RUN_ON, script="", fields=FIELDS):
        program, spins = self.loads(machine)
        script += load_script(round(percent * spins), pace, policy)
        return self.play(machine, program, fields, script)

    def assert_counters_agree(self, run, pace=1):
        counted, frames = run["memory"]().counters(), run["frames"]
        self.assertEqual(
            (counted["frames"], counted["dropped"]), (frames["count"], frames["dropped"])
        )
        self.assertEqual([each["pace"] for each in run["pacing"]["paces"]], [pace])
        self.assertEqual([wait["function"] for wait in run["pacing"]["waits"]], ["kit_wait"])
        self.assert_clean(run)

    def assert_bar_agrees(self, machine, run, field):
        """The lines that have the bar's colour are those in which the profiler has work."""
        model = machine.models[run["model"]]
        if machine.bar_column is None:
            return self.assert_boxes_agree(run, field, model.lines)
        line_cycles = run["cycles_per_field"] / model.lines
        top = run["cycles"] - (run["fields"] - field) * run["cycles_per_field"]
        work = [
            [(int(row["cycle"]) + cycles - top) / line_cycles for cycles in (0, int(row["cost"]))]
            for row in run["rows"]
        ]
        picture = Image.open(self.output(run, f"{field}.png")).convert("RGB")
        for row in range(0, picture.height, machine.rows_a_line):
            line = model.picture_line + row // machine.rows_a_line + 0.5
            is_shown = picture.getpixel((machine.bar_column, row)) != machine.backdrop
            if any(start + ENTRY_LINES < line < end - BAR_LINES for start, end in work):
                self.assertTrue(is_shown, f"{run['model']}: no bar on line {line}")
            if not any(start < line < end + BAR_LINES for start, end in work):
                self.assertFalse(is_shown, f"{run['model']}: a bar on line {line}")

    def check_loads(self, percents, pace, policy):
        shown = range(LOADED - 4, LOADED - 1)
        shots = "".join(f"at {field + 1} screenshot {field}.png\n" for field in shown)
        for machine in MACHINES:
            for percent in percents:
                with self.subTest(machine.name, percent=percent):
                    for run in self.loaded(machine, percent, pace, policy, shots):
                        self.assert_counters_agree(run, pace)
                        for field in shown:
                            self.assert_bar_agrees(machine, run, field)
                        if abs(percent - 100 * pace) > 30:
                            self.assertEqual(run["frames"]["dropped"] > 0, percent > 100 * pace)

    def test_counters_and_bar_equal_the_profilers_when_running_on(self):
        self.check_loads((0, 30, 60, 88, 105, 165, 230, 300), 1, RUN_ON)

    def test_counters_and_bar_equal_the_profilers_when_held(self):
        self.check_loads((40, 140, 300), 1, HOLD)

    def test_counters_and_bar_equal_the_profilers_at_every_second_field(self):
        self.check_loads((40, 140, 260), 2, RUN_ON)

    def test_a_held_frame_takes_whole_fields_and_one_that_runs_on_does_not_wait(self):
        def check(machine):
            for policy in RUN_ON, HOLD:
                run = self.loaded(machine, 140, policy=policy)[0]
                for row in run["rows"][2:12]:
                    cycles = int(row["cost"]) + int(row["idle"])
                    fields = cycles / run["cycles_per_field"]
                    self.assertAlmostEqual(
                        fields, 2 if policy else 1.5, delta=0.01 if policy else 0.2
                    )
                    self.assertEqual(int(row["idle"]) > run["cycles_per_field"] / 100, policy)

        self.each_machine(check)

    def test_no_tick_is_lost_as_the_load_creeps_over_the_budget(self):
        def check(machine):
            program, spins = self.loads(machine)
            fields = round((105 * machine.longest_field - 65) * spins) + 20
            for policy in RUN_ON, HOLD:
                script = (
                    pokes(creep=1)
                    + f"""
                    every 1 from 2 poke policy = {policy}
                    every 1 from 2 to {fields - 9} poke word load = {round(65 * spins)}
                    at {fields - 8} poke word load = 0
                """
                )
                for run in self.play(machine, program, fields, script):
                    self.assert_counters_agree(run)
                    self.assertGreater(run["frames"]["dropped"], 0)
                    uncounted = run["fields"] - run["memory"]()["kit_fields"]
                    self.assertIn(paused(run, "start-up") - uncounted, range(4))

        self.each_machine(check)

    def test_a_pause_drops_nothing(self):
        def check(machine):
            program, spins = self.loads(machine)
            script = pokes(loading=1) + f"at 2 poke word load = {round(500 * spins)}\n"
            for run in self.play(machine, program, 30, script + "at 11 poke word load = 0\n"):
                counted = run["memory"]().counters()
                self.assertGreater(run["frames"]["dropped"], 3)
                self.assertLess(counted["dropped"], run["frames"]["dropped"] - 3)
                self.assertGreater(counted["fields"], counted["frames"] + counted["dropped"] + 3)

        self.each_machine(check)

    def test_the_region_the_lines_and_the_status_line_are_right(self):
        def check(machine):
            for percent in 35, 55, 140:
                for run in self.loaded(machine, percent, policy=HOLD, fields=LOADED - 1):
                    model, memory = machine.models[run["model"]], run["memory"]()
                    self.assertEqual(memory["region"], model.region)
                    self.assertEqual(memory["lines_per_field"], model.lines)
                    # The instruments' own work comes after the program's reading.
                    after = (
                        100
                        * function(run, "kit_measured_wait")["typical"]
                        / run["cycles_per_field"]
                    )
                    load = run["frames"]["percent"]
                    self.assertAlmostEqual(
                        100 * memory["lines"] / model.lines, load["median"] - after, delta=3
                    )
                    frames, dropped, shown_load = memory.status
                    self.assertIn(memory["kit_frames"] - frames, (0, 1))
                    self.assertIn(memory["kit_dropped"] - dropped, (0, 1))
                    self.assertGreater(shown_load, load["median"] - 3)
                    self.assertLess(shown_load, load["max"] + 1)

        self.each_machine(check)


class ArithmeticTest(KitTest):
    def test_the_wait_is_right_for_all_65536_pairs(self):
        def check(machine):
            program = build_guest(machine, "pairs.c", "RELEASE=1")
            script = "wait until word rounds == 256 within 9000\nat 2 end\n"
            memory = self.play(machine, program, 9000, script, models=1)[0]["memory"]()
            self.assertEqual((memory["rounds"], memory["wrong"]), (256, 0))
            self.assertEqual(memory["kit_frames"], memory["right"])

        self.each_machine(check)

    def test_seconds_and_steps_keep_the_true_rate_past_a_wrap_of_the_fields(self):
        def check(machine):
            for run in self.play(machine, build_guest(machine, "clock.c", "RELEASE=1"), 2500):
                memory = run["memory"]()
                fields = memory.number("fields", 4)
                seconds = Fraction(fields * run["cycles_per_field"], run["clock_hz"])
                self.assertGreater(fields, 65536)
                self.assertEqual(memory["seconds"], int(seconds))
                self.assertAlmostEqual(memory.number("steps", 4) / seconds, 50 * 256, delta=0.5)
                self.assertEqual(memory["changes"], 0)

        self.each_machine(check)


class CostTest(KitTest):
    def size(self, machine, *flags):
        program = build_guest(machine, "bare.c", "RELEASE=1", *flags)
        return len(program.read_bytes().rstrip(b"\xff")), program

    def test_the_loop_is_under_256_bytes(self):
        """What the kit adds to a program, less the two calls and plus the one `ret` that stands in
        for it; and the handler, where the start-up code has it in both."""
        for machine in GAMEBOY, C64, SAM:
            with self.subTest(machine.name):
                whole, program = self.size(machine)
                added = whole - self.size(machine, "FLAGS=-DWITHOUT_KIT")[0] - 6 + 1
                at = addresses(program, machine.symbols)
                handler = at["main"] - at["kit_vblank"] + 5 if machine is GAMEBOY else 0
                self.assertIn(added + handler, range(100, 256))

    def test_the_c64s_tick_costs_at_most_90_cycles_with_the_kernal_and_35_without(self):
        for flags, handler, most in (
            ("", "kit_kernal_interrupt", 90),
            ("-DWITHOUT_KERNAL", "kit_interrupt", 35),
        ):
            program = build_guest(C64, "bare.c", "RELEASE=1", f"FLAGS={flags}")
            for run in self.play(C64, program, 50):
                tick = max(run["interrupts"], key=lambda row: row["count"])
                self.assertEqual((tick["handler"], tick["line"]), (handler, 251))
                self.assertLessEqual(tick["cost"]["max"], most)
                self.assertGreater(run["frames"]["count"], 45)
                self.assert_clean(run)

    def test_instruments_compile_to_nothing_in_a_release(self):
        shutil.copytree(ROOT / "examples/frame-loop", self.folder, dirs_exist_ok=True)
        source = self.folder / "frame_loop.c"
        plain, count = re.subn(r"KIT_(BAR|ZONE|STATUS)\(.*\);", "", source.read_text())
        source.write_text(plain)
        self.assertEqual(count, 5)

        def check(machine):
            released = build_example(machine.name, "frame-loop", "RELEASE=1")
            without = make(machine, self.folder, self.folder / "plain", "RELEASE=1")
            self.assertEqual(released.read_bytes(), without.read_bytes())
            self.assertNotIn("kit_status", addresses(released, machine.symbols))

        self.each_machine(check)


class MachineTest(KitTest):
    def test_assembly_calls_the_same_loop(self):
        for machine, source in (GAMEBOY, "sdcc"), (C64, "c64"), (SAM, "sdcc"):
            for run in self.play(machine, build_guest(machine, f"plain_{source}.s"), 60):
                self.assertGreater(run["frames"]["dropped"], 5)
                # The program has yet to count the frame that the run ends in, which may span two.
                self.assertIn(run["frames"]["dropped"] - calls(run, "missed"), range(3))

    def test_the_game_boy_has_handlers_no_halt_race_and_no_hang_with_the_lcd_off(self):
        for run in self.play(GAMEBOY, build_guest(GAMEBOY, "gameboy.c", "RELEASE=1"), 600):
            memory = run["memory"]()
            self.assertEqual(memory["refused"], 7)
            self.assertEqual((memory["kit_dropped"], run["frames"]["dropped"]), (0, 0))
            self.assertEqual(memory["blanks"], memory["kit_fields"])
            self.assertGreater(memory["blanks"], 590)
            self.assertGreater(memory["timers"], 45 * 590)
            self.assertGreater(run["halted"], run["cycles"] / 2)
            self.assert_clean(run)

    def test_a_program_that_does_not_fit_is_refused(self):
        for machine, declaration, message in (
            (GAMEBOY, "char big[8000];", "the variables run into the stack"),
            (SAM, "char big[8000];", "the variables run into the stack"),
            (PLAYSTATION, "char big[2000000];", "the variables run into the stack"),
            (SAM, "const char big[25000] = {1};", "the code runs into the variables"),
        ):
            source = self.folder / self.write("big.c", declaration + MAIN_USING_BIG)
            with self.assertRaisesRegex(AssertionError, message):
                build_guest(machine, source)


class ExampleTest(KitTest):
    def test_a_copy_of_each_example_builds_and_passes_its_check_with_no_warning(self):
        shutil.copytree(ROOT / "examples", self.folder / "examples", ignore=lambda *_: ["build"])
        for example in EXAMPLES:
            folder = self.folder / "examples" / example
            for machine in MACHINES:
                make(machine, folder, folder / "build")
            done = self.command("check", folder / "rastertime.ini")
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            for machine in MACHINES:
                self.assertEqual(done.stdout.count(f"✓ {machine.name} ("), len(machine.models))

    def test_the_examples_fit_and_overrun_and_have_their_zones(self):
        def check(machine):
            for example, loads in zip(EXAMPLES, (range(45, 62), range(155, 176))):
                run = self.play(machine, build_example(machine.name, example), 60)[0]
                self.assertIn(round(run["frames"]["percent"]["median"]), loads)
                self.assertEqual([zone["name"] for zone in run["zones"]], ["move", "score"])
                self.assertEqual(run["memory"]()["kit_frames"], run["frames"]["count"])

        self.each_machine(check)

    def test_every_machine_with_a_recipe_is_tested(self):
        recipes = {path.parent.name for path in KIT.glob("*/machine.mk")}
        self.assertEqual(recipes, {machine.name for machine in MACHINES})
