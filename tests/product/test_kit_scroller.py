"""The SAM's scroller: each picture against a plain drawing, its interrupts, and its example."""

import random
import re
import shutil
import sys
import xml.etree.ElementTree as xml

from art_harness import (
    ART, CLEAR, ROWS, SIDE, draw_level, lay_over, run_art, sheet_of, sums_of, tile_of, tmx,
)  # fmt: skip
from harness import ROOT
from kit_harness import GUESTS, SAM, KitTest, build_example, build_guest
from PIL import Image

JUMP, BLANK, MOST_SPRITES, WIDTH, HEIGHT = 100, 63, 16, 256, 192
PICTURE = 32, 32, 32 + 2 * WIDTH, 32 + 2 * HEIGHT


def varied_tiles(dice):
    """Flat, noisy, striped and speckled, so that the changes between them are of every shape."""
    tiles = [tile_of([colour] * 256) for colour in (3, 9)]
    tiles.append(tile_of(list(range(16)) + [dice.randrange(16) for _ in range(240)]))
    tiles.append(tile_of((x + y) // 3 % 2 * 6 + 3 for y in range(16) for x in range(16)))
    for share in 0.02, 0.25:
        tiles.append(
            tile_of(dice.choice((1, 5)) if dice.random() < share else 3 for _ in range(256))
        )
    return tiles


def varied_sprites(dice):
    def sprite(width, height, share):
        return tile_of(
            (
                dice.choice((2, 2, 0, 15))
                if x < width and y < height and dice.random() < share
                else CLEAR
            )
            for y in range(16)
            for x in range(16)
        )

    return [sprite(16, 16, 1), sprite(16, 16, 0.5), sprite(5, 3, 1), sprite(16, 9, 0.1)]


def random_rows(dice, tiles, columns, stays=0.6):
    rows = [[dice.randint(1, len(tiles))] for _ in range(ROWS)]
    for row in rows:
        while len(row) < columns:
            row.append(row[-1] if dice.random() < stays else dice.randint(1, len(tiles)))
    return rows


class Routes(KitTest):
    def setUp(self):
        super().setUp()
        self.dice = random.Random(self.id())
        self.tiles = varied_tiles(self.dice)
        self.pictures = varied_sprites(self.dice)
        self.rows = random_rows(self.dice, self.tiles, 21)
        self.sprites = [(0, 0, 0)] * 64

    def build_route(self, route, settings):
        sheet_of(self.tiles).save(self.folder / "tiles.png")
        sheet_of(self.pictures).save(self.folder / "sprites.png")
        self.write("level.tmx", tmx(self.rows))
        sprites = ",".join("{%d,%d,%d}" % sprite for sprite in self.sprites)
        self.write(
            "route.h",
            "".join(f"#define {name} {value}\n" for name, value in settings.items())
            + f"static const signed char route[] = {{{','.join(map(str, route))}}};\n"
            + f"static const sprite sprites[] = {{{sprites}}};\n",
        )
        return build_guest(
            SAM, "scroll.c", f"SOURCES_sam={GUESTS / 'scroll_parts.s'}", f"FLAGS=-I{self.folder}",
            f"ART={ART}", f"LEVEL={self.folder / 'level.tmx'}", "RELEASE=1",
            f"LEVEL_FLAGS=--quiet --sprites {self.folder / 'sprites.png'}",
        )  # fmt: skip

    def draw_sprites(self, screen, sprites, offset):
        sprites = [each for each in sprites if each[1] < HEIGHT and each[2] <= BLANK]
        for x, y, number in sorted(sprites[:MOST_SPRITES], key=lambda sprite: sprite[1]):
            if number < len(self.pictures):
                picture = self.pictures[number]
                if y + picture.point(lambda colour: colour != CLEAR).getbbox()[3] <= HEIGHT:
                    lay_over(screen, picture, (x & ~1) + offset, y)

    def follow(self, route, start=0, jump_to=0, sprites=0, delay=0, handler="", fields_a_frame=11):
        """Checks every picture, and returns the run."""
        settings = {"FRAMES": len(route), "START": start, "JUMP_TO": jump_to, "SPRITES": sprites}
        program = self.build_route(route, settings | {"DELAY": delay, "START_HANDLER()": handler})
        (run,) = self.play(SAM, program, 150 + len(route) * fields_a_frame)
        memory = run["memory"] = run["memory"]()
        found = {
            name: [memory.number(name, 2 * count) >> 16 * i & 0xFFFF for i in range(count)]
            for name, count in (
                ("sums", 2 * len(route)),
                ("views", len(route)),
                ("tiles", len(route)),
            )
        }
        level = draw_level(self.tiles, self.rows)
        end = level.width - WIDTH
        view = min(start & ~1, end)
        for frame, steps in enumerate(route):
            before = view
            view = jump_to & ~1 if steps == JUMP else view + 2 * max(-7, min(7, steps))
            view = max(0, min(view, end))
            screen = level.crop((view, 0, view + WIDTH, HEIGHT))
            added = [self.sprites[(frame * sprites + i) % 64] for i in range(sprites)]
            self.draw_sprites(screen, added if steps != JUMP else [], before - view)
            x, y = (view + frame % 300) // SIDE, frame * 7 % 256 // SIDE
            tile = self.rows[y][x] if y < ROWS and x < len(self.rows[0]) else 0
            self.assertEqual(
                (
                    found["views"][frame],
                    found["tiles"][frame],
                    *found["sums"][slice(2 * frame, 2 * frame + 2)],
                ),
                (view, tile, *sums_of(screen)),
                f"frame {frame}",
            )
        return run

    def wander(self, frames, steps):
        runs = ([self.dice.choice(steps)] * self.dice.randint(1, 9) for _ in range(frames))
        return sum(runs, [])[:frames]

    def scatter_sprites(self):
        places = [-17, -16, -15, -9, -2, 0, 1, 241, 242, 250, 255, 256, 700, -700]
        places += [self.dice.randrange(256) for _ in range(50)]
        rows = [0, 1, 175, 176, 177, 189, 191, 192] + [self.dice.randrange(177) for _ in range(56)]
        self.dice.shuffle(rows)
        numbers = 0, 0, 1, 1, 2, 3, 4, BLANK, 200
        self.sprites = [(x, y, self.dice.choice(numbers)) for x, y in zip(places, rows)]

    def test_each_picture_is_right_to_both_ends_and_through_turns_and_jumps(self):
        route = [1] * 43 + [-1] * 43 + self.wander(30, (-1, 1, 0, 3, -2, 9, -128))
        run = self.follow(route + [JUMP] + [1, -1, -1] * 5 + [-1] * 8, jump_to=9999)
        self.assert_clean(run)

    def test_sprites_are_clipped_ordered_and_erased_moving_or_still(self):
        self.scatter_sprites()
        self.follow(self.wander(70, (-1, 1, 1, 0, 2)), start=31, sprites=5)

    def test_sprites_past_the_limit_are_left_out(self):
        self.scatter_sprites()
        self.follow([1] * 9 + [0], sprites=19, fields_a_frame=14)

    def test_a_level_that_needs_every_bank_is_right_across_their_seams(self):
        for i in range(80):
            self.tiles.append(self.tiles[2].copy())
            self.tiles[-1].putpixel(
                (i % 16, i // 16 + 1), 15 - self.tiles[2].getpixel((i % 16, i // 16 + 1))
            )
        self.rows = random_rows(self.dice, self.tiles[3:6], 384, stays=0.15)
        self.rows = [[(1, 5, 6)[cell - 1] for cell in row] for row in self.rows]
        self.rows[5] = [7 + column % 80 for column in range(384)]
        run = self.follow([7] * 110 + [-7] * 110, start=4400, fields_a_frame=17)
        done = run_art(self.folder, "sam-level", "level.tmx", "level.bin")
        self.assertIn("6 of 6 banks", done.stdout)
        level = (self.folder / "level.bin").read_bytes()
        for stretches in 0x120, 0x140:
            self.assertIn(int.from_bytes(level[stretches:][:2], "little"), range(292, 368))
        self.assert_clean(run)

    def test_line_interrupts_all_arrive_and_leave_no_mark(self):
        route = [1] * 38 + [-1] * 20
        run = self.follow(route, delay=37, handler="start_line_interrupts(23)", fields_a_frame=13)
        self.assertEqual(run["memory"].number("lines_a_field", 1), 9)
        self.assertEqual(run["memory"].number("odd_fields", 1), 1)
        self.assertEqual(run["memory"]["kit_fields"] % 256, (run["fields"] - 1) % 256)
        in_banks = [each for each in run["interrupts"] if each["handler"] == "kit_bank_interrupt"]
        self.assertGreater(sum(each["count"] for each in in_banks), 100)
        self.assert_clean(run)

    def test_more_interrupts_than_can_be_noted_leave_no_mark(self):
        self.rows = random_rows(self.dice, self.tiles, 21, stays=0)
        run = self.follow([1] * 3, handler="start_line_interrupts(4)", fields_a_frame=120)
        self.assertEqual(run["memory"].number("odd_fields", 1), 1)

    def test_a_handler_that_starts_in_another_way_is_entered_at_its_start(self):
        self.assert_clean(self.follow([1] * 30, delay=101, handler="start_plain_handler()"))


class Example(KitTest):
    def setUp(self):
        super().setUp()
        self.game = build_example("sam", "sam/dusk", f"ART={ART}", f"PYTHON={sys.executable}")
        self.art = self.game.parent.parent / "art"

    def test_its_check_holds_the_figures(self):
        shutil.copytree(self.game.parent, self.folder / "build/sam")
        shutil.copy(ROOT / "examples/sam/dusk/rastertime.ini", self.folder)
        done = self.command("check")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_busy_step_changes_at_least_thirty_tiles(self):
        done = run_art(self.folder, "sam-level", self.art / "level.tmx", "level.bin")
        self.assertGreaterEqual(int(re.search(r"changes (\d+) tiles", done.stdout)[1]), 30)

    def test_the_display_shows_the_map_as_tiled_would_but_for_three_sprites(self):
        sheet = Image.open(self.art / "tiles.png").convert("RGBA")
        root = xml.parse(self.art / "level.tmx").getroot()
        width = int(root.get("width"))
        level = Image.new("RGBA", (width * SIDE, HEIGHT))
        for data in root.iter("data"):
            for i, cell in enumerate(map(int, data.text.split(","))):
                y, x = (SIDE * part for part in divmod(cell - 1, sheet.width // SIDE))
                if cell:
                    place = i % width * SIDE, i // width * SIDE
                    level.alpha_composite(sheet, place, (x, y, x + SIDE, y + SIDE))
        views = []
        for fields in 400, 401, 1200:
            self.command(self.game, *SAM.options, "--fields", fields, "--screenshot", "shot.png")
            shot = Image.open(self.folder / "shot.png").convert("RGBA").crop(PICTURE)
            shot = shot.resize((WIDTH, HEIGHT), Image.NEAREST)
            (view,) = (
                x
                for x in range(0, level.width, 2)
                if all(
                    level.crop((x, top, x + WIDTH, bottom)).tobytes()
                    == shot.crop((0, top, WIDTH, bottom)).tobytes()
                    for top, bottom in ((0, 64), (96, 106), (144, HEIGHT))
                )
            )
            wanted = level.crop((view, 0, view + WIDTH, HEIGHT))
            differing = sum(a != b for a, b in zip(wanted.getdata(), shot.getdata()))
            self.assertIn(differing, range(60, 220))
            views.append(view)
        self.assertEqual(views[1], views[0] + 2)
