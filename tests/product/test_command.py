"""The command line: input, output and bad input."""

import json
import os
import pty
import subprocess

from harness import COMMAND, ROOT, ProductTest, calls
from PIL import Image

# Calls `passed` in each field in which start is down.
PAD = """
    main::  enable 1
    1$:     halt
            call start_is_down
            call nz, passed
            work 1
            jr 1$"""


class Input(ProductTest):
    def setUp(self):
        super().setUp()
        self.build(PAD)

    def fields_down(self, script):
        return calls(self.run_game("--input", self.write("play.txt", script)), "passed")

    def test_at_and_every(self):
        self.assertEqual(self.fields_down("at 20 press start for 7"), 7)
        self.assertEqual(self.fields_down("at 20 press a+start  # six by default"), 6)
        self.assertEqual(self.fields_down("every 50 from 10 press start for 2"), 12)
        self.assertEqual(self.fields_down("every 50 from 10 to 110 press start for 2"), 6)
        self.assertEqual(self.fields_down("at 20 press a for 7"), 0)

    def test_a_script_as_people_type_it_reads_the_same(self):
        script = "\ufeff# title\r\n\r\n\tAT  $14\tPress A, Start  FOR 0x7 \r\n"
        self.assertEqual(self.fields_down(script), 7)

    def test_a_bad_line_is_refused_with_its_place_and_cause(self):
        for line, cause in (
            ("at 5 press fire", "`fire` is not a button"),
            ("at soon press a", "`soon`"),
            ("at -1 press a", "`-1`"),
            ("every 0 press a", "at least 1"),
            ("every 5 from 9 to 3 press a", "at least 9"),
            ("at 5 press", "needs a button"),
            ("at 5 press a for 3 fields", "`fields`"),
            ("press a", "`at` or `every`"),
        ):
            with self.subTest(line):
                script = self.write("play.txt", "# fine\n" + line)
                self.assert_refused(["game.gb", "--input", script], "play.txt:2:", cause)
        script = self.write("play.txt", "at 5 press a".encode("utf-16"))
        self.assert_refused(["game.gb", "--input", script], "play.txt", "UTF-16")

    def test_the_unattended_player_presses_start_and_always_plays_alike(self):
        run = self.run_game("--input", "auto")
        self.assertGreater(calls(run, "passed"), 0)
        self.assertEqual(run["input"], "auto")


class BadInput(ProductTest):
    def test_a_truncated_rom(self):
        rom = self.build(PAD).read_bytes()
        for size in 0, 100, 0x4000, 20000:
            self.write("cut.gb", rom[:size])
            self.assert_refused(["cut.gb"], "cut.gb", "truncated", f"byte {size}")

    def test_an_unknown_mapper_is_named(self):
        for code, name in ("0x22", "MBC7"), ("0x77", "unknown"):
            self.build(PAD, ["-yt", code])
            self.assert_refused(["game.gb"], "game.gb", "$0147", "$" + code[2:], name)

    def test_files_that_are_not_programs(self):
        self.assert_refused(["absent.gb"], "absent.gb", "No such file")
        self.assert_refused(["."], "not a file")
        self.assert_refused([self.write("notes.txt", "hello" * 99)], "notes.txt", "not a program")

    def test_what_only_holds_or_stands_for_a_program_is_named(self):
        for start, cause in (
            (b"PK\3\4", "zip archive"),
            (b"7z\xbc\xaf\x27\x1c", "7z archive"),
            (b"Rar!\x1a\x07", "RAR archive"),
            (b"MComprHD", "chdman"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (b"\n\n<!DOCTYPE html>", "web page"),
        ):
            for name in "a.gb", "a.prg", "a.other":
                self.assert_refused([self.write(name, start + bytes(999))], name, cause)
        with open(self.folder / self.write("a.chd", b"MComprHD"), "ab") as large:
            large.truncate(100 << 20)
        self.assert_refused(["a.chd"], "chdman")

    def test_a_save_is_refused_by_the_machines_that_have_none(self):
        words = [self.write("game.bin", bytes(16)), "--save", self.write("game.sav", bytes(16))]
        for machine in "sam", "vectrex", "playstation":
            options = "--machine", machine, "--load", "8000", "--firmware", "none"
            self.assert_refused([*words, *options], "game.sav", "has no save files")

    def test_bad_usage(self):
        self.build(PAD)
        for words, cause in (
            (["--fast"], "no option `--fast`"),
            (["--fields"], "needs a value"),
            (["--fields", "1.5"], "whole number"),
            (["--fields", "99999999999"], "from 1 to"),
            (["--fields", "5", "--seconds", "5"], "not both"),
            (["--pace", "9"], "from 1 to 8"),
            (["--model", "gba"], "dmg, cgb, all"),
            (["--machine", "nes"], "gameboy"),
            (["--wait", "nowhere"], "`nowhere`"),
            (["--symbols", "game.s"], ".noi, .cdb, .sym, .map files"),
            (["other.gb"], "one program"),
        ):
            with self.subTest(words):
                self.assert_refused(["game.gb", *words], cause)
        self.assert_refused([], "--help")

    def test_a_crash_stops_the_run_and_keeps_the_report(self):
        for crash, cause in (".db 0xDD", "opcode $DD"), ("jp 0x7000", "empty memory"):
            source = PAD.replace("work 1", "call every_hundredth\n jr nz, 1$\n" + crash)
            run = self.profile(source, status=3)
            self.assertIn(cause, run["stopped"])
            self.assertEqual((run["fields"], run["frames"]["count"]), (101, 100))


class Output(ProductTest):
    def on_terminal(self, *words, **environment):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        with subprocess.Popen(
            [COMMAND, *words], cwd=self.folder, stdout=theirs, stderr=theirs, env=environment
        ):
            os.close(theirs)
            output = b""
            try:
                while chunk := os.read(ours, 4096):
                    output += chunk
            except OSError:  # the other end has closed
                os.close(ours)
        return output.decode()

    def test_colour_is_for_terminals_that_want_it(self):
        self.build(PAD)
        self.assertIn("\033[1;32m✓ 3,599 frames", self.on_terminal("game.gb"))
        self.assertNotIn("\033[1", self.on_terminal("game.gb", NO_COLOR="1"))
        self.assertNotIn("\033", self.command("game.gb").stdout)

    def test_json_is_the_same_bytes_wherever_the_program_is(self):
        rom = self.build(PAD)
        self.command("run", rom, "--seconds=2", "--json", "out.json")
        written = (self.folder / "out.json").read_text()
        self.assertEqual(written, self.command("game.gb", "--fields", 119, "--json", "-").stdout)

    def test_each_model_is_a_run_with_its_own_picture(self):
        self.build("main:: until_line 72\n out BGP, 0xFF\n until_line 144\n out BGP, 0\n jr main")
        runs = self.result("--model", "all", "--screenshot", "last.png")["runs"]
        self.assertEqual([run["model"] for run in runs], ["dmg", "cgb"])
        for model in "dmg", "cgb":
            with Image.open(self.folder / f"last-{model}.png") as picture:
                self.assertEqual(picture.size, (160, 144))
                column = [picture.getpixel((80, y))[0] for y in range(144)]
            self.assertEqual(column, [255] * 72 + [0] * 72)

    def test_an_input_is_never_overwritten(self):
        rom = self.build(PAD)
        before = rom.read_bytes()
        done = self.command("game.gb", "--fields", 5, "--json", "./game.gb")
        self.assertEqual((done.returncode, rom.read_bytes()), (2, before))

    def test_a_full_disk_is_an_error(self):
        self.build(PAD)
        done = self.command("game.gb", "--fields", 5, "--json", "/dev/full")
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space", done.stderr)

    def test_notes_are_folded_away_unless_asked_for(self):
        self.build("main:: enable 1\n 1$: halt\n jr 1$\n on_vblank:: inc b\n reti")
        self.assertIn("Not shown: 1 note", self.command("game.gb").stdout)
        self.assertIn("note  handler-clobbers-register", self.command("game.gb", "--all").stdout)

    def test_the_rules_are_those_of_the_schema_and_the_manual(self):
        listed = [line for line in self.command("rules").stdout.splitlines() if line[0] != " "]
        schema = json.loads((ROOT / "docs/result.schema.json").read_text())
        self.assertEqual(listed, schema["$defs"]["finding"]["properties"]["rule"]["enum"])
        for rule in listed:
            self.assertIn(f"`{rule}`", (ROOT / "docs/rules.md").read_text())

    def test_every_option_in_the_help_is_in_the_manual(self):
        options = {word for word in self.command("--help").stdout.split() if word.startswith("--")}
        self.assertIn("--no-shortcuts", options)
        for option in options:
            self.assertIn(option, (ROOT / "docs/command.md").read_text())

    def test_the_example_has_one_slow_frame_and_one_lost_write(self):
        self.tool(ROOT / "examples/gameboy/meteors/build", self.folder)
        (run,) = json.loads(self.command("meteors.gb", "--json", "-").stdout)["runs"]
        self.assertEqual((run["frames"]["late"], run["worst"][0]["culprit"]), (1, "plan_wave"))
        found = [(f["rule"], f["severity"], f["count"], f["file"]) for f in run["findings"]]
        serious = [finding for finding in found if finding[1] != "note"]
        self.assertEqual(serious, [("lost-write", "error", 1, "meteors.c")])
