"""What `--html` writes, read without a browser."""

import csv

from PIL import Image

from c64_harness import OPEN_ROMS, C64Test
from games import spiky
from harness import FIELD, ProductTest
from pages import BORDER_BAR, LATE_AND_LOST, Page

IDLE = 4


class Pages:
    def page(self, *options, fields=250, status=0):
        done = self.command(self.program, "--fields", fields, "--html", "page.html", *options)
        self.assertEqual(done.returncode, status, done.stderr)
        return Page(self.folder / "page.html")

    def check_maps(self, page):
        """Each map accounts for its frame's cost, and for each cycle that is not a halt's."""
        rows = page.table(page.run["rows"])
        for each in page.run["maps"]:
            slices = page.table(each["slices"])
            ends = [start for start, _, _ in slices[1:]] + [each["cycles"]]
            costs = [0] * 5
            for (start, _, kind), end in zip(slices, ends):
                costs[kind] += end - start
            self.assertEqual(sum(costs), each["cycles"])
            if each["frame"] is not None:
                self.assertEqual(tuple(costs[:IDLE]), rows[each["frame"]][:IDLE])

    def picture_changes(self, page, beam_map):
        """Where the first picture's colour changes along a line, as lines and cycles."""
        display = page.run["display"]
        raster, width = display["raster"], display["width"]
        pixels = page.picture(beam_map["pictures"][0]["pixels"])
        picture = Image.frombytes("RGB", (width, display["height"]), pixels)
        return [
            (
                raster["picture_line"] + y,
                raster["picture_cycle"] + x * raster["picture_cycles"] / width,
            )
            for y in range(picture.height)
            for x in range(1, width)
            if picture.getpixel((x, y)) != picture.getpixel((x - 1, y))
        ]


class GameBoy(Pages, ProductTest):
    def test_it_has_every_frame_as_the_csv_does(self):
        self.build(LATE_AND_LOST)
        page = self.page("--export", "csv:frames.csv")
        with open(self.folder / "frames.csv") as file:
            keys = "code", "interrupts", "stolen", "device_wait", "field"
            expected = [tuple(int(row[key]) for key in keys) for row in csv.DictReader(file)]
        self.assertEqual([row[:5] for row in page.table(page.run["rows"])], expected)
        self.check_maps(page)

    def test_it_maps_the_worst_frames_a_typical_one_and_those_asked_for(self):
        self.build(LATE_AND_LOST)
        page = self.page("--frame", "17,42")
        result, maps = page.run["result"], page.run["maps"]
        worst = [each["frame"] for each in result["worst"]]
        self.assertEqual([each["frame"] for each in maps[:7]], [17, 42, *worst])
        typical = page.table(page.run["rows"])[maps[page.run["typical"]]["frame"]]
        self.assertAlmostEqual(sum(typical[:IDLE]), result["frames"]["cost"]["median"], delta=8)

    def test_a_finding_is_at_its_place_and_on_its_instruction(self):
        self.build(LATE_AND_LOST)
        page = self.page()
        finding, place = page.run["result"]["findings"][0], page.run["places"][0]
        self.assertEqual(finding["rule"], "lost-write")
        beam_map = page.run["maps"][place["map"]]
        self.assertGreater(place["cycle"], FIELD)
        self.assertEqual(page.beam(beam_map, place["cycle"]), tuple(finding["beam"].values()))
        step = [step for step in page.table(beam_map["steps"]) if step[0] <= place["cycle"]][-1]
        self.assertEqual(page.run["instructions"][step[2]]["address"], finding["address"])
        self.assertEqual(page.table(beam_map["writes"]), [(place["cycle"], 0x9801, 7, 1)])

    def test_a_finding_in_a_pause_gets_its_field(self):
        self.build(
            """
    main::  until_line 60
            out LCDC, 0
            work 400
            out LCDC, 0x91
            enable 1
    1$:     halt
            work 10
            jr 1$"""
        )
        page = self.page()
        finding, place = page.run["result"]["findings"][0], page.run["places"][0]
        beam_map = page.run["maps"][place["map"]]
        self.assertEqual(finding["rule"], "lcd-off-outside-vblank")
        self.assertEqual((beam_map["frame"], beam_map["unsteady"]), (None, True))
        self.assertEqual(page.beam(beam_map, place["cycle"])[0], 60)
        self.assertFalse(page.run["maps"][page.run["typical"]]["unsteady"])

    def test_a_write_in_mid_line_shows_in_the_picture_where_the_map_puts_it(self):
        self.build(
            """
    main::  enable 1
    1$:     halt
            out BGP, 0
            until_line 50
            ld a, #8
    2$:     dec a
            jr nz, 2$
            out BGP, 0xFF
            jr 1$"""
        )
        page = self.page("--frame", "20")
        beam_map = page.map_of(20)
        line, cycle = page.beam(beam_map, page.table(beam_map["writes"])[1][0])
        [change] = self.picture_changes(page, beam_map)
        self.assertEqual((line, change[0]), (50, 50))
        self.assertAlmostEqual(change[1], cycle, delta=1)

    def test_a_short_run_is_counted_whole_as_function_counts_it(self):
        self.build(spiky())
        run = self.page("--function", "spike").run
        self.assertEqual(run["sampled_cycles"], run["result"]["cycles"])
        counts = {each["address"]: (each["count"], each["cycles"]) for each in run["instructions"]}
        listed = run["result"]["listings"][0]["instructions"]
        self.assertGreater(len(listed), 5)
        for each in listed:
            self.assertEqual(counts[each["address"]], (each["count"], each["cycles"]))

    def test_it_changes_no_result_and_is_the_same_without_shortcuts(self):
        self.build(LATE_AND_LOST)
        plain = self.result("--screenshot", "plain.png")
        self.assertEqual(self.result("--html", "a.html", "--screenshot", "a.png"), plain)
        self.result("--html", "b.html", "--no-shortcuts")
        read = [(self.folder / name).read_bytes() for name in ("a.html", "b.html", "a.png")]
        self.assertEqual(read[0], read[1])
        self.assertEqual(read[2], (self.folder / "plain.png").read_bytes())

    def test_no_page_holds_an_absolute_path(self):
        game = self.build(LATE_AND_LOST)
        script = self.folder / self.write("play.txt", "at 5 press a\n")
        ini = self.write("rastertime.ini", f"[play]\nprogram = {game}\ninput = {script}\n")
        for words in [game, "--input", script], ["diff", game, game], ["check", self.folder / ini]:
            self.command(*words, "--html", self.folder / "page.html")
            page = Page(self.folder / "page.html")
            self.assertIn("game.gb", str(page.data))
            self.assertNotIn(self.folder.name, page.code + str(page.data))
            (self.folder / "page.html").unlink()

    def test_it_is_never_written_over_an_input(self):
        self.build(spiky())
        self.command("game.gb", "--json", "old.json")
        self.write("rastertime.ini", "[play]\nprogram = game.gb\n")
        for *words, name in (
            ("game.gb", "game.noi"),
            ("diff", "old.json", "game.gb", "old.json"),
            ("check", "rastertime.ini"),
        ):
            before = (self.folder / name).read_bytes()
            done = self.command(*words, "--html", name)
            self.assertEqual(done.returncode, 2)
            self.assertIn("will not be overwritten", done.stderr)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_scenario_can_have_a_page_of_its_own(self):
        self.build(spiky())
        self.write("rastertime.ini", "[play]\nprogram = game.gb\nmodel = all\nhtml = own.html\n")
        self.assertEqual(self.command("check").returncode, 0)
        runs = Page(self.folder / "own.html").data["runs"]
        self.assertEqual([run["label"] for run in runs], ["dmg", "cgb"])


class Commodore(Pages, C64Test):
    def test_the_border_bar_lies_where_the_map_puts_its_writes(self):
        for model in "pal", "ntsc":
            # In the top border, and late enough in its line to be in the picture.
            source = BORDER_BAR.replace("+raster 100", "+raster 30")
            self.build(source.replace("lda #1\n", "!fill 12, $ea\nlda #1\n"))
            page = self.page("--firmware", OPEN_ROMS, "--model", model, "--frame", "20")
            self.check_maps(page)
            beam_map = page.map_of(20)
            write = next(row for row in page.table(beam_map["writes"]) if row[1:3] == (0xD020, 1))
            line, cycle = page.beam(beam_map, write[0])
            change = self.picture_changes(page, beam_map)[0]
            self.assertEqual(change[0], line)
            self.assertAlmostEqual(change[1], cycle, delta=1)

    def test_a_replay_goes_round_the_waits_that_the_run_did(self):
        """The branch before the wait led to it before the snapshot of field 128, and then not."""
        source = """
main    +raster 250, ticker
loop    +wait_for_tick
        +work 60
        lda tick
        cmp #{}
        beq +
        jmp loop
+       +work 20
        +wait_for 200
        jmp loop"""
        for tick in 127, 128, 129:
            self.build(source.format(tick))
            frames = [word for frame in range(126, 132) for word in ("--frame", frame)]
            self.check_maps(self.page("--firmware", OPEN_ROMS, *frames, fields=140))

    def test_instructions_and_stolen_cycles_fill_a_frame(self):
        self.build(BORDER_BAR)
        page = self.page("--firmware", OPEN_ROMS, "--frame", "20")
        beam_map, paths = page.map_of(20), page.run["result"]["paths"]
        slices, steps = page.table(beam_map["slices"]), page.table(beam_map["steps"])
        stolen = sum(
            after[0] - start
            for (start, path, _), after in zip(slices, slices[1:])
            if paths[path]["kind"] == "stolen"
        )
        self.assertGreaterEqual(stolen, 25 * 40)
        self.assertEqual(sum(cycles for _, cycles in page.table(beam_map["thefts"])), stolen)
        entry = 7  # of the one interrupt
        ran = sum(cycles for _, cycles, _ in steps)
        self.assertEqual(ran + stolen + entry, beam_map["cycles"])
