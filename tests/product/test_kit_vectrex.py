"""The Vectrex's kit: its loop, its instruments and its drawing, each held against the profiler."""

import itertools
import re
import shutil

from harness import function, paused
from kit_harness import NO_REGION

from kit_vectrex import (
    EXAMPLES, MODELS, VECTREX, VectrexKitTest, addresses, build_example, build_guest, make, scaled,
)  # fmt: skip
from PIL import Image, ImageChops
from vectrex_harness import FIELD

RUN_ON, HOLD = 0, 1
LINE = FIELD // 100
LOADED, FIELDS = 45, 62  # the load lasts until the first of these fields, and the run the second
SPIN_CYCLES, INSTRUMENTS = 8, 25  # the percent that a frame with no load takes
PIXELS = 640 / 44000  # in a step of the DAC for a cycle
BAR_TOP, BAR_SPEED = 320 - 120 * 160 * PIXELS, 120
BAR_LINES = 3  # by which the bar may differ from the cost, which has the wait's own code in it too


def load_script(percent, pace=1, policy=RUN_ON, until=LOADED):
    spins = max(0, (percent - INSTRUMENTS) * LINE // SPIN_CYCLES)
    return f"""
        at 1 poke pace = {pace}
        at 1 poke policy = {policy}
        at 1 poke word load = {spins}
        at {until} poke word load = 0
    """


class LoopTest(VectrexKitTest):
    def loaded(self, script, fields=FIELDS, models=None):
        return self.play(build_guest("loads.s"), fields, script, models)

    def assert_counters_agree(self, run, pace=1):
        counted, frames = run["memory"].counters(), run["frames"]
        self.assertEqual(
            (counted["frames"], counted["dropped"]), (frames["count"], frames["dropped"])
        )
        self.assertEqual([each["pace"] for each in run["pacing"]["paces"]], [pace])
        self.assertEqual([wait["function"] for wait in run["pacing"]["waits"]], ["kit_wait"])
        self.assertEqual((run["cycles_per_field"], run["findings"]), (FIELD, []))

    def assert_bar_agrees(self, run, shown):
        """A frame's bar is drawn as it ends, and may lie across two fields."""
        rows = set()
        for field in shown:
            picture = Image.open(self.output(run, f"{field}.png")).convert("L")
            rows |= {y for y in range(picture.height) if picture.getpixel((VECTREX.bar_column, y))}
        self.assertEqual(len(rows), max(rows) - min(rows) + 1)
        self.assertAlmostEqual(min(rows), BAR_TOP, delta=1.5)
        ended = [row for row in run["rows"] if int(row["field"]) in range(shown[0] - 2, shown[-1])]
        cost = max(int(row["cost"]) for row in ended) / LINE
        self.assertAlmostEqual((max(rows) - BAR_TOP) / (BAR_SPEED * PIXELS), cost, delta=BAR_LINES)

    def check_loads(self, percents, pace, policy):
        shown = range(LOADED - 6, LOADED - 1)
        shots = "".join(f"at {field + 1} screenshot {field}.png\n" for field in shown)
        for percent in percents:
            with self.subTest(percent=percent):
                for run in self.loaded(load_script(percent, pace, policy) + shots):
                    self.assert_counters_agree(run, pace)
                    self.assert_bar_agrees(run, shown)
                    self.assertEqual(run["frames"]["dropped"] > 0, percent > 100 * pace)

    def test_counters_and_bar_equal_the_profilers_when_running_on(self):
        self.check_loads((0, 60, 92, 108, 165, 230, 300), 1, RUN_ON)

    def test_counters_and_bar_equal_the_profilers_when_held(self):
        self.check_loads((40, 140, 300), 1, HOLD)

    def test_counters_and_bar_equal_the_profilers_at_every_second_field(self):
        self.check_loads((40, 140, 260), 2, RUN_ON)

    def test_a_held_frame_takes_whole_fields_and_one_that_runs_on_does_not_wait(self):
        for policy, fields, delta in (RUN_ON, 1.4, 0.05), (HOLD, 2, 0.01):
            (run,) = self.loaded(load_script(140, policy=policy), models=1)
            for row in run["rows"][2:12]:
                cycles = int(row["cost"]) + int(row["idle"])
                self.assertAlmostEqual(cycles / FIELD, fields, delta=delta)

    def test_no_tick_is_lost_as_the_load_creeps_over_the_budget(self):
        for policy in RUN_ON, HOLD:
            script = load_script(92, policy=policy, until=690) + "at 1 poke word creep = 1\n"
            for run in self.loaded(script, 700):
                self.assert_counters_agree(run)
                self.assertGreater(run["frames"]["dropped"], 0)
                uncounted = run["fields"] - run["memory"].number("kit_fields")
                self.assertEqual(uncounted, paused(run, "start-up"))

    def test_a_pause_drops_nothing(self):
        script = load_script(500, until=5) + "at 1 poke word loading = 1\n"
        (run,) = self.loaded(script, 30, models=1)
        self.assertGreater(run["frames"]["dropped"], 3)
        self.assertEqual(run["memory"].number("kit_dropped"), 0)

    def test_the_lines_and_the_status_line_are_right(self):
        for percent, pace in (35, 1), (140, 1), (140, 2), (1100, 1):
            script = load_script(percent, pace, HOLD, until=999)
            (run,) = self.loaded(script, 241, models=1)
            memory, load = run["memory"], run["frames"]["cost"]
            # The instruments' own work comes after the program's reading.
            after = function(run, "kit_measured_wait")["typical"]
            after -= function(run, "kit_wait")["typical"]
            self.assertAlmostEqual(memory.number("lines"), (load["median"] - after) / LINE, delta=3)
            status = re.fullmatch(rb"F(\d{5}) D(\d{5}) L(\d{3})%", memory.text("kit_status", 19))
            frames, dropped, shown = map(int, status.groups())
            self.assertIn(memory.number("kit_frames") - frames, (0, 1))
            self.assertIn(memory.number("kit_dropped") - dropped, (0, percent // 100))
            self.assertAlmostEqual(shown, min(load["max"] / LINE / pace, 999), delta=3)

    def test_the_wait_is_right_for_all_65536_pairs(self):
        script = "wait until word rounds == 256 within 3000\nend\n"
        (run,) = self.play(build_guest("pairs.s", "RELEASE=1"), 3000, script, models=1)
        self.assertEqual(run["memory"].number("rounds"), 256)

    def test_ticks_keep_the_true_rate_when_masked_and_seconds_pass_a_wrap_of_the_fields(self):
        program = build_guest("clock.s", "RELEASE=1")
        (early,), (run,) = (self.play(program, fields, models=1) for fields in (2, 900))
        self.assertGreater(run["interrupts"][0]["jitter"], 1000)
        self.assertAlmostEqual(run["cycles"] - early["cycles"], 898 * FIELD, delta=8)
        memory = run["memory"]
        fields = memory.number("kit_wraps", 3)
        self.assertGreater(fields, 65536)
        self.assertEqual(memory.number("seconds"), fields // 50)
        self.assertEqual(memory.number("step"), 256 * memory.number("kit_elapsed", 1))
        self.assertEqual((memory.number("region", 1), memory.number("lines")), (NO_REGION, 100))


def each_frame(code, data=""):
    start = "jsr kit_start / play: jsr kit_wait / ldb #127 / jsr kit_brightness"
    return f"{start} / {scaled(1, 'ldd #0 / jsr kit_move')} / {code} / jmp play / {data}"


# It has a line after each of a line and a move, and ends on one that has just been lit.
ZIGZAG = "0 0\n127 -127\n0 -90\n-100 30\nmove -20 100\n60 60\n120 120\nmove 0 40\n-30 -60\n"
# Each way to pad, each length of delay at which that changes, and the ends of the range.
SCALES = (*range(1, 35), 127, 128, 254, 255)


class DrawingTest(VectrexKitTest):
    def test_any_call_may_follow_any_other_at_any_scale(self):
        calls = [
            "jsr kit_zero", "jsr kit_move", "jsr kit_line", "jsr kit_brightness",
            "ldx #zigzag / jsr kit_draw_list", "ldx #empty / jsr kit_draw_list",
        ]  # fmt: skip
        pairs = " / ".join(f"{one} / {other}" for one, other in itertools.product(calls, calls))
        code = f"ldb kit_frames+1 / stb <KIT_SCALE / {pairs}"
        program = build_guest(
            each_frame(code, "empty: fcb 1"), "RELEASE=1", shapes=f"shape zigzag\n{ZIGZAG}"
        )
        for run in self.play(program, 400):
            self.assertGreater(run["frames"]["count"], 256)
            self.assertEqual(run["findings"], [])

    def test_an_unrolled_vector_takes_its_scale_and_22_cycles_and_keeps_every_rule(self):
        shapes = "".join(f"shape at{scale} scale {scale}\n{ZIGZAG}" for scale in SCALES)
        code = " / ".join(f"jsr at{scale}" for scale in SCALES)
        for run in self.play(build_guest(each_frame(code), "RELEASE=1", shapes=shapes), 8):
            self.assertEqual(run["findings"], [])
            for scale in SCALES:
                drawn = function(run, f"at{scale}")
                counts = {name: each["self"] for name, each in drawn["counts"].items()}
                self.assertEqual(counts["vectors"], 6 * drawn["calls"], scale)
                # 23 to start and end, and 2 more for a move before a line
                if scale >= 4:
                    self.assertEqual(drawn["typical"], 8 * (scale + 22) + 23 + 2 * 2, scale)

    def picture(self, code, form):
        program = build_guest(each_frame(code), "RELEASE=1", shapes=f"shape {form}")
        runs = self.play(program, 5, "at 4 screenshot shot.png\n")
        return [Image.open(self.output(run, "shot.png")).convert("L") for run in runs]

    def test_both_forms_draw_the_points_on_every_model(self):
        corners = [(40, 20), (400, 20), (400, 300), (40, 20)]
        points = "".join(f"{x} {y}\n" for x, y in corners) + "move -200 0\n-200 -100\n"
        lines = [*zip(corners, corners[1:]), ((-200, 0), (-200, -100))]
        turned_back = re.sub(r"(-?\d+) (-?\d+)", lambda at: f"{at[2]} {-int(at[1])}", points)
        for scale in 7, 40:
            compact = self.picture(scaled(scale, "ldx #it / jsr kit_draw_list"), f"it\n{points}")
            unrolled = self.picture("jsr [it+2]", f"it scale {scale} turns 4\n{turned_back}")
            size = (scale + 1) * PIXELS
            spots = [
                (256 + size * (x + (to_x - x) * t / 400), 320 - size * (y + (to_y - y) * t / 400))
                for (x, y), (to_x, to_y) in lines
                for t in range(401)
            ]
            near = {
                (int(x) + across, int(y) + down)
                for x, y in spots
                for across, down in itertools.product(range(-2, 3), repeat=2)
            }
            for picture in *compact, *unrolled:
                self.assertIsNone(ImageChops.difference(picture, compact[0]).getbbox())
            self.assertTrue(all(compact[0].getpixel((int(x), int(y))) for x, y in spots))
            lit = {divmod(i, 512)[::-1] for i, level in enumerate(compact[0].tobytes()) if level}
            self.assertLessEqual(lit, near)


class ExampleTest(VectrexKitTest):
    def test_each_example_passes_its_check_on_every_model(self):
        for name, scenarios in ("frame-loop", 1), ("overrun", 1), ("fleet", 2):
            folder = self.folder / name
            shutil.copytree(EXAMPLES / name, folder, ignore=lambda *_: ["build"])
            shutil.copytree(build_example(name).parent, folder / "build")
            done = self.command("check", folder / "rastertime.ini")
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertEqual(len(re.findall(r"✓ \S+ \(", done.stdout)), scenarios * len(MODELS))

    def test_the_examples_fit_and_overrun_and_have_their_zones(self):
        for name, loads in ("frame-loop", range(45, 62)), ("overrun", range(155, 176)):
            (run,) = self.play(build_example(name), 60, models=1)
            self.assertIn(round(run["frames"]["percent"]["median"]), loads)
            self.assertEqual([zone["name"] for zone in run["zones"]], ["move", "draw"])
            self.assertEqual(run["memory"].number("kit_frames"), run["frames"]["count"])
            self.assertEqual(run["interrupts"][0]["handler"], "kit_tick")
        said = self.command(build_example(name), *VECTREX.options, "--fields", 9).stdout
        self.assertIn("waits in kit_wait (polls kit_ticks)", said)

    def test_the_fleet_is_20_ships_of_20_vectors(self):
        (run,) = self.play(build_example("fleet"), 520, "every 1 poke hides_scenery = 1", models=1)
        drawn = run["counts"]["vectors"]["frame"]
        self.assertEqual((drawn["min"], drawn["max"]), (400, 400))

    def test_a_release_has_no_instruments_and_its_loop_is_under_256_bytes(self):
        shutil.copytree(EXAMPLES / "frame-loop", self.folder, dirs_exist_ok=True)
        source = self.folder / "frame_loop.s"
        plain, count = re.subn(r"KIT_(BAR|ZONE|STATUS)\b.*", "", source.read_text())
        source.write_text(plain.replace("KIT_WAIT", "jsr kit_wait"))
        released = build_example("frame-loop", "RELEASE=1")
        self.assertEqual(count, 5)
        self.assertEqual(released.read_bytes(), make(self.folder, "RELEASE=1").read_bytes())
        at = addresses(released)
        self.assertNotIn("kit_measured_wait", at)
        self.assertIn(at["kit_region"] - at["kit_start"], range(100, 256))

    def test_a_cartridge_that_is_too_large_is_refused(self):
        with self.assertRaisesRegex(AssertionError, "is over 32768 bytes"):
            build_guest("rmb 32700", "RELEASE=1")
