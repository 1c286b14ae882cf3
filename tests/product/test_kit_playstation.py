"""What only the PlayStation's kit has: VSync, the root counters, the screen, pads and the disc."""

import functools
import json
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from art_harness import ART
from harness import ROOT, function
from kit_emulators import beetle

from kit_harness import (
    BUILDS, PLAYSTATION, KitTest, Memory, addresses, build_example, build_guest, make,
)  # fmt: skip
from PIL import Image, ImageDraw
from playstation_disc import iso_sectors

SIDE = 16
CALL_CYCLES = 300  # of two readings, with none of their code in the cache
BACKGROUND = 0, 0, 64
NO_FILE, NO_ROOM = -1, -2
BUTTONS = "select - - start up right down left l2 r2 l1 r1 triangle circle cross square".split()


def pokes(**values):
    return "".join(f"every 1 from 1 poke long {name} = {value}\n" for name, value in values.items())


def screen_of(path):
    """The 320 by 240 pixels, each at the five bits that VRAM has."""
    picture = Image.open(path).convert("RGB").crop((0, 16, 640, 496))
    return picture.resize((320, 240), Image.NEAREST).point(lambda level: level & 0xF8)


class ClockTest(KitTest):
    def timed(self, **values):
        return self.play(PLAYSTATION, self.clocks(), 40, pokes(**values))

    @staticmethod
    @functools.cache
    def clocks():
        return build_guest(PLAYSTATION, "playstation_clocks.c")

    def assert_lines_are_the_cost(self, run, ticks_in_wait=0):
        memory = run["memory"]()
        line = run["cycles_per_field"] / PLAYSTATION.models[run["model"]].lines
        cost = (
            run["frames"]["cost"]["median"] - ticks_in_wait * run["interrupts"][0]["cost"]["median"]
        )
        for name in "lines", "lines_returned":
            self.assertAlmostEqual(memory[name], cost / line, delta=1.5)

    def test_vsync_counts_fields_tells_lines_and_waits(self):
        for wait, load, fields in (0, 100, 1), (2, 100, 2), (3, 330, 3):
            for run in self.timed(wait=wait, load=load):
                memory = run["memory"]()
                self.assertEqual({row["fields"] for row in run["rows"][:-1]}, {str(fields)})
                self.assertEqual(memory["kit_frames"], run["frames"]["count"])
                self.assertEqual((memory["kit_dropped"], run["frames"]["dropped"]), (0, 0))
                self.assertEqual(memory["fields"], int(run["rows"][-1]["field"]))
                self.assertEqual(memory["pace_after"], 1)
                self.assert_lines_are_the_cost(run, fields - 1)
                self.assert_clean(run)

    def test_vsync_0_holds_a_late_frame_whose_lines_pass_a_field(self):
        for run in self.timed(load=600):
            self.assertEqual({row["fields"] for row in run["rows"][:-1]}, {"2"})
            self.assertGreater(run["memory"]()["lines"], 314)
            self.assert_lines_are_the_cost(run)

    def test_spans_are_right_across_a_wrap(self):
        for run in self.timed(load=200):
            memory = run["memory"]()
            work = function(run, "work")["typical"]
            line = run["cycles_per_field"] / PLAYSTATION.models[run["model"]].lines
            self.assertGreater(memory["wraps"], 5)
            for name in "slow_span", "worst_slow_span":
                self.assertIn(8 * memory[name] - work, range(CALL_CYCLES))
            self.assertAlmostEqual(memory["line_span"], work / line, delta=1.2)
            self.assertAlmostEqual(memory["cycle_span"], work / 10, delta=work / 500)
            # A dot of a picture 256 wide is ten ticks of a clock that is 11/7 of the processor's.
            self.assertAlmostEqual(memory["dot_span"] * 70 / 11, work / 10, delta=work / 500)
            self.assert_clean(run)

    def test_resetting_the_line_counter_spoils_nothing(self):
        for run in self.timed(load=200, resets=1):
            self.assertIn(run["memory"]()["after_reset"], (0, 1))
            self.assert_lines_are_the_cost(run)
            self.assertEqual(run["findings"], [])

    def test_a_game_may_choose_its_region(self):
        for region, model in ("KIT_PAL", "pal"), ("KIT_NTSC", "ntsc"):
            program = build_guest(PLAYSTATION, "playstation_clocks.c", f"FLAGS=-DREGION={region}")
            lines = PLAYSTATION.models[model].lines
            for run in self.play(PLAYSTATION, program, 20, pokes(load=100)):
                self.assertEqual(run["memory"]()["lines_per_field"], lines)
                first, second = (int(row["cycle"]) for row in run["rows"][3:5])
                self.assertAlmostEqual(
                    second - first, {"pal": 680634, "ntsc": 566122}[model], delta=50
                )

    def test_the_profiler_sees_a_span_that_is_too_long_for_its_counter(self):
        for run in self.timed(load=600):
            self.assertEqual([each["rule"] for each in run["findings"]], ["counter-wrap"])


def colour_of(index):
    """As VRAM has it, where 0 is clear."""
    return index * 0x0123 & 0x7FFF


def tim(bits, x, y, width=SIDE):
    """A square whose pixels count up, as far as their bits let them."""

    def block(x, y, rows, data):
        return struct.pack("<I4H", 12 + len(data), x, y, len(data) // 2 // rows, rows) + data

    colours = 1 << min(bits, 8)
    indices = [place % colours for place in range(width * SIDE)]
    if bits == 16:
        pixels = b"".join(struct.pack("<H", colour_of(index)) for index in indices)
        return struct.pack("<2I", 0x10, 2) + block(x, y, SIDE, pixels)
    if bits == 4:
        indices = [left | right << 4 for left, right in zip(indices[::2], indices[1::2])]
    palette = struct.pack(f"<{colours}H", *map(colour_of, range(colours)))
    header = struct.pack("<2I", 0x10, 8 | bits // 8)
    return header + block(16, 496 + bits, 1, palette) + block(x, y, SIDE, bytes(indices))


FILES = {
    "four.tim": tim(4, 330, 20),
    "art/eight.tim": tim(8, 450, 300),
    "art/direct.tim": tim(16, 700, 240),
    "on_font.tim": tim(4, 958, 250),
    "on_page.tim": tim(16, 310, 0),
    "cut.tim": tim(8, 600, 0)[:-4],
    "text.txt": b"This is no picture, but it is long enough to be one.",
    "empty.txt": b"",
    "large.bin": bytes(4097),
    "missing.tim": None,
    "wide.tim": tim(4, 383 - 10, 100, width=256),
}


class SceneTest(KitTest):
    @staticmethod
    @functools.cache
    def scene():
        folder = Path(tempfile.mkdtemp(dir=BUILDS.name))
        (folder / "art").mkdir()
        for name, data in FILES.items():
            if data is not None:
                (folder / name).write_bytes(data)
        files = " ".join(map(str, folder.iterdir()))
        program = build_guest(
            PLAYSTATION, "playstation_scene.c", f"DISC_FILES={files}", f"ART={ART}"
        )
        return program.with_suffix(".cue")

    def shown(self, script):
        script = "wait until long kit_frames == 3\n" + script
        return self.play(PLAYSTATION, self.scene(), 900, script, models=1)[0]

    def test_files_load_and_only_sound_tims_are_taken(self):
        memory = self.shown("end\n")["memory"]()
        sizes, loaded = (
            struct.unpack_from(
                f"<{len(FILES)}i", memory.data, memory.offset + memory.addresses[name]
            )
            for name in ("sizes", "loaded")
        )
        expected = [
            NO_FILE if data is None else NO_ROOM if len(data) > 4096 else len(data)
            for data in FILES.values()
        ]
        self.assertEqual(list(sizes), expected)
        self.assertEqual(list(loaded), [1, 1, 1] + [0] * (len(FILES) - 3))

    def test_both_buffers_show_what_was_sorted(self):
        run = self.shown("at 1 screenshot 1.png\nat 2 screenshot 2.png\nat 3 end\n")
        expected = Image.new("RGB", (320, 240), BACKGROUND)
        for colours, left, top in (16, 10, 10), (256, 30, 10), (256, 50, 10), (16, -8, 232):
            for place in range(SIDE * SIDE):
                x, y, cell = left + place % SIDE, top + place // SIDE, colour_of(place % colours)
                if cell and x >= 0 and y < 240:
                    expected.putpixel((x, y), tuple((cell >> at & 31) << 3 for at in (0, 5, 10)))
        for corners, colour in (
            ((100, 10, 109, 19), (248, 0, 0)),
            ((108, 18, 117, 27), (0, 0, 248)),
            ((104, 14, 113, 23), (0, 248, 0)),
            ((0, 40, 9, 43), (248, 248, 0)),
        ):
            ImageDraw.Draw(expected).rectangle(corners, colour)
        for name in "1.png", "2.png":
            screen = screen_of(self.folder / name)
            # Text that was formatted is the same as text that was spelled out.
            formatted, spelled = (screen.crop((0, top, 320, top + 20)) for top in (60, 90))
            self.assertEqual(formatted.tobytes(), spelled.tobytes())
            self.assertEqual({each for _, each in spelled.getcolors()}, {BACKGROUND, (248,) * 3})
            screen.paste(BACKGROUND, (0, 60, 320, 110))
            self.assertEqual(screen.tobytes(), expected.tobytes())
        self.assert_clean(run)

    def test_a_full_table_leaves_out_the_rest_and_counts_them(self):
        for flood, is_full in (3900, False), (5000, True):
            run = self.shown(f"at 0 poke long flood = {flood}\nat 10 end\n")
            self.assertEqual(run["memory"]()["kit_left_out"] > 0, is_full)
            self.assert_clean(run)

    def test_each_button_has_its_bit(self):
        for bits in 0x5551, 0x6660, 0x7878, 0x7F80, 0x8001, 0:
            held = "+".join(name for bit, name in enumerate(BUTTONS) if bits >> bit & 1)
            press = f"at 0 press {held} for 9\n" if held else ""
            memory = self.shown(press + "at 4 end\n")["memory"]()
            self.assertEqual((memory["buttons"], memory["second_buttons"]), (bits, 0))


class TimersTest(KitTest):
    @staticmethod
    def timers():
        return build_example("playstation", "timers", f"ART={ART}")

    def test_a_copy_builds_and_passes_its_check_with_no_warning(self):
        shutil.copytree(ROOT / "examples/timers", self.folder / "game", ignore=lambda *_: ["build"])
        make(PLAYSTATION, self.folder / "game", self.folder / "game/build", f"ART={ART}")
        done = self.command("check", "game/rastertime.ini")
        self.assertEqual((done.returncode, done.stdout.count("✓")), (0, 4), done.stdout)

    def test_up_adds_balls_until_the_bar_is_red_and_down_makes_it_green(self):
        script = """
            every 1 press up for 1
            wait until long kit_dropped == 5
            at 4 screenshot red.png
            at 4 press down for 80
            at 100 screenshot green.png
            at 100 end
        """
        for run in self.play(PLAYSTATION, self.timers().with_suffix(".cue"), 900, script):
            red, green = (screen_of(self.output(run, f"{name}.png")) for name in ("red", "green"))
            self.assertEqual(red.crop((16, 84, 304, 85)).getcolors(), [(288, (240, 56, 40))])
            widths = {colour: count for count, colour in green.crop((16, 84, 304, 85)).getcolors()}
            self.assertAlmostEqual(
                widths[80, 216, 120] / 2.88, float(run["rows"][-3]["percent"]), delta=1.5
            )
            counted, frames = run["memory"]().counters(), run["frames"]
            self.assertEqual(counted["frames"], frames["count"])
            self.assertEqual(counted["dropped"], frames["dropped"])
            self.assertEqual(frames["late"], frames["dropped"])
            self.assertEqual(run["findings"], [])

    def test_the_bar_of_a_game_that_flips_ends_where_its_work_does(self):
        for balls in 300, 1500:
            script = f"""
                wait until long kit_frames == 1
                at 0 poke long ball_count = {balls}
                at 10 screenshot shot.png
                at 10 end
            """
            for run in self.play(PLAYSTATION, self.timers().with_suffix(".cue"), 900, script):
                field = run["fields"] - 1
                self.output(run, "shot.png").rename(self.output(run, f"{field}.png"))
                self.assert_boxes_agree(run, field, PLAYSTATION.models[run["model"]].lines)

    def test_beetle_has_the_same_counters(self):
        program = self.timers()
        address = addresses(program, "elf")["kit_frames"]
        script = "wait until long kit_frames == 30\nend\n"
        for run in self.play(PLAYSTATION, program.with_suffix(".cue"), 200, script):
            ram = beetle(program, run["model"], address, 30, program.parent.parent / "art/ball.tim")
            ours, theirs = run["memory"](), Memory(PLAYSTATION, program, ram)
            for name in "kit_frames", "kit_dropped", "ball_image":
                self.assertEqual(theirs[name], ours[name])


class DiscTest(KitTest):
    def convert(self, *names):
        words = ART, "playstation-disc", *names
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True)

    def test_raw_sectors_hold_the_image_and_still_boot(self):
        program = build_example("playstation", "frame-loop").read_bytes()
        sectors = iso_sectors({"PSX.EXE": program})
        done = self.convert(self.write("a game.iso", b"".join(sectors)), "a game.cue")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        raw = (self.folder / "a game.bin").read_bytes()
        self.assertEqual([raw[at:][24:2072] for at in range(0, len(raw), 2352)], sectors)
        done = self.command("a game.cue", "--firmware", "none", "--fields", 9, "--json", "-")
        self.assertEqual(json.loads(done.stdout)["runs"][0]["frames"]["count"], 8)

    def test_what_is_not_an_image_or_would_be_overwritten_is_refused(self):
        self.write("disc.bin", b"".join(iso_sectors({})))
        for names, message in (
            ((self.write("text.iso", "words"), "out.cue"), "not an ISO 9660 image"),
            (("missing.iso", "out.cue"), "missing.iso"),
            (("disc.bin", "out.iso"), "must end in .cue"),
            (("disc.bin", "disc.cue"), "will not be overwritten"),
        ):
            done = self.convert(*names)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
