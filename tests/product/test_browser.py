"""The HTML report, used in headless Chromium."""

import json
import subprocess

from c64_harness import OPEN_ROMS, C64Test
from games import spiky
from harness import HERE, ProductTest
from kit_zones import TWO_ZONES
from pages import BORDER_BAR, LATE_AND_LOST, Page
from vectrex_harness import VectrexTest, square

driver = None


def setUpModule():
    global driver
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    driver = subprocess.Popen(["node", HERE / "browse.mjs"], text=True, **pipes)


def tearDownModule():
    driver.communicate()


def do(*action):
    print(json.dumps(action), file=driver.stdin, flush=True)
    reply = json.loads(driver.stdout.readline())
    assert "error" not in reply, reply["error"]
    return reply["answer"]


def text(selector):
    return "\n".join(do("texts", selector))


def on_timeline(field, fields, y=120):
    width = do("property", ".timeline", "clientWidth")
    return {"x": 40 + (width - 40) * (field + 0.5) / fields, "y": y}


class Browsing:
    def open(self, *words, status=0, width=1280, theme="light"):
        done = self.command(*words, "--html", "page.html")
        self.assertEqual(done.returncode, status, done.stderr)
        self.summary = done.stdout
        self.page = Page(self.folder / "page.html")
        self.reopen(width, theme)

    def reopen(self, width=1280, theme="light"):
        do("open", str(self.folder / "page.html"), width, theme)

    def tearDown(self):
        self.assertEqual(do("troubles"), [], "the page logged, threw or requested something")

    def on_map(self, line, cycle):
        run = self.page.run
        length = run["display"]["cycles_per_line"]
        lines = run["result"]["cycles_per_field"] // length
        width, height = (do("property", ".beam", name) for name in ("clientWidth", "clientHeight"))
        row = (line - run["display"]["raster"]["first_line"]) % lines
        return {
            "x": 38 + (width - 44) * (cycle + 0.5) / length,
            "y": 18 + (height - 24) * (row + 0.5) / lines,
        }


class GameBoy(Browsing, ProductTest):
    def open_game(self, *options, **keywords):
        self.build(LATE_AND_LOST)
        self.open("game.gb", "--fields", 150, *options, **keywords)

    def test_a_zone_leads_to_its_calls_and_its_worst_frame(self):
        self.build(TWO_ZONES)
        self.open("game.gb", "--fields", 150, "--frame", 7)
        self.assertRegex(text("#zones"), r"draw\s+14\d\s+13%\s+13%")
        do("click", "#zones tr:nth-child(2) td button")
        self.assertIn("[actors]", text(".routine h3"))
        self.assertIn("think", text(".routine .calls"))
        do("click", "#zones tr:nth-child(3) td:last-child button")
        do("awaits", "#map h3", "Frame #99 ")

    def test_click_the_worst_frame_hover_the_map_and_read_the_culprit(self):
        self.open_game("--frame", 7)
        self.assertIn("Frame #7 ", text("#map h3"))
        worst = self.page.run["result"]["worst"][0]
        do("hover", ".timeline", on_timeline(worst["field"], 150))
        self.assertRegex(text("#tip"), r"(?s)1 field dropped.*because spike \+")
        do("click", ".timeline", on_timeline(worst["field"], 150))
        do("awaits", "#map h3", f"Frame #{worst['frame']} ")
        self.assertRegex(text(".culprit"), r"^spike \+1\d\d%$")
        do("hover", ".beam", self.on_map(80, 300))
        self.assertRegex(text("#tip"), r"^line 80, cycle 300\nspike\nfrom main.*\n(dec|jr|ld) ")
        do("hover", ".beam", self.on_map(150, 300))
        self.assertRegex(text("#tip"), r"\nburn\nfrom move")
        self.assertRegex(text("#map tbody"), r"spike\s+1\s+0%\s+1\d\d%\s+\+1\d\d%")

    def test_it_opens_on_the_late_frame_under_the_summarys_words(self):
        self.open_game()
        heading, _, verdict = self.summary.splitlines()[:3]
        self.assertEqual(text("h1"), heading)
        self.assertEqual(text("#verdict .line").split(), verdict.split())
        self.assertIn("because spike", text("#map h3"))

    def test_a_finding_leads_to_its_place_on_the_map(self):
        self.open_game("--frame", 7)
        do("click", ".finding button")
        do("awaits", "#tip", "lost-write")
        beam = self.page.run["result"]["findings"][0]["beam"]
        self.assertIn(f"line {beam['line']}, cycle {beam['cycle']}\nspike", text("#tip"))
        self.assertIn("writes $07 to $9801 (VRAM)", text("#tip"))

    def test_the_timeline_zooms_and_pans(self):
        self.open_game()
        middle = on_timeline(75, 150)

        def field_in_the_middle():
            do("hover", ".timeline", middle)
            return int(text("#tip").split("field ")[1].split(",")[0])

        self.assertEqual(field_in_the_middle(), 75)
        do("press", ".timeline", "+")
        do("drag", ".timeline", middle, on_timeline(135, 150))
        self.assertAlmostEqual(field_in_the_middle(), 55, delta=1)
        do("click", "#frames [title='Show all']")
        self.assertEqual(field_in_the_middle(), 75)
        do("click", ".timeline", middle)
        self.assertRegex(text("#frames .note"), r"--frame 7\d")

    def test_the_keyboard_reaches_frames_cycles_and_calls(self):
        self.open_game("--frame", "7,8")
        do("press", ".timeline", "ArrowRight")
        do("press", ".timeline", "Enter")
        do("awaits", "#map h3", "Frame #8 ")
        for _ in range(3):
            do("press", ".beam", "ArrowDown")
        self.assertRegex(text("#tip"), r"^line 147, cycle \d+\nburn")
        do("press", ".beam", "Enter")
        self.assertRegex(text(".routine h3"), "^burn ")
        do("press", ".flames", "ArrowRight")
        self.assertIn("of budget", text("#tip"))

    def test_functions_are_sorted_searched_and_followed(self):
        self.open_game()
        names = ".index td:first-child"
        self.assertEqual(do("texts", names)[0], "burn")
        do("click", ".index th:first-child button")
        self.assertEqual(do("texts", names), sorted(do("texts", names), key=str.lower))
        do("type", ".index input", "MOV")
        self.assertEqual(do("texts", names), ["move"])
        do("click", f"{names} button")
        self.assertRegex(text(".calls"), r"(?s)Called by.*main.*Calls.*burn\s+14\d\s+13%")
        self.assertRegex(text(".listing"), r"1\s+24\s+14\d\s+3,\d{3}\s+00:\w{4}\s+call ")

    def test_it_fits_a_phone_and_has_both_themes(self):
        self.open_game("--model", "all", width=360, theme="dark")
        self.assertEqual(do("property", "html", "scrollWidth"), 360)
        self.assertEqual(do("style", "html", "colorScheme"), "dark")
        do("click", ".theme")
        self.assertEqual(do("style", "html", "colorScheme"), "light")
        do("click", "#runs tbody tr:last-child button")
        do("awaits", "h1", "(cgb)")

    def test_a_run_with_no_frames_or_that_crashes_has_a_page(self):
        self.build("main:: call every_hundredth\n jr main")
        self.open("game.gb", "--fields", 20)
        self.assertRegex(text("main"), r"(?s)no frame wait found.*Field #")
        self.build("main:: .db 0xD3")
        self.open("game.gb", status=3)
        self.assertIn("✗ stopped", text("#verdict"))

    def test_check_opens_on_the_frame_that_failed_its_limit(self):
        self.build(spiky())
        scenario = "program = game.gb\nfields = 150\n"
        self.write("rastertime.ini", f"[a]\n{scenario}[b]\n{scenario}max-cost.move = 5%\n")
        self.open("check", status=1)
        self.assertIn("1 of 2 runs failed.", text(".line"))
        self.assertRegex(text("#limits"), r"(?i)limits of b \(dmg\)\s+✗ max-cost.move = 5%")
        outcomes = self.page.data["runs"][1]["outcomes"]
        [frame] = [each["frame"] for each in outcomes if not each["passed"]]
        self.assertIn(f"Frame #{frame} ", text("#map h3"))

    def test_diff_shows_the_function_that_changed_and_both_builds(self):
        self.build(spiky())
        for extension in "gb", "noi":
            (self.folder / f"game.{extension}").rename(self.folder / f"old.{extension}")
        self.build(spiky(spike=200))
        self.open("diff", "old.gb", "game.gb", "--fields", 150, "--max-regression", "5%", status=1)
        self.assertIn("✗ --max-regression 5% is exceeded by: dropped", text(".comparison"))
        self.assertRegex(text(".comparison td.c"), "^spike")
        self.assertIn("game.gb", text("#verdict h1"))
        do("click", "#runs button")
        do("awaits", "#verdict h1", "old.gb")
        self.command("old.gb", "--fields", 150, "--json", "old.json")
        self.open("diff", "old.json", "old.json")
        self.assertIn("No function's cost has changed.", text(".comparison"))

    def test_markup_in_a_symbol_a_path_or_a_source_line_is_text(self):
        symbol, program = "</script><b>spike</b>", "<img src=x onerror=alert(1)>.gb"
        line = '</script><!--<img src="x"> &amp; é'
        self.write(
            "game.c",
            f"volatile char n;\nvoid spike(void) {{\nn++; /* {line} */\n}}\n"
            + "int main(void) { for (;;) { while (*(volatile char *)0xFF44 != 100); spike();"
            " while (*(volatile char *)0xFF44 == 100); } }\n",
        )
        self.tool("sdcc", "-msm83", "--debug", "game.c")
        self.tool("makebin", "-Z", "game.ihx", program)
        self.write("play.txt", "section <i>one</i>\n")
        self.open(program, "--symbols", "game.cdb", "--input", "play.txt", "--function", "spike")
        self.assertIn(program, text("h1"))
        self.assertIn(program, do("property", "title", "textContent"))
        self.assertIn(line, text(".listing"))
        self.assertIn("<i>one</i>", text("#sections"))
        self.assertEqual(do("texts", "img, #sections i"), [])

        self.build(spiky(spike=200))
        names = (self.folder / "game.noi").read_text()
        self.write("game.noi", names.replace("spike", symbol))
        (self.folder / "game.cdb").unlink()
        self.open("game.gb", "--fields", 150)
        do("hover", ".beam", self.on_map(80, 300))
        for selector in ".culprit", ".chips", ".legend", "#tip", ".index", ".routine h3":
            self.assertIn(symbol, text(selector))

    def test_a_machine_with_no_raster_is_drawn_from_its_strokes(self):
        self.open_game()
        page, beam_map = self.page, self.page.run["maps"][0]
        page.run["display"]["raster"] = None
        # One across the top while `burn` runs, and one down the middle during `spike`.
        lines = [(2000, 500, 10, 20, 150, 20), (40000, 500, 80, 40, 80, 140)]
        rows = [(cycle, cycles, *(16 * end for end in ends), 1) for cycle, cycles, *ends in lines]
        beam_map["strokes"] = page.add_table(rows)
        page.save(self.folder / "page.html")
        self.reopen()
        scale = do("property", ".beam", "clientHeight") / 144
        colours = []
        for x, y, name in (40, 20, "burn"), (80, 100, "spike"):
            colours.append(do("pixel", ".beam", {"x": x * scale, "y": y * scale}))
            do("hover", ".beam", {"x": x * scale, "y": y * scale + 4})
            self.assertRegex(text("#tip"), rf"^cycle [\d,]+\n{name}")
        self.assertNotEqual(*colours)


class Vectrex(Browsing, VectrexTest):
    def test_unsafe_strokes_are_marked_and_another_model_is_laid_over_them(self):
        self.build(square(9))
        self.open("game.bin", "--fields", 8, "--frame", 4)
        self.assertIn("50.0 Hz · vectors 4", text("#map .headline"))
        self.assertIn("late-timer: differs\nstalling-shift: the same", text("#map label"))
        self.assertIn("Gap 12, needs 14", text("#findings"))
        scale = do("property", ".beam", "clientHeight") / 640
        side, halo = ({"x": 256 * scale + across, "y": 312 * scale} for across in (0, -2))
        do("click", "label:has-text('Findings')")
        red, green, _ = do("pixel", ".beam", halo)[:3]
        self.assertGreater(red, 2 * green)
        do("click", "label:has-text('Unsafe')")
        self.assertLess(do("pixel", ".beam", halo)[0], red)
        before = do("pixel", ".beam", side)
        do("click", "label:has-text('late-timer')")
        self.assertNotEqual(do("pixel", ".beam", side), before)


class Commodore(Browsing, C64Test):
    def test_the_map_colours_each_cycle_and_its_layers_come_off(self):
        self.build(BORDER_BAR)
        self.open("game.prg", "--firmware", OPEN_ROMS, "--fields", 60, "--frame", 20)
        blanking, idle = self.on_map(110, 4), self.on_map(200, 4)
        colour = do("style", ".legend button:has-text('spend') i", "backgroundColor")
        for drawn, listed in zip(do("pixel", ".beam", blanking), json.loads(f"[{colour[4:-1]}]")):
            self.assertAlmostEqual(drawn, listed, delta=1)
        do("hover", ".beam", self.on_map(115, 30))
        self.assertRegex(text("#tip"), r"^line 115, cycle 30 · stolen\nspend\nfrom busy_part")
        do("hover", ".beam", self.on_map(100, 25))
        self.assertIn("in an interrupt\nticker", text("#tip"))
        do("click", "label:has-text('Functions')")
        self.assertEqual(do("pixel", ".beam", blanking), do("pixel", ".beam", idle))
        self.assertEqual(do("pixel", ".beam", self.on_map(110, 13)), [255] * 4)
        do("click", "label:has-text('Picture')")
        self.assertEqual(do("pixel", ".beam", self.on_map(110, 13)), do("pixel", ".beam", idle))
