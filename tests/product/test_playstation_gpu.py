"""The PlayStation's GPU as a user meets it: its track and verdict, its rules, and its pictures."""

import csv
import json

from PIL import Image
from playstation_harness import FIELD, PlayStationTest

# `build` fills a table with a clear and so many screenfuls of tiles, to be drawn at line `y`.
LIBRARY = r"""
u32 tables[2][64], packets[2][128];

void draw_sync(void)
{
    while (DMA(2, 2) & 1 << 24)
        ;
    while (!(GP1 & 1 << 26))
        ;
}

void clear_table(u32 *table)
{
    DMA(6, 0) = (u32)&table[63];
    DMA(6, 1) = 64;
    DMA(6, 2) = 0x11000002;
    while (DMA(6, 2) & 1 << 24)
        ;
}

u32 *add(u32 *entry, u32 *packet, u32 a, u32 b, u32 c)
{
    packet[0] = 3 << 24 | *entry;
    packet[1] = a;
    packet[2] = b;
    packet[3] = c;
    *entry = (u32)packet & 0xFFFFFF;
    return packet + 4;
}

void build(int side, u32 y, int tiles, u32 colour)
{
    u32 *table = tables[side], *next = packets[side];
    clear_table(table);
    for (int i = 0; i < tiles; i++)
        next = add(&table[i], next, 0x60000000 | colour, 0, 240 << 16 | 320);
    next = add(&table[62], next, 0x02000000, y << 16, 240 << 16 | 320);
    add(&table[63], next, 0xE3000000 | y << 10, 0xE4000000 | (y + 239) << 10 | 319,
        0xE5000000 | y << 11);
}

void send(int side)
{
    DMA(2, 0) = (u32)&tables[side][63];
    DMA(2, 2) = 0x01000401;
}

void show(u32 y)
{
    GP1 = 0x05000000 | y << 10;
}

void open_screen(u32 mode)
{
    GP1 = 0x08000000 | mode;
    GP1 = 0x04000002;
    DPCR = 0x08000800;
    take_interrupts(1);
}
"""

OVERLAPPED = (
    "work(WORK); build(side, y, TILES, n); draw_sync(); vsync(); show(256 - y); send(side);"
)
IN_TURNS = "work(WORK); build(side, y, TILES, n); send(side); draw_sync(); vsync(); show(y);"
TILE = 40840  # cycles, on a console
GPU_BYTES = 1600000  # the last of a state file


class GpuTest(PlayStationTest):
    def make(self, frame, tiles=2, work=50000, mode=1):
        loop = f"for (u32 n = 0;; n++) {{ int side = n & 1; u32 y = side * 256; {frame} }}"
        self.build(
            f"{LIBRARY}\n#define TILES {tiles}\n#define WORK {work}\n"
            f"int main(void) {{ open_screen({mode}); {loop} }}"
        )

    def play(self, frame, *options, **keywords):
        self.make(frame, **keywords)
        return self.run_game(*options, fields=24)

    def summary(self, *options):
        return self.command(self.program, "--fields", 24, *options).stdout

    def faults(self, run):
        return [
            (finding["rule"], finding["cause"], finding["stack"][0])
            for finding in run["findings"]
            if finding["severity"] != "note"
        ]


class Track(GpuTest):
    def test_it_has_each_kind_of_work(self):
        run = self.play(OVERLAPPED, "--frame", "5", tiles=3)
        tiles = run["device"]["kinds"]["tiles"]
        self.assertEqual((tiles["count"]["median"], tiles["pixels"]["median"]), (3, 3 * 76800))
        self.assertAlmostEqual(tiles["cycles"]["median"] / TILE, 3, delta=0.03)
        frame = run["frame_details"][0]["device"]
        self.assertEqual(frame["busy"], sum(kind["cycles"] for kind in frame["kinds"].values()))
        self.assertEqual(frame["kinds"]["fills"]["count"], 1)
        self.assertEqual((run["frames"]["dropped"], self.faults(run)), (0, []))

    def test_too_many_pixels_are_gpu_bound(self):
        run = self.play(OVERLAPPED, tiles=18)
        self.assertEqual((run["device"]["bound"], run["pacing"]["pace"]), ("device", 1))
        self.assertGreater(run["frames"]["dropped"], 8)
        self.assertRegex(self.summary(), r"GPU-bound in \d+ slow frames .* GPU 131%")

    def test_too_much_code_is_processor_bound(self):
        run = self.play(OVERLAPPED, tiles=8, work=FIELD * 5 // 4)
        self.assertEqual(run["device"]["bound"], "processor")
        self.assertIn("processor-bound in", self.summary())

    def test_two_halves_fit_side_by_side_but_not_in_turns(self):
        load = {"tiles": 9, "work": FIELD * 6 // 10}
        self.assertEqual(self.play(OVERLAPPED, **load)["frames"]["dropped"], 0)
        self.assertGreater(self.play(IN_TURNS, **load)["frames"]["dropped"], 8)
        self.assertIn("take turns", self.summary())

    def test_a_frame_wait_that_waits_for_the_gpu_too_is_not_taken_for_a_chosen_pace(self):
        wait = "u32 seen = blanks; while (blanks == seen || DMA(2, 2) & 1 << 24);"
        run = self.play(f"build(side, y, TILES, n); {wait} send(side);", tiles=20)
        self.assertEqual((run["device"]["bound"], run["pacing"]["pace"]), ("device", 1))

    def test_check_holds_the_gpus_time(self):
        self.make(OVERLAPPED, tiles=8)
        for limit, status in ("62%", 0), ("56%", 1):
            self.write(
                "rastertime.ini", f"[a]\nprogram = game.exe\nfields = 9\nmax-gpu = {limit}\n"
            )
            done = self.command("check")
            self.assertEqual(done.returncode, status, done.stdout)
        self.assertRegex(done.stdout, r"max-gpu = 56%.* 5\d\.\d% of budget")

    def test_the_exports_and_a_comparison_have_it(self):
        self.make(OVERLAPPED, tiles=1)
        self.summary("--json", "old.json")
        self.make(OVERLAPPED, tiles=4)
        self.summary("--export", "csv:a.csv", "--export", "trace:a.json")
        with open(self.folder / "a.csv") as file:
            row = list(csv.DictReader(file))[5]
        self.assertEqual((row["bound"], row["tiles_count"]), ("device", "4"))
        events = json.loads((self.folder / "a.json").read_text())["traceEvents"]
        self.assertIn({"frame": 5, "count": 4, "pixels": 307200}, [one["args"] for one in events])
        done = self.command("diff", "old.json", self.program, "--max-regression", "50%")
        self.assertEqual(done.returncode, 1)
        self.assertIn("It was processor-bound, and is now GPU-bound.", done.stdout)
        self.assertRegex(done.stdout, "is exceeded by: .*GPU")


class Rules(GpuTest):
    def test_one_buffer_tears(self):
        run = self.play("build(side, 0, TILES, n); draw_sync(); vsync(); send(side);", tiles=4)
        self.assertEqual(self.faults(run), [("tearing", "one-buffer", "send")])

    def test_one_buffer_drawn_within_the_blank_does_not(self):
        run = self.play("build(side, 0, TILES, n); draw_sync(); vsync(); send(side);", tiles=1)
        self.assertEqual(run["findings"], [])

    def test_a_flip_before_the_gpu_is_done_tears(self):
        frame = "build(side, y, TILES, n); work(WORK); send(side); vsync(); show(y); draw_sync();"
        run = self.play(frame, tiles=8, work=FIELD * 7 // 10)
        self.assertIn(("tearing", "early-flip", "send"), self.faults(run))

    def test_one_table_races_with_dma(self):
        run = self.play(
            "build(0, y, TILES, n); draw_sync(); vsync(); show(256 - y); send(0);", tiles=6
        )
        self.assertIn(("dma-race", "list", "clear_table"), self.faults(run))
        self.assertIn(("dma-race", "list", "add"), self.faults(run))

    def test_a_packet_may_be_changed_once_it_has_gone(self):
        frame = "build(0, y, TILES, n); send(0); work(100000); packets[0][%d] = 0; draw_sync();"
        frame += "vsync(); show(y);"
        self.assertEqual(self.faults(self.play(frame % 29, tiles=8)), [])
        self.assertEqual(self.faults(self.play(frame % 1, tiles=8)), [("dma-race", "list", "main")])

    def test_a_list_without_an_end_does_not_hang_the_run(self):
        frame = "tables[0][63] = (u32)&tables[0][63] & 0xFFFFFF; if (!n) send(0); vsync();"
        run = self.play(frame)
        self.assertAlmostEqual(run["fields"], run["frames"]["count"], delta=2)


class Display(GpuTest):
    def test_the_mode_that_the_program_sets_decides_the_field(self):
        for mode, hertz in (0x01, 59.826), (0x09, 49.761), (0x27, 59.940), (0x2F, 50.0):
            self.make("work(WORK); vsync();", work=600000 if mode & 8 else 500000, mode=mode)
            for run in self.result("--model", "all", fields=12)["runs"]:
                self.assertAlmostEqual(run["clock_hz"] / run["cycles_per_field"], hertz, places=3)
                self.assertEqual(run["frames"]["late"], 0)

    def picture(self):
        pictures = []
        for options in (), ("--no-shortcuts",):
            self.summary("--screenshot", "a.png", *options)
            pictures.append(Image.open(self.folder / "a.png").convert("RGB"))
        self.assertEqual(pictures[0].tobytes(), pictures[1].tobytes())
        return pictures[0]

    def test_a_screenshot_shows_the_buffer_on_display(self):
        self.make(IN_TURNS.replace("TILES, n", "TILES, n << 11 | 0xF8"))
        picture = self.picture()
        self.assertEqual(picture.getpixel((639, 495)), (255, 22 << 3 | 22 >> 2, 0))
        self.assertEqual(picture.getpixel((639, 496)), (0, 0, 0))

    def test_a_saved_state_holds_what_had_not_been_drawn(self):
        self.make("if (n < 4) { build(side, y, 1, 0xF8); send(side); } vsync();")
        self.summary("--save-state", "a.state")
        self.summary("--save-state", "b.state", "--no-shortcuts")
        ends = [(self.folder / name).read_bytes()[-GPU_BYTES:] for name in ("a.state", "b.state")]
        self.assertTrue(ends[0] == ends[1])
        self.summary("--state", "a.state", "--screenshot", "a.png")
        self.assertEqual(Image.open(self.folder / "a.png").getpixel((9, 99))[:3], (255, 0, 0))

    def test_an_image_goes_by_dma_there_and_back_and_is_shown_in_24_bits(self):
        self.make(
            """
            static u32 image[3] = {0x04030201, 0x08070605, 0x0C0B0A09}, back[3];
            for (int i = 0; i < 3; i++) {
                GP0 = i == 1 ? 0xC0000000 : 0xA0000000; GP0 = i == 2 ? 0 : 600; GP0 = 1 << 16 | 6;
                GP1 = i == 1 ? 0x04000003 : 0x04000002;
                DMA(2, 0) = (u32)(i ? back : image); DMA(2, 1) = 0x10003;
                DMA(2, 2) = i == 1 ? 0x01000200 : 0x01000201;
                draw_sync();
            }
            vsync();
            """,
            mode=0x11,
        )
        row = [self.picture().getpixel((2 * x, 16)) for x in (0, 3)]
        self.assertEqual(row, [(1, 2, 3), (10, 11, 12)])
